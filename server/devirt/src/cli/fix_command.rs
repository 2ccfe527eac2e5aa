//! The `devirt fix` that a summary names. It must work from the same findings, so it repeats this run's arguments.

use std::ffi::OsString;

use devirt_model::Safety;

use super::arguments::Target;
use crate::output::excerpt::inert;

pub struct FixCommand {
    /// `--select` and `--ignore`.
    rules: Vec<OsString>,
    /// The other options, and the paths.
    others: Vec<OsString>,
}

impl FixCommand {
    pub fn of(target: &Target) -> Self {
        Self {
            rules: target.overrides.rule_words(),
            others: [target.overrides.other_words(), target.path_words()].concat(),
        }
    }

    pub fn selecting(&self, rules: &str) -> Self {
        Self { rules: vec!["--select".into(), rules.into()], others: self.others.clone() }
    }

    /// The subject of a sentence.
    pub fn text(&self, allowed: Safety) -> String {
        let flag = if allowed == Safety::Unsafe { " --unsafe-fixes" } else { "" };
        match (spelled(&self.rules), spelled(&self.others)) {
            (Some(rules), Some(others)) => format!("`devirt fix{rules}{flag}{others}`"),
            (rules, _) => format!("`devirt fix{}{flag}`, with the same options and paths,", rules.unwrap_or_default()),
        }
    }
}

/// Each after a space. `None` if one cannot be shown as it is to be typed.
fn spelled(words: &[OsString]) -> Option<String> {
    words.iter().map(|word| Some(format!(" {}", quoted(word.to_str()?)?))).collect()
}

fn quoted(word: &str) -> Option<String> {
    let is_plain = |next: char| next.is_alphanumeric() || "_-./:=+".contains(next) || next == ',' && cfg!(unix);
    if inert(word) != word || word.contains('`') {
        None
    } else if !word.is_empty() && !word.starts_with('=') && word.chars().all(is_plain) {
        Some(word.to_owned())
    } else if cfg!(windows) {
        // cmd and PowerShell agree on double quotes, but for these.
        (!word.contains(['"', '%', '$', '!']) && !word.ends_with('\\')).then(|| format!("\"{word}\""))
    } else {
        Some(format!("'{}'", word.replace('\'', r"'\''")))
    }
}
