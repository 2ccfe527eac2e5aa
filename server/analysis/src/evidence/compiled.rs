//! What a compiler's remarks say it did with a call.

use devirt_evidence::{Action, Content, Remark};
use devirt_model::{CallId, Callee, CompilerFamily, Db, File};
use serde::Serialize;

use super::Evidence;
use super::names::is_class_of_target;
use super::placing::{facts_at, placed};
use crate::compilers::native::remedy;
use crate::dispatch::{Slot, dispatch};
use crate::{Proof, Site, Verdict};

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Compiled {
    pub outcome: Outcome,
    /// Qualified names.
    pub targets: Vec<String>,
    #[serde(rename = "inlined")]
    pub is_inlined: bool,
    /// For a call with one target that is still not direct.
    pub remedy: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Direct,
    /// Direct behind a test, with the virtual call as the fallback.
    Guarded,
    /// Replaced by the constants that its targets return.
    Folded,
    /// The file was compiled with remarks, and none is about this call.
    LeftVirtual,
}

pub(super) fn at(db: &dyn Db, evidence: Evidence, site: &Site) -> Option<Compiled> {
    let Callee::Virtual(call) = &site.call.get(db).callee else { return None };
    let slot = Slot::of_call(db, call);
    let remarks = remarks_at(db, evidence, site.call);
    let has = |action| remarks.iter().any(|remark| remark.action == action);
    let is_single = site.answer.verdict == Verdict::Monomorphic;
    // In an anonymous namespace GCC binds the call before any pass that would remark on it.
    let is_bound_silently = || {
        db.config().compilation.compiler.is_none_or(|compiler| compiler.family == CompilerFamily::Gcc)
            && dispatch(db, slot).receivers.iter().all(|each| each.class.get(db).has_internal_linkage)
    };
    let outcome = if has(Action::Guarded) {
        Outcome::Guarded
    } else if has(Action::Folded) {
        Outcome::Folded
    } else if !remarks.is_empty() {
        Outcome::Direct
    } else if is_single && is_covered(db, evidence, site.call) && !is_bound_silently() {
        Outcome::LeftVirtual
    } else {
        return None;
    };
    let named =
        remarks.iter().filter_map(|remark| remark.target).map(|target| format!("{}::{}", target.class, target.name));
    let targets = Vec::from_iter(std::collections::BTreeSet::from_iter(named));
    let needs_remedy = is_single && matches!(outcome, Outcome::Guarded | Outcome::LeftVirtual);
    let remedy = needs_remedy.then(|| match site.answer.proof {
        Proof::Language | Proof::Hierarchy => remedy(db, slot),
        Proof::Instantiation | Proof::Flow => {
            "the hierarchy has other bodies, so hold the object by its own class and mark that `final`".to_owned()
        }
    });
    Some(Compiled { outcome, targets, is_inlined: has(Action::Inlined), remedy })
}

pub(super) fn is_left_virtual(db: &dyn Db, evidence: Evidence, call: CallId) -> bool {
    let is_indirect =
        |remarks: Vec<&Remark>| remarks.is_empty() || remarks.iter().any(|each| each.action == Action::Guarded);
    is_covered(db, evidence, call) && is_indirect(remarks_at(db, evidence, call))
}

fn remarks_at(db: &dyn Db, evidence: Evidence, call: CallId) -> Vec<&Remark> {
    let Callee::Virtual(callee) = &call.get(db).callee else { return Vec::new() };
    let can_be_target = |target| {
        dispatch(db, Slot::of_call(db, callee))
            .receivers
            .iter()
            .any(|each| is_class_of_target(db, each.body.class, &target))
    };
    let remarks = facts_at(db, evidence, call).filter_map(|(fact, is_certain)| match &fact.content {
        Content::Remark(remark) if is_certain || remark.target.is_some_and(can_be_target) => Some(remark),
        _ => None,
    });
    remarks.collect()
}

/// Whether the lack of a remark on a call says something.
fn is_covered(db: &dyn Db, evidence: Evidence, call: CallId) -> bool {
    let file = call.body.file(db);
    if !has_remarks(db, evidence, file) {
        return false;
    }
    let placed = placed(db, evidence, file);
    !placed.has_changed && !placed.ambiguous_lines.contains(&call.location(db).line(db))
}

#[salsa::tracked(returns(copy))]
fn has_remarks(db: &dyn Db, evidence: Evidence, file: File) -> bool {
    let mut facts = evidence.facts(db).by_file.get(&file).into_iter().flat_map(|of_file| &of_file.facts);
    facts.any(|fact| matches!(fact.content, Content::Remark(_)))
}
