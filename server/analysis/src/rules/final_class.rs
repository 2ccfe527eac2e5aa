//! A leaf class whose calls `final` would make direct.

use devirt_model::{ClassId, ClassKind, Db, Language, Location, Rewrite, Safety};

use super::{Checked, Example, Rule, with_gaining_calls};
use crate::doubts::{self, Obstacle};
use crate::hierarchy::{children, is_abstract, is_top};
use crate::usage::Usage;
use crate::wording::{class_text, counted};
use crate::{Finding, Fix, Level, linking, world};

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
    if calls.is_empty() || hindrance(db, class).is_some() || linking::is_used_across_modules(db, checked.usage(), class)
    {
        return None;
    }
    let location = checked.written(class.declaration(db))?.name;
    let message = format!(
        "{} has no subclass; marking it `final` makes {} direct",
        class_text(db, class),
        counted(calls.len(), "call")
    );
    let finding = Finding::new(&RULE, location, class.get(db).qualified_name.to_string(), message);
    Some(with_gaining_calls(db, Finding { fix: Some(fix(db, class)), ..finding }, &calls))
}

/// Why a class cannot be marked `final`, whatever outside code does.
pub(crate) enum Hindrance {
    IsFinal,
    IsAbstract,
    /// An enum, a class without a name, or any in C++98.
    CannotSayIt,
    HasSubclasses,
    Doubt(Obstacle),
    /// The code here would no longer compile.
    Expected(Location),
}

pub(crate) fn hindrance(db: &dyn Db, id: ClassId) -> Option<Hindrance> {
    let class = id.get(db);
    match class.kind {
        _ if class.is_final => Some(Hindrance::IsFinal),
        _ if !children(db, id).classes.is_empty() || is_top(db, id) => Some(Hindrance::HasSubclasses),
        _ if is_abstract(db, id) => Some(Hindrance::IsAbstract),
        _ if !id.front_end(db).suits(db, &Rewrite::MarkClassFinal(id)) => Some(Hindrance::CannotSayIt),
        ClassKind::Class if !class.name.is_empty() => doubts::about_subclasses(db, id)
            .or_else(|| doubts::about_pending_subclass(db, id))
            .map(Hindrance::Doubt)
            .or_else(|| expecting_code(db, id).map(Hindrance::Expected)),
        _ => Some(Hindrance::CannotSayIt),
    }
}

fn expecting_code(db: &dyn Db, class: ClassId) -> Option<Location> {
    let in_body = || (class.language(db) == Language::Java).then(|| Usage::of(db).cross_cast_of(db, class))?;
    class.front_end(db).expects_subclass(db, class).or_else(in_body)
}

pub(crate) fn fix(db: &dyn Db, class: ClassId) -> Fix {
    let title = format!("Mark {} final", class_text(db, class));
    Fix { title, rewrite: Rewrite::MarkClassFinal(class), safety: Safety::Safe }
}
