//! Callgrind has no columns. Where it recorded addresses, the program's debug information gives them.

use std::path::Path;

use devirt_model::Name;

use crate::program::{Program, Storage};

/// The column of each address, if the program is still there and still has that address on that line.
/// `folders` are where to look if it has moved.
pub fn find(program: Name, folders: [&Path; 2], places: &[(u64, u32)]) -> Option<Vec<Option<u32>>> {
    let storage = Storage::new();
    let program = Program::open(Path::new(program.as_str()), folders, &storage)?;
    let position = |&(address, line): &(u64, u32)| program.position_of(address).filter(|(found, _)| *found == line);
    let located = Vec::from_iter(places.iter().map(position));
    // In a program that was built again, a few addresses stay on their lines by chance.
    let is_same_build = 10 * located.iter().flatten().count() >= 9 * located.len();
    is_same_build.then(|| located.into_iter().map(|position| position?.1).collect())
}
