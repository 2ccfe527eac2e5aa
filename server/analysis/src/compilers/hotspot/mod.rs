//! HotSpot. It binds a call by the classes that are loaded, or guards on those that it has seen arrive.

mod forecast;

use devirt_model::{Callee, ClassId, ClassKind, Db, File, Language, VirtualCall};

use super::{Toolchain, is_single};
use crate::Site;
use crate::dispatch::Slot;
use crate::hierarchy::{cone, derives};

pub(super) static TOOLCHAIN: Toolchain = Toolchain {
    guards_on_classes: true,
    limit_text: "HotSpot's two classes: where more arrive, the call stays virtual unless one has 90% of the calls",
    guesses_targets: false,
    counts_whole_run: false,
    folds_bodies: false,
    has_binary_names: true,
    adds_bridges: true,
    has_reliable_stacks: true,
    charges_loop_head: true,
    forecast_heading: "What HotSpot will do",
    forecast: forecast::of,
};

pub(crate) const GUARD_LIMIT: usize = Language::Java.rules().guard_limit as usize;
/// In a hierarchy this small, all the classes that can arrive at a call are taken to do so.
pub(crate) const MAX_PRESUMED_CLASSES: usize = 6;

/// How HotSpot binds a call without a profile.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Binding {
    Hierarchy,
    /// An interface call, where a single class and its subclasses implement the interface.
    Implementor,
}

/// Whether it inlines the call whatever the run, given that the targets are short.
pub(crate) fn always_inlines(db: &dyn Db, site: &Site) -> bool {
    let has_few_classes = site.answer.class_count() <= GUARD_LIMIT;
    site.answer.verdict.is_complete() && has_few_classes || binding(db, site).is_some()
}

fn binding(db: &dyn Db, site: &Site) -> Option<Binding> {
    let Callee::Virtual(call) = &site.call.get(db).callee else { return None };
    binding_of(db, call, site.location.file)
}

pub(crate) fn binding_of(db: &dyn Db, call: &VirtualCall, file: File) -> Option<Binding> {
    let slot = Slot::of_call(db, call).seen_from(db, file);
    let is_class = |class: ClassId| class.get(db).kind != ClassKind::Interface;
    if !is_single(db, slot) {
        return None;
    } else if is_class(slot.root(db)) {
        return Some(Binding::Hierarchy);
    }
    let (root, view) = (slot.root(db), slot.view(db));
    let inherits_it =
        |class: ClassId| class.get(db).bases.iter().any(|it| is_class(it.class) && derives(db, it.class, root));
    let implementors = cone(db, root).iter().filter(|&&it| is_class(it) && view.has_class(db, it) && !inherits_it(it));
    (implementors.count() == 1).then_some(Binding::Implementor)
}
