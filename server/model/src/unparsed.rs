//! The doubts of text that was not read: a source that was skipped, or that cannot be had.

use crate::{Cause, Doubt, Effects, Name, identifiers};

pub(crate) fn of_skipped_source(text: &str) -> Vec<Doubt> {
    Doubt::about_each(identifiers(text), Effects::all(), Cause::SkippedFile)
}

pub(crate) fn of_unreadable_source() -> Vec<Doubt> {
    vec![Doubt::new(Name::new(Doubt::ANY_NAME), Effects::all(), Cause::UnreadableFile)]
}
