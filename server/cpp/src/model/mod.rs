//! Classes, methods and variables in the vocabulary that the analysis reads.

pub mod class;
mod computed;
pub mod deductions;
pub mod derivations;
pub mod identity;
pub mod instances;
pub mod linking;
mod overriding;
pub mod places;
pub mod shape;
pub mod slicing;
pub mod subclasses;
pub mod variables;
pub mod visibility;
