//! Outlines to resolved declarations.
//!
//! Each layer asks only those before it, so no query is ever part of a cycle, whatever is half typed:
//! `packages`, `imports`, `lineage` (which classes are above a class), `header` (with which type arguments),
//! `members`. `scope` resolves a written type with what the asking layer may know.

pub mod castability;
pub mod header;
pub mod imports;
pub mod lineage;
pub mod members;
pub mod overloads;
pub mod packages;
pub mod scope;
pub mod stubs;
pub mod supertypes;
