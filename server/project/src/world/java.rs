//! Which Java packages outside code can use.

use devirt_model::{Name, Surface};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Clues;
use crate::build::pom::Element;
use crate::build::{BuildFile, gradle};
use crate::disk_file::Transition;
use crate::facts::{self, Facts};
use crate::root::Extent;
use crate::setup::Setup;
use crate::{kinds, origin, paths};

const MODULE_FILE: &str = "module-info.java";

#[rustfmt::skip]
const MAVEN_APPLICATION_PLUGINS: &[&str] = &[
    "spring-boot-maven-plugin", "quarkus-maven-plugin", "micronaut-maven-plugin", "jib-maven-plugin",
    "javafx-maven-plugin", "appassembler-maven-plugin", "maven-war-plugin",
];
const MAVEN_PUBLISHING_PLUGINS: &[&str] =
    &["maven-gpg-plugin", "nexus-staging-maven-plugin", "central-publishing-maven-plugin", "maven-source-plugin"];
#[rustfmt::skip]
const GRADLE_APPLICATION_PLUGINS: &[&str] = &[
    "war", "org.springframework.boot", "io.quarkus", "io.micronaut.application", "com.android.application",
    "com.google.cloud.tools.jib",
];
const GRADLE_LIBRARY_PLUGINS: &[&str] =
    &["java-library", "maven-publish", "com.android.library", "java-gradle-plugin", "com.vanniktech.maven.publish"];

#[derive(Default)]
pub struct JavaLayout {
    is_plain_program: bool,
    /// By the folder of their `module-info.java`.
    modules: FxHashMap<String, Module>,
    /// By the folder of their build file.
    artifacts: FxHashMap<String, Artifact>,
}

#[derive(Default)]
struct Module {
    exported: FxHashSet<Name>,
    /// To reflection, by code that we cannot see.
    opened: FxHashSet<Name>,
    is_open: bool,
}

#[derive(Clone, Copy, Default)]
struct Artifact {
    /// It is packaged to be run, by a tool that makes nothing else.
    is_application: bool,
    /// Libraries with a command line have one too.
    has_main_class: bool,
    is_published: bool,
    shares_tests: bool,
}

impl JavaLayout {
    pub fn infer(clues: &Clues) -> Self {
        let has_no_packages = || clues.sources.iter().all(|(_, file)| file.facts.package.is_empty());
        let is_whole = clues.setup.listing.root.extent == Extent::Tree || has_no_packages();
        let descriptors = clues.sources.iter().filter(|(path, _)| paths::ends_with(path, MODULE_FILE));
        let build_files = clues.build_files.iter().filter(|_| !clues.sources.is_empty());
        Self {
            is_plain_program: is_whole && clues.is_plain_program(),
            modules: descriptors
                .map(|(path, file)| {
                    (paths::parent(path).to_owned(), Module::parse(&file.text(&clues.setup.listing, path)))
                })
                .collect(),
            artifacts: build_files.filter_map(|file| Some((file.folder().to_owned(), Artifact::read(file)?))).collect(),
        }
    }

    /// False if the change may alter the surface of another file.
    pub fn holds_after(setup: &Setup, change: Transition) -> bool {
        let [old, new] = change.facts();
        !paths::ends_with(change.path, MODULE_FILE)
            && (setup.listing.root.extent == Extent::Tree || old.package == new.package)
    }

    pub fn surface(&self, path: &str, facts: &Facts) -> Surface {
        let mut around = paths::ancestors(path).filter_map(|folder| self.artifacts.get(folder));
        let artifact = around.next().copied().unwrap_or_default();
        let is_published = artifact.is_published || around.any(|parent| parent.is_published);
        let is_program = !artifact.is_published && artifact.is_application || !is_published && artifact.has_main_class;
        let is_test = origin::source_root(path, facts).split('/').any(kinds::is_test_or_sample_folder)
            && !origin::source_root(path, facts).ends_with("src/main/java");
        if is_program || is_test && !artifact.shares_tests {
            return Surface::Private;
        }
        match paths::ancestors(path).find_map(|folder| self.modules.get(folder)) {
            Some(module) if module.exported.contains(&facts.package) => Surface::Public,
            Some(module) if module.is_open || module.opened.contains(&facts.package) => Surface::Undecided,
            Some(_) => Surface::Private,
            None if self.is_plain_program => Surface::Private,
            None if is_published => Surface::Public,
            None => Surface::Undecided,
        }
    }
}

impl Module {
    fn parse(mut text: &str) -> Self {
        let mut words = Vec::new();
        while let Some(first) = {
            text = facts::after_comments(text);
            text.chars().next()
        } {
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

impl Artifact {
    fn read(file: &BuildFile) -> Option<Self> {
        match paths::file_name(file.path) {
            "pom.xml" => Some(Element::parse(&file.text).map(|pom| Self::of_maven(&pom)).unwrap_or_default()),
            "build.gradle" | "build.gradle.kts" => Some(Self::of_gradle(&file.text)),
            _ => None,
        }
    }

    fn of_maven(pom: &Element) -> Self {
        let packaging = pom.text_of("packaging").unwrap_or("jar");
        let plugins = pom.all("build/plugins/plugin");
        let is_among =
            |plugin: &Element, names: &[&str]| plugin.text_of("artifactId").is_some_and(|name| names.contains(&name));
        let names_main = |element: &Element| matches!(&*element.name, "mainClass" | "Main-Class");
        let packages_main =
            |plugin: &&Element| !is_among(plugin, &["exec-maven-plugin"]) && plugin.contains(&names_main);
        let has_application_plugin = plugins.iter().any(|plugin| is_among(plugin, MAVEN_APPLICATION_PLUGINS));
        Self {
            is_application: matches!(packaging, "war" | "ear") || packaging != "pom" && has_application_plugin,
            has_main_class: packaging == "jar" && plugins.iter().any(packages_main) && pom.all("scm").is_empty(),
            is_published: matches!(packaging, "bundle" | "maven-plugin")
                || pom.contains(&|element| {
                    element.name == "distributionManagement" || is_among(element, MAVEN_PUBLISHING_PLUGINS)
                }),
            shares_tests: pom.all("build").iter().any(|build| build.contains(&|element| element.text() == "test-jar")),
        }
    }

    fn of_gradle(script: &str) -> Self {
        let applies_any = |plugins: &[&str]| plugins.iter().any(|plugin| gradle::applies(script, plugin));
        Self {
            is_application: applies_any(GRADLE_APPLICATION_PLUGINS),
            has_main_class: gradle::applies(script, "application"),
            is_published: applies_any(GRADLE_LIBRARY_PLUGINS),
            shares_tests: false,
        }
    }
}
