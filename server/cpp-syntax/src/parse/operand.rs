//! The expressions that operators work on: names, literals, casts, `new`, lambdas and whatever is in brackets.

use devirt_model::name;

use super::expression::Reach;
use super::{Angles, DeclarationContext, Parser, Specifiers};
use crate::ast::{
    Declaration, Expression, ExpressionKind, Initializer, Lambda, Layer, Literal, NameUse, Statement, Type, TypeBase,
};
use crate::token::{Kind, looks_like_macro};

impl Parser<'_, '_> {
    pub(super) fn operand(&mut self) -> Option<Expression> {
        let start = self.at;
        let kind = match self.kind() {
            Kind::Identifier if self.next_kind() == Kind::String && !self.starts_line_at(start + 1) => self.strings(),
            Kind::Scope if self.next_kind() == Kind::New => self.new_expression()?,
            Kind::Decltype if self.kind_at(self.after(start + 1)) != Kind::Scope => self.construction()?,
            Kind::Identifier | Kind::Scope | Kind::Operator | Kind::Decltype => {
                let name = self.name_use()?;
                if self.kind() == Kind::OpenBrace && !self.is_block(self.at) {
                    let created = Type { base: TypeBase::Named(name.path), ..Type::default() };
                    ExpressionKind::Construct(Box::new(created), Box::new(Initializer::Braces(self.list())))
                } else {
                    ExpressionKind::Name(name)
                }
            }
            Kind::Builtin | Kind::Typename | Kind::Auto => self.construction()?,
            Kind::String => self.strings(),
            Kind::This => self.expect(Kind::This).map(|()| ExpressionKind::This)?,
            kind if kind.is_literal() => {
                self.at += 1;
                ExpressionKind::Literal(literal(kind, self.tokens[start].text))
            }
            Kind::OpenParen
                if self.next_kind() == Kind::OpenBrace && self.after(start + 1) + 1 == self.after(start) =>
            {
                self.height += 2;
                ExpressionKind::Statements(self.inside(Self::block))
            }
            Kind::OpenParen => match self.inside(Self::whole_expression) {
                call @ Expression { kind: ExpressionKind::Call { .. }, .. } => return Some(call),
                other => other.kind,
            },
            Kind::OpenBrace => ExpressionKind::Braces(self.list()),
            Kind::OpenBracket => ExpressionKind::Lambda(Box::new(self.lambda()?)),
            Kind::Cast => self.named_cast()?,
            Kind::New => self.new_expression()?,
            Kind::Throw => {
                self.at += 1;
                let has_operand = !matches!(self.kind(), Kind::Semicolon | Kind::End | Kind::Colon | Kind::Comma);
                ExpressionKind::Throw(if has_operand {
                    Some(Box::new(self.expression(Reach::Assignment)?))
                } else {
                    None
                })
            }
            Kind::Typeid => ExpressionKind::Typeid(self.unevaluated_operand()?.map(Box::new)),
            Kind::Sizeof | Kind::Noexcept => {
                ExpressionKind::Unevaluated(self.unevaluated_operand()?.into_iter().collect())
            }
            Kind::StaticAssert if self.next_kind() == Kind::OpenParen => {
                self.at += 1;
                ExpressionKind::Unevaluated(self.list())
            }
            Kind::Requires => {
                self.at += 1;
                self.skip_parentheses();
                (self.kind() == Kind::OpenBrace).then_some(())?;
                ExpressionKind::Unevaluated(vec![self.opaque(self.at..self.after(self.at))])
            }
            Kind::Ignored => return self.expect(Kind::Ignored).and_then(|()| self.expression(Reach::Postfix)),
            _ => return None,
        };
        Some(Expression { kind, span: self.span_from(start) })
    }

    pub(super) fn name_use(&mut self) -> Option<NameUse> {
        self.name_use_in(Angles::InExpression)
    }

    pub(super) fn name_use_in(&mut self, angles: Angles) -> Option<NameUse> {
        let (path, last) = self.path(angles)?;
        let span = if self.tokens[last].is_identifier() { self.span_at(last) } else { self.span_from(last) };
        Some(NameUse { path, span, is_written: self.tokens[last].is_written() })
    }

    /// `"%" PRIu64 " bytes"`
    fn strings(&mut self) -> ExpressionKind {
        let is_part = |parser: &Self| {
            let is_between = parser.next_kind() == Kind::String;
            let is_macro = || is_between || looks_like_macro(parser.text()) || parser.text().starts_with("PRI");
            parser.kind() == Kind::String || parser.kind() == Kind::Identifier && is_macro()
        };
        let mut has_suffix = false;
        while is_part(self) {
            has_suffix |= self.kind() == Kind::String && !self.text().ends_with('"');
            self.at += 1;
        }
        ExpressionKind::Literal(if has_suffix { Literal::UserDefined } else { Literal::String })
    }

    /// `int(x)` or `typename T::Part{x}`.
    fn construction(&mut self) -> Option<ExpressionKind> {
        let mut specifiers = Specifiers::default();
        self.specifiers(&mut specifiers, DeclarationContext::Type)?;
        Some(ExpressionKind::Construct(Box::new(specifiers.take_type()), Box::new(self.bracketed_initializer()?)))
    }

    pub(super) fn bracketed_initializer(&mut self) -> Option<Initializer> {
        match self.kind() {
            Kind::OpenParen => Some(Initializer::Parentheses(self.list())),
            Kind::OpenBrace => Some(Initializer::Braces(self.list())),
            _ => None,
        }
    }

    fn named_cast(&mut self) -> Option<ExpressionKind> {
        let close = self.template_arguments_end(self.at + 1, Angles::InType)?;
        let target = self.within(self.at + 2..close, Self::whole_type).unwrap_or_default();
        self.at = close + 1;
        (self.kind() == Kind::OpenParen)
            .then(|| ExpressionKind::Cast(Box::new(target), Box::new(self.inside(Self::whole_expression))))
    }

    /// What is in the parentheses of `sizeof` or the like, unless that can only be a type.
    fn unevaluated_operand(&mut self) -> Option<Option<Expression>> {
        self.at += 1;
        self.eat(Kind::Ellipsis);
        (self.kind() == Kind::OpenParen).then(|| {
            self.inside(|parser| {
                let operand = parser.attempt(|parser| parser.expression(Reach::Comma).filter(|_| parser.is_done()));
                let start = parser.at;
                operand.or_else(|| parser.whole_type().is_none().then(|| parser.opaque(start..parser.end)))
            })
        })
    }

    fn new_expression(&mut self) -> Option<ExpressionKind> {
        self.eat(Kind::Scope);
        self.at += 1;
        let mut extra = Vec::new();
        let after_group = self.kind_at(self.after(self.at));
        if self.kind() == Kind::OpenParen && (after_group.is_word() || after_group == Kind::Scope) {
            extra = self.list();
        }
        let mut created =
            if self.kind() == Kind::OpenParen { self.inside(Self::whole_type)? } else { self.pointer_type()? };
        while self.kind() == Kind::OpenBracket {
            extra.extend(self.list());
            created = created.with(Layer::Array);
        }
        let initializer = self.bracketed_initializer().map(Box::new);
        Some(ExpressionKind::New { created: Box::new(created), initializer, extra })
    }

    fn lambda(&mut self) -> Option<Lambda> {
        let mut lambda = Lambda::default();
        self.inside(|parser| {
            while !parser.is_done() {
                let (first, at) =
                    (parser.kind(), parser.at + usize::from(matches!(parser.kind(), Kind::Ampersand | Kind::Star)));
                lambda.copies_by_default |= first == Kind::Assign;
                match parser.capture() {
                    Some(declaration) => lambda.captures.push(declaration),
                    None if first != Kind::This && parser.kind_at(at).is_word() => {
                        lambda.named.push((parser.understand(at), first != Kind::Ampersand));
                    }
                    None => {}
                }
                parser.at = parser.find(parser.at, |kind| kind == Kind::Comma) + 1;
            }
        });
        if self.kind() == Kind::Less {
            lambda.template_parameters = self.template_parameters()?.iter().map(|parameter| parameter.name).collect();
        }
        let (head, default_count) = (self.at, self.default_arguments.len());
        let mut has_parameters = false;
        loop {
            match self.kind() {
                Kind::OpenBrace => break,
                Kind::OpenParen if !std::mem::replace(&mut has_parameters, true) => {
                    let signature = self.signature(DeclarationContext::Outline("lambda"))?;
                    (lambda.parameters, lambda.result) = (signature.parameters, signature.trailing_result);
                }
                Kind::Arrow => lambda.result = Some(self.trailing_result()?),
                Kind::Requires => self.skip_requires_clause(),
                Kind::OpenParen | Kind::OpenBracket => self.skip(),
                kind if kind.is_word() => self.skip(),
                _ => return None,
            }
        }
        let open = self.at;
        for range in self.default_arguments.split_off(default_count) {
            lambda
                .statements
                .push(Statement::Expression(self.within(range.start + 1..range.end - 1, Self::whole_expression)));
        }
        lambda.is_mutable = self.tokens[head..open].iter().any(|token| token.text == "mutable");
        if let Some(clause) = (head..open).find(|&at| self.kind_at(at) == Kind::Requires) {
            lambda.statements.push(Statement::Expression(self.opaque(clause..open)));
        }
        self.at = open;
        // What it returns may give its type.
        let wanted = self.wanted.take();
        lambda.statements.append(&mut self.block());
        self.wanted = wanted;
        Some(lambda)
    }

    /// `None` for one that has no initializer.
    fn capture(&mut self) -> Option<Declaration> {
        let plain = Type { base: TypeBase::Auto, ..Type::default() };
        let declared = if self.eat(Kind::Ampersand) { plain.with(Layer::Reference) } else { plain };
        self.eat(Kind::Ellipsis);
        let span = self.span_at(self.at);
        let name = self.eat_identifier()?;
        Some(Declaration { name, span, declared, initializer: Some(self.initializer()?), ..Declaration::default() })
    }
}

fn literal(kind: Kind, text: &str) -> Literal {
    match (kind, text.as_bytes()) {
        (Kind::Null, _) => Literal::Null,
        (Kind::Boolean, _) => Literal::Of(name!("bool")),
        (Kind::Character, [b'\'', .., b'\'']) => Literal::Of(name!("char")),
        (Kind::Character, [b'L', .., b'\'']) => Literal::Of(name!("wchar_t")),
        (Kind::Character, [b'u', b'8', .., b'\'']) => Literal::Of(name!("char8_t")),
        (Kind::Character, [b'u', .., b'\'']) => Literal::Of(name!("char16_t")),
        (Kind::Character, [b'U', .., b'\'']) => Literal::Of(name!("char32_t")),
        (Kind::Character, _) => Literal::UserDefined,
        (_, b"0") => Literal::Zero,
        (_, [b'0', b'x' | b'X', digits @ ..]) => number(digits, 16),
        (_, [b'0', b'b' | b'B', digits @ ..]) => number(digits, 2),
        (_, digits @ [b'0', ..]) => number(digits, 8),
        (_, digits) => number(digits, 10),
    }
}

fn number(text: &[u8], radix: u32) -> Literal {
    let exponent = if radix == 16 { b'p' } else { b'e' };
    let is_digit = |byte: &u8| char::from(*byte).is_digit(radix.max(10));
    let is_float_mark = |byte: &u8| *byte == b'.' || byte.eq_ignore_ascii_case(&exponent);
    let length = text.iter().take_while(|byte| is_digit(byte) || is_float_mark(byte) || b"'+-".contains(byte)).count();
    let (value, suffix) = text.split_at(length);
    let count = |letter: u8| suffix.iter().filter(|byte| byte.eq_ignore_ascii_case(&letter)).count();
    let (unsigned, long, float) = (count(b'u'), count(b'l') + count(b'z'), count(b'f'));
    let digits = value.iter().filter_map(|&byte| char::from(byte).to_digit(radix));
    let magnitude = digits.fold(0u64, |sum, digit| sum.saturating_mul(radix.into()).saturating_add(digit.into()));
    // Only a decimal literal keeps its sign as it grows.
    let unsigned_int = radix != 10 && long == 0 && (1 << 31..1 << 32).contains(&magnitude);
    let is_unsigned = unsigned > 0 || unsigned_int || magnitude > i64::MAX as u64;
    let width = long.max((magnitude >> if is_unsigned { 32 } else { 31 } != 0).into());
    Literal::Of(match (value.iter().any(is_float_mark), is_unsigned, width) {
        _ if unsigned + long + float != suffix.len() => return Literal::UserDefined,
        (true, ..) if float > 0 => name!("float"),
        (true, ..) if long == 0 => name!("double"),
        (true, ..) => name!("long double"),
        (false, false, 0) => name!("int"),
        (false, false, 1) => name!("long"),
        (false, false, _) => name!("long long"),
        (false, true, 0) => name!("unsigned int"),
        (false, true, 1) => name!("unsigned long"),
        (false, true, _) => name!("unsigned long long"),
    })
}
