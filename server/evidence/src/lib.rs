//! Profiles, compiler remarks and binaries to facts at places.
//!
//! Each reader streams its format and knows nothing of classes or verdicts. The analysis joins the facts to calls.

mod binary;
mod callgrind;
mod facts;
mod hotspot;
mod jfr;
mod lines;
mod perf;
mod program;
mod remarks;
mod sampling;
mod sources;
mod symbol;
#[cfg(test)]
mod tests;

use std::io::{Read, Seek};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use devirt_model::{Db, guarded};

pub use self::facts::*;
use self::lines::LineReader;
pub use self::sampling::{Edge, Frame, SourcePosition, Timing, Weight};
use self::sampling::{collapsed, perf_script};
use self::sources::Sources;
pub use self::symbol::{Function, Signature};

/// No run makes more calls at one place, and sums of such counts cannot overflow.
const MAX_CALLS: u64 = 1 << 44;

/// Among a Java method's flags, that of one which the compiler wrote to forward a call.
const BRIDGE_FLAG: u64 = 0x40;

/// How to record a profile that has all that is needed.
pub const PERF_RECIPE: &str =
    "build with -O2 -g, run `perf record --call-graph dwarf,2048 PROGRAM`, and pass `--profile perf.data`";
pub const JFR_RECIPE: &str = "run `java -XX:+UnlockDiagnosticVMOptions -XX:+DebugNonSafepoints \
-XX:StartFlightRecording:filename=run.jfr,jdk.ExecutionSample#period=1ms MAIN`, and pass `--profile run.jfr`";

const CUT_OFF: &str = "is cut off; what it has is used";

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
    timing: Option<Timing>,
    warnings: Vec<String>,
}

pub fn gather(db: &dyn Db, inputs: &Inputs) -> Gathered {
    let mut sources = Sources::new(db, inputs.root);
    let mut gathered = Gathered::default();
    for path in inputs.profiles {
        let reading = guarded(|| read_profile(path, &mut sources, inputs));
        let reading = reading.unwrap_or_else(|_| Err(anyhow!("it is damaged")));
        gathered.add(path, reading, &sources);
    }
    for path in inputs.remarks {
        let reading = LineReader::open(path).and_then(|lines| remarks::read(lines, &mut sources));
        gathered.add(path, reading, &sources);
    }
    for path in inputs.binaries {
        let warnings = binary::read(path, &sources, &mut gathered.facts.symbols);
        gathered.add(path, warnings.map(|warnings| Reading { warnings, ..Reading::default() }), &sources);
    }
    for of_file in gathered.facts.by_file.values_mut() {
        of_file.facts.sort();
    }
    gathered
}

fn read_profile(path: &Path, sources: &mut Sources, inputs: &Inputs) -> Result<Reading> {
    let (mut file, mut magic) = (lines::open_file(path)?, Vec::new());
    (&mut file).take(8).read_to_end(&mut magic)?;
    file.rewind()?;
    if magic.starts_with(perf::MAGIC) {
        return perf::read(file, sources, path);
    } else if magic.starts_with(jfr::MAGIC) {
        return jfr::read(file, sources);
    }
    let mut lines = LineReader::open(path)?;
    let start = lines.start()?;
    if start.contains("<hotspot_log") || start.contains("<start_compile_thread") {
        hotspot::read(lines, sources, inputs.class_files)
    } else if start.starts_with("# callgrind format") || start.lines().any(|line| line.starts_with("events:")) {
        callgrind::read(lines, sources, path)
    } else if perf_script::is_start(&start) {
        perf_script::read(lines, sources)
    } else if collapsed::is_start(&start) {
        collapsed::read(lines, sources)
    } else {
        bail!(
            "it is none of perf.data, the text of `perf script`, a JFR recording, collapsed stacks, a profile of \
             callgrind and HotSpot's compilation log (-XX:+LogCompilation)"
        )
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
        if let Some(mut timing) = reading.timing {
            let frames = timing.edges.keys().flat_map(|edge| [edge.caller, edge.outer]).flatten();
            let files = frames.filter_map(|frame| Some(frame.place?.file)).chain(timing.lines.keys().map(|key| key.0));
            for file in rustc_hash::FxHashSet::from_iter(files) {
                let of_file = self.facts.by_file.entry(file).or_insert_with(|| sources.saved_state(file));
                timing.newer_files.extend((recorded < of_file.modified).then_some(file));
            }
            self.facts.timings.push(timing);
        }
        for (file, mut fact) in reading.facts {
            let of_file = self.facts.by_file.entry(file).or_insert_with(|| sources.saved_state(file));
            fact.predates_source = recorded < of_file.modified;
            of_file.facts.push(fact);
        }
    }
}
