//! The salsa inputs, and the vocabulary that both languages share: class, method, call, doubt.
//!
//! A [`FrontEnd`] turns text into this vocabulary and the analysis reads nothing else. This crate does no I/O.

mod alignment;
mod backslashes;
mod body;
mod bounded;
mod braces;
mod build_facts;
mod class;
mod config;
mod database;
mod dismissal;
mod doubt;
mod edit;
mod file;
mod foreign;
mod freezing;
mod front_end;
mod guard;
mod index;
mod language;
mod name;
mod overload_index;
mod pending;
mod removal;
mod step;
mod stored_text;
mod text;
mod unparsed;
mod writer;

pub use alignment::with_aligned_lines;
pub use backslashes::{is_ambiguous_backslash, literal_end_by_other_reading, may_move_quote};
pub use body::*;
pub use bounded::*;
pub use braces::*;
pub use build_facts::*;
pub use class::*;
pub use config::*;
pub use database::*;
pub use devirt_paths::{self as paths, spelling};
pub use dismissal::*;
pub use doubt::*;
pub use edit::*;
pub use file::*;
pub use foreign::*;
pub use front_end::*;
pub use guard::*;
pub use index::{FILE_GROUPS, Key, KeyKind, PrivateKey, Publisher};
pub use language::*;
pub use name::*;
pub use overload_index::*;
pub use removal::*;
pub use step::Step;
pub use stored_text::*;
pub use text::*;
pub use writer::*;
