//! Tells a library's API from a program's insides, file by file. docs/world.md has the rules.

mod cpp;
mod exposure;
mod java;
mod names;
mod offered;

use devirt_model::{BuildFacts, FileKind, Language, Origin, Role, Surface};

use self::cpp::CppLayout;
use self::java::JavaLayout;
use crate::build::BuildFile;
use crate::disk_file::{DiskFile, Transition};
use crate::facts::Facts;
use crate::paths::SharedPath;
use crate::setup::Setup;
use crate::{kinds, origin, paths};

/// With more sources than this and no build file, a `main` may well be a library's sample.
const MAX_SOURCES_OF_PLAIN_PROGRAM: usize = 50;

#[derive(Default)]
pub struct Layout {
    cpp: CppLayout,
    java: JavaLayout,
    /// Indexed by language.
    source_counts: [usize; 2],
}

/// What the layout of one language is inferred from.
struct Clues<'a> {
    setup: &'a Setup,
    sources: Vec<(&'a SharedPath, &'a DiskFile)>,
    build_files: &'a [BuildFile<'a>],
    entries: Vec<&'a str>,
}

impl Layout {
    pub fn infer(setup: &Setup, files: &[(&SharedPath, &DiskFile)]) -> Self {
        let build_files = BuildFile::read_all(&setup.listing, kinds::is_build_file);
        let [cpp, java] =
            [Language::Cpp, Language::Java].map(|language| Clues::new(setup, files, &build_files, language));
        let source_counts = [cpp.sources.len(), java.sources.len()];
        Self { cpp: CppLayout::infer(&cpp), java: JavaLayout::infer(&java), source_counts }
    }

    /// False if the change may alter the surface of another file. `is_cpp_source` is asked of paths under the root.
    pub fn amend(&mut self, setup: &Setup, change: Transition, is_cpp_source: &dyn Fn(&str) -> bool) -> bool {
        let Some(FileKind::Source(language)) = change.files().next().map(|file| file.kind) else { return true };
        let count = &mut self.source_counts[language as usize];
        let is_small = *count <= MAX_SOURCES_OF_PLAIN_PROGRAM;
        let [was_entry, is_entry] = change.facts().map(|facts| is_entry(setup, change.path, facts));
        recount(count, change)
            && is_small == (*count <= MAX_SOURCES_OF_PLAIN_PROGRAM)
            && match language {
                Language::Cpp => was_entry == is_entry && self.cpp.amend(setup, change, is_cpp_source),
                Language::Java => (was_entry == is_entry || !is_small) && JavaLayout::holds_after(setup, change),
            }
    }

    pub fn build_facts(&self, setup: &Setup, path: &str, language: Language, facts: &Facts) -> BuildFacts {
        let role = if paths::is_outside(path) {
            Role::Shipped
        } else if names::is_test_path(path, language) {
            Role::Test
        } else if origin::is_vendored(path, facts) {
            Role::Bundled
        } else {
            Role::Shipped
        };
        BuildFacts { role, cpp_standard: setup.commands.standard_of(path), ..BuildFacts::default() }
    }

    pub fn surface(&self, setup: &Setup, path: &str, language: Language, facts: &Facts) -> Surface {
        stated_surface(setup, path).unwrap_or_else(|| match language {
            Language::Cpp => self.cpp.surface(path),
            Language::Java => self.java.surface(path, facts),
        })
    }
}

/// Counts a file in or out. False if it is the first or was the last.
fn recount(count: &mut usize, change: Transition) -> bool {
    let before = *count;
    *count = before + usize::from(change.new.is_some()) - usize::from(change.old.is_some());
    before > 0 && *count > 0
}

/// Whether it is the project's own, with a `main` that is no test, sample or tool.
fn is_entry(setup: &Setup, path: &str, facts: &Facts) -> bool {
    facts.has_main
        && !origin::source_root(path, facts).split('/').any(kinds::is_accessory_folder)
        && !kinds::is_accessory_folder(paths::file_name(paths::parent(path)))
        && !kinds::is_named_like_accessory(paths::file_name(path))
        && origin::origin_of(setup, path, facts) == Origin::Project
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
        files: &[(&'a SharedPath, &'a DiskFile)],
        build_files: &'a [BuildFile<'a>],
        language: Language,
    ) -> Self {
        let is_source = |(path, file): &(&SharedPath, &DiskFile)| {
            file.kind == FileKind::Source(language) && !paths::is_outside(path)
        };
        let sources = Vec::from_iter(files.iter().copied().filter(is_source));
        let entries = sources.iter().filter(|(path, file)| is_entry(setup, path, &file.facts));
        let entries = entries.map(|&(path, _)| &**path).collect();
        Self { setup, sources, build_files, entries }
    }

    /// A few sources and a `main`, with nothing that says how they are built.
    fn is_plain_program(&self) -> bool {
        self.build_files.is_empty() && !self.entries.is_empty() && self.sources.len() <= MAX_SOURCES_OF_PLAIN_PROGRAM
    }
}
