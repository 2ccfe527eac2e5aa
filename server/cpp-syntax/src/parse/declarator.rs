//! Declarators: the name, and what `*`, `&`, `[]` and parameter lists make of the type.

use smallvec::SmallVec;

use super::grammar::{self, Symbol};
use super::specifiers::layer_of;
use super::{Angles, DeclarationContext, Parser, Specifiers};
use crate::ast::{Flags, FunctionType, Layer, Parameter, Path, TemplateParameter, Type, TypeBase};
use crate::limits::MAX_NESTING;
use crate::token::{Kind, looks_like_macro};

pub(crate) struct Declarator {
    /// With the token of its last part.
    pub name: Option<(Path, usize)>,
    /// The result, where it declares a function.
    pub declared: Type,
    pub signature: Option<Signature>,
}

#[derive(Default)]
pub(crate) struct Signature {
    pub parameters: Box<[Parameter]>,
    pub flags: Flags,
    /// Its `(`.
    pub open: usize,
    pub(super) trailing_result: Option<Type>,
}

enum Part {
    Name,
    Parenthesis,
    /// With the qualifiers behind it.
    Pointer(SmallVec<[Layer; 8]>),
    MemberPointer(Path),
    Array,
    Parameters(Signature),
}

#[derive(Default)]
struct Parts {
    shape: SmallVec<[Symbol; 8]>,
    parts: SmallVec<[Part; 4]>,
    name: Option<(Path, usize)>,
    is_pack: bool,
}

impl Parts {
    fn push(&mut self, symbol: Symbol, part: Part) {
        self.shape.push(symbol);
        self.parts.push(part);
    }
}

impl Declarator {
    pub fn into_type(self) -> Type {
        match self.signature {
            Some(signature) => function_type(self.declared, signature),
            None => self.declared,
        }
    }
}

fn function_type(result: Type, signature: Signature) -> Type {
    let parameters = signature.parameters.into_iter().map(|parameter| parameter.declared).collect();
    Type { base: TypeBase::Function(Box::new(FunctionType { result, parameters })), ..Type::default() }
}

impl Parser<'_, '_> {
    /// Stops before a `(` that holds an initializer.
    pub fn declarator(&mut self, base: Type, place: DeclarationContext) -> Option<Declarator> {
        if self.is_done() {
            return Some(Declarator { name: None, declared: base, signature: None });
        }
        let mut parts = Parts::default();
        self.declarator_parts(&mut parts, place)?;
        let mut found = Declarator { name: parts.name, declared: base, signature: None };
        if parts.shape.len() > 1 {
            // What binds last to the name applies first to the type.
            for &index in grammar::parse_declarator(&parts.shape)?.iter().rev() {
                found = apply(found, std::mem::replace(&mut parts.parts[index as usize], Part::Name));
            }
        }
        if parts.is_pack {
            found.declared = found.declared.with(Layer::Pack);
        }
        Some(found)
    }

    fn declarator_parts(&mut self, parts: &mut Parts, place: DeclarationContext) -> Option<()> {
        self.pointer_parts(parts, place)?;
        parts.is_pack |= self.eat(Kind::Ellipsis);
        let is_grouped = self.kind() == Kind::OpenParen && self.is_grouping(self.at)
            || (self.is_parenthesized_name(self.at) && self.may_have_parenthesized_name(place));
        if is_grouped {
            parts.push(Symbol::Open, Part::Parenthesis);
            self.deeper(|parser| {
                parser.inside(|parser| parser.declarator_parts(parts, place).filter(|()| parser.is_done()))
            })?;
            parts.push(Symbol::Close, Part::Parenthesis);
        } else {
            if place != DeclarationContext::Type
                && matches!(self.kind(), Kind::Identifier | Kind::Scope | Kind::Tilde | Kind::Operator)
            {
                parts.name = Some(self.path(Angles::InType)?);
            }
            parts.push(Symbol::Operand, Part::Name);
        }
        while parts.shape.len() < MAX_NESTING {
            match self.kind() {
                Kind::Attribute | Kind::OpenBracket if self.is_attribute(self.at) => _ = self.attributes(),
                Kind::OpenBracket if parts.name.is_some() || place != DeclarationContext::Body => {
                    self.skip();
                    parts.push(Symbol::Array, Part::Array);
                }
                Kind::OpenParen if parts.shape.last() == Some(&Symbol::Parameters) => return Some(()),
                Kind::OpenParen
                    if place != DeclarationContext::Body || is_grouped || self.holds_parameters(self.at) =>
                {
                    let Some(signature) = self.attempt(|parser| parser.signature(place)) else { return Some(()) };
                    parts.push(Symbol::Parameters, Part::Parameters(signature));
                }
                _ => return Some(()),
            }
        }
        None
    }

    fn pointer_parts(&mut self, parts: &mut Parts, place: DeclarationContext) -> Option<()> {
        while parts.shape.len() < MAX_NESTING {
            match (self.kind(), layer_of(self.kind())) {
                (Kind::Const | Kind::Volatile, Some(layer)) => {
                    if let Some(Part::Pointer(layers)) = parts.parts.last_mut() {
                        layers.push(layer);
                    }
                }
                (_, Some(layer)) => parts.push(Symbol::Prefix, Part::Pointer(smallvec::smallvec![layer])),
                (Kind::Ignored, _) => {}
                (Kind::Attribute | Kind::OpenBracket, _) if self.is_attribute(self.at) => {
                    self.attributes();
                    continue;
                }
                (Kind::Identifier | Kind::Scope, _) if self.is_member_pointer(self.at) => {
                    let class = self.path(Angles::InType)?.0;
                    parts.push(Symbol::Prefix, Part::MemberPointer(class));
                    self.at += 1;
                }
                (Kind::Identifier, _) if self.is_annotation_before_name(self.at, place) => {}
                _ => return Some(()),
            }
            self.at += 1;
        }
        None
    }

    fn is_member_pointer(&self, at: usize) -> bool {
        (self.kind_at(at) == Kind::Scope || matches!(self.kind_at(at + 1), Kind::Scope | Kind::Less))
            && self
                .path_end(at)
                .is_some_and(|(end, _)| self.kind_at(end) == Kind::Scope && self.kind_at(end + 1) == Kind::Star)
    }

    /// `void WINAPI run()` or `char FAR* text`, but not `int count GUARDED_BY(mutex)`.
    fn is_annotation_before_name(&self, at: usize, place: DeclarationContext) -> bool {
        let is_macro = |at: usize| looks_like_macro(self.text_at(at));
        match self.kind_at(at + 1) {
            Kind::Identifier if is_macro(at) => place != DeclarationContext::Type,
            Kind::Identifier => {
                matches!(place, DeclarationContext::Outline(_)) && !is_macro(at + 1) && !self.starts_line_at(at + 1)
            }
            Kind::Star | Kind::Ampersand | Kind::Operator | Kind::Const => {
                is_macro(at) || !matches!(place, DeclarationContext::Type | DeclarationContext::Body)
            }
            _ => false,
        }
    }

    /// Whether the `(` at `open` is that of `(*name)`, `(&name)` or `(Class::*name)`.
    pub fn is_grouping(&self, open: usize) -> bool {
        let first = open + 1 + usize::from(self.kind_at(open + 1) == Kind::Ignored);
        match self.kind_at(first) {
            Kind::Star | Kind::Ampersand | Kind::And | Kind::Caret => true,
            Kind::OpenParen => {
                self.kind_at(first + 1) == Kind::Star && self.kind_at(self.after(first)) == Kind::OpenParen
            }
            Kind::Attribute => self.kind_at(self.after(first + 1)) == Kind::Star,
            Kind::Identifier if self.kind_at(first + 1) == Kind::Star => {
                looks_like_macro(self.text_at(first)) && self.kind_at(self.after(open)) == Kind::OpenParen
            }
            Kind::Identifier | Kind::Scope => self.is_member_pointer(first),
            _ => false,
        }
    }

    /// `int (max)(int, int)`, which keeps a macro of that name away.
    fn is_parenthesized_name(&self, open: usize) -> bool {
        self.kind_at(open) == Kind::OpenParen
            && self.path_end(open + 1).is_some_and(|(end, _)| end + 1 == self.after(open))
    }

    fn may_have_parenthesized_name(&self, place: DeclarationContext) -> bool {
        matches!(place, DeclarationContext::Outline(_))
            || place == DeclarationContext::Parameter && self.kind_at(self.after(self.at)) == Kind::OpenParen
    }

    /// In a body, `T name(...)` declares a function only where the parentheses cannot hold arguments.
    fn holds_parameters(&self, open: usize) -> bool {
        match (self.kind_at(open + 1), self.kind_at(open + 2)) {
            (Kind::Builtin, next) => !matches!(next, Kind::OpenParen | Kind::OpenBrace),
            (Kind::Identifier, Kind::Identifier) => !looks_like_macro(self.text_at(open + 1)),
            (first, _) => matches!(first, Kind::CloseParen | Kind::Const | Kind::Class),
        }
    }

    /// At the `(`. Also reads the qualifiers that are part of a function's type.
    pub(super) fn signature(&mut self, place: DeclarationContext) -> Option<Signature> {
        let mut signature = Signature { open: self.at, ..Signature::default() };
        // A member's parentheses are never an initializer, so a parameter that is not understood costs only its type.
        let is_lenient = matches!(place, DeclarationContext::Outline(class) if !class.is_empty())
            || matches!(self.kind_at(self.after(self.at)), Kind::OpenBrace | Kind::Const | Kind::Colon)
                && place != DeclarationContext::Type;
        let mut parameters = Vec::new();
        self.deeper(|parser| {
            parser.inside(|parser| {
                while !(parser.is_done() || parser.text() == "void" && parser.at + 1 == parser.end) {
                    if parser.eat(Kind::Ellipsis) {
                        signature.flags |= Flags::VARIADIC;
                    } else if let Some(parameter) = parser.attempt(Self::parameter) {
                        parameters.push(parameter);
                    } else {
                        is_lenient.then_some(())?;
                        parser.at = parser.element_end(parser.at, Angles::InType, Kind::End);
                        parameters.push(Parameter::default());
                    }
                    parser.eat(Kind::Comma);
                }
                Some(())
            })
        })?;
        signature.parameters = parameters.into();
        signature.flags |= self.function_qualifiers();
        if self.kind() == Kind::Arrow {
            signature.trailing_result = Some(self.trailing_result()?);
        }
        Some(signature)
    }

    pub fn function_qualifiers(&mut self) -> Flags {
        let mut flags = Flags::empty();
        loop {
            flags |= self.attributes();
            match self.kind() {
                Kind::Const => flags |= Flags::CONST,
                Kind::Volatile => flags |= Flags::VOLATILE,
                Kind::Ampersand => flags |= Flags::LVALUE,
                Kind::And => flags |= Flags::RVALUE,
                Kind::Noexcept | Kind::Throw if self.next_kind() == Kind::OpenParen => self.at += 1,
                Kind::Noexcept | Kind::Ignored => {}
                _ => return flags,
            }
            self.skip();
        }
    }

    /// At the `->`.
    pub fn trailing_result(&mut self) -> Option<Type> {
        self.at += 1;
        self.type_alone()
    }

    fn parameter(&mut self) -> Option<Parameter> {
        let is_object = self.kind() == Kind::This;
        let mut specifiers = Specifiers::default();
        self.specifiers(&mut specifiers, DeclarationContext::Parameter)?;
        specifiers.base.as_ref()?;
        let mut declarator = self.declarator(specifiers.take_type(), DeclarationContext::Parameter)?;
        let name = match declarator.name.take() {
            Some((path, _)) => path.detail.is_none().then_some(path.name)?,

            None => Default::default(),
        };
        self.skip_trailing_macros();
        let has_default = self.kind() == Kind::Assign;
        if has_default {
            let start = self.at;
            self.at = self.element_end(start, Angles::InExpression, Kind::End);
            self.default_arguments.push(start..self.at + 1);
        }
        let is_whole = matches!(self.kind(), Kind::Comma | Kind::Ellipsis | Kind::End);
        is_whole.then(|| Parameter { name, declared: declarator.into_type(), has_default, is_object })
    }

    /// `GUARDED_BY(mutex)`, `UNUSED`, an attribute or an assembler name, after a variable's name.
    pub fn skip_trailing_macros(&mut self) {
        while self.kind() == Kind::Asm || self.kind() == Kind::Identifier && looks_like_macro(self.text()) {
            self.at += 1;
            self.skip_parentheses();
            self.attributes();
        }
    }

    /// At the `<` after `template`, or after a lambda's captures.
    pub fn template_parameters(&mut self) -> Option<Vec<TemplateParameter>> {
        let close = self.template_arguments_end(self.at, Angles::InType)?;
        let mut parameters = Vec::new();
        self.within(self.at + 1..close, |parser| {
            parser.each_element(|parser| parameters.push(parser.template_parameter()))
        });
        self.at = close + 1;
        Some(parameters)
    }

    fn template_parameter(&mut self) -> TemplateParameter {
        let assign = self.element_end(self.at, Angles::InType, Kind::Assign);
        let tokens = self.tokens;
        let head = &tokens[self.at..assign];
        let is_pack = head.iter().rev().take(2).any(|token| token.kind == Kind::Ellipsis);
        let name = match head {
            [.., before, last] if last.is_identifier() && before.kind != Kind::Scope => self.understand(assign - 1),
            _ => Default::default(),
        };
        let is_type = match head.first().map(|first| first.kind) {
            Some(Kind::Typename | Kind::Class) => head.len() <= 3,
            // `Concept T` and `size_t N` look alike.
            Some(Kind::Identifier) => {
                !head.iter().any(|it| it.text.ends_with("_t") || matches!(it.kind, Kind::Auto | Kind::Star))
            }
            kind => kind == Some(Kind::Template),
        };
        self.at = assign;
        let default = self.eat(Kind::Assign).then(|| self.template_argument());
        TemplateParameter { name, is_value: !is_type, is_pack, default }
    }

    /// Passes over `requires A<T> && (B<T> || requires { ... })`.
    pub fn skip_requires_clause(&mut self) {
        let mut expects_operand = self.eat(Kind::Requires);
        while expects_operand {
            while self.eat(Kind::Not) {}
            if self.eat(Kind::Requires) {
                self.skip_parentheses();
            }
            self.at = self.path_end(self.at).map_or(self.after(self.at), |(end, _)| end).min(self.end);
            expects_operand = self.eat(Kind::And) || self.eat(Kind::Or);
        }
    }
}

fn apply(mut declarator: Declarator, part: Part) -> Declarator {
    if matches!(part, Part::Name | Part::Parenthesis) {
        return declarator;
    }
    let name = declarator.name.take();
    let inner = declarator.into_type();
    let (declared, signature) = match part {
        Part::Pointer(layers) => (layers.into_iter().fold(inner, Type::with), None),
        Part::MemberPointer(class) => {
            (Type { base: TypeBase::MemberPointer(Box::new((class, inner))), ..Type::default() }, None)
        }
        Part::Parameters(mut signature) => (signature.trailing_result.take().unwrap_or(inner), Some(signature)),
        Part::Array | Part::Name | Part::Parenthesis => (inner.with(Layer::Array), None),
    };
    Declarator { name, declared, signature }
}
