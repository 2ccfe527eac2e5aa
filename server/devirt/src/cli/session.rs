//! What every command starts with: the loaded project, and the part of it that the user asked about.

use std::collections::BTreeSet;
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use anyhow::{Result, bail, ensure};
use devirt_analysis::Baseline;
use devirt_model::{Database, Db};
use devirt_project::Project;
use rustc_hash::FxHashSet;

use super::Status;
use super::arguments::Target;
use super::fix_command::FixCommand;
use super::places::PathStyle;
use super::terminal::{self, Progress};
use crate::output::{Observer, Selection};
use crate::workspace::Workspace;

pub struct Session {
    /// The process ends with the session, and freeing a large database takes seconds.
    pub workspace: ManuallyDrop<Workspace>,
    /// How paths are shown to the user.
    pub paths: PathStyle,
    pub fix_command: FixCommand,
    /// The files and folders that were asked about, as the database spells them.
    scope: FxHashSet<String>,
    start: Instant,
    has_failed: AtomicBool,
}

impl Session {
    /// For answers that hold without the baseline, so a fault in that is only a warning.
    pub fn open(target: Target) -> Result<Self> {
        let (session, fault) = Self::open_with(target, Database::freeze)?;
        fault.iter().for_each(|fault| terminal::warning(fault));
        Ok(session)
    }

    pub fn open_for_checking(target: Target) -> Result<Self> {
        without_fault(Self::open_with(target, Database::freeze)?)
    }

    /// Its database can still be written, which makes every query dearer.
    pub fn open_for_editing(target: Target) -> Result<Self> {
        without_fault(Self::open_with(target, |_| {})?)
    }

    /// With the fault of the baseline, unless that is not wanted.
    fn open_with(target: Target, settle: fn(&mut Database)) -> Result<(Self, Option<String>)> {
        let wants_baseline = !target.overrides.no_baseline;
        let (session, baseline) = Self::load(target, settle)?;
        let fault = session.workspace.baseline_fault.clone();
        Ok(if wants_baseline { (session.with_baseline(baseline)?, fault) } else { (session, None) })
    }

    /// The session knows no baseline, and the project's need not exist. Writing over a faulty one would accept all.
    pub fn open_apart_from_baseline(target: Target) -> Result<(Self, Arc<Baseline>)> {
        let (session, baseline) = Self::load(target, Database::freeze)?;
        let fault = session.workspace.baseline_fault.clone();
        Ok((without_fault((session, fault))?, baseline))
    }

    fn load(target: Target, settle: fn(&mut Database)) -> Result<(Self, Arc<Baseline>)> {
        let (start, fix_command) = (Instant::now(), FixCommand::of(&target));
        let Target { paths, overrides } = target;
        let mut workspace = ManuallyDrop::new(Workspace::open(&entrance(&paths)?, overrides.into_settings()?)?);
        let progress = Progress::new("Reading", start);
        workspace.load(&|done, total| progress.set(done, total));
        drop(progress);
        settle(&mut workspace.database);
        workspace.project.messages().iter().for_each(|warning| terminal::warning(warning));
        workspace.project.require_sources()?;
        let (warnings, errors) = workspace.load_evidence();
        ensure!(errors.is_empty(), errors.join("; "));
        warnings.iter().for_each(|warning| terminal::warning(warning));

        let scope = paths.iter().map(|path| workspace.project.database_path(path)).collect();
        let baseline = std::mem::take(&mut workspace.context.baseline);
        let paths_shown = PathStyle::for_terminal(workspace.project.root());
        let session =
            Self { workspace, paths: paths_shown, fix_command, scope, start, has_failed: AtomicBool::new(false) };
        let has_files = session.db().files().any(|file| session.covers(file.path(session.db())));
        let names = Vec::from_iter(paths.iter().map(|path| path.display().to_string()));
        ensure!(has_files, "no C++ or Java source in {}", names.join(", "));
        session.workspace.analysis().notices().iter().for_each(|notice| terminal::note(notice));
        Ok((session, baseline))
    }

    fn with_baseline(mut self, baseline: Arc<Baseline>) -> Result<Self> {
        let (path, text) = self.workspace.project.baseline();
        let is_missing = text.is_none() && self.workspace.project.settings().baseline.is_some();
        ensure!(!is_missing, "there is no baseline {}; `devirt check --write-baseline` writes it", path.display());
        self.workspace.context.baseline = baseline;
        Ok(self)
    }

    pub fn db(&self) -> &dyn Db {
        &self.workspace.database
    }

    /// The files and folders that were asked about, in order. The root is `""`.
    pub fn scope(&self) -> BTreeSet<&str> {
        self.scope.iter().map(String::as_str).collect()
    }

    pub fn covers(&self, path: &str) -> bool {
        self.scope_around(path).next().is_some()
    }

    /// Those of the [scope](Self::scope) that are or hold a path.
    pub fn scope_around<'a>(&self, path: &'a str) -> impl Iterator<Item = &'a str> {
        let folders = path.match_indices('/').map(|(end, _)| &path[..end]);
        folders.chain(["", path]).filter(|each| self.scope.contains(*each))
    }

    /// What the user has set aside counts only where it was named itself.
    pub fn selection(&self) -> Selection<'_> {
        let is_shown = |path: &str| self.scope.contains(path) || !self.workspace.project.is_hidden(path);
        Selection::new(&self.workspace, self, |path| self.covers(path) && is_shown(path))
    }

    pub fn finish(&self, status: Status) -> Status {
        if self.has_failed.load(Ordering::Relaxed) { Status::Failure } else { status }
    }
}

impl Observer for Session {
    fn begin(&self, step: &'static str) -> Box<dyn Fn(usize, usize) + Sync> {
        let progress = Progress::new(step, self.start);
        Box::new(move |done, total| progress.set(done, total))
    }

    fn fail(&self, message: &str) {
        terminal::error(message);
        self.has_failed.store(true, Ordering::Relaxed);
    }
}

fn without_fault((session, fault): (Session, Option<String>)) -> Result<Session> {
    fault.map_or(Ok(session), |fault| Err(anyhow::Error::msg(fault)))
}

/// The one path through which the project of all `paths` is opened.
fn entrance(paths: &[PathBuf]) -> Result<PathBuf> {
    let roots = paths.iter().map(|path| Project::root_of(path)).collect::<Result<BTreeSet<_>>>()?;
    let (Some(first), Some(last), 2..) = (roots.first(), roots.last(), roots.len()) else {
        return Ok(paths[0].clone());
    };
    // In `devirt check src include`, a class in one folder may have its subclass in the other.
    let current = Project::root_of(Path::new("."))?;
    let common = first.ancestors().find(|folder| last.starts_with(folder) && folder.starts_with(&current));
    match common {
        Some(folder) if !roots.iter().any(|root| Project::is_marked(root)) => Ok(folder.to_owned()),
        _ => bail!("{} and {} are different projects; run devirt once for each", first.display(), last.display()),
    }
}
