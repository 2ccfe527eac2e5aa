//! Callgrind has no columns. Where it recorded addresses, the program's debug information gives them.

use std::path::Path;

use addr2line::Context;
use addr2line::gimli::{Dwarf, EndianSlice, RunTimeEndian, SectionId};
use devirt_model::Name;
use object::{Object, ObjectSection, ReadCache};

use crate::lines;

/// The column of each address, if the program is still there and still has that address on that line.
/// `folders` are where to look if it has moved.
pub fn find(program: Name, folders: [&Path; 2], places: &[(u64, u32)]) -> Option<Vec<Option<u32>>> {
    let path = Path::new(program.as_str());
    let moved = folders.iter().filter_map(|folder| Some(folder.join(path.file_name()?)));
    let cache =
        ReadCache::new(std::iter::once(path.to_owned()).chain(moved).find_map(|path| lines::open_file(&path).ok())?);
    let object = object::File::parse(&cache).ok()?;
    let order = if object.is_little_endian() { RunTimeEndian::Little } else { RunTimeEndian::Big };
    let section = |id: SectionId| {
        // The largest sections describe variables, and play no part here.
        let found =
            object.section_by_name(id.name()).filter(|_| !matches!(id, SectionId::DebugLoc | SectionId::DebugLocLists));
        Ok::<_, ()>(EndianSlice::new(found.and_then(|section| section.data().ok()).unwrap_or_default(), order))
    };
    let context = Context::from_dwarf(Dwarf::load(section).ok()?).ok()?;
    let located =
        Vec::from_iter(places.iter().map(|&(address, line)| {
            context.find_location(address).ok()?.filter(|location| location.line == Some(line))
        }));
    // In a program that was built again, a few addresses stay on their lines by chance.
    let is_same_build = 10 * located.iter().flatten().count() >= 9 * located.len();
    is_same_build
        .then(|| located.iter().map(|location| location.as_ref()?.column.filter(|column| *column > 0)).collect())
}
