//! The virtual calls of a template's body, in each instance that the project makes.

use devirt_model::{BodyId, BodyInstance, Bounded, Callee, Cause, Db, Effects, Gap, Name};

use super::search::instances;
use crate::body;
use crate::index::keys::is_virtual_name;
use crate::resolve::{Instance, Resolver};
use crate::ty::Bindings;

/// How many instances of one body are typed.
const MAX_INSTANCES: usize = 128;
/// The same where they are not all known, so that no claim can come of it.
const MAX_SAMPLES: usize = 16;

#[salsa::tracked]
pub fn body_instances(db: &dyn Db, body: BodyId) -> Bounded<Vec<BodyInstance>> {
    let (found, mut gap) = instances(db, Instance::Body(body, Bindings::NONE)).found.parts();
    // Without an instance it may be meant for a library's code, or for a macro that is not known.
    if found.is_empty() || found.len() > MAX_INSTANCES {
        gap.get_or_insert(Gap { cause: Cause::Template, file: body.file(db) });
    }
    let resolver = Resolver::new(db);
    let typed = found.iter().take(if gap.is_some() { MAX_SAMPLES } else { MAX_INSTANCES }).map(|instance| {
        let mut facts = body::instance_facts(&resolver, body, instance.bindings());
        facts.calls.retain(|call| !matches!(call.callee, Callee::Function(_)) && is_virtual_name(db, call.name));
        let doubts = facts.doubts.iter().filter(|each| each.effects.contains(Effects::CALL));
        BodyInstance {
            arguments: Name::new(&resolver.arguments_text(instance.bindings())),
            calls: facts.calls.into_iter().map(|call| (call.span, call.name, call.callee)).collect(),
            doubted: doubts.map(|each| each.name).filter(|&name| is_virtual_name(db, name)).collect(),
        }
    });
    Bounded::new(typed.collect(), gap)
}
