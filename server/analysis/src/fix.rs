//! Picks the fixes that can be applied together.
//!
//! Two fixes that are each right can be wrong together: `final` on a method that the other makes plain, or two that
//! each drop a class's last `virtual` but one. So a round touches a class by one rule only and leaves it a virtual
//! method, and the caller analyses again until a round is empty.

use std::collections::BTreeMap;

use devirt_model::{BodyId, ClassId, Db, Edit, File, Method, MethodId, Rewrite, Safety, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Finding, RULES};

#[derive(Default)]
pub struct FixRound {
    /// By file, in the order of the paths and of the text.
    pub edits: Vec<(File, Vec<Edit>)>,
    /// The findings that it fixes, as indexes, each with the files that it edits.
    pub fixed: Vec<(usize, Vec<File>)>,
    /// How many findings have a fix that is less safe than allowed.
    pub withheld: usize,
}

impl FixRound {
    /// Uses no fix that edits a file which `may_edit` refuses.
    pub fn plan(db: &dyn Db, findings: &[Finding], allowed: Safety, may_edit: impl Fn(File) -> bool) -> Self {
        let mut order: Vec<usize> = (0..findings.len()).collect();
        order.sort_by_key(|&index| RULES.iter().position(|rule| *rule == findings[index].rule));
        let mut round = Self::default();
        let mut claims: FxHashMap<ClassId, &str> = FxHashMap::default();
        let mut lost: FxHashSet<MethodId> = FxHashSet::default();
        let mut taken: FxHashMap<File, BTreeMap<Span, Edit>> = FxHashMap::default();
        let mut guarded: FxHashSet<BodyId> = FxHashSet::default();
        for index in order {
            let finding = &findings[index];
            let Some(fix) = finding.fix.as_ref().filter(|_| !finding.is_fixed_on_request) else { continue };
            let classes = classes_of(&fix.rewrite);
            let losing = lost_virtuals(&fix.rewrite);
            let can_share = |class: ClassId| {
                let stays = |(id, method): (MethodId, &Method)| {
                    method.is_virtual && !lost.contains(&id) && !losing.contains(&id)
                };
                !class.language(db).rules().has_virtual_keyword || class.methods(db).any(stays)
            };
            let is_unclaimed =
                |class: &ClassId| claims.get(class).is_none_or(|&rule| rule == finding.rule.name && can_share(*class));
            // Two guards in one body could each declare a variable of the same name.
            let body = guarded_body(&fix.rewrite);
            if !classes.iter().all(is_unclaimed) || body.is_some_and(|body| guarded.contains(&body)) {
                continue;
            }
            let Some(patch) = fix.patch(db, finding.location.file) else { continue };
            if patch.safety > allowed {
                round.withheld += 1;
            } else if patch.edits.iter().all(|edit| may_edit(edit.location.file) && is_free(&taken, edit)) {
                claims.extend(classes.into_iter().map(|class| (class, finding.rule.name)));
                lost.extend(losing);
                guarded.extend(body);
                round.fixed.push((index, patch.edits.iter().map(|edit| edit.location.file).collect()));
                for edit in patch.edits {
                    let edits = taken.entry(edit.location.file).or_default();
                    edits.entry(edit.location.span).and_modify(|other| other.text += &edit.text).or_insert(edit);
                }
            }
        }
        round.edits = taken.into_iter().map(|(file, edits)| (file, edits.into_values().collect())).collect();
        round.edits.sort_by_key(|(file, _)| file.path(db));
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

fn is_free(taken: &FxHashMap<File, BTreeMap<Span, Edit>>, edit: &Edit) -> bool {
    let span = edit.location.span;
    let nearest =
        taken.get(&edit.location.file).and_then(|edits| edits.range(..=Span::new(span.end, u32::MAX)).next_back());
    nearest.is_none_or(|(other, _)| !other.overlaps(span))
}
