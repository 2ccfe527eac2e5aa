//! A whole project's answers as plain data and as the report's page, for the command line and the server alike.

pub mod excerpt;
pub mod page;
pub mod ranking;
pub mod records;
mod reported;
mod selection;

pub use reported::Reported;
pub use selection::{Observer, Selection};
