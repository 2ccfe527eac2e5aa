//! The second pass: calls of the project's methods, and of those that the table describes.

use devirt_model::{Container, Operation, Part, Value};

use super::Called;
use super::lowering::Lowering;
use crate::frameworks::containers::{Description, Outcome, Role, describe, is_container, is_followed, is_setting};
use crate::outline::Flags;
use crate::syntax::tree::{Kind, Node};
use crate::types::Type;

/// The parts of a call or a creation.
struct Written<'a> {
    /// What the typer's note is at.
    name: Node<'a>,
    receiver: Option<Node<'a>>,
    arguments: Vec<Node<'a>>,
}

impl<'a> Written<'a> {
    fn of(node: Node<'a>) -> Option<Self> {
        let name = match node.kind() {
            Kind::Call => node.children_of(Kind::Identifier).last(),
            Kind::Creation => node.types().next(),
            Kind::ConstructorCall => node.children().filter(|it| matches!(it.kind(), Kind::This | Kind::Super)).last(),
            _ => None,
        }?;
        let receiver = node.first().filter(|&first| first != name);
        Some(Self { name, receiver, arguments: node.inside(Kind::Arguments).collect() })
    }
}

/// What the arguments of a described call have given so far.
struct Effects {
    subject: Container,
    destination: Option<Container>,
}

impl Lowering<'_> {
    pub(super) fn call(&mut self, node: Node) -> Option<Container> {
        let found = Written::of(node).and_then(|written| Some((self.called(written.name)?, written)));
        let Some((called, written)) = found else { return self.unseen(node) };
        if !called.method.class.is_library(self.db) {
            node.children_of(Kind::ClassBody).for_each(|body| self.visit(body));
            return self.call_in_project(called, &written);
        }
        let is_subclassed = node.kind() == Kind::ConstructorCall || node.child(Kind::ClassBody).is_some();
        match describe(self.db, called.method, &called.signature).filter(|_| !is_subclassed) {
            Some(description) if description.gives != Some(Outcome::Entries) => {
                self.described(called, description, &written)
            }
            _ => self.unseen(node),
        }
    }

    /// Only an array has a `clone` that the typer takes no note of.
    fn unseen(&mut self, node: Node) -> Option<Container> {
        if let Some(Written { name, receiver: Some(array), arguments }) = Written::of(node)
            && name.text() == "clone"
            && arguments.is_empty()
            && self.called(name).is_none()
        {
            let source = self.lower(array)?;
            return Some(self.copy_of(source));
        }
        node.children().for_each(|child| self.visit(child));
        None
    }

    pub(super) fn gives_entries(&self, node: Node) -> bool {
        let called = Written::of(node).and_then(|written| self.called(written.name));
        let description = called.and_then(|called| describe(self.db, called.method, &called.signature));
        description.is_some_and(|description| description.gives == Some(Outcome::Entries))
    }

    /// The map.
    pub(super) fn call_giving_entries(&mut self, node: Node) -> Container {
        Written::of(node).and_then(|written| written.receiver).map_or(Container::Unknown, |map| self.source(map))
    }

    fn call_in_project(&mut self, called: Called, written: &Written) -> Option<Container> {
        written.receiver.into_iter().for_each(|receiver| self.visit(receiver));
        let parameters = called.signature.parameters;
        let fixed = (parameters.len() - usize::from(called.is_spread)).min(written.arguments.len());
        let db = self.db;
        let target = |position: usize| {
            let call = called.index.filter(|_| parameters.get(position).is_some_and(|&of| is_followed(db, of)))?;
            Some(Container::Argument { call, position: position as u32 })
        };
        for (position, &argument) in written.arguments[..fixed].iter().enumerate() {
            self.assign(argument, target(position));
        }
        let array = target(fixed).filter(|_| called.is_spread).map(|target| {
            let array = self.containers.fresh(Container::Made);
            self.containers.assign(array, target);
            array
        });
        for &argument in &written.arguments[fixed..] {
            self.put(argument, array.unwrap_or(Container::Unknown).part(Part::Element));
        }
        let call = called.index.filter(|_| is_followed(db, called.signature.result))?;
        Some(self.containers.alias(Container::Result(call)))
    }

    fn described(&mut self, called: Called, description: &Description, written: &Written) -> Option<Container> {
        let has_receiver = !called.signature.flags.intersects(Flags::STATIC | Flags::CONSTRUCTOR);
        let subject = match written.receiver {
            Some(receiver) if has_receiver => self.source(receiver),
            receiver => {
                receiver.into_iter().for_each(|receiver| self.visit(receiver));
                let is_made = !has_receiver && !description.has_subject();
                if is_made { self.containers.fresh(Container::Made) } else { Container::Unknown }
            }
        };
        let mut effects = Effects { subject, destination: None };
        for (position, &argument) in written.arguments.iter().enumerate() {
            let parameters = called.signature.parameters;
            let parameter = parameters.get(position).copied().filter(|_| !called.is_spread).unwrap_or_default();
            let role = match (description.role_at(position), parameter) {
                (Role::Elements, Type::Array(_)) => Role::Contents,
                (Role::Backing, Type::Array(_)) => Role::Subject,
                (Role::Contents | Role::Destination, _) if is_setting(self.db, parameter) => Role::Other,
                (role, _) => role,
            };
            self.argument(called, role, argument, has_receiver, &mut effects);
        }
        self.outcome(called, description.gives?, &effects)
    }

    fn argument(&mut self, called: Called, role: Role, argument: Node, has_receiver: bool, effects: &mut Effects) {
        let subject = effects.subject;
        let (keys, elements) = (subject.part(Part::Key), subject.part(Part::Element));
        match role {
            Role::Element | Role::Elements | Role::Backing => self.put(argument, elements),
            Role::Key => self.put(argument, keys),
            Role::Subject => effects.subject = self.source(argument),
            Role::Other | Role::Contents => {
                let source = self.lower(argument);
                if role == Role::Contents {
                    self.containers.copy_all(source.unwrap_or(Container::Unknown), subject);
                }
                if let Some(container) = source.filter(|_| has_receiver) {
                    self.containers.operations.push(Operation::Lend { container, to: subject });
                }
            }
            Role::Destination => {
                let destination = self.source(argument);
                self.containers.copy(elements, destination.part(Part::Element));
                effects.destination = Some(destination);
            }
            Role::Fallback => {
                let fallback = self.containers.fresh(Container::Made).part(Part::Element);
                let is_null = self.value(argument) == Value::Null;
                self.put(argument, fallback);
                if let Some(call) = called.index.filter(|_| !is_null && subject != Container::Unknown) {
                    self.containers.take(Value::Result(call), fallback);
                }
            }
            Role::Visitor => self.visitor(argument, &[elements]),
            Role::Entries => self.visitor(argument, &[keys, elements]),
            Role::Maker => {
                self.visit(argument);
                let result = argument.last().filter(|_| argument.kind() == Kind::Lambda);
                let value = result.map_or(Value::Unknown, |result| self.value(result));
                self.containers.put(value, elements, self.span(argument));
            }
        }
    }

    fn outcome(&mut self, called: Called, outcome: Outcome, effects: &Effects) -> Option<Container> {
        let subject = Some(effects.subject).filter(|&subject| subject != Container::Unknown);
        match outcome {
            Outcome::Element | Outcome::Key => {
                let part = if outcome == Outcome::Key { Part::Key } else { Part::Element };
                let gives_object = !called.signature.result.is_primitive() && called.signature.result != Type::Void;
                let call = called.index.filter(|_| gives_object)?;
                self.containers.take(Value::Result(call), subject?.part(part));
                None
            }
            Outcome::Same | Outcome::Entries => subject,
            Outcome::Copy => Some(self.copy_of(subject?)),
            // One that is of a class of its own may give the map back.
            Outcome::Keys if !is_container(self.db, called.signature.result) => {
                self.containers.escape(subject?);
                None
            }
            Outcome::Keys => {
                let (map, keys) = (subject?, self.containers.fresh(Container::Made));
                self.containers.copy(map.part(Part::Key), keys.part(Part::Element));
                Some(keys)
            }
            Outcome::Destination => {
                let copy = if subject.is_some() { self.copy_of(effects.subject) } else { Container::Unknown };
                let result = self.containers.alias(copy);
                self.containers.assign(effects.destination.unwrap_or(Container::Unknown), result);
                Some(result)
            }
        }
    }

    fn copy_of(&mut self, source: Container) -> Container {
        let copy = self.containers.fresh(Container::Made);
        self.containers.copy_all(source, copy);
        copy
    }
}
