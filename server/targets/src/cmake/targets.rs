//! The commands that declare targets and say what they are built from.

use super::CMake;
use super::expansion::{has, is_keyword, sections, values_of, without_generators};
use crate::builder::is_unit;
use crate::site::{BUILD_ROOT, source_path};
use crate::value::{self, EXTERNAL_TEXT};
use crate::{Audience, Kind};

/// What a folder's commands say of all the targets in it and below it. No script can spell these names.
const FOLDER_OPTIONS: &str = "<options>";
const FOLDER_LINKS: &str = "<links>";

const VISIBILITIES: [&str; 3] = ["PUBLIC", "PRIVATE", "INTERFACE"];

impl CMake<'_, '_> {
    pub(super) fn target_command(&mut self, name: &str, arguments: &[String]) -> bool {
        match (name, arguments) {
            ("add_executable" | "add_library", [alias, keyword, actual]) if keyword == "ALIAS" => {
                self.alias(alias, actual)
            }
            ("add_executable" | "add_library", _) if has(arguments, "IMPORTED") => {}
            ("add_executable", [target, rest @ ..]) => _ = self.declare(target, Kind::Program, rest),
            ("add_library", [target, rest @ ..]) => _ = self.declare(target, library_kind(rest), rest),
            ("target_sources", [target, rest @ ..]) => self.target_sources(target, rest),
            ("target_link_libraries", [target, rest @ ..]) => {
                let links = without_generators(&value::list(rest));
                for target in self.builder.named(&self.site, target) {
                    self.builder.add_links(
                        target,
                        &value::list(value::items(&links).filter(|each| !VISIBILITIES.contains(each))),
                    );
                    self.builder.add_options(target, &links);
                }
            }
            ("target_include_directories", [target, rest @ ..]) => {
                let sections = sections(rest, &VISIBILITIES);
                self.add_public_folders(
                    target,
                    &value::list(["PUBLIC", "INTERFACE"].map(|each| values_of(&sections, each))),
                );
            }
            ("target_compile_options" | "target_link_options" | "target_compile_features", [target, rest @ ..]) => {
                let options = value::list(rest).replace("cxx_std_", "-std=c++");
                for target in self.builder.named(&self.site, target) {
                    self.builder.add_options(target, &options);
                }
            }
            ("add_compile_options" | "add_definitions" | "add_link_options", _) => {
                let is_telling =
                    |word: &&String| ["std", "visibility", "dynamic"].iter().any(|sign| word.contains(sign));
                self.append_for_folder(FOLDER_OPTIONS, &value::list(arguments.iter().filter(is_telling)));
            }
            ("link_libraries", _) => self.append_for_folder(FOLDER_LINKS, &value::list(arguments)),
            ("add_test", _) => {
                let command = arguments.iter().skip_while(|word| *word != "COMMAND").nth(1).or(arguments.get(1));
                let programs = value::map(&without_generators(command.map_or("", |each| each)), |each| {
                    crate::paths::file_name(each).to_owned()
                });
                for target in self.builder.named(&self.site, &programs) {
                    self.builder.targets[target].is_run_by_test = true;
                }
            }
            _ => return false,
        }
        true
    }

    pub(super) fn declare(&mut self, name: &str, kind: Kind, sources: &[String]) -> usize {
        let target = self.builder.add_target(&self.site, name, kind);
        self.add_sources(target, name, sources);
        self.builder.add_links(target, &self.get_or_empty(FOLDER_LINKS));
        self.builder.add_options(target, &self.get_or_empty(FOLDER_OPTIONS));
        for property in ["CXX_STANDARD", "CXX_VISIBILITY_PRESET", "ENABLE_EXPORTS"] {
            self.apply_property(target, property, &self.get_or_empty(&format!("CMAKE_{property}")));
        }
        self.store_property(name, "SOURCE_DIR", &source_path(&self.site.folder));
        self.store_property(name, "BINARY_DIR", &self.get("CMAKE_CURRENT_BINARY_DIR"));
        target
    }

    /// A name with `::` is for those who embed the project or find its package.
    fn alias(&mut self, alias: &str, actual: &str) {
        for target in self.builder.named(&self.site, actual) {
            self.builder.add_name(&self.site, alias, target);
            if alias.contains("::") {
                self.builder.targets[target].alias = Some(value::shown(alias));
            }
        }
    }

    pub(super) fn add_sources(&mut self, target: usize, name: &str, sources: &[String]) {
        let written = value::list(sources.iter().filter(|word| !is_keyword(word)));
        let files = without_generators(&written);
        if written.contains("TARGET_OBJECTS") {
            self.builder.add_links(target, &value::list(value::items(&files).filter(|each| !is_unit(each))));
        }
        self.builder.add_sources(target, &self.site, &files);
        // CMake used to try the usual extensions, and still does under its old policy.
        let bare = value::items(&files).filter(|each| value::is_exact(each) && !each.contains('.'));
        self.builder.add_sources(
            target,
            &self.site,
            &value::list(bare.flat_map(|each| ["cpp", "cc", "cxx"].map(|end| format!("{each}.{end}")))),
        );
        self.note_sources(name, &files);
    }

    fn target_sources(&mut self, name: &str, arguments: &[String]) {
        for (visibility, words) in sections(arguments, &VISIBILITIES) {
            let parts = sections(words, &["FILE_SET", "TYPE", "BASE_DIRS", "FILES"]);
            let of_sets = values_of(&parts, "FILES");
            if visibility != "PRIVATE" {
                self.builder.offer(&self.site, &without_generators(&of_sets));
            }
            for target in self.builder.named(&self.site, name) {
                self.add_sources(target, name, &[values_of(&parts, ""), of_sets.clone()]);
            }
        }
    }

    pub(super) fn add_public_folders(&mut self, name: &str, list: &str) {
        let folders = without_generators(list);
        if list.contains("INSTALL_INTERFACE") {
            self.set_audience(name, Audience::PossiblyPublic);
        }
        for target in self.builder.named(&self.site, name) {
            for folder in value::possible_items(&folders) {
                if folder.starts_with(BUILD_ROOT) {
                    self.staging.public_folders.push((target, folder));
                } else {
                    self.builder.add_public_folders(target, &self.site, &folder);
                }
            }
        }
        self.append_property(
            name,
            "INTERFACE_INCLUDE_DIRECTORIES",
            &value::map(&folders, |each| self.site.absolute(each)),
        );
    }

    fn append_for_folder(&mut self, name: &str, more: &str) {
        if !more.is_empty() {
            self.set_in(self.folder_scope, name, &value::list([&self.get_or_empty(name), more]));
        }
    }

    /// A folder's flags are those at its end.
    pub(super) fn apply_folder_flags(&mut self, first_target: usize) {
        let flags = value::list(["CMAKE_CXX_FLAGS", "CMAKE_EXE_LINKER_FLAGS"].map(|name| self.get_or_empty(name)));
        for target in first_target..self.builder.targets.len() {
            if self.builder.targets[target].folder == self.site.folder {
                self.builder.add_options(target, &flags);
            }
        }
    }
}

pub fn library_kind(arguments: &[String]) -> Kind {
    let kind_of = |word: &str| match word {
        "STATIC" | "OBJECT" => Some(Kind::StaticLibrary),
        "SHARED" => Some(Kind::SharedLibrary),
        "MODULE" => Some(Kind::Module),
        "INTERFACE" => Some(Kind::HeaderLibrary),
        _ => None,
    };
    let stated = arguments.iter().take(3).flat_map(|word| value::alternatives(word));
    let is_open = arguments.first().is_some_and(|word| value::may_be(word, "") || value::may_be(word, EXTERNAL_TEXT));
    let mut kinds = Vec::from_iter(stated.filter_map(|word| kind_of(&word)));
    kinds.dedup();
    match kinds[..] {
        _ if kinds.contains(&Kind::Module) => Kind::Module,
        [kind] if !is_open => kind,
        _ => Kind::Library,
    }
}
