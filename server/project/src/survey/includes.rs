//! The files that are read only because an `#include` names them: those with unusual names, and third parties' headers.

use std::collections::BTreeSet;
use std::io::Read;
use std::path::Path;

use devirt_model::{FileKind, Language, Name, spelling};
use rustc_hash::FxHashMap;

use super::DiskFiles;
use super::reader::{DiskReader, kind_by_path};
use crate::disk_file::{DiskFile, Transition};
use crate::listing::Listing;
use crate::paths::{self, SharedPath};
use crate::setup::Setup;

/// The includes of the files under the root. One that is no longer written may stay.
#[derive(Default)]
pub struct Inclusions {
    /// How often each is written in the files that are read anyway.
    counts: FxHashMap<Name, u32>,
    by_file_name: FxHashMap<String, Vec<Name>>,
}

impl Inclusions {
    /// Adds to `files` all that they include.
    pub fn follow(reader: &DiskReader, files: &mut DiskFiles) -> Self {
        let (setup, mut inclusions) = (reader.setup, Self::default());
        let mut wanted = BTreeSet::new();
        for &include in files.values().flat_map(|file| &file.facts.includes) {
            if inclusions.add(include, 1) {
                wanted.extend(brought_in_by(setup, &include));
            }
        }
        while !wanted.is_empty() {
            let headers = std::mem::take(&mut wanted).into_iter().map(|path| (path, FileKind::Source(Language::Cpp)));
            for (includer, file) in reader.read_all(headers.collect()) {
                for &include in &file.facts.includes {
                    if paths::is_outside(&includer) {
                        wanted.extend(library_header(setup, Some(paths::parent(&includer)), &include));
                    } else if inclusions.add(include, 0) {
                        wanted.extend(brought_in_by(setup, &include));
                    }
                }
                files.insert(includer, file);
            }
            wanted.retain(|path| !files.get(path).is_some_and(DiskFile::is_read_as_source));
        }
        inclusions
    }

    /// Notes that a file has other includes. False if that may change which files are read.
    pub fn amend(&mut self, setup: &Setup, change: Transition) -> bool {
        let [old, new] = change.facts().map(|facts| &facts.includes);
        let weight = u32::from(!yields_to_include(kind_by_path(&setup.listing, change.path)));
        for include in old {
            self.counts.entry(*include).and_modify(|count| *count -= weight);
        }
        let is_kept_by_others = |include: &Name| self.counts.get(include).is_some_and(|count| *count > 0);
        let holds =
            change.differing_includes().all(|each| is_kept_by_others(&each) || brought_in_by(setup, &each).is_empty());
        new.iter().for_each(|include| _ = self.add(*include, weight));
        holds
    }

    /// The includes that may mean a file.
    pub fn naming(&self, path: &str) -> impl Iterator<Item = Name> {
        let namesakes = self.by_file_name.get(&*spelling::name_key(path)).into_iter().flatten().copied();
        namesakes.filter(move |include| paths::ends_like(path, paths::include_suffix(include)))
    }

    /// Tells whether it is new.
    fn add(&mut self, include: Name, weight: u32) -> bool {
        let known = self.counts.len();
        *self.counts.entry(include).or_default() += weight;
        let is_new = self.counts.len() > known;
        if is_new {
            self.by_file_name.entry(spelling::name_key(&include).into_owned()).or_default().push(include);
        }
        is_new
    }
}

/// The files that are read only because a file under the root has this include.
fn brought_in_by(setup: &Setup, include: &str) -> Vec<SharedPath> {
    let listing = &setup.listing;
    let suffix = paths::include_suffix(include);
    let mut inside = Vec::from_iter(listing.ending_with(suffix));
    if inside.is_empty() {
        if let Some(header) = library_header(setup, None, include) {
            return vec![header];
        }
        inside.extend(listing.ending_like(suffix));
    }
    inside
        .into_iter()
        .filter(|path| yields_to_include(kind_by_path(listing, path)) && !is_program(listing, path))
        .cloned()
        .collect()
}

/// Whether a file of this kind is C++ once something includes it, as `opcodes.def` is.
pub fn yields_to_include(kind: Option<FileKind>) -> bool {
    matches!(kind, None | Some(FileKind::Other | FileKind::Resource(_)))
}

/// `#include <queue>` does not mean a compiled program or a script that happens to be called `queue`.
pub fn is_program(listing: &Listing, path: &str) -> bool {
    let mut start = Vec::new();
    let read = std::fs::File::open(listing.on_disk(path)).and_then(|file| file.take(64).read_to_end(&mut start));
    let is_binary = start.contains(&0) && encoding_rs::Encoding::for_bom(&start).is_none();
    read.is_ok() && (is_binary || start.starts_with(b"#!"))
}

/// The third party's header that an include means, by the compile commands. `beside` is a library includer's folder.
pub fn library_header(setup: &Setup, beside: Option<&str>, include: &str) -> Option<SharedPath> {
    let mut folders = beside.into_iter().chain(setup.commands.library_folders.iter().map(String::as_str));
    folders.find_map(|folder| {
        let path = paths::join(folder, include);
        let is_header = !is_standard(&path) && !Path::new(&path).starts_with(&setup.listing.root.folder);
        (is_header && Path::new(&path).is_file() && !is_of_c_library(&path)).then(|| path.into())
    })
}

/// `stdio.h` lies among the headers of third parties.
fn is_of_c_library(path: &str) -> bool {
    let has_classes = |text: std::sync::Arc<str>| ["class ", "namespace "].iter().any(|word| text.contains(word));
    paths::parent(path).ends_with("/usr/include") && !crate::text::read(Path::new(path)).is_ok_and(has_classes)
}

/// The standard library is built in, and the headers of the C library and the system hold no class.
fn is_standard(path: &str) -> bool {
    const FOLDERS: &[&str] = &["c++", "bits", "sys", "linux", "asm", "asm-generic", "gnu", "MSVC", "Windows Kits"];
    paths::parent(path).split('/').any(|folder| FOLDERS.contains(&folder))
}
