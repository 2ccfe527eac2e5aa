//! Files in a build folder or an ignored one that are the project's own again: installed, staged or checked out.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::DiskFiles;
use crate::disk_file::Listed;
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
    let namesakes = listing.ending_with(name).filter_map(|path| Some((path, files.get(path)?)));
    let (scratch, originals): (Vec<_>, Vec<_>) = namesakes.partition(|(path, _)| listing.standing(path).is_scratch());
    let copies = scratch.into_iter().filter(|file| originals.iter().any(|original| is_copy(listing, *file, *original)));
    copies.map(|(path, _)| path.clone()).collect()
}

/// A copy may lag behind its original, but then it keeps the folder's name too.
fn is_copy(listing: &Listing, copy: Listed, original: Listed) -> bool {
    let folder_name = |path| paths::file_name(paths::parent(path));
    let is_mostly_same = || {
        let [copy, original] = [copy, original].map(|(path, file)| file.text(listing, path));
        let original: FxHashSet<&str> = original.lines().collect();
        10 * copy.lines().filter(|line| original.contains(line)).count() >= 8 * copy.lines().count()
    };
    copy.1.digest == original.1.digest || (folder_name(copy.0) == folder_name(original.0) && is_mostly_same())
}
