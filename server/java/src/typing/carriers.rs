//! What arrays, a library's containers and `Class` objects hold or stand for, so that a crossing can be traced.

use devirt_model::{Carrier, CarrierKind, Insertion, Value};
use smallvec::SmallVec;

use super::poly::{Form, Prepared};
use super::provenance::Provenance;
use super::{Operand, Typer};
use crate::frameworks::crossings::can_carry;
use crate::lookup::header::header;
use crate::lookup::supertypes::{as_supertype, concrete_bounds};
use crate::outline::Flags;
use crate::types::Type;

pub type Parts = SmallVec<[Value; 2]>;

/// How deeply type arguments and bounds are looked into. Any class may be below that.
const MAX_DEPTH: u8 = 4;

impl Typer<'_> {
    pub(super) fn carrier(&mut self, own: Value, parts: Parts) -> Value {
        self.carrier_from(own, parts, Provenance::OfItsParts)
    }

    pub(super) fn carrier_from(&mut self, own: Value, parts: Parts, provenance: Provenance) -> Value {
        let kind = match provenance {
            Provenance::Text(_) => CarrierKind::Text,
            Provenance::ClassOfObject => CarrierKind::Class,
            _ => CarrierKind::Container,
        };
        self.typed.body.carriers.push(Carrier { kind, own, parts });
        self.provenances.push(provenance);
        Value::Carrier(self.provenances.len() as u32 - 1)
    }

    pub(super) fn carrier_mut(&mut self, value: Value) -> Option<&mut Carrier> {
        let Value::Carrier(index) = value else { return None };
        self.typed.body.carriers.get_mut(index as usize)
    }

    /// An element of an array or of an `Iterable`.
    pub(super) fn taken_from(&mut self, container: Operand, of: Type) -> Operand {
        let own = self.any_element(container, of);
        if !self.is_loose(of) {
            return Operand { of, value: own };
        }
        let parts = self.contents(container);
        Operand { of, value: self.carrier(own, parts) }
    }

    pub(super) fn insert(&mut self, container: Value, contents: &[Value]) {
        if matches!(container, Value::Local(_) | Value::Variable(_) | Value::Result(_) | Value::Carrier(_)) {
            let others = contents.iter().filter(|&&content| content != container);
            self.typed.body.insertions.extend(others.map(|&content| Insertion { container, content }));
        }
    }

    /// What a library's method may take out of its receiver. A project's subclass of a container is not followed.
    pub(super) fn contents(&self, container: Operand) -> Parts {
        let mut parts = self.carried(container);
        let holds_any = |of: &Type| of.arguments().iter().any(|&argument| self.is_loose(argument));
        if let Some(class) = container.of.class().filter(|class| !class.is_library(self.db)) {
            parts.retain(|part| ![container.value, Value::Within(class)].contains(part));
            let mut above = header(self.db, class)
                .supertypes
                .iter()
                .filter_map(|of| as_supertype(self.db, container.of, of.class()?));
            if above.any(|of| of.class().is_some_and(|each| can_carry(self.db, each)) && holds_any(&of)) {
                parts.push(Value::Unknown);
            }
            let own = header(self.db, class).supertypes.iter().flat_map(|of| of.arguments());
            for argument in own.filter(|argument| !argument.has_variable()) {
                self.add_classes(argument, 0, &mut parts);
            }
        }
        parts
    }

    pub(super) fn operand_of(&self, argument: &Prepared) -> Operand {
        match argument.form {
            Form::Standalone(of) => Operand { of, value: argument.value },
            Form::Pending { result, .. } => Operand { of: self.inference.deep(result), value: argument.value },
            Form::Choice(_) => Operand { of: self.core.object, value: argument.value },
            Form::Function(_) => Operand { of: Type::Null, value: Value::Null },
        }
    }

    /// All that crosses with an operand: the classes that its type names, and its value where that type leaves room.
    pub(super) fn carried(&self, Operand { of, value }: Operand) -> Parts {
        let mut parts = Parts::new();
        // The latter is a constant of a missing library.
        if of == self.core.string || (of, value) == (Type::Unknown, Value::Unknown) {
            return parts;
        }
        let is_loose = self.add_classes(of, 0, &mut parts);
        let is_sharper = match value {
            Value::Exact(class) => !class.is_library(self.db),
            Value::Local(index) => {
                let declared = self.typed.body.locals.get(index as usize).and_then(|local| local.declared);
                declared.is_some_and(|class| parts.first() == Some(&Value::Within(class)) && of.class() == declared)
            }
            _ => false,
        };
        if is_sharper {
            parts.retain(|part| Some(*part) != of.class().map(Value::Within));
        }
        if is_loose || is_sharper {
            parts.insert(0, value);
        }
        parts
    }

    /// Whether a type leaves open which classes of the project are in a value.
    pub(super) fn is_loose(&self, of: Type) -> bool {
        self.add_classes(of, 0, &mut Parts::new())
    }

    /// Also tells whether it is loose.
    fn add_classes(&self, of: Type, depth: u8, parts: &mut Parts) -> bool {
        let add_all = |types: &[Type], parts: &mut Parts| {
            let mut is_loose = false;
            for &each in types {
                is_loose |= self.add_classes(each, depth + 1, parts);
            }
            is_loose
        };
        match of {
            Type::Primitive(_) | Type::Void | Type::Null => false,
            _ if of == self.core.string => false,
            _ if of == self.core.object || depth > MAX_DEPTH => true,
            Type::Unknown | Type::Missing(_) | Type::Inferred(_) | Type::Super(_) => true,
            Type::Class(_, arguments)
                if of.class() == self.core.class.class()
                    && let [Type::Class(named, _)] = *arguments =>
            {
                if !named.is_library(self.db) {
                    parts.push(Value::Type(named));
                }
                false
            }
            Type::Class(class, arguments) => {
                let own = header(self.db, class);
                let is_final = own.flags.contains(Flags::FINAL);
                if can_carry(self.db, class) {
                    // Elsewhere than among the collections it is often a class of the project itself.
                    let is_just_container =
                        is_final || matches!(own.package.as_str(), "java.util" | "java.util.stream");
                    return add_all(&arguments, parts) || arguments.is_empty() || !is_just_container;
                }
                if !(is_final && class.is_library(self.db)) {
                    parts.push(Value::Within(class));
                }
                add_all(&arguments, parts);
                false
            }
            Type::Array(inner) | Type::Intersection(inner) | Type::Extends(inner) => {
                add_all(&inner, parts) || inner.is_empty()
            }
            Type::Variable(_) | Type::Captured(..) => add_all(&concrete_bounds(self.db, of), parts),
        }
    }

    /// Whether a value of the type is followed. An array of numbers or strings leads to no class.
    pub(super) fn is_followed(&self, of: Type) -> bool {
        match of {
            Type::Primitive(_) | Type::Void => false,
            Type::Array(element) => element[0] != self.core.string && self.is_followed(element[0]),
            _ => true,
        }
    }
}
