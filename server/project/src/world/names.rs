//! What the conventions of names say, where no build file does.

use crate::facts::Facts;
use crate::kinds::is_among;
use crate::paths;

#[rustfmt::skip]
const TEST_FOLDERS: &[&str] = &[
    "test", "tests", "unittest", "unittests", "unit_tests", "unit-tests", "autotests", "testsuite", "testFixtures", "mocks",
];
#[rustfmt::skip]
const SAMPLE_FOLDERS: &[&str] = &[
    "example", "examples", "sample", "samples", "demo", "demos", "bench", "benches", "benchmark", "benchmarks", "fuzz",
    "fuzzing", "jmh",
];
const TOOL_FOLDERS: &[&str] =
    &["tool", "tools", "util", "utils", "utilities", "contrib", "scripts", "doc", "docs", "testing"];
const INCLUDE_FOLDERS: &[&str] = &["include", "includes", "inc", "public"];

pub fn is_test_path(path: &str) -> bool {
    has_test_folder(paths::parent(path)) || is_test_name(paths::file_name(path))
}

/// Below Maven's `src/main` a folder called `test` is a package of the product.
pub fn has_test_folder(folder: &str) -> bool {
    let is_source_set = |pair: &[&str]| pair[0] == "src" && pair[1].ends_with("Test");
    let parts = Vec::from_iter(folder.split('/'));
    !parts.windows(2).any(|pair| pair == ["src", "main"])
        && (parts.iter().any(|part| is_among(part, TEST_FOLDERS)) || parts.windows(2).any(is_source_set))
}

/// Of a file or a target: `log_test.cc`, `mock_clock.h`, `ParserTest`.
pub fn is_test_name(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name);
    let is_sign = |word: &str| matches!(word, "test" | "tests" | "unittest" | "unittests" | "mock");
    stem.ends_with("Test") && stem != "Test"
        || stem.ends_with("Tests")
        || stem.split_once(['_', '-']).is_some_and(|(first, _)| is_sign(first))
        || stem.rsplit_once(['_', '-']).is_some_and(|(_, last)| is_sign(last))
}

pub fn has_test_or_sample_folder(folder: &str) -> bool {
    has_test_folder(folder) || folder.split('/').any(|part| is_among(part, SAMPLE_FOLDERS))
}

/// Whether a folder holds programs that come with a library, and do not make it one.
pub fn has_accessory_folder(folder: &str) -> bool {
    has_test_or_sample_folder(folder) || folder.split('/').any(|part| is_among(part, TOOL_FOLDERS))
}

/// `xmltest.cpp`, `ParserDemo.java`, or a target called `bench_io`.
pub fn is_accessory_name(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    ["test", "example", "sample", "demo", "bench", "fuzz"].iter().any(|sign| name.contains(sign))
}

/// Whether it has a `main` that is no test, sample or tool.
pub fn is_entry(path: &str, facts: &Facts) -> bool {
    facts.has_main
        && !has_accessory_folder(source_root(path, facts))
        && !has_accessory_folder(paths::file_name(paths::parent(path)))
        && !is_accessory_name(paths::file_name(path))
}

/// The folder that holds the outermost `include` folder above a path.
pub fn above_include_folder(path: &str) -> Option<&str> {
    paths::ancestors(path)
        .filter(|folder| is_among(paths::file_name(folder), INCLUDE_FOLDERS))
        .last()
        .map(paths::parent)
}

/// A file's folder, less the folders of its Java package, whose names say nothing of the layout.
pub fn source_root<'a>(path: &'a str, facts: &Facts) -> &'a str {
    let strip = |folder: &'a str, part| (paths::file_name(folder) == part).then(|| paths::parent(folder));
    facts.package.rsplit('.').try_fold(paths::parent(path), strip).unwrap_or(paths::parent(path))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_test_is_known_by_its_folder_or_its_name() {
        for path in ["tests/a.cpp", "db/log_test.cc", "test_log.cpp", "lib/mock_clock.h", "src/androidTest/java/A.java"]
        {
            assert!(is_test_path(path), "{path}");
        }
        for path in ["src/contest.cpp", "latest/a.cpp", "src/test.h", "attest_key.cc", "src/main/java/test/A.java"] {
            assert!(!is_test_path(path), "{path}");
        }
    }
}
