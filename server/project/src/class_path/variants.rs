//! Gradle's `.module` files. A library for several platforms has no jar itself, and says there which artifact has.

use serde_json::Value;

use super::maven::Dependency;
use super::repository::{Coordinates, Repositories};
use crate::text;

/// What an artifact's variants for the JVM consist of.
#[derive(Default)]
pub struct Variants {
    pub file_names: Vec<String>,
    /// Those that they are available at, and those that they depend on.
    pub dependencies: Vec<Dependency>,
}

impl Variants {
    pub fn read(repositories: &Repositories, coordinates: &Coordinates) -> Option<Self> {
        let text = text::read(&repositories.file(coordinates, ".module")?).ok()?;
        let module: Value = serde_json::from_str(&text).ok()?;
        let mut variants = Self::default();
        for variant in list(&module["variants"]).filter(|variant| is_for_jvm(&variant["attributes"])) {
            let names = list(&variant["files"]).filter_map(|file| file["name"].as_str());
            variants.file_names.extend(names.map(str::to_owned));
            let named = std::iter::once(&variant["available-at"]).chain(list(&variant["dependencies"]));
            variants.dependencies.extend(named.filter_map(dependency));
        }
        Some(variants)
    }
}

fn is_for_jvm(attributes: &Value) -> bool {
    attributes["org.gradle.usage"].as_str().is_some_and(|usage| usage.starts_with("java-"))
        && attributes["org.gradle.category"].as_str().is_none_or(|category| category == "library")
}

fn dependency(named: &Value) -> Option<Dependency> {
    let version = &named["version"];
    let constrained = || ["requires", "prefers", "strictly"].iter().find_map(|key| version[key].as_str());
    let coordinates = Coordinates {
        group: named["group"].as_str()?.to_owned(),
        artifact: named["module"].as_str()?.to_owned(),
        version: version.as_str().or_else(constrained).unwrap_or_default().to_owned(),
    };
    Some(Dependency { coordinates, ..Dependency::default() })
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}
