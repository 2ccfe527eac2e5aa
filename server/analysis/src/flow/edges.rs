//! The edges between bodies: callers, callees, and the users of a variable.

use devirt_model::{
    Access, Body, BodyId, CallId, Callee, Cause, ClassId, Db, Effects, MethodId, MethodKind, Name, Owner, Variable,
    VariableId, VirtualCall, Visibility,
};

use crate::answer::Answer;
use crate::dispatch::{Slot, dispatch, dispatch_of, family};
use crate::hierarchy::cone;
use crate::instantiation::has_alias;
use crate::mentions::{Scope, bodies_naming};
use crate::verdict::without_flow;
use crate::view::View;
use crate::{crossings, doubts, world};

/// A call with more targets than this is not entered.
const MAX_CALLEES: usize = 16;

/// The bodies that a call can run, by what holds wherever it is. `None` unless they are all known, and few.
pub(super) fn callees(db: &dyn Db, id: CallId, view: View) -> Option<Vec<BodyId>> {
    callees_by(db, id, |call| without_flow(db, call, view_at(db, id, view)).clone())
}

/// The same, with `answer` for a virtual call.
pub(super) fn callees_by(db: &dyn Db, id: CallId, answer: impl FnOnce(&VirtualCall) -> Answer) -> Option<Vec<BodyId>> {
    let bodies = match &id.body.get(db).calls.get(id.index as usize)?.callee {
        Callee::Function(bodies) => bodies.to_vec(),
        Callee::Method(method) => definitions(db, &[*method])?,
        Callee::Virtual(call) => {
            let answer = answer(call);
            if !answer.is_closed || answer.targets_outside_tests().len() > MAX_CALLEES {
                return None;
            }
            definitions(db, answer.targets_outside_tests())?
        }
        Callee::Unknown => return None,
    };
    (!bodies.is_empty()).then_some(bodies)
}

/// The view for a call that a search in `view` comes across.
pub(super) fn view_at(db: &dyn Db, call: CallId, view: View) -> View {
    if call.body.file(db).is_test(db) { View::WithTests } else { view }
}

/// `None` unless each method has a body in the project.
fn definitions(db: &dyn Db, methods: &[MethodId]) -> Option<Vec<BodyId>> {
    let mut all = Vec::new();
    for &method in methods {
        let bodies = method.class.semantics(db).definitions(db, method);
        all.extend((!bodies.is_empty()).then_some(bodies)?);
    }
    Some(all)
}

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
            (method.get(db).name, language.rules().keeps_private_to_file && method.get(db).access == Access::Private)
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
        cone(db, class).len() > MAX_CLASSES
            || bodies_naming(db, class.get(db).name, Scope::Project(language)).is_none()
            || cone(db, class).iter().any(|&each| each.semantics(db).is_widely_held(db, each))
    };
    language.rules().has_templates && (is_too_wide() || doubts::about_handouts(db, class, effects).is_some())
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
    let variable = id.file.semantics(db).variable(db, id);
    let mut stores = Vec::new();
    for body in users(db, id, &variable, variable.writers, view)? {
        let in_body = (0..).zip(&body.get(db).stores).filter(|(_, store)| store.variable == id);
        stores.extend(in_body.map(|(index, _)| (body, index)));
    }
    (stores.is_empty() || !is_overwritten(db, &variable)).then_some(stores)
}

/// The bodies in the view that can use a variable which is a container. `None` unless they are all known.
pub(super) fn accessors(db: &dyn Db, variable: VariableId, view: View) -> Option<&[BodyId]> {
    accessors_in_view(db, Stored::new(db, variable, view))
}

#[salsa::tracked(returns(as_deref))]
fn accessors_in_view(db: &dyn Db, stored: Stored) -> Option<Vec<BodyId>> {
    let id = stored.variable(db);
    let variable = id.file.semantics(db).variable(db, id);
    let bodies = users(db, id, &variable, variable.readers?, stored.view(db))?;
    let is_unresolved = bodies.iter().any(|body| body.get(db).containers.unresolved.contains(&variable.name));
    (!is_unresolved && !is_overwritten(db, &variable)).then_some(bodies)
}

/// The bodies in the view that name a variable, among the code that `visibility` allows, if no other code can use it.
fn users(db: &dyn Db, id: VariableId, variable: &Variable, visibility: Visibility, view: View) -> Option<Vec<BodyId>> {
    let language = id.file.language(db);
    let is_offered = match variable.owner {
        Some(owner) => visibility >= Visibility::Visible && world::has_open_subclass(db, owner),
        None => world::is_offered(db, id.file, visibility),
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
    let scope = if visibility == Visibility::File { Scope::File(id.file) } else { Scope::Project(language) };
    let naming = bodies_naming(db, variable.name, scope)?.iter().filter(|each| view.has_file(db, each.file(db)));
    naming.map(|&body| (!is_doubted(body.get(db), variable.name, Effects::WRITE)).then_some(body)).collect()
}

fn is_overwritten(db: &dyn Db, variable: &Variable) -> bool {
    variable.owner.is_some_and(|owner| is_handed_out(db, owner, Effects::WRITE))
}

pub(super) fn may_hide_a_return(body: &Body) -> bool {
    let is_unread =
        |cause| matches!(cause, Cause::BrokenCode | Cause::AmbiguousBackslash | Cause::Limit | Cause::UnknownMacro(_));
    body.doubts.iter().any(|doubt| is_unread(doubt.cause))
}

pub(super) fn is_doubted(body: &Body, name: Name, effects: Effects) -> bool {
    body.doubts.iter().any(|doubt| doubt.name == name && doubt.effects.intersects(effects))
}
