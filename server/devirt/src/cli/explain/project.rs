//! `devirt explain` with no place: how the project was understood, and which doubts cost most.

use std::io::{self, Write};

use anyhow::Result;
use clap::builder::styling::{AnsiColor, Style};
use devirt_analysis::{Cost, Losses, counted};
use devirt_model::{Db, World};
use devirt_project::{ApiReason, BuildOutline, TargetSummary};
use serde_json::{Value, json};

use crate::cli::arguments::ExplanationFormat;
use crate::cli::session::Session;
use crate::cli::terminal::{self, BOLD, DIM};
use crate::output::excerpt::{inert, inert_path, inert_start};
use crate::output::records::{LocationRecord, write_line};

/// Text shows this many of each list; JSON lines show all.
const MAX_TARGETS: usize = 20;
const MAX_API_REASONS: usize = 10;
const MAX_DOUBTS: usize = 10;
const MAX_FILES: usize = 3;

const HEADING: Style = AnsiColor::Cyan.on_default().bold();

struct Understanding {
    outline: BuildOutline,
    losses: Vec<Losses>,
    costs: Vec<Cost>,
}

pub fn explain(session: &Session, format: ExplanationFormat) -> Result<()> {
    let losses = session.selection().check(|analysis, file| analysis.losses(file));
    let costs = Cost::ranked(session.db(), &losses);
    let all = Understanding { outline: session.workspace.project.outline(), losses, costs };
    match format {
        ExplanationFormat::Text => terminal::print_styled(|out| {
            write_targets(out, &all.outline.targets)?;
            write_api(out, session.db(), &all.outline.api)?;
            write_calls(out, &all)?;
            write_doubts(out, session, &all.costs)
        }),
        ExplanationFormat::Jsonl => {
            terminal::print(|out| records(session.db(), &all).try_for_each(|record| write_line(out, &record)))
        }
    }
}

impl Understanding {
    fn sum(&self, count: fn(&Losses) -> usize) -> usize {
        self.losses.iter().map(count).sum()
    }
}

fn write_targets(out: &mut dyn Write, targets: &[TargetSummary]) -> io::Result<()> {
    writeln!(out, "{HEADING}Targets{HEADING:#}")?;
    if targets.is_empty() {
        return writeln!(
            out,
            "  no build file names one, so the names of files and folders tell tests from what ships"
        );
    }
    let (tests, mut shipped): (Vec<_>, Vec<_>) = targets.iter().partition(|target| target.is_test);
    shipped.sort_by_key(|target| std::cmp::Reverse(target.files));
    for target in shipped.iter().take(MAX_TARGETS) {
        let installed = if target.is_installed { ", installed" } else { "" };
        let facts = format!("{}{installed}, {}", target.kind, counted(target.files, "file"));
        writeln!(out, "  {BOLD}{}{BOLD:#}: {facts}  {DIM}{}{DIM:#}", inert_start(&target.name), inert(&target.place))?;
    }
    write_rest(out, shipped.len(), MAX_TARGETS)?;
    if !tests.is_empty() {
        writeln!(out, "  and {} for tests", counted(tests.len(), "target"))?;
    }
    Ok(())
}

fn write_api(out: &mut dyn Write, db: &dyn Db, reasons: &[ApiReason]) -> io::Result<()> {
    writeln!(out, "\n{HEADING}API{HEADING:#}")?;
    match db.config().world {
        World::Closed => return writeln!(out, "  nothing, as the world is set to `closed`"),
        World::Open => return writeln!(out, "  all that is visible, as the world is set to `open`"),
        World::Auto if reasons.is_empty() => {
            return writeln!(
                out,
                "  the build offers no file to other code; only a class that is marked for export is API"
            );
        }
        World::Auto => {}
    }
    let mut reasons = Vec::from_iter(reasons);
    reasons.sort_by_key(|reason| std::cmp::Reverse(reason.files.len()));
    for ApiReason { reason, files, .. } in reasons.iter().take(MAX_API_REASONS) {
        writeln!(out, "  {}, {}", counted(files.len(), "file"), inert(reason))?;
        let more = if files.len() > MAX_FILES { ", …" } else { "" };
        writeln!(out, "    {DIM}{}{more}{DIM:#}", inert_path(&files[..files.len().min(MAX_FILES)].join(", ")))?;
    }
    write_rest(out, reasons.len(), MAX_API_REASONS)?;
    writeln!(out, "  If no other code uses them: list them under `private`, or set world = \"closed\", in devirt.toml")
}

fn write_calls(out: &mut dyn Write, all: &Understanding) -> io::Result<()> {
    let (calls, closed) = (all.sum(|each| each.calls), all.sum(|each| each.closed_calls));
    let (open, api) = (all.sum(|each| each.open_calls), all.sum(|each| each.api_calls));
    writeln!(out, "\n{HEADING}Calls of the project's own virtual methods, in the code that ships{HEADING:#}")?;
    let bets = counted(calls - closed - open, "bet");
    writeln!(out, "  {closed} closed, {bets} ({api} because a class is API), {open} open")
}

fn write_doubts(out: &mut dyn Write, session: &Session, costs: &[Cost]) -> io::Result<()> {
    let db = session.db();
    writeln!(out, "\n{HEADING}Doubts that cost most{HEADING:#}")?;
    if costs.is_empty() {
        return writeln!(out, "  none costs a call or a finding");
    }
    for cost in costs.iter().take(MAX_DOUBTS) {
        let price = format!("{}, {}", counted(cost.calls, "call"), counted(cost.findings, "finding"));
        writeln!(out, "  {BOLD}{price}{BOLD:#}: {}", inert(&cost.reason.text(db)))?;
        let place = cost.location.map(|location| session.paths.text(db, location)).unwrap_or_default();
        match cost.files.len() {
            1 => writeln!(out, "    {DIM}{place}{DIM:#}"),
            count => writeln!(out, "    {DIM}{place}, and in {}{DIM:#}", counted(count - 1, "more file")),
        }?;
        writeln!(out, "    {}", inert(&setting(db, cost)))?;
    }
    write_rest(out, costs.len(), MAX_DOUBTS)?;
    writeln!(out, "  Where you know that a doubt is groundless, add its braces to `dismiss = [...]` in devirt.toml")
}

fn write_rest(out: &mut dyn Write, count: usize, shown: usize) -> io::Result<()> {
    if count > shown {
        writeln!(out, "  and {} more, which `--format jsonl` lists", count - shown)?;
    }
    Ok(())
}

/// The entry of `dismiss` that lifts these doubts, in TOML.
fn setting(db: &dyn Db, cost: &Cost) -> String {
    let mut keys = vec![format!("code = {}", json!(cost.code))];
    keys.extend(cost.through.map(|name| format!("through = {}", json!(name.as_str()))));
    if let [file] = cost.files[..] {
        keys.push(format!("files = [{}]", json!(devirt_project::glob_of_path(file.path(db)))));
    }
    format!("{{ {} }}", keys.join(", "))
}

fn records<'a>(db: &'a dyn Db, all: &'a Understanding) -> impl Iterator<Item = Value> {
    let targets = all.outline.targets.iter().map(|target| {
        json!({
            "kind": "target", "name": target.name, "type": target.kind, "system": target.system, "place": target.place,
            "test": target.is_test, "installed": target.is_installed, "files": target.files,
        })
    });
    let api = all.outline.api.iter().map(|each| json!({ "kind": "api", "reason": each.reason, "files": each.files }));
    let calls = json!({
        "kind": "calls", "total": all.sum(|each| each.calls), "closed": all.sum(|each| each.closed_calls),
        "api": all.sum(|each| each.api_calls), "open": all.sum(|each| each.open_calls),
    });
    let doubts = all.costs.iter().map(move |cost| {
        json!({
            "kind": "doubt", "reason": cost.reason.text(db), "reason_code": cost.code,
            "place": cost.location.map(|location| LocationRecord::of(db, location)),
            "calls": cost.calls, "findings": cost.findings, "dismiss": setting(db, cost),
        })
    });
    targets.chain(api).chain([calls]).chain(doubts)
}
