//! What to do, in words and a sketch, where no rewrite is both safe and sure to pay.

use devirt_model::{ClassId, ClassKind, CompilerFamily, Db, Language, MethodId};

use super::guards::is_in_sight;
use super::targets::Target;
use crate::shapes::{is_getter, loop_depth, owner_name};
use crate::wording::{class_text, method_text};
use crate::{Site, Verdict, short_name};

/// A `switch` or a `std::variant` of more classes is too large a change to advise.
const MAX_ALTERNATIVES: usize = 16;

type Advice = (String, Option<String>);

pub(super) fn specific(db: &dyn Db, site: &Site, targets: &[Target], is_polluted: bool) -> Option<Advice> {
    match site.location.file.language(db) {
        Language::Cpp => field_for_getter(db, site)
            .or_else(|| body_into_sight(db, site, targets))
            .or_else(|| stored_by_value(db, site, targets))
            .or_else(|| variant(db, site)),
        Language::Java if is_polluted => Some(split(db, site)),
        Language::Java => field_for_getter(db, site).or_else(|| sealed_switch(db, site)),
    }
}

fn field_for_getter(db: &dyn Db, site: &Site) -> Option<Advice> {
    let (base, name, bodies) = (site.method?.class, site.name, site.answer.targets_outside_tests());
    let can_hold_it = !base.is_library(db) && base.get(db).kind == ClassKind::Class;
    if bodies.len() < 2 || !can_hold_it || !bodies.iter().all(|&body| is_getter(db, body)) {
        return None;
    }
    let sketch = match base.language(db) {
        Language::Cpp => format!("auto {name}() const {{ return {name}_; }}  // not virtual"),
        Language::Java => format!("final T {name}() {{ return {name}; }}"),
    };
    let text = format!(
        "every target is a getter: keep the value in a field of {}, set by its subclasses",
        class_text(db, base)
    );
    Some((text, Some(sketch)))
}

fn body_into_sight(db: &dyn Db, site: &Site, targets: &[Target]) -> Option<Advice> {
    let first = targets.first().filter(|target| target.is_short && target.share >= 0.5)?;
    let body = first.body.filter(|&body| !is_in_sight(db, site, body))?;
    let tool = match site.answer.verdict {
        Verdict::Monomorphic => format!("build with LTO ({})", lto_flags(db)),
        _ => format!("build with LTO and PGO (`-flto`, {})", pgo_flags(db)),
    };
    Some((
        format!(
            "define {} in a header that this file includes, so that it can be inlined; or {tool}",
            method_text(db, body)
        ),
        None,
    ))
}

fn stored_by_value(db: &dyn Db, site: &Site, targets: &[Target]) -> Option<Advice> {
    let first = targets.first().filter(|target| target.share >= 0.9 && loop_depth(db, site.call) > 0)?;
    let class = short_name(db, *first.classes.first()?);
    let text = format!("store the `{class}` objects by value, apart from any others, and mark the class `final`");
    Some((text, Some(format!("std::vector<{class}> items;  for (auto& item : items) item.{}(…);", site.name))))
}

fn variant(db: &dyn Db, site: &Site) -> Option<Advice> {
    let names = alternatives(db, site)?;
    let text = "store the objects by class and loop over each kind, or hold them in a `std::variant` of final classes";
    let (kinds, name) = (abridged(&names), site.name);
    let sketch = format!("std::variant<{kinds}> item;  std::visit([&](auto& it) {{ return it.{name}(…); }}, item);");
    Some((text.to_owned(), Some(sketch)))
}

fn sealed_switch(db: &dyn Db, site: &Site) -> Option<Advice> {
    let (names, name) = (alternatives(db, site)?, site.name);
    let text = format!(
        "make {} `sealed` and `switch` on a field that tells its kind, so that each class gets a call of its own",
        class_text(db, site.receiver?)
    );
    let first = names.first()?;
    Some((text, Some(format!("switch (it.kind) {{ case {} -> (({first}) it).{name}(…); … }}", first.to_uppercase()))))
}

fn split(db: &dyn Db, site: &Site) -> Advice {
    let helper = owner_name(db, site.call.body);
    let text = format!("give each hot caller its own copy of `{helper}`, so that each copy sees one class");
    (text, Some(format!("{helper}ForFirst(…) and {helper}ForSecond(…), with the same body as {helper}(…)")))
}

pub(super) fn general(db: &dyn Db, site: &Site) -> Advice {
    let text = match site.location.file.language(db) {
        Language::Cpp if site.answer.verdict == Verdict::Monomorphic => format!("build with LTO ({})", lto_flags(db)),
        Language::Cpp => format!("PGO is the better tool here: build with {}", pgo_flags(db)),
        Language::Java => "move the loop into the method, so that one call does the work of many, or sort the objects \
                           by class and give each class a loop of its own"
            .to_owned(),
    };
    (text, None)
}

/// The classes of a closed call, if they are few and all have names.
fn alternatives(db: &dyn Db, site: &Site) -> Option<Vec<String>> {
    let receivers = &site.answer.receivers;
    let has_name =
        |(class, _): &(ClassId, MethodId)| matches!(class.get(db).kind, ClassKind::Class | ClassKind::Record);
    let is_fit =
        site.answer.is_closed && (2..=MAX_ALTERNATIVES).contains(&receivers.len()) && receivers.iter().all(has_name);
    is_fit.then(|| receivers.iter().map(|(class, _)| short_name(db, *class)).collect())
}

fn abridged(names: &[String]) -> String {
    if names.len() > 3 { format!("{}, …", names[..3].join(", ")) } else { names.join(", ") }
}

fn family(db: &dyn Db) -> Option<CompilerFamily> {
    db.config().compilation.compiler.map(|compiler| compiler.family)
}

fn lto_flags(db: &dyn Db) -> &'static str {
    match family(db) {
        Some(CompilerFamily::Gcc) => "`-flto`",
        Some(CompilerFamily::Clang) => "`-flto -fwhole-program-vtables -fvisibility=hidden`",
        Some(CompilerFamily::Msvc) => "`/GL /LTCG`",
        None => "`-flto`, and for Clang `-fwhole-program-vtables -fvisibility=hidden`",
    }
}

fn pgo_flags(db: &dyn Db) -> &'static str {
    match family(db) {
        Some(CompilerFamily::Msvc) => "`/GL /GENPROFILE`, a run, then `/USEPROFILE`",
        Some(CompilerFamily::Clang) => "`-fprofile-generate`, a run, `llvm-profdata merge`, then `-fprofile-use`",
        _ => "`-fprofile-generate`, a run, then `-fprofile-use`",
    }
}
