//! Making a call cheaper under GCC, Clang or MSVC, which inline only the bodies that they have in sight.

use devirt_model::{ClassId, Db, File, MethodId};

use super::advice::{Advice, alternatives, field_for_getter};
use super::tactics::{Cases, MAX_CASES, MIN_CASE_SHARE, MIN_COVERED_SHARE, Tactics, can_be_named};
use super::targets::Target;
use crate::compilers::native::{lto_flags, pgo_flags};
use crate::shapes::{definitions, loop_depth, passes_on};
use crate::wording::{counted, method_text};
use crate::{Site, Verdict, short_name};

pub(super) struct Native;

impl Tactics for Native {
    fn presumes_inlined(&self, _: &dyn Db, site: &Site) -> bool {
        site.cost.as_ref().is_some_and(|cost| cost.targets.is_empty())
    }

    fn inlined_text(&self) -> &'static str {
        "the compiler has inlined it, behind a test unless it knew the object"
    }

    fn cause(&self, db: &dyn Db, site: &Site, targets: &[Target]) -> String {
        let answer = &site.answer;
        let is_hidden = targets.first().and_then(|target| target.body).is_some_and(|body| !is_in_sight(db, site, body));
        let count = counted(answer.count_outside_tests() as usize, "body");
        match answer.verdict {
            Verdict::Monomorphic if is_hidden => {
                "it has one target, whose body the compiler does not see from here".into()
            }
            Verdict::Monomorphic => "it has one target, but the compiler cannot rule out another subclass".to_owned(),
            Verdict::Open | Verdict::Unknown => "its targets cannot all be listed".to_owned(),
            _ => format!("it has {count}, and only the object tells which runs"),
        }
    }

    fn pollution(&self, _: &dyn Db, _: &Site) -> Option<String> {
        None
    }

    fn gains_from_final(&self, db: &dyn Db, site: &Site, targets: &[Target]) -> bool {
        let [Target { body: Some(body), is_short: true, .. }] = targets else { return false };
        site.answer.verdict == Verdict::Monomorphic && is_in_sight(db, site, *body)
    }

    fn hoists_tests(&self) -> bool {
        false
    }

    /// C++ tests for a class itself, so each that runs a body takes a test.
    fn cases(&self, db: &dyn Db, site: &Site, targets: &[Target]) -> Option<Cases> {
        let mut candidates = Vec::new();
        for target in targets.iter().filter(|target| target.is_short) {
            let is_inlinable = |body: &MethodId| is_in_sight(db, site, *body) && !is_recursive(db, site, *body);
            if let Some(body) = target.body.filter(is_inlinable) {
                candidates
                    .extend(class_shares(db, site, target).into_iter().map(|(class, share)| ((class, body), share)));
            }
        }
        candidates.retain(|&((class, _), share)| share >= MIN_CASE_SHARE && can_be_named(db, class));
        candidates.sort_by(|(_, one), (_, other)| other.total_cmp(one));
        candidates.truncate(MAX_CASES);
        let covered: f64 = candidates.iter().map(|(_, share)| share).sum();
        (covered >= MIN_COVERED_SHARE).then(|| candidates.into_iter().map(|(case, _)| case).collect())
    }

    fn specific_advice(&self, db: &dyn Db, site: &Site, targets: &[Target]) -> Option<Advice> {
        let name = site.name;
        field_for_getter(db, site, format!("auto {name}() const {{ return {name}_; }}  // not virtual"))
            .or_else(|| body_into_sight(db, site, targets))
            .or_else(|| stored_by_value(db, site, targets))
            .or_else(|| variant(db, site))
    }

    fn general_advice(&self, db: &dyn Db, site: &Site) -> String {
        match site.answer.verdict {
            Verdict::Monomorphic => format!("build with LTO ({})", lto_flags(db)),
            _ => format!("PGO is the better tool here: build with {}", pgo_flags(db)),
        }
    }
}

/// Whether the compiler has the body before it at the call, or will have at link time.
fn is_in_sight(db: &dyn Db, site: &Site, body: MethodId) -> bool {
    let (file, semantics) = (site.location.file, body.class.semantics(db));
    let has_lto = db.config().compilation.has_lto;
    let is_seen = |defining: File| has_lto || defining == file || semantics.sees(db, file, defining);
    definitions(db, body).iter().any(|each| is_seen(each.file(db)))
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

fn body_into_sight(db: &dyn Db, site: &Site, targets: &[Target]) -> Option<Advice> {
    let first = targets.first().filter(|target| target.is_short && target.share >= 0.5)?;
    let body = first.body.filter(|&body| !is_in_sight(db, site, body))?;
    let tool = match site.answer.verdict {
        Verdict::Monomorphic => format!("build with LTO ({})", lto_flags(db)),
        _ => format!("build with LTO and PGO (`-flto`, {})", pgo_flags(db)),
    };
    Some((
        format!(
            "define {} in a header that this file includes, so that it can be inlined; or {tool}",
            method_text(db, body)
        ),
        None,
    ))
}

fn stored_by_value(db: &dyn Db, site: &Site, targets: &[Target]) -> Option<Advice> {
    let first = targets.first().filter(|target| target.share >= 0.9 && loop_depth(db, site.call) > 0)?;
    let class = short_name(db, *first.classes.first()?);
    let text = format!("store the `{class}` objects by value, apart from any others, and mark the class `final`");
    Some((text, Some(format!("std::vector<{class}> items;  for (auto& item : items) item.{}(…);", site.name))))
}

fn variant(db: &dyn Db, site: &Site) -> Option<Advice> {
    let names = alternatives(db, site)?;
    let text = "store the objects by class and loop over each kind, or hold them in a `std::variant` of final classes";
    let (kinds, name) = (abridged(&names), site.name);
    let sketch = format!("std::variant<{kinds}> item;  std::visit([&](auto& it) {{ return it.{name}(…); }}, item);");
    Some((text.to_owned(), Some(sketch)))
}

fn abridged(names: &[String]) -> String {
    if names.len() > 3 { format!("{}, …", names[..3].join(", ")) } else { names.join(", ") }
}
