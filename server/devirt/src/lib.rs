//! The command line and the language server: two thin adapters over the same answers.

pub mod cli;
mod fixing;
mod lsp;
mod output;
pub mod workspace;
