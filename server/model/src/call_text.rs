//! What a piece of text shows of its calls without being parsed, for the lines that a profile names.

use crate::{Language, Name, Span, identifiers, is_identifier_char};

/// No more than this is searched for a matching parenthesis.
const MAX_REACH_BYTES: usize = 2000;

fn called_names(text: &str) -> impl Iterator<Item = &str> {
    identifiers(text).filter(|word| {
        let end = word.as_ptr().addr() - text.as_ptr().addr() + word.len();
        text[end..].trim_start().starts_with(['(', '<'])
    })
}

pub fn written_calls(text: &str, name: Name) -> usize {
    called_names(text).filter(|word| *word == &*name).count()
}

/// Whether a macro or an annotation processor may have written calls in a text.
pub fn may_hide_calls(language: Language, text: &str) -> bool {
    if language.rules().has_macros {
        called_names(text).any(|word| word.len() > 2 && !word.contains(char::is_lowercase))
    } else {
        text.trim_start().starts_with('@')
    }
}

/// The argument list that opens at an offset, with the name before it.
pub fn call_around(text: &str, open: u32) -> Span {
    let start = text[..open as usize].trim_end().trim_end_matches(is_identifier_char).len() as u32;
    balanced(text, Span::new(start, open + 1))
}

/// Widens a span to the parentheses that match those in it, and to the name before them.
pub fn balanced(text: &str, span: Span) -> Span {
    let (bytes, step) = (text.as_bytes(), |byte: &u8| i32::from(*byte == b'(') - i32::from(*byte == b')'));
    let (lowest, last) = bytes[span.range()].iter().fold((0, 0), |(lowest, depth), byte| {
        let depth = depth + step(byte);
        (depth.min(lowest), depth)
    });
    let reach = |mut unmatched: i32, steps: &mut dyn Iterator<Item = i32>| {
        let mut steps = steps.take(if unmatched > 0 { MAX_REACH_BYTES } else { 0 });
        let matched = steps.position(|step| {
            unmatched += step;
            unmatched == 0
        });
        matched.map_or(0, |index| index as u32 + 1)
    };
    let before = reach(-lowest, &mut bytes[..span.start as usize].iter().rev().map(|byte| -step(byte)));
    let after = reach(last - lowest, &mut bytes[span.end as usize..].iter().map(step));
    let outside = &text[..(span.start - before) as usize];
    let start = if before > 0 { outside.trim_end_matches(is_identifier_char) } else { outside }.len();
    Span::new(start as u32, span.end + after)
}

/// The third part of the head of a `for`, which is compiled after the loop's body.
pub fn loop_update(line: &str) -> Option<&str> {
    let head =
        line.match_indices("for").map(|(at, _)| line[at + 3..].trim_start()).find(|rest| rest.starts_with('('))?;
    let whole = balanced(head, Span::new(0, 1));
    head[..if whole.end > 1 { whole.end as usize } else { head.len() }].splitn(3, ';').nth(2)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_reaches_to_the_ends_of_its_argument_lists() {
        let text = "f(a,\n b) + g(\n c(é)) + h()";
        assert_eq!(&text[balanced(text, Span::new(5, 14)).range()], "f(a,\n b) + g(\n c(é))");
        assert_eq!(loop_update("for (a.f(); b.f(); c.f()) d.f();"), Some(" c.f())"));
    }
}
