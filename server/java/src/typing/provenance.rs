//! Where the values of a body are from, and the crossings of those that come in from unseen code.

use devirt_model::{Cause, Crossed, Name, Powers, Span, Value};

use super::Typer;
use super::carriers::Parts;
use crate::frameworks::crossings::{CONSTRUCTING, MOCKING, named_classes};
use crate::lookup::supertypes::erase;
use crate::types::Type;

/// How many variables and carriers are looked behind for where a value is from.
const MAX_STEPS: usize = 64;

/// Where a carrier is from.
#[derive(Clone, Copy)]
pub enum Provenance {
    OfItsParts,
    /// A string literal that is an argument or may be a name, by where it is in the body.
    Text(Span),
    /// The result of `getClass()`.
    ClassOfObject,
    /// A class that a literal names.
    Literal,
    Library {
        owner: Type,
        /// It may be of a subclass that no source declares.
        supplies: Option<Supply>,
    },
}

#[derive(Clone, Copy)]
pub struct Supply {
    pub powers: Powers,
    pub callee: Name,
    pub span: Span,
}

impl<'a> Typer<'a> {
    /// Notes that a value is taken as a type, which is how an object comes in.
    pub(super) fn receive(&mut self, value: Value, of: Type) {
        let Some(Supply { powers, callee, span }) = self.supply_of(value) else { return };
        let at = (Cause::ReturnedBy(callee), span);
        for class in named_classes(self.db, of) {
            self.raise(Crossed::Type(class), powers, at);
            if powers.direct != MOCKING.direct {
                self.raise(Crossed::Object(Value::Within(class)), CONSTRUCTING, at);
            }
        }
    }

    /// Notes that a value leaves the body as a type. If that is any object, other bodies tell what has come in.
    pub(super) fn pass_on(&mut self, value: Value, of: Type) {
        if let Some(Supply { powers, callee, span }) = self.supply_of(value)
            && erase(self.db, of) == self.core.object
        {
            self.raise(Crossed::Incoming(value), powers, (Cause::ReturnedBy(callee), span));
        }
    }

    /// A lambda returns a value as any object. Its callers are not followed, so any class may have come in.
    pub(super) fn pass_out_of_sight(&mut self, value: Value) {
        if let Some(Supply { powers, callee, span }) = self.supply_of(value) {
            self.raise(Crossed::Object(Value::Unknown), Powers::only(powers.direct), (Cause::ReturnedBy(callee), span));
        }
    }

    pub(super) fn supply_of(&self, value: Value) -> Option<Supply> {
        if !self.has_supplies {
            return None;
        }
        if let Provenance::Library { supplies, .. } = self.provenance_of(value) { supplies } else { None }
    }

    /// That of the nearest carriers behind a value. Unseen code outranks the rest, and a literal must be alone.
    pub(super) fn provenance_of(&self, value: Value) -> Provenance {
        let (body, mut pending, mut visited) = (&self.typed.body, Parts::from_slice(&[value]), 0);
        let (mut found, mut has_others) = (Provenance::OfItsParts, false);
        while let Some(&each) = pending.get(visited).filter(|_| visited < MAX_STEPS) {
            visited += 1;
            let behind = match each {
                Value::Local(index) if let Some(local) = body.locals.get(index as usize) => {
                    has_others |= local.parameter.is_some();
                    &local.sources[..]
                }
                Value::Carrier(index) if let Some(&provenance) = self.provenances.get(index as usize) => {
                    match provenance {
                        Provenance::Library { supplies: Some(_), .. } => return provenance,
                        Provenance::OfItsParts => body.carriers[index as usize].parts.get(..1).unwrap_or_default(),
                        _ => {
                            found = provenance;
                            &[]
                        }
                    }
                }
                _ => {
                    has_others = true;
                    &[]
                }
            };
            for &value in behind {
                if !pending.contains(&value) {
                    pending.push(value);
                }
            }
        }
        if has_others && matches!(found, Provenance::Literal) { Provenance::OfItsParts } else { found }
    }

    pub(super) fn text_of(&self, value: Value) -> Option<&'a str> {
        let Value::Carrier(index) = value else { return None };
        let &Provenance::Text(span) = self.provenances.get(index as usize)? else { return None };
        Some(self.source.text().get(span.range())?.trim_matches('"'))
    }
}
