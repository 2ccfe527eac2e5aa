//! A project on disk, as the command line and the language server both see it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use devirt_model::{Change, Config, FrontEnd, Language, Origin, SourceFile};

use crate::class_path::ClassPathPlan;
use crate::compilation::CompileCommands;
use crate::includes::ByName;
use crate::listing::Listing;
use crate::root::Root;
use crate::settings::PathRules;
use crate::survey::Survey;
use crate::{DiskChanges, Draft, Replacement, SETTINGS_FILE, Settings, Watcher, kinds, paths, text};

const BASELINE_FILE: &str = "devirt-baseline.json";

pub struct Project {
    overrides: Settings,
    setup: Setup,
    config: Config,
    survey: Survey,
}

/// All that is known before any source is read.
pub(crate) struct Setup {
    pub root: Root,
    pub settings: Settings,
    pub rules: PathRules,
    pub listing: Listing,
    pub commands: CompileCommands,
    pub class_path: ClassPathPlan,
    baseline_path: PathBuf,
    baseline: Option<std::sync::Arc<str>>,
}

#[derive(Debug, Default)]
pub struct Loaded {
    pub changes: Vec<Change>,
    /// Warnings for the user, each a whole sentence. One that still holds is not given again.
    pub messages: Vec<String>,
}

#[derive(Debug)]
pub enum Update {
    /// Often none at all.
    Files(Loaded),
    /// The settings or the [`Config`] are out of date: open the project again, into a new database.
    Reload,
}

impl Project {
    /// Opens the project that holds `path`, a folder or a file. Relative paths in `overrides` start at its root.
    pub fn open(path: &Path, overrides: Settings) -> Result<Self> {
        let setup = Setup::read(Root::find(path)?, &overrides)?;
        let config = Config {
            world: setup.settings.world.unwrap_or_default(),
            compilation: setup.commands.compilation.clone(),
            class_path: setup.class_path.open(),
            frameworks: setup.settings.frameworks.clone(),
        };
        Ok(Self { overrides, setup, config, survey: Survey::default() })
    }

    /// The root that [`Self::open`] would give, without listing any file.
    pub fn root_of(path: &Path) -> Result<PathBuf> {
        Ok(Root::find(path)?.folder)
    }

    /// Absolute and without symbolic links, as in [`DiskChanges`]. The file need not exist.
    pub fn real_path(path: &Path) -> PathBuf {
        paths::real(path)
    }

    /// Whether a folder is a root by its own `devirt.toml` or version control, rather than for want of one.
    pub fn is_marked(folder: &Path) -> bool {
        crate::root::is_marked(folder)
    }

    /// Absolute, with no symbolic link in it.
    pub fn root(&self) -> &Path {
        &self.setup.root.folder
    }

    /// Those of `devirt.toml` under the overrides, with every path absolute.
    pub fn settings(&self) -> &Settings {
        &self.setup.settings
    }

    pub fn config(&self) -> Config {
        self.config.clone()
    }

    /// Fails on the first rule in the settings that is not among `known`, with its place and the nearest name.
    pub fn check_rule_names(&self, known: &[&str]) -> Result<()> {
        self.settings().check_rule_names(self.root(), known)
    }

    /// Reads every file, on every core. `cpp` tells which headers a text includes.
    pub fn load(&mut self, cpp: &dyn FrontEnd) -> Loaded {
        self.survey = Survey::default();
        self.survey.refresh(&self.setup, cpp)
    }

    /// After [`Self::load`], fails with the message for a folder without sources.
    pub fn require_sources(&self) -> Result<()> {
        ensure!(self.survey.has_sources(), "no C++ or Java source in {}", self.root().display());
        Ok(())
    }

    /// What changes on disk mean. Afterwards the files are what a fresh [`Self::load`] would give.
    ///
    /// The changes are those of the disk, also for a file that an editor has open: see [`Self::source_file`].
    pub fn update(&mut self, changes: &DiskChanges, cpp: &dyn FrontEnd) -> Update {
        if let DiskChanges::Paths(changed) = changes {
            let changed = Vec::from_iter(changed.iter().filter_map(|path| self.path_that_matters(path)));
            if let Some(loaded) = self.survey.reread(&self.setup, &changed, cpp) {
                return Update::Files(loaded);
            }
        }
        match Setup::read(self.setup.root.clone(), &self.overrides) {
            Ok(setup) if setup.configures_like(&self.setup) => {
                self.setup = setup;
                Update::Files(self.survey.refresh(&self.setup, cpp))
            }
            _ => Update::Reload,
        }
    }

    /// Has a watcher also follow what the project reads outside its root, such as evidence and linked folders.
    pub fn watch_outside(&self, watcher: &mut Watcher) {
        watcher.add_outside(&self.setup);
    }

    /// The file for an editor's buffer, saved or not. `None` if it is no part of the project.
    pub fn source_file(&self, path: &Path, text: &str) -> Option<SourceFile> {
        self.survey.source_file(&self.setup, self.database_path(path), text)
    }

    /// What undoes the edits of a buffer that is closed: the file as it was last read from disk, or its removal.
    pub fn saved_state(&self, path: &Path) -> Change {
        let path = self.database_path(path);
        self.survey.source(&path).cloned().map_or(Change::Removed(path), Change::Saved)
    }

    /// How the database spells a path: relative to the root with `/` (the root itself is `""`), else absolute.
    pub fn database_path(&self, path: &Path) -> String {
        let real = paths::real(path);
        self.setup.listing.linked_path(&real).unwrap_or_else(|| paths::spell(self.root(), &real))
    }

    pub fn disk_path(&self, database_path: &str) -> PathBuf {
        paths::on_disk(self.root(), database_path)
    }

    /// The file with only the bytes of `replacements` changed, provided that it still reads as `original`.
    /// The error, here and in the later steps, says why the file is left alone.
    pub fn draft(&self, database_path: &str, original: &str, replacements: &[Replacement]) -> Result<Draft> {
        let is_own = self.survey.source(database_path).is_some_and(|source| source.origin == Origin::Project);
        ensure!(is_own, "it is generated, vendored, excluded or not in the project");
        Draft::new(self.root(), &self.disk_path(database_path), original, replacements)
    }

    /// Whether the user has set a file aside: it is excluded, ignored by version control or in a build folder.
    pub fn is_hidden(&self, database_path: &str) -> bool {
        let Setup { rules, listing, .. } = &self.setup;
        let is_scratch = || listing.standing(database_path).is_scratch() && !rules.include.matches(database_path);
        !paths::is_outside(database_path) && (rules.exclude.matches(database_path) || is_scratch())
    }

    /// Where the baseline is or would be, and its text if it exists.
    pub fn baseline(&self) -> (&Path, Option<&str>) {
        (&self.setup.baseline_path, self.setup.baseline.as_deref())
    }

    /// Gives all the class files of a binary name such as `shop/Cart$Line`: those in the project's folders, wherever
    /// its build has put them, then that of its class path.
    pub fn class_files(&self) -> impl Fn(&str) -> Vec<Vec<u8>> {
        let listed = self.setup.listing.files.iter().map(String::as_str);
        let built = ByName::new(listed.filter(|path| paths::extension(path) == "class"));
        move |binary_name| {
            let found = built.anywhere(&format!("{binary_name}.class"));
            let in_library = self.config.class_path.as_ref().and_then(|classes| classes.class_file(binary_name));
            found.iter().filter_map(|path| std::fs::read(self.disk_path(path)).ok()).chain(in_library).collect()
        }
    }

    fn path_that_matters(&self, changed: &Path) -> Option<String> {
        let path = self.setup.listing.linked_path(changed).unwrap_or_else(|| paths::spell(self.root(), changed));
        let Setup { listing, commands, class_path, baseline_path, .. } = &self.setup;
        if commands.files.iter().chain([baseline_path]).any(|file| file == changed) || class_path.depends_on(changed) {
            return Some(path);
        }
        let shapes_project = paths::file_name(&path) == SETTINGS_FILE || kinds::shapes_listing(&path);
        let is_read = kinds::kind_of(&path).is_some() || self.survey.wants(&path);
        let is_folder = || changed.is_dir() || changed.is_symlink() || listing.has_folder(&path);
        (listing.covers(&path) && (shapes_project || is_read || is_folder())).then_some(path)
    }
}

impl Setup {
    fn read(root: Root, overrides: &Settings) -> Result<Self> {
        let settings = Settings::read(&root.folder)?.overridden_by(overrides.clone()).anchored_at(&root.folder);
        let rules = PathRules::new(&settings)?;
        let listing = Listing::walk(&root)?;
        let commands = CompileCommands::read(&listing, &settings)?;
        let class_path = match listing.has_sources_of(Language::Java) {
            true => ClassPathPlan::find(&listing, &settings)?,
            false => ClassPathPlan::default(),
        };
        let baseline_path = settings.baseline.clone().unwrap_or_else(|| root.folder.join(BASELINE_FILE));
        let baseline = baseline_path.exists().then(|| text::read(&baseline_path)).transpose();
        let baseline = baseline.with_context(|| format!("cannot read {}", baseline_path.display()))?;
        Ok(Self { root, settings, rules, listing, commands, class_path, baseline_path, baseline })
    }

    fn configures_like(&self, other: &Self) -> bool {
        self.settings == other.settings
            && self.baseline == other.baseline
            && self.commands.compilation == other.commands.compilation
            && self.class_path == other.class_path
    }
}
