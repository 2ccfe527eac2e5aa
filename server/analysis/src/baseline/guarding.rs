//! How many cases a compiler would have to guard at a call: bodies for GCC, receiver classes for HotSpot.

use devirt_model::{ClassId, Db, Language, MethodId};
use rustc_hash::FxHashSet;

use crate::Site;
use crate::answer::guard_limit;

pub(crate) fn is_unguarded(db: &dyn Db, site: &Site) -> bool {
    width(db, site) > limit_at(db, site)
}

pub(crate) fn limit_at(db: &dyn Db, site: &Site) -> u32 {
    guard_limit(site.location.file.language(db))
}

pub(crate) fn width(db: &dyn Db, site: &Site) -> u32 {
    width_without(db, site, &[])
}

/// HotSpot binds a single body without a guard, however many classes run it.
pub(crate) fn width_without(db: &dyn Db, site: &Site, absent: &[ClassId]) -> u32 {
    let receivers = site.answer.receivers.iter().copied().filter(|(class, _)| !absent.contains(class));
    let (classes, bodies): (FxHashSet<ClassId>, FxHashSet<MethodId>) = receivers.unzip();
    let further_instances = site.count_outside_tests(db).saturating_sub(site.targets_outside_tests(db).len() as u32);
    match site.location.file.language(db) {
        Language::Java if bodies.len() > 1 => classes.len() as u32,
        _ => bodies.len() as u32 + further_instances,
    }
}

/// What the limit is, and what comes of passing it.
pub(crate) fn limit_text(language: Language) -> &'static str {
    match language {
        Language::Cpp => "GCC's three bodies: where it sees more, it inlines none",
        Language::Java => {
            "HotSpot's two classes: where more arrive, the call stays virtual unless one has 90% of the calls"
        }
    }
}

pub(crate) fn is_shipped(db: &dyn Db, class: ClassId) -> bool {
    !class.file(db).is_some_and(|file| file.is_test(db))
}
