//! Which targets are tests, which are what the project is for, and which libraries others may use.

use devirt_targets::{Audience, Graph, Kind, System, Target};
use rustc_hash::FxHashSet;

use super::bundled::Bundled;
use super::names;
use crate::{kinds, paths};

/// What the names of test frameworks' libraries hold, in lower case.
const TEST_FRAMEWORKS: &[&str] = &["gtest", "gmock", "catch2", "doctest", "unit_test_framework", "cppunit", "cpputest"];

/// Each is indexed by target.
#[derive(Default)]
pub struct Products {
    pub is_test: Vec<bool>,
    /// It is no test, and is the project's own or is linked by something that is.
    pub is_shipped: Vec<bool>,
    /// A program that is no test, sample or tool.
    pub is_program: Vec<bool>,
    /// It has the name of its project.
    is_namesake: Vec<bool>,
    /// A program that is installed, or has the project's name.
    pub is_principal: Vec<bool>,
}

impl Products {
    pub fn of(graph: &Graph, bundled: &Bundled) -> Self {
        let names = FxHashSet::from_iter(graph.builds.iter().map(|build| build.name.to_lowercase()));
        let is_namesake = |target: &Target| {
            let is_own_build =
                |build: &&devirt_targets::Build| build.folder == target.root || target.system == System::VisualStudio;
            names.contains(&target.name.to_lowercase())
                && graph.builds.iter().filter(is_own_build).any(|build| build.name.eq_ignore_ascii_case(&target.name))
        };
        let installs = graph.targets.iter().any(|target| target.is_installed);
        let seems_test = Vec::from_iter(graph.targets.iter().map(|target| match target.system {
            System::Maven | System::Gradle => target.is_test,
            _ if target.is_installed => false,
            _ => {
                target.is_test
                    || is_in_tests(target)
                    || !is_namesake(target) && behaves_as_test(graph, target, installs)
            }
        }));
        let is_own = |index: &usize| !seems_test[*index] && !bundled.has_folder(&graph.targets[*index].folder);
        let is_shipped = graph.linked_from((0..graph.targets.len()).filter(is_own));
        let is_test = Vec::from_iter(seems_test.iter().zip(&is_shipped).map(|(seems, ships)| *seems && !ships));
        let is_program =
            |(index, target): (usize, &Target)| target.kind == Kind::Program && is_own(&index) && !is_accessory(target);
        let is_program = Vec::from_iter(graph.targets.iter().enumerate().map(is_program));
        let is_principal = graph.targets.iter().zip(&is_program).map(|(target, is_program)| {
            *is_program && (target.is_installed || !target.system.is_for_java() && is_namesake(target))
        });
        Self {
            is_principal: is_principal.collect(),
            is_namesake: graph.targets.iter().map(is_namesake).collect(),
            is_test,
            is_shipped,
            is_program,
        }
    }
}

pub fn indexes(flags: &[bool]) -> impl Iterator<Item = usize> {
    flags.iter().enumerate().filter(|(_, is_set)| **is_set).map(|(index, _)| index)
}

pub fn units(target: &Target) -> impl Iterator<Item = &String> {
    target.sources.iter().filter(|path| kinds::is_translation_unit(path))
}

fn is_in_tests(target: &Target) -> bool {
    target.audience != Audience::Public && names::has_test_folder(&target.folder)
}

fn behaves_as_test(graph: &Graph, target: &Target, project_installs: bool) -> bool {
    let is_named = names::is_test_name(&target.name) || matches!(&*target.name, "test" | "tests");
    let has_only_tests = units(target).next().is_some() && units(target).all(|path| names::is_test_path(path));
    if target.kind != Kind::Program {
        return target.audience != Audience::Public && (is_named || has_only_tests);
    }
    let mut linked = target.links.iter().map(|index| &graph.targets[*index].name).chain(&target.outside_links);
    let links_framework = linked.any(|name| TEST_FRAMEWORKS.iter().any(|sign| name.to_lowercase().contains(sign)));
    let has_some_test = units(target).any(|path| names::is_test_path(path));
    let is_runner = has_some_test && names::is_accessory_name(&target.name);
    is_named
        || has_only_tests
        || links_framework
        || is_runner
        || target.is_run_by_test && (project_installs || has_some_test)
}

fn is_accessory(target: &Target) -> bool {
    let is_apart = |path: &String| names::has_accessory_folder(paths::parent(path));
    let has_sources_apart = units(target).next().is_some() && units(target).all(is_apart);
    let is_named = names::is_accessory_name(&target.name) && (!target.is_installed || target.system.is_for_java());
    names::has_accessory_folder(&target.folder) || has_sources_apart || is_named
}

/// The libraries of C++ that others may use, though the build does not say through which headers.
///
/// `installed` are the headers that the project's own builds surely offer.
pub fn open_libraries(graph: &Graph, products: &Products, bundled: &Bundled, installed: &[&str]) -> Vec<usize> {
    let is_for_cpp = |index: &usize| !graph.targets[*index].system.is_for_java();
    let principal = Vec::from_iter(indexes(&products.is_principal).filter(is_for_cpp));
    let program_roots = FxHashSet::from_iter(
        principal.iter().map(|index| (graph.targets[*index].system, &*graph.targets[*index].root)),
    );
    let has_namesake_program = principal.iter().any(|index| products.is_namesake[*index]);
    let is_delivered = |index: &usize| graph.targets[*index].is_installed || products.is_program[*index];
    let delivered = indexes(&products.is_shipped).filter(is_delivered);
    let is_linked = graph.linked_from(delivered.flat_map(|index| graph.targets[index].links.iter().copied()));
    let of_programs = graph.linked_from(principal.iter().copied());
    let compiled = FxHashSet::from_iter(indexes(&of_programs).flat_map(|index| units(&graph.targets[index])));
    let around_api = FxHashSet::from_iter(installed.iter().flat_map(|path| paths::ancestors(path)));

    let is_open = |&index: &usize| {
        let target = &graph.targets[index];
        let is_used = is_linked[index] || units(target).any(|path| compiled.contains(path));
        let is_under_program = program_roots.iter().any(|(_, root)| paths::is_within(&target.folder, root));
        let is_beside_program =
            target.public_folders.is_empty() && program_roots.contains(&(target.system, &*target.root));
        // In the project `geo`, the program `geoc` is a tool of the library `geo`.
        let is_subject = !has_namesake_program && (products.is_namesake[index] || target.alias.is_some())
            || has_repeating_alias(target);
        let serves_program = !is_subject && (is_under_program && is_used || is_beside_program);
        let serves_api =
            target.alias.is_none() && around_api.contains(&*target.root) && (is_used || target.is_installed);
        let is_for_developers = target.is_installed && target.kind == Kind::StaticLibrary;
        let is_internal = match target.audience {
            Audience::Private => true,
            Audience::Unstated => !is_for_developers && (serves_program || serves_api),
            Audience::PossiblyPublic | Audience::Public => false,
        };
        let names_its_api = folders_of(target)
            .chain(target.public_folders.iter().map(String::as_str))
            .any(|folder| around_api.contains(folder));
        target.kind.is_library() && !is_internal && !names_its_api && !bundled.has_folder(&target.folder)
    };
    indexes(&products.is_shipped).filter(is_for_cpp).filter(is_open).collect()
}

/// `geo::geo`
fn has_repeating_alias(target: &Target) -> bool {
    let parts = target.alias.as_ref().and_then(|alias| alias.split_once("::"));
    parts.is_some_and(|(namespace, name)| namespace.eq_ignore_ascii_case(name))
}

/// That of its build file, and those of its sources.
pub fn folders_of(target: &Target) -> impl Iterator<Item = &str> {
    target.sources.iter().map(|path| paths::parent(path)).chain([&*target.folder])
}
