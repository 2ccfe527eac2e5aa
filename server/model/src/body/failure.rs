//! What kept a call from being resolved.

use std::fmt;

use crate::{Name, Span, VirtualCall};

/// What is known of a call whose callee is not.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnresolvedCall {
    /// That of its [`crate::Call`].
    pub span: Span,
    /// `None` where a pack is among them.
    pub argument_count: Option<usize>,
    pub failure: Option<Failure>,
    /// Where it is surely one of these, as among overloads that are all virtual.
    pub candidates: Vec<VirtualCall>,
    /// Whatever its callee is, the compiler binds it, as on an object that is held by value.
    pub is_bound: bool,
}

/// The first thing that failed on the way to the callee.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Failure {
    /// Of a variable or a function.
    Name(Name),
    Type(Name),
    /// The variable or the function of this name was found.
    TypeOf(Name),
    Member {
        class: Name,
        member: Name,
    },
    Overload(Name),
}

impl fmt::Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Name(name) => write!(formatter, "the name `{name}` was not resolved"),
            Self::Type(name) => write!(formatter, "the type `{name}` was not resolved"),
            Self::TypeOf(name) => write!(formatter, "the type that `{name}` gives was not worked out"),
            Self::Member { class, member } => write!(formatter, "no `{member}` that fits was found in `{class}`"),
            Self::Overload(name) => write!(formatter, "the overloads of `{name}` were not told apart"),
        }
    }
}
