//! What GCC or HotSpot will do with a call.

use devirt_model::{Db, Language};

use super::{Line, Section};
use crate::hierarchy::{Slot, children, dispatch};
use crate::speculation::{is_guarded, visible_bodies};
use crate::verdict::{by_hierarchy, guard_limit};
use crate::wording::{class_text, counted, listed, method_text};
use crate::{Instruction, Site, Verdict};

pub(super) fn of(db: &dyn Db, site: &Site, slot: Slot) -> Section {
    let (heading, texts) = match site.location.file.language(db) {
        Language::Cpp => ("What the compiler will do", cpp(db, site, slot)),
        Language::Java => ("What HotSpot will do", java(db, site, slot)),
    };
    Section { heading, lines: texts.into_iter().map(Line::new).collect() }
}

fn cpp(db: &dyn Db, site: &Site, slot: Slot) -> Vec<String> {
    let answer = &site.answer;
    if answer.verdict == Verdict::Direct {
        return vec!["the call is direct already".to_owned()];
    }
    let root = slot.root(db);
    if root.is_library(db) {
        return vec!["it stays virtual, unless the library's headers show the compiler the bodies".to_owned()];
    }
    let receivers = &dispatch(db, slot).receivers;
    if receivers.iter().all(|receiver| receiver.class.get(db).has_internal_linkage) && is_single(db, slot) {
        return vec!["it is direct already: in an anonymous namespace the compiler sees every subclass".to_owned()];
    }
    let mut texts = Vec::new();
    if is_single(db, slot) {
        texts.push(remedy(db, slot));
    }
    let bodies = visible_bodies(db, site.location.file, slot);
    let names = |bodies: &[_]| listed(bodies.iter().map(|&body| method_text(db, body)));
    texts.push(match bodies.len() {
        0 => "GCC 16 sees no body from this file, and leaves the call virtual".to_owned(),
        _ if is_guarded(&bodies) => {
            format!("GCC 16 at `-O2` guards and inlines {}, in sight of this file", names(&bodies))
        }
        count => format!("GCC 16 sees {} from this file, more than the 3 that it guards", counted(count, "body")),
    });
    let wrong: Vec<_> = bodies.iter().copied().filter(|body| !answer.targets.contains(body)).collect();
    if is_guarded(&bodies) && answer.verdict.is_complete() && !wrong.is_empty() {
        texts.push(format!("its bet on {} is lost: no object that runs it arrives here", names(&wrong)));
    }
    texts
}

/// What makes a C++ call direct, given that the hierarchy leaves it one body.
pub(crate) fn remedy(db: &dyn Db, slot: Slot) -> String {
    let (root, target) = (slot.root(db), by_hierarchy(db, slot).targets[0]);
    if children(db, root).classes.is_empty() {
        format!("`final` on {} makes it direct", class_text(db, root))
    } else if target == slot.method(db) && dispatch(db, slot).methods().count() == 1 {
        format!("`final` on {} makes it direct", method_text(db, target))
    } else {
        "it needs LTO to become direct (Clang: `-flto -fwhole-program-vtables`); `final` does not help".to_owned()
    }
}

fn java(db: &dyn Db, site: &Site, slot: Slot) -> Vec<String> {
    let answer = &site.answer;
    let limit = guard_limit(Language::Java) as usize;
    let classes = answer.class_count();
    let mut texts = match answer.verdict {
        Verdict::Direct => return vec!["it binds the call directly".to_owned()],
        _ if is_single(db, slot) => vec![
            "it binds the call by the loaded hierarchy, with no guard".to_owned(),
            format!(
                "loading a subclass of {} with another `{}` would deoptimize it",
                class_text(db, slot.root(db)),
                site.name
            ),
        ],
        Verdict::Open | Verdict::Unknown => {
            vec!["it guards and inlines if it sees at most 2 receiver classes, or one with 90% of the calls".to_owned()]
        }
        _ if classes <= limit => {
            let names = listed(answer.receivers.iter().map(|(class, _)| class_text(db, *class)));
            vec![format!("it guards on {names}, and inlines behind the guard")]
        }
        _ => vec![format!(
            "{classes} receiver classes are more than the {limit} that it guards: if they all arrive, the call stays \
             virtual unless one has 90% of the calls"
        )],
    };
    texts.extend(site.instruction.map(|instruction| match instruction {
        Instruction::InvokeInterface => {
            "the bytecode is `invokeinterface`, which searches a table when not bound".to_owned()
        }
        Instruction::InvokeVirtual => "the bytecode is `invokevirtual`".to_owned(),
    }));
    texts
}

/// Whether the hierarchy alone, which is all that a compiler looks at, leaves one body.
fn is_single(db: &dyn Db, slot: Slot) -> bool {
    by_hierarchy(db, slot).verdict == Verdict::Monomorphic
}
