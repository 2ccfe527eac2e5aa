//! Finding included files, and reading fragments inside their includers.

use devirt_cpp_syntax::{included_files, is_included, sees};
use devirt_model::{Config, Effects};

use crate::support::*;

fn included(project: &Project, path: &str) -> Vec<String> {
    included_files(&project.db, project.file(path)).iter().map(|file| file.path(&project.db).to_owned()).collect()
}

#[test]
fn the_nearest_file_of_the_name_is_meant() {
    let headers =
        ["app/util.h", "app/include/lib/api.h", "other/lib/api.h", "xlib/api.h", "top.h", "a/same.h", "b/same.h"];
    let main = "#include \"util.h\"\n#include <lib/api.h>\n#include \"../top.h\"\n#include <same.h>\n#include <vector>";
    let files = Vec::from_iter(headers.map(|path| (path, "")).into_iter().chain([("app/main.cpp", main)]));
    assert_eq!(
        included(&Project::new(&files), "app/main.cpp"),
        ["app/util.h", "app/include/lib/api.h", "top.h", "a/same.h", "b/same.h"]
    );
    let mut config = Config::default();
    config.compilation.include_folders = vec!["other".into(), "b".into()];
    assert_eq!(
        included(&Project::configured(config, &files), "app/main.cpp"),
        ["app/util.h", "other/lib/api.h", "top.h", "b/same.h"]
    );
}

#[test]
fn includes_are_followed_through_cycles() {
    let project = Project::new(&[
        ("a.h", "#include \"b.h\""),
        ("b.h", "#include \"a.h\"\n#include \"c.cpp\""),
        ("c.cpp", ""),
        ("d.cpp", ""),
    ]);
    let [a, c, d] = ["a.h", "c.cpp", "d.cpp"].map(|path| project.file(path));
    assert_eq!([sees(&project.db, a, c), sees(&project.db, c, a)], [true, false]);
    assert_eq!([is_included(&project.db, c), is_included(&project.db, d)], [true, false]);
}

#[test]
fn a_texts_includes_are_listed_as_spelled() {
    let text =
        "#include <a/b.h>\r\n  #  include \"c.h\" // why\n#include_next <d>\n#includes <no>\n#include NAME\n#include";
    assert_eq!(devirt_cpp_syntax::includes(text), ["a/b.h", "c.h", "d"]);
}

const TABLE: &str = "#ifndef NODE\n#define NODE(name, base)\n#endif\n#ifndef LEAF\n#define LEAF(name) NODE(name, Leaf)\n#endif\n\
    NODE(Call, Node)\nLEAF(Number)\n#ifdef WANTS_MORE\nLEAF(More)\n#undef WANTS_MORE\n#endif\n#undef NODE\n#undef LEAF\n";

#[test]
fn a_table_is_read_with_each_includers_macros() {
    let project = Project::new(&[
        ("nodes.def", TABLE),
        ("nodes.h", "#pragma once\n#define NODE(name, base) struct name : base {};\n#include \"nodes.def\""),
        (
            "main.cpp",
            "#include \"nodes.h\"\nvoid f() {\n#define WANTS_MORE\n#define LEAF(name) v->visit##name();\n#include \"nodes.def\"\n}",
        ),
    ]);
    assert_eq!(project.outline("nodes.h"), ["class Call : Node", "class Number : Leaf"]);
    assert_eq!(project.bodies("main.cpp"), ["v->visitNumber(); v->visitMore()"]);
    assert!(project.outline("nodes.def").is_empty() && !project.is_doubted("Node", Effects::all()));
}

#[test]
fn members_can_come_from_a_fragment() {
    let project = Project::new(&[
        ("members.inc", "void f() override;"),
        ("main.cpp", "struct S : B {\n#include \"members.inc\"\n};"),
    ]);
    assert_eq!(project.outline("main.cpp"), ["class S : B", "S.f() -> void override"]);
}

#[test]
fn an_override_outside_any_class_is_in_doubt() {
    let project = Project::new(&[
        ("members.h", "void f() override;\nvoid g();"),
        ("main.cpp", "struct S : B {\n#include \"members.h\"\n};"),
    ]);
    assert_eq!(project.outline("main.cpp"), ["class S : B", "S.f() -> void override", "S.g() -> void"]);
    let project = Project::new(&[("members.h", "void f() override;")]);
    assert!(project.is_doubted("f", Effects::OVERRIDE));
}

#[test]
fn a_fragment_that_is_missing_may_override_and_may_use_the_macros_meant_for_it() {
    let project = Project::of(
        "struct S : Base {\n#include \"Gen.inc\"\n};\nstruct T : Other { enum {\n#include \"Kinds.inc\"\n}; };\n\
         void f() {\n#define ROW(x) v->visit(x);\n#include \"Rows.inc\"\n}",
    );
    assert_eq!(project.classes("main.cpp"), ["class S : Base incomplete", "class T : Other"]);
    assert!(project.is_doubted("visit", Effects::CALL));
    assert!(!project.is_doubted("Other", Effects::all()));
}

#[test]
fn ordinary_code_in_an_inc_file_is_read_in_its_own_place() {
    let project = Project::new(&[("unix.inc", "struct Unix : Path {};"), ("main.cpp", "#include \"unix.inc\"")]);
    assert_eq!((project.outline("unix.inc"), project.outline("main.cpp")), (vec!["class Unix : Path".into()], vec![]));
}

#[test]
fn a_table_that_nothing_includes_is_in_doubt() {
    assert!(Project::new(&[("nodes.def", "NODE(Call, Node)")]).is_doubted("Node", Effects::EXTEND));
}
