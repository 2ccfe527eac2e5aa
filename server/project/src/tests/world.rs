//! Each case gives a layout, and the surface of each header or Java file in it.

use devirt_model::Surface::{self, Private, Public, Undecided};
use proptest::prelude::*;

use super::{Folder, mutated, seeded};

const MAIN: &str = "int main() {}";
const JAVA_MAIN: &str = "class Main { public static void main(String[] a) {} }";

const CMAKE_LIBRARY: &str = r#"
project(kiln) #[[ install(FILES src/hidden.h DESTINATION include) ]]
set(HEADERS src/api.h "${PROJECT_SOURCE_DIR}/extra/more.h")
file(GLOB_RECURSE GLOBBED src/deep/*.h)
add_library(kiln src/kiln.cpp)
add_executable(kiln-cli cli.cpp)
INSTALL(FILES ${HEADERS} ${GLOBBED} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES ${MANUALS} DESTINATION share/doc)
"#;
const MESON_LIBRARY: &str =
    "api = files('a.h')\napi += ['sub' / 'b.h']\nlibrary('k', 'k.cpp')\ninstall_headers(api, subdir: 'c.h')";
const BAZEL_LIBRARY: &str = r#"
cc_library(name = "api", hdrs = glob(["api/*.h"]), srcs = ["impl.h"], visibility = ["//visibility:public"])
cc_library(name = "inner", hdrs = ["inner.h"])
"#;

#[track_caller]
pub fn check(others: &[(&str, &str)], expected: &[(&str, Surface)]) {
    let empty = Vec::from_iter(expected.iter().map(|(path, _)| (*path, "")));
    let sources = Folder::with(&[&empty, others].concat()).load().1;
    assert_eq!(Vec::from_iter(expected.iter().map(|(path, _)| (*path, sources[*path].surface))), expected);
}

#[test]
fn a_small_folder_with_a_main_is_a_program() {
    check(&[("main.cpp", MAIN)], &[("a.h", Private)]);
    check(&[("src/main/java/Main.java", JAVA_MAIN)], &[("src/main/java/A.java", Private)]);
}

#[test]
fn a_main_alone_does_not_make_a_program() {
    for main in ["tests/a.cpp", "examples/a.cpp", "tools/a.cpp", "xmltest.cpp", "third_party/a.cpp"] {
        check(&[(main, MAIN)], &[("a.h", Undecided)]);
    }
    check(&[("a.cpp", "// int main() {}\nint domain(); auto text = \"int main(\";")], &[("a.h", Undecided)]);
    check(&[("main.cpp", MAIN)], &[("include/a.h", Public)]);
    check(&[("main.cpp", MAIN), ("SConstruct", "")], &[("a.h", Undecided)]);
    check(&[("Main.java", JAVA_MAIN), ("pom.xml", "<project/>")], &[("A.java", Undecided)]);
}

#[test]
fn an_include_folder_sets_the_api_apart() {
    check(&[], &[("a/include/a.h", Public), ("a/src/b.h", Private), ("other/c.h", Undecided)]);
    check(
        &[("extra/CMakeLists.txt", "add_library(extra e.cpp)")],
        &[("include/a.h", Public), ("extra/e.h", Undecided)],
    );
}

#[test]
fn what_a_public_header_includes_is_public() {
    let includes = [("include/a.h", "#include \"impl/b.h\""), ("src/impl/b.h", "#include \"c.cpp\"")];
    check(&includes, &[("src/impl/b.h", Public), ("src/impl/c.cpp", Public), ("src/d.h", Private)]);
}

#[test]
fn an_include_may_be_spelled_untidily() {
    for include in ["impl//b.h", r"impl\b.h", "IMPL/B.h", "impl/./b.h"] {
        check(&[("include/a.h", &format!("#include \"{include}\""))], &[("src/impl/b.h", Public)]);
    }
}

#[test]
fn install_rules_name_the_api() {
    let public = ["src/api.h", "extra/more.h", "src/deep/er/x.h"].map(|path| (path, Public));
    check(&[("CMakeLists.txt", CMAKE_LIBRARY)], &[&public[..], &[("src/hidden.h", Private)]].concat());
    check(&[("CMakeLists.txt", "install(DIRECTORY api/ TYPE INCLUDE)")], &[("api/a/b.h", Public), ("c.h", Private)]);
    let sets = "add_library(k)\ntarget_sources(k PUBLIC FILE_SET HEADERS FILES a.h PRIVATE b.h)";
    check(&[("CMakeLists.txt", sets)], &[("a.h", Public), ("b.h", Private)]);
    check(&[("meson.build", MESON_LIBRARY)], &[("a.h", Public), ("sub/b.h", Public), ("c.h", Private)]);
    check(&[("BUILD", BAZEL_LIBRARY)], &[("api/a.h", Public), ("impl.h", Private), ("inner.h", Private)]);
    check(&[("Makefile.am", "include_HEADERS = \\\n a.h\nnoinst_HEADERS = b.h")], &[("a.h", Public), ("b.h", Private)]);
}

#[test]
fn an_install_rule_that_is_not_understood_decides_nothing() {
    let computed = "execute_process(COMMAND find src OUTPUT_VARIABLE found)\ninstall(FILES ${found} TYPE INCLUDE)";
    check(&[("CMakeLists.txt", &format!("{CMAKE_LIBRARY}{computed}"))], &[("src/hidden.h", Undecided)]);
    let makefile = "install:\n\tcp `./list-headers` $(PREFIX)/include";
    check(&[("Makefile", makefile)], &[("include/a.h", Public), ("src/b.h", Undecided)]);
}

#[test]
fn a_build_of_only_programs_has_no_api() {
    check(&[("CMakeLists.txt", "add_executable(shop main.cpp)")], &[("include/a.h", Private)]);
    check(&[("meson.build", "executable('shop', 'main.cpp')")], &[("a.h", Private)]);
    check(&[("Makefile", "shop: main.o\n\t$(CXX) -o $@ $^"), ("main.cpp", MAIN)], &[("a.h", Private)]);
    let parts = "add_library(core STATIC core.cpp)\nadd_executable(shop main.cpp)\n";
    check(&[("CMakeLists.txt", &format!("{parts}install(TARGETS shop)"))], &[("a.h", Private)]);
    check(&[("CMakeLists.txt", &format!("{parts}install(TARGETS shop core)"))], &[("a.h", Undecided)]);
    check(&[("CMakeLists.txt", parts)], &[("a.h", Undecided)]);
    check(&[("CMakeLists.txt", "add_executable(kiln_demo main.cpp)")], &[("a.h", Undecided)]);
    check(&[("Makefile", "k.a: k.o\n\t$(AR) r $@ $^\nk:\n\tc++ -o k"), ("main.cpp", MAIN)], &[("a.h", Undecided)]);
    let split = [("app/CMakeLists.txt", "add_executable(shop m.cpp)"), ("lib/CMakeLists.txt", "add_library(k k.cpp)")];
    check(&split, &[("app/a.h", Private), ("lib/b.h", Undecided)]);
}

#[test]
fn a_java_module_exports_its_api() {
    let files = [
        ("m/module-info.java", "module m { exports a; // exports b;\n opens c to x; }"),
        ("m/a/A.java", "package a;"),
        ("m/b/B.java", "package b;"),
        ("m/c/C.java", "package c;"),
    ];
    check(&files, &[("m/a/A.java", Public), ("m/b/B.java", Private), ("m/c/C.java", Undecided)]);
}

#[test]
fn maven_and_gradle_tell_applications_from_libraries() {
    let surface_under = |name, text: &str, surface| {
        check(&[(name, text)], &[("src/main/java/A.java", surface), ("src/test/java/T.java", Private)])
    };
    let boot = "<plugins><plugin><artifactId>spring-boot-maven-plugin</artifactId></plugin></plugins>";
    surface_under("pom.xml", &format!("<project><build>{boot}</build></project>"), Private);
    surface_under(
        "pom.xml",
        &format!("<project><build><pluginManagement>{boot}</pluginManagement></build></project>"),
        Undecided,
    );
    surface_under("pom.xml", "<project><packaging>war</packaging></project>", Private);
    surface_under("build.gradle", "plugins { id 'application'; id 'com.acme.conventions' }", Undecided);
    surface_under("build.gradle", "apply plugin: 'war'\napply from: 'https://example.org/a.gradle'", Undecided);
    surface_under("pom.xml", "<project><distributionManagement/></project>", Public);
    surface_under("build.gradle.kts", "plugins {\n  application\n}", Private);
    surface_under("build.gradle", "plugins { id 'application'; id 'maven-publish' }", Public);
    surface_under("build.gradle", "plugins {\n id 'org.springframework.boot' version '3' apply false\n}", Undecided);
}

#[test]
fn a_module_that_only_an_application_needs_is_closed() {
    let app = "plugins { alias(libs.plugins.spring.boot) }\ndependencies { implementation(projects.shopCore) }";
    let catalog = "[plugins]\nspring-boot = { id = \"org.springframework.boot\", version = \"3\" }";
    let gradle = |root: &str, surface| {
        let files = [
            ("settings.gradle", "include 'app', 'shop-core',\n 'other'"),
            ("build.gradle", root),
            ("app/build.gradle.kts", app),
            ("gradle/libs.versions.toml", catalog),
        ];
        check(&files, &[("shop-core/src/main/java/A.java", surface), ("other/src/main/java/B.java", Undecided)]);
    };
    gradle("subprojects { apply plugin: 'java' }", Private);
    gradle("project(':shop-core') { apply plugin: 'maven-publish' }", Public);

    let needs_core = "<dependencies><dependency><artifactId>core</artifactId></dependency></dependencies>";
    let web = format!("<project><artifactId>web</artifactId><packaging>war</packaging>{needs_core}</project>");
    for (parent, surface) in [("", Private), ("<parent><artifactId>oss-parent</artifactId></parent>", Undecided)] {
        let core = format!("<project>{parent}<artifactId>core</artifactId></project>");
        check(&[("web/pom.xml", &web), ("core/pom.xml", &core)], &[("core/src/main/java/A.java", surface)]);
    }
}

#[test]
fn a_module_is_open_if_a_published_one_may_depend_on_it() {
    let needs = |name| format!("<dependencies><dependency><artifactId>{name}</artifactId></dependency></dependencies>");
    let web = format!("<project><artifactId>web</artifactId><packaging>war</packaging>{}</project>", needs("sdk-core"));
    for (rest, surface) in [
        (String::new(), Private),
        (format!("<profiles><profile>{}</profile></profiles>", needs("sdk-core")), Undecided),
        (needs("${project.artifactId}-core"), Undecided),
        ("<dependencies>".to_owned(), Undecided),
    ] {
        let sdk = format!("<project><artifactId>sdk</artifactId><distributionManagement/>{rest}</project>");
        let core = "<project><artifactId>sdk-core</artifactId></project>";
        let poms = [("web/pom.xml", &*web), ("sdk/pom.xml", &sdk), ("core/pom.xml", core)];
        check(&poms, &[("core/src/main/java/A.java", surface)]);
    }
}

#[test]
fn a_malformed_pom_is_named() {
    let messages = Folder::with(&[("pom.xml", "<project>"), ("A.java", "")]).load().2;
    assert_eq!(messages, ["pom.xml cannot be read as XML, so its dependencies are not known"]);
}

#[test]
fn a_macro_may_name_the_header_that_an_open_one_includes() {
    let computed = ("include/geo.h", "#  include GEO_IMPL // by the platform");
    check(&[computed], &[("src/a.h", Undecided), ("src/a.cpp", Private), ("tests/b.h", Private)]);
    check(&[("include/geo.h", "// #include GEO_IMPL"), ("src/b.h", computed.1)], &[("src/a.h", Private)]);

    let installs = ("CMakeLists.txt", "install(FILES include/geo.h DESTINATION include)");
    let defines = ("src/config.h", "#define GEO_IMPL \\\n  \"../src/a.h\"");
    check(&[computed, installs, defines], &[("src/a.h", Undecided), ("src/b.h", Private)]);
}

#[test]
fn settings_have_the_last_word() {
    let settings = ("devirt.toml", "public = ['plugin.h']\nprivate = ['include/**']");
    check(&[settings], &[("src/plugin.h", Public), ("include/a.h", Private)]);
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn a_damaged_build_file_does_no_harm(
        cmake in mutated(CMAKE_LIBRARY.into()),
        meson in mutated(MESON_LIBRARY.into()),
        bazel in mutated(BAZEL_LIBRARY.into()),
    ) {
        let folder = Folder::with(&[("a.h", ""), ("a.cpp", "")]);
        for (name, bytes) in [("CMakeLists.txt", &cmake), ("meson.build", &meson), ("BUILD", &bazel), ("Makefile.am", &meson)] {
            folder.write(name, bytes);
        }
        prop_assert_eq!(folder.load().1["a.cpp"].surface, Private);
    }
}
