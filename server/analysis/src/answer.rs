//! What a call can reach, and how that is known.

use std::sync::Arc;

use devirt_model::{CallId, Cause, ClassId, Db, MethodId, Name};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::dispatch::Slot;
use crate::doubts;
use crate::hierarchy::{derives, sort_key};
use crate::reason::{Caveats, Reason, Why};
use crate::view::View;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// The language guarantees the target.
    Direct,
    Monomorphic,
    /// Few enough bodies to guard and inline.
    Polymorphic,
    Megamorphic,
    /// The targets cannot be listed.
    Open,
    /// The receiver was not resolved.
    Unknown,
}

/// The weakest analysis that gives an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Proof {
    Language,
    Hierarchy,
    Instantiation,
    Flow,
}

impl Verdict {
    pub const ALL: [Self; 6] =
        [Self::Direct, Self::Monomorphic, Self::Polymorphic, Self::Megamorphic, Self::Open, Self::Unknown];

    pub fn name(self) -> &'static str {
        ["direct", "monomorphic", "polymorphic", "megamorphic", "open", "unknown"][self as usize]
    }

    fn of_count(count: u32, proof: Proof, limit: u32) -> Self {
        match count {
            1 if proof == Proof::Language => Self::Direct,
            1 => Self::Monomorphic,
            _ if count <= limit => Self::Polymorphic,
            _ => Self::Megamorphic,
        }
    }

    /// Whether the project has no target beyond those listed.
    pub fn is_complete(self) -> bool {
        self < Self::Open
    }
}

impl Proof {
    pub const ALL: [Self; 4] = [Self::Language, Self::Hierarchy, Self::Instantiation, Self::Flow];

    pub fn name(self) -> &'static str {
        ["language", "hierarchy", "instantiation", "flow"][self as usize]
    }
}

/// What a call can reach. For a call in shipped code, all but the fields that say otherwise describe what ships.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer {
    pub verdict: Verdict,
    pub proof: Proof,
    /// False where code outside the project, or a framework, could add a target.
    pub is_closed: bool,
    /// There is one wherever the answer is not closed.
    pub reason: Option<Reason>,
    /// In the order of their names, those that only tests reach last. Whole, unless the verdict is `Open`.
    pub targets: Arc<[MethodId]>,
    /// With the tests'. More than the targets where one stands for several instances of a template.
    pub target_count: u32,
    /// How many of that count only tests reach. At a call in a test that makes no difference, so it is 0.
    pub test_count: u32,
    /// How many of `targets` come before those.
    shipped_targets: u32,
    /// Each class that can receive the call, with the body that it runs.
    pub receivers: Arc<[(ClassId, MethodId)]>,
    /// Those that receive it only while tests run.
    pub test_receivers: Arc<[(ClassId, MethodId)]>,
}

impl Answer {
    pub fn class_count(&self) -> usize {
        self.receivers.chunk_by(|one, other| one.0 == other.0).count()
    }

    /// Whether it lists all that the project can show, while outside code or a framework could add to that.
    pub fn is_bet(&self) -> bool {
        self.verdict.is_complete() && !self.is_closed
    }

    /// The count that the verdict rests on.
    pub fn count_outside_tests(&self) -> u32 {
        self.target_count - self.test_count
    }

    pub fn targets_outside_tests(&self) -> &[MethodId] {
        &self.targets[..self.shipped_targets as usize]
    }

    pub(crate) fn all_receivers(&self) -> impl Iterator<Item = (ClassId, MethodId)> + Clone {
        self.receivers.iter().chain(self.test_receivers.iter()).copied()
    }

    pub(crate) fn unknown(name: Name) -> Self {
        Self {
            verdict: Verdict::Unknown,
            proof: Proof::Hierarchy,
            is_closed: false,
            reason: Some(Reason(Why::UnknownReceiver(name))),
            targets: Arc::default(),
            target_count: 0,
            test_count: 0,
            shipped_targets: 0,
            receivers: Arc::default(),
            test_receivers: Arc::default(),
        }
    }

    pub(crate) fn unresolved(db: &dyn Db, call: CallId) -> Self {
        let unknown = Self::unknown(call.get(db).name);
        let failure = call.unresolved(db).and_then(|unresolved| unresolved.failure);
        Self { reason: failure.map(|failure| Reason(Why::Unresolved(failure))).or(unknown.reason), ..unknown }
    }

    pub(crate) fn unknown_in_template(name: Name) -> Self {
        Self { reason: Some(Reason(Why::UnknownInstances(name))), ..Self::unknown(name) }
    }

    /// The library's own bodies cannot be listed.
    pub(crate) fn of_library(db: &dyn Db, name: Name, view: View, mut overrides: Vec<MethodId>) -> Self {
        overrides.retain(|method| !method.get(db).is_abstract);
        overrides.sort_by_cached_key(|&method| (!view.has_class(db, method.class), sort_key(db, method)));
        let shipped_targets = overrides.partition_point(|method| view.has_class(db, method.class)) as u32;
        Self {
            verdict: Verdict::Open,
            reason: Some(Reason(Why::MissingLibrary(name))),
            target_count: overrides.len() as u32,
            test_count: overrides.len() as u32 - shipped_targets,
            shipped_targets,
            targets: overrides.into(),
            ..Self::unknown(name)
        }
    }

    /// Of a call that is one of `parts`, which is not empty, in each instance of a template.
    pub(crate) fn joined(db: &dyn Db, parts: &[Self], caveats: Caveats) -> Self {
        let mut seen = FxHashSet::default();
        let mut distinct = |methods: Vec<MethodId>| {
            let mut methods = Vec::from_iter(methods.into_iter().filter(|&method| seen.insert(method)));
            methods.sort_by_cached_key(|&method| sort_key(db, method));
            methods
        };
        let shipped = distinct(parts.iter().flat_map(Self::targets_outside_tests).copied().collect());
        let of_tests = distinct(parts.iter().flat_map(|part| part.targets.iter()).copied().collect());
        // A target in a template may be another body in each instance.
        let has_copies = shipped.iter().any(|method| method.class.get(db).is_template);
        let count = if has_copies { parts.iter().map(Self::count_outside_tests).sum() } else { shipped.len() as u32 };
        let open = parts.iter().find(|part| !part.verdict.is_complete());
        let unlisted = caveats.unlisted.or(open.and_then(|part| part.reason));
        let proof = parts.iter().map(|part| part.proof).max().unwrap_or(Proof::Hierarchy);
        let verdict = match shipped.first() {
            Some(first) if unlisted.is_none() => {
                Verdict::of_count(count, proof, first.class.language(db).rules().guard_limit)
            }
            _ => Verdict::Open,
        };
        let reason = unlisted.or(caveats.bet).or(parts.iter().find_map(|part| part.reason));
        let union = |of: fn(&Self) -> &[(ClassId, MethodId)]| {
            let mut all = Vec::from_iter(parts.iter().flat_map(of).copied());
            all.sort_by_cached_key(|&(class, method)| (class.get(db).qualified_name, sort_key(db, method)));
            all.dedup();
            all.into()
        };
        Self {
            verdict,
            proof,
            is_closed: reason.is_none(),
            reason,
            target_count: count + of_tests.len() as u32,
            test_count: of_tests.len() as u32,
            shipped_targets: shipped.len() as u32,
            targets: [shipped, of_tests].concat().into(),
            receivers: union(|part| &part.receivers),
            test_receivers: union(|part| &part.test_receivers),
        }
    }

    pub(crate) fn new(db: &dyn Db, slot: Slot, proof: Proof, reach: Reach) -> Self {
        let Reach { receivers, test_receivers, mut caveats } = reach;
        let shipped = Bodies::of(db, slot, &receivers, &[]);
        let of_tests = Bodies::of(db, slot, &test_receivers, &shipped.methods);
        let limit = slot.method(db).class.language(db).rules().guard_limit;
        // Past the limit, further instances change no verdict.
        if let Some(template) = shipped.uncounted.filter(|_| shipped.count <= limit) {
            caveats.add(doubts::raised_at(db, template.class, template, Cause::Template));
        }
        if shipped.count == 0 {
            caveats.unlisted.get_or_insert(Reason(Why::NoBody(slot.root(db))));
        }
        let verdict = match caveats.unlisted {
            Some(_) => Verdict::Open,
            None => Verdict::of_count(shipped.count, proof, limit),
        };
        let reason = caveats.unlisted.or(caveats.bet);
        Self {
            verdict,
            proof,
            is_closed: reason.is_none(),
            reason,
            target_count: shipped.count + of_tests.count,
            test_count: of_tests.count,
            shipped_targets: shipped.methods.len() as u32,
            targets: [shipped.methods, of_tests.methods].concat().into(),
            receivers: receivers.into(),
            test_receivers: test_receivers.into(),
        }
    }

    /// The same for what ships. The other receivers of `wider` count as the tests'.
    pub(crate) fn beside_tests(&self, db: &dyn Db, slot: Slot, wider: &Self) -> Self {
        let shipped = FxHashSet::from_iter(self.receivers.iter().copied());
        let reach = Reach {
            receivers: self.receivers.to_vec(),
            test_receivers: wider.all_receivers().filter(|receiver| !shipped.contains(receiver)).collect(),
            caveats: Caveats { unlisted: None, bet: self.reason },
        };
        Self::new(db, slot, self.proof, reach)
    }

    pub(crate) fn has_one_target(&self) -> bool {
        self.verdict <= Verdict::Monomorphic
    }

    /// Whether it is a bet on what a framework or the like does, which flow may show cannot arrive.
    pub(crate) fn bets_on_crossing(&self) -> bool {
        self.verdict.is_complete() && self.reason.is_some_and(|reason| reason.doubt().is_some())
    }

    pub(crate) fn improves_on(&self, other: &Self) -> bool {
        self.verdict.is_complete()
            && (!other.verdict.is_complete()
                || self.count_outside_tests() < other.count_outside_tests()
                || self.is_closed && other.bets_on_crossing())
    }
}

/// The classes that an analysis lets reach a call, those of one class side by side.
#[derive(Default)]
pub(crate) struct Reach {
    pub(crate) receivers: Vec<(ClassId, MethodId)>,
    pub(crate) test_receivers: Vec<(ClassId, MethodId)>,
    pub(crate) caveats: Caveats,
}

impl Reach {
    pub(crate) fn new(
        db: &dyn Db,
        view: View,
        all: impl Iterator<Item = (ClassId, MethodId)>,
        caveats: Caveats,
    ) -> Self {
        let (receivers, test_receivers) = all.partition(|&(class, _)| view.has_class(db, class));
        Self { receivers, test_receivers, caveats }
    }
}

/// The distinct bodies that some receivers run.
struct Bodies {
    methods: Vec<MethodId>,
    count: u32,
    /// One in a template whose instances cannot be counted.
    uncounted: Option<MethodId>,
}

impl Bodies {
    fn of(db: &dyn Db, slot: Slot, receivers: &[(ClassId, MethodId)], left_out: &[MethodId]) -> Self {
        let mut classes_by_body: FxHashMap<MethodId, Vec<ClassId>> = FxHashMap::default();
        for &(class, body) in receivers {
            classes_by_body.entry(body).or_default().push(class);
        }
        let mut seen = FxHashSet::from_iter(left_out.iter().copied());
        let mut methods = Vec::from_iter(receivers.iter().map(|each| each.1).filter(|body| seen.insert(*body)));
        methods.sort_by_cached_key(|&body| (!View::Shipped.has_class(db, body.class), sort_key(db, body)));
        let (mut count, mut uncounted) = (0, None);
        for &body in &methods {
            let copies = copies(db, slot, body, &classes_by_body[&body]);
            count += copies.unwrap_or(1);
            uncounted = uncounted.or(copies.is_none().then_some(body));
        }
        Self { methods, count, uncounted }
    }
}

/// How many bodies `target` stands for, given the classes that run it. `None` where that is not known.
fn copies(db: &dyn Db, slot: Slot, target: MethodId, classes: &[ClassId]) -> Option<u32> {
    let template = target.class;
    // The receiver's type, or a single plain subclass, fixes the template's arguments.
    let is_one = !template.get(db).is_template
        || slot.receivers(db).iter().any(|&receiver| derives(db, receiver, template))
        || matches!(classes, [only] if !only.get(db).is_template);
    if is_one { Some(1) } else { template.semantics(db).instance_count(db, template).map(|count| count.max(1)) }
}
