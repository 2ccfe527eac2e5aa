//! Which calls in the source an edge of a profile may stand for.

use devirt_evidence::{Edge, Facts, Frame, Function, SourcePosition, Timing};
use devirt_model::call_text::balanced;
use devirt_model::{BodyId, CallForm, CallId, Callee, Db, File, Key, KeyKind, Name, Origin, Owner, Span, Word};
use rustc_hash::FxHashMap;

use crate::compilers::Toolchain;
use crate::dispatch::{Slot, dispatch};
use crate::evidence::names::{family_name, is_class_of_target, is_spelled_out};
use crate::shapes::{loop_depth, owner_name, shape};
use crate::verdict::is_direct;

/// A name that more bodies than this mention is looked for only where a profile gives the file.
const MAX_BODIES: usize = 4000;

pub(super) enum Placement {
    /// The edge is shared equally among these. There are none for a call that is not virtual.
    At(Vec<CallId>),
    /// The frame of the real caller is missing.
    Lost,
}

pub(super) struct Placer<'a> {
    db: &'a dyn Db,
    facts: &'a Facts,
    timing: &'a Timing,
    named: FxHashMap<(Name, Option<File>), Vec<CallId>>,
}

impl<'a> Placer<'a> {
    pub fn new(db: &'a dyn Db, facts: &'a Facts, timing: &'a Timing) -> Self {
        Self { db, facts, timing, named: FxHashMap::default() }
    }

    pub fn place(&mut self, edge: &Edge) -> Placement {
        match edge.caller {
            Some(Frame { place: Some(place), .. }) if self.has_lines_of(place.file) => self.on_line(edge, place),
            // The source has changed, so only the one call of that name in its function is beyond mistake.
            Some(caller @ Frame { place: Some(place), .. }) => {
                let calls = self.in_function(&edge.callee, &caller.function, Some(place.file));
                Placement::At(if calls.len() == 1 { calls } else { Vec::new() })
            }
            Some(caller) => {
                let calls = self.in_function(&edge.callee, &caller.function, None);
                if calls.is_empty() { Placement::Lost } else { Placement::At(self.deepest(calls)) }
            }
            None => Placement::Lost,
        }
    }

    /// Whether the profile's lines are still those of a file.
    pub fn has_lines_of(&self, file: File) -> bool {
        let is_saved = self.facts.by_file.get(&file).is_some_and(|of_file| *of_file.saved_text == *file.text(self.db));
        is_saved && !self.timing.newer_files.contains(&file)
    }

    /// All the virtual calls that can reach a function.
    pub fn able(&mut self, callee: &Function) -> Vec<CallId> {
        let db = self.db;
        self.named(callee.name, None).iter().copied().filter(|&call| can_reach(db, call, callee)).collect()
    }

    /// Those within the most loops.
    pub fn deepest(&self, mut calls: Vec<CallId>) -> Vec<CallId> {
        let most = calls.iter().map(|&call| loop_depth(self.db, call)).max();
        calls.retain(|&call| Some(loop_depth(self.db, call)) == most);
        calls
    }

    fn on_line(&mut self, edge: &Edge, place: SourcePosition) -> Placement {
        let (db, text) = (self.db, place.file.text(self.db));
        let line = place.file.lines(db).span_of(place.line.wrapping_sub(1));
        let named = self.named(edge.callee.name, Some(place.file));
        let within = |span: Span| {
            Vec::from_iter(named.iter().copied().filter(|call| span.range().contains(&start_of(db, *call))))
        };
        let near = balanced(text, line);
        let mut calls = Some(within(line)).filter(|calls| !calls.is_empty()).unwrap_or_else(|| within(near));
        // A class that the project lacks is in no hierarchy. In C++ it may as well be that of another call on the line.
        let is_of_any =
            !Toolchain::of(db, place.file).folds_bodies && !calls.iter().any(|&it| can_reach(db, it, &edge.callee));
        calls.retain(|&call| is_of_any || can_reach(db, call, &edge.callee));
        if let Some(offset) = place.column.map(|column| line.start as usize + column as usize - 1) {
            // The column is that of the name, or of the parenthesis after it.
            let is_at =
                |call: &CallId| (0..=call.get(db).name.len()).contains(&offset.wrapping_sub(start_of(db, *call)));
            calls = calls.iter().copied().find(is_at).map_or(calls.clone(), |call| vec![call]);
        }
        let is_direct_call = text[near.range()].contains(&*edge.callee.name) || !is_spelled_out(edge.callee.name);
        if calls.is_empty() && !is_direct_call { Placement::Lost } else { Placement::At(calls) }
    }

    fn in_function(&mut self, callee: &Function, caller: &Function, file: Option<File>) -> Vec<CallId> {
        let db = self.db;
        let is_in_it = |call: &CallId| is_body_of(db, call.body, caller) && can_reach(db, *call, callee);
        self.named(callee.name, file).iter().copied().filter(is_in_it).collect()
    }

    fn named(&mut self, name: Name, file: Option<File>) -> &[CallId] {
        let db = self.db;
        self.named.entry((name, file)).or_insert_with(|| {
            let (word, is_named) = (Word::new(&name), is_spelled_out(name));
            let mentioning = || db.lookup(Key::of_word(KeyKind::Mentions, word)).to_vec();
            let files = file.map_or_else(mentioning, |file| vec![file]).into_iter();
            let files = files.filter(|file| file.is_source(db) && file.origin(db) != Origin::Library);
            let bodies = files.flat_map(|file| BodyId::all_in(db, file));
            let bodies = Vec::from_iter(bodies.filter(|(_, layout)| !is_named || layout.words.contains(word)));
            if file.is_none() && bodies.len() > MAX_BODIES {
                return Vec::new();
            }
            bodies.into_iter().flat_map(|(body, _)| virtual_calls(db, body, name)).collect()
        })
    }
}

fn virtual_calls(db: &dyn Db, body: BodyId, name: Name) -> impl Iterator<Item = CallId> {
    let calls = (0..).zip(&body.get(db).calls).filter(move |(_, call)| {
        family_name(call.name) == family_name(name)
            && call.form != CallForm::Implicit
            && matches!(&call.callee, Callee::Virtual(callee) if !is_direct(db, callee))
    });
    calls.map(move |(index, _)| CallId { body, index })
}

fn start_of(db: &dyn Db, call: CallId) -> usize {
    call.location(db).span.start as usize
}

fn can_reach(db: &dyn Db, call: CallId, function: &Function) -> bool {
    let Callee::Virtual(callee) = &call.get(db).callee else { return false };
    let receivers = &dispatch(db, Slot::of_call(db, callee)).receivers;
    receivers.iter().any(|each| is_class_of_target(db, each.body.class, function))
}

fn is_body_of(db: &dyn Db, body: BodyId, function: &Function) -> bool {
    let is_of_class = match body.get(db).owner {
        Owner::Method(method) if !function.class.is_empty() => is_class_of_target(db, method.class, function),
        _ => true,
    };
    owner_name(db, body) == function.written_in() && is_of_class
}

/// Whether a function of the profile calls the one that a call is in, which may be inlined into it.
pub(super) fn is_called_by(db: &dyn Db, call: CallId, function: &Function) -> bool {
    let owner = owner_name(db, call.body);
    let files = db.lookup(Key::new(KeyKind::Mentions, &owner)).iter().filter(|file| file.is_source(db));
    let mut bodies =
        files.flat_map(|&file| BodyId::all_in(db, file)).filter(|(_, it)| it.words.contains(Word::new(&owner)));
    bodies
        .any(|(body, _)| is_body_of(db, body, function) && shape(db, body).calls.iter().any(|(name, _)| *name == owner))
}
