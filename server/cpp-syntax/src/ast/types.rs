//! Names and types as they are written.

use devirt_model::Name;

use super::{ClassIndex, Expression};

/// `a::b<int>::c` is `c` with the qualifier `a::b<int>`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Path {
    /// Also `~Shape`, `operator()`, `operator new[]`. A conversion function is `operator ` and its type's last word.
    pub name: Name,
    /// `None` for a bare name.
    pub detail: Option<Box<PathDetail>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PathDetail {
    pub qualifier: Qualifier,
    /// What parses as a type is one, so the constant `N` is a [`TypeBase::Named`].
    pub arguments: Option<Box<[Type]>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Qualifier {
    None,
    /// A leading `::`.
    Global,
    Path(Path),
    Decltype(Box<Expression>),
}

/// The default is a type that was not understood. `typename`, `struct` and the like are dropped.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Type {
    pub base: TypeBase,
    pub layers: Layers,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum TypeBase {
    #[default]
    Unknown,
    /// Made of keywords, in one spelling for each: `void`, `unsigned int`, `long long`, `long double`.
    /// `size_t` and `uint8_t` are [`Self::Named`].
    Builtin(Name),
    Named(Path),
    /// A class that is defined on the spot: `struct { int x; } point;`.
    Defined(ClassIndex),
    /// Also `Concept auto`. `decltype(auto)` may be a reference, so it is read as `auto&&`.
    Auto,
    Decltype(Box<Expression>),
    /// A pointer to function is this under [`Layer::Pointer`].
    Function(Box<FunctionType>),
    /// `int (Door::*)()`: the class, then the member's type.
    MemberPointer(Box<(Path, Type)>),
    /// A template's argument that is a literal, by its text: `0`, `true`.
    Literal(Name),
    /// A template's argument that is any other expression, by the identifiers in it.
    Computed(Box<[Name]>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FunctionType {
    pub result: Type,
    pub parameters: Box<[Type]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layer {
    Const = 1,
    Volatile,
    Pointer,
    Reference,
    RvalueReference,
    Array,
    /// `...`, always outermost.
    Pack,
}

/// What is wrapped around a type, from the inside out: `const char* const&` is `Const, Pointer, Const, Reference`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Layers(u32);

impl Layers {
    const BITS: u32 = 3;
    const ALL: [Layer; 7] = [
        Layer::Const,
        Layer::Volatile,
        Layer::Pointer,
        Layer::Reference,
        Layer::RvalueReference,
        Layer::Array,
        Layer::Pack,
    ];

    /// Adds an outermost layer. Past ten, the innermost is lost.
    #[must_use]
    #[inline]
    pub fn with(self, layer: Layer) -> Self {
        Self((self.0 << Self::BITS | layer as u32) & (u32::MAX >> 2))
    }

    #[inline]
    pub fn outermost(self) -> Option<Layer> {
        Self::ALL.get((self.0 as usize & 7).wrapping_sub(1)).copied()
    }

    #[must_use]
    #[inline]
    pub fn without_outermost(self) -> Self {
        Self(self.0 >> Self::BITS)
    }

    /// From the inside out.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = Layer> {
        let count = (u32::BITS - self.0.leading_zeros()).div_ceil(Self::BITS);
        (0..count).rev().filter_map(move |depth| Self(self.0 >> (depth * Self::BITS)).outermost())
    }
}

impl Type {
    /// Adds an outermost layer.
    #[must_use]
    #[inline]
    pub fn with(self, layer: Layer) -> Self {
        Self { layers: self.layers.with(layer), ..self }
    }
}

impl Path {
    pub fn bare(name: Name) -> Self {
        Self { name, detail: None }
    }

    #[inline]
    pub fn qualifier(&self) -> &Qualifier {
        self.detail.as_ref().map_or(&Qualifier::None, |detail| &detail.qualifier)
    }

    #[inline]
    pub fn arguments(&self) -> Option<&[Type]> {
        self.detail.as_ref()?.arguments.as_deref()
    }
}
