//! The imports that an edit leaves unused.

use devirt_model::{Db, Edit, File, identifiers, with_its_lines};
use rustc_hash::FxHashSet;

use crate::outline::outline;
use crate::positions::syntax;
use crate::syntax::tokens::whole_words;

/// Adds to the edits of one file, which are in order, those that delete the imports which only the replaced text used.
pub fn with_unused_imports(db: &dyn Db, file: File, mut edits: Vec<Edit>) -> Vec<Edit> {
    let (text, spans) = (file.text(db), &syntax(db, file).imports);
    let removed: FxHashSet<&str> =
        edits.iter().flat_map(|edit| identifiers(&text[edit.location.span.range()])).collect();
    let is_kept = |name: &str| {
        let code = spans.last().map_or(0, |last| last.end as usize);
        let is_outside_edits = |at: usize| edits.iter().all(|edit| !edit.location.span.range().contains(&(code + at)));
        whole_words(&text[code..], name).any(is_outside_edits)
            || edits.iter().any(|edit| whole_words(&edit.text, name).next().is_some())
    };
    let imports = outline(db, file).imports.iter().zip(spans);
    let gone = imports
        .filter(|(import, _)| import.name.is_some_and(|name| removed.contains(name.as_str()) && !is_kept(&name)));
    let gone = Vec::from_iter(gone.map(|(_, &span)| Edit::deletion(file, with_its_lines(text, span))));
    edits.splice(0..0, gone);
    Edit::joined(edits)
}
