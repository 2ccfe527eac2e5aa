//! What the code that can hold an object of a class lets unseen code or a mixin do with it. None of this changes a
//! list of targets, so it is looked for only when advice is about to be given.

use devirt_model::{Cause, ClassId, Db, Doubt, Effects, File, RaisedDoubt};

use super::crossings::{erases, is_known_scope};
use super::derivation::Derivation;
use super::identity::class_of;
use crate::index::holders::holders;
use crate::instances::demands::declared_uses;
use crate::item::ClassRef;
use crate::resolve::{Resolver, Way};

/// The first for each effect.
#[salsa::tracked(returns(deref))]
pub fn handouts(db: &dyn Db, id: ClassId) -> Vec<RaisedDoubt> {
    let Some(class) = class_of(db, id).map(ClassRef::pattern) else { return Vec::new() };
    let ((holders, unsearched), mut handouts) = (holders(db, class), Vec::new());
    if !unsearched.is_empty() {
        handouts.push(RaisedDoubt { doubt: Doubt::new(class.name(db), unsearched, Cause::Limit), file: class.file });
    }
    let Some(holders) = holders else { return handouts };
    if let Some(&scope) = class.syntax(db).friend_scopes.iter().find(|&&scope| !is_known_scope(db, scope)) {
        let doubt = Doubt::new(class.name(db), Effects::REFLECT, Cause::HandedTo(scope));
        handouts.push(RaisedDoubt { doubt, file: class.file });
    }
    for &(name, file) in &holders.declarations {
        for each in declared_uses(db, file, name) {
            add(db, &Derivation::of(db, &each.demands, class), class, file, &mut handouts);
        }
    }
    for &body in &holders.bodies {
        // Unseen code that may derive from it blocks all advice.
        if handouts.iter().any(|each| each.doubt.effects.contains(Effects::EXTEND | Effects::REFLECT)) {
            break;
        }
        add(db, &Derivation::of_body(db, body, class), class, body.file(db), &mut handouts);
    }
    handouts
}

fn add(db: &dyn Db, derivation: &Derivation, class: ClassRef, file: File, all: &mut Vec<RaisedDoubt>) {
    let mut add = |effects: Effects, cause| {
        if all.iter().all(|known| !known.doubt.effects.contains(effects)) {
            all.push(RaisedDoubt { doubt: Doubt::new(class.name(db), effects, cause), file });
        }
    };
    let has_base = |instance: &&ClassRef| {
        let bases = Resolver::new(db).bases(**instance);
        bases.iter().any(|(_, base)| base.class().is_some_and(|base| base.has_same_pattern(class)))
    };
    let mixin = derivation.instances.iter().find(has_base).map(|instance| instance.name(db));
    if let Some(template) = mixin.or(derivation.lost_in) {
        add(Effects::EXTEND, Cause::TemplateArgument(template));
    }
    for passage in &derivation.passages {
        match passage.way {
            Way::Erased => {}
            Way::Restored if erases(db, file, class) => {}
            Way::Out(effects) if !effects.contains(Effects::EXTEND) => add(effects, passage.cause),
            _ => add(Effects::EXTEND | Effects::REFLECT, passage.cause),
        }
    }
}
