//! What a file is, by its path.

use devirt_model::{FileKind, Language};

use crate::build::gradle;
use crate::settings::SETTINGS_FILE;
use crate::{class_path, paths};

const CPP_UNITS: &[&str] = &["cpp", "cc", "cxx", "c++", "cp", "c", "ino"];
const CPP_MODULES: &[&str] = &["cppm", "ccm", "cxxm", "c++m", "ixx", "mpp", "mxx"];
const CPP_HEADERS: &[&str] = &["h", "hpp", "hh", "hxx", "h++", "hp", "inl", "ipp", "tpp", "tcc", "txx", "icc", "inc"];

/// Languages that extend or call C++, and generators' inputs that embed it.
#[rustfmt::skip]
const CPP_FOREIGN: &[&str] = &[
    "mm", "cu", "cuh", "hip", "i", "swg", "swig", "sip", "pyx", "pxd", "y", "yy", "ypp", "yxx", "l", "lpp", "lxx", "rl",
    "re2c", "td",
];
#[rustfmt::skip]
const JAVA_FOREIGN: &[&str] = &[
    "kt", "scala", "groovy", "clj", "cljc", "aj", "xtend", "jsp", "jspx", "jspf", "g4", "jj", "jjt", "cup", "flex",
    "jflex", "aidl", "drl", "ftl", "ftlh", "vm", "xhtml", "fxml",
];

/// As in `config.h.in` and `Buffer.java.template`.
const TEMPLATE_SUFFIXES: &[&str] = &["in", "cmake", "cmakein", "template", "tmpl", "j2", "jinja", "erb"];

const CPP_RESOURCES: &[&str] = &["ui", "qml"];
const JAVA_RESOURCES: &[&str] =
    &["xml", "properties", "yaml", "yml", "conf", "tld", "factories", "imports", "mf", "bnd", "pro"];
const JAVA_RESOURCE_FOLDERS: &[&str] = &["META-INF", "WEB-INF", "OSGI-INF"];
const PAGE_TEMPLATES: &[&str] = &["html", "mustache", "hbs", "peb", "jte"];
const PAGE_FOLDERS: &[&str] = &["templates", "views", "WEB-INF", "jte"];

/// Where classes are listed without being used.
const DESCRIPTIVE_FOLDERS: &[&str] = &["doc", "docs", "site", "javadoc", "apidocs", "xdocs", "changes", "reports"];
#[rustfmt::skip]
const DESCRIPTIVE_NAMES: &[&str] = &[
    "checkstyle", "spotbugs", "findbugs", "pmd", "suppressions", "jacoco", "cobertura", "clirr", "japicmp", "revapi",
    "lint", "detekt", "sonar", "changes", "changelog", "release-notes", "mkdocs", "codecov", "ruleset", "formatter",
];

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
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    if let Some(language) = source_language(extension) {
        Some(FileKind::Source(language))
    } else if is_among(extension, CPP_FOREIGN) {
        Some(FileKind::Foreign(Language::Cpp))
    } else if is_among(extension, JAVA_FOREIGN) {
        Some(FileKind::Foreign(Language::Java))
    } else if is_among(extension, CPP_RESOURCES) {
        Some(FileKind::Resource(Language::Cpp))
    } else if is_java_resource(path, extension) {
        Some(FileKind::Resource(Language::Java))
    } else if is_among(extension, TEMPLATE_SUFFIXES) {
        source_language(paths::extension(stem)).map(FileKind::Foreign)
    } else {
        None
    }
}

fn source_language(extension: &str) -> Option<Language> {
    let is_cpp = [CPP_UNITS, CPP_HEADERS, CPP_MODULES].iter().any(|list| is_among(extension, list));
    if is_cpp { Some(Language::Cpp) } else { extension.eq_ignore_ascii_case("java").then_some(Language::Java) }
}

fn is_java_resource(path: &str, extension: &str) -> bool {
    let folders = || paths::parent(path).split('/');
    if is_among(extension, PAGE_TEMPLATES) {
        return folders().any(|folder| PAGE_FOLDERS.contains(&folder));
    }
    if folders().any(|folder| JAVA_RESOURCE_FOLDERS.contains(&folder)) {
        let is_legal = ["LICENSE", "NOTICE"].iter().any(|word| paths::file_name(path).contains(word));
        return !is_legal
            && !is_among(extension, &["class", "jar", "png", "gif", "jpg", "ico", "js", "css", "txt", "md"]);
    }
    let is_packaged = || folders().any(|folder| matches!(folder, "resources" | "webapp" | "res"));
    if extension == "json" {
        return is_packaged() && folders().any(|folder| folder == "main");
    }
    let is_descriptive = || {
        let name = paths::file_name(path).to_ascii_lowercase();
        let mut words = name.split(['-', '_', '.']);
        path.split('/').any(|part| part.starts_with('.'))
            || folders().any(|folder| DESCRIPTIVE_FOLDERS.contains(&folder) || DESCRIPTIVE_NAMES.contains(&folder))
            || words.any(|word| DESCRIPTIVE_NAMES.contains(&word))
    };
    is_among(extension, JAVA_RESOURCES) && (is_packaged() || !is_descriptive())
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
