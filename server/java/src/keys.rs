//! The keys under which a Java file is published in the index.

use devirt_model::{Key, KeyKind};
use rustc_hash::FxHashSet;

use crate::outline::{Flags, Outline, TypeName};

pub fn of_outline(outline: &Outline) -> Vec<Key> {
    let mut keys = vec![package(&outline.package), extends("Object")];
    keys.extend(outline.announced.iter().map(|(_, base)| extends(base)));
    let mut named = FxHashSet::default();
    for class in &outline.classes {
        keys.extend(class.bases.into_iter().filter_map(TypeName::simple_name).map(|name| extends(&name)));
        keys.extend(class.methods.iter().any(|method| method.flags.contains(Flags::NATIVE)).then(has_native_methods));
        keys.extend(class.has_bounded_wildcard().then(has_bounded_wildcard));
        keys.extend(class.is_inner().then(|| inner_class(&class.name)));
        let virtuals = class.methods.iter().filter(|method| method.flags.is_virtual());
        keys.extend(virtuals.map(|method| Key::new(KeyKind::Virtual, &method.name)));
        for written in class.types() {
            written.each_name(&mut |name| _ = named.insert(name));
        }
    }
    keys.extend(named.iter().map(|name| declared_with(name)));
    keys
}

pub fn package(name: &str) -> Key {
    Key::scoped(KeyKind::Declares, "package", name)
}

pub fn extends(simple_name: &str) -> Key {
    Key::new(KeyKind::Extends, simple_name)
}

/// The type is named in a signature or a class's head.
pub fn declared_with(simple_name: &str) -> Key {
    Key::scoped(KeyKind::Aliases, "signature", simple_name)
}

/// The file has the literal of a class of this name, or its qualified name in a string.
pub fn has_literal(simple_name: &str) -> Key {
    Key::scoped(KeyKind::Instantiates, "literal", simple_name)
}

/// The file imports a library that binds objects to data.
pub fn binds() -> Key {
    Key::scoped(KeyKind::Includes, "reflection", "binds")
}

pub fn has_native_methods() -> Key {
    Key::scoped(KeyKind::Includes, "reflection", "native")
}

/// A declaration has `? extends`.
pub fn has_bounded_wildcard() -> Key {
    Key::scoped(KeyKind::Includes, "types", "wildcard")
}

pub fn inner_class(name: &str) -> Key {
    Key::scoped(KeyKind::Declares, "inner", name)
}
