//! Code that compiles only while a class is not final: `(Runnable) circle`, where `Circle` is no `Runnable`.

use devirt_model::{BodyId, ClassId, Db, FILE_GROUPS, File, Key, Location};
use rustc_hash::FxHashMap;

use crate::lookup::castability;
use crate::lookup::header::header;
use crate::lookup::lineage::lineage;
use crate::lookup::members::members;
use crate::lookup::packages::source_class;
use crate::outline::{Flags, outline};
use crate::read::syntax;
use crate::typing::typed;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Witness {
    Body(BodyId),
    /// The class's head, or the declaration of a member.
    Class(ClassId),
}

pub fn expects_subclass(db: &dyn Db, class: ClassId) -> Option<Location> {
    let is_sealed = |above: &ClassId| header(db, *above).flags.contains(Flags::SEALED);
    let is_permitted = lineage(db, class).bases.iter().any(is_sealed);
    let sealed = lineage(db, class).ancestors.iter().copied().filter(|above| is_permitted && is_sealed(above));
    std::iter::once(class).chain(sealed).find_map(|cast| match *in_project(db).get(&cast)? {
        Witness::Body(body) => {
            let &(_, span) = typed(db, body).cross_casts.iter().find(|(each, _)| *each == cast)?;
            Some(body.locate(db, span))
        }
        Witness::Class(declaring) => Some(declaring.declaration(db)?.name),
    })
}

#[salsa::tracked]
fn in_project(db: &dyn Db) -> FxHashMap<ClassId, Witness> {
    (0..FILE_GROUPS).flat_map(|number| in_group(db, Group::new(db, number))).copied().collect()
}

#[salsa::interned(unsafe(no_lifetime), revisions = usize::MAX)]
struct Group {
    #[returns(copy)]
    number: u32,
}

#[salsa::tracked]
fn in_group(db: &dyn Db, group: Group) -> Vec<(ClassId, Witness)> {
    db.lookup(Key::file_group(group.number(db))).iter().flat_map(|&file| in_file(db, file)).copied().collect()
}

#[salsa::tracked]
fn in_file(db: &dyn Db, file: File) -> Vec<(ClassId, Witness)> {
    let mut found = in_declarations(db, file).clone();
    for (index, _) in (0..).zip(&syntax(db, file).bodies).filter(|(_, body)| body.needs_typing) {
        let body = BodyId::new(db, file, index);
        found.extend(typed(db, body).cross_casts.iter().map(|&(class, _)| (class, Witness::Body(body))));
    }
    found
}

#[salsa::tracked]
fn in_declarations(db: &dyn Db, file: File) -> Vec<(ClassId, Witness)> {
    let mut found = Vec::new();
    for (index, declared) in (0..).zip(&outline(db, file).classes) {
        if declared.types().any(|written| written.has_bounded_wildcard()) {
            let class = source_class(db, file, index);
            let own = header(db, class);
            for written in own.supertypes.iter().copied().chain(own.bounds).chain(members(db, class).types()) {
                castability::of_wildcards(db, written, &mut |cast| found.push((cast, Witness::Class(class))));
            }
        }
    }
    found
}
