//! Maven's model of a project: its file with all that it inherits, expanded.

use std::rc::Rc;

use devirt_targets::xml::{self, Element};
use rustc_hash::FxHashMap;

use super::repository::{Coordinates, Repositories};
use crate::text;

/// Also ends a cycle of parents or of imports.
const MAX_DEPTH: usize = 24;

#[derive(Clone, Debug, Default)]
pub struct Dependency {
    pub coordinates: Coordinates,
    pub scope: String,
    pub classifier: String,
    pub is_optional: bool,
    /// Groups and artifacts, either of which may be `*`.
    pub exclusions: Vec<(String, String)>,
}

/// The versions that a project sets for its dependencies, by group and artifact.
pub type Managed = FxHashMap<(String, String), Dependency>;

#[derive(Default)]
pub struct Model {
    pub dependencies: Vec<Dependency>,
    pub managed: Managed,
}

pub struct Models<'a> {
    repositories: &'a Repositories,
    /// The project's own files, which win over any release of theirs.
    own: FxHashMap<(String, String), Rc<Element>>,
    files: FxHashMap<Coordinates, Option<Rc<Element>>>,
    models: FxHashMap<Coordinates, Rc<Model>>,
    depth: usize,
}

impl Coordinates {
    pub fn key(&self) -> (String, String) {
        (self.group.clone(), self.artifact.clone())
    }

    fn of_project(pom: &Element) -> Self {
        Self::read(&|name| pom.text_of(name).or(pom.text_of(&format!("parent/{name}"))).unwrap_or_default().to_owned())
    }

    fn read(field: &dyn Fn(&str) -> String) -> Self {
        Self { group: field("groupId"), artifact: field("artifactId"), version: field("version") }
    }
}

impl<'a> Models<'a> {
    pub fn new(repositories: &'a Repositories, own: &[Rc<Element>]) -> Self {
        let own = own.iter().map(|pom| (Coordinates::of_project(pom).key(), pom.clone())).collect();
        Self { repositories, own, files: FxHashMap::default(), models: FxHashMap::default(), depth: 0 }
    }

    pub fn is_own(&self, coordinates: &Coordinates) -> bool {
        self.own.contains_key(&coordinates.key())
    }

    /// Empty for an artifact that is not at hand.
    pub fn of_artifact(&mut self, coordinates: &Coordinates) -> Rc<Model> {
        if !self.models.contains_key(coordinates) {
            self.models.insert(coordinates.clone(), Rc::default());
            if let Some(pom) = self.file(coordinates).filter(|_| self.depth < MAX_DEPTH) {
                self.depth += 1;
                let model = self.of_file(pom);
                self.depth -= 1;
                self.models.insert(coordinates.clone(), Rc::new(model));
            }
        }
        self.models[coordinates].clone()
    }

    /// Where an artifact is now, if its file says that it has moved.
    pub fn relocated(&mut self, coordinates: Coordinates) -> Coordinates {
        let moved = |from: &Coordinates| {
            let pom = self.file(from)?;
            let relocation = *pom.all("distributionManagement/relocation").first()?;
            let properties = Properties::new(&pom, &[&pom]);
            let field = |name, old: &String| relocation.text_of(name).map_or(old.clone(), |new| properties.expand(new));
            Some(Coordinates {
                group: field("groupId", &from.group),
                artifact: field("artifactId", &from.artifact),
                version: field("version", &from.version),
            })
        };
        std::iter::successors(Some(coordinates), moved).take(MAX_DEPTH).last().unwrap_or_default()
    }

    pub fn of_file(&mut self, pom: Rc<Element>) -> Model {
        let parent_of = |pom: &Rc<Element>| {
            let parent = *pom.all("parent").first()?;
            self.file(&Coordinates::read(&|name| parent.text_of(name).unwrap_or_default().to_owned()))
        };
        let lineage = Vec::from_iter(std::iter::successors(Some(pom), parent_of).take(MAX_DEPTH));
        // Which profiles are active is not known, so all count, after the rest.
        let profiles = lineage.iter().flat_map(|pom| pom.all("profiles/profile"));
        let sections = Vec::from_iter(lineage.iter().map(|pom| &**pom).chain(profiles));
        let properties = Properties::new(&lineage[0], &sections);
        let listed =
            |path| sections.iter().flat_map(move |section| section.all(path)).map(|each| properties.dependency(each));

        let mut model = Model::default();
        let (imports, stated): (Vec<_>, Vec<_>) =
            listed("dependencyManagement/dependencies/dependency").partition(|each| each.scope == "import");
        let imported = Vec::from_iter(imports.iter().map(|import| self.of_artifact(&import.coordinates)));
        for dependency in stated.iter().chain(imported.iter().flat_map(|model| model.managed.values())) {
            model.managed.entry(dependency.coordinates.key()).or_insert_with(|| dependency.clone());
        }
        model.dependencies = listed("dependencies/dependency").map(|each| each.completed_by(&model.managed)).collect();
        model
    }

    fn file(&mut self, coordinates: &Coordinates) -> Option<Rc<Element>> {
        let read = |coordinates: &Coordinates| {
            let path = self.repositories.file(&self.repositories.choose(coordinates, &[".pom"])?, ".pom")?;
            Element::parse(&text::read(&path).ok()?).map(Rc::new)
        };
        let own = self.own.get(&coordinates.key()).cloned();
        own.or_else(|| self.files.entry(coordinates.clone()).or_insert_with_key(read).clone())
    }
}

impl Dependency {
    pub fn completed_by(mut self, managed: &Managed) -> Self {
        if let Some(entry) = managed.get(&self.coordinates.key()) {
            for (own, given) in
                [(&mut self.coordinates.version, &entry.coordinates.version), (&mut self.scope, &entry.scope)]
            {
                if own.is_empty() {
                    own.clone_from(given);
                }
            }
            self.exclusions.extend(entry.exclusions.iter().cloned());
        }
        self
    }
}

struct Properties<'a> {
    project: &'a Element,
    values: FxHashMap<&'a str, &'a str>,
}

impl<'a> Properties<'a> {
    fn new(project: &'a Element, sections: &[&'a Element]) -> Self {
        let all = sections.iter().rev().flat_map(|section| section.all("properties")).flat_map(|list| &list.children);
        Self { project, values: all.map(|property| (&*property.name, property.text())).collect() }
    }

    fn dependency(&self, element: &Element) -> Dependency {
        let field = |element: &Element, name: &str| self.expand(element.text_of(name).unwrap_or_default());
        let exclusions = element.all("exclusions/exclusion").into_iter();
        Dependency {
            coordinates: Coordinates::read(&|name| field(element, name)),
            scope: field(element, "scope"),
            classifier: if field(element, "type") == "test-jar" {
                "tests".to_owned()
            } else {
                field(element, "classifier")
            },
            is_optional: field(element, "optional") == "true",
            exclusions: exclusions.map(|each| (field(each, "groupId"), field(each, "artifactId"))).collect(),
        }
    }

    fn expand(&self, text: &str) -> String {
        xml::expand(text, &|name| self.value(name).map(str::to_owned))
    }

    fn value(&self, name: &str) -> Option<&'a str> {
        self.values.get(name).copied().or_else(|| {
            let path = name.trim_start_matches("project.").trim_start_matches("pom.").replace('.', "/");
            self.project.text_of(&path).or(self.project.text_of(&format!("parent/{path}")))
        })
    }
}
