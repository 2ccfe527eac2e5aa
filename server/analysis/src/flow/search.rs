//! The search from a value back to the places where its objects are made.

use std::collections::VecDeque;

use devirt_model::{
    BodyId, CallId, Callee, Cause, ClassId, Db, Effects, MethodId, MethodKind, Owner, Value, VariableId, VirtualCall,
};
use rustc_hash::FxHashSet;

use super::edges::{callers, is_doubted, stores};
use crate::hierarchy::{Slot, derives};
use crate::verdict::{by_declarations, by_instantiation, is_direct};
use crate::view::View;

/// How many values one question may visit, those of the questions inside it included.
const BUDGET: u32 = 600;
/// How deep calls are told apart by their caller, and how deep the targets of calls on the way are sharpened.
const MAX_FRAMES: u32 = 4;
const MAX_NESTING: u32 = 2;
/// A call with more targets than this is not entered.
const MAX_CALLEES: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Origin {
    Exact(ClassId),
    Within(ClassId),
}

/// One hop of an object on its way to the receiver.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Step {
    Assigned(BodyId, u32),
    /// By the store of this index in the body.
    Stored(BodyId, u32),
    Passed(CallId),
    Received(CallId),
    Returned(CallId),
}

pub(crate) struct Trace {
    /// Each with its last link.
    pub(crate) origins: Vec<(Origin, Option<usize>)>,
    /// Each step with the link before it.
    links: Vec<(Step, Option<usize>)>,
}

impl Trace {
    /// From the origin to the receiver.
    pub(crate) fn steps(&self, link: Option<usize>) -> impl Iterator<Item = Step> {
        std::iter::successors(link, |&at| self.links[at].1).map(|at| self.links[at].0)
    }
}

/// `None` where any object of `declared` may be there.
pub(super) fn trace(db: &dyn Db, body: Option<BodyId>, value: Value, declared: ClassId, view: View) -> Option<Trace> {
    let mut shared = Shared { view, budget: BUDGET, frames: Vec::new() };
    Search::run(db, &mut shared, Node { body, value, frame: None, bound: declared }, 0)
}

/// A value in a body.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Node {
    body: Option<BodyId>,
    value: Value,
    /// The call through which the search entered this body. Without one, any caller counts.
    frame: Option<usize>,
    /// The narrowest class that it is known to be within.
    bound: ClassId,
}

struct Frame {
    call: CallId,
    caller: Option<usize>,
    depth: u32,
}

struct Shared {
    view: View,
    budget: u32,
    frames: Vec<Frame>,
}

/// Every method gives `None` once the search can no longer gain anything.
struct Search<'a> {
    db: &'a dyn Db,
    shared: &'a mut Shared,
    declared: ClassId,
    nesting: u32,
    pending: VecDeque<(Node, Option<usize>)>,
    seen: FxHashSet<Node>,
    link: Option<usize>,
    trace: Trace,
}

impl<'a> Search<'a> {
    fn run(db: &'a dyn Db, shared: &'a mut Shared, start: Node, nesting: u32) -> Option<Trace> {
        if start.value == Value::Unknown {
            return None;
        }
        let trace = Trace { origins: Vec::new(), links: Vec::new() };
        let (pending, seen) = (VecDeque::from([(start, None)]), FxHashSet::default());
        let mut search = Self { db, shared, declared: start.bound, nesting, pending, seen, link: None, trace };
        while let Some((node, link)) = search.pending.pop_front() {
            search.link = link;
            search.visit(node)?;
        }
        Some(search.trace)
    }

    fn visit(&mut self, node: Node) -> Option<()> {
        match (node.value, node.body) {
            (Value::Null, _) => Some(()),
            (Value::Exact(class), _) => self.found(Origin::Exact(class)),
            (Value::Within(class), _) => self.widen(self.narrowed(node, Some(class))),
            (Value::Variable(variable), _) => self.visit_variable(node, variable),
            (Value::Local(index), Some(body)) => self.visit_local(node, body, index),
            (Value::Carrier(index), Some(body)) => {
                let value = body.get(self.db).carriers.get(index as usize)?.own;
                self.visit(Node { value, ..node })
            }
            (Value::This, Some(body)) => self.visit_this(node, body),
            (Value::Result(index), Some(body)) => self.visit_result(node, CallId { body, index }),
            (Value::Written { call, position }, Some(body)) => {
                self.visit_written(node, CallId { body, index: call }, position)
            }
            _ => self.widen(node),
        }
    }

    fn visit_variable(&mut self, node: Node, variable: VariableId) -> Option<()> {
        let db = self.db;
        let node = self.narrowed(node, db.front_end(variable.file.language(db)).variable(db, variable).declared);
        let Some(stores) = stores(db, variable, self.shared.view) else { return self.widen(node) };
        stores.iter().try_for_each(|&(body, index)| {
            let value = body.get(db).stores[index as usize].value;
            self.follow(Node { body: Some(body), value, frame: None, ..node }, Step::Stored(body, index))
        })
    }

    fn visit_local(&mut self, node: Node, body: BodyId, index: u32) -> Option<()> {
        let db = self.db;
        let local = body.get(db).locals.get(index as usize)?;
        let node = self.narrowed(node, local.declared);
        if is_doubted(body.get(db), local.name, Effects::WRITE) {
            return self.widen(node);
        }
        for &value in &local.sources {
            self.follow(Node { value, ..node }, Step::Assigned(body, index))?;
        }
        let Some(position) = local.parameter else {
            // Nothing assigns it that we know of, so something else does.
            return if local.sources.is_empty() { self.widen(node) } else { Some(()) };
        };
        let argument = |call: CallId| call.get(db).arguments.get(position as usize).copied().unwrap_or_default();
        self.follow_callers(node, body, argument, Step::Passed)
    }

    fn visit_this(&mut self, node: Node, body: BodyId) -> Option<()> {
        let db = self.db;
        let Owner::Method(method) = body.get(db).owner else { return self.widen(node) };
        let node = self.narrowed(node, Some(method.class));
        if method.get(db).kind != MethodKind::Ordinary {
            return self.widen(node);
        }
        self.follow_callers(node, body, |call| call.get(db).receiver, Step::Received)
    }

    fn follow_callers(
        &mut self,
        node: Node,
        body: BodyId,
        value_at: impl Fn(CallId) -> Value,
        step: fn(CallId) -> Step,
    ) -> Option<()> {
        let at = |call: CallId, frame| Node { body: Some(call.body), value: value_at(call), frame, ..node };
        if let Some(&Frame { call, caller, .. }) = node.frame.map(|frame| &self.shared.frames[frame]) {
            return self.follow(at(call, caller), step(call));
        }
        let Some(calls) = callers(self.db, body, self.shared.view) else { return self.widen(node) };
        calls.iter().try_for_each(|&call| self.follow(at(call, None), step(call)))
    }

    fn visit_result(&mut self, node: Node, id: CallId) -> Option<()> {
        let db = self.db;
        let call = id.body.get(db).calls.get(id.index as usize)?;
        let narrowed = self.narrowed(node, call.result);
        let Some(bodies) = self.callee_bodies(node, id) else { return self.widen(narrowed) };
        let frame = self.enter(id, node.frame);
        for body in bodies {
            let facts = body.get(db);
            if facts.doubts.iter().any(|doubt| may_hide_a_return(doubt.cause)) {
                self.widen(narrowed)?;
            }
            for &value in &facts.returns {
                self.follow(Node { body: Some(body), value, frame, ..narrowed }, Step::Returned(id))?;
            }
        }
        Some(())
    }

    fn visit_written(&mut self, node: Node, id: CallId, position: u32) -> Option<()> {
        let Some(bodies) = self.callee_bodies(node, id) else { return self.widen(node) };
        let frame = self.enter(id, node.frame);
        for body in bodies {
            let index = body.get(self.db).locals.iter().position(|local| local.parameter == Some(position));
            let value = index.map_or(Value::Unknown, |index| Value::Local(index as u32));
            self.follow(Node { body: Some(body), value, frame, ..node }, Step::Returned(id))?;
        }
        Some(())
    }

    /// `None` unless they are all known.
    fn callee_bodies(&mut self, node: Node, id: CallId) -> Option<Vec<BodyId>> {
        let db = self.db;
        let bodies = match &id.body.get(db).calls.get(id.index as usize)?.callee {
            Callee::Function(bodies) => Some(bodies.to_vec()),
            Callee::Method(method) => definitions(db, &[*method]),
            Callee::Virtual(callee) => self.targets(node, id, callee).and_then(|targets| definitions(db, &targets)),
            Callee::Unknown => None,
        };
        bodies.filter(|bodies| !bodies.is_empty())
    }

    /// The bodies that a call on the way can run, if they are all known and few.
    fn targets(&mut self, node: Node, id: CallId, call: &VirtualCall) -> Option<Vec<MethodId>> {
        let db = self.db;
        let view = if id.body.file(db).is_test(db) { View::WithTests } else { self.shared.view };
        let slot = Slot::of_call(db, call).in_view(db, view);
        let mut answer =
            if is_direct(db, call) { by_declarations(db, call, view) } else { by_instantiation(db, slot) }.clone();
        if !(answer.is_closed && answer.targets_outside_tests().len() == 1) && self.nesting < MAX_NESTING {
            let receiver = Node { value: id.get(db).receiver, bound: slot.root(db), ..node };
            let trace = Search::run(db, self.shared, receiver, self.nesting + 1);
            answer = trace.and_then(|trace| super::answer_from(db, slot, &trace)).unwrap_or(answer);
        }
        let targets = answer.targets_outside_tests();
        (answer.is_closed && targets.len() <= MAX_CALLEES).then(|| targets.to_vec())
    }

    fn enter(&mut self, call: CallId, caller: Option<usize>) -> Option<usize> {
        let frames = &mut self.shared.frames;
        let depth = caller.map_or(0, |caller| frames[caller].depth) + 1;
        let (caller, depth) = if depth > MAX_FRAMES { (None, 1) } else { (caller, depth) };
        frames.iter().position(|frame| frame.call == call && frame.caller == caller).or_else(|| {
            frames.push(Frame { call, caller, depth });
            Some(frames.len() - 1)
        })
    }

    fn follow(&mut self, mut node: Node, step: Step) -> Option<()> {
        if let Value::Variable(_) = node.value {
            (node.body, node.frame) = (None, None);
        }
        if node.value == Value::Unknown && node.bound == self.declared {
            return None;
        }
        if self.seen.insert(node) {
            self.shared.budget = self.shared.budget.checked_sub(1)?;
            self.trace.links.push((step, self.link));
            self.pending.push_back((node, Some(self.trace.links.len() - 1)));
        }
        Some(())
    }

    fn narrowed(&self, node: Node, class: Option<ClassId>) -> Node {
        let bound = class.filter(|&class| derives(self.db, class, node.bound));
        Node { bound: bound.unwrap_or(node.bound), ..node }
    }

    fn widen(&mut self, node: Node) -> Option<()> {
        match node.bound {
            bound if bound == self.declared => None,
            bound if bound.get(self.db).is_final => self.found(Origin::Exact(bound)),
            bound => self.found(Origin::Within(bound)),
        }
    }

    fn found(&mut self, origin: Origin) -> Option<()> {
        if self.trace.origins.iter().all(|(other, _)| *other != origin) {
            self.trace.origins.push((origin, self.link));
        }
        Some(())
    }
}

fn may_hide_a_return(cause: Cause) -> bool {
    matches!(cause, Cause::BrokenCode | Cause::AmbiguousBackslash | Cause::Limit | Cause::UnknownMacro(_))
}

/// `None` unless each method has a body in the project.
fn definitions(db: &dyn Db, methods: &[MethodId]) -> Option<Vec<BodyId>> {
    let mut all = Vec::new();
    for &method in methods {
        let bodies = method.class.front_end(db).definitions(db, method);
        all.extend((!bodies.is_empty()).then_some(bodies)?);
    }
    Some(all)
}
