//! The files that devirt makes under a name that the user did not give: the baseline and the report.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result};

/// Leaves the file old or new. A symbolic link is replaced, not followed, since the project may have planted it.
pub fn save(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    replace(path, write).with_context(|| format!("cannot write {}", path.display()))
}

fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let folder = std::path::absolute(path)?.parent().map(Path::to_owned).unwrap_or_default();
    let mut temporary =
        tempfile::Builder::new().prefix(".devirt-").make_in(folder, |name| fs::File::create_new(name))?;
    let mut out = BufWriter::new(&mut temporary);
    write(&mut out)?;
    out.into_inner()?.as_file().sync_data()?;
    temporary.persist(path)?;
    Ok(())
}
