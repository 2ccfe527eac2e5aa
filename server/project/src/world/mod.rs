//! Tells a library's API from a program's insides.

use devirt_model::{Language, Surface};

use crate::disk_file::{DiskFile, Facts};
use crate::project::Setup;
use crate::{kinds, origin, paths};

#[derive(Default)]
pub struct Layout {
    is_program: bool,
}

impl Layout {
    pub fn infer(setup: &Setup, files: &[(&str, &DiskFile)]) -> Self {
        let is_aside = |folder: &str| kinds::is_among(folder, &["test", "tests", "samples", "examples", "tools"]);
        let is_entry = |(path, file): &(&str, &DiskFile)| {
            file.facts.has_main && !origin::source_root(path, &file.facts).split('/').any(is_aside)
        };
        let is_plain = |path: &String| !kinds::is_build_file(path) && !paths::parent(path).contains("include");
        Self { is_program: files.len() < 50 && files.iter().any(is_entry) && setup.listing.files.iter().all(is_plain) }
    }

    pub fn surface(&self, setup: &Setup, path: &str, _language: Language, _facts: &Facts) -> Surface {
        if setup.rules.public.matches(path) {
            Surface::Public
        } else if setup.rules.private.matches(path) || self.is_program {
            Surface::Private
        } else {
            Surface::Undecided
        }
    }
}
