//! A file's name as text.
//!
//! A name need not be Unicode. Each byte that is not becomes a character of private use, so that no two names are
//! spelled alike, and the very bytes can be had back.

use std::borrow::Cow;
use std::ffi::OsStr;

const FIRST_ESCAPE: u32 = 0x10_fe00;

pub fn of(name: &OsStr) -> Cow<'_, str> {
    match name.to_str() {
        Some(text) if !has_escapes(text) => text.into(),
        _ => of_bytes(name.as_encoded_bytes()).into(),
    }
}

fn of_bytes(name: &[u8]) -> String {
    let escape = |&byte: &u8| char::from_u32(FIRST_ESCAPE + u32::from(byte)).unwrap_or_default();
    let mut text = String::new();
    for chunk in name.utf8_chunks() {
        for character in chunk.valid().chars() {
            match escaped_byte(character) {
                Some(_) => text.extend(character.to_string().as_bytes().iter().map(escape)),
                None => text.push(character),
            }
        }
        text.extend(chunk.invalid().iter().map(escape));
    }
    text
}

/// As they are on disk, for a patch or a URI.
pub fn bytes(spelled: &str) -> Vec<u8> {
    let mut bytes = Vec::new();
    for character in spelled.chars() {
        match escaped_byte(character) {
            Some(byte) => bytes.push(byte),
            None => bytes.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes()),
        }
    }
    bytes
}

pub fn has_escapes(spelled: &str) -> bool {
    !spelled.is_ascii() && spelled.chars().any(is_escape)
}

pub fn is_escape(character: char) -> bool {
    escaped_byte(character).is_some()
}

fn escaped_byte(character: char) -> Option<u8> {
    u8::try_from(u32::from(character).checked_sub(FIRST_ESCAPE)?).ok()
}

/// What a path has in common with each way in which a source can name it: in any letter case, as on Windows and macOS,
/// and with U+FFFD for what is not Unicode.
pub fn folded(path: &str) -> Cow<'_, str> {
    if path.is_ascii() {
        return if path.bytes().any(|byte| byte.is_ascii_uppercase()) {
            path.to_ascii_lowercase().into()
        } else {
            path.into()
        };
    }
    String::from_utf8_lossy(&bytes(path)).chars().flat_map(char::to_lowercase).collect()
}

/// Its last component, folded: the key by which files and the includes of them are looked up.
pub fn name_key(path: &str) -> Cow<'_, str> {
    folded(crate::file_name(path))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_comes_back_byte_for_byte() {
        let pieces: [&[u8]; 8] = [
            b"",
            b"a",
            b"\xe9",
            b"\xf4\x8f",
            b"\xbb\xa9",
            "é".as_bytes(),
            "\u{fffd}".as_bytes(),
            "\u{10fee9}".as_bytes(),
        ];
        for number in 0..pieces.len().pow(3) {
            let name = [0, 3, 6].map(|shift| pieces[(number >> shift) % pieces.len()]).concat();
            assert_eq!(bytes(&of_bytes(&name)), name);
        }
    }

    #[test]
    fn a_name_folds_as_the_text_that_names_it() {
        assert_eq!(name_key(&of_bytes(b"Inc/Caf\xe9.H")), name_key("inc/caf\u{fffd}.h"));
        assert_eq!(folded("Étude/A.h"), "étude/a.h");
    }
}
