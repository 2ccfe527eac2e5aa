//! What the code that can hold an object of a class lets unseen code or a mixin do with it. None of this changes a
//! list of targets, so it is looked for only when advice is about to be given.

use devirt_model::{Cause, ClassId, Db, Doubt, Effects, File, RaisedDoubt, is_dismissed};

use super::crossings::{erases, is_known_scope};
use super::derivation::{Derivation, given_unknown};
use super::identity::class_of;
use crate::index::holders::holders;
use crate::instances::demands::{declared_uses, demands};
use crate::item::ClassRef;
use crate::resolve::{Demands, Instance, Resolver, Way};
use crate::ty::Bindings;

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
            found.add(file, &Derivation::of(db, &each.demands, class), &each.demands);
        }
    }
    for &body in &holders.bodies {
        // Unseen code that may derive from it blocks all advice.
        if found.has(Effects::EXTEND | Effects::REFLECT) {
            break;
        }
        let demands = demands(db, Instance::Body(body, Bindings::NONE));
        found.add(body.file(db), &Derivation::of_body(db, body, class), demands);
    }
    found.doubts
}

struct Collector<'db> {
    db: &'db dyn Db,
    class: ClassRef,
    doubts: Vec<RaisedDoubt>,
}

impl Collector<'_> {
    fn add(&mut self, file: File, derivation: &Derivation, demands: &Demands) {
        let (db, class) = (self.db, self.class);
        let has_base = |instance: &&ClassRef| {
            let bases = Resolver::new(db).bases(**instance);
            bases.iter().any(|(_, base)| base.class().is_some_and(|base| base.has_same_pattern(class)))
        };
        let mixins = derivation.instances.iter().filter(has_base).map(|instance| instance.name(db));
        for template in mixins.chain(derivation.lost_in) {
            self.doubt(file, Effects::EXTEND, Cause::TemplateArgument(template));
        }
        if derivation.lost_in.is_some() && !self.has(Effects::EXTEND) {
            self.add_each_loss(file, demands);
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

    /// A derivation names only the first template in which the class is lost. Others may stand behind a dismissed one.
    fn add_each_loss(&mut self, file: File, all: &Demands) {
        let instances = all.instances.iter().map(|&each| Demands { instances: vec![each], ..Demands::default() });
        let unresolved = all.unresolved.iter().map(|&each| Demands { unresolved: vec![each], ..Demands::default() });
        for one in instances.chain(unresolved) {
            let lost_in = Derivation::of(self.db, &one, self.class).lost_in;
            if let Some(template) = lost_in.or_else(|| given_unknown(self.db, &one)) {
                self.doubt(file, Effects::EXTEND, Cause::TemplateArgument(template));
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
