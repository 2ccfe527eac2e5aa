//! What the conventions of paths say of a file, where no build file does.

use devirt_model::Language;

pub fn is_test_path(path: &str, language: Language) -> bool {
    let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
    let stem = name.split('.').next().unwrap_or(name);
    // Below Maven's `src/main` a folder called `test` is a package of the product.
    if format!("/{folder}/").contains("/src/main/") {
        return false;
    }
    let is_test_folder = |name: &str| {
        matches!(name, "test" | "tests" | "Tests" | "unittest" | "unittests" | "testFixtures" | "mocks")
            || language == Language::Java && name.ends_with("Test")
    };
    let is_test_name = |word: &str| matches!(word, "test" | "tests" | "unittest" | "mock");
    folder.split('/').any(is_test_folder)
        || stem.ends_with("Test") && stem != "Test"
        || stem.ends_with("Tests")
        || stem.split_once(['_', '-']).is_some_and(|(first, _)| is_test_name(first))
        || stem.rsplit_once(['_', '-']).is_some_and(|(_, last)| is_test_name(last))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_test_is_known_by_its_folder_or_its_name() {
        for path in ["tests/a.cpp", "db/log_test.cc", "test_log.cpp", "lib/mock_clock.h", "ParserTest.cpp"] {
            assert!(is_test_path(path, Language::Cpp), "{path}");
        }
        for path in ["src/contest.cpp", "latest/a.cpp", "src/test.h", "attest_key.cc"] {
            assert!(!is_test_path(path, Language::Cpp), "{path}");
        }
        assert!(is_test_path("app/src/androidTest/java/a/Fake.java", Language::Java));
        assert!(!is_test_path("src/main/java/org/test/LoadTest.java", Language::Java));
    }
}
