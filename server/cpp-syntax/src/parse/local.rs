//! Declarations inside a body, and how they are told from expressions without looking up a name.

use devirt_model::Name;

use super::expression::Reach;
use super::{Angles, DeclarationContext, Parser, Specifiers};
use crate::ast::{Alias, Declaration, Flags, Initializer, Statement, Type, TypeBase, Using};
use crate::token::{Kind, looks_like_macro};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Context {
    Statement,
    /// Where a declaration needs `=` or braces, so that `if (a * b)` is none.
    Condition,
}

impl Parser<'_, '_> {
    pub(super) fn declaration_or_expression(&mut self, context: Context, output: &mut Vec<Statement>) -> Option<()> {
        self.attributes();
        if matches!(self.kind(), Kind::Using | Kind::Namespace) {
            output.append(&mut self.using_declaration()?);
            return Some(());
        }
        let count = output.len();
        if self.may_declare(context) && self.attempt(|parser| parser.local_declaration(output)).is_some() {
            return Some(());
        }
        output.truncate(count);
        if !self.skip_unwanted() {
            output.push(Statement::Expression(self.expression(Reach::Comma)?));
        }
        Some(())
    }

    fn may_declare(&self, context: Context) -> bool {
        let (mut at, last) = match self.kind() {
            Kind::Identifier | Kind::Scope => match self.path_end(self.at) {
                Some(found) => found,
                None => return false,
            },
            Kind::Builtin | Kind::Auto if matches!(self.next_kind(), Kind::OpenParen | Kind::OpenBrace) => {
                return self.is_grouping(self.at + 1) && self.kind_at(self.after(self.at + 1)).opens();
            }
            Kind::Builtin | Kind::Auto | Kind::Const | Kind::Volatile | Kind::Static | Kind::Inline | Kind::Extern => {
                return true;
            }
            Kind::Typedef
            | Kind::Typename
            | Kind::Decltype
            | Kind::Class
            | Kind::Enum
            | Kind::Ignored
            | Kind::LocalClass => return true,
            _ => return false,
        };
        match self.kind_at(at) {
            _ if self.kind_at(last) != Kind::Identifier => return false,
            // The first line is half typed, or holds a macro.
            Kind::Identifier if self.starts_line_at(at) && matches!(self.kind_at(at + 1), Kind::Dot | Kind::Arrow) => {
                return false;
            }
            // `if (low < x || high > y)`
            Kind::Identifier if context == Context::Condition => {
                return matches!(self.kind_at(at + 1), Kind::Assign | Kind::OpenBrace);
            }
            Kind::Identifier | Kind::Const | Kind::Volatile | Kind::Attribute => return true,
            Kind::Static | Kind::Inline if !self.starts_line_at(at) => return true,
            Kind::Builtin | Kind::Auto | Kind::Static | Kind::Inline => return looks_like_macro(self.text()),
            // `Shape* (*make)(int) = ...`, but `at(*key)(1)` and `at(*key)[1] = 2`.
            Kind::OpenParen => {
                let is_function = self.is_grouping(at) && self.kind_at(self.after(at)) == Kind::OpenParen;
                return is_function
                    && (self.kind_at(at + 1) != Kind::Star
                        || self.kind_at(self.after(self.after(at))) == Kind::Assign);
            }
            _ => {}
        }
        let first = at;
        while matches!(
            self.kind_at(at),
            Kind::Star | Kind::Ampersand | Kind::And | Kind::Const | Kind::Volatile | Kind::Ignored
        ) {
            at += 1;
        }
        match (self.kind_at(at), self.kind_at(at + 1)) {
            _ if at == first => false,
            (Kind::Identifier, Kind::Assign | Kind::OpenBrace) => true,
            _ if context == Context::Condition => false,
            // `ready && run(task);`
            (Kind::Identifier, Kind::OpenParen) => self.kind_at(first) != Kind::And,
            (Kind::Identifier, next) => matches!(
                next,
                Kind::Semicolon | Kind::Comma | Kind::OpenBracket | Kind::End | Kind::Attribute | Kind::Identifier
            ),
            (Kind::OpenParen, Kind::Star) => self.kind_at(self.after(at)).opens(),
            _ => false,
        }
    }

    fn local_declaration(&mut self, output: &mut Vec<Statement>) -> Option<()> {
        let mut specifiers = Specifiers::default();
        self.specifiers(&mut specifiers, DeclarationContext::Body)?;
        if self.kind() == Kind::Enum {
            let (name, enumerators, _) = self.enum_definition()?;
            output.push(Statement::Enum(name, enumerators));
            specifiers.base =
                Some(if name.is_empty() { TypeBase::Unknown } else { TypeBase::Named(crate::ast::Path::bare(name)) });
        } else if let Some(TypeBase::Defined(class)) = specifiers.base {
            output.push(Statement::Class(class));
        }
        specifiers.base.as_ref()?;
        let mut is_first = true;
        while self.kind() != Kind::Semicolon {
            let is_last = self.is_last_declarator();
            let base = if is_last { specifiers.take_type() } else { specifiers.to_type() };
            let (mut declaration, is_function) = self.local_declarator(base, &specifiers)?;
            declaration.type_span.take_if(|_| !(is_first && is_last));
            self.skip_trailing_macros();
            declaration.initializer = self.initializer();
            if specifiers.is_typedef {
                let alias = Alias { name: declaration.name, target: declaration.declared, ..Alias::default() };
                output.push(Statement::Alias(Box::new(alias)));
            } else if !is_function {
                output.push(Statement::Declaration(Box::new(declaration)));
            }
            is_first = false;
            if !self.eat(Kind::Comma) {
                break;
            }
        }
        Some(())
    }

    pub fn is_last_declarator(&self) -> bool {
        self.kind_at(self.element_end(self.at, Angles::InExpression, Kind::Semicolon)) != Kind::Comma
    }

    /// Also says whether it declares a function.
    fn local_declarator(&mut self, base: Type, specifiers: &Specifiers) -> Option<(Declaration, bool)> {
        let mut declarator = self.declarator(
            base,
            if specifiers.is_typedef { DeclarationContext::Parameter } else { DeclarationContext::Body },
        )?;
        let (start, mut bindings) = (self.at, Box::default());
        let (name, span) = match declarator.name.take() {
            Some((path, token)) => (path.detail.is_none().then_some(path.name)?, self.span_at(token)),
            None if self.kind() == Kind::OpenBracket => {
                self.skip();
                let names = Vec::from_iter((start..self.at).filter(|&at| self.tokens[at].is_identifier()));
                bindings = names.into_iter().map(|at| self.understand(at)).collect();
                (Name::default(), self.span_from(start))
            }
            None => return None,
        };
        let written = &self.tokens[specifiers.base_tokens.clone()];
        let type_span = (!written.is_empty() && written.iter().all(|token| token.is_plain())).then(|| {
            devirt_model::Span::new(
                self.span_at(specifiers.base_tokens.start).start,
                self.span_at(specifiers.base_tokens.end - 1).end,
            )
        });
        let is_function = declarator.signature.is_some();
        let is_static = specifiers.flags.intersects(Flags::STATIC | Flags::EXTERN);
        Some((
            Declaration {
                name,
                span,
                bindings,
                declared: declarator.into_type(),
                type_span,
                is_static,
                initializer: None,
            },
            is_function,
        ))
    }

    /// What a `catch` or a range-based `for` declares.
    pub(super) fn single_declaration(&mut self) -> Option<Declaration> {
        let mut specifiers = Specifiers::default();
        self.specifiers(&mut specifiers, DeclarationContext::Body)?;
        specifiers.base.as_ref()?;
        Some(self.local_declarator(specifiers.take_type(), &specifiers)?.0)
    }

    pub(super) fn range_declaration(&mut self) -> Option<Declaration> {
        let mut declaration = self.single_declaration()?;
        self.skip_trailing_macros();
        self.expect(Kind::Colon)?;
        declaration.initializer = Some(Initializer::Equals(self.whole_expression()));
        Some(declaration)
    }

    pub(super) fn initializer(&mut self) -> Option<Initializer> {
        if self.eat(Kind::Assign) {
            Some(Initializer::Equals(self.element(Kind::Semicolon)))
        } else {
            self.bracketed_initializer()
        }
    }

    /// At `enum`. Gives its name, its enumerators and its flags.
    pub fn enum_definition(&mut self) -> Option<(Name, Box<[Name]>, Flags)> {
        let head_end = self.definition_start(self.at)?;
        let mut flags = if self.next_kind() == Kind::Class { Flags::SCOPED } else { Flags::empty() };
        flags.set(Flags::TYPED, self.kind_at(head_end) == Kind::Colon);
        let (mut at, mut name) = (self.at, None);
        while at < head_end {
            name = Some(&self.tokens[at]).filter(|token| token.is_identifier()).or(name);
            at = self.after(at);
        }
        self.at = self.find(head_end, |kind| matches!(kind, Kind::OpenBrace | Kind::Semicolon));
        let mut enumerators = Vec::new();
        if self.kind() == Kind::OpenBrace {
            self.inside(|parser| {
                while !parser.is_done() {
                    enumerators.extend(parser.eat_identifier());
                    parser.at = parser.element_end(parser.at, Angles::InExpression, Kind::End) + 1;
                }
            });
        }
        Some((name.map(|token| token.name()).unwrap_or_default(), enumerators.into(), flags))
    }

    /// At `using` or `namespace`, up to the `;`. Gives aliases, usings and enums.
    pub fn using_declaration(&mut self) -> Option<Vec<Statement>> {
        self.at += 1;
        if self.kind() == Kind::Identifier && !matches!(self.next_kind(), Kind::Scope | Kind::Less | Kind::Semicolon) {
            let name = self.eat_identifier()?;
            self.attributes();
            self.skip_trailing_macros();
            self.expect(Kind::Assign)?;
            let end = self.find(self.at, |kind| kind == Kind::Semicolon);
            if let Some((own, enumerators, _)) = (self.kind() == Kind::Enum).then(|| self.enum_definition()).flatten() {
                return Some(vec![Statement::Enum(if own.is_empty() { name } else { own }, enumerators)]);
            }
            let target = self
                .attempt(Self::type_alone)
                .filter(|_| self.at == end || self.starts_line_at(self.at) || self.kind() == Kind::Identifier)?;
            self.skip_trailing_macros();
            return Some(vec![Statement::Alias(Box::new(Alias { name, target, ..Alias::default() }))]);
        }
        let is_directive = self.eat(Kind::Namespace) || self.eat(Kind::Enum);
        let mut usings = Vec::new();
        loop {
            self.eat(Kind::Typename);
            let path = self.path(Angles::InType)?.0;
            usings.push(Statement::Using(Box::new(Using { path, is_directive, ..Using::default() })));
            self.eat(Kind::Ellipsis);
            self.attributes();
            self.skip_trailing_macros();
            if !self.eat(Kind::Comma) {
                return Some(usings);
            }
        }
    }
}
