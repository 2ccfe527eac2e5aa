//! The instances that the project makes of its templates.
//!
//! Code is always read forwards: it is typed, with the arguments of its own instance, to learn what it demands. The
//! index by name only says which code to read.

pub mod arguments;
pub mod demands;
pub mod facts;
pub mod search;
