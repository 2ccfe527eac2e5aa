//! What each call cost in the profiled run.
//!
//! A call's cost is what making it direct could save: the time at the call, the time of entering its targets, and all
//! the time of those that are short enough to be inlined. It is worked out once, when the profiles are read.

mod anchor;
mod attribution;
mod placement;
mod unseen;

use devirt_evidence::Function;
use devirt_model::{CallId, Db, File, Name};
use rustc_hash::FxHashMap;

use self::anchor::Anchor;
use super::Evidence;

/// From this share of the run on, a call is worth a rewrite.
pub(crate) const HOT_SHARE: f64 = 0.01;

/// A part of the run's time, in billionths.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Share(u64);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CallCost {
    pub(crate) share: Share,
    /// The samples that it rests on.
    pub(crate) samples: u64,
    /// Those of them that fell in its targets.
    pub(crate) target_samples: u64,
    /// The most time first.
    pub(crate) targets: Vec<TargetCost>,
    /// The callers of the function around the call that each bring one target, if they differ in it.
    pub(crate) bringers: Vec<Bringer>,
    /// The classes that may arrive, by simple name, each with the time that the run spent in its own virtual methods.
    pub(crate) class_times: Vec<(Name, Share)>,
    /// Otherwise a target that seems to be called may be inlined.
    pub(crate) tells_inlining: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct TargetCost {
    pub function: Function,
    /// In its own code, where it was really called.
    pub called: Share,
    pub inlined: Share,
    pub is_short: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Bringer {
    pub caller: Name,
    pub place: Option<(File, u32)>,
    pub target: Function,
}

/// By file.
#[derive(Debug, Default)]
pub struct Costs(FxHashMap<File, Vec<(Anchor, CallCost)>>);

impl Share {
    pub(crate) fn new(fraction: f64) -> Self {
        Self((fraction.clamp(0.0, 1.0) * 1e9).round() as u64)
    }

    pub(crate) fn fraction(self) -> f64 {
        self.0 as f64 / 1e9
    }
}

impl Costs {
    pub(super) fn of(db: &dyn Db, evidence: Evidence) -> Self {
        let mut costs = Self::default();
        for (call, cost) in attribution::costs(db, evidence) {
            costs.0.entry(call.body.file(db)).or_default().push((Anchor::of(db, call), cost));
        }
        costs
    }

    pub(crate) fn has_file(&self, file: File) -> bool {
        self.0.contains_key(&file)
    }

    /// Of all calls together.
    pub(crate) fn total(&self) -> f64 {
        Share(self.0.values().flatten().map(|(_, cost)| cost.share.0).sum()).fraction().min(1.0)
    }
}

pub(super) fn at(db: &dyn Db, evidence: Evidence, call: CallId) -> Option<&CallCost> {
    let file = call.body.file(db);
    let of_file = evidence.costs(db).0.get(&file)?;
    found_in(db, evidence, file).get(&call).map(|&index| &of_file[index].1)
}

/// Where the measured calls of a file are now.
#[salsa::tracked]
fn found_in(db: &dyn Db, evidence: Evidence, file: File) -> FxHashMap<CallId, usize> {
    let anchors = evidence.costs(db).0.get(&file).into_iter().flatten().map(|(anchor, _)| anchor);
    anchors.enumerate().filter_map(|(index, anchor)| Some((anchor.find(db, file)?, index))).collect()
}
