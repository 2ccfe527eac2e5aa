//! A call's targets with their shares, from the best source there is: counts, samples, or else equal shares.

use devirt_evidence::Function;
use devirt_model::{ClassId, Db, MethodId, Name};

use crate::compilers::Toolchain;
use crate::evidence::{CallCost, is_class_of_target, label};
use crate::shapes::is_short;
use crate::{Observed, Site, short_name};

pub(super) struct Target {
    pub label: Name,
    pub name: String,
    /// `None` where the project does not show it, or where several have the profile's name.
    pub body: Option<MethodId>,
    /// Those that run it and may arrive.
    pub classes: Vec<ClassId>,
    pub share: f64,
    /// The share was measured.
    pub is_seen: bool,
    pub is_short: bool,
}

/// The largest share first.
pub(super) fn of(db: &dyn Db, site: &Site) -> Vec<Target> {
    let prefers_samples = !Toolchain::of(db, site.location.file).counts_whole_run;
    let cost = site.cost.as_deref().filter(|cost| !cost.targets.is_empty());
    let mut targets = match (cost, site.observed.as_deref()) {
        (Some(cost), observed) if prefers_samples || observed.is_none() => sampled(db, site, cost),
        (_, Some(observed)) => counted(db, site, observed),
        _ => assumed(db, site, &[], 1.0),
    };
    targets.sort_by(|one, other| other.share.total_cmp(&one.share));
    targets
}

fn sampled(db: &dyn Db, site: &Site, cost: &CallCost) -> Vec<Target> {
    let times = Vec::from_iter(cost.targets.iter().map(|each| each.called.fraction() + each.inlined.fraction()));
    let total = times.iter().sum::<f64>().max(f64::MIN_POSITIVE);
    let shares = cost.targets.iter().zip(&times);
    shares
        .map(|(each, time)| Target { is_short: each.is_short, ..named(db, site, &each.function, time / total) })
        .collect()
}

fn counted(db: &dyn Db, site: &Site, observed: &Observed) -> Vec<Target> {
    let counts_classes = Toolchain::of(db, site.location.file).guards_on_classes;
    let is_bulky = |function: &Function| {
        site.cost.iter().flat_map(|cost| &cost.targets).any(|each| each.function == *function && !each.is_short)
    };
    let mut targets = Vec::new();
    for each in &observed.targets {
        let share = each.calls as f64 / observed.calls as f64;
        let mut target = match each.receiver {
            Some((class, body)) if counts_classes => {
                Target { label: each.label, ..of_body(db, body, vec![class], share) }
            }
            _ => named(db, site, &each.function, share),
        };
        target.is_short &= !is_bulky(&each.function);
        targets.push(Target { is_seen: true, ..target });
    }
    let rest = 1.0 - targets.iter().map(|target| target.share).sum::<f64>();
    if rest > 0.005 {
        let seen = Vec::from_iter(targets.iter().flat_map(|target| target.classes.iter().copied()));
        targets.extend(assumed(db, site, &seen, rest));
    }
    targets
}

/// Shares out `total` equally among the receiver classes, but for those `left_out`.
fn assumed(db: &dyn Db, site: &Site, left_out: &[ClassId], total: f64) -> Vec<Target> {
    let receivers = Vec::from_iter(site.answer.receivers.iter().filter(|(class, _)| !left_out.contains(class)));
    let mut by_body = rustc_hash::FxHashMap::<MethodId, Vec<ClassId>>::default();
    receivers.iter().for_each(|&&(class, body)| by_body.entry(body).or_default().push(class));
    let target = |body: &MethodId| {
        let classes = by_body.remove(body)?;
        let share = total * classes.len() as f64 / receivers.len() as f64;
        Some(of_body(db, *body, classes, share))
    };
    site.answer.targets.iter().filter_map(target).collect()
}

pub(super) fn named(db: &dyn Db, site: &Site, function: &Function, share: f64) -> Target {
    let mut bodies = site.answer.targets.iter().filter(|body| is_class_of_target(db, body.class, function));
    if let (Some(&body), None) = (bodies.next(), bodies.next()) {
        let classes = site.answer.all_receivers().filter(|(_, each)| *each == body).map(|(class, _)| class);
        return Target { is_seen: true, ..of_body(db, body, classes.collect(), share) };
    }
    let name =
        format!("{}{}{}", function.class, site.location.file.language(db).rules().scope_separator, function.name);
    Target { label: label(function), name, body: None, classes: Vec::new(), share, is_seen: true, is_short: false }
}

fn of_body(db: &dyn Db, body: MethodId, classes: Vec<ClassId>, share: f64) -> Target {
    let (label, name) = (Name::new(&short_name(db, body.class)), body.qualified_name(db));
    Target { label, name, body: Some(body), classes, share, is_seen: false, is_short: is_short(db, body) }
}
