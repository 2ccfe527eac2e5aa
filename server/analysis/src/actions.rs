//! What the editor offers at a place. Only the actions for a finding depend on the whole project, and `final`
//! where a cast or a loaded module may stand against it.

use devirt_model::{ClassId, Db, File, Location, MethodId, Patch, Safety};

use crate::comments::silencing_edit;
use crate::dispatch::dispatch_of;
use crate::finality;
use crate::hot::guard_fix;
use crate::{Analysis, Depth, Finding, Fix, Verdict, world};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Action {
    pub kind: ActionKind,
    /// Names from the source stand between backticks.
    pub title: String,
    pub patch: Patch,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ActionKind {
    Fix,
    Silence,
    MarkFinal,
    Guard,
}

const BREAKS_OUTSIDERS: &str = " (breaks any subclass outside this project)";

impl Analysis<'_> {
    /// For the classes, methods and calls whose names overlap the range.
    pub fn actions(&self, range: Location) -> Vec<Action> {
        let (db, file) = (self.db, range.file);
        let is_in_range = |name: Location| name.span.overlaps(range.span);
        let mut actions = Vec::new();
        for class in file.semantics(db).classes(db, file) {
            let Some(declaration) = class.declaration(db).filter(|each| is_in_range(each.whole)) else { continue };
            if self.has_unseen_relative(class) {
                continue;
            }
            if is_in_range(declaration.name) {
                actions.extend(mark_class_final(db, file, class));
            }
            let methods = class.methods(db).map(|(method, _)| method);
            let in_range = methods.filter(|method| method.declaration(db).is_some_and(|each| is_in_range(each.name)));
            actions.extend(in_range.filter_map(|method| mark_method_final(db, file, method)));
        }
        for site in self.sites_within(range, Depth::Full).iter().filter(|site| site.answer.verdict != Verdict::Direct) {
            if let Some(class) = site.receiver.filter(|&class| !self.has_unseen_relative(class)) {
                actions.extend(mark_class_final(db, file, class).or_else(|| mark_method_final(db, file, site.method?)));
            }
            actions.extend(guard_fix(db, site).and_then(|fix| action(db, file, ActionKind::Guard, &fix)));
        }
        let mut titles = rustc_hash::FxHashSet::default();
        actions.retain(|action| titles.insert(action.title.clone()));
        actions
    }

    /// Its fix, if it can be written, and a comment that silences it.
    pub fn actions_for(&self, finding: &Finding) -> Vec<Action> {
        let fix = finding.fix.as_ref().and_then(|fix| action(self.db, finding.location.file, ActionKind::Fix, fix));
        let patch = Patch { edits: vec![silencing_edit(self.db, finding)], safety: Safety::Safe };
        let silence = Action { kind: ActionKind::Silence, title: format!("Allow {} here", finding.rule.name), patch };
        fix.into_iter().chain([silence]).collect()
    }
}

fn mark_class_final(db: &dyn Db, file: File, class: ClassId) -> Option<Action> {
    if class.is_library(db) || finality::hindrance(db, class).is_some() {
        return None;
    }
    let fix = finality::class_fix(db, class);
    let fix = if world::is_extensible(db, class) { at_the_users_risk(fix) } else { fix };
    action(db, file, ActionKind::MarkFinal, &fix)
}

fn mark_method_final(db: &dyn Db, file: File, method: MethodId) -> Option<Action> {
    if method.class.is_library(db) || !finality::is_eligible(db, method) || !finality::can_be_direct(db, method) {
        return None;
    }
    let fix = finality::method_fix(db, method);
    let fix = if dispatch_of(db, method).extensible.is_some() { at_the_users_risk(fix) } else { fix };
    action(db, file, ActionKind::MarkFinal, &fix)
}

fn at_the_users_risk(fix: Fix) -> Fix {
    Fix { title: fix.title + BREAKS_OUTSIDERS, safety: Safety::Unsafe, ..fix }
}

fn action(db: &dyn Db, file: File, kind: ActionKind, fix: &Fix) -> Option<Action> {
    Some(Action { kind, title: fix.title.clone(), patch: fix.patch(db, file)? })
}
