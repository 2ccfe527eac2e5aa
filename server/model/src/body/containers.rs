//! What a body does with containers: arrays, collections, optionals and pairs, and the iterators and views into them.
//!
//! Both languages lower to these few operations, which hold in any order. Every use of a container is one of them: a
//! use that a front end cannot describe is an [`Operation::Escape`].

use crate::{Name, Span, Value, VariableId};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Containers {
    pub operations: Vec<Operation>,
    /// The names that it uses and that were not resolved. Each may be any container of that name.
    pub unresolved: Vec<Name>,
    count: u32,
}

/// What stands for a container within one body. An iterator, or an entry of a map, is the container that it is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Container {
    /// It may be any that has escaped, and hold anything.
    Unknown,
    /// Those that one place makes, empty.
    Made(u32),
    /// Like `Made`, but the language lets nothing else fill it, wherever it goes.
    Constant(u32),
    /// Whatever is assigned to it.
    Local(u32),
    Variable(VariableId),
    /// Of the body's owner, by position.
    Parameter(u32),
    /// Of one of [`crate::Body::calls`].
    Argument {
        call: u32,
        position: u32,
    },
    /// Of one of [`crate::Body::calls`].
    Result(u32),
    /// By the body's owner.
    Returned,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    /// Of a map. Also the first of a pair.
    Key,
    /// Also a map's values, and the second of a pair.
    Element,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Contents {
    pub container: Container,
    pub part: Part,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    /// A local variable's name for it. An owner is declared where it is made, and is no other name for one.
    Declare {
        container: Container,
        name: Name,
        span: Span,
        is_owner: bool,
    },
    /// `to` may be the very container that `from` is.
    Assign {
        from: Container,
        to: Container,
    },
    Put {
        value: Value,
        into: Contents,
        span: Span,
    },
    Copy {
        from: Contents,
        into: Contents,
    },
    /// A local or a result is taken from there. With several for one value, it comes from any of them.
    Take {
        value: Value,
        from: Contents,
    },
    /// A method of `to` is given it, and only reads it if `to` is a container that the table describes.
    Lend {
        container: Container,
        to: Container,
    },
    /// Anything may be put into it.
    Escape(Container),
}

impl Container {
    pub fn part(self, part: Part) -> Contents {
        Contents { container: self, part }
    }
}

impl Containers {
    /// One that is like no other in the body, of a kind such as [`Container::Made`].
    pub fn fresh(&mut self, kind: fn(u32) -> Container) -> Container {
        self.count += 1;
        kind(self.count)
    }

    /// A new local that stands for `from`.
    pub fn alias(&mut self, from: Container) -> Container {
        let to = self.fresh(Container::Local);
        self.assign(from, to);
        to
    }

    pub fn assign(&mut self, from: Container, to: Container) {
        self.operations.push(Operation::Assign { from, to });
    }

    pub fn put(&mut self, value: Value, into: Contents, span: Span) {
        if into.container != Container::Unknown && value != Value::Null {
            self.operations.push(Operation::Put { value, into, span });
        }
    }

    pub fn take(&mut self, value: Value, from: Contents) {
        self.operations.push(Operation::Take { value, from });
    }

    pub fn copy(&mut self, from: Contents, into: Contents) {
        if into.container != Container::Unknown && from != into {
            self.operations.push(Operation::Copy { from, into });
        }
    }

    pub fn copy_all(&mut self, from: Container, into: Container) {
        self.copy(from.part(Part::Key), into.part(Part::Key));
        self.copy(from.part(Part::Element), into.part(Part::Element));
    }

    pub fn escape(&mut self, container: Container) {
        let escape = Operation::Escape(container);
        if container != Container::Unknown && self.operations.last() != Some(&escape) {
            self.operations.push(escape);
        }
    }

    /// Where a value is taken from, if from a container.
    pub fn sources_of(&self, taken: Value) -> impl Iterator<Item = Contents> {
        self.operations.iter().filter_map(move |operation| match *operation {
            Operation::Take { value, from } if value == taken => Some(from),
            _ => None,
        })
    }

    pub fn assigned_to(&self, target: Container) -> impl Iterator<Item = Container> + Clone {
        self.operations.iter().filter_map(move |operation| match *operation {
            Operation::Assign { from, to } if to == target => Some(from),
            _ => None,
        })
    }

    pub fn is_assigned_from(&self, source: Container) -> bool {
        self.operations.iter().any(|operation| matches!(*operation, Operation::Assign { from, .. } if from == source))
    }

    pub fn finish(&mut self) {
        self.unresolved.sort_unstable();
        self.unresolved.dedup();
        self.unresolved.shrink_to_fit();
        self.operations.shrink_to_fit();
    }
}
