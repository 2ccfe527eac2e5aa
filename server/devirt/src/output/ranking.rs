//! The calls that cost the most, for `devirt hot` and the report.

use devirt_analysis::{HotCall, Remedy, RemedyKind, counted, percent};
use devirt_evidence::{JFR_RECIPE, PERF_RECIPE};
use devirt_model::{Db, Language};
use serde::Serialize;

use super::Selection;
use super::records::SiteRecord;

/// Below this share of the run, no rewrite of calls is worth the trouble.
const NOTABLE_SHARE: f64 = 0.03;

pub struct Ranking {
    /// The costliest first.
    pub calls: Vec<HotCall>,
    pub is_measured: bool,
    /// What all the project's virtual calls cost, whichever files were asked about.
    dispatch_share: Option<f64>,
    languages: Vec<Language>,
}

impl Ranking {
    pub fn of(selection: &Selection) -> Self {
        let (db, analysis) = (selection.db(), selection.workspace.analysis());
        let by_file = selection.map("Ranking", |analysis, file| analysis.hot_calls(file));
        let mut calls = Vec::from_iter(by_file.into_iter().flatten());
        HotCall::sort(db, &mut calls);
        let is_used = |language: &Language| selection.files.iter().any(|file| file.language(db) == *language);
        let languages = [Language::Cpp, Language::Java].into_iter().filter(is_used).collect();
        Self { calls, is_measured: analysis.has_costs(), dispatch_share: analysis.dispatch_share(), languages }
    }

    /// What all dispatch costs, or that the order is an estimate.
    pub fn summary(&self) -> String {
        match self.dispatch_share {
            Some(share) if share < NOTABLE_SHARE => {
                format!("Dispatch is not the problem: all virtual calls together cost {} of the run.", percent(share))
            }
            Some(share) => format!(
                "All virtual calls together cost {} of the run, with the targets that are short enough to inline.",
                percent(share)
            ),
            None if self.calls.is_empty() => {
                "No virtual call is seen to run in a loop. This is an estimate.".to_owned()
            }
            None => format!(
                "This is an estimate, from the loops around {} and the sizes of the targets.",
                counted(self.calls.len(), "call")
            ),
        }
    }

    /// How to record a profile, for each language, unless one has measured the calls.
    pub fn recipes(&self) -> Vec<String> {
        let recipe = |language: &Language| match language {
            Language::Cpp => format!("To measure C++, {PERF_RECIPE}."),
            Language::Java => format!("To measure Java, {JFR_RECIPE}."),
        };
        self.languages.iter().filter(|_| !self.is_measured).map(recipe).collect()
    }
}

#[derive(Serialize)]
pub struct HotRecord<'a> {
    #[serde(flatten)]
    site: SiteRecord<'a>,
    share: Option<f64>,
    loops: Option<u32>,
    target_shares: Vec<TargetShareRecord>,
    cause: &'a str,
    remedy: Option<&'a str>,
    remedy_kind: RemedyKind,
    notes: &'a [String],
    sketch: Option<&'a str>,
}

#[derive(Serialize)]
struct TargetShareRecord {
    name: String,
    share: f64,
}

impl<'a> HotRecord<'a> {
    pub fn of(db: &'a dyn Db, hot: &'a HotCall, remedy: &'a Remedy) -> Self {
        let rounded = |share: f64| (share * 1e6).round() / 1e6;
        let shares = hot
            .targets(db)
            .into_iter()
            .filter_map(|it| Some(TargetShareRecord { name: it.name, share: rounded(it.share?) }));
        Self {
            site: SiteRecord::of(db, &hot.site),
            share: hot.share.map(rounded),
            loops: hot.loops,
            target_shares: shares.collect(),
            cause: &remedy.cause,
            remedy: (remedy.kind != RemedyKind::None).then_some(&remedy.text),
            remedy_kind: remedy.kind,
            notes: &remedy.notes,
            sketch: remedy.sketch.as_deref(),
        }
    }
}
