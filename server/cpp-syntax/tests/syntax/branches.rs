//! Every `#if` branch counts.

use devirt_model::Effects;

use crate::support::*;

#[test]
fn whole_branches_follow_one_another() {
    check_outline(
        "#ifndef GUARD\n#define GUARD\n#ifdef _WIN32\nstruct A : X {};\n#elif FAST\nstruct B : X {};\n#else\nstruct C : X {};\n#endif\nstruct D {};\n#endif",
        &["class A : X conditional unlikely", "class B : X conditional", "class C : X conditional", "class D"],
    );
}

#[test]
fn dead_text_is_not_read() {
    check_outline(
        "#if 0\nit's { not \"code\n#if X\n#define A B\n#endif\n#elif 0 && Y\n}\n#else\nstruct A {};\n#endif\n#ifndef __cplusplus\ntypedef int bool;\n#endif",
        &["class A"],
    );
}

#[test]
fn a_split_head_gives_one_class_with_all_the_bases() {
    let expected = ["class A : B : C", "A.f() -> void override", "after: int"];
    let members = "void f() override; };\nint after;";
    check_outline(&format!("class A :\n#ifdef X\npublic B\n#else\npublic C\n#endif\n{{ {members}"), &expected);
    let project = Project::of(&format!("#ifdef X\nclass A : B {{\n#else\nclass A : C {{\n#endif\n{members}"));
    assert_eq!(project.outline("main.cpp"), ["class A : B : C conditional", expected[1], expected[2]]);
    assert!(!project.is_doubted("C", Effects::all()));
}

#[test]
fn a_class_that_has_another_name_in_another_branch_keeps_its_base_in_doubt() {
    let project = Project::of("#ifdef X\nclass A : B {\n#else\nclass Z : C {\n#endif\nvoid f(); };");
    assert_eq!(project.classes("main.cpp"), ["class Z : C conditional", "class A : B conditional"]);
    assert!(project.is_doubted("C", Effects::EXTEND));
}

#[test]
fn final_in_only_some_builds_is_neither_believed_nor_added() {
    for maybe in ["\n#ifdef NDEBUG\nfinal\n#endif\n", "MAYBE", "UNKNOWN_FINAL"] {
        let project = Project::of(&format!(
            "#if X\n#define MAYBE final\n#else\n#define MAYBE\n#endif\nstruct A {maybe} : B {{ void f() {maybe}; }};"
        ));
        assert_eq!(project.outline("main.cpp"), ["class A : B", "A.f() -> void"]);
        let places = devirt_cpp_syntax::positions(&project.db, project.file("main.cpp")).unwrap();
        assert!(!places.classes[0].position.is_written && !places.functions[0].position.is_written);
    }
    check_outline("#if X\nstruct A final {};\n#endif", &["class A final conditional"]);
}

#[test]
fn a_split_declaration_is_there_once_for_each_branch() {
    check_outline(
        "struct S { virtual void f(\n#if X\nint\n#else\nlong\n#endif\nx); };",
        &["class S", "S.f(long x) -> void virtual conditional optional", "S.f(int x) -> void virtual"],
    );
}

#[test]
fn a_split_statement_keeps_the_calls_of_each_branch() {
    let body = |code: &str| Project::of(&format!("void f() {{\n{code}\n}}\nvoid g() {{}}")).bodies("main.cpp");
    assert_eq!(body("#if X\nif (a()) {\n#else\nif (b()) {\n#endif\nc(); }"), ["If[b(); {}]; If[a(); {c()}]", ""]);
    assert_eq!(body("x = h(\n#if X\na(),\n#else\nb(),\n#endif\nc);"), ["(x = h(b(), c)); (x = h(a(), c))", ""]);
    assert_eq!(body("#if X\na();\n#else\n{ b();\n#endif\n#if !X\n}\n#endif"), ["a(); {b()}", ""]);
}

#[test]
fn the_calls_of_a_body_with_two_heads_are_in_doubt() {
    let project =
        Project::of("#if X\nvoid f(A* p) {\n#else\nvoid f(B* p) {\n#endif\np->run(); }\nvoid g() { other(); }");
    assert!(project.is_doubted("run", Effects::CALL) && !project.is_doubted("other", Effects::CALL));
    let project = Project::of("#if X\nvoid f(A* p)\n#else\nvoid f(B* p)\n#endif\n{ p->run(); }\nvoid g() { other(); }");
    assert!(project.is_doubted("run", Effects::CALL) && !project.is_doubted("other", Effects::CALL));
}
