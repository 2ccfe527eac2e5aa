//! The baseline: the findings that a project has accepted, and the targets that its calls had then.
//!
//! An entry holds names and no line number, so it outlasts edits above it and a move of its file.

use devirt_model::{Db, File, Owner};
use serde::{Deserialize, Serialize};

use crate::rules::dispatch_regression;
use crate::test_code::is_test;
use crate::verdict::guard_limit;
use crate::{Analysis, Finding, Site, Verdict, is_reported};

const VERSION: u32 = 1;

/// Both lists are sorted.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
pub struct Baseline {
    findings: Vec<AcceptedFinding>,
    calls: Vec<RecordedCall>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct AcceptedFinding {
    subject: String,
    rule: String,
    path: String,
    /// Its line with single spaces, which tells overloads apart.
    code: String,
}

/// Stands for all the calls of one method in one caller, by the one with the most targets.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct RecordedCall {
    caller: String,
    method: String,
    path: String,
    pub(crate) count: u32,
    pub(crate) targets: Vec<String>,
}

impl Baseline {
    pub fn parse(text: &str) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Header {
            version: u32,
        }
        let Header { version } = serde_json::from_str(text).map_err(|error| error.to_string())?;
        if version != VERSION {
            return Err(format!("it is of version {version}, and this devirt reads version {VERSION}"));
        }
        Ok(Self::joined([serde_json::from_str(text).map_err(|error| error.to_string())?]))
    }

    /// JSON with an entry to a line, so that version control can merge it.
    pub fn to_text(&self) -> String {
        let (findings, calls) = (json_lines(&self.findings), json_lines(&self.calls));
        format!("{{\n  \"version\": {VERSION},\n  \"findings\": [{findings}\n  ],\n  \"calls\": [{calls}\n  ]\n}}\n")
    }

    /// What accepts a file as it is now. The analysis must have no baseline of its own.
    pub fn of_file(analysis: Analysis<'_>, file: File) -> Self {
        let db = analysis.db;
        // A pin is the user's own limit, which no baseline lifts.
        let findings = analysis.findings(file).into_iter().filter(|each| *each.rule != dispatch_regression::RULE);
        let records_calls = analysis.context.rules.iter().any(|rule| *rule == dispatch_regression::RULE);
        Self {
            findings: findings.map(|finding| AcceptedFinding::of(db, &finding)).collect(),
            calls: if records_calls && is_reported(db, file) { recorded_calls(analysis, file) } else { Vec::new() },
        }
    }

    pub fn joined(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut whole = Self::default();
        for part in parts {
            whole.findings.extend(part.findings);
            whole.calls.extend(part.calls);
        }
        whole.findings.sort();
        whole.calls.sort();
        whole
    }

    /// Keeps the entries for whose path and rule `keep` holds.
    pub fn retain(&mut self, keep: impl Fn(&str, &str) -> bool) {
        self.findings.retain(|entry| keep(&entry.path, &entry.rule));
        self.calls.retain(|entry| keep(&entry.path, dispatch_regression::RULE.name));
    }

    pub fn finding_count(&self) -> usize {
        self.findings.len()
    }

    pub fn call_count(&self) -> usize {
        self.calls.len()
    }

    /// Takes the accepted ones from the findings of one file. An entry accepts one finding, by preference one
    /// whose line is unchanged.
    pub(crate) fn drop_accepted(&self, db: &dyn Db, findings: &mut Vec<Finding>) {
        if self.findings.is_empty() {
            return;
        }
        let mut spent = rustc_hash::FxHashSet::default();
        for needs_same_code in [true, false] {
            findings.retain(|finding| {
                let new = AcceptedFinding::of(db, finding);
                let first = self.findings.partition_point(|old| old.subject < new.subject);
                let mut namesakes =
                    (first..).zip(&self.findings[first..]).take_while(|(_, old)| old.subject == new.subject);
                !namesakes.any(|(index, old)| {
                    let is_here = old.path == new.path || db.file(&old.path).is_none();
                    old.rule == new.rule && is_here && (old.code == new.code || !needs_same_code) && spent.insert(index)
                })
            });
        }
    }

    pub(crate) fn record_of(&self, db: &dyn Db, site: &Site) -> Option<&RecordedCall> {
        let (caller, method) = names_of(db, site)?;
        let path = site.location.file.path(db);
        let first = self.calls.partition_point(|old| (&old.caller, &old.method) < (&caller, &method));
        let mut namesakes = self.calls[first..].iter().take_while(|old| old.caller == caller && old.method == method);
        let has_moved = |old: &&RecordedCall| file_name(&old.path) == file_name(path) && db.file(&old.path).is_none();
        namesakes.clone().find(|old| old.path == path).or_else(|| namesakes.find(has_moved))
    }
}

impl AcceptedFinding {
    fn of(db: &dyn Db, finding: &Finding) -> Self {
        const MAX_CODE_CHARS: usize = 120;
        let file = finding.location.file;
        let line = &file.text(db)[file.lines(db).span_of(finding.location.line(db) - 1).range()];
        let code = line
            .split_whitespace()
            .flat_map(|word| " ".chars().chain(word.chars()))
            .skip(1)
            .take(MAX_CODE_CHARS)
            .collect();
        Self {
            subject: finding.subject.clone(),
            rule: finding.rule.name.to_owned(),
            path: file.path(db).to_owned(),
            code,
        }
    }
}

/// The calls that a new subclass can cost something: those with a pin, or with few enough of the project's bodies to
/// inline.
fn recorded_calls(analysis: Analysis<'_>, file: File) -> Vec<RecordedCall> {
    let db = analysis.db;
    let comments = crate::comments::Comments::of(db, file);
    let mut sites =
        Vec::from_iter(analysis.sites(file).into_iter().filter_map(|site| Some((names_of(db, &site)?, site))));
    sites.sort_by(|one, other| one.0.cmp(&other.0));
    let is_worth_recording = |site: &Site| match site.answer.verdict {
        Verdict::Open | Verdict::Unknown => false,
        _ if dispatch_regression::pin_of(db, &comments, site).is_some() => true,
        Verdict::Direct => false,
        _ => {
            site.count_outside_tests(db) <= guard_limit(file.language(db))
                && !is_test(db, file)
                && site.targets_outside_tests(db).iter().any(|each| !each.class.is_library(db))
        }
    };
    let record = |group: &[((String, String), Site)]| {
        let ((caller, method), widest) = group.iter().max_by_key(|(_, site)| site.count_outside_tests(db))?;
        is_worth_recording(widest).then(|| RecordedCall {
            caller: caller.clone(),
            method: method.clone(),
            path: file.path(db).to_owned(),
            count: widest.count_outside_tests(db),
            targets: widest.targets_outside_tests(db).iter().map(|target| target.qualified_name(db)).collect(),
        })
    };
    sites.chunk_by(|one, other| one.0 == other.0).filter_map(record).collect()
}

/// The caller's and the method's.
fn names_of(db: &dyn Db, site: &Site) -> Option<(String, String)> {
    let caller = match site.call.body.get(db).owner {
        Owner::Method(method) => method.qualified_name(db),
        Owner::Function(name, _) => name.to_string(),
        Owner::None => String::new(),
    };
    Some((caller, site.method?.qualified_name(db)))
}

fn file_name(path: &str) -> Option<&str> {
    path.rsplit('/').next()
}

fn json_lines<T: Serialize>(entries: &[T]) -> String {
    let line = |entry| format!("\n    {}", serde_json::to_string(entry).expect("an entry is plain data"));
    Vec::from_iter(entries.iter().map(line)).join(",")
}
