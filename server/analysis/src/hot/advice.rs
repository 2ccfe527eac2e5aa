//! The advice, in words and a sketch, that does not depend on the compiler.

use devirt_model::{ClassId, ClassKind, Db, MethodId};

use crate::shapes::{is_getter, owner_name};
use crate::wording::class_text;
use crate::{Site, short_name};

/// A `switch` or a `std::variant` of more classes is too large a change to advise.
const MAX_ALTERNATIVES: usize = 16;

/// What to do, and a line of code that shows it.
pub(super) type Advice = (String, Option<String>);

pub(super) fn field_for_getter(db: &dyn Db, site: &Site, sketch: String) -> Option<Advice> {
    let (base, bodies) = (site.method?.class, site.answer.targets_outside_tests());
    let can_hold_it = !base.is_library(db) && base.get(db).kind == ClassKind::Class;
    if bodies.len() < 2 || !can_hold_it || !bodies.iter().all(|&body| is_getter(db, body)) {
        return None;
    }
    let text = format!(
        "every target is a getter: keep the value in a field of {}, set by its subclasses",
        class_text(db, base)
    );
    Some((text, Some(sketch)))
}

pub(super) fn copy_for_each_caller(db: &dyn Db, site: &Site) -> Advice {
    let helper = owner_name(db, site.call.body);
    let text = format!("give each hot caller its own copy of `{helper}`, so that each copy sees one class");
    (text, Some(format!("{helper}ForFirst(…) and {helper}ForSecond(…), with the same body as {helper}(…)")))
}

/// The classes of a closed call, if they are few and all have names.
pub(super) fn alternatives(db: &dyn Db, site: &Site) -> Option<Vec<String>> {
    let receivers = &site.answer.receivers;
    let has_name =
        |(class, _): &(ClassId, MethodId)| matches!(class.get(db).kind, ClassKind::Class | ClassKind::Record);
    let is_fit =
        site.answer.is_closed && (2..=MAX_ALTERNATIVES).contains(&receivers.len()) && receivers.iter().all(has_name);
    is_fit.then(|| receivers.iter().map(|(class, _)| short_name(db, *class)).collect())
}
