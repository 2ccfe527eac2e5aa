//! Why a hot call stays virtual.

use devirt_model::{ClassId, Db, Holder, Language, Value};

use super::estimate::{callers, typed_call};
use super::guards::is_in_sight;
use super::targets::{Target, named};
use crate::answer::guard_limit;
use crate::shapes::owner_name;
use crate::speculation::is_inlined_by_hotspot;
use crate::wording::{class_text, counted, listed};
use crate::{Site, Verdict, flow};

const MAX_BRINGERS: usize = 6;

/// Whether the compiler has done away with most of the call already.
pub(super) fn is_inlined(db: &dyn Db, site: &Site) -> bool {
    let sampled = site.cost.as_ref().filter(|cost| cost.tells_inlining);
    let by_samples = sampled.map(|cost| {
        let sums = cost.targets.iter().map(|each| (each.inlined.fraction(), each.called.fraction()));
        sums.fold(0.0, |balance, (inlined, called)| balance + inlined - 2.0 * called) > 0.0
    });
    let by_log = site.observed.as_ref().and_then(|observed| observed.is_inlined);
    let by_remarks = site.compiled.as_ref().and_then(|compiled| compiled.is_inlined.then_some(true));
    let by_rule = || match site.location.file.language(db) {
        Language::Cpp => site.cost.as_ref().is_some_and(|cost| cost.targets.is_empty()),
        Language::Java => is_inlined_by_hotspot(db, site),
    };
    by_log.or(by_samples).or(by_remarks).unwrap_or_else(by_rule)
}

pub(super) fn of(db: &dyn Db, site: &Site, targets: &[Target]) -> String {
    let is_java = site.location.file.language(db) == Language::Java;
    match (is_inlined(db, site), is_java) {
        (true, true) => "HotSpot inlines it".to_owned(),
        (true, false) => "the compiler has inlined it, behind a test unless it knew the object".to_owned(),
        (false, true) => in_hotspot(db, site, targets),
        (false, false) => in_cpp(db, site, targets),
    }
}

fn in_hotspot(db: &dyn Db, site: &Site, targets: &[Target]) -> String {
    let limit = guard_limit(Language::Java) as usize;
    let classes: usize = targets.iter().map(|target| target.classes.len().max(1)).sum();
    let refusal = site.observed.as_ref().and_then(|observed| observed.refusal);
    match refusal.filter(|reason| !reason.contains("virtual call") && !reason.contains("no static binding")) {
        Some(reason) => format!("HotSpot did not inline it: `{reason}`"),
        None if is_inlined_by_hotspot(db, site) => "HotSpot knows its target, but did not inline it".to_owned(),
        None if classes > limit => format!("{classes} classes can arrive, and HotSpot inlines for {limit} at most"),
        None => "HotSpot did not inline it: the target is large, or other classes came while it warmed up".to_owned(),
    }
}

fn in_cpp(db: &dyn Db, site: &Site, targets: &[Target]) -> String {
    let answer = &site.answer;
    let is_hidden = targets.first().and_then(|target| target.body).is_some_and(|body| !is_in_sight(db, site, body));
    let count = counted(answer.count_outside_tests() as usize, "body");
    match answer.verdict {
        Verdict::Monomorphic if is_hidden => "it has one target, whose body the compiler does not see from here".into(),
        Verdict::Monomorphic => "it has one target, but the compiler cannot rule out another subclass".to_owned(),
        Verdict::Open | Verdict::Unknown => "its targets cannot all be listed".to_owned(),
        _ => format!("it has {count}, and only the object tells which runs"),
    }
}

/// Which caller of a Java helper brings which class, where they differ: HotSpot keeps one profile for all of them.
pub(super) fn bringers(db: &dyn Db, site: &Site) -> Vec<String> {
    if site.location.file.language(db) != Language::Java || is_inlined(db, site) {
        return Vec::new();
    }
    let mut brought = by_arguments(db, site).unwrap_or_else(|| by_samples(db, site));
    if brought.is_empty() {
        return Vec::new();
    }
    if brought.len() > MAX_BRINGERS {
        let more = brought.split_off(MAX_BRINGERS).len();
        brought.push(counted(more, "other caller") + " bring their own");
    }
    vec![format!("the callers of `{}` pollute its profile: {}", owner_name(db, site.call.body), listed(brought))]
}

fn by_samples(db: &dyn Db, site: &Site) -> Vec<String> {
    let bringers = site.cost.iter().flat_map(|cost| &cost.bringers);
    let texts = bringers.map(|bringer| {
        let place = bringer.place.map(|(file, line)| format!(" at {}:{line}", file.path(db))).unwrap_or_default();
        format!("`{}`{place} brings `{}`", bringer.caller, named(db, site, &bringer.target, 0.0).label)
    });
    texts.collect()
}

/// `None` unless the receiver is a parameter that gets one class from each caller, and too many from them all.
fn by_arguments(db: &dyn Db, site: &Site) -> Option<Vec<String>> {
    let (body, declared) = (site.call.body, site.receiver?);
    let Value::Local(index) = site.call.get(db).receiver else { return None };
    let position = body.get(db).locals[index as usize].parameter?;
    let (mut texts, mut classes) = (Vec::new(), Vec::<ClassId>::new());
    for &(caller, offset) in callers(db, body) {
        let call = typed_call(db, caller, offset)?;
        let class = match *call.get(db).arguments.get(position as usize)? {
            Value::Exact(class) => class,
            Value::Local(index) => flow::only_class(db, Holder::Local(caller, index), declared)?,
            Value::Variable(variable) => flow::only_class(db, Holder::Variable(variable), declared)?,
            _ => return None,
        };
        let (name, path, line) = (owner_name(db, caller), caller.file(db).path(db), call.location(db).line(db));
        texts.push(format!("`{name}` at {path}:{line} brings {}", class_text(db, class)));
        classes.extend((!classes.contains(&class)).then_some(class));
    }
    (classes.len() > guard_limit(Language::Java) as usize).then_some(texts)
}
