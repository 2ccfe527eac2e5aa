//! The tokens of a body that cannot be expanded again from its text alone, in a few bytes each.

use devirt_model::Span;

use crate::token::{Kind, Marks, Token};

#[derive(PartialEq, Eq)]
pub(crate) struct StoredTokens {
    kinds: Box<[(Kind, Marks)]>,
    /// For each token, seven bits to a byte: how far it starts from the last, its span's length, and its length in
    /// `texts` plus one. That is 0 where its text is what its span covers.
    numbers: Box<[u8]>,
    texts: Box<str>,
    pub has_directive: bool,
}

impl StoredTokens {
    /// All the tokens lie in `body`, which is a part of `text`.
    pub fn new(tokens: &[Token], text: &str, body: Span, has_directive: bool) -> Self {
        let (mut numbers, mut texts) = (Vec::with_capacity(3 * tokens.len()), String::new());
        let mut previous = body.start;
        for token in tokens {
            let step = token.span.start.wrapping_sub(std::mem::replace(&mut previous, token.span.start)) as i32;
            let own_text = match token.kind {
                _ if text.get(token.span.range()) == Some(token.text) => None,
                Kind::String if token.text.ends_with('"') => Some("\""),
                _ => Some(token.text),
            };
            texts.push_str(own_text.unwrap_or(""));
            let own_length = own_text.map_or(0, |it| it.len() as u32 + 1);
            for mut number in [((step << 1) ^ (step >> 31)) as u32, token.span.end - token.span.start, own_length] {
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
        let (mut start, mut texts) = (0u32, &*self.texts);
        let restore = |&(kind, marks): &(Kind, Marks)| {
            let [step, length, own_length] = [(); 3].map(|()| numbers.next().unwrap_or(0));
            start = start.wrapping_add((step >> 1) ^ (step & 1).wrapping_neg());
            let span = Span::new(start, start + length);
            let own_text;
            (own_text, texts) = texts.split_at(own_length.saturating_sub(1) as usize);
            Token { marks, ..Token::new(kind, if own_length == 0 { &body[span.range()] } else { own_text }, span) }
        };
        self.kinds.iter().map(restore).collect()
    }
}
