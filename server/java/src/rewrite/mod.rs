//! Spells the analysis's changes as edits to Java source.

use devirt_model::{Db, Patch, Rewrite};

pub fn rewrite(_db: &dyn Db, _rewrite: &Rewrite) -> Option<Patch> {
    None
}
