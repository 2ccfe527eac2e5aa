//! Where a project starts. A root too far in hides subclasses, while one too far out only costs time and claims.

use std::borrow::Cow;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use devirt_targets::{BAZEL_ROOT_FILES, System};

use crate::settings::SETTINGS_FILE;
use crate::{RealPath, kinds, text};

pub const VERSION_CONTROL_FOLDERS: &[&str] = &[".git", ".hg", ".svn", ".jj", ".bzr", ".sl"];

const SOURCE_FOLDERS: &[&str] = &["src", "source", "sources", "lib", "include"];
const TEST_FOLDERS: &[&str] = &["test", "tests", "unittests"];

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
        let start = real.parent().filter(|_| real.is_file()).unwrap_or(&real);
        // Neither of these has what is below it for its sources.
        let is_limit = |folder: &Path| is_shared(folder) || kinds::is_tool_folder(&name_of(folder));
        let around = Vec::from_iter(start.ancestors().take_while(|folder| !is_limit(folder)));

        let built = outermost_build(&around);
        let inner = built.unwrap_or(start);
        let tested = inner.parent().filter(|parent| around.contains(parent) && is_beside_its_tests(inner));
        // `devirt explain src/draw.cpp:12` is typed at the top of a project, but `devirt check shop` may be typed above it.
        let is_top = |current: &&Path| real.is_file() || built.is_none() && !holds_projects(current);
        let current = current_folder_above(path, &around).filter(is_top);

        let extent = if real.is_file() { Extent::Folder } else { Extent::Tree };
        let outermost = [built, tested, current].into_iter().flatten().min();
        Ok(outermost.map_or_else(|| Self { folder: RealPath::of(start), extent }, tree))
    }
}

/// The build files of one folder.
struct Build<'a> {
    folder: &'a Path,
    files: Vec<(System, PathBuf)>,
}

impl<'a> Build<'a> {
    fn at(folder: &'a Path) -> Option<Self> {
        let with_system = |path: PathBuf| {
            let name = name_of(&path);
            let system = if BAZEL_ROOT_FILES.contains(&&*name) { System::Bazel } else { System::of(&name)? };
            path.is_file().then_some((system, path))
        };
        let files = Vec::from_iter(entries(folder).filter_map(with_system));
        (!files.is_empty()).then_some(Self { folder, files })
    }

    /// A stray `pom.xml` among downloads does not make one project of all that was unpacked there.
    fn holds(&self, inner: &Self) -> bool {
        let step = inner.folder.ancestors().find(|folder| folder.parent() == Some(self.folder));
        let name = step.map(name_of).unwrap_or_default();
        self.files.iter().any(|(system, path)| {
            inner.files.iter().any(|(other, _)| other == system)
                || text::read_small(path).is_none_or(|text| has_word(&text, &name))
        })
    }
}

/// `around` starts with the innermost folder.
fn outermost_build<'a>(around: &[&'a Path]) -> Option<&'a Path> {
    let builds = around.iter().filter_map(|folder| Build::at(folder));
    builds.reduce(|inner, outer| if outer.holds(&inner) { outer } else { inner }).map(|build| build.folder)
}

fn is_beside_its_tests(folder: &Path) -> bool {
    kinds::is_among(&name_of(folder), SOURCE_FOLDERS)
        && folder.parent().is_some_and(|parent| entries(parent).any(|each| is_test_folder(&each)))
}

fn is_test_folder(path: &Path) -> bool {
    kinds::is_among(&name_of(path), TEST_FOLDERS) && path.is_dir()
}

/// The current folder, if it is among `around` and `path` is written as going down from it.
fn current_folder_above<'a>(path: &Path, around: &[&'a Path]) -> Option<&'a Path> {
    let is_downward = path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
    let current = RealPath::existing(Path::new(".")).ok().filter(|_| is_downward)?;
    around.iter().copied().find(|folder| **folder == *current)
}

fn holds_projects(folder: &Path) -> bool {
    entries(folder).any(|each| !is_test_folder(&each) && (is_marked(&each) || Build::at(&each).is_some()))
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

fn name_of(path: &Path) -> Cow<'_, str> {
    path.file_name().unwrap_or_default().to_string_lossy()
}

fn has_word(text: &str, word: &str) -> bool {
    text.match_indices(word).any(|(at, _)| {
        !text[..at].ends_with(char::is_alphanumeric) && !text[at + word.len()..].starts_with(char::is_alphanumeric)
    })
}

/// A home folder under version control holds dotfiles, not one project.
pub fn is_marked(folder: &Path) -> bool {
    let is_versioned = || VERSION_CONTROL_FOLDERS.iter().any(|name| folder.join(name).exists());
    (folder.join(SETTINGS_FILE).is_file() || is_versioned()) && !is_shared(folder)
}

/// Whether a folder holds many unrelated things: the root of the disk, the temporary folder, a home or one above it.
pub fn is_shared(folder: &Path) -> bool {
    let mut shared = std::env::home_dir().into_iter().chain([std::env::temp_dir()]);
    folder.parent().is_none() || shared.any(|each| RealPath::of(&each).starts_with(folder))
}
