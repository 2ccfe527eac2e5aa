//! One file as it was read.

use std::io;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use devirt_model::{FileKind, FrontEnd, Language, MAX_FILE_BYTES, Name};
use rustc_hash::FxHashSet;

use crate::facts::{Facts, banner};
use crate::prose;
use crate::text::{self, Stamp};

/// Only the words of a resource or of foreign code matter, so a larger one is not kept whole.
const MAX_UNPARSED_BYTES: usize = 1 << 20;

#[derive(Clone)]
pub struct DiskFile {
    pub kind: FileKind,
    pub text: Arc<str>,
    pub facts: Facts,
    pub stamp: Option<Stamp>,
    /// Completes "PATH ...".
    pub problem: Option<String>,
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
        let [old, new] = [self.old, self.new].map(|file| file.map(|file| (file.kind, &file.text, &file.problem)));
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
    pub fn read(path: &Path, kind: FileKind, cpp: &dyn FrontEnd) -> Self {
        Self::try_read(path, kind, cpp).unwrap_or_else(|error| {
            let (kind, cost) = match kind {
                FileKind::Resource(_) => (kind, "the classes that it names are not known"),
                _ => (FileKind::Unreadable(kind.language()), "nothing that it could refute is claimed"),
            };
            let problem = Some(format!("cannot be read, so {cost}: {error}"));
            Self { kind, text: "".into(), facts: Facts::default(), stamp: None, problem }
        })
    }

    fn try_read(path: &Path, kind: FileKind, cpp: &dyn FrontEnd) -> io::Result<Self> {
        let stamp = Stamp::of(path)?;
        let mut file = Self { kind, text: "".into(), facts: Facts::default(), stamp: Some(stamp), problem: None };
        let limit = if matches!(kind, FileKind::Source(_)) { MAX_FILE_BYTES } else { MAX_UNPARSED_BYTES };
        let is_large = stamp.length > limit as u64;
        file.text = if is_large { text::read_words(path, stamp)? } else { text::decode(&std::fs::read(path)?) };
        match kind {
            FileKind::Source(language) if is_large => {
                file.kind = FileKind::Oversized(language);
                let megabytes = MAX_FILE_BYTES >> 20;
                file.problem = Some(format!("is larger than {megabytes} MB: nothing is claimed of the names in it"));
            }
            FileKind::Source(_) if memchr::memchr_iter(0, banner(&file.text).as_bytes()).nth(7).is_some() => {
                return Err(io::Error::other("it is binary, or UTF-16 without a byte order mark"));
            }
            FileKind::Source(Language::Cpp) => file.facts = Facts::of_cpp(&file.text, cpp),
            FileKind::Source(Language::Java) => file.facts = Facts::of_java(&file.text),
            _ if !is_large => file.text = prose::blanked(path, &file.text).into(),
            _ => {}
        }
        if kind == FileKind::Foreign(Language::Cpp) {
            file.facts = Facts::of_swig(&file.text);
        }
        Ok(file)
    }
}
