//! The findings of the whole project, for a list of problems.

use devirt_analysis::{Analysis, prepare, reported_files};
use devirt_model::File;
use tower_lsp::lsp_types::{Diagnostic, PublishDiagnosticsParams};

use super::diagnostics;
use crate::lsp::snapshot::{Readiness, Snapshot};

/// Takes the URI of a source of the project, and gives the `uri` and the `diagnostics` of each file that has any.
pub const COMMAND: &str = "devirt.listFindings";

pub fn list(snapshot: &Snapshot, _: File) -> Option<Vec<PublishDiagnosticsParams>> {
    if snapshot.readiness == Readiness::Cold {
        prepare(&snapshot.database, &|_, _| {});
    }
    Some(of_project(snapshot).into_iter().map(|(_, params)| params).collect())
}

/// With the path of each file, in that order.
pub fn of_project(snapshot: &Snapshot) -> Vec<(String, PublishDiagnosticsParams)> {
    let (db, context) = (snapshot.database.as_db(), &snapshot.context);
    let files = Vec::from_iter(reported_files(db));
    let findings = snapshot.database.map_in_parallel(&files, |db, &file| Analysis { db, context }.findings(file));
    let mut listed = Vec::new();
    for (file, findings) in files.into_iter().zip(findings).filter(|(_, findings)| !findings.is_empty()) {
        let diagnostics: Vec<Diagnostic> =
            findings.iter().map(|each| diagnostics::diagnostic(snapshot, each)).collect();
        if let Some(uri) = snapshot.places().uri(file) {
            listed.push((file.path(db).to_owned(), PublishDiagnosticsParams::new(uri, diagnostics, None)));
        }
    }
    listed
}
