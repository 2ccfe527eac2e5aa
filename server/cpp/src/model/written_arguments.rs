//! What comes of the places where a file writes a name as the argument of a template that may derive from it.

use devirt_cpp_syntax::{asks_about_hierarchy, template_arguments};
use devirt_model::{BodyId, Cause, Db, File, Name};
use rustc_hash::FxHashSet;

use super::derivation::Derivation;
use super::handovers::may_derive;
use crate::instances::arguments::classes_within;
use crate::instances::demands::{declared_uses, demands};
use crate::item::{ClassKey, ClassRef};
use crate::resolve::{Demands, Instance};
use crate::ty::Bindings;

/// `None` where the name never stands for this pattern there. One such as `type` is an alias of many.
pub fn derived_from_argument(db: &dyn Db, file: File, name: Name, class: ClassRef) -> Option<&Derivation> {
    given_classes(db, file, name).contains(&class).then(|| derivation(db, file, name, ClassKey::new(db, class)))
}

#[salsa::tracked]
fn given_classes(db: &dyn Db, file: File, name: Name) -> FxHashSet<ClassRef> {
    let mut classes = FxHashSet::default();
    for demands in demands_around(db, file, name) {
        classes.extend(demands.passages.iter().map(|passage| passage.class));
        classes.extend(demands.instances.iter().flat_map(|instance| classes_within(db, instance.bindings())));
    }
    classes
}

#[salsa::tracked]
fn derivation(db: &dyn Db, file: File, name: Name, class: ClassKey) -> Derivation {
    let mut all = Derivation::default();
    for demands in demands_around(db, file, name) {
        let found = Derivation::of(db, demands, class.class(db));
        all.instances.extend(found.instances);
        all.passages.extend(found.passages.into_iter().filter(|each| matches!(each.cause, Cause::TemplateArgument(_))));
    }
    all
}

/// Those of the bodies and declarations that have such a place.
fn demands_around(db: &dyn Db, file: File, name: Name) -> impl Iterator<Item = &Demands> {
    let (bodies, is_declared) = places(db, file, name);
    let of_bodies = bodies.iter().map(move |&body| demands(db, Instance::Body(body, Bindings::NONE)));
    let declared = if *is_declared { declared_uses(db, file, name) } else { &[] };
    of_bodies.chain(declared.iter().map(|each| &each.demands))
}

/// The bodies that have one, and whether there is one outside them.
#[salsa::tracked]
fn places(db: &dyn Db, file: File, name: Name) -> (Vec<BodyId>, bool) {
    let (mut bodies, mut is_declared) = (Vec::new(), false);
    for each in template_arguments(db, file).iter().filter(|each| each.argument == name) {
        if asks_about_hierarchy(&each.template) || may_derive(db, each.template) {
            let count = bodies.len();
            bodies.extend(BodyId::around(db, file, each.offset).map(|(body, _)| body));
            is_declared |= bodies.len() == count;
        }
    }
    bodies.dedup();
    (bodies, is_declared)
}
