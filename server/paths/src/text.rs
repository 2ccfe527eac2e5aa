//! Paths as text with `/`, relative to the project's root where they are inside it.

use std::path::Path;
use std::sync::Arc;

use crate::spelling;

/// For a path that several tables hold.
pub type SharedPath = Arc<str>;

/// Resolves `.` and `..` without asking the disk. `relative` is as a project wrote it, for any platform: it may have
/// backslashes, or be absolute after all.
pub fn join(folder: &str, relative: &str) -> String {
    // A path from the top of the disk has an empty first part.
    let mut parts = if relative.starts_with('/') {
        vec![""]
    } else if has_drive(relative) {
        Vec::new()
    } else {
        Vec::from_iter(folder.split_terminator('/'))
    };
    for part in relative.split(['/', '\\']) {
        match (part, &parts[..]) {
            ("" | ".", _) => {}
            ("..", [top]) if top.is_empty() || top.len() == 2 && top.ends_with(':') => {}
            ("..", [.., last]) if *last != ".." => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    if parts == [""] { "/".to_owned() } else { parts.join("/") }
}

pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(parent, _)| parent)
}

pub fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

pub fn extension(path: &str) -> &str {
    file_name(path).rsplit_once('.').map_or("", |(_, extension)| extension)
}

/// `a.d/b.cpp.o` gives `a.d/b.cpp`.
pub fn without_extension(path: &str) -> &str {
    path.rsplit_once('.').filter(|(_, extension)| !extension.contains('/')).map_or(path, |(rest, _)| rest)
}

/// The folders around a path, from its own up to the root, `""`.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    let up = |path: &'_ str| !path.is_empty();
    std::iter::successors(Some(parent(path)), move |folder| up(folder).then(|| parent(folder)))
}

/// What is left of `path` below `folder`.
pub fn below<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    if folder.is_empty() { Some(path) } else { path.strip_prefix(folder)?.strip_prefix('/') }
}

/// Whether `path` is `other` or lies below it.
pub fn is_within(path: &str, other: &str) -> bool {
    path == other || below(other, path).is_some()
}

/// How the path of every file ends that an include may mean, whatever the include folders are.
pub fn include_suffix(include: &str) -> &str {
    include.rsplit_once("./").map_or(include, |(_, suffix)| suffix)
}

/// All that [`ends_with`] holds for: the path, then the same less one more folder each time.
pub fn suffixes(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |rest| Some(rest.split_once('/')?.1))
}

/// Whether the last components of `path` are `suffix`.
pub fn ends_with(path: &str, suffix: &str) -> bool {
    path.strip_suffix(suffix).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
}

/// Like [`ends_with`], in any letter case.
pub fn ends_like(path: &str, suffix: &str) -> bool {
    ends_with(&spelling::folded(path), &spelling::folded(suffix))
}

/// Whether it starts as `C:\` or `c:/` does.
pub fn has_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [letter, b':', b'/' | b'\\', ..] if letter.is_ascii_alphabetic())
}

pub fn is_outside(path: &str) -> bool {
    Path::new(path).has_root() || path == ".." || path.starts_with("../")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_is_joined_as_any_platform_wrote_it() {
        let cases = [
            ("src/ui", "./a.h", "src/ui/a.h"),
            ("src/ui", r"..\core//a.h", "src/core/a.h"),
            ("src", "../../../a.h", "../../a.h"),
            ("/usr/include", "../a.h", "/usr/a.h"),
            ("src", "/opt/a.h", "/opt/a.h"),
            ("src", r"C:\sdk\x\..\a.h", "C:/sdk/a.h"),
            ("src", "/", "/"),
            ("/", "a.h", "/a.h"),
            ("/usr", "../../a.h", "/a.h"),
            ("C:/sdk", "../../a.h", "C:/a.h"),
        ];
        for (folder, relative, joined) in cases {
            assert_eq!(join(folder, relative), joined);
        }
    }
}
