//! Which bodies can come into contact with unseen code, told without typing them.
//!
//! A body can if its file names a library that is not inert, if it names a method that makes crossings in an inert
//! one, or if it names a class or a member of the project through which such a library's types reach it.

use devirt_model::{ClassId, Db, FILE_GROUPS, File, Key, Name, Word};
use rustc_hash::FxHashSet;

use super::annotations::is_mocking;
use super::libraries::{Role, crossing_words, hands_to_native_code, role_in};
use crate::keys::JavaKey;
use crate::lookup::header::header;
use crate::lookup::imports::{file_scope, missing_packages};
use crate::lookup::members::members;
use crate::lookup::packages::{package, package_prefix, qualified, source_class};
use crate::outline::{BodyMember, BodyRole, Flags, Outline, TypeName, outline};
use crate::positions::syntax;
use crate::types::Type;

pub fn crossing_bodies(db: &dyn Db, file: File) -> Vec<u32> {
    let is_active_type = |&name: &Name| {
        let is_projects = package(db, Name::new(package_prefix(&name))).has_sources();
        !is_projects && is_active(db, file, Type::Missing(name))
    };
    let names_library = imports_library(db, file) || syntax(db, file).qualified_types.iter().any(is_active_type);
    let (outline, contacts) = (outline(db, file), contacts(db));
    let mut found = Vec::new();
    for (index, (layout, role)) in (0..).zip(file.content(db).bodies.iter().zip(&outline.bodies)) {
        if names_library
            || layout.words.iter().any(|word| contacts.contains(&word))
            || role.is_some_and(|role| has_contact_in_head(db, file, outline, role))
        {
            found.push(index);
        }
    }
    found
}

/// Whether a body has one by its parameters, by an annotation or by what the classes around it inherit.
fn has_contact_in_head(db: &dyn Db, file: File, outline: &Outline, role: BodyRole) -> bool {
    let BodyMember::Method(index) = role.member else { return has_heir_of_library(db, file) };
    let method = &outline.classes[role.class as usize].methods[index as usize];
    let (contacts, mut is_named) = (contacts(db), false);
    for written in method.types() {
        written.each_name(&mut |name| is_named |= contacts.contains(&Word::new(&name)));
    }
    is_named || method.annotations.iter().any(|each| is_mocking(db, each)) || has_heir_of_library(db, file)
}

#[salsa::tracked(returns(copy))]
fn has_heir_of_library(db: &dyn Db, file: File) -> bool {
    classes(db, file).any(|class| is_heir_of_library(db, class))
}

#[salsa::tracked(returns(copy))]
fn is_heir_of_library(db: &dyn Db, class: ClassId) -> bool {
    class.file(db).and_then(|file| role_in(db, file, Type::raw(class), None)).is_some_and(|role| role.is_active())
}

/// That of a type which is not known at all, such as that of a missing library's field.
#[salsa::tracked(returns(copy))]
pub fn role_of_unknown(db: &dyn Db, file: File) -> Role {
    let lacks_library =
        !missing_packages(db, file).is_empty() || classes(db, file).any(|class| !header(db, class).is_complete);
    let is_all_inert = !imports_library(db, file) && !has_heir_of_library(db, file);
    if lacks_library && is_all_inert { Role::Inert } else { Role::Unlisted }
}

/// Whether any file imports a library that is not inert.
#[salsa::tracked(returns(copy))]
pub fn has_active_library(db: &dyn Db) -> bool {
    let mut files = (0..FILE_GROUPS).flat_map(|group| db.lookup(Key::crossing_group(group)));
    files.any(|&file| !outline(db, file).classes.is_empty() && imports_library(db, file))
}

/// Whether it imports one that is not inert.
#[salsa::tracked(returns(copy))]
fn imports_library(db: &dyn Db, file: File) -> bool {
    let scope = file_scope(db, file);
    let statics = scope.named_statics.values().flatten().chain(&scope.open_statics);
    let types = scope.named.values().chain(&scope.open_classes).chain(statics).copied();
    let packages = scope.open_packages.iter().chain(&scope.module_packages).filter(|package| !package.has_sources());
    let any_in_packages = packages.map(|package| Type::Missing(qualified(&package.name, "Any")));
    let mut foreign = types.chain(any_in_packages).filter(|each| each.class().is_none_or(|it| it.is_library(db)));
    foreign.any(|each| is_active(db, file, each))
}

/// Whether a type or one of its parts is of a library that is not inert, or inherits from one.
fn is_active(db: &dyn Db, file: File, of: Type) -> bool {
    let is_itself = match of {
        Type::Class(class, _) if !class.is_library(db) => is_heir_of_library(db, class),
        Type::Class(..) | Type::Missing(_) => role_in(db, file, of, None).is_some_and(|role| role.is_active()),
        _ => false,
    };
    is_itself || of.parts().iter().any(|&part| is_active(db, file, part))
}

/// The words by which a body can make a crossing though its file names no such library.
#[salsa::tracked]
fn contacts(db: &dyn Db) -> FxHashSet<Word> {
    let mut words = FxHashSet::from_iter(crossing_words(db.config()));
    for class in db.lookup(JavaKey::HasNativeMethods).iter().flat_map(|&file| classes(db, file)) {
        let natives = members(db, class).methods.iter().filter(|method| hands_to_native_code(db, class, method));
        words.extend(natives.map(|method| Word::new(&method.name)));
    }
    let files = (0..FILE_GROUPS).flat_map(|group| db.lookup(Key::crossing_group(group))).copied();
    let mut pending = Vec::from_iter(files.filter(|&file| declares_with_library(db, file)));
    let mut seen = FxHashSet::from_iter(pending.iter().copied());
    while let Some(file) = pending.pop() {
        let Contacts { classes, members } = contacts_in(db, file);
        words.extend(classes.iter().chain(members).map(|name| Word::new(name)));
        let users = classes.iter().flat_map(|name| db.lookup(JavaKey::DeclaredWith(name)));
        pending.extend(users.filter(|&&user| seen.insert(user)));
    }
    words
}

/// Whether its declarations may name a library that is not inert.
#[salsa::tracked(returns(copy))]
fn declares_with_library(db: &dyn Db, file: File) -> bool {
    let is_qualified = |written: TypeName| matches!(written, TypeName::Member(..));
    let own = &outline(db, file).classes;
    !own.is_empty() && (imports_library(db, file) || own.iter().any(|class| class.types().any(is_qualified)))
}

#[derive(Default, PartialEq, Eq)]
struct Contacts {
    /// Those that inherit from such a library.
    classes: Vec<Name>,
    /// Those that can give an object of it, as their result or to a lambda.
    members: Vec<Name>,
}

#[salsa::tracked]
fn contacts_in(db: &dyn Db, file: File) -> Contacts {
    let mut found = Contacts::default();
    for (class, declared) in classes(db, file).zip(&outline(db, file).classes) {
        if !declared.name.is_empty() && is_heir_of_library(db, class) {
            found.classes.push(declared.name);
        }
        let own = members(db, class);
        for method in &own.methods {
            let mut given = method.parameters.iter().flat_map(|parameter| parameter.arguments()).chain([method.result]);
            if given.any(|each| is_active(db, file, each)) && is_shared(db, file, method.flags) {
                found.members.push(method.name);
            }
        }
        for field in declared.fields.iter().filter_map(|field| own.field(field.name)) {
            if is_active(db, file, field.declared) && is_shared(db, file, field.flags) {
                found.members.push(field.name);
            }
        }
    }
    found
}

/// Whether a member can be used by a body that is not known to have contact anyway.
fn is_shared(db: &dyn Db, file: File, flags: Flags) -> bool {
    !flags.contains(Flags::PRIVATE) || !imports_library(db, file)
}

fn classes(db: &dyn Db, file: File) -> impl Iterator<Item = ClassId> {
    (0..outline(db, file).classes.len() as u32).map(move |index| source_class(db, file, index))
}
