//! What each build tool's files offer, however they say it.

use devirt_model::Surface::{self, Private, Public, Undecided};
use proptest::prelude::*;

use super::world::check;
use super::{Folder, mutated, seeded};

const PROGRAM: &str = "project(shop)\nadd_executable(shop main.cpp)\ninstall(TARGETS shop)\n";

/// Each must install `src/a.h` and nothing else.
#[rustfmt::skip]
const CMAKE_FORMS: &[&str] = &[
    "function(offer)\ncmake_parse_arguments(ARG \"\" DIR HEADERS ${ARGN})\nforeach(h IN LISTS ARG_HEADERS)\n\
     install(FILES ${ARG_DIR}/${h} TYPE INCLUDE)\nendforeach()\nendfunction()\noffer(HEADERS a.h DIR src)",
    "macro(add name)\nlist(APPEND all src/${name}.h)\nendmacro()\nadd(a)\ninstall(FILES ${all} TYPE INCLUDE)",
    "function(get out)\nif(WIN32)\nset(${out} src/a.h PARENT_SCOPE)\nreturn()\nendif()\nset(${out} none.h PARENT_SCOPE)\n\
     endfunction()\nget(h)\ninstall(FILES ${h} TYPE INCLUDE)",
    "option(DEV \"\" OFF)\nset(d other)\nif(DEV)\nset(d src)\nendif()\ninstall(FILES ${d}/a.h TYPE INCLUDE)",
    "set(wanted 0)\nif(wanted AND WIN32)\ninstall(FILES src/b.h TYPE INCLUDE)\nelse()\ninstall(FILES src/a.h TYPE INCLUDE)\nendif()",
    "file(GLOB all src/*.h)\nlist(FILTER all EXCLUDE REGEX \"b\\\\.h$\")\ninstall(FILES ${all} TYPE INCLUDE)",
    "set(all a)\nlist(TRANSFORM all REPLACE \"(.+)\" \"src/\\\\1.h\")\ninstall(FILES ${all} TYPE INCLUDE)",
    "install(DIRECTORY src/ TYPE INCLUDE FILES_MATCHING PATTERN *.h PATTERN b.h EXCLUDE)",
    "set_property(GLOBAL APPEND PROPERTY ALL src/a.h)\nget_property(all GLOBAL PROPERTY ALL)\ninstall(FILES ${all} TYPE INCLUDE)",
    "add_library(k src/a.h)\nget_target_property(all k SOURCES)\ninstall(FILES ${all} TYPE INCLUDE)",
    "add_library(k)\nset_target_properties(k PROPERTIES VERSION 1 PUBLIC_HEADER \"src/a.h\")",
    "file(COPY src/a.h DESTINATION stage)\ninstall(DIRECTORY ${PROJECT_BINARY_DIR}/stage/ TYPE INCLUDE)",
    "add_custom_command(OUTPUT all.h COMMAND cat src/a.h)\ninstall(FILES ${CMAKE_BINARY_DIR}/all.h TYPE INCLUDE)",
    "install(CODE \"file(INSTALL ${CMAKE_SOURCE_DIR}/src/a.h DESTINATION include)\")",
    "set(i 0)\nwhile(i LESS 1)\nmath(EXPR i \"${i} + 1\")\ninstall(FILES $<$<CONFIG:Debug>:src/a.h> TYPE INCLUDE)\nendwhile()",
    "foreach(nothing ${NONE})\nendforeach()\r\nINSTALL ( FILES [[src/a.h]] # src/b.h\r\n TYPE INCLUDE )",
];

const MESON: &str = "project('k', 'cpp')\nnames = {'a': true, 'b': false}\nforeach name, is_api : names\n  if is_api
    install_headers('src' / '@0@.h'.format(name))\n  endif\nendforeach\nlibrary('k', 'k.cpp', install: true)\n";
const BAZEL_MACRO: &str = "def api(name, stems = [], **kwargs):\n    headers = ['src/%s.h' % each for each in stems]
    if headers:\n        native.cc_library(name = name, hdrs = headers, **kwargs)\n";
const BAZEL: &str =
    "load('//:defs.bzl', 'api')\napi('k', ['a'], visibility = ['//visibility:public'])\napi('inner', ['b'])";
const MAKEFILE: &str = "NAMES := a\nHEADERS = $(addprefix src/,$(NAMES:%=%.h))\nlibk.a: k.o\n\t$(AR) r $@ $^
install: libk.a\n\tfor f in $(HEADERS); do \\\n\t install $$f $(DESTDIR)$(PREFIX)/include; done\n";
const QMAKE: &str =
    "TEMPLATE = lib\nunix: !macx {\n  api.files += $$PWD/src/a.h \\\n # src/b.h\n none.h\n} else: CONFIG += dll
api.path = $$[QT_INSTALL_HEADERS]\nINSTALLS += target api\nHEADERS += src/b.h";
const AUTOMAKE: &str = "api = %D%/src/a.h\nif DEV\nnobase_pkginclude_HEADERS = $(api)\nendif\nnoinst_HEADERS = src/b.h";

#[track_caller]
fn check_cmake(script: &str, expected: &[(&str, Surface)]) {
    check(&[("CMakeLists.txt", &format!("{PROGRAM}{script}"))], expected);
}

#[test]
fn cmake_is_evaluated() {
    for form in CMAKE_FORMS {
        println!("{form}");
        check_cmake(form, &[("src/a.h", Public), ("src/b.h", Private)]);
    }
}

#[test]
fn the_other_tools_are_evaluated() {
    for files in [
        &[("meson.build", MESON)][..],
        &[("BUILD", BAZEL), ("defs.bzl", BAZEL_MACRO), ("MODULE.bazel", "")],
        &[("Makefile", MAKEFILE)],
        &[("k.pro", QMAKE)],
        &[("Makefile.am", AUTOMAKE)],
        &[("CMakeLists.txt", PROGRAM), ("debian/k-dev.install", "src/A.h usr/include")],
    ] {
        println!("{}", files[0].0);
        check(files, &[("src/a.h", Public), ("src/b.h", Private)]);
    }
}

#[test]
fn what_is_not_understood_opens_what_it_could_name_and_no_more() {
    let expected = [("src/a.h", Undecided), ("gui/b.h", Private)];
    let unknown = "execute_process(COMMAND ls OUTPUT_VARIABLE name)\n";
    check_cmake(&format!("{unknown}install(FILES src/${{name}} TYPE INCLUDE)"), &expected);
    check_cmake("acme_publish(src/a.h)", &expected);
    check_cmake(&format!("{unknown}install(FILES ${{name}} DESTINATION share/icons)"), &[("src/a.h", Private)]);
    check(
        &[("CMakeLists.txt", &format!("{PROGRAM}add_subdirectory(src)")), ("src/CMakeLists.txt", "acme_install()")],
        &expected,
    );
    check_cmake("install(DIRECTORY ${CMAKE_BINARY_DIR}/sdk/ TYPE INCLUDE)", &[("gui/b.h", Undecided)]);
    let runs_script = format!("{PROGRAM}install(CODE \"execute_process(COMMAND sh stage.sh)\")");
    check(&[("CMakeLists.txt", &runs_script), ("stage.sh", "cp gui/*.h $1")], &[("gui/b.h", Undecided)]);
    check(&[("CMakeLists.txt", &runs_script), ("stage.sh", "update-icon-cache")], &[("gui/b.h", Private)]);
    check_cmake("if(WIN32", &[("gui/b.h", Undecided)]);
}

#[test]
fn the_standard_variable_for_headers_tells_as_much_as_their_folders_name() {
    for destination in ["include", "${CMAKE_INSTALL_INCLUDEDIR}", "${CMAKE_INSTALL_FULL_INCLUDEDIR}/shoplib"] {
        for installed in ["DIRECTORY ${CMAKE_BINARY_DIR}/sdk/", "FILES ${LISTED_ELSEWHERE}", "FILES ${found}"] {
            let unknown = "execute_process(COMMAND ls OUTPUT_VARIABLE found)";
            check_cmake(&format!("{unknown}\ninstall({installed} DESTINATION {destination})"), &[("a.h", Undecided)]);
        }
    }
}

#[test]
fn a_folder_that_is_named_elsewhere_may_hold_any_header() {
    check_cmake("install(DIRECTORY ${NAMED_ELSEWHERE}/ DESTINATION include)", &[("a.h", Undecided)]);
}

#[test]
fn brackets_in_a_name_may_be_meant_as_they_are() {
    for folder in ["kit[2]", "kit[old-api]", "kit["] {
        let [script, installed, other] = ["CMakeLists.txt", "a.h", "b.h"].map(|name| format!("{folder}/{name}"));
        let files = [("CMakeLists.txt", PROGRAM), (&script, "install(FILES a.h TYPE INCLUDE)")];
        check(&files, &[(&installed, Public), (&other, Private)]);
    }
    check_cmake("file(GLOB all [a].h)\ninstall(FILES ${all} TYPE INCLUDE)", &[("a.h", Public), ("b.h", Private)]);
}

#[test]
fn a_stray_at_sign_hides_no_placeholder_of_a_template() {
    let script = format!(
        "{PROGRAM}set(API src/a.h)\nconfigure_file(all.h.in all.h)\ninstall(FILES ${{CMAKE_BINARY_DIR}}/all.h TYPE INCLUDE)"
    );
    let template = "/// @brief Just include this.\n#include \"@API@\"\n#include \"@ELSEWHERE@/c.h\"";
    let expected = [("src/a.h", Undecided), ("src/b.h", Private), ("src/c.h", Undecided)];
    check(&[("CMakeLists.txt", &script), ("all.h.in", template)], &expected);
}

#[cfg(unix)]
#[test]
fn a_build_sees_headers_and_scripts_through_links() {
    let script =
        format!("{PROGRAM}file(GLOB all api/*.h)\ninstall(FILES ${{all}} TYPE INCLUDE)\nadd_subdirectory(kit)");
    let folder = Folder::with(&[
        ("CMakeLists.txt", &script),
        ("b.h", ""),
        ("kit/c.h", ""),
        ("kit/rules.txt", "install(FILES c.h TYPE INCLUDE)"),
        ("src/a.h", ""),
    ]);
    std::os::unix::fs::symlink("src", folder.path("api")).unwrap();
    std::os::unix::fs::symlink("rules.txt", folder.path("kit/CMakeLists.txt")).unwrap();
    let (mut project, mut sources, _) = folder.load();
    assert_eq!(["src/a.h", "b.h", "kit/c.h"].map(|path| sources[path].surface), [Public, Private, Public]);

    for (path, text) in [("src/new.h", ""), ("kit/rules.txt", "")] {
        folder.write(path, text);
        let changed = crate::DiskChanges::Paths([folder.path(path)].into());
        let crate::Update::Files(changes) = project.update(&changed, &devirt_cpp::Cpp) else { panic!("it reloads") };
        super::apply(&mut sources, changes);
        assert_eq!(sources, folder.load().1);
    }
    assert_eq!(["src/new.h", "kit/c.h"].map(|path| sources[path].surface), [Public, Private]);
}

#[test]
fn the_escapes_of_xml_are_undone() {
    for command in ["copy &quot;R&amp;D\\a.h&quot; out", "<![CDATA[copy \"R&D\\a.h\" out]]>"] {
        let project = format!(
            "<Project><PropertyGroup><ConfigurationType>Application</ConfigurationType></PropertyGroup>\
             <ItemGroup><CopyFileToFolders Include=\"R&amp;D\\b.h\"/></ItemGroup>\
             <ItemDefinitionGroup><PostBuildEvent><Command>{command}</Command></PostBuildEvent></ItemDefinitionGroup></Project>"
        );
        check(&[("shop.vcxproj", &project)], &[("R&D/a.h", Public), ("R&D/b.h", Public), ("R&D/c.h", Private)]);
    }
}

#[test]
fn labels_that_take_too_long_to_follow_close_nothing() {
    let mut script = "package(default_visibility = ['//visibility:public'])\n".to_owned();
    script.extend((0..1200).map(|index| format!("alias(name = 'n{index}', actual = ':n{}')\n", index + 1)));
    script += "cc_binary(name = 'shop')\ncc_library(name = 'api', hdrs = ['a.h'])";
    check(&[("BUILD", &script)], &[("a.h", Undecided)]);
}

#[test]
fn a_build_file_counts_wherever_it_is() {
    let installs = "install(FILES a.h DESTINATION include)";
    check(
        &[("CMakeLists.txt", PROGRAM), (".gitignore", "*.txt"), ("lib/CMakeLists.txt", installs)],
        &[("lib/a.h", Public)],
    );
    let module = ("cmake/FindKit.cmake", &*format!("macro(kit)\n{installs}\nendmacro()"));
    check(
        &[("CMakeLists.txt", &format!("{PROGRAM}find_package(Kit)\nkit()")), module],
        &[("a.h", Public), ("b.h", Private)],
    );
}

#[test]
fn a_program_keeps_the_libraries_that_it_does_not_offer() {
    let core = "add_library(core SHARED core/a.cpp)\ntarget_include_directories(core PUBLIC core)\n\
        target_link_libraries(shop core)\n";
    check_cmake(&format!("{core}install(TARGETS core)"), &[("core/a.h", Private)]);
    check_cmake(&format!("{core}install(TARGETS core EXPORT all)"), &[("core/a.h", Public), ("b.h", Private)]);
    check_cmake(
        &format!("{core}install(TARGETS core)\ninstall(FILES core.pc DESTINATION lib)"),
        &[("core/a.h", Public)],
    );
    check_cmake(&format!("{core}install(FILES ${{LISTED_ELSEWHERE}} DESTINATION include)"), &[("core/a.h", Undecided)]);
    check_cmake(&format!("{core}add_library(shop::core ALIAS core)"), &[("core/a.h", Private)]);
    check_cmake(&format!("{core}add_library(core::core ALIAS core)"), &[("core/a.h", Undecided)]);
    let with_tool = "project(geo)\nadd_library(geo a.cpp)\nadd_executable(geoc b.cpp)\ntarget_link_libraries(geoc geo)\ninstall(TARGETS geoc)";
    check(&[("CMakeLists.txt", with_tool)], &[("a.h", Undecided)]);
    let automake = "bin_PROGRAMS = shop\nnoinst_LIBRARIES = libcore.a\nshop_LDADD = libcore.a";
    check(&[("Makefile.am", automake)], &[("a.h", Private)]);
    let meson = "project('shop')\ncore = static_library('shop', 'a.cpp')
dep = declare_dependency(link_with: core, include_directories: '.')\nexecutable('shop', dependencies: dep)";
    check(&[("meson.build", meson)], &[("a.h", Private)]);
}

#[test]
fn a_solution_of_a_program_keeps_its_libraries() {
    let project = |kind: &str, items: &str| {
        format!(
            "<Project><PropertyGroup><ConfigurationType>{kind}</ConfigurationType></PropertyGroup><ItemGroup>{items}</ItemGroup></Project>"
        )
    };
    let library = project("StaticLibrary", r#"<ClCompile Include="..\core\a.cpp"/>"#);
    let program = project(
        "Application",
        r#"<ClCompile Include="$(SolutionDir)main.cpp"/><ProjectReference Include="core.vcxproj"/>"#,
    );
    let solution = r#"Project("{8B}") = "shop", "vs\shop.vcxproj", "{1}""#;
    for (name, surface) in [("shop.sln", Private), ("core.sln", Undecided)] {
        let files = [
            (name, solution),
            ("vs/core.vcxproj", &library),
            ("vs/shop.vcxproj", &program),
            ("core/a.cpp", ""),
            ("main.cpp", ""),
        ];
        check(&files, &[("core/a.h", surface)]);
    }
}

#[test]
fn the_records_of_a_build_folder_settle_a_doubt_while_they_are_current() {
    let script = format!("{PROGRAM}acme_install_headers()");
    let folder = Folder::with(&[("a.h", ""), ("b.h", ""), ("CMakeLists.txt", &script)]);
    let root = folder.path("").display().to_string().replace('\\', "/");
    folder.write("out/CMakeCache.txt", format!("CMAKE_HOME_DIRECTORY:INTERNAL={root}\n"));
    let record = format!("if(ALL)\nfile(INSTALL DESTINATION \"include\" TYPE FILE FILES \"{root}/a.h\")\nendif()");
    let surfaces = || ["a.h", "b.h"].map(|path| folder.load().1[path].surface);
    folder.write("out/cmake_install.cmake", &record[..record.find("FILES").unwrap()]);
    assert_eq!(surfaces(), [Undecided, Undecided], "one that is cut off settles nothing");
    folder.write("out/cmake_install.cmake", record);
    assert_eq!(surfaces(), [Public, Private]);

    let later = std::time::SystemTime::now() + std::time::Duration::from_secs(60);
    std::fs::File::options().write(true).open(folder.path("CMakeLists.txt")).unwrap().set_modified(later).unwrap();
    assert_eq!(surfaces(), [Public, Undecided]);
}

#[test]
fn the_reason_why_a_file_is_api_names_its_place() {
    let script = format!("{PROGRAM}install(FILES a.h TYPE INCLUDE)");
    let (project, ..) = Folder::with(&[("a.h", ""), ("main.cpp", ""), ("CMakeLists.txt", &script)]).load();
    assert_eq!(project.surface_reason("a.h").unwrap(), "installed by CMakeLists.txt:4");
    let outline = project.outline();
    assert_eq!(
        (&*outline.targets[0].name, &*outline.targets[0].place, outline.targets[0].files),
        ("shop", "CMakeLists.txt:2", 1)
    );
    assert_eq!(outline.api[0].files, ["a.h"]);
}

#[test]
fn a_script_that_never_ends_or_grows_without_bound_closes_nothing() {
    let doubling = "x = 'a.h'\nl = [x]\n".to_owned() + &"x = x + x\nl = [l, l]\n".repeat(80) + "install_headers(l)";
    let references = String::from_iter((0..60).map(|index| format!("V{index} = $(V{0}) $(V{0})\n", index + 1)));
    for (name, script) in [
        ("CMakeLists.txt", format!("{PROGRAM}function(f)\nf()\nf()\nendfunction()\nf()")),
        (
            "CMakeLists.txt",
            format!("{PROGRAM}set(x a)\nwhile(1)\nset(x ${{x}}${{x}})\nendwhile()\ninstall(FILES ${{x}} TYPE INCLUDE)"),
        ),
        ("CMakeLists.txt", format!("{PROGRAM}{}", "if(A)\n".repeat(5000))),
        ("meson.build", format!("project('shop')\nexecutable('shop')\n{doubling}")),
        ("meson.build", format!("project('shop')\nexecutable('shop')\nx = {}", "[".repeat(50_000))),
        ("Makefile.am", format!("bin_PROGRAMS = shop\n{references}include_HEADERS = $(V0)")),
    ] {
        println!("{}", &script[..100.min(script.len())]);
        check(&[(name, &script)], &[("a.h", Undecided)]);
    }
    check_cmake("include(CMakeLists.txt)\nadd_subdirectory(.)", &[("a.h", Private)]);
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn damaged_scripts_do_no_harm(
        cmake in prop::sample::select(CMAKE_FORMS).prop_flat_map(|form| mutated(form.into())),
        others in [MESON, BAZEL, BAZEL_MACRO, MAKEFILE, QMAKE, AUTOMAKE].map(|text| mutated(text.into())),
    ) {
        let folder = Folder::with(&[("src/a.h", ""), ("a.cpp", ""), ("MODULE.bazel", "")]);
        folder.write("CMakeLists.txt", &cmake);
        folder.write("build.gradle", &others[0]);
        for (name, bytes) in ["meson.build", "BUILD", "defs.bzl", "Makefile", "k.pro", "src/Makefile.am"].iter().zip(&others) {
            folder.write(name, bytes);
        }
        prop_assert_eq!(folder.load().1["a.cpp"].surface, Private);
    }
}
