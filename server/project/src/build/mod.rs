//! What build files say, read as text. No build tool is run, so every reader errs toward "may be offered to others".

mod calls;
mod cmake;
pub mod gradle;
mod make;
pub mod pom;
mod scripts;
mod variables;

use std::sync::Arc;

use devirt_model::MAX_FILE_BYTES;
use rayon::prelude::*;

use crate::facts::Facts;
use crate::listing::{Listing, Standing};
use crate::paths::SharedPath;
use crate::text::{self, Stamp};
use crate::{kinds, origin, paths};

/// What the C++ build files of a project declare, but for their tests and samples.
#[derive(Debug, Default)]
pub struct Targets {
    pub programs: Vec<Program>,
    pub libraries: Vec<Library>,
    /// Globs of the headers, and of the folders of headers, that are installed or offered.
    pub offered_headers: Vec<String>,
    /// Folders whose build file lists the headers that it offers.
    pub listing_folders: Vec<String>,
    /// Folders in which a build file may offer headers that we could not name.
    pub unsure_folders: Vec<String>,
}

#[derive(Debug)]
pub struct Program {
    pub folder: String,
    pub is_installed: bool,
}

#[derive(Debug)]
pub struct Library {
    /// That of its build file, and those of its sources.
    pub folders: Vec<String>,
    /// It is static and not installed, so perhaps only a part of the project's programs.
    pub is_internal: bool,
}

pub struct BuildFile<'a> {
    pub path: &'a str,
    pub text: Arc<str>,
}

impl Targets {
    /// `has_entry` tells whether a folder has a `main` below it that is no test, sample or tool.
    pub fn read(files: &[BuildFile], has_entry: &dyn Fn(&str) -> bool) -> Self {
        let mut targets = Self::default();
        let files =
            Vec::from_iter(files.iter().filter(|file| !file.folder().split('/').any(kinds::is_test_or_sample_folder)));
        let named =
            |test: fn(&str) -> bool| files.iter().copied().filter(move |file| test(paths::file_name(file.path)));
        cmake::read(named(|name| name == "CMakeLists.txt" || name.ends_with(".cmake")), &mut targets);
        scripts::read_meson(named(|name| name == "meson.build"), &mut targets);
        scripts::read_bazel(named(|name| matches!(name, "BUILD" | "BUILD.bazel")), &mut targets);
        make::read_automake(named(|name| name == "Makefile.am"), &mut targets);
        let is_makefile = |name: &str| kinds::is_among(name, &["Makefile", "GNUmakefile"]) || name.ends_with(".mk");
        named(is_makefile).for_each(|file| make::read_makefile(file, has_entry, &mut targets));
        named(|name| name.ends_with(".vcxproj") || name.ends_with(".pro"))
            .for_each(|file| make::read_ide_project(file, &mut targets));
        named(|name| kinds::UNREAD_BUILD_FILE_NAMES.contains(&name))
            .for_each(|file| targets.add_library(file.folder(), false));
        targets
    }

    fn add_program(&mut self, file: &BuildFile, name: &str, is_installed: bool) {
        if !kinds::is_named_like_accessory(name) && !file.folder().split('/').any(kinds::is_accessory_folder) {
            self.programs.push(Program { folder: file.folder().to_owned(), is_installed });
        }
    }

    fn add_library(&mut self, folder: &str, is_internal: bool) {
        self.libraries.push(Library { folders: vec![folder.to_owned()], is_internal });
    }
}

impl<'a> BuildFile<'a> {
    /// The project's own, without those of vendored code and of build folders.
    pub fn read_all(listing: &'a Listing, is_wanted: impl Fn(&str) -> bool + Sync) -> Vec<Self> {
        let read = |path: &'a SharedPath| {
            let on_disk = listing.on_disk(path);
            let is_small = Stamp::of(&on_disk).is_ok_and(|stamp| stamp.length <= MAX_FILE_BYTES as u64);
            Self { path, text: is_small.then(|| text::read(&on_disk).ok()).flatten().unwrap_or_default() }
        };
        let is_own = |path: &&SharedPath| {
            let is_gradle = paths::file_name(path).contains(".gradle");
            listing.standing(path) == Standing::Own && (is_gradle || !origin::is_vendored(path, &Facts::default()))
        };
        listing
            .files()
            .par_iter()
            .map(|(path, _)| path)
            .filter(|path| is_wanted(path))
            .filter(is_own)
            .map(read)
            .collect()
    }

    pub fn folder(&self) -> &'a str {
        paths::parent(self.path)
    }
}
