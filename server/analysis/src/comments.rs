//! Comments that speak to devirt, such as `// devirt: allow(final-class)`.
//!
//! One that follows code applies to its own line. One that stands alone applies to the next line of code.

use devirt_model::comment_text::{commented_code, one_line_comment, opener_before, start_of_space};
use devirt_model::{CallId, Db, Edit, File, Location, Span, line_end, line_start};
use memchr::memmem;

use crate::{Analysis, Finding, RULES, Rule};

const MARKER: &str = "devirt:";
const ALLOW: &str = "allow";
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
        Self(memmem::find_iter(text.as_bytes(), MARKER).filter_map(|at| directive(db, file, at)).collect())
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
        !self.0.is_empty() && self.arguments(finding.location.line(db), ALLOW).any(|name| name == finding.rule.name)
    }

    /// For a finding that a comment was meant to silence.
    pub(crate) fn misspelling_at(&self, db: &dyn Db, finding: &Finding) -> Option<String> {
        if self.0.is_empty() {
            return None;
        }
        let name = self.arguments(finding.location.line(db), ALLOW).find(|name| Rule::named(name).is_none())?;
        Some(format!("`{ALLOW}({name})` names no rule; this one is `{}`", finding.rule.name))
    }
}

impl Analysis<'_> {
    /// The comments that speak to devirt and that it does not understand.
    pub fn faulty_comments(&self, file: File) -> Vec<(Location, String)> {
        if !self.checks(file) {
            return Vec::new();
        }
        let faults = |directive: &Directive| Some((directive.location, directive.fault()?));
        Comments::of(self.db, file).0.iter().filter_map(faults).collect()
    }
}

impl Directive {
    fn fault(&self) -> Option<String> {
        match self.verb.as_str() {
            ALLOW => {
                let name = self.arguments.iter().find(|name| Rule::named(name).is_none())?;
                let rules = Vec::from_iter(RULES.iter().map(|rule| rule.name)).join(", ");
                Some(format!("there is no rule `{name}` to allow; choose from {rules}"))
            }
            PIN => None,
            // It is prose, as in `// devirt: cannot see who calls run()`.
            verb if verb.contains(' ') => None,
            verb => Some(format!("the comment says `{verb}`, and devirt knows only `{ALLOW}` and `{PIN}`")),
        }
    }
}

fn directive(db: &dyn Db, file: File, marker: usize) -> Option<Directive> {
    let (text, end) = (file.text(db), marker + MARKER.len());
    let opener = opener_before(text, marker)?;
    let (verb, rest) = text[end..line_end(text, end)].split_once('(')?;
    let arguments = rest.split_once(')')?.0.split(',').map(|each| each.trim().to_owned()).collect();
    let line = file.lines(db).line_of(commented_code(text, opener)? as u32) + 1;
    let location = Location { file, span: Span::from(marker..end) };
    Some(Directive { line, location, verb: verb.trim().to_owned(), arguments })
}

/// A fast path spreads a call over several lines. Its pin goes above the one that is still virtual, which is the last.
pub(crate) fn move_pin(db: &dyn Db, call: CallId, edits: &mut Vec<Edit>) -> Option<()> {
    let location = call.location(db);
    let (file, line, text) = (location.file, location.line(db), location.file.text(db));
    let (_, marker) = Comments::of(db, file).places(PIN).find(|(pinned, _)| *pinned == line)?;
    let comment = one_line_comment(text, opener_before(text, marker.span.start as usize)?)?;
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
        edits.push(Edit::deletion(file, span));
    }
    Some(())
}

/// Adds a line above the finding that silences it.
pub(crate) fn silencing_edit(db: &dyn Db, finding: &Finding) -> Edit {
    let file = finding.location.file;
    let span = file.lines(db).span_of(finding.location.line(db) - 1);
    let line = &file.text(db)[span.range()];
    let indent = &line[..line.len() - line.trim_start_matches([' ', '\t']).len()];
    let terminator = if file.text(db).contains("\r\n") { "\r\n" } else { "\n" };
    let text = format!("{indent}// {MARKER} {ALLOW}({}){terminator}", finding.rule.name);
    Edit { location: Location { file, span: Span::empty(span.start) }, text }
}
