//! Identifiers, interned for the life of the process.

use std::fmt;
use std::hash::BuildHasher;
use std::ops::Deref;

use rustc_hash::FxBuildHasher;
use ustr::Ustr;

/// An interned string. Equality and hashing cost one word; the order is that of the text.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Name(Ustr);

impl Name {
    pub fn new(text: &str) -> Self {
        Self(Ustr::from(text))
    }

    #[inline]
    pub fn as_str(self) -> &'static str {
        self.0.as_str()
    }
}

impl Deref for Name {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl fmt::Display for Name {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self)
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(formatter)
    }
}

/// The [`Name`] of a literal, interned once.
#[macro_export]
macro_rules! name {
    ($text:literal) => {{
        static NAME: std::sync::LazyLock<$crate::Name> = std::sync::LazyLock::new(|| $crate::Name::new($text));
        *NAME
    }};
}

/// The hash of an identifier, which needs no interning. A collision only adds a candidate to look at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Word(pub(crate) u32);

impl Word {
    #[inline]
    pub fn new(text: &str) -> Self {
        let hash = FxBuildHasher.hash_one(text.as_bytes());
        Self((hash ^ (hash >> 32)) as u32)
    }
}

/// The identifiers that a piece of code mentions.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Words(Box<[Word]>);

impl Words {
    pub fn contains(&self, word: Word) -> bool {
        self.0.binary_search(&word).is_ok()
    }

    pub fn iter(&self) -> impl Iterator<Item = Word> {
        self.0.iter().copied()
    }
}

impl FromIterator<Word> for Words {
    fn from_iter<I: IntoIterator<Item = Word>>(words: I) -> Self {
        let mut words = Vec::from_iter(words);
        words.sort_unstable();
        words.dedup();
        Self(words.into())
    }
}
