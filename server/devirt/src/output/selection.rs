//! The files that were asked about, and work on all of them.

use std::sync::atomic::{AtomicUsize, Ordering};

use devirt_analysis::{Analysis, Finding};
use devirt_model::{Db, File, Origin, Step, guarded};

use crate::workspace::Workspace;

/// Whoever waits for the work.
pub trait Observer {
    /// Gives what is told how many files are done, and of how many. The step ends when that is dropped.
    fn begin(&self, step: &'static str) -> Box<dyn Fn(usize, usize) + Sync + '_>;

    /// An error that the work outlives.
    fn fail(&self, message: &str);
}

pub struct Selection<'a> {
    pub workspace: &'a Workspace,
    /// In the order of their paths.
    pub files: Vec<File>,
    observer: &'a dyn Observer,
}

impl<'a> Selection<'a> {
    /// Of the sources under the root, generated and vendored ones too, those whose paths are wanted.
    pub fn new(workspace: &'a Workspace, observer: &'a dyn Observer, is_wanted: impl Fn(&str) -> bool) -> Self {
        let db = workspace.database.as_db();
        let sources = db.files().filter(|file| file.is_source(db) && file.origin(db) != Origin::Library);
        Self { workspace, files: sources.filter(|file| is_wanted(file.path(db))).collect(), observer }
    }

    pub fn db(&self) -> &'a dyn Db {
        &self.workspace.database
    }

    /// In the order of their places.
    pub fn findings(&self) -> Vec<Finding> {
        self.check(|analysis, file| analysis.findings(file)).into_iter().flatten().collect()
    }

    /// Like [`Self::map`], for work that needs the findings. All the bodies that they depend on are read first.
    pub fn check<T: Default + Send>(&self, work: impl Fn(Analysis<'_>, File) -> T + Sync) -> Vec<T> {
        devirt_analysis::prepare(&self.workspace.database, &self.observer.begin("Resolving"));
        self.map("Checking", work)
    }

    pub fn map<T: Default + Send>(&self, step: &'static str, work: impl Fn(Analysis<'_>, File) -> T + Sync) -> Vec<T> {
        let (progress, done, total) = (self.observer.begin(step), AtomicUsize::new(0), self.files.len());
        self.map_some(&self.files, |analysis, file| {
            progress(done.fetch_add(1, Ordering::Relaxed), total);
            work(analysis, file)
        })
    }

    /// Works on every core and keeps the order. A panic costs only its file.
    pub fn map_some<T: Default + Send>(&self, files: &[File], work: impl Fn(Analysis<'_>, File) -> T + Sync) -> Vec<T> {
        let context = &self.workspace.context;
        let attempt = |db: &dyn Db, &file: &File| {
            let _step = Step::begin(db, file, "answering");
            guarded(|| work(Analysis { db, context }, file))
        };
        let results = self.workspace.database.map_in_parallel(files, attempt);
        let recover = |(result, file): (Result<T, String>, &File)| {
            result.unwrap_or_else(|panic| {
                let path = file.path(self.db());
                self.observer.fail(&format!("{path} is left out, because devirt failed on it ({panic})"));
                T::default()
            })
        };
        results.into_iter().zip(files).map(recover).collect()
    }
}
