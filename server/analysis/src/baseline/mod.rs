//! The baseline: the findings that a project has accepted, and the classes that its calls could reach then.
//!
//! An entry holds names and no line number, so it outlasts edits above it, a move of its file and a class's renaming.

mod accepted;
mod calls;
mod classes;
mod comparison;
pub(crate) mod guarding;

use devirt_model::Db;
use serde::{Deserialize, Serialize};

pub(crate) use self::accepted::{AcceptedFinding, AcceptedFindings};
use self::calls::RecordedCalls;
pub(crate) use self::classes::RecordedClasses;
pub(crate) use self::comparison::Comparison;
use crate::Finding;

const VERSION: u32 = 2;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Baseline {
    pub(crate) findings: AcceptedFindings,
    pub(crate) dispatch: Dispatch,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) enum Dispatch {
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
        let Content { findings, calls, classes } = serde_json::from_str(text).map_err(malformed)?;
        let calls = calls.filter(|calls| !calls.is_empty()).map(Dispatch::Calls);
        Ok(Self { findings: findings.into(), dispatch: classes.map(Dispatch::Classes).or(calls).unwrap_or_default() })
    }

    /// JSON with an entry to a line, so that version control can merge it.
    pub fn to_text(&self) -> String {
        let (version, dispatch) = match &self.dispatch {
            Dispatch::Unrecorded => (VERSION, String::new()),
            Dispatch::Calls(calls) => (1, format!(",\n  \"calls\": {}", json_lines(calls.entries()))),
            Dispatch::Classes(classes) => (VERSION, format!(",\n  \"classes\": {}", json_lines(classes.entries()))),
        };
        format!(
            "{{\n  \"version\": {version},\n  \"findings\": {}{dispatch}\n}}\n",
            json_lines(self.findings.entries())
        )
    }

    pub fn finding_count(&self) -> usize {
        self.findings.entries().len()
    }

    pub fn subclass_count(&self) -> usize {
        if let Dispatch::Classes(classes) = &self.dispatch { classes.subclass_count() } else { 0 }
    }

    pub(crate) fn knows_dispatch(&self) -> bool {
        self.dispatch != Dispatch::Unrecorded
    }

    pub(crate) fn drop_accepted(&self, db: &dyn Db, findings: &mut Vec<Finding>) {
        self.findings.drop_from(db, findings);
    }
}

fn json_lines<T: Serialize>(entries: &[T]) -> String {
    let line = |entry| format!("\n    {}", serde_json::to_string(entry).expect("an entry is plain data"));
    format!("[{}\n  ]", Vec::from_iter(entries.iter().map(line)).join(","))
}
