//! Which methods of its bases a method overrides.

use devirt_cpp_syntax::ast::{Flags, TypeBase};
use devirt_model::MethodId;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::identity::{class_id, method_id};
use crate::index::keys::is_virtual_name;
use crate::index::symbols::symbols;
use crate::item::{ClassRef, FunctionRef, SAYS_VIRTUAL, is_destructor, outline};
use crate::resolve::{Found, Functions, Likeness, Resolver, Want};
use crate::ty::{Base, Ty};

/// How many classes one search may visit, which also bounds its depth.
const MAX_VISITS: usize = 4096;

pub type Methods = SmallVec<[MethodId; 1]>;

#[derive(Default)]
pub struct Overridden {
    pub methods: Methods,
    /// It may override another.
    pub is_unsure: bool,
}

pub fn of_method(resolver: &Resolver, class: ClassRef, function: FunctionRef) -> Overridden {
    let db = resolver.db;
    let syntax = function.syntax(db);
    let name = syntax.path.name;
    if class.syntax(db).bases.is_empty() || syntax.flags.contains(Flags::STATIC) || syntax.template.is_some() {
        return Overridden::default();
    }
    if is_destructor(name) {
        return Overridden { methods: of_destructor(resolver, class), is_unsure: false };
    }
    if !is_virtual_name(db, name) {
        return Overridden::default();
    }
    let search = |matching: &dyn Fn(Functions) -> Functions| {
        let matches = |base| {
            let named = matching(resolver.methods_named(base, name)).into_iter();
            let says_virtual = |other: FunctionRef| other.syntax(db).flags.intersects(SAYS_VIRTUAL);
            named.filter_map(|other| Some((method_id(db, other)?, says_virtual(other)))).collect()
        };
        nearest_virtual(resolver, class, &matches)
    };
    let search_alike = |is_match: &dyn Fn(Likeness) -> bool| {
        search(&|named| {
            let alike = resolver.possibly_alike(function, named).into_iter();
            alike.filter(|&other| is_match(resolver.compare_functions(function, other))).collect()
        })
    };
    let has_unsure = std::cell::Cell::new(false);
    let methods = search_alike(&|likeness| {
        has_unsure.set(has_unsure.get() || likeness == Likeness::Unsure);
        likeness == Likeness::Same
    });
    let claims_override = syntax.flags.contains(Flags::OVERRIDE);
    if !methods.is_empty() || !has_unsure.get() && !claims_override {
        return Overridden { methods, is_unsure: false };
    }
    let possible = search_alike(&|likeness| likeness != Likeness::Different);
    if claims_override && possible.len() == 1 {
        return Overridden { methods: possible, is_unsure: false };
    }
    // It overrides something, so a type was misread, or the base that has the method is not known.
    let is_misread = claims_override && !search(&|named| named).is_empty() && resolver.is_fully_known(class);
    Overridden { methods, is_unsure: !possible.is_empty() || is_misread }
}

/// Whether it overrides a method of the primary template of a base, where only an instance picks the specialization.
pub fn overrides_primary(resolver: &Resolver, class: ClassRef, function: FunctionRef) -> bool {
    let (db, name) = (resolver.db, function.syntax(resolver.db).path.name);
    let primary_of = |(clause, base): (usize, Ty)| {
        let (Base::Dependent(_), TypeBase::Named(path)) = (base.base, &class.syntax(db).bases[clause].class.base)
        else {
            return None;
        };
        let context = resolver.context_of_class(class);
        let Found::Type(Ty { base: Base::Template(primary), .. }) =
            resolver.path_without_arguments(path, Want::Type, &context)
        else {
            return None;
        };
        Some(resolver.unspecialized(primary, &resolver.expand(path.arguments()?, &context)))
    };
    let is_overridden = |other: FunctionRef| {
        other.syntax(db).flags.intersects(SAYS_VIRTUAL) && resolver.compare_functions(function, other) == Likeness::Same
    };
    let mut primaries = resolver.bases(class).into_iter().filter_map(primary_of);
    is_virtual_name(db, name)
        && primaries.any(|primary| resolver.methods_named(primary, name).into_iter().any(is_overridden))
}

pub fn of_destructor(resolver: &Resolver, class: ClassRef) -> Methods {
    let db = resolver.db;
    nearest_virtual(resolver, class, &|base| {
        let (functions, methods) = (&outline(db, base.file).functions, symbols(db, base.file).methods(base.index));
        let declared = methods.iter().position(|&index| is_destructor(functions[index as usize].path.name));
        let says_virtual = declared.is_some_and(|at| functions[methods[at] as usize].flags.intersects(SAYS_VIRTUAL));
        [(MethodId { class: class_id(db, base), index: declared.unwrap_or(methods.len()) as u32 }, says_virtual)].into()
    })
}

/// The methods of a class that match, and whether each says that it is virtual.
type Matches<'a> = &'a dyn Fn(ClassRef) -> SmallVec<[(MethodId, bool); 1]>;

/// The nearest virtual match along each path of bases.
fn nearest_virtual(resolver: &Resolver, class: ClassRef, matches: Matches) -> Methods {
    let mut seen = FxHashMap::from_iter([(class, Methods::new())]);
    let mut methods = above(resolver, class, matches, &mut seen);
    let own = class_id(resolver.db, class);
    methods.retain(|method| method.class != own);
    methods
}

fn above(resolver: &Resolver, class: ClassRef, matches: Matches, seen: &mut FxHashMap<ClassRef, Methods>) -> Methods {
    let mut all = Methods::new();
    for base in resolver.bases(class).into_iter().filter_map(|(_, ty)| ty.class()) {
        if !seen.contains_key(&base) && seen.len() < MAX_VISITS {
            seen.insert(base, Methods::new());
            let here = matches(base);
            let mut found: Methods = here.iter().filter(|(_, says_virtual)| *says_virtual).map(|&(id, _)| id).collect();
            if found.is_empty() {
                found = above(resolver, base, matches, seen);
                if !found.is_empty() && !here.is_empty() {
                    found = here.iter().map(|&(id, _)| id).collect();
                }
            }
            seen.insert(base, found);
        }
        for &method in seen.get(&base).into_iter().flatten() {
            all.extend(Some(method).filter(|method| !all.contains(method)));
        }
    }
    all
}
