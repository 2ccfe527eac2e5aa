//! How the build was understood, for people.

use std::collections::BTreeMap;

use devirt_model::{FileKind, Origin, Surface};

use super::{Layout, Listed};
use crate::disk_file::DiskFile;
use crate::setup::Setup;

pub struct BuildOutline {
    pub targets: Vec<TargetSummary>,
    /// Of the project's own sources that are API or may be. The reason with the most files is first.
    pub api: Vec<ApiReason>,
}

pub struct TargetSummary {
    pub name: String,
    pub kind: &'static str,
    pub system: &'static str,
    /// `CMakeLists.txt:12`
    pub place: String,
    pub is_test: bool,
    pub is_installed: bool,
    /// The sources that it lists, or that are in its folders.
    pub files: usize,
}

pub struct ApiReason {
    pub surface: Surface,
    /// It completes "these files are ...".
    pub reason: String,
    pub files: Vec<String>,
}

impl Layout {
    pub fn outline(&self, setup: &Setup, files: &[Listed]) -> BuildOutline {
        let count = |path: &String| {
            let is_source = |each: &&_| matches!(setup.listing.files().get(*each), Some(Some(FileKind::Source(_))));
            setup.listing.within(path).filter(is_source).count()
        };
        let targets = self.graph.targets.iter().zip(&self.products.is_test).map(|(target, &is_test)| TargetSummary {
            name: target.name.clone(),
            kind: target.kind.name(),
            system: target.system.name(),
            place: target.place.to_string(),
            is_test,
            is_installed: target.is_installed,
            files: target.sources.iter().map(count).sum(),
        });

        let mut by_reason: BTreeMap<String, ApiReason> = BTreeMap::new();
        for (path, file) in files {
            let (origin, surface, _) = self.standing(setup, path, file.kind, &file.facts);
            if let Some(reason) = self.surface_reason(setup, path, file).filter(|_| origin == Origin::Project) {
                let entry = by_reason.entry(reason.clone()).or_insert(ApiReason { surface, reason, files: Vec::new() });
                entry.files.push(path.to_string());
            }
        }
        let mut api = Vec::from_iter(by_reason.into_values());
        api.sort_by_key(|each| std::cmp::Reverse(each.files.len()));
        BuildOutline { targets: targets.filter(|target| target.files > 0).collect(), api }
    }

    pub fn surface_reason(&self, setup: &Setup, path: &str, file: &DiskFile) -> Option<String> {
        let is_judged = !file.kind.is_foreign() && !crate::paths::is_outside(path);
        self.reason(setup, path, file.kind.language(), &file.facts).phrase(&self.graph).filter(|_| is_judged)
    }
}
