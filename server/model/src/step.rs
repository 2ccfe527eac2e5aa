//! Times the work on one file for the log.

use std::time::{Duration, Instant};

use crate::{Db, File};

const SLOW: Duration = Duration::from_millis(100);

/// Logs its time when it is dropped: at `info` level if it was slow, else at `debug`.
pub struct Step<'db> {
    path: &'db str,
    name: &'static str,
    start: Instant,
}

impl<'db> Step<'db> {
    pub fn begin(db: &'db dyn Db, file: File, name: &'static str) -> Self {
        Self { path: file.path(db), name, start: Instant::now() }
    }
}

impl Drop for Step<'_> {
    fn drop(&mut self) {
        let (path, time) = (self.path, self.start.elapsed());
        if time >= SLOW {
            tracing::info!(?path, ?time, "{} was slow", self.name);
        } else {
            tracing::debug!(?path, ?time, "{} is done", self.name);
        }
    }
}
