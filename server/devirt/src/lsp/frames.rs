//! Cuts the input into messages. tower-lsp's own reader ends the server at the first bad one.

use std::io::{self, BufRead, Read};

use memchr::memmem;
use serde_json::Value;

const MAX_HEADER_BYTES: u64 = 4096;
const MAX_MESSAGE_BYTES: u64 = 1 << 30;

/// The content of the next frame, past any garbage. `None` at the end of the input.
pub fn read(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let (mut line, mut length) = (Vec::new(), None);
    loop {
        line.clear();
        if input.take(MAX_HEADER_BYTES).read_until(b'\n', &mut line)? == 0 {
            return Ok(None);
        }
        match length {
            Some(length) if line.trim_ascii().is_empty() => {
                let mut content = Vec::new();
                let count = input.take(length).read_to_end(&mut content)?;
                return Ok((count as u64 == length).then_some(content));
            }
            _ => length = content_length(&line).or(length),
        }
    }
}

/// The header need not start its line: the rest of a frame that claimed too few bytes may stand before it.
fn content_length(line: &[u8]) -> Option<u64> {
    const NAME: &[u8] = b"content-length:";
    let start = memmem::rfind(&line.to_ascii_lowercase(), NAME)? + NAME.len();
    str::from_utf8(line[start..].trim_ascii()).ok()?.parse().ok().filter(|length| *length <= MAX_MESSAGE_BYTES)
}

/// Text that is not Unicode is repaired, since dropping one edit would put a document out of step for good.
pub fn parse(mut content: Vec<u8>) -> serde_json::Result<Value> {
    serde_json::from_slice(&content).or_else(|_| {
        replace_stray_bytes(&mut content);
        replace_lone_surrogates(&mut content);
        serde_json::from_slice(&content)
    })
}

/// Neovim sends a buffer's bytes as they are. One `?` for each keeps the columns in either encoding.
fn replace_stray_bytes(content: &mut [u8]) {
    let mut checked = 0;
    while let Err(error) = str::from_utf8(&content[checked..]) {
        checked += error.valid_up_to();
        content[checked] = b'?';
    }
}

/// JavaScript writes half an emoji as `\ud83d`.
fn replace_lone_surrogates(content: &mut [u8]) {
    let unit_at = |content: &[u8], at: usize| {
        u16::from_str_radix(str::from_utf8(content.get(at..at + 6)?.strip_prefix(b"\\u")?).ok()?, 16).ok()
    };
    let mut at = 0;
    while at < content.len() {
        at += match (unit_at(content, at), unit_at(content, at + 6)) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => 12,
            (Some(0xD800..=0xDFFF), _) => {
                content[at..at + 6].copy_from_slice(b"\\uFFFD");
                6
            }
            _ if content[at] == b'\\' => 2,
            _ => 1,
        };
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn frames(mut input: &[u8]) -> Vec<Vec<u8>> {
        std::iter::from_fn(|| read(&mut input).unwrap()).collect()
    }

    #[test]
    fn headers_may_come_in_any_case_order_and_number() {
        let input = b"Content-Type: a\r\nCONTENT-LENGTH:1\r\nX: y\r\nZ: w\r\n\r\n1content-length: 2\n\n22";
        assert_eq!(frames(input), [b"1".to_vec(), b"22".to_vec()]);
    }

    #[test]
    fn a_frame_that_claims_too_little_costs_only_itself() {
        let input = b"Content-Length: 2\r\n\r\n{\"a\":1}Content-Length: 2\r\n\r\n{}";
        assert_eq!(frames(input), [b"{\"".to_vec(), b"{}".to_vec()]);
    }

    #[test]
    fn an_absurd_length_is_skipped() {
        assert_eq!(frames(b"Content-Length: 99999999999\r\n\r\nContent-Length: 1\r\n\r\n1"), [b"1"]);
    }

    #[test]
    fn repairs_keep_the_columns() {
        assert_eq!(parse(b"\"caf\xe9 \xf0\x9f\"".to_vec()).unwrap(), "caf? ??");
        assert_eq!(parse(br#""\ud83d \ud83d\ude00 \ude00 \\ud83d""#.to_vec()).unwrap(), "\u{fffd} 😀 \u{fffd} \\ud83d");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_frame_is_found_after_any_garbage(mut input in prop::collection::vec(any::<u8>(), 0..9000)) {
            input.extend(b"\r\nContent-Length: 2\r\n\r\n{}");
            prop_assert_eq!(frames(&input), [b"{}"]);
        }

        #[test]
        fn every_string_of_units_is_read_at_its_length(units in prop::collection::vec(0xD700..0xE100_u16, 0..12)) {
            let escaped = String::from_iter(units.iter().map(|unit| format!("\\u{unit:04x}")));
            let parsed = parse(format!("\"{escaped}\"").into_bytes()).unwrap();
            prop_assert_eq!(parsed, String::from_utf16_lossy(&units));
        }
    }
}
