//! Which classes a guard should test for. A guard pays only through the inlining that it allows.

use devirt_model::{ClassId, ClassKind, Db, File, Language, MethodId};

use super::targets::Target;
use crate::answer::guard_limit;
use crate::hierarchy::{ancestry, derives};
use crate::shapes::{definitions, is_short, passes_on};
use crate::speculation::{MAX_PRESUMED_CLASSES, is_inlined_by_hotspot};
use crate::{Site, Spread};

const MAX_CASES: usize = 3;
/// A test that fewer calls pass costs the others more than it saves.
const MIN_CASE_SHARE: f64 = 0.08;
/// With less, the tests add a branch that is hard to predict to a call that stays.
const MIN_COVERED_SHARE: f64 = 0.7;
/// Equal shares count for as much as this many samples.
const PRESUMED_SAMPLES: f64 = 10.0;

pub(super) type Cases = Vec<(ClassId, MethodId)>;

/// `None` where no guard would pay.
pub(super) fn cases(db: &dyn Db, site: &Site, targets: &[Target]) -> Option<Cases> {
    let is_guess = site.cost.is_none() && site.observed.is_none();
    if is_guess && !site.answer.verdict.is_complete() {
        return None;
    }
    match site.location.file.language(db) {
        Language::Cpp => exact_classes(db, site, targets),
        Language::Java => declaring_classes(db, site, targets),
    }
}

/// Whether the compiler has the body before it at the call, or will have at link time.
pub(super) fn is_in_sight(db: &dyn Db, site: &Site, body: MethodId) -> bool {
    let (file, semantics) = (site.location.file, body.class.semantics(db));
    let has_lto = db.config().compilation.has_lto;
    let is_seen = |defining: File| has_lto || defining == file || semantics.sees(db, file, defining);
    definitions(db, body).iter().any(|each| is_seen(each.file(db)))
}

/// C++ tests for a class itself, so each that runs a body takes a test.
fn exact_classes(db: &dyn Db, site: &Site, targets: &[Target]) -> Option<Cases> {
    let mut candidates = Vec::new();
    for target in targets.iter().filter(|target| target.is_short) {
        let is_inlinable = |body: &MethodId| is_in_sight(db, site, *body) && !is_recursive(db, site, *body);
        if let Some(body) = target.body.filter(is_inlinable) {
            candidates.extend(class_shares(db, site, target).into_iter().map(|(class, share)| ((class, body), share)));
        }
    }
    candidates.retain(|&((class, _), share)| share >= MIN_CASE_SHARE && can_be_named(db, class));
    candidates.sort_by(|(_, one), (_, other)| other.total_cmp(one));
    candidates.truncate(MAX_CASES);
    let covered: f64 = candidates.iter().map(|(_, share)| share).sum();
    (covered >= MIN_COVERED_SHARE).then(|| candidates.into_iter().map(|(case, _)| case).collect())
}

/// A profile names the body that ran, not the class that inherits it. Where there are too many such classes to test for
/// them all, those whose own methods took the most time are the likeliest.
fn class_shares(db: &dyn Db, site: &Site, target: &Target) -> Vec<(ClassId, f64)> {
    let time_in = |class: ClassId| -> f64 {
        let times = site.cost.iter().flat_map(|cost| &cost.class_times);
        times.filter(|(name, _)| *name == class.get(db).name).map(|(_, time)| time.fraction()).sum()
    };
    let total: f64 = target.classes.iter().map(|&class| time_in(class)).sum();
    let is_told = target.classes.len() >= MAX_CASES && total > 0.0;
    let part = |class| if is_told { time_in(class) / total } else { 1.0 / target.classes.len() as f64 };
    target.classes.iter().map(|&class| (class, target.share * part(class))).collect()
}

fn is_recursive(db: &dyn Db, site: &Site, body: MethodId) -> bool {
    definitions(db, body).contains(&site.call.body) && passes_on(db, body)
}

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
fn declaring_classes(db: &dyn Db, site: &Site, targets: &[Target]) -> Option<Cases> {
    let (limit, mut behind) = (guard_limit(Language::Java) as usize, arrivals(db, site, targets));
    if is_inlined_by_hotspot(db, site) || !is_known_to_stay_virtual(site, &behind) {
        return None;
    }
    let (mut cases, mut covered) = (Cases::new(), 0.0);
    while cases.len() < MAX_CASES
        && let Some((case, share)) = best_case(db, site, &behind)
    {
        let passes = |arrival: &Arrival| arrival.receiver.is_some_and(|(class, _)| derives(db, class, case.0));
        let passing = behind.iter().filter(|each| passes(each)).count();
        let is_needed = cases.is_empty() || behind.len() > limit || passing > 1;
        let frees_the_rest = behind.len() - passing <= limit;
        if !is_needed || share < MIN_CASE_SHARE && !frees_the_rest {
            break;
        }
        behind.retain(|arrival| !passes(arrival));
        cases.push(case);
        covered += share;
    }
    if behind.len() <= limit {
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
    let limit = guard_limit(Language::Java) as usize;
    let has_many = arrivals.len() > limit;
    match (&site.observed, &site.cost) {
        (Some(observed), _) => observed.is_inlined == Some(false) && observed.spread == Spread::Megamorphic,
        (None, Some(cost)) if cost.tells_inlining => has_many || site.answer.class_count() > limit,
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
            let is_bound = within.clone().count() <= guard_limit(Language::Java) as usize
                || site.answer.receivers.iter().filter(|each| is_within(each)).all(|(_, each)| *each == body);
            let share: f64 = within.map(|arrival| arrival.share).sum();
            if has_one_body && is_bound && best.is_none_or(|(_, most)| share > most + f64::EPSILON) {
                best = Some(((candidate, body), share));
            }
        }
    }
    best
}

fn can_be_named(db: &dyn Db, class: ClassId) -> bool {
    let class = class.get(db);
    matches!(class.kind, ClassKind::Class | ClassKind::Record | ClassKind::Enum) && !class.is_template
}
