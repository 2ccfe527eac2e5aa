//! Projects written to a temporary folder and read back.

mod build_files;
mod compilation;
mod files;
mod roles;
mod settings;
mod updates;
mod world;
mod writing;

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use devirt_cpp::Cpp;
use devirt_model::{Change, SourceFile};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tempfile::TempDir;

use crate::RealPath;
use crate::{Project, Settings};

pub type Sources = BTreeMap<String, SourceFile>;

pub struct Folder(TempDir);

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::Builder::new().prefix("dé virt").tempdir().unwrap());
        files.iter().for_each(|(path, text)| folder.write(path, text));
        folder
    }

    pub fn path(&self, path: &str) -> PathBuf {
        RealPath::of(self.0.path()).join(path)
    }

    pub fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), bytes).unwrap();
    }

    pub fn open(&self) -> Project {
        Project::open(self.0.path(), Settings::default()).unwrap()
    }

    pub fn error(&self) -> String {
        format!("{:#}", Project::open(self.0.path(), Settings::default()).err().unwrap())
    }

    pub fn load(&self) -> (Project, Sources, Vec<String>) {
        let (mut project, mut sources) = (self.open(), Sources::new());
        apply(&mut sources, project.load(&Cpp));
        let messages = project.messages();
        (project, sources, messages)
    }

    /// A line for each file: its path and one thing about it.
    pub fn describe<T: std::fmt::Debug>(&self, aspect: impl Fn(&SourceFile) -> T) -> Vec<String> {
        self.load().1.values().map(|source| format!("{} {:?}", source.path, aspect(source))).collect()
    }
}

pub fn apply(sources: &mut Sources, changes: Vec<Change>) {
    for change in changes {
        match change {
            Change::Saved(source) | Change::Edited(source) => sources.insert(source.path.clone(), source),
            Change::Removed(path) => sources.remove(&path),
        };
    }
}

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

/// `original` with a few bytes overwritten, and perhaps cut off.
pub fn mutated(original: Vec<u8>) -> impl Strategy<Value = Vec<u8>> {
    let length = original.len();
    let byte = prop_oneof![any::<u8>(), prop::sample::select(original.clone())];
    (prop::collection::vec((0..length, byte), 0..6), 0..3 * length).prop_map(move |(changes, kept)| {
        let mut bytes = original.clone();
        changes.into_iter().for_each(|(at, byte)| bytes[at] = byte);
        bytes.truncate(kept);
        bytes
    })
}

pub fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    std::iter::once(0xFEFF).chain(text.encode_utf16()).flat_map(to_bytes).collect()
}
