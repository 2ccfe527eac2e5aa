//! Reads the listed files into what the database takes, and after a change on disk tells what differs.

mod amending;
mod copies;
mod includes;
mod reader;
mod stand_ins;

use std::collections::{BTreeMap, BTreeSet};

use devirt_model::{Change, FileKind, FrontEnd, Language, Origin, SourceFile, Surface};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use self::includes::Inclusions;
use self::reader::Reader;
use self::stand_ins::WrappedHeaders;
use crate::disk_file::DiskFile;
use crate::facts::Facts;
use crate::paths::{self, SharedPath};
use crate::setup::Setup;
use crate::text::Stamp;
use crate::world::Layout;
use crate::{Size, kinds, origin};

type DiskFiles = BTreeMap<SharedPath, DiskFile>;

#[derive(Default)]
pub struct Survey {
    files: DiskFiles,
    /// Those of `files` that are left out.
    copies: FxHashSet<SharedPath>,
    inclusions: Inclusions,
    wrapped: WrappedHeaders,
    layout: Layout,
    /// What the database was given. The texts are shared with it and with `files`.
    sources: BTreeMap<SharedPath, SourceFile>,
    pub size: Size,
    pub messages: BTreeSet<String>,
}

impl Survey {
    /// Reads what is new or changed, and judges every file afresh.
    pub fn refresh(&mut self, setup: &Setup, cpp: &dyn FrontEnd) -> Vec<Change> {
        let reader = Reader { setup, cpp, previous: &self.files };
        let mut files = reader.read_listed();
        self.inclusions = Inclusions::follow(&reader, &mut files);
        self.files = files;
        self.copies = copies::all(&setup.listing, &self.files);
        let kept = Vec::from_iter(self.files.iter().filter(|(path, _)| !self.copies.contains(*path)));
        self.wrapped = WrappedHeaders::of(&kept);
        self.layout = Layout::infer(setup, &kept);

        let judge = |&(path, file): &(&SharedPath, _)| (path.clone(), self.judge(setup, path, file));
        let mut judged = Vec::from_par_iter(kept.par_iter().map(judge));
        judged.extend(stand_ins::all(setup, &kept, &self.wrapped).map(|source| (source.path.as_str().into(), source)));
        let judged = BTreeMap::from_iter(judged);
        self.messages = messages(setup, &kept);
        let gone = Vec::from_iter(self.sources.keys().filter(|path| !judged.contains_key(*path)).cloned());
        let news =
            gone.into_iter().map(|path| (path, None)).chain(judged.into_iter().map(|(path, new)| (path, Some(new))));
        news.filter_map(|(path, source)| self.publish(path, source)).collect()
    }

    /// Has a file read again. Its stamp may not show a write that came in the same tick of the clock as the last.
    pub fn distrust(&mut self, path: &str) {
        self.files.get_mut(path).into_iter().for_each(|file| file.stamp = None);
    }

    /// Whether it is a third party's header that has changed since it was read.
    pub fn is_stale_library_header(&self, path: &str) -> bool {
        let is_stale = |file: &DiskFile| file.stamp != Stamp::of(path.as_ref()).ok();
        paths::is_outside(path) && self.files.get(path).is_some_and(is_stale)
    }

    pub fn source(&self, path: &str) -> Option<&SourceFile> {
        self.sources.get(path)
    }

    pub fn source_file(&self, setup: &Setup, path: &str, text: &str) -> Option<SourceFile> {
        if let Some(known) = self.sources.get(path) {
            let kind = match known.kind {
                FileKind::Unreadable(_) | FileKind::Oversized(_) => kinds::kind_of(path).unwrap_or(known.kind),
                kind => kind,
            };
            return Some(SourceFile { kind, text: text.into(), ..known.clone() });
        }
        let kind = kinds::kind_of(path).filter(|_| setup.listing.covers(path) && !self.copies.contains(path))?;
        let facts = match kind {
            FileKind::Source(Language::Java) => Facts::of_java(text),
            FileKind::Source(Language::Cpp) => Facts::of_any(text),
            _ => return None,
        };
        Some(self.judge(setup, path, &DiskFile { kind, text: text.into(), facts, stamp: None, problem: None }))
    }

    fn judge(&self, setup: &Setup, path: &str, file: &DiskFile) -> SourceFile {
        let (origin, surface) = match file.kind {
            FileKind::Foreign(_) | FileKind::Resource(_) => (Origin::Unreported, Surface::Private),
            kind => {
                let surface = self.layout.surface(setup, path, kind.language(), &file.facts);
                (origin::origin_of(setup, path, &file.facts), surface)
            }
        };
        SourceFile { path: path.to_owned(), kind: file.kind, origin, surface, text: file.text.clone() }
    }

    /// `None` where the database has it so already.
    fn publish(&mut self, path: SharedPath, new: Option<SourceFile>) -> Option<Change> {
        let old = match &new {
            Some(source) => self.sources.insert(path.clone(), source.clone()),
            None => self.sources.remove(&path),
        };
        let [removed, added] = [&old, &new].map(|source| source.as_ref().map_or(Size::default(), size_of_source));
        self.size.files = self.size.files + added.files - removed.files;
        self.size.bytes = self.size.bytes + added.bytes - removed.bytes;
        (old != new).then(|| new.map_or_else(|| Change::Removed(path.to_string()), Change::Saved))
    }
}

fn size_of_source(source: &SourceFile) -> Size {
    let is_counted = matches!(source.kind, FileKind::Source(_)) && source.origin != Origin::Library;
    if is_counted { Size { files: 1, bytes: source.text.len() } } else { Size::default() }
}

fn messages(setup: &Setup, files: &[(&SharedPath, &DiskFile)]) -> BTreeSet<String> {
    let of_files = files.iter().filter_map(|(path, file)| Some(format!("{path} {}", file.problem.as_ref()?)));
    let of_folders = setup
        .listing
        .failures
        .iter()
        .map(|(folder, why)| format!("{folder} cannot be listed, so the sources in it are not known: {why}"));
    let of_setup = setup.commands.messages.iter().chain(&setup.class_path.messages).cloned();
    of_files.chain(of_folders).chain(of_setup).collect()
}
