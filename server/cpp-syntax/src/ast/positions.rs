//! Where an outline's declarations are in the file. Each list is indexed like the outline's.

use devirt_model::{Name, Span};

/// `Pump` in `Doubled<ns::Pump>`, anywhere in a file. Both names are by their last part.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TemplateArgument {
    pub template: Name,
    pub argument: Name,
    pub offset: u32,
}

/// A name at a place where an object may take on a type that the compiler does not check.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Conversion {
    pub kind: ConversionKind,
    pub name: Name,
    pub offset: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ConversionKind {
    /// The name is in the type of a cast, or is the result of a function's type.
    Cast,
    /// The same, and the type is just `Name*` or `Name&`.
    PlainCast,
    /// The name is in the type of a cast that may give mutable access to a pointer: `const_cast<Shape*&>`, `(T&)`.
    MutableCast,
    /// An address is cast, which may be that of a pointer to function. The name is empty.
    CastOfAddress,
    /// `Name* variable = callee(`
    ResultOf(Name),
    /// `Name::` leads a call, a value or the type of a variable.
    QualifiedUse,
    /// `Name(function(`
    FunctionalCast,
    /// `new (place) Name`
    Placement,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Positions {
    pub classes: Vec<ClassPosition>,
    pub functions: Vec<FunctionPosition>,
    pub variables: Vec<VariablePosition>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Position {
    /// The last part of the name. One that a macro's body wrote or pasted is at the macro's use.
    pub name: Span,
    /// From `template`, the first attribute or the first specifier, to the `;` or a function's closing brace.
    pub whole: Span,
    /// False where a macro made the declaration, even from a name that it was given. Also where only some builds
    /// say `final`.
    pub is_written: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ClassPosition {
    pub position: Position,
    /// Where ` final` would go: past the name and its arguments. `None` in a macro's use.
    pub final_offset: Option<u32>,
}

/// A keyword that a macro wrote has no span here, though the function has its flag.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FunctionPosition {
    pub position: Position,
    pub virtual_keyword: Option<Span>,
    pub override_keyword: Option<Span>,
    /// Where ` final` would go: past the parameters, the qualifiers, `noexcept` and a trailing return type.
    pub final_offset: Option<u32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct VariablePosition {
    pub position: Position,
    /// Its type's specifier, without `const`, `*` or `&`. `None` where it is shared, as in `Shape *a, *b;`.
    pub type_span: Option<Span>,
}

impl Positions {
    pub(crate) fn shrink_to_fit(&mut self) {
        self.classes.shrink_to_fit();
        self.functions.shrink_to_fit();
        self.variables.shrink_to_fit();
    }
}
