//! One file as it was read.

use std::io;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use devirt_model::{FileKind, Language, MAX_FILE_BYTES, Name, Reader};
use rustc_hash::FxHashSet;

use crate::facts::{Facts, banner};
use crate::listing::Listing;
use crate::paths::SharedPath;
use crate::text::{self, Digest, Stamp};

/// A larger script, or text of no known kind, is taken for data.
const MAX_OTHER_BYTES: u64 = 1 << 20;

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

pub type Listed<'a> = (&'a SharedPath, &'a DiskFile);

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
    pub fn read(path: &Path, asked: FileKind, cpp: &dyn Reader) -> Self {
        let Content { kind, text, stamp, problem } = Content::read(path, asked);
        let facts = match kind {
            FileKind::Source(Language::Cpp) => Facts::of_cpp(&text, cpp),
            FileKind::Source(Language::Java) => Facts::of_java(&text),
            FileKind::Foreign(Language::Cpp) => Facts::of_swig(&text),
            FileKind::Resource(Language::Cpp) if path.extension().is_some_and(|it| it == "ui") => {
                Facts::of_qt_form(&text)
            }
            _ => Facts::default(),
        };
        Self { asked, kind, digest: Digest::of(&text), facts, stamp, problem, text: Some(text) }
    }

    pub fn is_read_as_source(&self) -> bool {
        matches!(self.asked, FileKind::Source(_))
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
                FileKind::Resource(_) | FileKind::Other => (kind, "the classes that it names are not known"),
                _ => (FileKind::Unreadable(kind.language()), "nothing that it could refute is claimed"),
            };
            Self { kind, text: "".into(), stamp: None, problem: Some(format!("cannot be read, so {cost}: {error}")) }
        })
    }

    fn try_read(path: &Path, kind: FileKind) -> io::Result<Self> {
        let stamp = Stamp::of(path)?;
        let mut content = Self { kind, text: "".into(), stamp: Some(stamp), problem: None };
        let is_large = stamp.length > MAX_FILE_BYTES as u64;
        let megabytes = MAX_FILE_BYTES >> 20;
        match kind {
            FileKind::Other if stamp.length > MAX_OTHER_BYTES => {}
            FileKind::Resource(_) if is_large => {
                content.problem =
                    Some(format!("is larger than {megabytes} MB, so it is taken for data that names no class"));
            }
            _ if is_large => {
                content.text = text::read_words(path, stamp)?;
                content.kind = FileKind::Oversized(kind.language());
                content.problem = Some(format!("is larger than {megabytes} MB: nothing is claimed of the names in it"));
            }
            _ => content.text = text::decode(&std::fs::read(path)?),
        }
        if memchr::memchr_iter(0, banner(&content.text).as_bytes()).nth(7).is_some() {
            match kind {
                FileKind::Source(_) => {
                    return Err(io::Error::other("it is binary, or UTF-16 without a byte order mark"));
                }
                // UTF-16 without a byte order mark keeps its words so.
                FileKind::Foreign(_) | FileKind::Resource(_) => content.text = content.text.replace('\0', "").into(),
                _ => content.text = "".into(),
            }
        }
        Ok(content)
    }
}
