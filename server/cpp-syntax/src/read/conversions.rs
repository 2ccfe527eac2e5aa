//! Where a file may cast, as far as its tokens tell. It picks the bodies to type, and decides nothing itself.

use std::collections::BTreeSet;
use std::ops::Range;

use devirt_model::Name;
use rustc_hash::FxHashSet;

use crate::ast::{Conversion, ConversionKind, MutableCast};
use crate::parse::{Angles, Parser};
use crate::token::{Kind, Token, identifiers};

/// No type in a C-style cast or qualified callee is looked for over more tokens than this.
const MAX_TYPE_TOKENS: usize = 64;

/// Adds those that start at a token.
#[inline]
pub(super) fn add_at(parser: &Parser, at: usize, found: &mut Vec<Conversion>) {
    match parser.tokens[at].kind {
        Kind::Cast if parser.text_at(at) != "dynamic_cast" => add_named_cast(parser, at, found),
        Kind::OpenParen if at > 1 => add_at_parenthesis(parser, at, found),
        Kind::Assign if at > 2 => add_initialization(parser, at, found),
        Kind::Identifier if parser.kind_at(at + 1) == Kind::Less && parser.text_at(at) == "bit_cast" => {
            add_named_cast(parser, at, found);
        }
        Kind::Identifier if at > 0 && starts_value(parser.tokens[at - 1].kind) => add_use(parser, at, found),
        Kind::Class if parser.text_at(at) == "union" => add_union(parser, at, found),
        _ => {}
    }
}

fn add_named_cast(parser: &Parser, at: usize, found: &mut Vec<Conversion>) {
    if let Some(close) = parser.template_arguments_end(at + 1, Angles::InType) {
        add_cast(parser, at, at + 2..close, close + 2, found);
    }
}

/// Each member of a union is a cast of the others.
fn add_union(parser: &Parser, keyword: usize, found: &mut Vec<Conversion>) {
    let Some(open) = (keyword + 1..keyword + 3).find(|&at| parser.kind_at(at) == Kind::OpenBrace) else { return };
    let (members, offset) = (&parser.tokens[open..parser.partner(open)], parser.tokens[keyword].span.start);
    let cast = |token: &Token| Conversion { kind: ConversionKind::Cast, name: token.name(), offset };
    found.extend(identifiers(members).take(MAX_TYPE_TOKENS).map(cast));
}

fn add_at_parenthesis(parser: &Parser, open: usize, found: &mut Vec<Conversion>) {
    let (tokens, close) = (parser.tokens, parser.partner(open));
    let mut add =
        |kind, at: usize| found.push(Conversion { kind, name: tokens[at].name(), offset: tokens[open].span.start });
    match tokens[open - 1].kind {
        Kind::New => {
            if let Some((_, last)) = parser.path_end(close + 1) {
                add(ConversionKind::Placement, last);
            }
        }
        // `Shape* (*)()` or `unique_ptr<Shape>()`, as a template's argument.
        Kind::Star | Kind::Ampersand | Kind::Greater
            if tokens[open - 2].is_identifier() && is_function_type_argument(parser, open) =>
        {
            add(ConversionKind::Cast, open - 2);
        }
        Kind::Identifier | Kind::Greater | Kind::If | Kind::While | Kind::For | Kind::Switch | Kind::Operator => {}
        _ if is_type(parser, open + 1..close) && starts_operand(parser.kind_at(close + 1)) => {
            add_cast(parser, open, open + 1..close, close + 1, found);
        }
        _ => {}
    }
}

fn is_function_type_argument(parser: &Parser, open: usize) -> bool {
    let parameters = if parser.kind_at(open + 1) == Kind::Star { parser.after(open) } else { open };
    parser.kind_at(parameters) == Kind::OpenParen && parser.kind_at(parser.after(parameters)).is_greater()
}

fn is_type(parser: &Parser, range: Range<usize>) -> bool {
    use Kind::*;
    range.len() <= MAX_TYPE_TOKENS
        && matches!(parser.kind_at(range.start), Identifier | Scope | Const | Volatile | Class | Typename | Builtin)
        && parser.tokens[range].iter().all(|token| {
            matches!(token.kind, Identifier | Scope | Const | Volatile | Class | Typename | Builtin | Ignored)
                || matches!(token.kind, Star | Ampersand | And | Less | Greater | GreaterJoined)
                || matches!(token.kind, Comma | OpenParen | CloseParen)
        })
}

fn starts_operand(kind: Kind) -> bool {
    use Kind::*;
    matches!(kind, Identifier | Scope | This | New | Cast | Number | OpenParen | Star | Ampersand)
}

fn add_cast(parser: &Parser, start: usize, target: Range<usize>, operand: usize, found: &mut Vec<Conversion>) {
    let (offset, keyword) = (parser.tokens[start].span.start, parser.text_at(start));
    let tokens = &parser.tokens[target];
    let mut shape = tokens.iter().map(|token| token.kind).filter(|&kind| kind != Kind::Const);
    let (outermost, next) = (shape.next_back(), shape.next_back());
    let is_indirect = matches!(outermost, Some(Kind::Star | Kind::Ampersand));
    let is_of_pointer = matches!(next, Some(Kind::Star | Kind::Greater));
    let mut add = |kind, name| found.push(Conversion { kind, name, offset });
    let may_hide_pointer = matches!(tokens, [name, last] if name.is_identifier() && last.kind == Kind::Ampersand);
    if is_indirect && (keyword == "const_cast" || keyword == "(" && (is_of_pointer || may_hide_pointer)) {
        identifiers(tokens).for_each(|token| add(ConversionKind::MutableCast, token.name()));
    }
    if keyword == "const_cast" {
        return;
    }
    let is_plain = is_indirect && next == Some(Kind::Identifier) && shape.next().is_none();
    let kind = if is_plain { ConversionKind::PlainCast } else { ConversionKind::Cast };
    identifiers(tokens).for_each(|token| add(kind, token.name()));
    if parser.kind_at(operand) == Kind::Ampersand {
        add(ConversionKind::CastOfAddress, Name::default());
    }
}

/// `Engine* engine = open_engine();`
fn add_initialization(parser: &Parser, assign: usize, found: &mut Vec<Conversion>) {
    let (tokens, callee) = (parser.tokens, assign + 1);
    let declaration = [3, 2, 1].map(|back| tokens[assign - back].kind);
    let is_indirect = matches!(declaration, [Kind::Identifier, Kind::Star | Kind::Ampersand, Kind::Identifier]);
    if is_indirect && parser.kind_at(callee) == Kind::Identifier && parser.kind_at(callee + 1) == Kind::OpenParen {
        let kind = ConversionKind::ResultOf(tokens[callee].name());
        found.push(Conversion { kind, name: tokens[assign - 3].name(), offset: tokens[assign].span.start });
    }
}

/// Or a statement.
fn starts_value(kind: Kind) -> bool {
    use Kind::*;
    matches!(kind, Return | Assign | OpenParen | Comma | Colon | Semicolon | OpenBrace | CloseBrace)
}

/// `vendor::open(`, `vendor::Loader loader`, `= vendor::current;`, and the cast in `Factory(find(name))`.
fn add_use(parser: &Parser, first: usize, found: &mut Vec<Conversion>) {
    let mut last = first;
    while parser.kind_at(last + 1) == Kind::Scope && last < first + MAX_TYPE_TOKENS {
        last += 2;
    }
    if parser.kind_at(last) != Kind::Identifier {
        return;
    }
    let (tokens, offset, next) = (parser.tokens, parser.tokens[first].span.start, parser.kind_at(last + 1));
    if last > first
        && matches!(next, Kind::OpenParen | Kind::Identifier | Kind::Semicolon)
        && tokens[first].text != "std"
    {
        found.push(Conversion { kind: ConversionKind::QualifiedUse, name: tokens[first].name(), offset });
    }
    let is_value = matches!(tokens[first - 1].kind, Kind::Return | Kind::Assign | Kind::OpenParen | Kind::Comma);
    if is_value
        && [1, 2, 3].map(|ahead| parser.kind_at(last + ahead)) == [Kind::OpenParen, Kind::Identifier, Kind::OpenParen]
    {
        found.push(Conversion { kind: ConversionKind::FunctionalCast, name: tokens[last].name(), offset });
    }
}

/// Of the conversions of a file.
pub(super) fn mutable_casts(conversions: &[Conversion]) -> Vec<MutableCast> {
    let of_kind = |kind| conversions.iter().filter(move |each| each.kind == kind);
    let plain = FxHashSet::from_iter(of_kind(ConversionKind::PlainCast).map(|each| each.offset));
    let casts = of_kind(ConversionKind::MutableCast);
    let casts = casts.map(|each| MutableCast { name: each.name, is_plain: plain.contains(&each.offset) });
    BTreeSet::from_iter(casts).into_iter().collect()
}
