//! One file as it was read.

use std::io;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use devirt_model::{FileKind, FrontEnd, Language, MAX_FILE_BYTES, Name};
use rustc_hash::FxHashSet;

use crate::facts::{Facts, banner};
use crate::listing::Listing;
use crate::prose;
use crate::text::{self, Digest, Stamp};

/// Only the words of a resource or of foreign code matter, so a larger one is not kept whole.
const MAX_UNPARSED_BYTES: usize = 1 << 20;

#[derive(Clone)]
pub struct DiskFile {
    /// What it was read as. It may have proved too large or unreadable.
    pub asked: FileKind,
    pub kind: FileKind,
    pub digest: Digest,
    pub facts: Facts,
    pub stamp: Option<Stamp>,
    /// Completes "PATH ...".
    pub problem: Option<String>,
    /// Only until the database has it, which keeps it in less room.
    text: Option<Arc<str>>,
}

/// A file before and after a change on disk.
#[derive(Clone, Copy)]
pub struct Transition<'a> {
    pub path: &'a str,
    pub old: Option<&'a DiskFile>,
    pub new: Option<&'a DiskFile>,
}

impl<'a> Transition<'a> {
    pub fn changes_nothing(self) -> bool {
        let [old, new] = [self.old, self.new].map(|file| file.map(|file| (file.kind, file.digest, &file.problem)));
        old == new
    }

    pub fn is_addition_or_removal(self) -> bool {
        self.old.is_some() != self.new.is_some()
    }

    pub fn files(self) -> impl Iterator<Item = &'a DiskFile> {
        self.old.into_iter().chain(self.new)
    }

    /// The old and the new. A file that is not there has those of an empty one.
    pub fn facts(self) -> [&'a Facts; 2] {
        static NONE: LazyLock<Facts> = LazyLock::new(Facts::default);
        [self.old, self.new].map(|file| file.map_or(&*NONE, |file| &file.facts))
    }

    pub fn differing_includes(self) -> impl Iterator<Item = Name> {
        let [old, new] = self.facts().map(|facts| FxHashSet::from_iter(facts.includes.iter().copied()));
        (&old ^ &new).into_iter()
    }
}

impl DiskFile {
    pub fn read(path: &Path, asked: FileKind, cpp: &dyn FrontEnd) -> Self {
        let Content { kind, text, stamp, problem } = Content::read(path, asked);
        let facts = match kind {
            FileKind::Source(Language::Cpp) => Facts::of_cpp(&text, cpp),
            FileKind::Source(Language::Java) => Facts::of_java(&text),
            FileKind::Foreign(Language::Cpp) => Facts::of_swig(&text),
            _ => Facts::default(),
        };
        Self { asked, kind, digest: Digest::of(&text), facts, stamp, problem, text: Some(text) }
    }

    pub fn drop_text(&mut self) {
        self.text = None;
    }

    pub fn text(&self, listing: &Listing, path: &str) -> Arc<str> {
        self.content(listing, path).1
    }

    /// Once the text is dropped they come from the disk again, where they may have changed.
    pub fn content(&self, listing: &Listing, path: &str) -> (FileKind, Arc<str>, Digest) {
        if let Some(text) = &self.text {
            return (self.kind, text.clone(), self.digest);
        }
        let Content { kind, text, .. } = Content::read(&listing.on_disk(path), self.asked);
        let digest = Digest::of(&text);
        (kind, text, digest)
    }
}

struct Content {
    kind: FileKind,
    text: Arc<str>,
    stamp: Option<Stamp>,
    problem: Option<String>,
}

impl Content {
    fn read(path: &Path, kind: FileKind) -> Self {
        Self::try_read(path, kind).unwrap_or_else(|error| {
            let (kind, cost) = match kind {
                FileKind::Resource(_) => (kind, "the classes that it names are not known"),
                _ => (FileKind::Unreadable(kind.language()), "nothing that it could refute is claimed"),
            };
            Self { kind, text: "".into(), stamp: None, problem: Some(format!("cannot be read, so {cost}: {error}")) }
        })
    }

    fn try_read(path: &Path, kind: FileKind) -> io::Result<Self> {
        let stamp = Stamp::of(path)?;
        let limit = if matches!(kind, FileKind::Source(_)) { MAX_FILE_BYTES } else { MAX_UNPARSED_BYTES };
        let is_large = stamp.length > limit as u64;
        let text = if is_large { text::read_words(path, stamp)? } else { text::decode(&std::fs::read(path)?) };
        let mut content = Self { kind, text, stamp: Some(stamp), problem: None };
        match kind {
            FileKind::Source(language) if is_large => {
                content.kind = FileKind::Oversized(language);
                let megabytes = MAX_FILE_BYTES >> 20;
                content.problem = Some(format!("is larger than {megabytes} MB: nothing is claimed of the names in it"));
            }
            FileKind::Source(_) if memchr::memchr_iter(0, banner(&content.text).as_bytes()).nth(7).is_some() => {
                return Err(io::Error::other("it is binary, or UTF-16 without a byte order mark"));
            }
            FileKind::Foreign(_) | FileKind::Resource(_) if !is_large => {
                content.text = prose::blanked(path, &content.text).into();
            }
            _ => {}
        }
        Ok(content)
    }
}
