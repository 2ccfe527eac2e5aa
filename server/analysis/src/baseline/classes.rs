//! What a baseline records of dispatch: each class's subclasses, and its methods whose calls no compiler guards.
//!
//! It names no caller, so no change to one can hide a call. What it does not list as lost counts as still to be kept.

use devirt_model::{ClassId, Db, FILE_GROUPS, Key, is_identifier_char};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::guarding::{is_shipped, is_unguarded};
use crate::Site;
use crate::hierarchy::{ancestry, children, cone};

/// Sorted, with one entry for a name.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(from = "Vec<RecordedClass>")]
pub(crate) struct RecordedClasses(Vec<RecordedClass>);

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct RecordedClass {
    name: String,
    /// The direct ones, by simple name. A name is repeated for each that has it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    subclasses: Vec<String>,
    /// Some call of each, on a receiver declared as this class, has more targets than its compiler guards.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    megamorphic: Vec<String>,
}

impl From<Vec<RecordedClass>> for RecordedClasses {
    fn from(mut entries: Vec<RecordedClass>) -> Self {
        entries.sort();
        let join = |namesakes: &[RecordedClass]| {
            let mut subclasses = Vec::from_iter(namesakes.iter().flat_map(|each| each.subclasses.clone()));
            let mut megamorphic = Vec::from_iter(namesakes.iter().flat_map(|each| each.megamorphic.clone()));
            subclasses.sort();
            megamorphic.sort();
            megamorphic.dedup();
            RecordedClass { name: namesakes[0].name.clone(), subclasses, megamorphic }
        };
        Self(entries.chunk_by(|one, other| one.name == other.name).map(join).collect())
    }
}

impl RecordedClasses {
    pub(crate) fn of<'a>(db: &dyn Db, subclasses: &[ClassId], sites: impl Iterator<Item = &'a Site>) -> Self {
        let entry =
            |class: ClassId| RecordedClass { name: class.get(db).qualified_name.to_string(), ..Default::default() };
        let mut entries = Vec::new();
        for &class in subclasses {
            let below = |base| RecordedClass { subclasses: vec![recorded_name(db, class)], ..entry(base) };
            entries.extend(own_bases(db, class).map(below));
        }
        for site in sites.filter(|site| is_unguarded(db, site)) {
            entries.extend(
                site.receiver.map(|class| RecordedClass { megamorphic: vec![site.name.to_string()], ..entry(class) }),
            );
        }
        entries.into()
    }

    pub(crate) fn joined(parts: Vec<Self>) -> Self {
        Vec::from_iter(parts.into_iter().flat_map(|part| part.0)).into()
    }

    pub(crate) fn entries(&self) -> &[RecordedClass] {
        &self.0
    }

    pub(crate) fn subclass_count(&self) -> usize {
        self.0.iter().map(|entry| entry.subclasses.len()).sum()
    }

    /// A listed name that the class no longer has may have been this one.
    pub(crate) fn lists_as_megamorphic(&self, db: &dyn Db, site: &Site) -> bool {
        let Some(class) = site.receiver else { return false };
        let is_that_call = |name: &String| **name == *site.name || !has_method(db, class, name);
        self.entry_of(db, class).is_some_and(|entry| entry.megamorphic.iter().any(is_that_call))
    }

    /// Each recorded name that is gone stands for the unrecorded one most like it, which is taken to be renamed.
    pub(crate) fn new_subclasses(&self, db: &dyn Db, base: ClassId) -> Vec<ClassId> {
        let mut new = Vec::from_iter(children(db, base).classes.iter().copied().filter(|&each| is_shipped(db, each)));
        if new.is_empty() {
            return new;
        }
        let mut gone = self.entry_of(db, base).map(|entry| entry.subclasses.clone()).unwrap_or_default();
        new.retain(|&class| {
            let name = recorded_name(db, class);
            gone.iter().position(|old| *old == name).map(|index| gone.remove(index)).is_none()
        });
        // A class that has only moved up or down its hierarchy is neither gone nor new.
        let is_named = |class: ClassId| !class.get(db).name.is_empty();
        if !new.is_empty() {
            let relatives =
                ancestry(db, base).iter().chain(cone(db, base)).filter(|&&each| each != base && !each.is_library(db));
            let elsewhere = Vec::from_iter(relatives.filter_map(|&each| self.named(&each.get(db).qualified_name)));
            let was_elsewhere =
                |class| elsewhere.iter().any(|entry| entry.subclasses.contains(&recorded_name(db, class)));
            let has_namesake = |class: ClassId| {
                let top =
                    ancestry(db, base).iter().filter(|each| !each.is_library(db)).flat_map(|&each| cone(db, each));
                top.into_iter().any(|&other| other != class && other.get(db).name == class.get(db).name)
            };
            new.retain(|&class| !(is_named(class) && was_elsewhere(class) && !has_namesake(class)));
            gone.retain(|name| !cone(db, base).iter().any(|&each| is_named(each) && *each.get(db).name == **name));
        }
        for old in gone {
            let likeness = |index: &usize| shared_ends(&old, &recorded_name(db, new[*index]));
            let Some(renamed) = (0..new.len()).max_by_key(likeness) else { break };
            new.remove(renamed);
        }
        new
    }

    /// Its own, or else that of a class which is gone and which it resembles.
    fn entry_of(&self, db: &dyn Db, class: ClassId) -> Option<&RecordedClass> {
        if let Some(entry) = self.named(&class.get(db).qualified_name) {
            return Some(entry);
        }
        let subclasses = Vec::from_iter(children(db, class).classes.iter().map(|&each| recorded_name(db, each)));
        let likeness = |entry: &RecordedClass| {
            let shared = entry.subclasses.iter().filter(|name| subclasses.contains(name)).count();
            let has_moved = simple_name(&entry.name) == &*class.get(db).name;
            let has_shape = entry.subclasses.len() == subclasses.len()
                && entry.megamorphic.iter().all(|name| has_method(db, class, name));
            2 * shared + 2 * usize::from(has_moved) + usize::from(has_shape)
        };
        let mut alike =
            Vec::from_iter(self.0.iter().map(|entry| (likeness(entry), entry)).filter(|(likeness, _)| *likeness > 0));
        alike.sort_by_key(|(likeness, _)| std::cmp::Reverse(*likeness));
        alike.into_iter().map(|(_, entry)| entry).find(|entry| !is_declared(db, &entry.name))
    }

    fn named(&self, name: &str) -> Option<&RecordedClass> {
        self.0.binary_search_by(|entry| entry.name.as_str().cmp(name)).ok().map(|index| &self.0[index])
    }
}

/// The direct bases that are the project's.
pub(crate) fn own_bases(db: &dyn Db, class: ClassId) -> impl Iterator<Item = ClassId> {
    class.get(db).bases.iter().map(|base| base.class).filter(move |base| !base.is_library(db))
}

/// `Circle`, or for a class without a name `Main.lambda` and `Main.new Shape`.
fn recorded_name(db: &dyn Db, id: ClassId) -> String {
    let (class, separator) = (id.get(db), id.language(db).rules().scope_separator);
    if !class.name.is_empty() {
        return class.name.to_string();
    }
    let start = class.qualified_name.rmatch_indices(separator).nth(1).map_or(0, |(at, _)| at + separator.len());
    class.qualified_name[start..].to_owned()
}

/// How much of its start and its end a renaming would have kept.
fn shared_ends(old: &str, new: &str) -> usize {
    let start = old.bytes().zip(new.bytes()).take_while(|(one, other)| one == other).count();
    start + old.bytes().rev().zip(new.bytes().rev()).take_while(|(one, other)| one == other).count()
}

fn has_method(db: &dyn Db, class: ClassId, name: &str) -> bool {
    ancestry(db, class).iter().any(|each| each.get(db).methods.iter().any(|method| *method.name == *name))
}

/// An instance is declared where its template is.
fn pattern_of(qualified: &str) -> &str {
    qualified.split('<').next().unwrap_or(qualified)
}

fn simple_name(qualified: &str) -> &str {
    let pattern = pattern_of(qualified);
    pattern.rsplit(|next| !is_identifier_char(next)).next().unwrap_or(pattern)
}

fn is_declared(db: &dyn Db, qualified: &str) -> bool {
    declared_names(db).contains(pattern_of(qualified))
}

/// It depends on every file, and is asked only about a class that the baseline does not know by its name.
#[salsa::tracked]
fn declared_names(db: &dyn Db) -> FxHashSet<&'static str> {
    let files = (0..FILE_GROUPS).flat_map(|group| db.lookup(Key::file_group(group))).filter(|file| file.is_source(db));
    let classes = files.flat_map(|&file| file.semantics(db).classes(db, file));
    classes.map(|class| pattern_of(class.get(db).qualified_name.as_str())).collect()
}
