//! The findings, each tied to its class and its calls, and the rules that made them.

use devirt_analysis::{Context, Level, RULES};
use devirt_model::{ClassId, Db, File, Location, Safety, Span};
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::calls::CallNumbers;
use super::numbering::Numbers;
use super::{Code, code};
use crate::output::Reported;
use crate::output::records::LocationRecord;

#[derive(Serialize)]
pub struct RuleRecord {
    name: &'static str,
    summary: &'static str,
    explanation: &'static str,
    ran: bool,
}

pub fn rules(context: &Context) -> Vec<RuleRecord> {
    let records = RULES.iter().map(|&rule| RuleRecord {
        name: rule.name,
        summary: rule.summary,
        explanation: rule.explanation,
        ran: context.rules.has(rule),
    });
    records.collect()
}

#[derive(Serialize)]
pub struct Advice<'a> {
    rule: &'static str,
    level: Level,
    #[serde(flatten)]
    place: LocationRecord<'a>,
    message: &'a str,
    subject: &'a str,
    notes: &'a [String],
    calls: usize,
    lines: u32,
    observed_calls: Option<u64>,
    bytes: Option<u64>,
    /// Its title, and whether it is safe.
    fix: Option<(&'a str, bool)>,
    /// Less the calls in `gaining`.
    related: Vec<(&'a str, LocationRecord<'a>)>,
    code: Code,
    /// The class that it stands in, and the call that it stands at.
    owner: Option<usize>,
    call: Option<usize>,
    /// The calls that it makes direct, as far as the report covers them.
    gaining: Vec<usize>,
    /// How many methods would go.
    methods: usize,
}

pub fn ranked<'a>(db: &'a dyn Db, all: &'a [Reported], calls: &CallNumbers, numbers: &mut Numbers) -> Vec<Advice<'a>> {
    let mut classes_by_file = FxHashMap::default();
    let advice = |reported: &'a Reported| {
        let finding = &reported.finding;
        let mut gaining = Vec::from_iter(finding.gaining_calls(db).filter_map(|id| calls.by_id.get(&id).copied()));
        gaining.sort_unstable();
        let is_listed =
            |at: Location| calls.by_location.get(&at).is_some_and(|call| gaining.binary_search(call).is_ok());
        let others = finding.related.iter().filter(|each| !is_listed(each.location));
        let Location { file, span } = finding.location;
        let classes = classes_by_file.entry(file).or_insert_with(|| placed_classes(db, file));
        Advice {
            rule: finding.rule.name,
            level: finding.level,
            place: LocationRecord::of(db, finding.location),
            message: &finding.message,
            subject: &finding.subject,
            notes: &finding.notes,
            calls: finding.calls,
            lines: finding.dead_lines,
            observed_calls: finding.observed_calls,
            bytes: finding.bytes,
            fix: reported.fix().map(|(title, patch)| (title, patch.safety == Safety::Safe)),
            related: others.map(|each| (&*each.message, LocationRecord::of(db, each.location))).collect(),
            code: code(db, finding.location),
            owner: innermost_around(classes, span).map(|class| numbers.classes.number(class)),
            call: calls.by_location.get(&finding.location).copied(),
            gaining,
            methods: finding.dead_methods.len(),
        }
    };
    Reported::ranked(db, all).into_iter().map(advice).collect()
}

/// Those of a file, each with all its text.
fn placed_classes(db: &dyn Db, file: File) -> Vec<(ClassId, Span)> {
    let classes = file.semantics(db).classes(db, file).into_iter();
    let placed = classes.filter_map(|class| Some((class, class.declaration(db)?.whole)));
    placed.filter(|(_, whole)| whole.file == file).map(|(class, whole)| (class, whole.span)).collect()
}

fn innermost_around(classes: &[(ClassId, Span)], span: Span) -> Option<ClassId> {
    let around = classes.iter().filter(|(_, whole)| whole.overlaps(span));
    around.max_by_key(|(_, whole)| whole.start).map(|&(class, _)| class)
}
