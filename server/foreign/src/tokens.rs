//! Tokens for any language that looks like C.
//!
//! A text may also hold patterns or placeholders, so nothing that is misread may hide the code after it: a quote that
//! its line does not close is punctuation, and a comment starts only where an expression can end.

use devirt_model::is_identifier_char;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Word,
    /// A number, a string or a character.
    Literal,
    Punctuation,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    /// Of its line, if it is the first there.
    pub indent: Option<u32>,
}

impl Token<'_> {
    pub fn is_word(&self) -> bool {
        self.kind == Kind::Word
    }
}

/// A search for a closing quote or bracket ends after this many bytes or tokens, so that no text takes quadratic time.
const MAX_LOOKAHEAD: usize = 4000;

pub struct Tokens<'a>(Vec<Token<'a>>);

impl<'a> Tokens<'a> {
    pub fn of(text: &'a str) -> Self {
        let (mut tokens, mut at, mut indent) = (Vec::new(), 0, Some(0));
        let last_closer = text.rfind("*/").unwrap_or(0);
        while let Some(first) = text[at..].chars().next() {
            let rest = &text[at..];
            let can_comment = at == 0 || b" \t\r\n;,{}()".contains(&text.as_bytes()[at - 1]);
            if first.is_whitespace() {
                indent = if matches!(first, '\n' | '\r') { Some(0) } else { indent.map(|width| width + 1) };
                at += first.len_utf8();
            } else if can_comment && rest.starts_with("//") {
                at += rest.find(['\n', '\r']).unwrap_or(rest.len());
            } else if can_comment && rest.starts_with("/*") && last_closer >= at + 2 {
                at += rest[2..].find("*/").map_or(rest.len(), |end| end + 4);
            } else {
                let (kind, length) = token_at(rest, first);
                tokens.push(Token { kind, text: &rest[..length], indent: indent.take() });
                at += length;
            }
        }
        Self(tokens)
    }

    pub fn iter(&self) -> impl Iterator<Item = (usize, Token<'a>)> {
        self.0.iter().copied().enumerate()
    }

    /// Those from `start` on that a search may look at.
    pub fn after(&self, start: usize) -> impl Iterator<Item = (usize, Token<'a>)> {
        (start..).zip(self.0.get(start..).unwrap_or_default().iter().copied()).take(MAX_LOOKAHEAD)
    }

    /// Empty past the end.
    pub fn text(&self, at: usize) -> &'a str {
        self.0.get(at).map_or("", |token| token.text)
    }

    /// The text of the token that stands `distance` before `at`.
    pub fn before(&self, at: usize, distance: usize) -> &'a str {
        at.checked_sub(distance).map_or("", |at| self.text(at))
    }

    pub fn word(&self, at: usize) -> Option<&'a str> {
        self.0.get(at).filter(|token| token.is_word()).map(|token| token.text)
    }

    pub fn is_literal(&self, at: usize) -> bool {
        self.0.get(at).is_some_and(|token| token.kind == Kind::Literal)
    }

    /// Also true past the end.
    pub fn starts_line(&self, at: usize) -> bool {
        self.0.get(at).is_none_or(|token| token.indent.is_some())
    }

    /// Just past the group that opens at `open`, or past `open` itself where nothing closes it.
    pub fn past_group(&self, open: usize) -> usize {
        let opener = self.text(open);
        let closer = match opener {
            "(" => ")",
            "[" => "]",
            "{" => "}",
            _ => ">",
        };
        let mut depth = 0;
        for (at, token) in self.after(open) {
            depth += i32::from(token.text == opener) - i32::from(token.text == closer);
            if depth == 0 {
                return at + 1;
            }
            if opener == "<" && matches!(token.text, ";" | "{") {
                break;
            }
        }
        open + 1
    }

    /// The tokens from `start` on that are in no parentheses, square or angle brackets. A group counts as its opener.
    pub fn outermost(&self, start: usize) -> impl Iterator<Item = (usize, Token<'a>)> {
        let next =
            |&at: &usize| Some(if matches!(self.text(at), "(" | "[" | "<") { self.past_group(at) } else { at + 1 });
        let places = std::iter::successors(Some(start), next).take_while(move |at| at - start < MAX_LOOKAHEAD);
        places.map_while(|at| Some((at, *self.0.get(at)?)))
    }
}

fn token_at(rest: &str, first: char) -> (Kind, usize) {
    if is_identifier_char(first) {
        let length = rest.find(|next| !is_identifier_char(next)).unwrap_or(rest.len());
        return (if first.is_ascii_digit() { Kind::Literal } else { Kind::Word }, length);
    }
    if let Some(length) = string_length(rest) {
        return (Kind::Literal, length);
    }
    let is_pair = ["::", "->", "=>", "==", "!=", "<=", "<-"].iter().any(|pair| rest.starts_with(pair));
    (Kind::Punctuation, if is_pair { 2 } else { first.len_utf8() })
}

fn string_length(rest: &str) -> Option<usize> {
    if let Some(inside) = rest.strip_prefix("\"\"\"") {
        return inside.find("\"\"\"").map(|end| end + 6);
    }
    let bytes = &rest.as_bytes()[..rest.len().min(MAX_LOOKAHEAD)];
    let quote = *bytes.first().filter(|first| matches!(first, b'"' | b'\''))?;
    let mut at = 1;
    loop {
        match *bytes.get(at)? {
            b'\n' | b'\r' => return None,
            b'\\' => at += 2,
            byte if byte == quote => return Some(at + 1),
            _ => at += 1,
        }
    }
}
