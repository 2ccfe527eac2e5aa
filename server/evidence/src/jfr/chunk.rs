//! A recording is a series of chunks of some megabytes, each with its own types and constants. One is held at a time.

use std::io::Read;

use anyhow::{Context, Result, ensure};
use rustc_hash::FxHashMap;

use super::input::Input;
use super::types::{Types, Value};

pub const MAGIC: &[u8] = b"FLR\0";

const HEADER_BYTES: u64 = 68;
const METADATA_EVENT: u64 = 0;
const CONSTANTS_EVENT: u64 = 1;
/// The pools that a stack is made of. The others are read only to get past them.
const KEPT_POOLS: [&str; 6] = [
    "jdk.types.StackTrace",
    "jdk.types.Method",
    "jdk.types.FrameType",
    "jdk.types.Symbol",
    "java.lang.Class",
    "java.lang.String",
];

pub struct Chunk {
    pub types: Types,
    /// All that follows the header.
    events: Vec<u8>,
    /// By type and key.
    constants: FxHashMap<(u64, u64), Value>,
}

impl Chunk {
    /// `None` at the end of the file.
    pub fn read(file: &mut impl Read) -> Result<Option<Self>> {
        let mut header = Vec::new();
        if file.take(HEADER_BYTES).read_to_end(&mut header)? == 0 {
            return Ok(None);
        }
        ensure!(header.len() as u64 == HEADER_BYTES && header.starts_with(MAGIC), "a chunk has no header");
        let past_header = |at: usize| u64::from_be_bytes(*header[at..].first_chunk()?).checked_sub(HEADER_BYTES);
        let (size, metadata) = past_header(8).zip(past_header(24)).context("a chunk was not finished")?;
        let mut events = Vec::new();
        ensure!(file.take(size).read_to_end(&mut events)? as u64 == size, "a chunk ends after the file");
        let types = events.get(metadata as usize..).and_then(read_types).context("a chunk has no types")?;
        let (kept, mut constants) = (KEPT_POOLS.map(|name| types.id_of(name)), FxHashMap::default());
        for mut input in events_of_type(&events, CONSTANTS_EVENT) {
            read_constants(&mut input, &types, &kept, &mut constants).context("its constants are unreadable")?;
        }
        Ok(Some(Self { types, events, constants }))
    }

    pub fn visit_events(&self, name: &str, visit: impl FnMut(Value)) {
        let Some(id) = self.types.id_of(name) else { return };
        events_of_type(&self.events, id).filter_map(|mut input| self.types.value(&mut input, id)).for_each(visit);
    }

    pub fn constant(&self, type_id: u64, key: u64) -> Option<&Value> {
        self.constants.get(&(type_id, key))
    }

    /// Follows fields, and the constants that they refer to.
    pub fn get<'v>(&'v self, value: &'v Value, path: &[&str]) -> Option<&'v Value> {
        path.iter().try_fold(value, |object, name| match self.types.field(object, name)? {
            &Value::Constant { type_id, key } => self.constant(type_id, key),
            value => Some(value),
        })
    }

    pub fn text<'v>(&'v self, value: &'v Value, path: &[&str]) -> Option<&'v str> {
        if let Value::Text(text) = self.get(value, path)? { Some(text) } else { None }
    }

    pub fn number(&self, value: &Value, path: &[&str]) -> Option<u64> {
        if let Value::Number(number) = self.get(value, path)? { Some(*number) } else { None }
    }
}

/// Each from after its size and type. They end where one has no size.
fn events_of_type(mut bytes: &[u8], wanted: u64) -> impl Iterator<Item = Input<'_>> {
    let all = std::iter::from_fn(move || {
        let size = usize::try_from(Input::new(bytes).number()?).ok()?;
        let mut input = Input::new(bytes.split_off(..size)?);
        input.number()?;
        Some((input.number()?, input))
    });
    all.filter(move |(type_id, _)| *type_id == wanted).map(|(_, input)| input)
}

fn read_types(bytes: &[u8]) -> Option<Types> {
    let mut input = events_of_type(bytes, METADATA_EVENT).next()?;
    skip_times_and_link(&mut input)?;
    Types::read(&mut input)
}

fn read_constants(
    input: &mut Input,
    types: &Types,
    kept: &[Option<u64>],
    constants: &mut FxHashMap<(u64, u64), Value>,
) -> Option<()> {
    skip_times_and_link(input)?;
    let _kind = input.byte()?;
    for _ in 0..input.count()? {
        let type_id = input.number()?;
        for _ in 0..input.count()? {
            let (key, value) = (input.number()?, types.value(input, type_id)?);
            if kept.contains(&Some(type_id)) {
                constants.insert((type_id, key), value);
            }
        }
    }
    Some(())
}

/// A start, a duration, and the id of the metadata or the way to the previous constants.
fn skip_times_and_link(input: &mut Input) -> Option<()> {
    (0..3).try_for_each(|_| input.number().map(drop))
}
