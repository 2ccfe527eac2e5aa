//! Where a method's body is. In C++ that is often far from its declaration.

use devirt_model::{BodyId, ClassId, Db, Declaration, File, Location, MethodId};

use crate::Analysis;

fn bodies_of(db: &dyn Db, method: MethodId) -> Vec<Location> {
    let Some(declaration) = method.declaration(db) else { return Vec::new() };
    let semantics = method.class.semantics(db);
    let apart = defining_bodies(db, method.class, method.index).iter();
    let names = Vec::from_iter(apart.filter_map(|&body| Some(semantics.out_of_line(db, body)?.1.name)));
    if names.is_empty() { vec![declaration.name] } else { names }
}

/// The first, where `#if` chooses among several.
pub(crate) fn body_of(db: &dyn Db, method: MethodId) -> Option<Location> {
    bodies_of(db, method).into_iter().next()
}

#[salsa::tracked(returns(deref))]
fn defining_bodies(db: &dyn Db, class: ClassId, index: u32) -> Vec<BodyId> {
    class.semantics(db).definitions(db, MethodId { class, index })
}

impl Analysis<'_> {
    /// The name in each definition of a method, or in its declaration if the project has no other.
    pub fn bodies_of(&self, method: MethodId) -> Vec<Location> {
        bodies_of(self.db, method)
    }

    /// Each place in a file that declares a virtual method, or defines one outside its class.
    pub fn virtual_methods_and_definitions(&self, file: File) -> Vec<(MethodId, Declaration)> {
        let (db, semantics) = (self.db, file.semantics(self.db));
        let defined = BodyId::all_in(db, file).filter_map(|(body, _)| semantics.out_of_line(db, body));
        let mut all = self.virtual_methods(file);
        all.extend(defined.filter(|(method, definition)| definition.is_written && method.get(db).is_virtual));
        all
    }
}
