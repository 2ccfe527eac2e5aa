//! Code that compiles only while a class is not final: `(Runnable) circle`, where `Circle` is no `Runnable`.

use devirt_model::{BodyId, ClassId, Db, FILE_GROUPS, File, Key, Location};
use rustc_hash::FxHashMap;

use crate::read::syntax;
use crate::typing::typed;

pub fn expects_subclass(db: &dyn Db, class: ClassId) -> Option<Location> {
    let body = *in_project(db).get(&class)?;
    let &(_, span) = typed(db, body).cross_casts.iter().find(|(each, _)| *each == class)?;
    Some(body.locate(db, span))
}

#[salsa::tracked]
fn in_project(db: &dyn Db) -> FxHashMap<ClassId, BodyId> {
    (0..FILE_GROUPS).flat_map(|number| in_group(db, Group::new(db, number))).copied().collect()
}

#[salsa::interned(unsafe(no_lifetime), revisions = usize::MAX)]
struct Group {
    #[returns(copy)]
    number: u32,
}

#[salsa::tracked]
fn in_group(db: &dyn Db, group: Group) -> Vec<(ClassId, BodyId)> {
    db.lookup(Key::file_group(group.number(db))).iter().flat_map(|&file| in_file(db, file)).copied().collect()
}

#[salsa::tracked]
fn in_file(db: &dyn Db, file: File) -> Vec<(ClassId, BodyId)> {
    let bodies = (0..).zip(&syntax(db, file).bodies).filter(|(_, body)| body.needs_typing);
    let bodies = bodies.map(|(index, _)| BodyId::new(db, file, index));
    bodies.flat_map(|body| typed(db, body).cross_casts.iter().map(move |&(class, _)| (class, body))).collect()
}
