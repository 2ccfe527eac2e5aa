//! Lists folders, on every core.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::Path;

use devirt_model::{FileKind, spelling};
use rayon::prelude::*;

use crate::RealPath;
use crate::kinds;
use crate::paths::{self, SharedPath};
use crate::root::{self, Extent, Root, VERSION_CONTROL_FOLDERS};

/// Folders of tools, which hold nothing that is compiled with the project.
#[rustfmt::skip]
const SKIPPED_FOLDERS: &[&str] = &[
    "CMakeFiles", "meson-private", "node_modules", "__pycache__", "__MACOSX", ".cache", ".ccls-cache", ".clangd",
    ".gradle", ".history", ".idea", ".m2", ".metadata", ".pc", ".tox", ".venv", ".vs", ".vscode",
];

/// It marks a Python environment.
pub const ENVIRONMENT_FILE: &str = "pyvenv.cfg";

#[derive(Default)]
pub struct Found {
    pub files: Vec<(SharedPath, Option<FileKind>)>,
    /// Not yet followed.
    pub links: Vec<String>,
    pub checkouts: Vec<String>,
    pub environments: Vec<String>,
    pub failures: Vec<(String, String)>,
}

/// The symbolic links.
#[derive(Default)]
pub struct Links {
    /// To a file or a folder that is listed under its real path: the link, then that path.
    pub aliases: Vec<(String, String)>,
    /// Followed out of the root: the link, then its real path.
    pub outward: Vec<(String, RealPath)>,
    pub dangling: Vec<String>,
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
        if !folder.is_empty() && found.files.iter().any(|(path, _)| paths::ends_with(path, ENVIRONMENT_FILE)) {
            return Self { environments: vec![folder.to_owned()], ..Self::default() };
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
        while !self.links.is_empty() {
            let mut links = std::mem::take(&mut self.links);
            links.sort();
            for link in links {
                let Ok(target) = RealPath::existing(&root.folder.on_disk(&link)) else {
                    followed.dangling.push(link);
                    continue;
                };
                let overlaps = |other: &RealPath| target.starts_with(other) || other.starts_with(&target);
                if target.starts_with(&root.folder) {
                    followed.aliases.push((link, root.folder.spell(&target)));
                } else if overlaps(&root.folder) || followed.outward.iter().any(|(_, seen)| overlaps(seen)) {
                } else if target.is_file() {
                    self.add_file(&link);
                    followed.outward.push((link, target));
                } else if target.is_dir() && root.extent == Extent::Tree && is_worth_following(&link, &target) {
                    self.absorb(Self::under(root, &link));
                    followed.outward.push((link, target));
                }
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
        self.environments.extend(other.environments);
        self.failures.extend(other.failures);
    }
}

pub fn is_skipped_folder(name: &str) -> bool {
    SKIPPED_FOLDERS.contains(&name) || VERSION_CONTROL_FOLDERS.contains(&name)
}

/// Bazel's links lead to its whole cache, but for `bazel-bin` with the generated sources.
fn is_worth_following(link: &str, target: &Path) -> bool {
    let name = paths::file_name(link);
    let is_system = ["/usr", "/proc", "/sys", "/dev", "/etc", "/nix"].iter().any(|system| target.starts_with(system));
    !is_system && !root::is_shared(target) && (!name.starts_with("bazel-") || name == "bazel-bin")
}
