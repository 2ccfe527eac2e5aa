//! Deletes an override family, with its comments and the imports that only it used.

use devirt_model::{ClassId, Db, Edit, Location, MethodId, name, with_surroundings};
use rustc_hash::FxHashSet;

use super::imports::with_unused_imports;
use crate::hierarchy::overriding::functional_methods;
use crate::hierarchy::subclasses::subclasses;
use crate::outline::class_outline;

pub fn delete_methods(db: &dyn Db, methods: &[MethodId]) -> Option<Vec<Edit>> {
    let mut places = Vec::new();
    for &method in methods {
        // That leaves out lambdas, which would lose their method, and what Lombok or a record implies.
        places.push(method.declaration(db).filter(|declaration| declaration.is_written)?.whole);
        if is_needed_as_function(db, method) {
            return None;
        }
    }
    places.sort_by_key(|place| place.sort_key(db));
    let in_file = |places: &[Location]| {
        let (file, text) = (places[0].file, places[0].file.text(db));
        let mut edits =
            Vec::from_iter(places.iter().map(|place| Edit::deletion(file, with_surroundings(text, place.span))));
        edits.sort_by_key(|edit| edit.location.span);
        with_unused_imports(db, file, Edit::joined(edits))
    };
    Some(places.chunk_by(|one, other| one.file == other.file).flat_map(in_file).collect())
}

/// Whether it is the method of an interface that says `@FunctionalInterface`.
fn is_needed_as_function(db: &dyn Db, method: MethodId) -> bool {
    let is_annotated = |class: ClassId| {
        class_outline(db, class)
            .annotations
            .iter()
            .any(|each| each.name.simple_name() == Some(name!("FunctionalInterface")))
    };
    let (mut seen, mut pending) = (FxHashSet::default(), vec![method.class]);
    while let Some(interface) = pending.pop() {
        if class_outline(db, interface).is_interface() {
            if is_annotated(interface) && functional_methods(db, interface).contains(&method) {
                return true;
            }
            pending.extend(subclasses(db, interface).candidates.into_iter().filter(|&each| seen.insert(each)));
        }
    }
    false
}
