//! Maven's modules: where their sources are, and whether they are published or packaged to be run.

use rustc_hash::FxHashMap;

use crate::builder::Builder;
use crate::site::Site;
use crate::xml::{self, Element};
use crate::{Audience, Kind, System, paths};

const MAX_PARENTS: usize = 24;

#[rustfmt::skip]
const APPLICATION_PLUGINS: &[&str] = &[
    "spring-boot-maven-plugin", "quarkus-maven-plugin", "micronaut-maven-plugin", "jib-maven-plugin",
    "javafx-maven-plugin", "appassembler-maven-plugin", "maven-war-plugin", "jpackage-maven-plugin",
    "launch4j-maven-plugin", "javapackager",
];
#[rustfmt::skip]
const PUBLISHING_PLUGINS: &[&str] = &[
    "maven-gpg-plugin", "nexus-staging-maven-plugin", "central-publishing-maven-plugin", "maven-source-plugin",
    "maven-bundle-plugin",
];
/// Parents from outside that publish nothing.
const APPLICATION_PARENTS: &[&str] = &["spring-boot-starter-parent", "micronaut-parent", "helidon-se", "helidon-mp"];

/// A project among a module's sources or tests, such as an archetype's. One that is merely below `src` is a module.
pub fn is_fixture(path: &str, has_file: &dyn Fn(&str) -> bool) -> bool {
    paths::ancestors(path).skip(1).any(|folder| {
        let has = |name| has_file(&paths::join(paths::parent(paths::parent(folder)), name));
        ["src/main", "src/test", "src/it"].iter().any(|set| paths::ends_with(folder, set))
            && ["pom.xml", "build.gradle", "build.gradle.kts"].into_iter().any(has)
    })
}

struct Pom<'a> {
    path: &'a str,
    root: Element,
}

pub fn read(builder: &mut Builder) {
    let tree = builder.tree;
    let paths = tree.starts_of(System::Maven).into_iter().filter(|path| !is_fixture(path, &|file| tree.has_file(file)));
    let (mut poms, mut malformed) = (Vec::new(), Vec::new());
    for path in paths {
        match tree.read(path).and_then(|text| Element::parse(&text)) {
            Some(root) => poms.push(Pom { path, root }),
            None => malformed.push(path),
        }
    }
    let by_name =
        FxHashMap::from_iter(poms.iter().rev().filter_map(|pom| Some((pom.root.text_of("artifactId")?, pom))));
    for pom in &poms {
        let parent_of = |pom: &&Pom| {
            by_name.get(pom.root.text_of("parent/artifactId")?).copied().filter(|parent| parent.path != pom.path)
        };
        let lineage =
            Vec::from_iter(std::iter::successors(Some(pom), parent_of).take(MAX_PARENTS).map(|each| &each.root));
        Module { lineage }.declare(builder, &site_of(pom.path));
    }
    for path in malformed {
        // It may be published, and depend on any module.
        let target = Module { lineage: vec![&Element::default()] }.declare(builder, &site_of(path));
        if let Some(target) = target {
            builder.targets[target].audience = Audience::PossiblyPublic;
            by_name.keys().for_each(|name| builder.add_links(target, name));
        }
        builder.malformed_poms.push(path.to_owned());
    }
}

fn site_of(path: &str) -> Site {
    Site { root: String::new(), ..Site::of_file(System::Maven, path) }
}

struct Module<'a> {
    /// Its own file, then those of its parents that the project has.
    lineage: Vec<&'a Element>,
}

impl<'a> Module<'a> {
    /// Gives the target of its main sources, unless it only gathers modules.
    fn declare(&self, builder: &mut Builder, site: &Site) -> Option<usize> {
        let own = self.lineage[0];
        let name = own.text_of("artifactId").unwrap_or_default();
        let packaging = self.expand(own.text_of("packaging").unwrap_or("jar"));
        builder.add_build(site, name);
        if packaging == "pom" {
            return None;
        }
        let plugins = self.in_any_profile("build/plugins/plugin");
        let is_skipped = |plugin: &Element| {
            plugin.contains(&|each| each.name == "skip" && each.text() == "true" || each.name == "classifier")
        };
        let is_packaged = matches!(&*packaging, "war" | "ear")
            || own
                .all("build/plugins/plugin")
                .iter()
                .any(|plugin| is_among(plugin, APPLICATION_PLUGINS) && !is_skipped(plugin));
        let names_main = |each: &Element| matches!(&*each.name, "mainClass" | "Main-Class");
        let has_main = own
            .all("build/plugins/plugin")
            .iter()
            .any(|plugin| !is_among(plugin, &["exec-maven-plugin"]) && plugin.contains(&names_main));
        let target =
            builder.add_target(site, name, if is_packaged || has_main { Kind::Program } else { Kind::Library });
        builder.add_name(site, &self.expand(name), target);
        let dependencies = self.in_any_profile("dependencies/dependency");
        for dependency in dependencies.iter().filter(|each| each.text_of("scope") != Some("test")) {
            builder.add_links(target, &self.expand(dependency.text_of("artifactId").unwrap_or_default()));
        }
        let declared = &mut builder.targets[target];
        declared.sources = self.source_folders(site, "build/sourceDirectory", "src/main/java", "add-source");
        (declared.is_installed, declared.audience) = (is_packaged, self.audience(&packaging, is_packaged));

        let shares_tests = plugins.iter().any(|plugin| plugin.contains(&|each| each.text() == "test-jar"));
        let audience = if shares_tests { declared.audience.max(Audience::PossiblyPublic) } else { Audience::Private };
        let tests = builder.add_target(site, &format!("{name} (tests)"), Kind::Library);
        let declared = &mut builder.targets[tests];
        declared.sources = self.source_folders(site, "build/testSourceDirectory", "src/test/java", "add-test-source");
        declared.sources.extend(["src/test", "src/it"].map(|folder| paths::join(&site.folder, folder)));
        (declared.is_test, declared.audience) = (true, audience);
        Some(target)
    }

    fn audience(&self, packaging: &str, is_packaged: bool) -> Audience {
        let publishes = |pom: &&Element| {
            let has_repository = |each: &Element| {
                each.name == "distributionManagement"
                    && each.children.iter().all(|child| child.name != "site" || each.children.len() > 1)
            };
            pom.contains(&|each| has_repository(each) || is_among(each, PUBLISHING_PLUGINS))
        };
        let outside_parent = self.lineage.last().and_then(|pom| pom.text_of("parent/artifactId"));
        if self.property("maven.deploy.skip").as_deref() == Some("true") {
            Audience::Unstated
        } else if matches!(packaging, "bundle" | "maven-plugin") || publishes(&self.lineage[0]) {
            Audience::Public
        } else if is_packaged {
            // What a parent publishes of it is the application, which nothing compiles against.
            let attaches = self.lineage[0].contains(&|each| each.name == "attachClasses");
            if attaches { Audience::PossiblyPublic } else { Audience::Unstated }
        } else if self.lineage.iter().any(publishes) {
            Audience::Public
        } else if outside_parent.is_some_and(|name| !APPLICATION_PARENTS.contains(&name)) || !self.all("scm").is_empty()
        {
            Audience::PossiblyPublic
        } else {
            Audience::Unstated
        }
    }

    fn source_folders(&self, site: &Site, setting: &str, usual: &str, goal: &str) -> Vec<String> {
        let stated = self.all(setting).first().map_or(usual, |each| each.text());
        let executions = self.in_any_profile("build/plugins/plugin/executions/execution");
        let adding =
            executions.into_iter().filter(|each| each.all("goals/goal").iter().any(|each| each.text() == goal));
        let added = adding.flat_map(|each| each.all("configuration/sources/source")).map(Element::text);
        std::iter::once(stated).chain(added).map(|each| paths::join(&site.folder, &self.expand(each))).collect()
    }

    fn all(&self, path: &str) -> Vec<&'a Element> {
        self.lineage.iter().flat_map(|pom| pom.all(path)).collect()
    }

    /// Which profiles are active is not known.
    fn in_any_profile(&self, path: &str) -> Vec<&'a Element> {
        [self.all(path), self.all(&format!("profiles/profile/{path}"))].concat()
    }

    fn expand(&self, text: &str) -> String {
        xml::expand(text, &|name| match name {
            "basedir" | "project.basedir" => Some(".".into()),
            "project.artifactId" => self.lineage[0].text_of("artifactId").map(str::to_owned),
            "project.parent.artifactId" => self.lineage[0].text_of("parent/artifactId").map(str::to_owned),
            _ => self.property(name),
        })
    }

    fn property(&self, name: &str) -> Option<String> {
        self.all(&format!("properties/{name}")).first().map(|each| each.text().to_owned())
    }
}

fn is_among(plugin: &Element, names: &[&str]) -> bool {
    plugin.text_of("artifactId").is_some_and(|name| names.contains(&name))
}
