//! Type flow: which objects can arrive at a receiver, traced backwards on demand.
//!
//! Each question has a search and a budget of its own, over memoised edges, so no answer depends on what was asked
//! before. Wherever the trail is lost, the declared class stands for all that could come from there.

mod containers;
mod edges;
pub(crate) mod elements;
mod search;

use devirt_model::{BodyId, CallId, Callee, ClassId, Db, Holder, Value};
use rustc_hash::FxHashSet;
pub(crate) use search::{Origin, Step, Trace};

use crate::answer::{Answer, Proof, Reach};
use crate::dispatch::{Slot, dispatch};
use crate::hierarchy::may_derive;
use crate::verdict::{by_declarations, by_instantiation, is_direct, on_exact_class};
use crate::view::View;

/// The best answer that any analysis gives.
pub(crate) fn by_all_means(db: &dyn Db, id: CallId) -> Answer {
    let Callee::Virtual(call) = &id.get(db).callee else { return Answer::unknown(id.get(db).name) };
    let view = View::of_calls_in(db, id.body.file(db));
    if is_direct(db, call) {
        return by_declarations(db, call, view).clone();
    }
    let slot = Slot::of_call(db, call).in_view(db, view);
    let known = by_instantiation(db, slot);
    if known.has_one_target() && !known.bets_on_crossing() {
        return known.clone();
    }
    match answer(db, id, slot, known) {
        // Flow has only lifted the bet. The proof is that of the list.
        Some(mut answer) if known.verdict.is_complete() && answer.targets == known.targets => {
            answer.proof = known.proof;
            answer
        }
        Some(answer) => answer,
        None => known.clone(),
    }
}

/// `None` where flow says no more than `known` does.
pub(crate) fn answer(db: &dyn Db, call: CallId, slot: Slot, known: &Answer) -> Option<Answer> {
    let answer = answer_from(db, slot, &trace_receiver(db, call, slot)?).filter(|answer| answer.improves_on(known))?;
    if slot.view(db) == View::WithTests {
        return Some(answer);
    }
    // What the tests bring to the call is still listed.
    let trace = trace_receiver(db, call, slot.in_view(db, View::WithTests));
    let with_tests = trace.and_then(|trace| answer_from(db, slot, &trace));
    Some(answer.beside_tests(db, slot, with_tests.as_ref().unwrap_or(known)))
}

pub(crate) fn trace_receiver(db: &dyn Db, call: CallId, slot: Slot) -> Option<Trace> {
    search::trace(db, Some(call.body), call.get(db).receiver, slot.root(db), slot.view(db))
}

/// The class of every object that a field or a local ever holds, if they are all of one.
pub(crate) fn only_class(db: &dyn Db, holder: Holder, declared: ClassId) -> Option<ClassId> {
    let (body, value): (Option<BodyId>, _) = match holder {
        Holder::Variable(variable) => (None, Value::Variable(variable)),
        Holder::Local(body, index) => (Some(body), Value::Local(index)),
    };
    match search::trace(db, body, value, declared, View::WithTests)?.origins[..] {
        [(Origin::Exact(class), _)] => Some(class),
        _ => None,
    }
}

fn answer_from(db: &dyn Db, slot: Slot, trace: &Trace) -> Option<Answer> {
    let mut reach = Reach::default();
    for &(origin, _) in &trace.origins {
        let (class, part) = match origin {
            // Where a base clause was not understood, the class may be below the receiver after all.
            Origin::Exact(class) if !can_receive(db, slot, class) && has_unread_subclass(db, slot) => return None,
            Origin::Exact(class) if !can_receive(db, slot, class) => continue,
            Origin::Exact(class) => (class, on_exact_class(db, slot.within(db, class))),
            Origin::Within(class) => (class, by_instantiation(db, slot.within(db, class))),
        };
        if slot.view(db).has_class(db, class) {
            if !part.verdict.is_complete() {
                return None;
            }
            reach.caveats.bet = reach.caveats.bet.or(part.reason);
        }
        reach.receivers.extend(part.receivers.iter());
        reach.test_receivers.extend(part.test_receivers.iter());
    }
    let mut seen = FxHashSet::default();
    reach.receivers.retain(|receiver| seen.insert(*receiver));
    reach.test_receivers.retain(|receiver| seen.insert(*receiver));
    let answer = Answer::new(db, slot, Proof::Flow, reach);
    answer.verdict.is_complete().then_some(answer)
}

fn has_unread_subclass(db: &dyn Db, slot: Slot) -> bool {
    let root = slot.root(db);
    !root.is_library(db) && dispatch(db, slot).caveats(View::WithTests).unlisted.is_some()
}

/// Other objects fail a cast on the way.
pub(crate) fn can_receive(db: &dyn Db, slot: Slot, class: ClassId) -> bool {
    slot.receivers(db).iter().all(|&receiver| may_derive(db, class, receiver))
}
