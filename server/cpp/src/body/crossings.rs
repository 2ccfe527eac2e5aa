//! Where objects pass between the project and code that is not seen: casts, and functions that have no definition.

use std::sync::Arc;

use devirt_cpp_syntax::ast::{ConversionKind, Expression, ExpressionKind, Flags, Layer};
use devirt_cpp_syntax::{body_source, conversions, parse_body};
use devirt_model::{Access, Cause, Db, Effects, File, Name, Owner, Span, guarded, name};
use rustc_hash::FxHashSet;

use super::{Purpose, Trace, Typed, Typer, declared_type, read};
use crate::index::mentions::bodies_naming;
use crate::index::symbols::symbols;
use crate::instances::arguments::classes_within;
use crate::item::{ClassRef, VariableRef, is_operator};
use crate::library;
use crate::resolve::{Candidate, Found, Passage, Resolver, Way, function_definitions};
use crate::ty::{Base, Bindings, Ty};

impl Trace {
    /// Of a body in `text`, which is the file's. `None` after a panic, which leaves the resolver of no use.
    pub fn skim(resolver: &Resolver, file: File, text: &Arc<str>, index: u32) -> Option<Self> {
        let source = body_source(resolver.db, file, text, index);
        guarded(|| read(resolver, (file, index), source.as_ref().map(parse_body), Bindings::NONE, Purpose::Trace).trace)
            .ok()?
    }
}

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
            self.note_lent(callee, argument, may_wrap, span);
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

    /// Unseen code may fill what it is lent, and call a function with objects of its own. A library's object is taken
    /// to fill a pointer, but to give the rest only what it was given.
    fn note_lent(&mut self, callee: Name, argument: &Typed, is_free: bool, span: Span) {
        let pointer = argument.ty.pointee().filter(|&pointee| self.pointee(pointee).is_some() && !pointee.is_const());
        if pointer.is_some_and(is_untyped) {
            self.trace.iter_mut().for_each(|trace| trace.has_lent_address = true);
        }
        let filled = match argument.ty.base {
            _ if pointer.is_some() => Vec::from_iter(pointer),
            Base::Function(signature) if is_free => signature.types(self.db).skip(1).collect(),
            Base::Class(class) if is_free && argument.is_lvalue && !argument.ty.is_const() => {
                let elements = class.bindings.types(self.db).filter(|_| self.layout(argument.ty).is_some());
                elements.collect()
            }
            _ => Vec::new(),
        };
        for ty in filled {
            self.receive(ty, Way::Reinterpreted, Cause::ReturnedBy(callee), span);
        }
    }

    /// A library's class that is made of an object may be a template's wrapper around it.
    pub(super) fn note_wrapped(&mut self, from: &Typed, to: Ty) {
        let name = match to.base {
            Base::Opaque(name, _) | Base::Foreign(name) if self.trace.is_some() => name,
            _ => return,
        };
        // Otherwise it may be a base.
        let is_converted = self.own_class(from.ty).is_some_and(|class| self.resolver.is_fully_known(class));
        if is_converted && self.is_missing_library_type(to) {
            self.hand_out(if name.is_empty() { name!("operator=") } else { name }, &[*from], false, Span::default());
        }
    }

    /// An address from unseen code that is stored in a member of a union is cast to each of the others.
    pub(super) fn note_stored_in_union(&mut self, target: &Expression, source: &Typed, span: Span) {
        let ExpressionKind::Member { object, .. } = &target.kind else { return };
        if self.trace.is_none() || way_in(source).is_none() {
            return;
        }
        let owner = self.referent(declared_type(self.resolver, object, &self.context()));
        if let Some(union) = owner.filter(|class| class.syntax(self.db).flags.contains(Flags::UNION)) {
            self.public_fields(union).into_iter().for_each(|member| self.note_cast(source, member, span));
        }
    }

    /// `std::bit_cast<Shape*>(address)`, and `std::any_cast<Shape*>` of what unseen code gives.
    pub(super) fn note_standard_cast(&mut self, function: Name, from: &Typed, to: Ty, span: Span) {
        if function == name!("bit_cast") {
            self.note_cast(from, to, span);
        } else if function == name!("any_cast") {
            self.note_received(from, to);
        }
    }

    /// Something of type `to` is initialized with the result of a function that is not declared.
    pub(super) fn note_received(&mut self, from: &Typed, to: Ty) {
        if self.trace.is_none() {
            return;
        }
        match way_in(from) {
            Some((way, cause)) => self.receive(to, way, cause, Span::default()),
            // A library's variable, or what one of its objects gives.
            None if matches!(from.ty.base, Base::Foreign(_)) => {
                self.receive(to, Way::Reinterpreted, Cause::Cast, Span::default());
            }
            None => {}
        }
    }

    fn receive(&mut self, to: Ty, way: Way, cause: Cause, span: Span) {
        let is_indirect = to.is_reference() || self.pointee(to).is_some();
        // Below a library's class it may be one of the project's own objects coming back.
        if let Some(class) = self.own_class(to).filter(|&class| is_indirect && self.resolver.is_fully_known(class)) {
            self.pass(class, way, cause, span);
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
        // `query((void**)&shape)`
        if is_punned && to.pointee().is_some_and(is_untyped) {
            let pointer = from.ty.pointee().filter(|pointee| pointee.pointee().is_some());
            pointer.into_iter().for_each(|pointer| self.receive(pointer, Way::Reinterpreted, Cause::Cast, span));
        }
        match (self.own_class(from.ty), self.own_class(to).filter(|_| is_indirect)) {
            (_, Some(class)) if self.is_unrelated(from.ty, class) && !self.is_built_in_place(class) => {
                let way = if is_untyped(from.ty) && !self.may_have_foreign_address() {
                    Way::Restored
                } else {
                    Way::Reinterpreted
                };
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

    /// Whether an untyped pointer here may be unseen code's own: that was lent a place for one, or it alone calls this function.
    fn may_have_foreign_address(&self) -> bool {
        let is_entry_point = || {
            let Owner::Function(name, _) = self.body.owner else { return false };
            // Its own body has the name too.
            name != name!("main") && !is_operator(name) && bodies_naming(self.db, name).nth(1).is_none()
        };
        self.trace.as_ref().is_some_and(|trace| trace.has_lent_address) || is_entry_point()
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
        built_in_place(self.db, self.outer.file).iter().any(|&name| is_generic || name == class.name(self.db))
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
}

#[salsa::tracked(returns(deref))]
fn built_in_place(db: &dyn Db, file: File) -> Vec<Name> {
    conversions(db, file).iter().filter(|each| each.kind == ConversionKind::Placement).map(|each| each.name).collect()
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
