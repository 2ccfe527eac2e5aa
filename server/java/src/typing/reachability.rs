//! Whether the code after a statement can be reached, which decides where a pattern's variable is in scope.

use devirt_model::identifiers;

use crate::syntax::tree::{Kind, Node};

/// After section 14.22 of the language specification, taking only `true` for a constant.
pub fn can_complete_normally(node: Node) -> bool {
    let is_true =
        |condition: Option<Node>| condition.is_some_and(|condition| condition.without_parentheses().text() == "true");
    match node.kind() {
        Kind::Return | Kind::Throw | Kind::Break | Kind::Continue | Kind::Yield => false,
        Kind::Block | Kind::Synchronized | Kind::Catch | Kind::Finally => node.last().is_none_or(can_complete_normally),
        Kind::Labeled => {
            let label = node.first().map(Node::text);
            node.last().is_none_or(can_complete_normally) || break_labels(node).any(|each| Some(each) == label)
        }
        Kind::If => node.nth(2).is_none() || node.children().skip(1).any(can_complete_normally),
        Kind::While => !is_true(node.first()) || has_own_break(node),
        Kind::Do => !is_true(node.last()) || has_own_break(node),
        Kind::For => {
            !node.text().split(';').nth(1).is_some_and(|it| matches!(it.trim(), "" | "true")) || has_own_break(node)
        }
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
