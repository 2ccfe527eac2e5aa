//! How evidence is put to the user: in a hint, in an explanation and in warnings.

use devirt_model::{Db, File};

use super::placing::placed;
use super::{Compiled, Evidence, Observed, ObservedTarget, Outcome, Spread, surprises};
use crate::wording::listed;
use crate::{Line, Section, Site, Verdict};

const MAX_TARGETS: usize = 8;
const MAX_NAMED: usize = 5;

impl Observed {
    /// `Circle 60% | Square 40%`
    pub fn summary(&self) -> String {
        Vec::from_iter(self.leading().map(|target| self.share(target))).join(" | ")
    }

    /// The targets that a hint names: one that was not foreseen, then the most frequent.
    pub fn leading(&self) -> impl Iterator<Item = &ObservedTarget> {
        let count = if self.spread == Spread::Dominated { 1 } else { 3 };
        self.unexpected().into_iter().chain(self.targets.iter().filter(|target| !target.is_unexpected).take(count))
    }

    /// `Circle 97%`
    pub fn share(&self, target: &ObservedTarget) -> String {
        format!("{}{} {}%", if target.is_unexpected { "⚠ " } else { "" }, target.label, self.percent(target))
    }
}

impl Site {
    /// What became of the call, in a word or two for the end of its hint.
    pub fn evidence_tag(&self) -> Option<&'static str> {
        let of_profile = self.observed.as_ref().and_then(|observed| match (observed.is_inlined, observed.spread) {
            _ if observed.unexpected().is_some() => Some("unforeseen"),
            (Some(true), _) => Some("inlined"),
            (_, Spread::Megamorphic) => Some("megamorphic"),
            (Some(false), _) => Some("not inlined"),
            (None, _) => None,
        });
        of_profile.or(self.compiled.as_ref().map(|compiled| match compiled.outcome {
            Outcome::Direct if compiled.is_inlined => "inlined",
            Outcome::Direct => "made direct",
            Outcome::Guarded => "guarded",
            Outcome::Folded => "folded",
            Outcome::LeftVirtual => "left virtual",
        }))
    }
}

pub(crate) fn section(db: &dyn Db, site: &Site) -> Section {
    let of_profile = site.observed.iter().flat_map(|observed| profile_lines(db, observed));
    let of_remarks = site.compiled.iter().flat_map(|compiled| remark_lines(site, compiled));
    Section { heading: "Evidence", lines: of_profile.chain(of_remarks).collect() }
}

fn profile_lines(db: &dyn Db, observed: &Observed) -> Vec<Line> {
    let when = if observed.is_inlined.is_some() { " before HotSpot compiled it" } else { "" };
    let mut lines = vec![Line::new(format!("the profile has {}{when}", grouped(observed.calls, "call")))];
    for target in observed.targets.iter().take(MAX_TARGETS) {
        let remark = if target.is_unexpected { ", which the analysis did not foresee" } else { "" };
        let location = target.receiver.and_then(|(_, body)| body.declaration(db)).map(|each| each.name);
        lines.push(Line {
            depth: 1,
            ..Line::at(format!("{}% to `{}`{remark}", observed.percent(target), target.label), location)
        });
    }
    let others = observed.calls - observed.targets.iter().take(MAX_TARGETS).map(|target| target.calls).sum::<u64>();
    if others > 0 {
        lines.push(Line { depth: 1, ..Line::new(format!("{} to others", grouped(others, "call"))) });
    }
    lines.extend(observed.is_inlined.map(|is_inlined| match observed.refusal {
        _ if is_inlined => Line::new("HotSpot inlined it"),
        Some(reason) => Line::new(format!("HotSpot did not inline it: `{reason}`")),
        None => Line::new("HotSpot did not inline it"),
    }));
    lines
}

fn remark_lines(site: &Site, compiled: &Compiled) -> Vec<Line> {
    let targets = listed(compiled.targets.iter().map(|name| format!("`{name}`")));
    let to = if targets.is_empty() { targets } else { format!(" to {targets}") };
    let inlined = if compiled.is_inlined { ", and inlined that" } else { "" };
    let text = match compiled.outcome {
        Outcome::Direct if site.answer.verdict > Verdict::Monomorphic => {
            format!("where it knew the object, the compiler made a direct call{to}{inlined}")
        }
        Outcome::Direct => format!("the compiler made a direct call{to}{inlined}"),
        Outcome::Guarded => format!("the compiler made a direct call{to} behind a guard{inlined}"),
        Outcome::Folded => "the compiler replaced it by the constants that its targets return".to_owned(),
        Outcome::LeftVirtual => "it has one target, but the compiler's remarks show no direct call".to_owned(),
    };
    std::iter::once(text).chain(compiled.remedy.clone()).map(Line::new).collect()
}

pub(super) fn warnings(db: &dyn Db, evidence: Evidence) -> Vec<String> {
    let mut seen = rustc_hash::FxHashSet::default();
    let distinct = surprises::all(db, evidence).into_iter().filter(|(_, target)| seen.insert(target.name.clone()));
    let mut warnings = Vec::from_iter(distinct.map(|(call, target)| {
        let location = call.location(db);
        format!(
            "{}:{}: the profile saw `{}`, which is not among the call's targets; that claim and the advice that rests on it are withdrawn",
            location.file.path(db),
            location.line(db),
            target.name,
        )
    }));
    let files = evidence.files(db);
    let is_stale = |file: &&File| placed(db, evidence, **file).stale_count > 0;
    warnings.extend(some_of(files.iter().filter(is_stale).map(|file| file.path(db).to_owned())).map(|files| {
        format!("evidence that may no longer match the source is dropped in {files}; the source is newer or differs, so record it again")
    }));
    let ambiguous = files.iter().flat_map(|&file| {
        placed(db, evidence, file).ambiguous_lines.iter().map(move |line| format!("{}:{line}", file.path(db)))
    });
    let is_of_jit =
        |&file: &File| file.language(db).rules().has_jit && !placed(db, evidence, file).ambiguous_lines.is_empty();
    warnings.extend(some_of(ambiguous).map(|places| {
        let remedy = if files.iter().any(is_of_jit) { "" } else { "record with --dump-instr=yes, or " };
        format!("evidence is dropped where calls of one name share a line, at {places}; {remedy}give each a statement and a line")
    }));
    warnings
}

fn some_of(names: impl Iterator<Item = String>) -> Option<String> {
    let mut names = Vec::from_iter(names);
    if names.len() > MAX_NAMED {
        let more = names.split_off(MAX_NAMED).len();
        names.push(format!("{more} more"));
    }
    (!names.is_empty()).then(|| listed(names))
}

/// `1 call`, `1,234,567 calls`.
pub fn grouped(count: u64, noun: &str) -> String {
    fn digits(number: u64) -> String {
        if number < 1000 { number.to_string() } else { format!("{},{:03}", digits(number / 1000), number % 1000) }
    }
    format!("{} {noun}{}", digits(count), if count == 1 { "" } else { "s" })
}
