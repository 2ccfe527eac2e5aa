//! After any edit, what is read equals what a fresh run reads.

use devirt_cpp_syntax::ast::Outline;
use devirt_cpp_syntax::body_source;
use devirt_model::Change;
use proptest::prelude::*;
use proptest::sample::Index;

use crate::broken::soup;
use crate::support::*;

const FILE: &str = "#include \"lib.h\"\n#define OWN(x) own(x)\nstruct S : B {\n  S() : n(Box<A>()) {\n    OWN(p->f()); @\n  }\n  virtual void f() { @ }\n  \
    int n = g({});\n};\nvoid g(A* a) {\n  LIB_CALL(a); @\n  Wrap<S> w;\n}\nvoid h() { struct L : S { void f() { @ } }; }\n/* end */ Box<B>* last;\n";
const HEADER: &str = "#define LIB_CALL(p) p->run()\n#if X\n#define TWO one\n#else\n#define TWO two\n#endif";

#[test]
fn an_edit_in_a_body_leaves_the_outline_and_the_other_bodies_equal() {
    let text = |code: &str| {
        format!(
            "#define M(x) x\nvoid f() {{ {code} }}\nvoid g() {{ M(p->run()); }}\nvoid h() {{\n#if X\na();\n#endif\n}}"
        )
    };
    let mut project = Project::of(&text(""));
    let file = project.file("main.cpp");
    let sources = |project: &Project| {
        [0, 1, 2].map(|index| body_source(&project.db, file, file.content(&project.db).text.get(), index).unwrap())
    };
    let address = |project: &Project| std::ptr::from_ref(file.outline(&project.db).get::<Outline>().unwrap());
    let (before, outline) = (sources(&project), address(&project));
    for code in ["a", "a(", "a(); Box<int> b;"] {
        project.edit("main.cpp", &text(code));
        let after = sources(&project);
        assert!(after[0] != before[0] && after[1..] == before[1..] && address(&project) == outline);
    }
}

#[test]
fn a_header_that_leaves_a_cycle_of_includes_passes_on_its_new_ones() {
    let main = "#include \"a.h\"\nstruct S : Base {};";
    let mut project = Project::new(&[
        ("a.h", "#include \"b.h\""),
        ("b.h", "#include \"a.h\""),
        ("c.h", "#define Base Left"),
        ("main.cpp", main),
    ]);
    project.edit("b.h", "#include \"c.h\"");
    assert_eq!(project.outline("main.cpp"), ["class S : Left"]);
}

#[test]
fn a_macro_that_others_cannot_see_has_no_other_file_read_again() {
    let user = "#define LOG_TAG \"user\"\nint size = f(LOG_TAG);";
    let mut project = Project::new(&[("a.cpp", "#define LOG_TAG tag"), ("a.h", ""), ("user.cpp", user)]);
    for (path, text) in [("a.cpp", "#define LOG_TAG other"), ("a.h", "#define size 4")] {
        let most_read = std::sync::atomic::AtomicUsize::new(0);
        let note = |_, total| most_read.store(total, std::sync::atomic::Ordering::Relaxed);
        project.db.apply_with_progress(vec![Change::Edited(front_end::source(path, text))], &note);
        assert_eq!(most_read.into_inner(), 1);
    }
}

fn code() -> impl Strategy<Value = String> {
    let whole = [
        "p->f();",
        "Box<C> c;",
        "add({1});",
        "OWN(1);",
        "LIB_CALL(q);",
        "TWO;",
        "SLOT(s());",
        "struct M : S {};",
        "x(",
        "UNKNOWN(S);",
        "",
    ];
    prop_oneof![3 => prop::sample::select(whole.to_vec()).prop_map(String::from), 1 => soup(4)]
}

const PATHS: [&str; 6] = ["a/base.h", "b/base.h", "b/mid.h", "b/t.def", "b/u.inc", "b/main.cpp"];
const LINES: [&str; 16] = [
    "#include \"base.h\"",
    "#include <a/base.h>",
    "#include \"mid.h\"",
    "#include \"t.def\"",
    "#include \"u.inc\"",
    "#include <QObject>",
    "#define Base Left",
    "#define Base Right",
    "#define THE_BASE Far",
    "#define ROW(x) struct x : Row {};",
    "#undef ROW",
    "ROW(Cell)",
    "struct S : Base {};",
    "struct T : THE_BASE {};",
    "void f() { emit go(x); }",
    "struct U {\n#include \"u.inc\"\n};",
];

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn edits_in_bodies(edits in prop::collection::vec((0..4usize, code()), 1..8)) {
        let mut codes = [const { String::new() }; 4];
        let text = |codes: &[String; 4]| codes.iter().fold(FILE.to_owned(), |text, code| text.replacen('@', code, 1));
        let mut project = Project::new(&[("lib.h", HEADER), ("main.cpp", &text(&codes))]);
        for (place, code) in edits {
            codes[place] = code;
            project.edit("main.cpp", &text(&codes));
            let fresh = Project::new(&[("lib.h", HEADER), ("main.cpp", &text(&codes))]);
            prop_assert_eq!(project.everything("main.cpp"), fresh.everything("main.cpp"), "in:\n{}", text(&codes));
        }
    }

    /// Cuts pieces out of a file and pastes them elsewhere in it.
    #[test]
    fn mutations(moves in prop::collection::vec((any::<Index>(), 0..12usize, prop::option::of(any::<Index>())), 1..6)) {
        let mut text = FILE.replace('@', "if (a<b>(c)) { x = [&](T t) { return \"}\"; }; }");
        let mut project = Project::new(&[("lib.h", HEADER), ("main.cpp", &text)]);
        for (from, length, to) in moves {
            let start = from.index(text.len());
            let piece = String::from_iter(text.drain(start..text.len().min(start + length)));
            to.into_iter().for_each(|to| text.insert_str(to.index(text.len()), &piece));
            project.edit("main.cpp", &text);
            let fresh = Project::new(&[("lib.h", HEADER), ("main.cpp", &text)]);
            prop_assert_eq!(project.everything("main.cpp"), fresh.everything("main.cpp"), "in:\n{}", text);
        }
    }

    #[test]
    fn edits_to_directives_and_files(
        edits in prop::collection::vec((0..PATHS.len(), prop::option::weighted(0.85, prop::collection::vec(prop::sample::select(&LINES[..]), 0..4))), 1..14),
    ) {
        let mut texts = std::collections::BTreeMap::new();
        let mut project = Project::new(&[]);
        for (path, lines) in edits {
            let path = PATHS[path];
            if let Some(lines) = lines {
                project.edit(path, &lines.join("\n"));
                texts.insert(path, lines.join("\n"));
            } else {
                project.db.apply(vec![Change::Removed(path.to_owned())]);
                texts.remove(path);
            }
            let fresh = Project::new(&Vec::from_iter(texts.iter().map(|(path, text)| (*path, text.as_str()))));
            for path in texts.keys() {
                prop_assert_eq!((project.outline(path), project.bodies(path)), (fresh.outline(path), fresh.bodies(path)), "{} of {:#?}", path, texts);
            }
        }
    }
}
