//! What HotSpot will do with a call.

use devirt_model::Db;

use super::{Binding, GUARD_LIMIT, binding};
use crate::dispatch::Slot;
use crate::wording::{class_text, listed};
use crate::{Instruction, Site, Verdict};

pub(super) fn of(db: &dyn Db, site: &Site, slot: Slot) -> Vec<String> {
    let answer = &site.answer;
    let classes = answer.class_count();
    let root = class_text(db, slot.root(db));
    let mut texts = match (answer.verdict, binding(db, site)) {
        (Verdict::Direct, _) => return vec!["it binds the call directly".to_owned()],
        (_, Some(Binding::Hierarchy)) => vec![
            "it binds the call by the loaded hierarchy, with no guard".to_owned(),
            format!("loading a subclass of {root} with another `{}` would deoptimize it", site.name),
        ],
        (_, Some(Binding::Implementor)) => {
            vec![format!("it binds the call after a check of the class, as only one class implements {root}")]
        }
        (Verdict::Open | Verdict::Unknown, None) => {
            vec!["it guards and inlines if it sees at most 2 receiver classes, or one with 90% of the calls".to_owned()]
        }
        _ if classes <= GUARD_LIMIT => {
            let names = listed(answer.receivers.iter().map(|(class, _)| class_text(db, *class)));
            vec![format!("it guards on {names}, and inlines behind the guard")]
        }
        _ => vec![format!(
            "{classes} receiver classes are more than the {GUARD_LIMIT} that it guards: if they all arrive, the call \
             stays virtual unless one has 90% of the calls"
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
