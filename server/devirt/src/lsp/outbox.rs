//! What the server says unasked. Any thread may send, none waits, and the order is kept.

use std::sync::atomic::{AtomicU32, Ordering};

use futures::FutureExt;
use futures::future::BoxFuture;
use serde::{Deserialize, Serialize};
use tokio::sync::{mpsc, oneshot};
use tower_lsp::Client;
use tower_lsp::lsp_types::notification::{self, Notification};
use tower_lsp::lsp_types::request::{self, Request};
use tower_lsp::lsp_types::*;

use super::capabilities::Abilities;

#[derive(Clone)]
pub struct Outbox {
    pub abilities: Abilities,
    client: Client,
    queue: mpsc::UnboundedSender<BoxFuture<'static, ()>>,
}

impl Outbox {
    pub fn new(client: Client, abilities: Abilities) -> Self {
        let (queue, mut receiver) = mpsc::unbounded_channel::<BoxFuture<()>>();
        tokio::spawn(async move {
            while let Some(sending) = receiver.recv().await {
                sending.await;
            }
        });
        Self { abilities, client, queue }
    }

    pub fn notify<N: Notification<Params: Send> + 'static>(&self, params: N::Params) {
        let client = self.client.clone();
        self.enqueue(async move { client.send_notification::<N>(params).await });
    }

    /// The answer may be ignored. tower-lsp panics at a reply that nobody awaits, so a task of its own always does.
    pub fn request<R>(&self, params: R::Params) -> oneshot::Receiver<R::Result>
    where
        R: Request<Params: Send, Result: Send> + 'static,
    {
        let (client, (sender, answer)) = (self.client.clone(), oneshot::channel());
        let mut asking = Box::pin(async move {
            if let Ok(result) = client.send_request::<R>(params).await {
                let _ = sender.send(result);
            }
        });
        self.enqueue(async move {
            // The first poll sends it, in its turn.
            if (&mut asking).now_or_never().is_none() {
                tokio::spawn(asking);
            }
        });
        answer
    }

    /// Fires once all that came before has been sent.
    pub fn confirm(&self, sender: oneshot::Sender<()>) {
        self.enqueue(async move { _ = sender.send(()) });
    }

    /// Editors do not say whose message it is.
    pub fn show(&self, typ: MessageType, message: String) {
        let message = format!("devirt: {message}");
        self.notify::<notification::ShowMessage>(ShowMessageParams { typ, message });
    }

    pub fn log(&self, typ: MessageType, message: String) {
        self.notify::<notification::LogMessage>(LogMessageParams { typ, message });
    }

    pub fn refresh_hints(&self) {
        if self.abilities.refreshes_hints {
            self.request::<request::InlayHintRefreshRequest>(());
        }
    }

    pub fn refresh_lenses(&self) {
        if self.abilities.refreshes_lenses {
            self.request::<request::CodeLensRefresh>(());
        }
    }

    pub fn status(&self, status: Status) {
        if self.abilities.shows_status {
            self.notify::<Status>(status);
        }
    }

    pub fn progress(&self, title: String) -> Progress {
        static LAST_TOKEN: AtomicU32 = AtomicU32::new(0);
        let (steps, mut receiver) = mpsc::unbounded_channel();
        if self.abilities.shows_progress {
            let token = ProgressToken::String(format!("devirt/{}", LAST_TOKEN.fetch_add(1, Ordering::Relaxed)));
            let created =
                self.request::<request::WorkDoneProgressCreate>(WorkDoneProgressCreateParams { token: token.clone() });
            let outbox = self.clone();
            let relay = async move {
                let send = |step| {
                    let params = ProgressParams { token: token.clone(), value: ProgressParamsValue::WorkDone(step) };
                    outbox.notify::<notification::Progress>(params);
                };
                let Ok(()) = created.await else { return };
                send(WorkDoneProgress::Begin(WorkDoneProgressBegin {
                    title,
                    percentage: Some(0),
                    ..Default::default()
                }));
                while let Some(report) = receiver.recv().await {
                    send(WorkDoneProgress::Report(report));
                }
                send(WorkDoneProgress::End(WorkDoneProgressEnd::default()));
            };
            self.enqueue(async move { _ = tokio::spawn(relay) });
        }
        Progress { steps, percentage: AtomicU32::new(0) }
    }

    fn enqueue(&self, sending: impl Future<Output = ()> + Send + 'static) {
        let _ = self.queue.send(sending.boxed());
    }
}

/// A progress bar in the editor, which ends when this is dropped.
pub struct Progress {
    steps: mpsc::UnboundedSender<WorkDoneProgressReport>,
    percentage: AtomicU32,
}

impl Progress {
    pub fn report(&self, done: usize, total: usize) {
        let percentage = (100 * done / total.max(1)) as u32 / 5 * 5;
        if self.percentage.fetch_max(percentage, Ordering::Relaxed) < percentage {
            let message = Some(format!("{done}/{total} files"));
            let _ =
                self.steps.send(WorkDoneProgressReport { cancellable: None, message, percentage: Some(percentage) });
        }
    }
}

/// How one project stands, for a status bar or a health check.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Status {
    pub root: String,
    pub state: State,
    /// How many files were read, or why none was.
    pub detail: String,
    pub notices: Vec<String>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    Indexing,
    Ready,
    Failed,
    Closed,
}

impl Notification for Status {
    type Params = Self;
    const METHOD: &'static str = "devirt/status";
}
