//! What a declaration starts with: its type, its keywords and attributes, and macros that nothing defines.

use std::ops::Range;

use devirt_model::{Name, name};

use super::{Angles, Parser};
use crate::ast::{Flags, Layer, Type, TypeBase};
use crate::token::{Kind, looks_like_macro};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum DeclarationContext<'n> {
    /// In a namespace, or in the class of this name.
    Outline(&'n str),
    Body,
    Parameter,
    /// A type alone, which declares no name.
    Type,
}

#[derive(Default)]
pub(crate) struct Specifiers {
    pub flags: Flags,
    pub is_typedef: bool,
    /// `None` before a constructor, a destructor or a conversion function.
    pub base: Option<TypeBase>,
    /// The tokens of `base`.
    pub base_tokens: Range<usize>,
    pub virtual_keyword: Option<usize>,
    /// A word was passed over that can only be a macro.
    pub has_unknown_macro: bool,
    is_const: bool,
    is_volatile: bool,
    /// `decltype(auto)`
    is_forwarding: bool,
    keywords: Keywords,
}

/// The keywords of a built-in type.
#[derive(Clone, Copy, Default)]
struct Keywords {
    is_used: bool,
    is_unsigned: bool,
    is_signed: bool,
    long_count: u8,
    other: Option<usize>,
}

impl Specifiers {
    pub fn to_type(&self) -> Type {
        self.around(self.base.clone().unwrap_or_default())
    }

    /// Saves a copy where only one declarator follows.
    pub fn take_type(&mut self) -> Type {
        let base = self.base.as_mut().map(std::mem::take).unwrap_or_default();
        self.around(base)
    }

    fn around(&self, base: TypeBase) -> Type {
        let plain = Type { base, ..Type::default() };
        if self.is_forwarding {
            return plain.with(Layer::RvalueReference);
        }
        let qualified = if self.is_const { plain.with(Layer::Const) } else { plain };
        if self.is_volatile { qualified.with(Layer::Volatile) } else { qualified }
    }
}

impl Parser<'_, '_> {
    /// Stops at the declarator, or at the definition of a class or an enum, after which it can be called again.
    pub fn specifiers(&mut self, found: &mut Specifiers, place: DeclarationContext) -> Option<()> {
        loop {
            let start = self.at;
            match self.kind() {
                Kind::Const => found.is_const = true,
                Kind::Volatile => found.is_volatile = true,
                Kind::Static => found.flags |= Flags::STATIC,
                Kind::Inline => found.flags |= Flags::INLINE,
                Kind::Friend => found.flags |= Flags::FRIEND,
                Kind::Typedef => found.is_typedef = true,
                Kind::Virtual => (found.flags, found.virtual_keyword) = (found.flags | Flags::VIRTUAL, Some(start)),
                Kind::Explicit => {
                    found.flags |= Flags::EXPLICIT;
                    self.at += 1;
                    self.skip_parentheses();
                    continue;
                }
                Kind::Extern => {
                    found.flags |= Flags::EXTERN;
                    if self.next_kind() == Kind::String {
                        self.at += 1;
                        found.flags.set(Flags::C_LINKAGE, self.text() == "\"C\"");
                    }
                }
                Kind::Ignored if self.text() == "mutable" => found.flags |= Flags::MUTABLE,
                Kind::Ignored | Kind::Typename => {}
                Kind::This if place == DeclarationContext::Parameter => {}
                Kind::Attribute | Kind::OpenBracket if self.is_attribute(start) => {
                    found.flags |= self.attributes();
                    continue;
                }
                Kind::Builtin if found.keywords.is_used || found.base.is_none() => self.builtin_keyword(found),
                Kind::Auto => (found.base, found.base_tokens) = (Some(TypeBase::Auto), start..start + 1),
                Kind::LocalClass => found.base = Some(TypeBase::Defined(self.text().parse().ok()?)),
                _ if found.base.is_some() => return Some(()),
                Kind::Class | Kind::Enum if self.definition_start(start).is_some() => return Some(()),
                Kind::Class | Kind::Enum => {}
                Kind::Decltype if self.kind_at(self.after(start + 1)) != Kind::Scope => {
                    found.is_forwarding = self.kind_at(start + 2) == Kind::Auto;
                    let operand = self.decltype_operand()?;
                    found.base = Some(if found.is_forwarding { TypeBase::Auto } else { TypeBase::Decltype(operand) });
                    found.base_tokens = start..self.at;
                    continue;
                }
                Kind::Identifier if place != DeclarationContext::Type && self.is_annotation(start, place) => {
                    found.has_unknown_macro = true
                }
                Kind::Identifier | Kind::Scope | Kind::Decltype => {
                    if !found.is_typedef
                        && matches!(place, DeclarationContext::Outline(class) if self.is_typeless_function(start, class))
                    {
                        return Some(());
                    }
                    found.base = Some(TypeBase::Named(self.path(Angles::InType)?.0));
                    if matches!(place, DeclarationContext::Outline(_) | DeclarationContext::Parameter)
                        && self.is_call_that_gives_type(start)
                    {
                        found.base = Some(TypeBase::Unknown);
                        self.skip();
                    }
                    found.base_tokens = start..self.at;
                    continue;
                }
                _ => return Some(()),
            }
            self.at += 1;
        }
    }

    /// `STACK_OF(X509)* chain`
    fn is_call_that_gives_type(&self, name: usize) -> bool {
        let next = self.after(name + 1);
        self.at == name + 1
            && self.kind() == Kind::OpenParen
            && !self.is_grouping(name + 1)
            && matches!(self.kind_at(next), Kind::Identifier | Kind::Star)
            && !self.starts_line_at(next)
    }

    fn builtin_keyword(&mut self, found: &mut Specifiers) {
        let keywords = &mut found.keywords;
        found.base_tokens = if keywords.is_used { found.base_tokens.start } else { self.at }..self.at + 1;
        keywords.is_used = true;
        match self.text() {
            "unsigned" => keywords.is_unsigned = true,
            "signed" | "__signed__" => keywords.is_signed = true,
            "long" => keywords.long_count = keywords.long_count.saturating_add(1),
            "__int64" => keywords.long_count = 2,
            "int" => {}
            _ => keywords.other = Some(self.at),
        }
        let other = keywords.other.map_or("int", |at| self.tokens[at].text);
        let name = match (other, keywords.long_count, keywords.is_unsigned) {
            ("int", 0, false) => name!("int"),
            ("int", 0, true) => name!("unsigned int"),
            ("int", 1, false) => name!("long"),
            ("int", 1, true) => name!("unsigned long"),
            ("int", _, false) => name!("long long"),
            ("int", _, true) => name!("unsigned long long"),
            ("char", _, false) if !keywords.is_signed => name!("char"),
            ("void", ..) => name!("void"),
            ("bool", ..) => name!("bool"),
            ("double", 1.., _) => name!("long double"),
            ("char", _, false) => name!("signed char"),
            (other, _, true) => Name::new(&["unsigned ", other].concat()),
            (other, _, false) => Name::new(other),
        };
        found.base = Some(TypeBase::Builtin(name));
    }

    pub fn is_attribute(&self, at: usize) -> bool {
        match (self.kind_at(at), self.kind_at(at + 1)) {
            (Kind::OpenBracket, Kind::OpenBracket) => self.after(at + 1) + 1 == self.after(at),
            (kind, _) => kind == Kind::Attribute,
        }
    }

    /// Passes over any attributes, and gives what they say that matters.
    pub fn attributes(&mut self) -> Flags {
        let mut flags = Flags::empty();
        while self.is_attribute(self.at) {
            let start = self.at;
            if self.eat(Kind::Attribute) {
                self.skip_parentheses()
            } else {
                self.skip()
            }
            for token in &self.tokens[start..self.at] {
                match token.text.trim_matches('_') {
                    "devirt_reflected" => flags |= Flags::REFLECTED,
                    "weak" => flags |= Flags::WEAK,
                    "cold" | "noreturn" => flags |= Flags::COLD,
                    "dllexport" | "dllimport" | "\"default\"" => flags |= Flags::EXPORTED,
                    _ => {}
                }
            }
        }
        flags
    }

    /// Whether the identifier at `at` stands where no type can, as in `API void f()` or `API Shape* make()`.
    fn is_annotation(&self, at: usize, place: DeclarationContext) -> bool {
        let class = if let DeclarationContext::Outline(class) = place { class } else { "" };
        let is_macro = || looks_like_macro(self.tokens[at].text);
        let mut next = at + 1;
        while matches!(self.kind_at(next), Kind::Const | Kind::Volatile | Kind::Attribute)
            && (is_macro() || self.kind_at(next + 1) == Kind::Builtin)
        {
            next = if self.kind_at(next) == Kind::Attribute { self.after(next + 1) } else { next + 1 };
        }
        match self.kind_at(next) {
            Kind::Identifier
            | Kind::Builtin
            | Kind::Auto
            | Kind::Class
            | Kind::Enum
            | Kind::Typename
            | Kind::Decltype => {}
            Kind::Virtual
            | Kind::Static
            | Kind::Inline
            | Kind::Explicit
            | Kind::Extern
            | Kind::Friend
            | Kind::Typedef => return is_macro(),
            Kind::Tilde => return place != DeclarationContext::Body,
            // `API operator bool()`, but `T operator+(T)`.
            Kind::Operator => return matches!(self.kind_at(next + 1), Kind::Builtin | Kind::Const | Kind::Identifier),
            _ => return false,
        }
        if self.kind_at(next) != Kind::Identifier {
            return self.kind_at(next).is_word() && (is_macro() || place != DeclarationContext::Body);
        }
        if place == DeclarationContext::Body && !is_macro() {
            return false;
        }
        let Some((end, last)) = self.path_end(next) else { return false };
        match self.kind_at(end) {
            _ if self.kind_at(last) == Kind::Operator => is_macro() && self.kind_at(end) == Kind::Builtin,
            // `Status Shape::draw()`, but `API Shape::Shape()`.
            Kind::OpenParen if last > next && self.kind_at(last) == Kind::Identifier => {
                self.tokens[next..last].iter().any(|part| part.text == self.tokens[last].text) && is_macro()
            }
            Kind::Star | Kind::Ampersand | Kind::And | Kind::Const | Kind::Operator | Kind::Tilde => true,
            // `DB db GUARDED_BY(mutex);`, but `API Status WINAPI open();`.
            Kind::Identifier if looks_like_macro(self.text_at(end)) && !looks_like_macro(self.text_at(last)) => {
                is_macro() && matches!(self.kind_at(end + 1), Kind::Identifier | Kind::Scope)
            }
            Kind::Identifier => is_macro() || !self.starts_line_at(end),
            kind if kind.is_word() => is_macro() && !matches!(kind, Kind::Attribute | Kind::Asm),
            _ => matches!(place, DeclarationContext::Outline(_)) && self.is_typeless_function(next, class),
        }
    }

    /// Whether a constructor, a destructor or a conversion function is named at `at`.
    pub fn is_typeless_function(&self, at: usize, class: &str) -> bool {
        if self.tokens[at].text != class
            && !matches!(self.kind_at(at + 1), Kind::Scope | Kind::Less)
            && self.kind_at(at) != Kind::Scope
        {
            return false;
        }
        let Some((end, last)) = self.path_end(at) else { return false };
        if self.kind_at(last) != Kind::Identifier {
            return true;
        }
        // `Shape (*make)()` declares a pointer.
        let has_parameters = self.kind_at(end) == Kind::OpenParen && !self.is_grouping(end);
        has_parameters && (last > at + 1 || self.tokens[last].text == class)
    }

    /// The `{` or `:` in the head of the class or enum whose keyword is at `key`, if it is defined there.
    pub fn definition_start(&self, key: usize) -> Option<usize> {
        let mut at = key + 1 + usize::from(self.kind_at(key) == Kind::Enum && self.kind_at(key + 1) == Kind::Class);
        let mut name_count = 0;
        loop {
            let text = self.text_at(at);
            at = match self.kind_at(at) {
                Kind::Colon if name_count <= 1 || self.kind_at(key) == Kind::Class => return Some(at),
                // `struct stat status{};` declares a variable.
                Kind::OpenBrace => return (name_count <= 1 || self.is_block(at)).then_some(at),
                Kind::Attribute => self.after(at + 1),
                Kind::OpenBracket if self.is_attribute(at) => self.after(at),
                Kind::Identifier
                    if self.kind_at(at + 1) == Kind::OpenParen && looks_like_macro(text) && name_count == 0 =>
                {
                    self.after(at + 1)
                }
                Kind::Identifier | Kind::Scope => {
                    let end = self.path_end(at)?.0;
                    name_count +=
                        usize::from(end > at + 1 || !(looks_like_macro(text) || matches!(text, "final" | "sealed")));
                    end
                }
                _ => return None,
            };
        }
    }

    #[inline]
    pub fn defines_class(&self, at: usize) -> bool {
        self.tokens[at].kind == Kind::Class
            && (at == 0 || self.tokens[at - 1].kind != Kind::Enum)
            && self.definition_start(at).is_some()
    }

    /// A type that declares no name.
    pub fn type_alone(&mut self) -> Option<Type> {
        self.deeper(|parser| {
            let mut specifiers = Specifiers::default();
            parser.specifiers(&mut specifiers, DeclarationContext::Type)?;
            specifiers.base.as_ref()?;
            Some(parser.declarator(specifiers.take_type(), DeclarationContext::Type)?.into_type())
        })
    }

    pub fn whole_type(&mut self) -> Option<Type> {
        self.type_alone().filter(|_| self.is_done())
    }

    /// A type up to its last `*` or `&`, as after `new` or `operator`.
    pub(super) fn pointer_type(&mut self) -> Option<Type> {
        let mut specifiers = Specifiers::default();
        self.deeper(|parser| parser.specifiers(&mut specifiers, DeclarationContext::Type))?;
        specifiers.base.as_ref()?;
        let mut found = specifiers.take_type();
        while let Some(layer) = layer_of(self.kind()) {
            found = found.with(layer);
            self.at += 1;
        }
        Some(found)
    }
}

pub(super) fn layer_of(kind: Kind) -> Option<Layer> {
    match kind {
        // `^` is that of an Apple block.
        Kind::Star | Kind::Caret => Some(Layer::Pointer),
        Kind::Ampersand => Some(Layer::Reference),
        Kind::And => Some(Layer::RvalueReference),
        Kind::Const => Some(Layer::Const),
        Kind::Volatile => Some(Layer::Volatile),
        _ => None,
    }
}
