//! What can be said of a member's call whose receiver has no one known class.

use devirt_cpp_syntax::ast::{self, Expression, ExpressionKind, Flags, Layer, NameUse, Scope, TypeBase};
use devirt_model::{Db, Name, VirtualCall};
use smallvec::SmallVec;

use crate::body::flow::UNTYPED_VALUE;
use crate::body::invocation::{Dispatch, Invocation, Site};
use crate::body::{Typed, Typer};
use crate::index::declarations::{NameKey, declarations};
use crate::index::keys::CppKey;
use crate::index::symbols::Entity;
use crate::item::{AliasRef, ClassRef, VariableRef, is_qualified, outline};
use crate::resolve::{Argument, Arguments, Found, Resolver, Want};
use crate::ty::{Base, Bindings};

impl Typer<'_> {
    /// Of the call that was last recorded as unresolved.
    pub(in crate::body) fn narrow_unresolved(&mut self, object: Typed, name: &NameUse, arguments: &[Typed]) {
        let in_branches = self.calls_in_branches(object, name, arguments);
        let Some(call) = self.body.unresolved_calls.last_mut().filter(|call| call.span == name.span) else { return };
        // With its class known, it is a site if its method is virtual.
        call.is_bound = object.is_exact && object.ty.class().is_none();
        if let Some(calls) = in_branches {
            call.candidates = calls;
        }
    }

    /// On an alias for another class in each `#if` branch. `None` unless the call is virtual in them all.
    fn calls_in_branches(&self, object: Typed, name: &NameUse, arguments: &[Typed]) -> Option<Vec<VirtualCall>> {
        let Some(Base::Either(_, classes)) = object.ty.bare().filter(|_| name.path.detail.is_none()) else {
            return None;
        };
        let values: SmallVec<[Argument; 6]> = arguments.iter().map(Typed::argument).collect();
        let is_open_ended = values.last().is_some_and(|last| last.ty.is(Layer::Pack));
        let (site, mut calls) = (Site::implicit(name.path.name, name.span), Vec::new());
        for class in classes.types(self.db) {
            let object = Typed { ty: class.with_constness_of(object.ty), ..object };
            let Found::Functions(functions) = self.resolver.member(class.class()?, site.name, Want::Anything) else {
                return None;
            };
            let given = Arguments { object: Some(object.argument()), values: &values, types: None, is_open_ended };
            let candidates = Some(self.resolver.choose(&functions, given)).filter(|all| !all.is_empty())?;
            let dispatch = Dispatch::Dynamic(None);
            let invocation = Invocation { site, object: Some(object), arguments, types: None, dispatch };
            calls.extend(self.as_virtual_calls(&candidates, invocation)?);
        }
        Some(calls)
    }

    /// Whether what stands before a `.` is an object of its own, and no reference to one.
    pub(in crate::body) fn is_held_by_value(&self, written: &Expression, object: Typed) -> bool {
        let found = match &written.kind {
            ExpressionKind::Name(name) => self.lookup(&name.path),
            ExpressionKind::Member { object, name, .. } if matches!(object.kind, ExpressionKind::This) => {
                let class = self.this.and_then(|this| this.ty.class()).filter(|_| !is_qualified(&name.path));
                class.map_or(Found::Nothing, |class| self.resolver.member(class, name.path.name, Want::Anything))
            }
            _ => Found::Nothing,
        };
        let is_declared_so = || match found {
            Found::Local(_, declared) => !declared.is_reference(),
            Found::Variable(variable) => !self.variable_type(variable).is_reference(),
            _ => false,
        };
        match (&found, object.ty.bare()) {
            (Found::Local(UNTYPED_VALUE, _), _) => true,
            (_, Some(Base::Opaque(name, _))) => object.is_exact && self.is_only_a_class(name),
            // It is not known which specialization it is.
            (_, Some(Base::Dependent(name))) => is_declared_so() && self.is_only_a_class(name),
            (_, Some(Base::Either(..))) => is_declared_so(),
            (&Found::Variable(field), Some(Base::Parameter(_))) => self.is_object_of_parameter(field),
            _ => false,
        }
    }

    /// The project declares a class of this name, and no alias that may be for a reference.
    fn is_only_a_class(&self, name: Name) -> bool {
        let all = declarations(self.db, name);
        let mut entities = all.shared.iter().chain(&all.private).map(|each| each.entity);
        let is_class =
            !all.forward.is_empty() || entities.any(|each| matches!(each, Entity::Class(_) | Entity::Forward));
        is_class && !may_alias_reference(self.db, NameKey::new(self.db, name))
    }

    /// `List items;` beside `using Item = typename List::value_type;`, which no reference would allow.
    fn is_object_of_parameter(&self, field: VariableRef) -> bool {
        let (scope, declared) = (field.syntax(self.db).scope, self.variable_type(field));
        let Scope::Class(index) = scope else { return false };
        let class = ClassRef::new(field.file, index, field.bindings).syntax(self.db);
        let context = self.resolver.context_in(field.file, scope, field.bindings);
        let looks_inside = |alias: &ast::Alias| {
            let TypeBase::Named(target) = &alias.target.base else { return false };
            alias.scope == scope
                && alias.template.is_none()
                && !(alias.flags - class.flags).contains(Flags::CONDITIONAL)
                && is_qualified(target)
                && self.resolver.qualifier(target.qualifier(), &context) == Found::Type(declared.plain())
        };
        !declared.is_reference() && outline(self.db, field.file).aliases.iter().any(looks_inside)
    }
}

#[salsa::tracked(returns(copy))]
fn may_alias_reference(db: &dyn Db, key: NameKey) -> bool {
    let (resolver, name) = (Resolver::new(db), key.name(db));
    db.lookup(CppKey::Alias(&name)).iter().any(|&file| {
        let mut named = (0..).zip(&outline(db, file).aliases).filter(|(_, alias)| alias.name == name);
        named.any(|(index, alias)| {
            let context = resolver.context_of_alias(AliasRef::new(file, index, Bindings::NONE));
            let target = resolver.resolve(&alias.target, &context);
            target.is_reference() || target.bare().is_some_and(Base::may_be_any_type)
        })
    })
}
