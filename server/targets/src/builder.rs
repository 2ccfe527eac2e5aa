//! The graph while it is read: what every build tool's reader needs to name files and targets.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::paths::extensions::{self, FRAGMENTS, HEADERS, UNITS};
use crate::tree::{Tree, is_wildcard};
use crate::value::{self, EXTERNAL, UNKNOWN};
use crate::{Audience, Build, BuildLocation, Graph, Kind, Offer, System, Target, paths};

/// What scripts are told are the absolute paths of the project's root and of its build folder.
pub const SOURCE_ROOT: &str = "/<source>";
pub const BUILD_ROOT: &str = "/<build>";

const MAX_TARGETS: usize = 50_000;

const HEADER_EXTENSIONS: &[&[&str]] = &[HEADERS, FRAGMENTS, &["cuh"]];
pub const UNIT_EXTENSIONS: &[&[&str]] = &[UNITS, &["mm", "m", "cu"]];

/// Where in a build something is said.
#[derive(Clone, Debug)]
pub struct Site {
    pub system: System,
    /// The folder of the outermost build.
    pub root: String,
    /// The folder of the innermost project, which holds all that an unknown value could name.
    pub project: String,
    /// Where relative paths start.
    pub folder: String,
    pub place: BuildLocation,
}

impl Site {
    pub fn of_file(system: System, path: &str) -> Self {
        let folder = paths::parent(path).to_owned();
        let place = BuildLocation { file: path.into(), line: 0 };
        Self { system, root: folder.clone(), project: folder.clone(), folder, place }
    }

    /// The glob of the project's files that one alternative of a path may mean.
    pub fn pattern(&self, written: &str) -> Option<String> {
        let pattern = if let Some(rest) = written.strip_prefix(SOURCE_ROOT) {
            paths::join("", rest.trim_start_matches('/'))
        } else if let Some((_, rest)) = written.rsplit_once("../").filter(|(before, _)| before.contains(UNKNOWN)) {
            paths::join(&self.project, &format!("{UNKNOWN}/{rest}"))
        } else if written.starts_with(UNKNOWN) {
            paths::join(&self.project, written)
        } else if written.starts_with(EXTERNAL) && (written.contains('/') || !written.contains('.')) {
            let rest = paths::include_suffix(written.split_once('/')?.1).trim_end_matches('/');
            if rest.is_empty() || rest.starts_with(is_wildcard) || rest.ends_with('.') {
                return None;
            }
            paths::join(&self.project, &format!("{UNKNOWN}/{rest}"))
        } else {
            paths::join(&self.folder, written)
        };
        (!paths::is_outside(&pattern)).then_some(pattern)
    }

    /// A path that means the same anywhere.
    pub fn absolute(&self, written: &str) -> String {
        absolute_from(&source_path(&self.folder), written)
    }
}

pub fn source_path(path: &str) -> String {
    paths::join(SOURCE_ROOT, path)
}

pub fn absolute_from(base: &str, written: &str) -> String {
    let is_loose = written.starts_with(UNKNOWN) || written.starts_with(EXTERNAL);
    if is_loose { written.to_owned() } else { paths::join(base, written) }
}

pub fn is_header(path: &str) -> bool {
    extensions::has(path, HEADER_EXTENSIONS)
}

pub fn is_unit(path: &str) -> bool {
    extensions::has(path, UNIT_EXTENSIONS)
}

/// `config.h.in`, `version.hpp.cmake`.
fn is_header_template(path: &str) -> bool {
    !is_unit(path) && path.rsplit_once('.').is_some_and(|(stem, _)| is_header(stem)) && !path.ends_with(".html")
}

/// Whether a place that files are installed to is plainly not one for headers.
pub fn is_for_other_files(destination: &str) -> bool {
    #[rustfmt::skip]
    const PLACES: &[&str] = &[
        "bin", "lib", "share", "data", "doc", "man", "etc", "conf", "cmake", "pkg", "icon", "locale", "resource",
        "translation", "plugin", "qml", "python", "desktop", "meta", "font", "license", "html", "help", "appdir",
    ];
    let place = destination.to_lowercase();
    !["inc", "header", "hdr"].iter().any(|sign| place.contains(sign)) && PLACES.iter().any(|each| place.contains(each))
}

pub struct Builder<'a> {
    pub tree: &'a Tree<'a>,
    pub targets: Vec<Target>,
    pub offers: Vec<Offer>,
    builds: Vec<Build>,
    /// The targets of each name, in each build.
    names: FxHashMap<(System, String), FxHashMap<String, Vec<usize>>>,
    /// Each target with a name that it links.
    links: FxHashSet<(usize, String)>,
    common_options: Vec<(Site, String)>,
    /// Where a file for pkg-config is installed.
    described: Vec<Site>,
    /// The patterns that were offered, and whether for certain.
    offered: FxHashSet<(System, String, bool)>,
}

impl<'a> Builder<'a> {
    pub fn new(tree: &'a Tree<'a>) -> Self {
        let (targets, offers, builds, names, links, common_options, described, offered) = Default::default();
        Self { tree, targets, offers, builds, names, links, common_options, described, offered }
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
            let all = self.tree.matching(&UNKNOWN.to_string()).into_iter();
            target
                .sources
                .extend(all.filter(|path| missing.binary_search(&path.to_lowercase()).is_ok()).map(str::to_owned));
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

    /// Files or folders that are installed to a place.
    pub fn install(&mut self, site: &Site, list: &str, destination: &str) {
        let is_listed_elsewhere = value::items(list).any(|item| item.trim_end_matches('/') == value::EXTERNAL_TEXT);
        if is_listed_elsewhere && destination.to_lowercase().contains("include") {
            self.doubt(site, &site.project, "the headers that it installs are listed elsewhere");
        }
        if value::possible_items(list).any(|file| file.ends_with(".pc") || file.ends_with(".pc.in")) {
            self.described.push(site.clone());
        }
        for written in value::possible_items(list) {
            if !value::has_unknown_part(&written) || is_header(&written) || !is_for_other_files(destination) {
                self.offer(site, &written);
            }
        }
    }

    pub fn offer(&mut self, site: &Site, list: &str) {
        for written in value::possible_items(list) {
            let doubt =
                value::has_unknown_part(&written).then(|| "what it installs could not be worked out".to_owned());
            self.offer_written(site, &written, doubt);
        }
    }

    /// `why` completes "because ...".
    pub fn offer_perhaps(&mut self, site: &Site, list: &str, why: &str) {
        for written in value::possible_items(list) {
            self.offer_written(site, &written, Some(why.to_owned()));
        }
    }

    /// All in a folder may be offered.
    pub fn doubt(&mut self, site: &Site, folder: &str, why: &str) {
        self.offer_written(site, &source_path(folder), Some(why.to_owned()));
    }

    pub fn withdraw_doubts(&mut self, site: &Site) {
        self.offers.retain(|offer| offer.doubt.is_none() || offer.system != site.system || offer.root != site.root);
        self.offered.clear();
    }

    /// To be called when a build has been read.
    pub fn doubt_if_exhausted(&mut self, site: &Site) {
        if self.tree.is_exhausted() {
            self.doubt(site, &site.root, "it takes too long to evaluate");
            let unfinished = self
                .targets
                .iter_mut()
                .rev()
                .take_while(|target| target.system == site.system && !target.has_unknown_sources);
            unfinished.for_each(|target| target.has_unknown_sources = true);
        }
    }

    fn offer_written(&mut self, site: &Site, written: &str, doubt: Option<String>) {
        let Some(pattern) = site.pattern(written) else { return };
        if !self.offered.insert((site.system, pattern.clone(), doubt.is_none())) {
            return;
        }
        let whole_folder = pattern.strip_suffix(UNKNOWN).filter(|rest| rest.is_empty() || rest.ends_with('/'));
        let mut found =
            self.tree.entries_matching(whole_folder.map_or(&*pattern, |folder| folder.trim_end_matches('/')));
        if found.is_empty() && is_header(&pattern) && !pattern.contains(is_wildcard) {
            // Windows and macOS find it in any letter case.
            let beside = self.tree.below(paths::parent(&pattern));
            self.tree.spend(beside.len() / 64);
            found.extend(beside.iter().filter(|path| path.eq_ignore_ascii_case(&pattern)));
        }
        let paths = Vec::from_iter(found.iter().map(|path| path.to_string()));
        if !paths.is_empty() {
            let Site { system, root, place, .. } = site.clone();
            self.offers.push(Offer { paths, place, system, root, doubt });
        }
        // A header that is made from a template is installed in its stead.
        let made = (found.is_empty() && is_header(&pattern)).then(|| self.tree.matching(&format!("{pattern}.*")));
        for template in found.into_iter().chain(made.into_iter().flatten()).filter(|path| is_header_template(path)) {
            self.offer_included_by(site, &self.tree.read(template).unwrap_or_default());
        }
    }

    /// The headers that the text of a generated header includes.
    pub fn offer_included_by(&mut self, site: &Site, text: &str) {
        let after_includes = text.split("include").skip(1).map(str::trim_start);
        for rest in after_includes.filter_map(|rest| rest.strip_prefix(['<', '"'])) {
            let name = rest.split(['>', '"', '\n']).next().unwrap_or(rest);
            for name in value::possible_items(name.rsplit(['@', '}']).next().unwrap_or(name)) {
                let suffix = paths::include_suffix(name.trim_start_matches('/'));
                let written = if name.starts_with(SOURCE_ROOT) { name.clone() } else { format!("{UNKNOWN}/{suffix}") };
                if is_header(&written) {
                    self.offer_perhaps(site, &written, "a generated header includes it");
                }
            }
        }
    }

    pub fn finish(mut self) -> Graph {
        let described = FxHashSet::from_iter(self.described.iter().map(|site| (site.system, &site.root)));
        for target in self.targets.iter_mut().filter(|target| target.is_installed && target.kind.is_library()) {
            if target.audience == Audience::Unstated && described.contains(&(target.system, &target.root)) {
                target.audience = Audience::Public;
            }
        }
        for (site, options) in std::mem::take(&mut self.common_options) {
            for target in 0..self.targets.len() {
                if self.targets[target].system == site.system && self.targets[target].root == site.root {
                    self.add_options(target, &options);
                }
            }
        }
        for (target, name) in std::mem::take(&mut self.links) {
            let found = self.named_in(self.targets[target].system, &self.targets[target].root, &name);
            if found.is_empty() {
                self.targets[target].outside_links.push(value::shown(&name));
            }
            self.targets[target].links.extend(found.into_iter().filter(|other| *other != target));
        }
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
        // A level is often stated once, on a library of nothing but requirements.
        for index in 0..self.targets.len() {
            let mut linked = self.targets[index].links.iter().map(|other| &self.targets[*other]);
            let stating = linked.find(|other| other.kind == Kind::HeaderLibrary && !other.standards.is_empty());
            if let Some(stating) = stating.filter(|_| self.targets[index].standards.is_empty()) {
                self.targets[index].standards = stating.standards.clone();
            }
        }
        Graph { builds: self.builds, targets: self.targets, offers: self.offers, inputs: self.tree.take_inputs() }
    }
}
