//! Includes, and the commands that modules define: the project's own, CMake's, and those of other packages.
//!
//! The tables say what a command from outside does *not* do. Any other may offer all that it is given.

use rustc_hash::FxHashMap;

use super::CMake;
use super::expansion::{has, is_keyword, sections, values_of};
use super::targets::library_kind;
use crate::builder::{is_header, is_unit};
use crate::scopes::{Evaluator, Flow};
use crate::site::BUILD_ROOT;
use crate::value::{self, EXTERNAL_TEXT, UNKNOWN, UNKNOWN_TEXT};
use crate::{Audience, Kind, paths};

/// The starts of the names of commands that declare no target and install no header.
#[rustfmt::skip]
const INERT: &[&str] = &[
    "add_compile_definitions", "add_dependencies", "add_feature_info", "build_command", "build_name", "cmake_", "cpack_",
    "check_", "configure_package_config_file", "create_test_sourcelist", "ctest_", "define_property", "enable_",
    "externalproject_", "feature_summary", "fetchcontent_", "cpmaddpackage", "cpmfindpackage", "conan_", "find_",
    "get_cmake_property", "get_source_file_property", "get_test_property", "include_directories", "include_regular",
    "link_directories", "load_cache", "make_directory", "pkg_", "remove", "select_library_configurations",
    "set_directory_properties", "set_package_", "set_source_files_properties", "set_tests_properties", "site_name",
    "source_group", "target_compile_definitions", "target_link_directories", "target_precompile_headers", "test_big_endian",
    "try_", "variable_watch", "write_", "bison_target", "flex_target", "add_flex_bison_dependency", "gettext_", "protobuf_",
    "doxygen_", "fixup_bundle", "processorcount", "gnuinstalldirs_", "export_library_dependencies", "cotire",
    "qt_", "ki18n_", "kconfig_", "kdoctools_", "kauth_", "kde_", "kf5_", "kf6_", "kcoreaddons_desktop", "kcmutils_generate",
    "ecm_add_app_icon", "ecm_install_icons", "ecm_install_po", "ecm_install_configured", "ecm_qt_", "ecm_setup_",
    "ecm_create_qm", "ecm_find_", "ecm_set_", "ecm_enable_", "ecm_mark_", "ecm_query_", "ecm_add_qch", "ecm_install_qch",
    "ecm_add_wayland", "ecm_add_qtwayland", "ecm_target_qml", "ecm_finalize_qml", "ecm_generate_dbus", "ecm_process_po",
    "ecm_generate_qmltypes", "ecm_check_", "ecm_generate_pri", "ecm_generate_pkgconfig", "ecm_configure_package",
    "ecm_install_logging", "ecm_feature_summary", "ecm_add_android", "plasma_install_package",
    "kpackage_install_", "kservice_desktop", "llvm_map_components", "add_jar", "install_jar", "fltk_wrap_ui",
];

/// Words in the name of a command that may offer more than it is given.
const OFFERING_WORDS: &[&str] =
    &["install", "export", "package", "header", "headers", "library", "lib", "module", "sdk"];

impl CMake<'_, '_> {
    pub(super) fn include(&mut self, arguments: &[String]) {
        let Some(written) = arguments.first() else { return };
        let mut files = Vec::new();
        for name in value::possible_items(written) {
            let is_module = !name.contains('/') && !name.ends_with(".cmake");
            let found = if is_module { self.module_files(&name) } else { self.files_at(&name) };
            files.extend(found.into_iter().filter(|path| !files.contains(path)).collect::<Vec<_>>());
        }
        if value::is_exact(written) {
            files.iter().for_each(|path| self.run_file(path));
        } else {
            files.retain(|path| !self.files.contains(path));
            for path in files {
                self.perhaps(|this| {
                    this.run_file(&path);
                    Flow::NEXT
                });
            }
        }
    }

    fn module_files(&self, name: &str) -> Vec<String> {
        let folders = self.get_or_empty("CMAKE_MODULE_PATH");
        let in_folder =
            |folder: String| Some(self.files_at(&format!("{folder}/{name}.cmake"))).filter(|found| !found.is_empty());
        let found = value::possible_items(&folders).find_map(in_folder);
        found.unwrap_or_else(|| self.files_at(name))
    }

    /// A script in the build folder is made from a template of its name.
    fn files_at(&self, written: &str) -> Vec<String> {
        let is_made = written.starts_with(BUILD_ROOT);
        let written = if is_made { format!("{UNKNOWN}/{}.in", paths::file_name(written)) } else { written.to_owned() };
        let Some(pattern) = self.site.pattern(&written) else { return Vec::new() };
        let tree = self.builder.tree;
        let is_script = |path: &&str| {
            !pattern.ends_with(UNKNOWN) && !pattern.ends_with(value::EXTERNAL) || path.ends_with(".cmake")
        };
        tree.matching(&pattern)
            .into_iter()
            .filter(is_script)
            .filter(|path| !tree.disk.is_output(path))
            .map(str::to_owned)
            .collect()
    }

    pub(super) fn module_command(&mut self, name: &str, arguments: &[String]) -> Flow {
        let versionless =
            ["qt4_", "qt5_", "qt6_"].iter().find_map(|start| name.strip_prefix(start)).map(|rest| format!("qt_{rest}"));
        let known_name = versionless.as_deref().unwrap_or(name);
        if self.package_command(known_name, arguments) {
            return Flow::NEXT;
        }
        if INERT.iter().any(|start| known_name.starts_with(start)) && !known_name.starts_with("qt_internal") {
            self.forget_results(name, arguments);
            self.stage_generated(arguments);
        } else if self.load_definer(name) {
            return self.call(name, arguments);
        } else {
            self.unknown_command(name, arguments);
        }
        Flow::NEXT
    }

    /// Those of widely used packages that declare or install something.
    fn package_command(&mut self, name: &str, arguments: &[String]) -> bool {
        let Some((first, rest)) = arguments.split_first() else { return false };
        match name {
            "qt_add_executable"
            | "cuda_add_executable"
            | "kde4_add_executable"
            | "juce_add_gui_app"
            | "juce_add_console_app" => _ = self.declare(first, Kind::Program, rest),
            "qt_add_library" | "cuda_add_library" | "kde4_add_library" => {
                _ = self.declare(first, library_kind(rest), rest)
            }
            "qt_add_plugin"
            | "kcoreaddons_add_plugin"
            | "kde4_add_plugin"
            | "kcmutils_add_qml_kcm"
            | "pybind11_add_module"
            | "nanobind_add_module"
            | "python_add_library"
            | "python3_add_library" => {
                self.declare(first, Kind::Module, rest);
            }
            "qt_add_qml_module" | "ecm_add_qml_module" => match self.builder.named(&self.site, first)[..] {
                [] => _ = self.declare(first, Kind::Library, rest),
                ref declared => declared.iter().for_each(|target| self.add_sources(*target, first, rest)),
            },
            "ecm_add_test" | "ecm_add_tests" | "kde4_add_unit_test" => {
                let target = self.declare(&format!("{first} (test)"), Kind::Program, arguments);
                self.builder.add_links(target, &values_of(&sections(arguments, &["LINK_LIBRARIES"]), "LINK_LIBRARIES"));
                self.builder.targets[target].is_test = true;
            }
            "gtest_discover_tests"
            | "gtest_add_tests"
            | "catch_discover_tests"
            | "doctest_discover_tests"
            | "ecm_mark_as_test" => {
                for target in self.builder.named(&self.site, &value::list(arguments)) {
                    self.builder.targets[target].is_test = true;
                }
            }
            "generate_export_header" | "ecm_generate_export_header" => {
                self.staging.has_export_header = true;
                for target in self.builder.named(&self.site, first) {
                    self.builder.targets[target].hides_symbols = true;
                }
            }
            "ecm_optional_add_subdirectory" | "macro_optional_add_subdirectory" => self.add_subdirectory(arguments),
            "ecm_generate_headers" => {
                let keywords = [
                    "HEADER_NAMES",
                    "REQUIRED_HEADERS",
                    "PREFIX",
                    "RELATIVE",
                    "ORIGINAL",
                    "OUTPUT_DIR",
                    "COMMON_HEADER",
                    "HEADER_EXTENSION",
                ];
                let sections = sections(rest, &keywords);
                let folder = values_of(&sections, "RELATIVE");
                let classes = values_of(&sections, "HEADER_NAMES");
                let stems =
                    value::possible_items(&classes).map(|each| each.split(',').next().unwrap_or(&each).to_owned());
                let headers = stems
                    .flat_map(|stem| [stem.to_lowercase(), stem])
                    .map(|stem| paths::join(&folder, &format!("{stem}.h*")));
                self.builder.offer(&self.site, &value::list(headers));
                self.set(first, EXTERNAL_TEXT);
            }
            _ => return false,
        }
        true
    }

    /// A variable that such a command is given may get another value.
    fn forget_results(&mut self, name: &str, arguments: &[String]) {
        if let ("find_package", [package, ..]) = (name, arguments) {
            for spelling in [package, &package.to_uppercase()] {
                self.set(&format!("{spelling}_FOUND"), EXTERNAL_TEXT);
            }
            return;
        }
        if has(arguments, "PROPERTIES") {
            return;
        }
        for word in arguments {
            if let Some(old) = self.variables.get(word).filter(|old| !old.contains(value::EXTERNAL)).cloned() {
                self.set(word, &value::either(&old, &value::list([&old, EXTERNAL_TEXT])));
            }
        }
    }

    /// Runs the project's script that defines a command, as `find_package` or an include that was missed would have.
    fn load_definer(&mut self, name: &str) -> bool {
        let tree = self.builder.tree;
        let definers = self.shared.definers.get_or_insert_with(|| {
            let mut definers = FxHashMap::default();
            for path in tree.build_files(|path| path.ends_with(".cmake") && !tree.disk.is_output(path)) {
                let text = tree.read(path).unwrap_or_default().to_lowercase();
                definers.extend(text.lines().filter_map(defined_name).map(|name| (name.to_owned(), path.to_owned())));
            }
            definers
        });
        let Some(path) = definers.get(name).filter(|path| !self.files.contains(path)).cloned() else { return false };
        self.run_file(&path);
        self.definitions.contains_key(name)
    }

    fn unknown_command(&mut self, name: &str, arguments: &[String]) {
        let why = format!("the command `{}` is not known", value::shown(name));
        let words = Vec::from_iter(arguments.iter().flat_map(|word| value::possible_items(word)));
        let is_path = |word: &&String| is_header(word) || word.contains(UNKNOWN) || paths::extension(word).is_empty();
        let is_target = |word: &&String| !self.builder.named(&self.site, word).is_empty();
        let named = value::list(
            words.iter().filter(is_path).filter(|word| !is_target(word) && !word.contains(value::EXTERNAL)),
        );
        let has_targets = words.iter().any(|word| is_target(&word));
        self.builder.offer_perhaps(&self.site, &named, &why);

        let may_offer = name.split('_').any(|word| OFFERING_WORDS.contains(&word)) || value::has_unknown_part(name);
        let has_units = words.iter().any(|word| is_unit(word));
        if may_offer {
            self.set_audience(&value::list(&words), Audience::PossiblyPublic);
            self.builder.doubt(&self.site, &self.site.folder, &why);
        }
        if let [first, ..] = arguments
            && has_units
        {
            let declared = self.builder.named(&self.site, first);
            if declared.is_empty() {
                let target = self.declare(first, Kind::Library, arguments);
                self.builder.targets[target].audience = Audience::PossiblyPublic;
                self.builder.add_links(target, &value::list(words.iter().filter(|_| has_targets)));
            }
            declared.into_iter().for_each(|target| self.add_sources(target, first, arguments));
        }
        // Any word may name a variable that it fills.
        let is_name = |word: &&String| word.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        for word in words.iter().filter(is_name).filter(|word| !is_keyword(word) || word.contains('_')) {
            let old = self.get_or_empty(word);
            if !old.contains(UNKNOWN) {
                self.set(word, &value::either(&old, &value::list([&old, UNKNOWN_TEXT])));
            }
        }
    }
}

fn defined_name(line: &str) -> Option<&str> {
    let rest = ["function", "macro"].iter().find_map(|start| line.trim_start().strip_prefix(start))?;
    rest.trim_start().strip_prefix('(')?.trim_start().split([' ', '\t', ')']).next()
}
