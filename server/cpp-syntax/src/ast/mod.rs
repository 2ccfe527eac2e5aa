//! C++ as it is written, after macro expansion and before any name is looked up.
//!
//! [`Outline`] is what a file declares, [`Positions`] says where, and [`BodySyntax`] is one body, parsed on demand.

mod body;
mod outline;
mod positions;
mod types;

pub use body::*;
pub use outline::*;
pub use positions::*;
pub use types::*;
