//! What compilers do with a virtual call, and what their profiles show of it. This is where a language picks its model.

pub(crate) mod hotspot;
pub(crate) mod native;

use devirt_model::{Db, File, Language};

use crate::dispatch::Slot;
use crate::verdict::by_hierarchy;
use crate::{Site, Verdict};

pub(crate) struct Toolchain {
    /// Its guards and its counts go by the receiver's class. Otherwise they go by the body.
    pub(crate) guards_on_classes: bool,
    /// What its guard limit is, and what comes of passing it.
    pub(crate) limit_text: &'static str,
    /// It guesses a target from the source alone, and inlines that behind a test.
    pub(crate) guesses_targets: bool,
    /// Its counts of calls cover the whole run. HotSpot's end with the warm-up, and name two classes at most.
    pub(crate) counts_whole_run: bool,
    /// Its linker folds identical bodies, so a profile may give a target the name of an unrelated one.
    pub(crate) folds_bodies: bool,
    /// A profile names classes as the JVM does: `shop.Cart$Line`, `Main$1`.
    pub(crate) has_binary_names: bool,
    /// It adds methods to a subclass that pass a call on to an inherited body.
    pub(crate) adds_bridges: bool,
    /// A sampled stack lacks one frame at most.
    pub(crate) has_reliable_stacks: bool,
    /// The time of a call in a tight loop may be charged to the loop's head.
    pub(crate) charges_loop_head: bool,
    pub(crate) forecast_heading: &'static str,
    /// What it will do with a call. `tests/evidence` holds each sentence against the real compilers.
    pub(crate) forecast: fn(&dyn Db, &Site, Slot) -> Vec<String>,
}

impl Toolchain {
    pub(crate) fn of(db: &dyn Db, file: File) -> &'static Self {
        Self::of_language(file.language(db))
    }

    pub(crate) fn of_language(language: Language) -> &'static Self {
        match language {
            Language::Cpp => &native::TOOLCHAIN,
            Language::Java => &hotspot::TOOLCHAIN,
        }
    }
}

/// Whether the hierarchy alone, which is all that a compiler looks at, leaves one body.
fn is_single(db: &dyn Db, slot: Slot) -> bool {
    by_hierarchy(db, slot).verdict == Verdict::Monomorphic
}
