//! The size and the loops of a body, by its syntax.

use devirt_model::{BodyId, BodyShape, Db, Span};

use crate::syntax::tree::{Kind, Node, Tree};
use crate::typing::source::body_source;

pub fn shape(db: &dyn Db, body: BodyId) -> Option<BodyShape> {
    let source = body_source(db, body).as_ref()?;
    let (wrapped, prefix) = source.wrapped()?;
    let (tree, shift) = (Tree::parse_code(&wrapped)?, source.code_offset().wrapping_sub(prefix));
    let loops = tree.root().descendants().filter_map(repeated_part).map(|span| span.shifted(shift));
    let calls = tree.root().descendants().filter(|node| node.kind() == Kind::Call);
    let names = calls.filter_map(|call| call.children_of(Kind::Identifier).last());
    let calls = names.map(|name| (name.name(), name.span().shifted(shift).start));
    Some(BodyShape { tokens: tree.tokens.len() as u32, loops: loops.collect(), calls: calls.collect() })
}

fn repeated_part(node: Node) -> Option<Span> {
    match node.kind() {
        Kind::While | Kind::Do => Some(node.span()),
        Kind::For => {
            let start = node.child(Kind::LocalVariables).map_or(node.span().start, |once| once.span().end);
            Some(Span::new(start, node.span().end))
        }
        Kind::ForEach => node.last().map(Node::span),
        _ => None,
    }
}
