//! What is left out or toned down unless the user asks for a rule, and what is said only once in a run.

use devirt_model::{ClassId, File, MethodKind, Rewrite, World};
use rustc_hash::FxHashSet;

use super::{Checked, Rule, final_class, final_method, needless_virtual};
use crate::dispatch::family;
use crate::finality;
use crate::{Analysis, Context, Finding, Level, world};

impl Context {
    fn asks_for(&self, rule: &Rule) -> bool {
        self.rules.asked_for.contains(&rule) || self.has_level_for(rule)
    }

    fn has_level_for(&self, rule: &Rule) -> bool {
        self.levels.iter().any(|(each, _)| *each == rule)
    }
}

/// `final` on a class makes direct all the calls that advice on its methods would.
pub(super) fn drop_consequences(context: &Context, findings: &mut Vec<Finding>) {
    let marked_class = |finding: &Finding| match finding.fix.as_ref()?.rewrite {
        Rewrite::MarkClassFinal(class) if *finding.rule == final_class::RULE => Some(class),
        _ => None,
    };
    let marked: FxHashSet<ClassId> = findings.iter().filter_map(marked_class).collect();
    findings.retain(|finding| {
        let is_of_method = *finding.rule == needless_virtual::RULE || *finding.rule == final_method::RULE;
        match finding.fix.as_ref().map(|fix| &fix.rewrite) {
            Some(Rewrite::DropVirtual(method) | Rewrite::MarkMethodFinal(method)) if is_of_method => {
                context.asks_for(finding.rule) || !marked.contains(&method.class)
            }
            _ => true,
        }
    });
}

/// A JIT binds such calls by the classes that are loaded, so in Java `final` states an intent and gains no speed.
pub(super) fn soften_intent(Analysis { db, context }: Analysis<'_>, findings: &mut [Finding]) {
    let is_about_final =
        |finding: &&mut Finding| *finding.rule == final_class::RULE || *finding.rule == final_method::RULE;
    for finding in findings.iter_mut().filter(is_about_final) {
        if finding.location.file.language(db).rules().has_jit {
            finding.is_fixed_on_request = !context.asks_for(finding.rule);
            if !context.has_level_for(finding.rule) {
                finding.level = Level::Hint;
            }
        }
    }
}

impl Analysis<'_> {
    /// How many classes of a file only their being API keeps from `final-class`, and how many of its API's virtual
    /// methods nothing in the project calls. Both are 0 where the user has chosen the world.
    pub fn advice_in_closed_world(&self, file: File) -> (usize, usize) {
        let db = self.db;
        if db.config().world != World::Auto || !self.context.reports(db, file) {
            return (0, 0);
        }
        let checked = Checked::new(*self, file);
        let open =
            checked.classes.iter().copied().filter(|&class| world::is_open(db, class) && !class.get(db).is_template);
        let called = open.filter(|&class| !checked.usage().virtual_calls_on(class).is_empty());
        let leaves = called.filter(|&class| finality::hindrance(db, class).is_none());

        let is_used = |method| checked.usage().uses(method).next().is_some();
        let roots = checked
            .virtual_methods()
            .filter(|(id, method)| method.overrides.is_empty() && method.kind == MethodKind::Ordinary && !is_used(*id));
        let uncalled = roots.filter(|&(id, method)| {
            let members = family(db, id).map(|family| &family.members);
            let takes_part =
                |members: &&Vec<_>| checked.language().has_virtual_keyword || method.is_abstract || members.len() > 1;
            world::is_callable(db, id)
                && members.filter(takes_part).is_some_and(|all| !all.iter().copied().any(is_used))
        });
        (leaves.count(), uncalled.count())
    }

    /// Adds to the first finding that deletes a pure virtual what such a slot costs, where it costs anything.
    pub fn note_cost_of_pure_virtuals<'a>(&self, findings: impl Iterator<Item = &'a mut Finding>) {
        let db = self.db;
        let text = if self.links_pure_virtual() {
            "the binary holds `__cxa_pure_virtual`, with `std::terminate` and the demangler; it goes with the last pure virtual"
        } else if db.config().compilation.is_freestanding {
            "a pure virtual's slot refers to `__cxa_pure_virtual`, which on this freestanding target links in \
             `std::terminate`, the demangler and stdio"
        } else {
            return;
        };
        let is_pure = |finding: &&mut Finding| {
            finding.location.file.language(db).rules().has_pure_methods
                && finding.dead_methods.iter().any(|each| each.get(db).is_abstract)
        };
        if let Some(finding) = findings.filter(is_pure).min_by_key(|finding| finding.rank(db)) {
            finding.notes.push(text.to_owned());
        }
    }
}
