//! Collapsed stacks, as flame graphs take them: `main;draw;Circle::area 12`.

use anyhow::Result;
use rustc_hash::FxHashMap;

use super::{Frame, MAX_FRAMES, SourcePosition, Stacks, Weight};
use crate::lines::LineReader;
use crate::sources::Sources;
use crate::{Function, JFR_RECIPE, MAX_CALLS, PERF_RECIPE, Reading};

/// The first line may be longer than the start of a file that is looked at.
pub fn is_start(start: &str) -> bool {
    match start.lines().find(|line| !line.trim().is_empty() && !line.starts_with('#')) {
        Some(first) if start.contains('\n') => split(first).is_some(),
        Some(first) => first.contains(';') && !first.contains(char::is_control),
        None => false,
    }
}

pub fn read(mut lines: LineReader, sources: &mut Sources) -> Result<Reading> {
    let (mut stacks, mut frames) = (Stacks::default(), Vec::new());
    let (mut known, mut is_java) = (FxHashMap::<String, Frame>::default(), false);
    while let Some(line) = lines.next_line()? {
        let Some((stack, count)) = split(&line) else { continue };
        // The JVM's stubs are the dispatch itself, and so their caller's own time.
        let names = stack.rsplit(';').skip_while(|name| name.contains("table stub")).take(MAX_FRAMES);
        frames.clear();
        for name in names {
            if !known.contains_key(name) {
                let (frame, is_of_java) = frame(name, sources);
                is_java |= is_of_java;
                known.insert(name.to_owned(), frame);
            }
            frames.push(known[name]);
        }
        stacks.add(&frames, Weight { own: count.min(MAX_CALLS), ..Weight::default() }, sources);
    }
    Ok(stacks.finish(if is_java { JFR_RECIPE } else { PERF_RECIPE }))
}

fn split(line: &str) -> Option<(&str, u64)> {
    let (stack, count) = line.trim_end().rsplit_once([' ', '\t'])?;
    Some((stack.trim(), count.parse().ok()?))
}

/// Takes `geo::Circle::area`, `geo/Circle.area:12_[i]` and `geo/Circle:::area_[j]`. Also tells whether it is Java.
fn frame(text: &str, sources: &mut Sources) -> (Frame, bool) {
    let (text, mark) = text.rsplit_once("_[").unwrap_or((text, ""));
    let numbered = text.rsplit_once(':').and_then(|(name, line)| Some((name, line.parse::<u32>().ok()?)));
    let (name, line) = numbered.unwrap_or((text, 0));
    let of_java = Function::of_java_frame(name);
    let file = of_java.and_then(|function| sources.of_java_method(function));
    // The name of a program or a library, such as `a.out`, reads as a method too.
    let is_java = file.is_some() || matches!(mark, "j]" | "0]" | "1]") || of_java.is_some() && is_in_package(name);
    let function = of_java.or_else(|| Function::of_native_frame(name)).unwrap_or(Frame::nameless().function);
    let place = file.filter(|_| line > 0).map(|file| SourcePosition { file, line, column: None });
    (Frame { function, place, is_inlined: mark == "i]" }, is_java)
}

/// `geo/Circle.area`, and not `/usr/lib/libc.so.6`.
fn is_in_package(name: &str) -> bool {
    name.starts_with(char::is_alphabetic) && name.contains('/')
}
