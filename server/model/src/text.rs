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
}

impl Lines {
    pub fn new(text: &str) -> Self {
        let bytes = text.as_bytes();
        let ends = memchr::memchr2_iter(b'\n', b'\r', bytes).filter(|&at| !bytes[at..].starts_with(b"\r\n"));
        Self { starts: std::iter::once(0).chain(ends.map(|at| at as u32 + 1)).collect(), length: text.len() as u32 }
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

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn lines_tile_the_text(text in "[a\r\né]{0,40}") {
            let lines = Lines::new(&text);
            let joined: String = (0..lines.count()).map(|line| &text[lines.span_of(line).range()]).collect();
            prop_assert_eq!(joined, text);
        }
    }
}
