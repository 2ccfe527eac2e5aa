//! Backslashes that hide code: those that split a name, and those that may be none.
//!
//! In Shift-JIS, GBK and Big5 a character can end in the byte 0x5C, as `能` does. So a backslash after anything beyond
//! ASCII is either a backslash or the rest of a character, and which it is depends on a flag of the compiler's. The
//! lexers take a reading that can compile, and where two can, the code that they disagree about is in doubt.

use memchr::{memchr_iter, memchr2};

use crate::{Cause, Doubt, Effects, Language, identifiers, is_identifier_char, line_end, line_start};

/// Past either limit a line counts as having several readings.
const MAX_LINE_BYTES: usize = 2048;
const MAX_STEPS: usize = 256;

#[inline]
pub fn is_ambiguous_backslash(text: &[u8], at: usize) -> bool {
    at > 0 && !text[at - 1].is_ascii() && text[at] == b'\\'
}

/// Where a string or a character ends, if it cannot end where it would were every backslash one: `f("機能");`.
#[cold]
pub fn literal_end_by_other_reading(text: &[u8], quote: usize) -> Option<usize> {
    let window = &text[quote..text.len().min(quote + MAX_LINE_BYTES)];
    let line = &window[..memchr2(b'\n', b'\r', window).unwrap_or(window.len())];
    let can_compile = |end: usize| count_readings(&line[end..]) > 0;
    if line.len() == MAX_LINE_BYTES || literal_ends(line, |_| false).into_iter().any(can_compile) {
        return None;
    }
    let ends = literal_ends(line, |at| is_ambiguous_backslash(line, at));
    ends.into_iter().find(|&end| line[end - 1] == line[0] && can_compile(end)).map(|end| quote + end)
}

/// Whether an ambiguous backslash here could decide which quote ends a literal.
#[inline]
pub fn may_move_quote(text: &[u8], at: usize) -> bool {
    is_ambiguous_backslash(text, at) && matches!(after_backslashes(&text[at..]), [b'"' | b'\'', ..])
}

pub(crate) fn doubts(text: &str, language: Language) -> Vec<Doubt> {
    let mut doubts = of_disputed_lines(text, language);
    if language == Language::Cpp {
        let names = spliced_names(text);
        doubts.extend(Doubt::about_each(names.iter().map(String::as_str), Effects::CODE, Cause::BrokenCode));
    }
    doubts
}

/// The names that a backslash continues on the next line. The lexer sees only their parts.
fn spliced_names(text: &str) -> Vec<String> {
    let (mut names, mut done) = (Vec::new(), 0);
    for at in memchr_iter(b'\\', text.as_bytes()) {
        if at < done || past_splice(&text[at..]).is_none() {
            continue;
        }
        let start = text[..at].trim_end_matches(is_identifier_char).len();
        let (mut name, mut rest) = (text[start..at].to_owned(), &text[at..]);
        while let Some(next) = past_splice(rest) {
            rest = next.trim_start_matches(is_identifier_char);
            name += &next[..next.len() - rest.len()];
        }
        if start < at && name.len() > at - start {
            names.push(name);
        }
        done = text.len() - rest.len();
    }
    names
}

fn past_splice(text: &str) -> Option<&str> {
    let rest = text.strip_prefix('\\')?;
    rest.strip_prefix("\r\n").or_else(|| rest.strip_prefix(['\n', '\r']))
}

fn of_disputed_lines(text: &str, language: Language) -> Vec<Doubt> {
    let bytes = text.as_bytes();
    let (mut disputed, mut done) = (Vec::new(), 0);
    for at in memchr_iter(b'\\', bytes).filter(|&at| is_ambiguous_backslash(bytes, at)) {
        let rest = after_backslashes(&bytes[at..]);
        let may_splice = language == Language::Cpp && matches!(after_blanks(rest), [b'\n' | b'\r', ..]);
        let may_escape = language == Language::Java && rest.starts_with(b"u00") && bytes[at + 1] == b'\\';
        if at < done || !(may_splice || may_escape || may_move_quote(bytes, at)) {
            continue;
        }
        let (start, end) = (line_start(text, at), line_end(text, at));
        let line = text[start..end].trim_end();
        // Which quotes open a text block and which close one is unknown from here on.
        if language == Language::Java && line.contains(r#"\""""#) {
            disputed.push(&text[start..]);
            break;
        }
        let has_one_reading = line.len() < MAX_LINE_BYTES && count_readings(line.as_bytes()) == 1;
        if may_escape || !may_splice && !has_one_reading {
            disputed.push(line);
        }
        let is_joined = is_ambiguous_backslash(bytes, start + line.len() - 1) || may_splice || !has_one_reading;
        if language == Language::Cpp && line.ends_with('\\') && is_joined && line.contains(['/', '#', '"']) {
            let next = &text[end..line_end(text, end)];
            disputed.push(if next.trim_start().starts_with("//") { "" } else { next });
        }
        done = end;
    }
    Doubt::about_each(disputed.into_iter().flat_map(identifiers), Effects::CODE, Cause::AmbiguousBackslash)
}

fn after_backslashes(text: &[u8]) -> &[u8] {
    &text[text.iter().take_while(|&&byte| byte == b'\\').count()..]
}

fn after_blanks(text: &[u8]) -> &[u8] {
    &text[text.iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count()..]
}

/// In how many ways, up to two, a line that starts in code splits into code, comments and closed literals.
fn count_readings(line: &[u8]) -> usize {
    let (mut pending, mut count) = (vec![0], 0);
    for _ in 0..MAX_STEPS {
        let Some(from) = pending.pop() else { return count.min(2) };
        let notable = line[from..].iter().position(|byte| matches!(byte, b'"' | b'\'' | b'\\' | b'/'));
        let at = notable.map_or(line.len(), |length| from + length);
        match &line[at..] {
            [] | [b'\\'] | [b'/', b'/', ..] => count += 1,
            [b'\\', ..] => {}
            [b'/', b'*', rest @ ..] => {
                pending.push(memchr::memmem::find(rest, b"*/").map_or(line.len(), |length| at + length + 4));
            }
            [b'/', ..] => pending.push(at + 1),
            literal => {
                let ends = literal_ends(literal, |at| is_ambiguous_backslash(literal, at));
                pending.extend(ends.into_iter().map(|end| at + end));
            }
        }
    }
    2
}

/// Where the literal that starts a line may end, in order. One that goes on in the next line ends with this one.
fn literal_ends(line: &[u8], may_be_letter: impl Fn(usize) -> bool) -> Vec<usize> {
    let (mut ends, mut may_be_plain, mut may_be_escaped) = (Vec::new(), true, false);
    for (at, &byte) in line.iter().enumerate().skip(1) {
        let is_quote = byte == line[0];
        if may_be_plain && is_quote {
            ends.push(at + 1);
        }
        let goes_on = may_be_plain && !is_quote && (byte != b'\\' || may_be_letter(at));
        (may_be_plain, may_be_escaped) = (goes_on || may_be_escaped, may_be_plain && byte == b'\\');
        if !may_be_plain && !may_be_escaped {
            break;
        }
    }
    if may_be_escaped && !may_be_letter(line.len() - 1) {
        ends.push(line.len());
    }
    ends
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn doubted(text: &str, language: Language) -> Vec<String> {
        doubts(text, language).iter().map(|doubt| doubt.name.to_string()).filter(|name| name.is_ascii()).collect()
    }

    #[test]
    fn a_line_that_compiles_in_one_reading_is_read_so() {
        for (line, literal) in [
            (r#""é\", p->f(), "é\");"#, Some(r#""é\""#)),
            (r#""é\\"", p->f());"#, Some(r#""é\\"""#)),
            (r#"'é\') f();"#, Some(r#"'é\'"#)),
            (r#""é\"", p->f());"#, None),
            (r#""é\\", p->f());"#, None),
        ] {
            assert_eq!(literal_end_by_other_reading(line.as_bytes(), 0).map(|end| &line[..end]), literal, "{line}");
            assert!(doubted(line, Language::Cpp).is_empty(), "{line}");
        }
    }

    #[test]
    fn what_two_readings_disagree_about_is_in_doubt() {
        assert_eq!(doubted(r#"s = "é\"; f(); // ";"#, Language::Java), ["f", "s"]);
        assert_eq!(doubted("a; // é\\\r\nb;\r\nc;", Language::Cpp), ["b"]);
        assert_eq!(doubted("a;\ns = \"\"\"\né\\\"\"\";\nb;", Language::Java), ["b"]);
        assert!(doubted("a; // é\\\nb;", Language::Java).is_empty());
        assert!(doubted("// é\\\n// b\nc;", Language::Cpp).is_empty());
    }

    #[test]
    fn a_name_that_is_split_over_lines_is_in_doubt() {
        assert_eq!(doubted("p->ex\\\nt\\\r\nra(); a \\\nb\\\n c", Language::Cpp), ["extra"]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn any_literal_ends_at_a_quote_on_its_line(rest in "[é\\\\\"'/* au\n]{0,16}") {
            let text = format!("\"{rest}");
            if let Some(end) = literal_end_by_other_reading(text.as_bytes(), 0) {
                prop_assert!(text[1..end].ends_with('"') && !text[..end].contains('\n'));
            }
            for language in [Language::Cpp, Language::Java] {
                prop_assert!(doubted(&text, language).iter().all(|name| name.chars().all(|each| text.contains(each))));
            }
        }
    }
}
