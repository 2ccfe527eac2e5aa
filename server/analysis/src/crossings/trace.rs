//! The search from a crossing back to the classes that can arrive there, through helpers, fields and containers.
//!
//! Where the budget is spent, any class may arrive.

use std::collections::VecDeque;

use devirt_model::{BodyId, Db, File, Value};
use rustc_hash::FxHashSet;

use super::Subject;
use super::steps::{Next, NodeId, Question, Steps, steps};

/// How many values the search from one crossing may visit.
const BUDGET: usize = 2000;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Reached {
    pub(super) subject: Subject,
    /// The test that it passes through on its way.
    pub(super) test: Option<File>,
}

pub(super) fn trace(db: &dyn Db, file: File, body: Option<BodyId>, value: Value, question: Question) -> Vec<Reached> {
    let (mut tracer, language) = (Tracer::default(), file.language(db));
    tracer.take(&Steps::first(db, language, body, value, question), None);
    let mut visited = 0;
    while let Some(Next { node, test }) = tracer.pending.pop_front() {
        visited += 1;
        if visited <= BUDGET {
            tracer.take(steps(db, node), test);
        } else {
            tracer.take(&Steps::lost(db, language, node), test);
        }
    }
    tracer.reached
}

#[derive(Default)]
struct Tracer {
    /// Shipped code comes first, so that tests do not spend its budget.
    pending: VecDeque<Next>,
    /// Each with whether a test was on the way.
    seen: FxHashSet<(NodeId, bool)>,
    subjects: FxHashSet<(Subject, bool)>,
    reached: Vec<Reached>,
}

impl Tracer {
    fn take(&mut self, steps: &Steps, test: Option<File>) {
        for &subject in &steps.reached {
            if is_new(&mut self.subjects, subject, test) {
                self.reached.push(Reached { subject, test });
            }
        }
        for next in &steps.next {
            let next = Next { node: next.node, test: test.or(next.test) };
            if is_new(&mut self.seen, next.node, next.test) {
                let at = match next.test {
                    Some(_) => self.pending.len(),
                    None => self.pending.partition_point(|each| each.test.is_none()),
                };
                self.pending.insert(at, next);
            }
        }
    }
}

/// What shipped code has come to is not new by way of a test.
fn is_new<T: Copy + Eq + std::hash::Hash>(seen: &mut FxHashSet<(T, bool)>, item: T, test: Option<File>) -> bool {
    !seen.contains(&(item, false)) && seen.insert((item, test.is_some()))
}
