//! What a file declares, in every `#if` branch, free of positions: the spans of an expression in here are all empty.
//!
//! Each list is in the order of the source.

use devirt_model::{Access, Cause, Name};

use super::{Path, Type};

pub type NamespaceIndex = u32;
pub type ClassIndex = u32;
pub type FunctionIndex = u32;
pub type VariableIndex = u32;
pub type BodyIndex = u32;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Outline {
    pub namespaces: Vec<Namespace>,
    /// Definitions, the local ones too. `class Shape;` is in `forward_classes`.
    pub classes: Vec<Class>,
    pub forward_classes: Vec<ForwardClass>,
    pub enums: Vec<Enum>,
    /// Declarations and definitions alike.
    pub functions: Vec<Function>,
    /// Fields and globals.
    pub variables: Vec<Variable>,
    pub aliases: Vec<Alias>,
    pub usings: Vec<Using>,
    /// `template class Doubled<Pump>;`
    pub instantiations: Vec<(Scope, Path)>,
    /// Indexed like `Reading::bodies`. A local class's methods have their own, which the outer body leaves out.
    pub bodies: Vec<BodyOwner>,
    /// Sorted, and those of the bodies too. They bear on how any file is typed, so they must outlast a keystroke.
    pub mutable_casts: Vec<MutableCast>,
}

/// A name in the type of a cast that may give mutable access to a pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct MutableCast {
    pub name: Name,
    /// The type is just `Name&`.
    pub is_plain: bool,
}

/// Where a declaration is written. `extern "C" {}` and `export {}` are no scopes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Scope {
    #[default]
    Global,
    Namespace(NamespaceIndex),
    Class(ClassIndex),
    /// Anywhere in a body that holds a class. The outline has that body's classes, aliases and usings.
    Body(BodyIndex),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BodyOwner {
    /// With a constructor's member initializers.
    Function(FunctionIndex),
    /// Its initializer. One that holds no identifier need not be a body.
    Variable(VariableIndex),
    /// Any other code, such as a default argument that holds an identifier.
    Other(Scope),
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u32 {
        const VIRTUAL = 1;
        const OVERRIDE = 1 << 1;
        const FINAL = 1 << 2;
        const PURE = 1 << 3;
        const STATIC = 1 << 4;
        /// Also `constexpr` and `consteval`.
        const INLINE = 1 << 5;
        const EXTERN = 1 << 6;
        /// A function declared or defined as a friend. Its scope is the class.
        const FRIEND = 1 << 7;
        const EXPLICIT = 1 << 8;
        const DEFAULTED = 1 << 9;
        const DELETED = 1 << 10;
        /// These four qualify a method's `this`.
        const CONST = 1 << 11;
        const VOLATILE = 1 << 12;
        const LVALUE = 1 << 13;
        const RVALUE = 1 << 14;
        /// Ends with C's `...`.
        const VARIADIC = 1 << 15;
        /// `cold` or `noreturn`.
        const COLD = 1 << 16;
        /// `export`, `dllexport`, `dllimport`, default visibility, or an unknown macro in a class's head.
        const EXPORTED = 1 << 17;
        /// Under an `#if` that is no include guard.
        const CONDITIONAL = 1 << 18;
        /// In a branch that an ordinary build on Linux most likely skips.
        const UNLIKELY = 1 << 19;
        /// `Timer timer(start);` outside a body is listed both as a function and as a variable, each with this flag.
        const AMBIGUOUS = 1 << 20;
        const UNION = 1 << 21;
        /// `enum class`, whose enumerators are only inside it.
        const SCOPED = 1 << 22;
        /// A class with a `friend` of any kind.
        const HAS_FRIENDS = 1 << 23;
        /// Some of a class's members were not understood.
        const INCOMPLETE = 1 << 24;
        /// In `extern "C"`.
        const C_LINKAGE = 1 << 25;
        /// A variable with an initializer, whether or not that is a body.
        const INITIALIZED = 1 << 26;
        const MUTABLE = 1 << 27;
        /// A slot, a signal or a `Q_INVOKABLE`. The file has a doubt about its name.
        const REFLECTED = 1 << 28;
        /// A method under an `#if` that its class is not under.
        const OPTIONAL = 1 << 29;
        /// `enum Kind : long`
        const TYPED = 1 << 30;
        /// A definition that the linker may replace.
        const WEAK = 1 << 31;
    }
}

/// `namespace a::b {}` is two.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Namespace {
    pub scope: Scope,
    /// Empty for an anonymous one.
    pub name: Name,
    pub is_inline: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Class {
    pub scope: Scope,
    /// Qualified in `class Db::Impl {}`, with arguments in a specialization, and empty where it has no name.
    pub path: Path,
    pub template: Template,
    pub bases: Box<[BaseClause]>,
    pub access: Access,
    /// An unnamed class that declares no variable, such as an anonymous union, gives its members to its scope.
    pub flags: Flags,
    /// Why it may have any other members: a macro that nothing defines, or an `#include` that was not found.
    pub unread_members: Option<Cause>,
    /// The outermost qualifier of each friend class that has one: `vendor` for `friend class vendor::Access;`.
    pub friend_scopes: Vec<Name>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BaseClause {
    pub class: Type,
    pub access: Access,
    pub is_virtual: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ForwardClass {
    pub scope: Scope,
    pub name: Name,
    /// It may hold the default arguments.
    pub template: Template,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Enum {
    pub scope: Scope,
    /// Empty where it has none.
    pub name: Name,
    pub enumerators: Box<[Name]>,
    pub flags: Flags,
}

/// The parameters of all the `template <...>` before a declaration, outermost first. `template <>` has an empty list.
pub type Template = Option<Box<[TemplateParameter]>>;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct TemplateParameter {
    pub name: Name,
    /// As in `int N`.
    pub is_value: bool,
    pub is_pack: bool,
    pub default: Option<Type>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Function {
    pub scope: Scope,
    /// Qualified where it is defined out of line.
    pub path: Path,
    pub template: Template,
    /// The trailing one where there is one, and a conversion function's type. `None` for a constructor or destructor.
    pub result: Option<Type>,
    /// `(void)` has none.
    pub parameters: Box<[Parameter]>,
    pub access: Access,
    pub flags: Flags,
    pub body: Option<BodyIndex>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Parameter {
    /// Empty where it has none.
    pub name: Name,
    pub declared: Type,
    pub has_default: bool,
    /// `this Shape& self`
    pub is_object: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Variable {
    pub scope: Scope,
    /// Qualified where a static member is defined.
    pub path: Path,
    pub template: Template,
    pub declared: Type,
    pub access: Access,
    pub flags: Flags,
    pub initializer: Option<BodyIndex>,
}

/// A `typedef`, a `using X = ...`, a `namespace x = ...`, or a concept, whose target is unknown.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Alias {
    pub scope: Scope,
    pub name: Name,
    pub template: Template,
    pub target: Type,
    pub flags: Flags,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Using {
    pub scope: Scope,
    pub path: Path,
    /// `using namespace` or `using enum`.
    pub is_directive: bool,
}

impl Outline {
    pub(crate) fn shrink_to_fit(&mut self) {
        self.namespaces.shrink_to_fit();
        self.classes.shrink_to_fit();
        self.forward_classes.shrink_to_fit();
        self.enums.shrink_to_fit();
        self.functions.shrink_to_fit();
        self.variables.shrink_to_fit();
        self.aliases.shrink_to_fit();
        self.usings.shrink_to_fit();
        self.bodies.shrink_to_fit();
    }
}
