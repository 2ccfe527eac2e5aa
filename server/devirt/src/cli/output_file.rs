//! The files that devirt makes under a name that the user did not give: the baseline and the report.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result};

/// Leaves the file old or new. A symbolic link is replaced, not followed, since the project may have planted it.
pub fn save(path: &Path, bytes: &[u8]) -> Result<()> {
    replace(path, bytes).with_context(|| format!("cannot write {}", path.display()))
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = std::path::absolute(path)?.parent().map(Path::to_owned).unwrap_or_default();
    let mut temporary =
        tempfile::Builder::new().prefix(".devirt-").make_in(folder, |name| fs::File::create_new(name))?;
    temporary.write_all(bytes)?;
    temporary.persist(path)?;
    Ok(())
}
