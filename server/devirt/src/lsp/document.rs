//! A file as the editor has it.

use ropey::Rope;
use tower_lsp::lsp_types::{Position, TextDocumentContentChangeEvent, Url};

use super::positions::Encoding;

/// Cheap to clone: the clones share their text.
#[derive(Clone, Debug)]
pub struct Document {
    /// As the client spelled it, which is how it must be given back.
    pub uri: Url,
    pub version: i32,
    pub text: Rope,
}

impl Document {
    pub fn edit(&mut self, change: TextDocumentContentChangeEvent, encoding: Encoding) {
        let Some(range) = change.range else {
            self.text = Rope::from(change.text);
            return;
        };
        let (start, end) = (self.character_at(range.start, encoding), self.character_at(range.end, encoding));
        self.text.remove(start.min(end)..start.max(end));
        self.text.insert(start.min(end), &change.text);
    }

    fn character_at(&self, position: Position, encoding: Encoding) -> usize {
        let Some(line) = self.text.get_line(position.line as usize) else { return self.text.len_chars() };
        let within = line.byte_to_char(encoding.bytes_before(line.chars(), position.character));
        self.text.line_to_char(position.line as usize) + within
    }
}

#[cfg(test)]
mod tests {
    use devirt_model::Lines;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use tower_lsp::lsp_types::Range;

    use super::*;

    fn replaced(text: &str, range: Range, new: &str, encoding: Encoding) -> String {
        let mut document = Document { uri: "file:///a.cpp".parse().unwrap(), version: 1, text: text.into() };
        document.edit(
            TextDocumentContentChangeEvent { range: Some(range), range_length: None, text: new.into() },
            encoding,
        );
        document.text.into()
    }

    #[test]
    fn positions_out_of_bounds_are_moved_back() {
        let at = |line, column| Range::new(Position::new(line, column), Position::new(line, column));
        assert_eq!(replaced("ab\r\ncd", at(0, 9), "!", Encoding::Utf16), "ab!\r\ncd");
        assert_eq!(replaced("ab\r\ncd", at(7, 0), "!", Encoding::Utf16), "ab\r\ncd!");
        assert_eq!(replaced("😀", at(0, 1), "!", Encoding::Utf16), "!😀");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        /// A form feed and U+2028 end no line, although ropey would have it so by default.
        #[test]
        fn an_edit_lands_where_the_protocol_says(
            [before, old, after] in prop::array::uniform3("(a|é|😀|\n|\r\n|\ra|\u{c}|\u{2028}){0,12}"),
            encoding in prop::sample::select(vec![Encoding::Utf8, Encoding::Utf16]),
        ) {
            let after_text = |text: &str| encoding.position(&Lines::new(text), text, text.len() as u32);
            let range = Range::new(after_text(&before), after_text(&format!("{before}{old}")));
            prop_assert_eq!(replaced(&format!("{before}{old}{after}"), range, "new", encoding), format!("{before}new{after}"));
        }
    }
}
