//! The globs of the settings, compiled.

use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use devirt_model::{Cause, Dismissal, PathFilter};
use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

use crate::Settings;
use crate::settings::{Dismissed, with_suggestion};

pub struct PathRules {
    pub exclude: Globs,
    pub include: Globs,
    pub public: Globs,
    pub private: Globs,
    pub dismissals: Vec<Dismissal>,
}

impl PathRules {
    pub fn new(settings: &Settings) -> Result<Self> {
        Ok(Self {
            exclude: Globs::new(&settings.exclude).context("in the setting `exclude`")?,
            include: Globs::new(&settings.include).context("in the setting `include`")?,
            public: Globs::new(&settings.public).context("in the setting `public`")?,
            private: Globs::new(&settings.private).context("in the setting `private`")?,
            dismissals: settings
                .dismiss
                .iter()
                .map(dismissal)
                .collect::<Result<_>>()
                .context("in the setting `dismiss`")?,
        })
    }
}

fn dismissal(entry: &Dismissed) -> Result<Dismissal> {
    ensure!(*entry != Dismissed::default(), "an entry needs `code`, `through` or `files`");
    if let Some(code) = &entry.code
        && !Cause::codes().any(|known| known == code)
    {
        let known = Vec::from_iter(Cause::codes()).join("`, `");
        bail!(with_suggestion(&format!("unknown code `{code}`, expected one of `{known}`")));
    }
    let globs = entry.files.as_deref().map(Globs::new).transpose()?;
    let files = globs.map(|globs| Arc::new(move |path: &str| globs.matches(path)) as Arc<PathFilter>);
    Ok(Dismissal { files, code: entry.code.clone(), through: entry.through.clone() })
}

/// The glob that matches just this path.
pub fn glob_of_path(path: &str) -> String {
    let anchor = if path.contains('/') { "" } else { "/" };
    format!("{anchor}{}", globset::escape(path))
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
            for glob in [&pattern, &format!("{pattern}/**")] {
                set.add(GlobBuilder::new(glob).literal_separator(true).build()?);
            }
        }
        Ok(Self(set.build()?))
    }

    pub fn matches(&self, path: &str) -> bool {
        !self.0.is_empty() && self.0.is_match(path)
    }
}
