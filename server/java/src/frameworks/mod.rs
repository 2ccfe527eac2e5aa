//! What frameworks, reflection and the runtime do behind the language's back, as doubts and crossings.

pub mod annotations;
pub mod contact;
pub mod containers;
pub mod crossings;
pub mod doubts;
pub mod libraries;
pub mod tokens;

use std::sync::LazyLock;

use devirt_model::{Config, Frameworks};

static BUILT_IN: LazyLock<Frameworks> =
    LazyLock::new(|| toml::from_str(include_str!("../../data/frameworks.toml")).expect("the built-in table is valid"));

type ListOf = fn(&Frameworks) -> &Vec<String>;

fn is_listed(config: &Config, list: ListOf, name: &str) -> bool {
    closeness(config, list, name).is_some()
}

/// How closely the best entry of a list matches: a whole name beats a pattern, a longer pattern a shorter one, and
/// the user's entry a like one of ours.
fn closeness(config: &Config, list: ListOf, name: &str) -> Option<(usize, bool)> {
    let best = |frameworks, is_users| {
        list(frameworks)
            .iter()
            .filter_map(|pattern| pattern_length(pattern, name))
            .max()
            .map(|length| (length, is_users))
    };
    best(&BUILT_IN, false).max(best(&config.frameworks, true))
}

/// How much of a name a pattern spells out, if it matches.
fn pattern_length(pattern: &str, name: &str) -> Option<usize> {
    match (pattern.strip_prefix('*'), pattern.strip_suffix('*')) {
        (Some(suffix), _) => (name.ends_with(suffix) || suffix.strip_prefix('.') == Some(name)).then_some(suffix.len()),
        (_, Some(prefix)) => name.starts_with(prefix).then_some(prefix.len()),
        _ => (pattern == name).then_some(usize::MAX),
    }
}

pub fn is_binding(config: &Config, imported: &str) -> bool {
    is_listed(config, |frameworks| &frameworks.binding_imports, imported)
}
