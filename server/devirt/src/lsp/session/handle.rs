//! How other threads reach a session: through its one queue, so a request sees exactly the edits sent before it.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock, mpsc};
use std::time::Duration;

use devirt_model::{File, STACK_BYTES};
use devirt_project::DiskChanges;
use salsa::{CancellationToken, Database as _};
use tokio::sync::oneshot;

use super::{Lane, Role, Session};
use crate::lsp::document::Document;
use crate::lsp::options::Options;
use crate::lsp::outbox::Outbox;
use crate::lsp::snapshot::{Failure, Snapshot, attempt};

const LONG_INDEXING: Duration = Duration::from_secs(3);

pub enum Event {
    /// It was opened or edited.
    Document(PathBuf, Document, Role),
    Closed(PathBuf),
    Disk(DiskChanges),
    Options(Options),
    /// Runs once all earlier events are in the database.
    Call(Box<dyn FnOnce(&mut Session) + Send>),
    End,
}

#[derive(Clone)]
pub struct SessionHandle {
    events: mpsc::Sender<Event>,
    pub(super) is_indexing: Arc<AtomicBool>,
}

impl SessionHandle {
    /// For the project that holds `anchor`, a folder or a file.
    pub fn start(anchor: PathBuf, options: Options, outbox: Outbox) -> anyhow::Result<Self> {
        let (events, queue) = mpsc::channel();
        let handle = Self { events, is_indexing: Arc::new(AtomicBool::new(true)) };
        let session = Session::new(handle.clone(), anchor, options, outbox)?;
        std::thread::Builder::new().name("session".into()).stack_size(STACK_BYTES).spawn(move || session.run(queue))?;
        Ok(handle)
    }

    pub fn send(&self, event: Event) {
        let _ = self.events.send(event);
    }

    pub(super) fn post(&self, work: impl FnOnce(&mut Session) + Send + 'static) {
        self.send(Event::Call(Box::new(work)));
    }

    /// Works on the session's own thread, where no edit can interrupt.
    pub async fn call<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Session) -> Option<T> + Send + 'static,
    ) -> Result<Option<T>, Failure> {
        let (reply, outcome) = oneshot::channel();
        self.post(move |session| answer(reply, || work(session)));
        outcome.await.unwrap_or(Ok(None))
    }

    /// Works on a snapshot beside the session. Dropping the future stops the work.
    pub async fn read<T: Send + 'static>(
        &self,
        path: PathBuf,
        lane: Lane,
        work: impl FnOnce(&Snapshot, File) -> Option<T> + Send + 'static,
    ) -> Result<Option<T>, Failure> {
        let (reply, outcome) = oneshot::channel();
        let canceller = CancelOnDrop::default();
        let token = Arc::clone(&canceller.0);
        self.post(move |session| {
            let Some(file) = session.file(&path) else { return };
            let request = move |snapshot: Option<&Snapshot>| match snapshot {
                Some(snapshot) => {
                    token.get_or_init(|| snapshot.database.cancellation_token());
                    answer(reply, || work(snapshot, file));
                }
                None => _ = reply.send(Err(Failure::Interrupted)),
            };
            session.run_request(lane, Box::new(request));
        });
        outcome.await.unwrap_or(Ok(None))
    }

    /// Resolves once the session has nothing left to do or to say.
    pub async fn settled(&self) {
        let (sender, receiver) = oneshot::channel();
        self.post(|session| session.review.waiters.push(sender));
        let _ = receiver.await;
    }

    /// Resolves only if the project is still being read some seconds from now.
    pub async fn indexes_for_long(&self) {
        tokio::time::sleep(LONG_INDEXING).await;
        if !self.is_indexing.load(Ordering::Relaxed) {
            std::future::pending().await
        }
    }
}

/// Work that was cancelled while it waited is never begun.
fn answer<T>(reply: oneshot::Sender<Result<T, Failure>>, work: impl FnOnce() -> T) {
    if !reply.is_closed() {
        let _ = reply.send(attempt(work));
    }
}

#[derive(Default)]
struct CancelOnDrop(Arc<OnceLock<CancellationToken>>);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.get().inspect(|token| token.cancel());
    }
}

#[cfg(test)]
mod tests {
    use futures::FutureExt;
    use tower_lsp::LspService;

    use super::*;
    use crate::lsp::capabilities::Abilities;
    use crate::lsp::server::Server;

    /// Large, so that its requests run beside the session.
    fn large_project() -> (tempfile::TempDir, PathBuf, SessionHandle) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.cpp");
        std::fs::write(&path, " ".repeat(3 << 20)).unwrap();
        let (service, _) = LspService::new(Server::new);
        let outbox = Outbox::new(service.inner().client.clone(), Abilities::default());
        let session = SessionHandle::start(folder.path().to_owned(), Options::default(), outbox).unwrap();
        (folder, path, session)
    }

    #[tokio::test]
    async fn a_panic_costs_one_request() {
        let (_folder, path, session) = large_project();
        let panicked = Err::<Option<()>, _>(Failure::Panicked("oops".to_owned()));
        assert_eq!(session.call(|_| panic!("oops")).await, panicked);
        for lane in [Lane::Quick, Lane::WholeProject] {
            assert_eq!(session.read(path.clone(), lane, |_, _| panic!("oops")).await, panicked);
            assert_eq!(session.read(path.clone(), lane, |_, _| Some(1)).await, Ok(Some(1)));
        }
    }

    #[tokio::test]
    async fn dropping_a_request_stops_its_queries() {
        let (_folder, path, session) = large_project();
        let (alive, life) = mpsc::channel();
        let mut request = Box::pin(session.read(path, Lane::Quick, move |snapshot, file| -> Option<()> {
            alive.send(()).unwrap();
            loop {
                file.lines(&snapshot.database);
            }
        }));
        assert!((&mut request).now_or_never().is_none());
        life.recv().unwrap();
        drop(request);
        assert_eq!(life.recv_timeout(Duration::from_secs(60)), Err(mpsc::RecvTimeoutError::Disconnected));
    }
}
