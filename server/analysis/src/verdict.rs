//! The verdict on a call: the language, the hierarchy, instantiation and flow, each tried where the last leaves room.

use std::sync::Arc;

use devirt_model::{CallId, Callee, Cause, ClassId, Db, Language, MethodId, Name, VirtualCall};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::doubts::{self, Obstacle};
use crate::flow;
use crate::hierarchy::{Receiver, Slot, Slots, derives, dispatch};
use crate::instantiation::{may_be_constructed, may_receive_under_construction};
use crate::test_code::is_in_test;

/// With more classes than this a call stays megamorphic anyway, so their constructions are not looked for.
const MAX_CLASSES_TO_TEST: usize = 64;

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

/// What a call can reach.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer {
    pub verdict: Verdict,
    pub proof: Proof,
    /// False where code outside the project could add a target.
    pub is_closed: bool,
    /// In the order of their names, those in tests last. Whole, unless the verdict is `Open`.
    pub targets: Arc<[MethodId]>,
    /// More than the targets where one stands for several instances of a template.
    pub target_count: u32,
    /// How many of that count are declared in tests.
    pub(crate) test_count: u32,
    /// Each class that can receive the call, with the body that it runs.
    pub receivers: Arc<[(ClassId, MethodId)]>,
    pub(crate) obstacle: Option<Obstacle>,
}

impl Answer {
    pub fn class_count(&self) -> usize {
        self.receivers.chunk_by(|one, other| one.0 == other.0).count()
    }

    /// Why the targets cannot be listed, where a doubt or a library is the reason.
    pub fn reason(&self, db: &dyn Db) -> Option<String> {
        self.obstacle.map(|obstacle| obstacle.text(db))
    }

    pub(crate) fn unknown() -> Self {
        let (verdict, proof) = (Verdict::Unknown, Proof::Hierarchy);
        Self {
            verdict,
            proof,
            is_closed: false,
            targets: [].into(),
            target_count: 0,
            test_count: 0,
            receivers: [].into(),
            obstacle: None,
        }
    }

    /// `receivers` must have those of one class side by side.
    pub(crate) fn new(db: &dyn Db, slot: Slot, proof: Proof, reach: Reach) -> Self {
        let Reach { receivers, is_closed, mut obstacle } = reach;
        let mut classes_by_body: FxHashMap<MethodId, Vec<ClassId>> = FxHashMap::default();
        for &(class, body) in &receivers {
            classes_by_body.entry(body).or_default().push(class);
        }
        let mut seen = FxHashSet::default();
        let mut targets: Vec<MethodId> =
            receivers.iter().map(|each| each.1).filter(|body| seen.insert(*body)).collect();
        targets.sort_by_cached_key(|&target| (is_in_test(db, target), sort_key(db, target)));
        let (mut target_count, mut test_count) = (0, 0);
        for &target in &targets {
            let copies = copies(db, slot, target, &classes_by_body[&target]);
            obstacle =
                obstacle.or(copies.is_none().then(|| doubts::raised_at(db, target.class, target, Cause::Template)));
            target_count += copies.unwrap_or(1);
            test_count += if is_in_test(db, target) { copies.unwrap_or(1) } else { 0 };
        }
        let verdict = match target_count {
            _ if obstacle.is_some() => Verdict::Open,
            0 => Verdict::Open,
            1 if proof == Proof::Language => Verdict::Direct,
            1 => Verdict::Monomorphic,
            count if count <= guard_limit(slot.method(db).class.language(db)) => Verdict::Polymorphic,
            _ => Verdict::Megamorphic,
        };
        let is_closed = is_closed && verdict.is_complete();
        Self {
            verdict,
            proof,
            is_closed,
            targets: targets.into(),
            target_count,
            test_count,
            receivers: receivers.into(),
            obstacle,
        }
    }

    fn has_one_target(&self) -> bool {
        self.verdict <= Verdict::Monomorphic
    }

    fn improves_on(&self, other: &Self) -> bool {
        self.verdict.is_complete() && (!other.verdict.is_complete() || self.target_count < other.target_count)
    }
}

/// The classes that an analysis lets reach a call.
pub(crate) struct Reach {
    pub(crate) receivers: Vec<(ClassId, MethodId)>,
    pub(crate) is_closed: bool,
    pub(crate) obstacle: Option<Obstacle>,
}

/// How many targets the language's best compiler guards and inlines.
pub(crate) fn guard_limit(language: Language) -> u32 {
    match language {
        Language::Cpp => 3,
        Language::Java => 2,
    }
}

/// Orders methods without their positions.
pub(crate) fn sort_key(db: &dyn Db, method: MethodId) -> (Name, Option<&str>, u32, u32) {
    let class = method.class;
    (class.get(db).qualified_name, class.file(db).map(|file| file.path(db)), class.index(db), method.index)
}

/// The best answer that any analysis gives.
pub(crate) fn by_all_means(db: &dyn Db, id: CallId) -> Answer {
    let Callee::Virtual(call) = &id.get(db).callee else { return Answer::unknown() };
    if is_direct(db, call) {
        return by_declarations(db, call).clone();
    }
    let slot = Slot::of_call(db, call);
    let known = by_instantiation(db, slot);
    let sharper = (!known.has_one_target()).then(|| flow::answer(db, id, slot)).flatten();
    sharper.filter(|answer| answer.improves_on(known)).unwrap_or_else(|| known.clone())
}

/// The answer of the language or of the hierarchy.
pub(crate) fn by_declarations<'db>(db: &'db dyn Db, call: &VirtualCall) -> &'db Answer {
    let slot = Slot::of_call(db, call);
    match call.receivers.iter().find(|class| call.is_exact || class.get(db).is_final) {
        Some(&class) => on_exact_class(db, slot.within(db, class)),
        None if call.method.get(db).is_final => on_final_method(db, slot),
        None => by_hierarchy(db, slot),
    }
}

pub(crate) fn is_direct(db: &dyn Db, call: &VirtualCall) -> bool {
    call.is_exact || call.method.get(db).is_final || call.receivers.iter().any(|class| class.get(db).is_final)
}

/// For an object of just the slot's first class.
#[salsa::tracked]
pub(crate) fn on_exact_class(db: &dyn Db, slot: Slot) -> Answer {
    let (class, method) = (slot.receivers(db)[0], slot.method(db));
    let found = Slots::new(db, method).in_class(class);
    let obstacle = found.doubt.map(|cause| doubts::raised_at(db, class, method, cause));
    let obstacle = obstacle.or_else(|| doubts::about_overrider_within(db, class, method));
    let bodies = found.methods.into_iter().filter(|body| !body.get(db).is_abstract);
    let reach = Reach { receivers: bodies.map(|body| (class, body)).collect(), is_closed: true, obstacle };
    Answer::new(db, slot, Proof::Language, reach)
}

#[salsa::tracked]
fn on_final_method(db: &dyn Db, slot: Slot) -> Answer {
    let concrete = dispatch(db, slot).receivers.iter().filter(|receiver| receiver.is_concrete);
    let mut receivers: Vec<_> = concrete.map(|receiver| (receiver.class, slot.method(db))).collect();
    if receivers.is_empty() {
        receivers.push((slot.root(db), slot.method(db)));
    }
    Answer::new(db, slot, Proof::Language, Reach { receivers, is_closed: true, obstacle: None })
}

#[salsa::tracked]
pub(crate) fn by_hierarchy(db: &dyn Db, slot: Slot) -> Answer {
    Answer::new(db, slot, Proof::Hierarchy, reach(db, slot, |_| true))
}

/// The hierarchy's own answer, where instantiation adds nothing to it.
#[salsa::tracked]
pub(crate) fn by_instantiation(db: &dyn Db, slot: Slot) -> Answer {
    let known = by_hierarchy(db, slot);
    if known.has_one_target() || !known.verdict.is_complete() || known.receivers.len() > MAX_CLASSES_TO_TEST {
        return known.clone();
    }
    let answer = Answer::new(db, slot, Proof::Instantiation, reach(db, slot, |class| may_be_constructed(db, class)));
    if answer.improves_on(known) { answer } else { known.clone() }
}

fn reach(db: &dyn Db, slot: Slot, can_exist: impl Fn(ClassId) -> bool) -> Reach {
    let dispatch = dispatch(db, slot);
    let with_bodies = dispatch.receivers.iter().filter(|receiver| !receiver.body.get(db).is_abstract);
    let (mut live, dormant): (Vec<&Receiver>, Vec<_>) =
        with_bodies.partition(|each| each.is_concrete && can_exist(each.class));
    if !live.is_empty() {
        let bodies: FxHashSet<MethodId> = live.iter().map(|receiver| receiver.body).collect();
        let name = slot.method(db).get(db).name;
        let adds_a_body = dormant.into_iter().filter(|receiver| !bodies.contains(&receiver.body));
        live.extend(adds_a_body.filter(|receiver| may_receive_under_construction(db, receiver.class, name)));
    }
    let receivers = live.into_iter().map(|receiver| (receiver.class, receiver.body)).collect();
    Reach { receivers, is_closed: dispatch.extensible.is_none(), obstacle: dispatch.obstacle }
}

/// How many bodies `target` stands for, given the classes that run it. `None` where that is not known.
fn copies(db: &dyn Db, slot: Slot, target: MethodId, classes: &[ClassId]) -> Option<u32> {
    let template = target.class;
    // The receiver's type, or a single plain subclass, fixes the template's arguments.
    let is_one = !template.get(db).is_template
        || slot.receivers(db).iter().any(|&receiver| derives(db, receiver, template))
        || matches!(classes, [only] if !only.get(db).is_template);
    if is_one { Some(1) } else { template.front_end(db).instance_count(db, template).map(|count| count.max(1)) }
}
