//! Every file under the root, and what version control and the build tools make of each.

mod amending;
mod walk;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use devirt_model::{FileKind, Language, Word, spelling};
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::amending::{Presence, Touched};
pub use self::walk::is_skipped_folder;
use self::walk::{Found, Links, through_link};
use crate::RealPath;
use crate::paths::{self, SharedPath};
use crate::root::{Extent, Root};

const MODULE_SOURCES: &str = "src/main";

pub struct Listing {
    pub root: Root,
    /// With the kind that each has by its path.
    files: BTreeMap<SharedPath, Option<FileKind>>,
    /// The same files, after the hash of their last component, in any letter case.
    by_name: BTreeSet<(Word, SharedPath)>,
    /// Indexed by language.
    source_counts: [usize; 2],
    pub links: Links,
    build_folders: FxHashSet<String>,
    /// The folders that could not be listed, and why.
    pub failures: Vec<(String, String)>,
    /// Submodules and other checkouts below the root.
    checkouts: FxHashSet<String>,
    /// Those that Python environments install into.
    environment_folders: FxHashSet<String>,
    ignore_files: FxHashMap<String, Gitignore>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Own,
    /// In another checkout, or behind a link that leaves the root.
    Borrowed,
    Ignored,
    /// In a folder that a build tool writes.
    Built,
}

impl Standing {
    pub fn is_scratch(self) -> bool {
        matches!(self, Self::Ignored | Self::Built)
    }
}

impl Listing {
    pub fn walk(root: Root) -> Result<Self> {
        fs::read_dir(&root.folder).with_context(|| format!("cannot list {}", root.folder.display()))?;
        let mut found = Found::under(&root, "");
        let links = found.follow_links(&root);
        found.files.par_sort_unstable_by(|one, other| one.0.cmp(&other.0));
        found.failures.sort();
        let files = BTreeMap::from_iter(found.files);
        let count = |language| files.values().filter(|kind| **kind == Some(FileKind::Source(language))).count();
        let mut listing = Self {
            root,
            by_name: files.keys().map(name_entry).collect(),
            source_counts: [Language::Cpp, Language::Java].map(count),
            files,
            links,
            build_folders: FxHashSet::default(),
            failures: found.failures,
            checkouts: found.checkouts.into_iter().collect(),
            environment_folders: FxHashSet::default(),
            ignore_files: FxHashMap::default(),
        };
        listing.build_folders = listing.paths().flat_map(|path| listing.build_folders_shown_by(path)).collect();
        listing.environment_folders = listing.environment_folders();
        let ignore_files = listing.ending_with(".gitignore").map(|path| paths::parent(path));
        listing.ignore_files = ignore_files.map(|folder| (folder.to_owned(), listing.ignore_file(folder))).collect();
        Ok(listing)
    }

    pub fn standing(&self, path: &str) -> Standing {
        if paths::ancestors(path).any(|folder| self.build_folders.contains(folder)) {
            Standing::Built
        } else if self.is_ignored(path) || paths::ancestors(path).any(|each| self.environment_folders.contains(each)) {
            Standing::Ignored
        } else if paths::ancestors(path).any(|folder| self.checkouts.contains(folder)) || self.links.lead_out_to(path) {
            Standing::Borrowed
        } else {
            Standing::Own
        }
    }

    /// In the order of their paths, as are all lists of files.
    pub fn files(&self) -> &BTreeMap<SharedPath, Option<FileKind>> {
        &self.files
    }

    pub fn paths(&self) -> impl Iterator<Item = &SharedPath> {
        self.files.keys()
    }

    /// The files whose last components are `suffix`.
    pub fn ending_with<'a>(&'a self, suffix: &str) -> impl Iterator<Item = &'a SharedPath> {
        self.namesakes(suffix).filter(move |path| paths::ends_with(path, suffix))
    }

    /// The same in any letter case.
    pub fn ending_like<'a>(&'a self, suffix: &str) -> impl Iterator<Item = &'a SharedPath> {
        self.namesakes(suffix).filter(move |path| paths::ends_like(path, suffix))
    }

    fn namesakes<'a>(&'a self, path: &str) -> impl Iterator<Item = &'a SharedPath> + use<'a> {
        let word = Word::new(&spelling::name_key(path));
        let namesakes = self.by_name.range((word, Arc::default())..).take_while(move |(each, _)| *each == word);
        namesakes.map(|(_, path)| path)
    }

    pub fn has_file(&self, path: &str) -> bool {
        self.files.contains_key(path)
    }

    pub fn has_sources_of(&self, language: Language) -> bool {
        self.source_counts[language as usize] > 0
    }

    /// Whether a walk would find a file at `path`.
    pub fn covers(&self, path: &str) -> bool {
        let is_skipped = |folder| is_skipped_folder(paths::file_name(folder));
        !paths::is_outside(path)
            && (self.root.extent == Extent::Tree || !path.contains('/'))
            && !paths::ancestors(path).any(is_skipped)
    }

    /// How the database spells a real path. One outside the root may be listed under a link.
    pub fn spell(&self, real: &Path) -> String {
        let through = |(link, target): (&String, &RealPath)| {
            real.starts_with(target).then(|| paths::join(link, &target.spell(real)))
        };
        self.links.outward.iter().find_map(through).unwrap_or_else(|| self.root.folder.spell(real))
    }

    pub fn on_disk(&self, path: &str) -> PathBuf {
        self.root.folder.on_disk(path)
    }

    /// The file at a path, or those below it.
    pub fn within(&self, path: &str) -> impl Iterator<Item = &SharedPath> + use<'_> {
        let prefix = if path.is_empty() { String::new() } else { format!("{path}/") };
        let from = self.files.range::<str, _>((Bound::Included(&*prefix), Bound::Unbounded));
        let below = from.take_while(move |(each, _)| each.starts_with(&prefix));
        self.files.get_key_value(path).into_iter().chain(below).map(|(path, _)| path)
    }

    /// Each file that a link inside the root leads to: its path through the link, then its listed one.
    pub fn aliased_files(&self) -> impl Iterator<Item = (String, &SharedPath)> {
        self.links.aliases.iter().flat_map(|(link, target)| {
            self.within(target).filter_map(move |path| Some((through_link(link, target, path)?, path)))
        })
    }

    fn build_folders_shown_by(&self, path: &str) -> Vec<String> {
        let folder = paths::parent(path);
        let has = |name| self.has_file(&paths::join(folder, name));
        let names: &[&str] = match paths::file_name(path) {
            "CMakeCache.txt" | "build.ninja" | "CACHEDIR.TAG" if !has("CMakeLists.txt") && !folder.is_empty() => &["."],
            "pom.xml" => &["target"],
            "build.gradle" | "build.gradle.kts" => &["build", "out"],
            _ => &[],
        };
        names.iter().map(|name| paths::join(folder, name)).filter(|output| !self.is_module(output)).collect()
    }

    /// A module may be called `build` or `target` too.
    fn is_module(&self, folder: &str) -> bool {
        self.within(&paths::join(folder, MODULE_SOURCES)).next().is_some()
    }

    /// An environment may be made among sources. At the root, folders of these names are the project's own too.
    fn environment_folders(&self) -> FxHashSet<String> {
        const NAMES: &[&str] = &["bin", "Scripts", "include", "Include", "share", "etc"];
        let environments = self.ending_with("pyvenv.cfg").map(|path| paths::parent(path));
        let below_root = environments.filter(|folder| !folder.is_empty());
        below_root.flat_map(|folder| NAMES.iter().map(move |name| paths::join(folder, name))).collect()
    }

    fn ignore_file(&self, folder: &str) -> Gitignore {
        let mut builder = GitignoreBuilder::new("");
        // As for git, a line that is no pattern matches nothing.
        builder.add(self.on_disk(folder).join(".gitignore"));
        builder.build().unwrap_or_else(|_| Gitignore::empty())
    }

    fn is_ignored(&self, path: &str) -> bool {
        let is_hidden = paths::parent(path).split('/').any(|folder| folder.starts_with('.'));
        let verdict = |folder| {
            let matched =
                self.ignore_files.get(folder)?.matched_path_or_any_parents(paths::below(folder, path)?, false);
            (!matched.is_none()).then_some(matched.is_ignore())
        };
        is_hidden || paths::ancestors(path).find_map(verdict).unwrap_or(false)
    }
}

fn name_entry(path: &SharedPath) -> (Word, SharedPath) {
    (Word::new(&spelling::name_key(path)), path.clone())
}
