//! The tokens of a body that cannot be expanded again from its text alone, in a few bytes each.

use devirt_model::{Name, Span};
use rustc_hash::FxHashMap;

use crate::token::{Kind, Marks, Token};

#[derive(PartialEq, Eq)]
pub(crate) struct StoredTokens {
    kinds: Box<[(Kind, Marks)]>,
    /// For each token, seven bits to a byte: how far it starts from the last, its span's length, and its index in
    /// `texts` plus one. That is 0 where its text is what its span covers.
    numbers: Box<[u8]>,
    /// What macros have written, each once.
    texts: Box<[Name]>,
    pub has_directive: bool,
}

impl StoredTokens {
    /// All the tokens lie in `body`, which is a part of `text`.
    pub fn new(tokens: &[Token], text: &str, body: Span, has_directive: bool) -> Self {
        let (mut numbers, mut texts, mut indexes) =
            (Vec::with_capacity(3 * tokens.len()), Vec::new(), FxHashMap::default());
        let mut previous = body.start;
        for token in tokens {
            let step = token.span.start.wrapping_sub(std::mem::replace(&mut previous, token.span.start)) as i32;
            let own = match token.kind {
                _ if text.get(token.span.range()) == Some(token.text) => None,
                Kind::String if token.text.ends_with('"') => Some(Token { text: "\"", ..*token }),
                _ => Some(*token),
            };
            let own_index = own.map_or(0, |own| {
                *indexes.entry(own.text).or_insert_with(|| {
                    texts.push(own.name());
                    texts.len() as u32
                })
            });
            for mut number in [((step << 1) ^ (step >> 31)) as u32, token.span.end - token.span.start, own_index] {
                while number >= 0x80 {
                    numbers.push(number as u8 | 0x80);
                    number >>= 7;
                }
                numbers.push(number as u8);
            }
        }
        let kinds = tokens.iter().map(|token| (token.kind, token.marks)).collect();
        Self { kinds, numbers: numbers.into(), texts: texts.into(), has_directive }
    }

    /// Their spans are relative to `body`, which is the body's text.
    pub fn tokens<'a>(&'a self, body: &'a str) -> Vec<Token<'a>> {
        let numbers = self.numbers.split_inclusive(|&byte| byte < 0x80);
        let mut numbers = numbers.map(|bytes| bytes.iter().rfold(0, |high, &byte| high << 7 | u32::from(byte & 0x7f)));
        let mut start = 0u32;
        let restore = |&(kind, marks): &(Kind, Marks)| {
            let [step, length, own_index] = [(); 3].map(|()| numbers.next().unwrap_or(0));
            start = start.wrapping_add((step >> 1) ^ (step & 1).wrapping_neg());
            let span = Span::new(start, start + length);
            let text =
                own_index.checked_sub(1).map_or_else(|| &body[span.range()], |at| self.texts[at as usize].as_str());
            Token { marks, ..Token::new(kind, text, span) }
        };
        self.kinds.iter().map(restore).collect()
    }
}
