//! What the hierarchy says of a call: every class that can receive it, and the body that each runs.

use devirt_model::{Access, Cause, ClassId, Db, Effects, Language, MethodId, VirtualCall};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::{Slots, children, cone, has_unknown_ancestor, is_abstract, is_top, may_derive};
use crate::doubts::{self, Obstacle};
use crate::world;

/// A method as seen through a receiver's static classes. All calls that agree on both share their answers.
#[salsa::interned(unsafe(no_lifetime), revisions = usize::MAX, debug)]
pub(crate) struct Slot {
    pub(crate) receivers: SmallVec<[ClassId; 1]>,
    #[returns(copy)]
    pub(crate) method: MethodId,
}

impl Slot {
    pub(crate) fn of_call(db: &dyn Db, call: &VirtualCall) -> Self {
        Self::new(db, call.receivers.clone(), call.method)
    }

    /// The same call, on an object that is also known to be within `class`.
    pub(crate) fn within(self, db: &dyn Db, class: ClassId) -> Self {
        let others = self.receivers(db).iter().copied().filter(|&other| !super::derives(db, class, other));
        Self::new(db, std::iter::once(class).chain(others).collect::<SmallVec<_>>(), self.method(db))
    }

    /// The receiver whose subclasses are listed: one of the project's, if there is one.
    pub(crate) fn root(self, db: &dyn Db) -> ClassId {
        let receivers = self.receivers(db);
        *receivers.iter().find(|&&class| !is_beyond_listing(db, class)).unwrap_or(&receivers[0])
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Dispatch {
    /// A class repeats where it has several bodies.
    pub(crate) receivers: Vec<Receiver>,
    /// Why there may be receivers or bodies beyond these.
    pub(crate) obstacle: Option<Obstacle>,
    /// A class that outside code could derive from, with a body of its own.
    pub(crate) extensible: Option<ClassId>,
    /// Some receiver has a base that is not known, whose methods it may implement with these.
    pub(crate) meets_unknown_base: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Receiver {
    pub(crate) class: ClassId,
    /// Abstract if the class has no body for it.
    pub(crate) body: MethodId,
    pub(crate) is_concrete: bool,
}

impl Dispatch {
    /// Every method that some class has in this slot, abstract ones too.
    pub(crate) fn methods(&self) -> impl Iterator<Item = MethodId> {
        let mut seen = FxHashSet::default();
        self.receivers.iter().map(|receiver| receiver.body).filter(move |body| seen.insert(*body))
    }

    pub(crate) fn is_closed_and_whole(&self) -> bool {
        self.obstacle.is_none() && self.extensible.is_none()
    }
}

/// The methods that override it, at any depth.
pub(crate) fn overriders(db: &dyn Db, method: MethodId) -> Vec<MethodId> {
    let is_below = |each: &MethodId| *each != method && !method.get(db).overrides.contains(each);
    dispatch_of(db, method).methods().filter(is_below).collect()
}

/// Through the method's own class.
pub(crate) fn dispatch_of(db: &dyn Db, method: MethodId) -> &Dispatch {
    dispatch(db, Slot::new(db, SmallVec::from([method.class]), method))
}

#[salsa::tracked]
pub(crate) fn dispatch(db: &dyn Db, slot: Slot) -> Dispatch {
    let (root, method) = (slot.root(db), slot.method(db));
    let mut dispatch = Dispatch::default();
    if is_beyond_listing(db, root) {
        dispatch.obstacle = Some(Obstacle::Library(root));
    }
    dispatch.obstacle = dispatch.obstacle.or_else(|| doubts::about_method(db, method, Effects::OVERRIDE));
    let mut slots = Slots::new(db, method);
    for &class in cone(db, root) {
        // A class that is not within every receiver can still have an unseen subclass that is.
        let is_within = slot.receivers(db).iter().all(|&other| other == root || may_derive(db, class, other));
        let found = slots.in_class(class);
        let is_concrete = is_within && !is_abstract(db, class);
        if is_within {
            dispatch.receivers.extend(found.methods.iter().map(|&body| Receiver { class, body, is_concrete }));
        }
        let lacks_body = found.methods.iter().all(|body| body.get(db).is_abstract)
            && (found.methods.is_empty() || class.language(db) == Language::Java);
        let cause = found.doubt.or((is_concrete && lacks_body).then_some(Cause::Unresolved));
        dispatch.obstacle = dispatch.obstacle.or(cause.map(|cause| doubts::raised_at(db, class, method, cause)));
        dispatch.meets_unknown_base |= has_unknown_ancestor(db, class);
        if found.methods.is_empty() || found.methods.iter().any(|body| !body.get(db).is_final) {
            dispatch.obstacle = dispatch.obstacle.or_else(|| unseen_overrider(db, class, method));
            let is_overridable = |body: &MethodId| body.get(db).access != Access::Package;
            if (found.methods.is_empty() || found.methods.iter().any(is_overridable)) && world::is_extensible(db, class)
            {
                dispatch.extensible.get_or_insert(class);
            }
        }
    }
    dispatch
}

fn is_beyond_listing(db: &dyn Db, class: ClassId) -> bool {
    class.is_library(db) && !class.get(db).is_final || is_top(db, class)
}

fn unseen_overrider(db: &dyn Db, class: ClassId, method: MethodId) -> Option<Obstacle> {
    let name = method.get(db).name;
    let mut raised = children(db, class).doubts.iter();
    let of_name = raised.find(|each| each.doubt.name == name && each.doubt.effects.contains(Effects::OVERRIDE));
    of_name.map(|raised| Obstacle::from(*raised)).or_else(|| doubts::about_subclasses(db, class))
}
