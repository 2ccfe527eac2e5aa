//! All crossings by the class that they concern, spread to what the methods of those classes take and return.

use std::collections::VecDeque;

use devirt_model::{Access, ClassId, ClassKind, Db, Effects, MethodId, MethodKind, Name, doubts_about, property_of};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Arrival, Exposure, Route, Subject};
use crate::hierarchy::{ancestry, cone, derives};

/// What is done to a class that is named, as opposed to the objects that are declared as it.
const TO_THE_TYPE: Effects = Effects::EXTEND.union(Effects::PROXY);

/// Each has an effect that no earlier one from the same side, test or shipped, has.
type Exposures = SmallVec<[Exposure; 1]>;

#[derive(Default, PartialEq, Eq)]
pub(crate) struct Summary {
    classes: FxHashMap<Subject, Exposures>,
    members: FxHashMap<Name, Vec<(Option<ClassId>, Exposure)>>,
}

impl Summary {
    pub(crate) fn new<'a>(db: &dyn Db, arrivals: impl Iterator<Item = &'a Arrival>) -> Self {
        let mut summary = Self::default();
        let mut spreading = VecDeque::new();
        for &Arrival { subject, powers, exposure } in arrivals {
            summary.add(db, subject, exposure);
            if let Subject::Class(class) | Subject::Cone(class) = subject {
                let route = Route::Through(class);
                spreading.push_back((subject, Exposure { effects: powers.onward, route, ..exposure }));
            }
        }
        summary.spread(db, spreading);
        summary
    }

    fn add(&mut self, db: &dyn Db, subject: Subject, exposure: Exposure) {
        if let Subject::Member(name, class) = subject {
            return self.members.entry(name).or_default().push((class, exposure));
        }
        if !add_if_new(db, self.classes.entry(subject).or_default(), exposure) {
            return;
        }
        if exposure.effects.contains(Effects::PROXY) {
            let above = classes_of(db, subject).into_iter().flat_map(|class| ancestry(db, class));
            for &interface in above.filter(|&&each| is_interface(db, each) && !each.is_library(db)) {
                let implemented = Exposure { effects: Effects::EXTEND, ..exposure };
                add_if_new(db, self.classes.entry(Subject::Class(interface)).or_default(), implemented);
            }
        }
    }

    fn spread(&mut self, db: &dyn Db, mut pending: VecDeque<(Subject, Exposure)>) {
        let mut done = FxHashMap::<ClassId, Exposures>::default();
        let mut started = FxHashMap::<Subject, Exposures>::default();
        while let Some((subject, exposure)) = pending.pop_front() {
            if !add_if_new(db, started.entry(subject).or_default(), exposure) {
                continue;
            }
            // Code that knows a class only from a signature relies on its slots, and on nothing that a subclass adds.
            let of_type = TO_THE_TYPE | Effects::PENDING;
            let to_type = Exposure { effects: exposure.effects & of_type, ..exposure };
            let to_objects = Exposure { effects: exposure.effects - of_type, ..exposure };
            for &class in classes_of(db, subject).into_iter().flat_map(|class| ancestry(db, class)) {
                if class.is_library(db) || !add_if_new(db, done.entry(class).or_default(), exposure) {
                    continue;
                }
                for &other in classes_in_signatures(db, class) {
                    // A class is not taken for its interfaces here, so no proxy stands in for it.
                    let spared = if is_interface(db, other) { Effects::empty() } else { Effects::PROXY };
                    self.add(db, Subject::Class(other), Exposure { effects: to_type.effects - spared, ..to_type });
                    self.add(db, Subject::Cone(other), to_objects);
                    pending.push_back((Subject::Class(other), exposure));
                }
            }
        }
    }

    pub(super) fn of_class(&self, db: &dyn Db, id: ClassId) -> Vec<Exposure> {
        if self.classes.is_empty() || id.is_library(db) {
            return Vec::new();
        }
        let class = id.get(db);
        let cones = ancestry(db, id).iter().map(|&above| Subject::Cone(above));
        let subjects = [Subject::Class(id)].into_iter().chain(cones).chain([Subject::AnyClass(id.language(db))]);
        let mut found = Exposures::new();
        for &(mut exposure) in subjects.filter_map(|subject| self.classes.get(&subject)).flatten() {
            if is_interface(db, id) {
                let is_implemented = exposure.effects.intersects(TO_THE_TYPE) && !class.is_sealed;
                exposure.effects.set(Effects::EXTEND, is_implemented);
            }
            add_if_new(db, &mut found, exposure);
        }
        found.into_vec()
    }

    /// Whether unseen code may call every method of the class, through it or through a subclass.
    pub(crate) fn may_call_all(&self, db: &dyn Db, class: ClassId) -> bool {
        let is_reflected =
            |&each: &ClassId| self.of_class(db, each).iter().any(|it| it.effects.contains(Effects::REFLECT));
        !self.classes.is_empty() && cone(db, class).iter().any(is_reflected)
    }

    /// Those that a string or a convention for accessors picks out.
    pub(crate) fn called_methods(&self, db: &dyn Db, class: ClassId) -> Vec<(MethodId, Exposure)> {
        let exposures = self.of_cone(db, class);
        let with = |effect| exposures.iter().find(|each| each.effects.contains(effect)).copied();
        let (by_name, by_access) = (with(Effects::BY_NAME), with(Effects::ACCESS));
        if class.is_library(db) || by_name.is_none() && by_access.is_none() && self.members.is_empty() {
            return Vec::new();
        }
        let mut called = Vec::new();
        for (id, method) in class.methods(db) {
            let property = property_of(&method.name);
            let mut names = [Some(method.name), property].into_iter().flatten();
            let exposure = names
                .clone()
                .find_map(|name| self.naming(db, class, name, Effects::CALL))
                .or(by_access.filter(|_| property.is_some() && method.access == Access::Public))
                .or_else(|| by_name.filter(|_| names.any(|name| is_spelled(db, class, name))));
            called.extend(exposure.map(|exposure| (id, exposure)));
        }
        called
    }

    pub(super) fn may_write(&self, db: &dyn Db, class: ClassId, field: Name) -> bool {
        let writes = |exposure: &Exposure| {
            exposure.effects.contains(Effects::WRITE)
                || exposure.effects.contains(Effects::BY_NAME) && is_spelled(db, class, field)
        };
        self.naming(db, class, field, Effects::WRITE).is_some() || self.of_cone(db, class).iter().any(writes)
    }

    fn of_cone(&self, db: &dyn Db, class: ClassId) -> Exposures {
        let mut found = Exposures::new();
        if !self.classes.is_empty() && !class.is_library(db) {
            for exposure in cone(db, class).iter().flat_map(|&each| self.of_class(db, each)) {
                add_if_new(db, &mut found, exposure);
            }
        }
        found
    }

    /// A crossing of the name of a member that `class` declares.
    fn naming(&self, db: &dyn Db, class: ClassId, name: Name, effects: Effects) -> Option<Exposure> {
        let is_meant = |&&(owner, exposure): &&(Option<ClassId>, Exposure)| {
            exposure.effects.intersects(effects)
                && exposure.file.language(db) == class.language(db)
                && owner.is_none_or(|owner| derives(db, owner, class) || derives(db, class, owner))
        };
        self.members.get(&name)?.iter().find(is_meant).map(|&(_, exposure)| exposure)
    }
}

fn add_if_new(db: &dyn Db, known: &mut Exposures, exposure: Exposure) -> bool {
    let is_in_test = exposure.file.is_test(db);
    let covering = known.iter().filter(|each| is_in_test || !each.file.is_test(db));
    let is_new = !covering.map(|each| each.effects).collect::<Effects>().contains(exposure.effects);
    if is_new {
        known.push(exposure);
    }
    is_new
}

/// A library's class has no end of subclasses, so nothing spreads from it.
fn classes_of(db: &dyn Db, subject: Subject) -> Vec<ClassId> {
    match subject {
        Subject::Class(class) => vec![class],
        Subject::Cone(class) if !class.is_library(db) => cone(db, class).to_vec(),
        _ => Vec::new(),
    }
}

/// The project's classes that the methods within reach of other code take and return.
#[salsa::tracked(returns(deref))]
fn classes_in_signatures(db: &dyn Db, class: ClassId) -> Vec<ClassId> {
    let within_reach = class.methods(db).filter(|(_, method)| {
        method.kind != MethodKind::Constructor && (method.is_virtual || method.access >= Access::Protected)
    });
    let mut classes = Vec::new();
    for other in within_reach.flat_map(|(id, _)| class.semantics(db).classes_in_signature(db, id)) {
        if !other.is_library(db) && !classes.contains(&other) {
            classes.push(other);
        }
    }
    classes
}

fn is_interface(db: &dyn Db, class: ClassId) -> bool {
    class.get(db).kind == ClassKind::Interface
}

fn is_spelled(db: &dyn Db, class: ClassId, name: Name) -> bool {
    doubts_about(db, class.language(db), name, Effects::SPELLED).next().is_some()
}
