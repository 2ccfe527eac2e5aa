//! Comments that speak to devirt, such as `// devirt: allow(final-class)`.
//!
//! One that follows code applies to its own line. One that stands alone applies to the next line of code.

use std::ops::Range;

use devirt_model::{CallId, Db, Edit, File, Location, Span, line_start};
use memchr::memmem;

use crate::Finding;

const MARKER: &str = "devirt:";
pub(crate) const PIN: &str = "max-targets";

pub(crate) struct Comments(Vec<Directive>);

struct Directive {
    /// Counted from 1, like [`Location::line`].
    line: u32,
    /// Of the comment's marker.
    location: Location,
    verb: String,
    arguments: Vec<String>,
}

impl Comments {
    pub(crate) fn of(db: &dyn Db, file: File) -> Self {
        let text = file.content(db).text.peek();
        Self(memmem::find_iter(text.as_bytes(), MARKER).filter_map(|at| directive(db, file, at as u32)).collect())
    }

    /// The arguments of each `devirt: verb(...)` that applies to the line.
    pub(crate) fn arguments(&self, line: u32, verb: &str) -> impl Iterator<Item = &str> {
        let here = self.0.iter().filter(move |directive| directive.line == line && directive.verb == verb);
        here.flat_map(|directive| &directive.arguments).map(String::as_str)
    }

    /// Each directive with the line that it applies to.
    pub(crate) fn places(&self, verb: &str) -> impl Iterator<Item = (u32, Location)> {
        self.0
            .iter()
            .filter(move |directive| directive.verb == verb)
            .map(|directive| (directive.line, directive.location))
    }

    pub(crate) fn has(&self, verb: &str) -> bool {
        self.0.iter().any(|directive| directive.verb == verb)
    }

    pub(crate) fn allows(&self, db: &dyn Db, finding: &Finding) -> bool {
        !self.0.is_empty() && self.arguments(finding.location.line(db), "allow").any(|name| name == finding.rule.name)
    }
}

fn directive(db: &dyn Db, file: File, at: u32) -> Option<Directive> {
    let (text, lines) = (file.text(db), file.lines(db));
    let own = lines.line_of(at);
    let span = lines.span_of(own);
    let before = text[span.start as usize..at as usize].trim_end();
    let code = before.strip_suffix("//").or(before.strip_suffix("/*"))?;
    let (verb, rest) = text[at as usize + MARKER.len()..span.end as usize].split_once('(')?;
    let arguments = rest.split_once(')')?.0.split(',').map(|each| each.trim().to_owned()).collect();
    let is_code = |line: &u32| !is_preamble(text[lines.span_of(*line).range()].trim());
    let line = if code.trim().is_empty() { (own + 1..lines.count()).find(is_code)? } else { own };
    let location = Location { file, span: Span::new(at, at + MARKER.len() as u32) };
    Some(Directive { line: line + 1, location, verb: verb.trim().to_owned(), arguments })
}

/// A comment, or an annotation on a line of its own.
fn is_preamble(line: &str) -> bool {
    let is_annotation = line.starts_with('@') && (line.ends_with(')') || !line.contains(' '));
    line.is_empty() || is_annotation || ["//", "/*", "* ", "*/"].iter().any(|start| line.starts_with(start))
}

/// A fast path spreads a call over several lines. Its pin goes above the one that is still virtual, which is the last.
pub(crate) fn move_pin(db: &dyn Db, call: CallId, edits: &mut Vec<Edit>) -> Option<()> {
    let location = call.location(db);
    let (file, line, text) = (location.file, location.line(db), location.file.text(db));
    let (_, marker) = Comments::of(db, file).places(PIN).find(|(pinned, _)| *pinned == line)?;
    let comment = comment_around(text, marker.span.start as usize)?;
    let covers = |edit: &Edit, offset: usize| edit.location.span.range().contains(&offset);
    let guard = edits.iter_mut().find(|edit| covers(edit, location.span.start as usize))?;
    let written = &text[comment.clone()];
    let mut new = guard.text.clone();
    while let Some(at) = new.find(written) {
        new.replace_range(start_of_space(&new, at)..at + written.len(), "");
    }
    let head_of_call = text[location.span.start as usize..].split([')', '\r', '\n']).next()?;
    let fallback = new.rfind(head_of_call).map(|at| line_start(&new, at)).filter(|&start| start > 0)?;
    let code = new.len() - new[fallback..].trim_start().len();
    let line_break = new[start_of_space(&new, code)..code].to_owned();
    new.insert_str(code, &format!("{written}{line_break}"));
    guard.text = new;
    if !covers(guard, comment.start) {
        let span = Span::new(start_of_space(text, comment.start) as u32, comment.end as u32);
        edits.push(Edit { location: Location { file, span }, text: String::new() });
    }
    Some(())
}

fn comment_around(text: &str, marker: usize) -> Option<Range<usize>> {
    let (before, after) = (text[..marker].trim_end(), &text[marker..]);
    let rest_of_line = after.lines().next()?;
    let length = if before.ends_with("//") { rest_of_line.len() } else { rest_of_line.find("*/")? + 2 };
    Some(before.len() - 2..marker + length)
}

/// Of the blanks before a comment, with the line break if it stands alone.
fn start_of_space(text: &str, comment: usize) -> usize {
    let before = text[..comment].trim_end_matches([' ', '\t']);
    before.strip_suffix("\r\n").or(before.strip_suffix('\n')).unwrap_or(before).len()
}

/// Adds a line above the finding that silences it.
pub(crate) fn silencing_edit(db: &dyn Db, finding: &Finding) -> Edit {
    let file = finding.location.file;
    let span = file.lines(db).span_of(finding.location.line(db) - 1);
    let line = &file.text(db)[span.range()];
    let indent = &line[..line.len() - line.trim_start_matches([' ', '\t']).len()];
    let line_end = if file.text(db).contains("\r\n") { "\r\n" } else { "\n" };
    let text = format!("{indent}// {MARKER} allow({}){line_end}", finding.rule.name);
    Edit { location: Location { file, span: Span::empty(span.start) }, text }
}
