//! Where objects pass between the project and code that is not seen: casts, and functions that have no definition.

use devirt_cpp_syntax::ast::{ConversionKind, Expression, ExpressionKind, Layer};
use devirt_cpp_syntax::conversions;
use devirt_model::{Access, Cause, Effects, Name, Span, name};
use rustc_hash::FxHashSet;

use super::{Typed, Typer, declared_type};
use crate::index::declarations::declarations;
use crate::index::keys::CppKey;
use crate::index::symbols::{Entity, symbols};
use crate::instances::arguments::classes_within;
use crate::item::{ClassRef, VariableRef};
use crate::library;
use crate::resolve::{Candidate, Found, Passage, Way, function_definitions};
use crate::ty::{Base, Bindings, Ty};

impl Typer<'_> {
    /// The callee may be a template, which can call any method of what it is given. A function outside any class may
    /// also wrap its argument in a subclass.
    pub(super) fn hand_out(&mut self, callee: Name, arguments: &[Typed], may_wrap: bool, span: Span) {
        if self.trace.is_none() {
            return;
        }
        let cause = Cause::HandedTo(callee);
        for argument in arguments {
            let fields = self.reachable_fields(argument.ty);
            for &(owner, _) in &fields {
                self.note_overwritten(&Typed::of(owner), cause, span);
            }
            let fields = fields.into_iter().map(|(_, field)| field);
            let wrapped = self.own_class(argument.ty).filter(|_| may_wrap);
            wrapped.into_iter().for_each(|class| self.pass(class, Way::Out(Effects::EXTEND), cause, span));
            for &class in classes_within(self.db, Bindings::unnamed(self.db, fields.chain([argument.ty]))) {
                self.pass(class, Way::Out(Effects::REFLECT), cause, span);
            }
            self.note_address_of_function_pointer(argument.ty, Cause::ReturnedBy(callee), span);
        }
    }

    /// A function that is declared but defined nowhere gets just what its parameters let it see.
    pub(super) fn hand_to_declaration(&mut self, candidate: &Candidate, arguments: &[Typed], span: Span) {
        let function = candidate.function;
        if self.trace.is_none() || function.class(self.db).is_some() || library::is_builtin(self.db, function.file) {
            return;
        }
        let is_whole = |&(position, _): &(usize, &Typed)| {
            let parameter = candidate.parameter(position);
            parameter.is_none_or(|ty| self.referent(ty).is_none_or(|class| !class.is_library(self.db)))
        };
        let handed = Vec::from_iter(arguments.iter().enumerate().filter(is_whole).map(|(position, argument)| {
            let declared = candidate.parameter(position).filter(|&ty| self.referent(ty).is_some());
            declared.map_or(*argument, Typed::of)
        }));
        let matters = |each: &Typed| self.own_class(each.ty).is_some() || matches!(each.ty.base, Base::Function(_));
        if handed.iter().any(matters) && function_definitions(self.db, function).is_empty() {
            self.hand_out(function.syntax(self.db).path.name, &handed, true, span);
        }
    }

    pub(super) fn gives_unseen_pointer(&self, candidate: &Candidate) -> bool {
        let (function, result) = (candidate.function, candidate.signature.result);
        self.trace.is_some()
            && result.pointee().is_some()
            && is_untyped(result)
            && function.class(self.db).is_none()
            && !library::is_builtin(self.db, function.file)
            && function_definitions(self.db, function).is_empty()
    }

    /// A type stands where a value should, as the argument of a macro or a compiler's trait that is not known.
    pub(super) fn note_type_as_value(&mut self, ty: Ty, span: Span) {
        if let Some(class) = self.own_class(ty).filter(|_| self.trace.is_some()) {
            self.pass(class, Way::Out(Effects::EXTEND), Cause::Escapes, span);
        }
    }

    /// Something of type `to` is initialized with the result of a function that is not declared.
    pub(super) fn note_received(&mut self, from: &Typed, to: Ty) {
        let Some((way, cause)) = way_in(from).filter(|_| self.trace.is_some()) else { return };
        let is_indirect = to.is_reference() || self.pointee(to).is_some();
        // Below a library's class it may be one of the project's own objects coming back.
        if let Some(class) = self.own_class(to).filter(|&class| is_indirect && self.resolver.is_fully_known(class)) {
            self.pass(class, way, cause, Span::default());
        }
    }

    pub(super) fn note_cast(&mut self, from: &Typed, to: Ty, span: Span) {
        if self.trace.is_none() || from.is_zero || from.ty.base == Base::Null {
            return;
        }
        if let Base::Function(signature) = to.base {
            if !matches!(from.ty.base, Base::Function(_)) {
                self.note_loaded_function(signature, Cause::Cast, span);
            }
            return;
        }
        self.note_address_of_function_pointer(from.ty, Cause::Cast, span);
        let is_indirect = to.is_reference() || to.pointee().is_some();
        let is_punned = to.pointee().is_some_and(|pointee| self.pointee(pointee).is_some())
            || to.is_reference() && self.pointee(to).is_some();
        if is_punned {
            self.note_overwritten(from, Cause::Cast, span);
        }
        match (self.own_class(from.ty), self.own_class(to).filter(|_| is_indirect)) {
            (_, Some(class)) if self.is_unrelated(from.ty, class) && !self.is_built_in_place(class) => {
                let way = if is_untyped(from.ty) { Way::Restored } else { Way::Reinterpreted };
                let (way, cause) = way_in(from).unwrap_or((way, Cause::Cast));
                self.pass(class, way, cause, span);
            }
            // `*(void***)object` is its vtable.
            (Some(class), None) if is_punned && !to.is_reference() => {
                self.pass(class, Way::Out(Effects::REFLECT), Cause::Cast, span)
            }
            (Some(class), None) if is_untyped(to) => self.pass(class, Way::Erased, Cause::Cast, span),
            _ => {}
        }
    }

    /// `(&first)[1]` is the field after `first`.
    pub(super) fn note_arithmetic_on_field(&mut self, address: &Expression, span: Span) {
        let ExpressionKind::Unary(operator, field) = &address.kind else { return };
        if self.trace.is_none() || operator.name != name!("operator&") {
            return;
        }
        let owner = match &field.kind {
            ExpressionKind::Name(name) if matches!(self.lookup(&name.path), Found::Variable(_)) => self.this,
            ExpressionKind::Member { object, .. } => {
                Some(Typed::of(declared_type(self.resolver, object, &self.context())))
            }
            _ => None,
        };
        owner.into_iter().for_each(|owner| self.note_overwritten(&owner, Cause::Escapes, span));
    }

    /// The types of the public fields that lead on from a value, at any depth, each after that of what has it.
    fn reachable_fields(&self, ty: Ty) -> Vec<(Ty, Ty)> {
        let (mut found, mut pending, mut seen) = (Vec::new(), vec![ty], FxHashSet::default());
        while let Some(holder) = pending.pop() {
            let Some(class) = self.referent(holder).filter(|class| seen.insert(class.pattern())) else { continue };
            pending.extend(class.bindings.types(self.db));
            let mut add = |owner: ClassRef| {
                let owner_ty = if owner == class { holder } else { Base::Class(owner).into() };
                for field in self.public_fields(owner) {
                    found.push((owner_ty, field));
                    pending.push(field);
                }
                !owner.is_library(self.db)
            };
            if add(class) {
                self.resolver.walk_bases(class, add);
            }
        }
        found
    }

    /// Their types.
    fn public_fields(&self, class: ClassRef) -> Vec<Ty> {
        let all = symbols(self.db, class.file).fields(class.index).iter().filter(|_| !class.is_library(self.db));
        let fields = all.map(|&index| VariableRef::new(class.file, index, class.bindings));
        let public = fields.filter(|field| field.syntax(self.db).access == Access::Public);
        public.map(|field| self.resolver.variable_type(field)).collect()
    }

    /// The fields of an object, or of one that a raw pointer leads to, may be written without their names.
    pub(super) fn note_overwritten(&mut self, object: &Typed, cause: Cause, span: Span) {
        let ty = object.ty.pointee().unwrap_or(object.ty);
        let class = ty.class().filter(|_| !ty.is_const());
        if let Some(class) = class.filter(|class| self.trace.is_some() && !class.is_library(self.db)) {
            self.pass(class, Way::Out(Effects::WRITE), cause, span);
        }
    }

    /// `to` is `Null` for what C's `...` takes.
    pub(super) fn note_erased(&mut self, from: &Typed, to: Ty) {
        if self.trace.is_some() && (to.base == Base::Null || to.base == Base::Builtin(name!("void"))) {
            let class = self.own_class(from.ty);
            class.into_iter().for_each(|class| self.pass(class, Way::Erased, Cause::Cast, Span::default()));
        }
    }

    fn is_unrelated(&self, from: Ty, to: ClassRef) -> bool {
        match self.pointee(from).unwrap_or(from).base {
            Base::Class(from) => !self.resolver.may_be_polymorphic(from) && self.resolver.distance(to, from).is_none(),
            Base::Builtin(_) | Base::Enum(..) | Base::Function(_) => true,
            // It may be a base that is not seen.
            Base::Opaque(..) | Base::Foreign(_) => self.resolver.is_fully_known(to),
            _ => false,
        }
    }

    /// The file constructs it in storage of its own, so a cast of such storage brings nothing in.
    fn is_built_in_place(&self, class: ClassRef) -> bool {
        let is_generic = self.outer.bindings != Bindings::NONE;
        let mut placed = conversions(self.db, self.outer.file).iter().filter(|it| it.kind == ConversionKind::Placement);
        placed.any(|each| is_generic || each.name == class.name(self.db))
    }

    /// `load(&create)` may fill the pointer with any function.
    fn note_address_of_function_pointer(&mut self, ty: Ty, cause: Cause, span: Span) {
        if let Base::Function(signature) = ty.base
            && ty.layers.iter().filter(|&layer| layer == Layer::Pointer).count() > 1
        {
            self.note_loaded_function(signature, cause, span);
        }
    }

    fn note_loaded_function(&mut self, signature: Bindings, cause: Cause, span: Span) {
        if let Some(trace) = &mut self.trace {
            trace.demands.add_loaded_function(self.resolver, signature, cause, span);
        }
    }

    /// The referent, if it is the project's and may be polymorphic.
    fn own_class(&self, ty: Ty) -> Option<ClassRef> {
        self.referent(ty).filter(|&class| !class.is_library(self.db) && self.resolver.may_be_polymorphic(class))
    }

    fn pass(&mut self, class: ClassRef, way: Way, cause: Cause, span: Span) {
        let passage = Passage { class: class.pattern(), way, cause, span };
        self.trace.iter_mut().for_each(|trace| trace.demands.passages.push(passage));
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
            Base::Unknown | Base::Parameter(_) | Base::Dependent(_) => true,
            _ => self.may_hold_project_class(ty.inner()),
        })
    }
}

/// A `void*`, a number or a handle: what holds an address and no more.
fn is_untyped(ty: Ty) -> bool {
    let is_direct = ty.pointee().is_none_or(|pointee| pointee.pointee().is_none());
    is_direct && matches!(ty.base, Base::Builtin(_) | Base::Opaque(..) | Base::Foreign(_))
}

/// How an object arrives that is the result of a function which is not seen.
fn way_in(from: &Typed) -> Option<(Way, Cause)> {
    match (from.ty.base, from.unseen_source) {
        (Base::Foreign(callee), _) if !callee.is_empty() => Some((Way::In, Cause::ReturnedBy(callee))),
        // It was given objects of the project, so it is no plugin, but it may have wrapped one.
        (Base::Unknown, Some(callee)) => Some((Way::Reinterpreted, Cause::ReturnedBy(callee))),
        (_, source) => source.map(|callee| (Way::In, Cause::ReturnedBy(callee))),
    }
}
