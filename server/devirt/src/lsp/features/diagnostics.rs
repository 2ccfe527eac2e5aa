//! Findings as diagnostics.

use devirt_analysis::{Finding, Level, Related};
use devirt_model::File;
use tower_lsp::lsp_types::{
    Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, DiagnosticTag, NumberOrString,
};

use crate::lsp::snapshot::Snapshot;

pub const SOURCE: &str = "devirt";

pub fn of(snapshot: &Snapshot, file: File) -> Vec<Diagnostic> {
    let analysis = snapshot.analysis();
    let mut all = Vec::from_iter(analysis.findings(file).iter().map(|finding| diagnostic(snapshot, finding)));
    all.extend(analysis.dead_members(file).iter().map(|member| diagnostic(snapshot, &member.hint)));
    all
}

pub fn diagnostic(snapshot: &Snapshot, finding: &Finding) -> Diagnostic {
    let places = snapshot.places();
    let related = |Related { location, message }: &Related| {
        Some(DiagnosticRelatedInformation { location: places.location(*location)?, message: message.clone() })
    };
    Diagnostic {
        range: places.range(finding.location),
        severity: Some(match finding.level {
            Level::Hint => DiagnosticSeverity::HINT,
            Level::Info => DiagnosticSeverity::INFORMATION,
            Level::Warning => DiagnosticSeverity::WARNING,
            Level::Error => DiagnosticSeverity::ERROR,
        }),
        code: Some(NumberOrString::String(finding.rule.name.to_owned())),
        source: Some(SOURCE.to_owned()),
        message: finding.notes.iter().fold(finding.message.clone(), |message, note| format!("{message}\nnote: {note}")),
        related_information: Some(finding.related.iter().filter_map(related).collect()),
        tags: (!finding.dead_methods.is_empty()).then(|| vec![DiagnosticTag::UNNECESSARY]),
        ..Default::default()
    }
}
