//! `devirt hot`: the costliest calls, each with why it stays virtual and what to do.

use std::io::{self, Write};

use anyhow::Result;
use clap::builder::styling::{AnsiColor, Style};
use devirt_analysis::{HotCall, Remedy, RemedyKind, counted, percent};
use devirt_model::Safety;

use super::arguments::{HotArguments, HotFormat};
use super::session::Session;
use super::terminal::{BOLD, DIM};
use super::{Status, terminal};
use crate::output::excerpt::{inert, inert_start};
use crate::output::ranking::{HotRecord, Ranking};
use crate::output::records::{called_name, write_line};

const SHOWN_BY_DEFAULT: usize = 10;
const FIXABLE: Style = AnsiColor::Green.on_default().bold();
const ADVISED: Style = AnsiColor::Yellow.on_default().bold();

pub fn run(HotArguments { format, all, target }: HotArguments) -> Result<Status> {
    let session = Session::open(target)?;
    let ranking = Ranking::of(&session.selection());
    match format {
        HotFormat::Jsonl => terminal::print(|out| {
            ranking.calls.iter().try_for_each(|hot| {
                write_line(out, &HotRecord::of(session.db(), hot, &session.workspace.analysis().remedy(hot)))
            })
        }),
        HotFormat::Text => {
            let count = if all { usize::MAX } else { SHOWN_BY_DEFAULT };
            terminal::print_styled(|out| write_text(out, &session, &ranking, count))
        }
    }?;
    Ok(session.finish(Status::Success))
}

fn write_text(out: &mut dyn Write, session: &Session, ranking: &Ranking, count: usize) -> io::Result<()> {
    writeln!(out, "{BOLD}{}{BOLD:#}", ranking.summary())?;
    if !ranking.calls.is_empty() {
        writeln!(out)?;
    }
    let mut fixable = 0;
    for hot in ranking.calls.iter().take(count) {
        let remedy = session.workspace.analysis().remedy(hot);
        fixable += usize::from(remedy.fix.is_some());
        write_call(out, session, hot, &remedy)?;
    }
    let mut footers = ranking.recipes();
    if ranking.calls.len() > count {
        footers.insert(0, format!("--all shows {} more.", ranking.calls.len() - count));
    }
    if fixable > 0 {
        let command = session.fix_command.selecting("hot-call").text(Safety::Unsafe);
        footers.insert(0, format!("{command} rewrites the {} marked `fix`.", counted(fixable, "call")));
    }
    if !footers.is_empty() {
        writeln!(out, "\n{}", footers.join("\n"))?;
    }
    Ok(())
}

fn write_call(out: &mut dyn Write, session: &Session, hot: &HotCall, remedy: &Remedy) -> io::Result<()> {
    let (db, site) = (session.db(), &hot.site);
    let weight = match (hot.share, hot.loops) {
        (Some(share), _) => percent(share),
        (None, loops) => counted(loops.unwrap_or(0) as usize, "loop"),
    };
    let (place, name, targets) = (session.paths.text(db, site.location), called_name(db, site), hot.targets_text(db));
    writeln!(out, "{BOLD}{weight:>7}{BOLD:#}  {place}  {BOLD}{}{BOLD:#} runs {}", inert(&name), inert(&targets))?;
    let (label, style) = match remedy.kind {
        RemedyKind::None => {
            return writeln!(out, "{DIM}{:>7}  {}. Do {}{DIM:#}", "why", inert(&remedy.cause), inert(&remedy.text));
        }
        _ if remedy.fix.is_some() => ("fix", FIXABLE),
        _ => ("try", ADVISED),
    };
    for line in [&remedy.cause].into_iter().chain(&remedy.notes) {
        writeln!(out, "{DIM}{:>7}{DIM:#}  {}", "why", inert(line))?;
    }
    writeln!(out, "{style}{label:>7}{style:#}  {}", inert(&remedy.text))?;
    remedy.sketch.iter().try_for_each(|sketch| writeln!(out, "{:>9}{DIM}{}{DIM:#}", "", inert_start(sketch)))
}
