//! Whoever can include a header can also use all that it includes, or that it is a link to.

use devirt_model::{Name, Surface};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::disk_file::{DiskFile, Transition};
use crate::listing::Listing;
use crate::paths::{self, SharedPath};

#[derive(Default)]
pub struct Exposure {
    /// The files that are more public than they would be by themselves.
    raised: FxHashMap<SharedPath, Surface>,
    /// How the includes of files that are not private end, each with the most public of those files. One that is no
    /// longer written may stay.
    suffixes: FxHashMap<&'static str, Surface>,
}

/// What a file would be if nothing included it.
type OwnSurface<'a> = &'a dyn Fn(&str) -> Surface;

impl Exposure {
    pub fn trace(listing: &Listing, sources: &[(&SharedPath, &DiskFile)], own_surface: OwnSurface) -> Self {
        let own = sources.iter().map(|&(path, file)| (&**path, (path, file, own_surface(path))));
        let files = FxHashMap::from_iter(own);
        let mut starts = Vec::from_iter(files.iter().map(|(path, (_, _, surface))| (*path, *surface)));
        for (link, target) in &listing.links.aliases {
            for path in listing.within(target).filter(|path| files.contains_key(&***path)) {
                let rest = paths::below(target, path).unwrap_or_default();
                starts.push((path, own_surface(&paths::join(link, rest))));
            }
        }
        let (mut exposure, mut seen) = (Self::default(), FxHashSet::default());
        for level in [Surface::Public, Surface::Undecided] {
            let mut pending = Vec::from_iter(starts.iter().filter(|start| start.1 == level).map(|start| start.0));
            while let Some(path) = pending.pop() {
                let Some(&(shared, file, own)) = files.get(path).filter(|_| seen.insert(path)) else { continue };
                if own != level {
                    exposure.raised.insert(shared.clone(), level);
                }
                for &include in &file.facts.includes {
                    exposure.note(include, level);
                    let has = |path: &str| files.contains_key(path);
                    pending.extend(meant(listing, &has, path, &include));
                }
            }
        }
        exposure
    }

    pub fn raised(&self, path: &str) -> Option<Surface> {
        self.raised.get(path).copied()
    }

    /// False if the change may alter which files are raised. An include of what is as public anyway raises nothing.
    pub fn amend(
        &mut self,
        listing: &Listing,
        change: Transition,
        is_source: &dyn Fn(&str) -> bool,
        own_surface: OwnSurface,
    ) -> bool {
        let is_as_public = |path: &str, level| openness(own_surface(path)) >= openness(level);
        if change.is_addition_or_removal() {
            let is_linked = listing.links.aliases.iter().any(|(_, target)| paths::is_within(change.path, target));
            // Its namesakes too, as it may come to hide them or cease to.
            let raises_nothing = |suffix: &str| {
                let namesakes = listing.ending_with(suffix).map(|path| &**path).filter(|path| is_source(path));
                self.suffixes
                    .get(suffix)
                    .is_none_or(|&level| namesakes.chain([change.path]).all(|path| is_as_public(path, level)))
            };
            if is_linked || !paths::suffixes(change.path).all(raises_nothing) {
                return false;
            }
        }
        let level = self.raised(change.path).unwrap_or_else(|| own_surface(change.path));
        level == Surface::Private
            || change.differing_includes().all(|include| {
                self.note(include, level);
                meant(listing, is_source, change.path, &include).into_iter().all(|path| is_as_public(path, level))
            })
    }

    fn note(&mut self, include: Name, level: Surface) {
        let known = self.suffixes.entry(paths::include_suffix(include.as_str())).or_insert(level);
        *known = std::cmp::max_by_key(*known, level, |surface| openness(*surface));
    }
}

fn openness(surface: Surface) -> u8 {
    match surface {
        Surface::Private => 0,
        Surface::Undecided => 1,
        Surface::Public => 2,
    }
}

/// The source beside the includer if there is one, else all that the include may mean.
fn meant<'a>(listing: &'a Listing, is_source: &dyn Fn(&str) -> bool, includer: &str, include: &str) -> Vec<&'a str> {
    let listed = listing.ending_with(paths::include_suffix(include)).map(|path| &**path);
    let mut found = Vec::from_iter(listed.filter(|path| is_source(path)));
    if found.len() > 1 {
        let beside = paths::join(paths::parent(includer), include);
        if found.contains(&beside.as_str()) {
            found.retain(|path| *path == beside);
        }
    }
    found
}
