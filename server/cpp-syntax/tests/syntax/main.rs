//! C++ text in, syntax out.

mod branches;
mod broken;
mod declarations;
mod edits;
mod frameworks;
mod includes;
mod limits;
mod macros;
mod statements;
mod support;
