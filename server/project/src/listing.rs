//! Every file under the root, and what version control and the build tools make of each.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use devirt_model::{FileKind, Language};
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::root::{self, Extent, Root, VERSION_CONTROL_FOLDERS};
use crate::{kinds, paths};

/// Folders of tools, which hold nothing that is compiled with the project.
#[rustfmt::skip]
const SKIPPED_FOLDERS: &[&str] = &[
    "CMakeFiles", "meson-private", "node_modules", "__pycache__", "__MACOSX", ".cache", ".ccls-cache", ".clangd",
    ".gradle", ".history", ".idea", ".m2", ".metadata", ".pc", ".tox", ".venv", ".vs", ".vscode",
];

/// A symbolic link to a file or a folder that is listed under its real path: the link, then that path.
type Alias = (String, String);

/// A link that was followed out of the root, then its real path.
type OutwardLink = (String, PathBuf);

pub struct Listing {
    pub root: PathBuf,
    extent: Extent,
    /// Sorted.
    pub files: Vec<String>,
    pub aliases: Vec<Alias>,
    pub outward_links: Vec<OutwardLink>,
    build_folders: FxHashSet<String>,
    /// The folders that could not be listed, and why.
    pub failures: Vec<(String, String)>,
    /// Submodules and other checkouts below the root.
    checkouts: FxHashSet<String>,
    environments: FxHashSet<String>,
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

#[derive(Default)]
struct Found {
    files: Vec<String>,
    links: Vec<String>,
    checkouts: Vec<String>,
    environments: Vec<String>,
    failures: Vec<(String, String)>,
}

impl Listing {
    pub fn walk(root: &Root) -> Result<Self> {
        fs::read_dir(&root.folder).with_context(|| format!("cannot list {}", root.folder.display()))?;
        let mut found = Found::under(root, "");
        let (aliases, outward_links) = found.follow_links(root);
        found.files.par_sort_unstable();
        found.failures.sort();
        let mut listing = Self {
            root: root.folder.clone(),
            extent: root.extent,
            files: found.files,
            aliases,
            outward_links,
            build_folders: FxHashSet::default(),
            failures: found.failures,
            checkouts: found.checkouts.into_iter().collect(),
            environments: found.environments.into_iter().collect(),
            ignore_files: FxHashMap::default(),
        };
        listing.build_folders = listing.files.iter().flat_map(|path| listing.build_folders_shown_by(path)).collect();
        let ignore_files = listing.named(".gitignore").map(paths::parent);
        listing.ignore_files = ignore_files.map(|folder| (folder.to_owned(), listing.ignore_file(folder))).collect();
        Ok(listing)
    }

    pub fn standing(&self, path: &str) -> Standing {
        if paths::ancestors(path).any(|folder| self.build_folders.contains(folder)) {
            Standing::Built
        } else if self.is_ignored(path) {
            Standing::Ignored
        } else if paths::ancestors(path).any(|folder| self.checkouts.contains(folder))
            || self.outward_links.iter().any(|(link, _)| link == path || paths::below(link, path).is_some())
        {
            Standing::Borrowed
        } else {
            Standing::Own
        }
    }

    pub fn named<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        self.files.iter().map(String::as_str).filter(move |path| paths::ends_with(path, name))
    }

    pub fn has_file(&self, path: &str) -> bool {
        self.files.binary_search_by(|each| each.as_str().cmp(path)).is_ok()
    }

    pub fn has_folder(&self, folder: &str) -> bool {
        let prefix = format!("{folder}/");
        let next = self.files.get(self.files.partition_point(|each| *each < prefix));
        next.is_some_and(|path| path.starts_with(&prefix))
    }

    pub fn has_sources_of(&self, language: Language) -> bool {
        self.files.iter().any(|path| kinds::kind_of(path) == Some(FileKind::Source(language)))
    }

    /// Whether a walk would find a file at `path`.
    pub fn covers(&self, path: &str) -> bool {
        let is_skipped = |folder| is_skipped_folder(paths::file_name(folder)) || self.environments.contains(folder);
        !paths::is_outside(path)
            && (self.extent == Extent::Tree || !path.contains('/'))
            && !paths::ancestors(path).any(is_skipped)
    }

    /// The listed path of a file that lies outside the root.
    pub fn linked_path(&self, real: &Path) -> Option<String> {
        let through = |(link, target): &(String, PathBuf)| {
            real.starts_with(target).then(|| paths::join(link, &paths::spell(target, real)))
        };
        self.outward_links.iter().find_map(through)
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
        let is_module = |output: &String| self.has_folder(&paths::join(output, "src/main"));
        names.iter().map(|name| paths::join(folder, name)).filter(|output| !is_module(output)).collect()
    }

    fn ignore_file(&self, folder: &str) -> Gitignore {
        let mut builder = GitignoreBuilder::new("");
        // As for git, a line that is no pattern matches nothing.
        builder.add(self.root.join(folder).join(".gitignore"));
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

pub fn is_skipped_folder(name: &str) -> bool {
    SKIPPED_FOLDERS.contains(&name) || VERSION_CONTROL_FOLDERS.contains(&name)
}

impl Found {
    fn under(root: &Root, folder: &str) -> Self {
        let mut found = Self::default();
        let mut folders = Vec::new();
        if let Err(error) = found.list(root, folder, &mut folders) {
            found.failures.push((folder.to_owned(), error.to_string()));
        }
        if !folder.is_empty() && found.files.iter().any(|path| paths::ends_with(path, "pyvenv.cfg")) {
            return Self { environments: vec![folder.to_owned()], ..Self::default() };
        }
        let below: Vec<Self> = folders.par_iter().map(|folder| Self::under(root, folder)).collect();
        below.into_iter().for_each(|each| found.absorb(each));
        found
    }

    fn list(&mut self, root: &Root, folder: &str, folders: &mut Vec<String>) -> std::io::Result<()> {
        for entry in fs::read_dir(paths::on_disk(&root.folder, folder))? {
            let entry = entry?;
            let (name, file_type) = (entry.file_name(), entry.file_type()?);
            let name = name.to_string_lossy();
            let path = if folder.is_empty() { name.to_string() } else { format!("{folder}/{name}") };
            if name == ".git" && !folder.is_empty() {
                self.checkouts.push(folder.to_owned());
            } else if file_type.is_file() {
                self.files.push(path);
            } else if is_skipped_folder(&name) {
            } else if file_type.is_symlink() {
                self.links.push(path);
            } else if file_type.is_dir() && root.extent == Extent::Tree {
                folders.push(path);
            }
        }
        Ok(())
    }

    /// Each real file is listed once, so a loop of links ends.
    fn follow_links(&mut self, root: &Root) -> (Vec<Alias>, Vec<OutwardLink>) {
        let mut aliases = Vec::new();
        let mut outward: Vec<OutwardLink> = Vec::new();
        while !self.links.is_empty() {
            let mut links = std::mem::take(&mut self.links);
            links.sort();
            for link in links {
                let Ok(target) = dunce::canonicalize(paths::on_disk(&root.folder, &link)) else { continue };
                let overlaps = |other: &PathBuf| target.starts_with(other) || other.starts_with(&target);
                if target.starts_with(&root.folder) {
                    aliases.push((link, paths::spell(&root.folder, &target)));
                } else if overlaps(&root.folder) || outward.iter().any(|(_, seen)| overlaps(seen)) {
                } else if target.is_file() {
                    self.files.push(link.clone());
                    outward.push((link, target));
                } else if target.is_dir() && root.extent == Extent::Tree && is_worth_following(&link, &target) {
                    self.absorb(Self::under(root, &link));
                    outward.push((link, target));
                }
            }
        }
        (aliases, outward)
    }

    fn absorb(&mut self, other: Self) {
        self.files.extend(other.files);
        self.links.extend(other.links);
        self.checkouts.extend(other.checkouts);
        self.environments.extend(other.environments);
        self.failures.extend(other.failures);
    }
}

/// Bazel's links lead to its whole cache, but for `bazel-bin` with the generated sources.
fn is_worth_following(link: &str, target: &Path) -> bool {
    let name = paths::file_name(link);
    let is_system = ["/usr", "/proc", "/sys", "/dev", "/etc", "/nix"].iter().any(|system| target.starts_with(system));
    !is_system && !root::is_shared(target) && (!name.starts_with("bazel-") || name == "bazel-bin")
}
