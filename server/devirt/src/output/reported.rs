//! A finding with its fix spelled out, as every format takes it.

use devirt_analysis::Finding;
use devirt_model::{Db, Patch};
use rustc_hash::FxHashMap;

use super::Selection;

pub struct Reported {
    pub finding: Finding,
    patch: Option<Patch>,
    /// Among the findings of its file with the same rule and subject, such as overloads.
    ordinal: u32,
}

impl Reported {
    /// In the order of their places.
    pub fn all_in(selection: &Selection) -> Vec<Self> {
        let by_file = selection.check(|analysis, file| {
            let mut counts = FxHashMap::default();
            let complete = |finding: Finding| {
                let count = counts.entry((finding.rule.name, finding.subject.clone())).or_insert(0);
                *count += 1;
                let patch = finding.fix.as_ref().and_then(|fix| fix.patch(analysis.db, file));
                Self { finding, patch, ordinal: *count }
            };
            Vec::from_iter(analysis.findings(file).into_iter().map(complete))
        });
        let mut all = Vec::from_iter(by_file.into_iter().flatten());
        selection.workspace.analysis().note_cost_of_pure_virtuals(all.iter_mut().map(|each| &mut each.finding));
        all
    }

    /// The most useful first.
    pub fn ranked<'a>(db: &dyn Db, all: &'a [Self]) -> Vec<&'a Self> {
        let mut ranked = Vec::from_iter(all);
        ranked.sort_by_cached_key(|each| each.finding.rank(db));
        ranked
    }

    /// Its title and its edits, where it can be written.
    pub fn fix(&self) -> Option<(&str, &Patch)> {
        Some((&self.finding.fix.as_ref()?.title, self.patch.as_ref()?))
    }

    /// Unique in a run, and the same after lines have moved. `path` is as the code host spells it.
    pub fn fingerprint(&self, path: &str) -> String {
        format!("{path}:{}:{}:{}", self.finding.rule.name, self.finding.subject, self.ordinal)
    }

    /// The message with its notes, a line each.
    pub fn full_text(&self) -> String {
        Vec::from_iter([&self.finding.message].into_iter().chain(&self.finding.notes).map(String::as_str)).join("\n")
    }
}
