//! The ids of classes and methods.
//!
//! A template is one class for all its instances, unless it is a mixin, whose base is its parameter. Then each
//! instance is a class of its own, which derives from the template and from that base, and overrides the template's
//! methods with the same ones.

use devirt_cpp_syntax::ast::{Path, Type, TypeBase};
use devirt_model::{ClassId, Db, Language, MethodId, Tag};

use crate::index::symbols::symbols;
use crate::index::written::any_name;
use crate::item::ClassKey;
use crate::item::{ClassRef, FunctionRef};
use crate::resolve::{Found, Resolver, Want};
use crate::ty::{Base, Bindings};

pub fn class_id(db: &dyn Db, class: ClassRef) -> ClassId {
    sure_id(db, class).unwrap_or_else(|| pattern_id(db, class))
}

/// `None` for an instance of a mixin whose arguments are not all known, and for a polymorphic one that may be any of
/// several specializations.
pub fn sure_id(db: &dyn Db, class: ClassRef) -> Option<ClassId> {
    if class.is_stand_in(db) && Resolver::new(db).may_be_polymorphic(class) {
        return None;
    }
    match class.bindings.to_number().filter(|_| is_mixin(db, class)) {
        None => Some(pattern_id(db, class)),
        Some(_) if class.bindings.has_unknown_part(db) => None,
        Some(number) => Some(ClassId::new(db, Language::Cpp, Some(class.file), class.index, Tag::Number(number))),
    }
}

pub fn pattern_id(db: &dyn Db, class: ClassRef) -> ClassId {
    ClassId::new(db, Language::Cpp, Some(class.file), class.index, Tag::None)
}

/// The id of a class of the project whose objects are worth following.
pub fn polymorphic_id(resolver: &Resolver, class: ClassRef) -> Option<ClassId> {
    let is_followed = !class.is_library(resolver.db) && resolver.may_be_polymorphic(class);
    is_followed.then(|| sure_id(resolver.db, class)).flatten()
}

pub fn class_of(db: &dyn Db, id: ClassId) -> Option<ClassRef> {
    let bindings = match id.tag(db) {
        Tag::Number(number) => Bindings::from_number(number),
        Tag::None | Tag::Name(_) => Bindings::NONE,
    };
    Some(ClassRef::new(id.file(db)?, id.index(db), bindings))
}

/// `None` unless it is declared in a class.
pub fn method_id(db: &dyn Db, method: FunctionRef) -> Option<MethodId> {
    let class = method.class(db)?;
    let index = symbols(db, class.file).methods(class.index).binary_search(&method.index).ok()?;
    Some(MethodId { class: class_id(db, class), index: index as u32 })
}

/// `None` for an implicit destructor.
pub fn function_of(db: &dyn Db, method: MethodId) -> Option<FunctionRef> {
    let class = class_of(db, method.class)?;
    let &index = symbols(db, class.file).methods(class.index).get(method.index as usize)?;
    Some(FunctionRef::new(class.file, index, class.bindings))
}

pub fn is_mixin(db: &dyn Db, class: ClassRef) -> bool {
    !class.syntax(db).bases.is_empty() && derives_from_parameter(db, ClassKey::new(db, class.pattern()))
}

#[salsa::tracked(returns(copy))]
fn derives_from_parameter(db: &dyn Db, key: ClassKey) -> bool {
    let (resolver, class) = (Resolver::new(db), key.class(db));
    if !resolver.is_templated(class) {
        return false;
    }
    let has_open_base = |class: ClassRef| {
        resolver.bases(class).iter().any(|&(clause, base)| match base.base {
            Base::Parameter(_) => true,
            Base::Dependent(_) | Base::Unknown => {
                may_depend_on_parameter(&resolver, class, &class.syntax(db).bases[clause].class)
            }
            _ => false,
        })
    };
    let mut is_mixin = has_open_base(class);
    resolver.walk_bases(class, |base| {
        let is_dependent = base.bindings == Bindings::NONE || base.bindings.has_unknown_part(db);
        is_mixin = is_mixin || is_dependent && has_open_base(base);
        is_dependent && !is_mixin
    });
    is_mixin
}

/// `conditional_t<c, T, Empty>` or `typename Pick<T>::type` may be `T`, and `T::type` any class. An instance of a class
/// template is neither, though it may not be known which specialization it is.
fn may_depend_on_parameter(resolver: &Resolver, class: ClassRef, base: &Type) -> bool {
    let context = resolver.context_of_class(class.pattern());
    if let TypeBase::Named(path) = &base.base
        && path.arguments().is_some()
        && let Found::Type(ty) = resolver.path_without_arguments(path, Want::Type, &context)
        && matches!(ty.base, Base::Template(_) | Base::Class(_))
    {
        return false;
    }
    matches!(base.base, TypeBase::Decltype(_))
        || any_name(base, &mut |name| {
            let found = resolver.path(&Path::bare(name), Want::Type, &context);
            matches!(found, Found::Type(ty) if !matches!(ty.base, Base::Class(_) | Base::Template(_)) && ty.has_unknown_part(resolver.db))
        })
}
