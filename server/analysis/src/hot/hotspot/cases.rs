//! Which classes a Java guard should test for.

use devirt_model::{ClassId, Db, MethodId};

use crate::Site;
use crate::compilers::hotspot::{GUARD_LIMIT, MAX_PRESUMED_CLASSES, always_inlines};
use crate::hierarchy::{ancestry, derives};
use crate::hot::tactics::{Cases, MAX_CASES, MIN_CASE_SHARE, MIN_COVERED_SHARE, can_be_named};
use crate::hot::targets::Target;
use crate::shapes::is_short;

/// Equal shares count for as much as this many samples.
const PRESUMED_SAMPLES: f64 = 10.0;

/// A class that may arrive at a Java call.
#[derive(Clone, Copy)]
struct Arrival {
    /// `None` for one that the project does not show.
    receiver: Option<(ClassId, MethodId)>,
    share: f64,
    is_short: bool,
}

/// `instanceof` takes in a class's subclasses, and HotSpot binds a call on it where they all share a body. The classes
/// that stay behind are inlined too, if there are no more of them than HotSpot itself tests for.
pub(super) fn declaring_classes(db: &dyn Db, site: &Site, targets: &[Target]) -> Option<Cases> {
    let mut behind = arrivals(db, site, targets);
    if always_inlines(db, site) || !is_known_to_stay_virtual(site, &behind) {
        return None;
    }
    let (mut cases, mut covered) = (Cases::new(), 0.0);
    while cases.len() < MAX_CASES
        && let Some((case, share)) = best_case(db, site, &behind)
    {
        let passes = |arrival: &Arrival| arrival.receiver.is_some_and(|(class, _)| derives(db, class, case.0));
        let passing = behind.iter().filter(|each| passes(each)).count();
        let is_needed = cases.is_empty() || behind.len() > GUARD_LIMIT || passing > 1;
        let frees_the_rest = behind.len() - passing <= GUARD_LIMIT;
        if !is_needed || share < MIN_CASE_SHARE && !frees_the_rest {
            break;
        }
        behind.retain(|arrival| !passes(arrival));
        cases.push(case);
        covered += share;
    }
    if behind.len() <= GUARD_LIMIT {
        covered += behind.iter().filter(|arrival| arrival.is_short).map(|arrival| arrival.share).sum::<f64>();
    }
    (!cases.is_empty() && covered >= MIN_COVERED_SHARE).then_some(cases)
}

fn arrivals(db: &dyn Db, site: &Site, targets: &[Target]) -> Vec<Arrival> {
    let mut arrivals = Vec::new();
    for &Target { body, ref classes, share, is_short, .. } in targets {
        let each = share / classes.len().max(1) as f64;
        let known =
            classes.iter().map(|&class| Arrival { receiver: body.map(|body| (class, body)), share: each, is_short });
        arrivals.extend(known.chain(classes.is_empty().then_some(Arrival { receiver: None, share, is_short })));
    }
    if site.answer.receivers.len() <= MAX_PRESUMED_CLASSES {
        for &receiver in site.answer.receivers.iter() {
            if arrivals.iter().all(|arrival| arrival.receiver != Some(receiver)) {
                arrivals.push(Arrival { receiver: Some(receiver), share: 0.0, is_short: is_short(db, receiver.1) });
            }
        }
        if let Some(samples) = site.cost.as_ref().map(|cost| cost.target_samples as f64) {
            let presumed = PRESUMED_SAMPLES / arrivals.len() as f64;
            arrivals
                .iter_mut()
                .for_each(|it| it.share = (it.share * samples + presumed) / (samples + PRESUMED_SAMPLES));
        }
    }
    arrivals
}

/// HotSpot's own word counts first, then samples that tell calls from inlined code, then the number of classes.
fn is_known_to_stay_virtual(site: &Site, arrivals: &[Arrival]) -> bool {
    const DOMINANT_SHARE: f64 = 0.9;
    let has_many = arrivals.len() > GUARD_LIMIT;
    match (&site.observed, &site.cost) {
        (Some(observed), _) => observed.stays_virtual(),
        (None, Some(cost)) if cost.tells_inlining => has_many || site.answer.class_count() > GUARD_LIMIT,
        _ => has_many && arrivals.iter().all(|arrival| arrival.share < DOMINANT_SHARE),
    }
}

/// The class that takes in the most calls and has one body for them all, with its share of the calls.
fn best_case(db: &dyn Db, site: &Site, behind: &[Arrival]) -> Option<((ClassId, MethodId), f64)> {
    let mut best: Option<((ClassId, MethodId), f64)> = None;
    for (class, body) in behind.iter().filter(|arrival| arrival.is_short).filter_map(|arrival| arrival.receiver) {
        let is_below_receiver =
            |above: &ClassId| site.receiver.is_some_and(|it| it != *above && derives(db, *above, it));
        // The declaring class comes first, and wins a tie.
        let candidates = [body.class].into_iter().chain(ancestry(db, class).iter().copied());
        for candidate in candidates.filter(is_below_receiver).filter(|&each| can_be_named(db, each)) {
            let is_within = |(class, _): &(ClassId, MethodId)| derives(db, *class, candidate);
            let within = behind.iter().filter(|arrival| arrival.receiver.as_ref().is_some_and(is_within));
            let has_one_body = within.clone().all(|arrival| arrival.receiver.is_some_and(|(_, each)| each == body));
            let is_bound = within.clone().count() <= GUARD_LIMIT
                || site.answer.receivers.iter().filter(|each| is_within(each)).all(|(_, each)| *each == body);
            let share: f64 = within.map(|arrival| arrival.share).sum();
            if has_one_body && is_bound && best.is_none_or(|(_, most)| share > most + f64::EPSILON) {
                best = Some(((candidate, body), share));
            }
        }
    }
    best
}
