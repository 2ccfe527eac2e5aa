//! The database, and what any query may ask of it.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use salsa::Database as _;

use crate::index::{Index, WriterKey};
use crate::{Config, File, FrontEnd, Key, Language};

#[salsa::db]
pub trait Db: salsa::Database {
    fn shared(&self) -> &Shared;
}

/// What is kept beside salsa's own storage.
pub struct Shared {
    config: Config,
    front_ends: FrontEnds,
    pub(crate) index: Index,
    pub(crate) files: BTreeMap<String, Entry>,
    pub(crate) directive_changes: usize,
    /// The files that a change to another has affected, and that are yet to be read again.
    pub(crate) outdated: FxHashSet<File>,
}

pub(crate) struct Entry {
    pub(crate) file: File,
    /// An input cannot be deleted, so a deleted file waits, emptied, for its path to come back.
    pub(crate) is_present: bool,
    pub(crate) scan_keys: Box<[Key]>,
    pub(crate) reading_keys: Box<[Key]>,
    pub(crate) includes: Option<u64>,
}

#[derive(Clone, Copy)]
pub struct FrontEnds {
    pub cpp: FrontEnd,
    pub java: FrontEnd,
}

/// What is read past salsa is asked of this type, which no query is given.
///
/// A clone is a snapshot for another thread. A write cancels the queries of all clones and waits for them to drop.
#[salsa::db]
#[derive(Clone)]
pub struct Database {
    // Dropped before `storage`, so that this is unique by the time salsa lets a write through.
    shared: Arc<Shared>,
    storage: salsa::Storage<Self>,
}

#[salsa::db]
impl salsa::Database for Database {}

#[salsa::db]
impl Db for Database {
    fn shared(&self) -> &Shared {
        &self.shared
    }
}

impl Database {
    /// The configuration is fixed: new settings get a new database.
    pub fn new(config: Config, front_ends: FrontEnds) -> Self {
        Self::with_storage(config, front_ends, salsa::Storage::default())
    }

    /// Also tells `observer` of each query that runs, as `name(key)`.
    pub fn observed(config: Config, front_ends: FrontEnds, observer: impl Fn(String) + Send + Sync + 'static) -> Self {
        let on_event = move |event: salsa::Event| {
            if let salsa::EventKind::WillExecute { database_key } = event.kind {
                observer(format!("{database_key:?}"));
            }
        };
        Self::with_storage(config, front_ends, salsa::Storage::new(Some(Box::new(on_event))))
    }

    fn with_storage(config: Config, front_ends: FrontEnds, storage: salsa::Storage<Self>) -> Self {
        let (index, files, outdated) = Default::default();
        let shared = Shared { config, front_ends, index, files, directive_changes: 0, outdated };
        Self { shared: Arc::new(shared), storage }
    }

    pub fn as_db(&self) -> &dyn Db {
        self
    }

    /// Like `lookup`, but salsa does not learn of it.
    pub fn peek(&self, key: Key) -> &[File] {
        self.shared.index.peek(key)
    }

    /// Counts the changes to any file's directives, so that [`crate::Reader::read`] can tell what still holds of a reading.
    pub fn directive_changes(&self) -> usize {
        self.shared.directive_changes
    }

    /// Maps on every core and keeps the order.
    pub fn map_in_parallel<T: Sync, R: Send>(&self, items: &[T], work: impl Fn(&dyn Db, &T) -> R + Sync) -> Vec<R> {
        self.consume_in_parallel(items.iter().collect(), |db, item| work(db, item))
    }

    pub(crate) fn consume_in_parallel<T: Send, R: Send>(
        &self,
        items: Vec<T>,
        work: impl Fn(&Self, T) -> R + Sync,
    ) -> Vec<R> {
        if items.len() == 1 {
            return items.into_iter().map(|only| work(self, only)).collect();
        }
        // Without the fuse a cancellation unwinds once for every few items, while the write waits.
        items.into_par_iter().with_max_len(4).map_with(self.clone(), |db, item| work(db, item)).panic_fuse().collect()
    }

    pub(crate) fn shared_mut(&mut self) -> &mut Shared {
        if Arc::get_mut(&mut self.shared).is_none() {
            self.trigger_cancellation();
        }
        Arc::get_mut(&mut self.shared).expect("every snapshot has been dropped")
    }
}

impl dyn Db + '_ {
    pub fn config(&self) -> &Config {
        &self.shared().config
    }

    pub fn front_end(&self, language: Language) -> FrontEnd {
        let FrontEnds { cpp, java } = self.shared().front_ends;
        match language {
            Language::Cpp => cpp,
            Language::Java => java,
        }
    }

    /// The files that published `key`, in the order of their paths.
    pub fn lookup(&self, key: impl Into<Key>) -> &[File] {
        self.shared().index.lookup(self, key.into())
    }

    /// Runs a query that looks `key` up, unless no file has published that. The asker then depends on that query alone.
    pub fn if_published<T>(&self, key: Key, query: impl FnOnce() -> T) -> Option<T> {
        if self.shared().index.peek(key).is_empty() && self.lookup(key).is_empty() { None } else { Some(query()) }
    }

    /// Every file that can include or be included, for a query that is to run again whenever any [`crate::Scan::includes`] differs.
    pub fn including_files(&self) -> impl Iterator<Item = File> {
        self.lookup(WriterKey::AnyIncludes);
        self.shared().files.values().filter(|entry| entry.includes.is_some()).map(|entry| entry.file)
    }

    /// Every file, in the order of their paths.
    pub fn files(&self) -> impl Iterator<Item = File> {
        self.lookup(WriterKey::AnyFile);
        self.shared().files.values().filter(|entry| entry.is_present).map(|entry| entry.file)
    }

    pub fn file(&self, path: &str) -> Option<File> {
        self.lookup(WriterKey::AnyFile);
        self.shared().files.get(path).filter(|entry| entry.is_present).map(|entry| entry.file)
    }
}
