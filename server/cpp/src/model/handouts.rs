//! What the code that can hold an object of a class lets unseen code or a mixin do with it. None of this changes a
//! list of targets, so it is looked for only when advice is about to be given.

use devirt_model::{Cause, ClassId, Db, Doubt, Effects, File, RaisedDoubt, is_dismissed};

use super::crossings::{erases, is_known_scope};
use super::derivation::Derivation;
use super::identity::class_of;
use crate::index::holders::holders;
use crate::instances::demands::declared_uses;
use crate::item::ClassRef;
use crate::resolve::{Resolver, Way};

/// For each effect, the first that is not dismissed.
#[salsa::tracked(returns(deref))]
pub fn handouts(db: &dyn Db, id: ClassId) -> Vec<RaisedDoubt> {
    let Some(class) = class_of(db, id).map(ClassRef::pattern) else { return Vec::new() };
    let ((holders, unsearched), mut found) = (holders(db, class), Collector { db, class, doubts: Vec::new() });
    if !unsearched.is_empty() {
        found.doubt(class.file, unsearched, Cause::Limit);
    }
    let Some(holders) = holders else { return found.doubts };
    for &scope in class.syntax(db).friend_scopes.iter().filter(|&&scope| !is_known_scope(db, scope)) {
        found.doubt(class.file, Effects::REFLECT, Cause::HandedTo(scope));
    }
    for &(name, file) in &holders.declarations {
        for each in declared_uses(db, file, name) {
            found.add(file, &Derivation::of(db, &each.demands, class));
        }
    }
    for &body in &holders.bodies {
        // Unseen code that may derive from it blocks all advice.
        if found.has(Effects::EXTEND | Effects::REFLECT) {
            break;
        }
        found.add(body.file(db), &Derivation::of_body(db, body, class));
    }
    found.doubts
}

struct Collector<'db> {
    db: &'db dyn Db,
    class: ClassRef,
    doubts: Vec<RaisedDoubt>,
}

impl Collector<'_> {
    fn add(&mut self, file: File, derivation: &Derivation) {
        let (db, class) = (self.db, self.class);
        let has_base = |instance: &&ClassRef| {
            let bases = Resolver::new(db).bases(**instance);
            bases.iter().any(|(_, base)| base.class().is_some_and(|base| base.has_same_pattern(class)))
        };
        let mixins = derivation.instances.iter().filter(has_base).map(|instance| instance.name(db));
        for template in mixins.chain(derivation.lost_in.iter().copied()) {
            self.doubt(file, Effects::EXTEND, Cause::TemplateArgument(template));
        }
        for passage in &derivation.passages {
            match passage.way {
                Way::Erased => {}
                Way::Restored if erases(db, file, class) => {}
                Way::Out(effects) if !effects.contains(Effects::EXTEND) => self.doubt(file, effects, passage.cause),
                _ => self.doubt(file, Effects::EXTEND | Effects::REFLECT, passage.cause),
            }
        }
    }

    fn doubt(&mut self, file: File, effects: Effects, cause: Cause) {
        if !self.has(effects) && !is_dismissed(self.db, file, cause) {
            self.doubts.push(RaisedDoubt { doubt: Doubt::new(self.class.name(self.db), effects, cause), file });
        }
    }

    fn has(&self, effects: Effects) -> bool {
        self.doubts.iter().any(|known| known.doubt.effects.contains(effects))
    }
}
