//! What version 1 recorded of dispatch: each call with few enough targets to inline, by its caller's name.

use devirt_model::paths::file_name;
use devirt_model::{ClassId, Db, MethodId, Owner};
use serde::{Deserialize, Serialize};

use crate::Site;
use crate::hierarchy::closure;

/// Sorted.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(from = "Vec<RecordedCall>")]
pub(crate) struct RecordedCalls(Vec<RecordedCall>);

/// Stands for all the calls of one method in one caller, by the one with the most targets.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct RecordedCall {
    caller: String,
    method: String,
    path: String,
    count: u32,
    targets: Vec<String>,
}

impl From<Vec<RecordedCall>> for RecordedCalls {
    fn from(mut calls: Vec<RecordedCall>) -> Self {
        calls.sort_by(|one, other| (&one.method, one).cmp(&(&other.method, other)));
        Self(calls)
    }
}

impl RecordedCalls {
    pub(super) fn entries(&self) -> &[RecordedCall] {
        &self.0
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether the class has a body for a recorded method that some call of it did not have as a target.
    pub(super) fn may_lack(&self, db: &dyn Db, class: ClassId) -> bool {
        class.methods(db).filter(|(_, method)| method.is_virtual && !method.overrides.is_empty()).any(|(id, _)| {
            let (name, overridden) =
                (id.qualified_name(db), closure(id, |each| each.get(db).overrides.iter().copied()));
            overridden.into_iter().flat_map(|each| self.of_method(db, each)).any(|call| !call.targets.contains(&name))
        })
    }

    /// The bodies that a recorded call has gained. `neighbours` gives the sites of its file.
    pub(super) fn gains(&self, db: &dyn Db, site: &Site, neighbours: &[Site]) -> Vec<MethodId> {
        let record =
            self.record_of(db, site, neighbours).filter(|record| site.answer.count_outside_tests() > record.count);
        let Some(record) = record else { return Vec::new() };
        // Lambdas and anonymous classes can share a name, so each recorded name accounts for one target.
        let mut recorded = Vec::from_iter(&record.targets);
        let is_new = |target: &MethodId| {
            let name = target.qualified_name(db);
            recorded.iter().position(|old| **old == name).map(|index| recorded.swap_remove(index)).is_none()
        };
        site.answer.targets_outside_tests().iter().copied().filter(is_new).collect()
    }

    /// That of the same caller, or else that of a caller which the file no longer has, since it may have been renamed.
    fn record_of(&self, db: &dyn Db, site: &Site, neighbours: &[Site]) -> Option<&RecordedCall> {
        let (path, caller) = (site.location.file.path(db), caller_of(db, site));
        let has_moved = |old: &RecordedCall| file_name(&old.path) == file_name(path) && db.file(&old.path).is_none();
        let mut in_file = self.of_method(db, site.method?).iter().filter(|old| old.path == path || has_moved(old));
        let is_gone = |old: &&RecordedCall| {
            !neighbours.iter().any(|other| other.method == site.method && caller_of(db, other) == old.caller)
        };
        in_file.clone().find(|old| old.caller == caller).or_else(|| in_file.find(is_gone))
    }

    fn of_method(&self, db: &dyn Db, method: MethodId) -> &[RecordedCall] {
        let name = method.qualified_name(db);
        let rest = &self.0[self.0.partition_point(|call| call.method < name)..];
        &rest[..rest.partition_point(|call| call.method == name)]
    }
}

fn caller_of(db: &dyn Db, site: &Site) -> String {
    match site.call.body.get(db).owner {
        Owner::Method(method) => method.qualified_name(db),
        Owner::Function(name, _) => name.to_string(),
        Owner::None => String::new(),
    }
}
