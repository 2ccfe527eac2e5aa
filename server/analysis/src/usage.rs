//! How the whole project uses its virtual methods, which the rules need and the hints do not.
//!
//! Of a file's bodies only these uses are kept. They are summed per group of files, so that an edit redoes one group.
//! A body that is unlikely to dispatch is passed over, and looked at only before a method is called unused.

use std::sync::atomic::{AtomicUsize, Ordering};

use devirt_model::{
    Body, BodyId, Call, CallForm, CallId, Callee, Cause, ClassId, Database, Db, Doubt, Effects, FILE_GROUPS, File, Key,
    KeyKind, Language, Location, MethodId, Name, Owner, RaisedDoubt, Span, Step, Word, is_dismissed,
};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::crossings::{self, Arrival, Summary};
use crate::doubts::Obstacle;
use crate::instances;
use crate::mentions::MAX_BODIES;
use crate::verdict::is_direct;

/// Reads, on every core, all the bodies that findings depend on. It tells `progress` how many files are done, and
/// of how many. Without it the first question about findings does the same on one core.
pub fn prepare(database: &Database, progress: &(dyn Fn(usize, usize) + Sync)) {
    let files: Vec<File> = database.as_db().files().filter(|file| file.is_source(database)).collect();
    let done = AtomicUsize::new(0);
    database.map_in_parallel(&files, |db, &file| {
        let _step = Step::begin(db, file, "typing the bodies");
        file_usage(db, file);
        crossings::arrivals_in_file(db, file);
        progress(done.fetch_add(1, Ordering::Relaxed) + 1, files.len());
    });
    catch_up(database);
}

/// The same after [`prepare`] and some edits. It costs next to nothing where they have changed little.
pub fn catch_up(database: &Database) {
    database.map_in_parallel(&Vec::from_iter(0..FILE_GROUPS), |db, &group| {
        group_usage(db, Group::new(db, group));
    });
}

/// A call that can be located without typing its body again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PlacedCall {
    pub(crate) body: BodyId,
    span: Span,
    /// Among the uses of virtual methods at this span, of which a macro can make several.
    rank: u32,
}

impl PlacedCall {
    pub fn location(self, db: &dyn Db) -> Location {
        self.body.locate(db, self.span)
    }

    /// This does type the body, since a skim may leave out other calls.
    pub fn id(self, db: &dyn Db) -> Option<CallId> {
        let calls = (0..).zip(&self.body.get(db).calls);
        let mut here = calls.filter(|(_, call)| call.span == self.span && used_method(db, call).is_some());
        here.nth(self.rank as usize).map(|(index, _)| CallId { body: self.body, index })
    }
}

/// A use of a virtual method.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Use {
    pub(crate) call: PlacedCall,
    /// The method that it is in.
    pub(crate) caller: Option<MethodId>,
    /// It is a site that the language does not make direct.
    stays_virtual: bool,
}

pub(crate) struct Usage<'db>(Vec<&'db GroupUsage>);

impl<'db> Usage<'db> {
    pub(crate) fn of(db: &'db dyn Db) -> Self {
        Self((0..FILE_GROUPS).map(|group| group_usage(db, Group::new(db, group))).collect())
    }

    /// The calls for which the compiler picks this very declaration.
    pub(crate) fn uses(&self, method: MethodId) -> impl Iterator<Item = &'db Use> {
        self.0.iter().filter_map(move |group| group.uses.get(&method)).flatten()
    }

    pub(crate) fn virtual_calls_of(&self, method: MethodId) -> Vec<PlacedCall> {
        self.uses(method).filter(|each| each.stays_virtual).map(|each| each.call).collect()
    }

    /// The sites that are not direct and whose receiver is declared as just this class.
    pub(crate) fn virtual_calls_on(&self, class: ClassId) -> Vec<PlacedCall> {
        self.0.iter().filter_map(|group| group.virtual_calls.get(&class)).flatten().copied().collect()
    }

    /// Where a body relies on the class not being final.
    pub(crate) fn cross_cast_of(&self, db: &dyn Db, class: ClassId) -> Option<Location> {
        self.0.iter().find_map(|group| group.cross_casts.get(&class)).map(|&(body, span)| body.locate(db, span))
    }

    /// Why some body may call a virtual method of this name unseen.
    pub(crate) fn doubt_about(&self, language: Language, name: Name) -> Option<Obstacle> {
        self.0.iter().find_map(|group| group.doubts.get(&(language, name))).map(|raised| Obstacle::from(*raised))
    }
}

/// Whether one of these methods of one name may be used after all, though [`Usage`] and the doubts show nothing.
pub(crate) fn may_be_used_out_of_sight(db: &dyn Db, name: Name, methods: &FxHashSet<MethodId>) -> bool {
    let crossings = further_crossings(db);
    let crosses = |method: &MethodId| {
        crossings.may_call_all(db, method.class)
            || crossings.called_methods(db, method.class).iter().any(|(called, _)| called == method)
    };
    let mut templates = Usage::of(db).0.into_iter().flat_map(|group| group.templates.get(&name)).flatten();
    methods.iter().any(crosses)
        || templates.any(|&body| instances::may_use(db, body, name, methods))
        || may_be_used_in_passed_over_body(db, name, methods)
}

/// Those of the bodies that no front end has named for their crossings. They only call.
#[salsa::tracked]
fn further_crossings(db: &dyn Db) -> Summary {
    Summary::new(db, Usage::of(db).0.into_iter().flat_map(|group| &group.arrivals))
}

fn may_be_used_in_passed_over_body(db: &dyn Db, name: Name, methods: &FxHashSet<MethodId>) -> bool {
    let (word, mut usage, mut count) = (Word::new(&name), FileUsage::default(), 0);
    for &file in db.lookup(Key::of_word(KeyKind::Mentions, word)) {
        let names_it = |&&index: &&u32| file.content(db).bodies[index as usize].words.contains(word);
        for &index in passed_over_bodies(db, file).iter().filter(names_it) {
            usage.add(db, (file, index), BodyId::new(db, file, index).get(db));
            count += 1;
            if usage.doubts.drain(..).any(|doubt| doubt.name == name)
                || usage.templates.drain(..).any(|(each, _)| each == name)
                || usage.uses.drain(..).any(|(method, _)| methods.contains(&method))
                || count > MAX_BODIES
            {
                return true;
            }
        }
    }
    false
}

#[salsa::tracked(returns(deref))]
fn passed_over_bodies(db: &dyn Db, file: File) -> Vec<u32> {
    let (mut bodies, likely) = (file.semantics(db).dispatching_bodies(db, file), likely_bodies(db, file));
    bodies.retain(|index| likely.binary_search(index).is_err());
    bodies
}

#[salsa::interned(unsafe(no_lifetime), revisions = usize::MAX, debug)]
struct Group {
    #[returns(copy)]
    number: u32,
}

#[derive(Default, PartialEq, Eq)]
struct GroupUsage {
    uses: FxHashMap<MethodId, SmallVec<[Use; 1]>>,
    virtual_calls: FxHashMap<ClassId, SmallVec<[PlacedCall; 1]>>,
    cross_casts: FxHashMap<ClassId, (BodyId, Span)>,
    doubts: FxHashMap<(Language, Name), RaisedDoubt>,
    templates: FxHashMap<Name, Vec<BodyId>>,
    arrivals: Vec<Arrival>,
}

#[salsa::tracked]
fn group_usage(db: &dyn Db, group: Group) -> GroupUsage {
    let mut sum = GroupUsage::default();
    for &file in db.lookup(Key::file_group(group.number(db))) {
        let (usage, language) = (file_usage(db, file), file.language(db));
        usage.uses.iter().for_each(|&(method, each)| sum.uses.entry(method).or_default().push(each));
        usage.virtual_calls.iter().for_each(|&(class, call)| sum.virtual_calls.entry(class).or_default().push(call));
        sum.cross_casts.extend(usage.cross_casts.iter().copied());
        usage.templates.iter().for_each(|&(name, body)| sum.templates.entry(name).or_default().push(body));
        sum.arrivals.extend(&usage.arrivals);
        for &doubt in &usage.doubts {
            sum.doubts.entry((language, doubt.name)).or_insert(RaisedDoubt { doubt, file });
        }
    }
    sum
}

#[derive(Default, PartialEq, Eq)]
struct FileUsage {
    uses: Vec<(MethodId, Use)>,
    /// By the class of the receiver.
    virtual_calls: Vec<(ClassId, PlacedCall)>,
    cross_casts: Vec<(ClassId, (BodyId, Span))>,
    /// The first about each name.
    doubts: Vec<Doubt>,
    /// The names that a template leaves unresolved, which its instances may settle.
    templates: Vec<(Name, BodyId)>,
    /// At the crossings that count for nothing but `unused-virtual`.
    arrivals: Vec<Arrival>,
}

#[salsa::tracked]
fn file_usage(db: &dyn Db, file: File) -> FileUsage {
    let (semantics, mut usage) = (file.semantics(db), FileUsage::default());
    let named = crossings::crossing_bodies(db, file);
    let is_named = |index: &u32| named.binary_search(index).is_ok();
    // Only where edits are expected is each body worth keeping, so that the next one leaves the others valid.
    let is_edited = file.content(db).is_edited;
    let (kept, skimmed): (Vec<u32>, Vec<u32>) =
        likely_bodies(db, file).iter().partition(|index| is_edited || is_named(index));
    let mut add = |index, body: &Body| {
        usage.add(db, (file, index), body);
        if !body.crossings.is_empty() && !is_named(&index) {
            usage.arrivals.extend(crossings::arrivals_in_body(db, BodyId::new(db, file, index)));
        }
    };
    kept.into_iter().for_each(|index| add(index, BodyId::new(db, file, index).get(db)));
    if !skimmed.is_empty() {
        semantics.skim(db, file, &skimmed, &mut add);
    }
    // The order must not depend on which bodies were kept.
    usage.uses.sort_by_key(|(_, each)| each.call.body.index(db));
    usage.virtual_calls.sort_by_key(|(_, call)| call.body.index(db));
    usage.cross_casts.sort_by_key(|(_, (body, _))| body.index(db));
    usage.doubts.sort();
    let mut names = FxHashSet::default();
    usage
        .doubts
        .retain(|doubt| names.insert(doubt.name) && !db.lookup(Key::new(KeyKind::Virtual, &doubt.name)).is_empty());
    usage.templates.retain(|(name, _)| !db.lookup(Key::new(KeyKind::Virtual, name)).is_empty());
    usage.templates.sort_by_key(|&(name, body)| (body.index(db), name));
    usage.templates.dedup();
    usage.uses.shrink_to_fit();
    usage.virtual_calls.shrink_to_fit();
    usage.doubts.shrink_to_fit();
    usage
}

/// It looks up every word, so most changes that make it run again must stop here.
#[salsa::tracked(returns(deref))]
fn likely_bodies(db: &dyn Db, file: File) -> Box<[u32]> {
    file.semantics(db).likely_dispatching_bodies(db, file).into()
}

impl FileUsage {
    fn add(&mut self, db: &dyn Db, (file, body_index): (File, u32), body: &Body) {
        let unresolved = body.calls.iter().filter(|call| call.callee == Callee::Unknown);
        let doubts = body.doubts.iter().filter(|doubt| doubt.effects.contains(Effects::CALL)).copied();
        let doubts = doubts.chain(unresolved.map(|call| Doubt::new(call.name, Effects::CALL, Cause::Unresolved)));
        let doubts = doubts.filter(|doubt| !is_dismissed(db, file, doubt.cause));
        if body.is_generic {
            self.templates.extend(doubts.map(|doubt| (doubt.name, BodyId::new(db, file, body_index))));
        } else {
            self.doubts.extend(doubts);
        }
        let casts = body.cross_casts.iter().map(|&(class, span)| (class, (BodyId::new(db, file, body_index), span)));
        self.cross_casts.extend(casts);
        let mut counts = FxHashMap::<Span, u32>::default();
        for call in &body.calls {
            let Some(method) = used_method(db, call) else { continue };
            let receivers = match &call.callee {
                Callee::Virtual(callee) if call.form != CallForm::Implicit && !is_direct(db, callee) => {
                    &callee.receivers[..]
                }
                _ => &[],
            };
            let rank = *counts.entry(call.span).and_modify(|count| *count += 1).or_default();
            let placed = PlacedCall { body: BodyId::new(db, file, body_index), span: call.span, rank };
            let own_receivers = receivers.iter().filter(|receiver| !receiver.is_library(db));
            self.virtual_calls.extend(own_receivers.map(|&receiver| (receiver, placed)));
            if !method.class.is_library(db) {
                let stays_virtual = !receivers.is_empty();
                self.uses.push((method, Use { call: placed, caller: caller(body, call), stays_virtual }));
            }
        }
    }
}

fn used_method(db: &dyn Db, call: &Call) -> Option<MethodId> {
    match &call.callee {
        Callee::Virtual(callee) => Some(callee.method),
        Callee::Method(method) if method.get(db).is_virtual => Some(*method),
        _ => None,
    }
}

fn caller(body: &Body, call: &Call) -> Option<MethodId> {
    match body.owner {
        _ if call.is_nested => {
            body.nested_methods.iter().find(|(span, _)| span.touches(call.span.start)).map(|&(_, method)| method)
        }
        Owner::Method(caller) => Some(caller),
        _ => None,
    }
}
