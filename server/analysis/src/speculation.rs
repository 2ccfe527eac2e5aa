//! Which bodies GCC 16 guesses at a virtual call: those that the call's translation unit can see.

use devirt_model::{Db, File, MethodId};
use rustc_hash::FxHashSet;

use crate::hierarchy::{Slot, dispatch};
use crate::instantiation::may_be_constructed_by_project;
use crate::verdict::guard_limit;

/// The bodies that GCC counts for a call in `file`. Abstract classes and those that nothing constructs have theirs
/// counted too, but in an anonymous namespace, where GCC knows better.
pub(crate) fn visible_bodies(db: &dyn Db, file: File, slot: Slot) -> Vec<MethodId> {
    let front_end = db.front_end(file.language(db));
    let sees = |other: File| other == file || front_end.sees(db, file, other);
    let receivers = dispatch(db, slot).receivers.iter().filter(|receiver| {
        let is_known_dead = || !receiver.is_concrete || !may_be_constructed_by_project(db, receiver.class);
        receiver.class.file(db).is_some_and(sees) && !(receiver.class.get(db).has_internal_linkage && is_known_dead())
    });
    let mut seen = FxHashSet::default();
    let bodies = receivers.map(|receiver| receiver.body).filter(|body| seen.insert(*body));
    let is_likely = |body: &MethodId| !body.get(db).is_abstract && !body.get(db).is_cold;
    let is_in_sight = |body: &MethodId| front_end.definitions(db, *body).iter().any(|each| sees(each.file(db)));
    bodies.filter(is_likely).filter(is_in_sight).collect()
}

/// Whether GCC guards and inlines that many.
pub(crate) fn is_guarded(bodies: &[MethodId]) -> bool {
    (1..=guard_limit(devirt_model::Language::Cpp) as usize).contains(&bodies.len())
}
