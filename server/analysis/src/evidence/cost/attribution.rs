//! Shares out the time of each profile among the calls.

use std::collections::BTreeMap;

use devirt_evidence::{Edge, Frame, Function, Timing, Weight};
use devirt_model::{CallId, Callee, Db, File, Name};
use rustc_hash::{FxHashMap, FxHashSet};

use super::placement::{Placement, Placer, is_called_by};
use super::{Bringer, CallCost, Share, TargetCost, unseen};
use crate::compilers::Toolchain;
use crate::dispatch::{Slot, dispatch};
use crate::evidence::Evidence;
use crate::evidence::names::is_class_of_target;
use crate::shapes::{enclosing_loop, is_short};

/// A callee with less of the run than this is not looked for in the whole project.
const MIN_SEARCHED_SHARE: f64 = 0.0005;
/// A caller brings a target if that has this much of its time.
const BROUGHT_SHARE: f64 = 0.9;
/// A caller with less of a call's time says too little.
const MIN_BRINGER_SHARE: f64 = 0.05;

/// What one call has gathered, in parts of the run.
#[derive(Default)]
struct Tally {
    at_call: f64,
    line_samples: f64,
    target_samples: f64,
    targets: BTreeMap<Function, TargetTally>,
    by_caller: FxHashMap<Frame, BTreeMap<Function, f64>>,
    tells_inlining: bool,
}

#[derive(Default)]
struct TargetTally {
    called: f64,
    entry: f64,
    inlined: f64,
    is_bulky: bool,
}

/// Each profile counts for as much as any other.
pub(super) fn costs(db: &dyn Db, evidence: Evidence) -> Vec<(CallId, CallCost)> {
    let (facts, mut tallies) = (evidence.facts(db), FxHashMap::default());
    let mut class_times = FxHashMap::<Name, f64>::default();
    for timing in &facts.timings {
        let unit = 1.0 / timing.total.max(1) as f64 / facts.timings.len() as f64;
        for (edge, weight) in &timing.edges {
            *class_times.entry(Name::new(edge.callee.simple_class())).or_default() += weight.own as f64 * unit;
        }
        let placer = Placer::new(db, facts, timing);
        Attribution { db, timing, unit, placer, tallies: &mut tallies, called: FxHashMap::default() }.run(evidence);
    }
    tallies.into_iter().map(|(call, tally)| (call, tally.into_cost(db, call, &class_times))).collect()
}

struct Attribution<'a> {
    db: &'a dyn Db,
    timing: &'a Timing,
    /// The part of the run that a weight of 1 is.
    unit: f64,
    placer: Placer<'a>,
    tallies: &'a mut FxHashMap<CallId, Tally>,
    /// The weight in this profile of the targets that each call had to choose among.
    called: FxHashMap<CallId, f64>,
}

impl Attribution<'_> {
    fn run(mut self, evidence: Evidence) {
        let mut lost = Vec::new();
        for (edge, weight) in &self.timing.edges {
            match self.placer.place(edge) {
                Placement::At(calls) => {
                    calls.iter().for_each(|&call| self.add(call, edge, *weight, 1.0 / calls.len() as f64, edge.outer));
                }
                Placement::Lost if !edge.is_inlined => lost.push((edge, *weight)),
                Placement::Lost => {}
            }
        }
        let mut sums = FxHashMap::<Function, u64>::default();
        lost.iter().for_each(|(edge, weight)| *sums.entry(edge.callee).or_default() += weight.own);
        lost.retain(|(edge, _)| sums[&edge.callee] as f64 >= MIN_SEARCHED_SHARE * self.timing.total as f64);
        let guesses = Vec::from_iter(lost.into_iter().map(|(edge, weight)| (edge, weight, self.likely_callers(edge))));
        for (edge, weight, callers) in guesses {
            let total: f64 = callers.iter().map(|(_, likelihood)| likelihood).sum();
            callers
                .into_iter()
                .for_each(|(call, likelihood)| self.add(call, edge, weight, likelihood / total, edge.caller));
        }
        self.add_lines(evidence);
    }

    /// `bringer` is the frame that called the function around the call.
    fn add(&mut self, call: CallId, edge: &Edge, weight: Weight, part: f64, bringer: Option<Frame>) {
        let (own, tally) = (weight.own as f64 * part, self.tallies.entry(call).or_default());
        let target = tally.targets.entry(edge.callee).or_default();
        tally.tells_inlining |= self.timing.tells_inlining;
        if edge.is_inlined {
            target.inlined += own * self.unit;
            // The test before a guess is still made at the call.
            if Toolchain::of(self.db, call.body.file(self.db)).guesses_targets {
                *self.called.entry(call).or_default() += own;
            }
            return;
        }
        target.called += own * self.unit;
        target.entry += weight.entry as f64 * part * self.unit;
        target.is_bulky |= weight.is_bulky;
        tally.target_samples += own;
        *self.called.entry(call).or_default() += own;
        if let Some(frame) = bringer.filter(|frame| !frame.function.name.is_empty()) {
            let brought = tally.by_caller.entry(Frame { is_inlined: false, ..frame }).or_default();
            *brought.entry(edge.callee).or_default() += own;
        }
    }

    /// The calls that may have made an edge whose caller is lost, each with how likely it is.
    fn likely_callers(&mut self, edge: &Edge) -> Vec<(CallId, f64)> {
        let (db, mut able) = (self.db, self.placer.able(&edge.callee));
        let callers = Vec::from_iter(able.iter().copied().filter(|&call| {
            edge.caller
                .is_some_and(|caller| !caller.function.name.is_empty() && is_called_by(db, call, &caller.function))
        }));
        // Where stacks lack one frame at most, any other caller is a library.
        let is_reliable = able.first().is_some_and(|call| Toolchain::of(db, call.body.file(db)).has_reliable_stacks);
        if !callers.is_empty() || is_reliable && edge.caller.is_some() {
            able = callers;
        }
        let weighed = |weigh: &dyn Fn(CallId) -> f64| {
            Vec::from_iter(able.iter().map(|&call| (call, weigh(call))).filter(|(_, likelihood)| *likelihood > 0.0))
        };
        let seen = weighed(&|call| self.called.get(&call).unwrap_or(&0.0) + self.time_on(self.line_of(call)));
        let near = || weighed(&|call| self.time_in_loop(call));
        match Some(seen).filter(|seen| !seen.is_empty()).unwrap_or_else(near) {
            found if found.is_empty() && (self.timing.lines.is_empty() || able.len() == 1) => {
                self.placer.deepest(able).into_iter().map(|call| (call, 1.0)).collect()
            }
            found => found,
        }
    }

    /// A line's own time is that of dispatch only where a target was chosen on it.
    fn add_lines(&mut self, evidence: Evidence) {
        let mut unseen = FxHashSet::from_iter(unseen::calls(self.db, evidence, self.timing));
        unseen.retain(|call| self.tallies.get(call).is_none_or(|tally| !tally.is_mostly_inlined()));
        let mut claims = FxHashMap::<(File, u32), FxHashMap<CallId, f64>>::default();
        for &call in self.called.keys().chain(&unseen) {
            let (line, claim) = (self.line_of(call), 1.0 + self.called.get(&call).unwrap_or(&0.0));
            let has_head = unseen.contains(&call) && Toolchain::of(self.db, line.0).charges_loop_head;
            let head = unseen::tight_loop_head(self.db, call).filter(|_| has_head);
            for number in head.into_iter().chain([line.1]) {
                claims.entry((line.0, number)).or_default().insert(call, claim);
            }
        }
        for (line, calls) in claims {
            let (time, total) = (self.time_on(line), calls.values().sum::<f64>());
            for (call, claim) in calls.into_iter().filter(|_| time > 0.0) {
                // Past a few times its targets' time it is other work on the line.
                let most = if unseen.contains(&call) { f64::MAX } else { 4.0 * self.called[&call] };
                let (own, tally) = ((time * claim / total).min(most), self.tallies.entry(call).or_default());
                tally.at_call += own * self.unit;
                tally.line_samples += own;
            }
        }
    }

    fn line_of(&self, call: CallId) -> (File, u32) {
        (call.body.file(self.db), call.location(self.db).line(self.db))
    }

    fn time_on(&self, line: (File, u32)) -> f64 {
        self.timing.lines.get(&line).filter(|_| self.placer.has_lines_of(line.0)).map_or(0.0, |time| *time as f64)
    }

    /// The time after a return is often charged to the head of the loop.
    fn time_in_loop(&self, call: CallId) -> f64 {
        let Some(repeated) = enclosing_loop(self.db, call) else { return 0.0 };
        let (file, span) = (call.body.file(self.db), call.body.locate(self.db, repeated).span);
        let lines = file.lines(self.db);
        (lines.line_of(span.start)..=lines.line_of(span.end) + 1).map(|line| self.time_on((file, line))).sum()
    }
}

impl Tally {
    fn is_mostly_inlined(&self) -> bool {
        self.targets.values().map(|target| target.inlined - target.called).sum::<f64>() > 0.0
    }

    fn into_cost(self, db: &dyn Db, call: CallId, class_times: &FxHashMap<Name, f64>) -> CallCost {
        let (mut share, mut targets) = (self.at_call, Vec::new());
        for (function, tally) in &self.targets {
            let is_short = !tally.is_bulky && has_short_body(db, call, function);
            share += if is_short { tally.called } else { tally.entry };
            let (called, inlined) = (Share::new(tally.called), Share::new(tally.inlined));
            targets.push(TargetCost { function: *function, called, inlined, is_short });
        }
        targets.sort_by_key(|target| std::cmp::Reverse(target.called.0 + target.inlined.0));
        CallCost {
            share: Share::new(share),
            samples: (self.line_samples + self.target_samples).round() as u64,
            target_samples: self.target_samples.round() as u64,
            targets,
            bringers: self.bringers(db),
            class_times: of_receivers(db, call, class_times),
            tells_inlining: self.tells_inlining,
        }
    }

    fn bringers(&self, db: &dyn Db) -> Vec<Bringer> {
        let total: f64 = self.by_caller.values().flat_map(BTreeMap::values).sum();
        let mut bringers = Vec::new();
        for (frame, targets) in &self.by_caller {
            let sum: f64 = targets.values().sum();
            let brought = targets.iter().find(|(_, time)| **time >= BROUGHT_SHARE * sum);
            let (caller, place) = (frame.function.written_in(), frame.place.map(|it| (it.file, it.line)));
            match brought {
                _ if sum < MIN_BRINGER_SHARE * total => {}
                Some((&target, _)) => bringers.push(Bringer { caller, place, target }),
                None => return Vec::new(),
            }
        }
        bringers.sort_by_key(|each| (each.place.map(|(file, line)| (file.path(db), line)), each.caller, each.target));
        bringers.dedup();
        if bringers.iter().all(|each| each.target == bringers[0].target) { Vec::new() } else { bringers }
    }
}

fn of_receivers(db: &dyn Db, call: CallId, class_times: &FxHashMap<Name, f64>) -> Vec<(Name, Share)> {
    let Callee::Virtual(callee) = &call.get(db).callee else { return Vec::new() };
    let names = dispatch(db, Slot::of_call(db, callee)).receivers.iter().map(|each| each.class.get(db).name);
    names.filter_map(|name| Some((name, Share::new(*class_times.get(&name)?)))).collect()
}

fn has_short_body(db: &dyn Db, call: CallId, function: &Function) -> bool {
    let Callee::Virtual(callee) = &call.get(db).callee else { return false };
    let bodies = dispatch(db, Slot::of_call(db, callee)).methods();
    let mut bodies = bodies.filter(|body| is_class_of_target(db, body.class, function)).peekable();
    bodies.peek().is_some() && bodies.all(|body| is_short(db, body))
}
