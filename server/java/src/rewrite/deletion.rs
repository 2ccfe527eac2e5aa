//! Deletes an override family, with its comments and the imports that only it used.

use devirt_model::{ClassId, Db, Deleted, Edit, Location, MethodId, name};
use rustc_hash::FxHashSet;

use super::imports::with_unused_imports;
use crate::hierarchy::overriding::functional_methods;
use crate::hierarchy::subclasses::subclasses;
use crate::keys::JavaKey;
use crate::outline::{ClassOutline, Flags, MethodOutline, class_outline, outline};

pub fn delete_family(db: &dyn Db, family: &[MethodId]) -> Option<Vec<Edit>> {
    if can_delete(db, family, &Deleted::default()) { deletions(db, family) } else { None }
}

pub fn can_delete(db: &dyn Db, family: &[MethodId], deleted: &Deleted) -> bool {
    !family.iter().any(|&method| matters_to_lambdas(db, method, deleted))
}

/// `None` where one is not written as a method: a lambda's, or what Lombok or a record implies.
pub fn deletions(db: &dyn Db, methods: &[MethodId]) -> Option<Vec<Edit>> {
    let mut places = Vec::new();
    for method in methods {
        places.push(method.declaration(db).filter(|declaration| declaration.is_written)?.whole);
    }
    places.sort_by_key(|place| place.sort_key(db));
    let in_file = |places: &[Location]| {
        let (file, members) = (places[0].file, places.iter().map(|place| place.span).collect());
        with_unused_imports(db, file, Edit::member_deletions(file, file.text(db), members))
    };
    Some(places.chunk_by(|one, other| one.file == other.file).flat_map(in_file).collect())
}

/// Whether deleting it could change which lambdas its interface, or one below that, accepts where that matters.
fn matters_to_lambdas(db: &dyn Db, method: MethodId, deleted: &Deleted) -> bool {
    let (mut seen, mut pending) = (FxHashSet::default(), vec![method.class]);
    while let Some(id) = pending.pop() {
        let interface = class_outline(db, id);
        if interface.is_interface() {
            let mut annotations = interface.annotations.iter().filter_map(|each| each.name.simple_name());
            let is_promised = annotations.any(|each| each == name!("FunctionalInterface"));
            if is_promised && functional_methods(db, id).contains(&method)
                || method.get(db).is_abstract && could_attract_lambdas(db, id, deleted)
            {
                return true;
            }
            pending.extend(subclasses(db, id).candidates.into_iter().filter(|&each| seen.insert(each)));
        }
    }
    false
}

/// Whether it may be functional with a method less, and an overload takes it. A lambda that is given to another
/// overload would then fit both.
fn could_attract_lambdas(db: &dyn Db, id: ClassId, deleted: &Deleted) -> bool {
    let interface = class_outline(db, id);
    let abstracts = (0..).zip(&interface.methods).filter(|&(index, each)| {
        each.flags.contains(Flags::ABSTRACT) && !deleted.methods.contains(&MethodId { class: id, index })
    });
    let has_rival = |class: &ClassOutline, taker: &MethodOutline| {
        let mut overloads = class.methods.iter().filter(|each| each.name == taker.name);
        overloads.any(|each| each.parameters != taker.parameters && each.parameters.len() == taker.parameters.len())
    };
    let takes_it = |each: &&MethodOutline| each.parameters.iter().any(|it| it.simple_name() == Some(interface.name));
    let files = db.lookup(JavaKey::DeclaredWith(&interface.name));
    let mut classes = files.iter().flat_map(|&file| &outline(db, file).classes);
    abstracts.count() <= 2 && classes.any(|class| class.methods.iter().filter(takes_it).any(|it| has_rival(class, it)))
}
