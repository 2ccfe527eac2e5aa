//! GitLab's Code Quality report.

use std::io::{self, Write};

use devirt_analysis::Level;
use serde_json::json;

use crate::cli::places::PathStyle;
use crate::cli::session::Session;
use crate::output::Reported;
use crate::output::records::write_line;

pub fn write(out: &mut dyn Write, session: &Session, reported: &[Reported]) -> io::Result<()> {
    let (db, paths) = (session.db(), PathStyle::for_code_host(session.workspace.project.root()));
    let issue = |each: &Reported| {
        let finding = &each.finding;
        let path = paths.path(db, finding.location.file);
        json!({
            "check_name": finding.rule.name,
            "description": finding.message,
            "severity": match finding.level {
                Level::Hint => "info",
                Level::Info => "minor",
                Level::Warning => "major",
                Level::Error => "critical",
            },
            "fingerprint": each.fingerprint(&path),
            "location": { "path": path, "lines": { "begin": finding.location.line(db) } },
        })
    };
    write_line(out, &Vec::from_iter(reported.iter().map(issue)))
}
