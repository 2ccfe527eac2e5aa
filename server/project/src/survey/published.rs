//! What the database was given of each file, without the texts.

use std::collections::BTreeMap;
use std::sync::Arc;

use devirt_model::{BuildFacts, Change, FileKind, Origin, SourceFile, Surface};

use crate::Size;
use crate::paths::SharedPath;
use crate::text::Digest;

#[derive(Default)]
pub struct Published {
    records: BTreeMap<SharedPath, Record>,
    pub size: Size,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Record {
    pub kind: FileKind,
    pub origin: Origin,
    pub surface: Surface,
    pub build: BuildFacts,
    pub digest: Digest,
}

impl Published {
    pub fn get(&self, path: &str) -> Option<Record> {
        self.records.get(path).copied()
    }

    pub fn paths(&self) -> impl Iterator<Item = &SharedPath> {
        self.records.keys()
    }

    /// `None` where the database has it so already.
    pub fn save(&mut self, path: SharedPath, record: Record, text: Arc<str>) -> Option<Change> {
        let old = self.records.insert(path.clone(), record);
        self.recount(old, Some(record));
        (old != Some(record)).then(|| Change::Saved(record.source(&path, text)))
    }

    /// `None` where the database does not have it.
    pub fn remove(&mut self, path: &str) -> Option<Change> {
        let old = self.records.remove(path);
        self.recount(old, None);
        old.map(|_| Change::Removed(path.to_owned()))
    }

    fn recount(&mut self, old: Option<Record>, new: Option<Record>) {
        let [removed, added] = [old, new].map(|record| match record {
            Some(Record { kind: FileKind::Source(_), origin, digest, .. }) if origin != Origin::Library => {
                Size { files: 1, bytes: digest.length }
            }
            _ => Size::default(),
        });
        self.size.files = self.size.files + added.files - removed.files;
        self.size.bytes = self.size.bytes + added.bytes - removed.bytes;
    }
}

impl Record {
    pub fn of(source: &SourceFile) -> Self {
        let SourceFile { kind, origin, surface, build, .. } = *source;
        Self { kind, origin, surface, build, digest: Digest::of(&source.text) }
    }

    pub fn source(self, path: &str, text: Arc<str>) -> SourceFile {
        let Self { kind, origin, surface, build, .. } = self;
        SourceFile { path: path.to_owned(), kind, origin, surface, build, text }
    }
}
