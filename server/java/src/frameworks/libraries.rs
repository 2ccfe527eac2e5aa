//! What a library may do with what crosses to it, by the table of what it does not do.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use devirt_model::{ClassId, Config, Db, File, Name, Word};
use rustc_hash::FxHashSet;
use serde::Deserialize;
use smallvec::SmallVec;

use super::crossings::can_carry;
use super::pattern_length;
use crate::hierarchy::class::qualified_name;
use crate::lookup::imports::file_scope;
use crate::lookup::lineage::lineage;
use crate::lookup::members::Signature;
use crate::lookup::packages::{NameKey, core_types, package, package_prefix, qualified};
use crate::lookup::supertypes::{concrete_bounds, erase};
use crate::outline::Flags;
use crate::types::Type;

/// `data/libraries.toml` says what each means. Where a name has several meanings, the last of their roles counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    Inert,
    Yields,
    Loads,
    Constructs,
    Fills,
    Calls,
    Reflects,
    Serves,
    Proxies,
    Mocks,
    Wraps,
    Unlisted,
}

impl Role {
    /// Whether what is handed to it crosses.
    pub fn is_active(self) -> bool {
        self > Self::Yields
    }
}

struct Entry {
    owner: String,
    method: Option<Name>,
    role: Role,
}

static TABLE: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    let lists: BTreeMap<Role, Vec<String>> =
        toml::from_str(include_str!("../../data/libraries.toml")).expect("the built-in table is valid");
    let mut entries = Vec::new();
    for (role, list) in lists {
        for entry in list {
            let mut parts = entry.split('#');
            let owner = parts.next().unwrap_or_default().to_owned();
            entries.push(Entry { owner, method: parts.next().map(Name::new), role });
        }
    }
    entries
});

static LISTED_METHODS: LazyLock<FxHashSet<Name>> =
    LazyLock::new(|| TABLE.iter().filter_map(|entry| entry.method).collect());

/// Whether a method of this name has an entry of its own, in whatever type.
pub fn has_own_entry(method: Name) -> bool {
    LISTED_METHODS.contains(&method)
}

/// The most that a method of this name does in any type of `java.lang` or below it.
pub fn reflective_role(method: Name) -> Option<Role> {
    if !has_own_entry(method) {
        return None;
    }
    let named = TABLE.iter().filter(|entry| entry.method == Some(method) && entry.owner.starts_with("java.lang."));
    named.map(|entry| entry.role).max()
}

/// The names of the methods that make crossings in types which are otherwise inert.
pub fn crossing_words(config: &Config) -> Vec<Word> {
    let listed = TABLE.iter().filter(|entry| entry.role.is_active()).filter_map(|entry| entry.method);
    let users = config.frameworks.mocking_methods.iter().map(String::as_str);
    listed.map(|name| Word::new(&name)).chain(users.map(Word::new)).collect()
}

/// One type of a library.
#[derive(Clone, PartialEq, Eq)]
pub struct Library {
    role: Role,
    methods: Vec<(Name, Role)>,
}

impl Library {
    pub fn role_of(&self, method: Option<Name>) -> Role {
        self.entry_of(method).unwrap_or(self.role)
    }

    pub fn entry_of(&self, method: Option<Name>) -> Option<Role> {
        self.methods.iter().find(|(name, _)| Some(*name) == method).map(|&(_, role)| role)
    }
}

pub fn library_named(db: &dyn Db, qualified_name: Name) -> &Library {
    library_by_key(db, NameKey::new(db, qualified_name))
}

#[salsa::tracked]
fn library_by_key(db: &dyn Db, key: NameKey) -> Library {
    let name = key.name(db);
    let mut matching: Vec<(usize, &Entry)> =
        TABLE.iter().filter_map(|entry| Some((pattern_length(&entry.owner, &name)?, entry))).collect();
    matching.sort_by_key(|&(length, _)| std::cmp::Reverse(length));
    let own = matching.iter().find(|(_, entry)| entry.method.is_none());
    let users = db.config().frameworks.inert_libraries.iter().filter_map(|pattern| pattern_length(pattern, &name));
    if users.max().is_some_and(|length| own.is_none_or(|&(ours, _)| length >= ours)) {
        return Library { role: Role::Inert, methods: Vec::new() };
    }
    Library {
        role: own.map_or(Role::Unlisted, |(_, entry)| entry.role),
        methods: matching.iter().filter_map(|(_, entry)| Some((entry.method?, entry.role))).collect(),
    }
}

#[salsa::tracked]
pub fn library_of(db: &dyn Db, class: ClassId) -> Library {
    library_named(db, qualified_name(db, class)).clone()
}

/// Whether a method is native, takes objects of any class, and is not the JDK's own.
pub fn hands_to_native_code(db: &dyn Db, class: ClassId, method: &Signature) -> bool {
    let takes_any = |&parameter: &Type| {
        let taken = erase(db, parameter.element().unwrap_or(parameter));
        taken == core_types(db).object || taken.class().is_some_and(|taken| can_carry(db, taken))
    };
    method.flags.contains(Flags::NATIVE)
        && method.parameters.iter().any(takes_any)
        && library_of(db, class).role_of(None).is_active()
}

/// That of a method of `owner` as `file` names it, or of the type itself. `None` where no library is known to have it.
///
/// A class of the project has the roles of the libraries that it inherits from.
pub fn role_in(db: &dyn Db, file: File, owner: Type, method: Option<Name>) -> Option<Role> {
    match owner {
        Type::Missing(name) => {
            meanings(db, file, name).iter().map(|&each| library_named(db, each).role_of(method)).max()
        }
        Type::Class(class, _) if class.is_library(db) => Some(library_of(db, class).role_of(method)),
        Type::Class(class, _) => {
            let own = lineage(db, class).ancestors.iter().filter(|ancestor| !ancestor.is_library(db));
            own.flat_map(|&ancestor| library_bases(db, ancestor, method)).map(|(_, role)| role).max()
        }
        Type::Variable(_) | Type::Captured(..) | Type::Intersection(_) => {
            let bounds = concrete_bounds(db, owner).into_iter().filter(|&bound| bound != owner);
            bounds.filter_map(|bound| role_in(db, file, bound, method)).max()
        }
        _ => None,
    }
}

/// The direct bases of a class of the project that are a library's, by their positions.
pub fn library_bases(db: &dyn Db, class: ClassId, method: Option<Name>) -> SmallVec<[(usize, Role); 2]> {
    let Some(file) = class.file(db) else { return SmallVec::new() };
    let written = lineage(db, class).written.iter().enumerate();
    let foreign = written.filter(|(_, base)| base.class().is_none_or(|base| base.is_library(db)));
    foreign.filter_map(|(position, &base)| Some((position, role_in(db, file, base, method)?))).collect()
}

/// The qualified names that a missing type may have. One that is not imported by name may come from any package that
/// is imported whole and not known in full.
fn meanings(db: &dyn Db, file: File, name: Name) -> SmallVec<[Name; 2]> {
    let prefix = package_prefix(&name);
    if prefix.len() == name.len() {
        return SmallVec::new();
    }
    if !prefix.is_empty() {
        let top = name[prefix.len() + 1..].split('.').next().unwrap_or_default();
        let is_projects = package(db, Name::new(prefix)).namesakes(Name::new(top)).iter().any(|it| !it.is_library(db));
        return if is_projects { SmallVec::new() } else { SmallVec::from_slice(&[name]) };
    }
    let has_jdk = db.config().class_path.as_ref().is_some_and(|path| path.has_package("java/lang"));
    let scope = file_scope(db, file);
    let open = scope.open_packages.iter().chain(&scope.module_packages);
    let unknown = open.filter(|package| !package.exists() || !has_jdk && package.name.starts_with("java."));
    unknown.map(|package| qualified(&package.name, &name)).collect()
}
