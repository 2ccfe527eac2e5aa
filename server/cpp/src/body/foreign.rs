//! Calls into libraries whose headers are not there.

use devirt_cpp_syntax::ast::NameUse;
use devirt_model::{CallForm, Name, name};

use super::calls::given_types;
use super::invocation::{Dispatch, Invocation, Site};
use super::{Typed, Typer};
use crate::index::declarations::declarations;
use crate::index::keys::CppKey;
use crate::index::symbols::Entity;
use crate::index::written::with_qualifiers;
use crate::item::{ClassRef, is_qualified};
use crate::library;
use crate::model::library_overrides::overrides_of_library;
use crate::resolve::Found;
use crate::ty::{Base, Bindings, Ty};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ForeignCallee {
    /// Outside any class, or named with its class.
    Function,
    Member,
}

impl Typer<'_> {
    /// What a name is that lookup did not find, if it can only be a library's. The standard's are known not to cross.
    pub(super) fn foreign_callee(&self, name: &NameUse, found: &Found) -> Option<ForeignCallee> {
        let is_standard = with_qualifiers(&name.path).skip(1).last().is_some_and(|first| first.name == name!("std"));
        let is_declared = declarations(self.db, name.path.name).functions().next().is_some();
        if is_standard || *found == Found::Unknown && self.resolver.is_in_template(&self.outer) {
            return None;
        }
        match self.resolver.class_around(&self.outer).filter(|_| !is_qualified(&name.path)) {
            Some(class) if self.inherits_from_missing_library(class) => Some(ForeignCallee::Member),
            Some(class) if !self.resolver.is_fully_known(class) => None,
            _ if is_declared && !is_qualified(&name.path) => None,
            _ => Some(ForeignCallee::Function),
        }
    }

    /// `may_be_ours` says that the name may yet be one of the project's, which keeps that in doubt.
    pub(super) fn call_foreign(&mut self, callee: ForeignCallee, invocation: Invocation, may_be_ours: bool) -> Typed {
        let Invocation { site, arguments, .. } = invocation;
        self.hand_out_to(callee, invocation);
        let form = if callee == ForeignCallee::Member && self.may_reach_override(invocation) {
            site.form
        } else {
            CallForm::Implicit
        };
        self.call_unresolved(may_be_ours.then_some(Site { form, ..site }), arguments);
        // What it is given may come back.
        if self.may_hold_project_class(Bindings::unnamed(self.db, given_types(invocation))) {
            return Typed {
                unseen_source: (callee == ForeignCallee::Function).then_some(site.name),
                ..Typed::default()
            };
        }
        Typed::of(Base::Foreign(if callee == ForeignCallee::Function { site.name } else { Name::default() }).into())
    }

    pub(super) fn hand_out_to(&mut self, callee: ForeignCallee, invocation: Invocation) {
        let Invocation { site, arguments, types, .. } = invocation;
        self.hand_out(site.name, arguments, callee == ForeignCallee::Function, site.span);
        if let (Some(types), Some(trace), ForeignCallee::Member) = (types, &mut self.trace, callee)
            && self.db.lookup(CppKey::MemberTemplate(&site.name)).is_empty()
        {
            trace.demands.add_foreign_template(self.resolver, site.name, types);
        }
    }

    /// Through a pointer or a reference, a library's method can be one that the project overrides.
    fn may_reach_override(&mut self, Invocation { site, object, dispatch, .. }: Invocation) -> bool {
        let Some(object) = object.filter(|_| self.is_recording() && matches!(dispatch, Dispatch::Dynamic(_))) else {
            return false;
        };
        let is_value = match (object.ty.base, dispatch) {
            (Base::Foreign(_), Dispatch::Dynamic(Some(receiver))) => !receiver.is_arrow,
            _ => object.is_exact,
        };
        let class = object.ty.class();
        if is_value || overrides_of_library(self.resolver, site.name, class).is_empty() {
            return false;
        }
        self.trace.iter_mut().for_each(|trace| trace.foreign_calls.push((site.span, class)));
        true
    }

    /// Whether a type is a library's whose header is not there, and that was given nothing of the project's.
    pub(super) fn is_missing_library_type(&self, ty: Ty) -> bool {
        match ty.base {
            Base::Foreign(_) => true,
            Base::Opaque(name, arguments) => !self.may_be_project_type(name) && !self.may_hold_project_class(arguments),
            _ => false,
        }
    }

    /// Whether a member that lookup does not find in the class can only be that of such a type.
    pub(super) fn inherits_from_missing_library(&self, class: ClassRef) -> bool {
        let (mut has_missing, mut is_sure) = (false, true);
        let mut visit = |each: ClassRef| {
            is_sure &= each.is_library(self.db) || each.syntax(self.db).unread_members.is_none();
            has_missing |= library::is_abridged(self.db, each);
            for (_, base) in self.resolver.bases(each).into_iter().filter(|(_, base)| base.class().is_none()) {
                has_missing = true;
                is_sure &= self.is_missing_library_type(base);
            }
            true
        };
        visit(class);
        self.resolver.walk_bases(class, visit);
        has_missing && is_sure
    }

    /// Lookup may have missed it.
    fn may_be_project_type(&self, name: Name) -> bool {
        let all = declarations(self.db, name);
        all.shared
            .iter()
            .chain(&all.private)
            .any(|each| !matches!(each.entity, Entity::Function(_)) && !each.is_builtin)
            || !self.db.lookup(CppKey::PolymorphicClass(&name)).is_empty()
    }

    pub(super) fn may_hold_project_class(&self, types: Bindings) -> bool {
        types.types(self.db).any(|ty| match ty.base {
            Base::Class(class) if !class.is_library(self.db) => true,
            Base::Unknown | Base::Parameter(_) | Base::Dependent(_) | Base::Either(..) => true,
            _ => self.may_hold_project_class(ty.inner()),
        })
    }
}
