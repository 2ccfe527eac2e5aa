//! Works out all the safe fixes of a file on the session's database, round after round as `devirt fix` does.

use std::path::Path;

use devirt_model::Change;
use tower_lsp::lsp_types::WorkspaceEdit;

use super::Session;
use crate::lsp::features::fix_all::{self, Round};
use crate::lsp::snapshot::attempt;

/// A round makes one kind of change to a class.
const MAX_ROUNDS: usize = 200;

impl Session {
    /// In a large project a further round takes long, so it is spent only on findings that the user has seen, and not
    /// on those that a fix may bring to light. The database is left with the text that it had.
    pub fn safe_fixes(&mut self, path: &Path) -> Option<WorkspaceEdit> {
        let file = self.file(path)?;
        self.work_off_backlog(usize::MAX);
        let original = file.content(&self.snapshot()?.database).text.peek();
        let mut fixed = original.to_string();
        for _ in 0..MAX_ROUNDS {
            let Ok(Some(round)) = attempt(|| Round::next(&self.snapshot()?, file)) else { break };
            fixed = round.text;
            if !round.has_put_off_some && !self.is_small() {
                break;
            }
            self.suppose(path, &fixed);
        }
        self.suppose(path, &original);
        let edits = fix_all::difference(file, &original, &fixed);
        self.snapshot()?.places().workspace_edit(&edits).filter(|_| !edits.is_empty())
    }

    fn suppose(&mut self, path: &Path, text: &str) {
        let source = self.index.as_ref().and_then(|index| index.workspace.project.source_file(path, text));
        self.write(Vec::from_iter(source.map(Change::Edited)));
        self.work_off_backlog(usize::MAX);
        self.review.invalidate();
    }
}
