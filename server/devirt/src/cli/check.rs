//! `devirt check`: the findings and an exit code for CI, or a new baseline.

use std::sync::Arc;

use anyhow::{Result, ensure};
use devirt_analysis::{Baseline, Level, counted};

use super::arguments::{CheckArguments, FindingFormat, Target};
use super::render::{github, gitlab, sarif, text};
use super::session::Session;
use super::{Status, output_file, terminal};
use crate::output::Reported;
use crate::output::excerpt::inert;
use crate::output::records::{FindingRecord, write_line};

pub fn run(CheckArguments { format, all, write_baseline, target }: CheckArguments) -> Result<Status> {
    if write_baseline {
        return accept(target);
    }
    let session = Session::open(target)?;
    let reported = Reported::all_in(&session.selection());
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
    let has_run = |name: &str| session.workspace.context.rules.iter().any(|rule| rule.name == name);
    let mut kept = Arc::unwrap_or_clone(old);
    kept.retain(|path, rule| !(session.covers(path) && has_run(rule)));
    let baseline = Baseline::joined(session.selection().check(Baseline::of_file).into_iter().chain([kept]));
    output_file::save(path, |out| out.write_all(baseline.to_text().as_bytes()))?;
    let (findings, calls) = (counted(baseline.finding_count(), "finding"), counted(baseline.call_count(), "call"));
    let name = path.to_string_lossy();
    terminal::print(|out| writeln!(out, "Accepted {findings} and recorded {calls} in {}", inert(&name)))?;
    Ok(session.finish(Status::Success))
}
