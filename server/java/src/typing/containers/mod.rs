//! Lowers the uses of containers to the model's operations.
//!
//! The typer takes notes of what each node means, and a second pass then reads the tree from the top. A container that
//! comes up in a place which that pass does not describe escapes. So a use that is overlooked loses the trail.

mod calls;
mod lowering;

use devirt_model::{Container, Local, MethodId, Name, Span, Value};

use super::names::Slot;
use super::overloads::Chosen;
use super::{Operand, Typer};
use crate::frameworks::containers::{is_container, is_followed};
use crate::hierarchy::variables::declared_type;
use crate::lookup::members::Signature;
use crate::syntax::tree::Node;
use crate::types::Type;

/// Each by its place in the body. Only a body with a container is read a second time.
#[derive(Default)]
pub struct Notes {
    pub list: Vec<(Span, Note)>,
    is_wanted: bool,
    has_container: bool,
}

impl Notes {
    /// By default none are taken, and no container is followed.
    pub fn wanted() -> Self {
        Self { is_wanted: true, ..Self::default() }
    }
}

#[derive(Clone, Copy)]
pub enum Note {
    /// Of an expression.
    Value(Value),
    /// The local that this name declares, and whether it is a container.
    Declared(u32, bool),
    /// The variable that this name means.
    Named(Container),
    /// At the name of a method or of a constructor.
    Called(Called),
}

#[derive(Clone, Copy)]
pub struct Called {
    method: MethodId,
    signature: Signature,
    /// Into the body's calls.
    index: Option<u32>,
    is_spread: bool,
}

impl Typer<'_> {
    fn note(&mut self, span: Span, note: Note) {
        if self.notes.is_wanted {
            self.notes.list.push((span, note));
        }
    }

    pub(super) fn note_value(&mut self, node: Node, value: Value) {
        if self.notes.is_wanted && value != Value::Unknown {
            self.note(self.span(node), Note::Value(value));
        }
    }

    pub(super) fn note_declared(&mut self, span: Span, local: u32, of: Type) {
        let is_followed = self.note_type(of);
        self.note(span, Note::Declared(local, is_followed));
    }

    /// Tells whether the type is that of a container which is followed.
    pub(super) fn note_type(&mut self, of: Type) -> bool {
        let is_followed = self.notes.is_wanted && is_followed(self.db, of);
        self.notes.has_container |= is_followed;
        is_followed
    }

    /// A field counts by its declaration, whatever its type is as a member of its receiver.
    pub(super) fn note_slot(&mut self, node: Node, slot: &Slot) {
        match *slot {
            _ if !self.notes.is_wanted => {}
            Slot::Local(_, Some(local)) => {
                self.note(self.span(node), Note::Named(Container::Local(local)));
            }
            Slot::Field(field) if is_container(self.db, field.declared) => {
                if let Some(variable) = field.variable
                    && self.note_type(declared_type(self.db, variable))
                {
                    self.note(self.span(node), Note::Named(Container::Variable(variable)));
                }
            }
            Slot::Field(field) if field.declared.is_unresolved() => self.note_unresolved(field.name),
            _ => {}
        }
    }

    pub(super) fn note_unresolved(&mut self, name: Name) {
        if self.notes.is_wanted {
            self.typed.body.containers.unresolved.push(name);
        }
    }

    pub(super) fn note_call(&mut self, span: Span, chosen: &Chosen, index: Option<u32>) {
        let Some(method) = chosen.candidate.method.filter(|_| self.notes.is_wanted) else { return };
        let (signature, is_spread) = (chosen.candidate.signature, chosen.is_spread);
        self.note_type(signature.result);
        if !method.class.is_library(self.db) {
            signature.parameters.into_iter().for_each(|parameter| _ = self.note_type(parameter));
        }
        self.note(span, Note::Called(Called { method, signature, index, is_spread }));
    }

    /// Any element of a container. It has a local of its own, so that it can be said to be taken from there.
    pub(super) fn any_element(&mut self, container: Operand, of: Type) -> Value {
        let value = self.any_value(of);
        let Value::Within(class) = value else { return value };
        if !is_followed(self.db, container.of) {
            return value;
        }
        self.notes.has_container = true;
        self.typed.body.locals.push(Local { declared: Some(class), sources: [value].into(), ..Local::default() });
        Value::Local(self.typed.body.locals.len() as u32 - 1)
    }
}
