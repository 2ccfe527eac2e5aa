//! What the graph of targets means for each file: whether it ships, and whether it is API. docs/world.md has the rules.

mod bundled;
mod cpp;
mod includes;
mod java;
mod membership;
mod names;
mod outline;
mod products;
mod reason;

use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use devirt_model::{BuildFacts, FileKind, Language, Origin, Role, Surface};
use devirt_targets::{Disk, Graph, is_build_file};

use self::bundled::Bundled;
use self::cpp::CppApi;
use self::includes::Includes;
use self::java::JavaLayout;
use self::membership::Membership;
pub use self::outline::{ApiReason, BuildOutline, TargetSummary};
use self::products::Products;
use self::reason::Reason;
use crate::disk_file::{Listed, Transition};
use crate::facts::Facts;
use crate::listing::{Listing, Presence, Standing, Touched};
use crate::setup::Setup;
use crate::{kinds, origin, paths, text};

/// With more sources than this and no build file, a `main` may well be a library's sample.
const MAX_SOURCES_OF_PLAIN_PROGRAM: usize = 50;

#[derive(Default)]
pub struct Layout {
    graph: Graph,
    bundled: Bundled,
    products: Products,
    api: CppApi,
    membership: Membership,
    java: JavaLayout,
}

/// What the layout of one language is inferred from.
struct Clues<'a> {
    setup: &'a Setup,
    graph: &'a Graph,
    bundled: &'a Bundled,
    products: &'a Products,
    sources: Vec<Listed<'a>>,
}

impl Layout {
    pub fn read(setup: &Setup, files: &[Listed]) -> Self {
        let linked = Vec::from_iter(linked_inputs(&setup.listing));
        let mut paths = Vec::from_iter(setup.listing.paths().map(|path| &**path));
        if !linked.is_empty() {
            paths.extend(linked.iter().map(String::as_str));
            paths.sort();
        }
        Self::infer(Graph::read(&paths, &setup.listing), setup, files)
    }

    /// After a change to the sources that leaves the graph as it is.
    pub fn infer_again(&mut self, setup: &Setup, files: &[Listed]) {
        *self = Self::infer(std::mem::take(&mut self.graph), setup, files);
    }

    fn infer(graph: Graph, setup: &Setup, files: &[Listed]) -> Self {
        let bundled = Bundled::find(&setup.listing, &graph, files);
        let products = Products::of(&graph, &bundled);
        let [cpp, java] = [Language::Cpp, Language::Java].map(|language| {
            let is_source = |(path, file): &Listed| file.kind == FileKind::Source(language) && !paths::is_outside(path);
            let sources = files.iter().copied().filter(is_source).collect();
            Clues { setup, graph: &graph, bundled: &bundled, products: &products, sources }
        });
        let includes = Includes::resolve(&cpp.sources);
        let api = CppApi::infer(&cpp, &includes);
        let (membership, java) = (Membership::infer(&cpp, &includes, &api), JavaLayout::infer(&java));
        Self { graph, bundled, products, api, membership, java }
    }

    /// Whether it must be read again after files have changed, come or gone.
    pub fn is_outdated_by(&self, listing: &Listing, touched: &Touched) -> bool {
        let inputs = &self.graph.inputs;
        touched.iter().any(|(path, presence)| {
            let is_input = |path: &str| {
                inputs.depend_on_text_of(path) || *presence != Presence::Kept && inputs.depend_on_presence_of(path)
            };
            bundled::is_licence(path) || is_input(path) || listing.links.aliases_of(path).any(|alias| is_input(&alias))
        })
    }

    /// Whether a change to a source may alter what holds of another file.
    pub fn is_affected_by(&self, change: Transition) -> bool {
        let [old, new] = change.facts();
        let [old_kind, new_kind] = [change.old, change.new].map(|file| file.map(|file| file.kind));
        let is_other = old_kind != new_kind || old != new;
        match old_kind.or(new_kind) {
            Some(kind) if kind.is_foreign() => false,
            Some(FileKind::Source(Language::Java)) => {
                java::is_descriptor(change.path) || is_other && !has_own_build(&self.graph, &self.bundled)
            }
            _ => is_other,
        }
    }

    pub fn standing(&self, setup: &Setup, path: &str, kind: FileKind, facts: &Facts) -> (Origin, Surface, BuildFacts) {
        if paths::is_outside(path) {
            return (Origin::Library, Surface::Public, BuildFacts::default());
        }
        let mut build = match kind.language() {
            Language::Cpp => self.membership.facts(setup, path),
            Language::Java => BuildFacts { role: self.java.role(&self.graph, path, facts), ..BuildFacts::default() },
        };
        let is_bundled = self.bundled.has(path, facts);
        if is_bundled && build.role == Role::Shipped {
            build.role = Role::Bundled;
        }
        if kind.is_foreign() {
            return (Origin::Unreported, Surface::Private, build);
        }
        let (origin, is_asked_for) = (origin::origin_of(setup, path, facts), setup.rules.include.matches(path));
        build.is_reported_on_request = build.role != Role::Shipped && origin == Origin::Project && !is_asked_for;
        let origin = if is_bundled && !is_asked_for { Origin::Unreported } else { origin };
        (origin, self.reason(setup, path, kind.language(), facts).surface(&self.graph), build)
    }

    fn reason(&self, setup: &Setup, path: &str, language: Language, facts: &Facts) -> Reason {
        Reason::stated(setup, path).unwrap_or_else(|| match language {
            Language::Cpp => self.api.reason(path),
            Language::Java => self.java.reason(&self.graph, path, facts),
        })
    }
}

impl Clues<'_> {
    /// A few sources and a `main`, with nothing that says how they are built.
    fn is_plain_program(&self) -> bool {
        let is_entry = |(path, file): &Listed| {
            names::is_entry(path, &file.facts)
                && !self.bundled.has(path, &file.facts)
                && origin::origin_of(self.setup, path, &file.facts) == Origin::Project
        };
        !has_own_build(self.graph, self.bundled)
            && self.sources.len() <= MAX_SOURCES_OF_PLAIN_PROGRAM
            && self.sources.iter().any(is_entry)
    }
}

/// The headers behind links, by their paths through them, and the build files that are links themselves.
/// A build in a linked folder is read where it lies.
fn linked_inputs(listing: &Listing) -> impl Iterator<Item = String> {
    let headers = listing.aliased_files().map(|(alias, _)| alias).filter(|alias| kinds::is_header(alias));
    let aliases = listing.links.aliases.iter();
    let scripts = aliases.filter(|(link, target)| is_build_file(link) && listing.has_file(target));
    headers.chain(scripts.map(|(link, _)| link.clone()))
}

fn has_own_build(graph: &Graph, bundled: &Bundled) -> bool {
    graph.builds.iter().any(|build| !bundled.has_folder(&build.folder))
}

impl Disk for Listing {
    fn root(&self) -> &Path {
        &self.root.folder
    }

    fn read(&self, path: &str) -> Option<Arc<str>> {
        text::read_small(&self.on_disk(path))
    }

    fn modified(&self, path: &str) -> Option<SystemTime> {
        std::fs::metadata(self.on_disk(path)).and_then(|metadata| metadata.modified()).ok()
    }

    fn is_output(&self, path: &str) -> bool {
        self.standing(path) == Standing::Built
    }
}
