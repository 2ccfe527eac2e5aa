//! The model to answers: hierarchy, instantiation, flow, rules and their fixes.
//!
//! Nothing here sees a syntax tree or the disk, and each algorithm serves both languages. The command line and the
//! language server both ask an [`Analysis`].

mod accepting;
mod actions;
mod answer;
mod baseline;
mod comments;
mod compilers;
mod costs;
mod crossings;
mod dispatch;
mod doubts;
mod evidence;
mod explain;
mod finality;
mod finding;
mod fix;
mod flow;
mod hierarchy;
mod hot;
mod instances;
mod instantiation;
mod linking;
mod mentions;
mod named;
mod notices;
mod overview;
mod reason;
mod rules;
mod shapes;
mod site;
mod test_code;
mod usage;
mod verdict;
mod view;
mod wording;
mod world;

pub use actions::{Action, ActionKind};
pub use answer::{Answer, Proof, Verdict};
pub use baseline::Baseline;
pub use costs::{Cost, Losses};
use devirt_model::{Db, File, Origin};
pub use evidence::{CallCost, Compiled, Evidence, Observed, ObservedTarget, Outcome, Spread, grouped};
pub use explain::{Explanation, Line, Section};
pub use finding::{Finding, Fix, Level, Related};
pub use fix::{FixRound, apply_edits};
pub use hot::{HotCall, Remedy, RemedyKind, TargetShare};
pub use instances::InstanceCall;
pub use overview::ClassOverview;
pub use reason::Reason;
pub use rules::{Example, Guessing, RULES, Rule, RuleSet};
pub use site::{Depth, Instruction, Site};
pub use test_code::is_in_test;
pub use usage::{PlacedCall, catch_up, prepare};
pub use wording::{counted, percent, short_name};

/// What the answers depend on besides the sources.
#[derive(Clone, Default)]
pub struct Context {
    pub rules: RuleSet,
    /// The rules that are to have another level than their own.
    pub levels: Vec<(&'static Rule, Level)>,
    pub baseline: std::sync::Arc<Baseline>,
    pub evidence: Option<Evidence>,
    pub guessing: Guessing,
    /// Tests and bundled libraries get findings too, and generated sources get them as hints.
    pub reports_generated: bool,
}

impl Context {
    fn reports(&self, db: &dyn Db, file: File) -> bool {
        if file.build(db).is_reported_on_request || file.origin(db) == Origin::Generated {
            return self.reports_generated && file.is_source(db);
        }
        is_reported(db, file)
    }

    pub fn level_of(&self, rule: &Rule) -> Level {
        self.levels.iter().find(|(each, _)| *each == rule).map_or(rule.level, |(_, level)| *level)
    }
}

/// The questions that can be asked of a project. Any of them unwinds with [`salsa::Cancelled`] on a write.
#[derive(Clone, Copy)]
pub struct Analysis<'a> {
    pub db: &'a dyn Db,
    pub context: &'a Context,
}

/// The files that get sites and findings, in the order of their paths.
pub fn reported_files(db: &dyn Db) -> impl Iterator<Item = File> {
    db.files().filter(move |file| is_reported(db, *file))
}

fn is_reported(db: &dyn Db, file: File) -> bool {
    file.is_source(db) && file.origin(db) == Origin::Project
}
