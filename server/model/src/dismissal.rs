//! Doubts that the user knows to be groundless.

use std::sync::Arc;

use crate::{Cause, Db, File};

/// A doubt is dismissed where it meets every condition that is given.
#[derive(Clone)]
pub struct Dismissal {
    /// Is asked with the path of the file that raised the doubt.
    pub files: Option<Arc<PathFilter>>,
    /// A [`Cause::code`].
    pub code: Option<String>,
    /// A [`Cause::name`].
    pub through: Option<String>,
}

pub type PathFilter = dyn Fn(&str) -> bool + Send + Sync;

pub fn is_dismissed(db: &dyn Db, file: File, cause: Cause) -> bool {
    db.config().dismissals.iter().any(|Dismissal { files, code, through }| {
        code.as_ref().is_none_or(|code| code == cause.code())
            && through.as_ref().is_none_or(|through| cause.name().is_some_and(|name| *name == **through))
            && files.as_ref().is_none_or(|matches| matches(file.path(db)))
    })
}
