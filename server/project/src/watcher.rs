//! Watches the disk, and reports each burst of changes once.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use notify::{Event, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};

use crate::root::{Extent, Root};
use crate::{listing, paths};

/// A burst ends when the disk has been quiet this long, or else after the longest wait.
const QUIET: Duration = Duration::from_millis(100);
const LONGEST_WAIT: Duration = Duration::from_secs(3);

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
            Self::Paths(changed) => paths::real(path).ancestors().any(|each| changed.contains(each)),
            Self::Unknown => true,
        }
    }
}

pub struct Watcher {
    watching: RecommendedWatcher,
    root: PathBuf,
    /// The files and folders outside the root that are followed too.
    outside: BTreeSet<PathBuf>,
}

impl Watcher {
    /// Watches the project that holds `path`, whether or not it can be opened, until the result is dropped.
    /// Calls `on_change`, from a thread of its own, once the disk has settled after each burst of changes.
    pub fn start(path: &Path, mut on_change: impl FnMut(DiskChanges) + Send + 'static) -> Result<Self> {
        let (sender, receiver) = mpsc::channel();
        let Root { folder, extent } = Root::find(path)?;
        let root = folder.clone();
        let on_event = move |event: notify::Result<Event>| {
            if event.as_ref().is_ok_and(|event| !is_change(&root, event)) {
                return;
            }
            let _ = sender.send(event.ok().filter(|event| !event.need_rescan()).map(|event| event.paths));
        };
        let config = notify::Config::default().with_follow_symlinks(false).with_event_kinds(EventKindMask::CORE);
        let mut watching = RecommendedWatcher::new(on_event, config)?;
        let mode = if extent == Extent::Tree { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive };
        watching.watch(&folder, mode).with_context(|| format!("cannot watch {} for changes", folder.display()))?;
        std::thread::Builder::new().name("watcher".to_owned()).spawn(move || {
            while let Some(changes) = next_burst(&receiver) {
                on_change(changes);
            }
        })?;
        Ok(Self { watching, root: folder, outside: BTreeSet::new() })
    }

    /// A file is watched through its folder, as tools replace it. One that does not exist yet may have no folder.
    pub(crate) fn add(&mut self, path: &Path) {
        let path = paths::real(path);
        if path.starts_with(&self.root) || self.outside.contains(&path) {
            return;
        }
        let outcome = match path.parent() {
            _ if path.is_dir() && !self.root.starts_with(&path) => self.watching.watch(&path, RecursiveMode::Recursive),
            Some(folder) => self.watching.watch(folder, RecursiveMode::NonRecursive),
            None => return,
        };
        self.outside.extend(outcome.is_ok().then_some(path));
    }
}

fn is_change(root: &Path, event: &Event) -> bool {
    let is_of_tool = |path: &PathBuf| {
        paths::parent(&paths::spell(root, path)).split('/').any(listing::is_skipped_folder) && path.starts_with(root)
    };
    event.need_rescan() || !event.paths.iter().all(is_of_tool)
}

/// Each message has the paths of one event, or none if events were lost.
fn next_burst(receiver: &Receiver<Option<Vec<PathBuf>>>) -> Option<DiskChanges> {
    let first = receiver.recv().ok()?;
    let start = Instant::now();
    let more = std::iter::from_fn(|| (start.elapsed() < LONGEST_WAIT).then(|| receiver.recv_timeout(QUIET).ok())?);
    let (mut changed, mut is_whole) = (BTreeSet::new(), true);
    for paths in std::iter::once(first).chain(more) {
        is_whole &= paths.is_some();
        changed.extend(paths.into_iter().flatten());
    }
    Some(if is_whole { DiskChanges::Paths(changed) } else { DiskChanges::Unknown })
}
