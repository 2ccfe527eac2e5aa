//! Which C++ headers outside code can include.

use devirt_model::Surface;
use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Clues, stated_surface};
use crate::build::Targets;
use crate::disk_file::Facts;
use crate::includes::ByName;
use crate::root::Extent;
use crate::{kinds, origin, paths};

const INCLUDE_FOLDERS: &[&str] = &["include", "includes", "inc", "public"];

type Folders = FxHashSet<String>;

#[derive(Default)]
pub struct CppLayout {
    offered: GlobSet,
    /// Folders that build programs and nothing for others.
    programs: Folders,
    /// Folders that set their public headers apart, by install rules or by an `include` folder.
    telling: Folders,
    unsure: Folders,
    /// Where a build file declares a library. What a folder above it says does not hold below.
    libraries: Folders,
    /// The files that a more public one includes or links to.
    raised: FxHashMap<String, Surface>,
}

impl CppLayout {
    pub fn infer(clues: &Clues) -> Self {
        if clues.sources.is_empty() {
            return Self::default();
        }
        let has_entry = |folder: &str| clues.entries.iter().any(|path| paths::below(folder, path).is_some());
        let targets = Targets::read(clues.build_files, &has_entry);

        let headers =
            clues.sources.iter().map(|(path, _)| *path).filter(|path| !origin::is_vendored(path, &Facts::default()));
        let beside_include = Folders::from_iter(headers.filter_map(above_include_folder).map(str::to_owned));
        let mut layout = Self {
            offered: glob_set(&targets.offered_headers),
            programs: program_folders(&targets),
            libraries: targets.libraries.iter().map(|library| library.folders[0].clone()).collect(),
            unsure: targets.unsure_folders.into_iter().collect(),
            ..Self::default()
        };
        if clues.setup.root.extent == Extent::Folder {
            layout.programs.clear();
        } else {
            if clues.is_plain_program() && beside_include.is_empty() {
                layout.programs.insert(String::new());
            }
            layout.telling = beside_include.into_iter().chain(targets.listing_folders).collect();
        }
        layout.raise(clues);
        layout
    }

    pub fn surface(&self, path: &str) -> Surface {
        self.raised.get(path).copied().unwrap_or_else(|| self.surface_by_place(path))
    }

    fn surface_by_place(&self, path: &str) -> Surface {
        let is_in = |folders: &Folders| paths::ancestors(path).any(|folder| folders.contains(folder));
        if kinds::is_translation_unit(path) {
            Surface::Private
        } else if self.offered.is_match(path) {
            Surface::Public
        } else if is_in(&self.programs) && !is_in(&self.unsure) {
            Surface::Private
        } else if above_include_folder(path).is_some() {
            Surface::Public
        } else if paths::parent(path).split('/').any(kinds::is_test_or_sample_folder)
            || !is_in(&self.unsure) && self.is_set_apart(path)
        {
            Surface::Private
        } else {
            Surface::Undecided
        }
    }

    /// Whether the library around a header keeps its public ones elsewhere.
    fn is_set_apart(&self, path: &str) -> bool {
        let is_own_library = |folder: &str| {
            self.libraries.contains(folder) && !kinds::is_among(paths::file_name(folder), &["src", "source", "lib"])
        };
        let nearest = paths::ancestors(path).find(|folder| self.telling.contains(*folder) || is_own_library(folder));
        nearest.is_some_and(|folder| self.telling.contains(folder))
    }

    /// Whoever can include a header can also use all that it includes.
    fn raise(&mut self, clues: &Clues) {
        let by_name = ByName::new(clues.sources.iter().map(|(path, _)| *path));
        let files = FxHashMap::from_iter(clues.sources.iter().copied());
        let surface = |path: &str| stated_surface(clues.setup, path).unwrap_or_else(|| self.surface_by_place(path));
        let mut surfaces = FxHashMap::from_iter(files.keys().map(|&path| (path, surface(path))));
        let mut linked = Vec::new();
        for (link, target) in &clues.setup.listing.aliases {
            for &path in files.keys() {
                let rest = if path == target { Some("") } else { paths::below(target, path) };
                linked.extend(rest.map(|rest| (path, surface(&paths::join(link, rest)))));
            }
        }
        for level in [Surface::Public, Surface::Undecided] {
            let starts = surfaces.iter().map(|(path, surface)| (*path, *surface)).chain(linked.iter().copied());
            let mut pending = Vec::from_iter(starts.filter(|(_, surface)| *surface == level).map(|(path, _)| path));
            let mut seen = FxHashSet::from_iter(pending.iter().copied());
            while let Some(path) = pending.pop() {
                if surfaces[path] != level && surfaces[path] != Surface::Public {
                    surfaces.insert(path, level);
                    self.raised.insert(path.to_owned(), level);
                }
                let included = files[path].facts.includes.iter().flat_map(|include| by_name.seen_from(path, include));
                pending.extend(included.filter(|path| seen.insert(path)));
            }
        }
    }
}

fn above_include_folder(path: &str) -> Option<&str> {
    paths::ancestors(path)
        .filter(|folder| kinds::is_among(paths::file_name(folder), INCLUDE_FOLDERS))
        .last()
        .map(paths::parent)
}

/// A project that installs a program and keeps its libraries to itself is only programs. Elsewhere a folder is a
/// program's if no library has a build file or a source in it.
fn program_folders(targets: &Targets) -> Folders {
    let keeps_libraries =
        targets.libraries.iter().all(|library| library.is_internal) && targets.listing_folders.is_empty();
    let has_own_program = |is_counted: fn(&crate::build::Program) -> bool| targets.programs.iter().any(is_counted);
    if keeps_libraries && has_own_program(|program| program.is_installed) {
        return Folders::from_iter([String::new()]);
    }
    let of_libraries = Vec::from_iter(targets.libraries.iter().flat_map(|library| &library.folders));
    let around_libraries =
        FxHashSet::from_iter(of_libraries.iter().flat_map(|folder| paths::ancestors(folder).chain([folder.as_str()])));
    let is_in_library =
        |folder: &str| around_libraries.contains(folder) || around_libraries.contains(&*format!("**/{folder}"));
    targets.programs.iter().map(|program| program.folder.clone()).filter(|folder| !is_in_library(folder)).collect()
}

fn glob_set(patterns: &[String]) -> GlobSet {
    let mut set = GlobSetBuilder::new();
    for pattern in FxHashSet::from_iter(patterns) {
        for pattern in [pattern.clone(), paths::join(pattern, "**")] {
            let glob = |pattern: &str| GlobBuilder::new(pattern).literal_separator(true).build();
            let _ = glob(&pattern).or_else(|_| glob(&globset::escape(&pattern))).map(|glob| set.add(glob));
        }
    }
    // Past the size limit of the matcher, every header may be meant.
    set.build().or_else(|_| GlobSet::new(globset::Glob::new("**"))).unwrap_or_default()
}
