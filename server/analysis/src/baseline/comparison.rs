//! What has changed for a call since the baseline, whichever version recorded it.

use std::cell::RefCell;

use devirt_model::{ClassId, Db};
use rustc_hash::FxHashMap;

use super::classes::own_bases;
use super::guarding::{is_unguarded, limit_at, width_without};
use super::{Baseline, Dispatch};
use crate::Site;

pub(crate) struct Comparison<'a> {
    db: &'a dyn Db,
    dispatch: &'a Dispatch,
    new_subclasses: RefCell<FxHashMap<ClassId, Vec<ClassId>>>,
}

impl<'a> Comparison<'a> {
    pub(crate) fn new(db: &'a dyn Db, baseline: &'a Baseline) -> Self {
        Self { db, dispatch: &baseline.dispatch, new_subclasses: RefCell::default() }
    }

    /// Cheap, and true of every class that [`Self::new_receivers`] gives.
    pub(crate) fn may_be_new(&self, class: ClassId) -> bool {
        match self.dispatch {
            Dispatch::Unrecorded => false,
            Dispatch::Calls(calls) => calls.may_lack(self.db, class),
            Dispatch::Classes(classes) => own_bases(self.db, class).any(|base| {
                let mut known = self.new_subclasses.borrow_mut();
                known.entry(base).or_insert_with(|| classes.new_subclasses(self.db, base)).contains(&class)
            }),
        }
    }

    /// `neighbours` are the sites of the call's file.
    pub(crate) fn new_receivers(&self, site: &Site, neighbours: &[Site]) -> Vec<ClassId> {
        let receivers = site.answer.receivers.iter().copied();
        let mut new = match self.dispatch {
            Dispatch::Calls(calls) => {
                let gains = calls.gains(self.db, site, neighbours);
                Vec::from_iter(receivers.filter(|(_, body)| gains.contains(body)).map(|(class, _)| class))
            }
            _ => Vec::from_iter(receivers.map(|(class, _)| class).filter(|&class| self.may_be_new(class))),
        };
        new.dedup();
        new
    }

    /// Whether the call has more targets than its compiler guards, and the baseline has not accepted that.
    pub(crate) fn has_outgrown_guards(&self, site: &Site, neighbours: &[Site]) -> bool {
        let db = self.db;
        if !is_unguarded(db, site) {
            return false;
        }
        match self.dispatch {
            Dispatch::Unrecorded => false,
            Dispatch::Calls(calls) => !calls.gains(db, site, neighbours).is_empty(),
            Dispatch::Classes(classes) => {
                !classes.lists_as_megamorphic(db, site)
                    || width_without(db, site, &self.new_receivers(site, neighbours)) <= limit_at(db, site)
            }
        }
    }
}
