//! Reads files on every core, but for those that are as they were.

use devirt_model::{FileKind, Reader};
use rayon::prelude::*;

use super::DiskFiles;
use crate::disk_file::DiskFile;
use crate::listing::{Listing, Standing};
use crate::paths::SharedPath;
use crate::setup::Setup;
use crate::text::Stamp;

pub struct DiskReader<'a> {
    pub setup: &'a Setup,
    pub cpp: &'a dyn Reader,
    pub previous: &'a DiskFiles,
}

impl DiskReader<'_> {
    /// Those that are read for their paths alone.
    pub fn read_listed(&self) -> DiskFiles {
        let listing = &self.setup.listing;
        let is_read = |(path, kind): (&SharedPath, &Option<FileKind>)| {
            Some((path.clone(), kind.filter(|kind| bears_on_sources(listing, path, *kind))?))
        };
        self.read_all(listing.files().iter().filter_map(is_read).collect())
    }

    pub fn read_all(&self, wanted: Vec<(SharedPath, FileKind)>) -> DiskFiles {
        let read = |(path, kind): (SharedPath, FileKind)| {
            let file = self.read(&path, kind);
            (path, file)
        };
        Vec::from_par_iter(wanted.into_par_iter().map(read)).into_iter().collect()
    }

    fn read(&self, path: &str, kind: FileKind) -> DiskFile {
        let on_disk = self.setup.listing.on_disk(path);
        let is_current =
            |old: &&DiskFile| old.asked == kind && old.stamp.is_some() && old.stamp == Stamp::of(&on_disk).ok();
        self.previous.get(path).filter(is_current).cloned().unwrap_or_else(|| DiskFile::read(&on_disk, kind, self.cpp))
    }
}

/// The kind of a file that is read for its path alone, whether or not it exists.
pub fn kind_by_path(listing: &Listing, path: &str) -> Option<FileKind> {
    crate::kinds::kind_of(path).filter(|kind| bears_on_sources(listing, path, *kind))
}

/// A build's resources are copies, or reports that list every class. What is ignored and of no known kind is clutter.
fn bears_on_sources(listing: &Listing, path: &str, kind: FileKind) -> bool {
    match kind {
        FileKind::Other => listing.standing(path) == Standing::Own,
        FileKind::Resource(language) => listing.has_sources_of(language) && listing.standing(path) != Standing::Built,
        _ => listing.has_sources_of(kind.language()),
    }
}
