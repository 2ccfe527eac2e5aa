//! Expressions, by their kind.

use devirt_model::{Effects, Name, Value, name};

use super::carriers::Parts;
use super::facts::has_facts;
use super::names::{Qualifier, Slot};
use super::poly::{Form, Prepared};
use super::provenance::Provenance;
use super::{Operand, Typer};
use crate::frameworks::contact::role_of_unknown;
use crate::frameworks::libraries::library_of;
use crate::frameworks::tokens::is_path;
use crate::lookup::supertypes::{capture, concrete_bounds, erase};
use crate::outline::Flags;
use crate::syntax::tree::{Kind, Node};
use crate::types::{Primitive, Type, Types};

impl<'a> Typer<'a> {
    pub(super) fn prepare(&mut self, node: Node<'a>) -> Prepared<'a> {
        let node = node.without_parentheses();
        if has_facts(node.kind()) {
            self.visited.insert(node.span());
        }
        let prepared = match node.kind() {
            Kind::Call => self.call(node),
            Kind::Creation => self.creation(node),
            Kind::Lambda | Kind::Reference => self.function(node),
            Kind::Conditional => self.conditional(node),
            Kind::Switch => self.switch_expression(node),
            _ => self.standalone(node).into(),
        };
        self.note_value(node, prepared.value);
        prepared
    }

    fn standalone(&mut self, node: Node<'a>) -> Operand {
        let primitive = |primitive| Operand { of: Type::Primitive(primitive), value: Value::Unknown };
        match node.kind() {
            Kind::Identifier | Kind::FieldAccess => match self.qualifier(node) {
                Qualifier::Value(operand) => operand,
                // `vendor.Shapes.current`
                Qualifier::Package(name) if let Some((owner, _)) = name.dotted().rsplit_once('.') => {
                    self.field_of_library(Type::Missing(Name::new(owner)), node.last().unwrap_or(node))
                }
                _ => Operand::default(),
            },
            Kind::This => self.this(self.environment.scope.class),
            Kind::Null => Operand { of: Type::Null, value: Value::Null },
            Kind::Text if is_path(node.text().trim_matches('"')) => self.text(node),
            Kind::Text => self.any(self.core.string),
            Kind::Boolean => primitive(Primitive::Boolean),
            Kind::Character => primitive(Primitive::Char),
            Kind::Integer => {
                primitive(if node.text().ends_with(['l', 'L']) { Primitive::Long } else { Primitive::Int })
            }
            Kind::Fraction => {
                primitive(if node.text().ends_with(['f', 'F']) { Primitive::Float } else { Primitive::Double })
            }
            Kind::Assignment | Kind::Update => self.assignment(node),
            Kind::Binary | Kind::Unary | Kind::InstanceOf => self.operation(node),
            Kind::Cast => self.cast(node),
            Kind::ClassLiteral => self.class_literal(node),
            Kind::ArrayCreation => self.array_creation(node),
            Kind::ArrayAccess => {
                let (array, element) = self.array_access(node);
                self.taken_from(array, capture(element))
            }
            _ => {
                node.children().for_each(|child| self.statement(child));
                Operand::default()
            }
        }
    }

    /// A string literal that unseen code may take for a name.
    pub(super) fn text(&mut self, node: Node) -> Operand {
        let Operand { of, value } = self.any(self.core.string);
        Operand { of, value: self.carrier_from(value, Parts::new(), Provenance::Text(self.span(node))) }
    }

    pub(super) fn any(&self, of: Type) -> Operand {
        Operand { of, value: self.any_value(of) }
    }

    pub(super) fn operand(&mut self, node: Option<Node<'a>>) -> Operand {
        node.map(|node| self.expression(node)).unwrap_or_default()
    }

    /// The array, and the type of its elements.
    fn array_access(&mut self, node: Node<'a>) -> (Operand, Type) {
        let array = self.operand(node.first());
        self.operand(node.nth(1));
        (array, self.element_of(array.of).unwrap_or_default())
    }

    pub(super) fn element_of(&self, array: Type) -> Option<Type> {
        concrete_bounds(self.db, array).into_iter().find_map(Type::element)
    }

    fn operation(&mut self, node: Node<'a>) -> Operand {
        let operator = node.child(Kind::Operator).map_or("", Node::text);
        if matches!(operator, "&&" | "||" | "!" | "") {
            self.condition(node);
            return Operand { of: Type::BOOLEAN, value: Value::Unknown };
        }
        let mut nodes = node.children().filter(|child| child.kind() != Kind::Operator);
        let (first, second) = (nodes.next(), nodes.next());
        let left = self.operand(first);
        let right = second.map_or(left, |second| self.expression(second));
        let is_text = |of: Type| of == self.core.string || !of.is_primitive() && erase(self.db, of) == self.core.string;
        let of = match operator {
            "==" | "!=" => {
                self.relate(left.of, right.of, node);
                Type::BOOLEAN
            }
            "<" | ">" | "<=" | ">=" => Type::BOOLEAN,
            "+" if is_text(left.of) || is_text(right.of) => {
                first
                    .into_iter()
                    .zip([left])
                    .chain(second.zip(Some(right)))
                    .for_each(|(at, each)| self.convert_to_text(at, each));
                return self.any(self.core.string);
            }
            "<<" | ">>" | ">>>" => self.promoted(&[left.of]),
            "&" | "|" | "^"
                if [left.of, right.of].iter().any(|&each| self.unboxed(each) == Some(Primitive::Boolean)) =>
            {
                Type::BOOLEAN
            }
            _ => self.promoted(&[left.of, right.of]),
        };
        Operand { of, value: Value::Unknown }
    }

    fn convert_to_text(&mut self, at: Node, operand: Operand) {
        if operand.of != self.core.string
            && self.erased_class(operand.of).is_some_and(|class| !class.is_library(self.db))
        {
            self.implied_call(name!("toString"), at, operand);
        }
    }

    fn assignment(&mut self, node: Node<'a>) -> Operand {
        let Some(left) = node.first().map(Node::without_parentheses) else { return Operand::default() };
        let mut array = None;
        let slot = match left.kind() {
            Kind::Identifier => {
                let slot = self.slot_named(left.text());
                match &slot {
                    Some(slot) => self.note_slot(left, slot),
                    None => self.note_unresolved(left.name()),
                }
                slot
            }
            Kind::FieldAccess => self.selected(left).ok().map(Slot::Field),
            Kind::ArrayAccess => {
                let (container, element) = self.array_access(left);
                array = Some(container.value);
                Some(Slot::Local(element, None))
            }
            _ => Some(Slot::Local(self.expression(left).of, None)),
        };
        let of = match slot {
            Some(Slot::Local(of, _)) => of,
            Some(Slot::Field(field)) => field.declared,
            None => Type::Unknown,
        };
        let library = match slot {
            Some(Slot::Local(..)) => None,
            Some(Slot::Field(field)) => {
                field.variable.is_none().then(|| library_of(self.db, field.class).role_of(None))
            }
            None => Some(role_of_unknown(self.db, self.body.file(self.db))),
        };
        let right = node.last().filter(|_| node.kind() == Kind::Assignment);
        let value = match (node.child(Kind::Operator).map(Node::text), right) {
            (Some("="), Some(right)) => {
                let assigned = self.expression_for(right, Some(of));
                if let Some(array) = array {
                    self.insert(array, &self.carried(assigned));
                } else if let Some(role) = library.filter(|_| assigned.of != self.core.string) {
                    self.store_in_library(assigned, role, left.last().unwrap_or(left));
                }
                assigned.value
            }
            (_, Some(right)) => {
                let operand = self.expression(right);
                if of == self.core.string {
                    self.convert_to_text(right, operand);
                }
                Value::Unknown
            }
            (_, None) => Value::Unknown,
        };
        let name = left.last().unwrap_or(left);
        match slot {
            Some(Slot::Local(_, local)) => self.assign_local(local, value),
            Some(Slot::Field(field)) => self.store(field.variable, of, value, name),
            None => self.doubt(name.text(), Effects::WRITE),
        }
        Operand { of: capture(of), value }
    }

    fn cast(&mut self, node: Node<'a>) -> Operand {
        let Some(operand) = node.last() else { return Operand::default() };
        let types: Types = node.types().map(|written| self.written_type(written)).collect();
        let of = match *types {
            [] => Type::Unknown,
            [only] => only,
            _ => Type::Intersection(types),
        };
        // A cast gives a type to a lambda, but none to a generic call.
        let has_functions = |node: Node| match node.kind() {
            Kind::Conditional => {
                node.children().any(|each| matches!(each.without_parentheses().kind(), Kind::Lambda | Kind::Reference))
            }
            kind => matches!(kind, Kind::Lambda | Kind::Reference),
        };
        let Operand { of: from, value } =
            self.expression_for(operand, has_functions(operand.without_parentheses()).then_some(of));
        self.relate(from, of, node);
        self.receive(value, of);
        let is_untyped = self.carrier_mut(value).is_some_and(|carrier| carrier.own == Value::Unknown);
        match value {
            _ if of.is_primitive() => Operand { of, value: Value::Unknown },
            Value::Unknown => self.any(capture(of)),
            _ if is_untyped => {
                let Operand { of, value: own } = self.any(capture(of));
                Operand { of, value: self.carrier(own, [value].into_iter().collect()) }
            }
            _ => Operand { of: capture(of), value },
        }
    }

    fn class_literal(&mut self, node: Node<'a>) -> Operand {
        let argument = match node.first().map(|written| self.written_type(written)).unwrap_or_default() {
            Type::Primitive(primitive) => self.boxed(primitive),
            Type::Void => self.core.void,
            other => erase(self.db, other),
        };
        let Operand { of, value } =
            self.any(self.core.class.class().map_or(Type::Unknown, |class| Type::Class(class, argument.alone())));
        let parts = argument.class().map(Value::Type).into_iter().collect();
        Operand { of, value: self.carrier_from(value, parts, Provenance::Literal) }
    }

    fn array_creation(&mut self, node: Node<'a>) -> Operand {
        let mut of = self.declared_type(node, node).unwrap_or_default();
        for size in node.children_of(Kind::ArraySize) {
            self.operand(size.last());
            of = of.array();
        }
        match node.child(Kind::ArrayInitializer) {
            Some(values) => self.array_initializer(values, of),
            None => self.new_array(of, Parts::new()),
        }
    }

    pub(super) fn array_initializer(&mut self, node: Node<'a>, of: Type) -> Operand {
        let mut parts = Parts::new();
        for value in node.children() {
            let element = self.expression_for(value, Some(of.element().unwrap_or_default()));
            parts.extend(self.carried(element));
        }
        parts.dedup();
        self.new_array(of, parts)
    }

    fn new_array(&mut self, of: Type, parts: Parts) -> Operand {
        Operand { of, value: if self.is_followed(of) { self.carrier(Value::Unknown, parts) } else { Value::Unknown } }
    }

    fn conditional(&mut self, node: Node<'a>) -> Prepared<'a> {
        let (Some(condition), Some(first), Some(second)) = (node.first(), node.nth(1), node.nth(2)) else {
            node.children().for_each(|child| self.statement(child));
            return Prepared::of_type(Type::Unknown);
        };
        let matched = self.condition(condition);
        let mut options = [(first, matched.when_true), (second, matched.when_false)]
            .map(|(option, bindings)| self.with_bindings(&bindings, |typer| typer.prepare(option)));
        // `flag ? letter : 0` is a `char`.
        for (constant, other) in [(0, 1), (1, 0)] {
            let narrow = options[other]
                .standalone()
                .and_then(|of| self.unboxed(of))
                .filter(|&it| it > Primitive::Boolean && it < Primitive::Int);
            if let Some(narrow) = narrow.filter(|_| options[constant].standalone() == Some(Type::INT)) {
                let of = self.beside_narrow_operand([first, second][constant].without_parentheses(), narrow);
                if of == Type::Unknown {
                    return Prepared::of_type(of);
                }
                options[constant] = Prepared::of_type(of);
            }
        }
        self.choice(node, options.into())
    }

    /// An `int` operand takes the other's type if it is a constant that fits. Only a literal's value is known.
    fn beside_narrow_operand(&self, operand: Node, narrow: Primitive) -> Type {
        let may_be_constant = |node: Node| match node.kind() {
            Kind::Call | Kind::ArrayAccess | Kind::Assignment | Kind::Update => false,
            Kind::Identifier => match self.slot_named(node.text()) {
                Some(Slot::Local(..)) => false,
                Some(Slot::Field(field)) => field.flags.contains(Flags::FINAL),
                None => true,
            },
            _ => true,
        };
        let fitting = match narrow {
            Primitive::Byte => -0x80..0x80,
            Primitive::Short => -0x8000..0x8000,
            _ => 0..0x1_0000,
        };
        let text = operand.text();
        match text.strip_prefix("0x").map_or_else(|| text.parse(), |digits| i64::from_str_radix(digits, 16)) {
            Ok(value) if fitting.contains(&value) => Type::Primitive(narrow),
            Err(_) if operand.descendants().chain([operand]).all(may_be_constant) => Type::Unknown,
            _ => Type::INT,
        }
    }

    pub(super) fn choice(&mut self, node: Node<'a>, options: Vec<Prepared<'a>>) -> Prepared<'a> {
        let primitive = |option: &Prepared| option.standalone().filter(|&of| self.unboxed(of).is_some());
        if let Some(types) = options.iter().map(primitive).collect::<Option<Vec<_>>>() {
            return Prepared::of_type(self.common_type(&types));
        }
        Prepared { value: self.joined(node, options.iter().map(|option| option.value)), form: Form::Choice(options) }
    }
}
