//! Properties of targets and of the whole build. They are kept as global variables, under names of their own.

use super::condition::constant;
use super::expansion::{has, sections, values_of, without_generators};
use super::{CMake, GLOBAL};
use crate::value::{self, EXTERNAL_TEXT, UNKNOWN_TEXT};

/// Those that CMake fills itself, with paths.
const COMPUTED: &[&str] = &["INCLUDE_DIRECTORIES", "HEADER_SET", "HEADER_DIRS", "INTERFACE_SOURCES", "SUBDIRECTORIES"];

impl CMake<'_, '_> {
    pub(super) fn property_command(&mut self, name: &str, arguments: &[String]) -> bool {
        match (name, arguments) {
            ("set_target_properties", _) => {
                let sections = sections(arguments, &["PROPERTIES"]);
                let pairs = sections.get(1).map_or(&[][..], |section| section.1);
                // An unquoted list shifts the pairs, so each value runs up to the next name.
                for group in pairs.chunk_by(|_, next| !is_property_name(next)) {
                    for target in sections[0].1 {
                        self.set_target_property(target, &group[0], &value::list(&group[1..]), false);
                    }
                }
            }
            ("set_property", [scope, rest @ ..]) => self.set_property(scope, rest),
            ("set_source_files_properties", _) if has(arguments, "MACOSX_PACKAGE_LOCATION") => {
                if arguments.iter().any(|word| word.starts_with("Headers")) {
                    self.builder.offer(&self.site, &values_of(&sections(arguments, &["PROPERTIES"]), ""));
                }
            }
            ("get_target_property", [output, target, property]) => self.set(output, &self.property(target, property)),
            ("get_property", [output, scope, rest @ ..]) => {
                let sections = sections(rest, &["PROPERTY"]);
                let text = match sections.get(1).map(|section| section.1) {
                    Some([property]) => self.property(&self.owner(scope, &values_of(&sections, "")), property),
                    _ => EXTERNAL_TEXT.to_owned(),
                };
                self.set(output, &text);
            }
            ("get_directory_property", [output, rest @ ..]) => {
                self.set(output, if rest.len() > 1 { UNKNOWN_TEXT } else { EXTERNAL_TEXT });
            }
            _ => return false,
        }
        true
    }

    fn owner(&self, scope: &str, named: &str) -> String {
        match scope {
            "TARGET" => named.to_owned(),
            "DIRECTORY" => self.site.absolute(named),
            _ => format!("{scope} {named}"),
        }
    }

    fn set_property(&mut self, scope: &str, arguments: &[String]) {
        let Some(at) = arguments.iter().position(|word| word == "PROPERTY") else { return };
        let (before, [_, property, values @ ..]) = arguments.split_at(at) else { return };
        let (appends, text) = (before.iter().any(|word| word.starts_with("APPEND")), value::list(values));
        let mut named = Vec::from_iter(before.iter().map(String::as_str).filter(|word| !word.starts_with("APPEND")));
        if named.is_empty() {
            named.push("");
        }
        for each in named {
            match scope {
                "TARGET" => self.set_target_property(each, property, &text, appends),
                "CACHE" | "TEST" => {}
                _ if appends => self.append_property(&self.owner(scope, each), property, &text),
                _ => self.store_property(&self.owner(scope, each), property, &text),
            }
        }
    }

    fn set_target_property(&mut self, name: &str, property: &str, text: &str, appends: bool) {
        if property == "INTERFACE_INCLUDE_DIRECTORIES" {
            return self.add_public_folders(name, text);
        }
        for target in self.builder.named(&self.site, name) {
            self.apply_property(target, property, text);
        }
        if appends { self.append_property(name, property, text) } else { self.store_property(name, property, text) }
    }

    pub(super) fn apply_property(&mut self, target: usize, property: &str, text: &str) {
        let declared = &mut self.builder.targets[target];
        match property {
            "CXX_STANDARD" if !text.is_empty() => {
                if !self.variables.is_conditional() {
                    declared.standards.clear();
                }
                declared.standards.extend(value::possible_items(text));
            }
            "CXX_VISIBILITY_PRESET" => declared.hides_symbols |= text.contains("hidden"),
            "ENABLE_EXPORTS" => declared.exports_symbols |= constant(text) == Some(true),
            "OUTPUT_NAME" if declared.kind == crate::Kind::Program => declared.name = value::shown(text),
            "PUBLIC_HEADER" | "PRIVATE_HEADER" => {
                let mut site = self.site.clone();
                site.folder = declared.folder.clone();
                self.builder.offer(&site, &without_generators(text));
                self.builder.offer(&self.site, &without_generators(text));
            }
            "SOURCES" => self.builder.add_sources(target, &self.site, &without_generators(text)),
            "LINK_LIBRARIES" | "INTERFACE_LINK_LIBRARIES" => self.builder.add_links(target, &without_generators(text)),
            "COMPILE_FLAGS" | "COMPILE_OPTIONS" | "LINK_FLAGS" | "LINK_OPTIONS" => {
                self.builder.add_options(target, text)
            }
            _ => {}
        }
    }

    /// A target's sources are only ever added to, so they are kept apart from what conditions merge.
    pub(super) fn note_sources(&mut self, name: &str, files: &str) {
        for each in value::possible_items(name) {
            value::append(self.staging.sources.entry(each).or_default(), files);
        }
    }

    pub(super) fn store_property(&mut self, owner: &str, property: &str, text: &str) {
        self.set_in(GLOBAL, &key(owner, property), text);
    }

    pub(super) fn append_property(&mut self, owner: &str, property: &str, more: &str) {
        self.store_property(owner, property, &value::list([&self.get_or_empty(&key(owner, property)), more]));
    }

    fn property(&self, owner: &str, property: &str) -> String {
        value::map_whole(owner, |owner| {
            let listed = self.staging.sources.get(owner).filter(|_| property == "SOURCES");
            let stored = self.variables.get(&key(owner, property)).map(|text| &**text);
            match listed.map(String::as_str).or(stored) {
                Some(text) => text,
                None if owner.contains(UNKNOWN_TEXT) || COMPUTED.contains(&property) => UNKNOWN_TEXT,
                None => EXTERNAL_TEXT,
            }
            .to_owned()
        })
    }
}

fn key(owner: &str, property: &str) -> String {
    format!("<property>{owner} {property}")
}

fn is_property_name(word: &str) -> bool {
    let is_capital = |byte: u8| byte.is_ascii_uppercase() || byte == b'_';
    word.len() > 2 && word.bytes().all(is_capital) && constant(word).is_none()
}
