//! A base that is not there may be generated, and so derive from a class of the project. What gives that away is an
//! `override` below it that overrides nothing in sight, but fits a virtual method of that class.

use devirt_cpp_syntax::ast::{Flags, Scope};
use devirt_cpp_syntax::misses_own_include;
use devirt_model::{Db, File, Name};

use super::overriding;
use crate::index::declarations::NameKey;
use crate::index::keys::CppKey;
use crate::index::symbols::symbols;
use crate::item::{ClassKey, ClassRef, FunctionRef, SAYS_VIRTUAL, is_destructor, outline};
use crate::resolve::{Likeness, Resolver};
use crate::ty::{Base, Bindings, Ty};

/// The unseen bases that may derive from the class, each with the file of a class below it.
pub fn unseen_bases_below(resolver: &Resolver, class: ClassRef) -> Vec<(File, Name)> {
    let mut found = Vec::new();
    let mut visit = |each: ClassRef| {
        found.extend(fitting(resolver.db, ClassKey::new(resolver.db, each.pattern())));
        true
    };
    visit(class);
    resolver.walk_bases(class, visit);
    found.retain(|&(_, base)| unseen_base(resolver, class) != Some(base));
    found
}

/// A class that has an unseen base itself may merely override the same library's method.
#[salsa::tracked(returns(deref))]
fn fitting(db: &dyn Db, key: ClassKey) -> Vec<(File, Name)> {
    let (resolver, class, mut found) = (Resolver::new(db), key.class(db), Vec::new());
    if class.is_library(db) || !resolver.is_fully_known(class) {
        return found;
    }
    for &index in symbols(db, class.file).methods(class.index) {
        let method = FunctionRef::new(class.file, index, Bindings::NONE);
        let (name, flags) = (method.syntax(db).path.name, method.syntax(db).flags);
        if !flags.intersects(SAYS_VIRTUAL) || flags.intersects(Flags::OVERRIDE | Flags::FINAL) || is_destructor(name) {
            continue;
        }
        for &(orphan, base) in orphans(db, NameKey::new(db, name)) {
            if may_override(&resolver, orphan, method) && !found.contains(&(orphan.file, base)) {
                found.push((orphan.file, base));
            }
        }
    }
    found
}

fn may_override(resolver: &Resolver, one: FunctionRef, other: FunctionRef) -> bool {
    let [result, other_result] = [one, other].map(|each| resolver.signature(each).result);
    let is_known_value =
        |ty: Ty| matches!(ty.base, Base::Class(_) | Base::Builtin(_)) && ty.layers.outermost().is_none();
    let clash = |value: Ty, other: Ty| is_known_value(value) && other.pointee().is_some();
    resolver.compare_functions(one, other) != Likeness::Different
        && !clash(result, other_result)
        && !clash(other_result, result)
}

#[salsa::tracked(returns(copy))]
fn may_use_generated_code(db: &dyn Db, file: File) -> bool {
    misses_own_include(db, file)
}

/// The methods of a name that say `override` and can only mean one of an unseen base, each with that base.
#[salsa::tracked(returns(deref))]
fn orphans(db: &dyn Db, key: NameKey) -> Vec<(FunctionRef, Name)> {
    let (resolver, name, mut orphans) = (Resolver::new(db), key.name(db), Vec::new());
    for &file in db.lookup(CppKey::MethodBelowBase(&name)).iter().filter(|&&file| may_use_generated_code(db, file)) {
        for (index, syntax) in (0..).zip(&outline(db, file).functions).filter(|(_, each)| each.path.name == name) {
            let (Scope::Class(class), true) = (syntax.scope, syntax.flags.contains(Flags::OVERRIDE)) else { continue };
            let class = ClassRef::new(file, class, Bindings::NONE);
            let method = FunctionRef::new(file, index, Bindings::NONE);
            if let Some(base) = unseen_base(&resolver, class)
                && !class.is_library(db)
                && overriding::of_method(&resolver, class, method).methods.is_empty()
            {
                orphans.push((method, base));
            }
        }
    }
    orphans
}

/// The first, at any depth.
fn unseen_base(resolver: &Resolver, class: ClassRef) -> Option<Name> {
    let mut found = None;
    let mut visit = |each: ClassRef| {
        let unseen = |(_, base): (usize, Ty)| match base.base {
            Base::Opaque(name, _) => Some(name),
            _ => None,
        };
        found = found.or_else(|| resolver.bases(each).into_iter().find_map(unseen));
        true
    };
    visit(class);
    resolver.walk_bases(class, visit);
    found
}
