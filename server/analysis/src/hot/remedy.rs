//! The least change that makes a call cheaper: `final`, a narrower type, a hoisted test, a guard, or else advice.

use devirt_model::{Access, Callee, ClassId, Db, Holder, Rewrite, Safety, Value};
use serde::Serialize;

use super::tactics::{self, Cases};
use super::targets::{self, Target};
use super::{HotCall, advice};
use crate::dispatch::dispatch_of;
use crate::evidence::HOT_SHARE;
use crate::finality;
use crate::flow::elements::Element;
use crate::hierarchy::derives;
use crate::shapes::loop_depth;
use crate::wording::{class_text, listed};
use crate::{Analysis, Fix, Site, flow, world};

/// A fast path saves only a part of its call's share, and its code may keep the function around it from being inlined.
const MIN_GUARDED_SHARE: f64 = 0.02;

/// Names from the source stand between backticks in its texts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remedy {
    pub kind: RemedyKind,
    /// Why the call stays virtual.
    pub cause: String,
    /// What to do, or why nothing is to be done.
    pub text: String,
    /// Which caller brings which class, and why a fix was refused.
    pub notes: Vec<String>,
    /// A line or two of code that show the advice.
    pub sketch: Option<String>,
    /// It can be written, and it pays.
    pub fix: Option<Fix>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum RemedyKind {
    Final,
    Narrow,
    Hoist,
    Guard,
    /// In words only.
    Advice,
    /// Nothing would pay.
    None,
}

impl Analysis<'_> {
    pub fn remedy(&self, hot: &HotCall) -> Remedy {
        at(self.db, &hot.site)
    }
}

pub(super) fn at(db: &dyn Db, site: &Site) -> Remedy {
    let targets = targets::of(db, site);
    let (tactics, is_inlined) = (tactics::at(db, site), is_inlined(db, site));
    let (cause, mut notes) = if is_inlined {
        (tactics.inlined_text().to_owned(), Vec::new())
    } else {
        (tactics.cause(db, site, &targets), Vec::from_iter(tactics.pollution(db, site)))
    };
    let is_polluted = !notes.is_empty();
    let plain = |kind, text| Remedy { kind, cause, text, notes: Vec::new(), sketch: None, fix: None };
    let mut fixes = fixes(db, site, &targets);
    if is_inlined {
        // What is left to gain is the compiler's own test.
        fixes.retain(|(kind, fix)| *kind != RemedyKind::Guard && fix.patch(db, site.location.file).is_some());
        if fixes.is_empty() || !site.is_hot() {
            return plain(RemedyKind::None, "nothing: a rewrite would save little more".to_owned());
        }
    }
    if let Some(reason) = nothing_to_gain(db, site, &targets) {
        return plain(RemedyKind::None, format!("nothing: {reason}"));
    }
    let is_test = |(kind, _): &(RemedyKind, Fix)| matches!(kind, RemedyKind::Guard | RemedyKind::Hoist);
    if site.share().is_some_and(|share| share < MIN_GUARDED_SHARE) && fixes.iter().any(is_test) {
        fixes.retain(|fix| !is_test(fix));
        if fixes.is_empty() {
            return plain(RemedyKind::None, "nothing: it costs too little for a fast path to pay".to_owned());
        }
    }
    let narrower = narrower_elements(db, site, &targets);
    let mut refusal = None;
    for (kind, fix) in fixes {
        if fix.patch(db, site.location.file).is_some() {
            if kind != RemedyKind::Final {
                notes.extend(narrower.map(|text| format!("its container hides the class: {text}")));
            }
            return Remedy { fix: Some(fix.clone()), notes, ..plain(kind, in_lower_case(&fix.title)) };
        }
        if kind == RemedyKind::Guard {
            refusal = site.location.file.rewriter(db).refusal(db, &fix.rewrite).map(|reason| (fix, reason));
        }
    }
    if let Some(text) = narrower {
        return Remedy { notes, ..plain(RemedyKind::Narrow, text) };
    }
    let refused = refusal.as_ref().map(|(fix, _)| in_lower_case(&fix.title));
    notes.extend(refusal.map(|(fix, reason)| format!("no fix can {}: {reason}", in_lower_case(&fix.title))));
    let advice = if is_polluted {
        Some(advice::copy_for_each_caller(db, site))
    } else {
        tactics.specific_advice(db, site, &targets)
    };
    let (text, sketch) = advice
        .or(refused.map(|title| (format!("clear what stands in the way, and {title}"), None)))
        .unwrap_or_else(|| (tactics.general_advice(db, site), None));
    Remedy { sketch, notes, ..plain(RemedyKind::Advice, text) }
}

/// Whether the compiler has done away with most of the call already.
fn is_inlined(db: &dyn Db, site: &Site) -> bool {
    let sampled = site.cost.as_ref().filter(|cost| cost.tells_inlining);
    let by_samples = sampled.map(|cost| {
        let sums = cost.targets.iter().map(|each| (each.inlined.fraction(), each.called.fraction()));
        sums.fold(0.0, |balance, (inlined, called)| balance + inlined - 2.0 * called) > 0.0
    });
    let by_log = site.observed.as_ref().and_then(|observed| observed.is_inlined);
    let by_remarks = site.compiled.as_ref().and_then(|compiled| compiled.is_inlined.then_some(true));
    by_log.or(by_samples).or(by_remarks).unwrap_or_else(|| tactics::at(db, site).presumes_inlined(db, site))
}

/// Those that would pay, the least change first.
fn fixes(db: &dyn Db, site: &Site, targets: &[Target]) -> Vec<(RemedyKind, Fix)> {
    let (tactics, mut fixes) = (tactics::at(db, site), Vec::new());
    if tactics.gains_from_final(db, site, targets) {
        fixes.extend(finality(db, site).map(|fix| (RemedyKind::Final, fix)));
        fixes.extend(narrowing(db, site).map(|fix| (RemedyKind::Narrow, fix)));
    }
    if let Some(cases) = cases(db, site, targets) {
        if !tactics.hoists_tests() && loop_depth(db, site.call) > 0 {
            let title = format!("Test for {} once, before the loop", classes_text(db, &cases));
            let rewrite = Rewrite::Hoist(site.call, cases.clone());
            fixes.push((RemedyKind::Hoist, Fix { title, rewrite, safety: Safety::Unsafe }));
        }
        fixes.push((RemedyKind::Guard, guard(db, site, cases)));
    }
    fixes
}

fn cases(db: &dyn Db, site: &Site, targets: &[Target]) -> Option<Cases> {
    let is_guess = site.cost.is_none() && site.observed.is_none();
    if is_guess && !site.answer.verdict.is_complete() {
        return None;
    }
    tactics::at(db, site).cases(db, site, targets)
}

/// The guard that would pay if the call were hot.
pub(crate) fn guard_fix(db: &dyn Db, site: &Site) -> Option<Fix> {
    let targets = targets::of(db, site);
    cases(db, site, &targets).filter(|_| !is_inlined(db, site)).map(|cases| guard(db, site, cases))
}

fn guard(db: &dyn Db, site: &Site, cases: Cases) -> Fix {
    let title = format!("Add a fast path for {}", classes_text(db, &cases));
    Fix { title, rewrite: Rewrite::Guard(site.call, cases), safety: Safety::Unsafe }
}

fn nothing_to_gain(db: &dyn Db, site: &Site, targets: &[Target]) -> Option<&'static str> {
    const MIN_SHORT_SHARE: f64 = 0.3;
    let is_long = |target: &&Target| !target.is_short && target.body.is_some_and(|it| !it.class.is_library(db));
    let long: f64 = targets.iter().filter(is_long).map(|target| target.share).sum();
    if long > 1.0 - MIN_SHORT_SHARE {
        Some("its targets are too large to gain from inlining")
    } else if site.share().is_some_and(|share| share < HOT_SHARE) {
        Some("it costs too little")
    } else if site.cost.is_some() && !site.is_hot() {
        Some("too few samples fell in it to tell; record for longer")
    } else {
        None
    }
}

fn finality(db: &dyn Db, site: &Site) -> Option<Fix> {
    let (class, method) = site.receiver.zip(site.method)?;
    if can_be_final(db, class) {
        return Some(finality::class_fix(db, class));
    }
    let is_fit = !method.class.is_library(db)
        && !method.class.get(db).is_template
        && finality::is_eligible(db, method)
        && !world::has_open_subclass(db, method.class)
        && dispatch_of(db, method).is_closed_and_whole()
        && finality::can_be_direct(db, method);
    is_fit.then(|| finality::method_fix(db, method))
}

fn can_be_final(db: &dyn Db, class: ClassId) -> bool {
    let is_ours = !class.is_library(db) && !class.get(db).is_template && !world::is_open(db, class);
    is_ours && finality::hindrance(db, class).is_none()
}

/// It pays only with `final` on the class, which is the call's next remedy.
fn narrowing(db: &dyn Db, site: &Site) -> Option<Fix> {
    let call = site.call.get(db);
    let Callee::Virtual(callee) = &call.callee else { return None };
    let (holder, name) = match call.receiver {
        Value::Variable(id) => {
            let variable = id.file.semantics(db).variable(db, id);
            if variable.access != Access::Private {
                return None;
            }
            (Holder::Variable(id), variable.name)
        }
        Value::Local(index) => {
            let local = &site.call.body.get(db).locals[index as usize];
            if local.parameter.is_some() || local.name.is_empty() {
                return None;
            }
            (Holder::Local(site.call.body, index), local.name)
        }
        _ => return None,
    };
    let declared = callee.receivers[0];
    let class = flow::only_class(db, holder, declared)?;
    let title = format!("Declare `{name}` as {}", narrower_text(db, site, declared, class)?);
    Some(Fix { title, rewrite: Rewrite::Narrow(holder, class), safety: Safety::Unsafe })
}

/// It has no fix, since all the code that fills the container or loops over it has to name the class too.
fn narrower_elements(db: &dyn Db, site: &Site, targets: &[Target]) -> Option<String> {
    let element =
        Element::of_receiver(db, site.call).filter(|_| tactics::at(db, site).gains_from_final(db, site, targets))?;
    let class = narrower_text(db, site, element.declared, element.only_class(db)?)?;
    Some(format!("declare the elements of `{}` as {class}", element.container_name(db)?))
}

/// `None` unless the class is below the declared one, and is or can be final.
fn narrower_text(db: &dyn Db, site: &Site, declared: ClassId, class: ClassId) -> Option<String> {
    if class == declared || !derives(db, class, declared) {
        return None;
    }
    if class.get(db).is_final {
        return Some(class_text(db, class));
    }
    let says_final = can_be_final(db, class) && finality::class_fix(db, class).patch(db, site.location.file).is_some();
    says_final.then(|| format!("{}, which can then be final", class_text(db, class)))
}

fn classes_text(db: &dyn Db, cases: &Cases) -> String {
    listed(cases.iter().map(|(class, _)| class_text(db, *class)))
}

/// Titles start with a word in ASCII.
fn in_lower_case(title: &str) -> String {
    title[..1].to_lowercase() + &title[1..]
}
