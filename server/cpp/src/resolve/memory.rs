//! What a resolver remembers, so that the bodies of a file ask each question once.
//!
//! A remembered answer is charged the work that it took, and is not used where that would pass a limit. So no answer
//! depends on what was asked before, and a body has the same facts alone as among the others of its file.

use std::cell::RefCell;
use std::hash::Hash;
use std::rc::Rc;

use devirt_model::{File, Name};
use rustc_hash::FxHashMap;

use super::overloads::Overloading;
use super::types::Types;
use super::{Candidate, Enclosing, Found, MAX_DEPTH, MAX_STEPS, Resolver, Signature, Stratum, Want};
use crate::item::{ClassRef, FunctionRef, VariableRef};
use crate::ty::Ty;

#[derive(Default)]
pub(super) struct Memory {
    pub members: Answers<(ClassRef, Name, Want), Found>,
    /// From a file and a namespace.
    pub unqualified: Answers<(File, Name, Name, Want), Found>,
    pub qualified: Answers<(File, Name, Name, Want), Found>,
    pub enclosings: Answers<ClassRef, Enclosing>,
    pub instances: Answers<(ClassRef, Types, File), Ty>,
    pub signatures: Answers<FunctionRef, Signature>,
    pub variable_types: Answers<VariableRef, Ty>,
    pub overloads: Answers<Overloading, Rc<[Candidate]>>,
}

/// An answer without a cost was to an outermost question, whose parts each had the whole budget.
pub(super) struct Answers<Question, Answer>(RefCell<FxHashMap<Question, (Answer, Option<Cost>)>>);

impl<Question, Answer> Default for Answers<Question, Answer> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

#[derive(Clone, Copy)]
struct Cost {
    steps: u32,
    levels: u32,
}

impl Resolver<'_> {
    pub(super) fn remembered<Question: Eq + Hash, Answer: Clone>(
        &self,
        answers: &Answers<Question, Answer>,
        question: Question,
        work: impl FnOnce() -> Answer,
    ) -> Answer {
        // The resolver of a lower stratum answers one question.
        if self.stratum != Stratum::Top {
            return work();
        }
        let (depth, steps) = (self.depth.get(), self.steps.get());
        let is_within_limits = |cost: &Cost| steps + cost.steps < MAX_STEPS && depth + cost.levels < MAX_DEPTH;
        match answers.0.borrow().get(&question) {
            Some((answer, _)) if depth == 0 => return answer.clone(),
            Some((answer, Some(cost))) if is_within_limits(cost) => {
                self.steps.set(steps + cost.steps);
                self.deepest.set(self.deepest.get().max(depth + cost.levels));
                return answer.clone();
            }
            _ => {}
        }
        let (deepest_before, circles_before) = (self.deepest.replace(depth), self.circles.get());
        let answer = work();
        let deepest = self.deepest.replace(deepest_before.max(self.deepest.get()));
        let cost = (depth > 0).then(|| Cost { steps: self.steps.get() - steps, levels: deepest - depth });
        // What is found inside a circle depends on where that was entered.
        if cost.as_ref().is_none_or(|cost| is_within_limits(cost) && self.circles.get() == circles_before) {
            answers.0.borrow_mut().insert(question, (answer.clone(), cost));
        }
        answer
    }
}
