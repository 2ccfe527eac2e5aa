//! A file's text as the database keeps it. Most of a large project is never looked at twice, so it rests compressed.

use std::fmt;
use std::sync::{Arc, OnceLock};

#[derive(Clone, Default)]
pub struct StoredText {
    packed: Option<Box<[u8]>>,
    plain: OnceLock<Arc<str>>,
    length: usize,
}

impl StoredText {
    pub(crate) fn plain(text: Arc<str>) -> Self {
        Self { packed: None, length: text.len(), plain: text.into() }
    }

    pub(crate) fn packed(text: &str) -> Self {
        let packed = lz4_flex::block::compress(text.as_bytes());
        Self { packed: Some(packed.into()), plain: OnceLock::new(), length: text.len() }
    }

    /// In bytes.
    pub fn length(&self) -> usize {
        self.length
    }

    /// From now on it stays unpacked.
    pub fn get(&self) -> &Arc<str> {
        self.plain.get_or_init(|| self.peek())
    }

    /// For a pass over many files, which must not leave them all unpacked.
    pub fn peek(&self) -> Arc<str> {
        match (self.plain.get(), &self.packed) {
            (Some(plain), _) => plain.clone(),
            (None, None) => Arc::default(),
            (None, Some(packed)) => {
                let bytes = lz4_flex::block::decompress(packed, self.length).expect("it was compressed here");
                str::from_utf8(&bytes).expect("it was a string").into()
            }
        }
    }

    pub fn equals(&self, text: &str) -> bool {
        self.length == text.len() && *self.peek() == *text
    }
}

impl fmt::Debug for StoredText {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "StoredText({} bytes)", self.length)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn packing_loses_nothing(text in "(virtual |\r\n|é|\\PC){0,200}") {
            let stored = StoredText::packed(&text);
            prop_assert!(stored.equals(&text) && stored.plain.get().is_none());
            prop_assert_eq!(&**stored.get(), &text);
        }
    }
}
