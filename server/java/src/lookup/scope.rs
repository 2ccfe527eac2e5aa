//! What a written type means at a place in the code.

use devirt_model::{ClassId, Db, File, Name};

use super::header::{header, parameters_of};
use super::imports::file_scope;
use super::lineage::{BaseFinder, MemberClass, lineage};
use super::packages::{MAX_NESTING, Package, binary_class, linked_class, package, qualified};
use super::supertypes::as_supertype;
use crate::outline::{ClassLink, Flags, Nesting, TypeName, TypeParameter, class_outline};
use crate::types::list::List;
use crate::types::{Type, TypeVariable, Types};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Scope {
    pub class: ClassId,
    pub method: Option<u32>,
    /// The last local class that has been declared and is still in scope.
    pub local_class: Option<u32>,
    /// Before the class's opening brace, where its members are not in scope.
    is_head: bool,
}

impl Scope {
    pub fn of_head(class: ClassId) -> Self {
        Self { class, method: None, local_class: None, is_head: true }
    }

    pub fn of_member(class: ClassId, method: Option<u32>) -> Self {
        Self { class, method, local_class: None, is_head: false }
    }
}

pub struct Resolver<'a> {
    db: &'a dyn Db,
    scope: Scope,
    base_finder: Option<&'a BaseFinder>,
}

/// A type by its name alone.
enum Named {
    Type(Type),
    /// Found among the members of a class around the place.
    Member(MemberClass, ClassId),
}

impl<'a> Resolver<'a> {
    pub fn new(db: &'a dyn Db, scope: Scope) -> Self {
        Self { db, scope, base_finder: None }
    }

    /// One that can only be asked for raw types.
    pub fn for_bases(db: &'a dyn Db, scope: Scope, base_finder: &'a BaseFinder) -> Self {
        Self { db, scope, base_finder: Some(base_finder) }
    }

    pub fn resolve(&self, written: TypeName) -> Type {
        let all = |names: &[TypeName]| Types::from_iter(names.iter().map(|&name| self.resolve(name)));
        match written {
            TypeName::Unknown => Type::Unknown,
            TypeName::Void => Type::Void,
            TypeName::Primitive(primitive) => Type::Primitive(primitive),
            TypeName::Array(element) => Type::Array(all(&element)),
            TypeName::Extends(bound) => Type::Extends(all(&bound)),
            TypeName::Super(bound) => Type::Super(all(&bound)),
            TypeName::Binary(name, arguments) => {
                self.applied(binary_class(self.db, name), all(&arguments), List::EMPTY)
            }
            TypeName::Simple(name, arguments) => match self.named(name) {
                None => Type::Missing(name),
                Some(Named::Type(raw)) => self.applied(raw, all(&arguments), List::EMPTY),
                Some(Named::Member(member, around)) => self.applied_member(member, all(&arguments), || match around {
                    _ if around == member.holder => Some(parameters_of(self.db, around)),
                    _ => header(self.db, around).supertype(member.holder).map(Type::arguments),
                }),
            },
            TypeName::Member(_, parts) if parts[0].parts().is_empty() || self.scope.is_head && parts.len() > 1 => {
                self.applied(self.raw_type(written), all(&parts[1..]), List::EMPTY)
            }
            TypeName::Member(name, parts) => {
                let outer = self.resolve(parts[0]);
                let member = outer.class().and_then(|outer| self.member_class(outer, name));
                let Some(member) = member else {
                    return self.applied(self.raw_type(written), all(&parts[1..]), List::EMPTY);
                };
                self.applied_member(member, all(&parts[1..]), || match outer {
                    Type::Class(class, arguments) if class == member.holder => Some(arguments),
                    _ if self.scope.is_head => None,
                    _ => as_supertype(self.db, outer, member.holder).map(Type::arguments),
                })
            }
        }
    }

    fn applied(&self, raw: Type, own: Types, outer: Types) -> Type {
        let Type::Class(class, _) = raw else { return raw };
        let own = match *own {
            [Type::Unknown] => class_outline(self.db, class).type_parameters.iter().map(|_| Type::Unknown).collect(),
            _ => own,
        };
        Type::Class(class, if outer.is_empty() { own } else { own.into_iter().chain(outer).collect() })
    }

    /// An inner class also takes the arguments of the class around it, unless it is used raw.
    fn applied_member(&self, member: MemberClass, own: Types, outer: impl FnOnce() -> Option<Types>) -> Type {
        let is_raw = || own.is_empty() && !class_outline(self.db, member.class).type_parameters.is_empty();
        let outer = if member.flags.contains(Flags::STATIC) || is_raw() { None } else { outer() };
        self.applied(Type::raw(member.class), own, outer.unwrap_or_default())
    }

    pub fn raw_type(&self, written: TypeName) -> Type {
        self.find_raw_type(written).unwrap_or_else(|| Type::Missing(Name::new(&written.dotted())))
    }

    /// `None` where it names no type, and so perhaps a package.
    pub fn find_raw_type(&self, written: TypeName) -> Option<Type> {
        match written {
            TypeName::Binary(name, _) => Some(binary_class(self.db, name)),
            TypeName::Simple(name, _) => self.named(name).map(|named| match named {
                Named::Type(raw) => raw,
                Named::Member(member, _) => Type::raw(member.class),
            }),
            TypeName::Member(name, parts) => match self.find_raw_type(parts[0]) {
                Some(Type::Class(outer, _)) => Some(match self.member_class(outer, name) {
                    Some(member) => Type::raw(member.class),
                    None => Type::Missing(name),
                }),
                Some(Type::Missing(outer)) => Some(Type::Missing(qualified(&outer, &name))),
                Some(_) => Some(Type::Unknown),
                None => {
                    package(self.db, Name::new(&parts[0].dotted())).class(self.db, name, self.scope.class.file(self.db))
                }
            },
            _ => Some(Type::Unknown),
        }
    }

    fn member_class(&self, class: ClassId, name: Name) -> Option<MemberClass> {
        match self.base_finder {
            Some(finder) => finder.member_class(self.db, class, name),
            None => lineage(self.db, class).member_class(self.db, name),
        }
    }

    fn named(&self, name: Name) -> Option<Named> {
        let db = self.db;
        let file = self.scope.class.file(db);
        let mut scope = self.scope;
        for _ in 0..MAX_NESTING {
            let class = scope.class;
            let outline = class_outline(db, class);
            let variable = |parameters: List<TypeParameter>, method: u16| {
                let index = parameters.iter().position(|each| each.name == name)? as u8;
                Some(Type::Variable(TypeVariable { class, method, index }))
            };
            let of_method =
                || variable(outline.methods.get(scope.method? as usize)?.type_parameters, scope.method? as u16);
            let is_own_name = outline.name == name && matches!(outline.nesting, Nesting::Local { .. });
            let found = self.local_class(scope, name).or_else(of_method);
            if let Some(found) = found.or_else(|| variable(outline.type_parameters, TypeVariable::OF_CLASS)) {
                return Some(Named::Type(found));
            }
            if let Some(member) = (!scope.is_head && file.is_some()).then(|| self.member_class(class, name)).flatten() {
                return Some(Named::Member(member, class));
            }
            scope = match outline.nesting {
                _ if is_own_name => return Some(Named::Type(Type::raw(class))),
                Nesting::TopLevel => break,
                Nesting::Member(link) => Scope::of_member(linked_class(db, class, link), None),
                Nesting::Local { class: outer, method, previous } => Scope {
                    local_class: previous,
                    ..Scope::of_member(linked_class(db, class, ClassLink::InFile(outer)), method)
                },
            };
        }
        self.imported(file?, name).map(Named::Type)
    }

    fn local_class(&self, scope: Scope, name: Name) -> Option<Type> {
        let mut next = scope.local_class;
        loop {
            let class = linked_class(self.db, scope.class, ClassLink::InFile(next?));
            let outline = class_outline(self.db, class);
            if outline.name == name {
                return Some(Type::raw(class));
            }
            next = if let Nesting::Local { previous, .. } = outline.nesting { previous } else { None };
        }
    }

    fn imported(&self, file: File, name: Name) -> Option<Type> {
        let (db, imports) = (self.db, file_scope(self.db, file));
        let is_visible =
            |found: &Type| found.class().is_none_or(|class| class_outline(db, class).flags.contains(Flags::PUBLIC));
        let member_of = |owner: &Type| {
            let member =
                self.member_class(owner.class()?, name).filter(|member| !member.flags.contains(Flags::PRIVATE))?;
            Some(Type::raw(member.class))
        };
        let in_package = |package: &std::sync::Arc<Package>| package.class(db, name, Some(file)).filter(is_visible);
        (imports.named.get(&name).copied())
            .or_else(|| imports.named_statics.get(&name)?.iter().find_map(member_of))
            .or_else(|| imports.package.class(db, name, Some(file)))
            .or_else(|| imports.open_packages.iter().find_map(in_package))
            .or_else(|| imports.open_classes.iter().chain(&imports.open_statics).find_map(member_of))
            .or_else(|| imports.module_packages.iter().find_map(in_package))
    }
}
