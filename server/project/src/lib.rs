//! The disk: which files make a project, its settings, what its build says, and changes to all of these.
//!
//! [`Project::open`] finds the root and lists the files, [`Project::load`] reads them, and [`Project::update`]
//! follows the disk from then on. Nothing that a project names is ever run.

mod build_graph;
mod class_path;
mod compilation;
mod disk_file;
mod facts;
mod globs;
mod kinds;
mod listing;
mod origin;
mod project;
mod root;
mod settings;
mod setup;
mod survey;
#[cfg(test)]
mod tests;
mod text;
mod watcher;
mod world;
mod writing;

use devirt_paths as paths;
pub use devirt_paths::RealPath;
pub use globs::glob_of_path;
pub use project::{Project, Size, Update};
pub use settings::{HintKind, RuleLevel, Settings};
pub use watcher::{DiskChanges, Watcher};
pub use world::{ApiReason, BuildOutline, TargetSummary};
pub use writing::{Conflict, Draft, Replacement, Staged};
