//! What the report assumes, and what it leaves out.

use std::collections::BTreeSet;

use devirt_analysis::{Analysis, Context, Finding};
use devirt_model::{File, Origin, World};
use rustc_hash::FxHashSet;
use serde::Serialize;

use crate::output::{Reported, Selection};

#[derive(Serialize)]
pub struct Coverage {
    /// The files and folders that were asked about. Empty for the whole project.
    scope: Vec<String>,
    files: usize,
    /// The sources that count for the analysis, but are not shown.
    other_files: usize,
    world: &'static str,
    /// How many findings the baseline hides.
    accepted: usize,
    notices: Vec<String>,
}

impl Coverage {
    pub fn of(selection: &Selection, scope: &BTreeSet<&str>, reported: &[Reported]) -> Self {
        let (db, workspace) = (selection.db(), selection.workspace);
        let sources = db.files().filter(|file| file.is_source(db) && file.origin(db) != Origin::Library);
        Self {
            scope: if scope.contains("") { Vec::new() } else { scope.iter().map(|&path| path.to_owned()).collect() },
            files: selection.files.len(),
            other_files: sources.count() - selection.files.len(),
            world: match db.config().world {
                World::Auto => "auto",
                World::Open => "open",
                World::Closed => "closed",
            },
            accepted: accepted(selection, reported),
            notices: workspace.analysis().notices(),
        }
    }
}

/// The baseline's own count will not do, since some of what it has may be mended, or lie outside the selection.
fn accepted(selection: &Selection, reported: &[Reported]) -> usize {
    let context = &selection.workspace.context;
    if context.baseline.finding_count() == 0 {
        return 0;
    }
    let context = &Context { baseline: Default::default(), ..context.clone() };
    let key = |finding: &Finding| (finding.rule.name, finding.location);
    let shown: FxHashSet<_> = reported.iter().map(|each| key(&each.finding)).collect();
    let hidden = |Analysis { db, .. }: Analysis<'_>, file: File| {
        Analysis { db, context }.findings(file).iter().filter(|finding| !shown.contains(&key(finding))).count()
    };
    selection.map_some(&selection.files, hidden).into_iter().sum()
}
