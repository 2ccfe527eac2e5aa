//! What the editor shows, a file for each feature.

pub mod actions;
pub mod diagnostics;
pub mod findings;
pub mod fix_all;
pub mod hints;
pub mod hover;
pub mod lenses;
pub mod related;
pub mod report;
