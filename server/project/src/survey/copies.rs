//! Files in a build folder or an ignored one that are the project's own again: installed, staged or checked out.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::DiskFiles;
use crate::listing::Listing;
use crate::paths::{self, SharedPath};

pub fn all(listing: &Listing, files: &DiskFiles) -> FxHashSet<SharedPath> {
    let mut seen = FxHashSet::default();
    let repeated =
        FxHashSet::from_iter(files.keys().map(|path| paths::file_name(path)).filter(|name| !seen.insert(*name)));
    repeated.into_par_iter().flat_map_iter(|name| named(listing, files, name)).collect()
}

/// A copy has the name of its original.
pub fn named(listing: &Listing, files: &DiskFiles, name: &str) -> Vec<SharedPath> {
    let namesakes = listing.ending_with(name).filter_map(|path| Some((path, &*files.get(path)?.text)));
    let (scratch, originals): (Vec<_>, Vec<_>) = namesakes.partition(|(path, _)| listing.standing(path).is_scratch());
    let copies = scratch.into_iter().filter(|file| originals.iter().any(|original| is_copy(*file, *original)));
    copies.map(|(path, _)| path.clone()).collect()
}

/// A copy may lag behind its original, but then it keeps the folder's name too.
fn is_copy((path, text): (&SharedPath, &str), (original_path, original_text): (&SharedPath, &str)) -> bool {
    let folder_name = |path| paths::file_name(paths::parent(path));
    let is_mostly_same = || {
        let original: FxHashSet<&str> = original_text.lines().collect();
        10 * text.lines().filter(|line| original.contains(line)).count() >= 8 * text.lines().count()
    };
    text == original_text || (folder_name(path) == folder_name(original_path) && is_mostly_same())
}
