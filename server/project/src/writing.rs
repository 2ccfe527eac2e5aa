//! Writes edits back to a file, changing no other byte.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use devirt_model::Span;
use encoding_rs::{Encoding, UTF_8, UTF_16LE};
use tempfile::TempPath;

use crate::text::{self, Stamp};

/// New text for a span of the decoded file. Its line ends become the file's.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Replacement {
    pub span: Span,
    pub text: String,
}

/// A file's bytes before and after its edits. The disk is as it was.
pub struct Draft {
    pub old: Vec<u8>,
    pub new: Vec<u8>,
    path: PathBuf,
    stamp: Stamp,
    metadata: fs::Metadata,
}

/// The new bytes, on disk beside the file. Dropping it removes them.
pub struct Staged {
    temporary: TempPath,
    path: PathBuf,
    stamp: Stamp,
}

impl Draft {
    pub(crate) fn new(root: &Path, path: &Path, original: &str, replacements: &[Replacement]) -> Result<Self> {
        let path = dunce::canonicalize(path)?;
        ensure!(path.starts_with(root), "it is a link to {}, outside the project", path.display());
        let stamp = Stamp::of(&path)?;
        let old = fs::read(&path)?;
        ensure!(*text::decode(&old) == *original, "it changed since it was read");
        let metadata = fs::metadata(&path)?;
        ensure!(!metadata.permissions().readonly(), "it is read-only");
        Ok(Self { new: splice(&old, original, replacements)?, old, path, stamp, metadata })
    }

    /// Does all that is likely to fail, so that the files of one fix can change together.
    pub fn stage(self) -> Result<Staged> {
        let Self { new, path, stamp, metadata, .. } = self;
        let folder = path.parent().unwrap_or(&path);
        let mut temporary = tempfile::Builder::new().prefix(".devirt-").suffix(".tmp").tempfile_in(folder)?;
        temporary.write_all(&new)?;
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only root can give a file away; anyone else becomes its owner, as with an editor.
            let _ = fchown(temporary.as_file(), Some(metadata.uid()), Some(metadata.gid()))
                .or_else(|_| fchown(temporary.as_file(), None, Some(metadata.gid())));
        }
        temporary.as_file().set_permissions(metadata.permissions())?;
        temporary.as_file().sync_data()?;
        Ok(Staged { temporary: temporary.into_temp_path(), path, stamp })
    }
}

impl Staged {
    pub fn commit(self) -> Result<()> {
        ensure!(Stamp::of(&self.path)? == self.stamp, "it changed since it was read");
        Ok(self.temporary.persist(&self.path).map_err(|failure| failure.error)?)
    }
}

fn splice(bytes: &[u8], text: &str, replacements: &[Replacement]) -> Result<Vec<u8>> {
    let (encoding, mark_length) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
    let is_lossy = encoding == UTF_8 && std::str::from_utf8(bytes).is_err();
    let line_end =
        text.find(['\r', '\n']).map_or("\n", |at| if text[at..].starts_with("\r\n") { "\r\n" } else { &text[at..=at] });
    let mut sorted = Vec::from_iter(replacements);
    sorted.sort_by_key(|replacement| replacement.span);

    let (mut edited, mut rest, mut offset) = (bytes[..mark_length].to_vec(), &bytes[mark_length..], 0);
    for Replacement { span, text: new } in sorted {
        let kept = text.get(offset..span.start as usize).context("two of its edits overlap")?;
        let removed = text.get(span.range()).context("an edit lies outside its text")?;
        ensure!(!is_lossy || new.is_ascii(), "it is not UTF-8, and the fix would write more than ASCII");
        let kept_bytes;
        (kept_bytes, rest) = rest.split_at(encoded_length(encoding, kept, rest));
        edited.extend(kept_bytes);
        rest = &rest[encoded_length(encoding, removed, rest)..];
        offset = span.end as usize;
        let new = new.replace("\r\n", "\n").replace('\n', line_end);
        if encoding == UTF_8 {
            edited.extend(new.bytes());
        } else {
            edited.extend(new.encode_utf16().flat_map(if encoding == UTF_16LE {
                u16::to_le_bytes
            } else {
                u16::to_be_bytes
            }));
        }
    }
    edited.extend(rest);
    Ok(edited)
}

/// How many of the first `bytes` were decoded into `text`.
fn encoded_length(encoding: &'static Encoding, text: &str, bytes: &[u8]) -> usize {
    if encoding != UTF_8 {
        return (2 * text.encode_utf16().count()).min(bytes.len());
    }
    let (mut length, mut left) = (0, text.len());
    // No character is decoded from more bytes than it has in UTF-8.
    for chunk in bytes[..bytes.len().min(text.len())].utf8_chunks() {
        if left <= chunk.valid().len() {
            return length + left;
        }
        length += chunk.valid().len() + chunk.invalid().len();
        left -= chunk.valid().len() + char::REPLACEMENT_CHARACTER.len_utf8();
    }
    length
}
