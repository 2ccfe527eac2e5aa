//! Places in a text. Offsets count UTF-8 bytes.

use std::ops::Range;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(start: u32, end: u32) -> Self {
        Self { start, end }
    }

    pub fn empty(offset: u32) -> Self {
        Self::new(offset, offset)
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// Both ends count, as they do for a cursor.
    #[inline]
    pub fn touches(self, offset: u32) -> bool {
        (self.start..=self.end).contains(&offset)
    }

    pub fn overlaps(self, other: Span) -> bool {
        self.start <= other.end && other.start <= self.end
    }

    /// Turns a span that is relative to `origin` into one of the file.
    pub fn shifted(self, origin: u32) -> Self {
        Self::new(self.start.wrapping_add(origin), self.end.wrapping_add(origin))
    }
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        Self::new(range.start as u32, range.end as u32)
    }
}

/// Where the lines of a text start. A line ends with `\n`, `\r\n` or `\r`. Lines count from 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lines {
    starts: Vec<u32>,
    length: u32,
    /// Of the text up to each multiple of [`MARK_BYTES`], if a line is longer than that.
    marks: Vec<Width>,
}

/// No column takes counting more than twice this, so a generated line with many calls is not quadratic.
const MARK_BYTES: usize = 1024;

/// How much text that is, in each unit that columns count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Width {
    pub bytes: u32,
    pub characters: u32,
    pub utf16_units: u32,
}

impl Width {
    /// Each character counts at its first byte.
    fn plus(self, utf8: &[u8]) -> Self {
        let characters = utf8.iter().filter(|byte| !(0x80..0xC0).contains(*byte)).count() as u32;
        let pairs = utf8.iter().filter(|byte| **byte >= 0xF0).count() as u32;
        Self {
            bytes: self.bytes + utf8.len() as u32,
            characters: self.characters + characters,
            utf16_units: self.utf16_units + characters + pairs,
        }
    }
}

impl Lines {
    pub fn new(text: &str) -> Self {
        let bytes = text.as_bytes();
        let ends = memchr::memchr2_iter(b'\n', b'\r', bytes).filter(|&at| !bytes[at..].starts_with(b"\r\n"));
        let starts = Vec::from_iter(std::iter::once(0).chain(ends.map(|at| at as u32 + 1)));
        let mut lines = Self { starts, length: text.len() as u32, marks: Vec::new() };
        if (0..lines.count()).any(|line| lines.span_of(line).range().len() > MARK_BYTES) {
            let mut width = Width::default();
            lines.marks.push(width);
            lines.marks.extend(bytes.chunks_exact(MARK_BYTES).map(|chunk| {
                width = width.plus(chunk);
                width
            }));
        }
        lines
    }

    /// Of what stands before an offset on its line. `text` is the one that these are the lines of.
    pub fn width_before(&self, text: &str, offset: u32) -> Width {
        let end = text.floor_char_boundary(offset as usize);
        let start = self.starts[self.line_of(end as u32) as usize] as usize;
        if end - start <= MARK_BYTES {
            return Width::default().plus(&text.as_bytes()[start..end]);
        }
        let up_to = |at: usize| self.marks[at / MARK_BYTES].plus(&text.as_bytes()[at - at % MARK_BYTES..at]);
        let (from, to) = (up_to(start), up_to(end));
        Width {
            bytes: to.bytes - from.bytes,
            characters: to.characters - from.characters,
            utf16_units: to.utf16_units - from.utf16_units,
        }
    }

    pub fn count(&self) -> u32 {
        self.starts.len() as u32
    }

    pub fn line_of(&self, offset: u32) -> u32 {
        self.starts.partition_point(|&start| start <= offset) as u32 - 1
    }

    /// The line with its terminator; empty past the end of the text.
    pub fn span_of(&self, line: u32) -> Span {
        let start_of = |line: usize| self.starts.get(line).copied().unwrap_or(self.length);
        Span::new(start_of(line as usize), start_of(line as usize + 1))
    }
}

#[inline]
pub fn is_identifier_char(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$')
}

/// Every run of a text that could be an identifier, in whatever language, with comments and strings included.
pub fn identifiers(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character| !is_identifier_char(character))
        .filter(|word| word.starts_with(|first: char| !first.is_ascii_digit()))
}

/// The identifiers of a C++ or Java text that stand outside its comments. Those in strings count.
pub fn identifiers_outside_comments(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    let pieces = std::iter::from_fn(move || {
        if rest.is_empty() {
            return None;
        }
        let (code, comment) = rest.split_at(start_of_comment(rest));
        let closer = if comment.starts_with("/*") { "*/" } else { "\n" };
        rest = comment.get(2..).and_then(|inside| inside.split_once(closer)).map_or("", |(_, after)| after);
        Some(code)
    });
    pieces.flat_map(identifiers)
}

/// The length of the text, where it has none.
fn start_of_comment(text: &str) -> usize {
    let (bytes, mut quote, mut at) = (text.as_bytes(), None, 0);
    while let Some(&byte) = bytes.get(at) {
        match (quote, byte) {
            (None, b'/') if matches!(bytes.get(at + 1), Some(b'/' | b'*')) => return at,
            (None, b'"' | b'\'') => quote = Some(byte),
            (Some(_), b'\\') => at += 1,
            (Some(open), _) if byte == open || byte == b'\n' => quote = None,
            _ => {}
        }
        at += 1;
    }
    text.len()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn every_kind_of_line_end_counts_once() {
        let lines = Lines::new("a\r\nb\rc\nd\u{2028}e");
        assert_eq!([0, 2, 3, 5, 7, 11].map(|offset| lines.line_of(offset)), [0, 0, 1, 2, 3, 3]);
    }

    #[test]
    fn a_comment_holds_no_identifier_and_a_string_no_comment() {
        let text = "a /* b */ c // d\n\"e//f\" '\"' /*/ g */ h /* i";
        assert_eq!(Vec::from_iter(identifiers_outside_comments(text)), ["a", "c", "e", "f", "h"]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn lines_tile_the_text(text in "[a\r\né]{0,40}") {
            let lines = Lines::new(&text);
            let joined: String = (0..lines.count()).map(|line| &text[lines.span_of(line).range()]).collect();
            prop_assert_eq!(joined, text);
        }

        #[test]
        fn a_width_is_that_of_the_line_so_far(text in "[aé😀]{0,900}\n[aé😀]{0,1500}", offset in 0..6000_u32) {
            let before = text[..text.floor_char_boundary(offset as usize)].rsplit('\n').next().unwrap();
            let Width { bytes, characters, utf16_units } = Lines::new(&text).width_before(&text, offset);
            let expected = [before.len(), before.chars().count(), before.encode_utf16().count()];
            prop_assert_eq!([bytes, characters, utf16_units].map(|count| count as usize), expected);
        }
    }
}
