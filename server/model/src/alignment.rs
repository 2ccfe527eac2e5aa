//! Keeps a list that goes on below its first item aligned, when an edit moves that item.
//!
//! ```text
//! virtual void move(int x,          void move(int x,
//!                   int y);                   int y);
//! ```

use crate::{Db, Edit, Location, Span, is_identifier_char, line_end, line_start};

/// The edits, in the order of the text, with those of the lines that are aligned with something after them.
pub fn with_aligned_lines(db: &dyn Db, mut edits: Vec<Edit>) -> Vec<Edit> {
    edits.sort_by_key(|edit| edit.location.sort_key(db));
    let line_of =
        |edit: &Edit| (edit.location.file, line_start(edit.location.file.text(db), edit.location.span.range().start));
    let mut shifts = Vec::new();
    for on_line in edits.chunk_by(|one, other| line_of(one) == line_of(other)) {
        let file = on_line[0].location.file;
        let changes = Vec::from_iter(on_line.iter().map(|edit| (edit.location.span, edit.text.as_str())));
        for (span, text) in shifted_lines(file.text(db), &changes) {
            shifts.push(Edit { location: Location { file, span }, text });
        }
    }
    let meets = |one: &Edit, other: &Edit| {
        one.location.file == other.location.file && one.location.span.overlaps(other.location.span)
    };
    shifts.retain(|shift| !edits.iter().any(|edit| meets(edit, shift)));
    edits.append(&mut shifts);
    edits.sort_by_key(|edit| edit.location.sort_key(db));
    edits
}

/// `changes` all start on one line.
fn shifted_lines(text: &str, changes: &[(Span, &str)]) -> Vec<(Span, String)> {
    let start = line_start(text, changes[0].0.start as usize);
    let mut end = line_end(text, start);
    let first = &text[start..end];
    let tabs = &first[..first.len() - first.trim_start_matches('\t').len()];
    let blanks_at = |start: usize| {
        let rest = text[start..].strip_prefix(tabs)?;
        Some(rest.len() - rest.trim_start_matches(' ').len())
    };
    let Some(column) = blanks_at(end) else { return Vec::new() };
    let Some((anchor, _)) = first[tabs.len()..].char_indices().nth(column) else { return Vec::new() };
    let anchor = start + tabs.len() + anchor;
    let (before, after) = (&text[start..anchor], &text[anchor..end]);
    let starts_item =
        before.ends_with([' ', '(', '<']) && after.starts_with(|each| is_identifier_char(each) || ":@[".contains(each));
    let moving = || changes.iter().filter(|(span, _)| span.end as usize <= anchor);
    let added: usize = moving().map(|(_, new)| new.chars().count()).sum();
    let removed: usize = moving().map(|(span, _)| text[span.range()].chars().count()).sum();
    if !starts_item
        || added == removed
        || changes.iter().any(|(span, new)| span.end as usize >= end || new.contains('\n'))
    {
        return Vec::new();
    }
    let (mut shifts, mut above) = (Vec::new(), first);
    while blanks_at(end).is_some_and(|blanks| blanks >= column) {
        let (at, line) = (end + tabs.len(), &text[end..line_end(text, end)]);
        if !continues(above, line) {
            break;
        }
        shifts.push((Span::from(at..at + removed.saturating_sub(added)), " ".repeat(added.saturating_sub(removed))));
        (above, end) = (line, end + line.len());
    }
    shifts
}

fn continues(above: &str, line: &str) -> bool {
    let code = above.split("//").next().unwrap_or(above).trim_end();
    let code =
        code.strip_suffix("*/").and_then(|rest| rest.rsplit_once("/*")).map_or(code, |(code, _)| code.trim_end());
    code.ends_with([',', '=']) || line.trim_start().starts_with(',')
}

#[cfg(test)]
mod tests {
    use super::*;

    fn replaced(text: &str, old: &str, new: &str) -> String {
        let at = text.find(old).unwrap();
        let mut result = text.to_owned();
        for (span, blanks) in shifted_lines(text, &[((at..at + old.len()).into(), new)]).into_iter().rev() {
            result.replace_range(span.range(), &blanks);
        }
        result.replacen(old, new, 1)
    }

    #[test]
    fn aligned_items_move_along() {
        let old = "\tvirtual f(int x,  // Left.\r\n\t          int y,\r\n\t          int z);\r\n\t          g();";
        let new = "\tf(int x,  // Left.\r\n\t  int y,\r\n\t  int z);\r\n\t          g();";
        assert_eq!(replaced(old, "virtual ", ""), new);
        assert_eq!(replaced("class A : B\n        , C {", "A", "A final"), "class A final : B\n              , C {");
    }

    #[test]
    fn indented_lines_stay() {
        for text in ["  virtual void f(int x,\n      int y);", "  virtual void f() {\n          g();\n}"] {
            assert_eq!(replaced(text, "virtual ", ""), text.replace("virtual ", ""));
        }
    }
}
