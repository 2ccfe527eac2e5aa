//! A session's threads. They are its own, since its writes wait for its jobs and must not wait for another project's.

use devirt_model::STACK_BYTES;
use rayon::{ThreadPool, ThreadPoolBuilder};
use salsa::Database as _;

use crate::lsp::snapshot::Snapshot;

const QUICK_THREADS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lane {
    /// For a job that uses one thread.
    Quick,
    /// For one that spreads over every core.
    WholeProject,
}

pub struct Workers {
    quick: ThreadPool,
    whole_project: ThreadPool,
}

impl Workers {
    pub fn new() -> anyhow::Result<Self> {
        let pool = |threads| ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).build();
        Ok(Self { quick: pool(QUICK_THREADS)?, whole_project: pool(rayon::current_num_threads())? })
    }

    /// The job must catch its own panics.
    pub fn spawn(&self, lane: Lane, snapshot: Snapshot, job: impl FnOnce(&Snapshot) + Send + 'static) {
        match lane {
            // salsa forgets a cancellation when the outermost query ends, unless the database stays attached.
            Lane::Quick => self.quick.spawn(move || snapshot.database.attach(|_| job(&snapshot))),
            Lane::WholeProject => self.whole_project.spawn(move || job(&snapshot)),
        }
    }

    pub fn on_every_core<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        self.whole_project.install(work)
    }
}
