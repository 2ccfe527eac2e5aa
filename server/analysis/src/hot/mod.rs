//! The calls that cost the most, by a profile or by an estimate, and what to do about each.

mod advice;
mod estimate;
mod hotspot;
mod native;
mod remedy;
mod section;
mod tactics;
mod targets;

use devirt_model::{Db, File, Name};

pub(crate) use self::remedy::guard_fix;
pub use self::remedy::{Remedy, RemedyKind};
pub(crate) use self::section::section;
use self::targets::Target;
use crate::evidence::HOT_SHARE;
use crate::wording::percent;
use crate::{Analysis, Site, Verdict};

const MAX_NAMED_TARGETS: usize = 3;

#[derive(Clone, Debug)]
pub struct HotCall {
    pub site: Site,
    /// Of the run's time, from 0 to 1. `None` where the rank is an estimate.
    pub share: Option<f64>,
    /// The loops around it and around the calls that lead to it. Only an estimate counts them.
    pub loops: Option<u32>,
    /// Orders the calls, whichever way it was found.
    weight: f64,
}

#[derive(Clone, Debug)]
pub struct TargetShare {
    /// What a hint calls it.
    pub label: Name,
    pub name: String,
    /// Of the call's count or, where only samples tell, of its time. `None` without a profile.
    pub share: Option<f64>,
}

impl Analysis<'_> {
    /// Whether a profile has measured what the calls cost.
    pub fn has_costs(&self) -> bool {
        self.context.evidence.is_some_and(|evidence| evidence.has_timings(self.db))
    }

    /// The share of the run that all the project's virtual calls cost together.
    pub fn dispatch_share(&self) -> Option<f64> {
        self.context.evidence.filter(|_| self.has_costs()).map(|evidence| evidence.costs(self.db).total())
    }

    /// Those that a profile saw or, without one, that run in a loop. In the order of the text.
    pub fn hot_calls(&self, file: File) -> Vec<HotCall> {
        let db = self.db;
        let costs = self.context.evidence.filter(|_| self.has_costs()).map(|evidence| evidence.costs(db));
        if costs.is_some_and(|costs| !costs.has_file(file)) {
            return Vec::new();
        }
        let sites = self.sites(file).into_iter().filter(|site| site.answer.verdict != Verdict::Direct);
        sites.filter_map(|site| if costs.is_some() { measured(site) } else { estimated(db, site) }).collect()
    }
}

fn measured(site: Site) -> Option<HotCall> {
    let cost = site.cost.as_deref()?;
    let inlined: f64 = cost.targets.iter().map(|target| target.inlined.fraction()).sum();
    let share = cost.share.fraction();
    // A call that was inlined costs nothing, which is worth saying where the time is.
    if share == 0.0 && inlined < HOT_SHARE && cost.targets.iter().all(|it| it.called.fraction() < HOT_SHARE) {
        return None;
    }
    Some(HotCall { share: Some(share), loops: None, weight: share, site })
}

fn estimated(db: &dyn Db, site: Site) -> Option<HotCall> {
    let (loops, weight) = estimate::of(db, &site)?;
    Some(HotCall { share: None, loops: Some(loops), weight, site })
}

impl HotCall {
    /// The costliest first.
    pub fn sort(db: &dyn Db, calls: &mut [Self]) {
        let place = |call: &Self| (call.site.location.file.path(db), call.site.location.span, call.site.call.index);
        calls.sort_by(|one, other| other.weight.total_cmp(&one.weight).then_with(|| place(one).cmp(&place(other))));
    }

    /// The most used first.
    pub fn targets(&self, db: &dyn Db) -> Vec<TargetShare> {
        let is_measured = self.site.cost.is_some() || self.site.observed.is_some();
        let convert = |target: Target| TargetShare {
            share: Some(target.share).filter(|_| is_measured && target.is_seen),
            label: target.label,
            name: target.name,
        };
        targets::of(db, &self.site).into_iter().map(convert).collect()
    }

    /// `Circle 97%, Square 3%`, or without a profile `Circle, Square, Star and 4 more`.
    pub fn targets_text(&self, db: &dyn Db) -> String {
        let text = |target: &TargetShare| match target.share {
            Some(share) => format!("{} {:.0}%", target.label, 100.0 * share),
            None => target.label.to_string(),
        };
        let targets = self.targets(db);
        let named = Vec::from_iter(targets.iter().take(MAX_NAMED_TARGETS).map(text)).join(", ");
        match targets.len() {
            0 => "no known target".to_owned(),
            1..=MAX_NAMED_TARGETS => named,
            count => format!("{named} and {} more", count - MAX_NAMED_TARGETS),
        }
    }
}

impl Site {
    /// What the call costs, as a part of the profiled run, from 0 to 1.
    pub fn share(&self) -> Option<f64> {
        self.cost.as_ref().map(|cost| cost.share.fraction())
    }

    /// Whether a profile found it costly enough for a rewrite to show.
    pub fn is_hot(&self) -> bool {
        const MIN_SAMPLES: u64 = 4;
        self.cost.as_ref().is_some_and(|cost| cost.share.fraction() >= HOT_SHARE && cost.samples >= MIN_SAMPLES)
    }

    /// `12% of the run`, for a hot call.
    pub fn heat_text(&self) -> Option<String> {
        self.share().filter(|_| self.is_hot()).map(|share| format!("{} of the run", percent(share)))
    }
}
