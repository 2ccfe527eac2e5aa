//! C++ text to syntax: the preprocessor and the parser.
//!
//! [`scan`] takes a file's macros and includes. With those of all files in place, [`read`] expands its text and gives
//! its outline. [`parse_body`] parses one body on demand. No name is looked up here, but for those of macros.

mod affected;
pub mod ast;
mod body_source;
mod brackets;
mod closure;
mod includes;
mod level;
mod lexer;
mod limits;
mod macro_role;
mod outline;
mod parse;
mod preprocess;
mod read;
mod scan;
mod stored_tokens;
mod token;
mod written;

pub use affected::affected_words;
pub use body_source::{BodySource, parse_body, parse_slice};
pub use closure::{IncludeClosure, meets, sees};
pub use includes::{included_files, is_included, misses_own_include};
pub use level::{LevelSign, level_sign};
pub use lexer::has_statement;
pub use macro_role::{MacroRole, macro_role};
pub use read::{
    SyntaxKey, asks_about_hierarchy, body_source, broken_declarations, conversions, positions, read, template_arguments,
};
pub use scan::{includes, scan};
pub use written::{StatementForm, WrittenCode, WrittenStatement};
