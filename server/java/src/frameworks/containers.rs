//! The table of the JDK's containers.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use devirt_model::{ClassId, Db, MethodId};
use serde::Deserialize;

use crate::hierarchy::class::qualified_name;
use crate::lookup::header::header;
use crate::lookup::members::Signature;
use crate::lookup::packages::core_types;
use crate::outline::Flags;
use crate::types::Type;

/// `data/containers.toml` says what each means.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    Other,
    Element,
    Key,
    Contents,
    Elements,
    Backing,
    Subject,
    Destination,
    Fallback,
    Visitor,
    Entries,
    Maker,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Element,
    Key,
    Same,
    Copy,
    Keys,
    Destination,
    Entries,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Description {
    #[serde(default)]
    names: Vec<String>,
    takes: Vec<Role>,
    pub gives: Option<Outcome>,
}

impl Description {
    /// The last role of varargs stands for any number of parameters, since such a method may be overloaded by them.
    fn suits(&self, signature: &Signature) -> bool {
        self.takes.len() == signature.parameters.len() || self.takes == [Role::Elements]
    }

    pub fn role_at(&self, position: usize) -> Role {
        self.takes.get(position).or(self.takes.last()).copied().unwrap_or(Role::Other)
    }

    pub fn has_subject(&self) -> bool {
        self.takes.contains(&Role::Subject)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Table {
    settings: Vec<String>,
    containers: Vec<String>,
    implementations: Vec<String>,
    constructors: Vec<Description>,
    methods: Vec<Description>,
    map_methods: Vec<Description>,
    maps: Vec<String>,
    functions: BTreeMap<String, Vec<Description>>,
}

static TABLE: LazyLock<Table> =
    LazyLock::new(|| toml::from_str(include_str!("../../data/containers.toml")).expect("the built-in table is valid"));

#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Listing {
    is_container: bool,
    is_implementation: bool,
    is_map: bool,
    is_setting: bool,
    has_functions: bool,
}

#[salsa::tracked(returns(copy))]
fn listing(db: &dyn Db, class: ClassId) -> Listing {
    if !class.is_library(db) {
        return Listing::default();
    }
    let has = |list: &[String], class| list.iter().any(|each| **each == *qualified_name(db, class));
    let is_implementation = has(&TABLE.implementations, class);
    let is_container = is_implementation || has(&TABLE.containers, class);
    let mut supertypes = header(db, class).supertypes.iter().filter_map(|each| each.class());
    Listing {
        is_container,
        is_implementation,
        is_map: is_container && supertypes.any(|each| has(&TABLE.maps, each)),
        is_setting: has(&TABLE.settings, class),
        has_functions: TABLE.functions.contains_key(qualified_name(db, class).as_str()),
    }
}

/// Whether it is an array of objects or a type of the table, whatever it holds.
pub fn is_container(db: &dyn Db, of: Type) -> bool {
    match of {
        Type::Array(element) => !element[0].is_primitive(),
        Type::Class(class, _) => listing(db, class).is_container,
        _ => false,
    }
}

/// Whether it is a container whose elements may be of several classes.
pub fn is_followed(db: &dyn Db, of: Type) -> bool {
    let is_settled = |held: Type| match held {
        Type::Class(class, _) => header(db, class).flags.contains(Flags::FINAL) && class.is_library(db),
        other => matches!(other, Type::Primitive(_) | Type::Array(_)),
    };
    matches!(of, Type::Array(_) | Type::Class(..)) && !of.parts().into_iter().all(is_settled) && is_container(db, of)
}

/// Whether a parameter of this type only says how a container is to work.
pub fn is_setting(db: &dyn Db, parameter: Type) -> bool {
    parameter.is_primitive() || parameter.class().is_some_and(|class| listing(db, class).is_setting)
}

pub fn describe(db: &dyn Db, method: MethodId, signature: &Signature) -> Option<&'static Description> {
    let owner = listing(db, method.class);
    let is_named =
        |each: &&Description| each.names.iter().any(|name| **name == *signature.name) && each.suits(signature);
    if signature.flags.contains(Flags::CONSTRUCTOR) {
        TABLE.constructors.iter().find(|each| owner.is_implementation && each.suits(signature))
    } else if signature.flags.contains(Flags::STATIC) {
        let name = owner.has_functions.then(|| qualified_name(db, method.class))?;
        TABLE.functions.get(name.as_str())?.iter().find(is_named)
    } else if owner.is_container || Some(method.class) == core_types(db).object.class() {
        TABLE.map_methods.iter().filter(|_| owner.is_map).chain(&TABLE.methods).find(is_named)
    } else {
        None
    }
}
