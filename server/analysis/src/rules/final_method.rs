//! A method that no subclass overrides, and whose calls `final` would make direct.

use devirt_model::MethodId;

use super::{Checked, Example, Rule, needless_virtual, with_gaining_calls};
use crate::finality::{can_be_direct, is_eligible, method_fix};
use crate::wording::{counted, method_text};
use crate::{Finding, Level, world};

pub(crate) static RULE: Rule = Rule {
    name: "final-method",
    level: Level::Hint,
    is_on_by_default: true,
    summary: "A method's class has subclasses, none overrides it, and `final` would make a call direct.",
    explanation: "The class cannot be `final`, but this method can. As with `final-class`, that lets a C++ compiler \
call and inline it directly, and in Java it states what HotSpot already assumes.

The fix adds `final`, in C++ in the place of `override`.",
    example: Example {
        file_name: "shapes.cpp",
        text: "struct Shape { virtual double area() const = 0; };
struct Rectangle : Shape {
  double area() const override { return 4; }  //? has final-method
};
struct Square : Rectangle {};
double twice(const Rectangle& rectangle) { return 2 * rectangle.area(); }
int main() { return twice(Square{}) > 0; }
",
    },
    check,
};

fn check(checked: &Checked<'_>) -> Vec<Finding> {
    checked.virtual_methods().filter_map(|(method, _)| finding(checked, method)).collect()
}

fn finding(checked: &Checked<'_>, method: MethodId) -> Option<Finding> {
    let db = checked.db;
    if !is_eligible(db, method) || method.class.get(db).is_template || world::has_open_subclass(db, method.class) {
        return None;
    }
    let calls = checked.usage().virtual_calls_of(method);
    if calls.is_empty() || !can_be_direct(db, method) {
        return None;
    }
    // Dropping `virtual` gains the same calls and more, and the two pieces of advice exclude each other.
    if checked.analysis.context.rules.has(&needless_virtual::RULE)
        && needless_virtual::finding(checked, method).is_some()
    {
        return None;
    }
    let location = checked.written(method.declaration(db))?.name;
    let message = format!(
        "no subclass overrides {}; marking it `final` makes {} direct",
        method_text(db, method),
        counted(calls.len(), "call")
    );
    let finding = Finding::new(&RULE, location, method.qualified_name(db), message);
    Some(with_gaining_calls(db, Finding { fix: Some(method_fix(db, method)), ..finding }, &calls))
}
