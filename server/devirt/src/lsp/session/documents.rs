//! The editor's documents as one session sees them: laid over the disk, each with what the editor was told of it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use devirt_model::{Change, SourceFile};
use devirt_project::Project;
use tower_lsp::lsp_types::notification::PublishDiagnostics;
use tower_lsp::lsp_types::{Diagnostic, PublishDiagnosticsParams};

use super::hinting::Hinted;
use crate::lsp::document::Document;
use crate::lsp::outbox::Outbox;
use crate::lsp::places::Addresses;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// This session answers for the document.
    Home,
    /// Another does, but its text may count here too.
    Bystander,
}

#[derive(Default)]
pub struct Documents(BTreeMap<PathBuf, OpenDocument>);

pub struct OpenDocument {
    document: Document,
    role: Role,
    /// What the database holds for it. `None` if it is no part of the project.
    applied: Option<SourceFile>,
    is_dirty: bool,
    published: Option<PublishDiagnosticsParams>,
    pub hinted: Hinted,
}

impl Documents {
    pub fn track(&mut self, path: PathBuf, document: Document, role: Role, outbox: &Outbox) {
        let Some(open) = self.0.get_mut(&path) else {
            let hinted = Hinted::default();
            self.0
                .insert(path, OpenDocument { document, role, applied: None, is_dirty: true, published: None, hinted });
            return;
        };
        if open.document.version != document.version {
            open.hinted.forget_shown();
        }
        if open.role != role {
            open.withdraw(outbox);
        }
        (open.document, open.role, open.is_dirty) = (document, role, true);
    }

    /// Gives what the database held for it.
    pub fn close(&mut self, path: &Path, outbox: &Outbox) -> Option<SourceFile> {
        let mut open = self.0.remove(path)?;
        open.withdraw(outbox);
        let applied = open.applied?;
        // The same file may also be open through a link.
        for twin in
            self.0.values_mut().filter(|other| other.applied.as_ref().is_some_and(|each| each.path == applied.path))
        {
            (twin.applied, twin.is_dirty) = (None, true);
        }
        Some(applied)
    }

    /// The disk decides whose a file is and whether it is API, also while its text is the editor's.
    pub fn mark_all_dirty(&mut self) {
        self.0.values_mut().for_each(|open| open.is_dirty = true);
    }

    /// For a new database.
    pub fn start_over(&mut self) {
        for open in self.0.values_mut() {
            (open.applied, open.is_dirty, open.hinted) = (None, true, Hinted::default());
        }
    }

    /// Puts the documents' own changes in place of the disk's. Tells whether the project's documents have any news.
    pub fn overlay(&mut self, project: &Project, changes: &mut Vec<Change>, addresses: &mut Arc<Addresses>) -> bool {
        let mut is_news = false;
        for (path, open) in self.0.iter_mut().filter(|(_, open)| open.is_dirty) {
            let wanted = project.source_file(path, &String::from(&open.document.text));
            let held = open.applied.take();
            held.iter().for_each(|held| changes.retain(|change| change.path() != held.path));
            match (&wanted, held) {
                (Some(wanted), Some(held)) if *wanted == held => {}
                (Some(wanted), None) if project.is_saved(wanted) => {}
                (Some(wanted), _) => changes.push(Change::Edited(wanted.clone())),
                (None, held) => changes.extend(held.map(|held| Change::Removed(held.path))),
            }
            if let Some(source) = &wanted {
                let address = (open.document.uri.clone(), open.document.version);
                is_news |= Arc::make_mut(addresses).open.insert(source.path.clone(), address.clone()) != Some(address);
                is_news |= open.role == Role::Home && open.published.is_none();
            }
            (open.applied, open.is_dirty) = (wanted, false);
        }
        is_news
    }

    pub fn get_mut(&mut self, path: &Path) -> Option<&mut OpenDocument> {
        self.0.get_mut(path)
    }

    pub fn at_home(&self) -> impl Iterator<Item = (&PathBuf, &OpenDocument)> {
        self.0.iter().filter(|(_, open)| open.role == Role::Home)
    }

    pub fn sources(&self) -> impl Iterator<Item = &SourceFile> {
        self.0.values().filter_map(|open| open.applied.as_ref())
    }

    /// Whether or not they are part of the project.
    pub fn texts(&self) -> impl Iterator<Item = (&PathBuf, String)> {
        self.0.iter().map(|(path, open)| (path, String::from(&open.document.text)))
    }

    pub fn withdraw_all(&mut self, outbox: &Outbox) {
        self.0.values_mut().for_each(|open| open.withdraw(outbox));
    }
}

impl OpenDocument {
    pub fn publish(&mut self, diagnostics: Vec<Diagnostic>, outbox: &Outbox) {
        let params = PublishDiagnosticsParams::new(self.document.uri.clone(), diagnostics, Some(self.document.version));
        if self.role == Role::Home && self.published.as_ref() != Some(&params) {
            outbox.notify::<PublishDiagnostics>(self.published.insert(params).clone());
        }
    }

    fn withdraw(&mut self, outbox: &Outbox) {
        if let Some(published) = self.published.take() {
            outbox.notify::<PublishDiagnostics>(PublishDiagnosticsParams::new(published.uri, Vec::new(), None));
        }
    }
}
