//! The details of a body that only rewrites and rare questions need.

use devirt_model::{Name, Span, VariableId};

use crate::item::{ClassRef, FunctionRef};
use crate::ty::Ty;

#[derive(Default)]
pub struct Trace {
    /// The functions that it surely calls without dispatch.
    pub callees: Vec<FunctionRef>,
    /// The types that it writes with a template's arguments.
    pub instances: Vec<Ty>,
    /// The templates whose arguments it leaves to be deduced, each with a class among the values that it gives.
    pub deduced: Vec<(Name, ClassRef)>,
    /// Its virtual calls through `.`, `->` or the implicit `this`.
    pub calls: Vec<CallShape>,
    /// Where the type of a local is written, by the local's index.
    pub local_types: Vec<(u32, Span)>,
    /// The static class of all that is assigned to a local, where it is not null.
    pub local_sources: Vec<(u32, Option<ClassRef>)>,
    pub variable_sources: Vec<(VariableId, Option<ClassRef>)>,
}

/// How a virtual call is written.
pub struct CallShape {
    pub index: u32,
    pub method: FunctionRef,
    /// The type of the object.
    pub object: Ty,
    pub result: Ty,
    /// `None` for the implicit `this`.
    pub receiver: Option<Receiver>,
    pub argument_count: usize,
}

#[derive(Clone, Copy)]
pub struct Receiver {
    pub span: Span,
    pub is_arrow: bool,
    /// A raw pointer or a reference by name, which can be evaluated twice.
    pub is_simple: bool,
    /// `*` gives the object that `->` reaches.
    pub is_dereferenceable: bool,
}
