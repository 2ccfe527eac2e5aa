//! Declarations that compile only while a class is not final: `Box<? extends Circle>`, where a `Box` holds a
//! `Runnable` and `Circle` is none.

use devirt_model::{ClassId, Db, File, Location};
use rustc_hash::FxHashMap;

use super::subclasses::declared_subclasses;
use crate::keys::JavaKey;
use crate::lookup::castability;
use crate::lookup::header::header;
use crate::lookup::members::members;
use crate::lookup::packages::source_class;
use crate::outline::{Flags, outline};

pub fn expects_subclass(db: &dyn Db, class: ClassId) -> Option<Location> {
    Some(in_project(db).get(&class)?.declaration(db)?.name)
}

/// The class, and if it is sealed all that it permits.
pub fn with_permitted(db: &dyn Db, class: ClassId) -> Vec<ClassId> {
    let (mut found, mut visited) = (vec![class], 0);
    while let Some(&next) = found.get(visited) {
        if header(db, next).flags.contains(Flags::SEALED) {
            let permitted = declared_subclasses(db, next).candidates.iter();
            found.append(&mut permitted.copied().filter(|each| !found.contains(each)).collect());
        }
        visited += 1;
    }
    found
}

/// Each such class with one whose head or member has the type.
#[salsa::tracked]
fn in_project(db: &dyn Db) -> FxHashMap<ClassId, ClassId> {
    db.lookup(JavaKey::HasBoundedWildcard).iter().flat_map(|&file| in_file(db, file)).copied().collect()
}

#[salsa::tracked]
fn in_file(db: &dyn Db, file: File) -> Vec<(ClassId, ClassId)> {
    let mut found = Vec::new();
    for (index, declared) in (0..).zip(&outline(db, file).classes) {
        if declared.has_bounded_wildcard() {
            let class = source_class(db, file, index);
            let own = header(db, class);
            let mut note = |cast| found.extend(with_permitted(db, cast).into_iter().map(|each| (each, class)));
            for written in own.supertypes.iter().copied().chain(own.bounds).chain(members(db, class).types()) {
                castability::of_wildcards(db, written, &mut note);
            }
        }
    }
    found
}
