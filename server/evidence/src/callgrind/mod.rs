//! A profile of `valgrind --tool=callgrind`: how often each call instruction reached each function.

mod columns;
mod parser;

use std::path::Path;

use anyhow::Result;
use devirt_model::Name;
use rustc_hash::FxHashMap;

use self::parser::{Calls, Instruction, Parser};
use crate::lines::LineReader;
use crate::sources::Sources;
use crate::{Content, Edge, Fact, Frame, Function, Naming, Position, Profile, Reading, SourcePosition, Timing, Weight};

/// Loading the vtable and its slot, moving the arguments, calling and returning.
const DISPATCH_INSTRUCTIONS: u64 = 6;
/// A callee that runs more than this gains too little from being inlined.
const MAX_INLINED_INSTRUCTIONS: u64 = 24;

pub fn read(mut lines: LineReader, sources: &mut Sources, path: &Path) -> Result<Reading> {
    let mut parser = Parser::default();
    while let Some(line) = lines.next_line()? {
        if line.ends_with('\n') {
            parser.read_line(line.trim_end(), sources);
        }
    }
    let mut reading = Reading::default();
    let mut timing = Timing { total: parser.total, ..Timing::default() };
    let mut instructions = Vec::from_iter(parser.instructions);
    instructions.retain(|(_, counts)| counts.keys().any(|function| sources.may_be_virtual(&function.name)));
    instructions.sort_by_key(|(instruction, _)| instruction.object);
    for of_object in instructions.chunk_by(|one, other| one.0.object == other.0.object) {
        let places: Option<Vec<_>> = of_object.iter().map(|(each, _)| Some((each.address?, each.line))).collect();
        let folders = [path.parent().unwrap_or(path), sources.root];
        let columns = places.and_then(|places| columns::find(of_object[0].0.object, folders, &places));
        for (index, (instruction, counts)) in of_object.iter().enumerate() {
            let column = columns.as_ref().and_then(|columns| columns[index]);
            add_costs(&mut timing, instruction, column, counts);
            let position = column.map_or(Position::Unknown, Position::Column);
            let fact = Fact::new(instruction.line, position, instruction.caller, Content::Profile(profile(counts)));
            reading.facts.push((instruction.file, fact));
        }
    }
    reading.timing = Some(timing).filter(|timing| timing.total > 0 && parser.has_project_lines);
    if !parser.is_whole {
        reading.warnings.push(crate::CUT_OFF.to_owned());
    }
    if !parser.has_project_lines {
        reading.warnings.push("has no call on a line of this project; build the program with -g".to_owned());
    }
    Ok(reading)
}

fn add_costs(timing: &mut Timing, instruction: &Instruction, column: Option<u32>, counts: &FxHashMap<Function, Calls>) {
    let function = Function { class: Name::default(), name: instruction.caller };
    let place = Some(SourcePosition { file: instruction.file, line: instruction.line, column });
    let caller = Some(Frame { function, place, is_inlined: false });
    for (&callee, calls) in counts {
        let entry = calls.count * DISPATCH_INSTRUCTIONS;
        let is_bulky = calls.instructions / calls.count > MAX_INLINED_INSTRUCTIONS;
        // The return is counted among the callee's instructions too.
        let own = entry.saturating_add(calls.instructions.saturating_sub(calls.count));
        let edge = Edge { callee, is_inlined: false, caller, outer: None };
        timing.edges.entry(edge).or_default().add(Weight { own, entry, is_bulky });
    }
}

fn profile(counts: &FxHashMap<Function, Calls>) -> Profile {
    let mut targets = Vec::from_iter(counts.iter().map(|(function, calls)| (*function, calls.count)));
    targets.sort_by_key(|&(function, calls)| (std::cmp::Reverse(calls), function));
    Profile { calls: counts.values().map(|calls| calls.count).sum(), targets, naming: Naming::Body, inlining: None }
}
