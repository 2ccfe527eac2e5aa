//! The costliest calls, each with what to do about it.

use devirt_analysis::{Analysis, HotCall, Remedy};
use devirt_model::{Db, guarded};
use serde::Serialize;

use super::calls::CallNumbers;
use crate::output::Selection;
use crate::output::ranking::Ranking;

/// A remedy takes long to work out.
const MAX_CALLS: usize = 100;

#[derive(Serialize)]
pub struct Hot {
    is_measured: bool,
    summary: String,
    /// How to record a profile.
    recipes: Vec<String>,
    /// Of all that are ranked.
    count: usize,
    calls: Vec<HotRecord>,
}

#[derive(Serialize)]
struct HotRecord {
    call: usize,
    share: Option<f64>,
    targets: String,
    cause: String,
    remedy: String,
    notes: Vec<String>,
    sketch: Option<String>,
}

impl Hot {
    pub fn of(selection: &Selection, numbers: &CallNumbers) -> Self {
        let (ranking, context) = (Ranking::of(selection), &selection.workspace.context);
        let record = |db: &dyn Db, hot: &HotCall| {
            let Remedy { cause, text, notes, sketch, .. } = guarded(|| Analysis { db, context }.remedy(hot)).ok()?;
            let call = *numbers.by_id.get(&hot.site.call)?;
            Some(HotRecord {
                call,
                share: hot.share,
                targets: hot.targets_text(db),
                cause,
                remedy: text,
                notes,
                sketch,
            })
        };
        let first = &ranking.calls[..ranking.calls.len().min(MAX_CALLS)];
        Self {
            is_measured: ranking.is_measured,
            summary: ranking.summary(),
            recipes: ranking.recipes(),
            count: ranking.calls.len(),
            calls: selection.workspace.database.map_in_parallel(first, record).into_iter().flatten().collect(),
        }
    }
}
