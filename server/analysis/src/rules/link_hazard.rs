//! A C++ override that nothing would emit but for speculation, and that needs a function which is defined nowhere.

use devirt_model::{CallId, Callee, ClassId, Db, MethodId};

use super::{Checked, Example, Rule, bodies_apart};
use crate::compilers::native::{compiling_files, is_guarded, visible_bodies};
use crate::dispatch::Slot;
use crate::hierarchy::{closure, cone};
use crate::instantiation::may_be_constructed_by_project;
use crate::usage::PlacedCall;
use crate::wording::{class_text, listed, method_text};
use crate::{Finding, Level, Related};

pub(crate) static RULE: Rule = Rule {
    name: "link-hazard",
    level: Level::Warning,
    is_on_by_default: true,
    summary: "GCC's speculation would pull in a body that needs a function which no file defines.",
    explanation: "An inline override of a class that nothing constructs is never emitted, so it may call a function \
that is defined nowhere, and the program still links. At `-O2` GCC 16 guards and inlines up to three bodies that it \
sees for a virtual call, constructed or not, and then the link fails.

The function must be declared by the project and defined by none of its files or, given compile commands, by none \
that is compiled. Define the function, compile the class out, or pass `--param=max-devirt-targets=1`.",
    example: Example {
        file_name: "hazard.cpp",
        text: "void fancy_backend();
struct Plain { virtual void draw() {} };
struct Fancy : Plain {
  void draw() override { fancy_backend(); }  //? has link-hazard
};
void render(Plain* plain) { plain->draw(); }
int main() {}
",
    },
    check,
};

fn check(checked: &Checked<'_>) -> Vec<Finding> {
    if checked.language().has_jit {
        return Vec::new();
    }
    checked.virtual_methods().filter_map(|(method, _)| finding(checked, method)).collect()
}

fn finding(checked: &Checked<'_>, method: MethodId) -> Option<Finding> {
    let (db, class) = (checked.db, method.class);
    let semantics = class.semantics(db);
    let [body] = semantics.definitions(db, method)[..] else { return None };
    if !semantics.is_inline(db, body) || has_emitted_vtable(db, class) {
        return None;
    }
    let declarations = closure(method, |each| each.get(db).overrides.iter().copied());
    let mut calls = declarations.into_iter().flat_map(|each| checked.usage().virtual_calls_of(each)).peekable();
    calls.peek()?;
    if cone(db, class).iter().any(|&each| may_be_constructed_by_project(db, each)) {
        return None;
    }
    let undefined = semantics.undefined_callees(db, body);
    if undefined.is_empty() {
        return None;
    }
    let guesses: Vec<PlacedCall> =
        calls.filter(|call| call.id(db).is_some_and(|id| guesses_at(db, id, method))).collect();
    if guesses.is_empty() {
        return None;
    }
    let location = checked.written(method.declaration(db))?.name;
    let message = format!(
        "GCC 16 inlines {} on a guess, though nothing constructs {}, and then fails to link {}",
        method_text(db, method),
        class_text(db, class),
        listed(undefined.iter().map(|name| format!("`{name}`")))
    );
    let mut finding = Finding::new(&RULE, location, method.qualified_name(db), message);
    finding.notes.push("define it, compile the class out, or pass `--param=max-devirt-targets=1`".to_owned());
    let related = |call: &PlacedCall| Related { location: call.location(db), message: "GCC guesses here".to_owned() };
    Some(finding.with_related(db, guesses.iter().map(related)))
}

/// A virtual that is defined out of line brings the vtable with it, so then every compiler needs the body.
#[salsa::tracked(returns(copy))]
fn has_emitted_vtable(db: &dyn Db, class: ClassId) -> bool {
    let virtuals = class.methods(db).filter(|(_, each)| each.is_virtual);
    virtuals.flat_map(|(each, _)| bodies_apart(db, each)).next().is_some()
}

fn guesses_at(db: &dyn Db, call: CallId, method: MethodId) -> bool {
    let Callee::Virtual(callee) = &call.get(db).callee else { return false };
    compiling_files(db, call.body).into_iter().any(|file| {
        let bodies = visible_bodies(db, file, Slot::of_call(db, callee));
        is_guarded(&bodies) && bodies.contains(&method)
    })
}
