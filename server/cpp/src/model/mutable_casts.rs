//! A pointer that is passed as `const` can be written after all, where the project casts that away.

use devirt_cpp_syntax::ast::{ConversionKind, MutableCast};
use devirt_cpp_syntax::{SyntaxKey, conversions};
use devirt_model::{Db, File, Name};
use rustc_hash::FxHashSet;

use super::aliases::names_of_class;
use crate::index::keys::{CppKey, each_template_parameter};
use crate::index::mentions::files_naming;
use crate::index::written::any_name;
use crate::item::{ClassKey, ClassRef, outline};

/// Whether some cast gives mutable access to a pointer that may be one to this class.
pub fn may_lose_constness(db: &dyn Db, class: ClassRef) -> bool {
    !db.lookup(SyntaxKey::MutableCast).is_empty() && is_cast(db, ClassKey::new(db, class.pattern()))
}

#[salsa::tracked(returns(copy))]
fn is_cast(db: &dyn Db, key: ClassKey) -> bool {
    let (names, is_generic) = cast_names(db);
    *is_generic || names_of_class(db, key.class(db)).whole().map_or(true, |all| all.iter().any(|it| names.contains(it)))
}

/// Whether a cast is to an alias that may be of a container of the class, as in `(Shapes&) constant`.
pub fn is_cast_by_alias(db: &dyn Db, class: ClassRef) -> bool {
    has_cast_alias(db, ClassKey::new(db, class.pattern()))
}

#[salsa::tracked(returns(copy))]
fn has_cast_alias(db: &dyn Db, key: ClassKey) -> bool {
    const MAX_ALIASES: usize = 64;
    let Ok(own) = names_of_class(db, key.class(db)).whole() else { return true };
    let mut names = own.clone();
    let mut next = 0;
    while let Some(&name) = names.get(next) {
        next += 1;
        for alias in files_naming(db, name).flat_map(|file| &outline(db, file).aliases) {
            if !names.contains(&alias.name) && any_name(&alias.target, &mut |each| each == name) {
                names.push(alias.name);
            }
        }
        if names.len() > own.len() + MAX_ALIASES {
            return true;
        }
    }
    let is_cast = |&name: &Name| files_naming(db, name).any(|file| casts_in(db, file).contains(&name));
    names[own.len()..].iter().any(is_cast)
}

/// The names in the types of a file's casts. An alias may hide that one is to a reference.
#[salsa::tracked]
fn casts_in(db: &dyn Db, file: File) -> FxHashSet<Name> {
    let is_cast = |kind| matches!(kind, ConversionKind::MutableCast | ConversionKind::PlainCast | ConversionKind::Cast);
    conversions(db, file).iter().filter(|each| is_cast(each.kind)).map(|each| each.name).collect()
}

/// The names in the types of all such casts, and whether one of them may stand for any type.
#[salsa::tracked]
fn cast_names(db: &dyn Db) -> (FxHashSet<Name>, bool) {
    let (mut names, mut is_generic) = (FxHashSet::default(), false);
    for outline in db.lookup(SyntaxKey::MutableCast).iter().map(|&file| outline(db, file)) {
        for &MutableCast { name, is_plain } in &outline.mutable_casts {
            is_generic |= each_template_parameter(outline).any(|parameter| parameter.name == name);
            if is_plain {
                // In `(Name&)` a name that no outline has may be a body's alias for anything.
                is_generic |= db.lookup(CppKey::Scope(&name)).is_empty() && db.lookup(CppKey::Alias(&name)).is_empty();
            } else {
                names.insert(name);
            }
        }
    }
    (names, is_generic)
}
