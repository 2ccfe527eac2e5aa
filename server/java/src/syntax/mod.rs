//! Text to trees. A token pass cuts a file into its declarations and its bodies, and tree-sitter parses each apart.

pub mod brackets;
mod compact;
mod completion;
pub mod damage;
pub mod escapes;
mod grammar;
pub mod imports;
mod kinds;
mod pieces;
pub mod repair;
pub mod skeleton;
pub mod tokens;
pub mod tree;
