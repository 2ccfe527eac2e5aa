//! When a request for hints is answered, and when the editor is asked to repeat it.
//!
//! Instantiation and flow may read many other files. In a large project they get a few milliseconds. Past that the
//! answer is the hierarchy's, with the [`Sharpenings`] of before the keystroke, and the review asks for a refresh if
//! that turns out to differ.

use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use devirt_analysis::{Depth, Site};
use devirt_model::{Location, Span, Step};
use tower_lsp::lsp_types::Range;

use super::sharpenings::{Carried, Sharpenings};
use super::{Lane, Session};
use crate::lsp::features::hints::{Fingerprint, Hints};
use crate::lsp::snapshot::{Snapshot, attempt};

const PATIENCE: Duration = Duration::from_millis(3);
/// Where a sharp hint would turn coarse for a moment, it is better that the editor shows the old one a little longer.
const PATIENCE_TO_AVOID_FLICKER: Duration = Duration::from_millis(150);
const MAX_SHOWN_RANGES: usize = 8;

/// What the editor was given for one document.
#[derive(Default)]
pub struct Hinted {
    /// Since the document's last edit, after which the editor asks again by itself. No fingerprint matches `None`.
    shown: Vec<(Span, Option<Fingerprint>)>,
    sharpenings: Sharpenings,
    last: Option<FinalHints>,
}

/// An editor asks again at every scroll and change of focus.
struct FinalHints {
    /// Of the review, which counts every change that could touch a hint.
    revision: u64,
    span: Span,
    json: String,
}

pub struct ReviewedRange {
    path: PathBuf,
    range: Location,
    coarse: Vec<Site>,
    sharp: Vec<Site>,
    fingerprint: Fingerprint,
}

impl Hinted {
    pub fn forget_shown(&mut self) {
        self.shown.clear();
    }

    fn note_shown(&mut self, span: Span, fingerprint: Fingerprint) {
        self.shown.retain(|(other, _)| other.start < span.start || span.end < other.end);
        if self.shown.len() == MAX_SHOWN_RANGES {
            self.shown = vec![(Span::new(0, u32::MAX), None)];
        }
        self.shown.push((span, Some(fingerprint)));
    }
}

impl Session {
    /// As JSON.
    pub fn hints(&mut self, path: &Path, range: Range) -> Option<String> {
        let (snapshot, file, revision) = (self.snapshot()?, self.file(path)?, self.review.revision);
        let range = snapshot.places().span(file, range);
        let last = self.documents.get_mut(path).and_then(|open| open.hinted.last.as_ref());
        if let Some(last) = last.filter(|last| last.revision == revision && last.span == range.span) {
            return Some(last.json.clone());
        }
        let _step = Step::begin(&snapshot.database, file, "hinting");
        let in_time = self.can_correct_hints().then(|| self.sites_in_time(&snapshot, path, range)).flatten();
        let (sites, depth) =
            in_time.unwrap_or_else(|| (snapshot.analysis().sites_within(range, Depth::Full), Depth::Full));
        let (hints, is_final) = (Hints::of(&snapshot, &sites), depth == Depth::Full && !self.has_backlog());
        let json = hints.to_json();
        if let Some(open) = self.documents.get_mut(path) {
            open.hinted.note_shown(range.span, hints.fingerprint());
            open.hinted.last = is_final.then(|| FinalHints { revision, span: range.span, json: json.clone() });
        }
        Some(json)
    }

    /// `None` for a file that is not open, whose hints nothing would refresh.
    fn sites_in_time(&mut self, snapshot: &Snapshot, path: &Path, range: Location) -> Option<(Vec<Site>, Depth)> {
        let sharpenings = &mut self.documents.get_mut(path)?.hinted.sharpenings;
        let (started, (sender, receiver)) = (Instant::now(), mpsc::channel());
        // If it comes too late, it has at least done the review's work.
        self.workers.spawn(Lane::Quick, snapshot.clone(), move |snapshot| {
            let _ = attempt(|| snapshot.analysis().sites_within(range, Depth::Full)).map(|sites| sender.send(sites));
        });
        let coarse = snapshot.analysis().sites_within(range, Depth::Declarations);
        let mut provisional = coarse.clone();
        let patience = match sharpenings.carry_over(&snapshot.database, range, &mut provisional) {
            Carried::All => PATIENCE.saturating_sub(started.elapsed()),
            Carried::NotAll => PATIENCE_TO_AVOID_FLICKER,
        };
        let Ok(sharp) = receiver.recv_timeout(patience) else {
            self.review.hints.is_due = true;
            return Some((provisional, Depth::Declarations));
        };
        sharpenings.remember(&snapshot.database, range, &coarse, &sharp);
        Some((sharp, Depth::Full))
    }

    pub(super) fn hint_review(&self) -> impl FnOnce(&Snapshot) -> Vec<ReviewedRange> + use<> {
        let mut shown = Vec::new();
        for (path, open) in self.documents.at_home() {
            let Some(file) = self.file(path) else { continue };
            shown.extend(open.hinted.shown.iter().map(|&(span, _)| (path.clone(), Location { file, span })));
        }
        move |snapshot| {
            let review = |(path, range)| {
                let [coarse, sharp] =
                    [Depth::Declarations, Depth::Full].map(|depth| snapshot.analysis().sites_within(range, depth));
                ReviewedRange { path, range, fingerprint: Hints::of(snapshot, &sharp).fingerprint(), coarse, sharp }
            };
            shown.into_iter().map(review).collect()
        }
    }

    pub(super) fn finish_hint_review(&mut self, reviewed: Vec<ReviewedRange>) {
        let Some(index) = &self.index else { return };
        let mut is_outdated = false;
        for ReviewedRange { path, range, coarse, sharp, fingerprint } in reviewed {
            let Some(hinted) = self.documents.get_mut(&path).map(|open| &mut open.hinted) else { continue };
            hinted.sharpenings.remember(&index.workspace.database, range, &coarse, &sharp);
            let differs = |(span, shown): &mut (Span, _)| *span == range.span && *shown != Some(fingerprint);
            is_outdated |= hinted.shown.extract_if(.., differs).count() > 0;
        }
        if is_outdated {
            self.outbox.refresh_hints();
        }
    }
}
