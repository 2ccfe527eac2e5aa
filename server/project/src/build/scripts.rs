//! Targets and offered headers in Meson's and Bazel's files.

use super::calls::{self, Statement};
use super::variables::Variables;
use super::{BuildFile, Targets};

type Script<'a> = (&'a BuildFile<'a>, Vec<Statement<'a>>);

pub fn read_meson<'a>(files: impl Iterator<Item = &'a BuildFile<'a>>, targets: &mut Targets) {
    let (scripts, variables) = parse(files);
    for (file, statements) in &scripts {
        for call in statements.iter().filter(|statement| !statement.is_assignment) {
            let (folder, words) = (file.folder(), call.words_of(""));
            let is_installed = call.words_of("install").iter().any(|value| value != "${false}");
            let is_for_headers = || call.words_of("install_dir").concat().contains("include");
            match call.name {
                "executable" => targets.add_program(file, words.first().map_or("", String::as_str), is_installed),
                "static_library" => targets.add_library(folder, !is_installed),
                "library" | "shared_library" | "both_libraries" | "shared_module" | "extension_module"
                | "build_target" => {
                    targets.add_library(folder, false);
                }
                "declare_dependency" => targets.add_library(folder, true),
                "install_headers" | "install_subdir" | "install_data"
                    if call.name == "install_headers" || is_for_headers() =>
                {
                    variables.offer(folder, "", &words, targets);
                    targets.listing_folders.push(folder.to_owned());
                }
                _ => {}
            }
        }
    }
}

pub fn read_bazel<'a>(files: impl Iterator<Item = &'a BuildFile<'a>>, targets: &mut Targets) {
    let (scripts, variables) = parse(files);
    for (file, statements) in &scripts {
        let folder = file.folder();
        let by_default = Vec::from_iter(statements.iter().flat_map(|call| call.words_of("default_visibility")));
        for call in statements.iter().filter(|statement| !statement.is_assignment) {
            let headers = ["hdrs", "textual_hdrs"].map(|keyword| call.words_of(keyword)).concat();
            if call.name.ends_with("cc_binary") && call.words_of("linkshared").is_empty() {
                targets.add_program(file, &call.words_of("name").concat(), false);
            } else if call.name == "cc_library" {
                let stated = call.words_of("visibility");
                let visibility = if stated.is_empty() { &by_default } else { &stated };
                let is_inside =
                    |label: &String| label.ends_with("__") && !label.starts_with('@') || label.ends_with(":private");
                if !visibility.iter().all(is_inside) {
                    let names = Vec::from_iter(headers.iter().map(|label| label.replace(':', "")));
                    variables.offer(folder, folder, &names, targets);
                }
                targets.listing_folders.push(folder.to_owned());
                targets.add_library(folder, false);
            } else if call.name.contains("library") && !call.name.contains("java") || !headers.is_empty() {
                targets.unsure_folders.push(folder.to_owned());
                targets.add_library(folder, false);
            }
        }
    }
}

fn parse<'a>(files: impl Iterator<Item = &'a BuildFile<'a>>) -> (Vec<Script<'a>>, Variables<'a>) {
    let scripts = Vec::from_iter(files.map(|file| (file, calls::statements(&file.text))));
    let mut variables = Variables::default();
    for (file, statements) in &scripts {
        for assignment in statements.iter().filter(|statement| statement.is_assignment) {
            variables.add(file.folder(), assignment.name, assignment.words_of(""));
        }
    }
    (scripts, variables)
}
