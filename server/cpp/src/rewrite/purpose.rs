//! Virtual methods that do their job without a call.

use devirt_cpp_syntax::ast::Flags;
use devirt_model::{BodyId, ClassId, Db, MethodId, MethodKind, Refusal};

use super::leftovers::polymorphism_after;
use crate::model::identity::function_of;
use crate::model::linking::{definitions, is_inline};

/// That of an anchor, or of all that makes a class polymorphic where that is relied on.
pub fn job_without_calls(db: &dyn Db, family: &[MethodId]) -> Option<Refusal> {
    let job = |&id: &MethodId| {
        if is_anchor(db, id) {
            Some("it is an empty key function, which anchors the vtable in one file, so it needs no call or override")
        } else if polymorphism_after(db, id.class, family).is_none() {
            Some("it alone makes its class polymorphic, which a `dynamic_cast`, a `typeid` or a check of size may need")
        } else {
            None
        }
    };
    family.iter().filter(|id| id.get(db).overrides.is_empty()).find_map(job).map(Refusal::from)
}

/// An empty method that is there to be the key function, whose file alone emits the vtable.
pub fn is_anchor(db: &dyn Db, id: MethodId) -> bool {
    id.get(db).kind == MethodKind::Ordinary
        && function_of(db, id).is_some_and(|function| function.syntax(db).parameters.is_empty())
        && definitions(db, id).into_iter().all(|body| is_empty(db, body))
        && out_of_line_virtuals(db, id.class).next() == Some(id)
}

/// Whether every file that uses the class would emit its vtable once these are no longer virtual.
pub fn loses_key_function(db: &dyn Db, class: ClassId, lost: &[MethodId]) -> bool {
    let keys = Vec::from_iter(out_of_line_virtuals(db, class));
    let keeps_vtable = class.methods(db).any(|(id, method)| method.is_virtual && !lost.contains(&id));
    keeps_vtable && !keys.is_empty() && keys.iter().all(|key| lost.contains(key))
}

fn out_of_line_virtuals(db: &dyn Db, class: ClassId) -> impl Iterator<Item = MethodId> {
    let is_apart = move |&id: &MethodId| {
        let is_declared = function_of(db, id).map(|function| function.syntax(db)).is_some_and(|syntax| {
            syntax.body.is_none() && !syntax.flags.intersects(Flags::DEFAULTED | Flags::DELETED | Flags::INLINE)
        });
        is_declared && (id.get(db).kind == MethodKind::Destructor || has_body_apart(db, id))
    };
    class.methods(db).filter(|(_, method)| method.is_virtual && !method.is_abstract).map(|(id, _)| id).filter(is_apart)
}

fn has_body_apart(db: &dyn Db, method: MethodId) -> bool {
    definitions(db, method).into_iter().any(|body| !is_inline(db, body))
}

fn is_empty(db: &dyn Db, body: BodyId) -> bool {
    !devirt_cpp_syntax::has_statement(body.text(db))
}
