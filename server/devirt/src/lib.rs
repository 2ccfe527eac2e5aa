//! The command line and the language server: two thin adapters over the same answers.

pub mod cli;
pub mod lsp;
pub mod workspace;
