//! The parameters that can bind a temporary of a class.

use devirt_model::{Db, File, Name};
use rustc_hash::FxHashMap;

use super::keys::{self, CppKey};
use crate::item::outline;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Taker {
    pub function: Name,
    pub has_default: bool,
}

pub fn takers(db: &dyn Db, class: Name) -> impl Iterator<Item = &Taker> {
    let files = db.lookup(CppKey::TakesTemporary(&class)).iter();
    files.filter_map(move |&file| takers_in(db, file).get(&class)).flatten()
}

#[salsa::tracked]
fn takers_in(db: &dyn Db, file: File) -> FxHashMap<Name, Vec<Taker>> {
    let mut all: FxHashMap<Name, Vec<Taker>> = FxHashMap::default();
    for function in &outline(db, file).functions {
        for parameter in &function.parameters {
            if let Some(class) = keys::temporary_name(parameter) {
                all.entry(class)
                    .or_default()
                    .push(Taker { function: function.path.name, has_default: parameter.has_default });
            }
        }
    }
    all
}
