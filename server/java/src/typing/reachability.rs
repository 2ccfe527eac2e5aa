//! Whether the code after a statement can be reached, which decides where a pattern's variable is in scope.

use devirt_model::identifiers;

use super::Typer;
use super::names::Slot;
use crate::outline::Flags;
use crate::syntax::tree::{Kind, Node};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Completion {
    Possible,
    Impossible,
    /// It depends on whether a loop's condition is a constant, and no value but that of `true` is known.
    Unsure,
}

impl Typer<'_> {
    pub(super) fn completion(&self, statement: Node) -> Completion {
        if !can_complete(statement, &|condition| condition.without_parentheses().text() == "true") {
            Completion::Impossible
        } else if can_complete(statement, &|condition| self.may_be_constant(condition)) {
            Completion::Possible
        } else {
            Completion::Unsure
        }
    }

    fn may_be_constant(&self, node: Node) -> bool {
        match node.kind() {
            Kind::Identifier => match self.slot_named(node.text()) {
                Some(Slot::Field(field)) => {
                    field.flags.contains(Flags::FINAL) && field.flags.intersects(Flags::STATIC | Flags::INITIALIZED)
                }
                _ => identifiers(self.source.code()).any(|word| word == "final"),
            },
            Kind::FieldAccess => {
                let first = identifiers(node.text()).next().unwrap_or_default();
                first != "this" && !node.text().contains('(') && self.slot_named(first).is_none()
            }
            Kind::Parenthesized | Kind::Binary | Kind::Unary | Kind::Conditional | Kind::Cast => {
                node.children().all(|child| self.may_be_constant(child))
            }
            Kind::Boolean | Kind::Integer | Kind::Fraction | Kind::Character | Kind::Text | Kind::Operator => true,
            kind => kind.is_type(),
        }
    }
}

/// After section 14.22 of the language specification. `is_true` tells which conditions are constantly so.
fn can_complete(node: Node, is_true: &dyn Fn(Node) -> bool) -> bool {
    let can_complete_normally = |inner: Node| can_complete(inner, is_true);
    match node.kind() {
        Kind::Return | Kind::Throw | Kind::Break | Kind::Continue | Kind::Yield => false,
        Kind::Block | Kind::Synchronized | Kind::Catch | Kind::Finally => node.last().is_none_or(can_complete_normally),
        Kind::Labeled => {
            let label = node.first().map(Node::text);
            node.last().is_none_or(can_complete_normally) || break_labels(node).any(|each| Some(each) == label)
        }
        Kind::If => node.nth(2).is_none() || node.children().skip(1).any(can_complete_normally),
        Kind::While => !node.first().is_some_and(is_true) || has_own_break(node),
        Kind::Do => !node.last().is_some_and(is_true) || has_own_break(node),
        Kind::For => !condition_of_for(node).is_none_or(is_true) || has_own_break(node),
        Kind::Try => {
            let mut ways = node.children().filter(|part| matches!(part.kind(), Kind::Block | Kind::Catch));
            ways.any(can_complete_normally) && node.child(Kind::Finally).is_none_or(can_complete_normally)
        }
        Kind::Switch => {
            let cases = || node.children().skip(1).flat_map(Node::children);
            let demands_all = |label: Node| {
                label.text().ends_with("default")
                    || label.children().any(|it| matches!(it.kind(), Kind::Pattern | Kind::Null))
            };
            let is_exhaustive = cases().flat_map(|case| case.children_of(Kind::SwitchLabel)).any(demands_all);
            let completes = |case: Node| case.last().is_none_or(can_complete_normally);
            let mut ends = cases().filter(|case| case.kind() == Kind::SwitchRule).chain(cases().last());
            !is_exhaustive || has_own_break(node) || ends.any(completes)
        }
        _ => true,
    }
}

/// The part of its head between the two semicolons.
fn condition_of_for(node: Node<'_>) -> Option<Node<'_>> {
    let (start, text) = (node.span().start, node.text());
    let (mut end_of_last, mut semicolons) = (0, 0);
    for part in node.children() {
        let span = part.span();
        semicolons += text[end_of_last..(span.start - start) as usize].matches(';').count();
        if semicolons > 0 {
            return Some(part).filter(|_| semicolons == 1);
        }
        semicolons += usize::from(part.kind() == Kind::LocalVariables);
        end_of_last = (span.end - start) as usize;
    }
    None
}

/// By one of its own, or by one whose label is outside it.
pub fn is_left_by_break(statement: Node) -> bool {
    let inner = statement.descendants().filter(|each| each.kind() == Kind::Labeled);
    let inner = Vec::from_iter(inner.filter_map(Node::first).map(Node::text));
    has_own_break(statement) || break_labels(statement).any(|label| !inner.contains(&label))
}

fn has_own_break(statement: Node) -> bool {
    statement.children().any(|child| match child.kind() {
        Kind::Break => label_of(child).is_none(),
        Kind::While | Kind::Do | Kind::For | Kind::ForEach | Kind::Switch | Kind::Lambda | Kind::ClassBody => false,
        _ => has_own_break(child),
    })
}

fn break_labels(statement: Node<'_>) -> impl Iterator<Item = &str> {
    statement.descendants().filter(|each| each.kind() == Kind::Break).filter_map(label_of)
}

fn label_of(jump: Node<'_>) -> Option<&str> {
    identifiers(jump.text()).nth(1)
}
