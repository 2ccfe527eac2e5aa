//! `devirt sites`: every virtual call, printed a batch of files at a time.

use std::io::{self, Write};

use anyhow::Result;
use clap::builder::styling::{AnsiColor, Style};
use devirt_analysis::{Analysis, Site, Verdict, counted, short_name};
use devirt_model::{Db, File, World};

use super::arguments::{SiteFormat, SitesArguments};
use super::places::PathStyle;
use super::session::Session;
use super::snippet::Snippet;
use super::terminal::BOLD;
use super::{Status, terminal};
use crate::output::Observer;
use crate::output::excerpt::inert;
use crate::output::records::{SiteRecord, called_name, evidence_text, write_line};

const FILES_PER_BATCH: usize = 512;
/// Of one file. Its further calls are written straight to the output, as their text can be a thousand times the file's.
const MAX_BUFFERED_BYTES: usize = 256 << 10;
const MAX_NAMED_TARGETS: usize = 3;

pub fn run(SitesArguments { format, verdict, target }: SitesArguments) -> Result<Status> {
    let session = Session::open(target)?;
    let is_wanted = |each: Verdict| verdict.is_empty() || verdict.iter().any(|name| name == each.name());
    let listing = Listing { format, wanted: Verdict::ALL.map(is_wanted), paths: &session.paths };
    match format {
        SiteFormat::Jsonl => terminal::print(|out| listing.write(out, &session).map(drop)),
        _ => terminal::print_styled(|out| listing.write(out, &session).and_then(|counts| write_summary(out, counts))),
    }?;
    Ok(session.finish(Status::Success))
}

#[derive(Default)]
struct Counts {
    by_verdict: [usize; Verdict::ALL.len()],
    /// The bets that rest only on a class being API.
    bets: usize,
}

struct Listing<'a> {
    format: SiteFormat,
    wanted: [bool; Verdict::ALL.len()],
    paths: &'a PathStyle,
}

#[derive(Default)]
struct ListedFile {
    text: Vec<u8>,
    unwritten: std::vec::IntoIter<Site>,
    counts: Counts,
}

impl Listing<'_> {
    fn write(&self, out: &mut dyn Write, session: &Session) -> io::Result<Counts> {
        let (selection, mut totals) = (session.selection(), Counts::default());
        // On a terminal the listing itself shows the progress.
        let progress = (!terminal::is_interactive()).then(|| session.begin("Resolving"));
        for (index, batch) in selection.files.chunks(FILES_PER_BATCH).enumerate() {
            for mut listed in selection.map_some(batch, |analysis, file| self.of_file(analysis, file)) {
                out.write_all(&listed.text)?;
                listed.unwritten.try_for_each(|site| self.write_site(out, session.db(), &site))?;
                totals.by_verdict.iter_mut().zip(listed.counts.by_verdict).for_each(|(total, count)| *total += count);
                totals.bets += listed.counts.bets;
            }
            progress.iter().for_each(|progress| progress(index * FILES_PER_BATCH + batch.len(), selection.files.len()));
        }
        Ok(totals)
    }

    fn of_file(&self, analysis: Analysis<'_>, file: File) -> ListedFile {
        let (mut listed, mut sites) = (ListedFile::default(), analysis.sites(file));
        sites.retain(|site| self.wanted[site.answer.verdict as usize]);
        sites.iter().for_each(|site| listed.counts.by_verdict[site.answer.verdict as usize] += 1);
        if analysis.db.config().world == World::Auto {
            let is_bet = |site: &&Site| site.answer.reason.is_some_and(|reason| reason.code() == "api");
            listed.counts.bets = sites.iter().filter(is_bet).count();
        }
        let mut sites = sites.into_iter();
        while let Some(site) = sites.next() {
            self.write_site(&mut listed.text, analysis.db, &site).expect("writing to memory cannot fail");
            if listed.text.len() > MAX_BUFFERED_BYTES {
                return ListedFile { unwritten: sites, ..listed };
            }
        }
        listed
    }

    fn write_site(&self, out: &mut dyn Write, db: &dyn Db, site: &Site) -> io::Result<()> {
        if self.format == SiteFormat::Jsonl {
            return write_line(out, &SiteRecord::of(db, site));
        }
        let (answer, style) = (&site.answer, style(site.answer.verdict));
        let name = called_name(db, site);
        let proof = if answer.verdict.is_complete() { format!("[{}]", answer.proof.name()) } else { String::new() };
        let title = format!("{style}{}{proof}{style:#}: {BOLD}{}{BOLD:#}", answer.verdict.name(), inert(&name));
        let label = targets_text(db, site) + &evidence_text(site);
        let footers = Vec::from_iter(site.compiled.iter().filter_map(|each| Some(("help", each.remedy.clone()?))));
        if self.format == SiteFormat::Concise {
            return writeln!(out, "{}: {title} {}", self.paths.text(db, site.location), inert(&label));
        }
        writeln!(out, "{title}")?;
        Snippet { location: site.location, style, label: &label, footers: &footers }.write(out, db, self.paths)?;
        writeln!(out)
    }
}

fn targets_text(db: &dyn Db, site: &Site) -> String {
    let (answer, count) = (&site.answer, site.answer.count_outside_tests() as usize);
    let mut parts = Vec::from_iter(
        site.answer.targets_outside_tests().iter().take(MAX_NAMED_TARGETS).map(|each| short_name(db, each.class)),
    );
    parts.extend((count > parts.len()).then(|| format!("{} more", count - parts.len())));
    parts.extend((!answer.verdict.is_complete()).then(|| "?".to_owned()));
    let names = if parts.is_empty() { "none".to_owned() } else { parts.join(" | ") };
    let tests = site.tests_text().unwrap_or_default();
    format!("→ {names}{tests}{}", if answer.is_bet() { " (outside code can add more)" } else { "" })
}

fn write_summary(out: &mut dyn Write, counts: Counts) -> io::Result<()> {
    let Counts { by_verdict: mut counts, bets } = counts;
    let unknown = std::mem::take(&mut counts[Verdict::Unknown as usize]);
    let total: usize = counts.iter().sum();
    let parts = Verdict::ALL.into_iter().zip(counts).filter(|(_, count)| *count > 0).map(|(verdict, count)| {
        let style = style(verdict);
        format!("{count} {style}{}{style:#}", verdict.name())
    });
    let (colon, parts) = (if total > 0 { ": " } else { "" }, Vec::from_iter(parts).join(", "));
    writeln!(out, "Found {}{colon}{parts}.", counted(total, "virtual call"))?;
    if unknown > 0 {
        writeln!(
            out,
            "{} unknown, and may not be virtual.",
            if unknown == 1 { "1 more call is".to_owned() } else { format!("{unknown} more calls are") }
        )?;
    }
    if bets > 0 {
        writeln!(out, "If no other code uses the project, --world closed would settle {}.", counted(bets, "bet"))?;
    }
    Ok(())
}

fn style(verdict: Verdict) -> Style {
    let color = match verdict {
        Verdict::Direct | Verdict::Monomorphic => AnsiColor::Green,
        Verdict::Polymorphic => AnsiColor::Yellow,
        Verdict::Megamorphic => AnsiColor::Red,
        Verdict::Open | Verdict::Unknown => AnsiColor::Magenta,
    };
    color.on_default().bold()
}
