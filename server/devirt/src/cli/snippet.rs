//! A line of source with carets under a name.

use std::io::{self, Write};

use clap::builder::styling::{AnsiColor, Style};
use devirt_model::{Db, Location};
use unicode_width::UnicodeWidthStr;

use super::places::PathStyle;
use crate::output::excerpt::{Excerpt, inert};

const GUTTER: Style = AnsiColor::BrightBlue.on_default().bold();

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
