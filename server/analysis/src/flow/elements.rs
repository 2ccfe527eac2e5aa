//! The field or the local container that a receiver is taken from, for advice on how to declare it.

use devirt_model::{Body, BodyId, CallId, ClassId, Container, Contents, Db, Name, Operation, Part, Value};

use super::search::{self, Origin};
use crate::view::View;

/// How many locals may lie between a container and the receiver.
const MAX_STEPS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Element {
    body: BodyId,
    /// What is taken from the container.
    value: Value,
    /// The class that the container declares it as.
    pub(crate) declared: ClassId,
    /// A variable, or what a local of the body is declared as the owner of.
    pub(crate) container: Container,
}

impl Element {
    pub(crate) fn of_receiver(db: &dyn Db, call: CallId) -> Option<Self> {
        let facts = call.body.get(db);
        let (value, from) = taken(facts, call.get(db).receiver)?;
        let declared = match value {
            Value::Local(index) => match facts.locals[index as usize].sources[..] {
                [Value::Within(class)] => Some(class),
                _ => facts.locals[index as usize].declared,
            },
            Value::Result(index) => facts.calls[index as usize].result,
            _ => None,
        }?;
        let container = owner_of(facts, from.container).filter(|_| from.part == Part::Element)?;
        Some(Self { body: call.body, value, declared, container })
    }

    pub(crate) fn container_name(self, db: &dyn Db) -> Option<Name> {
        if let Container::Variable(id) = self.container {
            return Some(id.file.semantics(db).variable(db, id).name);
        }
        self.body.get(db).containers.operations.iter().find_map(|operation| match *operation {
            Operation::Declare { container, name, .. } if container == self.container => Some(name),
            _ => None,
        })
    }

    /// The class of every object that the container ever holds, if they are all of one.
    pub(crate) fn only_class(self, db: &dyn Db) -> Option<ClassId> {
        match search::trace(db, Some(self.body), self.value, self.declared, View::WithTests)?.origins[..] {
            [(Origin::Exact(class), _)] => Some(class),
            _ => None,
        }
    }
}

/// The value itself, or the only one that it is a copy of, where that is taken from a container.
pub(crate) fn taken(facts: &Body, mut value: Value) -> Option<(Value, Contents)> {
    for _ in 0..MAX_STEPS {
        let mut sources = facts.containers.sources_of(value);
        value = match (value, sources.next(), sources.next()) {
            (_, Some(from), None) => return Some((value, from)),
            (Value::Carrier(index), ..) => facts.carriers[index as usize].own,
            (Value::Local(index), ..) if let [only] = facts.locals[index as usize].sources[..] => only,
            _ => return None,
        };
    }
    None
}

/// Looks through other names for it, constant iterators and views.
fn owner_of(facts: &Body, mut container: Container) -> Option<Container> {
    for _ in 0..MAX_STEPS {
        let mut sources = Vec::new();
        for &operation in &facts.containers.operations {
            match operation {
                Operation::Declare { container: owner, is_owner: true, .. } if owner == container => {
                    return Some(owner);
                }
                Operation::Assign { from, to } if to == container => sources.push(from),
                Operation::Copy { from, into } if into == container.part(Part::Element) && from.part == into.part => {
                    sources.push(from.container);
                }
                _ => {}
            }
        }
        container = match (container, &sources[..]) {
            (Container::Variable(_), _) => return Some(container),
            (_, &[only]) => only,
            _ => return None,
        };
    }
    None
}
