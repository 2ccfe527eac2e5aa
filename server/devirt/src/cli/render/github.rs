//! Workflow commands, which GitHub Actions shows as annotations. It keeps only the first few, so the best go first.

use std::io::{self, Write};

use devirt_analysis::Level;

use crate::cli::places::PathStyle;
use crate::cli::session::Session;
use crate::output::Reported;
use crate::output::excerpt::inert;
use crate::output::records::LocationRecord;

pub fn write(out: &mut dyn Write, session: &Session, reported: &[Reported]) -> io::Result<()> {
    let (db, paths) = (session.db(), PathStyle::for_code_host(session.workspace.project.root()));
    for each in Reported::ranked(db, reported) {
        let finding = &each.finding;
        let command = match finding.level {
            Level::Hint | Level::Info => "notice",
            Level::Warning => "warning",
            Level::Error => "error",
        };
        let (LocationRecord { line, column, .. }, end) =
            (LocationRecord::of(db, finding.location), LocationRecord::after(db, finding.location));
        let path = paths.path(db, finding.location.file);
        let file = escaped(&path).replace(':', "%3A").replace(',', "%2C");
        write!(out, "::{command} title=devirt ({}),file={file},line={line},endLine={}", finding.rule.name, end.line)?;
        // GitHub rejects columns on an annotation of several lines.
        if end.line == line {
            write!(out, ",col={column},endColumn={}", end.column)?;
        }
        // The log shows the message alone, so it repeats the place.
        writeln!(out, "::{}", escaped(&format!("{path}:{line}:{column}: {}", each.full_text())))?;
    }
    Ok(())
}

fn escaped(text: &str) -> String {
    inert(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")).into_owned()
}
