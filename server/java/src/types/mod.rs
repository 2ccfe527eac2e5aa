//! Resolved types, and what can be done with them without looking up a class.

pub mod list;

use devirt_model::{ClassId, Name};
use list::{Element, List, Summary, table};

/// A type with more parts than this is unknown. Each link of `a.pair(a).pair(a)...` can double them.
const MAX_WEIGHT: u32 = 400;

pub type Types = List<Type>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Type {
    /// It could be any type.
    #[default]
    Unknown,
    /// A class that was not found, by as much of its qualified name as is known.
    Missing(Name),
    Null,
    Void,
    Primitive(Primitive),
    /// Its own arguments come first, then those of the classes that it is an inner class of. A raw type has none.
    Class(ClassId, Types),
    /// Of the one type in the list.
    Array(Types),
    Variable(TypeVariable),
    /// A wildcard: `?` with an empty list.
    Extends(Types),
    Super(Types),
    /// What the wildcard at a position among a class's arguments is captured as.
    Captured(ClassId, Types, u8),
    Intersection(Types),
    /// An inference variable of the expression being typed.
    Inferred(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TypeVariable {
    pub class: ClassId,
    /// The method that declares it, or [`Self::OF_CLASS`].
    pub method: u16,
    pub index: u8,
}

impl TypeVariable {
    pub const OF_CLASS: u16 = u16::MAX;
}

/// In the order of numeric promotion.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Primitive {
    Boolean,
    Byte,
    Short,
    Char,
    Int,
    Long,
    Float,
    Double,
}

impl Primitive {
    /// Each with its keyword, its letter in class files and its box.
    pub const ALL: [(Self, &str, u8, &str); 8] = [
        (Self::Boolean, "boolean", b'Z', "Boolean"),
        (Self::Byte, "byte", b'B', "Byte"),
        (Self::Short, "short", b'S', "Short"),
        (Self::Char, "char", b'C', "Character"),
        (Self::Int, "int", b'I', "Integer"),
        (Self::Long, "long", b'J', "Long"),
        (Self::Float, "float", b'F', "Float"),
        (Self::Double, "double", b'D', "Double"),
    ];

    pub fn widens_to(self, other: Self) -> bool {
        self == other || self != Self::Boolean && other != Self::Char && self < other
    }
}

impl Type {
    pub const BOOLEAN: Self = Self::Primitive(Primitive::Boolean);
    pub const INT: Self = Self::Primitive(Primitive::Int);
    pub const ANY: Self = Self::Extends(List::EMPTY);

    const HAS_VARIABLE: u8 = 1;
    const HAS_INFERRED: u8 = 2;
    const HAS_UNKNOWN: u8 = 4;

    pub fn raw(class: ClassId) -> Self {
        Self::Class(class, List::EMPTY)
    }

    pub fn array(self) -> Self {
        Self::Array(self.alone())
    }

    pub fn alone(self) -> Types {
        List::new(&[self])
    }

    pub fn class(self) -> Option<ClassId> {
        if let Self::Class(class, _) = self { Some(class) } else { None }
    }

    pub fn arguments(self) -> Types {
        if let Self::Class(_, arguments) = self { arguments } else { List::EMPTY }
    }

    pub fn element(self) -> Option<Self> {
        if let Self::Array(element) = self { Some(element[0]) } else { None }
    }

    pub fn is_primitive(self) -> bool {
        matches!(self, Self::Primitive(_))
    }

    pub fn is_wildcard(self) -> bool {
        matches!(self, Self::Extends(_) | Self::Super(_))
    }

    pub fn is_unresolved(self) -> bool {
        matches!(self, Self::Unknown | Self::Missing(_))
    }

    pub fn has_variable(self) -> bool {
        self.summary().flags & Self::HAS_VARIABLE != 0
    }

    pub fn has_inferred(self) -> bool {
        self.summary().flags & Self::HAS_INFERRED != 0
    }

    pub fn has_unresolved(self) -> bool {
        self.summary().flags & Self::HAS_UNKNOWN != 0
    }

    pub fn parts(self) -> Types {
        match self {
            Self::Class(_, parts) | Self::Captured(_, parts, _) => parts,
            Self::Array(parts) | Self::Extends(parts) | Self::Super(parts) | Self::Intersection(parts) => parts,
            _ => List::EMPTY,
        }
    }

    pub fn map_parts(self, change: impl FnMut(Self) -> Self) -> Self {
        let parts = self.parts().map(change);
        match self {
            _ if parts.summary().weight > MAX_WEIGHT => Self::Unknown,
            Self::Class(class, _) => Self::Class(class, parts),
            Self::Captured(class, _, position) => Self::Captured(class, parts, position),
            Self::Array(_) => Self::Array(parts),
            // `? extends T` with `? extends Shape` for `T` is `? extends Shape`.
            Self::Extends(_) | Self::Super(_) => match (self, parts.first()) {
                (Self::Extends(_), Some(&inner @ Self::Extends(_))) => inner,
                (Self::Super(_), Some(&inner @ Self::Super(_))) => inner,
                (_, Some(inner)) if inner.is_wildcard() => Self::ANY,
                (Self::Super(_), _) => Self::Super(parts),
                _ => Self::Extends(parts),
            },
            Self::Intersection(_) => Self::Intersection(parts),
            _ => self,
        }
    }

    pub fn replace_variables(self, replacement: &impl Fn(TypeVariable) -> Option<Self>) -> Self {
        match self {
            Self::Variable(variable) => replacement(variable).unwrap_or(self),
            _ if self.has_variable() => self.map_parts(|part| part.replace_variables(replacement)),
            _ => self,
        }
    }

    pub fn substitute(self, parameters: &[Self], arguments: &[Self]) -> Self {
        self.replace_variables(&|variable| {
            arguments.get(parameters.iter().position(|&each| each == Self::Variable(variable))?).copied()
        })
    }
}

impl Element for Type {
    table!(Type);

    fn summary(&self) -> Summary {
        let flags = match self {
            Self::Variable(_) => Self::HAS_VARIABLE,
            Self::Inferred(_) => Self::HAS_INFERRED,
            Self::Unknown | Self::Missing(_) => Self::HAS_UNKNOWN,
            _ => return self.parts().summary(),
        };
        Summary { flags, weight: 0 }
    }
}
