//! Which targets each C++ file is built into, by their lists of sources and by its includers.

use std::collections::{BTreeMap, BTreeSet};

use devirt_model::{BuildFacts, CppStandard, Name, Role, Surface};
use devirt_targets::{Graph, Kind, reachable};
use rustc_hash::FxHashMap;

use super::cpp::CppApi;
use super::includes::Includes;
use super::products::{indexes, units};
use super::{Clues, Reason, names};
use crate::kinds;
use crate::setup::Setup;

#[derive(Default)]
pub struct Membership(FxHashMap<String, BuildFacts>);

struct Inference<'a> {
    clues: &'a Clues<'a>,
    includes: &'a Includes<'a>,
    /// Indexed by source.
    facts: Vec<BuildFacts>,
}

impl Membership {
    pub fn infer(clues: &Clues, includes: &Includes, api: &CppApi) -> Self {
        let mut inference = Inference { clues, includes, facts: vec![BuildFacts::default(); clues.sources.len()] };
        inference.find_tests(api);
        inference.find_standards();
        inference.find_modules();
        let mut by_path = FxHashMap::default();
        // Files in other languages are only listed.
        for (flags, role) in [(&clues.products.is_test, Role::Test), (&clues.products.is_shipped, Role::Shipped)] {
            let listed = indexes(flags).flat_map(|index| &clues.graph.targets[index].sources);
            let foreign = listed.filter(|path| includes.index_of(path).is_none());
            by_path.extend(foreign.map(|path| (path.clone(), BuildFacts { role, ..BuildFacts::default() })));
        }
        by_path.extend(clues.sources.iter().map(|(path, _)| path.to_string()).zip(inference.facts));
        Self(by_path)
    }

    pub fn facts(&self, setup: &Setup, path: &str) -> BuildFacts {
        self.0.get(path).copied().unwrap_or_else(|| BuildFacts {
            role: if names::is_test_path(path) { Role::Test } else { Role::Shipped },
            cpp_standard: setup.commands.standard_of(path),
            ..BuildFacts::default()
        })
    }
}

impl Inference<'_> {
    fn listed_by(&self, targets: impl Iterator<Item = usize>) -> Vec<usize> {
        let paths = targets.flat_map(|index| &self.clues.graph.targets[index].sources);
        paths.filter_map(|path| self.includes.index_of(path)).collect()
    }

    fn flags(&self, sources: Vec<usize>) -> Vec<bool> {
        let mut flags = vec![false; self.facts.len()];
        sources.into_iter().for_each(|index| flags[index] = true);
        flags
    }

    fn find_tests(&mut self, api: &CppApi) {
        let Clues { setup, graph, bundled, products, sources } = self.clues;
        let shipped = || indexes(&products.is_shipped).map(|index| &graph.targets[index]);
        // Else a source that only tests are seen to build may be in the product too.
        let knows_product = shipped().any(|target| units(target).next().is_some())
            && shipped().all(|target| !target.has_unknown_sources || bundled.has_folder(&target.folder));
        let in_product = self.flags(self.listed_by(indexes(&products.is_shipped)));
        let in_tests = self.flags(self.listed_by(indexes(&products.is_test)));

        let (mut product, mut tests) = (Vec::new(), Vec::new());
        let is_named = Vec::from_iter(sources.iter().map(|(path, _)| names::is_test_path(path)));
        for (index, (path, file)) in sources.iter().enumerate() {
            let reason = Reason::stated(setup, path).unwrap_or_else(|| api.reason(path));
            let is_offered = match reason.surface(graph) {
                Surface::Private => false,
                Surface::Public if matches!(reason, Reason::Offer(_) | Reason::Setting) => true,
                _ => !is_named[index],
            };
            let is_bundled = bundled.has(path, &file.facts);
            if in_product[index] || is_offered && !is_bundled {
                product.push(index);
            } else if is_named[index] || in_tests[index] && knows_product {
                tests.push(index);
            } else if kinds::is_translation_unit(path) && !(is_bundled && knows_product) {
                product.push(index);
            }
        }
        let (is_shipped, is_tested) = (self.includes.reached_from(product), self.includes.reached_from(tests));
        for index in indexes(&is_tested).filter(|index| !is_shipped[*index]) {
            self.facts[index].role = Role::Test;
        }
    }

    /// The compile commands come first.
    fn find_standards(&mut self) {
        let Clues { setup, graph, sources, .. } = self.clues;
        let recorded = Vec::from_iter(sources.iter().map(|(path, _)| setup.commands.standard_of(path)));
        let mut by_level: BTreeMap<CppStandard, Vec<usize>> = BTreeMap::new();
        for (index, level) in recorded.iter().enumerate() {
            if let Some(level) = level {
                by_level.entry(*level).or_default().push(index);
            }
        }
        for (index, target) in graph.targets.iter().enumerate() {
            let is_recorded = |path: &String| setup.commands.standard_of(path).is_some();
            let lowest = target.standards.iter().filter_map(|level| CppStandard::parse(level)).min();
            if let Some(level) = lowest.filter(|_| !units(target).any(is_recorded)) {
                let listed = self.listed_by([index].into_iter());
                by_level.entry(level).or_default().extend(listed.into_iter().filter(|each| recorded[*each].is_none()));
            }
        }
        for (level, starts) in by_level {
            for index in indexes(&self.includes.reached_from(starts)) {
                self.facts[index].cpp_standard.get_or_insert(level);
            }
        }
    }

    fn find_modules(&mut self) {
        let Clues { graph, products, .. } = self.clues;
        let shipped = Vec::from_iter(indexes(&products.is_shipped));
        let is_linked = graph.linked_from(shipped.iter().flat_map(|index| graph.targets[*index].links.iter().copied()));
        let has_program = products.is_program.contains(&true);
        let is_module = |index: &usize| match graph.targets[*index].kind {
            Kind::Module => true,
            Kind::SharedLibrary => has_program && !is_linked[*index],
            _ => false,
        };
        let modules = Vec::from_iter((0..graph.targets.len()).filter(is_module));
        if modules.is_empty() {
            return;
        }
        let mut names: Vec<BTreeSet<&str>> = vec![BTreeSet::new(); self.facts.len()];
        // Of a static library that a program links too, a module takes only the few parts that it uses.
        let is_in_program = graph.linked_from(indexes(&products.is_program));
        let mut is_linked_by_all = vec![true; graph.targets.len()];
        for &module in &modules {
            let is_linkable = linkable_from(graph, module);
            is_linked_by_all.iter_mut().zip(&is_linkable).for_each(|(all, this)| *all &= this);
            let is_inside = |index: &usize| {
                *index == module || graph.targets[*index].kind == Kind::StaticLibrary && !is_in_program[*index]
            };
            for index in indexes(&self.includes.reached_from(self.listed_by(indexes(&is_linkable).filter(is_inside)))) {
                names[index].insert(&graph.targets[module].name);
            }
        }
        let linkable = self.flags(self.listed_by(indexes(&is_linked_by_all).chain(modules.iter().copied())));
        let is_unit = |index: &usize| kinds::is_translation_unit(self.clues.sources[*index].0);
        let hosts = (0..self.facts.len())
            .filter(is_unit)
            .filter(|index| !linkable[*index] && self.facts[*index].role != Role::Test);
        let is_in_host = self.includes.reached_from(Vec::from_iter(hosts));
        for ((facts, names), is_in_host) in self.facts.iter_mut().zip(names).zip(is_in_host) {
            facts.loaded_module = (!names.is_empty()).then(|| Name::new(&Vec::from_iter(names).join(", ")));
            facts.is_in_host = is_in_host;
        }
    }
}

/// For each target, whether a module can call its functions directly.
fn linkable_from(graph: &Graph, module: usize) -> Vec<bool> {
    let shows_symbols = |index: &usize| {
        let target = &graph.targets[*index];
        match target.kind {
            Kind::StaticLibrary | Kind::HeaderLibrary => true,
            Kind::Program => target.exports_symbols && !target.hides_symbols,
            _ => !target.hides_symbols,
        }
    };
    reachable(graph.targets.len(), [module], |index| graph.targets[index].links.iter().copied().filter(shows_symbols))
}
