//! Where a project starts.

use std::path::{Component, Path};

use anyhow::{Context, Result, ensure};

use crate::RealPath;
use crate::kinds;
use crate::settings::SETTINGS_FILE;

pub const VERSION_CONTROL_FOLDERS: &[&str] = &[".git", ".hg", ".svn", ".jj", ".bzr", ".sl"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Root {
    pub folder: RealPath,
    pub extent: Extent,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    Tree,
    /// A lone file with its neighbours. The folder may be a home folder, so nothing below it is looked at.
    Folder,
}

impl Root {
    pub fn find(path: &Path) -> Result<Self> {
        let real = RealPath::existing(path).with_context(|| format!("cannot open {}", path.display()))?;
        ensure!(real.is_dir() || real.is_file(), "{} is neither a folder nor a regular file", path.display());
        let tree = |folder: &Path| Self { folder: RealPath::of(folder), extent: Extent::Tree };
        if let Some(folder) = real.ancestors().find(|folder| is_marked(folder)) {
            return Ok(tree(folder));
        }
        let Some(folder) = real.parent().filter(|_| real.is_file()) else { return Ok(tree(&real)) };
        let around = || folder.ancestors().take_while(|folder| !is_shared(folder));
        let built = around().skip_while(|folder| !has_build_file(folder)).take_while(|folder| has_build_file(folder));
        // `devirt explain src/draw.cpp:12` is typed at the top of a project.
        let is_downward = path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
        let current = RealPath::existing(Path::new(".")).ok().filter(|_| is_downward);
        let guess = built.last().into_iter().chain(around().find(|folder| Some(*folder) == current.as_deref())).min();
        Ok(guess.map_or_else(|| Self { folder: RealPath::of(folder), extent: Extent::Folder }, tree))
    }
}

/// A home folder under version control holds dotfiles, not one project.
pub fn is_marked(folder: &Path) -> bool {
    let is_versioned = || VERSION_CONTROL_FOLDERS.iter().any(|name| folder.join(name).exists());
    (folder.join(SETTINGS_FILE).is_file() || is_versioned()) && !is_shared(folder)
}

fn has_build_file(folder: &Path) -> bool {
    kinds::BUILD_FILE_NAMES.iter().any(|name| folder.join(name).is_file())
}

/// Whether a folder holds many unrelated things: the root of the disk, the temporary folder, a home or one above it.
pub fn is_shared(folder: &Path) -> bool {
    let mut shared = std::env::home_dir().into_iter().chain([std::env::temp_dir()]);
    folder.parent().is_none() || shared.any(|each| RealPath::of(&each).starts_with(folder))
}
