//! A project at one moment, for any thread to ask. The next edit interrupts it.

use std::fmt;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use devirt_analysis::{Analysis, Context};
use devirt_model::{Database, guarded};
use devirt_project::Settings;

use super::capabilities::Abilities;
use super::places::{Addresses, Places};

/// A write waits until every snapshot is dropped, so none may be kept beyond its job.
#[derive(Clone)]
pub struct Snapshot {
    pub database: Database,
    pub context: Context,
    pub settings: Arc<Settings>,
    pub addresses: Arc<Addresses>,
    pub abilities: Abilities,
    pub readiness: Readiness,
}

/// What a question about the whole project would cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Readiness {
    /// Reading every body.
    Cold,
    /// Following the latest edits.
    Warm,
    /// Next to nothing.
    Settled,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Failure {
    Interrupted,
    Panicked(String),
}

impl fmt::Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Interrupted => formatter.write_str("devirt was interrupted"),
            Self::Panicked(panic) => write!(formatter, "devirt failed, which is a bug: {panic}"),
        }
    }
}

impl Snapshot {
    pub fn analysis(&self) -> Analysis<'_> {
        Analysis { db: &self.database, context: &self.context }
    }

    pub fn places(&self) -> Places<'_> {
        Places { db: &self.database, addresses: &self.addresses, abilities: self.abilities }
    }
}

pub fn attempt<T>(work: impl FnOnce() -> T) -> Result<T, Failure> {
    let outcome = salsa::Cancelled::catch(AssertUnwindSafe(|| guarded(work)));
    outcome.map_err(|_| Failure::Interrupted)?.map_err(Failure::Panicked)
}
