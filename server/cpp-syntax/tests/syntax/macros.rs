//! Expansion, and the choice among a name's definitions.

use devirt_cpp_syntax::ast::{ExpressionKind, Statement};
use devirt_cpp_syntax::{body_source, parse_body};
use devirt_model::{Config, Effects};

use crate::support::*;

const DEFINITIONS: &str = "
#define ID(x) x
#define CAT(a, b) a##b
#define JOIN(a, b) CAT(a, b)
#define THREE(a, b, c) a##b##c
#define TEXT(x) #x
#define NAME item
#define self self + other
#define ping(x) pong(x)
#define pong(x) ping(x)
#define CALL(f, ...) f(first __VA_OPT__(,) __VA_ARGS__)
#define GNU(f, rest...) f(first, ## rest)
#define LATER ID
#define NONE() none
#define EACH(X) X(a) X(b)
#define USE(x) x();
#define SEVEN 7 \\

";

#[test]
fn expansion_follows_the_standard() {
    check_statements(
        DEFINITIONS,
        r#"
        CAT(NAME, s); JOIN(NAME, s); ==> NAMEs; items
        THREE(a, , c); THREE(, , c); THREE(a, b, c); ==> ac; c; abc
        CAT(p-, >f)(); ==> p->f()
        g(TEXT(p->f())); ==> g(#String)
        x = ID(self); ==> (x = (self + other))
        ping(x); ==> ping(x)
        CALL(f); CALL(f, a, b); CALL(f, ID()); ==> f(first); f(first, a, b); f(first)
        GNU(f); GNU(f, NAME); ==> f(first); f(first, item)
        LATER(x); ID(ID)(y); NONE(); ==> x; ID(y); none
        EACH(USE) ==> a(); b()
        ID; CAT(only); ==> ID; CAT(only)
        x = Days::SEVEN + SEVEN; ==> (x = (Days::SEVEN + #int))
        "#,
    );
}

#[test]
fn an_argument_keeps_its_place_and_a_macros_own_token_is_at_its_use() {
    let text = "#define BOTH(x) x; p->made()\nvoid f() { BOTH(p->given()); }";
    let project = Project::of(text);
    let file = project.file("main.cpp");
    let start = file.content(&project.db).bodies[0].span.start;
    let places = parse_body(&body_source(&project.db, file, file.content(&project.db).text.get(), 0).unwrap())
        .statements
        .into_iter()
        .map(|statement| {
            let Statement::Expression(call) = statement else { panic!() };
            let ExpressionKind::Call { callee, .. } = call.kind else { panic!() };
            let ExpressionKind::Member { name, .. } = callee.kind else { panic!() };
            (&text[name.span.shifted(start).range()], name.is_written)
        });
    assert_eq!(Vec::from_iter(places), [("given", true), ("BOTH", false)]);
}

#[test]
fn a_files_own_directives_count_from_where_they_are() {
    let text =
        "void a() { X; }\n#define X one\nvoid b() { X; }\n#undef X\n#define X two\nvoid c() { X;\n#undef X\nX; }";
    assert_eq!(Project::of(text).bodies("main.cpp"), ["X", "one", "two; X"]);
}

#[test]
fn the_included_definition_is_chosen() {
    let project = Project::new(&[
        ("a/base.h", "#define THE_BASE Left"),
        ("b/base.h", "#define THE_BASE Right"),
        ("b/all.h", "#include \"base.h\""),
        ("main.cpp", "#include <b/all.h>\nstruct S : THE_BASE {};"),
    ]);
    assert_eq!(project.outline("main.cpp"), ["class S : Right"]);
    assert!(!project.is_doubted("Left", Effects::all()));
}

#[test]
fn what_another_definition_names_is_in_doubt() {
    let project = Project::of(
        "#ifdef _WIN32\n#define BASE Win\n#define RUN(p) p->wait()\n#else\n#define BASE Posix\n#define RUN(p) p->poll()\n#endif\n\
         struct S : BASE {}; void f() { RUN(s); }",
    );
    assert_eq!(
        (project.classes("main.cpp"), project.bodies("main.cpp")),
        (vec!["class S : Posix".into()], vec!["s->poll()".into()])
    );
    assert!(project.is_doubted("Win", Effects::EXTEND) && project.is_doubted("wait", Effects::CALL));
    assert!(!project.is_doubted("wait", Effects::OVERRIDE) && !project.is_doubted("Posix", Effects::all()));
}

#[test]
fn a_definition_that_declares_something_else_puts_the_arguments_in_doubt() {
    let text = |other: &str| {
        format!("#if X\n#define D(a, b) struct a : b {{}}; int more;\n#else\n#define D(a, b) {other}\n#endif\nD(A, B)")
    };
    assert!(Project::of(&text("struct b : a {};")).is_doubted("A", Effects::EXTEND));
    assert!(!Project::of(&text("struct a : b {};")).is_doubted("A", Effects::EXTEND));
}

#[test]
fn the_definition_that_keeps_its_argument_is_chosen() {
    let prelude = "#ifdef NDEBUG\n#define DEBUG(x) ((void)0)\n#else\n#define DEBUG(x) x\n#endif";
    check_statements(prelude, "DEBUG(p->dump()); ==> p->dump()");
}

#[test]
fn a_macro_that_is_not_included_applies_only_if_it_cannot_be_another_name() {
    let project = Project::new(&[
        ("c.h", "#define Shape int\n#define OK 0\n#define MAX_SIZE 8\n#define LIB_VIRTUAL virtual\n#define virtual"),
        ("other.cpp", "#define MY_BASE Other"),
        ("main.cpp", "struct Shape : MY_BASE { LIB_VIRTUAL void OK(); int MAX_SIZE; };"),
    ]);
    assert_eq!(
        project.outline("main.cpp"),
        ["class Shape : MY_BASE", "Shape.OK() -> void virtual", "Shape.MAX_SIZE: int"]
    );
}

#[test]
fn a_platforms_macro_does_not_rename_a_method() {
    check_declarations("#ifdef _WIN32\n#define close _close\n#endif", "void close(); ==> close() -> void");
}

#[test]
fn the_settings_define_macros() {
    let mut config = Config::default();
    config.compilation.definitions.push("SPACE app".into());
    config.frameworks.macros.push("PLUGIN(name, base) struct name : base {};".into());
    let project = Project::configured(config, &[("main.cpp", "namespace SPACE { PLUGIN(Mine, Host) }")]);
    assert_eq!(project.outline("main.cpp"), ["app.class Mine : Host"]);
}

/// Asks the C compiler, which Rust needs there for linking.
#[cfg(unix)]
mod against_the_compiler {
    use std::process::Command;

    use proptest::prelude::*;
    use proptest::strategy::ValueTree;
    use proptest::test_runner::TestRunner;

    use super::*;

    /// Whatever these macros expand to is a list of names and calls.
    fn terms(leaves: &'static [&'static str]) -> impl Strategy<Value = String> {
        prop::sample::select(leaves).prop_map(String::from).prop_recursive(3, 12, 2, |inner| {
            (0..5, inner.clone(), inner).prop_map(|(form, one, other)| match form {
                0 => format!("F({one})"),
                1 => format!("G({one}, {other})"),
                2 => format!("V({one}, {other})"),
                3 => format!("V({one})"),
                _ => format!("{one}({other})"),
            })
        })
    }

    #[test]
    fn random_macros_expand_as_the_compiler_expands_them() {
        let program = (
            terms(&["a", "A", "F", "B"]),
            terms(&["b", "A", "B"]),
            terms(&["x", "A", "F", "x##1"]),
            terms(&["x", "y", "y##x", "B"]),
            terms(&["z", "A", "B", "F"]),
        );
        let mut runner = TestRunner::new(seeded(60));
        let mut compared = 0;
        for _ in 0..runner.config().cases {
            let (a, b, f, g, used) = program.new_tree(&mut runner).unwrap().current();
            let text = format!(
                "#define A {a}\n#define B {b}\n#define F(x) {f}\n#define G(x, y) {g}\n\
                 #define V(x, ...) v(x __VA_OPT__(, more(__VA_ARGS__)))\nvoid f() {{ return {used}; }}\n"
            );
            let source = tempfile::NamedTempFile::with_suffix(".c").unwrap();
            std::fs::write(&source, &text).unwrap();
            let output = Command::new("cc").args(["-E", "-P"]).arg(source.path()).output().unwrap();
            if output.status.success() {
                let expected = Project::of(&String::from_utf8(output.stdout).unwrap()).bodies("main.cpp");
                assert_eq!(Project::of(&text).bodies("main.cpp"), expected, "in:\n{text}");
                compared += 1;
            }
        }
        assert!(compared > 20);
    }
}
