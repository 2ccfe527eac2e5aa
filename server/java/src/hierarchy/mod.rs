//! Resolved declarations to the model's classes, and each class's subclasses.

pub mod class;
pub mod cross_casts;
pub mod lambdas;
pub mod overriding;
pub mod subclasses;
pub mod variables;
