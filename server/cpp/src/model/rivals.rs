//! Classes that several `#if` branches define. Lookup finds one of them, so the others must count by other means.

use devirt_cpp_syntax::ast::{Flags, Scope};
use devirt_model::{Db, Name};

use crate::index::declarations::declarations;
use crate::index::symbols::{Container, Entity, symbols};
use crate::index::units::is_unit;
use crate::item::{ClassRef, outline};
use crate::resolve::Resolver;
use crate::ty::Bindings;

pub enum Rivalry {
    /// Lookup finds this one, so the calls on it stand for those on these, if there are any.
    Wins(Vec<ClassRef>),
    /// Its uses are not seen.
    Loses,
}

pub fn rivalry(db: &dyn Db, class: ClassRef) -> Rivalry {
    let syntax = class.syntax(db);
    let is_local = matches!(syntax.scope, Scope::Body(_));
    if !syntax.flags.contains(Flags::CONDITIONAL) && !is_local || syntax.path.arguments().is_some() {
        return Rivalry::Wins(Vec::new());
    }
    let (name, table) = (syntax.path.name, symbols(db, class.file));
    let home = table.namespaces.path(syntax.scope);
    let container = match syntax.scope {
        Scope::Global | Scope::Namespace(_) => Container::Namespaces,
        Scope::Class(outer) => Container::Class(outer),
        Scope::Body(body) => Container::Body(body),
    };
    let is_unlikely = syntax.flags.contains(Flags::UNLIKELY);
    let is_preferred = |other: u32| {
        let theirs = outline(db, class.file).classes[other as usize].flags.contains(Flags::UNLIKELY);
        is_local || (theirs, other) < (is_unlikely, class.index)
    };
    let mut rivals = Vec::new();
    for symbol in table.named(container, name).iter().filter(|symbol| symbol.namespace == home) {
        match symbol.entity {
            Entity::Class(other) | Entity::OutOfLineClass(other) if other == class.index => {}
            Entity::Class(other) | Entity::OutOfLineClass(other) if is_preferred(other) => return Rivalry::Loses,
            Entity::Class(index) | Entity::OutOfLineClass(index) => rivals.push(ClassRef { index, ..class }),
            Entity::Alias(_) | Entity::Using(_) => return Rivalry::Loses,
            _ => {}
        }
    }
    if container == Container::Namespaces && !is_unit(db, class.file) {
        let elsewhere = declarations(db, name).shared.iter();
        for each in elsewhere.filter(|each| each.file != class.file && each.namespace == home) {
            match each.entity {
                _ if is_unlikely => return Rivalry::Loses,
                Entity::Class(index) => rivals.push(ClassRef::new(each.file, index, Bindings::NONE)),
                _ => {}
            }
        }
    }
    Rivalry::Wins(rivals)
}

/// Whether a call of this name runs another body in `rival` than in `class`. It cannot where `rival` has no such method.
pub fn runs_another_body(resolver: &Resolver, class: ClassRef, rival: ClassRef, method: Name) -> bool {
    let db = resolver.db;
    let declares = |each: ClassRef| !resolver.methods_named(each, method).is_empty();
    let bases = &rival.syntax(db).bases;
    declares(rival) || !bases.is_empty() && (declares(class) || *bases != class.syntax(db).bases)
}
