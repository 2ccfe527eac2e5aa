//! The action that applies every safe fix that stays inside one file.

use devirt_analysis::{Finding, FixRound, apply_edits, prepare};
use devirt_model::{Edit, File, Lines, Location, Safety, Span};
use serde_json::json;
use similar::{DiffOp, DiffTag, TextDiff};
use tower_lsp::lsp_types::{
    CodeAction, CodeActionContext, CodeActionKind, CodeActionOrCommand, Command, Url, WorkspaceEdit,
};

use super::actions;
use crate::lsp::snapshot::{Readiness, Snapshot};

/// Takes a URI, has the editor apply the edit, and tells whether there was one.
pub const COMMAND: &str = "devirt.applySafeFixes";
pub const KIND: CodeActionKind = CodeActionKind::new("source.fixAll.devirt");
pub const TITLE: &str = "Apply all of devirt's safe fixes in this file";

/// An editor asks for source actions by themselves, as when it fixes on save.
pub fn is_asked_for(context: &CodeActionContext) -> bool {
    let is_wanted = |kind| context.only.iter().flatten().any(|wanted| actions::includes(wanted, kind));
    let [quick_fix, rewrite, fix_all] = &actions::KINDS;
    is_wanted(fix_all) && !is_wanted(quick_fix) && !is_wanted(rewrite)
}

pub fn action_with(edit: WorkspaceEdit) -> CodeActionOrCommand {
    CodeAction { title: TITLE.to_owned(), kind: Some(KIND), edit: Some(edit), ..Default::default() }.into()
}

/// For the list at a finding, where working out the edit would be in vain most of the time.
pub fn action_for(uri: &Url) -> CodeAction {
    let command = Some(Command::new(TITLE.to_owned(), COMMAND.to_owned(), Some(vec![json!(uri)])));
    CodeAction { title: TITLE.to_owned(), kind: Some(CodeActionKind::QUICKFIX), command, ..Default::default() }
}

pub fn has_work(snapshot: &Snapshot, file: File) -> bool {
    if snapshot.readiness == Readiness::Cold {
        prepare(&snapshot.database, &|_, _| {});
    }
    count_fixable(snapshot, file, &snapshot.analysis().findings(file)) > 0
}

pub fn count_fixable(snapshot: &Snapshot, file: File, findings: &[Finding]) -> usize {
    findings.chunks(1).filter(|alone| !plan(snapshot, file, alone).fixed.is_empty()).count()
}

/// The file after all the fixes that can be made together.
pub struct Round {
    pub text: String,
    pub has_put_off_some: bool,
}

impl Round {
    pub fn next(snapshot: &Snapshot, file: File) -> Option<Self> {
        let findings = snapshot.analysis().findings(file);
        let FixRound { edits, fixed, .. } = plan(snapshot, file, &findings);
        let text = apply_edits(file.text(&snapshot.database), &edits.first()?.1);
        Some(Self { text, has_put_off_some: fixed.len() < count_fixable(snapshot, file, &findings) })
    }
}

fn plan(snapshot: &Snapshot, file: File, findings: &[Finding]) -> FixRound {
    FixRound::plan(&snapshot.database, findings, Safety::Safe, |edited| edited == file)
}

pub fn difference(file: File, old: &str, new: &str) -> Vec<Edit> {
    let (diff, old_lines, new_lines) = (TextDiff::from_lines(old, new), Lines::new(old), Lines::new(new));
    let bytes = |lines: &Lines, range: std::ops::Range<usize>| {
        Span::new(lines.span_of(range.start as u32).start, lines.span_of(range.end as u32).start)
    };
    let changed = diff.ops().iter().filter(|operation| operation.tag() != DiffTag::Equal);
    let edit = |operation: &DiffOp| Edit {
        location: Location { file, span: bytes(&old_lines, operation.old_range()) },
        text: new[bytes(&new_lines, operation.new_range()).range()].to_owned(),
    };
    changed.map(edit).collect()
}
