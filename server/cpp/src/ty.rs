//! Types with their names resolved.

use devirt_cpp_syntax::ast::{Layer, Layers, TemplateParameter};
use devirt_model::{Db, File, Name};
use salsa::plumbing::{AsId, FromId};

use crate::item::ClassRef;

/// How deep the arguments of templates may nest. A deeper type is unknown.
const MAX_NESTING: u8 = 12;

/// Its layers hold no `Volatile`, and a `Pack` only where that could not be expanded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Ty {
    pub base: Base,
    pub layers: Layers,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Base {
    #[default]
    Unknown,
    /// What comes out of a library whose header is not there: the result of the function of this name, or with no name
    /// a member of one of its types.
    Foreign(Name),
    /// A parameter of the template in which it is used.
    Parameter(Name),
    /// What depends on such a parameter or has several meanings, by its last name.
    Dependent(Name),
    /// An alias of this name for another class in each `#if` branch, and those classes.
    Either(Name, Bindings),
    /// A name without a definition in sight, and its arguments.
    Opaque(Name, Bindings),
    /// The parameter at this position of a template whose arguments are being deduced.
    Slot(u32),
    Builtin(Name),
    Null,
    Enum(File, u32),
    Class(ClassRef),
    /// A class template without its own arguments.
    Template(ClassRef),
    /// A function or a lambda: the result, then the parameters.
    Function(Bindings),
    /// The member's type.
    MemberPointer(Bindings),
    Literal(Name),
    Pack(Bindings),
    /// A braced list, which has no type yet.
    Braces,
}

impl From<Base> for Ty {
    fn from(base: Base) -> Self {
        Self { base, layers: Layers::default() }
    }
}

impl From<ClassRef> for Ty {
    fn from(class: ClassRef) -> Self {
        Base::Class(class).into()
    }
}

impl Ty {
    /// References collapse, and `const` does nothing to a reference or a second time.
    #[must_use]
    pub fn with(self, layer: Layer) -> Self {
        use Layer::{Array, Const, Reference, RvalueReference, Volatile};
        match (self.layers.outermost(), layer) {
            (_, Volatile)
            | (Some(Const | Reference | RvalueReference | Array), Const)
            | (Some(Reference | RvalueReference), RvalueReference) => self,
            (Some(Reference | RvalueReference), Reference) => self.peeled().with(Reference),
            _ => Self { layers: self.layers.with(layer), ..self },
        }
    }

    #[must_use]
    pub fn with_all(self, layers: Layers) -> Self {
        layers.iter().fold(self, Self::with)
    }

    #[must_use]
    pub fn with_constness_of(self, other: Self) -> Self {
        if other.is_const() { self.with(Layer::Const) } else { self }
    }

    #[must_use]
    pub fn peeled(self) -> Self {
        Self { layers: self.layers.without_outermost(), ..self }
    }

    pub fn is(self, layer: Layer) -> bool {
        self.layers.outermost() == Some(layer)
    }

    pub fn is_reference(self) -> bool {
        self.is(Layer::Reference) || self.is(Layer::RvalueReference)
    }

    pub fn is_mutable_reference(self) -> bool {
        self.is(Layer::Reference) && !self.is_const()
    }

    /// Looks through a reference.
    pub fn is_const(self) -> bool {
        self.unreferenced().is(Layer::Const)
    }

    #[must_use]
    pub fn unreferenced(self) -> Self {
        if self.is_reference() { self.peeled() } else { self }
    }

    /// Without its reference and its own `const`.
    #[must_use]
    pub fn plain(self) -> Self {
        let referred = self.unreferenced();
        if referred.is(Layer::Const) { referred.peeled() } else { referred }
    }

    /// As `auto` or a parameter takes it.
    #[must_use]
    pub fn decayed(self) -> Self {
        let plain = self.plain();
        if plain.is(Layer::Array) { plain.peeled().with(Layer::Pointer) } else { plain }
    }

    /// Of a raw pointer or an array.
    pub fn pointee(self) -> Option<Self> {
        Some(self.decayed()).filter(|decayed| decayed.is(Layer::Pointer)).map(Self::peeled)
    }

    /// Its base, if nothing but a reference and `const` is around that.
    pub fn bare(self) -> Option<Base> {
        Some(self.base).filter(|_| self.plain().layers.outermost().is_none())
    }

    pub fn class(self) -> Option<ClassRef> {
        match self.bare()? {
            Base::Class(class) => Some(class),
            _ => None,
        }
    }

    /// The class of the objects that a variable of this type holds by value, in an array too.
    pub fn held_class(self) -> Option<ClassRef> {
        match self.base {
            Base::Class(class) if holds_by_value(self.layers) => Some(class),
            _ => None,
        }
    }

    /// It is not wholly known, so it may not be the type that it equals.
    pub fn has_unknown_part(self, db: &dyn Db) -> bool {
        self.base.is_nameless()
            || matches!(self.base, Base::Parameter(_) | Base::Dependent(_) | Base::Either(..) | Base::Slot(_))
            || self.inner().has_unknown_part(db)
    }

    /// The types that it is made of.
    pub fn inner(self) -> Bindings {
        match self.base {
            Base::Class(class) => class.bindings,
            Base::Opaque(_, list) | Base::Function(list) | Base::MemberPointer(list) | Base::Pack(list) => list,
            _ => Bindings::NONE,
        }
    }
}

pub fn holds_by_value(layers: Layers) -> bool {
    layers.iter().all(|layer| !matches!(layer, Layer::Pointer | Layer::Reference | Layer::RvalueReference))
}

impl Base {
    /// It may stand for any type at all.
    pub fn may_be_any_type(self) -> bool {
        self.is_nameless()
            || matches!(
                self,
                Self::Parameter(_) | Self::Dependent(_) | Self::Either(..) | Self::Opaque(..) | Self::Slot(_)
            )
    }

    /// Not even its name is known, so two such are not the same type.
    pub fn is_nameless(self) -> bool {
        matches!(self, Self::Unknown | Self::Foreign(_))
    }
}

#[salsa::interned(unsafe(no_lifetime), revisions = usize::MAX, debug)]
struct List {
    #[returns(deref)]
    entries: Box<[(Name, Ty)]>,
    #[returns(copy)]
    nesting: u8,
    #[returns(copy)]
    has_unknown_part: bool,
}

/// An interned list of types, each under the name of the template parameter that it stands for, if there is one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Bindings(Option<List>);

impl Bindings {
    pub const NONE: Self = Self(None);

    pub fn new(db: &dyn Db, entries: impl IntoIterator<Item = (Name, Ty)>) -> Self {
        let nesting_of = |ty: Ty| ty.inner().0.map_or(0, |list| list.nesting(db));
        let limited = |(name, ty)| (name, if nesting_of(ty) < MAX_NESTING { ty } else { Ty::default() });
        let entries: Box<[_]> = entries.into_iter().map(limited).collect();
        let nesting = entries.iter().map(|&(_, ty)| nesting_of(ty) + 1).max();
        let has_unknown_part = entries.iter().any(|(_, ty)| ty.has_unknown_part(db));
        Self(nesting.map(|nesting| List::new(db, entries, nesting, has_unknown_part)))
    }

    pub fn unnamed(db: &dyn Db, types: impl IntoIterator<Item = Ty>) -> Self {
        Self::new(db, types.into_iter().map(|ty| (Name::default(), ty)))
    }

    pub fn entries(self, db: &dyn Db) -> &[(Name, Ty)] {
        self.0.map_or(&[], |list| list.entries(db))
    }

    pub fn types(self, db: &dyn Db) -> impl Iterator<Item = Ty> {
        self.entries(db).iter().map(|&(_, ty)| ty)
    }

    pub fn get(self, db: &dyn Db, name: Name) -> Option<Ty> {
        self.entries(db).iter().rfind(|(each, _)| *each == name).map(|&(_, ty)| ty)
    }

    #[must_use]
    pub fn extended(self, db: &dyn Db, more: impl IntoIterator<Item = (Name, Ty)>) -> Self {
        Self::new(db, self.entries(db).iter().copied().chain(more))
    }

    /// Leaves out the last ones, if they are those of `parameters`.
    #[must_use]
    pub fn without(self, db: &dyn Db, parameters: &[TemplateParameter]) -> Self {
        if self == Self::NONE || parameters.is_empty() {
            return self;
        }
        let all = self.entries(db);
        let (kept, last) = all.split_at(all.len().saturating_sub(parameters.len()));
        let are_theirs = last.iter().map(|&(name, _)| name).eq(parameters.iter().map(|each| each.name));
        if are_theirs { Self::new(db, kept.iter().copied()) } else { self }
    }

    pub fn has_unknown_part(self, db: &dyn Db) -> bool {
        self.0.is_some_and(|list| list.has_unknown_part(db))
    }

    pub fn to_number(self) -> Option<u64> {
        self.0.map(|list| list.as_id().as_bits())
    }

    pub fn from_number(number: u64) -> Self {
        Self(Some(List::from_id(salsa::Id::from_bits(number))))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn layered() -> impl Strategy<Value = Ty> {
        let all = vec![Layer::Const, Layer::Volatile, Layer::Pointer, Layer::Reference, Layer::RvalueReference];
        proptest::collection::vec(proptest::sample::select(all), 0..8)
            .prop_map(|layers| layers.into_iter().fold(Ty::from(Base::Null), Ty::with))
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn references_collapse(ty in layered()) {
            prop_assert_eq!(ty.with(Layer::RvalueReference).with(Layer::Reference), ty.with(Layer::Reference));
            prop_assert!(!ty.with(Layer::Reference).unreferenced().is_reference());
        }

        #[test]
        fn decay_ignores_const_and_references(ty in layered()) {
            prop_assert_eq!(ty.with(Layer::Const).with(Layer::Reference).decayed(), ty.decayed());
        }
    }
}
