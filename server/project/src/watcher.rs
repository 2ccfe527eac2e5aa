//! Watches the disk, and reports each burst of changes once.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result, anyhow};
use notify::event::ModifyKind;
use notify::{Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};

use crate::RealPath;
use crate::root::{Extent, Root};
use crate::{listing, paths};

/// A burst ends when the disk has been quiet this long, or else after the longest wait.
const QUIET: Duration = Duration::from_millis(100);
const LONGEST_WAIT: Duration = Duration::from_secs(3);
/// No event tells that a folder above the root was renamed, or that a deleted root is back, so it is looked at.
const ROOT_CHECK_INTERVAL: Duration = Duration::from_millis(500);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DiskChanges {
    /// Files or folders that were created, changed or removed, by their real paths.
    Paths(BTreeSet<PathBuf>),
    /// The system lost track.
    Unknown,
}

impl DiskChanges {
    pub fn may_touch(&self, path: &Path) -> bool {
        match self {
            Self::Paths(changed) => RealPath::of(path).ancestors().any(|each| changed.contains(each)),
            Self::Unknown => true,
        }
    }
}

pub struct Watcher(Arc<Mutex<Watches>>);

/// The paths of one event, or none if events were lost.
type Message = Option<Vec<PathBuf>>;

struct Watches {
    /// The path by which the root was found, which may lead through a link.
    entrance: PathBuf,
    root: Root,
    /// The files and folders outside the root that are followed too.
    outside: BTreeSet<PathBuf>,
    sender: Sender<Message>,
    watching: Result<RecommendedWatcher>,
    /// Of the folders that the watches were set on.
    identity: [Option<FolderId>; 2],
}

/// Tells a folder from another that has taken its path.
#[derive(PartialEq)]
struct FolderId {
    created: Option<SystemTime>,
    #[cfg(unix)]
    inode: u64,
}

impl Watcher {
    /// Watches the project that holds `path`, whether or not it can be opened, until the result is dropped.
    /// Calls `on_change`, from a thread of its own, once the disk has settled after each burst of changes.
    pub fn start(path: &Path, on_change: impl FnMut(DiskChanges) + Send + 'static) -> Result<Self> {
        let (root, (sender, receiver)) = (Root::find(path)?, mpsc::channel());
        let entrance = path.ancestors().find(|folder| folder.is_dir()).unwrap_or(&root.folder).to_owned();
        let (outside, watching) = (BTreeSet::new(), Err(anyhow!("nothing is watched yet")));
        let mut watches = Watches { entrance, root, outside, sender, watching, identity: [None, None] };
        watches.renew();
        let watches = Arc::new(Mutex::new(watches));
        let weak = Arc::downgrade(&watches);
        std::thread::Builder::new().name("watcher".to_owned()).spawn(move || relay(&receiver, &weak, on_change))?;
        Ok(Self(watches))
    }

    /// Why it cannot watch, from the start or since [`DiskChanges::Unknown`], though the root is there.
    pub fn failure(&self) -> Option<String> {
        let watches = lock(&self.0);
        let error = watches.watching.as_ref().err().filter(|error| !is_missing(error))?;
        Some(format!("{error:#}"))
    }

    pub(crate) fn add(&mut self, path: &Path) {
        lock(&self.0).add(RealPath::of(path).into());
    }
}

/// Ends with the watcher, which holds the other end of the channel.
fn relay(receiver: &Receiver<Message>, watches: &Weak<Mutex<Watches>>, mut on_change: impl FnMut(DiskChanges)) {
    loop {
        let mut changes = match receiver.recv_timeout(ROOT_CHECK_INTERVAL) {
            Ok(first) => Some(burst(first, receiver)),
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => return,
        };
        let Some(watches) = watches.upgrade() else { return };
        let mut watches = lock(&watches);
        // A folder that was made while events were lost has no watch, and nor has a root that was replaced.
        if changes == Some(DiskChanges::Unknown) || identity(&watches.entrance, &watches.root) != watches.identity {
            watches.renew();
            changes = Some(DiskChanges::Unknown);
        }
        drop(watches);
        changes.into_iter().for_each(&mut on_change);
    }
}

impl Watches {
    fn renew(&mut self) {
        self.identity = identity(&self.entrance, &self.root);
        // The old watches go first, as the system allows only so many.
        self.watching = Err(anyhow!("the watches are being renewed"));
        self.watching = watch(&self.root, self.sender.clone());
        if self.watching.as_ref().is_err_and(is_missing) {
            // The root went in between, and may come back under its old number.
            self.identity = [None, None];
        }
        std::mem::take(&mut self.outside).into_iter().for_each(|path| self.add(path));
    }

    /// A file is watched through its folder, as tools replace it. One that does not exist yet may have no folder.
    fn add(&mut self, path: PathBuf) {
        let (Ok(watching), root) = (&mut self.watching, &self.root.folder) else { return };
        if path.starts_with(root) || self.outside.contains(&path) {
            return;
        }
        let outcome = match path.parent() {
            _ if path.is_dir() && !root.starts_with(&path) => watching.watch(&path, RecursiveMode::Recursive),
            Some(folder) => watching.watch(folder, RecursiveMode::NonRecursive),
            None => return,
        };
        if outcome.is_ok() {
            self.outside.insert(path);
        }
    }
}

fn watch(Root { folder, extent }: &Root, sender: Sender<Message>) -> Result<RecommendedWatcher> {
    let root = folder.clone();
    let on_event = move |event: notify::Result<Event>| {
        if event.as_ref().is_ok_and(|event| !is_change(&root, event)) {
            return;
        }
        // A root that is moved away and back, or made again with its old number, seems the same but has no watches.
        let is_of_root = |event: &Event| {
            let is_gone = matches!(event.kind, EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_)));
            is_gone && event.paths.iter().any(|path| *path == *root)
        };
        let reliable = event.ok().filter(|event| !event.need_rescan() && !is_of_root(event));
        let _ = sender.send(reliable.map(|event| event.paths));
    };
    let config = notify::Config::default().with_follow_symlinks(false).with_event_kinds(EventKindMask::CORE);
    let mut watching = RecommendedWatcher::new(on_event, config)?;
    let mode = if *extent == Extent::Tree { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive };
    watching.watch(folder, mode).with_context(|| format!("cannot watch {} for changes", folder.display()))?;
    Ok(watching)
}

fn is_missing(error: &anyhow::Error) -> bool {
    error.downcast_ref::<notify::Error>().is_some_and(|error| match &error.kind {
        notify::ErrorKind::Io(error) => error.kind() == std::io::ErrorKind::NotFound,
        kind => matches!(kind, notify::ErrorKind::PathNotFound),
    })
}

fn identity(entrance: &Path, root: &Root) -> [Option<FolderId>; 2] {
    [entrance, &root.folder].map(|folder| {
        let metadata = folder.metadata().ok()?;
        Some(FolderId {
            created: metadata.created().ok(),
            #[cfg(unix)]
            inode: std::os::unix::fs::MetadataExt::ino(&metadata),
        })
    })
}

fn lock(watches: &Mutex<Watches>) -> MutexGuard<'_, Watches> {
    watches.lock().unwrap_or_else(PoisonError::into_inner)
}

fn is_change(root: &RealPath, event: &Event) -> bool {
    let is_of_tool = |path: &PathBuf| {
        paths::parent(&root.spell(path)).split('/').any(listing::is_skipped_folder) && path.starts_with(root)
    };
    event.need_rescan() || !event.paths.iter().all(is_of_tool)
}

fn burst(first: Message, receiver: &Receiver<Message>) -> DiskChanges {
    let start = Instant::now();
    let more = std::iter::from_fn(|| (start.elapsed() < LONGEST_WAIT).then(|| receiver.recv_timeout(QUIET).ok())?);
    let (mut changed, mut is_whole) = (BTreeSet::new(), true);
    for paths in std::iter::once(first).chain(more) {
        is_whole &= paths.is_some();
        changed.extend(paths.into_iter().flatten());
    }
    if is_whole { DiskChanges::Paths(changed) } else { DiskChanges::Unknown }
}
