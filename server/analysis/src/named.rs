//! Finds classes and virtual methods by the names that users type.

use devirt_model::{File, Location};

use crate::{Analysis, Explanation};

impl Analysis<'_> {
    /// Of those in `file` whose qualified names end as `name` does: `Circle`, `geo::Circle`, `Circle.area`, `area`.
    pub fn explain_name(&self, file: File, name: &str) -> Vec<Explanation> {
        let (db, wanted) = (self.db, parts(name.trim_end_matches("()")));
        let mut places: Vec<Location> = Vec::new();
        for class in file.semantics(db).classes(db, file) {
            let scope = parts(class.get(db).qualified_name.as_str());
            if !class.get(db).name.is_empty() && scope.ends_with(&wanted) {
                places.extend(class.declaration(db).map(|declaration| declaration.name));
            }
            let Some((last, _)) = wanted.split_last().filter(|(_, owner)| scope.ends_with(owner)) else { continue };
            let methods = class.methods(db).filter(|(_, method)| method.is_virtual && *method.name == **last);
            places.extend(methods.filter_map(|(id, _)| id.declaration(db)).map(|declaration| declaration.name));
        }
        places.retain(|place| place.file == file);
        places.sort_by_key(|place| place.span);
        places.dedup();
        let at = |&place: &Location| self.explain(place).into_iter().filter(move |each| each.location == place);
        places.iter().flat_map(at).collect()
    }
}

fn parts(name: &str) -> Vec<&str> {
    name.split(['.', ':', '#']).filter(|part| !part.is_empty()).collect()
}
