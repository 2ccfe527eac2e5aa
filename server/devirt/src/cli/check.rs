//! `devirt check`: the findings and an exit code for CI, or a new baseline.

use std::sync::Arc;

use anyhow::{Result, ensure};
use devirt_analysis::{Baseline, Level, counted};

use super::arguments::{CheckArguments, FindingFormat, Target};
use super::render::{github, gitlab, sarif, text};
use super::session::Session;
use super::{Status, output_file, terminal, unchecked};
use crate::output::excerpt::inert;
use crate::output::records::{FindingRecord, write_line};
use crate::output::{Reported, Selection};

pub fn run(CheckArguments { format, all, write_baseline, target }: CheckArguments) -> Result<Status> {
    if write_baseline {
        return accept(target);
    }
    let session = Session::open_for_checking(target)?;
    unchecked::tell(&session);
    let selection = session.selection();
    let reported = Reported::all_in(&selection);
    for (location, fault) in
        selection.map_some(&selection.files, |analysis, file| analysis.faulty_comments(file)).concat()
    {
        terminal::warning(&format!("{}: {fault}", session.paths.text(session.db(), location)));
    }
    match format {
        FindingFormat::Text if all => terminal::print_styled(|out| text::write_all(out, &session, &reported)),
        FindingFormat::Text => terminal::print_styled(|out| text::write_best(out, &session, &reported)),
        FindingFormat::Concise => terminal::print_styled(|out| text::write_concise(out, &session, &reported)),
        FindingFormat::Jsonl => terminal::print(|out| {
            reported.iter().try_for_each(|each| write_line(out, &FindingRecord::of(session.db(), each)))
        }),
        FindingFormat::Sarif => terminal::print(|out| sarif::write(out, &session, &reported)),
        FindingFormat::Github => terminal::print(|out| github::write(out, &session, &reported)),
        FindingFormat::Gitlab => terminal::print(|out| gitlab::write(out, &session, &reported)),
    }?;
    let fails = reported.iter().any(|each| each.finding.level >= Level::Warning);
    Ok(session.finish(if fails { Status::Findings } else { Status::Success }))
}

/// Entries for other paths, and of rules that did not run, stay as they are.
fn accept(target: Target) -> Result<Status> {
    let is_named = target.overrides.baseline.is_some();
    let (session, old) = Session::open_apart_from_baseline(target)?;
    let project = &session.workspace.project;
    let (path, _) = project.baseline();
    // The settings come with the project, which may be a stranger's.
    ensure!(
        is_named || project.may_create(path),
        "{} is outside the project, or version control's own; to write it, name it with --baseline",
        path.display()
    );
    // The hierarchies span the project, so files that were not asked about are recorded too, but as they were.
    let (asked, others) =
        (session.selection(), Selection::new(&session.workspace, &session, |path| !session.covers(path)));
    let mut parts = asked.check(Baseline::accepting);
    parts.extend(others.map("Recording", |analysis, file| old.keeping(analysis, file)));
    let baseline = Arc::unwrap_or_clone(old).renewed(session.workspace.analysis(), |path| session.covers(path), parts);
    output_file::save(path, |out| out.write_all(baseline.to_text().as_bytes()))?;
    let (findings, classes) =
        (counted(baseline.finding_count(), "finding"), counted(baseline.subclass_count(), "subclass"));
    let name = path.to_string_lossy();
    terminal::print(|out| writeln!(out, "Accepted {findings} and recorded {classes} in {}", inert(&name)))?;
    Ok(session.finish(Status::Success))
}
