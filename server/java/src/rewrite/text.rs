//! The lines around an edit, and the imports that it leaves unused.

use devirt_model::{Db, Edit, File, Location, Span, identifiers};
use rustc_hash::FxHashSet;

use crate::outline::outline;
use crate::read::syntax;
use crate::syntax::tokens::whole_words;

pub fn line_start(text: &str, offset: usize) -> usize {
    text[..offset].rfind(['\n', '\r']).map_or(0, |at| at + 1)
}

/// Past the line's terminator.
pub fn line_end(text: &str, offset: usize) -> usize {
    let end = text[offset..].find(['\n', '\r']).map_or(text.len(), |length| offset + length + 1);
    end + usize::from(text[..end].ends_with('\r') && text[end..].starts_with('\n'))
}

/// A span with its whole lines if nothing else but a trailing comment is on them, or else with the blanks after it.
pub fn with_its_lines(text: &str, span: Span) -> Span {
    let (start, end) = (span.start as usize, span.end as usize);
    let (first, last) = (line_start(text, start), line_end(text, end));
    let after = text[end..last].trim();
    if text[first..start].trim().is_empty() && (after.is_empty() || after.starts_with("//")) {
        (first..last).into()
    } else if after.is_empty() {
        (text[..start].trim_end_matches([' ', '\t']).len()..end).into()
    } else {
        (start..text.len() - text[end..].trim_start_matches([' ', '\t']).len()).into()
    }
}

pub fn deletion(file: File, span: Span) -> Edit {
    Edit { location: Location { file, span }, text: String::new() }
}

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
    let gone = Vec::from_iter(gone.map(|(_, &span)| deletion(file, with_its_lines(text, span))));
    edits.splice(0..0, gone);
    joined(edits)
}

/// Joins the deletions that touch or contain each other. The edits are those of one file, in order.
pub fn joined(mut edits: Vec<Edit>) -> Vec<Edit> {
    edits.dedup_by(|later, earlier| {
        let is_joined = later.location.span.start <= earlier.location.span.end && later.text.is_empty();
        if is_joined {
            earlier.location.span.end = earlier.location.span.end.max(later.location.span.end);
        }
        is_joined
    });
    edits
}
