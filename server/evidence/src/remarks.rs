//! GCC's `-fopt-info` and Clang's `-Rpass` lines, wherever they stand in a build log.

use anyhow::{Result, ensure};
use devirt_model::Name;
use rustc_hash::FxHashSet;

use crate::lines::LineReader;
use crate::sources::Sources;
use crate::{Action, Content, Fact, Function, Position, Reading, Remark};

const FORMATS: &str = "GCC's -fopt-info or Clang's -Rpass";

const OTHER: Remark = Remark { action: Action::Other, target: None };

/// In each pattern, `CALLER` and `TARGET` stand for functions and `*` for any text. The first that fits counts.
const PATTERNS: &[(&str, Action)] = &[
    ("speculatively devirtualizing call in CALLER to TARGET", Action::Guarded),
    ("speculatively promoting * in CALLER to TARGET", Action::Guarded),
    ("Indirect call -> direct call * => TARGET transformation*", Action::Guarded),
    ("devirtualizing call in CALLER to TARGET", Action::MadeDirect),
    ("folding virtual function call to TARGET", Action::MadeDirect),
    ("converting indirect call in CALLER to direct call to TARGET", Action::MadeDirect),
    ("converting indirect call to function TARGET", Action::MadeDirect),
    ("Inlined TARGET into CALLER which now has*", Action::Inlined),
    ("Inlining TARGET into CALLER", Action::Inlined),
    ("single-impl: devirtualized a call toTARGET", Action::MadeDirect),
    ("*-ret-val: devirtualized a call toTARGET", Action::Folded),
    ("virtual-const-prop*: devirtualized a call toTARGET", Action::Folded),
    ("Promote indirect call to TARGET with count*", Action::Guarded),
    ("'TARGET' inlined into 'CALLER'*", Action::Inlined),
];

pub fn read(mut lines: LineReader, sources: &mut Sources) -> Result<Reading> {
    let start = lines.start()?;
    let is_profile = start.contains("<hotspot_log") || start.starts_with("# callgrind format");
    ensure!(!start.contains('\0') && !is_profile, "it is not a build log with the output of {FORMATS}");
    // A header's remarks come again from each file that includes it.
    let (mut facts, mut placeless, mut elsewhere) = (FxHashSet::default(), 0, 0);
    while let Some(line) = lines.next_line()? {
        let line = without_colours(line.trim_end());
        let Some((prefix, line_number, column, text)) = split_place(&line) else {
            placeless += usize::from(line.contains("devirtualizing call in"));
            continue;
        };
        let Some((remark, caller)) = parse(text) else { continue };
        // The path is at the end of whatever the build tool has put in front, and may have spaces itself.
        let starts = std::iter::once(0).chain(prefix.match_indices([' ', '>']).map(|(at, _)| at + 1));
        let Some(file) = starts.take(32).find_map(|start| sources.at_path(&prefix[start..])) else {
            elsewhere += 1;
            continue;
        };
        let is_of_site =
            remark.action != Action::Other && remark.target.is_none_or(|target| sources.may_be_virtual(&target.name));
        let position = if column == 0 { Position::Unknown } else { Position::Column(column) };
        let fact = if is_of_site {
            Fact::new(line_number, position, caller, Content::Remark(remark))
        } else {
            Fact::new(0, Position::Unknown, Name::default(), Content::Remark(OTHER))
        };
        facts.insert((file, fact));
    }
    let mut warnings = Vec::new();
    if placeless > 0 {
        warnings.push(format!("has {placeless} remarks with no place, as GCC gives under LTO; they are left out"));
    } else if facts.is_empty() && elsewhere > 0 {
        warnings.push("has remarks, but none on a file of this project".to_owned());
    } else if facts.is_empty() {
        warnings.push(format!("has no remark of {FORMATS}; compilers write them to standard error"));
    }
    Ok(Reading { facts: facts.into_iter().collect(), timing: None, warnings })
}

/// `path:line:column: text`
fn split_place(line: &str) -> Option<(&str, u32, u32, &str)> {
    line.match_indices(": ").take(16).find_map(|(at, _)| {
        let (rest, column) = line[..at].rsplit_once(':')?;
        let (prefix, line_number) = rest.rsplit_once(':')?;
        Some((prefix, line_number.parse().ok()?, column.parse().ok()?, &line[at + 2..]))
    })
}

/// `None` for a warning or an error. A linker prints Clang's remarks without their label.
fn parse(text: &str) -> Option<(Remark, Name)> {
    let labelled = ["optimized:", "remark:", "missed:"].iter().find_map(|label| text.strip_prefix(label));
    let message = labelled.unwrap_or(text).split(" [-R").next()?.trim();
    let known = PATTERNS.iter().find_map(|(pattern, action)| {
        let (caller, target) = captures(pattern, message)?;
        let target = function(target).filter(|target| !target.class.is_empty());
        let is_nameless = target.is_none() && (*action == Action::Inlined || !message.ends_with("call to"));
        let remark = Remark { action: if is_nameless { Action::Other } else { *action }, target };
        Some((remark, function(caller).map(|caller| caller.name).unwrap_or_default()))
    });
    known.or(labelled.map(|_| (OTHER, Name::default())))
}

fn function(text: &str) -> Option<Function> {
    Function::parse(text.trim()).map(|(function, _)| function)
}

/// The caller and the target, each empty if the pattern has none.
fn captures<'a>(mut pattern: &str, mut text: &'a str) -> Option<(&'a str, &'a str)> {
    const HOLES: [&str; 3] = ["CALLER", "TARGET", "*"];
    let next_hole = |pattern: &str| (0..3).filter_map(|hole| Some((pattern.find(HOLES[hole])?, hole))).min();
    let mut found = [""; 3];
    while let Some((at, hole)) = next_hole(pattern) {
        text = text.strip_prefix(&pattern[..at])?;
        pattern = &pattern[at + HOLES[hole].len()..];
        let literal = &pattern[..next_hole(pattern).map_or(pattern.len(), |(at, _)| at)];
        (found[hole], text) = text.split_at(if literal.is_empty() { text.len() } else { text.find(literal)? });
    }
    (pattern == text).then_some((found[0], found[1]))
}

fn without_colours(line: &str) -> String {
    let mut parts = line.split('\x1b');
    let plain = parts.next().into_iter();
    plain
        .chain(parts.map(|part| part.split_once(|next: char| next.is_ascii_alphabetic()).map_or("", |(_, rest)| rest)))
        .collect()
}
