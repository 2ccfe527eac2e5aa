//! `devirt explain`: why a call has its verdict, or why a class cannot be final.

mod project;

use std::io::{self, Write};

use anyhow::{Context, Result, ensure};
use clap::builder::styling::AnsiColor;
use devirt_analysis::{Explanation, Line, counted};
use devirt_model::{Db, Location, Span};
use serde_json::{Value, json};

use super::arguments::{ExplainArguments, ExplanationFormat, Position, Subject, Target};
use super::session::Session;
use super::snippet::Snippet;
use super::terminal::{BOLD, DIM};
use super::{Status, terminal};
use crate::output::excerpt::inert_start;
use crate::output::records::{LocationRecord, write_line};

pub fn run(ExplainArguments { subject, path, format, overrides }: ExplainArguments) -> Result<Status> {
    ensure!(path.is_none() || matches!(subject, Subject::Name(_)), "a second argument can only follow a name");
    let path = match &subject {
        Subject::Folder(folder) => folder.clone(),
        Subject::Position(position) => position.path.clone(),
        Subject::Name(_) => path.unwrap_or_else(|| ".".into()),
    };
    let session = Session::open(Target { paths: vec![path], overrides })?;
    match &subject {
        Subject::Folder(_) => project::explain(&session, format),
        Subject::Position(position) => print(&session, &at_position(&session, position)?, format),
        Subject::Name(name) => print(&session, &of_name(&session, name)?, format),
    }?;
    Ok(session.finish(Status::Success))
}

fn print(session: &Session, explanations: &[Explanation], format: ExplanationFormat) -> Result<()> {
    match format {
        ExplanationFormat::Text => terminal::print_styled(|out| {
            explanations.iter().enumerate().try_for_each(|(index, explanation)| {
                write!(out, "{}", if index > 0 { "\n" } else { "" })?;
                write_text(out, session, explanation)
            })
        }),
        ExplanationFormat::Jsonl => {
            terminal::print(|out| explanations.iter().try_for_each(|each| write_line(out, &record(session.db(), each))))
        }
    }
}

fn of_name(session: &Session, name: &str) -> Result<Vec<Explanation>> {
    let all = session.selection().map("Searching", |analysis, file| analysis.explain_name(file, name)).concat();
    ensure!(!all.is_empty(), "no class, virtual method or folder is called `{name}`");
    Ok(all)
}

fn at_position(session: &Session, position: &Position) -> Result<Vec<Explanation>> {
    let file = session.db().file(&session.workspace.project.database_path(&position.path));
    let file = file.filter(|file| file.is_source(session.db()));
    let file = file.with_context(|| format!("{} was not read as C++ or Java source", position.path.display()))?;
    let (db, analysis, path) = (session.db(), session.workspace.analysis(), position.path.display());
    let end = file.text(db).trim_end_matches(['\r', '\n']).len() as u32;
    let line_count = Location { file, span: Span::empty(end) }.line(db);
    ensure!(position.line <= line_count, "{path} has only {}", counted(line_count as usize, "line"));
    let mut all = analysis.explain_line(file, position.line);
    ensure!(!all.is_empty(), "{path}:{} names no virtual call, class or virtual method", position.line);
    let is_at_column = |each: &Explanation| {
        let columns = each.location.column(db)..=LocationRecord::after(db, each.location).column;
        position.column.is_some_and(|column| columns.contains(&column))
    };
    if all.iter().any(is_at_column) {
        all.retain(is_at_column);
    }
    Ok(all)
}

fn write_text(out: &mut dyn Write, session: &Session, explanation: &Explanation) -> io::Result<()> {
    let (db, style) = (session.db(), AnsiColor::Cyan.on_default().bold());
    writeln!(out, "{BOLD}{}{BOLD:#}", inert_start(&explanation.title))?;
    Snippet { location: explanation.location, style, label: "", footers: &[] }.write(out, db, &session.paths)?;
    for section in &explanation.sections {
        writeln!(out, "{style}{}{style:#}", section.heading)?;
        for (index, line) in section.lines.iter().enumerate() {
            write!(out, "  {DIM}{}{DIM:#}{}", branches(&section.lines[index..]), inert_start(&line.text))?;
            match line.location {
                Some(location) => writeln!(out, "  {DIM}{}{DIM:#}", session.paths.text(db, location)),
                None => writeln!(out),
            }?;
        }
    }
    Ok(())
}

/// What joins the first of `lines` to the tree around it.
fn branches(lines: &[Line]) -> String {
    let goes_on = |depth| lines[1..].iter().find(|line| line.depth <= depth).is_some_and(|line| line.depth == depth);
    let branch = |depth| match (depth == lines[0].depth, goes_on(depth)) {
        (true, true) => "├─ ",
        (true, false) => "└─ ",
        (false, true) => "│  ",
        (false, false) => "   ",
    };
    (1..=lines[0].depth).map(branch).collect()
}

fn record(db: &dyn Db, explanation: &Explanation) -> Value {
    let line = |line: &Line| {
        let place = line.location.map(|each| LocationRecord::of(db, each));
        json!({ "depth": line.depth, "text": line.text, "place": place })
    };
    let sections = explanation.sections.iter();
    let sections =
        sections.map(|each| json!({ "heading": each.heading, "lines": Vec::from_iter(each.lines.iter().map(line)) }));
    let LocationRecord { path, line, column } = LocationRecord::of(db, explanation.location);
    let sections = Vec::from_iter(sections);
    json!({ "path": path, "line": line, "column": column, "title": explanation.title, "sections": sections })
}
