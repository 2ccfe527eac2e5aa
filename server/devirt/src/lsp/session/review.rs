//! What runs behind the hints once typing pauses: whether the hints on show still hold, and the findings.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use devirt_analysis::{catch_up, prepare};
use devirt_model::{File, guarded};
use tokio::sync::oneshot;
use tower_lsp::lsp_types::{Diagnostic, MessageType};

use super::notices::Topic;
use super::{Lane, Session};
use crate::lsp::features::{diagnostics, findings};
use crate::lsp::outbox::{Outbox, Progress};
use crate::lsp::snapshot::{Failure, Readiness, Snapshot, attempt};

/// Longer than the gap between most keystrokes, so what a half-typed word does to other files is seldom shown.
const PAUSE: Duration = Duration::from_millis(200);
/// A keystroke waits for one step, of about 5 ms.
const BACKLOG_STEP_BYTES: usize = 256 << 10;
/// After a change to so many, as in a branch switch, the findings take long enough to show progress.
const MANY_FILES: usize = 50;

#[derive(Default)]
pub struct Review {
    /// Counts the changes. A result from before the last one is dropped.
    pub revision: u64,
    last_change: Option<Instant>,
    pub hints: Pass,
    findings: Pass,
    /// Those of the files that are not open, which wait for the others.
    other_findings: Pass,
    /// Every body has been read once.
    is_prepared: bool,
    /// They depend on the disk alone: a half-typed import is no missing package.
    has_told_notices: bool,
    progress: Option<Arc<Progress>>,
    /// They are told when nothing is left to do, and no pause is waited for meanwhile.
    pub waiters: Vec<oneshot::Sender<()>>,
}

#[derive(Default)]
pub struct Pass {
    pub is_due: bool,
    is_running: bool,
}

struct Findings {
    by_document: Vec<(PathBuf, Vec<Diagnostic>)>,
    notices: Option<Vec<String>>,
    has_prepared: bool,
}

impl Review {
    pub fn invalidate(&mut self) {
        self.revision += 1;
        self.last_change = Some(Instant::now());
        (self.hints.is_due, self.findings.is_due, self.other_findings.is_due) = (true, true, true);
    }

    pub fn start_over(&mut self) {
        self.invalidate();
        (self.is_prepared, self.has_told_notices, self.progress) = (false, false, None);
    }

    pub fn note_disk_changes(&mut self, count: usize) {
        self.has_told_notices = false;
        self.is_prepared &= count < MANY_FILES;
    }

    pub fn readiness(&self) -> Readiness {
        match self.is_prepared {
            false => Readiness::Cold,
            true if self.findings.is_done() => Readiness::Settled,
            true => Readiness::Warm,
        }
    }
}

impl Pass {
    fn can_start(&self) -> bool {
        self.is_due && !self.is_running
    }

    fn is_done(&self) -> bool {
        !self.is_due && !self.is_running
    }
}

impl Session {
    /// Starts what is due, or tells how much longer the pause must last.
    pub(super) fn advance_review(&mut self) -> Option<Duration> {
        let review = &self.review;
        if review.hints.can_start() || review.findings.can_start() || self.has_backlog() {
            let rest = review.last_change.and_then(|change| PAUSE.checked_sub(change.elapsed()));
            if rest.is_some() && review.waiters.is_empty() {
                return rest;
            }
        }
        if self.has_backlog() {
            self.guard(|session| session.work_off_backlog(BACKLOG_STEP_BYTES));
            return Some(Duration::ZERO);
        }
        self.release_postponed();
        if self.review.hints.can_start() {
            let job = self.hint_review();
            self.start_pass(|review| &mut review.hints, Lane::Quick, job, Self::finish_hint_review);
        }
        if self.review.findings.can_start() {
            let job = self.findings_job();
            self.start_pass(|review| &mut review.findings, Lane::WholeProject, job, Self::publish);
        }
        if self.review.findings.is_done() && self.review.other_findings.can_start() {
            self.review_closed_files();
        }
        if [&self.review.hints, &self.review.findings, &self.review.other_findings].into_iter().all(Pass::is_done) {
            self.review.waiters.drain(..).for_each(|waiter| self.outbox.confirm(waiter));
        }
        None
    }

    fn shows_whole_project(&self) -> bool {
        self.index.as_ref().is_some_and(|index| index.settings.shows_whole_project())
    }

    fn review_closed_files(&mut self) {
        let publish: fn(&mut Self, _) =
            |session, all| session.closed_files.publish(all, &session.addresses, &session.outbox);
        if self.shows_whole_project() {
            self.start_pass(|review| &mut review.other_findings, Lane::WholeProject, findings::of_project, publish);
        } else {
            self.review.other_findings.is_due = false;
            publish(self, Vec::new());
        }
    }

    fn start_pass<T: Send + 'static>(
        &mut self,
        pass: fn(&mut Review) -> &mut Pass,
        lane: Lane,
        job: impl FnOnce(&Snapshot) -> T + Send + 'static,
        finish: fn(&mut Self, T),
    ) {
        let (snapshot, handle, revision) = (self.snapshot(), self.handle.clone(), self.review.revision);
        *pass(&mut self.review) = Pass { is_due: false, is_running: snapshot.is_some() };
        let Some(snapshot) = snapshot else { return };
        self.workers.spawn(lane, snapshot, move |snapshot| {
            let outcome = attempt(|| job(snapshot));
            handle.post(move |session| {
                pass(&mut session.review).is_running = false;
                match outcome {
                    Ok(result) if revision == session.review.revision => finish(session, result),
                    Err(failure @ Failure::Panicked(_)) => session.outbox.log(MessageType::ERROR, failure.to_string()),
                    _ => {}
                }
            });
        });
    }

    /// With nothing to show, the whole project is not worth reading. A panic costs only the findings that it touches.
    fn findings_job(&mut self) -> impl FnOnce(&Snapshot) -> Findings + use<> {
        let files = Vec::from_iter(self.documents.at_home().map(|(path, _)| (path.clone(), self.file(path))));
        let is_wanted = files.iter().any(|(_, file)| file.is_some()) || self.shows_whole_project();
        let (prepares, wants_notices) =
            (is_wanted && !self.review.is_prepared, is_wanted && !self.review.has_told_notices);
        if !prepares {
            self.review.progress = None;
        } else if self.review.progress.is_none() && !self.is_small() {
            self.review.progress = Some(Arc::new(self.outbox.progress(format!("Checking {}", self.name()))));
        }
        let (progress, outbox) = (self.review.progress.clone(), self.outbox.clone());
        move |snapshot| {
            if prepares {
                let report = |done, total| progress.iter().for_each(|bar| bar.report(done, total));
                or_nothing(&outbox, || prepare(&snapshot.database, &report));
            } else if is_wanted {
                or_nothing(&outbox, || catch_up(&snapshot.database));
            }
            let diagnose = |file: Option<File>| or_nothing(&outbox, || Some(diagnostics::of(snapshot, file?)));
            Findings {
                by_document: files.into_iter().map(|(path, file)| (path, diagnose(file).unwrap_or_default())).collect(),
                notices: wants_notices.then(|| or_nothing(&outbox, || snapshot.analysis().notices())),
                has_prepared: prepares,
            }
        }
    }

    fn publish(&mut self, Findings { by_document, notices, has_prepared }: Findings) {
        self.review.progress = None;
        self.review.is_prepared |= has_prepared;
        if let Some(notices) = notices {
            self.review.has_told_notices = true;
            self.notices.tell(Topic::Analysis, notices);
            self.report_ready();
        }
        if !by_document.is_empty() {
            self.outbox.refresh_lenses();
        }
        self.closed_files.withdraw_opened(&self.addresses, &self.outbox);
        for (path, diagnostics) in by_document {
            if let Some(open) = self.documents.get_mut(&path) {
                open.publish(diagnostics, &self.outbox);
            }
        }
    }
}

fn or_nothing<T: Default>(outbox: &Outbox, work: impl FnOnce() -> T) -> T {
    guarded(work)
        .map_err(|panic| outbox.log(MessageType::ERROR, Failure::Panicked(panic).to_string()))
        .unwrap_or_default()
}
