//! Writes edits back to a file, changing no other byte.
//!
//! A copy takes the file's place by one rename where it can be given all that the file has. Else, as for a file with
//! hard links or of another owner, the file is overwritten while the copy stands by.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result, anyhow, ensure};
use devirt_model::Span;
use encoding_rs::{Encoding, UTF_8, UTF_16LE};
use tempfile::TempPath;

use crate::RealPath;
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
}

/// The new bytes, on disk beside the file. Dropping it removes them.
pub struct Staged {
    draft: Draft,
    copy: TempPath,
    /// The copy has the file's owner, rights and attributes, and the file has no other name.
    can_replace: bool,
}

/// Why the files of [`Staged::commit_all`] did not change.
pub struct Conflict {
    /// The file that stood in the way.
    pub index: usize,
    pub error: Error,
    /// The others that are left with their new bytes after all, and why.
    pub unrestored: Vec<(usize, Error)>,
}

const CHANGED: &str = "it changed since it was read";

impl Draft {
    pub(crate) fn new(root: &Path, path: &Path, original: &str, replacements: &[Replacement]) -> Result<Self> {
        let path = PathBuf::from(RealPath::existing(path)?);
        ensure!(path.starts_with(root), "it is a link to {}, outside the project", path.display());
        Stamp::of(&path)?;
        let old = fs::read(&path)?;
        ensure!(*text::decode(&old) == *original, CHANGED);
        ensure!(!fs::metadata(&path)?.permissions().readonly(), "it is read-only");
        Ok(Self { new: splice(&old, original, replacements)?, old, path })
    }

    /// Does all that is likely to fail, so that the files of one fix can change together.
    pub fn stage(self) -> Result<Staged> {
        let folder = self.path.parent().unwrap_or(&self.path);
        let mut copy = tempfile::Builder::new().prefix(".devirt-").suffix(".tmp").tempfile_in(folder)?;
        copy.write_all(&self.new)?;
        let can_replace = imitate(&self.path, copy.as_file()).is_ok();
        if !can_replace {
            File::options().write(true).open(&self.path)?;
        }
        copy.as_file().sync_data()?;
        Ok(Staged { draft: self, copy: copy.into_temp_path(), can_replace })
    }

    fn is_on_disk(&self, bytes: &[u8]) -> Result<bool> {
        let stamp = Stamp::of(&self.path)?;
        Ok(fs::read(&self.path)? == bytes && Stamp::of(&self.path)? == stamp)
    }

    fn reversed(self) -> Self {
        Self { old: self.new, new: self.old, path: self.path }
    }
}

impl Staged {
    /// Changes all the files or none. Someone's save at any moment until the end is kept, and undoes the others.
    pub fn commit_all(all: Vec<Self>) -> Result<(), Conflict> {
        let mut done = Vec::new();
        let Err((index, error)) = commit_each(all, &mut done) else { return Ok(()) };
        let restore = |(index, draft): (usize, Draft)| {
            // What was saved over a file is no longer ours to take back.
            let is_ours = draft.is_on_disk(&draft.new).unwrap_or(true);
            let outcome = if is_ours { draft.reversed().stage().and_then(Self::commit).map(drop) } else { Ok(()) };
            Some((index, outcome.err()?))
        };
        Err(Conflict { index, error, unrestored: done.into_iter().enumerate().filter_map(restore).collect() })
    }

    pub(crate) fn commit(self) -> Result<Draft> {
        let Self { draft, copy, can_replace } = self;
        if !draft.is_on_disk(&draft.old)? {
            // It may have been written under another of its names.
            ensure!(draft.is_on_disk(&draft.new)?, CHANGED);
        } else if can_replace {
            copy.persist(&draft.path).map_err(|failure| failure.error)?;
        } else if let Err(error) = overwrite(&draft.path, &draft.new) {
            overwrite(&draft.path, &draft.old).with_context(|| match copy.keep() {
                Ok(copy) => format!("it is half written, and its fixed text is in {}", copy.display()),
                Err(_) => "it is half written".to_owned(),
            })?;
            return Err(error.into());
        }
        Ok(draft)
    }
}

fn commit_each(all: Vec<Staged>, done: &mut Vec<Draft>) -> Result<(), (usize, Error)> {
    let expect = |index, draft: &Draft, bytes: &[u8]| match draft.is_on_disk(bytes) {
        Ok(true) => Ok(()),
        Ok(false) => Err((index, anyhow!(CHANGED))),
        Err(error) => Err((index, error)),
    };
    for (index, Staged { draft, .. }) in all.iter().enumerate() {
        expect(index, draft, &draft.old)?;
    }
    for (index, staged) in all.into_iter().enumerate() {
        done.push(staged.commit().map_err(|error| (index, error))?);
    }
    done.iter().enumerate().try_for_each(|(index, draft)| expect(index, draft, &draft.new))
}

fn overwrite(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = File::options().write(true).open(path)?;
    file.write_all(bytes)?;
    file.set_len(bytes.len() as u64)?;
    file.sync_data()
}

/// Gives a copy all that a file has besides its bytes. An access control list is one of the extended attributes.
#[cfg(target_os = "linux")]
fn imitate(path: &Path, copy: &File) -> Result<()> {
    use std::os::unix::fs::{MetadataExt, fchown};

    use xattr::FileExt;

    let metadata = fs::metadata(path)?;
    ensure!(metadata.nlink() == 1, "it has other names");
    fchown(copy, Some(metadata.uid()), Some(metadata.gid()))?;
    for inherited in copy.list_xattr()? {
        if xattr::get(path, &inherited)?.is_none() {
            copy.remove_xattr(inherited)?;
        }
    }
    for name in xattr::list(path)? {
        copy.set_xattr(&name, &xattr::get(path, &name)?.unwrap_or_default())?;
    }
    Ok(copy.set_permissions(metadata.permissions())?)
}

#[cfg(not(target_os = "linux"))]
fn imitate(_path: &Path, _copy: &File) -> Result<()> {
    Err(anyhow!("its access control list cannot be copied"))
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
            let to_bytes = if encoding == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
            edited.extend(new.encode_utf16().flat_map(to_bytes));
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
