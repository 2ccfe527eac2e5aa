//! A call from a loaded module into its host goes through the vtable. Made direct, it is an undefined symbol.

use devirt_model::{Callee, ClassId, Db, MethodId};

use crate::usage::{PlacedCall, Usage};

/// Whether a call of the method must stay virtual.
pub(crate) fn is_called_across_modules(db: &dyn Db, usage: &Usage, method: MethodId) -> bool {
    usage.uses(method).any(|each| crosses_boundary(db, each.call))
}

/// The same of any call on just this class, also of a method that it inherits.
pub(crate) fn is_used_across_modules(db: &dyn Db, usage: &Usage, class: ClassId) -> bool {
    usage.virtual_calls_on(class).into_iter().any(|call| crosses_boundary(db, call))
        || class.methods(db).any(|(method, _)| is_called_across_modules(db, usage, method))
}

fn crosses_boundary(db: &dyn Db, call: PlacedCall) -> bool {
    let caller = call.id.body.file(db).build(db);
    if caller.loaded_module.is_none() {
        return false;
    }
    let Callee::Virtual(callee) = &call.id.get(db).callee else { return false };
    let bodies = callee.method.class.semantics(db).definitions(db, callee.method);
    let declaring = callee.method.class.file(db).filter(|_| bodies.is_empty());
    bodies.iter().map(|body| body.file(db)).chain(declaring).any(|file| !caller.can_link_to(file.build(db)))
}
