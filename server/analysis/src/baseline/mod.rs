//! The baseline: the findings that a project has accepted, and the classes that its calls could reach then.
//!
//! An entry holds names and no line number, so it outlasts edits above it, a move of its file and a class's renaming.

mod accepted;
mod calls;
mod classes;
mod comparison;
pub(crate) mod guarding;

use devirt_model::{Db, File};
use serde::{Deserialize, Serialize};

use self::accepted::AcceptedFinding;
use self::calls::RecordedCalls;
use self::classes::RecordedClasses;
pub(crate) use self::comparison::Comparison;
use crate::rules::{dispatch_regression, new_target};
use crate::usage::Usage;
use crate::{Analysis, Finding};

const VERSION: u32 = 2;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Baseline {
    /// Sorted.
    findings: Vec<AcceptedFinding>,
    dispatch: Dispatch,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
enum Dispatch {
    /// Only pins guard the calls.
    #[default]
    Unrecorded,
    /// Version 1.
    Calls(RecordedCalls),
    Classes(RecordedClasses),
}

impl Baseline {
    /// The error follows the file's name in a sentence. Its advice never accepts a finding that is new.
    pub fn parse(text: &str) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Header {
            version: u32,
        }
        #[derive(Deserialize)]
        struct Content {
            findings: Vec<AcceptedFinding>,
            calls: Option<RecordedCalls>,
            classes: Option<RecordedClasses>,
        }
        let is_marker = |line: &str| ["<<<<<<<", "=======", ">>>>>>>"].iter().any(|marker| line.starts_with(marker));
        if let Some(index) = text.lines().position(is_marker) {
            return Err(format!(
                "has a merge conflict at line {}. Take either side whole, as `git checkout --ours` or `--theirs` does, \
                 and run `devirt check`: it reports what only the other side had accepted",
                index + 1
            ));
        }
        let malformed = |error: serde_json::Error| format!("is no baseline: {error}; restore it from version control");
        let Header { version } = serde_json::from_str(text).map_err(malformed)?;
        if !(1..=VERSION).contains(&version) {
            return Err(format!("is of version {version}, and this devirt reads versions 1 to {VERSION}"));
        }
        let Content { mut findings, calls, classes } = serde_json::from_str(text).map_err(malformed)?;
        findings.sort();
        let calls = calls.filter(|calls| !calls.is_empty()).map(Dispatch::Calls);
        Ok(Self { findings, dispatch: classes.map(Dispatch::Classes).or(calls).unwrap_or_default() })
    }

    /// JSON with an entry to a line, so that version control can merge it.
    pub fn to_text(&self) -> String {
        let (version, dispatch) = match &self.dispatch {
            Dispatch::Unrecorded => (VERSION, String::new()),
            Dispatch::Calls(calls) => (1, format!(",\n  \"calls\": {}", json_lines(calls.entries()))),
            Dispatch::Classes(classes) => (VERSION, format!(",\n  \"classes\": {}", json_lines(classes.entries()))),
        };
        format!("{{\n  \"version\": {version},\n  \"findings\": {}{dispatch}\n}}\n", json_lines(&self.findings))
    }

    /// What accepts a file as it is now. The analysis must have no baseline of its own.
    pub fn accepting(analysis: Analysis<'_>, file: File) -> Self {
        // A pin is the user's own limit, which no baseline lifts.
        let findings = analysis.findings(file).into_iter().filter(|each| *each.rule != dispatch_regression::RULE);
        let findings = findings.map(|finding| AcceptedFinding::of(analysis.db, &finding)).collect();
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
        Self { findings: Vec::new(), dispatch: Dispatch::Classes(RecordedClasses::of(db, &subclasses, accepted)) }
    }

    /// The parts take the place of the entries of the rules that ran, in the files that `covers` names.
    pub fn renewed(mut self, analysis: Analysis<'_>, covers: impl Fn(&str) -> bool, parts: Vec<Self>) -> Self {
        let has_run = |name: &str| analysis.context.rules.iter().any(|rule| rule.name == name);
        self.findings.retain(|entry| !(covers(&entry.path) && has_run(&entry.rule)));
        let mut records = Vec::new();
        for part in parts {
            self.findings.extend(part.findings);
            if let Dispatch::Classes(classes) = part.dispatch {
                records.push(classes);
            }
        }
        self.findings.sort();
        if records_dispatch(analysis) {
            self.dispatch = Dispatch::Classes(RecordedClasses::joined(records));
        }
        self
    }

    pub fn finding_count(&self) -> usize {
        self.findings.len()
    }

    pub fn subclass_count(&self) -> usize {
        if let Dispatch::Classes(classes) = &self.dispatch { classes.subclass_count() } else { 0 }
    }

    pub(crate) fn knows_dispatch(&self) -> bool {
        self.dispatch != Dispatch::Unrecorded
    }

    pub(crate) fn drop_accepted(&self, db: &dyn Db, findings: &mut Vec<Finding>) {
        accepted::drop_accepted(db, &self.findings, findings);
    }
}

fn records_dispatch(analysis: Analysis<'_>) -> bool {
    analysis.context.rules.iter().any(|rule| *rule == dispatch_regression::RULE)
}

fn json_lines<T: Serialize>(entries: &[T]) -> String {
    let line = |entry| format!("\n    {}", serde_json::to_string(entry).expect("an entry is plain data"));
    format!("[{}\n  ]", Vec::from_iter(entries.iter().map(line)).join(","))
}
