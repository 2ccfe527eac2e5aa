//! Input past a limit gives a smaller answer.

use devirt_cpp::Cpp;
use devirt_model::{Callee, Semantics};

use crate::{bodies, on_full_stack, project};

const ROOT: &str = "struct T0 { virtual T0* next(); };\n";

fn chain(count: usize, link: impl Fn(usize, usize) -> String) -> String {
    ROOT.to_owned() + &String::from_iter((0..count).map(|each| link(each, each + 1)))
}

/// The callee of the last call in the last body.
fn assert_last_call(text: String, is_expected: fn(&Callee) -> bool) {
    on_full_stack(move || {
        let db = project(&[("main.cpp", &text)]);
        let callee = &bodies(&db, "main.cpp").last().unwrap().1.calls.last().unwrap().callee;
        assert!(is_expected(callee), "{callee:?}");
    });
}

#[test]
fn a_long_chain_of_aliases_is_not_resolved() {
    let text = chain(20_000, |old, new| format!("typedef T{old} T{new};\n"));
    assert_last_call(text + "void f(T20000& t) { t.next(); }", |callee| *callee == Callee::Unknown);
}

#[test]
fn a_type_that_doubles_is_not_followed_to_its_end() {
    let link = |old, new| format!("template <class X> using P{new} = P{old}<P{old}<X>>;\n");
    let text = chain(60, link).replace(ROOT, &format!("{ROOT}template <class X> using P0 = std::pair<X, X>;\n"));
    assert_last_call(text + "void f(P60<T0>& t) { t.next(); }", |callee| *callee == Callee::Unknown);
}

#[test]
fn a_deep_hierarchy_is_resolved() {
    let text = chain(300, |old, new| format!("struct T{new} : T{old} {{ T0* next(); }};\n"));
    assert_last_call(text + "void f(T300& t) { t.next(); }", |callee| matches!(callee, Callee::Virtual(_)));
}

#[test]
fn a_long_chain_of_calls_is_typed() {
    let text = format!("{ROOT}void f(T0* t) {{ t{}; }}", "->next()".repeat(100));
    assert_last_call(text, |callee| matches!(callee, Callee::Virtual(_)));
}

#[test]
fn a_base_past_the_limit_is_in_doubt() {
    on_full_stack(|| {
        let project = project(&[("main.cpp", &chain(2100, |old, new| format!("struct T{new} : T{old} {{}};\n")))]);
        let db = project.as_db();
        let classes = Cpp.classes(db, db.file("main.cpp").unwrap());
        assert!(classes[2100].get(db).has_unknown_base);
        assert!(!Cpp.subclasses(db, classes[2099]).doubts.is_empty());
    });
}
