//! Which C++ headers outside code can include.

use devirt_model::Surface;
use devirt_targets::{Graph, Kind, Offer, System};
use rustc_hash::{FxHashMap, FxHashSet};

use super::includes::Includes;
use super::products::{self, folders_of, indexes};
use super::{Clues, Reason, names};
use crate::paths::SharedPath;
use crate::root::Extent;
use crate::{kinds, paths};

type Folders = FxHashSet<String>;

/// By file or folder, the index of an offer or a target.
type Marks = FxHashMap<String, usize>;

#[derive(Default)]
pub struct CppApi {
    installed: Marks,
    in_doubt: Marks,
    /// Of the libraries that others may use: the folders that they put on their users' include path.
    exposed: Marks,
    /// Of those that state none: the folders of their build files and sources.
    libraries: Marks,
    /// Those of their build files alone.
    library_homes: Folders,
    /// Of programs, with nothing of such a library in them.
    programs: Folders,
    /// Whose builds are for a program.
    program_roots: Folders,
    /// Whose builds say which headers are API.
    api_roots: Folders,
    /// Those with an `include` folder.
    beside_include: Folders,
    /// The files that are more public than they would be by themselves.
    raised: FxHashMap<SharedPath, Surface>,
}

impl CppApi {
    pub fn infer(clues: &Clues, includes: &Includes) -> Self {
        let mut api = Self::default();
        clues.graph.offers.iter().enumerate().for_each(|(index, offer)| api.add_offer(clues, index, offer));
        let is_own = |offer: &Offer| !clues.bundled.has_folder(paths::parent(&offer.place.file));
        let installed = clues.sources.iter().filter_map(|(path, _)| {
            let offer = &clues.graph.offers[nearest(&api.installed, path)?.1];
            let is_api = kinds::is_header(path) && !names::has_test_or_sample_folder(paths::parent(path));
            (is_api && is_own(offer)).then_some((&***path, &offer.root))
        });
        let (installed, roots): (Vec<&str>, FxHashSet<&String>) = installed.unzip();
        let open = products::open_libraries(clues.graph, clues.products, clues.bundled, &installed);
        open.iter().for_each(|index| api.add_library(clues.graph, *index));

        // Of a lone file's folder too little is seen to close anything.
        if clues.setup.listing.root.extent == Extent::Tree {
            api.api_roots = roots.into_iter().cloned().collect();
            api.add_programs(clues, &open);
            let own = clues.sources.iter().filter(|(path, file)| !clues.bundled.has(path, &file.facts));
            api.beside_include =
                own.filter_map(|(path, _)| names::above_include_folder(path)).map(str::to_owned).collect();
            if clues.is_plain_program() && api.beside_include.is_empty() {
                api.program_roots.insert(String::new());
            }
        }
        api.raise_included(clues, includes);
        api
    }

    /// What is not understood in a bundled library or among the tests concerns only them.
    fn add_offer(&mut self, clues: &Clues, index: usize, offer: &Offer) {
        let is_apart = |folder: &&str| clues.bundled.has_folder(folder) || names::has_test_or_sample_folder(folder);
        let limit = paths::ancestors(&offer.place.file).filter(is_apart).last().filter(|_| offer.doubt.is_some());
        let marks = if offer.doubt.is_some() { &mut self.in_doubt } else { &mut self.installed };
        for path in &offer.paths {
            let path = limit.filter(|limit| paths::is_within(limit, path)).unwrap_or(path);
            marks.entry(path.to_owned()).or_insert(index);
        }
    }

    fn add_library(&mut self, graph: &Graph, index: usize) {
        let target = &graph.targets[index];
        let headers = target.sources.iter().filter(|path| target.kind == Kind::HeaderLibrary && kinds::is_header(path));
        for path in target.public_folders.iter().chain(headers) {
            self.exposed.entry(path.clone()).or_insert(index);
        }
        if target.public_folders.is_empty() && target.kind != Kind::HeaderLibrary {
            self.library_homes.insert(target.folder.clone());
            for folder in folders_of(target) {
                self.libraries.entry(folder.to_owned()).or_insert(index);
            }
        }
    }

    fn add_programs(&mut self, clues: &Clues, open_libraries: &[usize]) {
        let targets = &clues.graph.targets;
        let of_libraries = open_libraries.iter().flat_map(|index| folders_of(&targets[*index]));
        let of_libraries = FxHashSet::from_iter(of_libraries.chain(self.exposed.keys().map(String::as_str)));
        let around_libraries =
            FxHashSet::from_iter(of_libraries.iter().flat_map(|folder| paths::ancestors(folder).chain([*folder])));
        let programs = indexes(&clues.products.is_program).filter(|index| !targets[*index].system.is_for_java());
        let mut is_part = clues.graph.linked_from(programs);
        open_libraries.iter().for_each(|index| is_part[*index] = false);
        let folders = FxHashSet::from_iter(indexes(&is_part).flat_map(|part| folders_of(&targets[part])));
        self.programs = folders.difference(&around_libraries).map(|folder| folder.to_string()).collect();

        // A solution's folder says nothing of where its sources are.
        let principal = indexes(&clues.products.is_principal).map(|index| &targets[index]);
        let rooted = principal.filter(|target| !target.system.is_for_java() && target.system != System::VisualStudio);
        self.program_roots = rooted.map(|target| target.root.clone()).collect();
    }

    /// Whoever can include a header can also use all that it includes, or that it is a link to.
    fn raise_included(&mut self, clues: &Clues, includes: &Includes) {
        let own_surface =
            |path: &str| Reason::stated(clues.setup, path).unwrap_or_else(|| self.reason(path)).surface(clues.graph);
        let own = Vec::from_iter(clues.sources.iter().map(|(path, _)| own_surface(path)));
        let mut starts = Vec::from_iter(own.iter().copied().enumerate());
        for (alias, path) in clues.setup.listing.aliased_files() {
            starts.extend(includes.index_of(path).map(|index| (index, own_surface(&alias))));
        }
        if has_open_computed_include(clues, includes, &starts) {
            starts.extend(self.nameable_by_macro(clues).into_iter().map(|index| (index, Surface::Undecided)));
        }
        for level in [Surface::Undecided, Surface::Public] {
            let is_reached = includes.reached_from(starts.iter().filter(|start| start.1 == level).map(|start| start.0));
            for index in indexes(&is_reached).filter(|index| own[*index] != level && own[*index] != Surface::Public) {
                self.raised.insert(clues.sources[index].0.clone(), level);
            }
        }
    }

    /// The build or the user may define the macro, so it may name any header that is not plainly kept from others.
    fn nameable_by_macro(&self, clues: &Clues) -> Vec<usize> {
        let named = FxHashSet::from_iter(clues.sources.iter().flat_map(|(_, file)| &file.facts.macro_headers));
        let is_nameable = |path: &str| {
            let is_kept = paths::ancestors(path)
                .any(|each| self.programs.contains(each) || self.api_roots.contains(each))
                || names::has_test_or_sample_folder(paths::parent(path))
                || kinds::is_translation_unit(path);
            !is_kept || named.iter().any(|name| paths::ends_like(path, paths::include_suffix(name)))
        };
        (0..clues.sources.len()).filter(|index| is_nameable(clues.sources[*index].0)).collect()
    }

    pub fn reason(&self, path: &str) -> Reason {
        if let Some(surface) = self.raised.get(path) {
            return Reason::Included(*surface);
        }
        if kinds::is_translation_unit(path) {
            return Reason::Private;
        }
        if let Some((_, offer)) = nearest(&self.installed, path) {
            return Reason::Offer(offer);
        }
        // What holds for a folder does not hold for the tests and samples below it.
        let holds = |(folder, _): &(&str, usize)| {
            !names::has_test_or_sample_folder(paths::parent(paths::below(folder, path).unwrap_or_default()))
        };
        let is_in = |folders: &Folders| paths::ancestors(path).any(|folder| folders.contains(folder));
        let is_in_include_folder = names::above_include_folder(path).is_some();
        let (exposed, library) =
            (nearest(&self.exposed, path).filter(holds), nearest(&self.libraries, path).filter(holds));
        let doubt = nearest(&self.in_doubt, path).filter(holds);

        if doubt.is_none() && is_in(&self.programs) && !(is_in_include_folder && is_in(&self.api_roots)) {
            Reason::Private
        } else if is_in_include_folder
            && (exposed.or(library).is_some() || !is_in(&self.program_roots) || is_in(&self.api_roots))
        {
            Reason::IncludeFolder
        } else if let Some((_, offer)) = doubt {
            Reason::Offer(offer)
        } else if let Some((_, target)) = exposed.or(library.filter(|_| !self.is_set_apart(path))) {
            Reason::Library(target)
        } else if is_in(&self.program_roots)
            || is_in(&self.api_roots)
            || names::has_test_or_sample_folder(paths::parent(path))
            || self.is_set_apart(path)
        {
            Reason::Private
        } else {
            Reason::Untold
        }
    }

    /// Whether the library around a header keeps its public ones in an `include` folder.
    fn is_set_apart(&self, path: &str) -> bool {
        let is_own_library = |folder: &str| {
            self.library_homes.contains(folder) && !kinds::is_among(paths::file_name(folder), &["src", "source", "lib"])
        };
        let nearest =
            paths::ancestors(path).find(|folder| self.beside_include.contains(*folder) || is_own_library(folder));
        nearest.is_some_and(|folder| self.beside_include.contains(folder))
    }
}

/// Whether outside code can reach an `#include MACRO` of the project's own. `surfaces` are by source.
fn has_open_computed_include(clues: &Clues, includes: &Includes, surfaces: &[(usize, Surface)]) -> bool {
    let open = surfaces.iter().filter(|(_, surface)| *surface != Surface::Private).map(|(index, _)| *index);
    let is_reached = includes.reached_from(open);
    let mut reached = indexes(&is_reached).map(|index| clues.sources[index]);
    reached.any(|(path, file)| file.facts.has_computed_include && !clues.bundled.has(path, &file.facts))
}

/// The path itself or the innermost folder around it that has a mark.
fn nearest<'a>(marks: &Marks, path: &'a str) -> Option<(&'a str, usize)> {
    let mut around = std::iter::once(path).chain(paths::ancestors(path)).take_while(|_| !marks.is_empty());
    around.find_map(|each| Some((each, *marks.get(each)?)))
}
