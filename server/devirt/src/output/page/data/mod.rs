//! What the page shows. The types at the top of `script/data.js` mirror these.
//!
//! The large tables are kept by column, which packs well and is quick to search. Rows refer to each other by number.

mod calls;
mod classes;
mod coverage;
mod findings;
mod hot;
mod notes;
mod numbering;

use std::collections::BTreeSet;

use devirt_analysis::{Proof, Verdict};
use devirt_model::{Db, Location};
use serde::Serialize;

use self::numbering::Numbers;
use super::web_links::{Repository, repositories};
use crate::output::excerpt::Excerpt;
use crate::output::{Reported, Selection};

#[derive(Serialize)]
pub struct Report<'a> {
    project: String,
    version: &'static str,
    repositories: Vec<Repository>,
    coverage: coverage::Coverage,
    verdicts: [Verdict; Verdict::ALL.len()],
    proofs: [Proof; Proof::ALL.len()],
    rules: Vec<findings::RuleRecord>,
    /// The most useful first.
    findings: Vec<findings::Advice<'a>>,
    hot: hot::Hot,
    /// Those that the report covers come first.
    paths: Vec<&'a str>,
    #[serde(flatten)]
    calls: calls::Tables,
    methods: classes::Methods,
    classes: classes::Classes,
    notes: Vec<Vec<notes::NoteRecord>>,
}

impl<'a> Report<'a> {
    pub fn of(selection: &Selection<'a>, scope: &BTreeSet<&str>, reported: &'a [Reported]) -> Self {
        let (db, root) = (selection.db(), selection.workspace.project.root());
        let mut numbers = Numbers::default();
        for &file in &selection.files {
            numbers.files.number(file);
        }
        for class in classes::declared(selection) {
            numbers.classes.number(class);
        }
        let (calls, call_numbers) = calls::Tables::of(selection, &mut numbers);
        let findings = findings::ranked(db, reported, &call_numbers, &mut numbers);
        let methods = classes::Methods::of(selection, &mut numbers);
        let classes = classes::Classes::of(selection, &mut numbers);
        let notes = notes::records(&mut numbers);
        let paths = Vec::from_iter(numbers.files.items().iter().map(|file| file.path(db)));
        Self {
            project: root.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            version: env!("CARGO_PKG_VERSION"),
            repositories: repositories(root, paths.iter().copied()),
            coverage: coverage::Coverage::of(selection, scope, reported),
            verdicts: Verdict::ALL,
            proofs: Proof::ALL,
            rules: findings::rules(&selection.workspace.context),
            findings,
            hot: hot::Hot::of(selection, &call_numbers),
            paths,
            calls,
            methods,
            classes,
            notes,
        }
    }
}

/// The text before a name, the name, and the text after it.
type Code = [String; 3];

fn code(db: &dyn Db, location: Location) -> Code {
    let Excerpt { before, name, after } = Excerpt::of(db, location);
    [before.trim_start().to_owned(), name, after]
}
