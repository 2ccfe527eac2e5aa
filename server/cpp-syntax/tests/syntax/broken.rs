//! Half-typed code: no subclass vanishes without doubt, and the rest of the file is read as before.

use devirt_model::Effects;
use proptest::prelude::*;

use crate::support::*;

const BEFORE: &str =
    "namespace app {\nclass First : public Shape {\n public:\n  int area() const override { return 1; }\n};\n\n";
const AFTER: &str =
    "\n\nclass Last : public Figure {\n public:\n  void draw() override {\n    canvas->paint();\n  }\n};\n}\n";

#[test]
fn typing_a_class_leaves_its_neighbours_alone() {
    let typed = "template <class T>\nclass Fresh : public Base<T> {\n public:\n  Fresh(int n) : count(n) {}\n  /* why */\n  \
        void run(const char* s = \"x\") override {\n    if (s[0] == 'x') {\n      assert(go(s));\n    }\n  }\n\n private:\n  int count = 0;\n};";
    for length in 0..=typed.len() {
        let text = format!("{BEFORE}{}{AFTER}", &typed[..length]);
        let project = Project::of(&text);
        let outline = project.outline("main.cpp");
        for expected in ["app.class First : Shape", "app.class Last : Figure", "app.Last.draw() -> void {} override"] {
            assert!(outline.iter().any(|line| line == expected), "{outline:?} in:\n{text}");
        }
        assert_eq!(project.bodies("main.cpp").last().unwrap(), "canvas->paint()", "in:\n{text}");
        for name in ["Shape", "Figure", "draw", "paint"] {
            assert!(!project.is_doubted(name, Effects::all()), "{name} in:\n{text}");
        }
        let has_base =
            outline.iter().any(|line| line.contains("Fresh : Base")) || project.is_doubted("Base", Effects::EXTEND);
        assert!(has_base || !typed[..length].contains("Base"), "{outline:?} in:\n{text}");
    }
}

#[test]
fn typing_a_body_leaves_the_outline_alone() {
    let typed = "for (auto& x : all) {\n      EXPECT_EQ(x->f(\"a)\", {1, 2}), [&] { return y[0]; }());\n    }";
    let text = |length: usize| {
        format!("{BEFORE}struct S : Base {{\n  void f() {{\n    {}\n  }}\n  void g();\n}};{AFTER}", &typed[..length])
    };
    let expected = Project::of(&text(0)).outline("main.cpp");
    for length in 0..=typed.len() {
        let project = Project::of(&text(length));
        assert_eq!(project.outline("main.cpp"), expected, "in:\n{}", text(length));
        assert!(!project.is_doubted("Base", Effects::all()), "in:\n{}", text(length));
    }
}

#[test]
fn a_comment_that_a_later_one_closes_leaves_doubt() {
    let project = Project::of("/* half typed\nstruct Hidden : Shape {};\n/* another */\nstruct Seen : Figure {};");
    assert_eq!(project.classes("main.cpp"), ["class Seen : Figure"]);
    assert!(project.is_doubted("Shape", Effects::EXTEND));
    assert!(!Project::of("/* reads dir/*.h\n Shape; */").is_doubted("Shape", Effects::all()));
}

#[test]
fn a_surplus_brace_is_dropped() {
    let project = Project::of("struct S : B {\n  void f() {\n    }\n  }\n  void g();\n};");
    assert_eq!(project.outline("main.cpp"), ["class S : B", "S.f() -> void {}", "S.g() -> void"]);
}

pub const PIECES: &[&str] = &[
    "(",
    ")",
    "{",
    "}",
    "[",
    "]",
    "<",
    ">",
    ">>",
    ";",
    ",",
    ":",
    "::",
    "=",
    "*",
    "&",
    "~",
    "->",
    ".",
    "...",
    "?",
    "\"",
    "'",
    "\\",
    "/*",
    "*/",
    "//",
    "R\"(",
    "#",
    "##",
    "\n",
    "\n",
    " ",
    "é",
    "0",
    "x",
    "A",
    "B",
    "M",
    "M(",
    "API",
    "class",
    "struct",
    "enum",
    "namespace",
    "template",
    "template <",
    "operator",
    "typename",
    "decltype",
    "using",
    "typedef",
    "virtual",
    "override",
    "public",
    "const",
    "int",
    "auto",
    "new",
    "if",
    "else",
    "for",
    "do",
    "try",
    "catch",
    "case",
    "return",
    "sizeof",
    "requires",
    "static_cast",
    "extern",
    "friend",
    "__attribute__",
    "[[",
    "__VA_OPT__(",
    "__VA_ARGS__",
    "MOCK_METHOD(",
    "MOCK_METHOD1(",
    "\n#if X\n",
    "\n#if 0\n",
    "\n#else\n",
    "\n#endif\n",
    "\n#define M(x, ...) ",
    "\n#define A ",
    "\n#undef A\n",
    "\n#include \"main.cpp\"\n",
    "void f() {",
    "struct S : B {",
];

pub fn soup(length: usize) -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(PIECES), 0..length).prop_map(|pieces| pieces.join(" "))
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn any_text_is_read(text in soup(40)) {
        let project = Project::of(&text);
        project.everything("main.cpp");
        for body in &project.file("main.cpp").content(&project.db).bodies {
            prop_assert!(text.get(body.span.range()).is_some());
        }
    }

    /// Text between the classes cannot hide the second without doubt.
    #[test]
    fn no_subclass_vanishes_without_doubt(junk in soup(8)) {
        let junk = junk.replace("#if 0", "#if Y").replace("#else", "#elif Z").replace("#define", "#undef");
        let project = Project::of(&format!("{BEFORE}{junk}{AFTER}"));
        let is_listed = project.classes("main.cpp").iter().any(|line| line.contains(" : Figure"));
        prop_assert!(is_listed || project.is_doubted("Figure", Effects::EXTEND));
        let is_listed = project.outline("main.cpp").iter().any(|line| line.contains("Last.draw("));
        prop_assert!(is_listed || project.is_doubted("draw", Effects::OVERRIDE) || project.is_doubted("Figure", Effects::EXTEND));
    }
}
