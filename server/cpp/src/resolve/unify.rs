//! Whether two types are the same, and what the slots of a pattern must hold for that.

use devirt_cpp_syntax::ast::{Layer, Layers};
use devirt_model::Name;

use super::Resolver;
use super::specializations::stand_in_mark;
use super::types::Types;
use crate::library;
use crate::ty::{Base, Bindings, Ty};

/// Ordered so that the likeness of a whole is the least of its parts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    Different,
    #[default]
    Unsure,
    Same,
}

impl Resolver<'_> {
    pub fn compare(&self, one: Ty, other: Ty) -> Likeness {
        self.unify(one, other, &mut [])
    }

    pub(super) fn unify(&self, mut pattern: Ty, mut actual: Ty, slots: &mut [Option<Ty>]) -> Likeness {
        while pattern.layers != Layers::default() && pattern.layers.outermost() == actual.layers.outermost() {
            (pattern, actual) = (pattern.peeled(), actual.peeled());
        }
        let is_bare = |ty: Ty| ty.layers == Layers::default();
        if let (Base::Slot(slot), true) = (pattern.base, is_bare(pattern))
            && let Some(held) = slots.get_mut(slot as usize)
        {
            return match *held.get_or_insert(actual) {
                earlier if earlier == actual => Likeness::Same,
                earlier => self.compare(earlier, actual),
            };
        }
        if is_bare(pattern) && is_bare(actual) {
            return self.unify_bases(pattern.base, actual.base, slots);
        }
        // A name that is not known may hide the layers that the other type shows.
        let may_hide = |wild: Ty, other: Ty| {
            let is_shallow = wild.layers.iter().all(|layer| matches!(layer, Layer::Const | Layer::Pack));
            is_shallow && self.may_stand_for(wild.base, other.base) && !matches!(wild.base, Base::Slot(_))
        };
        if may_hide(pattern, actual) || may_hide(actual, pattern) { Likeness::Unsure } else { Likeness::Different }
    }

    /// A third party's name cannot be an alias for a class of the project.
    fn may_stand_for(&self, wild: Base, other: Base) -> bool {
        match (wild, other) {
            (Base::Opaque(name, _), Base::Class(class)) => class.is_library(self.db) || class.name(self.db) == name,
            (Base::Opaque(name, _), Base::Opaque(other, _)) if name == other => false,
            _ => wild.may_be_any_type(),
        }
    }

    fn unify_bases(&self, pattern: Base, actual: Base, slots: &mut [Option<Ty>]) -> Likeness {
        match (pattern, actual) {
            _ if pattern.is_nameless() || actual.is_nameless() => Likeness::Unsure,
            (Base::Class(one), Base::Class(other)) if one.has_same_pattern(other) => {
                self.unify_lists(one.bindings, other.bindings, slots)
            }
            (Base::Class(one), Base::Class(other)) => {
                let is_twin =
                    one.name(self.db) == other.name(self.db) && self.qualified_name(one) == self.qualified_name(other);
                if is_twin { Likeness::Unsure } else { Likeness::Different }
            }
            (Base::Opaque(one, ones), Base::Opaque(other, others)) if one == other => {
                // The shorter list may leave out defaults.
                let count = ones.entries(self.db).len().min(others.entries(self.db).len());
                let [cut_ones, cut_others] =
                    [ones, others].map(|all| Bindings::unnamed(self.db, all.types(self.db).take(count)));
                let likeness = self.unify_lists(cut_ones, cut_others, slots);
                if (cut_ones, cut_others) == (ones, others) { likeness } else { likeness.min(Likeness::Unsure) }
            }
            (Base::Function(ones), Base::Function(others))
            | (Base::MemberPointer(ones), Base::MemberPointer(others)) => self.unify_lists(ones, others, slots),
            (Base::Pack(ones), Base::Pack(others)) => {
                let (ones, others): (Types, Types) = (ones.types(self.db).collect(), others.types(self.db).collect());
                self.nested(|| self.unify_all(&ones, &others, slots))
            }
            _ if pattern == actual => Likeness::Same,
            (Base::Builtin(one), Base::Builtin(other)) if is_either_on_some_platform(one, other) => Likeness::Unsure,
            (Base::Literal(one), Base::Literal(other)) if !are_distinct_literals(one, other) => Likeness::Unsure,
            _ if self.may_stand_for(pattern, actual) || self.may_stand_for(actual, pattern) => Likeness::Unsure,
            _ => Likeness::Different,
        }
    }

    fn unify_lists(&self, patterns: Bindings, actuals: Bindings, slots: &mut [Option<Ty>]) -> Likeness {
        if patterns == actuals && !patterns.has_unknown_part(self.db) {
            return Likeness::Same;
        }
        if (patterns == Bindings::NONE) != (actuals == Bindings::NONE) {
            return Likeness::Unsure;
        }
        let (mark, defaults) = (stand_in_mark(), library::defaulted_parameters());
        let arguments = |list: Bindings| -> Types {
            list.entries(self.db)
                .iter()
                .filter(|(name, _)| *name != mark && *name != defaults)
                .map(|&(_, ty)| ty)
                .collect()
        };
        let likeness = self.nested(|| self.unify_all(&arguments(patterns), &arguments(actuals), slots));
        let may_differ = patterns.get(self.db, defaults) != actuals.get(self.db, defaults);
        if may_differ { likeness.min(Likeness::Unsure) } else { likeness }
    }

    /// A last pattern that is a pack takes all the types that are left.
    pub(super) fn unify_all(&self, patterns: &[Ty], actuals: &[Ty], slots: &mut [Option<Ty>]) -> Likeness {
        let mut likeness = Likeness::Same;
        for (position, &pattern) in patterns.iter().enumerate() {
            let rest = &actuals[position..];
            if pattern.is(Layer::Pack) && rest != [pattern] {
                let Base::Slot(slot) = pattern.base else { return likeness.min(Likeness::Unsure) };
                if let Some(held) = slots.get_mut(slot as usize) {
                    *held = Some(Base::Pack(Bindings::unnamed(self.db, rest.iter().copied())).into());
                }
                return likeness;
            }
            match rest.first() {
                None => return Likeness::Different,
                Some(actual) if actual.is(Layer::Pack) && *actual != pattern => return likeness.min(Likeness::Unsure),
                Some(&actual) => likeness = likeness.min(self.unify(pattern, actual, slots)),
            }
        }
        if actuals.len() == patterns.len() { likeness } else { Likeness::Different }
    }
}

/// `int64_t` is `long` or `long long`.
fn is_either_on_some_platform(one: Name, other: Name) -> bool {
    one.strip_suffix(" long") == Some(&other) && other.ends_with("long")
        || other.strip_suffix(" long") == Some(&one) && one.ends_with("long")
}

/// `1` and `1u` may be the same value.
fn are_distinct_literals(one: Name, other: Name) -> bool {
    let is_truth = |text: Name| matches!(&*text, "true" | "false");
    let is_decimal = |text: Name| text.bytes().all(|byte| byte.is_ascii_digit());
    is_truth(one) && is_truth(other) || is_decimal(one) && is_decimal(other)
}
