//! Paths as the database spells them: text with `/`, relative to the root where they are inside it.

use std::sync::Arc;

use devirt_model::spelling;
pub use devirt_targets::paths::*;

/// The listing and the survey hold each path once between them.
pub type SharedPath = Arc<str>;

/// Like [`ends_with`], in any letter case.
pub fn ends_like(path: &str, suffix: &str) -> bool {
    ends_with(&spelling::folded(path), &spelling::folded(suffix))
}
