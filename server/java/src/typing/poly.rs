//! Expressions whose type depends on where they stand: generic calls, diamonds, lambdas, and choices among them.
//!
//! Such an expression is first prepared, which does all that can be done without a target. The call that takes it
//! as an argument then joins its inference variables and its waiting lambdas to its own. So each is typed once.

use devirt_model::Value;

use super::functions::{Function, Readiness};
use super::subtyping::Conversion;
use super::{Operand, Typer};
use crate::lookup::supertypes::capture;
use crate::syntax::tree::{Kind, Node};
use crate::types::{Primitive, Type};

pub struct Prepared<'a> {
    pub form: Form<'a>,
    pub value: Value,
}

pub enum Form<'a> {
    Standalone(Type),
    /// A generic call or a diamond. `call` is its index among the facts.
    Pending {
        result: Type,
        waiting: Vec<Waiting<'a>>,
        call: Option<u32>,
    },
    Function(Box<Function<'a>>),
    /// The results of a conditional or of a switch.
    Choice(Vec<Prepared<'a>>),
}

/// A lambda or a method reference whose target may still have variables.
pub struct Waiting<'a> {
    pub function: Box<Function<'a>>,
    pub target: Type,
}

impl From<Operand> for Prepared<'_> {
    fn from(Operand { of, value }: Operand) -> Self {
        Self { form: Form::Standalone(of), value }
    }
}

impl Prepared<'_> {
    pub fn of_type(of: Type) -> Self {
        Operand { of, value: Value::Unknown }.into()
    }

    pub fn standalone(&self) -> Option<Type> {
        if let Form::Standalone(of) = self.form { Some(of) } else { None }
    }
}

impl<'a> Typer<'a> {
    /// Types an expression that stands alone, such as a receiver.
    pub(super) fn expression(&mut self, node: Node<'a>) -> Operand {
        self.expression_for(node, None)
    }

    pub(super) fn expression_for(&mut self, node: Node<'a>, target: Option<Type>) -> Operand {
        self.settled(target, |typer| match node.kind() {
            Kind::ArrayInitializer => typer.array_initializer(node, target.unwrap_or_default()).into(),
            _ => typer.prepare(node),
        })
    }

    /// Completes what `prepare` gives, and drops its inference variables.
    pub(super) fn settled(&mut self, target: Option<Type>, prepare: impl FnOnce(&mut Self) -> Prepared<'a>) -> Operand {
        let mark = self.inference.mark();
        let prepared = prepare(self);
        let operand = Operand { value: prepared.value, of: self.complete(prepared, target) };
        self.inference.undo(mark);
        self.receive(operand.value, operand.of);
        target.into_iter().for_each(|target| self.receive(operand.value, target));
        operand
    }

    pub(super) fn complete(&mut self, prepared: Prepared<'a>, target: Option<Type>) -> Type {
        match prepared.form {
            Form::Standalone(of) => of,
            Form::Pending { result, waiting, call } => {
                if let Some(target) = target {
                    self.attempt(|typer| typer.converts(result, target, Conversion::Loose));
                }
                self.type_waiting(waiting);
                let result = self.solve(result);
                let class = self.erased_class(result);
                if let Some(call) = call.and_then(|index| self.typed.body.calls.get_mut(index as usize)) {
                    call.result = class;
                }
                capture(result)
            }
            Form::Function(function) => {
                self.type_waiting(vec![Waiting { function, target: target.unwrap_or_default() }]);
                target.unwrap_or_default()
            }
            Form::Choice(options) => {
                let types = Vec::from_iter(options.into_iter().map(|option| self.complete(option, target)));
                target.unwrap_or_else(|| self.common_type(&types))
            }
        }
    }

    /// Bounds an argument or a lambda's result by its target, and adds its lambdas to `waiting`.
    pub(super) fn pass(&mut self, prepared: Prepared<'a>, target: Type, waiting: &mut Vec<Waiting<'a>>) {
        match prepared.form {
            Form::Standalone(_) if !target.has_inferred() && target.parts().is_empty() => {}
            Form::Standalone(of) => self.pass_type(of, target),
            Form::Pending { result, waiting: more, .. } => {
                let was_unchecked = self.inference.is_unchecked;
                self.pass_type(result, target);
                self.inference.is_unchecked &= was_unchecked || self.inference.shallow(result).class().is_some();
                waiting.extend(more);
            }
            Form::Function(function) => waiting.push(Waiting { function, target }),
            Form::Choice(options) => options.into_iter().for_each(|option| self.pass(option, target, waiting)),
        }
    }

    /// In code that compiles this fails only where we are wrong, and then what depends on it is unknown.
    pub(super) fn pass_type(&mut self, of: Type, target: Type) {
        if !self.attempt(|typer| typer.converts(of, target, Conversion::Loose)) {
            self.is_subtype(Type::Unknown, target);
        }
    }

    /// Types those of the waiting lambdas that need no target, since an outer call's overload can depend on them.
    pub(super) fn type_explicit(&mut self, waiting: &mut Vec<Waiting<'a>>) {
        for each in std::mem::take(waiting) {
            match self.readiness(&each) {
                Readiness::Explicit => self.type_function(*each.function, each.target, waiting),
                _ => waiting.push(each),
            }
        }
    }

    /// Types the lambdas, first those whose parameters are known, since their results may tell those of the others.
    pub(super) fn type_waiting(&mut self, mut waiting: Vec<Waiting<'a>>) {
        const MAX_LOOKAHEAD: usize = 8;
        while !waiting.is_empty() {
            let readiness = waiting.iter().take(MAX_LOOKAHEAD).map(|each| self.readiness(each));
            let next = readiness.enumerate().min_by_key(|&(_, readiness)| readiness).map_or(0, |(index, _)| index);
            let Waiting { function, target } = waiting.remove(next);
            let mut more = Vec::new();
            self.type_function(*function, target, &mut more);
            waiting.splice(next..next, more);
        }
    }

    /// The type of a conditional or a switch that has no target.
    pub(super) fn common_type(&mut self, types: &[Type]) -> Type {
        let Some(&first) = types.first() else { return Type::Unknown };
        if types.iter().all(|&each| each == first) {
            return first;
        }
        match types.iter().map(|&each| self.unboxed(each)).collect::<Option<Vec<_>>>() {
            Some(all) if all.iter().all(|&each| each == all[0]) => Type::Primitive(all[0]),
            Some(all) if all.iter().all(|each| matches!(each, Primitive::Byte | Primitive::Short)) => {
                Type::Primitive(Primitive::Short)
            }
            Some(all) if !all.contains(&Primitive::Boolean) => self.promoted(types),
            _ => capture(self.least_upper_bound(types)),
        }
    }
}
