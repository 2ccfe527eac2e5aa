//! Finds the files that `#include` names, where their names alone did not get them read.

use std::io::Read;
use std::path::Path;

use rustc_hash::FxHashMap;

use crate::paths;
use crate::project::Setup;

/// Paths by their last component.
pub struct ByName<'a>(FxHashMap<&'a str, Vec<&'a str>>);

impl<'a> ByName<'a> {
    pub fn new(all: impl Iterator<Item = &'a str>) -> Self {
        let mut by_name: FxHashMap<_, Vec<_>> = FxHashMap::default();
        all.for_each(|path| by_name.entry(paths::file_name(path)).or_default().push(path));
        Self(by_name)
    }

    pub fn named(&self, name: &str) -> &[&'a str] {
        self.0.get(name).map_or(&[], Vec::as_slice)
    }

    /// All that an include may mean, whatever the include folders are.
    pub fn anywhere(&self, include: &str) -> Vec<&'a str> {
        let tail = include.rsplit_once("./").map_or(include, |(_, tail)| tail);
        self.named(paths::file_name(include)).iter().copied().filter(|path| paths::ends_with(path, tail)).collect()
    }

    /// The file beside the includer if there is one, else all that the include may mean.
    pub fn seen_from(&self, includer: &str, include: &str) -> Vec<&'a str> {
        let mut found = self.anywhere(include);
        if found.len() > 1 {
            let beside = paths::join(paths::parent(includer), include);
            if found.contains(&beside.as_str()) {
                found.retain(|path| *path == beside);
            }
        }
        found
    }
}

/// `#include <queue>` does not mean a compiled program or a script that happens to be called `queue`.
pub fn is_program(root: &Path, path: &str) -> bool {
    let mut start = Vec::new();
    let read = std::fs::File::open(root.join(path)).and_then(|file| file.take(64).read_to_end(&mut start));
    let is_binary = start.contains(&0) && encoding_rs::Encoding::for_bom(&start).is_none();
    read.is_ok() && (is_binary || start.starts_with(b"#!"))
}

/// The third party's header that an include means, by the compile commands.
pub fn library_header(setup: &Setup, includer: &str, include: &str) -> Option<String> {
    let beside = paths::is_outside(includer).then(|| paths::parent(includer));
    let mut folders = beside.into_iter().chain(setup.commands.library_folders.iter().map(String::as_str));
    folders.find_map(|folder| {
        let path = paths::join(folder, include);
        let is_header = !is_standard(&path) && !Path::new(&path).starts_with(&setup.listing.root);
        (is_header && Path::new(&path).is_file() && !is_of_c_library(&path)).then_some(path)
    })
}

/// `stdio.h` lies among the headers of third parties.
fn is_of_c_library(path: &str) -> bool {
    let has_classes = |text: std::sync::Arc<str>| ["class ", "namespace "].iter().any(|word| text.contains(word));
    paths::parent(path) == "/usr/include" && !crate::text::read(Path::new(path)).is_ok_and(has_classes)
}

/// The standard library is built in, and the headers of the C library and the system hold no class.
fn is_standard(path: &str) -> bool {
    const FOLDERS: &[&str] = &["c++", "bits", "sys", "linux", "asm", "asm-generic", "gnu", "MSVC", "Windows Kits"];
    paths::parent(path).split('/').any(|folder| FOLDERS.contains(&folder))
}
