//! A profile of `valgrind --tool=callgrind`: how often each call instruction reached each function.

mod columns;
mod parser;

use std::path::Path;

use anyhow::Result;
use rustc_hash::FxHashMap;

use self::parser::Parser;
use crate::lines::LineReader;
use crate::sources::Sources;
use crate::{Content, Fact, Function, Naming, Position, Profile, Reading};

pub fn read(mut lines: LineReader, sources: &mut Sources, path: &Path) -> Result<Reading> {
    let mut parser = Parser::default();
    while let Some(line) = lines.next_line()? {
        if line.ends_with('\n') {
            parser.read_line(line.trim_end(), sources);
        }
    }
    let mut reading = Reading::default();
    let mut instructions = Vec::from_iter(parser.instructions);
    instructions.retain(|(_, counts)| counts.keys().any(|function| sources.may_be_virtual(&function.name)));
    instructions.sort_by_key(|(instruction, _)| instruction.object);
    for of_object in instructions.chunk_by(|one, other| one.0.object == other.0.object) {
        let places: Option<Vec<_>> = of_object.iter().map(|(each, _)| Some((each.address?, each.line))).collect();
        let folders = [path.parent().unwrap_or(path), sources.root];
        let columns = places.and_then(|places| columns::find(of_object[0].0.object, folders, &places));
        for (index, (instruction, counts)) in of_object.iter().enumerate() {
            let position =
                columns.as_ref().and_then(|columns| columns[index]).map_or(Position::Unknown, Position::Column);
            let fact = Fact::new(instruction.line, position, instruction.caller, Content::Profile(profile(counts)));
            reading.facts.push((instruction.file, fact));
        }
    }
    if !parser.is_whole {
        reading.warnings.push("is cut off; what it has is used".to_owned());
    }
    if !parser.has_project_lines {
        reading.warnings.push("has no call on a line of this project; build the program with -g".to_owned());
    }
    Ok(reading)
}

fn profile(counts: &FxHashMap<Function, u64>) -> Profile {
    let mut targets = Vec::from_iter(counts.iter().map(|(function, calls)| (*function, *calls)));
    targets.sort_by_key(|&(function, calls)| (std::cmp::Reverse(calls), function));
    Profile { calls: counts.values().sum(), targets, naming: Naming::Body, inlining: None }
}
