//! Code lenses on classes and virtual methods: what derives from them, and the calls that stay virtual.

use devirt_analysis::counted;
use devirt_model::{File, Language, MethodKind};
use tower_lsp::lsp_types::CodeLens;

use super::related::{self, Relation, Subject};
use crate::lsp::snapshot::{Readiness, Snapshot};

pub fn of(snapshot: &Snapshot, file: File) -> Vec<CodeLens> {
    let (analysis, places) = (snapshot.analysis(), snapshot.places());
    let counts_calls = snapshot.readiness > Readiness::Cold || !snapshot.abilities.refreshes_lenses;
    let Some(uri) = places.uri(file) else { return Vec::new() };
    let mut lenses = Vec::new();
    for (subject, name) in related::subjects(analysis, file) {
        let (below, noun) = match subject {
            Subject::Class(class) => (analysis.class_overview(class).subclasses.len(), "subclass"),
            // Every subclass overrides a destructor.
            Subject::Method(method) if method.get(analysis.db).kind == MethodKind::Destructor => (0, "override"),
            Subject::Method(method) => (analysis.overriders(method).len(), "override"),
        };
        // Nearly every Java method is virtual, so only one that is overridden is worth a line.
        if below == 0 && matches!(subject, Subject::Method(_)) && file.language(analysis.db) == Language::Java {
            continue;
        }
        let calls = if counts_calls { subject.calls(analysis).len() } else { 0 };
        let range = places.range(name);
        for (count, noun, relation) in
            [(below, noun, Relation::Implementations), (calls, "virtual call", Relation::Calls)]
        {
            if count > 0 {
                let command = related::command(counted(count, noun), &uri, range.start, relation);
                lenses.push(CodeLens { range, command: Some(command), data: None });
            }
        }
    }
    lenses.sort_by_key(|lens| lens.range.start);
    lenses
}
