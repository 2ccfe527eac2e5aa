//! Gradle's modules. A script can do anything, so one with a plugin or a script that is not known may be published.

mod syntax;

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use self::syntax::Statement;
use crate::builder::Builder;
use crate::site::Site;
use crate::tree::Tree;
use crate::{Audience, Kind, System, is_fixture, paths};

#[rustfmt::skip]
const APPLICATION_PLUGINS: &[&str] = &[
    "war", "ear", "org.springframework.boot", "io.quarkus", "io.micronaut.application", "com.android.application",
    "com.google.cloud.tools.jib", "org.beryx.jlink", "org.beryx.runtime", "edu.sc.seis.launch4j",
];
#[rustfmt::skip]
const PUBLISHING_PLUGINS: &[&str] = &[
    "maven", "maven-publish", "ivy-publish", "java-gradle-plugin", "com.vanniktech.maven.publish", "com.gradle.plugin-publish",
];
const LIBRARY_PLUGINS: &[&str] = &["java-library", "com.android.library"];

/// The starts of the names of plugins that publish nothing.
#[rustfmt::skip]
const INERT_PLUGINS: &[&str] = &[
    "java", "application", "base", "distribution", "groovy", "scala", "antlr", "idea", "eclipse", "jacoco", "checkstyle",
    "pmd", "codenarc", "project-report", "jvm-test-suite", "test-report", "kotlin", "org.jetbrains.kotlin",
    "io.spring.dependency-management", "com.diffplug", "com.github.spotbugs", "net.ltgt", "io.freefair.lombok",
    "org.sonarqube", "com.github.johnrengelman.shadow", "com.gradleup.shadow", "org.openjfx", "org.javamodularity",
    "com.github.ben-manes.versions", "com.google.protobuf", "org.flywaydb", "org.liquibase", "org.asciidoctor",
    "com.gorylenko.gradle-git-properties", "org.graalvm.buildtools", "me.champeau", "com.adarshr.test-logger",
    "org.openapi.generator", "com.github.node-gradle", "org.owasp", "org.cyclonedx", "com.google.gms", "com.google.firebase",
    "com.google.dagger", "dagger.hilt", "com.google.devtools.ksp", "androidx", "org.hibernate.orm", "de.undercouch.download",
    "com.github.andygoossens", "org.openrewrite", "org.gradlex", "org.jlleitschuh", "io.gitlab.arturbosch", "io.micronaut.aot",
];

/// Statements that publish, whatever plugin gives them.
const PUBLISHING_WORDS: &[&str] = &["publishing", "publications", "uploadArchives", "mavenPublishing", "bintray"];

pub fn read(builder: &mut Builder) {
    let tree = builder.tree;
    let mut scripts = Scripts { tree, parsed: FxHashMap::default() };
    for (folder, path) in module_folders(&mut scripts) {
        let file = scripts.build_file(&folder).unwrap_or_else(|| path.to_owned());
        let site =
            Site { root: String::new(), project: folder.clone(), folder, ..Site::of_file(System::Gradle, &file) };
        let mut module = Module { folder: site.folder.clone(), ..Module::default() };
        let outer = paths::ancestors(&site.folder).filter(|_| !site.folder.is_empty());
        for folder in std::iter::once(&*site.folder).chain(outer) {
            if let Some(path) = scripts.build_file(folder) {
                module.apply_script(&mut scripts, &path, folder == site.folder);
            }
        }
        module.is_unclear |= tree.is_exhausted();
        module.declare(builder, &site);
    }
}

/// Those with a script, and those that settings include. Each comes with the script that shows it.
fn module_folders<'a>(scripts: &mut Scripts<'a>) -> Vec<(String, &'a str)> {
    let tree = scripts.tree;
    let is_of_project = |path: &&str| !is_fixture(path, &|file| tree.has_file(file));
    let mut folders = Vec::new();
    for path in tree.starts_of(System::Gradle).into_iter().filter(is_of_project) {
        let folder = paths::parent(path);
        folders.push((folder.to_owned(), path));
        if paths::file_name(path).starts_with("settings.") {
            let script = scripts.get(path);
            let includes = script.iter().flat_map(Statement::flattened).filter(|each| each.first() == "include");
            for name in includes.flat_map(|each| &each.strings) {
                folders.push((paths::join(folder, &name.trim_start_matches(':').replace(':', "/")), path));
            }
        }
    }
    folders.sort();
    folders.dedup_by(|one, other| one.0 == other.0);
    folders
}

struct Scripts<'a> {
    tree: &'a Tree<'a>,
    parsed: FxHashMap<String, Rc<[Statement]>>,
}

impl Scripts<'_> {
    fn get(&mut self, path: &str) -> Rc<[Statement]> {
        let parse = || syntax::parse(&self.tree.read(path).unwrap_or_default()).into();
        self.parsed.entry(path.to_owned()).or_insert_with(parse).clone()
    }

    fn build_file(&self, folder: &str) -> Option<String> {
        let names = ["build", paths::file_name(folder)]
            .into_iter()
            .flat_map(|stem| [format!("{stem}.gradle"), format!("{stem}.gradle.kts")]);
        names.map(|name| paths::join(folder, &name)).find(|path| self.tree.has_file(path))
    }

    /// The script of a convention plugin is named for its id.
    fn of_plugin(&self, id: &str) -> Option<String> {
        let named =
            [format!("{id}.gradle"), format!("{id}.gradle.kts")].into_iter().flat_map(|name| self.tree.named(&name));
        named.into_iter().find(|path| path.contains("src/main/")).map(str::to_owned)
    }

    /// The id of `libs.plugins.spring.boot`, from a version catalog.
    fn of_alias(&self, accessor: &str) -> Option<String> {
        let (catalog, name) = accessor.split_once(".plugins.")?;
        let name = name.split(".get").next().unwrap_or(name);
        let text = self.tree.read(self.tree.named(&format!("{catalog}.versions.toml")).first()?)?;
        let entries = text.split_once("[plugins]")?.1.lines().filter_map(|line| line.split_once('='));
        let (_, entry) = entries.into_iter().find(|(key, _)| key.trim().replace(['-', '_'], ".") == name)?;
        let stated =
            entry.split_once("id").filter(|_| entry.trim_start().starts_with('{')).map_or(entry, |parts| parts.1);
        Some(stated.split(['"', '\'']).nth(1)?.split(':').next()?.to_owned())
    }
}

#[derive(Default)]
struct Module {
    folder: String,
    plugins: FxHashSet<String>,
    /// The scripts that were applied, and whether as its own.
    applied: FxHashSet<(String, bool)>,
    links: Vec<String>,
    main_folders: Vec<String>,
    test_folders: Vec<String>,
    is_published: bool,
    /// It has a plugin or a script that is not known.
    is_unclear: bool,
    /// The task that would package it is switched off.
    is_unpackaged: bool,
}

impl Module {
    fn apply_script(&mut self, scripts: &mut Scripts, path: &str, is_own: bool) {
        const MAX_SCRIPTS: usize = 64;
        if self.applied.len() >= MAX_SCRIPTS {
            self.is_unclear = true;
        } else if self.applied.insert((path.to_owned(), is_own)) {
            let script = scripts.get(path);
            self.apply(scripts, path, &script, is_own);
        }
    }

    /// Of an outer module's script only what is said of other modules counts.
    fn apply(&mut self, scripts: &mut Scripts, path: &str, statements: &[Statement], is_own: bool) {
        let tree = scripts.tree;
        for statement in statements.iter().take_while(|_| tree.spend(1)).filter(|each| each.first() != "buildscript") {
            let is_for_others = ["subprojects", "allprojects", "configure"].iter().any(|word| statement.has(word));
            if is_for_others && !statement.body.is_empty() {
                if !(is_own && statement.has("subprojects") && paths::parent(path) == self.folder) {
                    self.apply(scripts, path, &statement.body, true);
                }
            } else if statement.first() == "project" && !statement.strings.is_empty() && !statement.body.is_empty() {
                if statement.strings.iter().any(|name| self.may_be_called(name)) {
                    self.apply(scripts, path, &statement.body, true);
                }
            } else if statement.first() == "apply" && statement.has("from") {
                self.apply_from(scripts, path, statement, is_own);
            } else if is_own {
                self.apply_own(scripts, path, statement);
            } else {
                self.apply(scripts, path, &statement.body, false);
            }
        }
    }

    fn may_be_called(&self, project_path: &str) -> bool {
        project_path.contains('$') || project_path.rsplit(':').next() == Some(paths::file_name(&self.folder))
    }

    fn apply_from(&mut self, scripts: &mut Scripts, path: &str, statement: &Statement, is_own: bool) {
        let written = statement.strings.last().map_or("", String::as_str);
        let below = if written.contains('$') { written.split_once('/').map_or("", |parts| parts.1) } else { written };
        let mut candidates = paths::ancestors(path).map(|folder| paths::join(folder, below));
        match candidates.find(|each| scripts.tree.has_file(each)) {
            Some(script) => self.apply_script(scripts, &script, is_own),
            None => self.is_unclear = true,
        }
    }

    fn apply_own(&mut self, scripts: &mut Scripts, path: &str, statement: &Statement) {
        let inner = statement.flattened();
        match statement.first() {
            "plugins" => {
                for entry in statement.body.iter().filter(|entry| !entry.has("false")) {
                    self.apply_plugin(scripts, entry, entry.first());
                }
            }
            "apply" | "plugins.apply" | "pluginManager.apply" | "project.apply" => {
                for entry in inner.iter().filter(|each| each.body.is_empty()) {
                    self.apply_plugin(scripts, entry, "");
                }
            }
            "dependencies" => {
                for entry in inner.iter().filter(|entry| !entry.first().to_lowercase().contains("test")) {
                    self.add_links(entry);
                }
            }
            first if first.starts_with("sourceSets") => self.add_source_folders(statement, false),
            _ => {
                self.is_published |= PUBLISHING_WORDS.iter().any(|word| statement.has(word));
                let is_packaging = statement.has("bootJar") || statement.strings.iter().any(|name| name == "bootJar");
                self.is_unpackaged |= is_packaging && inner.iter().any(|each| each.has("enabled") && each.has("false"));
                self.apply(scripts, path, &statement.body, true);
            }
        }
    }

    /// `api(project(":core"))` or `api(projects.core)`.
    fn add_links(&mut self, dependency: &Statement) {
        let project_paths = dependency.strings.iter().filter(|_| dependency.has("project"));
        self.links.extend(project_paths.filter_map(|path| path.rsplit(':').next()).map(link_name));
        let accessors = dependency.words.iter().filter(|word| word.starts_with("projects."));
        self.links.extend(accessors.filter_map(|word| word.rsplit('.').next()).map(link_name));
    }

    /// `bare` is what the entry is if it has no string: `application`, or `alias`.
    fn apply_plugin(&mut self, scripts: &mut Scripts, entry: &Statement, bare: &str) {
        let alias = entry.words.iter().find(|word| word.contains(".plugins."));
        let id = match (alias, entry.strings.first()) {
            (Some(accessor), _) => scripts.of_alias(accessor).unwrap_or_default(),
            (None, Some(_)) if bare == "kotlin" => bare.to_owned(),
            (None, Some(id)) => id.trim_start_matches("org.gradle.").to_owned(),
            (None, None) => bare.to_owned(),
        };
        let is_known =
            [APPLICATION_PLUGINS, PUBLISHING_PLUGINS, LIBRARY_PLUGINS].iter().any(|list| list.contains(&&*id))
                || INERT_PLUGINS.iter().any(|start| {
                    id.strip_prefix(start).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '-']))
                });
        match scripts.of_plugin(&id) {
            Some(script) => self.apply_script(scripts, &script, true),
            None => self.is_unclear |= !is_known,
        }
        self.plugins.insert(id);
    }

    fn add_source_folders(&mut self, statement: &Statement, is_in_tests: bool) {
        if statement.has("resources") {
            return;
        }
        let names_folders = statement.words.iter().any(|word| word.contains("rcDir"));
        let names = statement.words.iter().chain(statement.strings.iter().take(usize::from(!names_folders)));
        let is_test = is_in_tests || names.into_iter().any(|name| is_test_set(name));
        if names_folders {
            let folders = statement.strings.iter().map(|each| paths::join(&self.folder, each));
            if is_test { &mut self.test_folders } else { &mut self.main_folders }.extend(folders);
        }
        statement.body.iter().for_each(|each| self.add_source_folders(each, is_test));
    }

    fn declare(mut self, builder: &mut Builder, site: &Site) {
        let has_any = |plugins: &[&str]| plugins.iter().any(|plugin| self.plugins.contains(*plugin));
        let is_packaged = has_any(APPLICATION_PLUGINS) && !self.is_unpackaged;
        let is_program = is_packaged || has_any(&["application"]);
        let audience = if self.is_published || has_any(PUBLISHING_PLUGINS) {
            Audience::Public
        } else if self.is_unclear || is_program && has_any(LIBRARY_PLUGINS) {
            Audience::PossiblyPublic
        } else {
            Audience::Unstated
        };
        let name = if site.folder.is_empty() { ":" } else { paths::file_name(&site.folder) };
        builder.add_build(site, name);
        let target = builder.add_target(site, name, if is_program { Kind::Program } else { Kind::Library });
        builder.add_name(site, &link_name(name), target);
        self.links.iter().for_each(|name| builder.add_links(target, name));

        let sets_folder = paths::join(&site.folder, "src");
        let sets = FxHashSet::from_iter(builder.tree.below(&sets_folder).iter().filter_map(|path| {
            let (set, rest) = paths::below(&sets_folder, path)?.split_once('/')?;
            ["java/", "resources/", "kotlin/", "groovy/", "scala/"]
                .iter()
                .any(|each| rest.starts_with(each))
                .then_some(set)
        }));
        self.main_folders.push(paths::join(&sets_folder, "main"));
        let (fixtures, tests): (Vec<_>, Vec<_>) =
            sets.into_iter().filter(|set| is_test_set(set)).partition(|set| *set == "testFixtures");
        self.test_folders.extend(tests.iter().map(|set| paths::join(&sets_folder, set)));
        let declared = &mut builder.targets[target];
        (declared.sources, declared.is_installed, declared.audience) = (self.main_folders, is_packaged, audience);

        let fixtures = Vec::from_iter(fixtures.iter().map(|set| paths::join(&sets_folder, set)));
        for (kind, sources, audience) in
            [("tests", self.test_folders, Audience::Private), ("test fixtures", fixtures, audience)]
        {
            if !sources.is_empty() {
                let tests = builder.add_target(site, &format!("{name} ({kind})"), Kind::Library);
                let declared = &mut builder.targets[tests];
                (declared.sources, declared.is_test, declared.audience) = (sources, true, audience);
            }
        }
    }
}

/// `test`, `integrationTest`, `testFixtures`, `sourceSets.test.java.srcDirs`.
fn is_test_set(name: &str) -> bool {
    name.split('.').any(|part| part.starts_with("test") || part.contains("Test") || part == "jmh")
}

/// `projects.myCore` is the module `my-core`.
fn link_name(name: &str) -> String {
    name.replace(['-', '_'], "").to_lowercase()
}
