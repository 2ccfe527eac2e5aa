//! Asks tree-sitter how the parts of an expression or a declarator group.
//!
//! It is shown only their shape, such as `*x.x = x + x`, in which nothing is ambiguous or outside its grammar. A few
//! thousand shapes make up millions of lines, so each thread parses a shape once and remembers the answer.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use tree_sitter::Node;

/// Each stands for all that binds as it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Symbol {
    Operand,
    /// Any prefix operator or cast, and a declarator's `*` or `&`.
    Prefix,
    /// A call, a subscript, a member's access or `++`.
    Postfix,
    Product,
    Sum,
    Shift,
    Ordering,
    Equality,
    BitAnd,
    BitXor,
    BitOr,
    And,
    Or,
    /// From `?` to `:`.
    Conditional,
    Assignment,
    Comma,
    /// These four are for declarators.
    Open,
    Close,
    Parameters,
    Array,
}

const SYMBOL_WIDTH: usize = 4;
const MAX_REMEMBERED: usize = 1 << 14;

impl Symbol {
    fn text(self) -> &'static str {
        match self {
            Self::Operand => "x",
            Self::Prefix => "*",
            Self::Postfix => ".x",
            Self::Product => "/",
            Self::Sum => "+",
            Self::Shift => "<<",
            Self::Ordering => "<=",
            Self::Equality => "==",
            Self::BitAnd => "&",
            Self::BitXor => "^",
            Self::BitOr => "|",
            Self::And => "&&",
            Self::Or => "||",
            Self::Conditional => "?x:",
            Self::Assignment => "=",
            Self::Comma => ",",
            Self::Open => "(",
            Self::Close => ")",
            Self::Parameters => "()",
            Self::Array => "[]",
        }
    }
}

/// The indexes of a shape's symbols, each operator after its operands. A closing parenthesis is left out.
pub(super) type Postorder = Rc<[u16]>;

pub(super) fn parse_expression(shape: &[Symbol]) -> Option<Postorder> {
    GRAMMAR.with_borrow_mut(|grammar| {
        remembered(&mut grammar.expressions, &mut grammar.parser, ["int f(){return ", ";}"], shape)
    })
}

pub(super) fn parse_declarator(shape: &[Symbol]) -> Option<Postorder> {
    GRAMMAR.with_borrow_mut(|grammar| {
        remembered(&mut grammar.declarators, &mut grammar.parser, ["typedef int ", ";"], shape)
    })
}

type Memory = FxHashMap<Box<[Symbol]>, Option<Postorder>>;

struct Grammar {
    parser: tree_sitter::Parser,
    expressions: Memory,
    declarators: Memory,
}

thread_local! {
    static GRAMMAR: RefCell<Grammar> = {
        let mut parser = tree_sitter::Parser::new();
        parser.set_language(&tree_sitter_cpp::LANGUAGE.into()).expect("the grammar fits the library");
        RefCell::new(Grammar { parser, expressions: Memory::default(), declarators: Memory::default() })
    };
}

fn remembered(
    memory: &mut Memory,
    parser: &mut tree_sitter::Parser,
    context: [&str; 2],
    shape: &[Symbol],
) -> Option<Postorder> {
    if let Some(known) = memory.get(shape) {
        return known.clone();
    }
    if memory.len() >= MAX_REMEMBERED {
        memory.clear();
    }
    memory.entry(shape.into()).or_insert(parse(parser, context, shape)).clone()
}

fn parse(parser: &mut tree_sitter::Parser, [before, after]: [&str; 2], shape: &[Symbol]) -> Option<Postorder> {
    let mut text = String::from(before);
    for symbol in shape {
        text.extend(symbol.text().chars().chain(std::iter::repeat(' ')).take(SYMBOL_WIDTH));
    }
    let end = text.trim_end().len();
    let tree = parser.parse(text + after, None).filter(|tree| !tree.root_node().has_error())?;
    let mut walk = Walk { shape, start: before.len(), order: Vec::with_capacity(shape.len()) };
    walk.visit(tree.root_node().descendant_for_byte_range(before.len(), end)?);
    let is_whole = walk.order.len() == shape.iter().filter(|&&symbol| symbol != Symbol::Close).count();
    is_whole.then(|| walk.order.into())
}

struct Walk<'s> {
    shape: &'s [Symbol],
    start: usize,
    order: Vec<u16>,
}

impl Walk<'_> {
    /// Gives the symbol that `node` is, or is a part of, if that is an operator: its parent's.
    fn visit(&mut self, node: Node) -> Option<u16> {
        let index_of = |byte: usize| byte.saturating_sub(self.start) / SYMBOL_WIDTH;
        let first = index_of(node.start_byte());
        if first == index_of(node.end_byte() - 1) {
            if self.shape.get(first) != Some(&Symbol::Operand) {
                return Some(first as u16);
            }
            self.order.push(first as u16);
            return None;
        }
        let operator = node.children(&mut node.walk()).fold(None, |operator, child| operator.or(self.visit(child)));
        self.order.extend(operator);
        None
    }
}
