//! The declarations of one name in every namespace of the project.

use std::sync::LazyLock;

use devirt_cpp_syntax::ast::Flags;
use devirt_model::{Db, File, Key, KeyKind, Name, Origin};

use super::symbols::{Container, Entity, symbols};
use super::units::is_unit;
use crate::builtins;
use crate::item::outline;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Declared {
    pub namespace: Name,
    pub file: File,
    pub entity: Entity,
    /// Every file sees it.
    pub is_builtin: bool,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Declarations {
    /// Those in files that others may include, but for the next two kinds.
    pub shared: Box<[Declared]>,
    /// `class Shape;`, in such files.
    pub forward: Box<[Declared]>,
    /// In any file.
    pub specializations: Box<[Declared]>,
    /// The rest: those that are a source file's own, and the classes that are defined out of line.
    pub private: Box<[Declared]>,
}

pub fn declarations(db: &dyn Db, name: Name) -> &Declarations {
    static NONE: LazyLock<Declarations> = LazyLock::new(Declarations::default);
    let key = Key::new(KeyKind::Declares, &name);
    db.if_published(key, || declarations_named(db, NameKey::new(db, name))).unwrap_or(&NONE)
}

#[salsa::interned(unsafe(no_lifetime), revisions = usize::MAX, debug)]
pub struct NameKey {
    #[returns(copy)]
    pub name: Name,
}

#[salsa::tracked]
fn declarations_named(db: &dyn Db, key: NameKey) -> Declarations {
    let name = key.name(db);
    let [mut shared, mut forward, mut specializations, mut private] = [const { Vec::new() }; 4];
    for &file in db.lookup(Key::new(KeyKind::Declares, &name)) {
        let (is_builtin, is_unit) = (builtins::is_builtin(db, file), is_unit(db, file));
        for symbol in symbols(db, file).named(Container::Namespaces, name) {
            let list = match symbol.entity {
                Entity::Specialization(_) => &mut specializations,
                Entity::OutOfLineClass(_) => &mut private,
                // A module's interface is a source file.
                Entity::Class(index) if outline(db, file).classes[index as usize].flags.contains(Flags::EXPORTED) => {
                    &mut shared
                }
                _ if is_unit => &mut private,
                Entity::Forward => &mut forward,
                _ => &mut shared,
            };
            list.push(Declared { namespace: symbol.namespace, file, entity: symbol.entity, is_builtin });
        }
    }
    // The built-in standard library stands in for any other. A built-in framework gives way to the real one,
    // but for its smart pointers.
    for builtin in Vec::from_iter(shared.iter().filter(|each| each.is_builtin).copied()) {
        let is_rival = |each: &Declared| !each.is_builtin && each.namespace == builtin.namespace;
        if builtins::is_standard(db, builtin.file) || stands_for_installed(db, builtin, &shared) {
            for list in [&mut shared, &mut forward, &mut specializations] {
                list.retain(|each| !is_rival(each));
            }
        } else if shared.iter().any(is_rival) {
            shared.retain(|each| *each != builtin);
        }
    }
    let [shared, forward, specializations, private] = [shared, forward, specializations, private].map(Box::from);
    Declarations { shared, forward, specializations, private }
}

/// Flow knows a smart pointer only by its built-in declaration.
fn stands_for_installed(db: &dyn Db, builtin: Declared, all: &[Declared]) -> bool {
    let Entity::Class(index) = builtin.entity else { return false };
    builtins::is_smart_pointer(&outline(db, builtin.file).classes[index as usize])
        && all.iter().all(|each| each.namespace != builtin.namespace || each.file.origin(db) == Origin::Library)
}

impl Declarations {
    pub fn functions(&self) -> impl Iterator<Item = &Declared> {
        self.shared.iter().chain(&self.private).filter(|each| matches!(each.entity, Entity::Function(_)))
    }
}
