//! The answer of a search that can fall short, so that a spent budget cannot be read as "there is none".

use crate::{Cause, File};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Bounded<T> {
    Whole(T),
    /// There may be more than was found.
    Partial(T, Gap),
}

/// Why a search fell short, and where.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gap {
    pub cause: Cause,
    pub file: File,
}

impl<T> Bounded<T> {
    pub fn new(found: T, gap: Option<Gap>) -> Self {
        match gap {
            Some(gap) => Self::Partial(found, gap),
            None => Self::Whole(found),
        }
    }

    /// The only form that a claim may rest on.
    pub fn whole(&self) -> Result<&T, Gap> {
        match self {
            Self::Whole(found) => Ok(found),
            Self::Partial(_, gap) => Err(*gap),
        }
    }

    /// What was found never comes without the gap.
    pub fn parts(&self) -> (&T, Option<Gap>) {
        match self {
            Self::Whole(found) => (found, None),
            Self::Partial(found, gap) => (found, Some(*gap)),
        }
    }
}
