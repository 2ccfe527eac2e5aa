//! Finding declarations by name, before any name is resolved.

pub mod declarations;
pub mod dispatching;
pub mod holders;
pub mod keys;
pub mod mentions;
pub mod symbols;
pub mod temporaries;
pub mod units;
pub mod written;
