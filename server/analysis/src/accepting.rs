//! Makes a baseline of what the rules find.

use devirt_model::File;

use crate::Analysis;
use crate::baseline::{AcceptedFinding, Baseline, Comparison, Dispatch, RecordedClasses};
use crate::rules::{dispatch_regression, new_target};
use crate::usage::Usage;

impl Baseline {
    /// What accepts a file as it is now. The analysis must have no baseline of its own.
    pub fn accepting(analysis: Analysis<'_>, file: File) -> Self {
        // A pin is the user's own limit, which no baseline lifts.
        let findings = analysis.findings(file).into_iter().filter(|each| *each.rule != dispatch_regression::RULE);
        let findings = Vec::from_iter(findings.map(|finding| AcceptedFinding::of(analysis.db, &finding))).into();
        Self { findings, ..Self::default().keeping(analysis, file) }
    }

    /// The record of a file that is not being accepted: without the classes and the calls that this baseline reports.
    pub fn keeping(&self, analysis: Analysis<'_>, file: File) -> Self {
        let db = analysis.db;
        if !records_dispatch(analysis) || !analysis.context.reports(db, file) {
            return Self::default();
        }
        let (comparison, usage) = (Comparison::new(db, self), Usage::of(db));
        let mut subclasses = new_target::subclasses_in(db, file);
        subclasses.retain(|&class| new_target::widened_calls(analysis, &usage, &comparison, class).is_empty());
        let sites = analysis.sites(file);
        let accepted = sites.iter().filter(|site| !comparison.has_outgrown_guards(site, &sites));
        Self { dispatch: Dispatch::Classes(RecordedClasses::of(db, &subclasses, accepted)), ..Self::default() }
    }

    /// The parts take the place of the entries of the rules that ran, in the files that `covers` names.
    pub fn renewed(mut self, analysis: Analysis<'_>, covers: impl Fn(&str) -> bool, parts: Vec<Self>) -> Self {
        let has_run = |name: &str| analysis.context.rules.iter().any(|rule| rule.name == name);
        let mut findings = self.findings.entries().to_vec();
        findings.retain(|entry| !(covers(&entry.path) && has_run(&entry.rule)));
        let mut records = Vec::new();
        for part in parts {
            findings.extend_from_slice(part.findings.entries());
            if let Dispatch::Classes(classes) = part.dispatch {
                records.push(classes);
            }
        }
        self.findings = findings.into();
        if records_dispatch(analysis) {
            self.dispatch = Dispatch::Classes(RecordedClasses::joined(records));
        }
        self
    }
}

fn records_dispatch(analysis: Analysis<'_>) -> bool {
    analysis.context.rules.has(&dispatch_regression::RULE)
}
