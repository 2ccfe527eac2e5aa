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

use std::sync::Arc;

use devirt_model::{BuildFacts, FileKind, Language, Origin, Role, Surface};
use devirt_targets::Graph;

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
use crate::listing::Touched;
use crate::setup::Setup;
use crate::{origin, paths};

/// With more sources than this and no build file, a `main` may well be a library's sample.
const MAX_SOURCES_OF_PLAIN_PROGRAM: usize = 50;

#[derive(Default)]
pub struct Layout {
    graph: Arc<Graph>,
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
    pub fn infer(setup: &Setup, files: &[Listed]) -> Self {
        let graph = setup.graph.clone();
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

    /// Whether the build files or a licence may have changed since it was inferred.
    pub fn is_outdated_by(&self, setup: &Setup, touched: &Touched) -> bool {
        !Arc::ptr_eq(&self.graph, &setup.graph) || touched.keys().any(|path| bundled::is_licence(path))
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

fn has_own_build(graph: &Graph, bundled: &Bundled) -> bool {
    graph.builds.iter().any(|build| !bundled.has_folder(&build.folder))
}
