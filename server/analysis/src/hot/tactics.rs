//! How a call is made cheaper, which differs by compiler. A guard pays only through the inlining that it allows.

use devirt_model::{ClassId, ClassKind, Db, MethodId};

use super::advice::Advice;
use super::hotspot::HotSpot;
use super::native::Native;
use super::targets::Target;
use crate::Site;

pub(super) const MAX_CASES: usize = 3;
/// A test that fewer calls pass costs the others more than it saves.
pub(super) const MIN_CASE_SHARE: f64 = 0.08;
/// With less, the tests add a branch that is hard to predict to a call that stays.
pub(super) const MIN_COVERED_SHARE: f64 = 0.7;

/// The classes to test for, each with the body that it runs.
pub(super) type Cases = Vec<(ClassId, MethodId)>;

pub(super) trait Tactics {
    /// Whether the compiler is taken to have inlined a call of which no evidence says so or otherwise.
    fn presumes_inlined(&self, db: &dyn Db, site: &Site) -> bool;

    /// What is said of a call that is inlined.
    fn inlined_text(&self) -> &'static str;

    /// Why one that is not stays virtual.
    fn cause(&self, db: &dyn Db, site: &Site, targets: &[Target]) -> String;

    /// Which caller brings which class, where the compiler keeps one profile for them all and they differ.
    fn pollution(&self, db: &dyn Db, site: &Site) -> Option<String>;

    /// Whether `final` would let the compiler inline the call.
    fn gains_from_final(&self, db: &dyn Db, site: &Site, targets: &[Target]) -> bool;

    /// Whether the compiler moves a test of the receiver out of a loop by itself.
    fn hoists_tests(&self) -> bool;

    /// `None` where no guard would pay.
    fn cases(&self, db: &dyn Db, site: &Site, targets: &[Target]) -> Option<Cases>;

    /// What to do where no rewrite is both safe and sure to pay, if something fits this very call.
    fn specific_advice(&self, db: &dyn Db, site: &Site, targets: &[Target]) -> Option<Advice>;

    fn general_advice(&self, db: &dyn Db, site: &Site) -> String;
}

pub(super) fn at(db: &dyn Db, site: &Site) -> &'static dyn Tactics {
    if site.location.file.language(db).rules().has_jit { &HotSpot } else { &Native }
}

pub(super) fn can_be_named(db: &dyn Db, class: ClassId) -> bool {
    let class = class.get(db);
    matches!(class.kind, ClassKind::Class | ClassKind::Record | ClassKind::Enum) && !class.is_template
}
