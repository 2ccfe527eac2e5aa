//! From a call as it is written to the functions that its name finds.

use devirt_cpp_syntax::ast::{Expression, ExpressionKind, Layer, NameUse, Operator, Qualifier};
use devirt_model::{Cause, Effects, Failure, Name, Origin, Span, Value, name};
use rustc_hash::FxHashSet;

use super::foreign::ForeignCallee;
use super::invocation::{Dispatch, Invocation, Site};
use super::lambdas::{is_in_std, lambda_on_elements};
use super::{Place, Receiver, Typed, Typer};
use crate::index::declarations::{Declared, declarations};
use crate::index::symbols::Entity;
use crate::item::{FunctionRef, is_destructor, is_qualified};
use crate::library::{self, PointerMethod};
use crate::resolve::{Found, Functions, Want};
use crate::ty::{Base, Bindings, Ty};

/// How an assignment is recorded, which depends on whether it is a statement of its own.
pub type Assign<'r> = fn(&mut Typer<'r>, Place, Value, Option<&Typed>, Span);

impl<'r> Typer<'r> {
    pub(super) fn assign_later(&mut self, place: Place, value: Value, source: Option<&Typed>, _: Span) {
        self.assign(place, value, source);
    }

    pub(super) fn call(
        &mut self,
        whole: &Expression,
        (callee, open, arguments): (&Expression, Operator, &[Expression]),
        assign: Assign<'r>,
    ) -> Typed {
        let first_address = self.addresses.len();
        let result = match &callee.kind {
            ExpressionKind::Name(name) => {
                let written = arguments;
                let arguments = self.arguments_of(name, written);
                if let (Some(target), true) = (written.first(), library::overwrites_memory(name.path.name)) {
                    self.note_overwritten_by(name, target);
                }
                let result = self.call_by_name(name, open, whole.span, &arguments);
                if !is_in_std(&name.path) {
                    result
                } else {
                    let unbound = arguments.len() - usize::from(lambda_on_elements(name, written).is_some());
                    self.container_function(name.path.name, &arguments[..unbound], result, name.span)
                }
            }
            ExpressionKind::Member { object: written, is_arrow, name } => {
                let (pointer, object) = self.object(written, *is_arrow, name.span);
                let arguments = self.arguments(arguments);
                let is_raw = pointer.ty.pointee().is_some();
                let is_named = matches!(written.kind, ExpressionKind::Name(_) | ExpressionKind::This);
                let receiver = Receiver {
                    span: written.span,
                    is_arrow: *is_arrow,
                    is_simple: is_named && (is_raw || !is_arrow),
                    is_dereferenceable: !is_arrow || self.pointee(pointer.ty).is_some(),
                    class: pointer.ty.class(),
                };
                let unresolved_count = self.body.unresolved_calls.len();
                let result = self
                    .call_pointer_method(object, name, &arguments, assign)
                    .unwrap_or_else(|| self.call_member((object, receiver), name, (open, whole.span), &arguments));
                if self.body.unresolved_calls.len() == unresolved_count + 1 {
                    let is_exact = !is_arrow && self.is_held_by_value(written, object);
                    self.narrow_unresolved(Typed { is_exact, ..object }, name, &arguments);
                }
                self.container_method(&object, name.path.name, &arguments, result, name.span)
            }
            _ => {
                let callee = self.expression(callee);
                let arguments = self.arguments(arguments);
                self.call_object(callee, Site::of_operator(open, whole.span), &arguments)
            }
        };
        self.release_addresses(first_address);
        result
    }

    fn call_by_name(&mut self, name: &NameUse, open: Operator, whole: Span, arguments: &[Typed]) -> Typed {
        self.note_path(&name.path);
        let site = Site::of_name(name, whole);
        let (mut functions, found) = match self.lookup(&name.path) {
            Found::Type(Ty { base: Base::Template(primary), .. }) => {
                let ty = self.with_deduced_arguments(primary);
                return self.construct(ty, arguments, name.span);
            }
            // A name that is not found looks like a type once it has arguments.
            Found::Type(Ty { base: Base::Opaque(..) | Base::Dependent(_) | Base::Either(..), .. })
                if name.path.arguments().is_some() =>
            {
                self.doubt(name.path.name, Effects::CONSTRUCT, Cause::Unresolved);
                (Functions::new(), Found::Nothing)
            }
            Found::Type(ty) => {
                let made = self.construct(ty, arguments, name.span);
                return self.made_from(made, ty, arguments, name.span);
            }
            Found::Functions(functions) => (functions, Found::Nothing),
            found @ (Found::Nothing | Found::Unknown) => (Functions::new(), found),
            found => {
                let callee = self.found_value(found, self.this, name);
                return self.call_object(callee, Site::of_operator(open, whole), arguments);
            }
        };
        let is_member = functions.first().is_some_and(|first| first.class(self.db).is_some());
        if !is_member && !is_qualified(&name.path) {
            self.add_associated(&mut functions, site, arguments);
        }
        let types = name.path.arguments().map(|written| self.resolver.expand(written, &self.context()));
        if let (Some(&[to]), [operand]) = (types.as_deref(), arguments) {
            self.note_standard_cast(site.name, operand, to, name.span);
        }
        let dispatch = if is_qualified(&name.path) { Dispatch::Static } else { Dispatch::Dynamic(None) };
        let object = self.this.filter(|_| is_member);
        let mut invocation = Invocation { site, object, arguments, types: types.as_deref(), dispatch };
        let created = types.as_ref().and_then(|types| types.first()).filter(|_| library::is_factory(site.name));
        let created = created.map(|&ty| self.construct(ty, arguments, name.span));
        let forwarded = Vec::from_iter(arguments.iter().filter(|_| created.is_some()).map(|each| Typed::of(each.ty)));
        if created.is_some() {
            invocation.arguments = &forwarded;
        }
        let result = self.invoke(&functions, invocation).unwrap_or_else(|| {
            self.demand_by_name(site.name, given_types(invocation));
            self.fail(Failure::Name(site.name));
            let may_be_ours = found == Found::Unknown || !functions.is_empty() || self.may_be_declared(name);
            match self.foreign_callee(name, &found).filter(|_| functions.is_empty()) {
                Some(callee) => self.call_foreign(callee, Invocation { object: self.this, ..invocation }, may_be_ours),
                None => self.call_unresolved(Some(site).filter(|_| may_be_ours), invocation.arguments),
            }
        });
        let target = types.as_ref().and_then(|types| types.first()).filter(|_| result.ty.base.may_be_any_type());
        if let (Some(&target), [operand], true) = (target, arguments, library::is_checked_cast(site.name)) {
            return self.checked_cast(target, operand, site.name);
        }
        let Some(created) = created else { return result };
        let ty = match result.ty.base {
            Base::Unknown | Base::Foreign(_) | Base::Dependent(_) | Base::Either(..) => {
                library::factory_result(self.resolver, site.name, created.ty, &self.context())
            }
            _ => result.ty,
        };
        Typed { value: if self.pointee(ty).is_some() { created.value } else { Value::Unknown }, ..Typed::of(ty) }
    }

    /// `memcpy((void*)&object, ...)`
    fn note_overwritten_by(&mut self, function: &NameUse, mut target: &Expression) {
        while let ExpressionKind::Cast(_, operand) = &target.kind {
            target = operand;
        }
        if self.trace.is_some() {
            let object = Typed::of(super::declared_type(self.resolver, target, &self.context()));
            self.note_overwritten(&object, Cause::HandedTo(function.path.name), function.span);
        }
    }

    /// `dyn_cast<Circle>(shape)`, whose result comes from traits that only a compiler can evaluate.
    fn checked_cast(&self, target: Ty, operand: &Typed, name: Name) -> Typed {
        let pointee = self.pointee(operand.ty);
        let is_downcast =
            operand.ty.class().zip(target.class()).is_some_and(|(from, to)| self.resolver.distance(to, from).is_some());
        let target = target.with_constness_of(pointee.unwrap_or(operand.ty));
        match (pointee, operand.ty.class()) {
            _ if target.class().is_none() => Typed::default(),
            (Some(_), _) => Typed { value: self.value_of(operand), ..Typed::of(target.with(Layer::Pointer)) },
            (None, Some(_)) if is_downcast && name == name!("cast") => Typed::lvalue(target),
            // Only a handle is passed by value, and it has no virtual methods.
            _ if target.class().is_some_and(|class| self.resolver.may_be_polymorphic(class)) => Typed::default(),
            (None, Some(_)) => Typed::of(target),
            (None, None) => Typed::of(target.with(Layer::Pointer)),
        }
    }

    /// Whether a function that lookup did not find may yet be one of the project.
    fn may_be_declared(&self, name: &NameUse) -> bool {
        let class = self.resolver.class_around(&self.outer);
        match name.path.qualifier() {
            Qualifier::Path(scope) if scope.name == name!("std") => library::calls_method_of_its_name(name.path.name),
            Qualifier::Path(_) => true,
            _ => {
                class.is_some_and(|class| !self.resolver.is_fully_known(class)) && !is_qualified(&name.path)
                    || declarations(self.db, name.path.name).functions().next().is_some()
            }
        }
    }

    /// Argument-dependent lookup.
    pub(super) fn add_associated(&mut self, functions: &mut Functions, site: Site, arguments: &[Typed]) {
        if arguments.is_empty() {
            return;
        }
        let found = FxHashSet::from_iter(functions.iter().copied());
        let is_found = |each: &Declared| match each.entity {
            Entity::Function(index) => found.contains(&FunctionRef::new(each.file, index, Bindings::NONE)),
            _ => false,
        };
        if declarations(self.db, site.name).functions().all(is_found) {
            return;
        }
        let classes = Vec::from_iter(arguments.iter().filter_map(|each| match each.ty.base {
            Base::Class(class) => Some(class),
            _ => None,
        }));
        if !classes.is_empty() {
            let more = self.resolver.associated_functions(self.outer.file, site.name, &classes);
            functions.extend(more.into_iter().filter(|each| !found.contains(each)));
        }
        let is_dependent = |each: &Typed| {
            matches!(each.ty.base, Base::Parameter(_) | Base::Dependent(_) | Base::Either(..) | Base::Unknown)
        };
        // In an instance of a template it may find any of them.
        if !functions.is_empty() && arguments.iter().any(is_dependent) && self.resolver.is_in_template(&self.outer) {
            self.doubt(site.name, Effects::CALL, Cause::Template);
        }
    }

    fn call_member(
        &mut self,
        (object, receiver): (Typed, Receiver),
        name: &NameUse,
        (open, whole): (Operator, Span),
        arguments: &[Typed],
    ) -> Typed {
        let site = Site::of_name(name, whole);
        if is_destructor(site.name) {
            if !is_qualified(&name.path) {
                self.destroy(object, site);
            }
            return Typed::default();
        }
        let types = name.path.arguments().map(|written| self.resolver.expand(written, &self.context()));
        let dispatch = if is_qualified(&name.path) { Dispatch::Static } else { Dispatch::Dynamic(Some(receiver)) };
        let invocation = Invocation { site, object: Some(object), arguments, types: types.as_deref(), dispatch };
        let found = self.member(object, name);
        // An instance need not have the members of a template that it never calls.
        let is_absent = self.outer.bindings != Bindings::NONE
            && match object.ty.bare() {
                Some(Base::Class(class)) => {
                    found == Found::Nothing && !class.is_library(self.db) && self.resolver.is_fully_known(class)
                }
                other => matches!(other, Some(Base::Builtin(_) | Base::Enum(..))),
            };
        let result = match found {
            Found::Functions(functions) => self.invoke(&functions, invocation),
            found @ Found::Variable(_) => {
                let callee = self.found_value(found, Some(object), name);
                Some(self.call_object(callee, Site::of_operator(open, whole), arguments))
            }
            _ => None,
        };
        result.unwrap_or_else(|| {
            self.fail_to_find(object.ty, site.name);
            // `p.reset(q)` where the type of `p` is not known.
            if !object.ty.is_const()
                && library::pointer_method(site.name) != Some(PointerMethod::Get)
                && !receiver.is_arrow
            {
                self.escape(object.place);
            }
            let is_inert = object
                .ty
                .class()
                .is_some_and(|class| class.is_library(self.db) && !self.resolver.may_be_polymorphic(class))
                || is_absent;
            if !is_inert {
                self.demand_by_name(site.name, given_types(invocation).chain([object.ty]));
            }
            if !is_inert && self.has_foreign_members(object.ty) {
                return self.call_foreign(ForeignCallee::Member, invocation, true);
            }
            let is_of_library = matches!(object.ty.base, Base::Opaque(..))
                || object.ty.class().is_some_and(|class| !self.resolver.is_fully_known(class));
            if is_of_library {
                self.hand_out_to(ForeignCallee::Member, invocation);
            }
            let result = self.call_unresolved(Some(site).filter(|_| !is_inert), arguments);
            let given = Bindings::unnamed(self.db, given_types(invocation).chain([object.ty]));
            if is_inert && !self.may_hold_project_class(given) { Typed::foreign() } else { result }
        })
    }

    /// The methods by which a smart pointer gives or takes its object.
    fn call_pointer_method(
        &mut self,
        pointer: Typed,
        name: &NameUse,
        arguments: &[Typed],
        assign: Assign<'r>,
    ) -> Option<Typed> {
        let method = library::pointer_method(name.path.name)?;
        let raw = library::smart_pointee(self.resolver, pointer.ty)?.with(Layer::Pointer);
        match method {
            PointerMethod::Get => Some(Typed { value: pointer.value, ..Typed::of(raw) }),
            PointerMethod::Lock => {
                let result = self.call_operator(Site::implicit(name.path.name, name.span), pointer, arguments)?;
                Some(Typed { value: pointer.value, ..result })
            }
            PointerMethod::Reset => {
                let value = arguments.first().map_or(Value::Null, |&source| self.bind(source, raw));
                assign(self, pointer.place, value, arguments.first(), name.span);
                Some(Typed::default())
            }
            PointerMethod::Swap => {
                self.escape(pointer.place);
                self.escape_all(arguments);
                Some(Typed::default())
            }
        }
    }

    /// Calls a lambda, a pointer to function, or an object with `operator()`.
    fn call_object(&mut self, callee: Typed, site: Site, arguments: &[Typed]) -> Typed {
        if let Base::Function(signature) = callee.ty.base {
            let mut types = signature.types(self.db);
            let result = types.next().unwrap_or_default();
            for &argument in arguments {
                let parameter = types.next().unwrap_or_default();
                self.hand_over(&argument, parameter, None, site.span);
                self.bind(argument, parameter);
            }
            return self.typed_as(result);
        }
        self.call_operator(site, callee, arguments).unwrap_or_else(|| {
            if self.is_missing_library_type(callee.ty) {
                self.hand_out(site.name, arguments, false, site.span);
            }
            self.escape_all(arguments);
            Typed::default()
        })
    }

    /// Calls the member that `site` names, if the object's class has one.
    pub(super) fn call_operator(&mut self, site: Site, object: Typed, arguments: &[Typed]) -> Option<Typed> {
        let Found::Functions(functions) = self.resolver.member(object.ty.class()?, site.name, Want::Anything) else {
            return None;
        };
        let dispatch = Dispatch::Dynamic(None);
        self.invoke(&functions, Invocation { site, object: Some(object), arguments, types: None, dispatch })
    }

    /// A function that is named without being called.
    pub(super) fn function_value(&mut self, functions: &[FunctionRef], name: &NameUse) -> Typed {
        let db = self.db;
        for &function in functions.iter().filter(|each| each.file.origin(db) != Origin::Library) {
            if function.syntax(db).template.is_some() {
                let mut written = self.resolver.expand(name.path.arguments().unwrap_or_default(), &self.context());
                // The rest are deduced from the pointer that it initializes.
                written.extend((written.len() < self.resolver.template_parameters(function).len()).then(Ty::default));
                self.demand_by_name(name.path.name, written);
            }
            match function.class(self.db) {
                Some(_) => self.record_method_pointer(function, Site::implicit(name.path.name, name.span)),
                None => self.doubt(name.path.name, Effects::CALL, Cause::Escapes),
            }
        }
        let &[only] = functions else { return Typed::default() };
        let signature = self.resolver.signature(only);
        let types = [signature.result].into_iter().chain(signature.parameters);
        let ty = Ty::from(Base::Function(Bindings::unnamed(self.db, types)));
        if ty.has_unknown_part(self.db) { Typed::default() } else { Typed::lvalue(ty) }
    }
}

pub fn given_types(invocation: Invocation) -> impl Iterator<Item = Ty> {
    invocation.types.into_iter().flatten().copied().chain(invocation.arguments.iter().map(|each| each.ty))
}
