//! The index by name: which files declare, extend or mention it.
//!
//! The writer keeps it outside salsa, from the difference between a file's old and new keys, so that no query depends
//! on every file. A lookup depends on one of a fixed number of stamps, which the writer touches when a key changes.

use std::collections::hash_map::Entry;
use std::hash::{BuildHasher, Hash};
use std::sync::OnceLock;

use rustc_hash::{FxBuildHasher, FxHashMap};
use salsa::{Durability, Setter};

use crate::{Database, Db, File, Word};

/// Into how many groups [`Key::file_group`] divides the project.
pub const FILE_GROUPS: u32 = 32;
const STAMPS: usize = 1 << 14;

/// The keys that several crates know. Each also has [`PrivateKey`]s.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum KeyKind {
    /// Published by the writer: the identifier is somewhere in the file.
    Mentions,
    /// Published by the writer: the file has a doubt about the name's uses.
    UseDoubt,
    /// Published by the writer: the file has a doubt about the name's subclasses or overriders.
    HierarchyDoubt,
    /// Published by the writer: the last part of the file's path.
    FileName,
    Macro,
    /// The file includes one of this name.
    Includes,
    Declares,
    /// The file has the body of a function of this name.
    Defines,
    /// The file declares another name for this one.
    Aliases,
    /// The file declares a virtual method of this name.
    Virtual,
}

/// What it takes to change a key. Those that typing in a body changes have stamps of their own, which are less durable.
#[derive(Clone, Copy)]
enum Churn {
    AnyKeystroke,
    BrokenCode,
    Declaration,
}

impl KeyKind {
    fn churn(self) -> Churn {
        match self {
            Self::Mentions | Self::UseDoubt => Churn::AnyKeystroke,
            Self::HierarchyDoubt => Churn::BrokenCode,
            Self::FileName
            | Self::Macro
            | Self::Includes
            | Self::Declares
            | Self::Defines
            | Self::Aliases
            | Self::Virtual => Churn::Declaration,
        }
    }
}

impl Churn {
    const ALL: [Self; 3] = [Self::AnyKeystroke, Self::BrokenCode, Self::Declaration];

    fn durability(self) -> Durability {
        match self {
            Self::AnyKeystroke => Durability::LOW,
            Self::BrokenCode => Durability::MEDIUM,
            Self::Declaration => Durability::HIGH,
        }
    }
}

/// An enum of keys that only its own language or module publishes and looks up. They should change seldom.
pub trait PrivateKey: Hash {
    /// Keeps the keys of different enums apart.
    const PUBLISHER: Publisher;
}

#[derive(Clone, Copy, Hash)]
pub enum Publisher {
    Writer,
    Foreign,
    CppSyntax,
    Cpp,
    Java,
}

#[derive(Hash)]
pub(crate) enum WriterKey {
    FileGroup(u32),
    CrossingGroup(u32),
    /// No file publishes it. The writer touches it when what any file includes has changed.
    AnyIncludes,
    /// The same, when a file comes or goes.
    AnyFile,
}

impl PrivateKey for WriterKey {
    const PUBLISHER: Publisher = Publisher::Writer;
}

impl<K: PrivateKey> From<K> for Key {
    fn from(key: K) -> Self {
        Self::of_hash(FxBuildHasher.hash_one((K::PUBLISHER, key)), Self::PRIVATE, Churn::Declaration)
    }
}

/// A kind and a name, hashed. A lookup gives candidates, which the caller checks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key(u64);

impl Key {
    /// In the place of a [`KeyKind`].
    const PRIVATE: u8 = 0x3f;

    /// The names of files are the same in any letter case.
    pub fn new(kind: KeyKind, name: &str) -> Self {
        if matches!(kind, KeyKind::FileName | KeyKind::Includes) {
            return Self::of_word(kind, Word::new(&crate::spelling::folded(name)));
        }
        Self::of_word(kind, Word::new(name))
    }

    pub fn of_word(kind: KeyKind, word: Word) -> Self {
        Self::of_hash(word.0.into(), kind as u8, kind.churn())
    }

    /// Every file is in one of [`FILE_GROUPS`] groups, so that a sum over the project is redone one group at a time.
    pub fn file_group(group: u32) -> Self {
        WriterKey::FileGroup(group % FILE_GROUPS).into()
    }

    /// A front end publishes it for the file at `path`, if that may have a [`crate::Crossing`].
    pub fn crossings(path: &str) -> Self {
        Self::crossing_group(Word::new(path).0)
    }

    /// The files of one group that have published [`Self::crossings`].
    pub fn crossing_group(group: u32) -> Self {
        WriterKey::CrossingGroup(group % FILE_GROUPS).into()
    }

    fn of_hash(hash: u64, kind: u8, churn: Churn) -> Self {
        Self(hash << 8 | u64::from(kind) << 2 | churn as u64)
    }

    fn stamp(self) -> (usize, Durability) {
        let set = self.0 as usize & 3;
        (set * STAMPS + FxBuildHasher.hash_one(self.0) as usize % STAMPS, Churn::ALL[set].durability())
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
        let stamps = std::iter::repeat_with(OnceLock::new).take(Churn::ALL.len() * STAMPS).collect();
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

    pub(crate) fn mark_stale(&mut self, key: impl Into<Key>) {
        let (slot, durability) = key.into().stamp();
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
