//! What a source file or a class file declares, as written: no name is resolved and nothing has a position.

pub mod class_file;
mod implied;
mod lombok;
mod signature;
pub mod source;
mod type_name;

use std::sync::Arc;

use devirt_model::{Access, ClassId, ClassKind, Db, File, Name, Span, Tag};
use rustc_hash::FxHashMap;
pub use type_name::TypeName;

use crate::syntax::imports::Import;
use crate::types::list::{Element, List, table};

#[derive(Debug, Default, PartialEq)]
pub struct Outline {
    pub package: Name,
    pub imports: Vec<Import>,
    /// Also the local and anonymous ones. A class comes before those inside it.
    pub classes: Vec<ClassOutline>,
    /// Indexed by [`devirt_model::VariableId::index`]: a class, and a position among its fields.
    pub variables: Vec<(u32, u32)>,
    /// Indexed by [`devirt_model::BodyId::index`].
    pub bodies: Vec<Option<BodyRole>>,
    /// See [`crate::syntax::damage::Damage::announced`].
    pub announced: Vec<(Name, Name)>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ClassOutline {
    pub name: Name,
    /// The enum constant whose body it is.
    pub constant: Option<Name>,
    pub kind: ClassKind,
    pub flags: Flags,
    pub nesting: Nesting,
    pub annotations: List<Annotation>,
    pub type_parameters: List<TypeParameter>,
    /// The superclass first, unless it is an interface or anonymous. Implied ones are here too.
    pub bases: List<TypeName>,
    pub methods: Vec<MethodOutline>,
    pub fields: Vec<FieldOutline>,
    pub member_classes: MemberClasses,
    /// The [`devirt_model::VariableId::index`] of its first field.
    pub first_variable: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Nesting {
    #[default]
    TopLevel,
    Member(ClassLink),
    /// In the code of `class`. `previous` is the last local class that is in scope there.
    Local {
        class: u32,
        method: Option<u32>,
        previous: Option<u32>,
    },
}

/// Shared with the lineage of each subclass. Most classes have none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MemberClasses(Option<Arc<FxHashMap<Name, (ClassLink, Flags)>>>);

/// How an outline refers to a class that is declared with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClassLink {
    InFile(u32),
    Binary(Name),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct MethodOutline {
    pub name: Name,
    pub flags: Flags,
    /// Those of its parameters too.
    pub annotations: List<Annotation>,
    pub type_parameters: List<TypeParameter>,
    pub parameters: List<TypeName>,
    pub parameter_names: List<Name>,
    pub result: TypeName,
    pub throws: List<TypeName>,
    /// Its own body, which a method of a local or anonymous class does not have.
    pub body: Option<u32>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct FieldOutline {
    pub name: Name,
    pub flags: Flags,
    pub annotations: List<Annotation>,
    pub declared: TypeName,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TypeParameter {
    pub name: Name,
    pub bounds: List<TypeName>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Annotation {
    pub name: TypeName,
    /// The words in its arguments, in order.
    pub words: List<Name>,
    /// The classes whose literals are among its arguments.
    pub literals: List<TypeName>,
}

impl Element for TypeParameter {
    table!(TypeParameter);
}

impl Element for Annotation {
    table!(Annotation);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BodyRole {
    pub class: u32,
    pub member: BodyMember,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BodyMember {
    Method(u32),
    Field(u32),
    EnumConstant(u32),
    Initializer,
}

bitflags::bitflags! {
    /// Modifiers, written or implied, and what else is true or false of a declaration.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Flags: u32 {
        const PUBLIC = 1;
        const PRIVATE = 1 << 1;
        const PROTECTED = 1 << 2;
        const STATIC = 1 << 3;
        const FINAL = 1 << 4;
        const ABSTRACT = 1 << 5;
        const NATIVE = 1 << 6;
        const TRANSIENT = 1 << 7;
        const SEALED = 1 << 8;

        const VARARGS = 1 << 10;
        const CONSTRUCTOR = 1 << 11;
        /// A constructor of a record that stores its parameters without saying so.
        const COMPACT = 1 << 12;
        /// The language or Lombok declares it.
        const IMPLIED = 1 << 13;
        /// A field of a record.
        const COMPONENT = 1 << 14;
        const INITIALIZED = 1 << 15;
        /// A field that implied code stores in, or a class that has such code from Lombok.
        const FILLED = 1 << 16;
        /// A class with generated members that are not listed.
        const INCOMPLETE = 1 << 17;
        /// An anonymous class created as `outer.new Inner() {}`, whose base only the code around it tells.
        const QUALIFIED = 1 << 18;
    }
}

impl Flags {
    pub fn access(self) -> Access {
        match self {
            _ if self.contains(Self::PUBLIC) => Access::Public,
            _ if self.contains(Self::PRIVATE) => Access::Private,
            _ if self.contains(Self::PROTECTED) => Access::Protected,
            _ => Access::Package,
        }
    }

    pub fn is_virtual(self) -> bool {
        !self.intersects(Self::STATIC | Self::PRIVATE | Self::CONSTRUCTOR)
    }
}

/// Where the classes of an outline are, in its order.
pub type Places = Vec<ClassPlaces>;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ClassPlaces {
    pub class: DeclarationSpans,
    /// Where its opening brace is.
    pub brace: u32,
    pub methods: Vec<DeclarationSpans>,
    pub fields: Vec<DeclarationSpans>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DeclarationSpans {
    pub name: Span,
    pub whole: Span,
}

impl Outline {
    pub fn is_constructor(&self, BodyRole { class, member }: BodyRole) -> bool {
        let methods = &self.classes[class as usize].methods;
        matches!(member, BodyMember::Method(index) if methods[index as usize].flags.contains(Flags::CONSTRUCTOR))
    }

    /// What a body may use without naming it: the field that it initializes, and the constructors that it calls.
    pub fn implied_names(&self, role: BodyRole) -> impl Iterator<Item = Name> {
        let class = &self.classes[role.class as usize];
        let names = match role.member {
            BodyMember::Field(field) => [Some(class.fields[field as usize].name), None],
            BodyMember::EnumConstant(field) => [Some(class.fields[field as usize].name), Some(class.name)],
            _ if self.is_constructor(role) => {
                [Some(class.name), class.bases.first().and_then(|base| base.simple_name())]
            }
            _ => [None, None],
        };
        names.into_iter().flatten()
    }
}

impl ClassOutline {
    pub fn is_interface(&self) -> bool {
        matches!(self.kind, ClassKind::Interface | ClassKind::Annotation)
    }

    pub fn is_inner(&self) -> bool {
        matches!(self.nesting, Nesting::Member(_)) && !self.flags.contains(Flags::STATIC)
    }

    /// Its bases, and the bounds of its type parameters.
    pub fn head_types(&self) -> impl Iterator<Item = TypeName> {
        self.bases.into_iter().chain(self.type_parameters.into_iter().flat_map(|each| each.bounds))
    }

    /// Those of its head and of its members.
    pub fn types(&self) -> impl Iterator<Item = TypeName> {
        let of_fields = self.fields.iter().map(|field| field.declared);
        self.head_types().chain(self.methods.iter().flat_map(MethodOutline::types)).chain(of_fields)
    }

    pub fn has_bounded_wildcard(&self) -> bool {
        self.types().any(TypeName::has_bounded_wildcard)
    }

    pub fn constructors(&self) -> impl Iterator<Item = &MethodOutline> {
        self.methods.iter().filter(|method| method.flags.contains(Flags::CONSTRUCTOR))
    }
}

impl MemberClasses {
    fn add(&mut self, name: Name, link: ClassLink, flags: Flags) {
        Arc::make_mut(self.0.get_or_insert_default()).entry(name).or_insert((link, flags));
    }

    pub fn get(&self, name: Name) -> Option<(ClassLink, Flags)> {
        self.0.as_ref()?.get(&name).copied()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    fn names(&self) -> impl Iterator<Item = Name> {
        self.0.iter().flat_map(|all| all.keys().copied())
    }
}

impl MethodOutline {
    /// Its parameters, its result, and the bounds of its type parameters.
    pub fn types(&self) -> impl Iterator<Item = TypeName> {
        let bounds = self.type_parameters.into_iter().flat_map(|each| each.bounds);
        self.parameters.into_iter().chain([self.result]).chain(bounds)
    }
}

pub fn outline(db: &dyn Db, file: File) -> &Outline {
    static EMPTY: std::sync::LazyLock<Outline> = std::sync::LazyLock::new(Outline::default);
    file.outline(db).get().unwrap_or(&EMPTY)
}

pub fn class_outline(db: &dyn Db, class: ClassId) -> &ClassOutline {
    static GONE: std::sync::LazyLock<ClassOutline> = std::sync::LazyLock::new(ClassOutline::default);
    match (class.file(db), class.tag(db)) {
        (Some(file), Tag::None) => outline(db, file).classes.get(class.index(db) as usize),
        (None, _) => class_file::library_outline(db, class).as_ref(),
        _ => None,
    }
    .unwrap_or(&GONE)
}
