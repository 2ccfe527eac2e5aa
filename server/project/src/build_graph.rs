//! The graph of targets that the listed build files give.

use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use devirt_targets::{Disk, Graph, is_build_file};

use crate::listing::{Listing, Presence, Standing, Touched};
use crate::{kinds, text};

pub fn read(listing: &Listing) -> Graph {
    let linked = Vec::from_iter(linked_inputs(listing));
    let mut paths = Vec::from_iter(listing.paths().map(|path| &**path));
    if !linked.is_empty() {
        paths.extend(linked.iter().map(String::as_str));
        paths.sort();
    }
    Graph::read(&paths, listing)
}

/// Whether it must be read again after files have changed, come or gone.
pub fn is_outdated(Graph { inputs, .. }: &Graph, listing: &Listing, touched: &Touched) -> bool {
    touched.iter().any(|(path, presence)| {
        let is_input = |path: &str| {
            inputs.depend_on_text_of(path) || *presence != Presence::Kept && inputs.depend_on_presence_of(path)
        };
        is_input(path) || listing.links.aliases_of(path).any(|alias| is_input(&alias))
    })
}

/// The headers behind links, by their paths through them, and the build files that are links themselves.
/// A build in a linked folder is read where it lies.
fn linked_inputs(listing: &Listing) -> impl Iterator<Item = String> {
    let headers = listing.aliased_files().map(|(alias, _)| alias).filter(|alias| kinds::is_header(alias));
    let aliases = listing.links.aliases.iter();
    let scripts = aliases.filter(|(link, target)| is_build_file(link) && listing.has_file(target));
    headers.chain(scripts.map(|(link, _)| link.clone()))
}

impl Disk for Listing {
    fn root(&self) -> &Path {
        &self.root.folder
    }

    fn read(&self, path: &str) -> Option<Arc<str>> {
        text::read_small(&self.on_disk(path))
    }

    fn modified(&self, path: &str) -> Option<SystemTime> {
        std::fs::metadata(self.on_disk(path)).and_then(|metadata| metadata.modified()).ok()
    }

    fn is_output(&self, path: &str) -> bool {
        self.standing(path) == Standing::Built
    }
}
