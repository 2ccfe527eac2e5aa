//! Calls whose receiver is not known where they are written: in a template, or of a library that is not there. Also
//! those whose overload is not.

use devirt_model::{BodyId, CallId, Callee, Cause, Db, Doubt, Effects, MethodId, Name, VirtualCall, Visibility};
use rustc_hash::FxHashSet;

use crate::answer::Answer;
use crate::doubts::Obstacle;
use crate::reason::{Caveats, Why};
use crate::verdict;
use crate::view::View;
use crate::world;

/// What one instance of a template makes of a call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InstanceCall {
    /// `T = Circle`
    pub arguments: Name,
    /// `None` where the call is not virtual.
    pub answer: Option<Answer>,
}

/// For a call whose callee is unknown. `None` if it is virtual in no instance.
pub(crate) fn answer(db: &dyn Db, id: CallId) -> Option<Answer> {
    let (file, name) = (id.body.file(db), id.get(db).name);
    let semantics = file.semantics(db);
    if let Some(overrides) = semantics.overrides_of_library(db, id) {
        return Some(Answer::of_library(db, name, View::of_calls_in(db, file), overrides));
    }
    let instances = id.body.get(db).is_generic.then(|| semantics.instances(db, id.body)).flatten();
    let Some((instances, gap)) = instances.map(|all| all.parts()) else {
        if let Some(answer) = of_overloads(db, id) {
            return Some(answer);
        }
        return may_dispatch(db, id).then(|| Answer::unresolved(db, id));
    };
    let is_unknown = |callee: &Callee| *callee == Callee::Unknown;
    let is_partial = gap.is_some() || callees(db, id).any(|(_, callee)| callee.is_some_and(is_unknown));
    if let Some(answer) = is_partial.then(|| of_overloads(db, id)).flatten() {
        return Some(answer);
    }
    let answers = Vec::from_iter(in_instances(db, id).map(|call| answer_to(db, id, call)));
    if answers.is_empty() {
        let may_be_virtual = (is_partial || instances.is_empty()) && may_dispatch(db, id);
        return may_be_virtual.then(|| Answer::unknown_in_template(name));
    }
    let mut caveats = Caveats::default();
    if is_partial {
        caveats.add(Obstacle::Doubt(Doubt::new(name, Effects::OVERRIDE, Cause::Template), Some(file)));
    }
    let is_api = world::is_offered(db, file, Visibility::Visible);
    Some(Answer::joined(db, &answers, caveats.or_bet(is_api.then_some(Why::ApiTemplate))))
}

fn may_dispatch(db: &dyn Db, id: CallId) -> bool {
    // All the calls that a macro writes have its place.
    let mut here = id.body.get(db).unresolved_calls.iter().filter(|each| each.span == id.get(db).span).peekable();
    let is_bound = here.peek().is_some() && here.all(|each| each.is_bound);
    !is_bound && id.body.file(db).semantics(db).may_dispatch(db, id)
}

/// The targets of all the overloads that it may be of, if each is virtual.
fn of_overloads(db: &dyn Db, id: CallId) -> Option<Answer> {
    let answers = Vec::from_iter(overloads(db, id).map(|call| answer_to(db, id, call)));
    (!answers.is_empty()).then(|| Answer::joined(db, &answers, Caveats::default()))
}

fn overloads(db: &dyn Db, id: CallId) -> impl Iterator<Item = &VirtualCall> {
    let candidates = id.unresolved(db).into_iter().flat_map(|unresolved| &unresolved.candidates);
    // All the calls that a macro writes have its place.
    candidates.filter(move |call| call.method.get(db).name == id.get(db).name)
}

/// What each instance makes of it. Empty unless it depends on a template's arguments.
pub(crate) fn by_instance(db: &dyn Db, id: CallId) -> Vec<InstanceCall> {
    let mut all = Vec::new();
    for (arguments, callee) in callees(db, id) {
        let answer = match callee {
            Some(Callee::Virtual(call)) => Some(answer_to(db, id, call)),
            Some(Callee::Unknown) => Some(Answer::unknown(id.get(db).name)),
            _ => None,
        };
        all.push(InstanceCall { arguments, answer });
    }
    all
}

pub(crate) fn virtual_calls(db: &dyn Db, id: CallId) -> impl Iterator<Item = &VirtualCall> {
    in_instances(db, id).chain(overloads(db, id))
}

fn in_instances(db: &dyn Db, id: CallId) -> impl Iterator<Item = &VirtualCall> {
    callees(db, id).filter_map(|(_, callee)| match callee {
        Some(Callee::Virtual(call)) => Some(call),
        _ => None,
    })
}

fn callees(db: &dyn Db, id: CallId) -> impl Iterator<Item = (Name, Option<&Callee>)> {
    let (call, semantics) = (id.get(db), id.body.file(db).semantics(db));
    let is_dependent = call.callee == Callee::Unknown && id.body.get(db).is_generic;
    let instances = is_dependent.then(|| semantics.instances(db, id.body)).flatten();
    instances.into_iter().flat_map(|all| all.parts().0).map(|instance| {
        let mut calls = instance.calls.iter();
        let same = calls.find(|(span, name, _)| (*span, *name) == (call.span, call.name));
        (instance.arguments, same.map(|(.., callee)| callee))
    })
}

fn answer_to(db: &dyn Db, id: CallId, call: &VirtualCall) -> Answer {
    verdict::without_flow(db, call, View::of_calls_in(db, id.body.file(db))).clone()
}

/// Whether a template's body, which leaves this name unresolved as it is written, may use one of the methods.
pub(crate) fn may_use(db: &dyn Db, body: BodyId, name: Name, methods: &FxHashSet<MethodId>) -> bool {
    let instances = body.file(db).semantics(db).instances(db, body);
    let Some(Ok(instances)) = instances.map(|all| all.whole()) else { return true };
    instances.iter().any(|instance| {
        instance.doubted.contains(&name)
            || instance.calls.iter().any(|(_, called, callee)| match callee {
                Callee::Virtual(VirtualCall { method, .. }) | Callee::Method(method) => methods.contains(method),
                Callee::Unknown => *called == name,
                Callee::Function(_) => false,
            })
    })
}
