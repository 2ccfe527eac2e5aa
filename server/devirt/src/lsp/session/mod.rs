//! One project, on a thread of its own: the only writer of its database.
//!
//! Events only note what has changed. The database catches up before a request and when the queue is empty, so a burst
//! of keystrokes is one write. Requests wait in the queue while the project is read: no answer comes from a part of it.

mod backlog;
mod closed_files;
mod documents;
mod fixing;
mod handle;
mod hinting;
mod loading;
mod notices;
mod review;
mod sharpenings;
mod verifying;
mod workers;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, TryRecvError};
use std::time::{Duration, Instant};

use devirt_model::{Change, Database, File};
use devirt_project::{DiskChanges, Settings, Watcher};
use salsa::Database as _;

use super::document::Document;
use super::options::Options;
use super::outbox::Outbox;
use super::places::Addresses;
use super::snapshot::{Readiness, Snapshot, attempt};
use crate::workspace::Workspace;
use backlog::Request;
use closed_files::ClosedFiles;
use documents::Documents;
pub use documents::Role;
pub use handle::{Event, SessionHandle};
use notices::Notices;
use review::Review;
pub use workers::Lane;
use workers::Workers;

/// Sources of this size are checked whole in about a tenth of a second.
const SMALL_PROJECT_BYTES: usize = 2 << 20;
/// A client that offers its configuration and then does not give it holds up the start no longer than this.
const PATIENCE_FOR_OPTIONS: Duration = Duration::from_secs(2);

pub struct Session {
    handle: SessionHandle,
    outbox: Outbox,
    /// The folder or the file by which the project is found, as the client spells it.
    anchor: PathBuf,
    options: Options,
    documents: Documents,
    closed_files: ClosedFiles,
    addresses: Arc<Addresses>,
    /// `None` where the project cannot be opened, as with a fault in its settings.
    index: Option<Index>,
    needs_loading: bool,
    watcher: Option<Watcher>,
    notices: Notices,
    review: Review,
    /// The requests that wait for the backlog.
    postponed: Vec<(Lane, Request)>,
    workers: Workers,
}

struct Index {
    workspace: Workspace,
    /// The project's, but for the choice of what is shown, which changes without a new database.
    settings: Arc<Settings>,
    /// From the disk and from closed documents.
    unapplied: Vec<Change>,
    needs_evidence: bool,
}

impl Session {
    fn new(handle: SessionHandle, anchor: PathBuf, options: Options, outbox: Outbox) -> anyhow::Result<Self> {
        Ok(Self {
            handle,
            notices: Notices::new(outbox.clone()),
            outbox,
            anchor,
            options,
            documents: Documents::default(),
            closed_files: ClosedFiles::default(),
            addresses: Arc::default(),
            index: None,
            needs_loading: true,
            watcher: None,
            review: Review::default(),
            postponed: Vec::new(),
            workers: Workers::new()?,
        })
    }

    fn run(mut self, queue: Receiver<Event>) {
        let mut early = self.await_options(&queue).into_iter();
        loop {
            let event = match early.next().map_or_else(|| queue.try_recv(), Ok) {
                Err(TryRecvError::Empty) => {
                    self.guard(Self::catch_up);
                    match self.advance_review() {
                        Some(delay) => queue.recv_timeout(delay).ok(),
                        None => queue.recv().ok(),
                    }
                }
                received => received.ok(),
            };
            match event {
                Some(Event::End) => return self.end(),
                Some(Event::Document(path, document, role)) => self.track(path, document, role),
                Some(Event::Closed(path)) => self.guard(|session| session.close(&path)),
                Some(Event::Disk(changes)) => self.guard(|session| session.follow_disk(&changes)),
                Some(Event::Options(options)) => self.configure(options),
                Some(Event::Call(work)) => {
                    self.guard(Self::catch_up);
                    self.guard(work);
                }
                None => {}
            }
        }
    }

    /// So that the project is read once, and under the right settings. Gives the events that came meanwhile.
    fn await_options(&mut self, queue: &Receiver<Event>) -> Vec<Event> {
        let (start, mut early) = (Instant::now(), Vec::new());
        while self.options.is_awaited {
            match queue.recv_timeout(PATIENCE_FOR_OPTIONS.saturating_sub(start.elapsed())) {
                Ok(Event::Options(options)) => self.options = options,
                Ok(event) => early.push(event),
                Err(_) => break,
            }
        }
        early
    }

    /// A panic in a write may leave the database half changed, so the project is given up until something changes.
    fn guard(&mut self, step: impl FnOnce(&mut Self)) {
        if let Err(failure) = attempt(|| step(self)) {
            self.fail(failure.to_string());
        }
    }

    fn track(&mut self, path: PathBuf, document: Document, role: Role) {
        self.documents.track(path, document, role, &self.outbox);
    }

    /// The file may have been saved a moment ago, which the watcher has yet to tell.
    fn close(&mut self, path: &Path) {
        let Some(closed) = self.documents.close(path, &self.outbox) else { return };
        Arc::make_mut(&mut self.addresses).open.remove(&closed.path);
        let Some(Index { workspace, unapplied, .. }) = &mut self.index else { return };
        if !workspace.project.is_saved(&closed) {
            unapplied.push(workspace.project.saved_state(&closed.path));
        }
        let on_disk = workspace.project.disk_path(&closed.path);
        self.review.invalidate();
        self.follow_disk(&DiskChanges::Paths([on_disk].into()));
    }

    fn catch_up(&mut self) {
        if std::mem::take(&mut self.needs_loading) {
            self.load();
        }
        let Some(index) = &mut self.index else { return };
        let mut changes = std::mem::take(&mut index.unapplied);
        let is_news = self.documents.overlay(&index.workspace.project, &mut changes, &mut self.addresses);
        if is_news || !changes.is_empty() {
            self.review.invalidate();
        }
        self.write(changes);
        self.load_evidence();
    }

    fn write(&mut self, changes: Vec<Change>) {
        if changes.is_empty() {
            return;
        }
        self.interrupt_postponed();
        let urgent =
            self.can_correct_hints().then(|| Vec::from_iter(self.documents.sources().map(|each| each.path.clone())));
        self.on_database(|database| match urgent {
            Some(urgent) => database.apply_deferring(changes, &urgent),
            None => database.apply(changes),
        });
    }

    fn on_database(&mut self, write: impl FnOnce(&mut Database) + Send) {
        let Some(Index { workspace: Workspace { database, .. }, .. }) = &mut self.index else { return };
        // First, so that the pool is free for the write.
        database.trigger_cancellation();
        self.workers.on_every_core(|| write(database));
    }

    /// Whether a provisional hint is worth sending, and can be taken back.
    fn can_correct_hints(&self) -> bool {
        self.outbox.abilities.refreshes_hints && !self.is_small()
    }

    fn snapshot(&self) -> Option<Snapshot> {
        let Index { workspace, settings, .. } = self.index.as_ref()?;
        Some(Snapshot {
            database: workspace.database.clone(),
            context: workspace.context.clone(),
            settings: Arc::clone(settings),
            addresses: Arc::clone(&self.addresses),
            abilities: self.outbox.abilities,
            readiness: if self.is_small() { Readiness::Settled } else { self.review.readiness() },
        })
    }

    /// Any question about a small project takes moments, so each is answered in full and in its turn.
    fn is_small(&self) -> bool {
        self.index.as_ref().is_some_and(|index| index.workspace.project.size().bytes < SMALL_PROJECT_BYTES)
    }

    /// `None` for anything but a source of the project.
    fn file(&self, path: &Path) -> Option<File> {
        let Workspace { project, database, .. } = &self.index.as_ref()?.workspace;
        database.as_db().file(&project.database_path(path)).filter(|file| file.is_source(database))
    }
}
