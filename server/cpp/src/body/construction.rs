//! Initialization in all its forms, and the objects that it makes.

use devirt_cpp_syntax::ast::{Initializer, Layer, MemberInitializer, Scope, Type, TypeBase};
use devirt_model::{Cause, Effects, Name, Span, Value, name};

use super::invocation::{Dispatch, Invocation, Site};
use super::{Place, Typed, Typer};
use crate::index::symbols::symbols;
use crate::index::written::last_name;
use crate::item::{ClassRef, VariableRef, is_qualified, outline, qualifier_name};
use crate::library;
use crate::model::{identity, variables};
use crate::resolve::{Found, Want};
use crate::ty::{Base, Ty, holds_by_value};

impl Typer<'_> {
    /// The result has the value of the initialized thing, and the type of the pointer that it came from, if any.
    pub(super) fn initialize(&mut self, ty: Ty, initializer: Option<&Initializer>, span: Span) -> Typed {
        let (arguments, value) = match initializer {
            None => (Vec::new(), self.construct(ty, &[], span).value),
            Some(Initializer::Equals(only)) => {
                let source = self.expression(only);
                (vec![source], self.copy_initialize(ty, source, false))
            }
            Some(Initializer::Parentheses(all)) => {
                let arguments = self.each(all);
                let value = self.construct(ty, &arguments, span).value;
                (arguments, value)
            }
            Some(Initializer::Braces(all)) => {
                let arguments = self.each(all);
                let value = self.construct_from_braces(ty, &arguments).value;
                (arguments, value)
            }
        };
        let handle = self.made_from(Typed::of(ty), ty, &arguments, span).handle;
        Typed { value, handle, ..arguments.first().copied().unwrap_or_default() }
    }

    /// `T x = source;` or `return source;`.
    pub(super) fn copy_initialize(&mut self, ty: Ty, source: Typed, is_deduced: bool) -> Value {
        if source.ty.base != Base::Braces {
            self.note_constructed(ty);
        }
        if let Some(class) = ty.class() {
            self.note_deduction(class, &[source]);
        }
        if let Some(name) = unresolved_name(ty) {
            self.doubt(name, Effects::CONSTRUCT | Effects::CALL, Cause::Unresolved);
        }
        // A plain `auto` is no reference, even where its type is not known.
        self.bind(source, if is_deduced && !ty.is_reference() { ty.with(Layer::Const) } else { ty })
    }

    pub(super) fn construct_from_braces(&mut self, ty: Ty, elements: &[Typed]) -> Typed {
        let takes_list = |class: ClassRef| {
            let constructors = self.resolver.methods_named(class, class.name(self.db));
            let mut firsts = constructors.iter().filter_map(|each| each.syntax(self.db).parameters.first());
            firsts.any(|first| last_name(&first.declared) == Some(name!("initializer_list")))
        };
        let is_pointer = library::smart_pointee(self.resolver, ty).is_some();
        match ty.class() {
            Some(class) if class.is_library(self.db) && !is_pointer && !library::keeps_references(self.db, class) => {
                self.typed_as(ty)
            }
            Some(class) if !elements.is_empty() && takes_list(class) => {
                self.note_object(ty);
                self.typed_as(ty)
            }
            _ => self.construct(ty, elements, Span::default()),
        }
    }

    /// `T(arguments)`, for any type.
    pub(super) fn construct(&mut self, ty: Ty, arguments: &[Typed], span: Span) -> Typed {
        let typed = self.typed_as(ty);
        if !self.is_recording() {
            return typed;
        }
        // `Factory(dlsym(library, "create"))` is a cast.
        if let (Base::Function(_), [only]) = (ty.base, arguments)
            && matches!(only.ty.base, Base::Builtin(_) | Base::Foreign(_))
        {
            self.note_cast(only, ty, span);
        }
        let value = match (ty.class(), arguments) {
            _ if ty.is(Layer::Array) => {
                let element = ty.peeled();
                arguments.iter().for_each(|&each| _ = self.bind(each, element));
                self.note_object(ty);
                typed.value
            }
            (_, &[only]) if ty.is_reference() => self.bind(only, ty),
            _ if self.pointee(ty).is_some() => match arguments {
                [] => Value::Null,
                // `shared_ptr<T>(owner, part)`
                [owner, part] if library::smart_pointee(self.resolver, owner.ty).is_some() => {
                    self.bind(*part, ty.plain())
                }
                [first, ..] => self.bind(*first, ty.plain()),
            },
            (Some(class), _) => {
                self.note_constructed(ty.plain());
                self.call_constructor(class, typed, arguments, span);
                typed.value
            }
            _ if ty.base.may_be_any_type() => {
                if let Base::Opaque(name, _) = ty.base {
                    self.hand_out(name, arguments, false, span);
                }
                self.note_object(ty);
                self.escape_all(arguments);
                Value::Unknown
            }
            _ => Value::Unknown,
        };
        Typed { value, ..typed }
    }

    fn call_constructor(&mut self, class: ClassRef, object: Typed, arguments: &[Typed], span: Span) {
        if class.is_library(self.db) && library::keeps_references(self.db, class) {
            self.escape_all(arguments);
        }
        if class.is_library(self.db) && arguments.iter().all(|each| each.place == Place::None) {
            return;
        }
        let name = class.name(self.db);
        self.note_deduction(class, arguments);
        let mut constructors = self.resolver.methods_named(class, name);
        let is_copy = matches!(arguments, [only] if only.ty.class().is_some_and(|from| self.resolver.distance(from, class).is_some()));
        if is_copy {
            // The implicit copy constructor beats those that would convert.
            constructors.retain(|each| {
                let first = self.resolver.signature(*each).parameters.first().copied().unwrap_or_default();
                first.class().is_some() || first.base.may_be_any_type()
            });
        }
        let object = Some(Typed { ty: class.into(), ..object });
        let invocation =
            Invocation { site: Site::implicit(name, span), object, arguments, types: None, dispatch: Dispatch::Static };
        let is_inherited =
            || outline(self.db, class.file).usings.iter().any(|using| using.scope == Scope::Class(class.index));
        let may_keep_references = !arguments.is_empty() && !is_copy && is_inherited();
        let is_called = self.invoke(&constructors, invocation).is_some();
        if may_keep_references || !is_called && !is_copy && self.may_bind_references(class) {
            self.escape_all(arguments);
        }
    }

    /// Whether braces may bind a mutable reference inside an aggregate.
    fn may_bind_references(&self, class: ClassRef) -> bool {
        let variables = &outline(self.db, class.file).variables;
        let mut fields = symbols(self.db, class.file).fields(class.index).iter();
        !class.syntax(self.db).bases.is_empty()
            || fields.any(|&index| variables[index as usize].declared.layers.outermost() == Some(Layer::Reference))
    }

    pub(super) fn new_object(&mut self, created: &Type, initializer: Option<&Initializer>, span: Span) -> Typed {
        let ty = self.written_type(created);
        let value = self.initialize(ty, initializer, span).value;
        let element = if ty.is(Layer::Array) { ty.peeled() } else { ty };
        let value = if self.pointee(element).is_none() { value } else { Value::Unknown };
        Typed { value, ..Typed::of(element.with(Layer::Pointer)) }
    }

    pub(super) fn note_constructed(&mut self, ty: Ty) {
        let class = ty.held_class().filter(|&class| self.is_recording() && self.resolver.may_be_polymorphic(class));
        if let Some(class) = class.filter(|&class| class.is_stand_in(self.db)) {
            self.doubt(class.name(self.db), Effects::CONSTRUCT, Cause::Template);
        }
        let id = class.map(|class| identity::class_id(self.db, class));
        self.body.constructed.extend(id.filter(|id| !self.body.constructed.contains(id)));
    }

    /// They may be copied, which makes an object of just the declared class.
    pub(super) fn note_copies(&mut self, values: &[Typed]) {
        values.iter().filter(|each| !each.is_exact).for_each(|each| self.note_constructed(each.ty.plain()));
    }

    /// Whether making an object of this type may write to a pointer that it is made from.
    pub(super) fn may_write_its_source(&self, ty: Ty) -> bool {
        let Some(class) = ty.class().filter(|class| !class.is_library(self.db)) else { return false };
        let writes = |ty: &Ty| ty.is_mutable_reference() && self.pointee(*ty).is_some();
        let constructors = self.resolver.methods_named(class, class.name(self.db));
        constructors.iter().any(|&each| self.resolver.signature(each).parameters.iter().any(writes))
    }

    /// Code that we do not see may construct an object of this type, in any way.
    pub(super) fn note_object(&mut self, ty: Ty) {
        let ty = match ty.base {
            Base::Template(class) => class.pattern().into(),
            _ => ty,
        };
        match ty.held_class() {
            Some(class) if class.is_library(self.db) => {}
            Some(class) => {
                self.note_constructed(ty);
                self.doubt(class.name(self.db), Effects::CALL, Cause::Template);
            }
            None => {
                let name = unresolved_name(ty).unwrap_or_default();
                self.doubt(name, Effects::CONSTRUCT | Effects::CALL, Cause::Unresolved);
            }
        }
    }

    pub(super) fn member_initializer(&mut self, MemberInitializer { target, initializer }: &MemberInitializer) {
        self.note_path(&target.path);
        let own = self.this.and_then(|this| this.ty.class()).filter(|_| !is_qualified(&target.path));
        if let Some(Found::Variable(field)) =
            own.map(|class| self.resolver.member(class, target.path.name, Want::Anything))
        {
            self.initialize_variable(field, initializer, target.span);
            return self.settle_moves(false);
        }
        let arguments = match initializer {
            Initializer::Parentheses(all) | Initializer::Braces(all) => self.each(all),
            Initializer::Equals(only) => vec![self.expression(only)],
        };
        match (self.resolver.path(&target.path, Want::Type, &self.context()), self.this) {
            (Found::Type(Ty { base: Base::Class(base), .. }), Some(this)) => {
                self.call_constructor(base, this, &arguments, target.span);
            }
            _ => {
                self.doubt(target.path.name, Effects::CALL | Effects::WRITE, Cause::Unresolved);
                self.escape_all(&arguments);
            }
        }
        self.settle_moves(false);
    }

    /// The whole body of a field or a global.
    pub(super) fn variable_initializer(&mut self, initializer: &Initializer) {
        let Some(defined) = self.initialized else {
            self.initialize(Ty::default(), Some(initializer), Span::default());
            return;
        };
        let syntax = defined.syntax(self.db);
        if let (TypeBase::Auto, Initializer::Equals(only)) = (&syntax.declared.base, initializer) {
            let source = self.expression(only);
            let ty = self.deduce(syntax.declared.layers, &source);
            self.copy_initialize(ty, source, true);
            self.returned = Some(ty);
            return;
        }
        // `Shape* Registry::fallback = &circle;` stores in the member.
        match qualifier_name(&syntax.path).map(|_| self.lookup(&syntax.path)) {
            None => self.initialize_variable(defined, initializer, Span::default()),
            Some(Found::Variable(declared)) => self.initialize_variable(declared, initializer, Span::default()),
            Some(_) => {
                self.doubt(syntax.path.name, Effects::WRITE, Cause::Unresolved);
                self.initialize_variable(defined, initializer, Span::default());
            }
        }
    }

    fn initialize_variable(&mut self, variable: VariableRef, initializer: &Initializer, span: Span) {
        let ty = self.resolver.variable_type(variable);
        let source = self.initialize(ty, Some(initializer), span);
        if let Some(container) = self.container_in(variable, ty) {
            self.initialize_container(container, ty, &source, span);
        }
        if self.tracked(ty).is_some() && variables::is_traced(self.db, variable) {
            self.assign(Place::Variable(variables::id(variable), span), source.value, Some(&source));
        }
    }
}

/// The name of a class that may be the project's, though it was not resolved.
fn unresolved_name(ty: Ty) -> Option<Name> {
    match ty.base {
        Base::Opaque(name, _) | Base::Dependent(name) | Base::Either(name, _) if holds_by_value(ty.layers) => {
            Some(name)
        }
        _ => None,
    }
}
