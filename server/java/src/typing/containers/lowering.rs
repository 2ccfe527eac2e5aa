//! The second pass: statements, and the expressions that are no calls.

use devirt_model::{Body, Container, Containers, Contents, Db, Operation, Part, Span, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Called, Note};
use crate::frameworks::containers::is_followed;
use crate::hierarchy::variables::declared_type;
use crate::outline::BodyMember;
use crate::syntax::tree::{Kind, Node};
use crate::typing::{Exit, Typer};

impl<'a> Typer<'a> {
    pub(in crate::typing) fn lower_containers(&mut self, code: Node<'a>) {
        if !self.notes.is_wanted || !self.notes.has_container {
            return;
        }
        let containers = std::mem::take(&mut self.typed.body.containers);
        let gives_container = matches!(self.exit, Exit::Owner(result) if is_followed(self.db, result));
        let mut lowering = Lowering::new(self.db, &self.typed.body, self.shift, containers, gives_container);
        self.notes.list.iter().for_each(|&(span, note)| lowering.learn(span, note));
        match (self.role.member, self.typed.body.stores.last()) {
            (BodyMember::Field(_), Some(store)) if store.span == self.span(code) => {
                let is_followed = is_followed(self.db, declared_type(self.db, store.variable));
                lowering.assign(code, is_followed.then_some(Container::Variable(store.variable)));
            }
            _ => lowering.visit(code),
        }
        self.typed.body.containers = lowering.finish();
    }
}

pub(super) struct Lowering<'a> {
    pub(super) db: &'a dyn Db,
    body: &'a Body,
    shift: u32,
    pub(super) containers: Containers,
    /// A `return` here leaves the body's owner, whose result is a container.
    gives_container: bool,
    values: FxHashMap<Span, Value>,
    declared: FxHashMap<Span, (u32, bool)>,
    named: FxHashMap<Span, Container>,
    calls: FxHashMap<Span, Called>,
    /// What stands for each local whose declaration has been described.
    locals: FxHashMap<u32, Container>,
    /// The locals that are assigned to.
    assigned: FxHashSet<u32>,
    /// The parameters of lambdas that are given elements.
    visitors: Vec<(u32, Contents)>,
}

impl<'a> Lowering<'a> {
    fn new(db: &'a dyn Db, body: &'a Body, shift: u32, containers: Containers, gives_container: bool) -> Self {
        let (values, declared, named, calls, locals, assigned, visitors) = Default::default();
        Self {
            db,
            body,
            shift,
            containers,
            gives_container,
            values,
            declared,
            named,
            calls,
            locals,
            assigned,
            visitors,
        }
    }

    fn learn(&mut self, span: Span, note: Note) {
        match note {
            Note::Value(value) => _ = self.values.insert(span, value),
            Note::Named(container) => _ = self.named.insert(span, container),
            Note::Called(called) => _ = self.calls.insert(span, called),
            Note::Declared(local, is_container) => match self.body.locals[local as usize].parameter {
                Some(position) if is_container => {
                    let container = self.declare(local, false);
                    self.containers.assign(Container::Parameter(position), container);
                }
                Some(_) => {}
                None => _ = self.declared.insert(span, (local, is_container)),
            },
        }
    }

    fn finish(mut self) -> Containers {
        for &(local, from) in self.visitors.iter().filter(|(local, _)| !self.assigned.contains(local)) {
            self.containers.take(Value::Local(local), from);
        }
        self.containers
    }

    pub(super) fn span(&self, node: Node) -> Span {
        node.span().shifted(self.shift)
    }

    pub(super) fn value(&self, node: Node) -> Value {
        self.values.get(&self.span(node.without_parentheses())).copied().unwrap_or_default()
    }

    pub(super) fn called(&self, name: Node) -> Option<Called> {
        self.calls.get(&self.span(name)).copied()
    }

    fn declare(&mut self, local: u32, is_owner: bool) -> Container {
        let (container, declared) = (self.containers.fresh(Container::Local), &self.body.locals[local as usize]);
        self.containers.operations.push(Operation::Declare {
            container,
            name: declared.name,
            span: declared.span,
            is_owner,
        });
        self.locals.insert(local, container);
        container
    }

    /// `None` unless the name declares a container.
    fn declare_at(&mut self, name: Node, is_owner: bool) -> Option<Container> {
        let &(local, is_container) = self.declared.get(&self.span(name))?;
        is_container.then(|| self.declare(local, is_owner))
    }

    /// Whatever container it gives goes out of sight.
    pub(super) fn visit(&mut self, node: Node) {
        if let Some(container) = self.lower(node) {
            self.containers.escape(container);
        }
    }

    /// The container that it gives, for a use that the caller accounts for.
    pub(super) fn source(&mut self, node: Node) -> Container {
        match node.without_parentheses().kind() {
            Kind::Null => self.containers.fresh(Container::Made),
            _ => self.lower(node).unwrap_or(Container::Unknown),
        }
    }

    /// Without a target it goes out of sight.
    pub(super) fn assign(&mut self, value: Node, target: Option<Container>) {
        let Some(target) = target else { return self.visit(value) };
        let source = self.source(value);
        self.containers.assign(source, target);
    }

    pub(super) fn put(&mut self, value: Node, into: Contents) {
        self.visit(value);
        self.containers.put(self.value(value), into, self.span(value));
    }

    /// Nothing is done with what it gives.
    pub(super) fn inspect(&mut self, node: Node) {
        self.lower(node);
    }

    /// `None` unless it gives a container that is followed.
    pub(super) fn lower(&mut self, node: Node) -> Option<Container> {
        match node.kind() {
            Kind::Identifier => return self.variable(node),
            Kind::FieldAccess => {
                node.first().into_iter().for_each(|object| self.inspect(object));
                return self.variable(node);
            }
            Kind::Parenthesized | Kind::Cast => return self.lower(node.last()?),
            Kind::Conditional if node.children().count() == 3 => return self.conditional(node),
            Kind::Assignment => return self.assignment(node),
            Kind::Call | Kind::Creation | Kind::ConstructorCall => return self.call(node),
            Kind::ArrayCreation | Kind::ArrayInitializer => return Some(self.array(node)),
            Kind::ArrayAccess => self.array_access(node),
            Kind::LocalVariables => node.children_of(Kind::Declarator).for_each(|each| self.declarator(each)),
            Kind::ForEach => self.for_each(node),
            Kind::Return => self.assign(node.first()?, self.gives_container.then_some(Container::Returned)),
            Kind::Lambda | Kind::ClassBody => self.nested(node),
            Kind::ExpressionStatement | Kind::Binary | Kind::Synchronized => {
                node.children().for_each(|child| self.inspect(child));
            }
            // Its statement may be the value of the switch.
            Kind::SwitchRule => node.children().for_each(|child| match child.kind() {
                Kind::ExpressionStatement => child.children().for_each(|value| self.visit(value)),
                _ => self.visit(child),
            }),
            _ => node.children().for_each(|child| self.visit(child)),
        }
        None
    }

    fn variable(&self, name: Node) -> Option<Container> {
        match *self.named.get(&self.span(name))? {
            Container::Local(local) => self.locals.get(&local).copied(),
            variable => Some(variable),
        }
    }

    fn nested(&mut self, node: Node) {
        let outer = std::mem::replace(&mut self.gives_container, false);
        node.children().for_each(|child| self.visit(child));
        self.gives_container = outer;
    }

    /// A function that is called with these, each for its parameter. The last stands for any further ones.
    pub(super) fn visitor(&mut self, function: Node, given: &[Contents]) {
        let function = function.without_parentheses();
        if let (Kind::Lambda, Some(parameters)) = (function.kind(), function.first()) {
            let names =
                [parameters].into_iter().chain(parameters.descendants()).filter(|it| it.kind() == Kind::Identifier);
            let locals = Vec::from_iter(names.map(|name| self.declared.get(&self.span(name)).map(|it| it.0)));
            for (position, local) in locals.into_iter().enumerate() {
                self.visitors.extend(local.zip(given.get(position).or(given.last()).copied()));
            }
        }
        self.visit(function);
    }

    fn conditional(&mut self, node: Node) -> Option<Container> {
        self.visit(node.first()?);
        let options = [node.nth(1)?, node.nth(2)?];
        let containers = options.map(|option| self.lower(option));
        containers.iter().find(|each| each.is_some())?;
        let joined = self.containers.fresh(Container::Local);
        for (option, container) in options.into_iter().zip(containers) {
            if option.without_parentheses().kind() != Kind::Null {
                self.containers.assign(container.unwrap_or(Container::Unknown), joined);
            }
        }
        Some(joined)
    }

    fn declarator(&mut self, declarator: Node) {
        let value = declarator.initializer();
        let is_made =
            |value: Node| matches!(value.kind(), Kind::Creation | Kind::ArrayCreation | Kind::ArrayInitializer);
        let target = declarator.first().and_then(|name| self.declare_at(name, value.is_some_and(is_made)));
        value.into_iter().for_each(|value| self.assign(value, target));
    }

    fn assignment(&mut self, node: Node) -> Option<Container> {
        let (left, right) = (node.first()?.without_parentheses(), node.last()?);
        if left.kind() == Kind::ArrayAccess {
            let array = self.array_of(left);
            self.put(right, array.part(Part::Element));
            if node.child(Kind::Operator).is_none_or(|operator| operator.text() != "=") {
                self.containers.put(Value::Unknown, array.part(Part::Element), self.span(node));
            }
            return None;
        }
        if let Some(&Container::Local(local)) = self.named.get(&self.span(left)) {
            self.assigned.insert(local);
        }
        let target = self.lower(left);
        self.assign(right, target);
        target
    }

    fn array(&mut self, node: Node) -> Container {
        let array = self.containers.fresh(Container::Made);
        if node.kind() == Kind::ArrayInitializer {
            node.children().for_each(|element| self.put(element, array.part(Part::Element)));
            return array;
        }
        node.children_of(Kind::ArraySize).for_each(|size| self.visit(size));
        match node.child(Kind::ArrayInitializer) {
            Some(elements) => self.array(elements),
            // The arrays in it are made with it.
            None if node.children_of(Kind::ArraySize).count() > 1 => Container::Unknown,
            None => array,
        }
    }

    fn array_of(&mut self, access: Node) -> Container {
        access.children().skip(1).for_each(|index| self.visit(index));
        access.first().map_or(Container::Unknown, |array| self.source(array))
    }

    fn array_access(&mut self, node: Node) {
        let array = self.array_of(node);
        self.take_element(self.value(node), array);
    }

    /// The value is what [`Typer::any_element`] gave, perhaps in a carrier.
    fn take_element(&mut self, value: Value, container: Container) {
        let own = if let Value::Carrier(index) = value { self.body.carriers[index as usize].own } else { value };
        if container != Container::Unknown && matches!(own, Value::Local(_)) {
            self.containers.take(own, container.part(Part::Element));
        }
    }

    fn for_each(&mut self, node: Node) {
        let after_type = node.children().skip_while(|child| child.kind() != Kind::Identifier);
        let mut rest = after_type.filter(|child| child.kind() != Kind::Dimensions);
        let (Some(name), Some(source)) = (rest.next(), rest.next()) else { return };
        if self.gives_entries(source) {
            let map = self.call_giving_entries(source);
            match self.declare_at(name, false) {
                Some(entry) => self.containers.assign(map, entry),
                None => self.containers.escape(map),
            }
        } else {
            let container = self.source(source);
            let local = self.declared.get(&self.span(name)).map(|&(local, _)| &self.body.locals[local as usize]);
            if let Some(&element) = local.and_then(|local| local.sources.first()) {
                self.take_element(element, container);
            }
        }
        rest.for_each(|body| self.visit(body));
    }
}
