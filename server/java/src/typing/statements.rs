//! Statements, by their kind.

use devirt_model::{Effects, Value, name};

use super::names::LocalVariable;
use super::patterns::SwitchUse;
use super::reachability::{Completion, is_left_by_break};
use super::{Exit, Operand, Typer};
use crate::lookup::supertypes::{as_supertype, capture, concrete_bounds, upper_bound};
use crate::syntax::tree::{Kind, Node};
use crate::types::Type;

impl<'a> Typer<'a> {
    pub(super) fn statement(&mut self, node: Node<'a>) {
        match node.kind() {
            Kind::Block => self.scoped(|typer| node.children().for_each(|child| typer.statement(child))),
            Kind::Try => self.try_statement(node),
            Kind::LocalVariables => {
                node.children_of(Kind::Declarator).for_each(|each| _ = self.variable(node, each, each.initializer()));
            }
            Kind::Return => self.return_statement(node),
            Kind::Yield => self.yield_value(node),
            Kind::If => self.if_statement(node),
            Kind::While | Kind::For | Kind::Do => self.loop_statement(node),
            Kind::ForEach => self.scoped(|typer| typer.for_each(node)),
            Kind::Switch => self.switch(node, SwitchUse::Statement),
            Kind::Resource => self.resource(node),
            Kind::Catch => self.scoped(|typer| typer.catch_clause(node)),
            Kind::ConstructorCall => self.constructor_call(node),
            Kind::ExpressionStatement
            | Kind::Labeled
            | Kind::Throw
            | Kind::Synchronized
            | Kind::Finally
            | Kind::Other => {
                node.children().for_each(|child| self.statement(child));
            }
            Kind::Identifier | Kind::Modifiers | Kind::Break | Kind::Continue => {}
            kind if kind.is_class() => self.local_class(node),
            kind if kind.is_type() => {}
            _ => _ = self.expression(node),
        }
    }

    /// Declares the variable that `declarator` names, and gives it.
    fn variable(&mut self, declaration: Node<'a>, declarator: Node<'a>, value: Option<Node<'a>>) -> Operand {
        let Some(name) = declarator.child(Kind::Identifier) else { return self.operand(value) };
        let (of, local) = match self.declared_type(declaration, declarator) {
            Some(declared) => {
                let local = self.declare(name, declared, None);
                let assigned = value.map(|value| self.expression_for(value, Some(declared)).value);
                assigned.into_iter().for_each(|assigned| self.assign_local(local, assigned));
                (declared, local)
            }
            None => {
                let assigned = self.operand(value);
                let of = self.without_captures(assigned.of, 0);
                (of, self.declare(name, of, Some(assigned.value)))
            }
        };
        Operand { of: capture(of), value: local.map_or(Value::Unknown, Value::Local) }
    }

    /// The type that `var` stands for.
    fn without_captures(&self, of: Type, depth: u8) -> Type {
        const MAX_DEPTH: u8 = 8;
        match of {
            Type::Captured(..) if depth < MAX_DEPTH => {
                self.without_captures(upper_bound(self.db, of).unwrap_or_default(), depth + 1)
            }
            Type::Class(..) => {
                of.map_parts(
                    |part| if let Type::Captured(_, arguments, at) = part { arguments[at as usize] } else { part },
                )
            }
            _ => of,
        }
    }

    fn return_statement(&mut self, node: Node<'a>) {
        let Some(value) = node.first() else { return };
        match self.exit {
            Exit::Owner(result) => {
                let operand = self.expression_for(value, Some(result));
                self.return_from_owner(operand, value);
                let returned = operand.value;
                self.pass_on(returned, result);
                if !result.is_primitive() && self.typed.body.returns.last() != Some(&returned) {
                    self.typed.body.returns.push(returned);
                }
            }
            Exit::Discarded(result) => _ = self.expression_for(value, Some(result)),
            Exit::Lambda(_) => {
                let result = self.prepare(value);
                if let Exit::Lambda(results) = &mut self.exit {
                    results.push(result);
                }
            }
        }
    }

    fn if_statement(&mut self, node: Node<'a>) {
        let Some(condition) = node.first() else { return };
        let matched = self.condition(condition);
        let (first, second) = (node.nth(1), node.nth(2));
        self.with_bindings(&matched.when_true, |typer| first.map(|branch| typer.statement(branch)));
        self.with_bindings(&matched.when_false, |typer| {
            node.children().skip(2).for_each(|branch| typer.statement(branch))
        });
        for (bindings, opposite) in [(matched.when_true, second), (matched.when_false, first)] {
            match opposite.filter(|_| !bindings.is_empty()).map(|branch| self.completion(branch)) {
                Some(Completion::Impossible) => bindings.into_iter().for_each(|each| self.bring_into_scope(each)),
                Some(Completion::Unsure) => bindings.into_iter().for_each(|each| self.bring_perhaps_into_scope(each)),
                Some(Completion::Possible) | None => {}
            }
        }
    }

    /// Where a field has its name, the name may mean either.
    fn bring_perhaps_into_scope(&mut self, variable: LocalVariable<'a>) {
        if self.slot_named(variable.name).is_none() {
            return self.bring_into_scope(variable);
        }
        self.doubt(variable.name, Effects::WRITE);
        self.bring_into_scope(LocalVariable { of: Type::Unknown, local: None, ..variable });
    }

    fn loop_statement(&mut self, node: Node<'a>) {
        let mut afterwards = Vec::new();
        self.scoped(|typer| {
            for part in node.children() {
                if matches!(part.kind(), Kind::Parenthesized | Kind::Binary | Kind::Unary | Kind::InstanceOf) {
                    let matched = typer.condition(part);
                    matched.when_true.into_iter().for_each(|variable| typer.bring_into_scope(variable));
                    afterwards.extend(matched.when_false);
                } else {
                    typer.statement(part);
                }
            }
        });
        if !afterwards.is_empty() && !is_left_by_break(node) {
            afterwards.into_iter().for_each(|variable| self.bring_into_scope(variable));
        }
    }

    fn for_each(&mut self, node: Node<'a>) {
        let mut rest = node
            .children()
            .skip_while(|child| child.kind() != Kind::Identifier)
            .filter(|child| child.kind() != Kind::Dimensions);
        let (Some(name), Some(source)) = (rest.next(), rest.next()) else { return };
        let iterated = self.expression(source);
        let element = self.element_of(iterated.of).unwrap_or_else(|| self.iterate(source, iterated));
        let of = self.declared_type(node, node).unwrap_or_else(|| self.without_captures(element, 0));
        let value = self.taken_from(iterated, element).value;
        self.receive(value, of);
        self.declare(name, of, Some(value));
        rest.for_each(|body| self.statement(body));
    }

    /// Gives the type of the elements.
    fn iterate(&mut self, at: Node, iterated: Operand) -> Type {
        if self.erased_class(iterated.of).is_none_or(|class| !class.is_library(self.db)) {
            let iterator = self.implied_call(name!("iterator"), at, iterated);
            self.implied_call(name!("hasNext"), at, iterator);
            self.implied_call(name!("next"), at, iterator);
        }
        let mut bounds = concrete_bounds(self.db, iterated.of).into_iter();
        let iterable = bounds.find_map(|bound| as_supertype(self.db, capture(bound), self.core.iterable.class()?));
        iterable.map_or(Type::Unknown, |iterable| iterable.arguments().first().copied().unwrap_or(self.core.object))
    }

    /// Its resources are in scope in its block, but not in the handlers.
    fn try_statement(&mut self, node: Node<'a>) {
        let is_handler = |part: &Node| matches!(part.kind(), Kind::Catch | Kind::Finally);
        self.scoped(|typer| node.children().filter(|part| !is_handler(part)).for_each(|part| typer.statement(part)));
        node.children().filter(is_handler).for_each(|handler| self.statement(handler));
    }

    fn resource(&mut self, node: Node<'a>) {
        let Some(last) = node.last() else { return };
        let resource =
            if node.types().next().is_some() { self.variable(node, node, Some(last)) } else { self.expression(last) };
        self.implied_call(name!("close"), node.child(Kind::Identifier).unwrap_or(last), resource);
    }

    fn catch_clause(&mut self, node: Node<'a>) {
        if let Some((parameter, name)) =
            node.first().and_then(|parameter| Some((parameter, parameter.child(Kind::Identifier)?)))
        {
            let caught = Vec::from_iter(parameter.inside(Kind::Other).map(|written| self.written_type(written)));
            let of = self.least_upper_bound(&caught);
            self.declare(name, of, Some(Value::Unknown));
        }
        node.children().skip(1).for_each(|block| self.statement(block));
    }
}
