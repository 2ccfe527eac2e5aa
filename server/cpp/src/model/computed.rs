//! The subclasses that no search by name finds: `struct D : decltype(make()) {}`, or `Mixin<Shape*>`.
//!
//! They are few, and their syntax gives them away, so all of a project's are resolved from the subclass's side.

use devirt_cpp_syntax::ast::Scope;
use devirt_cpp_syntax::{compound_argument_key, compound_use_key};
use devirt_model::{Db, File, Key, KeyKind, Name, name};
use rustc_hash::FxHashMap;

use super::deductions::mixin_names;
use crate::index::keys::{self, has_decltype, is_computed};
use crate::index::written::last_name;
use crate::item::{AliasRef, ClassRef, outline};
use crate::resolve::Resolver;
use crate::ty::{Base, Bindings, Ty};

#[derive(Default, PartialEq, Eq)]
pub struct Computed {
    /// By the pattern of the class that they come to.
    pub ways: FxHashMap<ClassRef, Vec<Way>>,
    /// The files with a base that could not be computed. It may be any class that they name.
    pub lost_in: Vec<File>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Way {
    /// A class, and its base with any arguments.
    Base(ClassRef, ClassRef),
    Alias(Name),
}

#[salsa::tracked]
pub fn computed(db: &dyn Db) -> Computed {
    let mut all = Computed::default();
    for &file in db.lookup(keys::computed_type()) {
        let (ways, is_lost) = computed_in(db, file);
        ways.iter().for_each(|&(class, way)| all.ways.entry(class.pattern()).or_default().push(way));
        all.lost_in.extend(is_lost.then_some(file));
    }
    all
}

#[salsa::tracked]
fn computed_in(db: &dyn Db, file: File) -> (Vec<(ClassRef, Way)>, bool) {
    let (resolver, outline) = (Resolver::new(db), outline(db, file));
    let (mut ways, mut is_lost) = (Vec::new(), false);
    let mut note = |ty: Ty, way: &dyn Fn(ClassRef) -> Way, may_be_lost: bool| match ty.base {
        Base::Class(class) => ways.push((class, way(class))),
        // The instances of a mixin are found by their arguments.
        Base::Parameter(_) => {}
        other => is_lost |= may_be_lost && other.is_wild(),
    };
    for (index, class) in (0..).zip(&outline.classes) {
        let derived = ClassRef::new(file, index, Bindings::NONE);
        let has_computed = class.bases.iter().any(|base| is_computed(&base.class));
        for (clause, ty) in has_computed.then(|| resolver.bases(derived)).into_iter().flatten() {
            let written = &class.bases[clause].class;
            // In a template, what a trait gives depends on the arguments, and those are followed by name.
            let is_fixed = is_computed(written) && !resolver.is_templated(derived);
            let may_be_lost = is_fixed || last_name(written).is_none() || has_decltype(written);
            note(ty, &|base| Way::Base(derived, base), may_be_lost);
        }
    }
    for (index, alias) in (0..).zip(&outline.aliases).filter(|(_, alias)| keys::is_computed_alias(outline, alias)) {
        let users = |kind| db.lookup(Key::new(kind, &alias.name));
        if [KeyKind::Extends, KeyKind::Aliases, KeyKind::Instantiates].into_iter().any(|kind| !users(kind).is_empty()) {
            let context = resolver.context_of_alias(AliasRef::new(file, index, Bindings::NONE));
            let is_base = || {
                users(KeyKind::Extends).contains(&file)
                    || !matches!(alias.scope, Scope::Body(_) | Scope::Class(_)) && !users(KeyKind::Extends).is_empty()
            };
            note(resolver.resolve(&alias.target, &context), &|_| Way::Alias(alias.name), is_base());
        }
    }
    (ways, is_lost)
}

/// The mixins, each with a file that may give it the class of this name inside a compound argument.
pub fn compound_uses(db: &dyn Db, class: Name) -> impl Iterator<Item = (File, Name)> {
    let by_file = compound_mixins(db);
    let files = [class, name!("decltype")].into_iter().flat_map(move |inner| db.lookup(compound_argument_key(&inner)));
    files.flat_map(move |&file| by_file.get(&file).into_iter().flatten().map(move |&mixin| (file, mixin)))
}

#[salsa::tracked]
fn compound_mixins(db: &dyn Db) -> FxHashMap<File, Vec<Name>> {
    let mut all: FxHashMap<File, Vec<Name>> = FxHashMap::default();
    for &mixin in mixin_names(db) {
        db.lookup(compound_use_key(&mixin)).iter().for_each(|&file| all.entry(file).or_default().push(mixin));
    }
    all
}
