//! Reads a session's project, and follows its disk and its settings.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Instant;

use anyhow::Result;
use devirt_analysis::counted;
use devirt_project::{DiskChanges, Project, RealPath, Update, Watcher};
use salsa::Database as _;
use tower_lsp::lsp_types::MessageType;

use super::notices::Topic;
use super::{Event, Index, Session};
use crate::lsp::features::report;
use crate::lsp::options::Options;
use crate::lsp::outbox::{State, Status};
use crate::lsp::places::Addresses;
use crate::workspace::{FRONT_ENDS, Workspace};

impl Session {
    pub(super) fn load(&mut self) {
        let is_reload = !self.addresses.root.as_os_str().is_empty();
        self.unload();
        self.handle.is_indexing.store(true, Ordering::Relaxed);
        match self.read_project() {
            Ok(index) => {
                self.index = Some(index);
                self.notices.forget_failure();
                self.report_ready();
                self.handle.is_indexing.store(false, Ordering::Relaxed);
                if is_reload {
                    self.outbox.refresh_hints();
                }
            }
            Err(error) => self.fail(format!("{error:#}")),
        }
    }

    fn read_project(&mut self) -> Result<Index> {
        let started = Instant::now();
        self.locate()?;
        self.report(State::Indexing, String::new());
        let progress = self.outbox.progress(format!("Indexing {}", self.name()));
        // Before the files are listed, so that no change is missed, and a fault in the settings is seen mended.
        let handle = self.handle.clone();
        let watching = Watcher::start(&self.anchor, move |changes| handle.send(Event::Disk(changes)));
        // Where the root has just gone, the last watcher stays and sees it come back.
        let watcher = self.watcher.insert(watching?);
        let failure = watcher.failure();
        self.tell_unwatched(failure);

        let overrides = self.options.for_analysis()?;
        let (anchor, watcher) = (&self.anchor, &mut self.watcher);
        let workspace = self.workers.on_every_core(|| {
            let mut workspace = Workspace::open(anchor, overrides)?;
            watcher.iter_mut().for_each(|watcher| workspace.project.watch_outside(watcher));
            workspace.load(&|done, total| progress.report(done, total));
            anyhow::Ok(workspace)
        })?;
        self.notices.tell(Topic::Files, workspace.project.messages());
        self.notices.tell(Topic::Baseline, Vec::from_iter(workspace.baseline_fault.clone()));
        let settings = Arc::new(self.options.applied_to_display(workspace.project.settings()));
        let needs_evidence = settings.evidence_files().next().is_some();
        let (files, root) = (counted(workspace.project.size().files, "file"), self.addresses.root.display());
        self.outbox.log(MessageType::INFO, format!("read {files} of {root} in {:.2?}", started.elapsed()));
        Ok(Index { workspace, settings, unapplied: Vec::new(), needs_evidence })
    }

    /// Once the database is up to date, as evidence is placed in its files.
    pub(super) fn load_evidence(&mut self) {
        let Some(index) = self.index.as_mut().filter(|index| index.needs_evidence) else { return };
        index.needs_evidence = false;
        index.workspace.database.trigger_cancellation();
        let (warnings, errors) = self.workers.on_every_core(|| index.workspace.load_evidence());
        self.notices.tell(Topic::Evidence, [errors, warnings].concat());
        self.review.invalidate();
        self.outbox.refresh_hints();
    }

    pub fn report_order(&self) -> Option<report::Order> {
        Some(report::Order {
            anchor: self.anchor.clone(),
            overrides: self.options.settings().ok()?,
            open_documents: self.documents.sources().cloned().collect(),
            outbox: self.outbox.clone(),
        })
    }

    fn locate(&mut self) -> Result<()> {
        // A lone file may be deleted while its neighbours are still open.
        let (_, last_folder) = &self.addresses.alias;
        if !self.anchor.exists() && self.anchor != *last_folder {
            let mut open = self.documents.at_home().map(|(path, _)| path);
            self.anchor = open.find(|path| path.exists()).unwrap_or(&self.anchor).clone();
        }
        let folder = Some(&*self.anchor).filter(|anchor| anchor.is_dir()).or(self.anchor.parent());
        let alias = folder.map(|folder| (RealPath::of(folder).into(), folder.to_owned())).unwrap_or_default();
        self.addresses = Arc::new(Addresses { root: Project::root_of(&self.anchor)?, alias, ..Addresses::default() });
        Ok(())
    }

    pub(super) fn follow_disk(&mut self, changes: &DiskChanges) {
        if let Some(watcher) = &self.watcher {
            self.tell_unwatched(watcher.failure());
        }
        let Some(index) = self.index.as_mut().filter(|_| !self.needs_loading) else {
            self.needs_loading = true;
            return;
        };
        let project = &mut index.workspace.project;
        // The pool may be busy with the whole project, and most events turn out to change nothing.
        tracing::debug!(?changes, "the disk has changed");
        let Update::Files(changed) = project.update(changes, FRONT_ENDS.cpp.reader) else {
            tracing::info!(
                "the root, the settings, the compile commands or the class path have changed: starting over"
            );
            self.needs_loading = true;
            return;
        };
        self.watcher.iter_mut().for_each(|watcher| project.watch_outside(watcher));
        index.needs_evidence |= project.settings().evidence_files().any(|path| changes.may_touch(path));
        self.notices.tell(Topic::Files, project.messages());
        self.documents.mark_all_dirty();
        if !changed.is_empty() {
            self.review.note_disk_changes(changed.len());
            index.unapplied.extend(changed);
        }
    }

    fn tell_unwatched(&mut self, failure: Option<String>) {
        let notice = |reason| format!("changes made outside the editor go unnoticed until a restart: {reason}");
        self.notices.tell(Topic::Watching, Vec::from_iter(failure.map(notice)));
    }

    pub(super) fn configure(&mut self, options: Options) {
        let is_same_project = options.for_analysis().is_ok_and(|new| Some(new) == self.options.for_analysis().ok());
        match &mut self.index {
            Some(index) if is_same_project => {
                index.settings = Arc::new(options.applied_to_display(index.workspace.project.settings()));
            }
            _ => self.needs_loading = true,
        }
        self.options = options;
        self.review.invalidate();
    }

    /// Settings that cannot be read might have opened a class, so nothing is claimed without them.
    pub(super) fn fail(&mut self, reason: String) {
        self.unload();
        self.handle.is_indexing.store(false, Ordering::Relaxed);
        self.notices.tell_failure(&reason);
        self.report(State::Failed, reason);
        self.withdraw();
    }

    pub(super) fn end(mut self) {
        self.unload();
        self.report(State::Closed, String::new());
        self.withdraw();
    }

    fn withdraw(&mut self) {
        self.documents.withdraw_all(&self.outbox);
        self.closed_files.publish(Vec::new(), &self.addresses, &self.outbox);
        self.outbox.refresh_hints();
        self.outbox.refresh_lenses();
    }

    fn unload(&mut self) {
        self.interrupt_postponed();
        if let Some(mut index) = self.index.take() {
            index.workspace.database.trigger_cancellation();
        }
        self.documents.start_over();
        self.review.start_over();
        self.notices.start_over();
    }

    pub(super) fn report_ready(&self) {
        self.index
            .iter()
            .for_each(|index| self.report(State::Ready, counted(index.workspace.project.size().files, "file")));
    }

    fn report(&self, state: State, detail: String) {
        let root = self.addresses.root.display().to_string();
        self.outbox.status(Status { root, state, detail, notices: self.notices.standing() });
    }

    pub(super) fn name(&self) -> impl std::fmt::Display {
        self.addresses.root.file_name().map_or(&*self.addresses.root, Path::new).display()
    }
}
