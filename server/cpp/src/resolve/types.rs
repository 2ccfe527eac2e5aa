//! From a type as it is written to the type that it means.

use devirt_cpp_syntax::ast::{Expression, Layer, Layers, Type, TypeBase};
use devirt_model::Name;
use smallvec::SmallVec;

use super::{Context, Enclosing, Found, Resolver, Want};
use crate::item::{ClassRef, VariableRef};
use crate::ty::{Base, Bindings, Ty};

pub type Types = SmallVec<[Ty; 4]>;

impl Resolver<'_> {
    /// `auto` is unknown.
    pub fn resolve(&self, written: &Type, context: &Context) -> Ty {
        let ty = match &written.base {
            TypeBase::Unknown | TypeBase::Auto | TypeBase::Computed(_) => Ty::default(),
            TypeBase::Builtin(name) => Base::Builtin(*name).into(),
            TypeBase::Literal(text) => Base::Literal(*text).into(),
            TypeBase::Named(path) => type_of(self.path(path, Want::Type, context), path.name),
            TypeBase::Defined(index) => {
                let is_beside = matches!(context.enclosing, Enclosing::Class(_) | Enclosing::Body(..));
                ClassRef::new(context.file, *index, if is_beside { context.bindings } else { Bindings::NONE }).into()
            }
            TypeBase::Decltype(expression) => self.decltype(expression, context),
            TypeBase::Function(function) => self.nested(|| {
                let parameters = self.expand(&function.parameters, context).into_iter().map(as_parameter);
                let result = self.resolve(&function.result, context);
                Base::Function(Bindings::unnamed(self.db, [result].into_iter().chain(parameters))).into()
            }),
            TypeBase::MemberPointer(member) => self
                .nested(|| Base::MemberPointer(Bindings::unnamed(self.db, [self.resolve(&member.1, context)])).into()),
        };
        ty.with_all(written.layers)
    }

    /// Resolves a list, in which a pack that is known gives its elements.
    pub fn expand<'a>(&self, list: impl IntoIterator<Item = &'a Type>, context: &Context) -> Types {
        let mut types = Types::new();
        for written in list {
            match self.resolve(written, context) {
                Ty { base: Base::Pack(elements), layers } if layers.outermost() == Some(Layer::Pack) => {
                    types.extend(elements.types(self.db).map(|each| each.with_all(layers.without_outermost())));
                }
                // `vector<Ts>...` would have to be resolved once for each element.
                ty if ty.is(Layer::Pack) && !ty.base.may_be_any_type() => types.push(Ty::default().with(Layer::Pack)),
                ty => types.push(ty),
            }
        }
        types
    }

    /// What an alias stands for, which may be a namespace.
    pub fn alias_target(&self, target: &Type, want: Want, context: &Context) -> Found {
        match &target.base {
            TypeBase::Named(path) if want == Want::Scope && target.layers == Layers::default() => {
                match self.path(path, want, context) {
                    namespace @ Found::Namespace(_) => namespace,
                    other => Found::Type(type_of(other, path.name)),
                }
            }
            _ => Found::Type(self.resolve(target, context)),
        }
    }

    /// `auto` is unknown.
    pub fn variable_type(&self, variable: VariableRef) -> Ty {
        self.remembered(&self.memory.variable_types, variable, || {
            self.resolve(&variable.syntax(self.db).declared, &self.context_of_variable(variable))
        })
    }

    pub(super) fn decltype(&self, expression: &Expression, context: &Context) -> Ty {
        self.nested(|| crate::body::declared_type(self, expression, context))
    }
}

fn type_of(found: Found, name: Name) -> Ty {
    match found {
        Found::Type(ty) => ty,
        Found::Nothing => Base::Opaque(name, Bindings::NONE).into(),
        _ => Base::Dependent(name).into(),
    }
}

/// A parameter's own `const` is no part of a signature, and an array or a function is passed as a pointer.
pub fn as_parameter(ty: Ty) -> Ty {
    match ty {
        _ if ty.is_reference() || ty.is(Layer::Pack) => ty,
        _ if matches!(ty.bare(), Some(Base::Function(_))) => ty.with(Layer::Pointer),
        _ => ty.decayed(),
    }
}
