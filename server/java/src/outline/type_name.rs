//! A type as it is written.

use devirt_model::Name;

use crate::syntax::tree::{Kind, Node};
use crate::types::Primitive;
use crate::types::list::{Element, List, table};

/// How deeply type arguments, qualifiers and array dimensions may be nested. The JVM allows 255 dimensions.
pub const MAX_NESTING: usize = 255;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum TypeName {
    #[default]
    Unknown,
    Void,
    Primitive(Primitive),
    /// With its arguments. Those of a diamond are one `Unknown`.
    Simple(Name, List<TypeName>),
    /// The qualifier, which may be a package, is first in the list. The arguments follow.
    Member(Name, List<TypeName>),
    /// As a class file names it, `java/util/Map$Entry`, with the arguments as [`crate::types::Type::Class`] has them.
    Binary(Name, List<TypeName>),
    Array(List<TypeName>),
    Extends(List<TypeName>),
    Super(List<TypeName>),
}

impl Element for TypeName {
    table!(TypeName);
}

impl TypeName {
    pub fn of(node: Node) -> Self {
        Self::nested(node, 0)
    }

    /// The type among the children of a declaration, with the dimensions that follow the name in `declarator`.
    pub fn of_declaration(declaration: Node, declarator: Node) -> Self {
        declaration.types().next().map_or(Self::Unknown, Self::of).array(declarator.dimensions())
    }

    /// The type of a parameter, and the node that has its name as a child.
    pub fn of_parameter(parameter: Node) -> (Self, Node) {
        let declarator = parameter.child(Kind::Declarator).unwrap_or(parameter);
        let spread = usize::from(parameter.kind() == Kind::SpreadParameter);
        (Self::of_declaration(parameter, declarator).array(spread), declarator)
    }

    fn nested(node: Node, depth: usize) -> Self {
        let inner = |node: Option<Node>| node.map_or(Self::Unknown, |node| Self::nested(node, depth + 1));
        match node.kind() {
            _ if depth > MAX_NESTING => Self::Unknown,
            Kind::TypeIdentifier | Kind::Identifier => Self::Simple(node.name(), List::EMPTY),
            Kind::PrimitiveType => {
                let primitive = Primitive::ALL.iter().find(|(_, keyword, ..)| *keyword == node.text());
                primitive.map_or(Self::Void, |&(primitive, ..)| Self::Primitive(primitive))
            }
            Kind::GenericType => {
                let written: List<_> = node.inside(Kind::TypeArguments).map(|each| inner(Some(each))).collect();
                let arguments = if written.is_empty() { Self::Unknown.alone() } else { written };
                match inner(node.first()) {
                    Self::Simple(name, _) => Self::Simple(name, arguments),
                    Self::Member(name, parts) => Self::Member(name, parts.into_iter().chain(arguments).collect()),
                    _ => Self::Unknown,
                }
            }
            Kind::ArrayType => inner(node.first()).array(node.dimensions()),

            Kind::Wildcard => {
                let bound = node.types().map(|bound| inner(Some(bound))).collect();
                if node.child(Kind::Super).is_some() { Self::Super(bound) } else { Self::Extends(bound) }
            }
            // Also a dotted name that the grammar took for an expression.
            _ => match node.last().filter(|last| matches!(last.kind(), Kind::TypeIdentifier | Kind::Identifier)) {
                Some(last) if node.first() != Some(last) => Self::Member(last.name(), inner(node.first()).alone()),
                _ => Self::Unknown,
            },
        }
    }

    pub fn binary(name: &str) -> Self {
        Self::Binary(Name::new(name), List::EMPTY)
    }

    pub fn alone(self) -> List<Self> {
        List::new(&[self])
    }

    pub fn array(self, dimensions: usize) -> Self {
        (0..dimensions.min(MAX_NESTING)).fold(self, |element, _| Self::Array(element.alone()))
    }

    pub fn simple_name(self) -> Option<Name> {
        match self {
            Self::Simple(name, _) | Self::Member(name, _) => Some(name),
            Self::Binary(name, _) => name.rsplit(['/', '$']).next().map(Name::new),
            _ => None,
        }
    }

    /// Without arguments: `a.b.C`.
    pub fn dotted(self) -> String {
        match self {
            Self::Simple(name, _) => name.to_string(),
            Self::Member(name, parts) => format!("{}.{name}", parts[0].dotted()),
            Self::Binary(name, _) => name.replace(['/', '$'], "."),
            _ => String::new(),
        }
    }

    pub fn parts(self) -> List<Self> {
        match self {
            Self::Simple(_, parts) | Self::Member(_, parts) | Self::Binary(_, parts) => parts,
            Self::Array(parts) | Self::Extends(parts) | Self::Super(parts) => parts,
            Self::Unknown | Self::Void | Self::Primitive(_) => List::EMPTY,
        }
    }

    /// Visits every identifier in it.
    pub fn each_name(self, visit: &mut impl FnMut(Name)) {
        if let Self::Simple(name, _) | Self::Member(name, _) = self {
            visit(name);
        }
        self.parts().into_iter().for_each(|part| part.each_name(visit));
    }

    pub fn has_bounded_wildcard(self) -> bool {
        matches!(self, Self::Extends(bound) if !bound.is_empty())
            || self.parts().into_iter().any(Self::has_bounded_wildcard)
    }

    pub fn mentions(self, wanted: Name) -> bool {
        matches!(self, Self::Simple(name, _) | Self::Member(name, _) if name == wanted)
            || self.parts().into_iter().any(|part| part.mentions(wanted))
    }
}
