//! Where comments stand in a text, and which code they are about. Both languages have the same comments.

use std::ops::Range;

use crate::{is_identifier_char, line_end, line_start};

/// Where the comment opens whose first word is at an offset.
pub fn opener_before(text: &str, word: usize) -> Option<usize> {
    let before = text[..word].trim_end_matches([' ', '\t']);
    before.strip_suffix("//").or(before.strip_suffix("/*")).map(str::len)
}

/// The comment that opens at an offset, if it ends on that line.
pub fn one_line_comment(text: &str, opener: usize) -> Option<Range<usize>> {
    let line = text[opener..line_end(text, opener)].trim_end_matches(['\r', '\n']);
    let length = if line.starts_with("//") { line.len() } else { line.find("*/")? + 2 };
    Some(opener..opener + length)
}

/// An offset on the line that a comment is about: its own if it follows code, or else that of the next code.
pub fn commented_code(text: &str, opener: usize) -> Option<usize> {
    if !text[line_start(text, opener)..opener].trim().is_empty() {
        return Some(opener);
    }
    let mut rest = &text[opener..];
    while let Some(after) = past_comment(rest).or_else(|| past_annotation(rest)) {
        rest = after.trim_start();
    }
    if rest.is_empty() { None } else { Some(text.len() - rest.len()) }
}

fn past_comment(text: &str) -> Option<&str> {
    if text.starts_with("//") {
        return Some(&text[line_end(text, 0)..]);
    }
    Some(text.strip_prefix("/*")?.split_once("*/")?.1)
}

fn past_annotation(text: &str) -> Option<&str> {
    let rest = text.strip_prefix('@')?.trim_start_matches(|next| is_identifier_char(next) || next == '.');
    if !rest.starts_with('(') {
        return Some(rest);
    }
    let (mut depth, mut quote, mut characters) = (0, None, rest.chars());
    loop {
        match (quote, characters.next()?) {
            (Some(_), '\\') => _ = characters.next(),
            (Some(open), next) if next == open => quote = None,
            (None, next @ ('"' | '\'')) => quote = Some(next),
            (None, '(') => depth += 1,
            (None, ')') if depth == 1 => return Some(characters.as_str()),
            (None, ')') => depth -= 1,
            _ => {}
        }
    }
}

/// Of the blanks before a comment, with the line break if it stands alone.
pub fn start_of_space(text: &str, comment: usize) -> usize {
    let before = text[..comment].trim_end_matches([' ', '\t']);
    before.strip_suffix("\r\n").or(before.strip_suffix('\n')).unwrap_or(before).len()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn code_of(text: &str) -> Option<&str> {
        commented_code(text, text.find('/').unwrap()).map(|at| &text[at..])
    }

    #[test]
    fn a_comment_is_about_the_code_after_other_comments_and_annotations() {
        assert_eq!(code_of("// It.\n/**\n * One.\n *\n   Two. */\nf();"), Some("f();"));
        assert_eq!(code_of("// It.\n@A // Why.\n@b.B(c = @C(\":\\\")\"),\n d = 1)\nf();"), Some("f();"));
        assert_eq!(code_of("// It.\n@Override void f()\n{}"), Some("void f()\n{}"));
        assert_eq!(code_of("/* It. */ * p = f();\ng();"), Some("* p = f();\ng();"));
        assert_eq!(code_of("// It.\n\n"), None);
    }
}
