//! Picks the fixes that can be applied together.
//!
//! Two fixes that are each right can be wrong together: `final` on a method that the other makes plain, or two that
//! each drop a class's last `virtual` but one. So a round touches a class by one rule only and leaves it a virtual
//! method, and the caller analyses again until a round is empty.

use std::collections::{BTreeMap, VecDeque};

use devirt_model::{BodyId, ClassId, Db, Deleted, Edit, File, Language, MethodId, Patch, Rewrite, Safety, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::rules::Uncovered;
use crate::{Analysis, Finding, Fix, RULES, Rule};

#[derive(Default)]
pub struct FixRound {
    /// By file, in the order of the paths and of the text.
    pub edits: Vec<(File, Vec<Edit>)>,
    /// The rule of each finding that it fixes.
    pub fixed: Vec<&'static Rule>,
    /// How many findings have a fix that is less safe than allowed.
    pub withheld: usize,
}

impl FixRound {
    /// `findings` are those of `files`. It uses no fix that edits a file which `may_edit` refuses.
    pub fn plan(
        analysis: Analysis<'_>,
        files: &[File],
        findings: &[Finding],
        allowed: Safety,
        may_edit: impl Fn(File) -> bool,
    ) -> Self {
        let mut wanted = Vec::from_iter(findings.iter().filter_map(Candidate::of));
        wanted.sort_by_key(|candidate| RULES.iter().position(|rule| *rule == candidate.rule));
        let (deletions, others): (Vec<_>, Vec<_>) =
            wanted.into_iter().partition(|candidate| matches!(candidate.fix.rewrite, Rewrite::DeleteMethods(_)));
        let mut planner = Planner { db: analysis.db, allowed, may_edit: &may_edit, taken: Taken::default() };
        planner.add_deletions(deletions.into(), Uncovered::new(analysis, files));
        others.iter().for_each(|candidate| planner.add(candidate));
        planner.finish()
    }
}

struct Candidate {
    rule: &'static Rule,
    file: File,
    fix: Fix,
}

impl Candidate {
    fn of(finding: &Finding) -> Option<Self> {
        let fix = finding.fix.as_ref().filter(|_| !finding.is_fixed_on_request)?;
        Some(Self { rule: finding.rule, file: finding.location.file, fix: fix.clone() })
    }
}

struct Planner<'a> {
    db: &'a dyn Db,
    allowed: Safety,
    may_edit: &'a dyn Fn(File) -> bool,
    taken: Taken,
}

#[derive(Default)]
struct Taken {
    round: FixRound,
    edits: FxHashMap<File, BTreeMap<Span, Edit>>,
    /// The rule that changes each class.
    classes: FxHashMap<ClassId, &'static Rule>,
    lost_virtuals: FxHashSet<MethodId>,
    guarded_bodies: FxHashSet<BodyId>,
}

impl Planner<'_> {
    /// It goes on to the families that only the deleted ones call, or else a chain would take a round for each link.
    fn add_deletions(&mut self, mut pending: VecDeque<Candidate>, mut uncovered: Uncovered<'_>) {
        let (db, mut deleted) = (self.db, Deleted::default());
        let mut by_language: BTreeMap<Language, Vec<MethodId>> = BTreeMap::new();
        while let Some(candidate) = pending.pop_front() {
            let (file, family) = (candidate.file, lost_virtuals(&candidate.fix.rewrite));
            if family.iter().any(|method| deleted.methods.contains(method))
                || self.usable_patch(&candidate).is_none()
                || !file.rewriter(db).can_delete_too(db, family, &deleted)
            {
                continue;
            }
            self.claim(&candidate);
            let bodies = Vec::from_iter(family.iter().flat_map(|&method| file.semantics(db).definitions(db, method)));
            deleted.methods.extend(family);
            deleted.bodies.extend(&bodies);
            by_language.entry(file.language(db)).or_default().extend(family);
            pending.extend(uncovered.by(&bodies, &deleted).iter().filter_map(Candidate::of));
        }
        // They are spelled together, since neighbours share comments, blank lines and imports.
        for (language, methods) in by_language {
            self.add_edits(db.front_end(language).rewriter.deletions(db, &methods));
        }
    }

    fn add(&mut self, candidate: &Candidate) {
        if let Some(patch) = self.usable_patch(candidate)
            && patch.edits.iter().all(|edit| self.is_free(edit))
        {
            self.claim(candidate);
            self.add_edits(patch.edits);
        }
    }

    /// One that is refused for its safety counts as withheld.
    fn usable_patch(&mut self, candidate: &Candidate) -> Option<Patch> {
        if self.must_wait(candidate) {
            return None;
        }
        let patch = candidate.fix.patch(self.db, candidate.file)?;
        if patch.safety > self.allowed {
            self.taken.round.withheld += 1;
            return None;
        }
        patch.edits.iter().all(|edit| (self.may_edit)(edit.location.file)).then_some(patch)
    }

    fn must_wait(&self, Candidate { rule, fix, .. }: &Candidate) -> bool {
        let losing = lost_virtuals(&fix.rewrite);
        let is_claimed = |class: ClassId| {
            self.taken.classes.get(&class).is_some_and(|other| other != rule || !self.keeps_a_virtual(class, losing))
        };
        // Two guards in one body could each declare a variable of the same name.
        let is_guarded = guarded_body(&fix.rewrite).is_some_and(|body| self.taken.guarded_bodies.contains(&body));
        is_guarded || classes_of(&fix.rewrite).into_iter().any(is_claimed)
    }

    fn keeps_a_virtual(&self, class: ClassId, losing: &[MethodId]) -> bool {
        let stays = |id: MethodId| !self.taken.lost_virtuals.contains(&id) && !losing.contains(&id);
        !class.language(self.db).rules().has_virtual_keyword
            || class.methods(self.db).any(|(id, method)| method.is_virtual && stays(id))
    }

    fn is_free(&self, edit: &Edit) -> bool {
        let span = edit.location.span;
        let Some(edits) = self.taken.edits.get(&edit.location.file) else { return true };
        edits.range(..=Span::new(span.end, u32::MAX)).next_back().is_none_or(|(nearest, _)| !nearest.overlaps(span))
    }

    fn claim(&mut self, Candidate { rule, fix, .. }: &Candidate) {
        self.taken.classes.extend(classes_of(&fix.rewrite).into_iter().map(|class| (class, *rule)));
        self.taken.lost_virtuals.extend(lost_virtuals(&fix.rewrite));
        self.taken.guarded_bodies.extend(guarded_body(&fix.rewrite));
        self.taken.round.fixed.push(rule);
    }

    fn add_edits(&mut self, edits: Vec<Edit>) {
        for edit in edits {
            let of_file = self.taken.edits.entry(edit.location.file).or_default();
            of_file.entry(edit.location.span).and_modify(|other| other.text += &edit.text).or_insert(edit);
        }
    }

    fn finish(self) -> FixRound {
        let Taken { mut round, edits, .. } = self.taken;
        round.edits = edits.into_iter().map(|(file, edits)| (file, edits.into_values().collect())).collect();
        round.edits.sort_by_key(|(file, _)| file.path(self.db));
        round
    }
}

/// The edits must be in the order of the text.
pub fn apply_edits(text: &str, edits: &[Edit]) -> String {
    let (mut result, mut copied) = (String::with_capacity(text.len()), 0);
    for edit in edits {
        let range = edit.location.span.range();
        result.extend([&text[copied..range.start], &edit.text]);
        copied = range.end;
    }
    result + &text[copied..]
}

fn classes_of(rewrite: &Rewrite) -> Vec<ClassId> {
    match rewrite {
        Rewrite::MarkClassFinal(class) => vec![*class],
        Rewrite::MarkMethodFinal(method) | Rewrite::DropVirtual(method) => vec![method.class],
        Rewrite::DeleteMethods(methods) => methods.iter().map(|method| method.class).collect(),
        Rewrite::Narrow(..) | Rewrite::Guard(..) | Rewrite::Hoist(..) => Vec::new(),
    }
}

fn guarded_body(rewrite: &Rewrite) -> Option<BodyId> {
    match rewrite {
        Rewrite::Guard(call, _) | Rewrite::Hoist(call, _) => Some(call.body),
        _ => None,
    }
}

fn lost_virtuals(rewrite: &Rewrite) -> &[MethodId] {
    match rewrite {
        Rewrite::DropVirtual(method) => std::slice::from_ref(method),
        Rewrite::DeleteMethods(methods) => methods,
        _ => &[],
    }
}
