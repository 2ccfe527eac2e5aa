//! What the size and the loops of bodies say of calls and their targets.

use devirt_model::{BodyId, BodyShape, CallId, ClassKind, Db, MethodId, Name, Owner, Span};

/// A body that returns a constant or a field: `{ return size; }`.
const GETTER_TOKENS: u32 = 5;

#[salsa::tracked]
pub(crate) fn shape(db: &dyn Db, body: BodyId) -> BodyShape {
    body.file(db).semantics(db).shape(db, body)
}

pub(crate) fn owner_name(db: &dyn Db, body: BodyId) -> Name {
    match body.get(db).owner {
        Owner::Method(method) => method.get(db).name,
        Owner::Function(name, _) => name,
        Owner::None => Name::default(),
    }
}

pub(crate) fn loop_depth(db: &dyn Db, call: CallId) -> u32 {
    loops_around(db, call.body, call.get(db).span.start).count() as u32
}

/// The innermost, relative to the body.
pub(crate) fn enclosing_loop(db: &dyn Db, call: CallId) -> Option<Span> {
    loops_around(db, call.body, call.get(db).span.start).last()
}

pub(crate) fn loops_around(db: &dyn Db, body: BodyId, offset: u32) -> impl Iterator<Item = Span> {
    shape(db, body).loops.iter().copied().filter(move |span| (span.start..span.end).contains(&offset))
}

/// Whether a compiler would inline the method, and the call is much of what it costs.
pub(crate) fn is_short(db: &dyn Db, method: MethodId) -> bool {
    let limit = method.class.language(db).rules().inlining_limit;
    size(db, method).is_some_and(|tokens| tokens <= limit)
}

pub(crate) fn is_getter(db: &dyn Db, method: MethodId) -> bool {
    let returns_plainly = |body: &BodyId| {
        let shape = shape(db, *body);
        shape.tokens == GETTER_TOKENS && shape.calls.is_empty()
    };
    let is_nullary = |body: &BodyId| body.get(db).locals.iter().all(|local| local.parameter.is_none());
    matches!(&definitions(db, method)[..], [body] if returns_plainly(body) && is_nullary(body))
}

/// In tokens. `None` for a method with a loop, or whose body is not known.
pub(crate) fn size(db: &dyn Db, method: MethodId) -> Option<u32> {
    const BYTES_PER_TOKEN: usize = 3;
    if method.class.get(db).kind == ClassKind::Lambda {
        return method.declaration(db).map(|it| (it.whole.span.range().len() / BYTES_PER_TOKEN) as u32);
    }
    let shapes = definitions(db, method).into_iter().map(|body| shape(db, body));
    shapes.map(|shape| shape.loops.is_empty().then_some(shape.tokens)).collect::<Option<Vec<_>>>()?.into_iter().max()
}

/// Whether it makes a call of its own name, as the inner nodes of a tree and wrappers do.
pub(crate) fn passes_on(db: &dyn Db, method: MethodId) -> bool {
    let name = method.get(db).name;
    definitions(db, method).into_iter().any(|body| shape(db, body).calls.iter().any(|(called, _)| *called == name))
}

pub(crate) fn definitions(db: &dyn Db, method: MethodId) -> Vec<BodyId> {
    let has_none = method.class.is_library(db) || method.class.get(db).kind == ClassKind::Lambda;
    if has_none { Vec::new() } else { method.class.semantics(db).definitions(db, method) }
}
