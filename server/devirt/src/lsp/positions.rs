//! Columns as the protocol counts them.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    #[default]
    Utf16,
}

impl Encoding {
    /// The column just after `text`.
    pub fn width(self, text: &str) -> u32 {
        let width = if self == Self::Utf8 || text.is_ascii() { text.len() } else { text.encode_utf16().count() };
        width as u32
    }

    /// How many bytes of a line stand before a column. One inside a character or past the end is moved back.
    pub fn bytes_before(self, line: impl Iterator<Item = char>, column: u32) -> usize {
        let mut width = 0;
        let fits = |character: &char| {
            width += if self == Self::Utf8 { character.len_utf8() } else { character.len_utf16() };
            width <= column as usize && !matches!(character, '\r' | '\n')
        };
        line.take_while(fits).map(char::len_utf8).sum()
    }
}
