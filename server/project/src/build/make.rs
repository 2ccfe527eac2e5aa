//! Targets in the files of Make and Automake, and in the projects of Visual Studio and qmake.

use super::variables::Variables;
use super::{BuildFile, Targets};

/// A makefile can do anything, so this only looks for the signs of a library.
pub fn read_makefile(file: &BuildFile, has_entry: &dyn Fn(&str) -> bool, targets: &mut Targets) {
    if file.text.starts_with("# CMAKE generated") || file.text.starts_with("# Makefile.in generated") {
        return;
    }
    let lines = logical_lines(&file.text);
    let words = || lines.iter().flat_map(|line| line.split([' ', '\t', ':', '=', '@']));
    let makes_library = |word: &str| {
        matches!(word, "-shared" | "-dynamiclib" | "-rdynamic" | "ar" | "$(AR)" | "${AR}" | "libtool" | "$(LIBTOOL)")
            || word.contains("_LIBRARY)")
    };
    let copies_headers = |line: &String| {
        let line = line.to_lowercase();
        let copies = line.split(|next: char| !next.is_alphabetic()).any(|word| matches!(word, "install" | "cp"));
        copies && ["include", "header", ".h"].iter().any(|sign| line.contains(sign))
    };
    let is_offering = lines.iter().any(copies_headers);
    if is_offering {
        targets.unsure_folders.push(file.folder().to_owned());
    }
    if is_offering || words().any(makes_library) {
        targets.add_library(file.folder(), false);
    } else if words().any(|word| word == "-o") && has_entry(file.folder()) {
        targets.add_program(file, "", false);
    }
}

pub fn read_automake<'a>(files: impl Iterator<Item = &'a BuildFile<'a>>, targets: &mut Targets) {
    for file in files {
        let (folder, lines) = (file.folder(), logical_lines(&file.text));
        let assignments = Vec::from_iter(lines.iter().filter_map(|line| {
            let (name, value) = line.split_once('=')?;
            let words = value.split_whitespace().map(|word| word.replace('(', "{").replace(')', "}"));
            Some((name.trim_end_matches(['+', ':']).trim(), Vec::from_iter(words)))
        }));
        let mut variables = Variables::default();
        assignments.iter().for_each(|(name, words)| variables.add(folder, name, words.clone()));
        for (name, words) in &assignments {
            let is_installed = !["noinst_", "check_", "EXTRA_"].iter().any(|prefix| name.contains(prefix));
            if name.ends_with("_PROGRAMS") && is_installed {
                words.iter().for_each(|program| targets.add_program(file, program, true));
            } else if name.ends_with("LIBRARIES") {
                targets.add_library(folder, !is_installed);
            } else if name.ends_with("_HEADERS") && is_installed {
                variables.offer(folder, "", words, targets);
                targets.listing_folders.push(folder.to_owned());
            }
        }
    }
}

pub fn read_ide_project(file: &BuildFile, targets: &mut Targets) {
    let dense = String::from_iter(file.text.split_whitespace());
    if dense.contains("Library</ConfigurationType>") || dense.contains("TEMPLATE=lib") {
        targets.add_library(file.folder(), false);
    } else if dense.contains(">Application</ConfigurationType>") || dense.contains("SOURCES+=") {
        targets.add_program(file, crate::paths::file_name(file.path), false);
    }
}

fn logical_lines(text: &str) -> Vec<String> {
    let joined = text.replace("\r\n", "\n").replace("\\\n", " ");
    joined.lines().map(|line| line.split('#').next().unwrap_or(line).to_owned()).collect()
}
