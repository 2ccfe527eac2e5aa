//! C++ as it is written, after macro expansion and before any name is looked up.
//!
//! [`Outline`] is what a file declares, [`Positions`] says where, and [`BodySyntax`] is one body, parsed on demand.
//!
//! The crate's entry points:
//!
//! ```text
//! builtins(&Config), includes(&str), scan(&Config, path, text), affected_words(db, file, old)
//!                                             as in `FrontEnd`
//! read(db, file, text) -> Reading             its `outline` holds an `Outline`. The keys of declarations and the
//!                                             doubts that follow from them are the caller's to add
//! positions(db, file) -> Option<&Positions>   from the file's content
//! body_source(db, file, index) -> Option<BodySource>
//!                                             cheap, `'static`, and equal after an edit elsewhere in the file
//! parse_body(&BodySource) -> BodySyntax       reads no database
//! included_files(db, file) -> &[File]         tracked: all that its `#include`s may mean, in any `#if` branch
//! is_included(db, file) -> bool               tracked: some other file includes it
//! ```
//!
//! A body's words hold its identifiers after expansion, the keyword `delete`, and the names in its function's head.

mod body;
mod outline;
mod positions;
mod types;

pub use body::*;
pub use outline::*;
pub use positions::*;
pub use types::*;
