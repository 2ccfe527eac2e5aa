//! Whether a name that is given to reflection is always one that some string literal spells out.

use devirt_model::{BodyId, CarrierKind, Db, Value};
use rustc_hash::FxHashSet;

use super::edges::{Found, accessors, callees, callers};

/// How many values the search may visit.
const BUDGET: usize = 200;

pub(super) enum Spelling {
    /// No code gives one.
    Absent,
    Literal,
    Computed,
}

pub(super) fn spelling(db: &dyn Db, body: BodyId, name: Value) -> Spelling {
    let (mut pending, mut seen, mut found) = (vec![(body, name)], FxHashSet::default(), Spelling::Absent);
    while let Some((body, value)) = pending.pop() {
        let Some(sources) = sources(db, body, value).filter(|_| seen.len() < BUDGET) else { return Spelling::Computed };
        if matches!(value, Value::Carrier(_)) {
            found = Spelling::Literal;
        }
        pending.extend(sources.into_iter().filter(|&source| seen.insert(source)));
    }
    found
}

/// `None` for a value that is computed, or that comes from where it cannot be followed.
fn sources(db: &dyn Db, body: BodyId, value: Value) -> Option<Vec<(BodyId, Value)>> {
    let (facts, mut found) = (body.get(db), Vec::new());
    match value {
        Value::Null => {}
        Value::Carrier(index) if facts.carriers.get(index as usize)?.kind == CarrierKind::Text => {}
        Value::Local(index) => {
            let local = facts.locals.get(index as usize)?;
            found.extend(local.sources.iter().map(|&source| (body, source)));
            if let Some(position) = local.parameter {
                for call in whole(callers(db, body).clone())? {
                    found.push((call.body, *call.get(db).arguments.get(position as usize)?));
                }
            }
        }
        Value::Variable(variable) => {
            for user in whole(accessors(db, variable))? {
                let stores = user.get(db).stores.iter().filter(|store| store.variable == variable);
                found.extend(stores.map(|store| (user, store.value)));
            }
        }
        Value::Result(index) => {
            for callee in whole(callees(db, facts.calls.get(index as usize)?))? {
                found.extend(callee.get(db).returns.iter().map(|&returned| (callee, returned)));
            }
        }
        _ => return None,
    }
    Some(found)
}

fn whole<T>(found: Found<T>) -> Option<Vec<T>> {
    found.is_whole.then_some(found.known)
}
