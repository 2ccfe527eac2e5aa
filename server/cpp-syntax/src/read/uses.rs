//! What name lookup wants to know of a file without parsing its bodies, taken from the tokens.

use std::ops::Range;

use devirt_model::{Cause, Doubt, Effects, Key, KeyKind, Word};

use crate::ast::TemplateArgument;
use crate::parse::{Angles, Parser};
use crate::token::{Kind, looks_like_macro};

#[derive(Default)]
pub(super) struct Uses {
    pub template_arguments: Vec<TemplateArgument>,
    /// The functions that are given a braced list, as in `add(key, {})`, with the offset of each.
    pub braced_calls: Vec<(u32, Word)>,
    pub deepest_nesting: usize,
}

pub(super) fn keys(template_arguments: &[TemplateArgument], braced_calls: &[(u32, Word)]) -> Vec<Key> {
    let arguments = template_arguments.iter().map(|it| Key::new(KeyKind::Instantiates, &it.argument));
    arguments.chain(braced_calls.iter().map(|&(_, callee)| Key::of_word(KeyKind::Lambda, callee))).collect()
}

impl Uses {
    pub fn find(parser: &Parser) -> Self {
        let tokens = parser.tokens;
        let mut uses = Self::default();
        let mut open: Vec<usize> = Vec::new();
        for (at, token) in tokens.iter().enumerate() {
            let previous = |back: usize| at.checked_sub(back).map(|before| &tokens[before]);
            if token.kind == Kind::Less
                && let Some(template) = previous(1).filter(|it| it.is_identifier())
                && previous(3).is_none_or(|qualifier| qualifier.text != "std" || tokens[at - 2].kind != Kind::Scope)
            {
                let close = parser.template_arguments_end(at, Angles::InType).unwrap_or(at);
                uses.template_arguments.extend(names_among(parser, at, close).map(|argument| TemplateArgument {
                    template: template.name(),
                    argument: tokens[argument].name(),
                    offset: template.span.start,
                }));
            } else if token.kind.opens() {
                if token.kind == Kind::OpenBrace
                    && previous(1).is_some_and(|it| matches!(it.kind, Kind::OpenParen | Kind::Comma))
                {
                    let call = open.last().filter(|&&paren| tokens[paren].kind == Kind::OpenParen);
                    uses.braced_calls.extend(
                        call.and_then(|&paren| callee(parser, paren)).map(|at| (token.span.start, tokens[at].word)),
                    );
                }
                open.push(at);
                uses.deepest_nesting = uses.deepest_nesting.max(open.len());
            } else if token.kind.closes() {
                open.pop();
            }
        }
        uses
    }
}

/// In a body, a statement that is an unknown macro's use may define a class that derives from a name that it is given.
pub(super) fn doubts_of_unknown_macros(parser: &Parser, body: Range<usize>, doubts: &mut Vec<Doubt>) {
    let tokens = parser.tokens;
    for open in body.skip(2).filter(|&at| tokens[at].kind == Kind::OpenParen) {
        let name = &tokens[open - 1];
        if name.is_identifier() && tokens[open - 2].kind.ends_statement() && looks_like_macro(name.text) {
            let cause = Cause::UnknownMacro(name.name());
            let names = names_among(parser, open, parser.partner(open)).map(|at| tokens[at].name());
            doubts.extend(names.map(|name| Doubt::new(name, Effects::EXTEND | Effects::CONSTRUCT, cause)));
        }
    }
}

/// The last parts of those arguments that are just a name, perhaps `const`.
fn names_among(parser: &Parser, open: usize, close: usize) -> impl Iterator<Item = usize> {
    let next = move |&start: &usize| {
        let mut at = start;
        while at < close && parser.tokens[at].kind != Kind::Comma {
            let nested =
                parser.template_arguments_end(at, Angles::InType).filter(|_| parser.tokens[at - 1].is_identifier());
            at = parser.after(nested.unwrap_or(at));
        }
        Some(at + 1)
    };
    std::iter::successors(Some(open + 1), next).take_while(move |&start| start < close).filter_map(move |start| {
        let start = parser.find(start, |kind| !matches!(kind, Kind::Const | Kind::Typename | Kind::Class));
        let (end, last) = parser.path_end(start)?;
        let end = end + usize::from(parser.kind_at(end) == Kind::Const);
        ((end == close || parser.kind_at(end) == Kind::Comma) && parser.tokens[last].is_identifier()).then_some(last)
    })
}

/// The name before a `(`, and before any template arguments.
fn callee(parser: &Parser, paren: usize) -> Option<usize> {
    let mut depth = 0;
    (0..paren)
        .rev()
        .take(64)
        .find(|&at| {
            let kind = parser.tokens[at].kind;
            depth += i32::from(kind.is_greater()) - i32::from(kind == Kind::Less);
            depth <= 0 && kind != Kind::Less
        })
        .filter(|&at| parser.tokens[at].is_identifier())
}
