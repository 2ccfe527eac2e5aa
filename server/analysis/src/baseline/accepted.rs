//! The findings that a baseline accepts.

use devirt_model::{Db, File, is_identifier_char};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::Finding;

const MAX_CODE_CHARS: usize = 120;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct AcceptedFinding {
    subject: String,
    pub(crate) rule: String,
    pub(crate) path: String,
    /// Its line with single spaces, which tells overloads apart.
    code: String,
}

/// Takes the accepted ones from the findings of one file. An entry accepts one finding: by preference one whose line
/// is unchanged, then one of the same name, then one whose class was renamed. The entries are sorted.
pub(crate) fn drop_accepted(db: &dyn Db, entries: &[AcceptedFinding], findings: &mut Vec<Finding>) {
    if entries.is_empty() {
        return;
    }
    let mut spent = FxHashSet::default();
    let is_here = |old: &AcceptedFinding, new: &AcceptedFinding| {
        old.rule == new.rule && (old.path == new.path || db.file(&old.path).is_none())
    };
    for needs_same_code in [true, false] {
        findings.retain(|finding| {
            let new = AcceptedFinding::of(db, finding);
            let first = entries.partition_point(|old| old.subject < new.subject);
            let mut namesakes = (first..).zip(&entries[first..]).take_while(|(_, old)| old.subject == new.subject);
            !namesakes.any(|(index, old)| {
                is_here(old, &new) && (old.code == new.code || !needs_same_code) && spent.insert(index)
            })
        });
    }
    findings.retain(|finding| {
        let new = AcceptedFinding::of(db, finding);
        let is_renamed = |old: &AcceptedFinding| {
            let Some((before, after)) = only_difference(&old.subject, &new.subject) else { return false };
            is_here(old, &new) && is_renaming(db, finding, old, before, after)
        };
        !entries.iter().enumerate().any(|(index, old)| is_renamed(old) && spent.insert(index))
    });
}

impl AcceptedFinding {
    pub(crate) fn of(db: &dyn Db, finding: &Finding) -> Self {
        let file = finding.location.file;
        let line = &file.text(db)[file.lines(db).span_of(finding.location.line(db) - 1).range()];
        let spaced = line.split_whitespace().flat_map(|word| " ".chars().chain(word.chars()));
        Self {
            subject: finding.subject.clone(),
            rule: finding.rule.name.to_owned(),
            path: file.path(db).to_owned(),
            code: spaced.skip(1).take(MAX_CODE_CHARS).collect(),
        }
    }
}

/// The one word in which two qualified names differ.
fn only_difference<'a>(old: &'a str, new: &'a str) -> Option<(&'a str, &'a str)> {
    let words = |name: &'a str| name.split(|next| !is_identifier_char(next));
    let mut differing = words(old).zip(words(new)).filter(|(one, other)| one != other);
    let first = differing.next()?;
    (differing.next().is_none() && words(old).count() == words(new).count()).then_some(first)
}

/// The word names a class or a scope around the finding's class, and the file that had the old one no longer declares it.
fn is_renaming(db: &dyn Db, finding: &Finding, old: &AcceptedFinding, before: &str, after: &str) -> bool {
    let has_class_within = |file: File, word: &str| {
        let classes = file.semantics(db).classes(db, file);
        classes
            .iter()
            .any(|class| class.get(db).qualified_name.split(|next| !is_identifier_char(next)).any(|each| each == word))
    };
    has_class_within(finding.location.file, after)
        && !db.file(&old.path).is_some_and(|file| has_class_within(file, before))
}
