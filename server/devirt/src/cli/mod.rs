//! The command line. Answers go to standard output; notices, progress and errors to standard error.

mod arguments;
mod check;
mod records;
mod session;
mod sites;
mod terminal;

use std::process::ExitCode;

use anyhow::{Result, anyhow};
use clap::Parser;
use devirt_model::{STACK_BYTES, guarded};

use arguments::{Arguments, Command};

/// The exit code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Status {
    Success = 0,
    /// There are findings at warning level or above.
    Findings = 1,
    /// devirt could not run, or could not do all that was asked.
    Failure = 2,
}

pub fn run() -> ExitCode {
    let arguments = Arguments::parse();
    let status = start(arguments).unwrap_or_else(|error| {
        terminal::error(&format!("{error:#}"));
        Status::Failure
    });
    ExitCode::from(status as u8)
}

fn start(Arguments { command, threads, color }: Arguments) -> Result<Status> {
    terminal::set_color(color);
    let threads = threads.map_or(0, usize::from);
    rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).build_global()?;
    match command {
        Command::Check(arguments) => on_worker(|| check::run(arguments)),
        Command::Sites(arguments) => on_worker(|| sites::run(arguments)),
    }
}

/// The main thread's stack is too small for queries.
fn on_worker(command: impl FnOnce() -> Result<Status> + Send) -> Result<Status> {
    rayon::scope(|_| guarded(command)).map_err(|panic| anyhow!("devirt failed, which is a bug: {panic}"))?
}
