//! Paths, with the rules of each platform.
//!
//! A path from the user, the editor or the disk becomes a [`RealPath`]. The root's [`RealPath::spell`] turns that into
//! the text that all other code works with, which is alike on every platform.

pub mod extensions;
mod real;
pub mod spelling;
mod text;

pub use real::RealPath;
pub use text::*;
