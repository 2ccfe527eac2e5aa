//! Deletes an override family, with its comments and the imports that only it used.

use devirt_model::{ClassId, Db, Edit, Location, MethodId, Span, name};
use rustc_hash::FxHashSet;

use super::text::{deletion, joined, line_end, line_start, with_its_lines, with_unused_imports};
use crate::hierarchy::overriding::functional_methods;
use crate::hierarchy::subclasses::subclasses;
use crate::outline::class_outline;

pub fn delete_methods(db: &dyn Db, methods: &[MethodId]) -> Option<Vec<Edit>> {
    let mut places = Vec::new();
    for &method in methods {
        // That leaves out lambdas, which would lose their method, and what Lombok or a record implies.
        places.push(method.declaration(db).filter(|declaration| declaration.is_written)?.whole);
        if is_needed_as_function(db, method) {
            return None;
        }
    }
    places.sort_by_key(|place| place.sort_key(db));
    let in_file = |places: &[Location]| {
        let (file, text) = (places[0].file, places[0].file.text(db));
        let mut edits = Vec::from_iter(places.iter().map(|place| deletion(file, with_surroundings(text, place.span))));
        edits.sort_by_key(|edit| edit.location.span);
        with_unused_imports(db, file, joined(edits))
    };
    Some(places.chunk_by(|one, other| one.file == other.file).flat_map(in_file).collect())
}

/// Whether it is the method of an interface that says `@FunctionalInterface`.
fn is_needed_as_function(db: &dyn Db, method: MethodId) -> bool {
    let is_annotated = |class: ClassId| {
        class_outline(db, class)
            .annotations
            .iter()
            .any(|each| each.name.simple_name() == Some(name!("FunctionalInterface")))
    };
    let (mut seen, mut pending) = (FxHashSet::default(), vec![method.class]);
    while let Some(interface) = pending.pop() {
        if class_outline(db, interface).is_interface() {
            if is_annotated(interface) && functional_methods(db, interface).contains(&method) {
                return true;
            }
            pending.extend(subclasses(db, interface).candidates.into_iter().filter(|&each| seen.insert(each)));
        }
    }
    false
}

/// A member's lines, the comments directly above them, and the blank lines that set it apart.
fn with_surroundings(text: &str, member: Span) -> Span {
    let lines = with_its_lines(text, member);
    let (mut start, mut end) = (lines.start as usize, lines.end as usize);
    if start != line_start(text, start) || end != line_start(text, end) {
        return lines;
    }
    while let Some(comment) = comment_above(text, start) {
        start = comment;
    }
    let above = |offset: usize| {
        &text[line_start(text, text[..offset].strip_suffix("\r\n").map_or(offset.saturating_sub(1), str::len))..offset]
    };
    if above(start).trim().is_empty()
        && (text[end..line_end(text, end)].trim().is_empty() || text[end..].trim_start().starts_with('}'))
    {
        start -= above(start).len();
    } else if above(start).trim_end().ends_with('{') && text[end..line_end(text, end)].trim().is_empty() {
        end = line_end(text, end);
    }
    (start..end).into()
}

/// The start of the line where a comment begins that has its lines to itself and ends just above `offset`.
fn comment_above(text: &str, offset: usize) -> Option<usize> {
    let before = text[..offset].strip_suffix("\r\n").or_else(|| text[..offset].strip_suffix(['\n', '\r']))?;
    let last_line = line_start(text, before.len());
    let start = match before.trim_end_matches([' ', '\t']).strip_suffix("*/") {
        Some(inside) => {
            // An opener may also stand inside the comment, in which case the comment is left alone.
            let opener = inside.rfind("/*").filter(|&opener| !inside[opener..].contains("*/"))?;
            let outer = text[..opener].rfind("/*");
            outer.is_none_or(|outer| text[outer..opener].contains("*/")).then_some(opener)?
        }
        None => last_line + before[last_line..].find("//")?,
    };
    Some(line_start(text, start)).filter(|&line| text[line..start].trim().is_empty())
}
