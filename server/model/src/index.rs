//! The index by name: which files declare, extend or mention it.
//!
//! The writer keeps it outside salsa, from the difference between a file's old and new keys, so that no query depends
//! on every file. A lookup depends on the key's stamp, an input that the writer touches when the key's files change.

use std::collections::hash_map::Entry;
use std::hash::{BuildHasher, Hash};

use dashmap::DashMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use salsa::{Durability, Setter};

use crate::{Database, Db, File, Word};

/// Into how many groups [`Key::file_group`] divides the project.
pub const FILE_GROUPS: u32 = 32;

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

/// What it takes to change a key.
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

    /// Of the words that a keystroke could change, it changes few. So a stamp is the least durable only once
    /// typing has touched it, and salsa visits only the queries that an edited file has had a part in.
    fn durability(self, is_typed: bool) -> Durability {
        match self {
            Self::AnyKeystroke if is_typed => Durability::LOW,
            Self::AnyKeystroke | Self::BrokenCode => Durability::MEDIUM,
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

    fn churn(self) -> Churn {
        Churn::ALL[self.0 as usize & 3]
    }
}

#[salsa::input]
struct Stamp {
    touched: (),
}

#[derive(Default)]
pub(crate) struct Index {
    /// Most keys have one file, which takes half the room of a list.
    sole_files: FxHashMap<Key, File>,
    files: FxHashMap<Key, Vec<File>>,
    paths: FxHashMap<File, Box<str>>,
    /// Of the keys that have been looked up.
    stamps: DashMap<Key, Stamp, FxBuildHasher>,
    stale: FxHashMap<Stamp, Durability>,
    is_frozen: bool,
}

impl Index {
    pub(crate) fn lookup(&self, db: &dyn Db, key: Key) -> &[File] {
        if !self.is_frozen {
            let make = || Stamp::builder(()).durability(key.churn().durability(false)).new(db);
            let stamp = *self.stamps.entry(key).or_insert_with(make);
            stamp.touched(db);
        }
        self.peek(key)
    }

    pub(crate) fn freeze(&mut self) {
        self.is_frozen = true;
    }

    pub(crate) fn peek(&self, key: Key) -> &[File] {
        let several = self.files.get(&key).map(Vec::as_slice);
        several.or_else(|| self.sole_files.get(&key).map(std::slice::from_ref)).unwrap_or_default()
    }

    /// Both lists of keys are sorted. Files stay in the order of their paths, so no answer depends on that of loading.
    pub(crate) fn replace(&mut self, file: File, path: &str, old: &[Key], new: &[Key], is_typed: bool) {
        self.paths.entry(file).or_insert_with(|| path.into());
        for &key in old.iter().filter(|key| new.binary_search(key).is_err()) {
            self.remove(key, file);
            self.mark_changed(key, is_typed);
        }
        for &key in new.iter().filter(|key| old.binary_search(key).is_err()) {
            self.insert(key, file, path);
            self.mark_changed(key, is_typed);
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

    pub(crate) fn mark_stale(&mut self, key: WriterKey) {
        self.mark_changed(key.into(), false);
    }

    fn mark_changed(&mut self, key: Key, is_typed: bool) {
        self.stale.extend(self.stamps.get(&key).map(|stamp| (*stamp, key.churn().durability(is_typed))));
    }
}

impl Database {
    /// Invalidates the queries that looked up a key which has changed since.
    pub(crate) fn touch_stale_keys(&mut self) {
        for (stamp, durability) in std::mem::take(&mut self.shared_mut().index.stale) {
            stamp.set_touched(self).with_durability(durability).to(());
        }
    }
}
