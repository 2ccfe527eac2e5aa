//! The graph while it is read: what every build tool's reader needs to name files and targets.

mod offers;

use rustc_hash::{FxHashMap, FxHashSet};

pub use self::offers::is_for_other_files;
use crate::paths::extensions::{self, FRAGMENTS, HEADERS, UNITS};
use crate::site::Site;
use crate::tree::{Tree, is_wildcard};
use crate::value::{self, EXTERNAL, UNKNOWN};
use crate::{Audience, Build, Graph, Kind, Offer, System, Target, paths};

const MAX_TARGETS: usize = 50_000;

const HEADER_EXTENSIONS: &[&[&str]] = &[HEADERS, FRAGMENTS, &["cuh"]];
pub const UNIT_EXTENSIONS: &[&[&str]] = &[UNITS, &["mm", "m", "cu"]];

pub fn is_header(path: &str) -> bool {
    extensions::has(path, HEADER_EXTENSIONS)
}

pub fn is_unit(path: &str) -> bool {
    extensions::has(path, UNIT_EXTENSIONS)
}

pub struct Builder<'a> {
    pub tree: &'a Tree<'a>,
    pub targets: Vec<Target>,
    pub offers: Vec<Offer>,
    pub lacks_rtti: bool,
    pub malformed_poms: Vec<String>,
    builds: Vec<Build>,
    /// The targets of each name, in each build.
    names: FxHashMap<(System, String), FxHashMap<String, Vec<usize>>>,
    /// Each target with a name that it links.
    links: FxHashSet<(usize, String)>,
    common_options: Vec<(Site, String)>,
    /// Where a file for pkg-config is installed.
    pkg_config_sites: Vec<Site>,
    /// The patterns that were offered, and whether for certain.
    offered: FxHashSet<(System, String, bool)>,
}

impl<'a> Builder<'a> {
    pub fn new(tree: &'a Tree<'a>) -> Self {
        let (targets, offers, builds, names, links, common_options, pkg_config_sites, offered) = Default::default();
        let (lacks_rtti, malformed_poms) = (false, Vec::new());
        Self {
            tree,
            targets,
            offers,
            lacks_rtti,
            malformed_poms,
            builds,
            names,
            links,
            common_options,
            pkg_config_sites,
            offered,
        }
    }

    pub fn add_build(&mut self, site: &Site, name: &str) {
        self.builds.push(Build { system: site.system, folder: site.project.clone(), name: value::shown(name) });
    }

    pub fn add_target(&mut self, site: &Site, name: &str, kind: Kind) -> usize {
        self.tree.spend(if self.targets.len() < MAX_TARGETS { 10 } else { usize::MAX });
        self.targets.push(Target {
            name: value::shown(name),
            kind,
            system: site.system,
            place: site.place.clone(),
            folder: site.folder.clone(),
            root: site.root.clone(),
            sources: Vec::new(),
            has_unknown_sources: false,
            links: Vec::new(),
            outside_links: Vec::new(),
            public_folders: Vec::new(),
            standards: Vec::new(),
            is_installed: false,
            audience: Audience::Unstated,
            alias: None,
            is_test: false,
            is_run_by_test: false,
            exports_symbols: false,
            hides_symbols: false,
        });
        self.add_name(site, name, self.targets.len() - 1);
        self.targets.len() - 1
    }

    pub fn add_name(&mut self, site: &Site, name: &str, target: usize) {
        let names = self.names.entry((site.system, site.root.clone())).or_default();
        for name in value::possible_items(name) {
            let named = names.entry(name).or_default();
            if !named.contains(&target) {
                named.push(target);
            }
        }
    }

    /// The targets that the items of a list may name.
    pub fn named(&self, site: &Site, list: &str) -> Vec<usize> {
        self.named_in(site.system, &site.root, list)
    }

    fn named_in(&self, system: System, root: &str, list: &str) -> Vec<usize> {
        let Some(names) = self.names.get(&(system, root.to_owned())) else { return Vec::new() };
        let mut found =
            Vec::from_iter(value::possible_items(list).filter_map(|name| names.get(&name)).flatten().copied());
        self.tree.spend(found.len());
        found.sort_unstable();
        found.dedup();
        found
    }

    pub fn add_links(&mut self, target: usize, list: &str) {
        self.links.extend(value::possible_items(list).map(|name| (target, name)));
    }

    pub fn add_sources(&mut self, target: usize, site: &Site, list: &str) {
        let (target, mut missing) = (&mut self.targets[target], Vec::new());
        for pattern in value::possible_items(list).filter_map(|written| site.pattern(&written)) {
            self.tree.spend(1);
            if pattern.contains(UNKNOWN) && paths::file_name(&pattern).contains(is_wildcard) {
                target.has_unknown_sources |= is_unit(&pattern) || paths::extension(&pattern).is_empty();
            } else if pattern.contains(is_wildcard) {
                target.sources.extend(self.tree.matching(&pattern).into_iter().map(str::to_owned));
            } else if self.tree.has_file(&pattern) {
                target.sources.push(pattern);
            } else if site.system == System::VisualStudio {
                missing.push(pattern.to_lowercase());
            }
        }
        // On Windows a name may be in any letter case.
        if !missing.is_empty() {
            missing.sort();
            let is_missing = |path: &&str| missing.binary_search(&path.to_lowercase()).is_ok();
            let found = self.tree.matching(value::UNKNOWN_TEXT).into_iter().filter(is_missing);
            target.sources.extend(found.map(str::to_owned));
        }
    }

    pub fn add_public_folders(&mut self, target: usize, site: &Site, list: &str) {
        for pattern in value::possible_items(list).filter_map(|written| site.pattern(&written)) {
            let known = pattern.find(is_wildcard).map_or(&*pattern, |at| paths::parent(&pattern[..at]));
            // What starts outside the project, as `${Boost_ROOT}/include` does, is not its own.
            if !list.contains(EXTERNAL) || known == pattern {
                self.targets[target].public_folders.push(known.to_owned());
            }
        }
    }

    /// Takes the language level and the visibility from a compiler's options.
    pub fn add_options(&mut self, target: usize, options: &str) {
        let target = &mut self.targets[target];
        let starts = ["std=c++", "std=gnu++", "std:c++"].iter().flat_map(|start| options.split(start).skip(1));
        let levels = starts.flat_map(|rest| value::alternatives(rest.split([' ', ';']).next().unwrap_or(rest)));
        let level_in = |text: String| String::from_iter(text.chars().take_while(char::is_ascii_alphanumeric));
        target.standards.extend(levels.map(level_in).filter(|level| !level.is_empty()));
        target.hides_symbols |= options.contains("-fvisibility=hidden");
        target.exports_symbols |= options.contains("-rdynamic") || options.contains("-export-dynamic");
    }

    /// For all the targets of a build, also those that are yet to come.
    pub fn add_common_options(&mut self, site: &Site, options: &str) {
        let telling =
            options.split([' ', '\n', '"']).filter(|word| word.contains("-std=") || word.contains("visibility"));
        self.common_options.push((site.clone(), value::list(telling)));
    }

    pub fn finish(mut self) -> Graph {
        self.publish_libraries_with_pkg_config();
        self.apply_common_options();
        self.resolve_links();
        for target in &mut self.targets {
            for list in
                [&mut target.sources, &mut target.outside_links, &mut target.public_folders, &mut target.standards]
            {
                list.sort_unstable();
                list.dedup();
            }
            target.links.sort_unstable();
            target.links.dedup();
        }
        self.inherit_standards();
        let Self { tree, builds, targets, offers, lacks_rtti, malformed_poms, .. } = self;
        Graph { builds, targets, offers, lacks_rtti, malformed_poms, inputs: tree.take_inputs() }
    }

    fn publish_libraries_with_pkg_config(&mut self) {
        let builds = FxHashSet::from_iter(self.pkg_config_sites.iter().map(|site| (site.system, &site.root)));
        for target in self.targets.iter_mut().filter(|target| target.is_installed && target.kind.is_library()) {
            if target.audience == Audience::Unstated && builds.contains(&(target.system, &target.root)) {
                target.audience = Audience::Public;
            }
        }
    }

    fn apply_common_options(&mut self) {
        for (site, options) in std::mem::take(&mut self.common_options) {
            for target in 0..self.targets.len() {
                if self.targets[target].system == site.system && self.targets[target].root == site.root {
                    self.add_options(target, &options);
                }
            }
        }
    }

    fn resolve_links(&mut self) {
        for (target, name) in std::mem::take(&mut self.links) {
            let found = self.named_in(self.targets[target].system, &self.targets[target].root, &name);
            if found.is_empty() {
                self.targets[target].outside_links.push(value::shown(&name));
            }
            self.targets[target].links.extend(found.into_iter().filter(|other| *other != target));
        }
    }

    /// A level is often stated once, on a library of nothing but requirements.
    fn inherit_standards(&mut self) {
        for index in 0..self.targets.len() {
            let mut linked = self.targets[index].links.iter().map(|other| &self.targets[*other]);
            let stating = linked.find(|other| other.kind == Kind::HeaderLibrary && !other.standards.is_empty());
            if let Some(stating) = stating.filter(|_| self.targets[index].standards.is_empty()) {
                self.targets[index].standards = stating.standards.clone();
            }
        }
    }
}
