//! HotSpot's compilation log: the receivers that C2 saw at each call, and whether it inlined.

mod class_file;
mod log;

use std::collections::BTreeSet;

use anyhow::Result;
use devirt_model::Name;

pub(crate) use self::log::Log;
use crate::lines::LineReader;
use crate::sources::{Sources, only};
use crate::{Content, Fact, Reading};

pub fn read(mut lines: LineReader, sources: &Sources, class_files: &dyn Fn(&str) -> Vec<Vec<u8>>) -> Result<Reading> {
    let mut log = Log::default();
    while let Some(line) = lines.next_line()? {
        log.read_line(line.trim());
    }
    let mut reading = Reading::default();
    let mut calls = Vec::from_iter(log.calls);
    calls.sort_by_key(|(place, _)| place.method.class);
    let [mut missing, mut changed, mut ambiguous] = [(); 3].map(|()| BTreeSet::new());
    for of_class in calls.chunk_by(|one, other| one.0.method.class == other.0.method.class) {
        let class = of_class[0].0.method.class;
        // The classes that the JVM makes, such as `Main$$Lambda/0x7f00`, have no source.
        if class.contains('/') {
            continue;
        }
        let binary_name = class.replace('.', "/");
        let (package, simple_name) = binary_name.rsplit_once('/').unwrap_or(("", &binary_name));
        let candidates = class_files(&binary_name);
        let parsed = Vec::from_iter(candidates.iter().filter_map(|bytes| class_file::parse(bytes, &binary_name)));
        let by_convention = format!("{}.java", simple_name.split('$').next().unwrap_or_default());
        let files =
            sources.in_package(package, parsed.iter().find_map(class_file::source_name).unwrap_or(&by_convention));
        if files.is_empty() {
            continue;
        }
        let Some(file) = only(files.into_iter()) else {
            ambiguous.insert(class);
            continue;
        };
        for (place, profile) in of_class.iter().filter(|(place, _)| !place.method.is_bridge) {
            match parsed.iter().find_map(|class| class_file::locate(class, place, profile.targets[0].0.name)) {
                Some((line, position)) => {
                    let content = Content::Profile(profile.clone());
                    reading.facts.push((file, Fact::new(line, position, place.method.source_name(), content)));
                }
                None if parsed.is_empty() => drop(missing.insert(class)),
                None => drop(changed.insert(class)),
            }
        }
    }
    let problems = [
        (missing, "whose class file, which gives the lines, was not found; build the project or pass --classpath"),
        (changed, "whose class file has changed since, or has no line numbers"),
        (ambiguous, "that the project has several sources for"),
    ];
    for (classes, problem) in problems.iter().filter(|(classes, _)| !classes.is_empty()) {
        reading.warnings.push(format!("has calls that are left out, in classes {problem}: {}", some_of(classes)));
    }
    if !log.is_whole {
        reading.warnings.push(crate::CUT_OFF.to_owned());
    }
    if calls.is_empty() {
        reading.warnings.push("has no call that C2 compiled; let the program run longer, and end normally".to_owned());
    } else if reading.facts.is_empty() && reading.warnings.is_empty() {
        reading.warnings.push("has no compiled call of this project".to_owned());
    }
    Ok(reading)
}

fn some_of(classes: &BTreeSet<Name>) -> String {
    const MAX_NAMED: usize = 3;
    let named = Vec::from_iter(classes.iter().take(MAX_NAMED).map(|class| class.as_str())).join(", ");
    if classes.len() > MAX_NAMED { format!("{named} and {} more", classes.len() - MAX_NAMED) } else { named }
}
