//! Which C++ headers outside code can include.

use devirt_model::Surface;
use rustc_hash::{FxHashMap, FxHashSet};

use super::exposure::Exposure;
use super::offered::OfferedHeaders;
use super::{Clues, recount, stated_surface};
use crate::build::Targets;
use crate::disk_file::Transition;
use crate::facts::Facts;
use crate::root::Extent;
use crate::setup::Setup;
use crate::{kinds, origin, paths};

const INCLUDE_FOLDERS: &[&str] = &["include", "includes", "inc", "public"];

type Folders = FxHashSet<String>;

#[derive(Default)]
pub struct CppLayout {
    places: Places,
    /// How many sources are in the `include` folders of each folder that has one.
    beside_include: FxHashMap<String, usize>,
    exposure: Exposure,
}

/// What the build files and the folders say.
#[derive(Default)]
struct Places {
    offered: OfferedHeaders,
    /// Folders that build programs and nothing for others.
    programs: Folders,
    /// Folders that set their public headers apart, by install rules or by an `include` folder.
    telling: Folders,
    unsure: Folders,
    /// Where a build file declares a library. What a folder above it says does not hold below.
    libraries: Folders,
}

impl CppLayout {
    pub fn infer(clues: &Clues) -> Self {
        if clues.sources.is_empty() {
            return Self::default();
        }
        let has_entry = |folder: &str| clues.entries.iter().any(|path| paths::below(folder, path).is_some());
        let targets = Targets::read(clues.build_files, &has_entry);

        let mut beside_include = FxHashMap::default();
        for folder in clues.sources.iter().filter_map(|(path, _)| above_own_include_folder(path)) {
            *beside_include.entry(folder.to_owned()).or_default() += 1;
        }
        let mut places = Places {
            offered: OfferedHeaders::new(&targets.offered_headers),
            programs: program_folders(&targets),
            libraries: targets.libraries.iter().map(|library| library.folders[0].clone()).collect(),
            unsure: targets.unsure_folders.into_iter().collect(),
            telling: Folders::default(),
        };
        if clues.setup.listing.root.extent == Extent::Folder {
            places.programs.clear();
        } else {
            if clues.is_plain_program() && beside_include.is_empty() {
                places.programs.insert(String::new());
            }
            places.telling = beside_include.keys().cloned().chain(targets.listing_folders).collect();
        }
        let exposure =
            Exposure::trace(&clues.setup.listing, &clues.sources, &|path| places.or_stated(clues.setup, path));
        Self { places, beside_include, exposure }
    }

    pub fn surface(&self, path: &str) -> Surface {
        self.exposure.raised(path).unwrap_or_else(|| self.places.surface(path))
    }

    /// False if the change may alter the surface of another file.
    pub fn amend(&mut self, setup: &Setup, change: Transition, is_source: &dyn Fn(&str) -> bool) -> bool {
        let keeps_folder = |folder| self.beside_include.get_mut(folder).is_some_and(|count| recount(count, change));
        above_own_include_folder(change.path).is_none_or(keeps_folder)
            && self.exposure.amend(&setup.listing, change, is_source, &|path| self.places.or_stated(setup, path))
    }
}

impl Places {
    fn or_stated(&self, setup: &Setup, path: &str) -> Surface {
        stated_surface(setup, path).unwrap_or_else(|| self.surface(path))
    }

    fn surface(&self, path: &str) -> Surface {
        let is_in = |folders: &Folders| paths::ancestors(path).any(|folder| folders.contains(folder));
        if kinds::is_translation_unit(path) {
            Surface::Private
        } else if self.offered.has(path) {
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
}

fn above_own_include_folder(path: &str) -> Option<&str> {
    above_include_folder(path).filter(|_| !origin::is_vendored(path, &Facts::default()))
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
