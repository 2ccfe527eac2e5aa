//! The table of the standard containers, and how the type of one lays out its items.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use devirt_cpp_syntax::ast::Layer;
use devirt_model::{Name, Part, name};
use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::{is_builtin, smart_pointee};
use crate::item::ClassRef;
use crate::resolve::Resolver;
use crate::ty::{Base, Bindings, Ty};

/// `containers.toml` says what each means.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Collection,
    Map,
    Pair,
    /// Also a pointer to a container.
    Iterator,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Effect {
    Reads,
    Finds,
    Subscripts,
    Fills,
    Exchanges,
    Makes,
}

#[derive(Deserialize)]
struct Written {
    classes: BTreeMap<Kind, Vec<String>>,
    methods: BTreeMap<Effect, Vec<String>>,
    functions: BTreeMap<Effect, Vec<String>>,
}

struct Table {
    classes: FxHashMap<Name, Kind>,
    methods: FxHashMap<Name, Effect>,
    functions: FxHashMap<Name, Effect>,
}

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    let written: Written = toml::from_str(include_str!("containers.toml")).expect("the built-in table is valid");
    Table {
        classes: by_name(written.classes),
        methods: by_name(written.methods),
        functions: by_name(written.functions),
    }
});

fn by_name<T: Copy>(lists: BTreeMap<T, Vec<String>>) -> FxHashMap<Name, T> {
    lists.iter().flat_map(|(&meaning, names)| names.iter().map(move |name| (Name::new(name), meaning))).collect()
}

pub fn effect_of_method(name: Name) -> Option<Effect> {
    TABLE.methods.get(&name).copied()
}

pub fn effect_of_function(name: Name) -> Option<Effect> {
    TABLE.functions.get(&name).copied()
}

/// `std::nullopt`
pub fn is_nothing(resolver: &Resolver, ty: Ty) -> bool {
    let db = resolver.db;
    ty.class().is_some_and(|class| class.name(db) == name!("nullopt_t") && is_builtin(db, class.file))
}

/// Of a container whose items are pointers to classes, or pairs with such a pointer.
#[derive(Clone, Copy)]
pub struct Layout {
    pub kind: Kind,
    /// The first of each pair.
    pub key: Option<Ty>,
    pub element: Ty,
    /// No item can be changed through it.
    pub is_const: bool,
}

impl Layout {
    pub fn of(resolver: &Resolver, ty: Ty) -> Option<Self> {
        if !matches!(ty.base, Base::Class(_)) {
            return None;
        }
        let layout = match ty.plain() {
            array if array.is(Layer::Array) => Self::of_items(resolver, Kind::Collection, array.peeled()),
            pointer if pointer.is(Layer::Pointer) => {
                let owner = pointer.peeled().class().and_then(|class| Self::of_class(resolver, class));
                let is_const = pointer.peeled().is_const();
                Self { kind: Kind::Iterator, is_const, ..owner.filter(Self::is_owner)? }
            }
            plain => Self::of_class(resolver, plain.class()?)?,
        };
        let layout = Self { is_const: layout.is_const || layout.is_owner() && ty.is_const(), ..layout };
        let has_pointer = layout.types().any(|(_, each)| referent(resolver, each).is_some());
        (has_pointer && !layout.types().any(|(_, each)| each.is_reference())).then_some(layout)
    }

    fn of_class(resolver: &Resolver, class: ClassRef) -> Option<Self> {
        let db = resolver.db;
        if class.bindings == Bindings::NONE || !is_builtin(db, class.file) {
            return None;
        }
        let (kind, mut types) = (*TABLE.classes.get(&class.name(db))?, class.bindings.types(db));
        let first = types.next()?;
        match kind {
            Kind::Map | Kind::Pair => Some(Self { kind, key: Some(first), element: types.next()?, is_const: false }),
            Kind::Collection | Kind::Iterator => Some(Self::of_items(resolver, kind, first)),
        }
    }

    fn of_items(resolver: &Resolver, kind: Kind, item: Ty) -> Self {
        let inner = item.class().filter(|_| !item.is_reference()).and_then(|class| Self::of_class(resolver, class));
        match inner.filter(|inner| inner.kind == Kind::Pair) {
            Some(pair) => Self { kind, is_const: item.is_const(), ..pair },
            None => Self { kind, key: None, element: item, is_const: item.is_const() },
        }
    }

    /// It has items of its own.
    pub fn is_owner(&self) -> bool {
        self.kind != Kind::Iterator
    }

    pub fn types(&self) -> impl Iterator<Item = (Part, Ty)> + use<> {
        self.key.map(|key| (Part::Key, key)).into_iter().chain([(Part::Element, self.element)])
    }

    /// The classes that its pointers point to.
    pub fn referents(&self, resolver: &Resolver) -> impl Iterator<Item = ClassRef> {
        self.types().filter_map(|(_, each)| referent(resolver, each))
    }
}

/// The class that a raw or a smart pointer points to.
pub fn referent(resolver: &Resolver, pointer: Ty) -> Option<ClassRef> {
    let is_raw = pointer.plain().is(Layer::Pointer);
    if is_raw { pointer.pointee() } else { smart_pointee(resolver, pointer) }?.class()
}
