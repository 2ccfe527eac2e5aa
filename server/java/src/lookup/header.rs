//! A class's type parameters, and its supertypes in terms of them.

use devirt_model::{ClassId, ClassKind, Db, Name};
use rustc_hash::FxHashSet;

use super::lineage::lineage;
use super::packages::{MAX_NESTING, core_types, enclosing_class, linked_class, package_of};
use super::scope::{Resolver, Scope};
use crate::outline::{Flags, Nesting, TypeParameter, class_outline};
use crate::types::list::List;
use crate::types::{Type, TypeVariable, Types};

#[derive(PartialEq, Eq)]
pub struct Header {
    pub name: Name,
    pub package: Name,
    pub kind: ClassKind,
    pub flags: Flags,
    pub enclosing: Option<ClassId>,
    /// The top-level class around it, within which all is accessible.
    pub nest: ClassId,
    /// In the order of [`Type::Class`]'s arguments.
    pub parameters: Types,
    /// Of its own parameters.
    pub bounds: Types,
    /// In the order of [`super::lineage::Lineage::ancestors`], so its own type is the first.
    pub supertypes: Box<[Type]>,
    pub is_complete: bool,
}

#[salsa::tracked]
pub fn header(db: &dyn Db, class: ClassId) -> Header {
    let (outline, lineage) = (class_outline(db, class), lineage(db, class));
    let resolver = Resolver::new(db, Scope::of_head(class));
    let parameters = parameters_of(db, class);
    let mut supertypes = Vec::with_capacity(lineage.ancestors.len());
    supertypes.push(Type::Class(class, parameters));
    let mut seen = FxHashSet::default();
    for &base in &lineage.bases {
        let position = lineage.written.iter().position(|&written| written == Type::raw(base));
        let written = position.and_then(|position| outline.bases.get(position)).map(|&name| resolver.resolve(name));
        let arguments = written.filter(|written| written.class() == Some(base)).map_or(List::EMPTY, Type::arguments);
        let base = header(db, base);
        let inherited = base.supertypes.iter().filter(|supertype| seen.insert(supertype.class()));
        supertypes.extend(inherited.map(|&supertype| base.instantiate_supertype(supertype, arguments)));
    }
    if outline.is_interface() {
        supertypes.sort_by_key(|&supertype| supertype == core_types(db).object);
    }
    let outward = std::iter::successors(Some(class), |&inner| enclosing_class(db, inner));
    Header {
        name: outline.name,
        package: package_of(db, class),
        kind: outline.kind,
        flags: outline.flags,
        enclosing: enclosing_class(db, class),
        nest: outward.take(MAX_NESTING).last().unwrap_or(class),
        parameters,
        bounds: bounds_of(db, &resolver, outline.type_parameters),
        supertypes: supertypes.into(),
        is_complete: lineage.is_complete,
    }
}

impl Header {
    pub fn own_type(&self) -> Type {
        self.supertypes[0]
    }

    pub fn is_interface(&self) -> bool {
        matches!(self.kind, ClassKind::Interface | ClassKind::Annotation)
    }

    pub fn supertype(&self, class: ClassId) -> Option<Type> {
        self.supertypes.iter().find(|supertype| matches!(supertype, Type::Class(each, _) if *each == class)).copied()
    }

    pub fn is_raw(&self, arguments: Types) -> bool {
        arguments.is_empty() && !self.parameters.is_empty()
    }

    /// One of [`Self::supertypes`] as that of this class with `arguments`. Those of a raw type are raw.
    pub fn instantiate_supertype(&self, supertype: Type, arguments: Types) -> Type {
        match supertype {
            Type::Class(class, _) if self.is_raw(arguments) => Type::raw(class),
            _ if arguments == self.parameters => supertype,
            Type::Class(class, own) if own == self.parameters => Type::Class(class, arguments),
            _ => match supertype.substitute(&self.parameters, &arguments) {
                Type::Unknown => supertype.map_parts(|_| Type::Unknown),
                substituted => substituted,
            },
        }
    }
}

pub fn parameters_of(db: &dyn Db, class: ClassId) -> Types {
    let outer = |&inner: &ClassId| match class_outline(db, inner) {
        outline if outline.flags.contains(Flags::STATIC) => None,
        outline => {
            if let Nesting::Member(link) = outline.nesting {
                Some(linked_class(db, inner, link))
            } else {
                None
            }
        }
    };
    let outward = std::iter::successors(Some(class), outer).take(MAX_NESTING);
    outward
        .flat_map(|class| variables(class, TypeVariable::OF_CLASS, class_outline(db, class).type_parameters))
        .collect()
}

pub fn variables(class: ClassId, method: u16, declared: List<TypeParameter>) -> impl Iterator<Item = Type> {
    (0..=u8::MAX).take(declared.len()).map(move |index| Type::Variable(TypeVariable { class, method, index }))
}

pub fn bounds_of(db: &dyn Db, resolver: &Resolver, declared: List<TypeParameter>) -> Types {
    let bound = |parameter: TypeParameter| match *parameter.bounds {
        [] => core_types(db).object,
        [only] => resolver.resolve(only),
        _ => Type::Intersection(parameter.bounds.into_iter().map(|bound| resolver.resolve(bound)).collect()),
    };
    declared.into_iter().map(bound).collect()
}
