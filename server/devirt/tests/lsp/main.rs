//! Drives `devirt lsp`, the real binary, over its standard input and output.

mod connection;
mod consistency;
#[cfg(windows)]
mod drives;
mod editor;
mod features;
mod findings;
mod hints;
mod links;
#[path = "../support/page.rs"]
mod page;
mod projects;
mod protocol;
#[path = "../support/random.rs"]
mod random;
mod samples;
mod settings;
mod staleness;
mod typing;
