//! What a file is, by its path.

use devirt_foreign::Format;
use devirt_model::{FileKind, Language};

use crate::settings::SETTINGS_FILE;
use crate::{class_path, paths};

const CPP_UNITS: &[&str] = &["cpp", "cc", "cxx", "c++", "cp", "c", "ino"];
const CPP_MODULES: &[&str] = &["cppm", "ccm", "cxxm", "c++m", "ixx", "mpp", "mxx"];
const CPP_HEADERS: &[&str] = &["h", "hpp", "hh", "hxx", "h++", "hp", "inl", "ipp", "tpp", "tcc", "txx", "icc", "inc"];

#[rustfmt::skip]
pub const BUILD_FILE_NAMES: &[&str] = &[
    "CMakeLists.txt", "meson.build", "BUILD", "BUILD.bazel", "Makefile", "makefile", "GNUmakefile", "Makefile.am",
    "pom.xml", "build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts", "build.xml",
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
    let is_cpp = [CPP_UNITS, CPP_HEADERS, CPP_MODULES].iter().any(|list| is_among(extension, list));
    if is_cpp { Some(Language::Cpp) } else { extension.eq_ignore_ascii_case("java").then_some(Language::Java) }
}

/// Whether a C++ file is compiled on its own and offers nothing to others, unless one includes it.
pub fn is_translation_unit(path: &str) -> bool {
    is_among(paths::extension(path), CPP_UNITS)
}

pub fn is_header(path: &str) -> bool {
    is_among(paths::extension(path), CPP_HEADERS)
}

pub fn shapes_project(path: &str) -> bool {
    SHAPING_NAMES.contains(&paths::file_name(path))
        || class_path::declares_dependencies(path)
        || class_path::is_bundled_jar(path)
}

pub fn is_among(word: &str, list: &[&str]) -> bool {
    list.iter().any(|each| each.eq_ignore_ascii_case(word))
}
