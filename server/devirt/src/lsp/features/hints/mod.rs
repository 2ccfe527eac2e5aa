//! The inlay hint after a virtual call: `runs Circle`, `runs Circle or Square`, `7 targets`.

mod choice;
mod label;

use std::hash::BuildHasher;

use devirt_analysis::Site;
use rustc_hash::FxBuildHasher;
use serde::Serialize;
use tower_lsp::lsp_types::{Command, Location, Position, Url};

pub use self::choice::kind_of;
use self::label::{Brevity, Labeller, Link, Part};
use super::related::{self, Relation};
use crate::lsp::snapshot::Snapshot;

/// VS Code cuts the hints of a line after so many characters between them.
const MAX_LINE_WIDTH: usize = 43;

pub struct Hints {
    uri: Option<Url>,
    hints: Vec<Hint>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fingerprint(u64);

struct Hint {
    position: Position,
    parts: Vec<Part>,
    legend: Option<&'static str>,
}

impl Hints {
    /// The sites are of one file.
    pub fn of(snapshot: &Snapshot, sites: &[Site]) -> Self {
        let places = snapshot.places();
        let chosen = choice::chosen(snapshot, sites).into_iter();
        let mut placed = Vec::from_iter(chosen.map(|site| (places.position(site.location.file, site.end), site)));
        placed.sort_by_key(|(position, _)| *position);
        // A macro may make the same call twice.
        placed.dedup_by(|(here, one), (there, other)| {
            here == there && one.name == other.name && one.answer == other.answer
        });
        let mut labeller = Labeller::new(snapshot);
        let lines = placed.chunk_by(|(one, _), (other, _)| one.line == other.line);
        let hints = lines.flat_map(|line| fitted(&mut labeller, line)).collect();
        Self { uri: sites.first().and_then(|site| places.uri(site.location.file)), hints }
    }

    pub fn fingerprint(&self) -> Fingerprint {
        let pair = |position: Position| (position.line, position.character);
        let parts = self.hints.iter().flat_map(|hint| hint.parts.iter().map(|part| (pair(hint.position), part)));
        Fingerprint(parts.fold(0, |hash, (position, Part { text, link })| {
            let link = link.as_ref().map(|link| match link {
                Link::Body(location) => (Some(&location.uri), pair(location.range.start)),
                Link::Targets(call) => (None, pair(*call)),
            });
            FxBuildHasher.hash_one((hash, position, text, link))
        }))
    }

    /// The protocol's `InlayHint[]`. Its own types would copy each URI, and then build a tree of values.
    pub fn to_json(&self) -> String {
        #[derive(Serialize)]
        #[serde(rename_all = "camelCase")]
        struct HintRecord<'a> {
            position: Position,
            label: Vec<PartRecord<'a>>,
            #[serde(skip_serializing_if = "Option::is_none")]
            tooltip: Option<&'a str>,
            padding_left: bool,
        }
        #[derive(Serialize)]
        struct PartRecord<'a> {
            value: &'a str,
            #[serde(skip_serializing_if = "Option::is_none")]
            location: Option<&'a Location>,
            #[serde(skip_serializing_if = "Option::is_none")]
            command: Option<Command>,
        }
        let mut records = Vec::with_capacity(self.hints.len());
        for Hint { position, parts, legend } in &self.hints {
            let label = parts.iter().map(|Part { text, link }| match link {
                Some(Link::Body(location)) => PartRecord { value: text, location: Some(location), command: None },
                Some(Link::Targets(call)) => {
                    let list = |uri| related::command("List the targets".into(), uri, *call, Relation::Implementations);
                    PartRecord { value: text, location: None, command: self.uri.as_ref().map(list) }
                }
                None => PartRecord { value: text, location: None, command: None },
            });
            records.push(HintRecord {
                position: *position,
                label: label.collect(),
                tooltip: *legend,
                padding_left: true,
            });
        }
        serde_json::to_string(&records).expect("a hint is plain data")
    }
}

/// The hints of one line. The widest is shortened until all fit, and those that still find no room are left out.
fn fitted(labeller: &mut Labeller<'_>, line: &[(Position, &Site)]) -> Vec<Hint> {
    const MAX_HINTS: usize = 5;
    let line = &line[..line.len().min(MAX_HINTS)];
    let mut labels = Vec::from_iter(line.iter().map(|(_, site)| (labeller.label(site, Brevity::Full), Brevity::Full)));
    while labels.iter().map(|(parts, _)| width(parts)).sum::<usize>() > MAX_LINE_WIDTH {
        let shortenable = (0..labels.len()).filter_map(|index| Some((index, labels[index].1.next()?)));
        match shortenable.max_by_key(|&(index, _)| width(&labels[index].0)) {
            Some((index, brevity)) => labels[index] = (labeller.label(line[index].1, brevity), brevity),
            None if labels.len() > 1 => _ = labels.pop(),
            None => break,
        }
    }
    let hint = |(&(position, site), (parts, _))| Hint { position, parts, legend: label::legend(site) };
    line.iter().zip(labels).map(hint).collect()
}

fn width(parts: &[Part]) -> usize {
    parts.iter().map(|part| part.text.encode_utf16().count()).sum()
}
