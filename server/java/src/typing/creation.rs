//! Calls of constructors: `new`, `this(...)`, `super(...)` and enum constants.

use devirt_model::{ClassId, Effects, Name, Value};

use super::calls::{Dispatch, Site};
use super::candidates::Candidates;
use super::poly::{Form, Prepared};
use super::{Operand, Typer};
use crate::lookup::header::header;
use crate::lookup::lineage::lineage;
use crate::lookup::members::members;
use crate::lookup::packages::is_guessed;
use crate::lookup::supertypes::{as_supertype, capture, concrete_bounds};
use crate::outline::{TypeName, class_outline};
use crate::syntax::tree::{Kind, Node};
use crate::types::{Type, Types};

impl<'a> Typer<'a> {
    pub(super) fn creation(&mut self, node: Node<'a>) -> Prepared<'a> {
        let Some(written) = node.types().next() else { return Prepared::of_type(Type::Unknown) };
        let is_diamond = written.child(Kind::TypeArguments).is_some_and(|arguments| arguments.first().is_none());
        let outer = node.first().filter(|first| !first.kind().is_type() && first.kind() != Kind::TypeArguments);
        let created = match outer {
            Some(outer) => self.inner_type(outer, written),
            None => self.written_type(written),
        };
        let name = || TypeName::of(written).simple_name().unwrap_or_default();
        let name = created.class().map_or_else(name, |class| header(self.db, class).name);
        self.create(node, written, name, created, is_diamond)
    }

    /// The type that `outer.new Inner<A>()` creates.
    fn inner_type(&mut self, outer: Node<'a>, written: Node<'a>) -> Type {
        let outer = self.expression(outer).of;
        let own = match written.child(Kind::TypeArguments) {
            Some(arguments) if arguments.first().is_none() => Type::Unknown.alone(),
            _ => self.explicit_type_arguments(written),
        };
        let member_of = |bound: Type| {
            let member =
                lineage(self.db, bound.class()?).member_class(self.db, TypeName::of(written).simple_name()?)?;
            let count = header(self.db, member.class).bounds.len();
            let around = as_supertype(self.db, capture(bound), member.holder)?.arguments();
            let own = (0..count).map(|position| own.get(position).copied().unwrap_or_default());
            Some(Type::Class(member.class, own.chain(around).collect()))
        };
        concrete_bounds(self.db, outer).into_iter().find_map(member_of).unwrap_or_default()
    }

    /// `node` has the arguments and perhaps a class body.
    pub(super) fn create(
        &mut self,
        node: Node<'a>,
        at: Node<'a>,
        name: Name,
        created: Type,
        is_diamond: bool,
    ) -> Prepared<'a> {
        let arguments = self.arguments(node);
        if created.class().is_some_and(|class| is_guessed(self.db, class, self.body.file(self.db))) {
            self.doubt(&name, Effects::CONSTRUCT);
        }
        let anonymous = node.child(Kind::ClassBody).map(|body| self.class_body(body));
        let class = anonymous.unwrap_or(created.class());
        let value = class.map_or(Value::Unknown, Value::Exact);
        let Prepared { form, value: carrier } =
            self.construct(name, at, Operand { of: created, value }, is_diamond, arguments);
        let is_librarys = class.is_none_or(|class| class.is_library(self.db));
        let value = if is_librarys && matches!(carrier, Value::Carrier(_)) { carrier } else { value };
        self.typed.body.constructed.extend(class.or(created.class()));
        match (anonymous.flatten(), form) {
            (Some(anonymous), Form::Standalone(_)) if !is_diamond => Operand { of: Type::raw(anonymous), value }.into(),
            (_, form) => Prepared { form, value },
        }
    }

    /// Calls a constructor of the object's type.
    pub(super) fn construct(
        &mut self,
        name: Name,
        at: Node,
        object: Operand,
        is_diamond: bool,
        arguments: Vec<Prepared<'a>>,
    ) -> Prepared<'a> {
        let site = Site { dispatch: Dispatch::Direct, owner: Some(object.of), ..self.implied_site(name, at, object) };
        if object.of.class().is_none() {
            if !self.is_foreign(object.of) {
                self.doubt(&name, Effects::CALL | Effects::CONSTRUCT);
            }
            let value = self.abandon_call(&site, &Candidates::default(), arguments, object.value);
            return Operand { value, ..object }.into();
        }
        let candidates = self.constructors_of(object.of, is_diamond, |each| each.takes(arguments.len()));
        let Prepared { form, value } = self.invoke(site, &candidates, arguments, Types::EMPTY);
        let form = match form {
            Form::Pending { result, waiting, .. } => Form::Pending { result, waiting, call: None },
            Form::Standalone(erased @ Type::Class(..)) if is_diamond && !erased.has_variable() => {
                Form::Standalone(erased)
            }
            _ => Form::Standalone(object.of),
        };
        Prepared { form, value }
    }

    pub(super) fn constructor_call(&mut self, node: Node<'a>) {
        let Some(keyword) = node.children().filter(|each| matches!(each.kind(), Kind::This | Kind::Super)).last()
        else {
            return;
        };
        if let Some(outer) = node.first().filter(|&first| first != keyword && first.kind() != Kind::TypeArguments) {
            self.expression(outer);
        }
        let class = self.environment.scope.class;
        let (object, name) = match keyword.kind() {
            Kind::This => (self.this(class), Some(header(self.db, class).name)),
            _ => (
                self.superclass_to_construct(),
                class_outline(self.db, class).bases.first().and_then(|base| base.simple_name()),
            ),
        };
        self.settled(None, |typer| {
            let arguments = typer.arguments(node);
            typer.construct(name.unwrap_or_default(), keyword, object, false, arguments)
        });
    }

    /// `this` as its superclass, also where that is missing.
    fn superclass_to_construct(&mut self) -> Operand {
        let object = self.super_of(None);
        let written = lineage(self.db, self.environment.scope.class).written.first().copied();
        Operand { of: written.filter(|base| base.is_unresolved()).unwrap_or(object.of), ..object }
    }

    pub(super) fn enum_constant(&mut self, node: Node<'a>, class: ClassId) {
        let Some(name) = node.child(Kind::Identifier) else { return };
        let own = header(self.db, class);
        let created = self.settled(None, |typer| typer.create(node, name, own.name, own.own_type(), false));
        let field = members(self.db, class).field(name.name());
        self.store(field.and_then(|field| field.variable), created.of, created.value, name);
    }
}
