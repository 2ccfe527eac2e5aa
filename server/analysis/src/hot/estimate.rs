//! Ranks calls without a profile: by the loops around them and their callers, and by how short their targets are.

use devirt_model::{BodyId, CallId, Callee, Db, Owner};

use super::tactics;
use crate::dispatch::{Slot, dispatch};
use crate::mentions::{Scope, bodies_naming};
use crate::shapes::{loop_depth, loops_around, owner_name, shape, size};
use crate::{Observed, Site};

/// How many callers are followed upwards.
const MAX_CALLER_DEPTH: u32 = 3;
/// More loops are no surer sign.
const MAX_LOOPS: u32 = 4;
/// How often a loop is taken to run: one around the call, and one around a caller, from where it may not be reached.
const OWN_TRIPS: f64 = 10.0;
const CALLER_TRIPS: f64 = 4.0;
/// What a virtual call costs, as if it were tokens of its target.
const DISPATCH_TOKENS: f64 = 12.0;
const LONG_TOKENS: u32 = 1000;
const MAX_WEIGHED_TARGETS: usize = 32;

/// The loops that a call runs in, and its weight. `None` for one that runs in none, or of whose targets nothing is known.
pub(super) fn of(db: &dyn Db, site: &Site) -> Option<(u32, f64)> {
    let (file, targets) = (site.location.file, site.answer.targets_outside_tests());
    let is_left_virtual = site.observed.as_deref().is_some_and(Observed::stays_virtual);
    let is_listed = targets.iter().any(|target| !target.class.is_library(db));
    let is_of_library = site.receiver.is_none_or(|class| class.is_library(db));
    if (file.is_test(db) && site.observed.is_none()) || (!is_left_virtual && (!is_listed || is_of_library)) {
        return None;
    }
    let own = loop_depth(db, site.call).min(MAX_LOOPS);
    let above = loops_above(db, site.call.body, MAX_CALLER_DEPTH).min(MAX_LOOPS - own);
    if own + above == 0 && site.observed.is_none() {
        return None;
    }
    let weighed = &targets[..targets.len().min(MAX_WEIGHED_TARGETS)];
    let overhead = |&target| DISPATCH_TOKENS / (DISPATCH_TOKENS + f64::from(size(db, target).unwrap_or(LONG_TOKENS)));
    let overhead = weighed.iter().map(overhead).sum::<f64>() / weighed.len().max(1) as f64;
    let standing = match &site.observed {
        _ if is_left_virtual => 100.0,
        Some(observed) if observed.is_inlined == Some(true) => 0.001,
        None if tactics::at(db, site).presumes_inlined(db, site) => 0.001,
        _ => 1.0,
    };
    Some((own + above, OWN_TRIPS.powi(own as i32) * CALLER_TRIPS.powi(above as i32) * overhead.max(0.01) * standing))
}

/// The most loops on any way to a body through so many callers. Recursion counts as a loop.
#[salsa::tracked(returns(copy))]
fn loops_above(db: &dyn Db, body: BodyId, depth: u32) -> u32 {
    let through = |&(caller, offset): &(BodyId, u32)| {
        let own = loops_around(db, caller, offset).count() as u32;
        match depth {
            _ if caller == body => own + 1,
            0 | 1 => own,
            _ => own + loops_above(db, caller, depth - 1),
        }
    };
    callers(db, body).iter().map(through).max().unwrap_or(0)
}

/// Each with the offset of the name in it. Where a call was not typed, its name is enough.
#[salsa::tracked(returns(deref))]
pub(super) fn callers(db: &dyn Db, body: BodyId) -> Vec<(BodyId, u32)> {
    let (name, file) = (owner_name(db, body), body.file(db));
    let naming = bodies_naming(db, name, Scope::Project(file.language(db))).filter(|_| !name.is_empty());
    let is_virtual = matches!(body.get(db).owner, Owner::Method(method) if method.get(db).is_virtual);
    let mut callers = Vec::new();
    for &caller in naming.unwrap_or_default().iter().filter(|caller| !caller.file(db).is_test(db)) {
        for &(_, offset) in shape(db, caller).calls.iter().filter(|(called, _)| *called == name) {
            let can_run_it = typed_call(db, caller, offset).map_or(!is_virtual, |call| can_run(db, call, body));
            if can_run_it {
                callers.push((caller, offset));
            }
        }
    }
    callers
}

pub(super) fn typed_call(db: &dyn Db, body: BodyId, offset: u32) -> Option<CallId> {
    let index = body.get(db).calls.iter().position(|call| call.span.start == offset)?;
    Some(CallId { body, index: index as u32 })
}

fn can_run(db: &dyn Db, call: CallId, body: BodyId) -> bool {
    match (&call.get(db).callee, body.get(db).owner) {
        (Callee::Function(bodies), _) => bodies.contains(&body),
        (Callee::Method(callee), Owner::Method(method)) => *callee == method,
        // Through a library's type, such as `Object`, a call reaches every class.
        (Callee::Virtual(callee), Owner::Method(method)) if !callee.method.class.is_library(db) => {
            dispatch(db, Slot::of_call(db, callee)).receivers.iter().any(|receiver| receiver.body == method)
        }
        _ => false,
    }
}
