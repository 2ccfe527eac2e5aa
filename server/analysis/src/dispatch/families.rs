//! An override family: all the methods that overriding joins, directly or through others.

use devirt_model::{Db, MethodId};
use rustc_hash::FxHashSet;

use super::dispatch_of;
use crate::hierarchy::{closure, is_top, sort_key};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Family {
    /// Those that override nothing.
    pub(crate) roots: Vec<MethodId>,
    pub(crate) members: Vec<MethodId>,
}

/// `None` if a library's method is in it, since then there is no end to it.
pub(crate) fn family(db: &dyn Db, method: MethodId) -> Option<&Family> {
    let above = overridden(db, method);
    if above.iter().any(|&each| is_foreign(db, each)) {
        return None;
    }
    let root = above.into_iter().find(|each| each.get(db).overrides.is_empty())?;
    family_of_root(db, Root::new(db, root)).as_ref()
}

#[salsa::interned(unsafe(no_lifetime), revisions = usize::MAX, debug)]
struct Root {
    #[returns(copy)]
    method: MethodId,
}

#[salsa::tracked]
fn family_of_root(db: &dyn Db, root: Root) -> Option<Family> {
    let mut members = closure(root.method(db), |method| neighbours(db, method));
    if members.iter().any(|&member| is_foreign(db, member)) {
        return None;
    }
    members.sort_by_cached_key(|member| sort_key(db, *member));
    let roots = members.iter().copied().filter(|member| member.get(db).overrides.is_empty()).collect();
    Some(Family { roots, members })
}

/// What it overrides, and for a root also all that is below it, with whatever those implement in a subclass.
fn neighbours(db: &dyn Db, method: MethodId) -> Vec<MethodId> {
    if is_foreign(db, method) {
        return Vec::new();
    }
    let overrides = &method.get(db).overrides;
    if !overrides.is_empty() {
        return overrides.to_vec();
    }
    let dispatch = dispatch_of(db, method);
    let below: FxHashSet<MethodId> = dispatch.methods().collect();
    let inherited_overrides =
        dispatch.receivers.iter().flat_map(|receiver| &receiver.class.get(db).inherited_overrides);
    let adopted = inherited_overrides
        .filter(|inherited| below.contains(&inherited.overrider))
        .map(|inherited| inherited.overridden);
    dispatch.methods().chain(adopted).collect()
}

fn overridden(db: &dyn Db, method: MethodId) -> Vec<MethodId> {
    closure(method, |each| each.get(db).overrides.iter().copied())
}

fn is_foreign(db: &dyn Db, method: MethodId) -> bool {
    method.class.is_library(db) || is_top(db, method.class)
}
