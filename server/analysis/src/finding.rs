//! A finding, as every output format and the editor get it.

use devirt_model::{CallId, Db, File, Location, MethodId, Origin, Patch, Rewrite, Safety};
use serde::Serialize;

use crate::Rule;
use crate::comments::move_pin;
use crate::evidence::Share;
use crate::usage::PlacedCall;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Level {
    Hint,
    Info,
    Warning,
    Error,
}

impl Level {
    pub fn name(self) -> &'static str {
        ["hint", "info", "warning", "error"][self as usize]
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub rule: &'static Rule,
    /// The rule's own, unless the settings give it another.
    pub level: Level,
    /// Of the name.
    pub location: Location,
    /// What it is about, by qualified name, which holds when lines move.
    pub subject: String,
    /// One line. Names from the source stand between backticks.
    pub message: String,
    pub notes: Vec<String>,
    /// The calls that gain or the overrides that would go, in the order of their places. At most [`MAX_RELATED`].
    pub related: Vec<Related>,
    /// How many calls the advice makes direct.
    pub calls: usize,
    pub(crate) gaining_calls: Vec<PlacedCall>,
    /// How often those ran, by the profile.
    pub observed_calls: Option<u64>,
    /// What its call costs, by the profile.
    pub(crate) share: Option<Share>,
    /// The methods that would go, and their lines.
    pub dead_methods: Vec<MethodId>,
    pub dead_lines: u32,
    /// Their size in the binary.
    pub bytes: Option<u64>,
    pub fix: Option<Fix>,
    /// Its fix is applied one at a time, and in bulk only where its rule is asked for.
    pub is_fixed_on_request: bool,
}

pub(crate) const MAX_RELATED: usize = 50;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Related {
    pub location: Location,
    pub message: String,
}

/// The edits are worked out only when asked for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    pub title: String,
    pub rewrite: Rewrite,
    /// No patch for it is graded safer than this.
    pub safety: Safety,
}

impl Finding {
    pub fn gaining_calls(&self, db: &dyn Db) -> impl Iterator<Item = CallId> {
        self.gaining_calls.iter().filter_map(move |call| call.id(db))
    }

    pub(crate) fn new(rule: &'static Rule, location: Location, subject: String, message: String) -> Self {
        Self {
            rule,
            level: rule.level,
            location,
            subject,
            message,
            notes: Vec::new(),
            related: Vec::new(),
            calls: 0,
            gaining_calls: Vec::new(),
            observed_calls: None,
            share: None,
            bytes: None,
            dead_methods: Vec::new(),
            dead_lines: 0,
            fix: None,
            is_fixed_on_request: false,
        }
    }

    pub(crate) fn with_related(mut self, db: &dyn Db, related: impl IntoIterator<Item = Related>) -> Self {
        self.related.extend(related);
        self.related.sort_by_key(|each| each.location.sort_key(db));
        self.related.truncate(MAX_RELATED);
        self
    }

    /// Sorts the most useful advice first: by level, then by what it gains, then by place.
    pub fn rank<'db>(&self, db: &'db dyn Db) -> impl Ord + use<'db> {
        // A hot hint comes before a cold info.
        let is_in_product = !self.location.file.is_test(db);
        let measured = (self.level.max(Level::Info), is_in_product, self.share, self.observed_calls, self.bytes);
        (
            std::cmp::Reverse((measured, self.level, self.calls, self.dead_lines)),
            self.location.sort_key(db),
            self.rule.name,
        )
    }
}

impl Fix {
    /// `None` where it cannot be written, or would touch a file that is not the project's own.
    pub fn patch(&self, db: &dyn Db, file: File) -> Option<Patch> {
        let mut patch = file.rewriter(db).rewrite(db, &self.rewrite)?;
        patch.safety = patch.safety.max(self.safety);
        if let Rewrite::Guard(call, _) | Rewrite::Hoist(call, _) = self.rewrite {
            move_pin(db, call, &mut patch.edits);
        }
        let is_ours = patch.edits.iter().all(|edit| edit.location.file.origin(db) == Origin::Project);
        (is_ours && !patch.edits.is_empty()).then_some(patch)
    }
}
