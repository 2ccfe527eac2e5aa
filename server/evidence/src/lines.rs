//! The lines of a log of any size, one at a time.

use std::borrow::Cow;
use std::fs::File;
use std::io::{BufRead, BufReader, Cursor, Read};
use std::path::Path;

use anyhow::{Result, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;

/// A longer line is given in pieces.
const MAX_LINE_BYTES: u64 = 1 << 20;
const START_BYTES: u64 = 8192;

pub struct LineReader {
    reader: Box<dyn BufRead>,
    line: Vec<u8>,
}

/// Refuses a pipe, which could block for ever.
pub fn open_file(path: &Path) -> Result<File> {
    ensure!(std::fs::metadata(path)?.is_file(), "it is not a regular file");
    Ok(File::open(path)?)
}

impl LineReader {
    pub fn open(path: &Path) -> Result<Self> {
        let decoded = DecodeReaderBytesBuilder::new().strip_bom(true).utf8_passthru(true).build(open_file(path)?);
        Ok(Self { reader: Box::new(BufReader::with_capacity(1 << 16, decoded)), line: Vec::new() })
    }

    /// Enough of the text to tell its format. It is still read afterwards.
    pub fn start(&mut self) -> Result<String> {
        let mut start = Vec::new();
        (&mut self.reader).take(START_BYTES).read_to_end(&mut start)?;
        let text = String::from_utf8_lossy(&start).into_owned();
        let rest = std::mem::replace(&mut self.reader, Box::new(std::io::empty()));
        self.reader = Box::new(Cursor::new(start).chain(rest));
        Ok(text)
    }

    /// With its terminator, which the last line of a log that was cut off lacks.
    pub fn next_line(&mut self) -> Result<Option<Cow<'_, str>>> {
        self.line.clear();
        let count = (&mut self.reader).take(MAX_LINE_BYTES).read_until(b'\n', &mut self.line)?;
        Ok((count > 0).then(|| encoding_rs::UTF_8.decode_without_bom_handling(&self.line).0))
    }
}
