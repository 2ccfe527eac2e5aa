//! Classes, methods and variables, resolved and free of positions.

use smallvec::SmallVec;

use crate::{Db, Doubt, File, Language, Location, Name, RaisedDoubt, Rewriter, Semantics};

/// Identifies a class. What `index` and `tag` mean is the front end's business.
#[salsa::interned(unsafe(no_lifetime), revisions = usize::MAX, debug)]
pub struct ClassId {
    #[returns(copy)]
    pub language: Language,
    /// `None` for a class that has no source, such as one in a jar.
    #[returns(copy)]
    pub file: Option<File>,
    #[returns(copy)]
    pub index: u32,
    #[returns(copy)]
    pub tag: Tag,
}

/// Tells apart the classes that an outline does not list: a library's, a lambda, an instance of a mixin.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tag {
    None,
    Name(Name),
    Number(u64),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Class {
    /// The simple name, by which doubts refer to it. Empty for one that has none.
    pub name: Name,
    /// As shown to users: `geo::Circle`, `geo.Shapes.Circle`.
    pub qualified_name: Name,
    pub kind: ClassKind,
    pub visibility: Visibility,
    /// Never cyclic. Every Java type but `Object` has a path to `Object`, interfaces too.
    pub bases: SmallVec<[Base; 2]>,
    /// Some direct base is not among `bases`, so any method may override one of a library.
    pub has_unknown_base: bool,
    /// By the language: `final`, an enum without bodies, a record, a lambda, a final destructor.
    pub is_final: bool,
    /// Outside code cannot derive from it directly: it is `sealed`, or has no constructor within their reach.
    pub is_sealed: bool,
    /// Declared so. A C++ class is abstract by its methods, which the analysis works out.
    pub is_abstract: bool,
    /// A C++ template or a class inside one, standing for all its instances. Not a Java generic.
    pub is_template: bool,
    /// In a C++ anonymous namespace, so that the compiler itself knows all its uses.
    pub has_internal_linkage: bool,
    pub has_fields: bool,
    /// Those that it declares, virtual or not, and an implicit destructor that overrides a virtual one.
    pub methods: Vec<Method>,
    /// Inherited methods that override others only from this class on: `class B extends A implements I {}`.
    pub inherited_overrides: Vec<InheritedOverride>,
    /// What is in doubt about this very class, such as by its annotations. The names in them are only for display.
    pub doubts: Vec<Doubt>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ClassKind {
    #[default]
    Class,
    Interface,
    Enum,
    Record,
    Annotation,
    /// `new Shape() {...}`, or the body of an enum constant.
    Anonymous,
    /// A lambda or a method reference, with one method.
    Lambda,
    /// What `Doubled<Pump>` makes of a template whose base is its parameter. It has the template's places.
    Instance,
}

/// Which code the language lets name a class.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Visibility {
    /// Only its own file: private, local, or in a C++ source file that no other includes.
    File,
    /// Only the project: package-private, or in an anonymous namespace of a header.
    Project,
    /// Whoever is given the file.
    #[default]
    Visible,
    /// Marked for use from other binaries, wherever the file is.
    Exported,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Base {
    pub class: ClassId,
    /// All paths to it share one subobject: a C++ virtual base, and any base in Java.
    pub is_shared: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InheritedOverride {
    pub overrider: MethodId,
    pub overridden: MethodId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MethodId {
    pub class: ClassId,
    /// Into [`Class::methods`].
    pub index: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Method {
    /// As declared: `area`, `~Shape`, `operator()`. A constructor has its class's name.
    pub name: Name,
    pub kind: MethodKind,
    pub access: Access,
    /// Calls of it are dispatched, whether it says `virtual` or inherits that. Also true of a `final` one.
    pub is_virtual: bool,
    /// Pure, or without a body in Java.
    pub is_abstract: bool,
    pub is_final: bool,
    /// `cold` or `noreturn`, which GCC never bets on.
    pub is_cold: bool,
    /// Only some builds of its class have it. The others run what it overrides.
    pub is_optional: bool,
    /// It says `override` or `@Override`.
    pub claims_override: bool,
    /// What it overrides: at least the nearest method along each path of bases.
    pub overrides: SmallVec<[MethodId; 1]>,
    /// What is in doubt about this very method. Where it is unsure whether this overrides that, both get `OVERRIDE`
    /// and `CALL`: the other one by name, through the file's doubts or [`Subclasses::doubts`].
    pub doubts: Vec<Doubt>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum MethodKind {
    #[default]
    Ordinary,
    Constructor,
    Destructor,
    /// Called without its name being written, as is a conversion function.
    Operator,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    Private,
    Package,
    Protected,
    #[default]
    Public,
}

/// What may derive directly from a class.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Subclasses {
    /// Every class that has it among its `bases`, in a stable order. Others do no harm.
    pub candidates: Vec<ClassId>,
    /// Reasons why that list may not be whole (`EXTEND`), or why the method of some name may have more overriders
    /// among them than it seems (`OVERRIDE`), beyond the doubts that files have raised by name.
    pub doubts: Vec<RaisedDoubt>,
}

/// Identifies a field or a global. What `index` means is the front end's business.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct VariableId {
    pub file: File,
    pub index: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Variable {
    pub name: Name,
    pub owner: Option<ClassId>,
    pub access: Access,
    /// The class that it points to, through any smart pointer.
    pub declared: Option<ClassId>,
    /// Which code can store in it. A `final` field's writers are in its file, whoever can read it.
    pub writers: Visibility,
    /// Which code can name it, if it is a container whose every use is among the [`crate::Containers`] of a body that does.
    pub readers: Option<Visibility>,
    /// Every store in it is a [`crate::Store`] or a doubt of a body that names it. Not so for an injected field,
    /// or for one of an aggregate, which braces fill.
    pub is_traced: bool,
}

/// Where a class, a method or a variable is declared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Declaration {
    pub name: Location,
    /// From its first modifier to its end.
    pub whole: Location,
    /// False where a macro's body wrote it or the language implies it. No rule reports such a one.
    pub is_written: bool,
}

impl ClassId {
    pub fn semantics(self, db: &dyn Db) -> &'static dyn Semantics {
        db.front_end(self.language(db)).semantics
    }

    pub fn rewriter(self, db: &dyn Db) -> &'static dyn Rewriter {
        db.front_end(self.language(db)).rewriter
    }

    pub fn get(self, db: &dyn Db) -> &Class {
        self.semantics(db).class(db, self)
    }

    pub fn methods(self, db: &dyn Db) -> impl Iterator<Item = (MethodId, &Method)> + Clone {
        (0..).map(move |index| MethodId { class: self, index }).zip(&self.get(db).methods)
    }

    /// `None` for a library's class.
    pub fn declaration(self, db: &dyn Db) -> Option<Declaration> {
        if self.is_library(db) { None } else { self.semantics(db).class_declaration(db, self) }
    }

    pub fn is_library(self, db: &dyn Db) -> bool {
        self.file(db).is_none_or(|file| file.origin(db) == crate::Origin::Library)
    }
}

impl MethodId {
    pub fn get(self, db: &dyn Db) -> &Method {
        static GONE: std::sync::LazyLock<Method> = std::sync::LazyLock::new(Method::default);
        self.class.get(db).methods.get(self.index as usize).unwrap_or(&GONE)
    }

    /// `None` for a library's method.
    pub fn declaration(self, db: &dyn Db) -> Option<Declaration> {
        if self.class.is_library(db) { None } else { self.class.semantics(db).method_declaration(db, self) }
    }

    pub fn qualified_name(self, db: &dyn Db) -> String {
        let separator = self.class.language(db).rules().scope_separator;
        format!("{}{separator}{}", self.class.get(db).qualified_name, self.get(db).name)
    }
}
