//! The fast path that is written at a call.

use devirt_cpp::Cpp;
use devirt_model::{CallId, Callee, ClassId, MethodId, Rewrite, Rewriter, Semantics};

use crate::{bodies, project};

const CLASSES: &str = "#include <memory>
namespace geo {
struct Shape { virtual int area(int scale = 1) const = 0; virtual int& id() = 0; };
struct Disc : Shape { int area(int) const override; int& id() override; };
class Hidden : public Shape { int area(int) const override; int& id() override; };
struct Shared : virtual Shape { int area(int) const override; int& id() override; };
}
";

/// The text after the classes, once its first virtual call is guarded for the class.
fn guarded(code: &str, class: &str) -> Option<String> {
    rewritten(code, class, Rewrite::Guard)
}

fn hoisted(code: &str) -> Option<String> {
    rewritten(&format!("using namespace geo;\n{code}"), "Disc", Rewrite::Hoist)
}

fn rewritten(code: &str, class: &str, rewrite: fn(CallId, Vec<(ClassId, MethodId)>) -> Rewrite) -> Option<String> {
    let mut text = format!("{CLASSES}{code}");
    let project = project(&[("main.cpp", &text)]);
    let db = project.as_db();
    let (body, index, name) = bodies(db, "main.cpp").find_map(|(id, body)| {
        let index = body.calls.iter().position(|call| matches!(call.callee, Callee::Virtual(_)))?;
        Some((id, index as u32, body.calls[index].name))
    })?;
    let class = Cpp.classes(db, body.file(db)).into_iter().find(|each| &*each.get(db).name == class).unwrap();
    let (method, _) = class.methods(db).find(|(_, method)| method.name == name).unwrap();
    let patch = Cpp.rewrite(db, &rewrite(CallId { body, index }, vec![(class, method)]))?;
    patch.edits.iter().rev().for_each(|edit| text.replace_range(edit.location.span.range(), &edit.text));
    Some(text.strip_prefix(&CLASSES.replace("<memory>\n", "<memory>\n#include <typeinfo>\n")).unwrap().to_owned())
}

#[test]
fn a_named_receiver_is_tested_in_place() {
    assert_eq!(
        guarded("int f(const geo::Shape* s) { return s->area(2) + 1; }", "Disc").unwrap(),
        "int f(const geo::Shape* s) { return (&typeid(*s) == &typeid(::geo::Disc) ? \
         static_cast<const ::geo::Disc*>(s)->Disc::area(2)\n    : s->area(2)) + 1; }"
    );
}

#[test]
fn a_statement_becomes_a_chain_after_a_reference_to_its_receiver() {
    let code = "using namespace geo;\nvoid f(Shape** all) {\n  for (;;)\n    all[1]->area(2);\n}";
    let expected = "using namespace geo;
void f(Shape** all) {
  for (;;) {
    Shape& receiver = *all[1];
    if (&typeid(receiver) == &typeid(Disc)) {
      static_cast<Disc&>(receiver).Disc::area(2);
    } else {
      receiver.area(2);
    }
  }
}";
    assert_eq!(guarded(code, "Disc").unwrap(), expected);
}

#[test]
fn a_receiver_that_cannot_be_evaluated_first_goes_through_a_lambda() {
    for statement in ["return make()->area(1);", "return all[0] && all[0]->area(1);", "while (all[0]->area(1)) ++all;"]
    {
        let code = format!("using namespace geo; std::unique_ptr<Shape> make(); int f(Shape** all) {{ {statement} }}");
        let guarded = guarded(&code, "Disc").unwrap();
        assert!(guarded.contains("[&](Shape& receiver) {") && !guarded.contains("receiver ="), "{guarded}");
    }
    // That would take `decltype(auto)`, and nothing says that the project has C++14.
    assert_eq!(guarded("std::unique_ptr<geo::Shape> make(); void f() { make()->id() = 1; }", "Disc"), None);
}

#[test]
fn a_loop_is_copied_only_where_its_receiver_cannot_change() {
    let expected = "using namespace geo;
void f(Shape* s, int n) {
  if (s && &typeid(*s) == &typeid(Disc)) {
    while (n--) static_cast<Disc*>(s)->Disc::area(n);
  } else {
    while (n--) s->area(n);
  }
}";
    assert_eq!(hoisted("void f(Shape* s, int n) {\n  while (n--) s->area(n);\n}").unwrap(), expected);
    for code in [
        "void f(Shape* s, Shape* t) { for (;;) { s->area(1); s = t; } }",
        "void g(); void f(Shape*& s) { for (;;) { s->area(1); g(); } }",
        "void f(Shape* s, Shape* t) { Shape*& same = s; for (;;) { s->area(1); same = t; } }",
        "void f(Shape* s, Shape* t) { Shape** at = &s; for (;;) { s->area(1); *at = t; } }",
        "void g(); Shape* s; void f() { for (;;) { s->area(1); g(); } }",
        "void f(Shape** all) { for (;;) { Shape& s = **all++; s.area(1); } }",
        "void f(Shape& s) { for (;;) { static int n; s.area(++n); } }",
    ] {
        assert_eq!(hoisted(code), None, "{code}");
    }
}

#[test]
fn none_is_written_that_would_not_compile_or_mean_the_same() {
    assert_eq!(guarded("int f(geo::Shape& s) { return s.area(); }", "Disc"), None);
    assert_eq!(guarded("int f(geo::Shape& s) { return s.area(2); }", "Hidden"), None);
    assert_eq!(guarded("int f(geo::Shape& s) { return s.area(2); }", "Shared"), None);
    assert_eq!(guarded("#define AREA(s) s.area(2)\nint f(geo::Shape& s) { return AREA(s); }", "Disc"), None);
    let later =
        "int f(geo::Shape& s) { return s.area(2); } struct Late : geo::Shape { int area(int) const override; };";
    assert_eq!(guarded(later, "Late"), None);
}
