//! The edges that lead into a body from elsewhere: its callers, and the stores in a variable.

use devirt_model::{
    Access, Body, BodyId, CallId, Callee, ClassId, Db, Effects, Language, MethodId, MethodKind, Name, Owner,
    VariableId, Visibility,
};

use crate::hierarchy::{Slot, cone, dispatch, dispatch_of, family};
use crate::instantiation::has_alias;
use crate::mentions::{Scope, bodies_naming};
use crate::view::View;
use crate::{crossings, doubts, world};

/// Every call in the view that can run `body`, or the tests' where nothing else does. `None` unless they are all known.
pub(super) fn callers(db: &dyn Db, body: BodyId, view: View) -> Option<&[CallId]> {
    let all = match callers_in_view(db, Called::new(db, body, view))? {
        [] => callers_in_view(db, Called::new(db, body, View::WithTests))?,
        some => some,
    };
    // What nobody calls is an entry point or dead, and nothing is worth claiming of either.
    (!all.is_empty()).then_some(all)
}

#[salsa::interned(unsafe(no_lifetime), revisions = usize::MAX, debug)]
struct Called {
    #[returns(copy)]
    body: BodyId,
    #[returns(copy)]
    view: View,
}

#[salsa::tracked(returns(as_deref))]
fn callers_in_view(db: &dyn Db, called: Called) -> Option<Vec<CallId>> {
    let (body, view) = (called.body(db), called.view(db));
    let (file, owner) = (body.file(db), body.get(db).owner);
    let language = file.language(db);
    let (name, is_private_to_file) = match owner {
        Owner::Method(method) if has_known_callers(db, method, view) => {
            (method.get(db).name, language == Language::Java && method.get(db).access == Access::Private)
        }
        Owner::Function(name, visibility) => {
            let is_unseen =
                world::is_offered(db, file, visibility) || view.doubts_name(db, language, name, Effects::CALL);
            (!is_unseen).then_some((name, visibility == Visibility::File))?
        }
        Owner::Method(_) | Owner::None => return None,
    };
    let scope = if is_private_to_file { Scope::File(file) } else { Scope::Project(language) };
    let mut callers = Vec::new();
    for &caller in bodies_naming(db, name, scope)?.iter().filter(|each| view.has_file(db, each.file(db))) {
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
    if matches!(owner, Owner::Method(method) if !callers.is_empty() && may_be_handed_out(db, method)) {
        return None;
    }
    Some(callers)
}

/// Whether an object that has the method may reach unseen code, which could call it with anything.
fn may_be_handed_out(db: &dyn Db, method: MethodId) -> bool {
    let is_private = method.get(db).access == Access::Private && !method.get(db).is_virtual;
    if is_private || method.get(db).kind == MethodKind::Constructor {
        return false;
    }
    let roots = family(db, method).map_or(&[][..], |family| &family.roots);
    roots.iter().chain([&method]).any(|root| is_handed_out(db, root.class, Effects::REFLECT))
}

/// A class that is too widely used to find that out is taken to be.
fn is_handed_out(db: &dyn Db, class: ClassId, effects: Effects) -> bool {
    const MAX_CLASSES: usize = 64;
    let language = class.language(db);
    let is_too_wide = || {
        cone(db, class).len() > MAX_CLASSES || bodies_naming(db, class.get(db).name, Scope::Project(language)).is_none()
    };
    language == Language::Cpp && (is_too_wide() || doubts::about_handouts(db, class, effects).is_some())
}

fn has_known_callers(db: &dyn Db, id: MethodId, view: View) -> bool {
    let is_hidden = |member: MethodId| {
        !world::is_callable(db, member) && !view.doubts_call(db, member) && !view.doubts_members(db, member.class)
    };
    let method = id.get(db);
    match method.kind {
        MethodKind::Destructor | MethodKind::Operator => false,
        MethodKind::Constructor => {
            is_hidden(id) && !has_alias(db, id.class) && !view.doubts_class(db, id.class, Effects::CONSTRUCT)
        }
        MethodKind::Ordinary if !method.is_virtual => is_hidden(id),
        MethodKind::Ordinary => family(db, id).is_some_and(|family| {
            is_hidden(id)
                && family.roots.iter().all(|&root| {
                    let dispatch = dispatch_of(db, root);
                    is_hidden(root) && !dispatch.has_obstacle(view) && !dispatch.meets_unknown_base
                })
        }),
    }
}

#[salsa::interned(unsafe(no_lifetime), revisions = usize::MAX, debug)]
struct Stored {
    #[returns(copy)]
    variable: VariableId,
    #[returns(copy)]
    view: View,
}

/// Like [`callers`], for the stores in a variable, each as its body and its index there.
pub(super) fn stores(db: &dyn Db, variable: VariableId, view: View) -> Option<&[(BodyId, u32)]> {
    let all = match stores_in_view(db, Stored::new(db, variable, view))? {
        [] => stores_in_view(db, Stored::new(db, variable, View::WithTests))?,
        some => some,
    };
    (!all.is_empty()).then_some(all)
}

#[salsa::tracked(returns(as_deref))]
fn stores_in_view(db: &dyn Db, stored: Stored) -> Option<Vec<(BodyId, u32)>> {
    let (id, view) = (stored.variable(db), stored.view(db));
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
            .is_some_and(|owner| view.doubts_members(db, owner) || crossings::may_write(db, owner, variable.name))
        || view.doubts_name(db, language, variable.name, Effects::WRITE)
    {
        return None;
    }
    let scope = if variable.writers == Visibility::File { Scope::File(id.file) } else { Scope::Project(language) };
    let mut stores = Vec::new();
    for &body in bodies_naming(db, variable.name, scope)?.iter().filter(|each| view.has_file(db, each.file(db))) {
        let facts = body.get(db);
        if is_doubted(facts, variable.name, Effects::WRITE) {
            return None;
        }
        stores
            .extend((0..).zip(&facts.stores).filter(|(_, store)| store.variable == id).map(|(index, _)| (body, index)));
    }
    let is_overwritten = |owner| !stores.is_empty() && is_handed_out(db, owner, Effects::WRITE);
    (!variable.owner.is_some_and(is_overwritten)).then_some(stores)
}

pub(super) fn is_doubted(body: &Body, name: Name, effects: Effects) -> bool {
    body.doubts.iter().any(|doubt| doubt.name == name && doubt.effects.intersects(effects))
}
