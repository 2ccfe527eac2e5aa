//! What a file is, by its path.

use devirt_foreign::Format;
use devirt_model::{FileKind, Language};

use crate::build::gradle;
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

/// Of build tools whose files are not read, and may make a library.
#[rustfmt::skip]
pub const UNREAD_BUILD_FILE_NAMES: &[&str] = &[
    "SConstruct", "wscript", "xmake.lua", "premake5.lua", "BUCK", "TARGETS", "BUILD.gn", "Android.bp", "Jamfile",
    "Jamroot", "binding.gyp", "setup.py", "library.properties", "library.json", "project.pbxproj", "build.sbt",
];

#[rustfmt::skip]
const TEST_AND_SAMPLE_FOLDERS: &[&str] = &[
    "test", "tests", "unittest", "unittests", "example", "examples", "sample", "samples", "demo", "demos", "bench",
    "benches", "benchmark", "benchmarks", "fuzz", "fuzzing", "androidTest", "integrationTest", "jmh",
];
const TOOL_FOLDERS: &[&str] =
    &["tool", "tools", "util", "utils", "utilities", "contrib", "scripts", "doc", "docs", "testing"];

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

pub fn is_build_file(path: &str) -> bool {
    let name = paths::file_name(path);
    BUILD_FILE_NAMES.contains(&name)
        || UNREAD_BUILD_FILE_NAMES.contains(&name)
        || is_among(paths::extension(name), &["cmake", "mk", "vcxproj", "pro"])
        || gradle::is_script(name)
}

pub fn shapes_project(path: &str) -> bool {
    is_build_file(path)
        || SHAPING_NAMES.contains(&paths::file_name(path))
        || gradle::declares_dependencies(path)
        || class_path::is_bundled_jar(path)
}

pub fn is_test_or_sample_folder(name: &str) -> bool {
    is_among(name, TEST_AND_SAMPLE_FOLDERS)
}

/// Whether a folder holds programs that come with a library, and do not make it one.
pub fn is_accessory_folder(name: &str) -> bool {
    is_test_or_sample_folder(name) || is_among(name, TOOL_FOLDERS)
}

/// `xmltest.cpp`, `ParserDemo.java`, or a target called `bench_io`.
pub fn is_named_like_accessory(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    ["test", "example", "sample", "demo", "bench", "fuzz"].iter().any(|sign| name.contains(sign))
}

pub fn is_among(word: &str, list: &[&str]) -> bool {
    list.iter().any(|each| each.eq_ignore_ascii_case(word))
}
