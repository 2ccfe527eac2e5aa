//! Sums rounds of edits into one set of replacements in the original text, so that the bytes between them are kept.

use std::sync::Arc;

use devirt_model::Span;
use devirt_project::Replacement;

pub struct Revision {
    original: Arc<str>,
    /// Together they are the present text.
    pieces: Vec<Piece>,
}

enum Piece {
    /// Of the original.
    Kept(Span),
    New(String),
}

impl Revision {
    pub fn new(original: Arc<str>) -> Self {
        Self { pieces: vec![Piece::Kept(Span::from(0..original.len()))], original }
    }

    pub fn original(&self) -> &str {
        &self.original
    }

    /// The edits are to the present text, in its order, and do not overlap.
    pub fn apply<'a>(&mut self, edits: impl Iterator<Item = (Span, &'a str)>) {
        let mut rest = Vec::from_iter(self.pieces.drain(..).rev());
        let mut offset = 0;
        for (span, text) in edits {
            self.pieces.extend(take(&mut rest, span.start - offset));
            take(&mut rest, span.end - span.start);
            self.pieces.push(Piece::New(text.to_owned()));
            offset = span.end;
        }
        self.pieces.extend(rest.into_iter().rev());
    }

    pub fn replacements(&self) -> Vec<Replacement> {
        let (mut replacements, mut text, mut offset) = (Vec::new(), String::new(), 0);
        let end = Piece::Kept(Span::empty(self.original.len() as u32));
        for piece in self.pieces.iter().chain([&end]) {
            match piece {
                Piece::New(new) => text += new,
                Piece::Kept(kept) => {
                    if offset < kept.start || !text.is_empty() {
                        let span = Span::new(offset, kept.start);
                        replacements.push(Replacement { span, text: std::mem::take(&mut text) });
                    }
                    offset = kept.end;
                }
            }
        }
        replacements
    }
}

/// Takes the first `length` bytes from pieces that are stacked in reverse.
fn take(rest: &mut Vec<Piece>, mut length: u32) -> Vec<Piece> {
    let mut taken = Vec::new();
    while length > 0
        && let Some(mut piece) = rest.pop()
    {
        match &mut piece {
            Piece::Kept(span) if span.end - span.start > length => {
                rest.push(Piece::Kept(Span::new(span.start + length, span.end)));
                span.end = span.start + length;
            }
            Piece::New(text) if text.len() as u32 > length => rest.push(Piece::New(text.split_off(length as usize))),
            _ => {}
        }
        length -= match &piece {
            Piece::Kept(span) => span.end - span.start,
            Piece::New(text) => text.len() as u32,
        };
        taken.push(piece);
    }
    taken
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn edited(text: &str, edits: &[(Span, &str)]) -> String {
        let mut text = text.to_owned();
        edits.iter().rev().for_each(|(span, new)| text.replace_range(span.range(), new));
        text
    }

    #[test]
    fn text_between_the_edits_of_two_rounds_is_not_replaced() {
        let mut revision = Revision::new("a b c".into());
        revision.apply([(Span::new(0, 1), "xx")].into_iter());
        revision.apply([(Span::new(5, 6), "")].into_iter());
        let replacement = |start, end, text: &str| Replacement { span: Span::new(start, end), text: text.to_owned() };
        assert_eq!(revision.replacements(), [replacement(0, 1, "xx"), replacement(4, 5, "")]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn the_replacements_do_what_the_rounds_did(
            original in "[a-z]{0,30}",
            rounds in vec(vec((0..6u32, 0..4u32, "[A-Z]{0,4}"), 0..5), 0..5),
        ) {
            let (mut revision, mut text) = (Revision::new(original.as_str().into()), original.clone());
            for round in &rounds {
                let mut offset = 0;
                let edits = round.iter().map(|(gap, length, new)| {
                    offset += gap + length;
                    (Span::new(offset - length, offset), new.as_str())
                });
                let edits = Vec::from_iter(edits.filter(|(span, _)| span.end as usize <= text.len()));
                revision.apply(edits.iter().copied());
                text = edited(&text, &edits);
            }
            let replacements = revision.replacements();
            let edits = Vec::from_iter(replacements.iter().map(|each| (each.span, each.text.as_str())));
            prop_assert_eq!(edited(&original, &edits), text);
        }
    }
}
