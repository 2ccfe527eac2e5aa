//! Asks tree-sitter, and copies its tree in one walk into a flat list without punctuation or comments.

use std::cell::RefCell;

use devirt_model::Span;

use super::kinds::{Kind, TREATMENTS, Treatment};

/// How deeply code may be nested, which includes the length of a chain of calls.
pub const MAX_DEPTH: usize = 3000;

thread_local! {
    static PARSER: RefCell<tree_sitter::Parser> = {
        let mut parser = tree_sitter::Parser::new();
        parser.set_language(&tree_sitter_java::LANGUAGE.into()).expect("the grammar fits the library");
        RefCell::new(parser)
    };
}

/// A node. It is followed by its descendants.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    pub kind: Kind,
    /// The grammar's own number for its kind.
    pub symbol: u16,
    /// In the text that was parsed.
    pub span: Span,
    pub past_descendants: u32,
}

pub fn parse(text: &str) -> Option<tree_sitter::Tree> {
    PARSER.with_borrow_mut(|parser| parser.parse(text, None))
}

/// `None` past [`MAX_DEPTH`].
pub fn flatten(root: tree_sitter::Node) -> Option<Vec<Entry>> {
    let (treatments, mut cursor) = (TREATMENTS.as_slice(), root.walk());
    let (mut entries, mut open) = (Vec::<Entry>::new(), Vec::<usize>::new());
    loop {
        let node = cursor.node();
        let symbol = node.kind_id();
        let treatment = treatments.get(symbol as usize).copied().unwrap_or(Treatment::Branch(Kind::Other));
        let has_operator = || {
            open.last()
                .is_some_and(|&parent| matches!(entries[parent].kind, Kind::Binary | Kind::Unary | Kind::Assignment))
        };
        let kind = match treatment {
            Treatment::Leaf(kind) | Treatment::Branch(kind) => Some(kind),
            Treatment::Punctuation => has_operator().then_some(Kind::Operator),
        };
        if let Some(kind) = kind {
            let past_descendants = entries.len() as u32 + 1;
            entries.push(Entry { kind, symbol, span: node.byte_range().into(), past_descendants });
        }
        if matches!(treatment, Treatment::Branch(_)) && cursor.goto_first_child() {
            open.push(entries.len() - 1);
            if open.len() > MAX_DEPTH {
                return None;
            }
            continue;
        }
        while !cursor.goto_next_sibling() {
            let Some(parent) = open.pop() else { return Some(entries) };
            entries[parent].past_descendants = entries.len() as u32;
            cursor.goto_parent();
        }
    }
}
