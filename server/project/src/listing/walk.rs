//! Lists folders, on every core.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use devirt_model::{FileKind, spelling};
use rayon::prelude::*;

use crate::RealPath;
use crate::kinds;
use crate::paths::{self, SharedPath};
use crate::root::{self, Extent, Root, VERSION_CONTROL_FOLDERS};

#[derive(Default)]
pub struct Found {
    pub files: Vec<(SharedPath, Option<FileKind>)>,
    /// Not yet followed.
    pub links: Vec<String>,
    pub checkouts: Vec<String>,
    pub failures: Vec<(String, String)>,
}

/// The symbolic links.
#[derive(Default)]
pub struct Links {
    /// To a file or a folder that is listed under its real path: the link, then that path.
    pub aliases: Vec<(String, String)>,
    /// Those that were followed out of the root, each with its real path.
    pub outward: BTreeMap<String, RealPath>,
    pub dangling: Vec<String>,
}

impl Links {
    /// Whether a listed file is in truth outside the root.
    pub fn lead_out_to(&self, path: &str) -> bool {
        !self.outward.is_empty() && paths::ancestors(path).chain([path]).any(|each| self.outward.contains_key(each))
    }

    /// The other paths of a listed file.
    pub fn aliases_of(&self, path: &str) -> impl Iterator<Item = String> {
        self.aliases.iter().filter_map(move |(link, target)| through_link(link, target, path))
    }
}

/// `None` unless `path` is the link's target or lies below it.
pub fn through_link(link: &str, target: &str, path: &str) -> Option<String> {
    if path == target { Some(link.to_owned()) } else { Some(format!("{link}/{}", paths::below(target, path)?)) }
}

impl Found {
    pub fn under(root: &Root, folder: &str) -> Self {
        Self::among(root, folder, &|_| true)
    }

    /// The entries of a folder that are wanted, by their paths, and all that is below them.
    pub fn among(root: &Root, folder: &str, is_wanted: &dyn Fn(&str) -> bool) -> Self {
        let mut found = Self::default();
        let mut folders = Vec::new();
        match found.list(root, folder, is_wanted, &mut folders) {
            Err(error) if !matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
                found.failures.push((folder.to_owned(), error.to_string()));
            }
            _ => {}
        }
        let below: Vec<Self> = folders.par_iter().map(|folder| Self::under(root, folder)).collect();
        below.into_iter().for_each(|each| found.absorb(each));
        found
    }

    fn list(
        &mut self,
        root: &Root,
        folder: &str,
        is_wanted: &dyn Fn(&str) -> bool,
        folders: &mut Vec<String>,
    ) -> io::Result<()> {
        for entry in fs::read_dir(root.folder.on_disk(folder))? {
            let entry = entry?;
            let name = entry.file_name();
            let name = spelling::of(&name);
            let path = if folder.is_empty() { name.to_string() } else { [folder, "/", &name].concat() };
            if !is_wanted(&path) {
                continue;
            }
            let file_type = match entry.file_type() {
                Err(error) if error.kind() == ErrorKind::NotFound => continue,
                file_type => file_type?,
            };
            if name == ".git" && !folder.is_empty() {
                self.checkouts.push(folder.to_owned());
            } else if file_type.is_file() {
                self.add_file(&path);
            } else if is_skipped_folder(&name) {
                tracing::debug!(?path, "skipped: it is a tool's folder");
            } else if file_type.is_symlink() {
                self.links.push(path);
            } else if file_type.is_dir() && root.extent == Extent::Tree {
                folders.push(path);
            }
        }
        Ok(())
    }

    /// Each real file is listed once, so a loop of links ends.
    pub fn follow_links(&mut self, root: &Root) -> Links {
        let mut followed = Links::default();
        let mut listed = BTreeSet::from([root.folder.to_path_buf()]);
        while !self.links.is_empty() {
            let mut resolved = Vec::new();
            for link in std::mem::take(&mut self.links) {
                match RealPath::existing(&root.folder.on_disk(&link)) {
                    Ok(target) => resolved.push((target, link)),
                    Err(_) => followed.dangling.push(link),
                }
            }
            // A folder comes before what is in it, which would otherwise keep the rest of it out.
            resolved.sort();
            for (target, link) in resolved {
                if target.starts_with(&root.folder) {
                    followed.aliases.push((link, root.folder.spell(&target)));
                    continue;
                }
                if overlaps_any(&target, &listed) {
                    continue;
                }
                if target.is_file() {
                    self.add_file(&link);
                } else if target.is_dir() && root.extent == Extent::Tree && is_worth_following(&link, &target) {
                    self.absorb(Self::under(root, &link));
                } else {
                    continue;
                }
                listed.insert(target.to_path_buf());
                followed.outward.insert(link, target);
            }
        }
        followed
    }

    fn add_file(&mut self, path: &str) {
        self.files.push((path.into(), kinds::kind_of(path)));
    }

    pub fn absorb(&mut self, other: Self) {
        self.files.extend(other.files);
        self.links.extend(other.links);
        self.checkouts.extend(other.checkouts);
        self.failures.extend(other.failures);
    }
}

pub fn is_skipped_folder(name: &str) -> bool {
    kinds::is_tool_folder(name) || VERSION_CONTROL_FOLDERS.contains(&name)
}

fn overlaps_any(path: &Path, others: &BTreeSet<PathBuf>) -> bool {
    let holds_other = others.range(path.to_owned()..).next().is_some_and(|next| next.starts_with(path));
    holds_other || path.ancestors().any(|folder| others.contains(folder))
}

/// Bazel's links lead to its whole cache, but for `bazel-bin` with the generated sources.
fn is_worth_following(link: &str, target: &Path) -> bool {
    let name = paths::file_name(link);
    let is_system = ["/usr", "/proc", "/sys", "/dev", "/etc", "/nix"].iter().any(|system| target.starts_with(system));
    !is_system && !root::is_shared(target) && (!name.starts_with("bazel-") || name == "bazel-bin")
}
