//! Which Java files are tests, and which packages outside code can use.

use devirt_model::{Name, Role};
use devirt_targets::{Audience, Graph, Kind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::products::indexes;
use super::{Clues, Reason, names};
use crate::facts::{self, Facts};
use crate::paths;
use crate::root::Extent;

#[derive(Default)]
pub struct JavaLayout {
    is_plain_program: bool,
    /// By the folder of their `module-info.java`.
    modules: FxHashMap<String, Module>,
    /// The target that each folder of sources is for.
    source_folders: FxHashMap<String, usize>,
    /// The target that is declared in each folder.
    homes: FxHashMap<String, usize>,
    /// Indexed by target: it is an application, or only a part of one.
    is_closed: Vec<bool>,
}

#[derive(Default)]
struct Module {
    exported: FxHashSet<Name>,
    /// To reflection, by code that we cannot see.
    opened: FxHashSet<Name>,
    is_open: bool,
}

pub fn is_descriptor(path: &str) -> bool {
    paths::ends_with(path, "module-info.java")
}

impl JavaLayout {
    pub fn infer(clues: &Clues) -> Self {
        let has_no_packages = || clues.sources.iter().all(|(_, file)| file.facts.package.is_empty());
        let is_whole = clues.setup.listing.root.extent == Extent::Tree || has_no_packages();
        let descriptors = clues.sources.iter().filter(|(path, _)| is_descriptor(path));
        let mut layout = Self {
            is_plain_program: is_whole && clues.is_plain_program(),
            modules: descriptors
                .map(|(path, file)| {
                    (paths::parent(path).to_owned(), Module::parse(&file.text(&clues.setup.listing, path)))
                })
                .collect(),
            is_closed: closed_targets(clues),
            ..Self::default()
        };
        let targets = &clues.graph.targets;
        // Of two tools that build one folder, the one that offers it counts.
        let mark = |marks: &mut FxHashMap<String, usize>, folder: &String, index: usize| {
            let known = marks.entry(folder.clone()).or_insert(index);
            if targets[index].audience > targets[*known].audience {
                *known = index;
            }
        };
        for (index, target) in targets.iter().enumerate().filter(|(_, target)| target.system.is_for_java()) {
            target.sources.iter().for_each(|folder| mark(&mut layout.source_folders, folder, index));
            if !target.is_test {
                mark(&mut layout.homes, &target.folder, index);
            }
        }
        layout
    }

    pub fn role(&self, graph: &Graph, path: &str, facts: &Facts) -> Role {
        let is_named = || names::is_test_name(paths::file_name(path)) && self.module_of(path).is_none();
        let is_test = match self.builder_of(path) {
            Some(index) => graph.targets[index].is_test,
            None => names::has_test_folder(names::source_root(path, facts)) || is_named(),
        };
        if is_test { Role::Test } else { Role::Shipped }
    }

    pub fn reason(&self, graph: &Graph, path: &str, facts: &Facts) -> Reason {
        let builder = self.builder_of(path);
        let target = builder.or_else(|| paths::ancestors(path).find_map(|folder| self.homes.get(folder).copied()));
        let is_apart = builder.is_none() && names::has_test_or_sample_folder(names::source_root(path, facts));
        if is_apart || target.is_some_and(|index| self.is_closed[index]) {
            return Reason::Private;
        }
        match self.module_of(path).filter(|_| target.is_none_or(|index| !graph.targets[index].is_test)) {
            Some(module) if module.exported.contains(&facts.package) => Reason::ExportedPackage,
            Some(module) if module.is_open || module.opened.contains(&facts.package) => Reason::OpenedPackage,
            Some(_) => Reason::Private,
            None if self.is_plain_program => Reason::Private,
            None => target.map_or(Reason::Untold, Reason::Library),
        }
    }

    fn builder_of(&self, path: &str) -> Option<usize> {
        paths::ancestors(path).find_map(|folder| self.source_folders.get(folder).copied())
    }

    fn module_of(&self, path: &str) -> Option<&Module> {
        paths::ancestors(path).find_map(|folder| self.modules.get(folder))
    }
}

/// A module is closed if nothing may publish it or one that depends on it, and it is packaged to be run, has a main
/// class, or is needed by an application that is packaged.
fn closed_targets(clues: &Clues) -> Vec<bool> {
    let (graph, targets) = (clues.graph, &clues.graph.targets);
    let may_be_published =
        |index: &usize| targets[*index].audience > Audience::Unstated && targets[*index].kind != Kind::Program;
    let is_offered = graph.linked_from((0..targets.len()).filter(may_be_published));
    let is_needed = graph.linked_from(indexes(&clues.products.is_principal));
    let is_closed = |(index, target): (usize, &devirt_targets::Target)| match target.audience {
        Audience::Private => true,
        Audience::Unstated => {
            !is_offered[index] && (target.kind == Kind::Program || is_needed[index] || target.is_test)
        }
        Audience::PossiblyPublic | Audience::Public => false,
    };
    targets.iter().enumerate().map(is_closed).collect()
}

impl Module {
    fn parse(mut text: &str) -> Self {
        let mut words = Vec::new();
        loop {
            text = facts::after_comments(text);
            let Some(first) = text.chars().next() else { break };
            let length = text.find(|next| !devirt_model::is_identifier_char(next) && next != '.').unwrap_or(text.len());
            let word;
            (word, text) = text.split_at(length.max(first.len_utf8()));
            words.push(word);
        }
        let after =
            |keyword| words.windows(2).filter(|pair| pair[0] == keyword).map(|pair| Name::new(pair[1])).collect();
        // One that is being typed may lack any of its exports.
        let is_open = words.last() != Some(&"}") || words.windows(2).any(|pair| pair == ["open", "module"]);
        Self { exported: after("exports"), opened: after("opens"), is_open }
    }
}
