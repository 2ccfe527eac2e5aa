//! The commands that look at files and paths.

use super::CMake;
use super::expansion::{has, sections, values_of};
use crate::builder::is_unit;
use crate::paths;
use crate::site::{BUILD_ROOT, SOURCE_ROOT, absolute_from, source_path};
use crate::value::{self, EXTERNAL, EXTERNAL_TEXT, UNKNOWN, UNKNOWN_TEXT};

impl CMake<'_, '_> {
    pub(super) fn file_command(&mut self, name: &str, arguments: &[String]) -> bool {
        match (name, arguments) {
            ("file", [operation, rest @ ..]) => self.file(operation, rest),
            ("aux_source_directory", [folder, variable]) => {
                let found = self.glob(&format!("{folder}/*"), false);
                let units = value::list(value::items(&found).filter(|path| is_unit(path)));
                let old = self.get_or_empty(variable);
                self.set(variable, &value::list([&*old, &*units]));
            }
            ("get_filename_component", [variable, path, part, rest @ ..]) => {
                let base = rest.get(1).filter(|_| rest[0] == "BASE_DIR").cloned();
                self.set(variable, &self.part_of(path, part, base));
            }
            ("cmake_path", [operation, variable, rest @ ..]) => self.cmake_path(operation, variable, rest),
            ("find_file" | "find_path", [variable, rest @ ..]) => {
                let is_inside = rest.iter().any(|word| word.contains(SOURCE_ROOT));
                self.set(variable, if is_inside { UNKNOWN_TEXT } else { EXTERNAL_TEXT });
            }
            ("find_library" | "find_program", [variable, ..]) => self.set(variable, EXTERNAL_TEXT),
            _ => return false,
        }
        true
    }

    fn file(&mut self, operation: &str, arguments: &[String]) {
        let (output, result) = match (operation, arguments) {
            ("GLOB" | "GLOB_RECURSE", [output, rest @ ..]) => {
                (output, self.glob_all(rest, operation == "GLOB_RECURSE"))
            }
            ("READ", [path, output, ..]) => (output, self.content(path)),
            ("STRINGS", [path, output, rest @ ..]) => {
                let content = self.content(path);
                let pattern = rest.iter().skip_while(|word| *word != "REGEX").nth(1);
                let regex = pattern.and_then(|pattern| self.regex(pattern, &content));
                let is_kept = |line: &&str| {
                    value::has_unknown_part(line) || regex.as_ref().is_none_or(|regex| regex.is_match(line))
                };
                (output, value::list(content.lines().filter(is_kept)))
            }
            ("RELATIVE_PATH", [output, base, path]) => (output, relative(base, path)),
            ("TO_CMAKE_PATH" | "TO_NATIVE_PATH", [path, output]) => (output, path.clone()),
            ("REAL_PATH", [path, output, rest @ ..]) => (output, self.part_of(path, "ABSOLUTE", rest.get(1).cloned())),
            _ => return self.stage_by_file(operation, arguments),
        };
        self.set(output, &result);
    }

    fn glob_all(&self, arguments: &[String], is_recursive: bool) -> String {
        let (mut base, mut found, mut words) = (None, String::new(), arguments.iter());
        while let Some(word) = words.next() {
            match &**word {
                "RELATIVE" => base = words.next(),
                "LIST_DIRECTORIES" => _ = words.next(),
                "CONFIGURE_DEPENDS" | "FOLLOW_SYMLINKS" => {}
                _ => value::append(&mut found, &value::map(word, |each| self.glob(each, is_recursive))),
            }
        }
        match base {
            Some(base) => relative(&value::map(base, |each| self.site.absolute(each)), &found),
            None => found,
        }
    }

    /// A glob of files that are not there yet, or not known, stands for them.
    fn glob(&self, written: &str, is_recursive: bool) -> String {
        if written.starts_with(EXTERNAL) || written.starts_with('/') && !written.starts_with(SOURCE_ROOT) {
            return if written.starts_with(BUILD_ROOT) { written.replace('*', UNKNOWN_TEXT) } else { EXTERNAL.into() };
        }
        let Some(pattern) = self.site.pattern(written) else { return EXTERNAL.into() };
        let (folder, name) = (paths::parent(&pattern), paths::file_name(&pattern).replace("**", "*"));
        if pattern.contains(UNKNOWN) {
            return source_path(&pattern);
        }
        let tree = self.builder.tree;
        let mut found = if is_recursive {
            tree.matching(&paths::join(folder, &format!("**/{name}")))
        } else {
            tree.entries_matching(&pattern)
        };
        found.retain(|path| !tree.disk.is_output(path));
        found.sort_unstable();
        value::list(found.into_iter().map(source_path))
    }

    fn content(&self, path: &str) -> String {
        // What is taken from a source, such as the names of its tests, names no header.
        if is_unit(path) {
            return EXTERNAL.into();
        }
        value::map_whole(path, |each| match self.site.pattern(each).and_then(|path| self.builder.tree.read(&path)) {
            Some(text) if text.len() <= value::MAX_BYTES => text.replace("\r\n", "\n"),
            _ if each.starts_with(EXTERNAL) => EXTERNAL.into(),
            _ => UNKNOWN.into(),
        })
    }

    fn part_of(&self, path: &str, part: &str, base: Option<String>) -> String {
        let base = base.unwrap_or_else(|| source_path(&self.site.folder));
        value::map(path, |each| {
            let name = paths::file_name(each.trim_end_matches('/'));
            let first_dot = name.char_indices().skip(1).find(|(_, next)| *next == '.').map_or(name.len(), |(at, _)| at);
            let last_dot = name.rfind('.').unwrap_or(name.len());
            match part {
                "ABSOLUTE" | "REALPATH" => return absolute_from(&base, each),
                _ if name == UNKNOWN_TEXT || name == EXTERNAL_TEXT => name,
                "DIRECTORY" | "PATH" | "PARENT_PATH" => paths::parent(each.trim_end_matches('/')),
                "NAME" | "FILENAME" => name,
                "NAME_WE" | "STEM" => &name[..first_dot],
                "NAME_WLE" => &name[..last_dot],
                "EXT" | "EXTENSION" => &name[first_dot..],
                "LAST_EXT" => &name[last_dot..],
                _ => value::blur(each),
            }
            .to_owned()
        })
    }

    fn cmake_path(&mut self, operation: &str, variable: &str, arguments: &[String]) {
        let path = self.value_of_any(variable);
        let sections = sections(arguments, &["OUTPUT_VARIABLE", "BASE_DIRECTORY", "NORMALIZE", "LAST_ONLY"]);
        let stated = |keyword| Some(values_of(&sections, keyword)).filter(|text| !text.is_empty());
        let result = match (operation, arguments) {
            ("GET", [part, .., output]) => {
                let is_last = has(arguments, "LAST_ONLY");
                let part = match &**part {
                    "STEM" if is_last => "NAME_WLE",
                    "EXTENSION" if is_last => "LAST_EXT",
                    other => other,
                };
                return self.set(output, &self.part_of(&path, part, None));
            }
            ("CONVERT", [_, output, ..]) => return self.set(output, variable),
            (test, [.., output]) if test.starts_with("IS_") || test.starts_with("HAS_") || test == "COMPARE" => {
                return self.set(output, EXTERNAL_TEXT);
            }
            ("NATIVE_PATH", [.., output]) => return self.set(output, &path),
            ("SET", [.., text]) => text.clone(),
            ("APPEND", _) => {
                sections[0].1.iter().fold(self.get_or_empty(variable).to_string(), |all, next| paths::join(&all, next))
            }
            ("NORMAL_PATH", _) => value::map(&path, |each| paths::join("", each)),
            ("ABSOLUTE_PATH", _) => self.part_of(&path, "ABSOLUTE", stated("BASE_DIRECTORY")),
            ("RELATIVE_PATH", _) => {
                relative(&stated("BASE_DIRECTORY").unwrap_or_else(|| source_path(&self.site.folder)), &path)
            }
            ("REMOVE_FILENAME", _) => self.part_of(&path, "DIRECTORY", None),
            ("REMOVE_EXTENSION" | "REPLACE_EXTENSION", _) => {
                let written = values_of(&sections, "") + &values_of(&sections, "LAST_ONLY");
                let extension =
                    if written.is_empty() { written } else { format!(".{}", written.trim_start_matches('.')) };
                value::map(&path, |each| format!("{}{extension}", paths::without_extension(each)))
            }
            _ => value::blur(&path).to_owned(),
        };
        self.set(stated("OUTPUT_VARIABLE").as_deref().unwrap_or(variable), &result);
    }
}

fn relative(base: &str, list: &str) -> String {
    let from = |base: &str, path: &str| {
        if !base.starts_with('/') || !path.starts_with('/') {
            return if path.starts_with('/') { UNKNOWN_TEXT } else { path }.to_owned();
        }
        let [base, path] = [base, path].map(|each| paths::join("", each));
        let [base, path] = [&base, &path].map(|each| Vec::from_iter(each.split('/')));
        let shared = base.iter().zip(&path).take_while(|(one, other)| one == other).count();
        Vec::from_iter(std::iter::repeat_n("..", base.len() - shared).chain(path[shared..].iter().copied())).join("/")
    };
    let bases = Vec::from_iter(value::possible_items(base).filter(|each| !each.starts_with(EXTERNAL)));
    if bases.is_empty() {
        return EXTERNAL.into();
    }
    value::map(list, |path| value::any_of(bases.iter().map(|base| from(base, path))))
}
