//! The classes that a template can get hold of through its arguments.

use devirt_cpp_syntax::ast::Scope;
use devirt_model::Db;
use rustc_hash::FxHashSet;

use crate::item::ClassKey;
use crate::item::{AliasRef, ClassRef, outline};
use crate::resolve::Resolver;
use crate::ty::{Base, Bindings, Ty};

/// The patterns of the project's polymorphic classes that are in some types, or that a class in them has an alias for.
pub fn classes_within(db: &dyn Db, types: Bindings) -> &[ClassRef] {
    if has_class(db, types) { classes(db, Types::new(db, types)) } else { &[] }
}

fn has_class(db: &dyn Db, types: Bindings) -> bool {
    types
        .types(db)
        .any(|ty| matches!(ty.base, Base::Class(class) if !class.is_library(db)) || has_class(db, ty.inner()))
}

#[salsa::interned(unsafe(no_lifetime), revisions = usize::MAX, debug)]
struct Types {
    #[returns(copy)]
    list: Bindings,
}

#[salsa::tracked(returns(deref))]
fn classes(db: &dyn Db, types: Types) -> Vec<ClassRef> {
    let mut classes = Vec::new();
    types.list(db).types(db).for_each(|ty| add_classes(db, ty, &mut classes));
    let mut seen = FxHashSet::from_iter(classes.iter().copied());
    let mut next = 0;
    while let Some(&class) = classes.get(next) {
        next += 1;
        classes.extend(member_types(db, ClassKey::new(db, class)).iter().filter(|&&each| seen.insert(each)));
    }
    let resolver = Resolver::new(db);
    classes.retain(|&class| resolver.may_be_polymorphic(class));
    classes
}

fn add_classes(db: &dyn Db, ty: Ty, classes: &mut Vec<ClassRef>) {
    if let Base::Class(class) = ty.base
        && !class.is_library(db)
        && !classes.contains(&class.pattern())
    {
        classes.push(class.pattern());
    }
    ty.inner().types(db).for_each(|inner| add_classes(db, inner, classes));
}

/// What `typename T::Member` can be, with the members that it inherits.
#[salsa::tracked(returns(deref))]
fn member_types(db: &dyn Db, key: ClassKey) -> Vec<ClassRef> {
    let (resolver, mut classes) = (Resolver::new(db), Vec::new());
    let mut add = |owner: ClassRef| {
        if owner.is_library(db) {
            return false;
        }
        let (outline, inside) = (outline(db, owner.file), Scope::Class(owner.index));
        for (index, alias) in (0..).zip(&outline.aliases).filter(|(_, each)| each.scope == inside) {
            let context = resolver.context_of_alias(AliasRef::new(owner.file, index, owner.bindings));
            add_classes(db, resolver.resolve(&alias.target, &context), &mut classes);
        }
        true
    };
    add(key.class(db));
    resolver.walk_bases(key.class(db), add);
    classes
}
