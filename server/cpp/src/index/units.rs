//! Telling the files that are compiled from those that are included.

use devirt_cpp_syntax::is_included;
use devirt_model::paths::extensions;
use devirt_model::{Db, File};

/// A source file that no other includes, so that what it declares is its own.
pub fn is_unit(db: &dyn Db, file: File) -> bool {
    has_source_extension(file.path(db)) && !is_included(db, file)
}

pub fn has_source_extension(path: &str) -> bool {
    extensions::has(path, &[extensions::UNITS])
}
