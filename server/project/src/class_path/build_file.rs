//! The files that may declare dependencies.

use std::sync::Arc;

use rayon::prelude::*;

use crate::listing::{Listing, Standing};
use crate::paths::SharedPath;
use crate::text;

pub struct BuildFile<'a> {
    pub path: &'a str,
    pub text: Arc<str>,
}

impl<'a> BuildFile<'a> {
    /// Without those in build folders.
    pub fn read_all(listing: &'a Listing, is_wanted: impl Fn(&str) -> bool + Sync) -> Vec<Self> {
        let read =
            |path: &'a SharedPath| Self { path, text: text::read_small(&listing.on_disk(path)).unwrap_or_default() };
        let wanted = listing.files().par_iter().map(|(path, _)| path).filter(|path| is_wanted(path));
        wanted.filter(|path| listing.standing(path) != Standing::Built).map(read).collect()
    }
}
