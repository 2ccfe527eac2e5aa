//! `devirt report`: the page, to a file or to standard output.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result};

use super::arguments::ReportArguments;
use super::session::Session;
use super::{Status, output_file, terminal};
use crate::output::excerpt::inert;
use crate::output::page;

const DEFAULT_FILE: &str = "devirt-report.html";

pub fn run(ReportArguments { output, target }: ReportArguments) -> Result<Status> {
    let session = Session::open(target)?;
    let write = |out: &mut dyn Write| page::write(out, &session.selection(), &session.scope());
    let say_where = |path: &Path| terminal::print(|out| writeln!(out, "Wrote {}", inert(&path.to_string_lossy())));
    match output {
        Some(path) if path.as_os_str() != "-" => {
            write_in_place(&path, write).with_context(|| format!("cannot write {}", path.display()))?;
            say_where(&path)
        }
        None if terminal::is_interactive() => {
            output_file::save(Path::new(DEFAULT_FILE), write)?;
            say_where(Path::new(DEFAULT_FILE))
        }
        _ => terminal::print(write),
    }?;
    Ok(session.finish(Status::Success))
}

/// It may be a device.
fn write_in_place(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut out = BufWriter::new(File::create(path)?);
    write(&mut out).and_then(|()| out.flush())
}
