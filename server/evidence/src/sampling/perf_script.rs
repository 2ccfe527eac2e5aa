//! The text of `perf script`. A sample is a heading and its frames, each with its line below it under `-F +srcline`.
//!
//! ```text
//! app 7 1.5: 250000 cpu-clock:
//!             1313 Circle::area+0x3 (/build/app)
//!   shapes.h:5
//! ```

use anyhow::Result;
use rustc_hash::FxHashMap;

use super::{ENTRY_BYTES, Frame, MAX_FRAMES, SourcePosition, Stacks, Weight};
use crate::lines::LineReader;
use crate::sources::Sources;
use crate::{Function, Reading};

const RECIPE: &str = "build with -g, record with `perf record --call-graph dwarf,2048 PROGRAM`, and give perf.data \
itself or the text of `perf script -F +srcline`";

pub fn is_start(start: &str) -> bool {
    let lines = start.lines().filter(|line| !line.starts_with('#'));
    lines.take(8).any(|line| WrittenFrame::of_line(line).or_else(|| WrittenFrame::in_heading(line)).is_some())
}

pub fn read(mut lines: LineReader, sources: &mut Sources) -> Result<Reading> {
    let mut script = Script::default();
    while let Some(line) = lines.next_line()? {
        if line.ends_with('\n') && !line.starts_with('#') {
            script.read_line(line.trim_end(), sources);
        }
    }
    script.finish_sample(sources);
    Ok(script.stacks.finish(RECIPE))
}

#[derive(Default)]
struct Script {
    stacks: Stacks,
    functions: FxHashMap<String, Function>,
    /// Those of the current sample.
    frames: Vec<Frame>,
    has_sample: bool,
    is_at_entry: bool,
    last_address: u64,
}

impl Script {
    fn read_line(&mut self, line: &str, sources: &mut Sources) {
        if let Some(frame) = WrittenFrame::of_line(line) {
            self.add_frame(&frame);
        } else if is_heading(line) {
            self.finish_sample(sources);
            self.has_sample = true;
            if let Some(frame) = WrittenFrame::in_heading(line) {
                self.add_frame(&frame);
            }
        } else if line.is_empty() {
            self.finish_sample(sources);
        } else if self.frames.len() < MAX_FRAMES
            && let Some(frame) = self.frames.last_mut()
            && let Some((path, number)) = line.trim().trim_end_matches(" (inlined)").rsplit_once(':')
            && let Ok(line @ 1..) = number.parse()
        {
            frame.place = sources.at_path(path).map(|file| SourcePosition { file, line, column: None });
        }
    }

    fn add_frame(&mut self, written: &WrittenFrame) {
        self.has_sample = true;
        if self.frames.len() >= MAX_FRAMES {
            return;
        }
        if !self.functions.contains_key(written.symbol) {
            let function =
                Function::of_java_frame(written.symbol).or_else(|| Function::of_native_frame(written.symbol));
            self.functions.insert(written.symbol.to_owned(), function.unwrap_or(Frame::nameless().function));
        }
        let function = self.functions[written.symbol];
        // perf's own mark is also on functions that merely have a second name. A recursive call repeats its address too.
        match self.frames.last_mut() {
            None => self.is_at_entry = written.offset.is_some_and(|offset| offset < ENTRY_BYTES),
            Some(above) => above.is_inlined = written.address == self.last_address && above.function != function,
        }
        self.last_address = written.address;
        self.frames.push(Frame { function, ..Frame::nameless() });
    }

    fn finish_sample(&mut self, sources: &Sources) {
        if std::mem::take(&mut self.has_sample) {
            let entry = u64::from(std::mem::take(&mut self.is_at_entry));
            self.stacks.add(&self.frames, Weight { own: 1, entry, is_bulky: false }, sources);
            self.frames.clear();
        }
    }
}

/// It has a time or an event, which ends in a colon.
fn is_heading(line: &str) -> bool {
    line.split_ascii_whitespace().skip(1).any(|word| word.ends_with(':'))
}

struct WrittenFrame<'a> {
    address: u64,
    symbol: &'a str,
    offset: Option<u64>,
}

impl<'a> WrittenFrame<'a> {
    fn of_line(line: &'a str) -> Option<Self> {
        let is_indented = line.starts_with('\t') || line.starts_with("    ") && !is_heading(line);
        if is_indented { Self::parse(line) } else { None }
    }

    /// A sample without a stack is all on one line.
    fn in_heading(line: &'a str) -> Option<Self> {
        let (_, frame) = line.rsplit_once(": ")?;
        Self::parse(frame).filter(|written| written.address > 0xfff && line.ends_with(')'))
    }

    fn parse(text: &'a str) -> Option<Self> {
        let (address, rest) = text.trim().split_once(' ')?;
        let address = u64::from_str_radix(address, 16).ok()?;
        let rest = rest.rsplit_once(" (").filter(|_| rest.ends_with(')')).map_or(rest, |(symbol, _)| symbol);
        let (symbol, offset) = rest.rsplit_once("+0x").unwrap_or((rest, ""));
        Some(Self { address, symbol, offset: u64::from_str_radix(offset, 16).ok() })
    }
}
