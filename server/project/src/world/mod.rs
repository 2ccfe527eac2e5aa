//! Tells a library's API from a program's insides, file by file. docs/world.md has the rules.

mod cpp;
mod java;

use devirt_model::{FileKind, Language, Origin, Surface};

use self::cpp::CppLayout;
use self::java::JavaLayout;
use crate::build::BuildFile;
use crate::disk_file::{DiskFile, Facts};
use crate::project::Setup;
use crate::{kinds, origin, paths};

/// With more sources than this and no build file, a `main` may well be a library's sample.
const MAX_SOURCES_OF_PLAIN_PROGRAM: usize = 50;

#[derive(Default)]
pub struct Layout {
    cpp: CppLayout,
    java: JavaLayout,
}

/// What the layout of one language is inferred from.
struct Clues<'a> {
    setup: &'a Setup,
    sources: Vec<(&'a str, &'a DiskFile)>,
    build_files: &'a [BuildFile<'a>],
    /// The project's own files with a `main` that is no test, sample or tool.
    entries: Vec<&'a str>,
}

impl Layout {
    pub fn infer(setup: &Setup, files: &[(&str, &DiskFile)]) -> Self {
        let build_files = BuildFile::read_all(&setup.listing, kinds::is_build_file);
        let clues = |language| Clues::new(setup, files, &build_files, language);
        Self { cpp: CppLayout::infer(&clues(Language::Cpp)), java: JavaLayout::infer(&clues(Language::Java)) }
    }

    pub fn surface(&self, setup: &Setup, path: &str, language: Language, facts: &Facts) -> Surface {
        stated_surface(setup, path).unwrap_or_else(|| match language {
            Language::Cpp => self.cpp.surface(path),
            Language::Java => self.java.surface(path, facts),
        })
    }
}

fn stated_surface(setup: &Setup, path: &str) -> Option<Surface> {
    if paths::is_outside(path) || setup.rules.public.matches(path) {
        Some(Surface::Public)
    } else {
        setup.rules.private.matches(path).then_some(Surface::Private)
    }
}

impl<'a> Clues<'a> {
    fn new(
        setup: &'a Setup,
        files: &[(&'a str, &'a DiskFile)],
        build_files: &'a [BuildFile<'a>],
        language: Language,
    ) -> Self {
        let is_source =
            |(path, file): &(&str, &DiskFile)| file.kind == FileKind::Source(language) && !paths::is_outside(path);
        let sources = Vec::from_iter(files.iter().copied().filter(is_source));
        let is_entry = |(path, file): &&(&str, &DiskFile)| {
            file.facts.has_main
                && !origin::source_root(path, &file.facts).split('/').any(kinds::is_accessory_folder)
                && !kinds::is_accessory_folder(paths::file_name(paths::parent(path)))
                && !kinds::is_named_like_accessory(paths::file_name(path))
                && origin::origin_of(setup, path, &file.facts) == Origin::Project
        };
        let entries = sources.iter().filter(is_entry).map(|(path, _)| *path).collect();
        Self { setup, sources, build_files, entries }
    }

    /// A few sources and a `main`, with nothing that says how they are built.
    fn is_plain_program(&self) -> bool {
        self.build_files.is_empty() && !self.entries.is_empty() && self.sources.len() <= MAX_SOURCES_OF_PLAIN_PROGRAM
    }
}
