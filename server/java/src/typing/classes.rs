//! The members that have code: the body's own, and those of the classes declared inside it.

use devirt_model::{ClassId, MethodId, Name, Owner, Span, Value};

use super::names::LocalVariable;
use super::{Exit, Typer};
use crate::lookup::members::{Field, members};
use crate::lookup::packages::source_class;
use crate::outline::source::parameters;
use crate::outline::{BodyMember, Flags, class_outline};
use crate::syntax::tokens::whole_words;
use crate::syntax::tree::{Kind, Node};
use crate::types::Type;

impl<'a> Typer<'a> {
    pub fn whole_body(&mut self, code: Node<'a>) {
        self.typed.body.owner = self.source.owner(self.db, self.body);
        match self.role.member {
            BodyMember::Field(_) if let Some(&name) = self.source.implied_names.first() => {
                self.initialize(self.class, name, code)
            }
            BodyMember::EnumConstant(_) if code.kind() == Kind::EnumConstant => self.enum_constant(code, self.class),
            _ => {
                self.declare_owners_parameters();
                self.statement(code);
            }
        }
    }

    fn declare_owners_parameters(&mut self) {
        let Owner::Method(method) = self.typed.body.owner else { return };
        let Some(signature) = members(self.db, self.class).methods.get(method.index as usize) else { return };
        let names = class_outline(self.db, self.class).methods[method.index as usize].parameter_names;
        for (position, (name, of)) in (0..).zip(names.into_iter().zip(signature.parameters)) {
            let local = self.add_local(&name, last_word(self.source.head(), &name), of);
            if let Some(local) = local {
                self.typed.body.locals[local as usize].parameter = Some(position);
            }
            self.bring_into_scope(LocalVariable { name: name.as_str(), of, local });
        }
        self.exit = Exit::Owner(signature.result);
    }

    fn initialize(&mut self, class: ClassId, name: Name, value: Node<'a>) {
        let field = members(self.db, class).field(name);
        let declared = field.map_or(Type::Unknown, |Field { declared, .. }| declared);
        let assigned = self.expression_for(value, Some(declared));
        self.store(field.and_then(|field| field.variable), declared, assigned.value, value);
    }

    pub(super) fn local_class(&mut self, node: Node<'a>) {
        let class = node.child(Kind::ClassBody).and_then(|body| self.class_body(body));
        self.environment.scope.local_class =
            class.map(|class| class.index(self.db)).or(self.environment.scope.local_class);
    }

    /// `None` if the outline lacks the class, as it may in broken code.
    pub(super) fn class_body(&mut self, body: Node<'a>) -> Option<ClassId> {
        let Some(index) = self.source.class_at(self.span(body).start) else {
            self.doubt_all_in(body);
            return None;
        };
        let class = source_class(self.db, self.body.file(self.db), index);
        let exit = std::mem::replace(&mut self.exit, Exit::Discarded(Type::Unknown));
        self.scoped(|typer| {
            typer.enter_class(class);
            let mut methods = 0;
            for member in
                body.children().filter(|each| each.kind() != Kind::EnumMembers).chain(body.inside(Kind::EnumMembers))
            {
                typer.member(class, member, &mut methods);
            }
        });
        self.exit = exit;
        Some(class)
    }

    /// `methods` counts those before it.
    fn member(&mut self, class: ClassId, member: Node<'a>, methods: &mut u32) {
        match member.kind() {
            Kind::Method | Kind::Constructor | Kind::CompactConstructor => {
                self.scoped(|typer| typer.nested_method(class, member, *methods));
                *methods += 1;
            }
            Kind::Field => {
                for declarator in member.children_of(Kind::Declarator) {
                    if let (Some(name), Some(value)) = (declarator.first(), declarator.initializer()) {
                        self.initialize(class, name.name(), value);
                    }
                }
            }
            Kind::EnumConstant => self.enum_constant(member, class),
            _ => self.scoped(|typer| typer.statement(member)),
        }
    }

    fn nested_method(&mut self, class: ClassId, node: Node<'a>, index: u32) {
        let signature = members(self.db, class).methods.get(index as usize);
        let Some(signature) =
            signature.filter(|it| node.child(Kind::Identifier).is_some_and(|name| name.text() == it.name.as_str()))
        else {
            return self.doubt_all_in(node);
        };
        self.environment.scope.method = Some(index);
        for (parameter, of) in parameters(node).zip(signature.parameters) {
            let name = parameter.child(Kind::Declarator).unwrap_or(parameter).child(Kind::Identifier);
            name.map(|name| self.declare(name, of, Some(Value::Unknown)));
        }
        if signature.flags.contains(Flags::COMPACT) {
            for (component, of) in members(self.db, class).components().zip(signature.parameters) {
                self.bring_into_scope(LocalVariable { name: component.name.as_str(), of, local: None });
            }
        }
        self.exit = Exit::Discarded(signature.result);
        node.children_of(Kind::Block).for_each(|block| self.statement(block));
        let method = (self.span(node), MethodId { class, index });
        self.typed.body.nested_methods.push(method);
    }
}

/// Where a parameter is named in the head of its method.
fn last_word(head: &str, word: &str) -> Span {
    whole_words(head, word).last().map_or(Span::default(), |at| (at..at + word.len()).into())
}
