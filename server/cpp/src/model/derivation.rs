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
    /// A template that may derive from the class, in a way that could not be followed.
    pub lost_in: Option<Name>,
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
            all.lost_in = all.lost_in.or(found.lost_in);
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
        if names_class
            && let Some(template) = given_unknown(db, demands).filter(|_| !Resolver::new(db).is_generic(pattern))
        {
            all.lost_in.get_or_insert(template);
        }
        all
    }

    fn add_direct(&mut self, db: &dyn Db, demands: &Demands, class: ClassRef) {
        self.passages.extend(demands.passages.iter().filter(|passage| passage.class == class));
        let mut unresolved = demands.unresolved.iter();
        let lost =
            unresolved.find(|each| classes_within(db, each.arguments).contains(&class) && may_hand_on(db, each.name));
        self.lost_in = self.lost_in.or(lost.map(|each| each.name));
    }
}

fn has_argument(db: &dyn Db, instance: Instance, class: ClassRef) -> bool {
    classes_within(db, instance.bindings()).contains(&class)
}

/// A template that may derive from an argument which was not resolved.
pub fn given_unknown(db: &dyn Db, demands: &Demands) -> Option<Name> {
    let is_unknown = |types: Bindings| types.has_unknown_part(db) && types.types(db).any(|ty| ty.base == Base::Unknown);
    let instances = demands.instances.iter().filter(|each| is_unknown(each.bindings())).map(|each| each.name(db));
    let unresolved = demands.unresolved.iter().filter(|each| is_unknown(each.arguments)).map(|each| each.name);
    instances.chain(unresolved).find(|&template| may_hand_on(db, template))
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
            all.lost_in = Some(first.name(db));
            break;
        }
        if let Instance::Class(mixin) = instance
            && is_mixin(db, mixin)
        {
            all.instances.push(mixin);
            if resolver.bases(mixin).iter().any(|(_, ty)| matches!(ty.base, Base::Unknown | Base::Dependent(_))) {
                all.lost_in.get_or_insert(mixin.name(db));
            }
        }
        let demands = demands(db, instance);
        all.add_direct(db, demands, class);
        all.lost_in = all.lost_in.or_else(|| given_unknown(db, demands));
        waiting.extend(demands.instances.iter().filter(|&&each| has_argument(db, each, class) && seen.insert(each)));
    }
    all
}
