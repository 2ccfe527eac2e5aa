//! Which program each profiled process had at each address.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::unwinding::UnwindTable;
use crate::program::{Program, Storage};
use crate::sampling::Frame;
use crate::sources::Sources;

pub struct Memory<'a> {
    /// By process, then by start.
    mappings: FxHashMap<i32, BTreeMap<u64, Mapping>>,
    modules: Vec<Module<'a>>,
    by_path: FxHashMap<Vec<u8>, usize>,
    /// The build ids that were recorded, by path.
    builds: FxHashMap<Vec<u8>, Vec<u8>>,
    folders: [&'a Path; 2],
    storage: &'a Storage,
    frames: FxHashMap<Option<(usize, u64)>, Vec<Frame>>,
}

#[derive(Clone, Copy)]
struct Mapping {
    length: u64,
    file_offset: u64,
    module: usize,
}

/// Only those that samples fall in are opened.
struct Module<'a> {
    path: PathBuf,
    build_id: Option<Vec<u8>>,
    program: OnceCell<Result<Program<'a>, Absence>>,
    unwind_table: OnceCell<Option<UnwindTable<'a>>>,
}

enum Absence {
    Missing,
    Rebuilt,
}

impl<'a> Memory<'a> {
    pub fn new(builds: FxHashMap<Vec<u8>, Vec<u8>>, folders: [&'a Path; 2], storage: &'a Storage) -> Self {
        let (mappings, modules, by_path, frames) = Default::default();
        Self { mappings, modules, by_path, builds, folders, storage, frames }
    }

    pub fn map(&mut self, process: i32, (start, length): (u64, u64), file_offset: u64, path: &[u8]) {
        let module = *self.by_path.entry(path.to_vec()).or_insert_with(|| {
            self.modules.push(Module {
                path: String::from_utf8_lossy(path).into_owned().into(),
                build_id: self.builds.get(path).cloned(),
                program: OnceCell::new(),
                unwind_table: OnceCell::new(),
            });
            self.modules.len() - 1
        });
        let mappings = self.mappings.entry(process).or_default();
        mappings.extract_if(start..start.saturating_add(length), |_, _| true).for_each(drop);
        mappings.insert(start, Mapping { length, file_offset, module });
    }

    pub fn fork(&mut self, parent: i32, child: i32) {
        if parent != child {
            self.mappings.insert(child, self.mappings.get(&parent).cloned().unwrap_or_default());
        }
    }

    pub fn frames_at(&mut self, process: i32, address: u64, sources: &mut Sources) -> &[Frame] {
        let found = self.find(process, address);
        let key = found.map(|(module, _, address)| (module, address));
        #[expect(clippy::map_entry, reason = "`found` borrows all of `self`, so no entry can be held meanwhile")]
        if !self.frames.contains_key(&key) {
            let frames = found.map(|(_, program, address)| program.frames_at(address, sources));
            self.frames.insert(key, frames.unwrap_or_else(|| vec![Frame::nameless()]));
        }
        &self.frames[&key]
    }

    /// How far into its function an address is, and the function's size.
    pub fn within_function(&self, process: i32, address: u64) -> Option<(u64, u64)> {
        let (_, program, address) = self.find(process, address)?;
        program.symbol_at(address).map(|symbol| (address - symbol.address, symbol.size))
    }

    /// With the address as the table has it.
    pub fn unwind_table(&self, process: i32, address: u64) -> Option<(&UnwindTable<'a>, u64)> {
        let (module, program, address) = self.find(process, address)?;
        Some((self.modules[module].unwind_table.get_or_init(|| UnwindTable::of(program)).as_ref()?, address))
    }

    /// The system's libraries may be missing without harm, as long as the project's program `is_found`.
    pub fn warnings(&self, is_found: bool) -> Vec<String> {
        let warning = |module: &Module| match module.program.get()? {
            Err(Absence::Rebuilt) => Some(format!("is of another build of {}; record it again", module.path.display())),
            Err(Absence::Missing) if !is_found && module.build_id.is_some() && module.path.is_absolute() => {
                Some(format!("needs {}, which is gone; put it beside the profile", module.path.display()))
            }
            _ => None,
        };
        self.modules.iter().filter_map(warning).collect()
    }

    fn find(&self, process: i32, address: u64) -> Option<(usize, &Program<'a>, u64)> {
        let (start, mapping) = self.mappings.get(&process)?.range(..=address).next_back()?;
        let within = Some(address - start).filter(|within| *within < mapping.length)?;
        let module = &self.modules[mapping.module];
        let program = module.program.get_or_init(|| module.open(self.folders, self.storage)).as_ref().ok()?;
        Some((mapping.module, program, program.address_of(mapping.file_offset.checked_add(within)?)?))
    }
}

impl<'a> Module<'a> {
    fn open(&self, folders: [&Path; 2], storage: &'a Storage) -> Result<Program<'a>, Absence> {
        let program = Program::open(&self.path, folders, storage).ok_or(Absence::Missing)?;
        // perf pads a short id with zeros, and the parser trims them.
        match (&self.build_id, &program.build_id) {
            (Some(recorded), Some(found)) if !recorded.starts_with(found) && !found.starts_with(recorded) => {
                Err(Absence::Rebuilt)
            }
            _ => Ok(program),
        }
    }
}
