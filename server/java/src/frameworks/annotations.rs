//! What an annotation lets a framework do, by the table or by the annotations on it.

use devirt_model::{Cause, ClassId, Db, Effects, Language, Name, doubts_about, name};
use rustc_hash::FxHashSet;

use super::{BUILT_IN, ListOf, closeness};
use crate::hierarchy::class::qualified_name;
use crate::keys::JavaKey;
use crate::lookup::imports::file_scope;
use crate::lookup::packages::{NameKey, qualified};
use crate::lookup::scope::{Resolver, Scope};
use crate::outline::{Annotation, class_outline, outline};
use crate::types::Type;
use crate::types::list::List;

const OF_THE_LANGUAGE: [&str; 5] = ["Override", "Deprecated", "SuppressWarnings", "SafeVarargs", "FunctionalInterface"];

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Uses: u8 {
        const REFLECT = 1;
        const SUBCLASS = 2;
        /// Nothing is known of the annotation, so it is taken to do both.
        const UNKNOWN = 4;
    }
}

/// Those of `annotations` that do something, by simple name.
pub fn active(db: &dyn Db, scope: Scope, annotations: List<Annotation>) -> impl Iterator<Item = (Name, Uses)> {
    annotations.into_iter().filter_map(move |annotation| {
        let name = annotation.name.simple_name().filter(|&name| name != name!("Override"))?;
        let uses = match Resolver::new(db, scope).raw_type(annotation.name) {
            Type::Class(class, _) => uses_of_class(db, class),
            missing => uses_of_missing(db, scope.class, missing),
        };
        (!uses.is_empty()).then_some((name, uses))
    })
}

/// Whether it has the class of a field, a parameter or a result subclassed. That goes by its simple name.
pub fn is_mocking(db: &dyn Db, annotation: &Annotation) -> bool {
    let name = annotation.name.simple_name().unwrap_or_default();
    let mut listed = BUILT_IN.mocking_annotations.iter().chain(&db.config().frameworks.mocking_annotations);
    name != name!("Override") && listed.any(|each| each.rsplit('.').next() == Some(name.as_str()))
}

/// One that is not imported by name may come from any package that is imported whole.
fn uses_of_missing(db: &dyn Db, user: ClassId, missing: Type) -> Uses {
    let Type::Missing(name) = missing else { return Uses::all() };
    let is_qualified = name.contains('.') && !name.starts_with(char::is_uppercase);
    let mut candidates = vec![name];
    if let Some(imports) = user.file(db).filter(|_| !is_qualified).map(|file| file_scope(db, file)) {
        let absent = imports.open_packages.iter().filter(|package| !package.exists());
        candidates.extend(absent.map(|package| qualified(&package.name, &name)));
        let mut known = imports.named.keys().map(|each| each.as_str()).chain(OF_THE_LANGUAGE);
        // `@Overr` is being typed.
        if candidates.len() == 1 && known.any(|each| each.len() > name.len() && each.starts_with(name.as_str())) {
            return Uses::empty();
        }
    }
    let listed = Vec::from_iter(candidates.into_iter().map(|name| listed_uses(db, NameKey::new(db, name))));
    // A package that is inert as a whole says nothing of a name that may be another package's.
    match listed.iter().flatten().copied().reduce(Uses::union) {
        Some(uses) if uses.is_empty() && listed[0].is_none() && listed[1..].contains(&None) => Uses::all(),
        uses => uses.unwrap_or(Uses::all()),
    }
}

#[salsa::tracked(returns(copy))]
fn listed_uses(db: &dyn Db, name: NameKey) -> Option<Uses> {
    let lists: [(ListOf, Uses); 3] = [
        (|frameworks| &frameworks.inert_annotations, Uses::empty()),
        (|frameworks| &frameworks.reflecting_annotations, Uses::REFLECT),
        (|frameworks| &frameworks.subclassing_annotations, Uses::REFLECT | Uses::SUBCLASS),
    ];
    let matches =
        lists.into_iter().filter_map(|(list, uses)| Some((closeness(db.config(), list, &name.name(db))?, uses)));
    matches.max_by_key(|&(closeness, _)| closeness).map(|(_, uses)| uses)
}

#[salsa::tracked(returns(copy))]
fn uses_of_class(db: &dyn Db, annotation: ClassId) -> Uses {
    let (mut uses, mut seen, mut pending) = (Uses::empty(), FxHashSet::default(), vec![annotation]);
    while let Some(class) = pending.pop() {
        let listed = listed_uses(db, NameKey::new(db, qualified_name(db, class)));
        uses |= listed.unwrap_or_else(|| uses_of_unlisted(db, class));
        if listed == Some(Uses::empty()) {
            continue;
        }
        for above in class_outline(db, class).annotations {
            match Resolver::new(db, Scope::of_head(class)).raw_type(above.name) {
                Type::Class(above, _) => pending.extend(seen.insert(above).then_some(above)),
                missing => uses |= uses_of_missing(db, class, missing),
            }
        }
    }
    uses
}

/// The project's own annotation acts only through code that names it. Of a library's we know nothing.
fn uses_of_unlisted(db: &dyn Db, class: ClassId) -> Uses {
    let outline = class_outline(db, class);
    let words_of = |wanted| {
        let found = outline.annotations.into_iter().find(|each| each.name.simple_name() == Some(wanted));
        found.map_or(List::EMPTY, |found| found.words)
    };
    if class.is_library(db) {
        let targets = words_of(name!("Target"));
        let is_on_types_only = !targets.is_empty() && targets.iter().all(|target| target.starts_with("TYPE_"));
        return if is_on_types_only { Uses::empty() } else { Uses::all() };
    }
    // A resource can only be read by what runs, while code may be a processor's.
    let is_retained = words_of(name!("Retention")).contains(&name!("RUNTIME"));
    let is_named_elsewhere =
        doubts_about(db, Language::Java, outline.name, Effects::EXTEND | Effects::REFLECT).any(|raised| {
            raised.doubt.cause != Cause::BrokenCode && (is_retained || raised.doubt.cause != Cause::Resource)
        });
    if is_named_elsewhere || is_in_pointcut(db, outline.name) {
        Uses::REFLECT | Uses::SUBCLASS
    } else if db.lookup(JavaKey::HasLiteral(&outline.name)).is_empty() {
        Uses::empty()
    } else if is_retained {
        Uses::REFLECT
    } else {
        // Only an annotation processor can read it, and may generate anything.
        Uses::REFLECT | Uses::SUBCLASS
    }
}

/// `@Around("@annotation(audited)") Object check(JoinPoint call, Audited audited)`
fn is_in_pointcut(db: &dyn Db, annotation: Name) -> bool {
    db.lookup(JavaKey::DeclaredWith(&annotation)).iter().any(|&file| {
        let imports = &outline(db, file).imports;
        imports.iter().any(|import| import.qualifier.starts_with("org.aspectj."))
    })
}
