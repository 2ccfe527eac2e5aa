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

/// The class's literal or name is handed to other code.
pub fn escapes(simple_name: &str) -> Key {
    Key::scoped(KeyKind::Instantiates, "literal", simple_name)
}

/// The file imports a library that binds objects to data.
pub fn binds() -> Key {
    Key::scoped(KeyKind::Includes, "reflection", "binds")
}

/// The file calls `newInstance` on what may be a class or a constructor.
pub fn constructs_given_classes() -> Key {
    Key::scoped(KeyKind::Includes, "reflection", "constructs")
}

/// It also lists the constructors of a class that is not a literal.
pub fn calls_any_constructor() -> Key {
    Key::scoped(KeyKind::Includes, "reflection", "constructors")
}

/// The file comes by classes that it does not name, as with `Class.forName`.
pub fn loads_classes() -> Key {
    Key::scoped(KeyKind::Includes, "reflection", "loads")
}

/// A string with the member's name follows a class literal.
pub fn names_member(name: &str) -> Key {
    Key::scoped(KeyKind::Instantiates, "member", name)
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

/// The file makes proxies of interfaces that it does not name.
pub fn proxies_any_object() -> Key {
    Key::scoped(KeyKind::Includes, "reflection", "proxies")
}

/// The file looks for the fields of a class that is not a literal.
pub fn finds_any_field() -> Key {
    Key::scoped(KeyKind::Includes, "reflection", "fields")
}

/// The file may call `Field.set`.
pub fn sets_found_fields() -> Key {
    Key::scoped(KeyKind::Includes, "reflection", "sets")
}
