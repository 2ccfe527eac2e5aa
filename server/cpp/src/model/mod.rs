//! Classes, methods and variables in the vocabulary that the analysis reads.

mod aliases;
mod base_clauses;
pub mod class;
pub mod crossings;
mod derivation;
pub mod handouts;
mod handovers;
pub mod identity;
mod leads;
pub mod library_overrides;
pub mod linking;
mod mixins;
pub mod mutable_casts;
mod overriding;
pub mod places;
mod rivals;
pub mod shape;
pub mod slicing;
pub mod subclasses;
mod suspects;
mod unread_members;
mod unseen_bases;
pub mod variables;
pub mod visibility;
mod written_arguments;
