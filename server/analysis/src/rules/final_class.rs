//! A leaf class whose calls `final` would make direct.

use devirt_model::ClassId;

use super::{Checked, Example, Rule, with_gaining_calls};
use crate::finality::{class_fix, hindrance};
use crate::wording::{class_text, counted};
use crate::{Finding, Level, world};

pub(crate) static RULE: Rule = Rule {
    name: "final-class",
    level: Level::Info,
    is_on_by_default: true,
    summary: "A class has no subclass, and `final` would make at least one call direct.",
    explanation: "A C++ compiler sees one file at a time, so it must keep a call on a leaf class virtual unless the \
class says `final`. HotSpot inlines such calls anyway: in Java `final` states the intent, and removes the \
deoptimization that loading a subclass would cause.

Subclasses in tests, in every `#if` branch, in macros and in generated code all count. A class that outside code can \
name, or that a framework may subclass, is never reported. Nor is one in [C++98](../cpp.md#fixes).

The fix adds `final`. In C++ it also drops `virtual` where Clang would warn of it.",
    example: Example {
        file_name: "shapes.cpp",
        text: "struct Shape { virtual double area() const = 0; };
struct Circle : Shape {  //? has final-class
  double area() const override { return 3; }
};
double twice(const Circle& circle) { return 2 * circle.area(); }
int main() { return twice(Circle{}) > 0; }
",
    },
    check,
};

fn check(checked: &Checked<'_>) -> Vec<Finding> {
    checked.classes.iter().filter_map(|&class| finding(checked, class)).collect()
}

fn finding(checked: &Checked<'_>, class: ClassId) -> Option<Finding> {
    let db = checked.db;
    if class.get(db).is_template || world::is_open(db, class) {
        return None;
    }
    let calls = checked.usage().virtual_calls_on(class);
    if calls.is_empty() || hindrance(db, class).is_some() {
        return None;
    }
    let location = checked.written(class.declaration(db))?.name;
    let message = format!(
        "{} has no subclass; marking it `final` makes {} direct",
        class_text(db, class),
        counted(calls.len(), "call")
    );
    let finding = Finding::new(&RULE, location, class.get(db).qualified_name.to_string(), message);
    Some(with_gaining_calls(db, Finding { fix: Some(class_fix(db, class)), ..finding }, &calls))
}
