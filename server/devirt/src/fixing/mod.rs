//! Fixes in rounds, since a fix can bring another finding to light or have to wait for another.

mod revision;

use std::sync::Arc;

use anyhow::{Result, bail};
use devirt_analysis::{FixRound, apply_edits};
use devirt_model::{Db, Edit, File};
use rustc_hash::FxHashMap;

pub use self::revision::Revision;

/// This many means that fixes undo each other.
const MAX_ROUNDS: usize = 2000;

/// A database in which texts can be tried.
pub trait Workbench {
    /// `None` where nothing is left to fix.
    fn next_round(&mut self) -> Option<Round>;

    fn suppose(&mut self, texts: Vec<(File, String)>);
}

pub struct Round {
    /// Each with its present text.
    files: Vec<(File, Arc<str>, Vec<Edit>)>,
    /// Its texts need not be tried.
    pub is_last: bool,
}

impl Round {
    pub fn of(db: &dyn Db, planned: FixRound) -> Option<Self> {
        let with_text = |(file, edits): (File, Vec<Edit>)| (file, file.content(db).text.peek(), edits);
        let files = Vec::from_iter(planned.edits.into_iter().map(with_text));
        if files.is_empty() { None } else { Some(Self { files, is_last: false }) }
    }
}

/// The workbench is left with the texts that it was last given.
pub fn fix_in_rounds(workbench: &mut impl Workbench) -> Result<FxHashMap<File, Revision>> {
    let mut revisions = FxHashMap::default();
    for _ in 0..MAX_ROUNDS {
        let Some(Round { files, is_last }) = workbench.next_round() else { return Ok(revisions) };
        for (file, text, edits) in &files {
            let revision = revisions.entry(*file).or_insert_with(|| Revision::new(text.clone()));
            revision.apply(edits.iter().map(|edit| (edit.location.span, edit.text.as_str())));
        }
        if is_last {
            return Ok(revisions);
        }
        workbench.suppose(files.iter().map(|(file, text, edits)| (*file, apply_edits(text, edits))).collect());
    }
    bail!("the fixes did not come to an end in {MAX_ROUNDS} rounds, which is a bug; no file was changed")
}
