//! The globs of the settings, compiled.

use anyhow::{Context, Result};
use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

use crate::Settings;

pub struct PathRules {
    pub exclude: Globs,
    pub include: Globs,
    pub public: Globs,
    pub private: Globs,
}

impl PathRules {
    pub fn new(settings: &Settings) -> Result<Self> {
        Ok(Self {
            exclude: Globs::new(&settings.exclude).context("in the setting `exclude`")?,
            include: Globs::new(&settings.include).context("in the setting `include`")?,
            public: Globs::new(&settings.public).context("in the setting `public`")?,
            private: Globs::new(&settings.private).context("in the setting `private`")?,
        })
    }
}

/// As in `.gitignore`: a folder stands for all below it, and a glob with no `/` inside matches at any depth.
pub struct Globs(GlobSet);

impl Globs {
    fn new(patterns: &[String]) -> Result<Self> {
        let mut set = GlobSetBuilder::new();
        for pattern in patterns {
            let pattern = pattern.replace('\\', "/");
            let pattern = match pattern.trim_end_matches('/') {
                "." => "**".to_owned(),
                anchored if anchored.contains('/') => crate::paths::join("", anchored.trim_start_matches('/')),
                name => format!("**/{name}"),
            };
            for glob in [format!("{pattern}/**"), pattern].iter().rev() {
                set.add(GlobBuilder::new(glob).literal_separator(true).build()?);
            }
        }
        Ok(Self(set.build()?))
    }

    pub fn matches(&self, path: &str) -> bool {
        !self.0.is_empty() && self.0.is_match(path)
    }
}
