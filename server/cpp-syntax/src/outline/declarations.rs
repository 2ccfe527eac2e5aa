//! Declarations made of specifiers and declarators: functions, variables and typedefs.

use devirt_model::{Cause, Effects, Span, name};

use super::{Context, Head, Reader, is_optional_final};
use crate::ast::{
    Alias, BodyOwner, Enum, Flags, ForwardClass, Function, FunctionPosition, Path, Type, TypeBase, Variable,
    VariablePosition,
};
use crate::body_source::BodyKind;
use crate::parse::{Angles, Declarator, Place, Signature, Specifiers};
use crate::token::{Kind, identifiers, looks_like_macro};

/// A declarator that has a name.
struct Named {
    path: Path,
    /// The token of the name's last part.
    token: usize,
    declared: Type,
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
        let place = Place::Outline(context.class_name);
        self.parser.specifiers(&mut specifiers, place)?;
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
            self.class_of(context).into_iter().for_each(|class| class.flags |= Flags::HAS_FRIENDS);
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
        let place = Place::Outline(context.class_name);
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
    fn add_variable(&mut self, head: &Head, named: Named, type_span: Option<Span>, start: usize, context: Context<'a>) {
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

    /// Says whether it was a definition, which no other declarator follows.
    fn function(
        &mut self,
        head: &Head,
        specifiers: &Specifiers,
        mut named: Named,
        signature: Signature,
        context: Context<'a>,
    ) -> Option<bool> {
        let mut result = self.parser.conversion.take().filter(|_| named.path.name.starts_with("operator "));
        let is_special = result.is_some() || self.parser.tokens[named.token].kind == Kind::Tilde;
        let may_construct = named.path.detail.is_some() || *named.path.name == *context.class_name;
        (specifiers.base.is_some() || is_special || may_construct || specifiers.has_unknown_macro).then_some(())?;
        let mut position = FunctionPosition::default();
        let mut flags = head.flags | signature.flags | self.function_tail(&mut named.declared, &mut position)?;
        let tail = self.parser.after(signature.open)..self.parser.at;
        let body = self.function_body_range();
        let parser = &self.parser;
        let is_ended = body.is_some() || matches!(parser.kind(), Kind::Semicolon | Kind::Comma | Kind::End);
        (is_ended || parser.starts_line_at(parser.at)).then_some(())?;
        if result.is_none() && (specifiers.base.is_some() || !(is_special || may_construct)) {
            result = Some(std::mem::take(&mut named.declared));
        }
        if body.is_none() && context.class_name.is_empty() && self.may_be_variable(result.as_ref(), &signature) {
            flags |= Flags::AMBIGUOUS;
            let variable = Named { path: named.path.clone(), token: named.token, declared: result.clone()? };
            let head = Head { start: head.start, template: head.template.clone(), flags, ..Head::default() };
            self.add_variable(&head, variable, None, signature.open, context);
        }
        let tokens = self.parser.tokens;
        let name_end = if tokens[named.token].is_identifier() { named.token + 1 } else { signature.open };
        position.position = self.position(head.start, named.token..name_end);
        position.position.is_written &= !tokens[tail].iter().any(is_optional_final);
        position.final_offset.take_if(|_| !position.position.is_written);
        position.virtual_keyword =
            specifiers.virtual_keyword.map(|at| tokens[at]).filter(|it| it.is_plain()).map(|it| it.span);
        if body.is_none() && self.parser.kind() == Kind::Semicolon {
            position.position.whole.end = position.position.whole.end.max(tokens[self.parser.at].span.end);
        }
        if context.class_name.is_empty() && flags.intersects(Flags::VIRTUAL | Flags::OVERRIDE | Flags::FINAL) {
            // Its class is broken, or includes this file.
            self.doubt_each(named.token..named.token + 1, Effects::OVERRIDE, Cause::BrokenCode);
        }
        if flags.contains(Flags::REFLECTED) {
            self.doubt_each(named.token..named.token + 1, Effects::CALL, Cause::Framework(name!("Q_OBJECT")));
        }
        let index = self.found.outline.functions.len();
        self.found.positions.functions.push(position);
        let (scope, access, template, parameters) =
            (context.scope, context.access, head.template.clone(), signature.parameters);
        self.found.outline.functions.push(Function {
            scope,
            path: named.path,
            template,
            result,
            parameters,
            access,
            flags,
            body: None,
        });
        for range in std::mem::take(&mut self.parser.default_arguments) {
            if identifiers(&tokens[range.clone()]).next().is_some() {
                self.add_body(BodyOwner::Other(scope), BodyKind::Expression, range);
            }
        }
        let Some(range) = body else { return Some(false) };
        let body = self.add_body(BodyOwner::Function(index as u32), BodyKind::Function, range);
        self.found.outline.functions[index].body = Some(body);
        Some(true)
    }

    /// `Timer timer(start);` or `Timer timer(now(clock));`
    fn may_be_variable(&self, result: Option<&Type>, signature: &Signature) -> bool {
        let is_void = |it: &Type| it.base == TypeBase::Builtin(name!("void")) && it.layers.outermost().is_none();
        let may_be_value = |it: &Type| {
            matches!(it.base, TypeBase::Named(_) | TypeBase::Function(_)) && it.layers.outermost().is_none()
        };
        result.is_some_and(|result| !is_void(result))
            && self.parser.after(signature.open) == self.parser.at
            && !self.parser.is_done()
            && !signature.parameters.is_empty()
            && signature.parameters.iter().all(|it| {
                may_be_value(&it.declared) && (it.name.is_empty() || matches!(it.declared.base, TypeBase::Function(_)))
            })
    }

    /// All between the declarator and the body or the `;`.
    fn function_tail(&mut self, result: &mut Type, position: &mut FunctionPosition) -> Option<Flags> {
        let mut flags = Flags::empty();
        let mut final_place = Some(self.before_attributes(self.parser.at));
        let mut is_final_placed = false;
        loop {
            let start = self.parser.at;
            let is_macro = self.parser.kind() == Kind::Identifier && self.is_trailing_macro();
            let parser = &mut self.parser;
            match (parser.kind(), parser.text()) {
                (Kind::Identifier, word @ ("override" | "final" | "sealed")) => {
                    let token = &parser.tokens[start];
                    flags.set(
                        if word == "override" { Flags::OVERRIDE } else { Flags::FINAL },
                        !is_optional_final(token),
                    );
                    position.override_keyword =
                        position.override_keyword.or((word == "override" && token.is_plain()).then_some(token.span));
                    final_place = final_place.or(Some(start));
                    is_final_placed = true;
                    parser.at += 1;
                }
                (Kind::Identifier, word) if is_macro => {
                    // It may be `noexcept`, which `final` must follow, or an attribute, which it must not.
                    final_place.take_if(|_| !is_final_placed);
                    flags.set(Flags::CONST, flags.contains(Flags::CONST) || word.ends_with("_CONST"));
                    self.parser.at += 1;
                    self.parser.skip_parentheses();
                }
                (Kind::Asm, _) => parser.skip_trailing_macros(),
                (Kind::Requires, _) => parser.skip_requires_clause(),
                (Kind::Arrow, _) => *result = parser.trailing_result()?,
                (Kind::Assign, _) => {
                    flags |= match parser.next_kind() {
                        Kind::Default => Flags::DEFAULTED,
                        Kind::Delete => Flags::DELETED,
                        Kind::Number | Kind::Null => Flags::PURE,
                        _ => return None,
                    };
                    parser.at += 2;
                    parser.skip_parentheses();
                }
                _ => flags |= parser.function_qualifiers(),
            }
            if self.parser.at == start {
                position.final_offset = final_place.and_then(|at| self.offset_before(at));
                return Some(flags);
            }
        }
    }

    /// GCC takes `final` before a GNU attribute, and after one in square brackets.
    fn before_attributes(&self, end: usize) -> usize {
        let mut at = end;
        while self.parser.tokens[at - 1].kind == Kind::CloseParen {
            let open = self.parser.partner(at - 1);
            if open == 0 || self.parser.tokens[open - 1].kind != Kind::Attribute {
                break;
            }
            at = open - 1;
        }
        at
    }

    /// Whether the identifier after a function's parameters is not rather the start of the next declaration.
    fn is_trailing_macro(&self) -> bool {
        let parser = &self.parser;
        let has_arguments = parser.next_kind() == Kind::OpenParen;
        let follower = if has_arguments { parser.after(parser.at + 1) } else { parser.at + 1 };
        let may_follow = match parser.kind_at(follower) {
            Kind::Identifier => {
                looks_like_macro(parser.text_at(follower)) || matches!(parser.text_at(follower), "override" | "final")
            }
            Kind::Semicolon | Kind::OpenBrace | Kind::Assign | Kind::Colon | Kind::Arrow | Kind::Try | Kind::Comma => {
                true
            }
            Kind::Const | Kind::Noexcept | Kind::Throw | Kind::Attribute | Kind::Requires => true,
            _ => false,
        };
        may_follow && (looks_like_macro(parser.text()) || !parser.starts_line_at(parser.at))
    }

    /// With the member initializers and the handlers.
    fn function_body_range(&mut self) -> Option<std::ops::Range<usize>> {
        let parser = &mut self.parser;
        let start = parser.at;
        parser.attempt(|parser| {
            let is_tried = parser.eat(Kind::Try);
            if parser.eat(Kind::Colon) {
                parser.at = parser.body_after_initializers(parser.at);
            }
            (parser.kind() == Kind::OpenBrace).then(|| parser.skip())?;
            while is_tried && parser.eat(Kind::Catch) {
                parser.skip_parentheses();
                parser.skip();
            }
            Some(start..parser.at)
        })
    }
}
