//! Declarations made of specifiers and declarators: variables, typedefs and the start of functions.

use devirt_model::{Span, name};

use super::{Context, Head, Reader};
use crate::ast::{Alias, BodyOwner, Enum, Flags, ForwardClass, Path, Type, TypeBase, Variable, VariablePosition};
use crate::body_source::BodyKind;
use crate::parse::{Angles, DeclarationContext, Declarator, Specifiers};
use crate::token::{Kind, looks_like_macro};

/// A declarator that has a name.
pub(super) struct Named {
    pub path: Path,
    /// The token of the name's last part.
    pub token: usize,
    pub declared: Type,
}

impl<'a> Reader<'_, 'a> {
    pub(super) fn simple_declaration(&mut self, mut head: Head, context: Context<'a>) -> Option<()> {
        let mut specifiers = Specifiers::default();
        specifiers.has_unknown_macro = head.has_unknown_macro;
        if head.has_unknown_macro
            && self.parser.next_kind() == Kind::OpenParen
            && self.parser.text() != context.class_name
        {
            specifiers.base = (self.parser.kind() == Kind::Identifier).then_some(TypeBase::Unknown);
        }
        let place = DeclarationContext::Outline(context.class_name);
        self.parser.specifiers(&mut specifiers, place)?;
        if specifiers.has_unknown_macro
            && self.parser.kind_at(head.start) == Kind::Identifier
            && self.parser.starts_line_at(head.start + 1)
        {
            self.note_unread_members(context, head.start);
        }
        if specifiers.flags.contains(Flags::EXPLICIT) && context.class_name.is_empty() {
            // Outside a class only a deduction guide can be.
            return self.skip_declaration();
        }
        let mut start = head.start;
        let is_definition = specifiers.base.is_none() && matches!(self.parser.kind(), Kind::Class | Kind::Enum);
        if is_definition {
            specifiers.base = Some(self.type_definition(&mut head, context)?);
            start = self.parser.at;
            // The `;` is not typed yet, or what follows is no declarator.
            let follower = self.parser.kind_at(start + 1);
            let is_name =
                matches!(follower, Kind::Semicolon | Kind::Comma | Kind::Assign | Kind::OpenBracket | Kind::OpenBrace);
            if (is_name || !self.parser.starts_line_at(start))
                && self.declarators(&mut head, specifiers, start, context).is_none()
            {
                self.recover(start, context);
            }
            return Some(());
        }
        if specifiers.flags.contains(Flags::FRIEND) {
            self.note_friend(&specifiers, context);
        }
        let has_key = self.parser.tokens[start..specifiers.base_tokens.start.max(start)]
            .last()
            .is_some_and(|it| it.kind == Kind::Class);
        if self.parser.kind() == Kind::Semicolon
            || specifiers.flags.contains(Flags::FRIEND) && self.parser.kind() == Kind::Comma
        {
            if let Some(TypeBase::Named(path)) = specifiers.base.filter(|_| has_key || specifiers.has_unknown_macro)
                && path.detail.is_none()
                && !specifiers.flags.contains(Flags::FRIEND)
            {
                self.found.outline.forward_classes.push(ForwardClass {
                    scope: context.scope,
                    name: path.name,
                    template: head.template,
                });
            }
            self.parser.at = self.parser.find(self.parser.at, |kind| kind == Kind::Semicolon);
            return Some(());
        }
        // `class API Shape;`
        if has_key
            && self.parser.next_kind() == Kind::Semicolon
            && looks_like_macro(self.parser.text_at(self.parser.at - 1))
        {
            let name = self.parser.eat_identifier()?;
            if !specifiers.flags.contains(Flags::FRIEND) {
                self.found.outline.forward_classes.push(ForwardClass {
                    scope: context.scope,
                    name,
                    template: head.template,
                });
            }
            return Some(());
        }
        self.declarators(&mut head, specifiers, start, context)
    }

    fn note_friend(&mut self, specifiers: &Specifiers, context: Context<'a>) {
        let mut written = self.parser.tokens[specifiers.base_tokens.clone()].windows(2);
        let qualifier = written.find(|pair| pair[0].is_identifier()).filter(|pair| pair[1].kind == Kind::Scope);
        let scope = qualifier.filter(|_| self.parser.kind() == Kind::Semicolon).map(|pair| pair[0].name());
        if let Some(class) = self.class_of(context) {
            class.flags |= Flags::HAS_FRIENDS;
            class.friend_scopes.extend(scope);
        }
    }

    fn type_definition(&mut self, head: &mut Head, context: Context<'a>) -> Option<TypeBase> {
        if self.parser.kind() == Kind::Class {
            return self.class_definition(head, context).map(TypeBase::Defined);
        }
        let (name, enumerators, flags) = self.parser.enum_definition()?;
        self.found.outline.enums.push(Enum { scope: context.scope, name, enumerators, flags: head.flags | flags });
        Some(if name.is_empty() { TypeBase::Builtin(name!("int")) } else { TypeBase::Named(Path::bare(name)) })
    }

    /// `start` is where the tokens begin that no other part of the outline has looked at.
    fn declarators(
        &mut self,
        head: &mut Head,
        mut specifiers: Specifiers,
        mut start: usize,
        context: Context<'a>,
    ) -> Option<()> {
        let place = DeclarationContext::Outline(context.class_name);
        self.parser.specifiers(&mut specifiers, place)?;
        head.flags |= specifiers.flags;
        let has_type = specifiers.base.is_some();
        let mut is_first = true;
        while !self.parser.eat(Kind::Semicolon) {
            let parser = &mut self.parser;
            let is_last = parser
                .kind_at(parser.find(parser.at, |it| matches!(it, Kind::Comma | Kind::Semicolon | Kind::OpenBrace)))
                == Kind::Semicolon;
            let base = if is_last { specifiers.take_type() } else { specifiers.to_type() };
            parser.conversion = None;
            let Declarator { name, declared, signature } = parser.declarator(base, place)?;
            self.doubt_calls_in_types(start..self.parser.at);
            match (name, signature) {
                (Some((path, _)), signature) if specifiers.is_typedef => {
                    let target = Declarator { name: None, declared, signature }.into_type();
                    let (scope, flags) = (context.scope, head.flags);
                    self.found.outline.aliases.push(Alias { scope, name: path.name, template: None, target, flags });
                    self.parser.skip_trailing_macros();
                }
                (Some((path, token)), Some(signature)) => {
                    if self.function(head, &specifiers, Named { path, token, declared }, signature, context)? {
                        return Some(());
                    }
                }
                (Some((path, token)), None) if has_type => {
                    let type_span =
                        self.type_span(&specifiers).filter(|_| is_first && self.parser.is_last_declarator());
                    self.variable(head, Named { path, token, declared }, type_span, context)?;
                }
                (None, None) if has_type && (self.parser.kind() == Kind::Assign || self.is_padding(context)) => {
                    self.unnamed_variable(context);
                }
                _ => return None,
            }
            (is_first, start) = (false, self.parser.at);
            if !self.parser.eat(Kind::Comma) && self.parser.kind() != Kind::Semicolon {
                return (self.parser.is_done() || self.parser.starts_line_at(self.parser.at)).then_some(());
            }
        }
        Some(())
    }

    fn type_span(&self, specifiers: &Specifiers) -> Option<Span> {
        let tokens = &self.parser.tokens[specifiers.base_tokens.clone()];
        let span = Span::new(tokens.first()?.span.start, tokens.last()?.span.end);
        tokens.iter().all(|token| token.is_plain()).then_some(span)
    }

    fn is_padding(&self, context: Context) -> bool {
        self.parser.kind() == Kind::Colon
            && !context.class_name.is_empty()
            && !self.parser.starts_line_at(self.parser.at + 1)
    }

    /// Padding as a bit-field, or structured bindings.
    fn unnamed_variable(&mut self, context: Context<'a>) {
        let start =
            self.parser.find(self.parser.at, |kind| matches!(kind, Kind::Assign | Kind::Comma | Kind::Semicolon));
        self.parser.at = self.parser.element_end(start, Angles::InExpression, Kind::Semicolon);
        if start < self.parser.at && !self.parser.is_done() {
            self.add_body(BodyOwner::Other(context.scope), BodyKind::Expression, start..self.parser.at + 1);
        }
    }

    fn variable(&mut self, head: &Head, named: Named, type_span: Option<Span>, context: Context<'a>) -> Option<()> {
        let parser = &mut self.parser;
        parser.skip_trailing_macros();
        if parser.eat(Kind::Colon) {
            parser.at = parser
                .find(parser.at, |kind| matches!(kind, Kind::Comma | Kind::Semicolon | Kind::Assign | Kind::OpenBrace));
        }
        let start = parser.at;
        match parser.kind() {
            Kind::Assign => parser.at = parser.element_end(start, Angles::InExpression, Kind::Semicolon),
            Kind::OpenBrace if parser.is_block(start) => return None,
            Kind::OpenParen | Kind::OpenBrace => parser.skip(),
            _ => {}
        }
        // A missing `;` must not make a variable of the first words of the next declaration.
        let is_ended = matches!(parser.kind(), Kind::Comma | Kind::Semicolon);
        (is_ended || start == parser.at && (parser.is_done() || parser.starts_line_at(start))).then_some(())?;
        (!self.hides_class(start..self.parser.at)).then_some(())?;
        self.add_variable(head, named, type_span, start, context);
        Some(())
    }

    /// Its initializer, if it has one, is from `start` to the cursor.
    pub(super) fn add_variable(
        &mut self,
        head: &Head,
        named: Named,
        type_span: Option<Span>,
        start: usize,
        context: Context<'a>,
    ) {
        let (end, index) = (self.parser.at, self.found.outline.variables.len());
        let mut position = self.position(head.start, named.token..named.token + 1);
        if self.parser.kind() == Kind::Semicolon {
            position.whole.end = position.whole.end.max(self.parser.tokens[end].span.end);
        }
        self.found.positions.variables.push(VariablePosition { position, type_span });
        self.found.outline.variables.push(Variable {
            scope: context.scope,
            path: named.path,
            template: head.template.clone(),
            declared: named.declared,
            access: context.access,
            flags: if start < end { head.flags | Flags::INITIALIZED } else { head.flags },
            initializer: None,
        });
        let initializer = &self.parser.tokens[start..end];
        if initializer.iter().any(|token| matches!(token.kind, Kind::Identifier | Kind::This | Kind::New)) {
            let body = self.add_body(BodyOwner::Variable(index as u32), BodyKind::Initializer, start..end + 1);
            self.found.outline.variables[index].initializer = Some(body);
        }
    }
}
