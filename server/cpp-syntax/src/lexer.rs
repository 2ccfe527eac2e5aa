//! Text to tokens. Nothing that is left open, be it a comment, a quote or a raw string, takes more than its line.

use std::ops::Range;

use devirt_model::{Span, Word, is_ambiguous_backslash, literal_end_by_other_reading, may_move_quote};
use memchr::{memchr, memchr2, memmem};

use crate::token::{Kind, Marks, Token};

pub(crate) struct Lexer<'a> {
    text: &'a str,
    at: usize,
    is_line_start: bool,
    indent: u16,
    has_directives: bool,
    /// These keep a text full of openers from being searched again for each.
    pub lacks_comment_end: bool,
    lacks_raw_string_end: bool,
    lacks_quote_before: usize,
    /// Comments in which another opens on a later line: most likely code behind a `/*` that is not closed yet.
    pub swallowed: Vec<Range<usize>>,
}

/// What [`Lexer::next_directive`] has learnt of the code that it passed.
#[derive(Default)]
pub(crate) struct Surroundings {
    /// For each open brace, whether it is that of an `extern "C"`.
    braces: Vec<bool>,
    last: u8,
}

impl Surroundings {
    /// Whether what is included here is part of something: of a namespace, a class, a body or an initializer.
    pub fn is_nested(&self) -> bool {
        self.braces.last() == Some(&false) || matches!(self.last, b'=' | b',' | b'(' | b':')
    }
}

const WORD: u8 = 1;
const NOTABLE: u8 = 2;
static CLASSES: [u8; 256] = {
    let mut classes = [0; 256];
    let mut byte = 0;
    while byte < 256 {
        classes[byte] = match byte as u8 {
            b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'$' => WORD,
            b'#' | b'/' | b'"' | b'\'' | b'{' | b'}' => NOTABLE,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

impl<'a> Lexer<'a> {
    pub fn of_file(text: &'a str) -> Self {
        let at = text.len() - text.trim_start_matches('\u{feff}').len();
        Self { at, is_line_start: true, has_directives: true, ..Self::of_line(text) }
    }

    /// For a part of a file that starts with a token, on a line that has this indent.
    pub fn of_part(text: &'a str, part: Range<usize>, indent: u16) -> Self {
        Self { at: part.start, indent, has_directives: true, ..Self::of_line(&text[..part.end]) }
    }

    /// For the inside of a directive, where `#` is an operator.
    pub fn of_line(text: &'a str) -> Self {
        Self {
            text,
            at: 0,
            is_line_start: false,
            indent: 0,
            has_directives: false,
            lacks_comment_end: false,
            lacks_raw_string_end: false,
            lacks_quote_before: 0,
            swallowed: Vec::new(),
        }
    }

    pub fn remaining(&self) -> usize {
        self.text.len() - self.at
    }

    /// Gives [`Kind::End`] for ever once the text is used up.
    #[inline]
    pub fn next_token(&mut self) -> Token<'a> {
        self.skip_blanks();
        let mut start = self.at;
        let mut word = Word::new("");
        let kind = match self.text.as_bytes().get(start) {
            None => Kind::End,
            Some(b'0'..=b'9') => self.number(),
            Some(&byte) if CLASSES[byte as usize] == WORD || !byte.is_ascii() => {
                self.skip_word();
                let text = &self.text[start..self.at];
                if matches!(self.byte(0), b'"' | b'\'') && is_literal_prefix(text) {
                    self.quoted(text.ends_with('R'))
                } else {
                    word = Word::new(text);
                    if byte < b'_' && text != "NULL" { Kind::Identifier } else { Kind::of_word(text) }
                }
            }
            Some(b'"' | b'\'') => self.quoted(false),
            Some(b'.') if self.byte(1).is_ascii_digit() => self.number(),
            Some(b'#') if self.is_line_start && self.has_directives => {
                start += 1;
                self.skip_directive();
                Kind::Directive
            }
            Some(_) => {
                let (kind, length) = punctuator([self.byte(0), self.byte(1), self.byte(2)]);
                self.at += length;
                kind
            }
        };
        let marks = if std::mem::take(&mut self.is_line_start) { Marks::LINE_START } else { Marks::empty() };
        Token {
            text: &self.text[start..self.at],
            word,
            span: Span::from(start..self.at),
            kind,
            marks,
            indent: self.indent,
        }
    }

    /// Passes over code several times faster than by its tokens.
    pub fn next_directive(&mut self, surroundings: &mut Surroundings) -> Option<Token<'a>> {
        let bytes = self.text.as_bytes();
        loop {
            let from = self.at;
            self.at +=
                bytes[from..].iter().position(|&byte| CLASSES[byte as usize] == NOTABLE).unwrap_or(bytes.len() - from);
            let passed = &bytes[from..self.at];
            let code = passed.trim_ascii_end();
            if let Some(&last) = code.last() {
                surroundings.last = last;
                self.is_line_start = false;
            }
            let blank = &passed[code.len()..];
            self.is_line_start |= !code.ends_with(b"\\") && blank.iter().any(|byte| matches!(byte, b'\n' | b'\r'));
            let byte = *bytes.get(self.at)?;
            match byte {
                b'#' if self.is_line_start => return Some(self.next_token()),
                b'/' if self.skip_comment() => continue,
                b'"' | b'\'' => {
                    let is_in_word = |byte: &&u8| CLASSES[**byte as usize] == WORD || matches!(**byte, b'.' | 0x80..);
                    self.at -= passed.iter().rev().take_while(is_in_word).count();
                    let quote = from + passed.len();
                    while self.at <= quote {
                        self.next_token();
                    }
                }
                _ => self.at += 1,
            }
            match byte {
                b'{' => surroundings.braces.push(surroundings.last == b'"'),
                b'}' => _ = surroundings.braces.pop(),
                _ => {}
            }
            surroundings.last = byte;
            self.is_line_start = false;
        }
    }

    #[inline]
    fn byte(&self, ahead: usize) -> u8 {
        self.text.as_bytes().get(self.at + ahead).copied().unwrap_or(0)
    }

    #[inline]
    fn skip_blanks(&mut self) {
        loop {
            match self.byte(0) {
                b' ' | b'\t' | 0x0b | 0x0c | 0x1a => self.at += 1,
                b'\n' | b'\r' => {
                    self.at += 1;
                    self.is_line_start = true;
                    let mut width = 0usize;
                    while let byte @ (b' ' | b'\t') = self.byte(0) {
                        width = if byte == b' ' { width + 1 } else { (width | 7) + 1 };
                        self.at += 1;
                    }
                    self.indent = width.min(u16::MAX.into()) as u16;
                }
                b'/' if self.skip_comment() => {}
                b'\\' if self.skip_splice() => {}
                0x80.. if self.wide_blank() > 0 => self.at += self.wide_blank(),
                _ => return,
            }
        }
    }

    /// At a backslash. Compilers allow blanks between it and the line's end.
    fn skip_splice(&mut self) -> bool {
        if is_ambiguous_backslash(self.text.as_bytes(), self.at) {
            return false;
        }
        let blanks = self.text.as_bytes()[self.at + 1..].iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
        self.at += match (self.byte(blanks + 1), self.byte(blanks + 2)) {
            (b'\r', b'\n') => blanks + 3,
            (b'\r' | b'\n', _) => blanks + 2,
            _ => return false,
        };
        true
    }

    /// At a slash.
    fn skip_comment(&mut self) -> bool {
        match self.byte(1) {
            b'/' => self.skip_line(),
            b'*' => self.skip_block_comment(),
            _ => return false,
        }
        true
    }

    fn skip_line(&mut self) {
        let bytes = self.text.as_bytes();
        loop {
            self.at = memchr2(b'\n', b'\r', &bytes[self.at..]).map_or(bytes.len(), |length| self.at + length);
            if self.at == bytes.len() || bytes[self.at - 1] != b'\\' || is_ambiguous_backslash(bytes, self.at - 1) {
                return;
            }
            self.at -= 1;
            self.skip_splice();
        }
    }

    fn skip_block_comment(&mut self) {
        let bytes = self.text.as_bytes();
        let start = self.at;
        let mut from = (start + 3).min(bytes.len());
        let mut reopened = None;
        while let Some(length) = memchr(b'/', &bytes[from..]).filter(|_| !self.lacks_comment_end) {
            let slash = from + length;
            from = slash + 1;
            if bytes[slash - 1] == b'*' {
                let line_end = reopened.and_then(|end| Some(start + memchr2(b'\n', b'\r', &bytes[start..end])?..end));
                self.swallowed.extend(line_end);
                self.at = from;
                return;
            }
            if bytes.get(from) == Some(&b'*') && matches!(bytes[slash - 1], b' ' | b'\t' | b'\n' | b'\r' | b'(') {
                reopened = Some(slash);
            }
        }
        self.lacks_comment_end = true;
        self.skip_line();
    }

    fn skip_directive(&mut self) {
        while self.at < self.text.len() {
            match self.byte(0) {
                b'\n' | b'\r' => return,
                b'/' if self.skip_comment() => {}
                b'\\' if self.skip_splice() => {}
                b'"' | b'\'' => _ = self.quoted(false),
                _ => self.at += 1,
            }
        }
    }

    #[inline]
    fn skip_word(&mut self) {
        loop {
            let rest = &self.text.as_bytes()[self.at..];
            self.at += rest.iter().position(|&byte| CLASSES[byte as usize] != WORD).unwrap_or(rest.len());
            if self.byte(0).is_ascii() || self.wide_blank() > 0 {
                return;
            }
            self.at += 1;
        }
    }

    /// The length of a blank beyond ASCII, such as the no-break space of pasted code, which Clang takes as a space.
    #[cold]
    fn wide_blank(&self) -> usize {
        let next = self.text.get(self.at..).and_then(|rest| rest.chars().next());
        next.filter(|next| next.is_whitespace() || matches!(next, '\u{200b}' | '\u{feff}')).map_or(0, char::len_utf8)
    }

    fn number(&mut self) -> Kind {
        loop {
            self.at += 1;
            self.skip_word();
            let follows_exponent = matches!(self.text.as_bytes()[self.at - 1], b'e' | b'E' | b'p' | b'P');
            match self.byte(0) {
                b'.' if self.byte(1) != b'.' => {}
                b'+' | b'-' if follows_exponent => {}
                b'\'' if self.byte(1).is_ascii_alphanumeric() => {}
                _ => return Kind::Number,
            }
        }
    }

    /// At the quote. One that is not closed is a token of its own, and what follows it is code.
    fn quoted(&mut self, is_raw: bool) -> Kind {
        let quote = self.byte(0);
        let end = if is_raw && quote == b'"' { self.raw_string_end() } else { self.quote_end(quote) };
        let Some(end) = end else {
            self.at += 1;
            return Kind::Stray;
        };
        self.at = end;
        // In `"%"PRId64` a macro follows, and no suffix.
        if matches!(self.byte(0), b'_' | b's') && self.byte(1) != b'_' {
            self.skip_word();
        }
        if quote == b'"' { Kind::String } else { Kind::Character }
    }

    fn quote_end(&mut self, quote: u8) -> Option<usize> {
        let bytes = self.text.as_bytes();
        let (mut at, mut is_settled) = (self.at + 1, false);
        while self.at >= self.lacks_quote_before {
            match bytes.get(at) {
                Some(&byte) if byte == quote => return Some(at + 1),
                Some(b'\\') if !is_settled && may_move_quote(bytes, at) => {
                    match literal_end_by_other_reading(bytes, self.at) {
                        Some(end) => return Some(end),
                        None => is_settled = true,
                    }
                }
                Some(b'\\') => at += if bytes[at + 1..].starts_with(b"\r\n") { 3 } else { 2 },
                Some(b'\n' | b'\r') | None => self.lacks_quote_before = at,
                Some(_) => at += 1,
            }
        }
        None
    }

    fn raw_string_end(&mut self) -> Option<usize> {
        let rest = &self.text.as_bytes()[self.at + 1..];
        let delimiter = &rest[..rest.iter().take(17).position(|&byte| byte == b'(')?];
        let closer = [b")", delimiter, b"\""].concat();
        let length = if self.lacks_raw_string_end { None } else { memmem::find(rest, &closer) };
        self.lacks_raw_string_end = length.is_none();
        Some(self.at + 1 + length? + closer.len())
    }
}

impl<'a> Iterator for Lexer<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        Some(self.next_token()).filter(|token| token.kind != Kind::End)
    }
}

/// Whether anything but comments and directives stands between the braces of a function's body.
pub fn has_statement(body: &str) -> bool {
    let mut inside = Lexer::of_file(body).map(|token| token.kind).skip_while(|&kind| kind != Kind::OpenBrace);
    inside.any(|kind| !matches!(kind, Kind::OpenBrace | Kind::CloseBrace | Kind::Semicolon | Kind::Directive))
}

fn is_literal_prefix(text: &str) -> bool {
    matches!(text, "L" | "u" | "U" | "u8" | "R" | "LR" | "uR" | "UR" | "u8R")
}

#[inline]
fn punctuator(bytes: [u8; 3]) -> (Kind, usize) {
    match bytes {
        [b'(', ..] => (Kind::OpenParen, 1),
        [b')', ..] => (Kind::CloseParen, 1),
        [b'[', ..] => (Kind::OpenBracket, 1),
        [b']', ..] => (Kind::CloseBracket, 1),
        [b'{', ..] => (Kind::OpenBrace, 1),
        [b'}', ..] => (Kind::CloseBrace, 1),
        [b';', ..] => (Kind::Semicolon, 1),
        [b',', ..] => (Kind::Comma, 1),
        [b'?', ..] => (Kind::Question, 1),
        [b'~', ..] => (Kind::Tilde, 1),
        [b':', b':', _] => (Kind::Scope, 2),
        [b':', ..] => (Kind::Colon, 1),
        [b'.', b'.', b'.'] => (Kind::Ellipsis, 3),
        [b'.', b'*', _] => (Kind::MemberStar, 2),
        [b'.', ..] => (Kind::Dot, 1),
        [b'-', b'>', b'*'] => (Kind::MemberStar, 3),
        [b'-', b'>', _] => (Kind::Arrow, 2),
        [b'-', b'-', _] | [b'+', b'+', _] => (Kind::Increment, 2),
        [b'<', b'<', b'='] => (Kind::CompoundAssign, 3),
        [b'<', b'<', _] => (Kind::ShiftLeft, 2),
        [b'<', b'=', b'>'] => (Kind::Ordering, 3),
        [b'<' | b'>', b'=', _] => (Kind::Ordering, 2),
        [b'<', ..] => (Kind::Less, 1),
        [b'>', b'>', _] => (Kind::GreaterJoined, 1),
        [b'>', ..] => (Kind::Greater, 1),
        [b'=' | b'!', b'=', _] => (Kind::Equality, 2),
        [b'+' | b'-' | b'*' | b'/' | b'%' | b'&' | b'|' | b'^', b'=', _] => (Kind::CompoundAssign, 2),
        [b'&', b'&', _] => (Kind::And, 2),
        [b'|', b'|', _] => (Kind::Or, 2),
        [b'#', b'#', _] => (Kind::HashHash, 2),
        [b'=', ..] => (Kind::Assign, 1),
        [b'!', ..] => (Kind::Not, 1),
        [b'+' | b'-', ..] => (Kind::Plus, 1),
        [b'*', ..] => (Kind::Star, 1),
        [b'/' | b'%', ..] => (Kind::Slash, 1),
        [b'&', ..] => (Kind::Ampersand, 1),
        [b'|', ..] => (Kind::Pipe, 1),
        [b'^', ..] => (Kind::Caret, 1),
        [b'#', ..] => (Kind::Hash, 1),
        _ => (Kind::Stray, 1),
    }
}
