//! Input past a limit costs its own names, and neither the rest of the file nor the stack.

use devirt_model::{Cause, Effects, STACK_BYTES};

use crate::support::*;

/// Reads `text` with a class behind it, and gives the file's problem and its bodies to `check`.
fn read(text: String, check: impl FnOnce(&Project, bool, Vec<String>) + Send + 'static) {
    let work = move || {
        let project = Project::of(&format!("{text}\nstruct After : Base {{}};"));
        assert_eq!(project.classes("main.cpp").last().unwrap(), "class After : Base");
        check(&project, project.file("main.cpp").content(&project.db).problem.is_some(), project.bodies("main.cpp"));
    };
    std::thread::Builder::new().stack_size(STACK_BYTES).spawn(work).unwrap().join().unwrap();
}

#[test]
fn a_macro_that_doubles_sixty_times() {
    for form in ["M{} M{}", "TWICE(M{})"] {
        let definitions = String::from_iter(
            (1..=60).map(|level| format!("#define M{level} {}\n", form.replace("{}", &(level - 1).to_string()))),
        );
        read(
            format!(
                "#define TWICE(x) x x\n#define M0 p->run();\n{definitions}void f() {{ M60 kept(); }}\nvoid g() {{ {} }}",
                "M60 ".repeat(1000)
            ),
            |project, has_problem, bodies| {
                assert!(has_problem && bodies[0].contains("kept"));
                assert_eq!(project.doubts("run", Effects::CALL), [Cause::Limit]);
            },
        );
    }
}

#[test]
fn many_large_expansions_leave_room_for_small_ones() {
    let definitions = String::from_iter((1..=14).map(|level| format!("#define M{level} M{0} M{0}\n", level - 1)));
    let text = format!("#define M0 p->run();\n{definitions}void f() {{ {} }}\nvoid g() {{ M0 }}", "M14 ".repeat(100));
    read(text, |_, has_problem, bodies| assert!(has_problem && bodies[1] == "p->run()"));
}

#[test]
fn a_name_that_doubles_sixty_times() {
    let text = format!("#define C(x) x##x\n#define D(x) C(x)\nint {}x{};", "D(".repeat(60), ")".repeat(60));
    read(text, |_, has_problem, _| assert!(has_problem));
}

#[test]
fn deep_nesting() {
    let deep = |open: &str, close: &str| format!("{}p->run(){}", open.repeat(100_000), close.repeat(100_000));
    for (open, close) in [
        ("{", ";}"),
        ("f(", ")"),
        ("[]{", ";}"),
        ("if (x) ", ""),
        ("x ? ", " : y"),
        ("A<", ">"),
        ("assert(", ")"),
        ("!", ""),
    ] {
        read(format!("void f() {{ {}; }}", deep(open, close)), move |project, _, bodies| {
            assert!(bodies[0].contains("run") || project.is_doubted("run", Effects::CALL), "{open}");
        });
    }
    for (open, close) in [
        ("namespace n {", "}"),
        ("struct S {", "};"),
        ("void f() { struct S {", "};}"),
        ("\n#if X\n", "\n#else\n;\n#endif\n"),
    ] {
        read(deep(open, &format!(";{close}")), move |project, _, _| {
            assert!(project.is_doubted("run", Effects::CALL), "{open}")
        });
    }
}

#[test]
fn long_chains() {
    for (link, is_understood) in
        [(".next()", false), (" + run()", false), (" < run", false), ("; else if (x) run()", true)]
    {
        read(format!("void f() {{ if (x) p{}; }}", link.repeat(50_000)), move |_, _, bodies| {
            assert_eq!(bodies[0].contains("?["), !is_understood, "{link}");
        });
    }
}

#[test]
fn a_table_of_fifteen_megabytes() {
    for row in ["1,", "{1,-2},", "\"a\" "] {
        read(
            format!("T table[] = {{ {} p->run() }};", row.repeat((15 << 20) / row.len())),
            |_, has_problem, bodies| {
                assert!(!has_problem && bodies[0].contains("run"));
            },
        );
    }
}

#[test]
fn much_that_is_never_closed() {
    for opener in ["/* ", "\"\\", "R\"(", "( ", "{ ", "assert( ", "a < ", "class A : ", "a b ", "template <", "x = "] {
        let project = Project::of(&format!("{}\nstruct After : Base {{}};", opener.repeat(100_000)));
        assert!(
            project.classes("main.cpp").iter().any(|it| it.contains(": Base"))
                || project.is_doubted("Base", Effects::EXTEND),
            "{opener}"
        );
    }
}

#[test]
fn fragments_that_include_each_other_twice() {
    let texts = Vec::from_iter((0..40).map(|at| {
        (format!("{at}.def"), format!("ROW(R{at})\n{}", format!("#include \"{}.def\"\n", (at + 1) % 40).repeat(2)))
    }));
    let mut files = Vec::from_iter(texts.iter().map(|(path, text)| (path.as_str(), text.as_str())));
    files.push(("main.cpp", "#define ROW(x) struct S : x {};\n#include \"0.def\""));
    let project = Project::new(&files);
    assert!(project.file("main.cpp").content(&project.db).problem.is_some());
    assert!(project.is_doubted("R39", Effects::EXTEND));
}
