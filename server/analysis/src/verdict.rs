//! The answers that do not depend on where a call is: those of the language, the hierarchy and instantiation.

use devirt_model::{ClassId, Db, MethodId, VirtualCall};
use rustc_hash::FxHashSet;

use crate::answer::{Answer, Proof, Reach};
use crate::dispatch::{Receiver, Slot, Slots, dispatch};
use crate::doubts;
use crate::instantiation::{may_be_constructed_in, may_receive_under_construction};
use crate::reason::{Caveats, Why};
use crate::view::View;

/// With more classes than this a call stays megamorphic anyway, so their constructions are not looked for.
const MAX_CLASSES_TO_TEST: usize = 64;

/// The best answer that does not depend on where the call is.
pub(crate) fn without_flow<'db>(db: &'db dyn Db, call: &VirtualCall, view: View) -> &'db Answer {
    if is_direct(db, call) {
        return by_declarations(db, call, view);
    }
    by_instantiation(db, Slot::of_call(db, call).in_view(db, view))
}

/// The answer of the language or of the hierarchy.
pub(crate) fn by_declarations<'db>(db: &'db dyn Db, call: &VirtualCall, view: View) -> &'db Answer {
    let slot = Slot::of_call(db, call).in_view(db, view);
    match call.receivers.iter().find(|class| call.is_exact || class.get(db).is_final) {
        Some(&class) => on_exact_class(db, slot.within(db, class).in_view(db, View::WithTests)),
        None if call.method.get(db).is_final => on_final_method(db, slot),
        None => by_hierarchy(db, slot),
    }
}

pub(crate) fn is_direct(db: &dyn Db, call: &VirtualCall) -> bool {
    call.is_exact || call.method.get(db).is_final || call.receivers.iter().any(|class| class.get(db).is_final)
}

/// For an object of just the slot's first class.
#[salsa::tracked]
pub(crate) fn on_exact_class(db: &dyn Db, slot: Slot) -> Answer {
    let (class, method) = (slot.receivers(db)[0], slot.method(db));
    let found = Slots::new(db, method).in_class(class);
    let obstacle = found.doubt.map(|cause| doubts::raised_at(db, class, method, cause));
    let obstacles = obstacle.into_iter().chain(doubts::about_overrider_within(db, class, method));
    let bodies = found.methods.into_iter().filter(|body| !body.get(db).is_abstract);
    let caveats = Caveats::among(db, slot.view(db), obstacles);
    Answer::new(db, slot, Proof::Language, Reach::new(db, slot.view(db), bodies.map(|body| (class, body)), caveats))
}

#[salsa::tracked]
fn on_final_method(db: &dyn Db, slot: Slot) -> Answer {
    let concrete = dispatch(db, slot).receivers.iter().filter(|receiver| receiver.is_concrete);
    let all = concrete.map(|receiver| (receiver.class, slot.method(db)));
    let mut reach = Reach::new(db, slot.view(db), all, Caveats::default());
    if reach.receivers.is_empty() {
        reach.receivers.push((slot.root(db), slot.method(db)));
    }
    Answer::new(db, slot, Proof::Language, reach)
}

#[salsa::tracked]
pub(crate) fn by_hierarchy(db: &dyn Db, slot: Slot) -> Answer {
    let mut reach = reach(db, slot, |_| true);
    if reach.receivers.is_empty() {
        // A skeleton for others to complete: its own bodies are the best bet.
        let of_abstract_classes = with_bodies(db, slot).map(|receiver| (receiver.class, receiver.body));
        reach.receivers.extend(of_abstract_classes.filter(|&(class, _)| slot.view(db).has_class(db, class)));
        reach.caveats = reach.caveats.or_bet(Some(Why::NoConcreteClass(slot.root(db))));
    }
    Answer::new(db, slot, Proof::Hierarchy, reach)
}

/// The hierarchy's own answer, where instantiation adds nothing to it.
#[salsa::tracked]
pub(crate) fn by_instantiation(db: &dyn Db, slot: Slot) -> Answer {
    let known = by_hierarchy(db, slot);
    if known.has_one_target() || !known.verdict.is_complete() || known.receivers.len() > MAX_CLASSES_TO_TEST {
        return known.clone();
    }
    let in_view = |view: View| {
        // An unseen subclass runs the bodies that it inherits.
        let is_extended = |class| doubts::all_about_subclasses(db, class).any(|each| view.has_obstacle(db, each));
        let can_exist = |class| may_be_constructed_in(db, class, view) || is_extended(class);
        Answer::new(db, slot, Proof::Instantiation, reach(db, slot, can_exist))
    };
    let with_tests = in_view(View::WithTests);
    let best = if with_tests.improves_on(known) { &with_tests } else { known };
    if slot.view(db) == View::WithTests || best.has_one_target() {
        return best.clone();
    }
    let shipped = in_view(View::Shipped);
    if shipped.improves_on(best) { shipped.beside_tests(db, slot, &with_tests) } else { best.clone() }
}

fn reach(db: &dyn Db, slot: Slot, can_exist: impl Fn(ClassId) -> bool) -> Reach {
    let view = slot.view(db);
    let (mut live, dormant): (Vec<&Receiver>, Vec<_>) =
        with_bodies(db, slot).partition(|each| each.is_concrete && can_exist(each.class));
    if !live.is_empty() {
        let in_view = live.iter().filter(|receiver| view.has_class(db, receiver.class));
        let bodies: FxHashSet<MethodId> = in_view.map(|receiver| receiver.body).collect();
        let name = slot.method(db).get(db).name;
        let adds_a_body = dormant.into_iter().filter(|receiver| !bodies.contains(&receiver.body));
        live.extend(adds_a_body.filter(|receiver| may_receive_under_construction(db, receiver.class, name)));
    }
    let all = live.into_iter().map(|receiver| (receiver.class, receiver.body));
    Reach::new(db, view, all, dispatch(db, slot).caveats(view))
}

fn with_bodies(db: &dyn Db, slot: Slot) -> impl Iterator<Item = &Receiver> {
    dispatch(db, slot).receivers.iter().filter(move |receiver| !receiver.body.get(db).is_abstract)
}
