//! How well an argument fits a parameter.

use devirt_cpp_syntax::ast::{self, Flags, Layer};
use devirt_model::{Name, name};

use super::{Likeness, Resolver};
use crate::index::symbols::symbols;
use crate::item::{ClassRef, FunctionRef, is_conversion, outline};
use crate::library;
use crate::ty::{Base, Ty};

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Argument {
    /// Never a reference.
    pub ty: Ty,
    pub is_lvalue: bool,
    /// The literal `0`.
    pub is_zero: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Fit {
    No,
    /// Something is not known well enough to tell.
    #[default]
    Maybe,
    /// The lower the better.
    Rank(u32),
}

pub const EXACT: u32 = 0;
pub const ADDS_CONST: u32 = 2;
const PROMOTION: u32 = 10;
/// Each step up to a base adds to it.
const CONVERSION: u32 = 20;
const TO_VOID_POINTER: u32 = 10_000;
const TO_BOOL: u32 = 10_010;
const USER_DEFINED: u32 = 20_000;
pub const ELLIPSIS: u32 = 30_000;

impl Fit {
    fn plus(self, penalty: u32) -> Self {
        if let Self::Rank(rank) = self { Self::Rank(rank + penalty) } else { self }
    }
}

impl Resolver<'_> {
    pub(super) fn fit(&self, argument: Argument, parameter: Ty) -> Fit {
        let needs_lvalue = parameter.is_mutable_reference();
        let is_known = !argument.ty.bare().is_some_and(Base::may_be_any_type);
        if needs_lvalue && is_known && (argument.ty.is_const() || !argument.is_lvalue) {
            return Fit::No;
        }
        let fit = match self.standard_fit(argument, parameter.decayed()) {
            Fit::No if !needs_lvalue => self.user_defined_fit(argument, parameter.decayed()),
            Fit::Rank(EXACT)
                if parameter.is(Layer::RvalueReference) && (argument.is_lvalue || argument.ty.is_const()) =>
            {
                if argument.ty.is(Layer::Array) { Fit::Rank(EXACT) } else { Fit::No }
            }
            fit => fit,
        };
        let is_temporary = !argument.is_lvalue || fit != Fit::Rank(EXACT) && argument.ty.class().is_none();
        let binds_loosely =
            parameter.is(Layer::Reference) && parameter.is_const() && (!argument.ty.is_const() || is_temporary);
        fit.plus(binds_loosely.into())
    }

    fn standard_fit(&self, argument: Argument, to: Ty) -> Fit {
        let from = argument.ty.decayed();
        match self.compare(to, from) {
            Likeness::Same => return Fit::Rank(EXACT),
            Likeness::Unsure if to.bare().is_some() && !matches!(to.base, Base::Builtin(_)) => return Fit::Maybe,
            _ => {}
        }
        let is_bool = to == Base::Builtin(name!("bool")).into();
        match (from.bare(), to.bare()) {
            (Some(Base::Braces), _) => Fit::Maybe,
            (Some(wild), _) | (_, Some(wild)) if wild.may_be_any_type() => Fit::Maybe,
            (Some(Base::Null), None | Some(Base::MemberPointer(_))) => Fit::Rank(CONVERSION),
            (Some(_), None | Some(Base::Null)) if argument.is_zero => Fit::Rank(CONVERSION),
            (Some(Base::Function(_)), None) if matches!(to.base, Base::Function(_)) || to.base.may_be_any_type() => {
                Fit::Maybe
            }
            (None | Some(Base::MemberPointer(_) | Base::Function(_)), _) if is_bool => Fit::Rank(TO_BOOL),
            (None, None) => self.pointee_fit(from.peeled(), to.peeled()),
            (Some(Base::Builtin(from)), Some(Base::Builtin(to))) => arithmetic_fit(from, to),
            (Some(Base::Enum(file, index)), Some(Base::Builtin(to))) => {
                match outline(self.db, file).enums.get(index as usize).map(|each| each.flags).unwrap_or_default() {
                    flags if flags.contains(Flags::SCOPED) => Fit::No,
                    // It is promoted to a type that is not kept, so no overload wins.
                    flags if flags.contains(Flags::TYPED) => Fit::Rank(CONVERSION),
                    _ => arithmetic_fit(name!("short"), to),
                }
            }
            (Some(Base::Class(from)), Some(Base::Class(to))) => self.upcast_fit(from, to),
            (Some(Base::MemberPointer(_)), Some(Base::MemberPointer(_))) => Fit::Maybe,
            _ => Fit::No,
        }
    }

    fn pointee_fit(&self, from: Ty, to: Ty) -> Fit {
        if from.is_const() && !to.is_const() {
            return if to.base.may_be_any_type() && !matches!(to.base, Base::Opaque(..)) {
                Fit::Maybe
            } else {
                Fit::No
            };
        }
        let fit = match (self.compare(from.plain(), to.plain()), from.class(), to.class()) {
            (Likeness::Same, ..) => Fit::Rank(EXACT),
            _ if to.plain() == Base::Builtin(name!("void")).into() => Fit::Rank(TO_VOID_POINTER),
            (Likeness::Unsure, ..) => Fit::Maybe,
            (_, Some(from), Some(to)) => self.upcast_fit(from, to),
            (_, Some(from), None) if to.base.may_be_any_type() && !self.is_fully_known(from) => Fit::Maybe,
            // `char**` converts to `const char* const*`.
            _ if from.base == to.base && from.pointee().is_some() && to.is_const() => Fit::Maybe,
            _ => Fit::No,
        };
        fit.plus(if to.is_const() && !from.is_const() { ADDS_CONST } else { 0 })
    }

    fn upcast_fit(&self, from: ClassRef, to: ClassRef) -> Fit {
        match self.ancestor_like(from, to) {
            Some((base, steps @ 1..)) => match self.compare(base.into(), to.into()) {
                Likeness::Same => Fit::Rank(CONVERSION + 4 * steps),
                _ => Fit::Maybe,
            },
            None if !to.is_library(self.db) && !self.walk_bases(from, |_| true) => Fit::Maybe,
            _ => Fit::No,
        }
    }

    fn user_defined_fit(&self, argument: Argument, to: Ty) -> Fit {
        let mut fits = Vec::new();
        if let (Some(from), Some(to)) = (library::smart_pointee(self, argument.ty), library::smart_pointee(self, to)) {
            fits.push(self.pointee_fit(from, to));
        } else if let Some(class) = to.class() {
            let constructors = self.methods_named(class, class.name(self.db));
            fits.extend(constructors.into_iter().map(|each| self.converting_constructor_fit(each, argument)));
            fits.extend((!class.is_library(self.db) && self.may_inherit_constructors(class)).then_some(Fit::Maybe));
        }
        if let Some(class) = argument.ty.class() {
            for function in self.conversion_functions(class) {
                let is_explicit = function.syntax(self.db).flags.contains(Flags::EXPLICIT);
                let result = Argument { ty: self.signature(function).result.unreferenced(), ..Argument::default() };
                fits.extend((!is_explicit).then(|| self.standard_fit(result, to)));
            }
        }
        if fits.iter().any(|fit| matches!(fit, Fit::Rank(_))) {
            Fit::Rank(USER_DEFINED)
        } else if fits.contains(&Fit::Maybe) {
            Fit::Maybe
        } else {
            Fit::No
        }
    }

    fn may_inherit_constructors(&self, class: ClassRef) -> bool {
        outline(self.db, class.file).usings.iter().any(|using| using.scope == ast::Scope::Class(class.index))
    }

    /// Whether a constructor may make an object of the class from one of an unrelated class, without being named.
    pub(super) fn may_convert_from_others(&self, class: ClassRef) -> bool {
        let is_copy =
            |constructor| self.signature(constructor).parameters.first().and_then(|ty| ty.class()) == Some(class);
        let converts = |&each: &FunctionRef| is_converting(each.syntax(self.db)) && !is_copy(each);
        library::smart_pointee(self, class.into()).is_some()
            || self.may_inherit_constructors(class)
            || self.methods_named(class, class.name(self.db)).iter().any(converts)
    }

    fn converting_constructor_fit(&self, constructor: FunctionRef, argument: Argument) -> Fit {
        if !is_converting(constructor.syntax(self.db)) {
            return Fit::No;
        }
        let parameter = self.signature(constructor).parameters.first().copied().unwrap_or_default();
        self.standard_fit(argument, parameter.decayed())
    }

    /// Its own and those that it inherits.
    pub fn conversion_functions(&self, class: ClassRef) -> Vec<FunctionRef> {
        let mut functions = Vec::new();
        let mut add = |class: ClassRef| {
            let (all, methods) =
                (&outline(self.db, class.file).functions, symbols(self.db, class.file).methods(class.index));
            let conversions = methods.iter().filter(|&&index| is_conversion(all[index as usize].path.name));
            functions.extend(conversions.map(|&index| FunctionRef::new(class.file, index, class.bindings)));
            true
        };
        add(class);
        self.walk_bases(class, add);
        functions
    }
}

/// Whether a constructor can be called with one argument, without being named.
pub fn is_converting(constructor: &ast::Function) -> bool {
    let is_optional = |each: &ast::Parameter| each.has_default || each.declared.layers.outermost() == Some(Layer::Pack);
    !constructor.flags.intersects(Flags::EXPLICIT | Flags::DELETED)
        && constructor.parameters.split_first().is_some_and(|(_, rest)| rest.iter().all(is_optional))
}

fn arithmetic_fit(from: Name, to: Name) -> Fit {
    let is_small = from.ends_with("char") || from.ends_with("short") || from == name!("bool");
    let is_promotion = is_small && to == name!("int") || from == name!("float") && to == name!("double");
    Fit::Rank(if is_promotion { PROMOTION } else { CONVERSION })
}
