//! The code that can hold an object of a class. An expression gets its type from a declaration that it names, so
//! that is the code which names the class, or something that is declared with it.

use devirt_cpp_syntax::ast::{BodyOwner, Function, Scope, Type, TypeBase};
use devirt_cpp_syntax::sees;
use devirt_model::{Access, BodyId, Db, Effects, File, Name, Word};
use rustc_hash::{FxHashMap, FxHashSet};

use super::keys::{Usage, Writer, each_written_type};
use super::mentions::files_naming;
use super::symbols::lexical_scopes;
use super::units::is_unit;
use super::written::{any_name, last_name};
use crate::item::{ClassKey, ClassRef, outline};

/// A class with more holders than this is widely held.
const MANY: usize = 2000;
/// With more than this they are not looked for, even for advice.
const TOO_MANY: usize = 10_000;

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Holders {
    /// The files whose declarations may have it in a type, each with the name that leads to it there.
    pub declarations: Vec<(Name, File)>,
    pub bodies: Vec<BodyId>,
}

/// Which code counts as a holder.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reach {
    Direct,
    /// Also that which holds what has the class in a public field, at any depth: a library's template can reach that.
    ThroughFields,
}

/// The holders that were found, and what any others may let unseen code do.
pub fn holders(db: &dyn Db, class: ClassRef) -> (Option<&Holders>, Effects) {
    let key = ClassKey::new(db, class.pattern());
    if let Some(few) = few_holders(db, key) {
        return (Some(few), Effects::empty());
    }
    let (holders, effects) = many_holders(db, key);
    (holders.as_ref(), *effects)
}

/// One method with a common name that returns the class is enough to make holders of much of a project.
pub fn is_widely_held(db: &dyn Db, class: ClassRef) -> bool {
    few_holders(db, ClassKey::new(db, class.pattern())).is_none()
}

#[salsa::tracked]
fn few_holders(db: &dyn Db, key: ClassKey) -> Option<Holders> {
    search(db, key.class(db), Reach::ThroughFields, MANY)
}

#[salsa::tracked]
fn many_holders(db: &dyn Db, key: ClassKey) -> (Option<Holders>, Effects) {
    let through_fields = Effects::REFLECT | Effects::WRITE;
    let Some(direct) = search(db, key.class(db), Reach::Direct, TOO_MANY) else {
        return (None, through_fields | Effects::EXTEND);
    };
    match search(db, key.class(db), Reach::ThroughFields, TOO_MANY) {
        Some(all) => (Some(all), Effects::empty()),
        None => (Some(direct), through_fields),
    }
}

impl Holders {
    fn count(&self) -> usize {
        self.declarations.len() + self.bodies.len()
    }
}

/// `None` where there are more than `limit`.
fn search(db: &dyn Db, class: ClassRef, reach: Reach, limit: usize) -> Option<Holders> {
    let is_in_unit = is_unit(db, class.file);
    let naming_class = FxHashSet::from_iter(files_naming(db, class.name(db)));
    // A header may count on its includer, and an include may not have been found.
    let can_use = |file: &File| {
        *file == class.file
            || !is_in_unit && (!is_unit(db, *file) || naming_class.contains(file) || sees(db, *file, class.file))
            || is_in_unit && sees(db, class.file, *file)
    };
    let (mut names, mut seen) = (vec![(class.name(db), true)], FxHashSet::from_iter([(class.name(db), true)]));
    let (mut holders, mut bodies) = (Holders::default(), FxHashSet::default());
    let mut next = 0;
    while let Some(&(name, is_type)) = names.get(next) {
        next += 1;
        let word = Word::new(&name);
        for file in files_naming(db, name).filter(can_use) {
            if holders.count() > limit {
                return None;
            }
            let table = table(db, file);
            // A function or a variable stands in a type behind `decltype`.
            if let Some(declared) = table.declared_with.get(&name) {
                names.extend(declared.iter().filter(|&&each| seen.insert(each)));
            }
            if let (Reach::ThroughFields, Some(owners)) = (reach, table.field_owners.get(&name)) {
                names.extend(owners.iter().map(|&owner| (owner, true)).filter(|&each| seen.insert(each)));
            }
            if is_type || table.declared_with.contains_key(&name) {
                holders.declarations.push((name, file));
            }
            for (index, layout) in (0u32..).zip(&file.content(db).bodies) {
                let is_member = is_type && table.member_of[index as usize].contains(&name);
                if (is_member || layout.words.contains(word)) && bodies.insert((file, index)) {
                    holders.bodies.push(BodyId::new(db, file, index));
                    names.extend(
                        table.deduced[index as usize].map(|name| (name, false)).filter(|&each| seen.insert(each)),
                    );
                }
            }
        }
    }
    Some(holders)
}

#[derive(Default, PartialEq, Eq)]
struct Table {
    /// For each name in a written type, what is declared with that type, and whether it is a type in turn.
    declared_with: FxHashMap<Name, Vec<(Name, bool)>>,
    /// For each name in the type of a public field, the classes that have such a field.
    field_owners: FxHashMap<Name, Vec<Name>>,
    /// For each body, the classes that it is written in.
    member_of: Vec<Box<[Name]>>,
    /// For each body, the function or variable whose type is deduced from it.
    deduced: Vec<Option<Name>>,
}

#[salsa::tracked]
fn table(db: &dyn Db, file: File) -> Table {
    let (outline, mut table) = (outline(db, file), Table::default());
    each_written_type(outline, |writer, written, usage| {
        let mut declared = Vec::new();
        match writer {
            Writer::Class(index) => declared.push((outline.classes[index as usize].path.name, true)),
            // A caller can give a subclass's object to a function that has no body here.
            Writer::Function(index)
                if usage == Usage::Parameter && !is_free_declaration(&outline.functions[index as usize]) => {}
            Writer::Function(index) => declared.push((outline.functions[index as usize].path.name, false)),
            Writer::Variable(index) => declared.push((outline.variables[index as usize].path.name, false)),
            Writer::Alias(index) => {
                let alias = &outline.aliases[index as usize];
                match alias.scope {
                    // A member's name is shared by many classes, so it is followed through that of its class.
                    Scope::Class(owner) => declared.push((outline.classes[owner as usize].path.name, true)),
                    _ => declared.push((alias.name, true)),
                }
            }
        }
        // An object of a subclass is held as that, whatever its base is.
        let base = last_name(written).filter(|_| usage == Usage::Base && !has_arguments(written));
        any_name(written, &mut |name| {
            if Some(name) != base {
                table.declared_with.entry(name).or_default().extend(&declared);
            }
            false
        });
    });
    for variable in &outline.variables {
        if let (Scope::Class(owner), Access::Public) = (variable.scope, variable.access) {
            let owner = outline.classes[owner as usize].path.name;
            let mut add = |name| {
                table.field_owners.entry(name).or_default().push(owner);
                false
            };
            any_name(&variable.declared, &mut add);
        }
    }
    add_uses_of_member_aliases(db, file, &mut table);
    for (index, owner) in (0..).zip(&outline.bodies) {
        let classes = lexical_scopes(outline, Scope::Body(index)).filter_map(|scope| match scope {
            Scope::Class(class) => Some(outline.classes[class as usize].path.name),
            _ => None,
        });
        table.member_of.push(classes.collect());
        let (name, written) = match *owner {
            BodyOwner::Function(index) => {
                let function = &outline.functions[index as usize];
                (function.path.name, function.result.as_ref())
            }
            BodyOwner::Variable(index) => {
                let variable = &outline.variables[index as usize];
                (variable.path.name, Some(&variable.declared))
            }
            BodyOwner::Other(_) => (Name::default(), None),
        };
        table.deduced.push(written.filter(|written| written.base == TypeBase::Auto).map(|_| name));
    }
    table
}

fn is_free_declaration(function: &Function) -> bool {
    function.body.is_none() && !matches!(function.scope, Scope::Class(_))
}

fn has_arguments(written: &Type) -> bool {
    matches!(&written.base, TypeBase::Named(path) if path.arguments().is_some())
}

/// With `using Ptr = Shape*; Ptr next();` in a class, `next` is declared with `Shape`.
fn add_uses_of_member_aliases(db: &dyn Db, file: File, table: &mut Table) {
    let (mut present, mut copied) = (FxHashMap::<Name, FxHashSet<_>>::default(), FxHashMap::default());
    for alias in outline(db, file).aliases.iter().rev().filter(|alias| matches!(alias.scope, Scope::Class(_))) {
        any_name(&alias.target, &mut |name| {
            let Some(declared) = table.declared_with.get(&alias.name) else { return true };
            // Thousands of a file's aliases may have one name.
            let start = copied.insert((alias.name, name), declared.len()).unwrap_or(0);
            let fresh = declared[start..].to_vec();
            let known = table.declared_with.entry(name).or_default();
            let present = present.entry(name).or_insert_with(|| known.iter().copied().collect());
            known.extend(fresh.into_iter().filter(|&each| present.insert(each)));
            false
        });
    }
}
