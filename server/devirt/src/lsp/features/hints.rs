//! The inlay hint after each virtual call: `→ Circle`, `→ Circle | Square`, `→ 7 targets`.

use std::hash::BuildHasher;

use devirt_analysis::{Site, Verdict, counted, short_name};
use devirt_model::{Db, MethodId};
use devirt_project::HintKind;
use rustc_hash::{FxBuildHasher, FxHashMap};
use tower_lsp::lsp_types::{InlayHint, InlayHintLabelPart, InlayHintTooltip, Location, Position};

use crate::lsp::snapshot::Snapshot;

const MAX_NAMED_TARGETS: usize = 3;
/// VS Code cuts the hints of a line at 43 characters.
const MAX_NAMES_WIDTH: usize = 36;

pub struct Hints(Vec<Hint>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fingerprint(u64);

#[derive(PartialEq)]
struct Hint {
    position: Position,
    parts: Vec<Part>,
    legend: Option<&'static str>,
}

#[derive(Clone, PartialEq)]
struct Part {
    text: String,
    link: Option<Location>,
}

impl Hints {
    pub fn of(snapshot: &Snapshot, sites: &[Site]) -> Self {
        let mut labeller = Labeller { snapshot, targets: FxHashMap::default() };
        let shown = sites.iter().filter(|site| snapshot.settings.shows_hint(kind_of(&snapshot.database, site)));
        let mut hints = Vec::from_iter(shown.map(|site| labeller.hint(site)));
        hints.sort_by_key(|hint| hint.position);
        // A macro may make the same call twice.
        hints.dedup();
        Self(hints)
    }

    pub fn fingerprint(&self) -> Fingerprint {
        let pair = |position: Position| (position.line, position.character);
        let parts = self.0.iter().flat_map(|hint| hint.parts.iter().map(|part| (pair(hint.position), part)));
        Fingerprint(parts.fold(0, |hash, (position, Part { text, link })| {
            FxBuildHasher.hash_one((
                hash,
                position,
                text,
                link.as_ref().map(|link| (&link.uri, pair(link.range.start))),
            ))
        }))
    }

    pub fn into_protocol(self) -> Vec<InlayHint> {
        let part = |Part { text, link }| InlayHintLabelPart { value: text, location: link, ..Default::default() };
        let convert = |Hint { position, parts, legend }| InlayHint {
            position,
            label: Vec::from_iter(parts.into_iter().map(part)).into(),
            tooltip: legend.map(|legend: &str| InlayHintTooltip::String(legend.to_owned())),
            padding_left: Some(true),
            padding_right: None,
            kind: None,
            text_edits: None,
            data: None,
        };
        self.0.into_iter().map(convert).collect()
    }
}

pub fn kind_of(db: &dyn Db, site: &Site) -> HintKind {
    let is_on_library = site.receiver.is_some_and(|class| class.is_library(db));
    match site.answer.verdict {
        Verdict::Direct if site.answer.targets.iter().all(|target| target.class.is_library(db)) => {
            HintKind::LibraryFinal
        }
        Verdict::Direct => HintKind::Direct,
        Verdict::Monomorphic => HintKind::Monomorphic,
        Verdict::Polymorphic => HintKind::Polymorphic,
        Verdict::Megamorphic => HintKind::Megamorphic,
        Verdict::Open if is_on_library && site.observed.is_none() => HintKind::LibraryOpen,
        Verdict::Open => HintKind::Open,
        Verdict::Unknown => HintKind::Unknown,
    }
}

struct Labeller<'a> {
    snapshot: &'a Snapshot,
    targets: FxHashMap<MethodId, Part>,
}

impl Labeller<'_> {
    fn hint(&mut self, site: &Site) -> Hint {
        let (db, answer) = (self.snapshot.database.as_db(), &site.answer);
        // A call that a macro wrote is not there to be read.
        let mut parts = vec![plain(if site.is_expanded { format!("{} → ", site.name) } else { "→ ".to_owned() })];
        let is_open = answer.verdict == Verdict::Open;
        if let Some(observed) = &site.observed {
            let shares = observed.leading().map(|target| Part {
                text: observed.share(target),
                link: target.receiver.and_then(|(_, body)| self.target(body).link),
            });
            parts.extend(shares.flat_map(|share| [plain(" | "), share]).skip(1));
        } else if let Some(names) = self.names(site) {
            parts.extend(names.into_iter().flat_map(|name| [plain(" | "), name]).skip(1));
            parts.extend(is_open.then(|| plain(" | …")));
        } else {
            let text = match site.count_outside_tests(db) {
                0 if answer.target_count == 0 => answer.verdict.name().to_owned(),
                count if is_open => format!("{count}+ targets"),
                count => counted(count as usize, "target"),
            };
            parts.push(Part { text, link: site.method.and_then(|method| self.target(method).link) });
        }
        let (mark, legend) = match answer.verdict {
            _ if site.observed.is_some() => (None, Some("The shares of the calls in the profile.")),
            Verdict::Direct => (Some(" (direct)"), Some("The language guarantees the target.")),
            Verdict::Open => (None, Some("The targets cannot all be listed. Hover over the method's name for why.")),
            Verdict::Unknown => (None, Some("The receiver or the overload was not resolved.")),
            _ if answer.is_closed => (None, None),
            _ => (Some("?"), Some("A bet: code outside the project could add a target.")),
        };
        parts.extend(mark.map(plain));
        parts.extend(site.tests_text(db).filter(|_| site.observed.is_none()).map(plain));
        parts.extend(site.evidence_tag().map(|tag| plain(format!(", {tag}"))));
        Hint { position: self.snapshot.places().position(site.location.file, site.end), parts, legend }
    }

    /// `None` where a count says it better.
    fn names(&mut self, site: &Site) -> Option<Vec<Part>> {
        let db = self.snapshot.database.as_db();
        let targets = site.targets_outside_tests(db);
        let count = targets.len();
        if !(1..=MAX_NAMED_TARGETS).contains(&count) || count != site.count_outside_tests(db) as usize {
            return None;
        }
        let names = Vec::from_iter(targets.iter().map(|&target| self.target(target)));
        let width: usize = names.iter().map(|name| name.text.chars().count() + " | ".len()).sum();
        (count == 1 || width <= MAX_NAMES_WIDTH).then_some(names)
    }

    fn target(&mut self, method: MethodId) -> Part {
        let (db, places) = (&self.snapshot.database, self.snapshot.places());
        let part = || Part {
            text: short_name(db, method.class),
            link: method.declaration(db).and_then(|declaration| places.location(declaration.name)),
        };
        self.targets.entry(method).or_insert_with(part).clone()
    }
}

fn plain(text: impl Into<String>) -> Part {
    Part { text: text.into(), link: None }
}
