//! Patterns, the scopes of their variables, and switches.

use super::names::LocalVariable;
use super::poly::Prepared;
use super::{Operand, Typer};
use crate::lookup::header::header;
use crate::lookup::members::members;
use crate::lookup::supertypes::{capture, concrete_bounds, member_type};
use crate::syntax::tree::{Kind, Node};
use crate::types::Type;

/// The variables that a condition brings into scope.
#[derive(Default)]
pub struct Matched<'a> {
    pub when_true: Vec<LocalVariable<'a>>,
    pub when_false: Vec<LocalVariable<'a>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SwitchUse {
    Statement,
    Expression,
}

impl<'a> Typer<'a> {
    pub(super) fn condition(&mut self, node: Node<'a>) -> Matched<'a> {
        let node = node.without_parentheses();
        let mut matched = Matched::default();
        let (Some(first), Some(last)) = (node.first(), node.last()) else {
            if !matches!(node.kind(), Kind::Binary | Kind::Unary | Kind::InstanceOf) {
                self.expression(node);
            }
            return matched;
        };
        match (node.kind(), node.child(Kind::Operator).map(Node::text)) {
            (Kind::Unary, Some("!")) => {
                Matched { when_true: matched.when_false, when_false: matched.when_true } = self.condition(last)
            }
            (Kind::Binary, Some("&&")) => {
                matched.when_true = self.condition(first).when_true;
                let more = self.with_bindings(&matched.when_true, |typer| typer.condition(last).when_true);
                matched.when_true.extend(more);
            }
            (Kind::Binary, Some("||")) => {
                matched.when_false = self.condition(first).when_false;
                let more = self.with_bindings(&matched.when_false, |typer| typer.condition(last).when_false);
                matched.when_false.extend(more);
            }
            (Kind::InstanceOf, _) => {
                let tested = self.expression(first);
                if last.kind().is_type() {
                    let wanted = self.written_type(last);
                    self.relate(tested.of, wanted, node);
                } else if last != first {
                    self.pattern(node.child(Kind::RecordPattern).unwrap_or(node), tested, &mut matched.when_true);
                }
            }
            (Kind::Binary | Kind::Unary, None) => node.children().for_each(|child| self.statement(child)),
            _ => _ = self.expression_for(node, Some(Type::BOOLEAN)),
        }
        matched
    }

    pub(super) fn with_bindings<T>(&mut self, bindings: &[LocalVariable<'a>], work: impl FnOnce(&mut Self) -> T) -> T {
        self.scoped(|typer| {
            bindings.iter().for_each(|&variable| typer.bring_into_scope(variable));
            work(typer)
        })
    }

    fn pattern(&mut self, node: Node<'a>, tested: Operand, bindings: &mut Vec<LocalVariable<'a>>) {
        match node.kind() {
            Kind::Pattern => node.children().for_each(|inner| self.pattern(inner, tested, bindings)),
            Kind::RecordPattern => {
                let written = node.first().map(|name| self.written_type(name)).unwrap_or_default();
                self.relate(tested.of, written, node);
                let record = capture(self.inferred_record(written, tested.of));
                let declared = record.class().map(|class| members(self.db, class));
                for (position, inner) in node.last().into_iter().flat_map(Node::children).enumerate() {
                    let field = declared.and_then(|record| record.components().nth(position));
                    let of = field.map_or(Type::Unknown, |field| member_type(self.db, record, field.declared));
                    self.pattern(inner, self.any(of), bindings);
                }
            }
            _ => {
                if let Some(name) = node.last().filter(|last| last.kind() == Kind::Identifier) {
                    let of = self.declared_type(node, name).unwrap_or(tested.of);
                    self.relate(tested.of, of, node);
                    self.receive(tested.value, of);
                    bindings.push(self.new_variable(name, of, Some(tested.value)));
                }
            }
        }
    }

    /// `Box(var content)` on a `Holder<Shape>` is a `Box<Shape>`.
    fn inferred_record(&mut self, written: Type, tested: Type) -> Type {
        let Type::Class(class, arguments) = written else { return written };
        let own = header(self.db, class);
        if !own.is_raw(arguments) {
            return written;
        }
        let mark = self.inference.mark();
        let record = Type::Class(class, own.parameters.map(|_| self.inference.fresh()));
        for bound in concrete_bounds(self.db, tested) {
            self.attempt(|typer| typer.is_subtype(record, bound));
        }
        let argument =
            |each| Some(self.inference.deep(each)).filter(|known| !known.has_inferred()).unwrap_or(Type::ANY);
        let record = record.map_parts(argument);
        self.inference.undo(mark);
        if tested.is_unresolved() { record.map_parts(|_| Type::Unknown) } else { record }
    }

    pub(super) fn switch_expression(&mut self, node: Node<'a>) -> Prepared<'a> {
        let outer = std::mem::take(&mut self.yields);
        self.switch(node, SwitchUse::Expression);
        let results = std::mem::replace(&mut self.yields, outer);
        self.choice(node, results)
    }

    pub(super) fn switch(&mut self, node: Node<'a>, used_as: SwitchUse) {
        let tested = self.operand(node.first());
        self.scoped(|typer| {
            for case in node.children().skip(1).flat_map(Node::children) {
                let mut bindings = Vec::new();
                for label in case.children_of(Kind::SwitchLabel) {
                    typer.label(label, tested, &mut bindings);
                }
                let code = case.children().filter(|child| child.kind() != Kind::SwitchLabel);
                // The variables that one group of statements declares are in scope in the next, but not its patterns'.
                if bindings.is_empty() && case.kind() != Kind::SwitchRule {
                    code.for_each(|statement| typer.statement(statement));
                    continue;
                }
                let gives_value = used_as == SwitchUse::Expression && case.kind() == Kind::SwitchRule;
                typer.with_bindings(&bindings, |typer| {
                    for statement in code {
                        match statement.kind() {
                            Kind::ExpressionStatement if gives_value => typer.yield_value(statement),
                            _ => typer.statement(statement),
                        }
                    }
                });
            }
        });
    }

    fn label(&mut self, label: Node<'a>, tested: Operand, bindings: &mut Vec<LocalVariable<'a>>) {
        for part in label.children() {
            match (part.kind(), part.first()) {
                (Kind::Pattern, _) => self.pattern(part, tested, bindings),
                (Kind::Guard, Some(guard)) => {
                    let more = self.with_bindings(bindings, |typer| typer.condition(guard).when_true);
                    bindings.extend(more);
                }
                _ => {}
            }
        }
    }

    pub(super) fn yield_value(&mut self, statement: Node<'a>) {
        let result = statement.first().map_or(Prepared::of_type(Type::Unknown), |value| self.prepare(value));
        self.yields.push(result);
    }
}
