//! The templates that derive from an argument, and which of them can override the methods of a class.

use devirt_cpp_syntax::ast::Flags;
use devirt_model::{Access, Db, File, Name};
use rustc_hash::FxHashMap;

use super::identity::is_mixin;
use crate::index::declarations::NameKey;
use crate::index::keys::{self, CppKey};
use crate::index::symbols::symbols;
use crate::item::{ClassRef, FunctionRef, SAYS_VIRTUAL, is_destructor, outline};
use crate::resolve::{Found, Likeness, Resolver, Want};
use crate::ty::Bindings;

pub fn is_mixin_name(db: &dyn Db, name: Name) -> bool {
    !db.lookup(CppKey::DependentBase(&name)).is_empty() && has_mixin(db, NameKey::new(db, name))
}

#[salsa::tracked(returns(copy))]
fn has_mixin(db: &dyn Db, key: NameKey) -> bool {
    let name = key.name(db);
    db.lookup(CppKey::DependentBase(&name)).iter().any(|&file| {
        let named = (0..).zip(&outline(db, file).classes).filter(|(_, class)| class.path.name == name);
        named.map(|(index, _)| ClassRef::new(file, index, Bindings::NONE)).any(|class| is_mixin(db, class))
    })
}

/// Those that would override a method if they were given the class. No other changes what a call on it reaches.
pub fn overriding_mixins(resolver: &Resolver, class: ClassRef) -> Vec<ClassRef> {
    let db = resolver.db;
    let (by_name, mut mixins) = (generic_methods(db), mixins_with_unread_members(db).to_vec());
    let mut add = |owner: ClassRef| {
        for &index in symbols(db, owner.file).methods(owner.index) {
            let method = FunctionRef::new(owner.file, index, owner.bindings);
            if !method.syntax(db).flags.intersects(SAYS_VIRTUAL) {
                continue;
            }
            for &other in by_name.get(&method.syntax(db).path.name).into_iter().flatten() {
                let Some(mixin) = other.class(db).filter(|mixin| !mixins.contains(mixin)) else { continue };
                if is_mixin(db, mixin) && resolver.compare_functions(other, method) != Likeness::Different {
                    mixins.push(mixin);
                }
            }
        }
        true
    };
    if !by_name.is_empty() {
        add(class);
        resolver.walk_bases(class, add);
    }
    mixins.retain(|&mixin| can_derive(resolver, mixin, class));
    mixins
}

/// A container that derives privately from its hash or its allocator has a method of the same signature by chance.
pub fn has_public_base(db: &dyn Db, mixin: ClassRef) -> bool {
    mixin.syntax(db).bases.iter().any(|base| base.access == Access::Public)
}

/// Each method of the mixin that says `override` finds something of its name.
fn can_derive(resolver: &Resolver, mixin: ClassRef, base: ClassRef) -> bool {
    let db = resolver.db;
    let functions = &outline(db, mixin.file).functions;
    let methods = symbols(db, mixin.file).methods(mixin.index).iter().map(|&index| &functions[index as usize]);
    let mut overriding = methods.filter(|each| each.flags.contains(Flags::OVERRIDE) && !is_destructor(each.path.name));
    // Another mixin between them may have the method.
    let is_wrapped = || resolver.bases(mixin).iter().any(|(_, ty)| ty.class().is_some());
    mixin.syntax(db).bases.len() > 1
        || is_wrapped()
        || !resolver.is_fully_known(base)
        || overriding.all(|each| resolver.member(base, each.path.name, Want::Anything) != Found::Nothing)
}

/// They may override anything.
#[salsa::tracked(returns(deref))]
fn mixins_with_unread_members(db: &dyn Db) -> Vec<ClassRef> {
    db.lookup(CppKey::HasDependentBases).iter().flat_map(|&file| unread_mixins_in(db, file)).copied().collect()
}

#[salsa::tracked(returns(deref))]
fn unread_mixins_in(db: &dyn Db, file: File) -> Vec<ClassRef> {
    let unread = (0..).zip(&outline(db, file).classes).filter(|(_, class)| class.unread_members.is_some());
    unread.map(|(index, _)| ClassRef::new(file, index, Bindings::NONE)).filter(|&class| is_mixin(db, class)).collect()
}

/// The methods with a virtual's name, of the classes that may be mixins.
#[salsa::tracked]
fn generic_methods(db: &dyn Db) -> FxHashMap<Name, Vec<FunctionRef>> {
    let mut all: FxHashMap<Name, Vec<FunctionRef>> = FxHashMap::default();
    for &file in db.lookup(CppKey::HasDependentBases) {
        for &method in generic_methods_in(db, file) {
            all.entry(method.syntax(db).path.name).or_default().push(method);
        }
    }
    all
}

#[salsa::tracked(returns(deref))]
fn generic_methods_in(db: &dyn Db, file: File) -> Vec<FunctionRef> {
    let outline = outline(db, file);
    let classes = (0..outline.classes.len() as u32).filter(|&index| keys::may_have_dependent_base(outline, index));
    let methods = classes.flat_map(|class| symbols(db, file).methods(class));
    let may_override = |&&index: &&u32| {
        let method = &outline.functions[index as usize];
        method.template.is_none()
            && !method.flags.contains(Flags::STATIC)
            && keys::is_virtual_name(db, method.path.name)
    };
    methods.filter(may_override).map(|&index| FunctionRef::new(file, index, Bindings::NONE)).collect()
}
