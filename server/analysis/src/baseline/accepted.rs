//! The findings that a baseline accepts.

use std::hash::{Hash, Hasher};

use devirt_model::{Db, File, is_identifier_char};
use rustc_hash::{FxHashMap, FxHashSet, FxHasher};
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

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct AcceptedFindings {
    /// Sorted.
    entries: Vec<AcceptedFinding>,
    /// The index of each entry under each of its patterns, sorted.
    by_pattern: Vec<(Pattern, usize)>,
}

/// A hash of a rule and a subject with one word left out, which a renaming of that word keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Pattern(u64);

impl From<Vec<AcceptedFinding>> for AcceptedFindings {
    fn from(mut entries: Vec<AcceptedFinding>) -> Self {
        entries.sort();
        let mut by_pattern = Vec::new();
        for (index, entry) in entries.iter().enumerate() {
            by_pattern.extend(entry.patterns().map(|(_, pattern)| (pattern, index)));
        }
        by_pattern.sort_unstable();
        Self { entries, by_pattern }
    }
}

impl AcceptedFindings {
    pub(crate) fn entries(&self) -> &[AcceptedFinding] {
        &self.entries
    }

    /// Takes the accepted ones from the findings of one file. An entry accepts one finding: by preference one whose
    /// line is unchanged, then one of the same name, then one whose class was renamed.
    pub(crate) fn drop_from(&self, db: &dyn Db, findings: &mut Vec<Finding>) {
        if self.entries.is_empty() {
            return;
        }
        let mut spent = FxHashSet::default();
        for needs_same_code in [true, false] {
            findings.retain(|finding| {
                let new = AcceptedFinding::of(db, finding);
                let first = self.entries.partition_point(|old| old.subject < new.subject);
                let mut namesakes =
                    (first..).zip(&self.entries[first..]).take_while(|(_, old)| old.subject == new.subject);
                !namesakes.any(|(index, old)| {
                    old.may_stand_for(db, &new) && (old.code == new.code || !needs_same_code) && spent.insert(index)
                })
            });
        }
        self.drop_renamed(db, findings, spent);
    }

    /// The new word names a class or a scope around one, and the file that had the old word no longer declares it.
    fn drop_renamed(&self, db: &dyn Db, findings: &mut Vec<Finding>, mut spent: FxHashSet<usize>) {
        let Some(file) = findings.first().map(|finding| finding.location.file) else { return };
        let declared = declared_words(db, file);
        let mut orphans: FxHashMap<Pattern, Vec<usize>> = FxHashMap::default();
        findings.retain(|finding| {
            let new = AcceptedFinding::of(db, finding);
            let is_orphan = |&index: &usize| {
                let old = &self.entries[index];
                old.may_stand_for(db, &new)
                    && only_difference(&old.subject, &new.subject)
                        .is_some_and(|before| old.path != new.path || !declared.contains(before))
            };
            let mut renamed = Vec::new();
            for (_, pattern) in new.patterns().filter(|(word, _)| declared.contains(word)) {
                let fitting =
                    orphans.entry(pattern).or_insert_with(|| self.fitting(pattern).filter(is_orphan).collect());
                renamed.extend(fitting.iter().copied().find(|index| !spent.contains(index)));
            }
            !renamed.into_iter().min().is_some_and(|index| spent.insert(index))
        });
    }

    fn fitting(&self, pattern: Pattern) -> impl Iterator<Item = usize> {
        let rest = &self.by_pattern[self.by_pattern.partition_point(|(each, _)| *each < pattern)..];
        rest.iter().take_while(move |(each, _)| *each == pattern).map(|(_, index)| *index)
    }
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

    /// It is of the same file, or of one that is gone.
    fn may_stand_for(&self, db: &dyn Db, new: &Self) -> bool {
        self.rule == new.rule && (self.path == new.path || db.file(&self.path).is_none())
    }

    /// Each with the word that it leaves out.
    fn patterns(&self) -> impl Iterator<Item = (&str, Pattern)> {
        words(&self.subject).enumerate().filter(|(_, word)| !word.is_empty()).map(|(gap, word)| {
            let mut hasher = FxHasher::default();
            (&self.rule, gap).hash(&mut hasher);
            let others = words(&self.subject).enumerate().filter(|(position, _)| *position != gap);
            others.for_each(|(_, other)| other.hash(&mut hasher));
            (word, Pattern(hasher.finish()))
        })
    }
}

fn words(name: &str) -> impl Iterator<Item = &str> {
    name.split(|next| !is_identifier_char(next))
}

/// The one word of a qualified name that another does not have.
fn only_difference<'a>(old: &'a str, new: &str) -> Option<&'a str> {
    let mut differing = words(old).zip(words(new)).filter(|(one, other)| one != other);
    let (first, _) = differing.next()?;
    (differing.next().is_none() && words(old).count() == words(new).count()).then_some(first)
}

/// The names of a file's classes, and of the scopes around them.
fn declared_words(db: &dyn Db, file: File) -> FxHashSet<&str> {
    let classes = file.semantics(db).classes(db, file);
    classes.into_iter().flat_map(|class| words(class.get(db).qualified_name.as_str())).collect()
}
