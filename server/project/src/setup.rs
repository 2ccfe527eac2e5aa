//! All that is known of a project before any source is read.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use devirt_model::Language;
use devirt_targets::Graph;

use crate::RealPath;
use crate::class_path::ClassPathPlan;
use crate::compilation::CompileCommands;
use crate::globs::PathRules;
use crate::listing::{Listing, Touched};
use crate::root::Root;
use crate::{Settings, build_graph, text};

const BASELINE_FILE: &str = "devirt-baseline.json";

pub struct Setup {
    pub settings: Settings,
    pub rules: PathRules,
    pub listing: Listing,
    pub graph: Arc<Graph>,
    pub commands: CompileCommands,
    pub class_path: ClassPathPlan,
    pub baseline_path: PathBuf,
    pub baseline: Option<Arc<str>>,
}

impl Setup {
    pub fn read(root: Root, overrides: &Settings) -> Result<Self> {
        let settings = Settings::read(&root.folder)?.overridden_by(overrides.clone()).anchored_at(&root.folder);
        let rules = PathRules::new(&settings)?;
        let baseline_path = settings.baseline.clone().unwrap_or_else(|| root.folder.join(BASELINE_FILE));
        let baseline = baseline_path.exists().then(|| text::read(&baseline_path)).transpose();
        let baseline = baseline.with_context(|| format!("cannot read {}", baseline_path.display()))?;
        let listing = Listing::walk(root)?;
        let graph = Arc::new(build_graph::read(&listing));
        let mut commands = CompileCommands::read(&listing, &settings)?;
        commands.compilation.lacks_rtti |= graph.lacks_rtti;
        let class_path = if listing.has_sources_of(Language::Java) {
            ClassPathPlan::find(&listing, &settings)?
        } else {
            ClassPathPlan::default()
        };
        Ok(Self { settings, rules, listing, graph, commands, class_path, baseline_path, baseline })
    }

    /// Follows changes to files that configure nothing, given by their real paths. After `None` it must be read again.
    pub fn amend(&mut self, changed: &BTreeSet<PathBuf>) -> Option<Touched> {
        let configuring = Vec::from_iter(
            self.commands.files.iter().chain([&self.baseline_path]).map(|file| PathBuf::from(RealPath::of(file))),
        );
        let configures =
            |path: &Path| configuring.iter().any(|file| file.starts_with(path)) || self.class_path.depends_on(path);
        if changed.iter().any(|path| configures(path)) {
            return None;
        }
        let touched = self.listing.amend(&changed.iter().map(|path| self.listing.spell(path)).collect())?;
        if !self.commands.hold_after(&touched, &self.listing) {
            return None;
        }
        if build_graph::is_outdated(&self.graph, &self.listing, &touched) {
            let graph = build_graph::read(&self.listing);
            if graph.lacks_rtti != self.graph.lacks_rtti {
                return None;
            }
            self.graph = Arc::new(graph);
        }
        Some(touched)
    }

    pub fn configures_like(&self, other: &Self) -> bool {
        self.settings == other.settings
            && self.baseline == other.baseline
            && self.commands.compilation == other.commands.compilation
            && self.class_path == other.class_path
    }

    /// The files and folders that it reads and that may lie outside the root.
    pub fn inputs(&self) -> impl Iterator<Item = &Path> {
        let named = self.settings.evidence_files().chain(&self.settings.baseline).chain(&self.commands.files);
        let linked = self.listing.links.outward.values().map(|target| &**target);
        named.chain(self.class_path.named()).map(PathBuf::as_path).chain(linked)
    }
}
