//! What name lookup wants to know of a file without parsing its bodies, taken from the tokens.

use std::ops::Range;

use devirt_model::{Cause, Doubt, Effects, Key, PrivateKey, Publisher, Word};

use super::conversions;
use crate::ast::{Conversion, ConversionKind, TemplateArgument};
use crate::parse::{Angles, Parser};
use crate::token::{Kind, looks_like_macro};

#[derive(Default)]
pub(super) struct Uses {
    pub template_arguments: Vec<TemplateArgument>,
    pub conversions: Vec<Conversion>,
    /// Each with the offset of what raised it.
    pub keys: Vec<(u32, Key)>,
    pub deepest_nesting: usize,
}

/// What a file's tokens show.
#[derive(Hash)]
pub enum SyntaxKey<'a> {
    /// It binds mutable references to this many parts of something: `auto& [x, y] = point;`.
    Binding(usize),
    /// It has a [`ConversionKind::MutableCast`].
    MutableCast,
    /// It gives a function of this name an argument in braces.
    GivesBraces(Word),
    /// It gives a template this name as an argument.
    TemplateArgument(&'a str),
}

impl PrivateKey for SyntaxKey<'_> {
    const PUBLISHER: Publisher = Publisher::CppSyntax;
}

/// A trait of the standard library whose answer a fix could change.
pub fn asks_about_hierarchy(template: &str) -> bool {
    matches!(template.trim_end_matches("_v"), "is_final" | "is_abstract" | "is_polymorphic")
}

impl Uses {
    pub fn find(parser: &Parser) -> Self {
        let tokens = parser.tokens;
        let mut uses = Self::default();
        let mut open: Vec<usize> = Vec::new();
        for (at, token) in tokens.iter().enumerate() {
            conversions::add_at(parser, at, &mut uses.conversions);
            let previous = |back: usize| at.checked_sub(back).map(|before| &tokens[before]);
            if token.kind == Kind::Less
                && let Some(template) = previous(1).filter(|it| it.is_identifier())
                && (asks_about_hierarchy(template.text)
                    || previous(3)
                        .is_none_or(|qualifier| qualifier.text != "std" || tokens[at - 2].kind != Kind::Scope))
            {
                uses.add_arguments(parser, at);
            } else if token.kind.opens() {
                if token.kind == Kind::OpenBrace
                    && previous(1).is_some_and(|it| matches!(it.kind, Kind::OpenParen | Kind::Comma))
                {
                    let call = open.last().filter(|&&paren| tokens[paren].kind == Kind::OpenParen);
                    let callee = call.and_then(|&paren| callee(parser, paren));
                    uses.keys
                        .extend(callee.map(|at| (token.span.start, SyntaxKey::GivesBraces(tokens[at].word).into())));
                }
                if token.kind == Kind::OpenBracket
                    && previous(1).is_some_and(|it| matches!(it.kind, Kind::Ampersand | Kind::And))
                    && previous(2).is_some_and(|it| it.kind == Kind::Auto)
                    && previous(3).is_none_or(|it| it.kind != Kind::Const)
                {
                    uses.keys.push((
                        token.span.start,
                        SyntaxKey::Binding(arguments(parser, at, parser.partner(at)).count()).into(),
                    ));
                }
                open.push(at);
                uses.deepest_nesting = uses.deepest_nesting.max(open.len());
            } else if token.kind.closes() {
                open.pop();
            }
        }
        let mutable = uses.conversions.iter().filter(|each| each.kind == ConversionKind::MutableCast);
        uses.keys.extend(mutable.map(|each| (each.offset, SyntaxKey::MutableCast.into())));
        uses
    }

    /// `open` is the `<` after a template's name.
    fn add_arguments(&mut self, parser: &Parser, open: usize) {
        let (tokens, close) = (parser.tokens, parser.template_arguments_end(open, Angles::InType).unwrap_or(open));
        let (template, offset) = (&tokens[open - 1], tokens[open - 1].span.start);
        for at in arguments(parser, open, close).filter_map(|range| name_in(parser, range)) {
            let argument = tokens[at].name();
            self.template_arguments.push(TemplateArgument { template: template.name(), argument, offset });
            self.keys.push((offset, SyntaxKey::TemplateArgument(&argument).into()));
        }
    }
}

/// In a body, a statement that is an unknown macro's use may define a class that derives from a name that it is given.
pub(super) fn doubts_of_unknown_macros(parser: &Parser, body: Range<usize>, doubts: &mut Vec<Doubt>) {
    let tokens = parser.tokens;
    for open in body.skip(2).filter(|&at| tokens[at].kind == Kind::OpenParen) {
        let name = &tokens[open - 1];
        if name.is_identifier() && tokens[open - 2].kind.ends_statement() && looks_like_macro(name.text) {
            let cause = Cause::UnknownMacro(name.name());
            let names = arguments(parser, open, parser.partner(open)).filter_map(|range| name_in(parser, range));
            let names = names.map(|at| tokens[at].name());
            doubts.extend(names.map(|name| Doubt::new(name, Effects::EXTEND | Effects::CONSTRUCT, cause)));
        }
    }
}

fn arguments(parser: &Parser, open: usize, close: usize) -> impl Iterator<Item = Range<usize>> {
    let from = move |start: usize| {
        let mut at = start;
        while at < close && parser.tokens[at].kind != Kind::Comma {
            let nested =
                parser.template_arguments_end(at, Angles::InType).filter(|_| parser.tokens[at - 1].is_identifier());
            at = parser.after(nested.unwrap_or(at));
        }
        (start < close).then_some(start..at.min(close))
    };
    std::iter::successors(from(open + 1), move |previous| from(previous.end + 1))
}

/// The last part of an argument that is just a name, perhaps `const`.
fn name_in(parser: &Parser, argument: Range<usize>) -> Option<usize> {
    let start = parser.find(argument.start, |kind| !matches!(kind, Kind::Const | Kind::Typename | Kind::Class));
    let (end, last) = parser.path_end(start)?;
    let end = end + usize::from(parser.kind_at(end) == Kind::Const);
    (end == argument.end && parser.tokens[last].is_identifier()).then_some(last)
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
