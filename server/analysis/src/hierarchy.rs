//! Which classes derive from which. It reads declarations only, so an edit in a body re-runs none of it unless that body
//! can make a subclass, as one with a lambda can.

use devirt_model::{ClassId, Db, MethodId, Name, RaisedDoubt};
use rustc_hash::FxHashSet;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Children {
    pub(crate) classes: Vec<ClassId>,
    /// What the front end doubts of the list.
    pub(crate) doubts: Vec<RaisedDoubt>,
}

/// The project's classes that derive directly from `class`.
#[salsa::tracked]
pub(crate) fn children(db: &dyn Db, class: ClassId) -> Children {
    if class.get(db).is_final || is_top(db, class) {
        return Children::default();
    }
    let found = class.semantics(db).subclasses(db, class);
    let mut seen = FxHashSet::default();
    let is_child = |each: &ClassId| each.get(db).bases.iter().any(|base| base.class == class) && seen.insert(*each);
    Children { classes: found.candidates.into_iter().filter(is_child).collect(), doubts: found.doubts }
}

/// `class` first, then every class of the project below it.
#[salsa::tracked(returns(deref))]
pub(crate) fn cone(db: &dyn Db, class: ClassId) -> Vec<ClassId> {
    closure(class, |each| children(db, each).classes.iter().copied())
}

/// `class` first, then every class above it.
#[salsa::tracked(returns(deref))]
pub(crate) fn ancestry(db: &dyn Db, class: ClassId) -> Vec<ClassId> {
    closure(class, |each| each.get(db).bases.iter().map(|base| base.class))
}

/// Also true of the class itself.
pub(crate) fn derives(db: &dyn Db, class: ClassId, ancestor: ClassId) -> bool {
    class == ancestor || ancestry(db, class).contains(&ancestor)
}

/// Like [`derives`], and also true where a base is not known.
pub(crate) fn may_derive(db: &dyn Db, class: ClassId, ancestor: ClassId) -> bool {
    class == ancestor || ancestry(db, class).iter().any(|&each| each == ancestor || each.get(db).has_unknown_base)
}

#[salsa::tracked(returns(copy), cycle_result = is_cyclic)]
pub(crate) fn has_unknown_ancestor(db: &dyn Db, id: ClassId) -> bool {
    let class = id.get(db);
    class.has_unknown_base || class.bases.iter().any(|base| has_unknown_ancestor(db, base.class))
}

fn is_cyclic(_: &dyn Db, _: salsa::Id, _: ClassId) -> bool {
    true
}

/// `java.lang.Object`. Arrays and the runtime's own classes are below it, even where it is the project's.
pub(crate) fn is_top(db: &dyn Db, class: ClassId) -> bool {
    class.language(db).rules().top_class.is_some_and(|top| &*class.get(db).qualified_name == top)
}

/// All that `next` leads to from `start`, breadth first.
pub(crate) fn closure<T, I>(start: T, mut next: impl FnMut(T) -> I) -> Vec<T>
where
    T: Copy + Eq + std::hash::Hash,
    I: IntoIterator<Item = T>,
{
    let (mut found, mut seen) = (vec![start], FxHashSet::from_iter([start]));
    let mut visited = 0;
    while let Some(&each) = found.get(visited) {
        found.extend(next(each).into_iter().filter(|other| seen.insert(*other)));
        visited += 1;
    }
    found
}

/// Orders methods without their positions.
pub(crate) fn sort_key(db: &dyn Db, method: MethodId) -> (Name, Option<&str>, u32, u32) {
    let class = method.class;
    (class.get(db).qualified_name, class.file(db).map(|file| file.path(db)), class.index(db), method.index)
}
