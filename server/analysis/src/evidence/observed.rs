//! What a profile saw at a call, held against what the analysis says can be there.

use devirt_evidence::{Content, Function, Inlining, Naming, Profile};
use devirt_model::{CallId, Callee, ClassId, Db, Key, KeyKind, MethodId, Name};
use serde::Serialize;

use super::Evidence;
use super::names::{family_name, is_class_of_target, is_spelled_out, label, shown_class};
use super::placing::facts_at;
use crate::compilers::Toolchain;
use crate::dispatch::{Slot, dispatch};
use crate::{Answer, Verdict, short_name};

/// HotSpot guards a single receiver among many from this share on.
const DOMINANT_PERCENT: u64 = 90;
/// What a few guards must cover between them.
const COVERING_PERCENT: u64 = 99;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Observed {
    /// More than the targets have together where the profile names only some.
    pub calls: u64,
    /// The most frequent first, and never none. In Java there is one for each receiver class.
    pub targets: Vec<ObservedTarget>,
    pub spread: Spread,
    /// Only HotSpot tells.
    pub is_inlined: Option<bool>,
    pub(crate) refusal: Option<Name>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ObservedTarget {
    /// The qualified name of the body, or of the class and the method if the project does not show the body.
    pub name: String,
    /// What a hint calls it.
    pub label: Name,
    /// The class and the body that it runs, if the project shows them.
    pub receiver: Option<(ClassId, MethodId)>,
    pub calls: u64,
    /// The analysis had a complete list, and this is not on it.
    pub is_unexpected: bool,
    pub(crate) function: Function,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Spread {
    /// One target has nearly all the calls.
    Dominated,
    /// As few as the compiler guards have them between them.
    Few,
    /// More targets share the calls than a compiler guards for.
    Megamorphic,
}

impl Observed {
    /// Rounded, but to 0 or 100 only if that is exact.
    pub fn percent(&self, target: &ObservedTarget) -> u64 {
        let rounded = (200 * u128::from(target.calls) + u128::from(self.calls)) / (2 * u128::from(self.calls));
        if target.calls == self.calls { 100 } else { (rounded as u64).clamp(1, 99) }
    }

    /// Whether HotSpot saw too many classes, and left the call as it is.
    pub(crate) fn stays_virtual(&self) -> bool {
        self.is_inlined == Some(false) && self.spread == Spread::Megamorphic
    }

    pub fn unexpected(&self) -> Option<&ObservedTarget> {
        self.targets.iter().find(|target| target.is_unexpected)
    }
}

/// The answer is worked out only for a call that has a profile.
pub(super) fn at(db: &dyn Db, evidence: Evidence, call: CallId, answer: impl FnOnce() -> Answer) -> Option<Observed> {
    let answer = std::cell::LazyCell::new(answer);
    let (mut calls, mut targets, mut inlining) = (0_u64, Vec::<ObservedTarget>::new(), None);
    for (fact, is_certain) in facts_at(db, evidence, call) {
        let Content::Profile(profile) = &fact.content else { continue };
        if profile.naming == Naming::BodyForOneCaller && answer.verdict > Verdict::Monomorphic {
            continue;
        }
        let matcher = Matcher { db, call, answer: &answer, profile, is_certain };
        let found =
            Vec::from_iter(profile.targets.iter().filter_map(|(function, calls)| matcher.target(function, *calls)));
        if !found.is_empty() {
            calls += profile.calls;
            inlining = inlining.max(profile.inlining);
        }
        for target in found {
            match targets.iter_mut().find(|known| (known.receiver, &known.name) == (target.receiver, &target.name)) {
                Some(known) => known.calls += target.calls,
                None => targets.push(target),
            }
        }
    }
    targets.sort_by(|one, other| (other.calls, &one.name, one.label).cmp(&(one.calls, &other.name, other.label)));
    let covers = |count: u32, percent: u64| {
        let covered: u64 = targets.iter().take(count as usize).map(|target| target.calls).sum();
        100 * u128::from(covered) >= u128::from(percent) * u128::from(calls)
    };
    let spread = if covers(1, DOMINANT_PERCENT) {
        Spread::Dominated
    } else if covers(call.body.file(db).language(db).rules().guard_limit, COVERING_PERCENT) {
        Spread::Few
    } else {
        Spread::Megamorphic
    };
    let refusal = match inlining {
        Some(Inlining::Refused(reason)) if !reason.is_empty() => Some(reason),
        _ => None,
    };
    let is_inlined = inlining.map(|inlining| inlining == Inlining::Done);
    (!targets.is_empty()).then_some(Observed { calls, targets, spread, is_inlined, refusal })
}

struct Matcher<'a> {
    db: &'a dyn Db,
    call: CallId,
    answer: &'a Answer,
    profile: &'a Profile,
    is_certain: bool,
}

impl Matcher<'_> {
    /// `None` for a function that this call did not reach under its own name.
    fn target(&self, function: &Function, calls: u64) -> Option<ObservedTarget> {
        let (db, call) = (self.db, self.call.get(self.db));
        let language = self.call.body.file(db).language(db);
        if family_name(function.name) != family_name(call.name) {
            return None;
        }
        let mut matches = self.matches(self.answer.all_receivers(), function);
        if matches.is_empty()
            && let Callee::Virtual(callee) = &call.callee
        {
            let all = dispatch(db, Slot::of_call(db, callee)).receivers.iter().map(|each| (each.class, each.body));
            matches = self.matches(all, function);
        }
        if matches.is_empty() && !self.is_unexpected_receiver(function) {
            return None;
        }
        let is_listed = matches.iter().any(|(_, body)| self.answer.targets.contains(body));
        // A destructor calls those of its bases, and an operator has too many namesakes to be sure.
        if !is_listed && !is_spelled_out(function.name) && self.answer.verdict.is_complete() {
            return None;
        }
        let is_unexpected = self.answer.verdict.is_complete() && !is_listed;
        let (name, label, receiver) = match matches[..] {
            [(class, body)] => (body.qualified_name(db), Name::new(&short_name(db, class)), Some((class, body))),
            _ => (
                format!("{}{}{}", shown_class(function), language.rules().scope_separator, function.name),
                label(function),
                None,
            ),
        };
        Some(ObservedTarget { name, label, receiver, calls, is_unexpected, function: *function })
    }

    /// Several where the name does not tell them apart, as with two lambdas of one class.
    fn matches(
        &self,
        pool: impl Iterator<Item = (ClassId, MethodId)>,
        function: &Function,
    ) -> Vec<(ClassId, MethodId)> {
        let db = self.db;
        let adds_bridges = Toolchain::of(db, self.call.body.file(db)).adds_bridges;
        let named = pool.filter_map(|(class, body)| match self.profile.naming {
            Naming::Body | Naming::BodyForOneCaller if is_class_of_target(db, body.class, function) => {
                Some((body.class, body))
            }
            // The profile names the receiver's class, or a bridge that the compiler has added to it.
            _ if adds_bridges && is_class_of_target(db, class, function) => Some((class, body)),
            _ => None,
        });
        let mut seen = rustc_hash::FxHashSet::default();
        let named = Vec::from_iter(named.filter(|each| seen.insert(*each)));
        let exact =
            Vec::from_iter(named.iter().copied().filter(|(class, _)| class.get(db).qualified_name == function.class));
        if exact.is_empty() { named } else { exact }
    }

    /// Whether a function that the hierarchy lacks was a target all the same. In C++ it may rather be another call on
    /// the line, or an unrelated body that the linker has folded with the real one.
    fn is_unexpected_receiver(&self, function: &Function) -> bool {
        let is_declared = || !self.db.lookup(Key::new(KeyKind::Declares, function.simple_class())).is_empty();
        let is_resolved = self.answer.verdict != Verdict::Unknown;
        let may_be_another = || !self.is_certain || !is_spelled_out(function.name) || is_resolved && is_declared();
        let folds_bodies = Toolchain::of(self.db, self.call.body.file(self.db)).folds_bodies;
        self.answer.verdict != Verdict::Direct && !(folds_bodies && may_be_another())
    }
}
