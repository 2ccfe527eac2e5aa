//! The sizes of functions in ELF and Mach-O files, and in archives of them.

use std::path::Path;

use anyhow::{Result, bail, ensure};
use devirt_model::Name;
use object::read::archive::ArchiveFile;
use object::read::macho::{FatArch, MachOFatFile32, MachOFatFile64};
use object::{BinaryFormat, FileKind, Object, ObjectKind, ObjectSection, ObjectSymbol, ReadCache, ReadRef, SymbolKind};

use crate::sources::Sources;
use crate::{Function, Symbol, Symbols, lines};

const FORMATS: &str = "it is not an ELF or Mach-O file, nor an archive of them";

/// Gives the warnings.
pub fn read(path: &Path, sources: &Sources, symbols: &mut Symbols) -> Result<Vec<String>> {
    let file = lines::open_file(path)?;
    let mut reader = Reader { sources, symbols, objects: 0, others: 0, has_names: false, uses_pure_virtual: false };
    let length = file.metadata()?.len();
    reader.read_part(&file, (0, length), 0)?;
    ensure!(reader.objects > 0, "{FORMATS}; objects compiled for LTO hold no code yet");

    let mut warnings = Vec::new();
    if !reader.has_names {
        warnings.push("is stripped, so only the functions that it exports have sizes".to_owned());
    }
    if reader.others > 0 {
        warnings.push(format!("has {} members that are not ELF or Mach-O; they are left out", reader.others));
    }
    reader.symbols.uses_pure_virtual |= reader.uses_pure_virtual;
    Ok(warnings)
}

struct Reader<'a> {
    sources: &'a Sources<'a>,
    symbols: &'a mut Symbols,
    objects: usize,
    others: usize,
    has_names: bool,
    uses_pure_virtual: bool,
}

impl Reader<'_> {
    /// A universal binary can hold archives, and those hold objects. Only their tables are read into memory.
    fn read_part(&mut self, file: &std::fs::File, (offset, length): (u64, u64), depth: usize) -> Result<()> {
        let cache = ReadCache::new(file);
        let data = cache.range(offset, length);
        let parts = match FileKind::parse(data) {
            Ok(FileKind::Archive) if depth < 2 => {
                let archive = ArchiveFile::parse(data)?;
                ensure!(!archive.is_thin(), "it is a thin archive; name its objects instead");
                archive.members().map_while(Result::ok).map(|member| member.file_range()).collect()
            }
            Ok(FileKind::MachOFat32) if depth == 0 => {
                Vec::from_iter(MachOFatFile32::parse(data)?.arches().first().map(FatArch::file_range))
            }
            Ok(FileKind::MachOFat64) if depth == 0 => {
                Vec::from_iter(MachOFatFile64::parse(data)?.arches().first().map(FatArch::file_range))
            }
            Ok(FileKind::Elf32 | FileKind::Elf64 | FileKind::MachO32 | FileKind::MachO64) => {
                self.add(&object::File::parse(data)?);
                Vec::new()
            }
            _ => bail!(FORMATS),
        };
        for (start, length) in parts {
            let failed = self.read_part(file, (offset.saturating_add(start), length), depth + 1).is_err();
            self.others += usize::from(failed);
        }
        Ok(())
    }

    fn add<'data, R: ReadRef<'data>>(&mut self, object: &object::File<'data, R>) {
        self.objects += 1;
        let all = || object.symbols().chain(object.dynamic_symbols());
        let functions =
            Vec::from_iter(all().filter(|symbol| symbol.kind() == SymbolKind::Text && !symbol.is_undefined()));
        // A stripped Mach-O file keeps its table, with only the exported names.
        let is_mach_o = object.format() == BinaryFormat::MachO;
        self.has_names |= object.kind() == ObjectKind::Relocatable
            || object.symbols().any(|symbol| !is_mach_o || symbol.is_local() && symbol.is_definition());
        // From a shared library it costs the program nothing.
        let defines = |part| functions.iter().any(|symbol| symbol.name().is_ok_and(|name| name.contains(part)));
        self.uses_pure_virtual |= defines("__cxa_pure_virtual") && defines("__cxa_demangle");

        // Mach-O has no sizes: a function reaches to the next one, or to the end of its section.
        let mut starts = Vec::from_iter(functions.iter().map(ObjectSymbol::address));
        starts.sort_unstable();
        for symbol in &functions {
            let Some(name) = symbol.name().ok().filter(|name| may_name_virtual(name, self.sources)) else { continue };
            let Some((function, signature)) = Function::parse(name) else { continue };
            let up_to_next = || {
                let section = object.section_by_index(symbol.section_index()?).ok()?;
                let end = section.address().checked_add(section.size())?;
                let next = starts.get(starts.partition_point(|&start| start <= symbol.address()));
                next.map_or(end, |&next| next.min(end)).checked_sub(symbol.address())
            };
            let bytes = if is_mach_o { up_to_next().unwrap_or(0) } else { symbol.size() };
            let named = self.symbols.by_name.entry((Name::new(function.simple_class()), function.name)).or_default();
            // An inline function is in every object that uses it, and the linker keeps one.
            named.entry(name.into()).or_insert(Symbol { function, signature, bytes });
        }
    }
}

/// Saves demangling the many functions that have no such name anywhere in them.
fn may_name_virtual(mangled: &str, sources: &Sources) -> bool {
    let mut rest = mangled;
    while let Some(at) = rest.find(|next: char| next.is_ascii_digit()) {
        let after = rest[at..].trim_start_matches(|next: char| next.is_ascii_digit());
        let length = rest[at..rest.len() - after.len()].parse().unwrap_or(0);
        if after.get(..length).is_some_and(|name| sources.may_be_virtual(name)) {
            return true;
        }
        // Digits also number substitutions and offsets, so no name can be skipped over.
        rest = &rest[at + 1..];
    }
    false
}
