//! Finds the few of many overloads that can take some class, as in a visitor with a `visit` for each kind of node.

use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

/// Up to this many overloads are looked at one by one.
pub const FEW_OVERLOADS: usize = 12;

/// For each parameter, the class to which it is restricted, if any.
pub type ParameterClasses<Class> = SmallVec<[Option<Class>; 2]>;

/// Numbered overloads, by the class of the one parameter that tells the most apart.
#[derive(PartialEq, Eq)]
pub struct OverloadIndex<Class: Eq + Hash> {
    position: usize,
    by_class: FxHashMap<Class, SmallVec<[u32; 1]>>,
    unrestricted: Vec<u32>,
}

impl<Class: Copy + Eq + Hash> OverloadIndex<Class> {
    /// A number may repeat.
    pub fn new(overloads: &[(u32, ParameterClasses<Class>)]) -> Self {
        let class_at = |classes: &ParameterClasses<Class>, position: usize| classes.get(position).copied().flatten();
        let variety = |&position: &usize| {
            FxHashSet::from_iter(overloads.iter().filter_map(|(_, classes)| class_at(classes, position))).len()
        };
        let longest = overloads.iter().map(|(_, classes)| classes.len()).max().unwrap_or(0);
        let position = (0..longest).rev().max_by_key(variety).unwrap_or(0);
        let mut index = Self { position, by_class: FxHashMap::default(), unrestricted: Vec::new() };
        for (number, classes) in overloads {
            match class_at(classes, position) {
                Some(class) => index.by_class.entry(class).or_default().push(*number),
                None => index.unrestricted.push(*number),
            }
        }
        index
    }

    /// Of the parameter that [`Self::taking`] is about.
    pub fn position(&self) -> usize {
        self.position
    }

    /// In order, the overloads that are not restricted to another class than these.
    pub fn taking(&self, classes: impl IntoIterator<Item = Class>) -> Vec<u32> {
        let mut numbers = self.unrestricted.clone();
        numbers.extend(classes.into_iter().filter_map(|class| self.by_class.get(&class)).flatten());
        numbers.sort_unstable();
        numbers.dedup();
        numbers
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn it_gives_what_a_scan_would(all in vec(vec(proptest::option::of(0..6_u8), 0..4), 0..20), given in vec(0..6_u8, 0..3)) {
            let overloads = Vec::from_iter((0..).zip(all.into_iter().map(ParameterClasses::from)));
            let index = OverloadIndex::new(&overloads);
            let takes = |classes: &[Option<u8>]| match classes.get(index.position()) {
                Some(Some(class)) => given.contains(class),
                _ => true,
            };
            let scanned = overloads.iter().filter(|(_, classes)| takes(classes)).map(|(number, _)| *number);
            prop_assert_eq!(index.taking(given.iter().copied()), Vec::from_iter(scanned));
        }
    }
}
