//! The targets that a profile saw and that no complete list foresaw.

use devirt_evidence::Function;
use devirt_model::{CallId, Callee, ClassId, Db, Name};

use super::names::is_class_of_target;
use super::placing::placed;
use super::{Evidence, ObservedTarget, observed};
use crate::dispatch::Slot;
use crate::flow::by_all_means;
use crate::hierarchy::{ancestry, cone};
use crate::verdict::by_declarations;
use crate::view::View;
use crate::{Proof, Site};

/// A class that ran, and that the project's hierarchy lacks. It is kept by name from when the evidence was read, so
/// that it outlasts an edit, or a fix, in the file where it was seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct UnexpectedReceiver {
    /// The qualified name of the receiver's static class.
    below: Name,
    function: Function,
    label: Name,
}

/// In the order of their places.
pub(super) fn all(db: &dyn Db, evidence: Evidence) -> Vec<(CallId, ObservedTarget)> {
    let surprise =
        |call| Some((call, observed::at(db, evidence, call, || by_all_means(db, call))?.unexpected()?.clone()));
    placed_calls(db, evidence).filter_map(surprise).collect()
}

pub(super) fn unexpected_receivers(db: &dyn Db, evidence: Evidence) -> Vec<UnexpectedReceiver> {
    let at_call = |call: CallId| {
        let Callee::Virtual(callee) = &call.get(db).callee else { return Vec::new() };
        let root = Slot::of_call(db, callee).root(db);
        let view = View::of_calls_in(db, call.body.file(db));
        let observed = observed::at(db, evidence, call, || by_declarations(db, callee, view).clone())
            .filter(|_| !root.is_library(db));
        let unknown = observed
            .into_iter()
            .flat_map(|each| each.targets)
            .filter(|each| each.is_unexpected && each.receiver.is_none());
        unknown
            .map(|each| UnexpectedReceiver {
                below: root.get(db).qualified_name,
                function: each.function,
                label: each.label,
            })
            .collect()
    };
    let mut seen = rustc_hash::FxHashSet::default();
    placed_calls(db, evidence).flat_map(at_call).filter(|unexpected| seen.insert(*unexpected)).collect()
}

fn placed_calls(db: &dyn Db, evidence: Evidence) -> impl Iterator<Item = CallId> {
    evidence.files(db).into_iter().flat_map(move |file| {
        let mut calls = Vec::from_iter(placed(db, evidence, file).calls());
        calls.sort_by_key(|call| (call.location(db).span, call.index));
        calls
    })
}

/// A class that was seen and that may be below `class`, though the project does not show it.
#[salsa::tracked(returns(copy))]
pub(super) fn around(db: &dyn Db, evidence: Evidence, class: ClassId) -> Option<Name> {
    if evidence.unexpected_receivers(db).is_empty() || class.is_library(db) {
        return None;
    }
    let relatives = [ancestry(db, class), cone(db, class)].concat();
    let is_still_unknown = |unexpected: &&UnexpectedReceiver| {
        let mut roots = relatives.iter().filter(|each| each.get(db).qualified_name == unexpected.below);
        roots.any(|&root| !cone(db, root).iter().any(|&each| is_class_of_target(db, each, &unexpected.function)))
    };
    evidence.unexpected_receivers(db).iter().find(is_still_unknown).map(|unexpected| unexpected.label)
}

/// The same, for a site that counts on knowing the whole hierarchy. One that is only a bet has said so already.
pub(super) fn bearing_on(db: &dyn Db, evidence: Evidence, site: &Site) -> Option<Name> {
    let rests_on_hierarchy =
        site.answer.is_closed && matches!(site.answer.proof, Proof::Hierarchy | Proof::Instantiation);
    around(db, evidence, site.receiver.filter(|_| rests_on_hierarchy)?)
}
