//! How the whole project uses its virtual methods, which the rules need and the hints do not.
//!
//! It is summed per group of files, so that an edit redoes one group.

use std::sync::atomic::{AtomicUsize, Ordering};

use devirt_model::{
    BodyId, CallForm, CallId, Callee, Cause, ClassId, Database, Db, Doubt, Effects, FILE_GROUPS, File, Key, Language,
    MethodId, Name, Owner, RaisedDoubt, Span,
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::doubts::Obstacle;
use crate::verdict::is_direct;

/// Reads, on every core, all the bodies that findings depend on. It tells `progress` how many files are done, and
/// of how many. Without it the first question about findings does the same on one core.
pub fn prepare(database: &Database, progress: &(dyn Fn(usize, usize) + Sync)) {
    let mut files: Vec<File> = database.as_db().files().filter(|file| file.is_source(database)).collect();
    // The largest go first, so that no core is left alone with one at the end.
    files.sort_by_key(|file| std::cmp::Reverse(file.text(database).len()));
    let done = AtomicUsize::new(0);
    database.map_in_parallel(&files, |db, &file| {
        for body in dispatching_bodies(db, file) {
            body.get(db);
        }
        progress(done.fetch_add(1, Ordering::Relaxed) + 1, files.len());
    });
    database.map_in_parallel(&Vec::from_iter(0..FILE_GROUPS), |db, &group| {
        group_usage(db, Group::new(db, group));
    });
}

#[salsa::tracked(returns(deref))]
pub(crate) fn dispatching_bodies(db: &dyn Db, file: File) -> Vec<BodyId> {
    let front_end = db.front_end(file.language(db));
    let bodies = BodyId::all_in(db, file).filter(|(body, layout)| front_end.may_dispatch(db, *body, layout));
    bodies.map(|(body, _)| body).collect()
}

/// A use of a virtual method.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Use {
    pub(crate) call: CallId,
    /// The method that it is in.
    pub(crate) caller: Option<MethodId>,
    /// It is a site that the language does not make direct.
    pub(crate) stays_virtual: bool,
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

    pub(crate) fn virtual_calls_of(&self, method: MethodId) -> Vec<CallId> {
        self.uses(method).filter(|each| each.stays_virtual).map(|each| each.call).collect()
    }

    /// The sites that are not direct and whose receiver is declared as just this class.
    pub(crate) fn virtual_calls_on(&self, class: ClassId) -> Vec<CallId> {
        self.0.iter().filter_map(|group| group.virtual_calls.get(&class)).flatten().copied().collect()
    }

    /// Why some body may call a method of this name unseen.
    pub(crate) fn doubt_about(&self, language: Language, name: Name) -> Option<Obstacle> {
        self.0.iter().find_map(|group| group.doubts.get(&(language, name))).map(|raised| Obstacle::from(*raised))
    }
}

#[salsa::interned(unsafe(no_lifetime), revisions = usize::MAX, debug)]
struct Group {
    #[returns(copy)]
    number: u32,
}

#[derive(Default, PartialEq, Eq)]
struct GroupUsage {
    uses: FxHashMap<MethodId, SmallVec<[Use; 1]>>,
    virtual_calls: FxHashMap<ClassId, Vec<CallId>>,
    doubts: FxHashMap<(Language, Name), RaisedDoubt>,
}

#[salsa::tracked]
fn group_usage(db: &dyn Db, group: Group) -> GroupUsage {
    let mut usage = GroupUsage::default();
    for &file in db.lookup(Key::file_group(group.number(db))) {
        for &body in dispatching_bodies(db, file) {
            usage.add(db, file, body);
        }
    }
    usage
}

impl GroupUsage {
    fn add(&mut self, db: &dyn Db, file: File, body: BodyId) {
        let (facts, language) = (body.get(db), file.language(db));
        let unresolved = facts.calls.iter().filter(|call| call.callee == Callee::Unknown);
        let unresolved = unresolved.map(|call| Doubt::new(call.name, Effects::CALL, Cause::Unresolved));
        for doubt in
            facts.doubts.iter().copied().filter(|doubt| doubt.effects.contains(Effects::CALL)).chain(unresolved)
        {
            self.doubts.entry((language, doubt.name)).or_insert(RaisedDoubt { doubt, file });
        }
        for (index, call) in (0..).zip(&facts.calls) {
            let id = CallId { body, index };
            let (method, receivers) = match &call.callee {
                Callee::Virtual(callee) if call.form != CallForm::Implicit && !is_direct(db, callee) => {
                    (callee.method, &callee.receivers[..])
                }
                Callee::Virtual(callee) => (callee.method, &[][..]),
                Callee::Method(method) if method.get(db).is_virtual => (*method, &[][..]),
                _ => continue,
            };
            for &receiver in receivers.iter().filter(|receiver| !receiver.is_library(db)) {
                self.virtual_calls.entry(receiver).or_default().push(id);
            }
            if !method.class.is_library(db) {
                let caller = match facts.owner {
                    _ if call.is_nested => {
                        let is_around = |(span, _): &&(Span, MethodId)| span.touches(call.span.start);
                        facts.nested_methods.iter().find(is_around).map(|&(_, method)| method)
                    }
                    Owner::Method(caller) => Some(caller),
                    _ => None,
                };
                self.uses.entry(method).or_default().push(Use {
                    call: id,
                    caller,
                    stays_virtual: !receivers.is_empty(),
                });
            }
        }
    }
}
