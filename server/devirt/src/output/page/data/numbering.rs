//! Gives each thing that the page refers to one row, in the order in which they are first met.

use std::hash::Hash;
use std::sync::Arc;

use devirt_model::{ClassId, Db, File, Location, MethodId, Name};
use rustc_hash::FxHashMap;

pub struct Numbering<T> {
    items: Vec<T>,
    numbers: FxHashMap<T, usize>,
}

impl<T> Default for Numbering<T> {
    fn default() -> Self {
        Self { items: Vec::new(), numbers: FxHashMap::default() }
    }
}

impl<T: Clone + Eq + Hash> Numbering<T> {
    pub fn number(&mut self, item: T) -> usize {
        *self.numbers.entry(item).or_insert_with_key(|item| {
            self.items.push(item.clone());
            self.items.len() - 1
        })
    }

    pub fn items(&self) -> &[T] {
        &self.items
    }
}

#[derive(Default)]
pub struct Numbers {
    pub files: Numbering<File>,
    pub classes: Numbering<ClassId>,
    pub methods: Numbering<Callee>,
    pub notes: Numbering<Arc<[Note]>>,
}

impl Numbers {
    /// The number of its file, and its line.
    pub fn place(&mut self, db: &dyn Db, location: Option<Location>) -> Option<(usize, u32)> {
        location.map(|location| (self.files.number(location.file), location.line(db)))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Callee {
    Method(MethodId),
    Unresolved(Name),
}

/// A section of an explanation: see [`super::notes`].
#[derive(PartialEq, Eq, Hash)]
pub struct Note {
    pub heading: String,
    pub lines: Vec<NoteLine>,
}

#[derive(PartialEq, Eq, Hash)]
pub struct NoteLine {
    pub depth: usize,
    pub text: String,
    pub place: Option<(File, u32)>,
}
