//! The calls and stores that connect one body to others.
//!
//! Verdicts depend on crossings, so unlike those of flow these edges rest on the declarations alone.

use devirt_model::{
    Access, BodyId, Call, CallId, Callee, ClassId, Db, Effects, MethodId, MethodKind, Name, Owner, Value, VariableId,
    Visibility, doubts_about,
};

use crate::hierarchy::{closure, cone, derives, has_unknown_ancestor, is_top};
use crate::mentions::{Scope, bodies_naming};

/// What a search found, and whether there may be more.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Found<T> {
    pub(super) known: Vec<T>,
    pub(super) is_whole: bool,
}

/// The calls of the project that can run `body`. Outside callers pass their own classes, or those that are open.
#[salsa::tracked]
pub(super) fn callers(db: &dyn Db, body: BodyId) -> Found<CallId> {
    let (file, owner) = (body.file(db), body.get(db).owner);
    let language = file.language(db);
    let (name, is_private_to_file, is_called_back) = match owner {
        Owner::Method(id) => {
            let is_private = language.rules().keeps_private_to_file && id.get(db).access == Access::Private;
            (id.get(db).name, is_private, is_called_back(db, id))
        }
        Owner::Function(name, visibility) => (name, visibility == Visibility::File, false),
        Owner::None => return Found { known: Vec::new(), is_whole: false },
    };
    let scope = if is_private_to_file { Scope::File(file) } else { Scope::Project(language) };
    let Found { known: bodies, mut is_whole } = users(db, name, scope, Effects::CALL);
    let mut known = Vec::new();
    for caller in bodies {
        for (index, call) in (0..).zip(&caller.get(db).calls).filter(|(_, call)| call.name == name) {
            let can_run_it = match (&call.callee, owner) {
                (Callee::Unknown, _) => {
                    is_whole = false;
                    false
                }
                (Callee::Function(bodies), _) => bodies.contains(&body),
                (Callee::Method(callee), Owner::Method(method)) => *callee == method,
                (Callee::Virtual(callee), Owner::Method(method)) => may_run_for(db, method, callee.method),
                _ => false,
            };
            if can_run_it {
                known.push(CallId { body: caller, index });
            }
        }
    }
    Found { known, is_whole: is_whole && !is_called_back }
}

/// Whether a library, a framework or the language may call it without naming it.
fn is_called_back(db: &dyn Db, id: MethodId) -> bool {
    let method = id.get(db);
    matches!(method.kind, MethodKind::Operator | MethodKind::Destructor)
        || method.doubts.iter().any(|doubt| doubt.effects.contains(Effects::CALL))
        || method.is_virtual && has_unknown_ancestor(db, id.class)
        || overridden(db, id).iter().any(|each| each.class.is_library(db))
}

/// The bodies that a call can run.
pub(super) fn callees(db: &dyn Db, call: &Call) -> Found<BodyId> {
    let (methods, mut is_whole) = match &call.callee {
        Callee::Function(bodies) => return Found { known: bodies.to_vec(), is_whole: !bodies.is_empty() },
        Callee::Method(method) => (vec![*method], true),
        Callee::Virtual(callee) if !callee.method.class.is_library(db) && !is_top(db, callee.method.class) => {
            (implementations(db, callee.method.class, callee.method.index).to_vec(), true)
        }
        Callee::Virtual(_) | Callee::Unknown => (Vec::new(), false),
    };
    let mut known = Vec::new();
    for method in methods {
        let bodies = method.class.semantics(db).definitions(db, method);
        is_whole &= !bodies.is_empty() || method.get(db).is_abstract;
        known.extend(bodies);
    }
    Found { known, is_whole }
}

#[salsa::tracked(returns(deref))]
fn implementations(db: &dyn Db, class: ClassId, index: u32) -> Vec<MethodId> {
    let declared = MethodId { class, index };
    let name = declared.get(db).name;
    let in_class = |&class: &ClassId| {
        let own = class.methods(db).filter(move |(_, method)| method.name == name).map(|(id, _)| id);
        own.chain(class.get(db).inherited_overrides.iter().map(|inherited| inherited.overrider))
    };
    let all = cone(db, declared.class).iter().flat_map(in_class);
    all.filter(|&method| method.get(db).name == name && may_run_for(db, method, declared)).collect()
}

/// Whether `method` overrides `declared`, or implements it in a subclass.
fn may_run_for(db: &dyn Db, method: MethodId, declared: MethodId) -> bool {
    let is_adopted_in = |&class: &ClassId| {
        let mut inherited_overrides = class.get(db).inherited_overrides.iter();
        derives(db, class, declared.class) && inherited_overrides.any(|inherited| inherited.overrider == method)
    };
    overridden(db, method).contains(&declared) || cone(db, method.class).iter().any(is_adopted_in)
}

fn overridden(db: &dyn Db, method: MethodId) -> Vec<MethodId> {
    closure(method, |each| each.get(db).overrides.iter().copied())
}

/// Another name for an object, or a view of a container.
pub(super) struct Alias {
    pub(super) body: BodyId,
    pub(super) value: Value,
    pub(super) declared: Option<ClassId>,
}

/// Where a value goes in one step.
pub(super) fn aliases(db: &dyn Db, body: BodyId, value: Value) -> Vec<Alias> {
    let (facts, mut found) = (body.get(db), Vec::new());
    let mut add = |body, value, declared| found.push(Alias { body, value, declared });
    for (index, local) in (0..).zip(&facts.locals).filter(|(_, local)| local.sources.contains(&value)) {
        add(body, Value::Local(index), local.declared);
    }
    for (index, _) in (0..).zip(&facts.carriers).filter(|(_, carrier)| carrier.parts.first() == Some(&value)) {
        add(body, Value::Carrier(index), None);
    }
    for store in facts.stores.iter().filter(|store| store.value == value) {
        let declared = store.variable.file.semantics(db).variable(db, store.variable).declared;
        for user in accessors(db, store.variable).known {
            add(user, Value::Variable(store.variable), declared);
        }
    }
    for call in &facts.calls {
        for (position, _) in (0..).zip(&call.arguments).filter(|(_, argument)| **argument == value) {
            for callee in callees(db, call).known {
                let mut locals = (0..).zip(&callee.get(db).locals);
                if let Some((index, local)) = locals.find(|(_, local)| local.parameter == Some(position)) {
                    add(callee, Value::Local(index), local.declared);
                }
            }
        }
    }
    if facts.returns.contains(&value) {
        for call in &callers(db, body).known {
            add(call.body, Value::Result(call.index), call.get(db).result);
        }
    }
    found
}

/// The bodies that can read or write a variable.
pub(super) fn accessors(db: &dyn Db, id: VariableId) -> Found<BodyId> {
    let language = id.file.language(db);
    let variable = db.front_end(language).semantics.variable(db, id);
    let is_private_to_file = language.rules().keeps_private_to_file && variable.access == Access::Private;
    let scope = if is_private_to_file { Scope::File(id.file) } else { Scope::Project(language) };
    let found = users(db, variable.name, scope, Effects::WRITE);
    Found { is_whole: found.is_whole && variable.is_traced, ..found }
}

/// The bodies that name something. They are not all of its users if a doubt says that others have `effects` on it.
fn users(db: &dyn Db, name: Name, scope: Scope, effects: Effects) -> Found<BodyId> {
    let Some(bodies) = bodies_naming(db, name, scope) else { return Found { known: Vec::new(), is_whole: false } };
    let is_doubted_in =
        |body: &BodyId| body.get(db).doubts.iter().any(|doubt| doubt.name == name && doubt.effects.intersects(effects));
    let is_doubted_elsewhere = match scope {
        Scope::Project(language) => doubts_about(db, language, name, effects).next().is_some(),
        Scope::File(file) => doubts_about(db, file.language(db), name, effects).any(|raised| raised.file == file),
    };
    Found { known: bodies.to_vec(), is_whole: !is_doubted_elsewhere && !bodies.iter().any(is_doubted_in) }
}
