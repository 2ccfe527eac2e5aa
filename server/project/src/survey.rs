//! Reads the listed files into what the database takes, and after a change on disk tells what differs.

use std::collections::{BTreeMap, BTreeSet};

use devirt_model::{Change, FileKind, FrontEnd, Language, Name, Origin, SourceFile, Surface};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::disk_file::{DiskFile, Facts};
use crate::includes::{self, ByName};
use crate::listing::Standing;
use crate::project::Setup;
use crate::text::Stamp;
use crate::world::Layout;
use crate::{Loaded, kinds, origin, paths, stand_ins};

pub type DiskFiles = BTreeMap<String, DiskFile>;

#[derive(Default)]
pub struct Survey {
    files: DiskFiles,
    /// Those of `files` that are left out as copies.
    copies: FxHashSet<String>,
    /// Of the files whose text bears on another's: it was compared with a copy, or has a stand-in.
    entangled_names: FxHashSet<String>,
    included_names: FxHashSet<&'static str>,
    layout: Layout,
    sources: BTreeMap<String, SourceFile>,
    messages: BTreeSet<String>,
}

impl Survey {
    /// Reads what is new or changed, and judges every file afresh.
    pub fn refresh(&mut self, setup: &Setup, cpp: &dyn FrontEnd) -> Loaded {
        let previous = std::mem::take(self);
        let reader = Reader { setup, cpp, previous: &previous.files };
        self.files = reader.read_all(listed_files(setup));
        self.follow_includes(&reader);
        self.find_copies(setup);
        let wrapped = self.files.values().flat_map(|file| &file.facts.wrapped_headers);
        self.entangled_names.extend(wrapped.map(|header| paths::file_name(header).to_owned()));
        let kept = Vec::from_iter(self.files.iter().filter(|(path, _)| !self.copies.contains(*path)));
        let kept = Vec::from_iter(kept.into_iter().map(|(path, file)| (path.as_str(), file)));
        self.layout = Layout::infer(setup, &kept);
        let judged: Vec<_> = kept.par_iter().map(|(path, file)| self.judge(setup, path, file)).collect();
        let all = judged
            .into_iter()
            .chain(stand_ins::for_jni(setup, &kept))
            .chain(stand_ins::for_swig(&kept))
            .chain(stand_ins::for_unlisted_folders(setup));
        self.sources = all.map(|source| (source.path.clone(), source)).collect();
        self.messages = messages(setup, &kept);

        let gone = previous.sources.keys().filter(|path| !self.sources.contains_key(*path));
        let changed = self.sources.values().filter(|source| previous.sources.get(&source.path) != Some(source));
        Loaded {
            changes: gone.cloned().map(Change::Removed).chain(changed.cloned().map(Change::Saved)).collect(),
            messages: self.messages.difference(&previous.messages).cloned().collect(),
        }
    }

    /// The quick way, for edits to known files that change nothing about any other. Else it changes nothing.
    pub fn reread(&mut self, setup: &Setup, changed: &[String], cpp: &dyn FrontEnd) -> Option<Loaded> {
        let reread = |path: &String| {
            let is_telling = kinds::shapes_listing(path) || paths::file_name(path) == "module-info.java";
            let is_plain = !is_telling && !self.entangled_names.contains(paths::file_name(path));
            let old = self.files.get(path).filter(|old| is_plain && old.problem.is_none())?;
            let new = DiskFile::read(&paths::on_disk(&setup.listing.root, path), old.kind, cpp);
            (new.problem.is_none() && self.changes_no_other(path, &old.facts, &new.facts)).then_some(new)
        };
        let files: Vec<DiskFile> = changed.par_iter().map(reread).collect::<Option<_>>()?;
        let mut loaded = Loaded::default();
        for (path, mut file) in changed.iter().zip(files) {
            if let Some(source) = self.sources.get_mut(path) {
                if source.text != file.text {
                    source.text = file.text.clone();
                    loaded.changes.push(Change::Saved(source.clone()));
                }
                file.text = source.text.clone();
            }
            self.files.insert(path.clone(), file);
        }
        Some(loaded)
    }

    /// A private file may also gain and lose includes, of headers that are read for their names alone.
    fn changes_no_other(&self, path: &str, old: &Facts, new: &Facts) -> bool {
        let is_read_anyway = |include: &Name| {
            let mut found =
                self.files.keys().filter(|path| paths::ends_with(path, include) && !paths::is_outside(path));
            kinds::is_header(include) && found.next().is_some()
        };
        let mut differing = old
            .includes
            .iter()
            .chain(&new.includes)
            .filter(|each| old.includes.contains(each) != new.includes.contains(each));
        let is_private = self.sources.get(path).is_some_and(|source| source.surface == Surface::Private);
        old == new
            || is_private
                && Facts { includes: new.includes.clone(), ..old.clone() } == *new
                && differing.all(is_read_anyway)
    }

    pub fn source(&self, path: &str) -> Option<&SourceFile> {
        self.sources.get(path)
    }

    pub fn source_file(&self, setup: &Setup, path: String, text: &str) -> Option<SourceFile> {
        if let Some(known) = self.sources.get(&path) {
            let kind = match known.kind {
                FileKind::Unreadable(_) | FileKind::Oversized(_) => kinds::kind_of(&path).unwrap_or(known.kind),
                kind => kind,
            };
            return Some(SourceFile { kind, text: text.into(), ..known.clone() });
        }
        let kind = kinds::kind_of(&path).filter(|_| setup.listing.covers(&path) && !self.copies.contains(&path))?;
        let facts = match kind {
            FileKind::Source(Language::Java) => Facts::of_java(text),
            FileKind::Source(Language::Cpp) => Facts::of_any(text),
            _ => return None,
        };
        Some(self.judge(setup, &path, &DiskFile { kind, text: text.into(), facts, stamp: None, problem: None }))
    }

    pub fn has_sources(&self) -> bool {
        self.files.keys().any(|path| matches!(kinds::kind_of(path), Some(FileKind::Source(_))))
    }

    /// Whether a file would be read whatever its extension.
    pub fn wants(&self, path: &str) -> bool {
        self.included_names.contains(paths::file_name(path))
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

    /// Adds the headers with unusual names, and those of third parties.
    fn follow_includes(&mut self, reader: &Reader) {
        let listing = &reader.setup.listing;
        let mut frontier = Vec::from_iter(
            self.files.iter().filter(|(_, file)| !file.facts.includes.is_empty()).map(|(path, _)| path.clone()),
        );
        if frontier.is_empty() {
            return;
        }
        let listed = ByName::new(listing.files.iter().map(String::as_str));
        let mut seen: FxHashSet<Name> = FxHashSet::default();
        while !frontier.is_empty() {
            let mut wanted = BTreeSet::new();
            for includer in &frontier {
                let is_library = paths::is_outside(includer);
                for &include in &self.files[includer].facts.includes {
                    if !seen.insert(include) && !is_library {
                        continue;
                    }
                    self.included_names.insert(paths::file_name(include.as_str()));
                    let inside = if is_library { Vec::new() } else { listed.anywhere(&include) };
                    if inside.is_empty() {
                        wanted.extend(includes::library_header(reader.setup, includer, &include));
                    }
                    let is_header = |path: &&str| !includes::is_program(&listing.root, path);
                    let unread = inside.into_iter().filter(|path| !self.files.contains_key(*path));
                    wanted.extend(unread.filter(is_header).map(str::to_owned));
                }
            }
            frontier = wanted.into_iter().filter(|path| !self.files.contains_key(path)).collect();
            let headers = frontier.iter().map(|path| (path.as_str(), FileKind::Source(Language::Cpp)));
            self.files.extend(reader.read_all(headers.collect()));
        }
    }

    fn find_copies(&mut self, setup: &Setup) {
        let inside = Vec::from_iter(self.files.keys().map(String::as_str).filter(|path| !paths::is_outside(path)));
        let is_scratch = |path: &&str| setup.listing.standing(path).is_scratch();
        let (scratch, kept): (Vec<&str>, Vec<&str>) = inside.into_par_iter().partition(is_scratch);
        if scratch.is_empty() {
            return;
        }
        let originals = ByName::new(kept.into_iter());
        let with_text = |path| (path, &*self.files[path].text);
        for path in scratch {
            let namesakes = originals.named(paths::file_name(path));
            if !namesakes.is_empty() {
                self.entangled_names.insert(paths::file_name(path).to_owned());
            }
            if namesakes.iter().any(|original| origin::is_copy(with_text(path), with_text(original))) {
                self.copies.insert(path.to_owned());
            }
        }
    }
}

struct Reader<'a> {
    setup: &'a Setup,
    cpp: &'a dyn FrontEnd,
    previous: &'a DiskFiles,
}

impl Reader<'_> {
    fn read_all(&self, wanted: Vec<(&str, FileKind)>) -> DiskFiles {
        let read = |(path, kind): (&str, FileKind)| {
            let on_disk = paths::on_disk(&self.setup.listing.root, path);
            let is_current = |old: &&DiskFile| old.stamp.is_some() && old.stamp == Stamp::of(&on_disk).ok();
            let unchanged = self.previous.get(path).filter(is_current).cloned();
            (path.to_owned(), unchanged.unwrap_or_else(|| DiskFile::read(&on_disk, kind, self.cpp)))
        };
        Vec::from_par_iter(wanted.into_par_iter().map(read)).into_iter().collect()
    }
}

/// The sources, and the other files that bear on a language that has some.
fn listed_files(setup: &Setup) -> Vec<(&str, FileKind)> {
    let with_kind = |path| Some((path, kinds::kind_of(path)?));
    let mut files: Vec<_> = setup.listing.files.par_iter().map(String::as_str).filter_map(with_kind).collect();
    let present: FxHashSet<FileKind> = files.iter().map(|(_, kind)| *kind).collect();
    files.retain(|&(path, kind)| {
        // A build's resources are copies, or reports that list every class.
        let is_output = matches!(kind, FileKind::Resource(_)) && setup.listing.standing(path) == Standing::Built;
        present.contains(&FileKind::Source(kind.language())) && !is_output
    });
    files
}

fn messages(setup: &Setup, files: &[(&str, &DiskFile)]) -> BTreeSet<String> {
    let of_files = files.iter().filter_map(|(path, file)| Some(format!("{path} {}", file.problem.as_ref()?)));
    let of_folders = setup
        .listing
        .failures
        .iter()
        .map(|(folder, why)| format!("{folder} cannot be listed, so the sources in it are not known: {why}"));
    let of_setup = setup.commands.messages.iter().chain(&setup.class_path.messages).cloned();
    of_files.chain(of_folders).chain(of_setup).collect()
}
