//! What is installed, also by way of a copy in the build folder.

use rustc_hash::{FxHashMap, FxHashSet};

use super::CMake;
use super::expansion::{has, sections, values_of, without_generators};
use crate::builder::{is_for_other_files, is_header};
use crate::site::{BUILD_ROOT, SOURCE_ROOT, Site, absolute_from, source_path};
use crate::tree::{compile, is_wildcard};
use crate::value::{self, EXTERNAL, UNKNOWN};
use crate::{Audience, packaging, paths};

type PathFilter = Box<dyn Fn(&str) -> bool>;

#[rustfmt::skip]
const KEYWORDS: &[&str] = &[
    "TARGETS", "FILES", "PROGRAMS", "DIRECTORY", "CODE", "SCRIPT", "EXPORT", "DESTINATION", "TYPE", "COMPONENT",
    "PERMISSIONS", "FILE_PERMISSIONS", "DIRECTORY_PERMISSIONS", "USE_SOURCE_PERMISSIONS", "NO_SOURCE_PERMISSIONS",
    "CONFIGURATIONS", "RENAME", "OPTIONAL", "MESSAGE_NEVER", "EXCLUDE_FROM_ALL", "FILES_MATCHING", "PATTERN", "REGEX",
    "EXCLUDE", "RUNTIME", "LIBRARY", "ARCHIVE", "BUNDLE", "FRAMEWORK", "OBJECTS", "INCLUDES", "PUBLIC_HEADER",
    "PRIVATE_HEADER", "FILE_SET", "NAMESPACE", "FILE", "APPEND", "RUNTIME_DEPENDENCIES", "RUNTIME_DEPENDENCY_SET",
];
#[rustfmt::skip]
const CUSTOM_KEYWORDS: &[&str] = &[
    "OUTPUT", "BYPRODUCTS", "COMMAND", "DEPENDS", "MAIN_DEPENDENCY", "WORKING_DIRECTORY", "COMMENT", "VERBATIM", "TARGET",
    "SOURCES", "OUTPUT_VARIABLE", "RESULT_VARIABLE", "ERROR_VARIABLE", "OUTPUT_FILE", "OUTPUT_QUIET", "ERROR_QUIET",
    "OUTPUT_STRIP_TRAILING_WHITESPACE", "COMMAND_EXPAND_LISTS", "USES_TERMINAL", "PRE_BUILD", "POST_BUILD",
];

/// Paths are absolute, and without alternatives.
#[derive(Default)]
pub struct Staging {
    /// What is made or copied, and from what.
    made: Vec<(String, Origin)>,
    /// With where it is said, and the place that it goes to.
    installed: Vec<(String, Site, String)>,
    /// Those of each target that are in the build folder.
    pub public_folders: Vec<(usize, String)>,
    /// By the name of their target, as they are written.
    pub sources: FxHashMap<String, String>,
    /// One is generated that holds only export macros.
    pub has_export_header: bool,
    /// The code that runs is an install script.
    is_installing: bool,
}

#[derive(Clone)]
enum Origin {
    Path(String),
    /// It is given to the command that makes the file.
    Input(String),
    Text(String),
}

impl CMake<'_, '_> {
    pub(super) fn installing_command(&mut self, name: &str, arguments: &[String]) -> bool {
        match (name, arguments) {
            ("install", _) => self.install(arguments),
            ("export", _) => self.set_audience(&values_of(&sections(arguments, KEYWORDS), "TARGETS"), Audience::Public),
            ("install_targets", [_, targets @ ..]) => self.install_targets(&value::list(targets), false),
            ("install_files", [destination, rest @ ..]) => self.install_paths(&value::list(rest), destination),
            ("configure_file", [from, to, ..]) => self.stage_template(from, to),
            ("execute_process" | "exec_program" | "add_custom_command" | "add_custom_target", _) => {
                self.custom_command(arguments);
            }
            _ => return false,
        }
        true
    }

    fn install(&mut self, arguments: &[String]) {
        let sections = sections(arguments, KEYWORDS);
        let stated = |keyword| without_generators(&values_of(&sections, keyword));
        let destination = value::list([stated("DESTINATION"), stated("TYPE")]);
        match arguments.first().map_or("", String::as_str) {
            "TARGETS" => self.install_targets(&stated("TARGETS"), has(arguments, "EXPORT")),
            "FILES" | "PROGRAMS" => {
                self.install_paths(&value::list([stated("FILES"), stated("PROGRAMS")]), &destination)
            }
            "DIRECTORY" => {
                let files = self.filtered(&stated("DIRECTORY"), &sections);
                self.install_paths(&files, &destination);
            }
            "CODE" | "SCRIPT" => {
                let was_installing = std::mem::replace(&mut self.staging.is_installing, true);
                self.variables.enter();
                for (keyword, words) in &sections {
                    match (*keyword, words.first()) {
                        ("CODE", Some(code)) if may_copy(code) => _ = self.run_code(code),
                        ("SCRIPT", Some(_)) => self.include(words),
                        _ => {}
                    }
                }
                self.variables.leave();
                self.staging.is_installing = was_installing;
            }
            first if !value::is_exact(first) => self.install_paths(&value::list(arguments), &destination),
            _ => {}
        }
    }

    pub(super) fn install_targets(&mut self, names: &str, is_exported: bool) {
        for target in self.builder.named(&self.site, names) {
            self.builder.targets[target].is_installed = true;
        }
        if is_exported {
            self.set_audience(names, Audience::Public);
        }
        let is_unresolved = |name: String| name.contains(UNKNOWN) && self.builder.named(&self.site, &name).is_empty();
        if value::possible_items(names).any(is_unresolved) {
            let project = &self.site.project;
            for target in self.builder.targets.iter_mut().filter(|target| paths::is_within(&target.folder, project)) {
                target.audience = target.audience.max(Audience::PossiblyPublic);
            }
        }
    }

    pub(super) fn set_audience(&mut self, names: &str, audience: Audience) {
        for target in self.builder.named(&self.site, names) {
            let target = &mut self.builder.targets[target];
            target.audience = target.audience.max(audience);
        }
    }

    pub(super) fn install_paths(&mut self, list: &str, destination: &str) {
        self.builder.install(&self.site, list, destination);
        for path in value::possible_items(list).map(|each| self.site.absolute(&each)) {
            if is_header(&path) || paths::extension(&path).is_empty() || !is_for_other_files(destination) {
                self.staging.installed.push((path, self.site.clone(), destination.to_owned()));
            }
        }
    }

    /// The folders, or the files in them that pass `PATTERN` and `REGEX`.
    fn filtered(&mut self, folders: &str, sections: &[(&str, &[String])]) -> String {
        let (mut kept, mut excluded) = (Vec::new(), Vec::new());
        for (index, (keyword, words)) in sections.iter().enumerate() {
            let is_excluding = sections.get(index + 1).is_some_and(|next| next.0 == "EXCLUDE");
            let filter: Option<PathFilter> = match (*keyword, words) {
                ("PATTERN" | "REGEX", [text]) if !value::is_exact(text) => None,
                ("PATTERN", [glob]) => {
                    compile(&format!("**/{glob}")).map(|glob| Box::new(move |path: &str| glob.is_match(path)) as _)
                }
                ("REGEX", [regex]) => {
                    self.regex(regex, "").map(|regex| Box::new(move |path: &str| regex.is_match(path)) as _)
                }
                _ => continue,
            };
            if is_excluding { excluded.extend(filter) } else { kept.push(filter) }
        }
        let keeps_all =
            !sections.iter().any(|section| section.0 == "FILES_MATCHING") || kept.iter().any(Option::is_none);
        let is_kept = |path: &str| keeps_all || kept.iter().flatten().any(|filter| filter(path));
        if keeps_all && excluded.is_empty() {
            return folders.to_owned();
        }
        value::map(folders, |written| match self.site.pattern(written).filter(|folder| !folder.contains(is_wildcard)) {
            Some(folder) if self.builder.tree.has_folder(&folder) => {
                let top = source_path(&folder);
                let is_excluded = |path: &str| {
                    let inside = paths::ancestors(path).take_while(|each| each.len() > top.len());
                    inside.chain([path]).any(|each| excluded.iter().any(|filter| filter(each)))
                };
                let below = self.builder.tree.below(&folder);
                self.builder.tree.spend(below.len());
                value::list(
                    below.iter().map(|path| source_path(path)).filter(|path| is_kept(path) && !is_excluded(path)),
                )
            }
            _ if ["a.h", "a.hpp", "a.hh", "a.hxx"].iter().any(|name| is_kept(&format!("{written}/{name}"))) => {
                written.to_owned()
            }
            _ => String::new(),
        })
    }

    pub(super) fn stage_by_file(&mut self, operation: &str, arguments: &[String]) {
        match (operation, arguments) {
            ("COPY" | "INSTALL", _) => {
                let sections = sections(arguments, KEYWORDS);
                let listed = value::list([values_of(&sections, ""), values_of(&sections, "FILES")]);
                let files = self.filtered(&listed, &sections);
                self.stage_copies(&files, &values_of(&sections, "DESTINATION"));
            }
            ("COPY_FILE" | "CREATE_LINK", [from, to, ..]) => self.stage_copies(from, to),
            ("WRITE" | "APPEND", [path, texts @ ..]) => self.stage(path, Origin::Text(texts.concat())),
            ("GENERATE" | "CONFIGURE", _) => {
                let sections = sections(arguments, &["OUTPUT", "INPUT", "CONTENT", "CONDITION", "TARGET"]);
                self.stage_copies(&values_of(&sections, "INPUT"), &values_of(&sections, "OUTPUT"));
                self.stage(
                    &values_of(&sections, "OUTPUT"),
                    Origin::Text(self.configured(&values_of(&sections, "CONTENT"))),
                );
            }
            _ => {}
        }
    }

    /// The headers that a command is known to write, from none of the project's.
    pub(super) fn stage_generated(&mut self, arguments: &[String]) {
        let base = self.get("CMAKE_CURRENT_BINARY_DIR");
        let headers = arguments.iter().flat_map(|word| value::possible_items(word)).filter(|each| is_header(each));
        let made = headers.map(|path| absolute_from(&base, &path)).filter(|path| path.starts_with(BUILD_ROOT));
        self.staging.made.extend(made.map(|path| (path, Origin::Text(String::new()))));
    }

    fn stage_template(&mut self, from: &str, to: &str) {
        self.stage_copies(from, to);
        let is_wanted = value::possible_items(to).any(|each| is_header(&each) || paths::extension(&each).is_empty());
        if !is_wanted {
            return;
        }
        let may_include = |line: &&str| line.contains("include") || line.trim_start().starts_with(['@', '$']);
        let templates = value::possible_items(from).filter_map(|each| self.site.pattern(&each));
        for path in Vec::from_iter(templates.filter(|path| !is_header(path))) {
            let Some(text) = self.builder.tree.read(&path) else { continue };
            let lines = Vec::from_iter(text.lines().filter(may_include));
            self.stage(to, Origin::Text(self.configured(&lines.join("\n"))));
        }
    }

    fn stage_copies(&mut self, list: &str, to: &str) {
        let leaves_build = to.starts_with(EXTERNAL) && !is_for_other_files(to);
        if self.staging.is_installing || leaves_build {
            return self.install_paths(list, to);
        }
        for path in value::possible_items(list) {
            self.stage(to, Origin::Path(self.site.absolute(&path)));
        }
    }

    fn stage(&mut self, to: &str, origin: Origin) {
        if matches!(&origin, Origin::Text(text) if !text.contains("include")) {
            return;
        }
        let base = self.get("CMAKE_CURRENT_BINARY_DIR");
        for path in value::possible_items(to) {
            self.builder.tree.spend(1);
            self.staging.made.push((absolute_from(&base, &path), origin.clone()));
        }
    }

    /// What a command makes may hold every header that it is given.
    fn custom_command(&mut self, arguments: &[String]) {
        let sections = sections(arguments, CUSTOM_KEYWORDS);
        for (_, words) in sections.iter().filter(|section| section.0 == "COMMAND") {
            let is_copy =
                |word: &String| word.starts_with("copy") || matches!(&**word, "create_symlink" | "cp" | "ln" | "rsync");
            if let Some([from @ .., to]) = words.iter().position(is_copy).map(|at| &words[at + 1..]) {
                let from = from.iter().filter(|word| !word.starts_with('-'));
                self.stage_copies(&without_generators(&value::list(from)), &without_generators(to));
            }
        }
        let inputs = value::list(["COMMAND", "DEPENDS", "MAIN_DEPENDENCY"].map(|each| values_of(&sections, each)));
        let headers = value::list(value::possible_items(&inputs).filter(|each| is_header(each)));
        if self.staging.is_installing {
            self.install_paths(&headers, "");
            packaging::run_when_installing(self.builder, &self.site, &inputs);
        }
        let outputs = value::list(["OUTPUT", "BYPRODUCTS", "OUTPUT_FILE"].map(|each| values_of(&sections, each)));
        if let Some(output) = value::possible_items(&outputs).find(|each| is_header(each)) {
            for input in value::items(&headers).map(|each| each.rsplit('=').next().unwrap_or(each)) {
                self.stage(&output, Origin::Input(self.site.absolute(input)));
            }
        }
        let lists_files =
            value::items(&inputs).any(|word| matches!(word, "find" | "ls" | "ls-files") || word.contains(SOURCE_ROOT));
        for variable in value::items(&values_of(&sections, "OUTPUT_VARIABLE")) {
            self.set(variable, if lists_files { value::UNKNOWN_TEXT } else { value::EXTERNAL_TEXT });
        }
        for variable in ["RESULT_VARIABLE", "ERROR_VARIABLE"].map(|each| values_of(&sections, each)) {
            value::items(&variable).for_each(|name| self.set(name, value::EXTERNAL_TEXT));
        }
    }

    /// Offers the originals of what is installed.
    pub(super) fn finish_installing(&mut self) {
        let Staging { made, mut installed, public_folders, has_export_header, .. } = std::mem::take(&mut self.staging);
        let (tree, mut seen) = (self.builder.tree, FxHashSet::default());
        let origins_of = |path: &str| {
            tree.spend(made.len() / 32);
            Vec::from_iter(made.iter().filter(|(made, _)| may_overlap(made, path)).map(|(_, origin)| origin))
        };
        while let Some((path, site, destination)) = installed.pop().filter(|_| !tree.is_exhausted()) {
            let is_source = paths::below(SOURCE_ROOT, &path).is_some_and(|path| tree.has_file(path));
            if is_source || !seen.insert(path.clone()) {
                continue;
            }
            let origins = origins_of(&path);
            for origin in &origins {
                match origin {
                    Origin::Text(text) => self.builder.offer_included_by(&site, text),
                    Origin::Path(original) | Origin::Input(original) => {
                        self.builder.install(&site, original, &destination);
                        installed.push((original.clone(), site.clone(), destination.clone()));
                    }
                }
            }
            if origins.is_empty() && path.starts_with(BUILD_ROOT) {
                let why = "it installs files whose origin could not be worked out";
                let may_hold_headers = paths::extension(&path).is_empty() && destination.to_lowercase().contains("inc");
                let is_export_header = has_export_header && paths::file_name(&path).to_lowercase().contains("export");
                if may_hold_headers || is_header(&path) && !is_export_header {
                    self.builder.doubt(&site, &site.project, why);
                }
            }
        }
        for (target, folder) in public_folders {
            for origin in origins_of(&folder) {
                if let Origin::Path(original) = origin
                    && (is_header(original) || paths::extension(original).is_empty())
                {
                    self.builder.add_public_folders(target, &self.site, original);
                }
            }
        }
    }
}

/// Whether one may be the other or hold it. A path of which no folder is known overlaps nothing.
fn may_overlap(one: &str, other: &str) -> bool {
    let [one, other] = [one, other].map(known_start);
    !one.is_empty() && !other.is_empty() && (paths::is_within(one, other) || paths::is_within(other, one))
}

fn known_start(path: &str) -> &str {
    path.find(is_wildcard).map_or(path, |at| paths::parent(&path[..at]))
}

/// Most code for the time of installing only runs a tool, and is not worth parsing.
fn may_copy(code: &str) -> bool {
    let code = code.to_lowercase();
    ["file(", "file (", "copy", "cp ", "execute_process", "install("].iter().any(|sign| code.contains(sign))
}
