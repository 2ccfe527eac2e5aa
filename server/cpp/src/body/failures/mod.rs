//! Why an expression has no type, which an `unknown` site gives as its reason, and what is known of a call even so.

mod narrowing;

use devirt_cpp_syntax::ast::{Expression, ExpressionKind};
use devirt_model::{Failure, Name};

use super::{Purpose, Typer};
use crate::ty::{Base, Ty};

#[derive(Default)]
pub struct Failures {
    /// The first in the expression that is being typed, unless a type has come of it since.
    pub current: Option<Failure>,
    /// Of the initializers of the variables that are declared `auto`.
    deduced: Vec<(Name, Failure)>,
}

impl Typer<'_> {
    /// `self.failures.current` is that of the expression's parts.
    pub(super) fn failure_of(&self, expression: &Expression, ty: Ty) -> Option<Failure> {
        match ty.base {
            _ if self.purpose != Purpose::Facts => None,
            Base::Opaque(name, _) | Base::Dependent(name) | Base::Either(name, _) | Base::Parameter(name) => {
                Some(Failure::Type(name))
            }
            Base::Unknown | Base::Foreign(_) => self.failures.current.or_else(|| self.own_failure(expression)),
            _ => None,
        }
    }

    fn own_failure(&self, expression: &Expression) -> Option<Failure> {
        match &expression.kind {
            ExpressionKind::Name(name) => {
                let deduced = self.failures.deduced.iter().rfind(|(variable, _)| *variable == name.path.name);
                Some(deduced.map_or(Failure::TypeOf(name.path.name), |&(_, failure)| failure))
            }
            ExpressionKind::Member { name, .. } => Some(Failure::TypeOf(name.path.name)),
            ExpressionKind::Call { callee, .. } => self.own_failure(callee),
            ExpressionKind::Unary(operator, _) | ExpressionKind::Binary(operator, _) => {
                Some(Failure::TypeOf(operator.name))
            }
            _ => None,
        }
    }

    pub(super) fn fail(&mut self, failure: Failure) {
        self.failures.current.get_or_insert(failure);
    }

    /// Does nothing unless the object is of a class.
    pub(super) fn fail_to_find(&mut self, object: Ty, member: Name) {
        if let Some(class) = object.class() {
            self.fail(Failure::Member { class: class.name(self.db), member });
        }
    }

    /// The variable's type comes from the expression that was typed last.
    pub(super) fn inherit_failure(&mut self, variable: Name) {
        self.failures.deduced.extend(self.failures.current.map(|failure| (variable, failure)));
    }
}
