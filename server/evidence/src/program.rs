//! A program or library that was profiled: what its symbols and debug information say of an address.

use std::path::Path;

use addr2line::Context;
use addr2line::gimli::{Dwarf, EndianSlice, RunTimeEndian, SectionId};
use object::{Object, ObjectSection, ObjectSegment, ObjectSymbol, ReadCache, SymbolKind};
use typed_arena::Arena;

use crate::sampling::{Frame, SourcePosition};
use crate::sources::Sources;
use crate::{Function, lines};

pub type Section<'a> = EndianSlice<'a, RunTimeEndian>;
/// Holds the sections that were read.
pub type Storage = Arena<Vec<u8>>;

pub struct Program<'a> {
    pub build_id: Option<Vec<u8>>,
    /// `.eh_frame`, with its address.
    pub unwind_tables: Option<(Section<'a>, u64)>,
    segments: Vec<Segment>,
    /// In the order of their addresses.
    symbols: Vec<Symbol>,
    debug: Option<Context<Section<'a>>>,
}

struct Segment {
    file_offset: u64,
    size: u64,
    address: u64,
}

pub struct Symbol {
    pub address: u64,
    pub size: u64,
    name: Box<str>,
}

impl<'a> Program<'a> {
    /// `folders` are where to look if it has moved.
    pub fn open(path: &Path, folders: [&Path; 2], storage: &'a Storage) -> Option<Self> {
        let moved = folders.iter().filter_map(|folder| Some(folder.join(path.file_name()?)));
        let file = std::iter::once(path.to_owned()).chain(moved).find_map(|path| lines::open_file(&path).ok())?;
        let cache = ReadCache::new(file);
        let object = object::File::parse(&cache).ok()?;
        let order = if object.is_little_endian() { RunTimeEndian::Little } else { RunTimeEndian::Big };
        let section = |name: &str| {
            let data = object.section_by_name(name).and_then(|section| section.uncompressed_data().ok());
            Section::new(storage.alloc(data.unwrap_or_default().into_owned()), order)
        };
        // The largest sections describe variables, and play no part here.
        let is_needed = |id: SectionId| !matches!(id, SectionId::DebugLoc | SectionId::DebugLocLists);
        let dwarf = Dwarf::load(|id| Ok::<_, ()>(section(if is_needed(id) { id.name() } else { "" }))).ok();
        let segments = object.segments().map(|segment| {
            let (file_offset, size) = segment.file_range();
            Segment { file_offset, size, address: segment.address() }
        });
        let functions = object.symbols().chain(object.dynamic_symbols()).filter(|each| each.kind() == SymbolKind::Text);
        let mut symbols = Vec::from_iter(functions.filter_map(|each| {
            Some(Symbol { address: each.address(), size: each.size(), name: each.name().ok()?.into() })
        }));
        symbols.sort_by_key(|symbol| symbol.address);
        Some(Self {
            build_id: object.build_id().ok().flatten().map(<[u8]>::to_vec),
            unwind_tables: object.section_by_name(".eh_frame").map(|found| (section(".eh_frame"), found.address())),
            segments: segments.collect(),
            symbols,
            debug: dwarf.and_then(|dwarf| Context::from_dwarf(dwarf).ok()),
        })
    }

    pub fn address_of(&self, file_offset: u64) -> Option<u64> {
        self.segments.iter().find_map(|segment| {
            let within = file_offset.checked_sub(segment.file_offset).filter(|within| *within < segment.size)?;
            segment.address.checked_add(within)
        })
    }

    pub fn symbol_at(&self, address: u64) -> Option<&Symbol> {
        let after = self.symbols.partition_point(|symbol| symbol.address <= address);
        self.symbols[..after].last().filter(|symbol| address - symbol.address < symbol.size)
    }

    /// The line and the column.
    pub fn position_of(&self, address: u64) -> Option<(u32, Option<u32>)> {
        let location = self.debug.as_ref()?.find_location(address).ok()??;
        Some((location.line?, location.column.filter(|column| *column > 0)))
    }

    /// The innermost inlined function first. Never empty.
    pub fn frames_at(&self, address: u64, sources: &mut Sources) -> Vec<Frame> {
        let mut frames = Vec::new();
        if let Some(mut found) = self.debug.as_ref().and_then(|debug| debug.find_frames(address).skip_all_loads().ok())
        {
            while let Ok(Some(frame)) = found.next() {
                let name = frame.function.as_ref().and_then(|function| function.raw_name().ok());
                let function = name.and_then(|name| Function::of_native_frame(&name));
                let place = frame.location.and_then(|location| {
                    let column = location.column.filter(|column| *column > 0);
                    Some(SourcePosition { file: sources.at_path(location.file?)?, line: location.line?, column })
                });
                frames.push(Frame {
                    function: function.unwrap_or(Frame::nameless().function),
                    place,
                    is_inlined: true,
                });
            }
        }
        let last = frames.pop().unwrap_or_else(Frame::nameless);
        // Debug information leaves out the class of a method in an anonymous namespace.
        let function = self.symbol_at(address).and_then(|symbol| Function::of_native_frame(&symbol.name));
        frames.push(Frame { function: function.unwrap_or(last.function), place: last.place, is_inlined: false });
        frames
    }
}
