//! Columns as the protocol counts them.

use devirt_model::Lines;
use tower_lsp::lsp_types::Position;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    #[default]
    Utf16,
}

impl Encoding {
    pub fn position(self, lines: &Lines, text: &str, offset: u32) -> Position {
        let before = lines.width_before(text, offset);
        Position::new(lines.line_of(offset), if self == Self::Utf8 { before.bytes } else { before.utf16_units })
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
