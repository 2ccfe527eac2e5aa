//! What a container can hold: the search back to where it is made, and from there forwards to all that fills it.
//!
//! Containers are told apart by the place that makes them. A step across a call or a variable needs an operation on
//! either side, so a body that a front end has not lowered loses the trail.

use devirt_model::{BodyId, CallId, Container, Contents, Db, Effects, Operation, Part, VariableId};
use rustc_hash::FxHashSet;

use super::edges::{accessors, callees, callers, is_doubted, may_hide_a_return};
use crate::view::View;

/// How many names for containers one question may visit.
const BUDGET: usize = 400;

/// Each [`Operation::Put`] that can fill it, by its body and its index there. `None` unless they are all known.
pub(super) fn puts(db: &dyn Db, body: BodyId, contents: Contents, view: View) -> Option<&[(BodyId, u32)]> {
    let all = match puts_in_view(db, Filled::new(db, Node::new(body, contents.container), contents.part, view))? {
        [] => puts_in_view(db, Filled::new(db, Node::new(body, contents.container), contents.part, View::WithTests))?,
        some => some,
    };
    (!all.is_empty()).then_some(all)
}

#[salsa::interned(unsafe(no_lifetime), revisions = usize::MAX, debug)]
struct Filled {
    #[returns(copy)]
    node: Node,
    #[returns(copy)]
    part: Part,
    #[returns(copy)]
    view: View,
}

#[salsa::tracked(returns(as_deref))]
fn puts_in_view(db: &dyn Db, filled: Filled) -> Option<Vec<(BodyId, u32)>> {
    let mut search = ContainerSearch {
        db,
        view: filled.view(db),
        pending: Vec::new(),
        seen: FxHashSet::default(),
        puts: Vec::new(),
    };
    search.ask(Question::Origins(Some(filled.part(db))), filled.node(db))?;
    while let Some((question, node)) = search.pending.pop() {
        match (question, node) {
            (Question::Origins(part), Node::Variable(variable)) => search.origins_of_variable(variable, part),
            (Question::Origins(part), Node::InBody(body, container)) => search.origins(body, container, part),
            (Question::Fills(part), Node::Variable(variable)) => search.fills_of_variable(variable, part),
            (Question::Fills(part), Node::InBody(body, container)) => search.fills(body, container, part),
        }?;
    }
    Some(search.puts)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Node {
    Variable(VariableId),
    InBody(BodyId, Container),
}

impl Node {
    fn new(body: BodyId, container: Container) -> Self {
        match container {
            Container::Variable(variable) => Self::Variable(variable),
            _ => Self::InBody(body, container),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Question {
    /// Where is it made? With a part: and what fills that part of those?
    Origins(Option<Part>),
    /// What is put into it, under this name or any that it goes on to have?
    Fills(Part),
}

/// Every method gives `None` once the trail is lost.
struct ContainerSearch<'db> {
    db: &'db dyn Db,
    view: View,
    pending: Vec<(Question, Node)>,
    seen: FxHashSet<(Question, Node)>,
    puts: Vec<(BodyId, u32)>,
}

impl ContainerSearch<'_> {
    fn ask(&mut self, question: Question, node: Node) -> Option<()> {
        if matches!(node, Node::InBody(_, Container::Unknown)) || self.seen.len() >= BUDGET {
            return None;
        }
        if self.seen.insert((question, node)) {
            self.pending.push((question, node));
        }
        Some(())
    }

    fn origins(&mut self, body: BodyId, container: Container, part: Option<Part>) -> Option<()> {
        let (db, question) = (self.db, Question::Origins(part));
        match container {
            Container::Made(_) | Container::Constant(_) => self.made(Node::InBody(body, container), part),
            Container::Parameter(position) => callers(db, body, self.view)?.iter().try_for_each(|call| {
                self.ask(question, Node::InBody(call.body, Container::Argument { call: call.index, position }))
            }),
            Container::Result(index) => callees(db, CallId { body, index }, self.view)?
                .into_iter()
                .try_for_each(|callee| self.ask(question, Node::InBody(callee, Container::Returned))),
            Container::Returned if may_hide_a_return(body.get(db)) => None,
            Container::Local(_) | Container::Argument { .. } | Container::Returned => {
                let mut sources = body.get(db).containers.assigned_to(container).peekable();
                if sources.peek().is_none() || self.has_doubted_name(body, container) {
                    return None;
                }
                sources.try_for_each(|source| self.ask(question, Node::new(body, source)))
            }
            Container::Unknown | Container::Variable(_) => None,
        }
    }

    /// A C++ variable is a container itself. A Java one only refers to those that are stored in it.
    fn origins_of_variable(&mut self, variable: VariableId, part: Option<Part>) -> Option<()> {
        for &body in accessors(self.db, variable, self.view)? {
            let facts = body.get(self.db);
            let mut sources = facts.containers.assigned_to(Container::Variable(variable));
            if sources.clone().count() < facts.stores.iter().filter(|store| store.variable == variable).count() {
                return None;
            }
            sources.try_for_each(|source| self.ask(Question::Origins(part), Node::new(body, source)))?;
        }
        self.made(Node::Variable(variable), part)
    }

    fn made(&mut self, node: Node, part: Option<Part>) -> Option<()> {
        part.map_or(Some(()), |part| self.ask(Question::Fills(part), node))
    }

    fn fills_of_variable(&mut self, variable: VariableId, part: Part) -> Option<()> {
        let container = Container::Variable(variable);
        accessors(self.db, variable, self.view)?.iter().try_for_each(|&body| self.fills_within(body, container, part))
    }

    fn fills(&mut self, body: BodyId, container: Container, part: Part) -> Option<()> {
        let db = self.db;
        match container {
            Container::Argument { call, position } => callees(db, CallId { body, index: call }, self.view)?
                .into_iter()
                .try_for_each(|callee| self.enter(callee, Container::Parameter(position), part)),
            Container::Returned => callers(db, body, self.view)?
                .iter()
                .try_for_each(|call| self.enter(call.body, Container::Result(call.index), part)),
            _ => self.fills_within(body, container, part),
        }
    }

    /// Goes on in another body, if that has taken note of the container.
    fn enter(&mut self, body: BodyId, container: Container, part: Part) -> Option<()> {
        if !body.get(self.db).containers.is_assigned_from(container) {
            return None;
        }
        self.ask(Question::Fills(part), Node::InBody(body, container))
    }

    fn fills_within(&mut self, body: BodyId, container: Container, part: Part) -> Option<()> {
        let (contents, is_constant) = (container.part(part), matches!(container, Container::Constant(_)));
        if self.has_doubted_name(body, container) {
            return None;
        }
        for (index, &operation) in (0..).zip(&body.get(self.db).containers.operations) {
            match operation {
                Operation::Put { into, .. } if into == contents => self.puts.push((body, index)),
                Operation::Copy { from, into } if into == contents => {
                    self.ask(Question::Origins(Some(from.part)), Node::new(body, from.container))?;
                }
                _ if is_constant => {}
                Operation::Assign { from, to } if from == container => {
                    self.ask(Question::Fills(part), Node::new(body, to))?;
                }
                Operation::Lend { container: lent, to } if lent == container => {
                    self.ask(Question::Origins(None), Node::new(body, to))?;
                }
                Operation::Escape(escaped) if escaped == container => return None,
                _ => {}
            }
        }
        Some(())
    }

    /// Whether code that was not understood names it.
    fn has_doubted_name(&self, body: BodyId, container: Container) -> bool {
        let facts = body.get(self.db);
        facts.containers.operations.iter().any(|operation| match *operation {
            Operation::Declare { container: declared, name, .. } => {
                declared == container
                    && (is_doubted(facts, name, Effects::WRITE) || facts.containers.unresolved.contains(&name))
            }
            _ => false,
        })
    }
}
