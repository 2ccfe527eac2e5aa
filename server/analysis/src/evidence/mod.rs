//! Joins what profiles, compilers and binaries say to the sites and the findings.
//!
//! Evidence never makes a claim. It stands beside one, or withdraws it.

mod advice;
mod compiled;
mod cost;
mod names;
mod observed;
mod placing;
mod sizes;
mod surprises;
mod wording;

use devirt_evidence::Facts;
use devirt_model::{Database, Db, File};
use salsa::{Durability, Setter};

pub use self::compiled::{Compiled, Outcome};
pub use self::cost::CallCost;
use self::cost::Costs;
pub(crate) use self::cost::{HOT_SHARE, Share};
pub(crate) use self::names::{is_class_of_target, label};
pub use self::observed::{Observed, ObservedTarget, Spread};
use self::surprises::UnexpectedReceiver;
pub use self::wording::grouped;
pub(crate) use self::wording::section;
use crate::doubts::Obstacle;
use crate::{Analysis, Site, Verdict};

/// It belongs to the database that it was made in.
#[salsa::input]
pub struct Evidence {
    facts: Facts,
    unexpected_receivers: Vec<UnexpectedReceiver>,
    pub(crate) costs: Costs,
}

impl Evidence {
    /// Takes the place of the `previous` evidence of the database, whose sources must be loaded.
    pub fn store(db: &mut Database, previous: Option<Self>, facts: Facts) -> Self {
        let evidence = previous.unwrap_or_else(|| Self::new(db, Facts::default(), Vec::new(), Costs::default()));
        evidence.set_facts(db).with_durability(Durability::HIGH).to(facts);
        let unexpected_receivers = surprises::unexpected_receivers(db, evidence);
        evidence.set_unexpected_receivers(db).with_durability(Durability::HIGH).to(unexpected_receivers);
        let costs = Costs::of(db, evidence);
        evidence.set_costs(db).with_durability(Durability::HIGH).to(costs);
        evidence
    }

    pub(crate) fn has_timings(self, db: &dyn Db) -> bool {
        !self.facts(db).timings.is_empty()
    }

    /// Those that have facts, in the order of their paths.
    fn files(self, db: &dyn Db) -> Vec<File> {
        let mut files = Vec::from_iter(self.facts(db).by_file.keys().copied());
        files.sort_by_key(|file| file.path(db));
        files
    }
}

impl Analysis<'_> {
    pub(crate) fn add_evidence(&self, site: &mut Site) {
        let (db, Some(evidence)) = (self.db, self.context.evidence) else { return };
        site.observed = observed::at(db, evidence, site.call, || site.answer.clone()).map(Box::new);
        let seen_here = site.observed.as_deref().and_then(Observed::unexpected).map(|target| target.label);
        if let Some(class) = seen_here.or_else(|| surprises::bearing_on(db, evidence, site)) {
            site.answer.verdict = Verdict::Open;
            site.answer.is_closed = false;
            site.answer.reason = Some(Obstacle::Observed(class).into());
        }
        site.cost = cost::at(db, evidence, site.call).cloned().map(Box::new);
        site.compiled = compiled::at(db, evidence, site).map(Box::new);
    }

    /// Warnings of the targets that no list foresaw, and of the evidence that was dropped.
    pub fn evidence_warnings(&self) -> Vec<String> {
        self.context.evidence.map(|evidence| wording::warnings(self.db, evidence)).unwrap_or_default()
    }
}
