//! `auto copy = current();` or `new decltype(sample)` makes an object of a class without naming it.

use devirt_cpp_syntax::ast::Type;
use devirt_model::{ClassId, Db, Name};

use super::identity::class_of;
use crate::index::mentions::files_naming;
use crate::index::written::{Named, last_name, walk_type};
use crate::item::outline;

/// The functions and variables that are declared with the class.
pub fn names_that_yield(db: &dyn Db, id: ClassId) -> Vec<Name> {
    let Some(class) = class_of(db, id) else { return Vec::new() };
    let name = class.name(db);
    let has_class = |written: &Type| {
        let mut is_named = last_name(written) == Some(name);
        walk_type(written, &mut |named| {
            if let Named::Instance(path) = named {
                is_named |= path.arguments().into_iter().flatten().any(|each| last_name(each) == Some(name));
            }
        });
        is_named
    };
    let mut names = Vec::new();
    for outline in files_naming(db, name).map(|file| outline(db, file)) {
        let functions = outline.functions.iter().filter(|each| each.result.as_ref().is_some_and(has_class));
        names.extend(functions.map(|each| each.path.name));
        names.extend(outline.variables.iter().filter(|each| has_class(&each.declared)).map(|each| each.path.name));
    }
    names.sort_unstable();
    names.dedup();
    names
}
