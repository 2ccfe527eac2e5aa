//! Sites and findings as plain data: the objects of `--format jsonl`.

use devirt_analysis::{Compiled, Instruction, Level, Observed, Proof, Site, Spread, Verdict, grouped, is_in_test};
use devirt_model::{Db, Location, MethodId, Safety, Span};
use serde::Serialize;

use super::Reported;

/// A longer list of targets is cut. Only a megamorphic or an open call has one.
const MAX_TARGETS: usize = 32;

/// The path is relative to the project. Lines and columns count from 1, the columns in characters.
#[derive(Serialize)]
pub struct LocationRecord<'db> {
    pub path: &'db str,
    pub line: u32,
    pub column: u32,
}

impl<'db> LocationRecord<'db> {
    pub fn of(db: &'db dyn Db, location: Location) -> Self {
        Self { path: location.file.path(db), line: location.line(db), column: location.column(db) }
    }

    /// Just past the location.
    pub fn after(db: &'db dyn Db, location: Location) -> Self {
        Self::of(db, Location { span: Span::empty(location.span.end), ..location })
    }
}

#[derive(Serialize)]
pub struct SiteRecord<'db> {
    #[serde(flatten)]
    place: LocationRecord<'db>,
    name: &'db str,
    method: Option<MethodRecord<'db>>,
    verdict: Verdict,
    proof: Proof,
    closed: bool,
    target_count: u32,
    test_count: u32,
    class_count: usize,
    targets: Vec<MethodRecord<'db>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason_code: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    instruction: Option<Instruction>,
    #[serde(skip_serializing_if = "Option::is_none")]
    observed: Option<ObservedRecord>,
    #[serde(skip_serializing_if = "Option::is_none")]
    compiler: Option<Compiled>,
}

impl<'db> SiteRecord<'db> {
    pub fn of(db: &'db dyn Db, site: &Site) -> Self {
        let answer = &site.answer;
        let target = |(index, &method): (usize, &MethodId)| {
            let mut record = MethodRecord::of(db, method);
            record.test |= index >= answer.targets_outside_tests().len();
            record
        };
        Self {
            place: LocationRecord::of(db, site.location),
            name: site.name.as_str(),
            method: site.method.map(|method| MethodRecord::of(db, method)),
            verdict: answer.verdict,
            proof: answer.proof,
            closed: answer.is_closed,
            target_count: answer.target_count,
            test_count: site.answer.test_count,
            class_count: answer.class_count(),
            targets: answer.targets.iter().take(MAX_TARGETS).enumerate().map(target).collect(),
            reason: answer.reason.map(|reason| reason.text_with_place(db)),
            reason_code: answer.reason.map(|reason| reason.code()),
            instruction: site.instruction,
            observed: site.observed.as_deref().map(ObservedRecord::of),
            compiler: site.compiled.as_deref().cloned(),
        }
    }
}

#[derive(Serialize)]
struct ObservedRecord {
    calls: u64,
    targets: Vec<ObservedTargetRecord>,
    spread: Spread,
    #[serde(skip_serializing_if = "Option::is_none")]
    inlined: Option<bool>,
}

#[derive(Serialize)]
struct ObservedTargetRecord {
    name: String,
    class: &'static str,
    calls: u64,
    unexpected: bool,
}

impl ObservedRecord {
    fn of(observed: &Observed) -> Self {
        let targets = observed.targets.iter().take(MAX_TARGETS).map(|target| ObservedTargetRecord {
            name: target.name.clone(),
            class: target.label.as_str(),
            calls: target.calls,
            unexpected: target.is_unexpected,
        });
        Self {
            calls: observed.calls,
            targets: targets.collect(),
            spread: observed.spread,
            inlined: observed.is_inlined,
        }
    }
}

/// A library's method has no place.
#[derive(Serialize)]
struct MethodRecord<'db> {
    name: String,
    path: Option<&'db str>,
    line: Option<u32>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    test: bool,
}

impl<'db> MethodRecord<'db> {
    fn of(db: &'db dyn Db, method: MethodId) -> Self {
        let location = method.declaration(db).map(|declaration| declaration.name);
        let (path, line) = location.map(|location| (location.file.path(db), location.line(db))).unzip();
        Self { name: method.qualified_name(db), path, line, test: is_in_test(db, method) }
    }
}

#[derive(Serialize)]
pub struct FindingRecord<'a> {
    rule: &'static str,
    level: Level,
    #[serde(flatten)]
    place: LocationRecord<'a>,
    message: &'a str,
    subject: &'a str,
    notes: &'a [String],
    calls: usize,
    lines: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    observed_calls: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    bytes: Option<u64>,
    related: Vec<RelatedRecord<'a>>,
    fix: Option<FixRecord<'a>>,
}

#[derive(Serialize)]
struct FixRecord<'a> {
    title: &'a str,
    safe: bool,
}

#[derive(Serialize)]
struct RelatedRecord<'a> {
    #[serde(flatten)]
    place: LocationRecord<'a>,
    message: &'a str,
}

impl<'a> FindingRecord<'a> {
    pub fn of(db: &'a dyn Db, reported: &'a Reported) -> Self {
        let finding = &reported.finding;
        let related = finding.related.iter();
        Self {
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
            related: related
                .map(|each| RelatedRecord { place: LocationRecord::of(db, each.location), message: &each.message })
                .collect(),
            fix: reported.fix().map(|(title, patch)| FixRecord { title, safe: patch.safety == Safety::Safe }),
        }
    }
}

pub fn write_line(out: &mut dyn std::io::Write, record: &impl Serialize) -> std::io::Result<()> {
    serde_json::to_writer(&mut *out, record)?;
    out.write_all(b"\n")
}

/// What a profile or a compiler saw, to follow the targets.
pub fn evidence_text(site: &Site) -> String {
    let seen = site.observed.iter().map(|seen| format!("; of {} {}", grouped(seen.calls, "call"), seen.summary()));
    seen.chain(site.evidence_tag().map(|tag| format!("; {tag}"))).collect()
}

/// The method's qualified name, or the name as written where the call was not resolved.
pub fn called_name(db: &dyn Db, site: &Site) -> String {
    site.method.map_or_else(|| site.name.to_string(), |method| method.qualified_name(db))
}
