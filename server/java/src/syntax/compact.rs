//! The least text that has the same tree as some code, since tree-sitter's time goes by the character and the token.
//!
//! Names and literals shrink, and comments, annotations and most modifiers go: `@A private Shape s = of("x");`
//! becomes `a a=a("");`. The braces that were mended are in it, and a lone quote is not.

use std::ops::Range;

use devirt_model::Span;

use super::completion::Replacement;
use super::tokens::{TokenKind, Tokens};

pub struct Compact {
    pub text: String,
    /// For each of its bytes, the index of the token that it stands for.
    owners: Vec<u32>,
}

impl Compact {
    pub fn new(tokens: &Tokens, mut completion: &[Replacement]) -> Self {
        let mut compact =
            Self { text: String::with_capacity(3 * tokens.len()), owners: Vec::with_capacity(3 * tokens.len()) };
        let (mut index, mut previous) = (0, None::<usize>);
        loop {
            if let [next, rest @ ..] = completion
                && next.tokens.start <= index
            {
                compact.text.push_str(&next.text);
                compact.owners.resize(compact.text.len(), index.saturating_sub(1) as u32);
                (index, completion) = (index.max(next.tokens.end), rest);
                continue;
            }
            let Some(token) = tokens.list.get(index) else { return compact };
            let is_attached = previous.is_some_and(|previous| tokens.list[previous].span.end == token.span.start);
            let text = match token.kind {
                TokenKind::Mark(b'@') if tokens.kind(index + 1) == TokenKind::Word => {
                    index = tokens.skip_annotation(index);
                    continue;
                }
                TokenKind::Modifier | TokenKind::Stray => "",
                TokenKind::Keyword if tokens.spelling(index) == "final" => "",
                TokenKind::Mark(b'}') => "}",
                TokenKind::Text => "\"\"",
                TokenKind::Literal => short_literal(tokens.spelling(index), tokens.is(index + 1, b'.')),
                // The end of a number such as `1.f` is lexed as a word.
                TokenKind::Word
                    if is_attached
                        && tokens.is(index - 1, b'.')
                        && tokens.kind(index.wrapping_sub(2)) == TokenKind::Literal =>
                {
                    tokens.spelling(index)
                }
                TokenKind::Word => match tokens.spelling(index) {
                    word @ ("record" | "yield" | "when" | "sealed" | "non" | "permits" | "_") => word,
                    _ => "a",
                },
                _ => tokens.spelling(index),
            };
            if let Some(first) = text.bytes().next() {
                if !is_attached && compact.text.bytes().last().is_some_and(|last| could_fuse(last, first)) {
                    compact.text.push(' ');
                }
                compact.text.push_str(text);
                compact.owners.resize(compact.text.len(), index as u32);
                previous = Some(index);
            }
            index += 1;
        }
    }

    /// The indexes of the tokens that some bytes stand for, with those left out between them.
    pub fn tokens_of(&self, bytes: Range<usize>) -> Span {
        let owner = |byte: usize| self.owners.get(byte).or(self.owners.last()).copied().unwrap_or(0);
        Span::new(owner(bytes.start), if bytes.is_empty() { owner(bytes.start) } else { owner(bytes.end - 1) + 1 })
    }

    /// The first of the tokens that were left out just before one that is here, or else that one.
    pub fn start_of_left_out(&self, token: u32) -> u32 {
        self.owners[..self.owners.partition_point(|&owner| owner < token)].last().map_or(0, |previous| previous + 1)
    }
}

/// One of the same kind. A dot or an exponent may go on in further tokens.
fn short_literal(literal: &str, is_before_dot: bool) -> &str {
    let is_hexadecimal = |digits: &str| !is_before_dot && digits.bytes().all(|byte| byte.is_ascii_hexdigit());
    if literal.starts_with('\'') {
        "'a'"
    } else if literal.bytes().all(|byte| byte.is_ascii_digit())
        || literal.strip_prefix("0x").is_some_and(is_hexadecimal)
    {
        "1"
    } else {
        literal
    }
}

fn could_fuse(one: u8, other: u8) -> bool {
    let is_word = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
    let stands_alone = |byte: u8| matches!(byte, b'(' | b')' | b'{' | b'}' | b'[' | b']' | b';' | b',');
    is_word(one) == is_word(other) && !stands_alone(one) && !stands_alone(other)
        || one == b'.' && other.is_ascii_digit()
}
