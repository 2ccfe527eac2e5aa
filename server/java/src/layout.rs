//! Where each body of a file is and what it may do, told from its tokens alone.

use devirt_model::{BodyLayout, Span, Word, identifiers};

use crate::outline::{BodyMember, BodyRole, ClassLink, Nesting, Outline};
use crate::syntax::skeleton::Code;
use crate::syntax::tokens::{TokenKind, Tokens};

/// A longer body is not parsed. The JVM limits a method to 64 kB of bytecode.
const MAX_BODY_BYTES: usize = 1 << 20;
/// The body in which a file passes this many calls is not parsed, nor is any later one that has a call.
const MAX_CALLS_IN_FILE: usize = 400_000;

#[derive(Clone, Copy, PartialEq)]
pub struct BodySyntax {
    /// Where its code starts. A method's body spans its head too, for the sake of the parameters.
    pub code_start: u32,
    /// It may call a method or relate two types, which is all that findings ask of a body.
    pub needs_typing: bool,
    pub has_lambdas: bool,
    pub exceeded: Option<Limit>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Limit {
    Length,
    Calls,
}

pub fn lay_out(tokens: &Tokens, bodies: &[Code], outline: &Outline) -> (Vec<BodyLayout>, Vec<BodySyntax>) {
    let mut calls = 0;
    bodies
        .iter()
        .zip(&outline.bodies)
        .map(|(code, &role)| lay_out_body(tokens, code, role, outline, &mut calls))
        .unzip()
}

/// Completes "not read in full, because ...". A table that calls nothing loses nothing by its length.
pub fn problem(bodies: &[BodySyntax]) -> Option<String> {
    Some(match bodies.iter().filter(|body| body.needs_typing).find_map(|body| body.exceeded)? {
        Limit::Length => format!("it has a body of more than {} MB", MAX_BODY_BYTES >> 20),
        Limit::Calls => format!("it has more than {MAX_CALLS_IN_FILE} calls"),
    })
}

/// `calls` counts those of the file so far.
fn lay_out_body(
    tokens: &Tokens,
    code: &Code,
    role: Option<BodyRole>,
    outline: &Outline,
    calls: &mut usize,
) -> (BodyLayout, BodySyntax) {
    let end = tokens.list[code.tokens.end - 1].span.end;
    let code_start = tokens.list.get(code.tokens.start).map_or(end, |first| first.span.start.min(end));
    let mut body = BodySyntax { code_start, needs_typing: false, has_lambdas: false, exceeded: None };
    let calls_before = *calls;
    let mut words = Vec::new();
    let mut implied = Vec::new();
    for index in code.tokens.clone() {
        match tokens.kind(index) {
            TokenKind::Word => {
                words.push(Word::new(tokens.spelling(index)));
                *calls += usize::from(tokens.is(index + 1, b'('));
                body.needs_typing |= tokens.is(index + 1, b'(') && tokens.kind(index - 1) != TokenKind::New;
            }
            TokenKind::Arrow | TokenKind::DoubleColon => body.has_lambdas = true,
            TokenKind::Mark(b'@') => implied.push("close"),
            // A template's expressions.
            TokenKind::Text if tokens.is(index.wrapping_sub(1), b'.') => {
                words.extend(identifiers(tokens.spelling(index)).map(Word::new));
                body.needs_typing = true;
            }
            TokenKind::Mark(b')' | b'=') | TokenKind::Keyword
                if !body.needs_typing && may_relate_types(tokens, index) =>
            {
                body.needs_typing = true
            }
            TokenKind::Mark(b'+') if implied.last() != Some(&"toString") => implied.push("toString"),
            TokenKind::Keyword if tokens.is(index + 1, b'(') => match tokens.spelling(index) {
                "for" => implied.extend(["iterator", "hasNext", "next"]),
                "try" => implied.push("close"),
                _ => {}
            },
            _ => {}
        }
    }
    body.needs_typing |= body.has_lambdas || implied.iter().any(|&name| name != "toString") || role.is_none();
    if (end - code_start) as usize > MAX_BODY_BYTES {
        (body.exceeded, *calls) = (Some(Limit::Length), calls_before);
    } else if *calls > MAX_CALLS_IN_FILE.max(calls_before) {
        body.exceeded = Some(Limit::Calls);
    }
    words.extend(implied.into_iter().map(Word::new));
    let mut start = code_start;
    if body.has_lambdas {
        words.extend(tokens.words(code.head..code.tokens.start).map(Word::new));
    }
    if let Some(role) = role {
        if let BodyMember::Method(_) = role.member {
            start = tokens.list[code.head].span.start;
        }
        words.extend(outline.implied_names(role).map(|name| Word::new(&name)));
        // A lambda can take its type from what any class around it inherits.
        let mut around = outline.classes.get(role.class as usize).filter(|_| body.has_lambdas);
        while let Some(class) = around {
            words.push(Word::new(&class.name));
            around = if let Nesting::Member(ClassLink::InFile(outer)) = class.nesting {
                outline.classes.get(outer as usize)
            } else {
                None
            };
        }
    }
    (BodyLayout { span: Span::new(start, end), words: words.into_iter().collect() }, body)
}

/// Whether a token may end a cast or a comparison's operator, or start a test of a type or a wildcard's bound.
fn may_relate_types(tokens: &Tokens, index: usize) -> bool {
    let is_operand = |at| {
        matches!(tokens.kind(at), TokenKind::Word | TokenKind::New)
            || matches!(tokens.spelling(at), "this" | "super" | "switch" | "(")
    };
    match tokens.spelling(index) {
        ")" => is_operand(index + 1) && tokens.kind(tokens.partner(index).wrapping_sub(1)) != TokenKind::Word,
        "=" => matches!(tokens.spelling(index - 1), "=" | "!") && is_operand(index + 1),
        "extends" => tokens.is(index - 1, b'?'),
        keyword => matches!(keyword, "instanceof" | "case"),
    }
}
