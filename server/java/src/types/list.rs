//! Short lists, interned for the life of the process, so that the types made of them are `Copy` and compare at once.

use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Deref;
use std::sync::{Mutex, PoisonError};

use devirt_model::Name;
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

const SHARDS: usize = 64;

pub trait Element: Copy + Eq + Hash + Send + Sync + 'static {
    fn table() -> &'static Table<Self>;

    fn summary(&self) -> Summary {
        Summary::default()
    }
}

/// What a list knows of all that is nested in it, which spares most walks.
#[derive(Clone, Copy, Default)]
pub struct Summary {
    pub flags: u8,
    /// How many elements it has at any depth.
    pub weight: u32,
}

pub struct Table<T: 'static>([Mutex<HashTable<&'static Entry<T>>>; SHARDS]);

impl<T> Table<T> {
    pub const fn new() -> Self {
        Self([const { Mutex::new(HashTable::new()) }; SHARDS])
    }
}

/// Implements [`Element::table`].
macro_rules! table {
    ($element:ty) => {
        fn table() -> &'static $crate::types::list::Table<$element> {
            static TABLE: $crate::types::list::Table<$element> = $crate::types::list::Table::new();
            &TABLE
        }
    };
}
pub(crate) use table;

struct Entry<T> {
    elements: Box<[T]>,
    summary: Summary,
}

#[derive(Clone, Copy)]
pub struct List<T: 'static>(Option<&'static Entry<T>>);

impl<T: Element> List<T> {
    pub const EMPTY: Self = Self(None);

    pub fn new(elements: &[T]) -> Self {
        if elements.is_empty() {
            return Self::EMPTY;
        }
        let hash = FxBuildHasher.hash_one(elements);
        let mut shard = T::table().0[(hash >> 32) as usize % SHARDS].lock().unwrap_or_else(PoisonError::into_inner);
        let rehash = |entry: &&Entry<T>| FxBuildHasher.hash_one(&*entry.elements);
        let entry = shard.entry(hash, |entry| *entry.elements == *elements, rehash).or_insert_with(|| {
            let add = |sum: Summary, each: Summary| Summary {
                flags: sum.flags | each.flags,
                weight: sum.weight.saturating_add(each.weight).saturating_add(1),
            };
            let summary = elements.iter().map(T::summary).fold(Summary::default(), add);
            Box::leak(Box::new(Entry { elements: elements.into(), summary }))
        });
        Self(Some(*entry.get()))
    }

    pub fn as_slice(self) -> &'static [T] {
        self.0.map_or(&[], |entry| &entry.elements)
    }

    pub fn summary(self) -> Summary {
        self.0.map_or(Summary::default(), |entry| entry.summary)
    }

    pub fn map(self, change: impl FnMut(T) -> T) -> Self {
        let changed: smallvec::SmallVec<[T; 4]> = self.into_iter().map(change).collect();
        if *changed == *self { self } else { Self::new(&changed) }
    }
}

impl<T: Element> Default for List<T> {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl<T: Element> Deref for List<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        self.as_slice()
    }
}

impl<T: Element> IntoIterator for List<T> {
    type Item = T;
    type IntoIter = std::iter::Copied<std::slice::Iter<'static, T>>;

    fn into_iter(self) -> Self::IntoIter {
        self.as_slice().iter().copied()
    }
}

impl<T: Element> FromIterator<T> for List<T> {
    fn from_iter<I: IntoIterator<Item = T>>(elements: I) -> Self {
        Self::new(&smallvec::SmallVec::<[T; 4]>::from_iter(elements))
    }
}

impl<T> PartialEq for List<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0.map(std::ptr::from_ref) == other.0.map(std::ptr::from_ref)
    }
}

impl<T> Eq for List<T> {}

impl<T> Hash for List<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.map_or(std::ptr::null(), std::ptr::from_ref).hash(state);
    }
}

impl<T: Element + fmt::Debug> fmt::Debug for List<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_slice().fmt(formatter)
    }
}

impl Element for Name {
    table!(Name);
}
