//! What `explain` and the hover say of a call's cost.

use devirt_model::Db;

use super::{RemedyKind, remedy, targets};
use crate::wording::percent;
use crate::{Line, Section, Site, Verdict};

const MAX_TARGETS: usize = 8;

/// It is empty for a call that no profile saw.
pub(crate) fn section(db: &dyn Db, site: &Site) -> Section {
    let mut lines =
        Vec::from_iter(site.share().map(|share| Line::new(format!("it costs {} of the run", percent(share)))));
    if site.cost.is_some() && site.observed.is_none() {
        let of_target = |target: &targets::Target| {
            let text = format!("{} of its targets' time is in `{}`", percent(target.share), target.label);
            let location = target.body.and_then(|body| body.declaration(db)).map(|each| each.name);
            Line { depth: 1, ..Line::at(text, location) }
        };
        lines.extend(targets::of(db, site).iter().take(MAX_TARGETS).map(of_target));
    }
    if (site.cost.is_some() || site.observed.is_some()) && site.answer.verdict != Verdict::Direct {
        let remedy = remedy::at(db, site);
        let lead = if remedy.kind == RemedyKind::None { "do" } else { "to speed it up," };
        lines.extend([remedy.cause].into_iter().chain(remedy.notes).map(Line::new));
        lines.push(Line::new(format!("{lead} {}", remedy.text)));
        lines.extend(remedy.sketch.map(|sketch| Line { depth: 1, ..Line::new(format!("`{sketch}`")) }));
    }
    Section { heading: "Cost", lines }
}
