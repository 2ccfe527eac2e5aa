//! The built-in headers, and what can be told of their classes with no lookup.

use devirt_cpp_syntax::ast;
use devirt_model::{Db, File, Key, KeyKind, Name, Origin, name};

use crate::item::parameters_of;

const STANDARD: &str = "<standard library>";

pub const HEADERS: [(&str, &str); 2] =
    [(STANDARD, include_str!("library/standard.h")), ("<framework classes>", include_str!("library/frameworks.h"))];

pub fn builtins(db: &dyn Db) -> impl Iterator<Item = File> {
    let named = HEADERS.into_iter().flat_map(|(path, _)| db.lookup(Key::new(KeyKind::FileName, path)));
    named.copied().filter(|&file| is_builtin(db, file))
}

pub fn is_builtin(db: &dyn Db, file: File) -> bool {
    file.path(db).starts_with('<') && file.origin(db) == Origin::Library
}

pub fn is_standard(db: &dyn Db, file: File) -> bool {
    file.path(db) == STANDARD
}

pub fn is_smart_pointer(template: &ast::Class) -> bool {
    parameters_of(&template.template).first().is_some_and(|first| first.name == name!("__Pointee"))
}

/// It constructs its first template argument from all its arguments. Many projects have one of their own.
pub fn is_factory(name: Name) -> bool {
    name == name!("make_unique") || name == name!("make_shared")
}

/// The template never holds an argument by value.
pub fn only_refers_to_arguments(template: Name) -> bool {
    is_factory(template)
        || matches!(
            &*template,
            "unique_ptr"
                | "shared_ptr"
                | "weak_ptr"
                | "auto_ptr"
                | "reference_wrapper"
                | "enable_shared_from_this"
                | "static_pointer_cast"
                | "dynamic_pointer_cast"
                | "const_pointer_cast"
                | "default_delete"
        )
}
