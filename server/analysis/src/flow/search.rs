//! The search from a value back to the places where its objects are made.

use std::collections::VecDeque;

use devirt_model::{
    BodyId, CallId, ClassId, Db, Effects, MethodKind, Operation, Owner, Span, Value, VariableId, VirtualCall,
};
use rustc_hash::FxHashSet;

use super::containers::puts;
use super::edges::{callees_by, callers, is_doubted, may_hide_a_return, stores, view_at};
use crate::answer::Answer;
use crate::dispatch::Slot;
use crate::hierarchy::derives;
use crate::verdict::without_flow;
use crate::view::View;

/// How many values one question may visit, those of the questions inside it included.
const BUDGET: u32 = 600;
/// How deep calls are told apart by their caller, and how deep the targets of calls on the way are sharpened.
const MAX_FRAMES: u32 = 4;
const MAX_NESTING: u32 = 2;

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
    /// Into a container, at this place in the body.
    Put(BodyId, Span),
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
        let node = self.narrowed(node, variable.file.semantics(db).variable(db, variable).declared);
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
        if let Some(puts) = self.puts_of_item(body, node.value) {
            let node = match local.sources[..] {
                [Value::Within(class)] => self.narrowed(node, Some(class)),
                _ => node,
            };
            return self.follow_puts(node, &puts);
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
        if let Some(puts) = self.puts_of_item(id.body, node.value) {
            return self.follow_puts(narrowed, &puts);
        }
        let Some(bodies) = self.callee_bodies(node, id) else { return self.widen(narrowed) };
        let frame = self.enter(id, node.frame);
        for body in bodies {
            let facts = body.get(db);
            if may_hide_a_return(facts) {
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

    /// All that can have put a value into the container that it is taken from, if there is one and that is known.
    fn puts_of_item(&self, body: BodyId, value: Value) -> Option<Vec<(BodyId, u32)>> {
        let mut all = Vec::new();
        for contents in body.get(self.db).containers.sources_of(value) {
            all.extend_from_slice(puts(self.db, body, contents, self.shared.view)?);
        }
        (!all.is_empty()).then_some(all)
    }

    fn follow_puts(&mut self, node: Node, puts: &[(BodyId, u32)]) -> Option<()> {
        for &(body, index) in puts {
            if let Operation::Put { value, span, .. } = body.get(self.db).containers.operations[index as usize] {
                self.follow(Node { body: Some(body), value, frame: None, ..node }, Step::Put(body, span))?;
            }
        }
        Some(())
    }

    /// `None` unless they are all known.
    fn callee_bodies(&mut self, node: Node, id: CallId) -> Option<Vec<BodyId>> {
        callees_by(self.db, id, |call| self.sharpened(node, id, call))
    }

    /// What a call on the way can reach.
    fn sharpened(&mut self, node: Node, id: CallId, call: &VirtualCall) -> Answer {
        let (db, view) = (self.db, view_at(self.db, id, self.shared.view));
        let known = without_flow(db, call, view);
        if known.is_closed && known.targets_outside_tests().len() == 1 || self.nesting >= MAX_NESTING {
            return known.clone();
        }
        let slot = Slot::of_call(db, call).in_view(db, view);
        let receiver = Node { value: id.get(db).receiver, bound: slot.root(db), ..node };
        let trace = Search::run(db, self.shared, receiver, self.nesting + 1);
        trace.and_then(|trace| super::answer_from(db, slot, &trace)).unwrap_or_else(|| known.clone())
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
