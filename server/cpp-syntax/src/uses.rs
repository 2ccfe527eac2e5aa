//! What name lookup wants to know of a file without parsing its bodies, taken from the tokens.

use devirt_model::{Key, KeyKind};

use crate::ast::TemplateArgument;
use crate::parse::{Angles, Parser};
use crate::token::Kind;

/// The names that are given to templates, and the keys of those and of the functions that are given a braced list.
pub(crate) fn find_uses(parser: &Parser, keys: &mut Vec<Key>) -> Vec<TemplateArgument> {
    let tokens = parser.tokens;
    let mut arguments = Vec::new();
    let mut open = Vec::new();
    for (at, token) in tokens.iter().enumerate().skip(1) {
        let previous = &tokens[at - 1];
        match token.kind {
            Kind::Less if previous.is_identifier() && !(at > 2 && tokens[at - 3].text == "std") => {
                for argument in named_arguments(parser, at) {
                    keys.push(Key::of_word(KeyKind::Instantiates, tokens[argument].word));
                    let (template, offset) = (previous.name(), previous.span.start);
                    arguments.push(TemplateArgument { template, argument: tokens[argument].name(), offset });
                }
            }
            Kind::OpenBrace if matches!(previous.kind, Kind::OpenParen | Kind::Comma) => {
                let call = open.last().copied().filter(|&paren: &usize| tokens[paren].kind == Kind::OpenParen);
                keys.extend(
                    call.and_then(|paren| callee(parser, paren))
                        .map(|at| Key::of_word(KeyKind::Lambda, tokens[at].word)),
                );
            }
            _ => {}
        }
        if token.kind.opens() {
            open.push(at);
        } else if token.kind.closes() {
            open.pop();
        }
    }
    arguments
}

/// The last parts of those arguments that are just a name, perhaps `const`.
fn named_arguments(parser: &Parser, open: usize) -> impl Iterator<Item = usize> {
    let close = parser.template_arguments_end(open, Angles::InType).unwrap_or(open);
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
