//! Which files ship, which are tests and which are bundled, and their language level.

use devirt_model::Role::{self, Bundled, Shipped, Test};
use devirt_model::{CppStandard, Origin};

use super::Folder;

#[track_caller]
fn check(others: &[(&str, &str)], expected: &[(&str, Role)]) {
    let empty = Vec::from_iter(expected.iter().map(|(path, _)| (*path, "")));
    let sources = Folder::with(&[&empty, others].concat()).load().1;
    assert_eq!(Vec::from_iter(expected.iter().map(|(path, _)| (*path, sources[*path].build.role))), expected);
}

#[test]
fn a_file_is_a_tests_if_only_tests_build_or_include_it() {
    let script = "project(shop)\nadd_executable(shop main.cpp cart.cpp self_test.cpp)
add_executable(checks checks.cpp cart.cpp)\ntarget_link_libraries(checks GTest::gtest_main)\nadd_test(NAME smoke COMMAND shop)";
    let files = [
        ("CMakeLists.txt", script),
        ("main.cpp", "#include \"tests/shared.h\""),
        ("checks.cpp", "#include \"clock.h\"\n#include \"tests/shared.h\""),
    ];
    let shipped = ["main.cpp", "cart.cpp", "self_test.cpp", "tests/shared.h"].map(|path| (path, Shipped));
    check(&files, &[&shipped[..], &[("checks.cpp", Test), ("clock.h", Test), ("tests/unlisted.cpp", Test)]].concat());
}

#[test]
fn a_source_is_no_tests_while_the_product_has_sources_that_are_not_known() {
    let script = "execute_process(COMMAND ls OUTPUT_VARIABLE all)\nadd_executable(shop main.cpp ${all})\nadd_executable(cart_test cart.cpp)";
    check(&[("CMakeLists.txt", script), ("main.cpp", "")], &[("cart.cpp", Shipped)]);
}

#[test]
fn maven_and_gradle_say_where_the_tests_are() {
    let pom = "<project><build><testSourceDirectory>${basedir}/checks</testSourceDirectory></build></project>";
    check(&[("pom.xml", pom)], &[("checks/A.java", Test), ("src/main/java/test/LoadTest.java", Shipped)]);
    let script = "sourceSets {\n test { java { srcDir 'checks' } }\n main.java.srcDirs = ['test/product'] }";
    check(
        &[("build.gradle", script)],
        &[("checks/A.java", Test), ("test/product/B.java", Shipped), ("src/smokeTest/java/C.java", Test)],
    );
}

#[test]
fn a_copy_of_a_library_is_bundled_but_the_library_itself_is_not() {
    check(
        &[("CMakeLists.txt", "project(shop)")],
        &[("lib/fmt-9/include/fmt/format.h", Bundled), ("lib/fmt-9/src/os.cc", Bundled), ("lib/a.h", Shipped)],
    );
    check(&[("CMakeLists.txt", "project(FMT)")], &[("include/fmt/format.h", Shipped)]);
    check(&[], &[("include/fmt/format.h", Shipped)]);
    let nested = [("CMakeLists.txt", "project(shop)"), ("LICENSE", "ours"), ("src/kit/CMakeLists.txt", "project(kit)")];
    check(&[&nested[..], &[("src/kit/LICENSE", "theirs")]].concat(), &[("src/kit/a.h", Bundled)]);
    check(&[&nested[..], &[("src/kit/LICENSE", "ours")]].concat(), &[("src/kit/a.h", Shipped)]);
}

#[test]
fn tests_and_bundled_libraries_are_reported_only_on_request() {
    let paths = ["src/a.cpp", "src/tests/a.cpp", "src/tests/gtest/gtest.h", "tests/wanted.cpp"];
    let folder = Folder::with(&paths.map(|path| (path, "")));
    folder.write("devirt.toml", "include = ['tests/wanted.cpp']");
    let sources = folder.load().1;
    assert_eq!(
        paths.map(|path| (sources[path].origin, sources[path].build.is_reported_on_request)),
        [(Origin::Project, false), (Origin::Project, true), (Origin::Unreported, true), (Origin::Project, false)]
    );
}

#[test]
fn a_file_has_the_lowest_level_of_its_targets() {
    let script = "set(CMAKE_CXX_STANDARD 17)\nadd_executable(new new.cpp)\nadd_executable(old old.cpp)
set_target_properties(old PROPERTIES CXX_STANDARD 98)";
    let includes = "#include \"a.h\"";
    let files = [("CMakeLists.txt", script), ("new.cpp", includes), ("old.cpp", includes), ("a.h", ""), ("b.h", "")];
    let sources = Folder::with(&files).load().1;
    let levels = ["new.cpp", "a.h", "b.h"].map(|path| sources[path].build.cpp_standard);
    assert_eq!(levels, [Some(CppStandard(2017)), Some(CppStandard(1998)), None]);

    for (name, script) in [
        ("meson.build", "project('k', default_options: ['cpp_std=c++03'])\nexecutable('k', 'a.cpp')"),
        ("Makefile", "CXXFLAGS += -std=gnu++03\nk: a.o\n\t$(CXX) -o $@ $^"),
        ("Makefile.am", "AM_CXXFLAGS = -std=c++03\nbin_PROGRAMS = k\nk_SOURCES = a.cpp"),
        ("k.pro", "QMAKE_CXXFLAGS += -std=c++03\nSOURCES = a.cpp"),
        ("BUILD", "cc_binary(name = 'k', srcs = ['a.cpp'], copts = ['-std=c++03'])"),
    ] {
        let sources = Folder::with(&[(name, script), ("a.cpp", "")]).load().1;
        assert_eq!(sources["a.cpp"].build.cpp_standard, Some(CppStandard(2003)), "{name}");
    }
}
