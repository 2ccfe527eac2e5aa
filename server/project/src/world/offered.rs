//! The headers that a build installs or offers.

use globset::{Glob, GlobBuilder, GlobSet, GlobSetBuilder};
use rustc_hash::FxHashSet;

use crate::paths;

/// A large project names thousands, nearly all without a wildcard. As globs they would take tens of megabytes.
#[derive(Default)]
pub struct OfferedHeaders {
    paths: FxHashSet<String>,
    /// What follows `**/`.
    suffixes: FxHashSet<String>,
    globs: GlobSet,
}

impl OfferedHeaders {
    /// Each pattern is of headers or of their folders.
    pub fn new(patterns: &[String]) -> Self {
        let (mut offered, mut globs) = (Self::default(), GlobSetBuilder::new());
        for pattern in FxHashSet::from_iter(patterns) {
            let suffix = pattern.strip_prefix("**/");
            let has_wildcard = suffix.unwrap_or(pattern).contains(['*', '?', '[', '{']);
            match (has_wildcard.then(|| GlobBuilder::new(pattern).literal_separator(true).build()), suffix) {
                (Some(Ok(glob)), _) => _ = globs.add(glob),
                (_, Some(suffix)) => _ = offered.suffixes.insert(suffix.to_owned()),
                (_, None) => _ = offered.paths.insert(pattern.clone()),
            }
        }
        // Past the size limit of the matcher, every header may be meant.
        offered.globs = globs.build().or_else(|_| GlobSet::new(Glob::new("**"))).unwrap_or_default();
        offered
    }

    pub fn has(&self, header: &str) -> bool {
        paths::ancestors(header).chain([header]).any(|path| {
            self.paths.contains(path)
                || !self.suffixes.is_empty() && paths::suffixes(path).any(|suffix| self.suffixes.contains(suffix))
                || !self.globs.is_empty() && self.globs.is_match(path)
        })
    }
}
