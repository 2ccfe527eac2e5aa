//! Inference variables and their bounds, after chapter 18 of the language specification.
//!
//! An equality binds a variable at once, as in unification. Every change is logged, so that trying an overload can
//! be undone.

use smallvec::SmallVec;

use super::Typer;
use crate::lookup::supertypes::as_supertype;
use crate::types::{Type, Types};

/// How many steps of subtyping one body may take. Past that, what is still to be inferred is unknown.
const FUEL: u32 = 2_000_000;

pub struct Inference {
    variables: Vec<Variable>,
    log: Vec<(u32, Change)>,
    pub fuel: u32,
    pub depth: u32,
    /// An answer was `true` only because a type is unresolved.
    pub has_guessed: bool,
    /// A raw type was taken for a parameterized one.
    pub is_unchecked: bool,
}

impl Default for Inference {
    fn default() -> Self {
        Self { variables: Vec::new(), log: Vec::new(), fuel: FUEL, depth: 0, has_guessed: false, is_unchecked: false }
    }
}

#[derive(Default)]
struct Variable {
    value: Option<Type>,
    lower: SmallVec<[Type; 2]>,
    upper: SmallVec<[Type; 2]>,
    is_being_solved: bool,
}

enum Change {
    Value,
    Lower,
    Upper,
}

#[derive(Clone, Copy)]
pub struct Mark {
    variables: usize,
    log: usize,
}

impl Inference {
    pub fn fresh(&mut self) -> Type {
        self.variables.push(Variable::default());
        Type::Inferred(self.variables.len() as u32 - 1)
    }

    pub fn mark(&self) -> Mark {
        Mark { variables: self.variables.len(), log: self.log.len() }
    }

    pub fn undo(&mut self, mark: Mark) {
        for (index, change) in self.log.drain(mark.log..).rev() {
            let variable = &mut self.variables[index as usize];
            match change {
                Change::Value => variable.value = None,
                Change::Lower => _ = variable.lower.pop(),
                Change::Upper => _ = variable.upper.pop(),
            }
        }
        self.variables.truncate(mark.variables);
    }

    /// Follows a variable to its value, but leaves alone those inside a type.
    pub fn shallow(&self, mut subject: Type) -> Type {
        while let Type::Inferred(index) = subject {
            match self.variables.get(index as usize) {
                Some(Variable { value: None, .. }) => break,
                variable => subject = variable.and_then(|variable| variable.value).unwrap_or_default(),
            }
        }
        subject
    }

    /// Puts in the values of all variables that have one.
    pub fn deep(&self, subject: Type) -> Type {
        match self.shallow(subject) {
            subject if subject.has_inferred() => subject.map_parts(|part| self.deep(part)),
            subject => subject,
        }
    }

    /// Whether each variable in a type has a type below it, so that solving it now loses nothing.
    pub fn is_grounded(&self, subject: Type) -> bool {
        match self.shallow(subject) {
            Type::Inferred(index) => {
                self.variables[index as usize].lower.iter().any(|&each| !self.deep(each).has_inferred())
            }
            subject => !subject.has_inferred() || subject.parts().into_iter().all(|part| self.is_grounded(part)),
        }
    }

    pub fn bounds(&self, index: u32) -> impl Iterator<Item = Type> {
        let variable = &self.variables[index as usize];
        variable.lower.iter().chain(&variable.upper).map(|&bound| self.shallow(bound))
    }

    fn set(&mut self, index: u32, value: Type) {
        self.variables[index as usize].value = Some(value);
        self.log.push((index, Change::Value));
    }
}

fn occurs(variable: Type, within: Type) -> bool {
    within == variable || within.has_inferred() && within.parts().into_iter().any(|part| occurs(variable, part))
}

impl Typer<'_> {
    /// Keeps the bounds that `check` adds only if it holds.
    pub(super) fn attempt(&mut self, check: impl FnOnce(&mut Self) -> bool) -> bool {
        let mark = self.inference.mark();
        let holds = check(self);
        if !holds {
            self.inference.undo(mark);
        }
        holds
    }

    pub(super) fn bind(&mut self, index: u32, value: Type) -> bool {
        let value = self.inference.deep(value);
        if occurs(Type::Inferred(index), value) {
            return value == Type::Inferred(index);
        }
        self.inference.set(index, value);
        let Variable { lower, upper, .. } = &self.inference.variables[index as usize];
        let (lower, upper) = (lower.clone(), upper.clone());
        lower.into_iter().all(|lower| self.is_subtype(lower, value))
            && upper.into_iter().all(|upper| self.is_subtype(value, upper))
    }

    pub(super) fn add_lower_bound(&mut self, index: u32, bound: Type) -> bool {
        let variable = &mut self.inference.variables[index as usize];
        if let Some(value) = variable.value {
            return self.is_subtype(bound, value);
        }
        if variable.lower.contains(&bound) {
            return true;
        }
        variable.lower.push(bound);
        let upper = variable.upper.clone();
        self.inference.log.push((index, Change::Lower));
        upper.into_iter().all(|upper| self.is_subtype(bound, upper))
    }

    pub(super) fn add_upper_bound(&mut self, index: u32, bound: Type) -> bool {
        let variable = &mut self.inference.variables[index as usize];
        if variable.upper.contains(&bound) {
            return true;
        }
        let (lower, others) = (variable.lower.clone(), variable.upper.clone());
        variable.upper.push(bound);
        self.inference.log.push((index, Change::Upper));
        lower.into_iter().all(|lower| self.is_subtype(lower, bound))
            && others
                .into_iter()
                .all(|other| self.agree_on_arguments(bound, other) && self.agree_on_arguments(other, bound))
    }

    /// What is below both `Collection<T>` and `List<String>` makes `T` a `String`.
    fn agree_on_arguments(&mut self, one: Type, other: Type) -> bool {
        let (Type::Class(..), Type::Class(class, arguments)) = (one, other) else { return true };
        if arguments.is_empty() || !one.has_inferred() && !other.has_inferred() {
            return true;
        }
        let own = as_supertype(self.db, one, class).map_or(Types::EMPTY, Type::arguments);
        own.into_iter()
            .zip(arguments)
            .all(|(own, other)| own.is_wildcard() || other.is_wildcard() || self.is_same(own, other))
    }

    /// Gives every variable in a type a value.
    pub(super) fn solve(&mut self, subject: Type) -> Type {
        match self.inference.shallow(subject) {
            Type::Inferred(index) => self.solve_variable(index),
            subject if subject.has_inferred() => subject.map_parts(|part| self.solve(part)),
            subject => subject,
        }
    }

    fn solve_variable(&mut self, index: u32) -> Type {
        const MAX_DEPTH: u32 = 64;
        let variable = &mut self.inference.variables[index as usize];
        // `T extends Comparable<T>`, with nothing else known of it.
        if variable.is_being_solved {
            return Type::ANY;
        }
        if self.inference.fuel == 0 || self.inference.depth > MAX_DEPTH {
            return Type::Unknown;
        }
        variable.is_being_solved = true;
        self.inference.depth += 1;
        let lower = self.solved_bounds(index, |variable| &variable.lower);
        let candidate = match lower.is_empty() {
            false => self.least_upper_bound(&lower),
            true => {
                let upper = self.solved_bounds(index, |variable| &variable.upper);
                self.greatest_lower_bound(&upper)
            }
        };
        self.inference.depth -= 1;
        self.inference.variables[index as usize].is_being_solved = false;
        if self.inference.variables[index as usize].value.is_none()
            && !self.attempt(|typer| typer.bind(index, candidate))
        {
            self.inference.set(index, candidate);
        }
        self.solve(Type::Inferred(index))
    }

    /// A bound that is itself a variable has passed on its own bounds already, and counts only if it is grounded.
    fn solved_bounds(&mut self, index: u32, side: fn(&Variable) -> &SmallVec<[Type; 2]>) -> SmallVec<[Type; 2]> {
        let bounds = side(&self.inference.variables[index as usize]).clone();
        let is_proper = |typer: &Self, bound| !typer.inference.deep(bound).has_inferred();
        let has_proper = bounds.iter().any(|&bound| is_proper(self, bound));
        let mut solved = SmallVec::new();
        for bound in bounds {
            let counts = match self.inference.shallow(bound) {
                Type::Inferred(_) => !has_proper && self.inference.is_grounded(bound),
                bound => !has_proper || !occurs(Type::Inferred(index), self.inference.deep(bound)),
            };
            solved.extend(counts.then(|| self.solve(bound)).filter(|solved| !solved.is_wildcard()));
        }
        solved
    }
}
