//! The index by name: which files declare, extend or mention it.
//!
//! The writer keeps it outside salsa, from the difference between a file's old and new keys, so that no query depends
//! on every file. A lookup depends on one of a fixed number of stamps, which the writer touches when a key changes.

use std::collections::hash_map::Entry;
use std::hash::BuildHasher;
use std::sync::OnceLock;

use rustc_hash::{FxBuildHasher, FxHashMap};
use salsa::{Durability, Setter};

use crate::{Database, Db, File, Word};

/// Into how many groups [`Key::file_group`] divides the project.
pub const FILE_GROUPS: u32 = 32;
const STAMPS: usize = 1 << 14;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum KeyKind {
    /// Published by the writer: the identifier is somewhere in the file.
    Mentions,
    /// Published by the writer: the file has a doubt about the name's uses.
    UseDoubt,
    /// Published by the writer: the file has a doubt about the name's subclasses or overriders.
    HierarchyDoubt,
    /// Published by the writer: the last part of the file's path.
    FileName,
    /// Published by the writer: see [`Key::file_group`].
    FileGroup,
    /// See [`Key::crossings`].
    Crosses,
    Macro,
    /// The file includes one of this name.
    Includes,
    Declares,
    /// The file has the body of a function of this name.
    Defines,
    /// The file has a class with a base of this name.
    Extends,
    /// The file declares another name for this one.
    Aliases,
    /// The file gives the template of this name its arguments, or this name as an argument.
    Instantiates,
    /// The file declares something of this name that a cast or a call can turn into a polymorphic object.
    Leads,
    /// The file declares a virtual method of this name.
    Virtual,
    /// The file has a lambda or a method reference in a context of this name.
    Lambda,
}

/// A kind and a name, hashed. A lookup gives candidates, which the caller checks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key(u64);

impl Key {
    /// The names of files are the same in any letter case.
    pub fn new(kind: KeyKind, name: &str) -> Self {
        if matches!(kind, KeyKind::FileName | KeyKind::Includes) {
            return Self::of_word(kind, Word::new(&crate::spelling::folded(name)));
        }
        Self::of_word(kind, Word::new(name))
    }

    pub fn of_word(kind: KeyKind, word: Word) -> Self {
        Self::of_hash(kind, word.0.into())
    }

    /// For a name inside a namespace, a package or a class.
    pub fn scoped(kind: KeyKind, scope: &str, name: &str) -> Self {
        Self::of_hash(kind, FxBuildHasher.hash_one((scope.as_bytes(), name.as_bytes())))
    }

    /// Every file is in one of [`FILE_GROUPS`] groups, so that a sum over the project is redone one group at a time.
    pub fn file_group(group: u32) -> Self {
        Self::of_hash(KeyKind::FileGroup, (group % FILE_GROUPS).into())
    }

    /// A front end publishes it for the file at `path`, if that may have a [`crate::Crossing`].
    pub fn crossings(path: &str) -> Self {
        Self::crossing_group(Word::new(path).0)
    }

    /// The files of one group that have published [`Self::crossings`].
    pub fn crossing_group(group: u32) -> Self {
        Self::of_hash(KeyKind::Crosses, (group % FILE_GROUPS).into())
    }

    /// No file publishes it. The writer touches it when what any includes has changed.
    pub(crate) fn any_includes() -> Self {
        Self::of_hash(KeyKind::FileGroup, FILE_GROUPS.into())
    }

    fn of_hash(kind: KeyKind, hash: u64) -> Self {
        Self(hash << 8 | kind as u64)
    }

    /// Keys that typing in a body changes have stamps of their own, which are less durable.
    fn stamp(self) -> (usize, Durability) {
        let (set, durability) = match self.0 as u8 {
            kind if kind <= KeyKind::UseDoubt as u8 => (0, Durability::LOW),
            kind if kind == KeyKind::HierarchyDoubt as u8 => (1, Durability::MEDIUM),
            _ => (2, Durability::HIGH),
        };
        (set * STAMPS + FxBuildHasher.hash_one(self.0) as usize % STAMPS, durability)
    }
}

#[salsa::input]
struct Stamp {
    touched: (),
}

pub(crate) struct Index {
    /// Most keys have one file, which takes half the room of a list.
    sole_files: FxHashMap<Key, File>,
    files: FxHashMap<Key, Vec<File>>,
    paths: FxHashMap<File, Box<str>>,
    /// Empty once nothing can change.
    stamps: Box<[OnceLock<Stamp>]>,
    stale: FxHashMap<usize, Durability>,
}

impl Default for Index {
    fn default() -> Self {
        let stamps = std::iter::repeat_with(OnceLock::new).take(3 * STAMPS).collect();
        let (sole_files, files, paths, stale) = Default::default();
        Self { sole_files, files, paths, stamps, stale }
    }
}

impl Index {
    pub(crate) fn lookup(&self, db: &dyn Db, key: Key) -> &[File] {
        let (slot, durability) = key.stamp();
        if let Some(stamp) = self.stamps.get(slot) {
            stamp.get_or_init(|| Stamp::builder(()).durability(durability).new(db)).touched(db);
        }
        self.peek(key)
    }

    pub(crate) fn freeze(&mut self) {
        self.stamps = [].into();
    }

    pub(crate) fn peek(&self, key: Key) -> &[File] {
        let several = self.files.get(&key).map(Vec::as_slice);
        several.or_else(|| self.sole_files.get(&key).map(std::slice::from_ref)).unwrap_or_default()
    }

    /// Both lists of keys are sorted. Files stay in the order of their paths, so no answer depends on that of loading.
    pub(crate) fn replace(&mut self, file: File, path: &str, old: &[Key], new: &[Key]) {
        self.paths.entry(file).or_insert_with(|| path.into());
        for &key in old.iter().filter(|key| new.binary_search(key).is_err()) {
            self.remove(key, file);
            self.mark_stale(key);
        }
        for &key in new.iter().filter(|key| old.binary_search(key).is_err()) {
            self.insert(key, file, path);
            self.mark_stale(key);
        }
    }

    fn remove(&mut self, key: Key, file: File) {
        let Entry::Occupied(mut files) = self.files.entry(key) else {
            self.sole_files.remove(&key);
            return;
        };
        files.get_mut().retain(|other| *other != file);
        if files.get().is_empty() {
            files.remove();
        }
    }

    fn insert(&mut self, key: Key, file: File, path: &str) {
        let files = match self.files.entry(key) {
            Entry::Occupied(files) => files.into_mut(),
            Entry::Vacant(files) => match self.sole_files.entry(key) {
                Entry::Vacant(sole) => {
                    sole.insert(file);
                    return;
                }
                Entry::Occupied(sole) => files.insert(vec![sole.remove()]),
            },
        };
        let is_before = |other: &File| *self.paths[other] < *path;
        let at = if files.last().is_none_or(is_before) { files.len() } else { files.partition_point(is_before) };
        // Doubling would leave a third of the room unused.
        files.reserve_exact(if files.len() == files.capacity() { files.len() / 4 + 1 } else { 0 });
        files.insert(at, file);
    }

    pub(crate) fn mark_stale(&mut self, key: Key) {
        let (slot, durability) = key.stamp();
        if self.stamps[slot].get().is_some() {
            self.stale.insert(slot, durability);
        }
    }
}

impl Database {
    /// Invalidates the queries that looked up a key which has changed since.
    pub(crate) fn touch_stale_keys(&mut self) {
        for (slot, durability) in std::mem::take(&mut self.shared_mut().index.stale) {
            if let Some(&stamp) = self.shared().index.stamps[slot].get() {
                stamp.set_touched(self).with_durability(durability).to(());
            }
        }
    }
}
