//! The fast path that is written at a call.

use devirt_cpp::Cpp;
use devirt_model::{CallId, Callee, FrontEnd, Rewrite};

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
    let mut text = format!("{CLASSES}{code}");
    let project = project(&[("main.cpp", &text)]);
    let db = project.as_db();
    let (body, index, name) = bodies(db, "main.cpp").find_map(|(id, body)| {
        let index = body.calls.iter().position(|call| matches!(call.callee, Callee::Virtual(_)))?;
        Some((id, index as u32, body.calls[index].name))
    })?;
    let class = Cpp.classes(db, body.file(db)).into_iter().find(|each| &*each.get(db).name == class).unwrap();
    let (method, _) = class.methods(db).find(|(_, method)| method.name == name).unwrap();
    let patch = Cpp.rewrite(db, &Rewrite::Guard(CallId { body, index }, vec![(class, method)]))?;
    patch.edits.iter().rev().for_each(|edit| text.replace_range(edit.location.span.range(), &edit.text));
    Some(text.strip_prefix(&CLASSES.replace("<memory>\n", "<memory>\n#include <typeinfo>\n")).unwrap().to_owned())
}

#[test]
fn a_named_receiver_is_tested_in_place() {
    assert_eq!(
        guarded("int f(const geo::Shape* s) { return s->area(2) + 1; }", "Disc").unwrap(),
        "int f(const geo::Shape* s) { return (typeid(*s) == typeid(::geo::Disc) ? \
         static_cast<const ::geo::Disc&>(*s).::geo::Disc::area(2) : s->area(2)) + 1; }"
    );
}

#[test]
fn any_other_receiver_is_evaluated_once() {
    assert_eq!(
        guarded("using namespace geo; std::unique_ptr<Shape> make(); void f() { make()->id() = 1; }", "Disc").unwrap(),
        "using namespace geo; std::unique_ptr<Shape> make(); void f() { [&](auto&& receiver) -> decltype(auto) { \
         return typeid(receiver) == typeid(Disc) ? static_cast<Disc&>(receiver).Disc::id() : receiver.id(); }(*make()) = 1; }"
    );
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
