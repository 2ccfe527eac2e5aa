//! Code that javac reads otherwise than the lexer does: Unicode escapes, and characters that cannot be seen.

use super::tokens::{NestedComments, TokenKind, Tokens};

/// The text as javac has it, if that gives other tokens: `\u0043ircle`, or `\u000a` in a line comment.
pub fn disguised_code(tokens: &Tokens) -> Option<String> {
    let is_odd =
        |word: &str| !word.is_ascii() && word.contains(|each: char| is_ignorable(each) || each.is_whitespace());
    if !may_escape_code(tokens) && (tokens.text.is_ascii() || !tokens.words(0..tokens.len()).any(is_odd)) {
        return None;
    }
    let decoded = decoded(tokens.text);
    let is_same = code_of(tokens.text).eq(code_of(&decoded));
    (!is_same).then_some(decoded)
}

/// Whether an escape stands in code, or for a character that can end a literal or a comment.
fn may_escape_code(tokens: &Tokens) -> bool {
    let mut starts = memchr::memmem::find_iter(tokens.text.as_bytes(), br"\u").peekable();
    let is_delimiter = |start: usize| escape(&tokens.text[start..]).is_some_and(|(it, _)| "\"'\\*/\r\n".contains(it));
    starts.peek().is_some()
        && (starts.any(is_delimiter) || tokens.list.iter().any(|token| token.kind == TokenKind::Mark(b'\\')))
}

fn code_of(text: &str) -> impl Iterator<Item = &str> {
    let tokens = Tokens::new(text, NestedComments::AsTheCompilerDoes).list.into_iter();
    let code = tokens.filter(|token| !matches!(token.kind, TokenKind::Text | TokenKind::Literal));
    code.map(|token| &text[token.span.range()])
}

/// A space that javac rejects, such as one pasted from a web page, becomes a plain one.
fn decoded(text: &str) -> String {
    let (mut decoded, mut rest) = (String::with_capacity(text.len()), text);
    while let Some(first) = rest.chars().next() {
        if let Some(after) = rest.strip_prefix(r"\\") {
            decoded.push_str(r"\\");
            rest = after;
            continue;
        }
        let (character, after) = escape(rest).unwrap_or((first, &rest[first.len_utf8()..]));
        match character {
            _ if is_ignorable(character) => {}
            _ if character.is_whitespace() && !character.is_ascii() => decoded.push(' '),
            _ => decoded.push(character),
        }
        rest = after;
    }
    decoded
}

/// The character that `text` starts with the escape of, and what follows. Half a surrogate pair stands as a letter.
fn escape(text: &str) -> Option<(char, &str)> {
    let (digits, rest) = text.strip_prefix(r"\u")?.trim_start_matches('u').split_at_checked(4)?;
    Some((char::from_u32(u32::from_str_radix(digits, 16).ok()?).unwrap_or('_'), rest))
}

/// Those of `Character.isIdentifierIgnorable` that editors and web pages bring.
fn is_ignorable(character: char) -> bool {
    matches!(character, '\u{80}'..='\u{9f}' | '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{feff}')
}
