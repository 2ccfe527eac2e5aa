//! What a configured build folder records. It is the tool's own answer, so it settles what evaluation left in doubt.
//!
//! It describes one configuration, so what was understood of the others stays.

use serde_json::Value;

use crate::builder::{Builder, is_header};
use crate::cmake::syntax::{self, Statement};
use crate::site::{SOURCE_ROOT, Site};
use crate::value::{self, UNKNOWN};
use crate::{Kind, System, paths};

pub fn read(builder: &mut Builder) {
    let tree = builder.tree;
    for path in tree.build_files(|path| matches!(paths::file_name(path), "CMakeCache.txt" | "meson-info.json")) {
        let is_cmake = path.ends_with(".txt");
        let home = if is_cmake {
            let text = tree.read(path).unwrap_or_default();
            text.lines().find_map(|line| line.strip_prefix("CMAKE_HOME_DIRECTORY:INTERNAL=")).map(str::to_owned)
        } else {
            json(builder, path)["directories"]["source"].as_str().map(str::to_owned)
        };
        let Some(root) = home.and_then(|home| in_project(builder, &home)) else { continue };
        let system = if is_cmake { System::CMake } else { System::Meson };
        let site = Site { project: root.clone(), folder: root.clone(), root, ..Site::of_file(system, path) };
        let folder = paths::parent(path);
        let installed = if is_cmake { cmake_installed(builder, folder) } else { meson_installed(builder, folder) };
        if let Some((record, installed)) = installed {
            settle(builder, &site, &record, &installed);
            builder.doubt_if_exhausted(&site);
        }
        if is_cmake { cmake_targets(builder, &site, folder) } else { meson_targets(builder, &site, folder) }
    }
}

fn settle(builder: &mut Builder, site: &Site, record: &str, installed: &[String]) {
    let tree = builder.tree;
    let is_current = tree.disk.modified(record).is_some_and(|written| {
        let scripts = tree.read_files().into_iter().filter(|path| !tree.disk.is_output(path) && is_script(path));
        scripts.into_iter().all(|path| tree.disk.modified(&path).is_some_and(|changed| changed <= written))
    });
    if is_current {
        builder.withdraw_doubts(site);
    }
    for path in installed.iter().filter_map(|path| in_project(builder, path)).collect::<Vec<_>>() {
        builder.offer(site, &format!("{SOURCE_ROOT}/{path}"));
        // A header in the build folder may be a copy of one of its name.
        let made = tree
            .below(&path)
            .iter()
            .copied()
            .chain([&*path])
            .filter(|each| is_header(each) && tree.disk.is_output(each));
        let namesakes = value::list(made.map(|each| format!("{UNKNOWN}/{}", paths::file_name(each))));
        builder.offer_perhaps(site, &namesakes, "a header of its name is installed from the build folder");
    }
}

fn is_script(path: &str) -> bool {
    matches!(paths::file_name(path), "CMakeLists.txt" | "meson.build") || path.ends_with(".cmake")
}

/// The record at the top, and the absolute paths that the records list. `None` unless all can be read to their ends.
fn cmake_installed(builder: &Builder, folder: &str) -> Option<(String, Vec<String>)> {
    fn collect(block: &[Statement], paths: &mut Vec<String>) {
        for statement in block {
            match statement {
                Statement::Call(command) if &*command.name == "file" => {
                    let words = command.arguments.iter().map(|each| &*each.text);
                    // Folders have filters, which evaluation has applied.
                    let is_filtered = words.clone().any(|word| word == "FILES_MATCHING" || word == "EXCLUDE");
                    let files = words
                        .skip_while(|word| *word != "FILES")
                        .skip(1)
                        .take_while(|word| !matches!(*word, "FILES_MATCHING" | "REGEX"));
                    paths.extend(
                        files.map(|file| if is_filtered { format!("{file}/**/*.h*") } else { file.to_owned() }),
                    );
                }
                Statement::If(branches) => branches.iter().for_each(|(_, body)| collect(body, paths)),
                _ => {}
            }
        }
    }
    let top = paths::join(folder, "cmake_install.cmake");
    let mut installed = Vec::new();
    for path in
        builder.tree.build_files(|path| paths::ends_with(path, "cmake_install.cmake") && paths::is_within(path, folder))
    {
        let text = builder.tree.read(path)?;
        if text.contains("TYPE FILE") || text.contains("TYPE DIRECTORY") {
            let script = syntax::parse(&text);
            if !script.is_whole {
                return None;
            }
            collect(&script.body, &mut installed);
        }
    }
    builder.tree.has_file(&top).then_some((top, installed))
}

fn meson_installed(builder: &Builder, folder: &str) -> Option<(String, Vec<String>)> {
    let record = paths::join(folder, "intro-installed.json");
    let installed = json(builder, &record).as_object()?.keys().cloned().collect();
    Some((record, installed))
}

/// From the replies of CMake's file API, which editors ask for.
fn cmake_targets(builder: &mut Builder, site: &Site, folder: &str) {
    for path in builder.tree.matching(&paths::join(folder, ".cmake/api/v1/reply/target-*.json")) {
        let record = json(builder, path);
        let Some(target) = recorded_target(builder, site, &record, record["paths"]["source"].as_str()) else {
            continue;
        };
        let sources = list(&record["sources"]).filter_map(|source| source["path"].as_str());
        builder.add_sources(target, site, &value::list(sources));
        let links = list(&record["dependencies"]).filter_map(|each| each["id"].as_str()?.split("::@").next());
        builder.add_links(target, &value::list(links));
        let levels = list(&record["compileGroups"]).filter(|group| group["language"] == "CXX");
        set_standards(
            builder,
            target,
            levels.filter_map(|group| Some(format!("-std=c++{}", group["languageStandard"]["standard"].as_str()?))),
        );
        builder.targets[target].is_installed |= record["install"].is_object();
    }
}

fn meson_targets(builder: &mut Builder, site: &Site, folder: &str) {
    for record in list(&json(builder, &paths::join(folder, "intro-targets.json"))) {
        let defined_in = record["defined_in"].as_str().and_then(|path| in_project(builder, paths::parent(path)));
        let below = defined_in.as_deref().map(|path| paths::below(&site.root, path).unwrap_or_default());
        let Some(target) = recorded_target(builder, site, record, below) else { continue };
        let texts = |key: &'static str| {
            list(&record["target_sources"]).flat_map(move |group| list(&group[key])).filter_map(Value::as_str)
        };
        let sources = Vec::from_iter(texts("sources").filter_map(|path| in_project(builder, path)));
        builder.targets[target].sources.extend(sources);
        set_standards(builder, target, texts("parameters").filter(|each| each.starts_with("-std=")).map(str::to_owned));
        builder.targets[target].is_installed |= record["installed"] == true;
    }
}

/// The target that evaluation found, else a new one. Its sources are known from here on.
fn recorded_target(builder: &mut Builder, site: &Site, record: &Value, folder: Option<&str>) -> Option<usize> {
    let kind = match &*record["type"].as_str()?.to_lowercase().replace('_', " ") {
        "executable" => Kind::Program,
        "static library" | "object library" => Kind::StaticLibrary,
        "shared library" => Kind::SharedLibrary,
        "module library" | "shared module" => Kind::Module,
        _ => return None,
    };
    let name = record["name"].as_str()?;
    let keys =
        value::list([name.to_owned(), format!("<{}>{name}", kind.name()), format!("<{}>{name}", Kind::Library.name())]);
    let found = builder
        .named(site, &keys)
        .into_iter()
        .find(|each| (builder.targets[*each].kind == Kind::Program) == (kind == Kind::Program));
    let here = Site { folder: paths::join(&site.root, folder.unwrap_or_default()), ..site.clone() };
    let target = found.unwrap_or_else(|| builder.add_target(&here, name, kind));
    let declared = &mut builder.targets[target];
    (declared.kind, declared.has_unknown_sources) = (kind, false);
    Some(target)
}

fn set_standards(builder: &mut Builder, target: usize, options: impl Iterator<Item = String>) {
    let options = value::list(options);
    if options.contains("++") {
        builder.targets[target].standards.clear();
        builder.add_options(target, &options);
    }
}

fn in_project(builder: &Builder, absolute: &str) -> Option<String> {
    let below = std::path::Path::new(absolute).strip_prefix(builder.tree.disk.root()).ok()?;
    Some(paths::join("", below.to_str()?))
}

fn json(builder: &Builder, path: &str) -> Value {
    builder.tree.read(path).and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default()
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}
