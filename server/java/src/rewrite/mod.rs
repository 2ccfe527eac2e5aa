//! Spells the analysis's changes as edits to Java source. Each gives `None` unless its result is sure to compile.

mod deletion;
mod finality;
mod guard;
mod imports;
mod narrowing;

use devirt_model::{BodyId, Db, Patch, Refusal, Rewrite, Safety, with_aligned_lines};

pub use self::deletion::{can_delete, deletions};
use crate::positions::syntax;
use crate::syntax::tree::Node;
use crate::typing::source::body_source;
use crate::typing::{Typer, with_typer};

pub fn rewrite(db: &dyn Db, rewrite: &Rewrite) -> Option<Patch> {
    let (edits, safety) = match rewrite {
        Rewrite::MarkClassFinal(class) => {
            (with_aligned_lines(db, vec![finality::mark_class(db, *class)?]), Safety::Safe)
        }
        Rewrite::MarkMethodFinal(method) => {
            (with_aligned_lines(db, vec![finality::mark_method(db, *method)?]), Safety::Safe)
        }
        // Java has no such keyword.
        Rewrite::DropVirtual(_) => return None,
        Rewrite::DeleteMethods(methods) => (deletion::delete_family(db, methods)?, Safety::Unsafe),
        Rewrite::Narrow(holder, class) => (narrowing::narrow(db, *holder, *class)?, Safety::Unsafe),
        Rewrite::Guard(call, cases) => (vec![guard::guard(db, *call, cases).ok()?], Safety::Safe),
        // HotSpot moves a test out of a loop itself.
        Rewrite::Hoist(..) => return None,
    };
    let changes_identity = match rewrite {
        Rewrite::MarkClassFinal(class) => finality::has_default_serial_version(db, *class),
        Rewrite::MarkMethodFinal(method) => finality::has_default_serial_version(db, method.class),
        _ => false,
    };
    let safety = if changes_identity { Safety::Unsafe } else { safety };
    edits.iter().all(|edit| syntax(db, edit.location.file).is_sound).then_some(Patch { edits, safety })
}

pub fn refusal(db: &dyn Db, rewrite: &Rewrite) -> Option<Refusal> {
    if let Rewrite::Guard(call, cases) = rewrite { guard::guard(db, *call, cases).err() } else { None }
}

/// Gives `work` a typer for a body that parses.
fn examine<T>(db: &dyn Db, body: BodyId, work: impl for<'a> FnOnce(Typer<'a>, Node<'a>) -> Option<T>) -> Option<T> {
    with_typer(db, body, body_source(db, body).as_ref()?, |typer, code| typer.is_sound().then(|| work(typer, code))?)
        .ok()?
}
