//! The editor's settings, which come in two ways.

use anyhow::{Context, Result};
use devirt_project::Settings;
use serde_json::{Map, Value};

/// The key under which an editor keeps them.
pub const SECTION: &str = "devirt";

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// From `initializationOptions`.
    pub initial: Value,
    /// From the workspace's configuration. Each of its keys overrides the same key of the others.
    pub configured: Value,
    /// The client has been asked for its configuration, and has not answered yet.
    pub is_awaited: bool,
}

impl Options {
    pub fn settings(&self) -> Result<Settings> {
        let mut keys = Map::new();
        for layer in [&self.initial, &self.configured] {
            // Lua cannot tell an empty table from an empty list.
            if !layer.is_null() && !layer.as_array().is_some_and(Vec::is_empty) {
                keys.extend(layer.as_object().context("the editor's settings are not a table of keys")?.clone());
            }
        }
        Settings::from_json(Value::Object(keys)).context("in the editor's settings")
    }

    /// Without those that only choose what is shown, which change without a new database.
    pub fn for_analysis(&self) -> Result<Settings> {
        Ok(Settings { hints: None, diagnostics: None, ..self.settings()? })
    }

    pub fn applied_to_display(&self, own: &Settings) -> Settings {
        let Settings { hints, diagnostics, .. } = self.settings().unwrap_or_default();
        Settings { hints: hints.or(own.hints.clone()), diagnostics: diagnostics.or(own.diagnostics), ..own.clone() }
    }
}
