//! A project on disk, as the command line and the language server both see it.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use devirt_model::{Change, ClassPath, Config, Language, Origin, Reader, SourceFile};

use crate::RealPath;
use crate::root::{Root, VERSION_CONTROL_FOLDERS};
use crate::setup::Setup;
use crate::survey::{Record, Survey};
use crate::{BuildOutline, DiskChanges, Draft, Replacement, Settings, Watcher, paths};

pub struct Project {
    /// The folder or the file by which the root was found.
    entrance: PathBuf,
    overrides: Settings,
    setup: Setup,
    class_path: Option<Arc<dyn ClassPath>>,
    survey: Survey,
}

/// Of the sources under the root.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Size {
    pub files: usize,
    pub bytes: usize,
}

#[derive(Debug)]
pub enum Update {
    /// Often none at all.
    Files(Vec<Change>),
    /// The settings or the [`Config`] are out of date: open the project again, into a new database.
    Reload,
}

impl Project {
    /// Opens the project that holds `path`, a folder or a file. Relative paths in `overrides` start at its root.
    pub fn open(path: &Path, overrides: Settings) -> Result<Self> {
        let setup = Setup::read(Root::find(path)?, &overrides)?;
        let class_path = setup.class_path.open();
        Ok(Self { entrance: path.to_owned(), overrides, setup, class_path, survey: Survey::default() })
    }

    /// The root that [`Self::open`] would give, without listing any file.
    pub fn root_of(path: &Path) -> Result<PathBuf> {
        Ok(Root::find(path)?.folder.into())
    }

    /// Whether a folder is a root by its own `devirt.toml` or version control, rather than for want of one.
    pub fn is_marked(folder: &Path) -> bool {
        crate::root::is_marked(folder)
    }

    pub fn root(&self) -> &RealPath {
        &self.setup.listing.root.folder
    }

    /// Those of `devirt.toml` under the overrides, with every path absolute.
    pub fn settings(&self) -> &Settings {
        &self.setup.settings
    }

    pub fn config(&self) -> Config {
        Config {
            world: self.settings().world.unwrap_or_default(),
            compilation: self.setup.commands.compilation.clone(),
            class_path: self.class_path.clone(),
            frameworks: self.settings().frameworks.clone(),
            dismissals: self.setup.rules.dismissals.clone(),
            foreign_reader: Some(devirt_foreign::read),
        }
    }

    /// Fails on the first rule in the settings that is not among `known`, with its place and the nearest name.
    pub fn check_rule_names(&self, known: &[&str]) -> Result<()> {
        self.settings().check_rule_names(self.root(), known)
    }

    /// Reads every file, on every core. `cpp` tells which headers a text includes.
    pub fn load(&mut self, cpp: &dyn Reader) -> Vec<Change> {
        self.survey = Survey::default();
        self.survey.refresh(&self.setup, cpp)
    }

    /// Fails with the message for a folder without sources.
    pub fn require_sources(&self) -> Result<()> {
        let has_sources = [Language::Cpp, Language::Java].iter().any(|each| self.setup.listing.has_sources_of(*each));
        ensure!(has_sources, "no C++ or Java source in {}", self.root().display());
        Ok(())
    }

    /// The warnings for the user that hold now, each a whole sentence.
    pub fn messages(&self) -> Vec<String> {
        self.survey.messages.iter().cloned().collect()
    }

    /// The targets of the build, and what is API and why.
    pub fn outline(&self) -> BuildOutline {
        self.survey.outline(&self.setup)
    }

    /// Why a source is API or may be, as in "installed by CMakeLists.txt:40". `None` if it is not.
    pub fn surface_reason(&self, database_path: &str) -> Option<String> {
        self.survey.surface_reason(&self.setup, database_path)
    }

    pub fn size(&self) -> Size {
        self.survey.published.size
    }

    /// What changes on disk mean. Afterwards the files are what a fresh [`Self::load`] would give.
    ///
    /// The changes are those of the disk, also for a file that an editor has open: see [`Self::source_file`].
    pub fn update(&mut self, changes: &DiskChanges, cpp: &dyn Reader) -> Update {
        if let DiskChanges::Paths(changed) = changes {
            if changed.iter().any(|path| self.setup.class_path.has_loose_class(path)) {
                return Update::Reload;
            }
            let spelled = Vec::from_iter(changed.iter().map(|path| self.setup.listing.spell(path)));
            spelled.iter().filter(|path| !paths::is_outside(path)).for_each(|path| self.survey.distrust(path));
            if !spelled.iter().any(|path| self.survey.is_stale_library_header(path))
                && let Some(touched) = self.setup.amend(changed)
            {
                return Update::Files(self.survey.amend(&self.setup, &touched, cpp));
            }
        }
        // A `devirt.toml` that has come or gone moves the root. A lone file may be gone itself.
        let root = self.setup.listing.root.clone();
        if Root::find(&self.entrance).is_ok_and(|found| found != root) {
            return Update::Reload;
        }
        match Setup::read(root, &self.overrides) {
            Ok(setup) if setup.configures_like(&self.setup) => {
                self.setup = setup;
                Update::Files(self.survey.refresh(&self.setup, cpp))
            }
            _ => Update::Reload,
        }
    }

    /// Has a watcher also follow what the project reads outside its root, such as evidence and linked folders.
    pub fn watch_outside(&self, watcher: &mut Watcher) {
        self.setup.inputs().for_each(|path| watcher.add(path));
    }

    /// The file for an editor's buffer, saved or not. `None` if it is no part of the project.
    pub fn source_file(&self, path: &Path, text: &str) -> Option<SourceFile> {
        self.survey.source_file(&self.setup, &self.database_path(path), text)
    }

    /// Whether a file is just as the disk was last seen to have it.
    pub fn is_saved(&self, source: &SourceFile) -> bool {
        self.survey.published.get(&source.path) == Some(Record::of(source))
    }

    /// What undoes the edits of a buffer that is closed: the file as it is on disk, or its removal.
    pub fn saved_state(&mut self, database_path: &str) -> Change {
        self.survey.saved_state(&self.setup, database_path)
    }

    /// How the database spells a path: relative to the root with `/` (the root itself is `""`), else absolute.
    pub fn database_path(&self, path: &Path) -> String {
        self.setup.listing.spell(&RealPath::of(path))
    }

    pub fn disk_path(&self, database_path: &str) -> PathBuf {
        self.setup.listing.on_disk(database_path)
    }

    /// The file with only the bytes of `replacements` changed, provided that it still reads as `original`.
    /// The error, here and in the later steps, says why the file is left alone.
    pub fn draft(&self, database_path: &str, original: &str, replacements: &[Replacement]) -> Result<Draft> {
        let is_own = self.survey.published.get(database_path).is_some_and(|source| source.origin == Origin::Project);
        ensure!(is_own, "it is generated, vendored, excluded or not in the project");
        Draft::new(self.root(), &self.disk_path(database_path), original, replacements)
    }

    /// Whether a new file at `path` would be under the root, whatever links lead, and not among version control's own.
    pub fn may_create(&self, path: &Path) -> bool {
        let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else { return false };
        let is_versions = |part: &OsStr| VERSION_CONTROL_FOLDERS.iter().any(|each| part.eq_ignore_ascii_case(each));
        RealPath::of(folder).join(name).strip_prefix(self.root()).is_ok_and(|below| !below.iter().any(is_versions))
    }

    /// Whether a file is not to be listed or quoted: it is excluded, ignored by version control, in a build folder or
    /// behind a link that leaves the root.
    pub fn is_hidden(&self, database_path: &str) -> bool {
        let Setup { rules, listing, .. } = &self.setup;
        let is_scratch = || listing.standing(database_path).is_scratch() && !rules.include.matches(database_path);
        !paths::is_outside(database_path)
            && (rules.exclude.matches(database_path) || is_scratch() || listing.links.lead_out_to(database_path))
    }

    /// Where the baseline is or would be, and its text if it exists.
    pub fn baseline(&self) -> (&Path, Option<&str>) {
        (&self.setup.baseline_path, self.setup.baseline.as_deref())
    }

    /// Gives all the class files of a binary name such as `shop/Cart$Line`: those in the project's folders, wherever
    /// its build has put them, then that of its class path.
    pub fn class_files(&self) -> impl Fn(&str) -> Vec<Vec<u8>> {
        move |binary_name| {
            let file_name = format!("{binary_name}.class");
            let built = self.setup.listing.ending_with(&file_name);
            let in_library = self.class_path.as_ref().and_then(|classes| classes.class_file(binary_name));
            built.filter_map(|path| std::fs::read(self.disk_path(path)).ok()).chain(in_library).collect()
        }
    }
}
