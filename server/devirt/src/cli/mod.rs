//! The command line. Answers go to standard output; notices, progress and errors to standard error.

mod arguments;
mod check;
mod explain;
mod fix;
mod fix_command;
mod hot;
mod log;
mod output_file;
mod places;
mod render;
mod report;
mod session;
mod sites;
mod snippet;
mod terminal;
mod unchecked;

use std::process::ExitCode;

use anyhow::{Result, anyhow};
use clap::{CommandFactory, Parser};
use devirt_model::{STACK_BYTES, guarded};

use crate::lsp;
use arguments::{Arguments, Command};

/// The exit code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Status {
    Success = 0,
    /// `check` has findings at warning level or above, `fix` had to leave a file alone, or `lsp` was not shut down.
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
    log::start()?;
    let threads = threads.map_or(0, usize::from);
    rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).build_global()?;
    match command {
        Command::Check(arguments) => on_worker(|| check::run(arguments)),
        Command::Sites(arguments) => on_worker(|| sites::run(arguments)),
        Command::Hot(arguments) => on_worker(|| hot::run(arguments)),
        Command::Explain(arguments) => on_worker(|| explain::run(arguments)),
        Command::Fix(arguments) => on_worker(|| fix::run(arguments)),
        Command::Report(arguments) => on_worker(|| report::run(arguments)),
        Command::Lsp { stdio: _ } => Ok(match lsp::run()? {
            lsp::Ending::AfterShutdown => Status::Success,
            lsp::Ending::Abrupt => Status::Findings,
        }),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "devirt", &mut script);
            terminal::print(|out| out.write_all(&script)).map(|()| Status::Success)
        }
    }
}

/// The main thread's stack is too small for queries.
fn on_worker(command: impl FnOnce() -> Result<Status> + Send) -> Result<Status> {
    rayon::scope(|_| guarded(command)).map_err(|panic| anyhow!("devirt failed, which is a bug: {panic}"))?
}
