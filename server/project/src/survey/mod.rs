//! Reads the listed files into what the database takes, and after a change on disk tells what differs.

mod amending;
mod copies;
mod includes;
mod published;
mod reader;
mod stand_ins;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use devirt_model::{Change, FileKind, Language, Reader, SourceFile};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use self::includes::Inclusions;
use self::published::Published;
pub use self::published::Record;
use self::reader::DiskReader;
use self::stand_ins::WrappedHeaders;
use crate::disk_file::{DiskFile, Listed};
use crate::facts::Facts;
use crate::kinds;
use crate::paths::{self, SharedPath};
use crate::setup::Setup;
use crate::text::Stamp;
use crate::world::{BuildOutline, Layout};

type DiskFiles = BTreeMap<SharedPath, DiskFile>;

/// A file as the database is to have it.
type News = (SharedPath, Record, Arc<str>);

#[derive(Default)]
pub struct Survey {
    files: DiskFiles,
    /// Those of `files` that are left out.
    copies: FxHashSet<SharedPath>,
    inclusions: Inclusions,
    wrapped: WrappedHeaders,
    layout: Layout,
    pub published: Published,
    pub messages: BTreeSet<String>,
}

impl Survey {
    /// Reads what is new or changed, and judges every file afresh.
    pub fn refresh(&mut self, setup: &Setup, cpp: &dyn Reader) -> Vec<Change> {
        let reader = DiskReader { setup, cpp, previous: &self.files };
        let mut files = reader.read_listed();
        self.inclusions = Inclusions::follow(&reader, &mut files);
        self.files = files;
        self.copies = copies::all(&setup.listing, &self.files);
        self.log_skipped(setup);
        let kept = all_kept(&self.files, &self.copies);
        self.wrapped = WrappedHeaders::of(&kept);
        self.layout = Layout::infer(setup, &kept);

        self.messages = messages(setup, &kept);
        let stand_ins = Vec::from_iter(stand_ins::all(setup, &kept, &self.wrapped));
        let mut news = Vec::from_par_iter(kept.par_iter().filter_map(|(path, file)| self.news_of(setup, path, file)));
        news.extend(stand_ins.iter().map(|each| (each.path.as_str().into(), Record::of(each), each.text.clone())));

        let stand_ins = FxHashSet::from_iter(stand_ins.iter().map(|each| each.path.as_str()));
        let gone = self.published.paths().filter(|path| self.kept(path).is_none() && !stand_ins.contains(&***path));
        let gone = Vec::from_iter(gone.cloned());
        self.files.values_mut().for_each(DiskFile::drop_text);
        self.publish(&gone, news)
    }

    /// Has a file read again. Its stamp may not show a write that came in the same tick of the clock as the last.
    pub fn distrust(&mut self, path: &str) {
        if let Some(file) = self.files.get_mut(path) {
            file.stamp = None;
        }
    }

    /// Whether it is a third party's header that has changed since it was read.
    pub fn is_stale_library_header(&self, path: &str) -> bool {
        let is_stale = |file: &DiskFile| file.stamp != Stamp::of(path.as_ref()).ok();
        paths::is_outside(path) && self.files.get(path).is_some_and(is_stale)
    }

    /// The file as it is on disk now, for a database that was given other text for it.
    pub fn saved_state(&mut self, setup: &Setup, path: &str) -> Change {
        let Some(file) = self.kept(path) else { return Change::Removed(path.to_owned()) };
        let (kind, text, digest) = file.content(&setup.listing, path);
        let record = Record { kind, digest, ..self.judge(setup, path, file) };
        self.published.save(path.into(), record, text.clone());
        Change::Saved(record.source(path, text))
    }

    pub fn source_file(&self, setup: &Setup, path: &str, text: &str) -> Option<SourceFile> {
        if let Some(known) = self.published.get(path) {
            let kind = self.files.get(path).map_or(known.kind, |file| file.asked);
            return Some(Record { kind, ..known }.source(path, text.into()));
        }
        let kind = kinds::kind_of(path).filter(|_| setup.listing.covers(path) && !self.copies.contains(path))?;
        let facts = match kind {
            FileKind::Source(Language::Java) => Facts::of_java(text),
            FileKind::Source(Language::Cpp) => Facts::of_any(text),
            _ => return None,
        };
        let (origin, surface, build) = self.layout.standing(setup, path, kind, &facts);
        Some(SourceFile { path: path.to_owned(), kind, origin, surface, build, text: text.into() })
    }

    pub fn outline(&self, setup: &Setup) -> BuildOutline {
        self.layout.outline(setup, &all_kept(&self.files, &self.copies))
    }

    pub fn surface_reason(&self, setup: &Setup, path: &str) -> Option<String> {
        self.layout.surface_reason(setup, path, self.kept(path)?)
    }

    fn log_skipped(&self, setup: &Setup) {
        self.copies.iter().for_each(|path| tracing::info!(?path, "skipped: it is a copy of another source"));
        if tracing::enabled!(tracing::Level::DEBUG) {
            for path in setup.listing.paths().filter(|path| !self.files.contains_key(*path)) {
                tracing::debug!(?path, "skipped: it is no source, and has no bearing on one");
            }
        }
    }

    fn kept(&self, path: &str) -> Option<&DiskFile> {
        self.files.get(path).filter(|_| !self.copies.contains(path))
    }

    /// `None` where the database has the file so already.
    fn news_of(&self, setup: &Setup, path: &SharedPath, file: &DiskFile) -> Option<News> {
        let record = self.judge(setup, path, file);
        if self.published.get(path) == Some(record) {
            return None;
        }
        let (kind, text, digest) = file.content(&setup.listing, path);
        Some((path.clone(), Record { kind, digest, ..record }, text))
    }

    fn judge(&self, setup: &Setup, path: &str, file: &DiskFile) -> Record {
        let (origin, surface, build) = self.layout.standing(setup, path, file.kind, &file.facts);
        Record { kind: file.kind, origin, surface, build, digest: file.digest }
    }

    fn publish(&mut self, gone: &[SharedPath], news: Vec<News>) -> Vec<Change> {
        let mut changes = Vec::from_iter(gone.iter().filter_map(|path| self.published.remove(path)));
        changes.extend(news.into_iter().filter_map(|(path, record, text)| self.published.save(path, record, text)));
        changes
    }
}

fn all_kept<'a>(files: &'a DiskFiles, copies: &FxHashSet<SharedPath>) -> Vec<Listed<'a>> {
    files.iter().filter(|(path, _)| !copies.contains(*path)).collect()
}

fn messages(setup: &Setup, files: &[Listed]) -> BTreeSet<String> {
    let of_files = files.iter().filter_map(|(path, file)| Some(format!("{path} {}", file.problem.as_ref()?)));
    let of_folders = setup
        .listing
        .failures
        .iter()
        .map(|(folder, why)| format!("{folder} cannot be listed, so the sources in it are not known: {why}"));
    let of_setup = setup.commands.messages.iter().chain(&setup.class_path.messages).cloned();
    // A change to one of these has everything read again.
    let poms = setup.graph.malformed_poms.iter().filter(|_| setup.listing.has_sources_of(Language::Java));
    let of_poms = poms.map(|path| format!("{path} cannot be read as XML, so its dependencies are not known"));
    of_files.chain(of_folders).chain(of_setup).chain(of_poms).collect()
}
