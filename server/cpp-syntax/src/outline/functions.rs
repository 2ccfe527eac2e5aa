//! A function's declaration from its parameters on: the qualifiers, where `final` would go, and the body's extent.

use devirt_model::{Cause, Effects, name};

use super::declarations::Named;
use super::{Context, Head, Reader, is_optional_final};
use crate::ast::{BodyOwner, Flags, Function, FunctionPosition, Type, TypeBase};
use crate::body_source::BodyKind;
use crate::parse::{Signature, Specifiers};
use crate::token::{Kind, identifiers, looks_like_macro};

impl<'a> Reader<'_, 'a> {
    /// Says whether it was a definition, which no other declarator follows.
    pub(super) fn function(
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
