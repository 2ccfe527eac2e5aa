//! A C++ method that is called, but that overrides nothing and that nothing overrides.

use devirt_model::{MethodId, MethodKind, Rewrite, Safety};

use super::unused_virtual::dead_family;
use super::{Checked, Example, Rule, with_gaining_calls};
use crate::dispatch::dispatch_of;
use crate::finality::can_be_direct;
use crate::wording::method_text;
use crate::{Finding, Fix, Level, world};

pub(crate) static RULE: Rule = Rule {
    name: "needless-virtual",
    level: Level::Hint,
    is_on_by_default: true,
    summary: "A C++ method is called, but it overrides nothing and nothing overrides it.",
    explanation: "Without `virtual` every call of it is direct, it needs no slot, and the linker can drop it with its \
last caller.

The fix drops `virtual`. A class that loses its last one is no longer polymorphic, which `dynamic_cast` and `typeid` \
notice, so that case is never a safe fix, and is not reported where either may be applied to the class.",
    example: Example {
        file_name: "clock.cpp",
        text: "struct Clock {
  virtual ~Clock() = default;
  virtual long now() { return 0; }  //? has needless-virtual
};
long stamp(Clock& clock) { return clock.now(); }
int main() { Clock clock; return stamp(clock); }
",
    },
    check,
};

fn check(checked: &Checked<'_>) -> Vec<Finding> {
    checked.virtual_methods().filter_map(|(method, _)| finding(checked, method)).collect()
}

pub(super) fn finding(checked: &Checked<'_>, id: MethodId) -> Option<Finding> {
    let db = checked.db;
    let method = id.get(db);
    let stands_alone = method.overrides.is_empty() && !method.claims_override && !method.is_abstract;
    if !checked.language().has_virtual_keyword
        || !stands_alone
        || method.kind == MethodKind::Destructor
        || id.class.get(db).is_template
    {
        return None;
    }
    if world::has_open_subclass(db, id.class) || checked.usage().uses(id).next().is_none() {
        return None;
    }
    if !can_be_direct(db, id) || dispatch_of(db, id).meets_unknown_base {
        return None;
    }
    if dead_family(db, checked.usage(), id).is_some() || !id.class.rewriter(db).suits(db, &Rewrite::DropVirtual(id)) {
        return None;
    }
    let location = checked.written(id.declaration(db))?.name;
    let message =
        format!("{} need not be virtual: it overrides nothing, and nothing overrides it", method_text(db, id));
    let title = format!("Drop `virtual` from {}", method_text(db, id));
    let fix = Some(Fix { title, rewrite: Rewrite::DropVirtual(id), safety: Safety::Safe });
    let finding = Finding { fix, ..Finding::new(&RULE, location, id.qualified_name(db), message) };
    Some(with_gaining_calls(db, finding, &checked.usage().virtual_calls_of(id)))
}
