//! `devirt sites`: every virtual call, printed a batch of files at a time.

use std::io;

use anyhow::Result;
use devirt_analysis::{Analysis, short_name};
use devirt_model::File;

use super::arguments::{PlainFormat, SitesArguments};
use super::records::{Place, SiteRecord, write_line};
use super::session::Session;
use super::{Status, terminal};

const FILES_PER_BATCH: usize = 256;

pub fn run(arguments: SitesArguments) -> Result<Status> {
    let session = Session::open(arguments.target)?;
    terminal::print(|out| {
        for batch in session.files().chunks(FILES_PER_BATCH) {
            let texts =
                session.map(batch, |analysis, file| listing(analysis, file, arguments.format).unwrap_or_default());
            texts.iter().try_for_each(|text| out.write_all(text))?;
        }
        Ok(())
    })?;
    Ok(session.finish(Status::Success))
}

fn listing(analysis: Analysis<'_>, file: File, format: PlainFormat) -> io::Result<Vec<u8>> {
    use std::io::Write;
    let (db, mut out) = (analysis.db, Vec::new());
    for site in analysis.sites(file) {
        match format {
            PlainFormat::Jsonl => write_line(&mut out, &SiteRecord::of(db, &site))?,
            PlainFormat::Text => {
                let Place { path, line, column } = Place::of(db, site.location);
                let names = Vec::from_iter(site.answer.targets.iter().take(5).map(|each| short_name(db, each.class)));
                let verdict = site.answer.verdict.name();
                writeln!(out, "{path}:{line}:{column}: {} {verdict} → {}", site.name, names.join(" | "))?;
            }
        }
    }
    Ok(out)
}
