//! The classes that derive directly from a class, found through the index by its simple name.

use devirt_model::*;
use rustc_hash::FxHashMap;

use super::class::qualified_name;
use super::lambdas::{foreign_lambdas, lambda_implementors};
use super::overriding::{functional_methods, overriding};
use crate::keys::JavaKey;
use crate::lookup::header::header;
use crate::lookup::lineage::lineage;
use crate::lookup::packages::{core_types, is_guessed, source_class};
use crate::outline::outline;
use crate::types::Type;

pub fn subclasses(db: &dyn Db, class: ClassId) -> Subclasses {
    let mut found = declared_subclasses(db, class).clone();
    if !functional_methods(db, class).is_empty() {
        let lambdas = lambda_implementors(db, class);
        found.candidates.extend(&lambdas.candidates);
        found.doubts.extend(&lambdas.doubts);
    }
    found.doubts.extend(foreign_lambdas(db, class));
    found
}

#[salsa::tracked]
pub fn declared_subclasses(db: &dyn Db, class: ClassId) -> Subclasses {
    let own = header(db, class);
    let is_object = core_types(db).object == Type::raw(class);
    let mut found = Subclasses::default();
    for &file in db.lookup(JavaKey::Extends(&own.name)) {
        // The subclasses of a class whose body is not written yet cannot be traced through it.
        let is_link = |(heir, base): &(Name, Name)| *base == own.name && !db.lookup(JavaKey::Extends(heir)).is_empty();
        if outline(db, file).announced.iter().any(is_link) {
            found.doubts.push(RaisedDoubt { doubt: Doubt::new(own.name, Effects::EXTEND, Cause::BrokenCode), file });
        }
        let all = || (0..outline(db, file).classes.len() as u32).collect();
        let named =
            if is_object { &all() } else { classes_by_base(db, file).get(&own.name).unwrap_or(const { &Vec::new() }) };
        for &index in named {
            let candidate = source_class(db, file, index);
            let lineage = lineage(db, candidate);
            let mut raise =
                |name, effects, cause| found.doubts.push(RaisedDoubt { doubt: Doubt::new(name, effects, cause), file });
            if lineage.bases.contains(&class) {
                found.candidates.push(candidate);
                if !is_object {
                    for &name in &overriding(db, candidate).unsure {
                        raise(name, Effects::OVERRIDE | Effects::CALL, Cause::Unresolved);
                    }
                }
                continue;
            }
            let written = outline(db, file).classes[index as usize].bases.into_iter().zip(&lineage.written);
            if written
                .filter(|(name, _)| name.simple_name() == Some(own.name))
                .any(|(_, &base)| may_be(db, file, base, class))
            {
                raise(own.name, Effects::EXTEND, Cause::UnresolvedBase(own.name));
            }
        }
    }
    found
}

/// Whether a base that was not resolved for sure could be `class`. One that is imported from another package cannot.
fn may_be(db: &dyn Db, file: File, base: Type, class: ClassId) -> bool {
    match base {
        Type::Missing(name) => {
            let is_from_package = name.contains('.') && !name.starts_with(char::is_uppercase);
            let is_through_class = name.split('.').rev().skip(1).any(|segment| segment.starts_with(char::is_uppercase));
            !is_from_package
                || name == qualified_name(db, class)
                || is_through_class && header(db, class).enclosing.is_some()
        }
        Type::Class(other, _) => qualified_name(db, other) == qualified_name(db, class) && is_guessed(db, other, file),
        _ => base == Type::Unknown,
    }
}

/// The indexes of a file's classes, by the simple names of their bases.
#[salsa::tracked]
fn classes_by_base(db: &dyn Db, file: File) -> FxHashMap<Name, Vec<u32>> {
    let mut by_base = FxHashMap::<Name, Vec<u32>>::default();
    for (index, class) in (0..).zip(&outline(db, file).classes) {
        for name in class.bases.iter().filter_map(|base| base.simple_name()) {
            let classes = by_base.entry(name).or_default();
            if classes.last() != Some(&index) {
                classes.push(index);
            }
        }
    }
    by_base
}
