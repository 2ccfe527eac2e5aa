//! Expressions: folded into a row of operands and operators, grouped by the grammar, and built without recursion.

use std::ops::Range;

use devirt_model::{Span, name};
use smallvec::SmallVec;

use super::grammar::{self, Symbol};
use super::names::operator_name;
use super::{Angles, Parser};
use crate::ast::{Expression, ExpressionKind, NameUse, Operator, Type};
use crate::limits::{MAX_EXPRESSION_HEIGHT, MAX_EXPRESSION_SYMBOLS};
use crate::token::Kind;

/// What one symbol of a shape stands for. A `Span` is that of the symbol's tokens.
#[derive(Default)]
pub(super) enum Atom {
    #[default]
    Taken,
    Operand(Expression),
    Unary(Operator),
    Cast(Box<Type>, Span),
    Delete(Operator),
    Sizeof(Span),
    Pack(Span),
    Member(bool, NameUse, Span),
    Call(Operator, Vec<Expression>, Span),
    /// `[index]` or `->*member`.
    WithOperand(Operator, Expression, Span),
    Binary(Operator),
    Conditional(Expression),
}

/// The loosest operator that an expression may hold outside brackets.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reach {
    Postfix,
    Assignment,
    Comma,
}

type Shape = SmallVec<[Symbol; 24]>;

impl Parser<'_, '_> {
    /// All up to the end, understood or not.
    pub(super) fn whole_expression(&mut self) -> Expression {
        let start = self.at;
        self.expression(Reach::Comma).filter(|_| self.is_done()).unwrap_or_else(|| self.opaque(start..self.end))
    }

    /// Up to the next comma or `stop`, understood or not.
    pub(super) fn element(&mut self, stop: Kind) -> Expression {
        let start = self.at;
        let found =
            self.expression(Reach::Assignment).filter(|_| [Kind::Comma, Kind::End, stop].contains(&self.kind()));
        found.unwrap_or_else(|| self.opaque(start..self.element_end(start, Angles::InExpression, stop)))
    }

    /// The arguments or elements in the brackets that open here.
    pub(super) fn list(&mut self) -> Vec<Expression> {
        self.inside(|parser| {
            let mut elements = Vec::new();
            if !parser.is_done() {
                elements.reserve_exact(1);
            }
            while !parser.is_done() {
                elements.push(parser.designated().unwrap_or_else(|| parser.element(Kind::End)));
                parser.eat(Kind::Comma);
            }
            elements
        })
    }

    /// `.name = value` or `.name{value}`.
    fn designated(&mut self) -> Option<Expression> {
        let start = self.at;
        if self.kind() != Kind::Dot || self.next_kind() != Kind::Identifier {
            return None;
        }
        self.at = self.find(start, |kind| matches!(kind, Kind::Assign | Kind::OpenBrace | Kind::Comma));
        let name = self.tokens[start..self.at].iter().rfind(|token| token.is_identifier())?.name();
        self.eat(Kind::Assign);
        let value = Box::new(self.element(Kind::End));
        Some(Expression { kind: ExpressionKind::Designated(name, value), span: self.span_from(start) })
    }

    /// Leaves the cursor at the end of the range.
    pub(super) fn opaque(&mut self, range: Range<usize>) -> Expression {
        self.at = range.end;
        Expression {
            kind: ExpressionKind::Opaque(self.names_in(range.clone()), Vec::new()),
            span: self.span_from(range.start),
        }
    }

    /// Stops at the first token that cannot continue it.
    pub(super) fn expression(&mut self, reach: Reach) -> Option<Expression> {
        let (start, base) = (self.at, self.atoms.len());
        let outer_height = std::mem::take(&mut self.height);
        let mut shape = Shape::new();
        let found = self.deeper(|parser| parser.fold(&mut shape, reach)).map(|()| {
            let built = self.build(&shape, base).filter(|_| self.height <= MAX_EXPRESSION_HEIGHT);
            built.unwrap_or_else(|| {
                self.height = 1;
                self.opaque(start..self.at)
            })
        });
        self.atoms.truncate(base);
        self.height = self.height.max(outer_height);
        found
    }

    fn fold(&mut self, shape: &mut Shape, reach: Reach) -> Option<()> {
        // `(... && terms)`
        if self.kind() == Kind::Ellipsis && self.at + 2 < self.end {
            self.at += 1;
            self.operator();
        }
        loop {
            while let Some(prefix) = self.prefix() {
                self.push(shape, Symbol::Prefix, prefix);
            }
            let operand = self.operand()?;
            self.push(shape, Symbol::Operand, Atom::Operand(operand));
            let symbol = loop {
                while let Some(postfix) = self.postfix(reach)? {
                    self.push(shape, Symbol::Postfix, postfix);
                }
                let symbol = self.binary_symbol().filter(|&it| reach == Reach::Comma || it != Symbol::Comma);
                let Some(symbol) = symbol.filter(|_| reach != Reach::Postfix) else { return Some(()) };
                let ellipsis = self.at + 1 + usize::from(self.kind() == Kind::GreaterJoined);
                if self.kind_at(ellipsis) != Kind::Ellipsis {
                    break symbol;
                }
                self.at = ellipsis + 1;
            };
            let operator = self.operator();
            let atom = if symbol == Symbol::Conditional { self.conditional_middle()? } else { Atom::Binary(operator) };
            self.push(shape, symbol, atom);
        }
    }

    fn push(&mut self, shape: &mut Shape, symbol: Symbol, atom: Atom) {
        if shape.len() <= MAX_EXPRESSION_SYMBOLS {
            shape.push(symbol);
            self.atoms.push(atom);
        }
    }

    fn conditional_middle(&mut self) -> Option<Atom> {
        // GNU's `a ?: b` has none.
        let middle =
            if self.kind() == Kind::Colon { self.opaque(self.at..self.at) } else { self.expression(Reach::Comma)? };
        self.expect(Kind::Colon).map(|()| Atom::Conditional(middle))
    }

    fn binary_symbol(&self) -> Option<Symbol> {
        Some(match self.kind() {
            Kind::Star | Kind::Slash => Symbol::Product,
            Kind::Plus => Symbol::Sum,
            Kind::GreaterJoined if self.next_kind() == Kind::Ordering => Symbol::Assignment,
            Kind::ShiftLeft | Kind::GreaterJoined => Symbol::Shift,
            Kind::Less | Kind::Greater | Kind::Ordering => Symbol::Ordering,
            Kind::Equality => Symbol::Equality,
            Kind::Ampersand => Symbol::BitAnd,
            Kind::Caret => Symbol::BitXor,
            Kind::Pipe => Symbol::BitOr,
            Kind::And => Symbol::And,
            Kind::Or => Symbol::Or,
            Kind::Question => Symbol::Conditional,
            Kind::Assign | Kind::CompoundAssign => Symbol::Assignment,
            Kind::Comma => Symbol::Comma,
            _ => return None,
        })
    }

    fn operator_here(&self) -> Operator {
        let token = &self.tokens[self.at];
        Operator { name: operator_name(token.text), span: self.span_at(self.at), is_written: token.is_written() }
    }

    fn operator(&mut self) -> Operator {
        let mut operator = self.operator_here();
        if self.eat(Kind::GreaterJoined) {
            operator.name = operator_name(if self.kind() == Kind::Ordering { ">>=" } else { ">>" });
        }
        self.skip();
        operator
    }

    fn prefix(&mut self) -> Option<Atom> {
        let start = self.at;
        match self.kind() {
            Kind::Star | Kind::Ampersand | Kind::Plus | Kind::Increment | Kind::Not | Kind::Tilde | Kind::CoAwait => {
                Some(Atom::Unary(self.operator()))
            }
            Kind::Scope if self.next_kind() == Kind::Delete => self.expect(Kind::Scope).and_then(|()| self.prefix()),
            Kind::Delete => {
                let mut operator = self.operator();
                if self.kind() == Kind::OpenBracket && self.next_kind() == Kind::CloseBracket {
                    self.at += 2;
                    operator.name = name!("operator delete[]");
                }
                Some(Atom::Delete(operator))
            }
            Kind::Sizeof if !matches!(self.next_kind(), Kind::OpenParen | Kind::Ellipsis) => {
                self.at += 1;
                Some(Atom::Sizeof(self.span_at(start)))
            }
            Kind::OpenParen if self.may_be_cast() => {
                let target = self.attempt(|parser| parser.inside(Self::whole_type))?;
                Some(Atom::Cast(Box::new(target), self.span_from(start)))
            }
            _ => None,
        }
    }

    /// `(T)(x)` is left to be a call, and `(a) * b` a product.
    fn may_be_cast(&self) -> bool {
        let next = self.after(self.at);
        let is_surely_type =
            matches!(self.next_kind(), Kind::Const | Kind::Class | Kind::Enum | Kind::Volatile | Kind::Typename)
                || matches!(
                    self.tokens[next - 2].kind,
                    Kind::Star | Kind::Ampersand | Kind::And | Kind::Builtin | Kind::Const
                )
                || (self.next_kind() == Kind::Builtin && self.is_grouping(self.at + 2));
        match self.kind_at(next) {
            // `(Handle)(intptr_t)value`
            Kind::OpenParen if self.kind_at(self.after(next)) == Kind::Identifier => {
                is_surely_type || !self.starts_line_at(self.after(next))
            }
            Kind::OpenParen | Kind::Plus | Kind::OpenBracket => is_surely_type,
            Kind::Increment => is_surely_type || self.kind_at(next + 1) == Kind::Identifier,
            Kind::Star | Kind::Ampersand => {
                let touches = |at: usize| self.tokens[at - 1].span.end == self.tokens[at].span.start;
                is_surely_type
                    || (self.kind_at(next + 1) == Kind::Identifier
                        && touches(next + 1)
                        && self.kind_at(next) == Kind::Ampersand)
            }
            Kind::Not | Kind::Tilde | Kind::Scope => true,
            Kind::OpenBrace => !self.is_block(next),
            kind => kind.is_word() || kind.is_literal(),
        }
    }

    /// The outer `None` is a fault, and the inner one the end of the operators.
    fn postfix(&mut self, reach: Reach) -> Option<Option<Atom>> {
        let start = self.at;
        Some(Some(match self.kind() {
            Kind::Dot | Kind::Arrow => {
                self.at += 1;
                let name = self.name_use()?;
                Atom::Member(self.tokens[start].kind == Kind::Arrow, name, self.span_from(start))
            }
            Kind::OpenParen => Atom::Call(self.operator_here(), self.list(), self.span_from(start)),
            Kind::OpenBracket if !self.is_attribute(start) => {
                Atom::WithOperand(self.operator_here(), self.inside(Self::whole_expression), self.span_from(start))
            }
            Kind::MemberStar if reach != Reach::Postfix => {
                Atom::WithOperand(self.operator(), self.expression(Reach::Postfix)?, self.span_from(start))
            }
            Kind::Increment => Atom::Unary(self.operator()),
            Kind::Ellipsis => self.expect(Kind::Ellipsis).map(|()| Atom::Pack(self.span_at(start)))?,
            _ => return Some(None),
        }))
    }

    /// `None` for a shape that is past the limit.
    fn build(&mut self, shape: &[Symbol], base: usize) -> Option<Expression> {
        self.height += 1;
        if let [Atom::Operand(_)] = &self.atoms[base..]
            && let Some(Atom::Operand(only)) = self.atoms.pop()
        {
            return Some(only);
        }
        let order = (shape.len() <= MAX_EXPRESSION_SYMBOLS).then(|| grammar::parse_expression(shape))??;
        let mut operands: SmallVec<[(Expression, usize); 4]> = SmallVec::new();
        for &index in order.iter() {
            let built = match std::mem::take(&mut self.atoms[base + index as usize]) {
                Atom::Operand(operand) => (operand, 0),
                atom => {
                    let (last, mut height) = operands.pop()?;
                    let previous = || operands.pop().inspect(|(_, other)| height = height.max(*other)).map(|it| it.0);
                    (apply(atom, last, previous)?, height + 1)
                }
            };
            operands.push(built);
        }
        let (built, height) = operands.pop()?;
        self.height += height;
        Some(built)
    }
}

fn apply(atom: Atom, last: Expression, previous: impl FnOnce() -> Option<Expression>) -> Option<Expression> {
    let inner = last.span;
    let (kind, other) = match atom {
        Atom::Unary(operator) => (ExpressionKind::Unary(operator, Box::new(last)), operator.span),
        Atom::Cast(target, span) => (ExpressionKind::Cast(target, Box::new(last)), span),
        Atom::Delete(operator) => (ExpressionKind::Delete(operator, Box::new(last)), operator.span),
        Atom::Sizeof(span) => (ExpressionKind::Unevaluated(vec![last]), span),
        Atom::Pack(span) => (ExpressionKind::Pack(Box::new(last)), span),
        Atom::Member(is_arrow, name, span) => (ExpressionKind::Member { object: Box::new(last), is_arrow, name }, span),
        Atom::Call(open, arguments, span) => (ExpressionKind::Call { callee: Box::new(last), open, arguments }, span),
        Atom::WithOperand(operator, right, span) => (ExpressionKind::Binary(operator, Box::new([last, right])), span),
        Atom::Binary(operator) => {
            let left = previous()?;
            let span = left.span;
            (ExpressionKind::Binary(operator, Box::new([left, last])), span)
        }
        Atom::Conditional(middle) => {
            let condition = previous()?;
            let span = condition.span;
            (ExpressionKind::Conditional(Box::new([condition, middle, last])), span)
        }
        Atom::Operand(_) | Atom::Taken => return None,
    };
    Some(Expression { kind, span: Span::new(inner.start.min(other.start), inner.end.max(other.end)) })
}
