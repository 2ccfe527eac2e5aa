//! Variables in nested scopes, under conditions that cannot be decided.
//!
//! Each way through such a condition runs between [`Scopes::mark`] and [`Scopes::rewind`]. What the ways changed is
//! then merged, so that a variable holds whatever any of them left in it.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::value::{self, EXTERNAL_TEXT};

pub trait Mergeable: Clone {
    /// `None` is a variable that is not set.
    fn merge(one: Option<&Self>, other: Option<&Self>) -> Option<Self>;

    /// What it costs to copy, in steps.
    fn weight(&self) -> usize;
}

impl Mergeable for Rc<str> {
    fn merge(one: Option<&Self>, other: Option<&Self>) -> Option<Self> {
        let [one, other] = [one, other].map(|value| value.map_or(EXTERNAL_TEXT, |text| text));
        Some(value::either(one, other).into())
    }

    fn weight(&self) -> usize {
        self.len() / 256
    }
}

/// A scope's index, and a name in it.
type Key = (usize, Rc<str>);

pub type Changes<V> = FxHashMap<Key, V>;

pub struct Scopes<V> {
    /// The outermost first. A name that is not in one is looked for in those before it.
    scopes: Vec<FxHashMap<Rc<str>, V>>,
    /// The values that were overwritten since the oldest mark.
    journal: Vec<(Key, Option<V>)>,
    /// The length of the journal and the number of scopes at each.
    marks: Vec<(usize, usize)>,
}

impl<V: Mergeable> Scopes<V> {
    pub fn new() -> Self {
        Self { scopes: vec![FxHashMap::default()], journal: Vec::new(), marks: Vec::new() }
    }

    pub fn innermost(&self) -> usize {
        self.scopes.len() - 1
    }

    pub fn enter(&mut self) {
        self.scopes.push(FxHashMap::default());
    }

    pub fn leave(&mut self) -> FxHashMap<Rc<str>, V> {
        self.scopes.pop().unwrap_or_default()
    }

    pub fn get(&self, name: &str) -> Option<&V> {
        self.get_in(self.innermost(), name)
    }

    pub fn get_innermost(&self, name: &str) -> Option<&V> {
        self.scopes.last()?.get(name)
    }

    pub fn get_in(&self, scope: usize, name: &str) -> Option<&V> {
        self.scopes[..=scope].iter().rev().find_map(|each| each.get(name))
    }

    pub fn set(&mut self, name: &str, value: V) {
        self.set_in(self.innermost(), name, value);
    }

    pub fn set_in(&mut self, scope: usize, name: &str, value: V) {
        let name: Rc<str> = name.into();
        let old = self.scopes[scope].insert(name.clone(), value);
        if self.marks.last().is_some_and(|&(_, scope_count)| scope < scope_count) {
            self.journal.push(((scope, name), old));
        }
    }

    /// Whether what runs now may not run at all.
    pub fn is_conditional(&self) -> bool {
        !self.marks.is_empty()
    }

    pub fn mark(&mut self) {
        self.marks.push((self.journal.len(), self.scopes.len()));
    }

    /// Undoes what was set since the last mark, and gives it.
    pub fn rewind(&mut self) -> Changes<V> {
        let (length, _) = self.marks.pop().unwrap_or_default();
        let mut changes = Changes::default();
        for (key, old) in self.journal.drain(length..).rev() {
            let scope = &mut self.scopes[key.0];
            let new = match old {
                Some(old) => scope.insert(key.1.clone(), old),
                None => scope.remove(&key.1),
            };
            if let Some(new) = new {
                changes.entry(key).or_insert(new);
            }
        }
        changes
    }

    /// Gives what it cost.
    pub fn merge(&mut self, ways: &[Changes<V>]) -> usize {
        let mut merged = Vec::new();
        for (index, way) in ways.iter().enumerate() {
            for key in way.keys().filter(|key| !ways[..index].iter().any(|earlier| earlier.contains_key(*key))) {
                let old = self.get_in(key.0, &key.1);
                let mut values = ways.iter().map(|way| way.get(key).or(old));
                let first = values.next().flatten().cloned();
                merged.extend(values.fold(first, |all, next| V::merge(all.as_ref(), next)).map(|value| (key, value)));
            }
        }
        let cost = merged.iter().map(|(_, value)| ways.len() * (1 + value.weight())).sum();
        for ((scope, name), value) in merged {
            self.set_in(*scope, name, value);
        }
        cost
    }

    /// Ends a mark whose statements may have run or not.
    pub fn merge_optional(&mut self) -> usize {
        let changes = self.rewind();
        self.merge(&[Changes::default(), changes])
    }
}

/// How statements end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Flow {
    pub may_go_on: bool,
    pub may_break: bool,
    pub may_continue: bool,
    pub may_return: bool,
}

impl Flow {
    pub const NEVER: Self = Self { may_go_on: false, may_break: false, may_continue: false, may_return: false };
    pub const NEXT: Self = Self { may_go_on: true, ..Self::NEVER };
    pub const BREAK: Self = Self { may_break: true, ..Self::NEVER };
    pub const CONTINUE: Self = Self { may_continue: true, ..Self::NEVER };
    pub const RETURN: Self = Self { may_return: true, ..Self::NEVER };

    pub fn or(self, other: Self) -> Self {
        Self {
            may_go_on: self.may_go_on || other.may_go_on,
            may_break: self.may_break || other.may_break,
            may_continue: self.may_continue || other.may_continue,
            may_return: self.may_return || other.may_return,
        }
    }

    /// Of a loop's body, as the next round sees it.
    fn after_round(self) -> Self {
        Self { may_go_on: self.may_go_on || self.may_continue, may_continue: false, ..self }
    }
}

/// The control flow that the evaluators of all languages share.
pub trait Evaluator: Sized {
    type Value: Mergeable;

    fn scopes(&mut self) -> &mut Scopes<Self::Value>;

    /// False once the budget is used up.
    fn spend(&mut self, steps: usize) -> bool;

    /// Once a step may have left, the rest may not run.
    fn in_sequence<T>(
        &mut self,
        steps: impl IntoIterator<Item = T>,
        mut run: impl FnMut(&mut Self, T) -> Flow,
    ) -> Flow {
        let (mut flow, mut marks) = (Flow::NEXT, 0);
        for step in steps {
            if !self.spend(1) {
                break;
            }
            let next = run(self, step);
            flow = Flow { may_go_on: false, ..flow }.or(next);
            if !next.may_go_on {
                break;
            }
            if next != Flow::NEXT {
                self.scopes().mark();
                marks += 1;
            }
        }
        for _ in 0..marks {
            let cost = self.scopes().merge_optional();
            self.spend(cost);
        }
        flow
    }

    fn in_loop<T>(&mut self, rounds: impl IntoIterator<Item = T>, mut run: impl FnMut(&mut Self, T) -> Flow) -> Flow {
        let flow = self.in_sequence(rounds, |this, round| run(this, round).after_round());
        Flow { may_go_on: flow.may_go_on || flow.may_break, may_break: false, ..flow }
    }

    /// Takes every way, each from the same state.
    fn in_each_way<T>(&mut self, ways: Vec<T>, mut run: impl FnMut(&mut Self, T) -> Flow) -> Flow {
        if ways.len() <= 1 {
            return ways.into_iter().next().map_or(Flow::NEXT, |way| run(self, way));
        }
        let (mut flow, mut changes) = (Flow::NEVER, Vec::new());
        for way in ways {
            self.scopes().mark();
            flow = flow.or(run(self, way));
            changes.push(self.scopes().rewind());
        }
        let cost = self.scopes().merge(&changes);
        self.spend(cost);
        flow
    }

    /// Takes each branch of an `if` that may be the first whose condition holds.
    fn in_branches<C, B>(
        &mut self,
        branches: &[(C, B)],
        mut holds: impl FnMut(&mut Self, &C) -> Option<bool>,
        mut run: impl FnMut(&mut Self, &B) -> Flow,
    ) -> Flow {
        let (mut ways, mut is_decided) = (Vec::new(), false);
        for (condition, body) in branches {
            let truth = holds(self, condition);
            if truth != Some(false) {
                ways.push(Some(body));
            }
            if truth == Some(true) {
                is_decided = true;
                break;
            }
        }
        if !is_decided {
            ways.push(None);
        }
        self.in_each_way(ways, |this, body| body.map_or(Flow::NEXT, |body| run(this, body)))
    }

    fn perhaps(&mut self, mut run: impl FnMut(&mut Self) -> Flow) -> Flow {
        self.in_each_way(vec![false, true], |this, is_taken| if is_taken { run(this) } else { Flow::NEXT })
    }
}
