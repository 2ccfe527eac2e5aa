//! Keeps the open documents, and a session for each project that the editor has a folder or a file of.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use devirt_project::{DiskChanges, Project, RealPath};
use serde_json::Value;
use tower_lsp::lsp_types::{DidChangeTextDocumentParams, MessageType, TextDocumentItem, Url, WorkspaceFolder};

use super::document::Document;
use super::options::Options;
use super::outbox::Outbox;
use super::session::{Event, Role, SessionHandle};

pub struct Router {
    outbox: Outbox,
    options: Options,
    folders: Vec<Folder>,
    /// By path, since two spellings of a URI can name one file.
    documents: BTreeMap<PathBuf, Routed>,
    sessions: BTreeMap<Home, SessionHandle>,
}

struct Folder {
    path: PathBuf,
    root: PathBuf,
}

struct Routed {
    document: Document,
    home: Option<Home>,
}

/// Names the session that answers for a file, by its project's root.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Home {
    Folder(PathBuf),
    /// The file is in none of the editor's folders.
    Lone(PathBuf),
}

impl Router {
    pub fn new(outbox: Outbox, options: Options, folders: impl Iterator<Item = Url>) -> Self {
        let folders = folders.filter_map(|uri| Folder::at(&uri)).collect();
        Self { outbox, options, folders, documents: BTreeMap::new(), sessions: BTreeMap::new() }
    }

    pub fn outbox(&self) -> &Outbox {
        &self.outbox
    }

    pub fn open(&mut self, TextDocumentItem { uri, version, text, .. }: TextDocumentItem) {
        let Some(path) = path_of(&uri).filter(|path| !path.is_dir()) else { return };
        let home = self.settle(&path);
        self.documents.insert(path.clone(), Routed { document: Document { uri, version, text: text.into() }, home });
        self.share(&path);
    }

    pub fn change(
        &mut self,
        DidChangeTextDocumentParams { text_document, content_changes }: DidChangeTextDocumentParams,
    ) {
        let Some(path) = path_of(&text_document.uri) else { return };
        let Some(Routed { document, .. }) = self.documents.get_mut(&path) else { return };
        document.version = text_document.version;
        for change in content_changes {
            document.edit(change, self.outbox.abilities.encoding);
        }
        self.share(&path);
    }

    /// A new file outside the folders has no project until it is first saved.
    pub fn save(&mut self, uri: &Url) {
        if path_of(uri).is_some_and(|path| self.documents.get(&path).is_some_and(|each| each.home.is_none())) {
            self.reassign();
        }
        self.change_on_disk([uri]);
    }

    pub fn close(&mut self, uri: &Url) {
        let Some(path) = path_of(uri) else { return };
        self.documents.remove(&path);
        self.broadcast(|| Event::Closed(path.clone()));
    }

    /// The sessions watch for themselves, but the editor's word comes sooner, and also where watching failed.
    pub fn change_on_disk<'a>(&self, uris: impl IntoIterator<Item = &'a Url>) {
        let paths = uris.into_iter().filter_map(path_of);
        let changes = DiskChanges::Paths(paths.map(|path| PathBuf::from(RealPath::of(&path))).collect());
        self.broadcast(|| Event::Disk(changes.clone()));
    }

    /// `None` where the client has failed to give its configuration.
    pub fn configure(&mut self, configured: Option<Value>) {
        if let Some(configured) = configured {
            self.options.configured = configured;
        }
        self.options.is_awaited = false;
        self.broadcast(|| Event::Options(self.options.clone()));
    }

    pub fn change_folders(&mut self, added: &[WorkspaceFolder], removed: &[WorkspaceFolder]) {
        self.folders.retain(|folder| !removed.iter().any(|each| path_of(&each.uri).as_ref() == Some(&folder.path)));
        self.folders.extend(added.iter().filter_map(|each| Folder::at(&each.uri)));
        self.reassign();
    }

    /// Starts a session for each folder, gives each document its home, and ends the sessions that are left over.
    pub fn reassign(&mut self) {
        for path in Vec::from_iter(self.folders.iter().map(|folder| folder.path.clone())) {
            self.settle(&path);
        }
        for path in Vec::from_iter(self.documents.keys().cloned()) {
            let home = self.settle(&path);
            self.documents.entry(path.clone()).and_modify(|routed| routed.home = home);
            self.share(&path);
        }
        self.end_unused_sessions();
    }

    pub fn session_of(&mut self, path: &Path) -> Option<SessionHandle> {
        let home = self.documents.get(path).map(|routed| routed.home.clone()).unwrap_or_else(|| self.settle(path))?;
        self.sessions.get(&home).cloned()
    }

    pub fn sessions(&self) -> Vec<SessionHandle> {
        self.sessions.values().cloned().collect()
    }

    pub fn version_of(&self, path: &Path) -> Option<i32> {
        Some(self.documents.get(path)?.document.version)
    }

    /// Finds a file's home, and starts its session if need be.
    fn settle(&mut self, path: &Path) -> Option<Home> {
        let real = RealPath::of(path);
        let around =
            self.folders.iter().filter(|folder| path.starts_with(&folder.path) || real.starts_with(&folder.root));
        let (home, anchor) = match around.max_by_key(|folder| folder.root.as_os_str().len()) {
            Some(folder) => (Home::Folder(folder.root.clone()), folder.path.clone()),
            // A folder that the user has not opened may be the whole disk.
            None if path.is_dir() => return None,
            None => (Home::Lone(Project::root_of(path).ok()?), path.to_owned()),
        };
        if !self.sessions.contains_key(&home) {
            // Not when its last file is closed, since the next one is often a neighbour.
            self.end_unused_sessions();
            let started = SessionHandle::start(anchor, self.options.clone(), self.outbox.clone());
            let session = started.map_err(|error| self.outbox.show(MessageType::ERROR, format!("{error:#}"))).ok()?;
            self.documents.iter().for_each(|(path, routed)| session.send(routed.event_for(path, &home)));
            self.sessions.insert(home.clone(), session);
        }
        Some(home)
    }

    fn end_unused_sessions(&mut self) {
        let is_used = |home: &Home| match home {
            Home::Folder(root) => self.folders.iter().any(|folder| folder.root == *root),
            Home::Lone(_) => self.documents.values().any(|routed| routed.home.as_ref() == Some(home)),
        };
        self.sessions.extract_if(.., |home, _| !is_used(home)).for_each(|(_, session)| session.send(Event::End));
    }

    /// With every session, since projects can overlap.
    fn share(&self, path: &Path) {
        self.sessions.iter().for_each(|(home, session)| session.send(self.documents[path].event_for(path, home)));
    }

    fn broadcast(&self, event: impl Fn() -> Event) {
        self.sessions.values().for_each(|session| session.send(event()));
    }
}

/// `None` for any other scheme: `git:/src/a.h` has a file's path, but is another text.
pub fn path_of(uri: &Url) -> Option<PathBuf> {
    if uri.scheme() == "file" { uri.to_file_path().ok() } else { None }
}

impl Folder {
    /// A home folder is no project, so each file in it finds its own.
    fn at(uri: &Url) -> Option<Self> {
        let path = path_of(uri).filter(|path| path.is_dir())?;
        let root = Project::root_of(&path).ok()?;
        let holds_home = std::env::home_dir().is_some_and(|home| RealPath::of(&home).starts_with(&root));
        (!holds_home).then_some(Self { path, root })
    }
}

impl Routed {
    fn event_for(&self, path: &Path, session: &Home) -> Event {
        let role = if self.home.as_ref() == Some(session) { Role::Home } else { Role::Bystander };
        Event::Document(path.to_owned(), self.document.clone(), role)
    }
}
