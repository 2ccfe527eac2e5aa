//! The files that a changed macro affects, which may be thousands, and the requests that wait for them.
//!
//! They are read once typing pauses, a few at a time. Only hints are given meanwhile, since those can be taken back.

use super::{Lane, Session};
use crate::lsp::snapshot::Snapshot;

/// It gets no snapshot if an edit has overtaken it.
pub type Request = Box<dyn FnOnce(Option<&Snapshot>) + Send>;

impl Session {
    pub(super) fn has_backlog(&self) -> bool {
        self.index.as_ref().is_some_and(|index| index.workspace.database.has_outdated())
    }

    pub(super) fn work_off_backlog(&mut self, bytes: usize) {
        if self.has_backlog() {
            self.on_database(|database| database.read_outdated(bytes));
        }
    }

    pub(super) fn run_request(&mut self, lane: Lane, request: Request) {
        if self.has_backlog() {
            return self.postponed.push((lane, request));
        }
        let Some(snapshot) = self.snapshot() else { return };
        if self.is_small() && lane == Lane::Quick {
            request(Some(&snapshot));
        } else {
            self.workers.spawn(lane, snapshot, |snapshot| request(Some(snapshot)));
        }
    }

    pub(super) fn release_postponed(&mut self) {
        for (lane, request) in std::mem::take(&mut self.postponed) {
            self.run_request(lane, request);
        }
    }

    /// Their positions and files are those of before a write.
    pub(super) fn interrupt_postponed(&mut self) {
        self.postponed.drain(..).for_each(|(_, request)| request(None));
    }
}
