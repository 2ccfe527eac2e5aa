//! The project's overrides of methods of libraries whose headers are not there.

use devirt_cpp_syntax::ast::Scope;
use devirt_model::{BodyId, CallId, Db, MethodId, Name, Span};

use super::identity::{class_of, method_id};
use crate::body;
use crate::index::declarations::NameKey;
use crate::index::keys::CppKey;
use crate::item::{ClassRef, FunctionRef, SAYS_VIRTUAL, outline};
use crate::resolve::Resolver;
use crate::ty::Bindings;

/// Those of a name, in the classes below `receiver` or, without one, in any class.
pub fn overrides_of_library(resolver: &Resolver, name: Name, receiver: Option<ClassRef>) -> Vec<MethodId> {
    let db = resolver.db;
    if db.lookup(CppKey::MethodBelowBase(&name)).is_empty() {
        return Vec::new();
    }
    let is_below = |method: &&MethodId| {
        let class = class_of(db, method.class);
        receiver.is_none_or(|receiver| class.is_some_and(|class| resolver.distance(class, receiver).is_some()))
    };
    named(db, NameKey::new(db, name)).iter().filter(is_below).copied().collect()
}

#[salsa::tracked(returns(deref))]
fn named(db: &dyn Db, key: NameKey) -> Vec<MethodId> {
    let (resolver, name, mut methods) = (Resolver::new(db), key.name(db), Vec::new());
    for &file in db.lookup(CppKey::MethodBelowBase(&name)) {
        for (index, function) in (0..).zip(&outline(db, file).functions).filter(|(_, each)| each.path.name == name) {
            let Scope::Class(class) = function.scope else { continue };
            let has_unknown_ancestor = !resolver.walk_bases(ClassRef::new(file, class, Bindings::NONE), |_| true);
            if has_unknown_ancestor && function.flags.intersects(SAYS_VIRTUAL) {
                methods.extend(method_id(db, FunctionRef::new(file, index, Bindings::NONE)));
            }
        }
    }
    methods
}

/// `None` unless the call is of a library's method.
pub fn of_call(db: &dyn Db, call: CallId) -> Option<Vec<MethodId>> {
    let (name, span) = (call.get(db).name, call.get(db).span);
    if db.lookup(CppKey::MethodBelowBase(&name)).is_empty() {
        return None;
    }
    let &(_, receiver) = foreign_calls(db, call.body).iter().find(|(each, _)| *each == span)?;
    Some(overrides_of_library(&Resolver::new(db), name, receiver))
}

#[salsa::tracked(returns(deref))]
fn foreign_calls(db: &dyn Db, body: BodyId) -> Vec<(Span, Option<ClassRef>)> {
    body::trace(db, body).foreign_calls
}
