//! From arguments as they are written to their values.

use super::CMake;
use super::syntax::{Argument, Quoting};
use crate::scopes::Evaluator;
use crate::value::{self, EXTERNAL, UNKNOWN};

impl CMake<'_, '_> {
    pub(super) fn expand_all(&mut self, arguments: &[Argument]) -> Vec<String> {
        let mut values = Vec::with_capacity(arguments.len());
        for argument in arguments {
            let text = self.expand(argument);
            if argument.quoting == Quoting::None && (text.is_empty() || text.contains(';')) {
                values.extend(value::items(&text).map(str::to_owned));
            } else {
                values.push(text);
            }
        }
        self.spend(values.len() / 4);
        values
    }

    pub(super) fn expand(&self, argument: &Argument) -> String {
        if argument.quoting == Quoting::Brackets { argument.text.to_string() } else { self.expand_text(&argument.text) }
    }

    pub(super) fn expand_text(&self, mut text: &str) -> String {
        let mut result = String::with_capacity(text.len());
        // Where each reference that is open starts in the result, and whether it is to the environment.
        let mut open: Vec<(usize, bool)> = Vec::new();
        while let Some(at) = text.find(['$', '\\', '}']) {
            result.push_str(&text[..at]);
            text = &text[at..];
            if let Some(start) = ["${", "$CACHE{", "$ENV{"].into_iter().find(|start| text.starts_with(start)) {
                open.push((result.len(), start == "$ENV{"));
                text = &text[start.len()..];
            } else if let Some(escaped) = text.strip_prefix('\\').and_then(|rest| rest.chars().next()) {
                result.extend(match escaped {
                    'n' => Some('\n'),
                    't' => Some('\t'),
                    'r' => Some('\r'),
                    '\n' => None,
                    other => Some(other),
                });
                text = &text[1 + escaped.len_utf8()..];
            } else {
                match open.pop_if(|_| text.starts_with('}')) {
                    Some((start, is_of_environment)) => {
                        let name = result.split_off(start);
                        if is_of_environment { result.push(EXTERNAL) } else { self.push_value(&name, &mut result) }
                    }
                    None => result.push_str(&text[..1]),
                }
                text = &text[1..];
            }
            if result.len() > value::MAX_BYTES {
                self.builder.tree.spend(result.len() / 256);
                return UNKNOWN.into();
            }
        }
        self.builder.tree.spend(result.len() / 256);
        result + text
    }

    fn push_value(&self, name: &str, result: &mut String) {
        let of_macro = self.macro_arguments.as_ref().and_then(|arguments| arguments.get(name));
        if let Some(text) = of_macro.map(String::as_str).or_else(|| self.variables.get(name).map(|text| &**text)) {
            result.push_str(text);
        } else {
            result.push_str(&self.value_of_any(name));
        }
    }

    /// Of a name that may have alternatives.
    pub(super) fn value_of_any(&self, name: &str) -> String {
        let of_one = |name: String| match self.variables.get(&name) {
            Some(text) => text.to_string(),
            None if name.contains(UNKNOWN) => UNKNOWN.into(),
            None => self.unset_value(&name).to_owned(),
        };
        value::any_of(value::alternatives(name).into_iter().map(of_one))
    }
}

/// Keywords are in capitals, by a convention that CMake's own commands all keep.
pub fn is_keyword(word: &str) -> bool {
    word.len() > 1 && word.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_')
}

pub fn has(arguments: &[String], keyword: &str) -> bool {
    arguments.iter().any(|argument| value::may_be(argument, keyword))
}

/// Each of the `keywords` that occurs, with the arguments up to the next. The first has the keyword `""`.
pub fn sections<'a>(arguments: &'a [String], keywords: &[&'static str]) -> Vec<(&'static str, &'a [String])> {
    let (mut sections, mut keyword, mut start) = (Vec::new(), "", 0);
    for (index, argument) in arguments.iter().enumerate() {
        if let Some(next) = keywords.iter().find(|each| value::may_be(argument, each)) {
            sections.push((keyword, &arguments[start..index]));
            (keyword, start) = (*next, index + 1);
        }
    }
    sections.push((keyword, &arguments[start..]));
    sections
}

/// The values of all the sections of one keyword, as a list.
pub fn values_of(sections: &[(&str, &[String])], keyword: &str) -> String {
    value::list(sections.iter().filter(|section| section.0 == keyword).flat_map(|section| section.1))
}

/// Replaces each generator expression with all that it may yield while the project is built.
pub fn without_generators(list: &str) -> String {
    if !list.contains("$<") {
        return list.to_owned();
    }
    let (mut result, mut open) = (String::new(), Vec::new());
    let mut characters = list.chars().peekable();
    while let Some(next) = characters.next() {
        if next == '$' && characters.next_if_eq(&'<').is_some() {
            open.push(result.len());
        } else if let Some(start) = open.pop_if(|_| next == '>') {
            let expression = result.split_off(start);
            result += &generated(&expression);
        } else {
            result.push(next);
        }
    }
    result
}

fn generated(expression: &str) -> String {
    let (head, rest) = expression.split_once(':').unwrap_or((expression, ""));
    match head {
        "INSTALL_INTERFACE" | "0" => String::new(),
        "BUILD_INTERFACE"
        | "BUILD_LOCAL_INTERFACE"
        | "LINK_ONLY"
        | "TARGET_OBJECTS"
        | "TARGET_FILE"
        | "TARGET_NAME"
        | "TARGET_NAME_IF_EXISTS"
        | "1" => rest.to_owned(),
        "IF" | "LINK_LIBRARY" | "LINK_GROUP" => value::list(rest.split(',').skip(1)),
        "TARGET_PROPERTY" if ["SOURCES", "HEADER"].iter().any(|sign| rest.contains(sign)) => UNKNOWN.into(),
        "JOIN" | "LIST" | "FILTER" | "REMOVE_DUPLICATES" | "PATH" => value::blur(rest).to_owned(),
        _ if !value::is_exact(head) => rest.to_owned(),
        _ => EXTERNAL.into(),
    }
}
