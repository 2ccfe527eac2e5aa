//! The action that applies every safe fix that stays inside one file.

use devirt_analysis::{Finding, FixRound, prepare};
use devirt_model::{File, Safety};
use serde_json::json;
use tower_lsp::lsp_types::{
    CodeAction, CodeActionContext, CodeActionKind, CodeActionOrCommand, Command, Url, WorkspaceEdit,
};

use super::actions;
use crate::fixing::Round;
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
    snapshot.analysis().findings(file).iter().any(|finding| can_fix(snapshot, file, finding))
}

pub fn can_fix(snapshot: &Snapshot, file: File, finding: &Finding) -> bool {
    !plan(snapshot, file, std::slice::from_ref(finding)).fixed.is_empty()
}

/// In a large project a further round takes long, so it is spent only on findings that the user has seen, and not on
/// those that a fix may bring to light.
pub fn next_round(snapshot: &Snapshot, file: File, is_small_project: bool) -> Option<Round> {
    let findings = snapshot.analysis().findings(file);
    let planned = plan(snapshot, file, &findings);
    let has_put_off_some = planned.fixed.len() < findings.iter().filter(|each| can_fix(snapshot, file, each)).count();
    let mut round = Round::of(&snapshot.database, planned)?;
    round.is_last = !has_put_off_some && !is_small_project;
    Some(round)
}

fn plan(snapshot: &Snapshot, file: File, findings: &[Finding]) -> FixRound {
    FixRound::plan(snapshot.analysis(), &[file], findings, Safety::Safe, |edited| edited == file)
}
