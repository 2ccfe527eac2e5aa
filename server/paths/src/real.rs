//! Paths on disk, with each platform's rules.

use std::io;
use std::ops::Deref;
use std::path::{Component, Path, PathBuf, Prefix};

use crate::spelling;

/// The one form of a path, so that two are equal if they name the same file by the same name.
///
/// It is absolute, and has no `..` and no symbolic link. On Windows it has the letter case of the disk, a capital for the
/// drive, and no `\\?\` however long it is: the standard library adds that where the system needs it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RealPath(PathBuf);

impl RealPath {
    pub fn existing(path: &Path) -> io::Result<Self> {
        let error = match path.canonicalize() {
            Ok(real) => return Ok(Self::tidied(&real)),
            Err(error) => error,
        };
        // Wine cannot name a file whose path is long. What is no link is where its folder is.
        let absolute = std::path::absolute(path)?;
        match (absolute.parent(), absolute.file_name()) {
            (Some(folder), Some(name)) if cfg!(windows) && !absolute.symlink_metadata()?.is_symlink() => {
                Ok(Self(Self::existing(folder)?.join(name)))
            }
            _ => Err(error),
        }
    }

    /// The file need not exist.
    pub fn of(path: &Path) -> Self {
        let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        let resolve =
            |ancestor: &Path| Some(Self::existing(ancestor).ok()?.join(absolute.strip_prefix(ancestor).ok()?));
        Self::tidied(&absolute.ancestors().find_map(resolve).unwrap_or_else(|| absolute.clone()))
    }

    fn tidied(path: &Path) -> Self {
        let mut result = PathBuf::new();
        for component in path.components() {
            match component {
                Component::Prefix(prefix) => match prefix.kind() {
                    Prefix::Disk(letter) | Prefix::VerbatimDisk(letter) => {
                        result.push(format!("{}:", char::from(letter).to_ascii_uppercase()));
                    }
                    Prefix::VerbatimUNC(server, share) => {
                        result.push(format!(r"\\{}\{}", server.display(), share.display()));
                    }
                    _ => result.push(component),
                },
                Component::ParentDir => _ = result.pop(),
                _ => result.push(component),
            }
        }
        Self(result)
    }

    /// How the database spells a real path, where this is the root: with `/`, and relative if it is inside.
    pub fn spell(&self, real: &Path) -> String {
        let text = spelling::of(real.strip_prefix(self).unwrap_or(real).as_os_str());
        if cfg!(windows) { text.replace('\\', "/") } else { text.into_owned() }
    }

    /// The way back from [`Self::spell`]. A name that is not Unicode is looked for in its folder.
    pub fn on_disk(&self, spelled: &str) -> PathBuf {
        let mut path = self.0.clone();
        for part in Path::new(spelled) {
            let escaped = part.to_str().filter(|part| spelling::has_escapes(part));
            let entries = escaped.into_iter().flat_map(|_| std::fs::read_dir(&path)).flatten().flatten();
            let found = entries.map(|entry| entry.file_name()).find(|name| Some(&*spelling::of(name)) == escaped);
            path.push(found.as_deref().unwrap_or(part));
        }
        path
    }
}

impl Deref for RealPath {
    type Target = Path;

    fn deref(&self) -> &Path {
        &self.0
    }
}

impl AsRef<Path> for RealPath {
    fn as_ref(&self) -> &Path {
        &self.0
    }
}

impl From<RealPath> for PathBuf {
    fn from(path: RealPath) -> Self {
        path.0
    }
}
