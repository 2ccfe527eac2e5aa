//! Which caller of a helper brings which class, where they differ: HotSpot keeps one profile for all of them.

use devirt_model::{ClassId, Db, Holder, Value};

use crate::compilers::hotspot::GUARD_LIMIT;
use crate::hot::estimate::{callers, typed_call};
use crate::hot::targets::named;
use crate::shapes::owner_name;
use crate::wording::{class_text, counted, listed};
use crate::{Site, flow};

const MAX_NAMED_CALLERS: usize = 6;

pub(super) fn text(db: &dyn Db, site: &Site) -> Option<String> {
    let mut brought = by_arguments(db, site).unwrap_or_else(|| by_samples(db, site));
    if brought.is_empty() {
        return None;
    }
    if brought.len() > MAX_NAMED_CALLERS {
        let more = brought.split_off(MAX_NAMED_CALLERS).len();
        brought.push(counted(more, "other caller") + if more == 1 { " brings its own" } else { " bring their own" });
    }
    Some(format!("the callers of `{}` pollute its profile: {}", owner_name(db, site.call.body), listed(brought)))
}

fn by_samples(db: &dyn Db, site: &Site) -> Vec<String> {
    let bringers = site.cost.iter().flat_map(|cost| &cost.bringers);
    let texts = bringers.map(|bringer| {
        let place = bringer.place.map(|(file, line)| format!(" at {}:{line}", file.path(db))).unwrap_or_default();
        format!("`{}`{place} brings `{}`", bringer.caller, named(db, site, &bringer.target, 0.0).label)
    });
    texts.collect()
}

/// `None` unless the receiver is a parameter that gets one class from each caller, and too many from them all.
fn by_arguments(db: &dyn Db, site: &Site) -> Option<Vec<String>> {
    let (body, declared) = (site.call.body, site.receiver?);
    let Value::Local(index) = site.call.get(db).receiver else { return None };
    let position = body.get(db).locals[index as usize].parameter?;
    let (mut texts, mut classes) = (Vec::new(), Vec::<ClassId>::new());
    for &(caller, offset) in callers(db, body) {
        let call = typed_call(db, caller, offset)?;
        let class = match *call.get(db).arguments.get(position as usize)? {
            Value::Exact(class) => class,
            Value::Local(index) => flow::only_class(db, Holder::Local(caller, index), declared)?,
            Value::Variable(variable) => flow::only_class(db, Holder::Variable(variable), declared)?,
            _ => return None,
        };
        let (name, path, line) = (owner_name(db, caller), caller.file(db).path(db), call.location(db).line(db));
        texts.push(format!("`{name}` at {path}:{line} brings {}", class_text(db, class)));
        if !classes.contains(&class) {
            classes.push(class);
        }
    }
    (classes.len() > GUARD_LIMIT).then_some(texts)
}
