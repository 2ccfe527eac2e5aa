//! What is known of libraries: their classes in headers of our own, and here the few names that mean more.

pub mod containers;

use devirt_cpp_syntax::ast::{self, Flags, Layer, Path, PathDetail, Qualifier};
use devirt_model::{Db, Name, name};

pub use crate::builtins::*;
use crate::item::ClassRef;
use crate::resolve::{Context, Found, Resolver, Want};
use crate::ty::{Base, Ty};

/// The built-in header lists only some of the class's virtual methods, or none.
pub fn is_abridged(db: &dyn Db, class: ClassRef) -> bool {
    is_builtin(db, class.file) && !is_standard(db, class.file) && class.syntax(db).template.is_none()
        || class.syntax(db).flags.contains(Flags::INCOMPLETE) && class.is_library(db)
}

/// `std::name`.
pub fn standard_type(resolver: &Resolver, name: Name, context: &Context) -> Ty {
    let detail = PathDetail { qualifier: Qualifier::Path(Path::bare(name!("std"))), arguments: None };
    match resolver.path(&Path { name, detail: Some(Box::new(detail)) }, Want::Type, context) {
        Found::Type(ty) => ty,
        _ => Ty::default(),
    }
}

/// A smart pointer is a class of the built-in headers whose first parameter is named `__Pointee`.
pub fn smart_pointee(resolver: &Resolver, ty: Ty) -> Option<Ty> {
    let &(parameter, pointee) = ty.class()?.bindings.entries(resolver.db).first()?;
    (parameter == name!("__Pointee")).then(|| if pointee.is(Layer::Array) { pointee.peeled() } else { pointee })
}

/// As `pair<Shape*&, int>` does, through which what it was made from can be written.
pub fn keeps_references(db: &dyn Db, class: ClassRef) -> bool {
    let mut arguments = class.bindings.types(db).flat_map(|each| match each.base {
        Base::Pack(elements) => Vec::from_iter(elements.types(db)),
        _ => vec![each],
    });
    class.name(db) == name!("reference_wrapper") || arguments.any(Ty::is_mutable_reference)
}

/// The pack that stands for a container's comparer, hash and allocator, which may or may not be the default ones.
pub fn defaulted_parameters() -> Name {
    name!("__Defaults")
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PointerMethod {
    Get,
    Lock,
    Reset,
    Swap,
}

pub fn pointer_method(name: Name) -> Option<PointerMethod> {
    match &*name {
        "get" | "release" | "data" | "take" | "constData" => Some(PointerMethod::Get),
        "lock" | "toStrongRef" => Some(PointerMethod::Lock),
        "reset" | "clear" => Some(PointerMethod::Reset),
        "swap" => Some(PointerMethod::Swap),
        _ => None,
    }
}

/// It keeps a copy of what it is given, of the type that it deduces.
pub fn copies_its_arguments(function: Name) -> bool {
    matches!(&*function, "make_pair" | "make_tuple" | "make_optional" | "bind" | "thread" | "variant" | "exchange")
}

/// What the standard's own factory of this name gives.
pub fn factory_result(resolver: &Resolver, factory: Name, created: Ty, context: &Context) -> Ty {
    let pointer = if factory == name!("make_unique") { name!("unique_ptr") } else { name!("shared_ptr") };
    match standard_type(resolver, pointer, context).base {
        Base::Template(primary) => resolver.instantiate(primary, &[created], context),
        _ => Ty::default(),
    }
}

/// The casts of LLVM's hand-made run-time types, which many projects have taken over.
pub fn is_checked_cast(name: Name) -> bool {
    matches!(
        &*name,
        "cast" | "dyn_cast" | "cast_or_null" | "dyn_cast_or_null" | "cast_if_present" | "dyn_cast_if_present"
    )
}

/// Its result refers to the object of its first argument, which the headers show by naming that `__same`.
pub fn gives_its_argument(function: &ast::Function) -> bool {
    function.parameters.first().is_some_and(|first| first.name == name!("__same"))
}

/// The library writes through `T&` and through what a template's argument makes one, but not through `T&&`.
pub fn may_write_argument(parameter: &ast::Parameter) -> bool {
    let mut layers = parameter.declared.layers.iter().filter(|&layer| layer != Layer::Pack);
    parameter.name == name!("__passed") || layers.next() == Some(Layer::Reference)
}

/// The language or the library's templates call methods of these names on what they are given.
pub fn is_called_by_templates(method: Name) -> bool {
    matches!(
        &*method,
        "begin"
            | "end"
            | "lock"
            | "unlock"
            | "try_lock"
            | "try_lock_for"
            | "try_lock_until"
            | "lock_shared"
            | "unlock_shared"
            | "try_lock_shared"
            | "push_back"
            | "push_front"
            | "allocate"
            | "deallocate"
            | "await_transform"
            | "await_ready"
            | "await_suspend"
            | "await_resume"
            | "initial_suspend"
            | "final_suspend"
            | "get_return_object"
            | "return_value"
            | "return_void"
            | "yield_value"
            | "unhandled_exception"
    )
}

/// The library's templates call a method of this name only in a class that has the member which is given back.
pub fn trait_that_is_called(method: Name) -> Option<Name> {
    match &*method {
        "front" | "back" | "pop_front" | "pop_back" | "emplace_back" | "insert" | "max_size" | "construct"
        | "destroy" => Some(name!("value_type")),
        "size" | "empty" | "data" => Some(name!("begin")),
        "generate" => Some(name!("result_type")),
        _ => None,
    }
}

/// A standard algorithm that calls its last argument with this many elements of its range, and with nothing else.
pub fn calls_with_elements(algorithm: Name, count: usize) -> bool {
    match &*algorithm {
        "for_each" | "find_if" | "find_if_not" | "any_of" | "all_of" | "none_of" | "count_if" | "copy_if"
        | "remove_if" | "remove_copy_if" | "erase_if" | "partition" | "stable_partition" | "partition_point"
        | "transform" => count == 1,
        "sort" | "stable_sort" | "partial_sort" | "nth_element" | "is_sorted" | "min_element" | "max_element"
        | "minmax_element" | "unique" | "adjacent_find" | "make_heap" | "push_heap" | "pop_heap" => count == 2,
        _ => false,
    }
}

/// The C library's functions that fill what their first argument points to with bytes from elsewhere.
pub fn overwrites_memory(function: Name) -> bool {
    matches!(&*function, "memcpy" | "memmove" | "fread")
}

/// As `std::size(x)` calls `x.size()`.
pub fn calls_method_of_its_name(function: Name) -> bool {
    matches!(&*function, "size" | "empty" | "data" | "rbegin" | "rend")
}

/// What structured bindings get from a `tuple` or an `array`.
pub fn tuple_elements(db: &dyn Db, class: ClassRef, count: usize) -> Option<Vec<Ty>> {
    let first = class.bindings.types(db).next().filter(|_| is_standard(db, class.file))?;
    match first.base {
        Base::Pack(elements) => Some(elements.types(db).collect()),
        _ => (class.name(db) == name!("array")).then(|| vec![first; count]),
    }
}
