//! How many cases a compiler would have to guard at a call: bodies for GCC, receiver classes for HotSpot.

use devirt_model::{ClassId, Db, MethodId};
use rustc_hash::FxHashSet;

use crate::Site;
use crate::compilers::Toolchain;

pub(crate) fn is_unguarded(db: &dyn Db, site: &Site) -> bool {
    width(db, site) > limit_at(db, site)
}

pub(crate) fn limit_at(db: &dyn Db, site: &Site) -> u32 {
    site.location.file.language(db).rules().guard_limit
}

pub(crate) fn width(db: &dyn Db, site: &Site) -> u32 {
    width_without(db, site, &[])
}

/// HotSpot binds a single body without a guard, however many classes run it.
pub(crate) fn width_without(db: &dyn Db, site: &Site, absent: &[ClassId]) -> u32 {
    let receivers = site.answer.receivers.iter().copied().filter(|(class, _)| !absent.contains(class));
    let (classes, bodies): (FxHashSet<ClassId>, FxHashSet<MethodId>) = receivers.unzip();
    let further_instances =
        site.answer.count_outside_tests().saturating_sub(site.answer.targets_outside_tests().len() as u32);
    if Toolchain::of(db, site.location.file).guards_on_classes && bodies.len() > 1 {
        classes.len() as u32
    } else {
        bodies.len() as u32 + further_instances
    }
}

pub(crate) fn is_shipped(db: &dyn Db, class: ClassId) -> bool {
    !class.file(db).is_some_and(|file| file.is_test(db))
}
