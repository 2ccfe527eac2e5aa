//! Code actions: a finding's fix and its silencing, `final` at a class or a call, and the guarded fast path.

use std::collections::BTreeSet;

use devirt_analysis::{Action, ActionKind, Finding};
use devirt_model::{Db, File, Safety, paths};
use tower_lsp::lsp_types::{
    CodeAction, CodeActionDisabled, CodeActionKind, CodeActionOrCommand, CodeActionParams, Diagnostic,
};

use super::{diagnostics, fix_all};
use crate::lsp::snapshot::{Readiness, Snapshot};

pub const KINDS: [CodeActionKind; 3] = [CodeActionKind::QUICKFIX, CodeActionKind::REFACTOR_REWRITE, fix_all::KIND];

pub fn at(snapshot: &Snapshot, file: File, params: &CodeActionParams) -> Vec<CodeActionOrCommand> {
    let (analysis, places) = (snapshot.analysis(), snapshot.places());
    let range = places.span(file, params.range);
    let is_ours = |diagnostic: &&Diagnostic| diagnostic.source.as_deref() == Some(diagnostics::SOURCE);
    let shown = Vec::from_iter(params.context.diagnostics.iter().filter(is_ours).map(|diagnostic| diagnostic.range));
    // Editors ask at every move of the cursor, which must not wait for the whole project.
    let needs_findings = !shown.is_empty() || snapshot.readiness == Readiness::Settled;
    let findings = if needs_findings { analysis.findings(file) } else { Vec::new() };
    let is_here = |finding: &&Finding| {
        finding.location.span.overlaps(range.span) || shown.contains(&places.range(finding.location))
    };

    let mut offers: Vec<(Action, Option<&Finding>)> = Vec::new();
    for finding in findings.iter().filter(is_here) {
        offers.extend(analysis.actions_for(finding).into_iter().map(|action| (action, Some(finding))));
    }
    let dead_members = if needs_findings { analysis.dead_members(file) } else { Vec::new() };
    for member in dead_members.iter().filter(|member| is_here(&&member.hint)) {
        offers.extend(analysis.actions_for(&member.finding).into_iter().map(|action| (action, Some(&member.hint))));
    }
    let is_about_findings = !offers.is_empty();
    for action in analysis.actions(range) {
        if !offers.iter().any(|(other, _)| other.patch.edits == action.patch.edits) {
            offers.push((action, None));
        }
    }
    offers.sort_by_key(|(action, _)| action.kind == ActionKind::Silence);
    let mut actions =
        Vec::from_iter(offers.into_iter().filter_map(|(action, finding)| convert(snapshot, file, action, finding)));
    let mut fixable = findings.iter().filter(|finding| fix_all::can_fix(snapshot, file, finding));
    if is_about_findings && fixable.nth(1).is_some() {
        actions.push(fix_all::action_for(&params.text_document.uri));
    }
    let is_wanted = |action: &CodeAction| {
        let wanted = params.context.only.as_ref().zip(action.kind.as_ref());
        wanted.is_none_or(|(wanted, kind)| wanted.iter().any(|each| includes(each, kind)))
    };
    actions.into_iter().filter(is_wanted).map(CodeActionOrCommand::from).collect()
}

/// `refactor` includes `refactor.rewrite`, and the empty kind all.
pub fn includes(wanted: &CodeActionKind, kind: &CodeActionKind) -> bool {
    let rest = kind.as_str().strip_prefix(wanted.as_str());
    *wanted == CodeActionKind::EMPTY || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

fn convert(snapshot: &Snapshot, file: File, action: Action, finding: Option<&Finding>) -> Option<CodeAction> {
    let is_safe = action.patch.safety == Safety::Safe;
    let is_quick_fix = finding.is_some() || (action.kind == ActionKind::MarkFinal && is_safe);
    let offer = CodeAction {
        title: title(&snapshot.database, file, &action),
        kind: Some(if is_quick_fix { CodeActionKind::QUICKFIX } else { CodeActionKind::REFACTOR_REWRITE }),
        diagnostics: finding.map(|finding| vec![diagnostics::diagnostic(snapshot, finding)]),
        is_preferred: Some(action.kind == ActionKind::Fix && is_safe),
        ..Default::default()
    };
    match snapshot.places().lossy_file(&action.patch.edits) {
        Some(file) if snapshot.abilities.shows_disabled_actions => {
            let path = file.path(&snapshot.database);
            let reason = format!("{path} is not UTF-8: open it in its own encoding, or run `devirt fix`");
            Some(CodeAction { disabled: Some(CodeActionDisabled { reason }), ..offer })
        }
        _ => Some(CodeAction { edit: Some(snapshot.places().workspace_edit(&action.patch.edits)?), ..offer }),
    }
}

/// It names the files that the action edits out of the user's sight.
fn title(db: &dyn Db, file: File, Action { title, patch, .. }: &Action) -> String {
    let edited = BTreeSet::from_iter(patch.edits.iter().map(|edit| edit.location.file.path(db)));
    let others = edited.iter().filter(|path| **path != file.path(db));
    let names = match Vec::from_iter(others.copied().map(paths::file_name))[..] {
        [] => return title.clone(),
        [only] => only.to_owned(),
        [first, second] => format!("{first} and {second}"),
        [first, ref rest @ ..] => format!("{first} and {} more files", rest.len()),
    };
    if edited.contains(file.path(db)) {
        format!("{title} (also edits {names})")
    } else {
        format!("{} in {names}", title.strip_suffix(" here").unwrap_or(title))
    }
}
