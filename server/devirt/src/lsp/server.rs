//! The protocol's methods. Each queues its work with a session before its first `await`, which keeps their order.

use std::path::PathBuf;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use devirt_model::File;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tower_lsp::jsonrpc::{Error, ErrorCode, Result};
use tower_lsp::lsp_types::*;
use tower_lsp::{Client, ClientSocket, LanguageServer, LspService};

use super::capabilities::{self, Abilities};
use super::features::{actions, findings, fix_all, hover, lenses, related, report};
use super::options::{Options, SECTION};
use super::outbox::Outbox;
use super::parent;
use super::router::{Router, path_of};
use super::session::{Lane, SessionHandle};
use super::snapshot::{Failure, Snapshot};

/// The transport gives `textDocument/inlayHint` this name. Its result is JSON already, which passes through tower-lsp as
/// a string.
pub const HINTS_AS_JSON: &str = "devirt/hintsAsJson";
const REQUEST_FAILED: i64 = -32803;

pub struct Server {
    pub client: Client,
    router: OnceLock<Mutex<Router>>,
    /// How often the client has sent its settings. They outdate the answer to an earlier question.
    settings_sent: AtomicU32,
}

pub fn service() -> (LspService<Server>, ClientSocket) {
    LspService::build(Server::new)
        .custom_method(HINTS_AS_JSON, Server::hints)
        .custom_method("devirt/sync", Server::sync)
        .custom_method("devirt/verify", Server::verify)
        .finish()
}

#[tower_lsp::async_trait]
impl LanguageServer for Server {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        params.process_id.into_iter().for_each(parent::exit_with);
        let abilities = Abilities::of(&params.capabilities);
        let initial = params.initialization_options.unwrap_or_default();
        let initial = initial.get(SECTION).cloned().unwrap_or(initial);
        let options = Options { initial, configured: Value::Null, is_awaited: abilities.gives_configuration };
        let folders = params.workspace_folders.into_iter().flatten().map(|folder| folder.uri).chain(params.root_uri);
        let outbox = Outbox::new(self.client.clone(), abilities);
        self.router.get_or_init(|| Mutex::new(Router::new(outbox, options, folders)));
        Ok(InitializeResult {
            capabilities: capabilities::of_server(abilities.encoding),
            server_info: Some(ServerInfo { name: "devirt".into(), version: Some(env!("CARGO_PKG_VERSION").into()) }),
        })
    }

    async fn initialized(&self, _: InitializedParams) {
        self.router().reassign();
        self.ask_for_configuration().await;
    }

    async fn shutdown(&self) -> Result<()> {
        Ok(())
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        self.router().open(params.text_document);
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        self.router().change(params);
    }

    async fn did_save(&self, params: DidSaveTextDocumentParams) {
        self.router().save(&params.text_document.uri);
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        self.router().close(&params.text_document.uri);
    }

    async fn did_change_watched_files(&self, params: DidChangeWatchedFilesParams) {
        self.router().change_on_disk(params.changes.iter().map(|change| &change.uri));
    }

    async fn did_change_workspace_folders(&self, params: DidChangeWorkspaceFoldersParams) {
        self.router().change_folders(&params.event.added, &params.event.removed);
    }

    /// Some clients send the settings, and others only that they have changed.
    async fn did_change_configuration(&self, params: DidChangeConfigurationParams) {
        match params.settings.get(SECTION) {
            Some(configured) => {
                self.settings_sent.fetch_add(1, Ordering::Relaxed);
                self.router().configure(Some(configured.clone()));
            }
            None => self.ask_for_configuration().await,
        }
    }

    async fn code_lens(&self, params: CodeLensParams) -> Result<Option<Vec<CodeLens>>> {
        self.read(&params.text_document.uri, Lane::Quick, |snapshot, file| Some(lenses::of(snapshot, file))).await
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        let TextDocumentPositionParams { text_document, position } = params.text_document_position_params;
        self.glance(&text_document.uri, move |snapshot, file| hover::at(snapshot, file, position)).await
    }

    async fn goto_implementation(&self, params: GotoDefinitionParams) -> Result<Option<GotoDefinitionResponse>> {
        let TextDocumentPositionParams { text_document, position } = params.text_document_position_params;
        let find = move |snapshot: &Snapshot, file| related::implementations(snapshot, file, position);
        Ok(self.glance(&text_document.uri, find).await?.map(GotoDefinitionResponse::Array))
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        let uri = params.text_document.uri.clone();
        if fix_all::is_asked_for(&params.context) {
            return Ok(self.fix_all(&uri).await?.map(|edit| vec![fix_all::action_with(edit)]));
        }
        self.glance(&uri, move |snapshot, file| Some(actions::at(snapshot, file, &params))).await
    }

    async fn execute_command(&self, params: ExecuteCommandParams) -> Result<Option<Value>> {
        match params.command.as_str() {
            fix_all::COMMAND => {
                let (uri,) = arguments(params.arguments)?;
                let Some(edit) = self.fix_all(&uri).await? else { return Ok(Some(json!(false))) };
                let params = ApplyWorkspaceEditParams { label: Some(fix_all::TITLE.into()), edit };
                let answer = self.router().outbox().request::<request::ApplyWorkspaceEdit>(params);
                Ok(Some(json!(answer.await.is_ok_and(|answer| answer.applied))))
            }
            related::COMMAND => {
                let (uri, position, relation) = arguments(params.arguments)?;
                let find = move |snapshot: &Snapshot, file| related::at(snapshot, file, position, relation);
                Ok(Some(json!(self.read(&uri, Lane::Quick, find).await?.unwrap_or_default())))
            }
            findings::COMMAND => {
                let (uri,) = arguments(params.arguments)?;
                Ok(Some(json!(self.read(&uri, Lane::WholeProject, findings::list).await?.unwrap_or_default())))
            }
            report::COMMAND => {
                let written = report::write(self.report_order(params.arguments).await?).await;
                Ok(Some(json!(written.map_err(|error| failed(format!("{error:#}")))?)))
            }
            report::ROOT_COMMAND => {
                let root = report::root(&self.report_order(params.arguments).await?.anchor);
                Ok(Some(json!(root.map_err(|error| failed(format!("{error:#}")))?)))
            }
            unknown => Err(Error::invalid_params(format!("there is no command `{unknown}`"))),
        }
    }
}

impl Server {
    pub fn new(client: Client) -> Self {
        Self { client, router: OnceLock::new(), settings_sent: AtomicU32::new(0) }
    }

    async fn hints(&self, params: InlayHintParams) -> Result<Option<String>> {
        let Some((session, path)) = self.session_of(&params.text_document.uri) else { return Ok(None) };
        session.call(move |session| session.hints(&path, params.range)).await.map_err(error_of)
    }

    async fn ask_for_configuration(&self) {
        let outbox = self.router().outbox().clone();
        if outbox.abilities.gives_configuration {
            let items = vec![ConfigurationItem { scope_uri: None, section: Some(SECTION.into()) }];
            let sent_before = self.settings_sent.load(Ordering::Relaxed);
            let answer = outbox.request::<request::WorkspaceConfiguration>(ConfigurationParams { items }).await;
            if self.settings_sent.load(Ordering::Relaxed) == sent_before {
                self.router().configure(answer.into_iter().flatten().next());
            }
        }
    }

    /// Answers once every project has been read and all that follows from the messages so far has been sent.
    async fn sync(&self) -> Result<()> {
        let sessions = self.router().sessions();
        futures::future::join_all(sessions.iter().map(SessionHandle::settled)).await;
        Ok(())
    }

    /// Gives each way in which a project differs from what a fresh start makes of it.
    async fn verify(&self) -> Result<Vec<String>> {
        let (sessions, mut differences) = (self.router().sessions(), Vec::new());
        for session in sessions {
            differences
                .extend(session.call(|session| Some(session.verify())).await.map_err(error_of)?.into_iter().flatten());
        }
        Ok(differences)
    }

    /// Starts again if another file's edit interrupts it. An edit of its own file makes the question void.
    async fn read<T: Send + 'static>(
        &self,
        uri: &Url,
        lane: Lane,
        work: impl Fn(&Snapshot, File) -> Option<T> + Send + Sync + 'static,
    ) -> Result<Option<T>> {
        let Some((session, path)) = self.session_of(uri) else { return Ok(None) };
        let (version, work) = (self.router().version_of(&path), Arc::new(work));
        loop {
            let work = Arc::clone(&work);
            match session.read(path.clone(), lane, move |snapshot, file| work(snapshot, file)).await {
                Err(Failure::Interrupted) if self.router().version_of(&path) == version => {}
                outcome => return outcome.map_err(error_of),
            }
        }
    }

    /// For what an editor merges with the answers of other servers, which must not wait for a long indexing.
    async fn glance<T: Send + 'static>(
        &self,
        uri: &Url,
        work: impl Fn(&Snapshot, File) -> Option<T> + Send + Sync + 'static,
    ) -> Result<Option<T>> {
        let Some((session, _)) = self.session_of(uri) else { return Ok(None) };
        tokio::select! {
            biased;
            answer = self.read(uri, Lane::Quick, work) => answer,
            () = session.indexes_for_long() => Ok(None),
        }
    }

    /// The first step reads the whole project beside the hints, so that the second, which holds them up, is short.
    async fn fix_all(&self, uri: &Url) -> Result<Option<WorkspaceEdit>> {
        let has_work =
            self.read(uri, Lane::WholeProject, |snapshot, file| fix_all::has_work(snapshot, file).then_some(()));
        let Some(((), (session, path))) = has_work.await?.zip(self.session_of(uri)) else { return Ok(None) };
        session.call(move |session| session.safe_fixes(&path)).await.map_err(error_of)
    }

    /// Of the project that holds a file or a folder. Given neither, of the first.
    async fn report_order(&self, uris: Vec<Value>) -> Result<report::Order> {
        let session = match arguments::<Vec<Url>>(uris)?.first() {
            Some(uri) => self.session_of(uri).map(|(session, _)| session),
            None => self.router().sessions().into_iter().next(),
        };
        let session = session.ok_or_else(|| failed("no project is open".to_owned()))?;
        let order = session.call(|session| session.report_order()).await.map_err(error_of)?;
        order.ok_or_else(|| failed("the project could not be read".to_owned()))
    }

    fn session_of(&self, uri: &Url) -> Option<(SessionHandle, PathBuf)> {
        let path = path_of(uri)?;
        Some((self.router().session_of(&path)?, path))
    }

    fn router(&self) -> MutexGuard<'_, Router> {
        let router = self.router.get().expect("tower-lsp lets no message through before `initialize`");
        router.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn arguments<T: DeserializeOwned>(arguments: Vec<Value>) -> Result<T> {
    serde_json::from_value(Value::Array(arguments)).map_err(|error| Error::invalid_params(error.to_string()))
}

fn error_of(failure: Failure) -> Error {
    match failure {
        Failure::Interrupted => Error::content_modified(),
        Failure::Panicked(_) => Error { message: failure.to_string().into(), ..Error::internal_error() },
    }
}

fn failed(message: String) -> Error {
    Error { code: ErrorCode::ServerError(REQUEST_FAILED), message: message.into(), data: None }
}
