//! Bytes on disk to text. A byte order mark names the encoding; without one it is UTF-8.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use devirt_model::{MAX_FILE_BYTES, identifiers, is_identifier_char};
use encoding_rs::UTF_8;
use xxhash_rust::xxh3::xxh3_128;

const MAX_DISTINCT_WORDS: usize = 500_000;
const MAX_WORD_BYTES: usize = 4096;
const MAX_SCANNED_BYTES: u64 = 1 << 30;

/// Tells whether a file may have changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp {
    pub length: u64,
    modified: Option<SystemTime>,
    changed: (i64, i64),
}

impl Stamp {
    /// Fails for a pipe or a device, which opening or reading could block on.
    pub fn of(path: &Path) -> io::Result<Self> {
        let metadata = fs::metadata(path)?;
        if !metadata.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        #[cfg(unix)]
        let changed = {
            use std::os::unix::fs::MetadataExt;
            (metadata.ctime(), metadata.ctime_nsec())
        };
        #[cfg(not(unix))]
        let changed = (0, 0);
        Ok(Self { length: metadata.len(), modified: metadata.modified().ok(), changed })
    }
}

/// Tells whether a text is the same, once it is no longer at hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Digest {
    pub length: usize,
    hash: [u8; 16],
}

impl Digest {
    pub fn of(text: &str) -> Self {
        Self { length: text.len(), hash: xxh3_128(text.as_bytes()).to_ne_bytes() }
    }
}

/// A byte that is not of the encoding, as in a Latin-1 comment, becomes U+FFFD.
pub fn decode(bytes: &[u8]) -> Arc<str> {
    UTF_8.decode(bytes).0.into()
}

pub fn read(path: &Path) -> io::Result<Arc<str>> {
    Stamp::of(path)?;
    Ok(decode(&fs::read(path)?))
}

/// `None` for a file that cannot be read or is larger than a source may be.
pub fn read_small(path: &Path) -> Option<Arc<str>> {
    Stamp::of(path).ok().filter(|stamp| stamp.length <= MAX_FILE_BYTES as u64)?;
    read(path).ok()
}

/// The distinct words of a file that is too large to hold, one to a line.
pub fn read_words(path: &Path, stamp: Stamp) -> io::Result<Arc<str>> {
    if stamp.length > MAX_SCANNED_BYTES {
        return Err(io::Error::other(format!("it is larger than {} GB", MAX_SCANNED_BYTES >> 30)));
    }
    let (mut file, mut decoder) = (File::open(path)?, UTF_8.new_decoder());
    let (mut bytes, mut text, mut words) = (vec![0; 1 << 16], String::new(), BTreeSet::new());
    loop {
        let count = file.read(&mut bytes)?;
        text.reserve(3 * count + 16);
        let _ = decoder.decode_to_string(&bytes[..count], &mut text, count == 0);
        let whole = text.trim_end_matches(is_identifier_char).len();
        let whole = if count == 0 || text.len() - whole > MAX_WORD_BYTES { text.len() } else { whole };
        for word in identifiers(&text[..whole]).filter(|word| word.len() <= MAX_WORD_BYTES) {
            if !words.contains(word) {
                words.insert(word.to_owned());
            }
        }
        text.drain(..whole);
        if words.len() > MAX_DISTINCT_WORDS {
            return Err(io::Error::other(format!("it has more than {MAX_DISTINCT_WORDS} distinct words")));
        }
        if count == 0 {
            return Ok(Vec::from_iter(words).join("\n").into());
        }
    }
}
