//! The bases of classes. They may be cyclic here, so every walk remembers where it has been.

use std::borrow::Cow;

use devirt_cpp_syntax::ast::{Flags, Scope};
use devirt_model::Db;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::{Resolver, Stratum};
use crate::index::symbols::symbols;
use crate::item::ClassKey;
use crate::item::{ClassRef, SAYS_VIRTUAL, outline};
use crate::ty::{Base, Bindings, Ty};

/// A class with more ancestors than this is taken to have an unknown base.
const MAX_ANCESTORS: usize = 2048;

#[salsa::tracked(returns(deref))]
fn bases(db: &dyn Db, key: ClassKey) -> Vec<Ty> {
    Resolver::in_stratum(db, Stratum::Bases).resolve_bases(key.class(db))
}

#[salsa::tracked(returns(copy))]
fn may_be_polymorphic(db: &dyn Db, key: ClassKey) -> bool {
    Resolver::in_stratum(db, Stratum::Signatures).may_be_polymorphic(key.class(db))
}

impl<'db> Resolver<'db> {
    /// One for each base clause. A pack that is known is a [`Base::Pack`].
    pub fn base_clauses(&self, class: ClassRef) -> Cow<'db, [Ty]> {
        if class.syntax(self.db).bases.is_empty() {
            Cow::Borrowed(&[])
        } else if self.stratum > Stratum::Bases {
            Cow::Borrowed(bases(self.db, ClassKey::new(self.db, class)))
        } else {
            let mut bases = self.nested(|| self.resolve_bases(class));
            // Past the limit they are unknown, not absent.
            bases.resize(class.syntax(self.db).bases.len(), Ty::default());
            Cow::Owned(bases)
        }
    }

    /// The direct ones, each with the number of its clause.
    pub fn bases(&self, class: ClassRef) -> SmallVec<[(usize, Ty); 2]> {
        let mut bases = SmallVec::new();
        for (clause, &ty) in self.base_clauses(class).iter().enumerate() {
            match ty.base {
                Base::Pack(list) => bases.extend(list.types(self.db).map(|each| (clause, each))),
                _ => bases.push((clause, ty)),
            }
        }
        bases
    }

    fn resolve_bases(&self, class: ClassRef) -> Vec<Ty> {
        let context = self.context_of_class(class);
        let resolve = |written| match *self.expand(std::slice::from_ref(written), &context) {
            [only] if only.class().is_some_and(|base| self.is_declared_later(base, class)) => Ty::default(),
            [only] => Ty { layers: Default::default(), ..undecided(only) },
            ref several => Base::Pack(Bindings::unnamed(self.db, several.iter().copied().map(undecided))).into(),
        };
        class.syntax(self.db).bases.iter().map(|clause| resolve(&clause.class)).collect()
    }

    /// Lookup ignores the order of declarations, but a base must come first. So another class of that name is meant.
    fn is_declared_later(&self, base: ClassRef, derived: ClassRef) -> bool {
        let is_plain = |class: ClassRef| {
            let syntax = class.syntax(self.db);
            !syntax.flags.contains(Flags::CONDITIONAL)
                && !matches!(syntax.scope, Scope::Body(_))
                && !self.is_templated(class)
        };
        let is_announced = || {
            let (scope, name) = (base.syntax(self.db).scope, base.name(self.db));
            outline(self.db, base.file).forward_classes.iter().any(|each| each.scope == scope && each.name == name)
        };
        base.file == derived.file
            && base.index > derived.index
            && is_plain(base)
            && is_plain(derived)
            && !is_announced()
    }

    /// Visits each ancestor once, the nearest first, and goes on above it if `visit` says so.
    /// Gives false if it met a base that is not known.
    pub fn walk_bases(&self, class: ClassRef, mut visit: impl FnMut(ClassRef) -> bool) -> bool {
        self.walk_levels(class, |base, _| visit(base)) == Walk::Whole
    }

    fn walk_levels(&self, class: ClassRef, mut visit: impl FnMut(ClassRef, u32) -> bool) -> Walk {
        const FEW: usize = 16;
        let mut queue: SmallVec<[(ClassRef, u32, bool); 8]> = SmallVec::from_iter([(class, 0, true)]);
        let mut many = FxHashSet::default();
        let mut walk = Walk::Whole;
        let mut next = 0;
        while let Some(&(derived, level, goes_on)) = queue.get(next) {
            next += 1;
            for (_, ty) in if goes_on { self.bases(derived) } else { SmallVec::new() } {
                let Some(base) = ty.class() else {
                    walk = walk.max(Walk::Partial);
                    continue;
                };
                let is_among_first = queue.iter().take(FEW).any(|&(seen, ..)| seen == base);
                if !is_among_first && (queue.len() < FEW || many.insert(base)) {
                    queue.push((base, level + 1, visit(base, level + 1)));
                }
            }
            if queue.len() > MAX_ANCESTORS {
                return Walk::Cut;
            }
        }
        walk
    }

    /// How many steps lead from a class up to `ancestor`.
    pub fn distance(&self, class: ClassRef, ancestor: ClassRef) -> Option<u32> {
        self.ancestor_like(class, ancestor).map(|(_, level)| level)
    }

    /// The nearest of a class and its ancestors that comes from the same declaration as `wanted`, and its distance.
    pub fn ancestor_like(&self, class: ClassRef, wanted: ClassRef) -> Option<(ClassRef, u32)> {
        let mut found = class.has_same_pattern(wanted).then_some((class, 0));
        if found.is_none() {
            self.walk_levels(class, |base, level| {
                found = found.or(base.has_same_pattern(wanted).then_some((base, level)));
                found.is_none()
            });
        }
        found
    }

    /// Whether a link from `class` to `base` is sure to close no cycle.
    pub fn is_proper_base(
        &self,
        class: ClassRef,
        base: ClassRef,
        is_same: impl Fn(ClassRef, ClassRef) -> bool,
    ) -> bool {
        let mut is_cyclic = is_same(class, base);
        let walk = self.walk_levels(base, |ancestor, _| {
            is_cyclic |= is_same(class, ancestor);
            !is_cyclic
        });
        !is_cyclic && walk != Walk::Cut
    }

    /// All its bases and all their members were understood.
    pub fn is_fully_known(&self, class: ClassRef) -> bool {
        let is_whole = |class: ClassRef| !class.syntax(self.db).flags.contains(Flags::INCOMPLETE);
        let mut is_known = is_whole(class);
        self.walk_bases(class, |base| {
            is_known &= is_whole(base);
            true
        }) && is_known
    }

    pub fn may_be_polymorphic(&self, class: ClassRef) -> bool {
        if self.stratum == Stratum::Top {
            return may_be_polymorphic(self.db, ClassKey::new(self.db, class.pattern()));
        }
        let mut has_virtual = self.declares_virtual(class);
        let is_known = has_virtual
            || self.walk_bases(class, |base| {
                has_virtual |= self.declares_virtual(base);
                !has_virtual
            });
        has_virtual || !is_known
    }

    pub(super) fn declares_virtual(&self, class: ClassRef) -> bool {
        let functions = &outline(self.db, class.file).functions;
        let mut methods = symbols(self.db, class.file).methods(class.index).iter();
        methods.any(|&index| functions[index as usize].flags.intersects(SAYS_VIRTUAL))
    }
}

/// The model has one list of bases for all builds, so a base that differs between them is not resolved.
fn undecided(ty: Ty) -> Ty {
    if let Base::Either(name, _) = ty.base { Ty { base: Base::Dependent(name), ..ty } } else { ty }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Walk {
    Whole,
    Partial,
    Cut,
}
