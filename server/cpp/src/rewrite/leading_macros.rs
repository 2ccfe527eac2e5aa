//! The macros before a declaration, as in `LIB_API virtual bool f();`, of which the parser may have seen nothing.

use devirt_cpp_syntax::{MacroRole, macro_role};
use devirt_model::{Db, Span, is_identifier_char, line_end, line_start};

/// A declaration with the macros that belong to it. `None` where one may as well be a declaration of its own.
pub fn with_leading_macros(db: &dyn Db, text: &str, whole: Span) -> Option<Span> {
    let mut start = whole.start as usize;
    let first_end = line_end(text, start).min(whole.end as usize);
    if text[first_end..whole.end as usize].trim_start().starts_with("virtual")
        && let Some((at, name)) = last_use(text, first_end)
        && at == start
        && macro_role(db, name) > MacroRole::Specifier
    {
        return None;
    }
    while let Some((at, name)) = last_use(text, start) {
        let is_on_its_line = text[at..start].contains(['\r', '\n']);
        match (macro_role(db, name), is_on_its_line) {
            (MacroRole::Specifier, _) | (MacroRole::Nothing | MacroRole::Unknown, false) => start = at,
            (MacroRole::Unknown, true) => return None,
            (MacroRole::Nothing, true) | (MacroRole::Code, _) => break,
        }
    }
    Some(Span::new(start as u32, whole.end))
}

/// The start and the name of a `NAME` or `NAME(...)` that is the last code before `end`.
fn last_use(text: &str, end: usize) -> Option<(usize, &str)> {
    let mut before = text[..end].trim_end();
    let last_line = &before[line_start(before, before.len())..];
    let is_continued = before[..before.len() - last_line.len()].trim_end().ends_with('\\');
    if is_continued
        || last_line.trim_start().starts_with('#')
        || last_line.contains("//") && !last_line.ends_with("\")")
    {
        return None;
    }
    if before.ends_with(')') {
        let mut depth = 0;
        let closes_group = |each| {
            depth += i32::from(each == ')') - i32::from(each == '(');
            depth == 0
        };
        before = before[..before.rfind(closes_group)?].trim_end();
    }
    let start = before.trim_end_matches(is_identifier_char).len();
    let is_code = !before[line_start(before, start)..start].contains("//");
    (start < before.len() && is_code).then(|| (start, &before[start..]))
}
