//! What the hierarchy says of a call: every class that can receive it, and the body that each runs.

use devirt_model::{Access, Cause, ClassId, Db, Effects, File, MethodId, VirtualCall};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::{Slots, is_abstract};
use crate::doubts::{self, Obstacle};
use crate::hierarchy::{children, cone, has_unknown_ancestor, is_top, may_derive};
use crate::reason::{Caveats, Why};
use crate::view::View;
use crate::world;

/// A method as seen through a receiver's static classes. All calls that agree on these, and on whether they are in
/// tests, share their answers.
#[salsa::interned(unsafe(no_lifetime), revisions = usize::MAX, debug)]
pub(crate) struct Slot {
    pub(crate) receivers: SmallVec<[ClassId; 1]>,
    #[returns(copy)]
    pub(crate) method: MethodId,
    #[returns(copy)]
    pub(crate) view: View,
}

impl Slot {
    pub(crate) fn of_call(db: &dyn Db, call: &VirtualCall) -> Self {
        Self::new(db, call.receivers.clone(), call.method, View::WithTests)
    }

    /// For a call in this file.
    pub(crate) fn seen_from(self, db: &dyn Db, file: File) -> Self {
        self.in_view(db, View::of_calls_in(db, file))
    }

    pub(crate) fn in_view(self, db: &dyn Db, view: View) -> Self {
        if self.view(db) == view { self } else { Self::new(db, self.receivers(db).clone(), self.method(db), view) }
    }

    /// The same call, on an object that is also known to be within `class`.
    pub(crate) fn within(self, db: &dyn Db, class: ClassId) -> Self {
        let others = self.receivers(db).iter().copied().filter(|&other| !crate::hierarchy::derives(db, class, other));
        let receivers: SmallVec<_> = std::iter::once(class).chain(others).collect();
        Self::new(db, receivers, self.method(db), self.view(db))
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
    /// Why there may be receivers or bodies beyond these, if only in a test or through a framework. It blocks advice.
    pub(crate) obstacle: Option<Obstacle>,
    /// A class that outside code could derive from, with a body of its own.
    pub(crate) extensible: Option<ClassId>,
    /// Some receiver has a base that is not known, whose methods it may implement with these.
    pub(crate) meets_unknown_base: bool,
    shipped: Caveats,
    with_tests: Caveats,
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

    /// What stands against a verdict.
    pub(crate) fn caveats(&self, view: View) -> Caveats {
        match view {
            View::Shipped => self.shipped,
            View::WithTests => self.with_tests,
        }
    }

    pub(crate) fn has_obstacle(&self, view: View) -> bool {
        self.obstacle.is_some() && self.caveats(view) != Caveats::default()
    }

    /// Those about a test's class are the tests' concern, whoever raised them.
    fn add_obstacles(&mut self, db: &dyn Db, class: ClassId, obstacles: impl IntoIterator<Item = Obstacle>) {
        for obstacle in obstacles.into_iter().filter(|obstacle| obstacle.stands(db)) {
            self.obstacle.get_or_insert(obstacle);
            self.with_tests.add(obstacle);
            if View::Shipped.has_class(db, class) {
                self.shipped = self.shipped.or(Caveats::among(db, View::Shipped, [obstacle]));
            }
        }
    }

    fn add_extensible(&mut self, db: &dyn Db, class: ClassId) {
        self.extensible.get_or_insert(class);
        self.with_tests = self.with_tests.or_bet(Some(Why::Api(class)));
        self.shipped = self.shipped.or_bet(View::Shipped.has_class(db, class).then_some(Why::Api(class)));
    }
}

/// The methods that override it, at any depth.
pub(crate) fn overriders(db: &dyn Db, method: MethodId) -> Vec<MethodId> {
    let is_below = |each: &MethodId| *each != method && !method.get(db).overrides.contains(each);
    dispatch_of(db, method).methods().filter(is_below).collect()
}

/// Through the method's own class.
pub(crate) fn dispatch_of(db: &dyn Db, method: MethodId) -> &Dispatch {
    dispatch(db, Slot::new(db, SmallVec::from([method.class]), method, View::WithTests))
}

/// It is the same in both views.
pub(crate) fn dispatch(db: &dyn Db, slot: Slot) -> &Dispatch {
    dispatch_with_tests(db, slot.in_view(db, View::WithTests))
}

#[salsa::tracked]
fn dispatch_with_tests(db: &dyn Db, slot: Slot) -> Dispatch {
    let (root, method) = (slot.root(db), slot.method(db));
    let mut dispatch = Dispatch::default();
    dispatch.add_obstacles(db, method.class, is_beyond_listing(db, root).then_some(Obstacle::Library(root)));
    dispatch.add_obstacles(db, method.class, doubts::all_about_method(db, method, Effects::OVERRIDE));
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
            && (found.methods.is_empty() || !class.language(db).rules().has_pure_methods);
        let cause = found.doubt.or((is_concrete && lacks_body).then_some(Cause::Unresolved));
        dispatch.add_obstacles(db, class, cause.map(|cause| doubts::raised_at(db, class, method, cause)));
        dispatch.meets_unknown_base |= has_unknown_ancestor(db, class);
        if found.methods.is_empty() || found.methods.iter().any(|body| !body.get(db).is_final) {
            dispatch.add_obstacles(db, class, unseen_overriders(db, class, method));
            let is_overridable = |body: &MethodId| body.get(db).access != Access::Package;
            if (found.methods.is_empty() || found.methods.iter().any(is_overridable)) && world::is_extensible(db, class)
            {
                dispatch.add_extensible(db, class);
            }
        }
    }
    dispatch
}

fn is_beyond_listing(db: &dyn Db, class: ClassId) -> bool {
    class.is_library(db) && !class.get(db).is_final || is_top(db, class)
}

fn unseen_overriders(db: &dyn Db, class: ClassId, method: MethodId) -> impl Iterator<Item = Obstacle> {
    let name = method.get(db).name;
    let raised = children(db, class).doubts.iter();
    let of_name = raised.filter(move |each| each.doubt.name == name && each.doubt.effects.contains(Effects::OVERRIDE));
    of_name.map(|raised| Obstacle::from(*raised)).chain(unseen_subclasses(db, class).iter().copied())
}

/// The first of each weight in each view, since every method of a class asks.
#[salsa::tracked(returns(deref))]
fn unseen_subclasses(db: &dyn Db, class: ClassId) -> Vec<Obstacle> {
    let mut seen = FxHashSet::default();
    let kind = |obstacle: &Obstacle| {
        (obstacle.is_crossing(), obstacle.file().is_some_and(|file| !View::Shipped.has_file(db, file)))
    };
    doubts::all_about_subclasses(db, class).filter(|obstacle| seen.insert(kind(obstacle))).collect()
}
