//! What evidence does to findings: it withdraws them, weighs them and gives their bytes.

use devirt_model::{ClassId, Rewrite};

use super::wording::grouped;
use super::{Evidence, Observed, compiled, observed, sizes, surprises};
use crate::flow::by_all_means;
use crate::{Analysis, Finding, counted};

impl Analysis<'_> {
    pub(crate) fn weigh_by_evidence(&self, findings: &mut Vec<Finding>) {
        let Some(evidence) = self.context.evidence else { return };
        findings.retain(|finding| !self.is_refuted(evidence, finding));
        for finding in findings {
            self.add_calls(evidence, finding);
            self.add_bytes(evidence, finding);
        }
    }

    /// Whether a profile saw a class that may be below this one, though the project does not show it.
    pub(crate) fn has_unseen_relative(&self, class: ClassId) -> bool {
        self.context.evidence.is_some_and(|evidence| surprises::around(self.db, evidence, class).is_some())
    }

    pub(crate) fn links_pure_virtual(&self) -> bool {
        self.context.evidence.is_some_and(|evidence| evidence.facts(self.db).symbols.uses_pure_virtual)
    }

    fn is_refuted(&self, evidence: Evidence, finding: &Finding) -> bool {
        let (db, file) = (self.db, finding.location.file);
        let classes = match finding.fix.as_ref().map(|fix| &fix.rewrite) {
            Some(Rewrite::MarkClassFinal(class) | Rewrite::Narrow(_, class)) => vec![*class],
            Some(Rewrite::MarkMethodFinal(method) | Rewrite::DropVirtual(method)) => vec![method.class],
            Some(Rewrite::DeleteMethods(methods)) => methods.iter().map(|method| method.class).collect(),
            Some(Rewrite::Guard(..) | Rewrite::Hoist(..)) | None => {
                let is_subject =
                    |class: &ClassId| class.declaration(db).is_some_and(|each| each.name == finding.location);
                file.semantics(db).classes(db, file).into_iter().filter(is_subject).collect()
            }
        };
        self.observed_gains(evidence, finding).any(|observed| observed.unexpected().is_some())
            || classes.into_iter().any(|class| self.has_unseen_relative(class))
    }

    fn observed_gains(&self, evidence: Evidence, finding: &Finding) -> impl Iterator<Item = Observed> {
        let db = self.db;
        finding.gaining_calls(db).filter_map(move |call| observed::at(db, evidence, call, || by_all_means(db, call)))
    }

    fn add_calls(&self, evidence: Evidence, finding: &mut Finding) {
        let db = self.db;
        finding.observed_calls =
            self.observed_gains(evidence, finding).map(|observed| observed.calls).reduce(u64::saturating_add);
        let left_virtual =
            finding.gaining_calls(db).filter(|&call| compiled::is_left_virtual(db, evidence, call)).count();
        if let Some(calls) = finding.observed_calls {
            finding.notes.push(format!("in the profile that is {} at run time", grouped(calls, "call")));
        }
        if left_virtual > 0 {
            let calls = counted(left_virtual, "call");
            finding.notes.push(format!("by its remarks the compiler left {calls} virtual, or behind a guard"));
        }
    }

    fn add_bytes(&self, evidence: Evidence, finding: &mut Finding) {
        let (db, methods) = (self.db, &finding.dead_methods);
        finding.bytes =
            methods.iter().filter_map(|&method| sizes::of_method(db, evidence, method)).reduce(u64::saturating_add);
        if let Some(bytes) = finding.bytes {
            finding.notes.push(format!("that is {} of code in the binary", grouped(bytes, "byte")));
        }
    }
}
