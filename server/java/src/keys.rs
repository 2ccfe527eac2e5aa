//! The keys under which a Java file is published in the index.

use devirt_model::{Key, KeyKind, PrivateKey, Publisher};
use rustc_hash::FxHashSet;

use crate::outline::{Flags, Outline, TypeName};

pub fn of_outline(outline: &Outline) -> Vec<Key> {
    let mut keys = vec![Key::from(JavaKey::Package(&outline.package)), Key::from(JavaKey::Extends("Object"))];
    keys.extend(outline.announced.iter().map(|(_, base)| Key::from(JavaKey::Extends(base))));
    let mut named = FxHashSet::default();
    for class in &outline.classes {
        keys.extend(
            class.bases.into_iter().filter_map(TypeName::simple_name).map(|name| Key::from(JavaKey::Extends(&name))),
        );
        keys.extend(
            class
                .methods
                .iter()
                .any(|method| method.flags.contains(Flags::NATIVE))
                .then(|| Key::from(JavaKey::HasNativeMethods)),
        );
        keys.extend(class.has_bounded_wildcard().then(|| Key::from(JavaKey::HasBoundedWildcard)));
        keys.extend(class.is_inner().then(|| Key::from(JavaKey::InnerClass(&class.name))));
        let virtuals = class.methods.iter().filter(|method| method.flags.is_virtual());
        keys.extend(virtuals.map(|method| Key::new(KeyKind::Virtual, &method.name)));
        for written in class.types() {
            written.each_name(&mut |name| _ = named.insert(name));
        }
    }
    keys.extend(named.iter().map(|name| Key::from(JavaKey::DeclaredWith(name))));
    keys
}

#[derive(Hash)]
pub enum JavaKey<'a> {
    Package(&'a str),
    Extends(&'a str),
    /// The type is named in a signature or a class's head.
    DeclaredWith(&'a str),
    /// The file has the literal of a class of this name, or its qualified name in a string.
    HasLiteral(&'a str),
    /// The file imports a library that binds objects to data.
    Binds,
    HasNativeMethods,
    /// A declaration has `? extends`.
    HasBoundedWildcard,
    InnerClass(&'a str),
}

impl PrivateKey for JavaKey<'_> {
    const PUBLISHER: Publisher = Publisher::Java;
}
