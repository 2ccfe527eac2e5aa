//! Works out all the safe fixes of a file on the session's database.

use std::path::Path;

use devirt_model::{Change, Edit, File, Location};
use devirt_project::Replacement;
use tower_lsp::lsp_types::WorkspaceEdit;

use super::Session;
use crate::fixing::{Round, Workbench, fix_in_rounds};
use crate::lsp::features::fix_all;
use crate::lsp::snapshot::attempt;

impl Session {
    /// The database is left with the text that it had.
    pub fn safe_fixes(&mut self, path: &Path) -> Option<WorkspaceEdit> {
        let file = self.file(path)?;
        self.work_off_backlog(usize::MAX);
        let original = file.content(&self.snapshot()?.database).text.peek();
        let revisions = fix_in_rounds(&mut OneFile { session: self, path, file });
        self.suppose(path, &original);
        let edit = |Replacement { span, text }| Edit { location: Location { file, span }, text };
        let edits = Vec::from_iter(revisions.ok()?.get(&file)?.replacements().into_iter().map(edit));
        self.snapshot()?.places().workspace_edit(&edits)
    }

    fn suppose(&mut self, path: &Path, text: &str) {
        let source = self.index.as_ref().and_then(|index| index.workspace.project.source_file(path, text));
        self.write(Vec::from_iter(source.map(Change::Edited)));
        self.work_off_backlog(usize::MAX);
        self.review.invalidate();
    }
}

struct OneFile<'a> {
    session: &'a mut Session,
    path: &'a Path,
    file: File,
}

impl Workbench for OneFile<'_> {
    fn next_round(&mut self) -> Option<Round> {
        let is_small = self.session.is_small();
        attempt(|| fix_all::next_round(&self.session.snapshot()?, self.file, is_small)).ok()?
    }

    fn suppose(&mut self, texts: Vec<(File, String)>) {
        for (_, text) in texts {
            self.session.suppose(self.path, &text);
        }
    }
}
