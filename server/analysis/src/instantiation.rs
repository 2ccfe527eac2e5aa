//! Rapid type analysis: a closed class that nothing constructs receives no call.

use devirt_model::{Body, Callee, ClassId, ClassKind, Db, Effects, Key, KeyKind, MethodId, MethodKind, Name, Value};

use crate::dispatch::Slots;
use crate::hierarchy::closure;
use crate::mentions::{Scope, bodies_naming};
use crate::view::View;
use crate::world;

/// False only where no object of just this class can exist.
pub(crate) fn may_be_constructed_in(db: &dyn Db, class: ClassId, view: View) -> bool {
    world::is_open(db, class)
        || may_be_constructed_by_project(db, class)
            && (view == View::WithTests || may_be_constructed_once_shipped(db, class))
}

#[salsa::tracked(returns(copy))]
pub(crate) fn may_be_constructed_by_project(db: &dyn Db, class: ClassId) -> bool {
    may_be_constructed_by(db, class, View::WithTests)
}

#[salsa::tracked(returns(copy))]
fn may_be_constructed_once_shipped(db: &dyn Db, class: ClassId) -> bool {
    may_be_constructed_by(db, class, View::Shipped)
}

fn may_be_constructed_by(db: &dyn Db, id: ClassId, view: View) -> bool {
    let class = id.get(db);
    let is_named_to_construct = matches!(class.kind, ClassKind::Class | ClassKind::Record) && !class.name.is_empty();
    if !is_named_to_construct || class.is_template || has_alias(db, id) {
        return true;
    }
    if view.doubts_class(db, id, Effects::CONSTRUCT) {
        return true;
    }
    let constructs = |body: &Body| {
        body.constructed.contains(&id)
            || body.doubts.iter().any(|doubt| doubt.name == class.name && doubt.effects.contains(Effects::CONSTRUCT))
            || body.calls.iter().any(|call| call.name == class.name && call.callee == Callee::Unknown)
    };
    let constructs_under = |name| {
        let bodies = bodies_naming(db, name, Scope::Project(id.language(db)));
        bodies
            .is_none_or(|bodies| bodies.iter().any(|body| view.has_file(db, body.file(db)) && constructs(body.get(db))))
    };
    let mut own_bodies = id.methods(db).flat_map(|(method, _)| id.semantics(db).definitions(db, method));
    constructs_under(class.name)
        || id.language(db).rules().copies_objects && own_bodies.any(|body| constructs(body.get(db)))
        || id.semantics(db).names_that_yield(db, id).into_iter().any(constructs_under)
}

/// With `using Default = Circle;` a body can construct a `Circle` and not name it.
pub(crate) fn has_alias(db: &dyn Db, class: ClassId) -> bool {
    !db.lookup(Key::new(KeyKind::Aliases, &class.get(db).name)).is_empty()
}

/// While a C++ base is built or destroyed the object is of that class, even if it is abstract or never constructed:
/// `Base() { init(); }` with `void init() { hook(); }` runs `Base::hook`.
pub(crate) fn may_receive_under_construction(db: &dyn Db, class: ClassId, name: Name) -> bool {
    class.language(db).rules().dispatches_to_base_in_construction
        && calls_under_construction(db, class).as_ref().is_none_or(|all| all.contains(&name))
}

/// The virtual methods that constructors and the destructor reach on `this`. `None` if they let `this` go.
#[salsa::tracked]
fn calls_under_construction(db: &dyn Db, class: ClassId) -> Option<Vec<Name>> {
    let is_special = |kind| matches!(kind, MethodKind::Constructor | MethodKind::Destructor);
    let (mut names, mut escapes) = (Vec::new(), false);
    for (start, _) in class.methods(db).filter(|(_, method)| is_special(method.kind)) {
        closure(start, |method| {
            let mut callees: Vec<MethodId> = Vec::new();
            for body in class.semantics(db).definitions(db, method).into_iter().map(|body| body.get(db)) {
                escapes |= lets_this_go(body);
                for call in body.calls.iter().filter(|call| call.receiver == Value::This) {
                    match &call.callee {
                        Callee::Virtual(callee) => {
                            names.extend((!callee.is_exact).then_some(call.name));
                            callees.extend(Slots::new(db, callee.method).in_class(class).methods);
                        }
                        Callee::Method(callee) if !is_special(callee.get(db).kind) => callees.push(*callee),
                        Callee::Method(_) | Callee::Function(_) => {}
                        Callee::Unknown => escapes = true,
                    }
                }
            }
            callees
        });
    }
    (!escapes).then_some(names)
}

fn lets_this_go(body: &Body) -> bool {
    body.calls.iter().any(|call| call.arguments.contains(&Value::This))
        || body.locals.iter().any(|local| local.sources.contains(&Value::This))
        || body.stores.iter().any(|store| store.value == Value::This)
        || body.returns.contains(&Value::This)
}
