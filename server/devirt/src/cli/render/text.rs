//! Findings for a person to read: the most useful first, and a summary.

use std::collections::BTreeSet;
use std::io::{self, Write};

use clap::builder::styling::{AnsiColor, Style};
use devirt_analysis::{Finding, Level, counted, grouped};
use devirt_model::{Patch, Safety};
use rustc_hash::FxHashSet;

use crate::cli::session::Session;
use crate::cli::snippet::Snippet;
use crate::cli::terminal::{BOLD, DIM};
use crate::output::Reported;
use crate::output::excerpt::inert;

/// With more infos and hints than this, they get a line each.
const MAX_ADVICE_IN_FULL: usize = 20;
/// The same where there are warnings above them, which must stay in sight.
const MAX_ADVICE_IN_FULL_AFTER_PROBLEMS: usize = 5;
const MAX_ADVICE_PER_RULE: usize = 10;
const MAX_RELATED: usize = 3;

pub fn write_all(out: &mut dyn Write, session: &Session, reported: &[Reported]) -> io::Result<()> {
    write_snippets(out, session, &Reported::ranked(session.db(), reported))?;
    write_summary(out, session, reported)
}

/// Every error and warning, and the best advice of each rule.
pub fn write_best(out: &mut dyn Write, session: &Session, reported: &[Reported]) -> io::Result<()> {
    let ranked = Reported::ranked(session.db(), reported);
    let (problems, advice) = ranked.split_at(ranked.partition_point(|each| each.finding.level >= Level::Warning));
    if advice.len() <= if problems.is_empty() { MAX_ADVICE_IN_FULL } else { MAX_ADVICE_IN_FULL_AFTER_PROBLEMS } {
        return write_all(out, session, reported);
    }
    write_snippets(out, session, problems)?;
    for rule in session.workspace.context.rules.iter() {
        let findings = Vec::from_iter(advice.iter().map(|each| &each.finding).filter(|each| each.rule == rule));
        findings.iter().take(MAX_ADVICE_PER_RULE).try_for_each(|finding| write_line(out, session, finding))?;
        match findings.len() {
            0 => {}
            1..=MAX_ADVICE_PER_RULE => writeln!(out)?,
            count => writeln!(
                out,
                "{DIM}… and {} more of {}; --all shows them{DIM:#}\n",
                count - MAX_ADVICE_PER_RULE,
                rule.name
            )?,
        }
    }
    write_summary(out, session, reported)
}

pub fn write_concise(out: &mut dyn Write, session: &Session, reported: &[Reported]) -> io::Result<()> {
    reported.iter().try_for_each(|each| write_line(out, session, &each.finding))?;
    write_summary(out, session, reported)
}

fn write_line(out: &mut dyn Write, session: &Session, finding: &Finding) -> io::Result<()> {
    let place = session.paths.text(session.db(), finding.location);
    writeln!(out, "{BOLD}{place}:{BOLD:#} {}: {}", label(finding), inert(&finding.message))
}

/// A note that many findings share is given once.
fn write_snippets(out: &mut dyn Write, session: &Session, ranked: &[&Reported]) -> io::Result<()> {
    let (db, mut given_notes) = (session.db(), FxHashSet::default());
    for reported in ranked {
        let finding = &reported.finding;
        let related = finding.related.iter().take(MAX_RELATED);
        let related = related.map(|each| format!("{}: {}", session.paths.text(db, each.location), each.message));
        let hidden = finding.related.len().max(finding.calls).saturating_sub(MAX_RELATED);
        let related = related.chain((hidden > 0).then(|| format!("and {hidden} more"))).map(|text| ("see", text));
        let is_figure = |note: &str| note.contains(|next: char| next.is_ascii_digit());
        let notes = finding
            .notes
            .iter()
            .filter(|note| given_notes.insert(*note) || finding.level == Level::Error || is_figure(note));
        let fix = reported.fix().map(|(title, patch)| match patch.safety {
            Safety::Safe => ("fix", title.to_owned()),
            Safety::Unsafe => ("unsafe fix", title.to_owned()),
        });
        let footers = Vec::from_iter(related.chain(notes.map(|note| ("note", note.clone()))).chain(fix));
        writeln!(out, "{}: {BOLD}{}{BOLD:#}", label(finding), inert(&finding.message))?;
        let snippet = Snippet { location: finding.location, style: style(finding.level), label: "", footers: &footers };
        snippet.write(out, db, &session.paths)?;
        writeln!(out)?;
    }
    Ok(())
}

fn write_summary(out: &mut dyn Write, session: &Session, reported: &[Reported]) -> io::Result<()> {
    write_counts(out, session, reported)?;
    write_fixes(out, session, reported)?;
    write_closed_world(out, session)
}

fn write_counts(out: &mut dyn Write, session: &Session, reported: &[Reported]) -> io::Result<()> {
    let checked = session.selection().files.into_iter().filter(|&file| session.workspace.analysis().checks(file));
    let files = counted(checked.count(), "file");
    let beyond = if session.workspace.context.baseline.finding_count() > 0 { ", beyond the baseline" } else { "" };
    if reported.is_empty() {
        return writeln!(out, "{BOLD}No findings{BOLD:#} in {files}{beyond}.");
    }
    let by_level = [Level::Error, Level::Warning, Level::Info, Level::Hint].into_iter().filter_map(|level| {
        let (count, style) = (reported.iter().filter(|each| each.finding.level == level).count(), style(level));
        (count > 0).then(|| format!("{style}{}{style:#}", counted(count, level.name())))
    });
    write!(out, "Found {} in {files}{beyond}.", Vec::from_iter(by_level).join(", "))?;
    match reported.iter().map(|each| each.finding.dead_lines as usize).sum() {
        0 => writeln!(out)?,
        lines => {
            let bytes = reported.iter().filter_map(|each| each.finding.bytes).reduce(u64::saturating_add);
            let bytes = bytes.map(|bytes| format!(" and {} of code", grouped(bytes, "byte"))).unwrap_or_default();
            writeln!(out, " {}{bytes} would go.", counted(lines, "dead line"))?;
        }
    }
    Ok(())
}

fn write_fixes(out: &mut dyn Write, session: &Session, reported: &[Reported]) -> io::Result<()> {
    let (on_request, in_bulk): (Vec<_>, Vec<_>) = reported.iter().partition(|each| each.finding.is_fixed_on_request);
    // `fix` edits only the paths that it is given.
    let is_covered =
        |patch: &Patch| patch.edits.iter().all(|edit| session.covers(edit.location.file.path(session.db())));
    let fixes = |all: &[&Reported], safety| {
        all.iter()
            .filter_map(|each| each.fix())
            .filter(|(_, patch)| patch.safety == safety && is_covered(patch))
            .count()
    };
    let command = &session.fix_command;
    match (fixes(&in_bulk, Safety::Safe), fixes(&in_bulk, Safety::Unsafe)) {
        (0, 0) => {}
        (safe, 0) => writeln!(out, "{} fixes {safe}.", command.text(Safety::Safe))?,
        (0, others) => writeln!(out, "{} fixes {others}.", command.text(Safety::Unsafe))?,
        (safe, others) => {
            writeln!(out, "{} fixes {safe}, and {others} more with --unsafe-fixes.", command.text(Safety::Safe))?
        }
    }
    let rules = Vec::from_iter(BTreeSet::from_iter(on_request.iter().map(|each| each.finding.rule.name))).join(",");
    match fixes(&on_request, Safety::Safe) {
        0 => Ok(()),
        count => writeln!(out, "{} fixes {count}, for no gain in speed.", command.selecting(&rules).text(Safety::Safe)),
    }
}

fn write_closed_world(out: &mut dyn Write, session: &Session) -> io::Result<()> {
    let by_file = session.selection().map("Counting", |analysis, file| analysis.advice_in_closed_world(file));
    let (classes, methods) = by_file.iter().fold((0, 0), |sum, each| (sum.0 + each.0, sum.1 + each.1));
    let mut gains = Vec::new();
    if classes > 0 {
        gains.push(format!("suggest `final` for {}", counted(classes, "more class")));
    }
    if methods > 0 {
        gains.push(format!("report up to {}", counted(methods, "more unused method")));
    }
    if gains.is_empty() {
        return Ok(());
    }
    writeln!(out, "If no other code uses the project, --world closed would {}.", gains.join(" and "))
}

fn label(finding: &Finding) -> String {
    let style = style(finding.level);
    format!("{style}{}[{}]{style:#}", finding.level.name(), finding.rule.name)
}

fn style(level: Level) -> Style {
    let color = match level {
        Level::Hint => AnsiColor::Green,
        Level::Info => AnsiColor::Cyan,
        Level::Warning => AnsiColor::Yellow,
        Level::Error => AnsiColor::Red,
    };
    color.on_default().bold()
}
