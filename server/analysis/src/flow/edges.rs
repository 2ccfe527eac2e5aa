//! The edges that lead into a body from elsewhere: its callers, and the stores in a variable.

use devirt_model::{
    Access, Body, BodyId, CallId, Callee, Db, Effects, Language, MethodId, MethodKind, Name, Owner, VariableId,
    Visibility,
};

use crate::hierarchy::{Slot, dispatch, dispatch_of, family};
use crate::instantiation::has_alias;
use crate::mentions::{Scope, bodies_naming};
use crate::{crossings, doubts, world};

/// Every call that can run `body`. `None` unless they are all known.
#[salsa::tracked(returns(as_deref))]
pub(super) fn callers(db: &dyn Db, body: BodyId) -> Option<Vec<CallId>> {
    let (file, owner) = (body.file(db), body.get(db).owner);
    let language = file.language(db);
    let (name, is_private_to_file) = match owner {
        Owner::Method(method) if has_known_callers(db, method) => {
            (method.get(db).name, language == Language::Java && method.get(db).access == Access::Private)
        }
        Owner::Function(name, visibility) => {
            let is_unseen = world::is_offered(db, file, visibility)
                || doubts::about_name(db, language, name, Effects::CALL).is_some();
            (!is_unseen).then_some((name, visibility == Visibility::File))?
        }
        Owner::Method(_) | Owner::None => return None,
    };
    let scope = if is_private_to_file { Scope::File(file) } else { Scope::Project(language) };
    let mut callers = Vec::new();
    for &caller in bodies_naming(db, name, scope)? {
        let facts = caller.get(db);
        if is_doubted(facts, name, Effects::CALL) {
            return None;
        }
        for (index, call) in (0..).zip(&facts.calls).filter(|(_, call)| call.name == name) {
            let can_run_it = match (&call.callee, owner) {
                (Callee::Unknown, _) => return None,
                (Callee::Function(bodies), _) => bodies.contains(&body),
                (Callee::Method(callee), Owner::Method(method)) => *callee == method,
                (Callee::Virtual(callee), Owner::Method(method)) => {
                    dispatch(db, Slot::of_call(db, callee)).receivers.iter().any(|receiver| receiver.body == method)
                }
                _ => false,
            };
            callers.extend(can_run_it.then_some(CallId { body: caller, index }));
        }
    }
    // What nobody calls is an entry point or dead, and nothing is worth claiming of either.
    (!callers.is_empty()).then_some(callers)
}

fn has_known_callers(db: &dyn Db, id: MethodId) -> bool {
    let is_hidden = |member: MethodId| {
        !world::is_callable(db, member)
            && doubts::about_method(db, member, Effects::CALL).is_none()
            && !doubts::is_reflected(db, member.class)
    };
    let method = id.get(db);
    match method.kind {
        MethodKind::Destructor | MethodKind::Operator => false,
        MethodKind::Constructor => {
            is_hidden(id) && !has_alias(db, id.class) && doubts::about_class(db, id.class, Effects::CONSTRUCT).is_none()
        }
        MethodKind::Ordinary if !method.is_virtual => is_hidden(id),
        MethodKind::Ordinary => family(db, id).is_some_and(|family| {
            is_hidden(id)
                && family.roots.iter().all(|&root| {
                    let dispatch = dispatch_of(db, root);
                    is_hidden(root) && dispatch.obstacle.is_none() && !dispatch.meets_unknown_base
                })
        }),
    }
}

#[salsa::interned(unsafe(no_lifetime), revisions = usize::MAX, debug)]
pub(super) struct Stored {
    #[returns(copy)]
    variable: VariableId,
}

/// Every store in a variable, as its body and its index there. `None` unless they are all known.
#[salsa::tracked(returns(as_deref))]
pub(super) fn stores(db: &dyn Db, stored: Stored) -> Option<Vec<(BodyId, u32)>> {
    let id = stored.variable(db);
    let language = id.file.language(db);
    let variable = db.front_end(language).variable(db, id);
    let is_offered = match variable.owner {
        Some(owner) => variable.writers >= Visibility::Visible && world::has_open_subclass(db, owner),
        None => world::is_offered(db, id.file, variable.writers),
    };
    if !variable.is_traced
        || is_offered
        || variable
            .owner
            .is_some_and(|owner| doubts::is_reflected(db, owner) || crossings::may_write(db, owner, variable.name))
        || doubts::about_name(db, language, variable.name, Effects::WRITE).is_some()
    {
        return None;
    }
    let scope = if variable.writers == Visibility::File { Scope::File(id.file) } else { Scope::Project(language) };
    let mut stores = Vec::new();
    for &body in bodies_naming(db, variable.name, scope)? {
        let facts = body.get(db);
        if is_doubted(facts, variable.name, Effects::WRITE) {
            return None;
        }
        stores
            .extend((0..).zip(&facts.stores).filter(|(_, store)| store.variable == id).map(|(index, _)| (body, index)));
    }
    (!stores.is_empty()).then_some(stores)
}

pub(super) fn is_doubted(body: &Body, name: Name, effects: Effects) -> bool {
    body.doubts.iter().any(|doubt| doubt.name == name && doubt.effects.intersects(effects))
}
