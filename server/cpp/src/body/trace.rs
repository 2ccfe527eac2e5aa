//! The details of a body that only rewrites and rare questions need.

use devirt_model::{Span, VariableId};

use crate::item::{ClassRef, FunctionRef};
use crate::resolve::Demands;
use crate::ty::Ty;

#[derive(Default)]
pub struct Trace {
    /// The functions that it surely calls without dispatch.
    pub callees: Vec<FunctionRef>,
    pub demands: Demands,
    /// Unseen code has been given the address of an untyped pointer.
    pub has_lent_address: bool,
    /// The calls of methods of a library whose header is not there, each with the receiver's class if that is ours.
    pub foreign_calls: Vec<(Span, Option<ClassRef>)>,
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
    /// Of the expression as it is written: for `->`, that of a smart pointer.
    pub class: Option<ClassRef>,
}
