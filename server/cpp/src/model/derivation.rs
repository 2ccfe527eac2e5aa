//! What becomes of a class that code gives to templates: the code's demands, followed forwards through every instance
//! that has the class among its arguments.

use devirt_model::{BodyId, Db, Name, Span, Word};
use rustc_hash::FxHashSet;

use super::handovers::may_hand_on;
use super::identity::is_mixin;
use crate::instances::arguments::classes_within;
use crate::instances::demands::demands;
use crate::item::ClassRef;
use crate::resolve::{Demands, Instance, Passage, Resolver};
use crate::ty::{Base, Bindings};

/// How many instances are followed from one demand.
const MAX_INSTANCES: usize = 128;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Derivation {
    /// Of mixins.
    pub instances: Vec<ClassRef>,
    /// Those inside instances have no span.
    pub passages: Vec<Passage>,
    /// The templates that may derive from the class, in a way that could not be followed. Any may be dismissed.
    pub lost_in: Vec<Name>,
}

impl Derivation {
    /// `class` is a pattern.
    pub fn of(db: &dyn Db, demands: &Demands, class: ClassRef) -> Self {
        let mut all = Self::default();
        all.add_direct(db, demands, class);
        for &instance in demands.instances.iter().filter(|each| has_argument(db, **each, class)) {
            let found = from_instance(db, Root::new(db, instance, class));
            all.instances.extend(&found.instances);
            all.passages.extend(found.passages.iter().map(|&each| Passage { span: Span::default(), ..each }));
            all.lose_in(found.lost_in.iter().copied());
        }
        all
    }

    /// In a body that names the class, it may be what a value is that was not resolved.
    pub fn of_body(db: &dyn Db, body: BodyId, class: ClassRef) -> Self {
        let pattern = Instance::Body(body, Bindings::NONE);
        let demands = demands(db, pattern);
        let mut all = Self::of(db, demands, class);
        // What depends on the parameters of a template is not known either, but it is in each instance.
        let names_class = body.layout(db).is_some_and(|layout| layout.words.contains(Word::new(&class.name(db))));
        if names_class && given_unknown(db, demands).next().is_some() && !Resolver::new(db).is_generic(pattern) {
            all.lose_in(given_unknown(db, demands));
        }
        all
    }

    fn add_direct(&mut self, db: &dyn Db, demands: &Demands, class: ClassRef) {
        self.passages.extend(demands.passages.iter().filter(|passage| passage.class == class));
        let unresolved = demands.unresolved.iter();
        let lost =
            unresolved.filter(|each| classes_within(db, each.arguments).contains(&class) && may_hand_on(db, each.name));
        self.lose_in(lost.map(|each| each.name));
    }

    fn lose_in(&mut self, templates: impl IntoIterator<Item = Name>) {
        for template in templates {
            if !self.lost_in.contains(&template) {
                self.lost_in.push(template);
            }
        }
    }
}

fn has_argument(db: &dyn Db, instance: Instance, class: ClassRef) -> bool {
    classes_within(db, instance.bindings()).contains(&class)
}

/// The templates that may derive from an argument which was not resolved.
fn given_unknown(db: &dyn Db, demands: &Demands) -> impl Iterator<Item = Name> {
    let is_unknown =
        move |types: Bindings| types.has_unknown_part(db) && types.types(db).any(|ty| ty.base == Base::Unknown);
    let instances =
        demands.instances.iter().filter(move |each| is_unknown(each.bindings())).map(move |each| each.name(db));
    let unresolved = demands.unresolved.iter().filter(move |each| is_unknown(each.arguments)).map(|each| each.name);
    instances.chain(unresolved).filter(move |&template| may_hand_on(db, template))
}

#[salsa::interned(unsafe(no_lifetime), revisions = usize::MAX, debug)]
struct Root {
    #[returns(copy)]
    instance: Instance,
    #[returns(copy)]
    class: ClassRef,
}

#[salsa::tracked]
fn from_instance(db: &dyn Db, root: Root) -> Derivation {
    let (first, class) = (root.instance(db), root.class(db));
    let (resolver, mut all) = (Resolver::new(db), Derivation::default());
    let (mut waiting, mut seen) = (vec![first], FxHashSet::from_iter([first]));
    while let Some(instance) = waiting.pop() {
        if seen.len() > MAX_INSTANCES {
            all.lose_in([first.name(db)]);
            break;
        }
        if let Instance::Class(mixin) = instance
            && is_mixin(db, mixin)
        {
            all.instances.push(mixin);
            if resolver.bases(mixin).iter().any(|(_, ty)| matches!(ty.base, Base::Unknown | Base::Dependent(_))) {
                all.lose_in([mixin.name(db)]);
            }
        }
        let demands = demands(db, instance);
        all.add_direct(db, demands, class);
        all.lose_in(given_unknown(db, demands));
        waiting.extend(demands.instances.iter().filter(|&&each| has_argument(db, each, class) && seen.insert(each)));
    }
    all
}
