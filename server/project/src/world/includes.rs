//! Which of the project's C++ files each may include. Files are given by their index among the sources.

use std::borrow::Cow;

use devirt_model::{Name, spelling};
use devirt_targets::reachable;
use rustc_hash::FxHashMap;

use super::{Listed, names};
use crate::paths;

pub struct Includes<'a> {
    indexes: FxHashMap<&'a str, usize>,
    included: Vec<Vec<usize>>,
}

impl<'a> Includes<'a> {
    /// The file beside the includer if there is one, else all that the include may mean. Where none has the name in
    /// that letter case, those in another count, as they do on Windows and macOS.
    pub fn resolve(sources: &[Listed<'a>]) -> Self {
        let indexes = FxHashMap::from_iter(sources.iter().enumerate().map(|(index, (path, _))| (&***path, index)));
        let mut by_name: FxHashMap<Cow<str>, Vec<usize>> = FxHashMap::default();
        for (index, (path, _)) in sources.iter().enumerate() {
            by_name.entry(spelling::name_key(path)).or_default().push(index);
        }
        let meant_by = |include: &Name| {
            let include = paths::join("", include);
            let suffix = paths::include_suffix(&include);
            let namesakes = by_name.get(&*spelling::name_key(suffix)).into_iter().flatten().copied();
            let exact = Vec::from_iter(namesakes.clone().filter(|index| paths::ends_with(sources[*index].0, suffix)));
            let in_any_case = namesakes.filter(|index| paths::ends_like(sources[*index].0, suffix));
            if exact.is_empty() { in_any_case.collect() } else { exact }
        };
        let is_in_tests = Vec::from_iter(sources.iter().map(|(path, _)| names::has_test_folder(paths::parent(path))));

        let (mut meant, mut included) = (FxHashMap::default(), Vec::with_capacity(sources.len()));
        for (includer, (path, file)) in sources.iter().enumerate() {
            let mut all = Vec::new();
            for include in &file.facts.includes {
                let found: &Vec<usize> = meant.entry(*include).or_insert_with_key(meant_by);
                if found.len() > 1
                    && let Some(&beside) = indexes.get(&*paths::join(paths::parent(path), include))
                {
                    all.push(beside);
                } else {
                    // The product does not mean the tests' stand-in for one of its headers.
                    let skips_tests = !is_in_tests[includer] && found.iter().any(|index| !is_in_tests[*index]);
                    all.extend(found.iter().filter(|index| !(skips_tests && is_in_tests[**index])));
                }
            }
            included.push(all);
        }
        Self { indexes, included }
    }

    pub fn index_of(&self, path: &str) -> Option<usize> {
        self.indexes.get(path).copied()
    }

    /// For each file, whether it is among `starts` or is included by one, directly or not.
    pub fn reached_from(&self, starts: impl IntoIterator<Item = usize>) -> Vec<bool> {
        reachable(self.included.len(), starts, |index| self.included[index].iter().copied())
    }
}
