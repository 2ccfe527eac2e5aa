//! The `perf.data` of Linux perf. Its samples are addresses, which the profiled programs turn into names and lines.

mod memory;
mod unwinding;

use std::fs::File;
use std::io::{BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use linux_perf_data::linux_perf_event_reader::{EventRecord, SampleRecord};
use linux_perf_data::{Feature, PerfFileReader, PerfFileRecord};

use self::memory::Memory;
use self::unwinding::Architecture;
use crate::program::Storage;
use crate::sampling::{ENTRY_BYTES, Stacks, Weight};
use crate::sources::Sources;
use crate::{PERF_RECIPE, Reading};

pub const MAGIC: &[u8] = b"PERFILE2";

/// The running function, its caller and the caller of that.
const DEPTH: usize = 3;
/// From here on the entries of a call chain are no addresses, but say whose addresses follow.
const FIRST_CONTEXT_MARKER: u64 = -4095_i64 as u64;
/// No compiler inlines more code than this unasked.
const MAX_INLINED_BYTES: u64 = 160;
const PIPE_HEADER_BYTES: u64 = 16;

pub fn read(mut file: File, sources: &mut Sources, path: &Path) -> Result<Reading> {
    let is_of_pipe = number_at(&mut file, 8)? == PIPE_HEADER_BYTES;
    if !is_of_pipe {
        check_sections(&mut file).context("it is cut off or damaged; let `perf record` end by itself, or by Ctrl-C")?;
    }
    file.rewind()?;
    let file = BufReader::new(file);
    let reader = if is_of_pipe { PerfFileReader::parse_pipe(file) } else { PerfFileReader::parse_file(file) };
    let PerfFileReader { mut perf_file, mut record_iter } = reader?;
    if perf_file.features().has_feature(Feature::COMPRESSED) {
        bail!("it is compressed; record without -z, or give the text of `perf script -F +srcline`");
    }
    let architecture = perf_file.arch().ok().flatten().and_then(Architecture::named);
    let builds = perf_file.build_ids().unwrap_or_default().into_values().map(|each| (each.path, each.build_id));
    let storage = Storage::new();
    let mut memory = Memory::new(builds.collect(), [path.parent().unwrap_or(path), sources.root], &storage);
    let (mut stacks, mut first_event) = (Stacks::default(), None);
    let is_whole = loop {
        let (event, record) = match record_iter.next_record(&mut perf_file) {
            Ok(Some(PerfFileRecord::EventRecord { attr_index, record })) => (attr_index, record),
            Ok(Some(PerfFileRecord::UserRecord(_))) => continue,
            Ok(None) => break true,
            Err(_) => break false,
        };
        match record.parse() {
            Ok(EventRecord::Mmap(map)) => {
                memory.map(map.pid, (map.address, map.length), map.page_offset, &map.path.as_slice());
            }
            Ok(EventRecord::Mmap2(map)) => {
                memory.map(map.pid, (map.address, map.length), map.page_offset, &map.path.as_slice());
            }
            Ok(EventRecord::Fork(fork)) => memory.fork(fork.ppid, fork.pid),
            // The samples of different events do not add up.
            Ok(EventRecord::Sample(sample)) if *first_event.get_or_insert(event) == event => {
                add_sample(&sample, architecture, &mut memory, &mut stacks, sources);
            }
            _ => {}
        }
    };
    stacks.note_that_inlining_shows();
    let mut reading = stacks.finish(PERF_RECIPE);
    let absences = memory.warnings(reading.timing.is_some());
    // A program that was rebuilt or is gone is why there are no symbols.
    reading.warnings.retain(|_| reading.timing.is_some() || absences.is_empty());
    reading.warnings.extend(absences);
    if !is_whole {
        reading.warnings.push(crate::CUT_OFF.to_owned());
    }
    Ok(reading)
}

fn add_sample(
    sample: &SampleRecord,
    architecture: Option<Architecture>,
    memory: &mut Memory,
    stacks: &mut Stacks,
    sources: &mut Sources,
) {
    let (process, address) = (sample.pid.unwrap_or_default(), sample.ip.unwrap_or_default());
    let callers = architecture.and_then(|it| unwinding::return_addresses(sample, it, memory, DEPTH - 1));
    let callers = callers.unwrap_or_else(|| {
        let chain = sample.callchain.iter().flat_map(|chain| (0..chain.len()).filter_map(|index| chain.get(index)));
        chain.filter(|entry| *entry < FIRST_CONTEXT_MARKER).skip(1).take(DEPTH - 1).collect()
    });
    let mut frames = memory.frames_at(process, address, sources).to_vec();
    for caller in callers {
        frames.extend(memory.frames_at(process, caller.wrapping_sub(1), sources));
    }
    let (offset, size) = memory.within_function(process, address).unwrap_or((u64::MAX, 0));
    let weight = Weight { own: 1, entry: u64::from(offset < ENTRY_BYTES), is_bulky: size > MAX_INLINED_BYTES };
    stacks.add(&frames, weight, sources);
}

/// The parser allocates whatever the table of sections after the data asks for.
fn check_sections(file: &mut File) -> Result<()> {
    let length = file.metadata()?.len();
    let data_size = number_at(file, 48)?;
    ensure!(data_size > 0, "it has no data");
    let table = number_at(file, 40)?.saturating_add(data_size);
    let mut count = 0;
    for word in 0..4 {
        count += u64::from(number_at(file, 72 + 8 * word)?.count_ones());
    }
    let headers = [24, 56].into_iter().chain((0..count).map(|index| table.saturating_add(16 * index)));
    for header in headers {
        let end = number_at(file, header)?.saturating_add(number_at(file, header + 8)?);
        ensure!(end <= length, "a section ends after the file");
    }
    Ok(())
}

fn number_at(file: &mut File, offset: u64) -> Result<u64> {
    let mut bytes = [0; 8];
    file.seek(SeekFrom::Start(offset))?;
    file.read_exact(&mut bytes)?;
    Ok(u64::from_le_bytes(bytes))
}
