//! Profiles, compiler remarks and binaries to facts at places.
//!
//! Each reader streams its format and knows nothing of classes or verdicts. The analysis joins the facts to calls.

mod binary;
mod callgrind;
mod facts;
mod hotspot;
mod lines;
mod remarks;
mod sources;
mod symbol;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use devirt_model::Db;

pub use self::facts::*;
use self::lines::LineReader;
use self::sources::Sources;
pub use self::symbol::{Function, Signature};

/// No run makes more calls at one place, and sums of such counts cannot overflow.
const MAX_CALLS: u64 = 1 << 44;

/// The files of evidence, and what it takes to place them in the project.
pub struct Inputs<'a> {
    pub root: &'a Path,
    pub profiles: &'a [PathBuf],
    pub remarks: &'a [PathBuf],
    pub binaries: &'a [PathBuf],
    /// All the class files of a binary name such as `shop/Cart$Line`.
    pub class_files: &'a dyn Fn(&str) -> Vec<Vec<u8>>,
}

#[derive(Debug, Default)]
pub struct Gathered {
    pub facts: Facts,
    /// What was read, but with less in it than the user may expect.
    pub warnings: Vec<String>,
    /// One for each file that could not be read at all.
    pub errors: Vec<String>,
}

/// What one file gave. Each warning completes the file's name.
#[derive(Default)]
struct Reading {
    facts: Vec<(devirt_model::File, Fact)>,
    warnings: Vec<String>,
}

pub fn gather(db: &dyn Db, inputs: &Inputs) -> Gathered {
    let mut sources = Sources::new(db, inputs.root);
    let mut gathered = Gathered::default();
    for path in inputs.profiles {
        let reading = read_profile(path, &mut sources, inputs);
        gathered.add(path, reading, &sources);
    }
    for path in inputs.remarks {
        let reading = LineReader::open(path).and_then(|lines| remarks::read(lines, &mut sources));
        gathered.add(path, reading, &sources);
    }
    for path in inputs.binaries {
        let warnings = binary::read(path, &sources, &mut gathered.facts.symbols);
        gathered.add(path, warnings.map(|warnings| Reading { facts: Vec::new(), warnings }), &sources);
    }
    for of_file in gathered.facts.by_file.values_mut() {
        of_file.facts.sort();
    }
    gathered
}

fn read_profile(path: &Path, sources: &mut Sources, inputs: &Inputs) -> Result<Reading> {
    let mut lines = LineReader::open(path)?;
    let start = lines.start()?;
    if start.contains("<hotspot_log") || start.contains("<start_compile_thread") {
        hotspot::read(lines, sources, inputs.class_files)
    } else if start.starts_with("# callgrind format") || start.lines().any(|line| line.starts_with("events:")) {
        callgrind::read(lines, sources, path)
    } else {
        bail!("it is neither HotSpot's compilation log (-XX:+LogCompilation) nor a profile of callgrind")
    }
}

impl Gathered {
    fn add(&mut self, path: &Path, reading: Result<Reading>, sources: &Sources) {
        let name = path.strip_prefix(sources.root).unwrap_or(path).display();
        let reading = match reading {
            Ok(reading) => reading,
            Err(error) => return self.errors.push(format!("cannot read {name}: {error:#}")),
        };
        self.warnings.extend(reading.warnings.iter().map(|warning| format!("{name} {warning}")));
        let recorded = sources::modified(path);
        for (file, mut fact) in reading.facts {
            let of_file = self.facts.by_file.entry(file).or_insert_with(|| sources.saved_state(file));
            fact.predates_source = recorded < of_file.modified;
            of_file.facts.push(fact);
        }
    }
}
