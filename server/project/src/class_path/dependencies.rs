//! The jars that a Maven or Gradle project depends on, as far as they are on this machine.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::rc::Rc;

use devirt_targets::is_fixture;
use devirt_targets::xml::Element;
use rustc_hash::FxHashSet;

use super::build_file::BuildFile;
use super::gradle;
use super::maven::{Dependency, Managed, Model, Models};
use super::repository::{Coordinates, Repositories};
use super::variants::Variants;
use crate::kinds;
use crate::listing::Listing;
use crate::paths;

/// All modules share one class path. Of several versions the one nearest to the project wins, as in Maven.
pub fn jars(listing: &Listing, repositories: &Repositories) -> Vec<PathBuf> {
    let poms = BuildFile::read_all(listing, |path| {
        paths::ends_with(path, "pom.xml") && !is_fixture(path, &|file| listing.has_file(file))
    });
    let poms = Vec::from_iter(poms.iter().filter_map(|file| Element::parse(&file.text)).map(Rc::new));
    let mut models = Models::new(repositories, &poms);
    let mut roots = Vec::from_iter(poms.into_iter().map(|pom| models.of_file(pom)));
    roots.push(gradle_model(listing, &mut models));

    let direct = roots.iter().flat_map(|root| root.dependencies.iter().map(|each| (each.clone(), &root.managed)));
    let mut pending = VecDeque::from_iter(direct);
    let (mut jars, mut seen) = (Vec::new(), FxHashSet::default());
    while let Some((dependency, managed)) = pending.pop_front() {
        let Dependency { coordinates, classifier, exclusions, .. } = dependency;
        let coordinates = models.relocated(coordinates);
        if models.is_own(&coordinates) || !seen.insert((coordinates.key(), classifier.clone())) {
            continue;
        }
        let dashed = if classifier.is_empty() { classifier } else { format!("-{classifier}") };
        let [jar, aar] = ["jar", "aar"].map(|extension| format!("{dashed}.{extension}"));
        let chosen = repositories.choose(&coordinates, &[&jar, &aar, ".module"]).unwrap_or(coordinates);
        let variants = Variants::read(repositories, &chosen).unwrap_or_default();
        let of_variant = || variants.file_names.iter().find_map(|name| repositories.file_named(&chosen, name));
        jars.extend([jar, aar].iter().find_map(|suffix| repositories.file(&chosen, suffix)).or_else(of_variant));
        let model = models.of_artifact(&chosen);
        let needed = model.dependencies.iter().chain(&variants.dependencies);
        for next in needed.filter(|next| is_passed_on(next, &exclusions)) {
            let mut next = next.clone();
            if managed.get(&next.coordinates.key()).is_some_and(|entry| !entry.coordinates.version.is_empty()) {
                next.coordinates.version.clear();
            }
            next.exclusions.extend(exclusions.iter().cloned());
            pending.push_back((next.completed_by(managed), managed));
        }
    }
    jars
}

fn is_passed_on(dependency: &Dependency, exclusions: &[(String, String)]) -> bool {
    let Coordinates { group, artifact, .. } = &dependency.coordinates;
    let covers = |pattern: &String, name: &String| pattern == "*" || pattern == name;
    matches!(&*dependency.scope, "" | "compile" | "runtime")
        && !dependency.is_optional
        && !exclusions.iter().any(|(groups, artifacts)| covers(groups, group) && covers(artifacts, artifact))
}

fn gradle_model(listing: &Listing, models: &mut Models) -> Model {
    let mut files = BuildFile::read_all(listing, kinds::declares_gradle_dependencies);
    files.sort_by_key(|file| !file.path.ends_with(".lockfile"));
    let (mut managed, mut dependencies) = (Managed::default(), Vec::new());
    for gradle::Declared { group, artifact, version, classifier, is_platform } in gradle::dependencies(&files) {
        let coordinates = Coordinates { group, artifact, version };
        if is_platform {
            for (key, entry) in &models.of_artifact(&coordinates).managed {
                managed.entry(key.clone()).or_insert_with(|| entry.clone());
            }
        }
        dependencies.push(Dependency { coordinates, classifier, ..Dependency::default() });
    }
    Model { dependencies: dependencies.into_iter().map(|each| each.completed_by(&managed)).collect(), managed }
}
