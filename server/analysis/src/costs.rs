//! What each doubt costs a project: the calls that it keeps from being closed, and the advice that it holds back.
//!
//! Each is laid to the first doubt in its way, so another may come to light once that one is lifted.

use std::cmp::Reverse;

use devirt_model::{Cause, ClassId, Db, File, Location, MethodId, MethodKind, Name};
use rustc_hash::FxHashMap;

use crate::dispatch::{dispatch_of, overriders};
use crate::doubts::{self, Obstacle};
use crate::finality::{self, Hindrance, hindrance};
use crate::reason::{Reason, Why};
use crate::rules::unused_virtual;
use crate::usage::Usage;
use crate::{Analysis, world};

/// What the shipped code of one file loses.
#[derive(Default)]
pub struct Losses {
    /// Of the project's own methods.
    pub calls: usize,
    pub open_calls: usize,
    /// Those that are bets only because a class is API.
    pub api_calls: usize,
    pub closed_calls: usize,
    of_calls: Vec<Obstacle>,
    of_findings: Vec<Obstacle>,
}

/// The doubts of one cause in one file, or those that come through one annotation, macro or function in any file.
pub struct Cost {
    /// The one among them that costs most.
    pub reason: Reason,
    pub location: Option<Location>,
    pub code: &'static str,
    pub through: Option<Name>,
    /// In the order of their paths.
    pub files: Vec<File>,
    pub calls: usize,
    pub findings: usize,
}

impl Analysis<'_> {
    /// It needs the whole project: see [`crate::prepare`].
    pub fn losses(&self, file: File) -> Losses {
        let (db, mut losses) = (self.db, Losses::default());
        if file.is_test(db) || !self.context.reports(db, file) {
            return losses;
        }
        let is_own = |method: MethodId| !method.class.is_library(db);
        for site in self.sites(file).into_iter().filter(|site| site.method.is_some_and(is_own)) {
            losses.calls += 1;
            losses.open_calls += usize::from(!site.answer.verdict.is_complete());
            match site.answer.reason.map(|reason| reason.0) {
                None => losses.closed_calls += 1,
                Some(Why::Api(_)) => losses.api_calls += 1,
                Some(Why::Obstacle(obstacle)) => losses.of_calls.push(obstacle),
                Some(_) => {}
            }
        }
        let usage = Usage::of(db);
        for class in file.semantics(db).classes(db, file) {
            losses.of_findings.extend(against_final(db, &usage, class));
            losses.of_findings.extend(class.methods(db).filter_map(|(id, _)| against_advice_on(db, &usage, id)));
        }
        losses
    }
}

impl Cost {
    /// The costliest first.
    pub fn ranked(db: &dyn Db, losses: &[Losses]) -> Vec<Self> {
        let mut counts: FxHashMap<Obstacle, [usize; 2]> = FxHashMap::default();
        for each in losses {
            each.of_calls.iter().for_each(|obstacle| counts.entry(*obstacle).or_default()[0] += 1);
            each.of_findings.iter().for_each(|obstacle| counts.entry(*obstacle).or_default()[1] += 1);
        }
        let mut counts = Vec::from_iter(counts);
        counts.sort_by_cached_key(|(obstacle, [calls, findings])| {
            (Reverse(calls + findings), obstacle.file().map(|file| file.path(db)), obstacle.text(db))
        });
        let (mut costs, mut positions) = (Vec::new(), FxHashMap::default());
        for (obstacle, [calls, findings]) in counts {
            let (Some(cause), Some(file)) = (obstacle.cause(), obstacle.file()) else { continue };
            let group = (cause.code(), cause.name(), Some(file).filter(|_| cause.name().is_none()));
            let position = *positions.entry(group).or_insert_with(|| {
                costs.push(Self::empty(db, obstacle, cause));
                costs.len() - 1
            });
            let cost = &mut costs[position];
            cost.calls += calls;
            cost.findings += findings;
            cost.files.push(file);
        }
        for cost in &mut costs {
            cost.files.sort_by_key(|file| file.path(db));
            cost.files.dedup();
        }
        costs.sort_by_key(|cost| Reverse(cost.calls + cost.findings));
        costs
    }

    fn empty(db: &dyn Db, obstacle: Obstacle, cause: Cause) -> Self {
        Self {
            reason: obstacle.into(),
            location: obstacle.location(db),
            code: cause.code(),
            through: cause.name(),
            files: Vec::new(),
            calls: 0,
            findings: 0,
        }
    }
}

fn against_final(db: &dyn Db, usage: &Usage<'_>, class: ClassId) -> Option<Obstacle> {
    if class.get(db).is_template || world::is_open(db, class) || usage.virtual_calls_on(class).is_empty() {
        return None;
    }
    match hindrance(db, class)? {
        Hindrance::Doubt(obstacle) => Some(obstacle),
        _ => None,
    }
}

/// Against deleting a method that nothing calls, or closing one that nothing overrides.
fn against_advice_on(db: &dyn Db, usage: &Usage<'_>, id: MethodId) -> Option<Obstacle> {
    let method = id.get(db);
    let is_plain = method.is_virtual && method.kind == MethodKind::Ordinary;
    if !is_plain || id.class.get(db).is_template || world::has_open_subclass(db, id.class) {
        return None;
    }
    if method.overrides.is_empty()
        && let Some(obstacle) = unused_virtual::obstacle(db, usage, id)
    {
        return Some(obstacle);
    }
    let could_be_final = finality::is_eligible(db, id) && overriders(db, id).is_empty();
    if !could_be_final || usage.virtual_calls_of(id).is_empty() {
        return None;
    }
    dispatch_of(db, id).obstacle.or_else(|| doubts::about_pending_overrider(db, id))
}
