//! What a file is, by its path.

use std::path::Path;

use devirt_foreign::Format;
use devirt_model::{FileKind, Language};

use crate::paths;
use crate::paths::extensions::{self, CPP, FRAGMENTS, HEADERS, SKETCHES, UNITS};
use crate::settings::SETTINGS_FILE;

#[rustfmt::skip]
const TOOL_FOLDERS: &[&str] = &[
    "CMakeFiles", "meson-private", "node_modules", "site-packages", "__pycache__", "__MACOSX", ".cache", ".ccls-cache",
    ".clangd", ".gradle", ".history", ".idea", ".m2", ".metadata", ".pc", ".tox", ".venv", ".vs", ".vscode",
];

/// Files whose presence or text decides the standing of others, or the configuration.
#[rustfmt::skip]
const SHAPING_NAMES: &[&str] = &[
    SETTINGS_FILE, ".gitignore", ".git", "CMakeCache.txt", "build.ninja", "CACHEDIR.TAG", "pyvenv.cfg",
    "compile_commands.json", "compile_flags.txt",
];

pub fn kind_of(path: &str) -> Option<FileKind> {
    let name = paths::file_name(path);
    // macOS keeps attributes in `._a.cpp`, and Emacs its locks in `.#a.cpp`.
    if name.starts_with("._") || name.starts_with(".#") {
        return None;
    }
    source_language(paths::extension(name)).map(FileKind::Source).or_else(|| Format::of(path).map(Format::kind))
}

fn source_language(extension: &str) -> Option<Language> {
    let is_cpp = extensions::is_in(extension, CPP);
    if is_cpp { Some(Language::Cpp) } else { extension.eq_ignore_ascii_case("java").then_some(Language::Java) }
}

/// Whether a C++ file is compiled on its own and offers nothing to others, unless one includes it.
pub fn is_translation_unit(path: &str) -> bool {
    extensions::has(path, &[UNITS, SKETCHES])
}

pub fn is_header(path: &str) -> bool {
    extensions::has(path, &[HEADERS, FRAGMENTS])
}

/// Whether a folder of this name holds nothing that is compiled with the project.
pub fn is_tool_folder(name: &str) -> bool {
    TOOL_FOLDERS.contains(&name)
}

pub fn shapes_project(path: &str) -> bool {
    SHAPING_NAMES.contains(&paths::file_name(path))
        || paths::ends_with(path, "pom.xml")
        || declares_gradle_dependencies(path)
        || is_bundled_jar(path)
}

pub fn is_among(word: &str, list: &[&str]) -> bool {
    list.iter().any(|each| each.eq_ignore_ascii_case(word))
}

pub fn declares_gradle_dependencies(path: &str) -> bool {
    is_gradle_script(path)
        || path.ends_with(".versions.toml")
        || matches!(paths::file_name(path), "gradle.properties" | "gradle.lockfile")
}

pub fn is_gradle_script(path: &str) -> bool {
    path.ends_with(".gradle") || path.ends_with(".gradle.kts")
}

/// Projects built with Ant, or by hand, keep their libraries beside the sources.
pub fn is_bundled_jar(path: &str) -> bool {
    let is_for_libraries = |folder| matches!(folder, "lib" | "libs");
    is_jar(Path::new(path)) && paths::parent(path).split('/').any(is_for_libraries) && !path.contains("resources/")
}

pub fn is_jar(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("jar") || extension == "aar")
}
