//! A line of source with carets under a name.

use std::io::{self, Write};

use clap::builder::styling::{AnsiColor, Style};
use devirt_model::{Db, Location};
use unicode_width::UnicodeWidthStr;

use super::places::PathStyle;
use super::terminal::inert;

const GUTTER: Style = AnsiColor::BrightBlue.on_default().bold();

/// How many bytes of a long line are kept on each side of the name.
const REACH: usize = 80;

/// The line of a location, cut where it is long, in three parts that are fit to be shown.
pub struct Excerpt {
    pub before: String,
    pub name: String,
    pub after: String,
}

impl Excerpt {
    pub fn of(db: &dyn Db, location: Location) -> Self {
        let (text, span) = (location.file.text(db), location.span.range());
        let line = location.file.lines(db).span_of(location.line(db) - 1).range();
        let end = (line.start + text[line.clone()].trim_end_matches(['\r', '\n']).len()).max(span.start);
        let name = span.start..text.floor_char_boundary(span.end.min(end).min(span.start + REACH));
        let first = text.ceil_char_boundary(name.start.saturating_sub(REACH)).max(line.start);
        let last = text.floor_char_boundary(name.end + REACH).min(end);
        let shown = |part: &str| inert(part).replace('\t', "    ");
        let ellipsis = |is_cut: bool| if is_cut { "…" } else { "" };
        Self {
            before: format!("{}{}", ellipsis(first > line.start), shown(&text[first..name.start])),
            after: format!("{}{}", shown(text[name.end..last].trim_end()), ellipsis(last < end)),
            name: shown(&text[name]),
        }
    }
}

pub struct Snippet<'a> {
    pub location: Location,
    /// Of the carets and the label.
    pub style: Style,
    pub label: &'a str,
    /// Each with a word for its kind, such as `note`.
    pub footers: &'a [(&'static str, String)],
}

impl Snippet<'_> {
    pub fn write(&self, out: &mut dyn Write, db: &dyn Db, paths: &PathStyle) -> io::Result<()> {
        let Self { location, style, label, footers } = *self;
        let Excerpt { before, name, after } = Excerpt::of(db, location);
        let number = location.line(db).to_string();
        let (margin, indent) = (" ".repeat(number.len()), " ".repeat(before.width()));
        let mark = format!("{} {}", "^".repeat(name.width().max(1)), inert(label));
        writeln!(out, "{margin}{GUTTER}-->{GUTTER:#} {}", paths.text(db, location))?;
        writeln!(out, "{GUTTER}{number} |{GUTTER:#} {before}{name}{after}")?;
        writeln!(out, "{margin} {GUTTER}|{GUTTER:#} {indent}{style}{}{style:#}", mark.trim_end())?;
        footers
            .iter()
            .try_for_each(|(kind, text)| writeln!(out, "{margin} {GUTTER}= {kind}:{GUTTER:#} {}", inert(text)))
    }
}
