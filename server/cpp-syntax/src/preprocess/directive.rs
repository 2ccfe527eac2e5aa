//! One directive's line, taken apart.

use devirt_model::Word;

use crate::lexer::Lexer;
use crate::token::{Kind, Token};

#[derive(Clone, Copy)]
pub(crate) enum Directive<'a> {
    /// What follows `#define`.
    Define(&'a str),
    Undefine(Word),
    /// What follows `#include`.
    Include(&'a str),
    If(Condition<'a>),
    /// Also `#elif`.
    Else(Condition<'a>),
    EndIf,
    PragmaOnce,
    Other,
}

#[derive(Clone, Copy)]
pub(crate) enum Condition<'a> {
    Expression(&'a str),
    Defined(&'a str),
    NotDefined(&'a str),
    Always,
}

impl<'a> Directive<'a> {
    pub fn parse(line: &'a str) -> Self {
        let mut lexer = Lexer::of_line(line);
        let keyword = lexer.next_token();
        let first = lexer.next_token();
        let rest = line[first.span.start as usize..].trim_end_matches(|it: char| it.is_whitespace() || it == '\\');
        match keyword.text {
            "define" if first.is_identifier() => Self::Define(rest),
            "undef" => Self::Undefine(first.word),
            "include" | "include_next" | "import" => Self::Include(rest),
            "if" => Self::If(Condition::Expression(rest)),
            "ifdef" => Self::If(Condition::Defined(first.text)),
            "ifndef" => Self::If(Condition::NotDefined(first.text)),
            "elif" => Self::Else(Condition::Expression(rest)),
            "elifdef" => Self::Else(Condition::Defined(first.text)),
            "elifndef" => Self::Else(Condition::NotDefined(first.text)),
            "else" => Self::Else(Condition::Always),
            "endif" => Self::EndIf,
            "pragma" if first.text == "once" => Self::PragmaOnce,
            _ => Self::Other,
        }
    }
}

/// Whether a macro is defined, where that is known.
pub(crate) type Oracle<'o> = &'o dyn Fn(&str) -> Option<bool>;

impl<'a> Condition<'a> {
    /// Longer conditions are not evaluated, which bounds the recursion.
    const MAX_TOKENS: usize = 256;

    pub fn evaluate(self, is_defined: Oracle) -> Option<bool> {
        match self {
            Self::Always => Some(true),
            Self::Defined(name) => is_defined(name),
            Self::NotDefined(name) => is_defined(name).map(|defined| !defined),
            Self::Expression(text) => {
                let tokens = Vec::from_iter(Lexer::of_line(text).take(Self::MAX_TOKENS));
                if tokens.len() < Self::MAX_TOKENS { evaluate(&tokens, is_defined) } else { None }
            }
        }
    }

    /// The `X` of `#ifndef X` or `#if !defined(X)`.
    pub fn guarded_name(self) -> Option<&'a str> {
        match self {
            Self::NotDefined(name) => Some(name),
            Self::Expression(text) => {
                let mut tokens = Lexer::of_line(text).filter(|token| token.kind.nesting() == 0).map(|token| token.text);
                match [(); 4].map(|()| tokens.next()) {
                    [Some("!"), Some("defined"), name, None] => name,
                    _ => None,
                }
            }
            _ => None,
        }
    }
}

fn evaluate(tokens: &[Token], is_defined: Oracle) -> Option<bool> {
    let outermost = |kind| {
        let mut depth = 0;
        tokens.iter().position(|token| {
            depth += token.kind.nesting();
            depth == 0 && token.kind == kind
        })
    };
    if outermost(Kind::Question).is_some() {
        return None;
    }
    for (operator, decisive) in [(Kind::Or, true), (Kind::And, false)] {
        if let Some(at) = outermost(operator) {
            let sides = [evaluate(&tokens[..at], is_defined), evaluate(&tokens[at + 1..], is_defined)];
            return if sides.contains(&Some(decisive)) { Some(decisive) } else { sides[0].and(sides[1]) };
        }
    }
    let is_comparison = [Kind::Equality, Kind::Less, Kind::Greater, Kind::Ordering].into_iter().find_map(outermost);
    match tokens {
        // An undefined macro is 0, and no version is below 1.
        [name, order, _] if matches!(order.text, ">" | ">=") && name.is_identifier() => {
            is_defined(name.text).filter(|defined| !defined)
        }
        _ if is_comparison.is_some() => None,
        [only] => match only.text {
            "0" | "false" => Some(false),
            "1" | "true" => Some(true),
            name => is_defined(name).filter(|&defined| !defined || name.starts_with("__")),
        },
        [keyword, name] | [keyword, _, name, _] if keyword.text == "defined" => is_defined(name.text),
        [not, rest @ ..] if not.kind == Kind::Not => evaluate(rest, is_defined).map(|value| !value),
        [open, inside @ .., _] if open.kind == Kind::OpenParen => {
            (outermost(Kind::CloseParen) == Some(tokens.len() - 1)).then(|| evaluate(inside, is_defined))?
        }
        _ => None,
    }
}
