//! Names for the targets of one call: as short as they can be and still tell them apart.

use devirt_model::{ClassId, ClassKind, Db, MethodId, paths};

use crate::wording::short_name;
use crate::{Analysis, Site};

impl Analysis<'_> {
    /// `Circle`, or `geo.Circle` beside another `Circle`, or `λ at Main.java:12`.
    pub fn target_name(&self, site: &Site, target: MethodId) -> String {
        let db = self.db;
        let (class, name) = (target.class, short_name(db, target.class));
        if class.get(db).kind == ClassKind::Lambda {
            return with_place(db, site, class, name);
        }
        let others = site.answer.targets.iter().map(|each| each.class).chain(site.receiver);
        let is_namesake = |other: &ClassId| {
            *other != class && other.get(db).name == class.get(db).name && short_name(db, *other) == name
        };
        let namesakes = Vec::from_iter(others.filter(is_namesake));
        if namesakes.is_empty() {
            return name;
        }
        let distinct = if class.get(db).name.is_empty() { None } else { distinct_suffix(db, class, &namesakes) };
        distinct.map_or_else(|| with_place(db, site, class, name), str::to_owned)
    }
}

/// The shortest end of a qualified name that none of the others has.
fn distinct_suffix(db: &dyn Db, class: ClassId, others: &[ClassId]) -> Option<&'static str> {
    let separator = class.language(db).rules().scope_separator;
    let suffixes = |class: ClassId| {
        let whole = class.get(db).qualified_name.as_str();
        whole.rmatch_indices(separator).map(move |(at, _)| &whole[at + separator.len()..]).chain([whole])
    };
    let whole = class.get(db).qualified_name.as_str();
    let is_shared = |suffix: &str| others.iter().any(|&other| suffixes(other).any(|each| each == suffix));
    let is_unique = others.iter().all(|other| other.get(db).qualified_name.as_str() != whole);
    suffixes(class).find(|suffix| !is_shared(suffix)).or(is_unique.then_some(whole))
}

fn with_place(db: &dyn Db, site: &Site, class: ClassId, name: String) -> String {
    let Some(place) = class.declaration(db).map(|declaration| declaration.name) else { return name };
    if place.file == site.location.file {
        return format!("{name} at line {}", place.line(db));
    }
    let file_name = paths::file_name(place.file.path(db));
    format!("{name} at {file_name}:{}", place.line(db))
}
