//! What a name in an expression means: a variable, a field, a class or a package.

use devirt_model::{Access, ClassId, Name, Owner, Value};
use smallvec::SmallVec;

use super::{Operand, Typer};
use crate::lookup::castability;
use crate::lookup::header::header;
use crate::lookup::imports::file_scope;
use crate::lookup::lineage::lineage;
use crate::lookup::members::{Field, members_of_ancestors};
use crate::lookup::packages::{MAX_NESTING, package, package_prefix};
use crate::lookup::scope::{Resolver, Scope};
use crate::lookup::supertypes::{as_supertype, capture, concrete_bounds, member_type};
use crate::outline::{Flags, TypeName};
use crate::syntax::tree::{Kind, Node};
use crate::types::Type;
use crate::types::list::List;

/// All that is in scope at a place. A lambda keeps it until its turn comes.
#[derive(Clone, Copy)]
pub struct Environment {
    /// Into [`Typer::bindings`].
    pub innermost: Option<u32>,
    pub scope: Scope,
    /// Inside a class that the body declares.
    pub is_nested: bool,
}

pub struct Binding<'a> {
    outer: Option<u32>,
    bound: Bound<'a>,
}

#[derive(Clone, Copy)]
enum Bound<'a> {
    Variable(LocalVariable<'a>),
    /// The members of a class that the body declares hide the variables around it.
    Class(ClassId),
}

#[derive(Clone, Copy)]
pub struct LocalVariable<'a> {
    pub name: &'a str,
    pub of: Type,
    /// Into [`devirt_model::Body::locals`].
    pub local: Option<u32>,
}

/// What can be assigned to.
pub enum Slot {
    Local(Type, Option<u32>),
    /// With its type as a member.
    Field(Field),
}

/// What can stand before a dot.
pub enum Qualifier {
    Value(Operand),
    Type(Type),
    /// Or a name that was not found.
    Package(TypeName),
}

impl<'a> Typer<'a> {
    pub(super) fn declare(&mut self, name: Node<'a>, of: Type, value: Option<Value>) -> Option<u32> {
        let variable = self.new_variable(name, of, value);
        self.bring_into_scope(variable);
        variable.local
    }

    pub(super) fn new_variable(&mut self, name: Node<'a>, of: Type, value: Option<Value>) -> LocalVariable<'a> {
        let local = self.add_local(name.text(), self.span(name), of);
        self.study_declaration(local, of);
        value.into_iter().for_each(|value| self.assign_local(local, value));
        LocalVariable { name: name.text(), of, local }
    }

    pub(super) fn bring_into_scope(&mut self, variable: LocalVariable<'a>) {
        self.push_binding(Bound::Variable(variable));
    }

    pub(super) fn enter_class(&mut self, class: ClassId) {
        self.push_binding(Bound::Class(class));
        (self.environment.scope, self.environment.is_nested) = (Scope::of_member(class, None), true);
    }

    fn push_binding(&mut self, bound: Bound<'a>) {
        self.bindings.push(Binding { outer: self.environment.innermost, bound });
        self.environment.innermost = Some(self.bindings.len() as u32 - 1);
    }

    /// Forgets what `work` declares.
    pub(super) fn scoped<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.environment;
        let result = work(self);
        self.environment = outer;
        result
    }

    pub(super) fn written_type(&mut self, node: Node<'a>) -> Type {
        let (db, scope) = (self.db, self.environment.scope);
        let resolve = || Resolver::new(db, scope).resolve(TypeName::of(node));
        if node.kind() == Kind::PrimitiveType {
            return resolve();
        }
        let span = self.span(node);
        *self.resolved.entry((scope, node.text())).or_insert_with(|| {
            let written = resolve();
            castability::of_wildcards(db, written, &mut |class| self.typed.body.cross_casts.push((class, span)));
            written
        })
    }

    /// `None` for `var`, and for Lombok's `val`.
    pub(super) fn declared_type(&mut self, declaration: Node<'a>, declarator: Node<'a>) -> Option<Type> {
        let written = declaration.types().next().filter(|written| written.text() != "var")?;
        let spread = usize::from(declaration.kind() == Kind::SpreadParameter);
        let element = self.written_type(written);
        let is_val = written.text() == "val" && element.class().is_none_or(|class| class.is_library(self.db));
        (!is_val).then(|| (0..(declarator.dimensions() + spread).min(255)).fold(element, |each, _| each.array()))
    }

    /// From the innermost outward.
    pub(super) fn enclosing_classes(&self) -> impl Iterator<Item = ClassId> + use<'a> {
        let db = self.db;
        std::iter::successors(Some(self.environment.scope.class), move |&class| header(db, class).enclosing)
            .take(MAX_NESTING)
    }

    pub(super) fn this(&self, class: ClassId) -> Operand {
        let of = header(self.db, class).own_type();
        let is_owners = class == self.class && self.typed.body.owner != Owner::None;
        Operand { of, value: if is_owners { Value::This } else { self.any_value(of) } }
    }

    /// `super`, `Outer.super` or `Interface.super`.
    pub(super) fn super_of(&mut self, qualifier: Option<Node<'a>>) -> Operand {
        let own = self.environment.scope.class;
        let class = match qualifier.map(|name| self.written_type(name).class()) {
            None => own,
            Some(None) => return Operand::default(),
            Some(Some(named)) if header(self.db, named).is_interface() => {
                return Operand { of: header(self.db, own).supertype(named).unwrap_or_default(), ..self.this(own) };
            }
            Some(Some(named)) => named,
        };
        let lineage = lineage(self.db, class);
        let is_known = lineage.written.first().is_some_and(|base| !base.is_unresolved());
        let of = header(self.db, class).supertypes.get(1).copied().filter(|_| is_known).unwrap_or_default();
        Operand { of, ..self.this(class) }
    }

    pub(super) fn is_accessible(&self, owner: ClassId, flags: Flags) -> bool {
        let access = flags.access();
        if access == Access::Public {
            return true;
        }
        let (own, other) = (header(self.db, self.class), header(self.db, owner));
        let is_heir = |class| header(self.db, class).supertype(owner).is_some();
        match access {
            Access::Private => own.nest == other.nest,
            _ => own.package == other.package || access == Access::Protected && self.enclosing_classes().any(is_heir),
        }
    }

    pub(super) fn field_of(&self, receiver: Type, name: Name) -> Option<Field> {
        concrete_bounds(self.db, receiver).into_iter().find_map(|bound| {
            let class = bound.class()?;
            // A field that is not inherited still hides those above its class.
            let mut hiding = SmallVec::<[ClassId; 1]>::new();
            let (owner, field) = members_of_ancestors(self.db, class).iter().find_map(|members| {
                let (owner, field) = (members.class, members.field(name)?);
                let is_seen = (owner == class || !field.flags.contains(Flags::PRIVATE))
                    && self.is_accessible(owner, field.flags)
                    && hiding.iter().all(|&below| header(self.db, below).supertype(owner).is_none());
                hiding.push(owner);
                is_seen.then_some((owner, field))
            })?;
            if field.flags.contains(Flags::STATIC)
                || !field.declared.has_variable() && field.declared.parts().is_empty()
            {
                return Some(field);
            }
            let owner = as_supertype(self.db, capture(bound), owner)?;
            Some(Field { declared: member_type(self.db, owner, field.declared), ..field })
        })
    }

    pub(super) fn slot_named(&self, spelling: &str) -> Option<Slot> {
        let in_class = |class, name| self.field_of(header(self.db, class).own_type(), name).map(Slot::Field);
        let mut next = self.environment.innermost;
        while let Some(Binding { outer, bound }) = next.map(|index| &self.bindings[index as usize]) {
            match *bound {
                Bound::Variable(variable) if variable.name == spelling => {
                    return Some(Slot::Local(variable.of, variable.local));
                }
                Bound::Class(class) if let Some(field) = in_class(class, Name::new(spelling)) => return Some(field),
                _ => next = *outer,
            }
        }
        let name = Name::new(spelling);
        let mut around = self.enclosing_classes().skip_while(|&class| class != self.class);
        around.find_map(|class| in_class(class, name)).or_else(|| {
            let imports = file_scope(self.db, self.body.file(self.db));
            let owners = imports.named_statics.get(&name).into_iter().flatten().chain(&imports.open_statics);
            owners
                .filter_map(|&owner| self.field_of(owner, name))
                .find(|field| field.flags.contains(Flags::STATIC))
                .map(Slot::Field)
        })
    }

    pub(super) fn read(&self, slot: Slot) -> Operand {
        let operand = match slot {
            Slot::Local(of, local) => Operand { of: capture(of), value: local.map_or(Value::Unknown, Value::Local) },
            Slot::Field(Field { declared: of, .. }) if !self.is_followed(of) => Operand { of, value: Value::Unknown },
            Slot::Field(Field { declared, variable, .. }) => Operand {
                of: capture(declared),
                value: variable.map_or_else(|| self.any_value(declared), Value::Variable),
            },
        };
        self.study.as_ref().map_or(operand, |study| study.narrowed(operand))
    }

    pub(super) fn qualifier(&mut self, node: Node<'a>) -> Qualifier {
        match node.kind() {
            Kind::Identifier | Kind::TypeIdentifier => match self.slot_named(node.text()) {
                Some(slot) => {
                    self.note_slot(node, &slot);
                    Qualifier::Value(self.read(slot))
                }
                None => {
                    let found = self.type_or_package(TypeName::Simple(node.name(), List::EMPTY));
                    self.noting_miss(node, found)
                }
            },
            Kind::FieldAccess | Kind::ScopedType => {
                self.selected(node).map_or_else(|other| other, |field| Qualifier::Value(self.read(Slot::Field(field))))
            }
            kind if kind.is_type() => Qualifier::Type(self.written_type(node)),
            _ => Qualifier::Value(self.expression(node)),
        }
    }

    /// The field that `a.b` names, or else what it is.
    pub(super) fn selected(&mut self, node: Node<'a>) -> Result<Field, Qualifier> {
        let field =
            self.member_after_dot(node).map_err(|other| self.noting_miss(node.last().unwrap_or(node), other))?;
        self.note_slot(node, &Slot::Field(field));
        Ok(field)
    }

    /// A name that was not found may be a field that holds a container.
    fn noting_miss(&mut self, name: Node, found: Qualifier) -> Qualifier {
        if matches!(found, Qualifier::Package(_) | Qualifier::Value(Operand { of: Type::Unknown, .. })) {
            self.note_unresolved(name.name());
        }
        found
    }

    fn member_after_dot(&mut self, node: Node<'a>) -> Result<Field, Qualifier> {
        let unknown = Qualifier::Value(Operand::default());
        let (Some(object), Some(last)) = (node.first(), node.last()) else { return Err(unknown) };
        if last.kind() == Kind::This {
            return Err(self.written_type(object).class().map_or(unknown, |class| Qualifier::Value(self.this(class))));
        }
        let name = last.name();
        match self.receiver(node, object) {
            Qualifier::Value(Operand { of, .. }) => self.field_of(of, name).ok_or_else(|| {
                let is_length = concrete_bounds(self.db, of).iter().any(|bound| bound.element().is_some());
                if is_length {
                    Qualifier::Value(Operand { of: Type::INT, value: Value::Unknown })
                } else {
                    Qualifier::Value(self.field_of_library(of, last))
                }
            }),
            Qualifier::Type(of) => self.field_of(of, name).ok_or_else(|| {
                let member = of.class().and_then(|class| lineage(self.db, class).member_class(self.db, name));
                member.map_or_else(
                    || Qualifier::Value(self.field_of_library(of, last)),
                    |member| Qualifier::Type(Type::raw(member.class)),
                )
            }),
            Qualifier::Package(package) => Err(self.type_or_package(TypeName::Member(name, package.alone()))),
        }
    }

    /// What stands before the last dot of `parent`, whose first child is `object`.
    pub(super) fn receiver(&mut self, parent: Node<'a>, object: Node<'a>) -> Qualifier {
        match parent.child(Kind::Super) {
            Some(keyword) => Qualifier::Value(self.super_of(Some(object).filter(|&object| object != keyword))),
            None => self.qualifier(object),
        }
    }

    fn type_or_package(&self, name: TypeName) -> Qualifier {
        Resolver::new(self.db, self.environment.scope)
            .find_raw_type(name)
            .map_or(Qualifier::Package(name), Qualifier::Type)
    }

    /// Whether a type is surely a missing library's, and no class of the project that we failed to find.
    pub(super) fn is_foreign(&self, subject: Type) -> bool {
        let Type::Missing(name) = subject else { return false };
        let prefix = package_prefix(&name);
        !prefix.is_empty() && prefix.len() < name.len() && !package(self.db, Name::new(prefix)).has_sources()
    }
}
