//! Method references: `Type::method`, `value::method` and `Type::new`.

use devirt_model::{Effects, Name, Value};

use super::calls::{Dispatch, Site};
use super::candidates::{Candidate, Candidates};
use super::functions::Descriptor;
use super::names::Qualifier;
use super::poly::Prepared;
use super::subtyping::Conversion;
use super::{Operand, Typer};
use crate::lookup::header::header;
use crate::lookup::members::Signature;
use crate::lookup::supertypes::{as_supertype, capture, erase, member_type};
use crate::outline::{Flags, TypeName};
use crate::syntax::tree::{Kind, Node};
use crate::types::Type;

pub struct Reference {
    subject: Subject,
    name: Name,
    /// The only method that it can mean, whatever its target.
    pub exact: Option<Exact>,
}

#[derive(Clone, Copy)]
enum Subject {
    Bound(Operand),
    Type(Type),
    Constructor(Type),
}

pub struct Exact {
    /// With the receiver first, if it is not bound.
    parameters: Vec<Type>,
    pub result: Type,
}

impl Exact {
    /// Not so for `List::add`, whose types depend on what it is given.
    pub fn is_typed(&self) -> bool {
        !self.result.has_variable() && !self.parameters.contains(&Type::Unknown)
    }
}

impl<'a> Typer<'a> {
    pub(super) fn reference(&mut self, node: Node<'a>) -> Reference {
        let first = node.first().unwrap_or(node);
        let name = node.last().filter(|&last| last != first && last.kind() == Kind::Identifier);
        let subject = match name {
            _ if first == node => Subject::Bound(Operand::default()),
            None => Subject::Constructor(self.written_type(first)),
            Some(_) if first.last().is_some_and(|it| it.text() == "super") => {
                Subject::Bound(self.super_of(first.first()))
            }
            Some(_) => match self.receiver(node, first) {
                Qualifier::Value(operand) => Subject::Bound(operand),
                Qualifier::Type(of) => Subject::Type(of),
                Qualifier::Package(name) => Subject::Type(Type::Missing(Name::new(&name.dotted()))),
            },
        };
        let name = name.map(Node::name).or_else(|| TypeName::of(first).simple_name()).unwrap_or_default();
        Reference { subject, name, exact: self.exact(subject, name) }
    }

    fn referable(&mut self, subject: Subject, name: Name) -> Candidates {
        match subject {
            Subject::Bound(Operand { of, .. }) | Subject::Type(of) => self.methods_of(of, name, |_| true),
            Subject::Constructor(of) => self.constructors_of(of, false, |_| true),
        }
    }

    fn exact(&mut self, subject: Subject, name: Name) -> Option<Exact> {
        let found = self.referable(subject, name);
        let [Candidate { signature, owner, .. }] = *found.list else { return None };
        if found.is_partial || signature.flags.contains(Flags::VARARGS) || !signature.variables.is_empty() {
            return None;
        }
        let is_static = signature.flags.contains(Flags::STATIC);
        // With a raw type's member the types are yet to be inferred, and so are left as they are declared.
        let is_raw = matches!(subject, Subject::Type(of) | Subject::Constructor(of) if self.is_raw(of));
        let as_member = |declared| if is_static || is_raw { declared } else { member_type(self.db, owner, declared) };
        let known =
            |declared: Type| if is_raw && declared.has_variable() { Type::Unknown } else { as_member(declared) };
        let receiver = if let (Subject::Type(of), false) = (subject, is_static) { Some(of) } else { None };
        let parameters = receiver.into_iter().chain(signature.parameters.into_iter().map(known)).collect();
        match subject {
            Subject::Constructor(of) => (!is_raw).then_some(Exact { parameters, result: of }),
            _ => Some(Exact { parameters, result: as_member(signature.result) }),
        }
    }

    fn is_raw(&self, of: Type) -> bool {
        matches!(of, Type::Class(class, arguments) if header(self.db, class).is_raw(arguments))
    }

    /// Whether some method that it may mean takes what a functional interface gives.
    pub(super) fn may_refer(&mut self, reference: &Reference, descriptor: &Descriptor) -> bool {
        let count = descriptor.parameters.len();
        if let Some(exact) = &reference.exact {
            let mut pairs = descriptor.parameters.into_iter().zip(&exact.parameters);
            return exact.parameters.len() == count
                && pairs
                    .all(|(given, &taken)| taken == Type::Unknown || self.converts(given, taken, Conversion::Loose));
        }
        let found = self.referable(reference.subject, reference.name);
        let fits = |Candidate { signature, .. }: &Candidate| match (
            reference.subject,
            signature.flags.contains(Flags::STATIC),
        ) {
            (Subject::Type(_), false) => count > 0 && signature.takes(count - 1),
            (Subject::Bound(_), true) => false,
            _ => signature.takes(count),
        };
        let is_array = matches!(reference.subject, Subject::Constructor(Type::Array(_)));
        self.inference.has_guessed |= found.is_partial && !is_array;
        if is_array { count == 1 } else { found.is_partial || found.list.iter().any(fits) }
    }

    /// Records the use of the method, and gives its result. Each argument is `supplied`.
    pub(super) fn type_reference(
        &mut self,
        node: Node<'a>,
        reference: &Reference,
        descriptor: Option<&Descriptor>,
        supplied: Value,
    ) -> Prepared<'a> {
        let (at, name) = (node.last().unwrap_or(node), reference.name);
        let Some(descriptor) = descriptor else {
            match reference.subject {
                Subject::Constructor(Type::Array(_)) => {}
                Subject::Constructor(_) => self.doubt(&name, Effects::CALL | Effects::CONSTRUCT),
                _ => self.doubt(&name, Effects::CALL),
            }
            return Prepared::of_type(Type::Unknown);
        };
        if reference.exact.is_some() {
            self.attempt(|typer| typer.may_refer(reference, descriptor));
        }
        // An exact reference needs at most its receiver's type, so variables that are still open may stay so.
        let given: Vec<Type> = match &reference.exact {
            Some(exact) if exact.is_typed() => exact.parameters.clone(),
            exact => {
                let needed = if exact.is_some() { 1 } else { usize::MAX };
                let solved = |(position, each)| if position < needed { capture(self.solve(each)) } else { each };
                descriptor.parameters.into_iter().enumerate().map(solved).collect()
            }
        };
        let arguments = |types: &[Type]| Vec::from_iter(types.iter().map(|&of| Operand { of, value: supplied }.into()));
        let explicit = self.explicit_type_arguments(node);
        let (receiver, rest) = match reference.subject {
            Subject::Constructor(of @ Type::Array(_)) => return Prepared::of_type(of),
            Subject::Constructor(of) => {
                self.typed.body.constructed.extend(of.class());
                let object = Operand { of, value: of.class().map_or(Value::Unknown, Value::Exact) };
                let form = self.construct(name, at, object, self.is_raw(of), arguments(&given)).form;
                return Prepared { form, value: object.value };
            }
            Subject::Bound(receiver) => (receiver, &given[..]),
            Subject::Type(of) => {
                let is_static = |each: &Signature| each.flags.contains(Flags::STATIC) && each.takes(given.len());
                let statics = self.methods_of(of, name, is_static);
                let has_receiver =
                    given.first().is_some_and(|&first| self.takes_receiver(of, name, first, given.len() - 1));
                if !statics.list.is_empty() && (!has_receiver || self.has_applicable(&statics, &arguments(&given))) {
                    let site = self.implied_site(name, at, Operand::default());
                    return self.invoke(site, &statics, arguments(&given), explicit);
                }
                let parameterized =
                    given.first().zip(of.class()).and_then(|(&first, class)| as_supertype(self.db, first, class));
                let of = parameterized.filter(|_| self.is_raw(of)).map_or(of, capture);
                let of = if given.first().is_some_and(|first| first.is_unresolved()) && self.is_raw(of) {
                    self.with_unknown_arguments(of)
                } else {
                    of
                };
                let value = self.carrier(self.any_value(of), [supplied].into_iter().collect());
                (Operand { of, value }, given.get(1..).unwrap_or_default())
            }
        };
        if receiver.of.element().is_some() && name.as_str() == "clone" {
            return Prepared::of_type(receiver.of);
        }
        let is_super = node.first().is_some_and(|first| first.text().rsplit('.').next() == Some("super"));
        let site = Site {
            dispatch: if is_super { Dispatch::Direct } else { Dispatch::Virtual },
            ..self.implied_site(name, at, receiver)
        };
        let candidates =
            self.methods_of(receiver.of, name, |each| !each.flags.contains(Flags::STATIC) && each.takes(rest.len()));
        self.invoke(site, &candidates, arguments(rest), explicit)
    }

    fn takes_receiver(&mut self, of: Type, name: Name, first: Type, count: usize) -> bool {
        let is_instance = |each: &Signature| !each.flags.contains(Flags::STATIC) && each.takes(count);
        !self.methods_of(of, name, is_instance).list.is_empty() && self.is_subtype(first, erase(self.db, of))
    }

    fn with_unknown_arguments(&self, raw: Type) -> Type {
        raw.class().map_or(raw, |class| Type::Class(class, header(self.db, class).parameters.map(|_| Type::Unknown)))
    }
}
