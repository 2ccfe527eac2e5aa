//! The standard streams: colour, messages, progress and closed pipes.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use clap::ColorChoice;
use clap::builder::styling::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::output::excerpt::inert;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();

const BUFFER_BYTES: usize = 1 << 16;

/// A shorter run shows no progress bar.
const PATIENCE: Duration = Duration::from_millis(500);

pub fn set_color(choice: ColorChoice) {
    match choice {
        ColorChoice::Auto => {}
        ColorChoice::Always => anstream::ColorChoice::Always.write_global(),
        ColorChoice::Never => anstream::ColorChoice::Never.write_global(),
    }
}

/// Writes bytes to standard output as they are.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    print_to(io::stdout().lock(), write)
}

/// Writes text with styles, which are dropped where colour is off. What came from the project must be [`inert`].
pub fn print_styled(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    if is_colored() {
        return print_to(anstream::stdout().lock(), write);
    }
    // Without a buffer beneath it, each run of text between two styles would cost a system call.
    let buffered: Box<dyn Write> = Box::new(BufWriter::with_capacity(BUFFER_BYTES, io::stdout().lock()));
    print_to(anstream::StripStream::new(buffered), write)
}

pub fn is_interactive() -> bool {
    io::stdout().is_terminal()
}

pub fn is_colored() -> bool {
    anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never
}

/// A reader that stops early, as `head` does, is no error.
fn print_to(stream: impl Write, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::with_capacity(BUFFER_BYTES, stream);
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write the output"),
    }
}

pub fn error(message: &str) {
    tell("error", AnsiColor::Red.on_default().bold(), message);
}

pub fn warning(message: &str) {
    tell("warning", AnsiColor::Yellow.on_default().bold(), message);
}

pub fn note(message: &str) {
    tell("note", AnsiColor::Cyan.on_default().bold(), message);
}

fn tell(label: &str, style: Style, message: &str) {
    // With standard error gone there is nobody left to tell.
    let _ = writeln!(anstream::stderr(), "{style}{label}:{style:#} {}", inert(message));
}

/// A bar for one step of a run. It appears once the run proves long, and only on a terminal.
pub struct Progress {
    bar: ProgressBar,
    run_start: Instant,
}

impl Progress {
    pub fn new(step: &'static str, run_start: Instant) -> Self {
        let style = ProgressStyle::with_template("{msg:>9.cyan.bold} [{bar:30}] {human_pos}/{human_len} files");
        let style = style.expect("the template is valid").progress_chars("=> ");
        let bar = ProgressBar::with_draw_target(None, ProgressDrawTarget::stderr());
        Self { bar: bar.with_style(style).with_message(step), run_start }
    }

    pub fn set(&self, done: usize, total: usize) {
        if self.run_start.elapsed() > PATIENCE {
            self.bar.update(|state| {
                state.set_len(total as u64);
                state.set_pos(done as u64);
            });
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
