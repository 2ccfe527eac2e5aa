//! Lists again only what has changed, where that leaves the standing of every other file as it was.

use std::collections::{BTreeMap, BTreeSet};

use devirt_model::{FileKind, Language};

use super::walk::Found;
use super::{Listing, MODULE_SOURCES, name_entry};
use crate::kinds;
use crate::paths::{self, SharedPath};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    Added,
    Removed,
    Kept,
}

/// The files at or below the paths that changed.
pub type Touched = BTreeMap<SharedPath, Presence>;

impl Listing {
    /// `changed` are files and folders. After `None` the listing is of no use, and the tree must be walked again.
    pub fn amend(&mut self, changed: &BTreeSet<String>) -> Option<Touched> {
        if changed.contains("") {
            return None;
        }
        let changed = BTreeSet::from_iter(changed.iter().map(String::as_str).filter(|path| self.covers(path)));
        if changed.is_empty() {
            return Some(Touched::new());
        }
        let found = self.list_again(&changed)?;
        let listed = changed.iter().flat_map(|path| self.within(path));
        let mut touched = Touched::from_iter(listed.map(|path| (path.clone(), Presence::Removed)));
        for (path, _) in &found.files {
            touched.entry(path.clone()).and_modify(|presence| *presence = Presence::Kept).or_insert(Presence::Added);
        }
        if touched.keys().map(|path| &**path).chain(changed).any(kinds::shapes_project) {
            return None;
        }

        let modules = BTreeSet::from_iter(touched.keys().flat_map(|path| possible_modules(path)));
        let traits = |listing: &Self| {
            let languages = [Language::Cpp, Language::Java].map(|language| listing.has_sources_of(language));
            (languages, Vec::from_iter(modules.iter().map(|folder| listing.is_module(folder))))
        };
        let before = traits(self);
        touched.iter().for_each(|(path, presence)| self.record(path, *presence));
        (traits(self) == before).then_some(touched)
    }

    /// `None` unless there are and were only plain files and folders.
    fn list_again(&self, changed: &BTreeSet<&str>) -> Option<Found> {
        let is_below_change = |path: &str| paths::ancestors(path).any(|folder| changed.contains(folder));
        let is_changed = |path: &String| changed.contains(&**path) || is_below_change(path);
        let (links, failures) = (&self.links, self.failures.iter().map(|(folder, _)| folder));
        let mut unusual = (links.aliases.iter().map(|(link, _)| link))
            .chain(links.outward.keys())
            .chain(failures.clone())
            .chain(&self.checkouts);
        let has_unlisted = |folder: &String| changed.iter().any(|path| paths::is_within(path, folder));
        let is_mended = |link: &String| self.on_disk(link).exists();
        if unusual.any(is_changed) || failures.clone().any(has_unlisted) || links.dangling.iter().any(is_mended) {
            return None;
        }
        // Through its folder, as only that tells `a.h` from `A.h` where the file system ignores case.
        let folders = changed.iter().filter(|path| !is_below_change(path)).map(|path| paths::parent(path));
        let mut found = Found::default();
        for folder in BTreeSet::from_iter(folders) {
            found.absorb(Found::among(&self.root, folder, &|path| changed.contains(path)));
        }
        let Found { links, checkouts, failures, files: _ } = &found;
        // Emacs locks a file with a link to nowhere, at the first key after each save.
        let has_links = links.iter().any(|link| !paths::file_name(link).starts_with(".#"));
        (!has_links && checkouts.is_empty() && failures.is_empty()).then_some(found)
    }

    fn record(&mut self, path: &SharedPath, presence: Presence) {
        let kind = kinds::kind_of(path);
        let step = match presence {
            Presence::Kept => return,
            Presence::Added => {
                self.files.insert(path.clone(), kind);
                self.by_name.insert(name_entry(path));
                1
            }
            Presence::Removed => {
                self.files.remove(path);
                self.by_name.remove(&name_entry(path));
                -1
            }
        };
        if let Some(FileKind::Source(language)) = kind {
            let count = &mut self.source_counts[language as usize];
            *count = count.saturating_add_signed(step);
        }
    }
}

/// The folders that would be a build's output, were it not for their sources, of which this file is one.
fn possible_modules(path: &str) -> impl Iterator<Item = &str> {
    let sources = paths::ancestors(path).filter(|folder| paths::ends_with(folder, MODULE_SOURCES));
    sources.map(|folder| paths::parent(paths::parent(folder)))
}
