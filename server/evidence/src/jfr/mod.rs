//! A recording of the JDK Flight Recorder, or of async-profiler in its format: the samples of running Java code.

mod chunk;
mod input;
mod types;

use std::fs::File;

use anyhow::Result;
use devirt_model::Name;
use rustc_hash::FxHashMap;

use self::chunk::Chunk;
pub use self::chunk::MAGIC;
use self::types::Value;
use crate::sampling::{Frame, MAX_FRAMES, SourcePosition, Stacks, Weight};
use crate::sources::Sources;
use crate::{BRIDGE_FLAG, Function, JFR_RECIPE, Reading};

pub fn read(mut file: File, sources: &mut Sources) -> Result<Reading> {
    let (mut stacks, mut has_chunk) = (Stacks::default(), false);
    let is_whole = loop {
        let chunk = match Chunk::read(&mut file) {
            Ok(Some(chunk)) => chunk,
            Ok(None) => break true,
            Err(_) if has_chunk => break false,
            Err(error) => return Err(error.context("it is cut off or damaged; let the program end normally")),
        };
        has_chunk = true;
        let mut counts = FxHashMap::<u64, u64>::default();
        chunk.visit_events("jdk.ExecutionSample", |event| {
            if let Some(&Value::Constant { key, .. }) = chunk.types.field(&event, "stackTrace") {
                *counts.entry(key).or_default() += 1;
            }
        });
        for (key, count) in counts {
            let frames = frames_of(&chunk, key, sources).unwrap_or_default();
            stacks.add(&frames, Weight { own: count, ..Weight::default() }, sources);
        }
    };
    stacks.note_that_inlining_shows();
    let mut reading = stacks.finish(JFR_RECIPE);
    if !is_whole {
        reading.warnings.push(crate::CUT_OFF.to_owned());
    }
    Ok(reading)
}

/// None for a sample in the interpreter, whose calls say nothing of the compiled code's.
fn frames_of(chunk: &Chunk, key: u64, sources: &mut Sources) -> Option<Vec<Frame>> {
    let trace = chunk.constant(chunk.types.id_of("jdk.types.StackTrace")?, key)?;
    let Value::Array(recorded) = chunk.get(trace, &["frames"])? else { return None };
    let kind_of = |frame| chunk.text(frame, &["type", "description"]);
    if kind_of(recorded.first()?) == Some("Interpreted") {
        return None;
    }
    let mut frames: Vec<Frame> = Vec::new();
    for frame in recorded.iter().take(MAX_FRAMES) {
        let is_inlined = kind_of(frame) == Some("Inlined");
        // A bridge stands for the method that it calls, which is mostly inlined into it.
        if chunk.number(frame, &["method", "modifiers"]).is_some_and(|flags| flags & BRIDGE_FLAG != 0)
            && let Some(above) = frames.last_mut()
        {
            above.is_inlined &= is_inlined;
            continue;
        }
        let class = chunk.text(frame, &["method", "type", "name", "string"]).unwrap_or_default();
        let name = chunk.text(frame, &["method", "name", "string"]).unwrap_or_default();
        let function = Function::of_java(class, Name::new(name));
        let line = chunk.number(frame, &["lineNumber"]).and_then(|line| i32::try_from(line).ok()).unwrap_or(0);
        let file = sources.of_java_method(function).filter(|_| line > 0);
        frames.push(Frame {
            function,
            place: file.map(|file| SourcePosition { file, line: line as u32, column: None }),
            is_inlined,
        });
    }
    Some(frames)
}
