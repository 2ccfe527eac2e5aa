//! Paths as the database spells them: text with `/`, relative to the root where they are inside it.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

pub use devirt_targets::paths::*;

/// The listing and the survey hold each path once between them.
pub type SharedPath = Arc<str>;

pub fn spell(root: &Path, path: &Path) -> String {
    let text = path.strip_prefix(root).unwrap_or(path).to_string_lossy();
    if cfg!(windows) { text.replace('\\', "/") } else { text.into_owned() }
}

/// The way back from [`spell`]. A name that is not UTF-8 was spelled with U+FFFD, and is looked for in its folder.
pub fn on_disk(root: &Path, path: &str) -> PathBuf {
    if !path.contains(char::REPLACEMENT_CHARACTER) {
        return root.join(path);
    }
    Path::new(path).iter().fold(root.to_owned(), |folder, part| {
        let mut names = std::fs::read_dir(&folder).into_iter().flatten().flatten().map(|entry| entry.file_name());
        folder.join(names.find(|name| *name.to_string_lossy() == *part).as_deref().unwrap_or(part))
    })
}

/// The absolute path without symbolic links, also of a file that does not exist.
pub fn real(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let resolve = |ancestor: &Path| {
        let mut real = dunce::canonicalize(ancestor).ok()?;
        real.extend(absolute.strip_prefix(ancestor).ok()?);
        Some(normalized(&real))
    };
    absolute.ancestors().find_map(resolve).unwrap_or(absolute)
}

fn normalized(path: &Path) -> PathBuf {
    let mut result = PathBuf::new();
    for component in path.components() {
        match component {
            Component::ParentDir => _ = result.pop(),
            _ => result.push(component),
        }
    }
    result
}
