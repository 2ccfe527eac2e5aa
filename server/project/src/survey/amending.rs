//! Reads only the files that changed, and judges the others again only where that may tell something new of them.
//!
//! Each part of the survey is asked whether its conclusions still hold. They may say no in vain, but never yes.

use std::collections::BTreeSet;

use devirt_model::{Change, FileKind, Language, Name, Reader};
use rayon::prelude::*;

use super::reader::{DiskReader, kind_by_path};
use super::{Survey, all_kept, copies, includes};
use crate::disk_file::{DiskFile, Transition};
use crate::listing::{Presence, Touched};
use crate::paths::{self, SharedPath};
use crate::setup::Setup;
use crate::world::Layout;

impl Survey {
    /// Gives what [`Self::refresh`] would, once the listing has been amended.
    pub fn amend(&mut self, setup: &Setup, touched: &Touched, cpp: &dyn Reader) -> Vec<Change> {
        let Some(affects_others) = self.read_again(setup, touched, cpp) else { return self.refresh(setup, cpp) };
        let gone = Vec::from_iter(touched.keys().filter(|path| self.kept(path).is_none()).cloned());
        let news = if affects_others || self.layout.is_outdated_by(setup, touched) {
            let kept = all_kept(&self.files, &self.copies);
            self.layout = Layout::infer(setup, &kept);
            kept.par_iter().filter_map(|(path, file)| self.news_of(setup, path, file)).collect()
        } else {
            touched.keys().filter_map(|path| self.news_of(setup, path, self.kept(path)?)).collect()
        };
        for path in touched.keys() {
            if let Some(file) = self.files.get_mut(path) {
                file.drop_text();
            }
        }
        self.publish(&gone, news)
    }

    /// Tells whether the layout must be inferred again.
    /// `None` calls for a refresh, as only `files` and `published` still hold.
    fn read_again(&mut self, setup: &Setup, touched: &Touched, cpp: &dyn Reader) -> Option<bool> {
        let wanted = self.to_be_read(setup, touched)?;
        let mut read = DiskReader { setup, cpp, previous: &self.files }.read_all(wanted);
        let replace = |path: &SharedPath| {
            let old = match read.remove(path) {
                Some(new) => self.files.insert(path.clone(), new),
                None => self.files.remove(path),
            };
            (old, self.copies.contains(path))
        };
        let previous: Vec<(Option<DiskFile>, bool)> = touched.keys().map(replace).collect();
        self.find_copies_again(setup, touched)?;
        let mut affects_others = false;
        for (path, (old, was_copy)) in touched.keys().zip(previous) {
            let change = Transition { path, old: old.as_ref(), new: self.files.get(path) };
            if change.changes_nothing() {
                continue;
            }
            let is_copy = was_copy || self.copies.contains(path);
            let holds = change.files().all(|file| file.problem.is_none())
                && self.inclusions.amend(setup, change)
                && (is_copy || !self.wrapped.stand_ins_depend_on(change));
            if !holds {
                return None;
            }
            affects_others |= !is_copy && self.layout.is_affected_by(change);
        }
        Some(affects_others)
    }

    /// `None` if a file comes to be read, or ceases to be, because of an include.
    fn to_be_read(&self, setup: &Setup, touched: &Touched) -> Option<Vec<(SharedPath, FileKind)>> {
        let mut wanted = Vec::new();
        for (path, &presence) in touched {
            let hides_library = |include: Name| includes::library_header(setup, None, &include).is_some();
            if presence != Presence::Kept && self.inclusions.naming(path).any(hides_library) {
                return None;
            }
            if presence == Presence::Removed && !self.files.contains_key(path) {
                continue;
            }
            let by_path = kind_by_path(&setup.listing, path);
            let may_be_included = includes::yields_to_include(by_path) && self.inclusions.naming(path).next().is_some();
            let kind = if may_be_included {
                let was_header = self.files.get(path).is_some_and(DiskFile::is_read_as_source);
                let is_header = presence != Presence::Removed && !includes::is_program(&setup.listing, path);
                match (was_header, is_header) {
                    (true, true) => Some(FileKind::Source(Language::Cpp)),
                    (false, false) => by_path,
                    _ => return None,
                }
            } else {
                by_path
            };
            if let Some(kind) = kind
                && presence != Presence::Removed
            {
                wanted.push((path.clone(), kind));
            }
        }
        Some(wanted)
    }

    /// `None` if a file that stays becomes a copy, or ceases to be one.
    fn find_copies_again(&mut self, setup: &Setup, touched: &Touched) -> Option<()> {
        for name in BTreeSet::from_iter(touched.keys().map(|path| paths::file_name(path))) {
            let found = BTreeSet::from_iter(copies::named(&setup.listing, &self.files, name));
            let mut staying =
                setup.listing.ending_with(name).filter(|path| touched.get(*path) != Some(&Presence::Added));
            if staying.any(|path| found.contains(path) != self.copies.contains(path)) {
                return None;
            }
            self.copies.extend(found);
        }
        for (path, _) in touched.iter().filter(|(_, presence)| **presence == Presence::Removed) {
            self.copies.remove(path);
        }
        Some(())
    }
}
