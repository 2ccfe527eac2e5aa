//! Makefiles, by hand and for Automake. Every branch of a conditional counts.

mod automake;
mod expansion;
mod installing;
pub mod makefile;
mod recipes;

use rustc_hash::FxHashSet;

use self::makefile::Makefile;
use crate::builder::Builder;
use crate::site::Site;
use crate::{System, paths};

pub fn read(builder: &mut Builder) {
    let tree = builder.tree;
    let mut included = FxHashSet::default();
    for system in [System::Automake, System::Make] {
        let starts = tree.starts_of(system);
        let folders = FxHashSet::from_iter(starts.iter().map(|path| paths::parent(path)));
        for path in &starts {
            if included.contains(*path) || system == System::Make && is_generated(builder, path) {
                continue;
            }
            let is_configured = |folder: &&str| {
                ["configure.ac", "configure.in"].iter().any(|name| tree.has_file(&paths::join(folder, name)))
            };
            let outermost = paths::ancestors(path).filter(|folder| folders.contains(folder)).last();
            let root = paths::ancestors(path).find(is_configured).or(outermost).unwrap_or_default().to_owned();
            let site = Site { project: root.clone(), root, ..Site::of_file(system, path) };
            builder.add_build(&site, "");
            let makefile = Makefile::read(builder, &site);
            if system == System::Automake {
                automake::declare(builder, &makefile);
            } else {
                recipes::declare(builder, &makefile);
            }
            installing::read(builder, &makefile);
            builder.doubt_if_exhausted(&site);
            included.extend(makefile.included);
        }
    }
}

fn is_generated(builder: &Builder, path: &str) -> bool {
    let stem = path.trim_end_matches(".in");
    let banner = |text: &str| {
        text.lines().take(5).any(|line| line.starts_with('#') && line.to_lowercase().contains("generated"))
    };
    let tools = ["qmake", "CMAKE", "automake", "MakeMaker"];
    builder.tree.has_file(&format!("{stem}.am"))
        || builder.tree.has_file(&format!("{path}.in"))
        || builder.tree.read(path).is_some_and(|text| banner(&text) && tools.iter().any(|tool| text.contains(tool)))
}

/// `-lfoo` for `../lib/libfoo.a`: the name under which a library is both declared and linked.
pub fn link_option(word: &str) -> Option<String> {
    library_name(word).map(|name| format!("-l{name}"))
}

/// `foo` of `-lfoo`, `../lib/libfoo.a` and `libfoo.so.1`.
fn library_name(word: &str) -> Option<&str> {
    let name = paths::file_name(word);
    let of_file = || {
        let end = [".la", ".a", ".so", ".dylib", ".dll", ".lib"].iter().find_map(|extension| {
            let at = name.rfind(extension)?;
            let rest = &name[at + extension.len()..];
            (rest.is_empty() || *extension == ".so" && !rest.starts_with(char::is_alphabetic)).then_some(at)
        })?;
        Some(name[..end].strip_prefix("lib").unwrap_or(&name[..end]))
    };
    word.strip_prefix("-l").or_else(of_file)
}
