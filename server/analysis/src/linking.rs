//! A call from a loaded module into its host goes through the vtable. Made direct, it is an undefined symbol.

use devirt_model::{Callee, ClassId, Db, Location, MethodId};

use crate::usage::{PlacedCall, Usage};

/// A call of the method that must stay virtual.
pub(crate) fn call_across_modules(db: &dyn Db, method: MethodId) -> Option<Location> {
    if !has_loaded_modules(db) {
        return None;
    }
    first_across(db, Usage::of(db).uses(method).map(|each| each.call))
}

/// The same of any call on just this class, also of a method that it inherits.
pub(crate) fn use_across_modules(db: &dyn Db, class: ClassId) -> Option<Location> {
    if !has_loaded_modules(db) {
        return None;
    }
    let usage = Usage::of(db);
    let of_methods = class.methods(db).flat_map(|(method, _)| usage.uses(method)).map(|each| each.call);
    first_across(db, usage.virtual_calls_on(class).into_iter().chain(of_methods))
}

/// Without one, a hover need not wait for all the project's calls to learn that none comes from a module.
#[salsa::tracked(returns(copy))]
fn has_loaded_modules(db: &dyn Db) -> bool {
    db.files().any(|file| file.build(db).loaded_module.is_some())
}

fn first_across(db: &dyn Db, mut calls: impl Iterator<Item = PlacedCall>) -> Option<Location> {
    calls.find(|&call| crosses_boundary(db, call)).map(|call| call.location(db))
}

fn crosses_boundary(db: &dyn Db, call: PlacedCall) -> bool {
    let caller = call.body.file(db).build(db);
    if caller.loaded_module.is_none() {
        return false;
    }
    let Some(Callee::Virtual(callee)) = call.id(db).map(|id| &id.get(db).callee) else { return false };
    let bodies = callee.method.class.semantics(db).definitions(db, callee.method);
    let declaring = callee.method.class.file(db).filter(|_| bodies.is_empty());
    bodies.iter().map(|body| body.file(db)).chain(declaring).any(|file| !caller.can_link_to(file.build(db)))
}
