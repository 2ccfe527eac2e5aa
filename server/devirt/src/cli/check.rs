//! `devirt check`: the findings, and an exit code for CI.

use anyhow::Result;
use devirt_analysis::Level;

use super::arguments::{CheckArguments, FindingFormat};
use super::records::{FindingRecord, Place, write_line};
use super::session::Session;
use super::{Status, terminal};

pub fn run(arguments: CheckArguments) -> Result<Status> {
    let session = Session::open(arguments.target)?;
    let (db, findings) = (session.db(), session.findings());
    terminal::print(|out| {
        findings.iter().try_for_each(|finding| match arguments.format {
            FindingFormat::Jsonl => write_line(out, &FindingRecord::of(db, finding)),
            FindingFormat::Text => {
                let Place { path, line, column } = Place::of(db, finding.location);
                writeln!(out, "{path}:{line}:{column}: {}: {}", finding.rule.name, finding.message)
            }
        })
    })?;
    let fails = findings.iter().any(|finding| finding.level >= Level::Warning);
    Ok(session.finish(if fails { Status::Findings } else { Status::Success }))
}
