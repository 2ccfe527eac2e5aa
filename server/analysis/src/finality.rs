//! Whether a class or a method can say `final`, and the fix that makes it.

use devirt_model::{ClassId, ClassKind, Db, Location, MethodId, MethodKind, Refusal, Rewrite, Safety};

use crate::dispatch::{dispatch_of, is_abstract};
use crate::doubts::{self, Obstacle};
use crate::hierarchy::{children, is_top};
use crate::usage::Usage;
use crate::wording::{class_text, method_text};
use crate::{Fix, linking};

/// Why a class cannot be marked `final`, whatever outside code does.
pub(crate) enum Hindrance {
    IsFinal,
    IsAbstract,
    /// An enum, a class without a name, or any in C++98.
    CannotSayIt(Refusal),
    HasSubclasses,
    Doubt(Obstacle),
    /// The code here would no longer compile.
    Expected(Location),
    /// This call would no longer link.
    CalledFromModule(Location),
}

pub(crate) fn hindrance(db: &dyn Db, id: ClassId) -> Option<Hindrance> {
    let (class, rewriter, rewrite) = (id.get(db), id.rewriter(db), Rewrite::MarkClassFinal(id));
    match class.kind {
        _ if class.is_final => Some(Hindrance::IsFinal),
        _ if !children(db, id).classes.is_empty() || is_top(db, id) => Some(Hindrance::HasSubclasses),
        _ if is_abstract(db, id) => Some(Hindrance::IsAbstract),
        _ if !rewriter.suits(db, &rewrite) => {
            Some(Hindrance::CannotSayIt(rewriter.refusal(db, &rewrite).unwrap_or_default()))
        }
        ClassKind::Class if !class.name.is_empty() => doubts::about_subclasses(db, id)
            .or_else(|| doubts::about_pending_subclass(db, id))
            .map(Hindrance::Doubt)
            .or_else(|| expecting_code(db, id).map(Hindrance::Expected))
            .or_else(|| linking::use_across_modules(db, id).map(Hindrance::CalledFromModule)),
        _ if class.name.is_empty() => Some(Hindrance::CannotSayIt("it has no name".into())),
        _ => Some(Hindrance::CannotSayIt("the language has no `final` for this kind of type".into())),
    }
}

fn expecting_code(db: &dyn Db, class: ClassId) -> Option<Location> {
    if !class.language(db).rules().checks_cross_casts {
        return None;
    }
    class.semantics(db).expects_subclass(db, class).or_else(|| Usage::of(db).cross_cast_of(db, class))
}

pub(crate) fn class_fix(db: &dyn Db, class: ClassId) -> Fix {
    let title = format!("Mark {} final", class_text(db, class));
    Fix { title, rewrite: Rewrite::MarkClassFinal(class), safety: Safety::Safe }
}

/// Whether the language lets it say `final`, and its class cannot say it instead.
pub(crate) fn is_eligible(db: &dyn Db, id: MethodId) -> bool {
    let method = id.get(db);
    method.is_virtual
        && !method.is_final
        && !method.is_abstract
        && method.kind != MethodKind::Destructor
        && matches!(id.class.get(db).kind, ClassKind::Class | ClassKind::Enum)
        && !children(db, id.class).classes.is_empty()
        && id.class.rewriter(db).suits(db, &Rewrite::MarkMethodFinal(id))
}

/// Beyond doubt nothing in the project overrides it, and no loaded module needs its slot.
pub(crate) fn can_be_direct(db: &dyn Db, method: MethodId) -> bool {
    let dispatch = dispatch_of(db, method);
    dispatch.obstacle.is_none()
        && dispatch.receivers.iter().all(|receiver| receiver.body == method)
        && doubts::about_pending_overrider(db, method).is_none()
        && linking::call_across_modules(db, method).is_none()
}

pub(crate) fn method_fix(db: &dyn Db, method: MethodId) -> Fix {
    let title = format!("Mark {} final", method_text(db, method));
    Fix { title, rewrite: Rewrite::MarkMethodFinal(method), safety: Safety::Safe }
}
