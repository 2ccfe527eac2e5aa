//! Which calls get a hint.

use devirt_analysis::{Site, Verdict};
use devirt_model::{Db, Language};
use devirt_project::HintKind;

use crate::lsp::snapshot::Snapshot;

pub fn chosen<'a>(snapshot: &Snapshot, sites: &'a [Site]) -> Vec<&'a Site> {
    let (db, settings) = (snapshot.database.as_db(), &snapshot.settings);
    let shows_default = settings.shows_hint(HintKind::Default);
    let is_shown =
        |site: &&Site| settings.shows_hint(kind_of(db, site)) || (shows_default && is_worth_a_hint(db, site));
    sites.iter().filter(is_shown).collect()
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

/// In C++ it is news that a call is virtual at all. In Java nearly every call is.
fn is_worth_a_hint(db: &dyn Db, site: &Site) -> bool {
    if site.is_hot() {
        return true;
    }
    if matches!(kind_of(db, site), HintKind::Unknown | HintKind::LibraryFinal | HintKind::LibraryOpen) {
        return false;
    }
    site.observed.is_some() || site.location.file.language(db) == Language::Cpp || leads_elsewhere(db, site)
}

/// Whether the call can run a body of the project other than the one that its name leads to.
fn leads_elsewhere(db: &dyn Db, site: &Site) -> bool {
    site.answer
        .targets_outside_tests()
        .iter()
        .any(|&target| Some(target) != site.method && !target.class.is_library(db))
}
