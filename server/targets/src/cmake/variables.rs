//! The commands that set variables.

use rustc_hash::FxHashMap;

use super::expansion::{sections, values_of};
use super::{CMake, GLOBAL};
use crate::value::{self, EXTERNAL_TEXT, UNKNOWN_TEXT};

impl CMake<'_, '_> {
    /// Like `target_command` and its other siblings, it gives false for a command of another kind.
    pub(super) fn variable_command(&mut self, name: &str, arguments: &[String]) -> bool {
        match (name, arguments) {
            ("set", [variable, values @ ..]) => self.assign(variable, values),
            ("unset", [variable, scope]) if scope == "PARENT_SCOPE" => self.set_in_parent(variable, ""),
            ("unset", [variable]) => self.unset(variable),
            ("option" | "cmake_dependent_option", [variable, ..]) => self.set(variable, &value::choice(["ON", "OFF"])),
            ("project", [project, rest @ ..]) => self.project(project, rest),
            ("list", [operation, variable, rest @ ..]) => self.list(operation, variable, rest),
            ("string", [operation, rest @ ..]) => self.string(operation, rest),
            ("math", [_, variable, expression, ..]) => {
                self.set(variable, &sum(expression).map_or(EXTERNAL_TEXT.to_owned(), |number| number.to_string()));
            }
            ("separate_arguments", [variable, rest @ ..]) => {
                let text = rest
                    .last()
                    .filter(|_| rest.len() > 1)
                    .map_or_else(|| self.get(variable).to_string(), String::clone);
                self.set(variable, &value::map_whole(&text, |each| value::list(each.split_whitespace())));
            }
            ("cmake_parse_arguments", [mode, skipped, prefix, options, single, multiple]) if mode == "PARSE_ARGV" => {
                let all = self.get("ARGV");
                let words = Vec::from_iter(value::items(&all).skip(skipped.parse().unwrap_or(0)));
                self.parse_arguments(prefix, [options, single, multiple], &words);
            }
            ("cmake_parse_arguments", [prefix, options, single, multiple, words @ ..]) => {
                let words = Vec::from_iter(words.iter().flat_map(|word| value::items(word)));
                self.parse_arguments(prefix, [options, single, multiple], &words);
            }
            ("set" | "unset" | "list" | "string" | "math" | "cmake_parse_arguments", _) => {}
            _ => return false,
        }
        true
    }

    fn assign(&mut self, variable: &str, values: &[String]) {
        match (values.iter().position(|word| word == "CACHE"), values) {
            (Some(at), _) => {
                let text = value::list(&values[..at]);
                let is_forced = values[at..].iter().any(|word| word == "FORCE" || word == "INTERNAL");
                if is_forced {
                    self.set_in(GLOBAL, variable, &text);
                } else if self.variables.get_in(GLOBAL, variable).is_none() {
                    self.set_in(GLOBAL, variable, &value::either(&text, EXTERNAL_TEXT));
                }
                // By its policies, a normal variable of that name either stays or goes.
                let [cached, visible] =
                    [GLOBAL, self.variables.innermost()].map(|scope| self.variables.get_in(scope, variable));
                if let (Some(cached), Some(visible)) = (cached, visible)
                    && cached != visible
                {
                    self.set(variable, &value::either(visible, cached));
                }
            }
            (None, [values @ .., last]) if last == "PARENT_SCOPE" => self.set_in_parent(variable, &value::list(values)),
            (None, []) => self.unset(variable),
            (None, _) => self.set(variable, &value::list(values)),
        }
    }

    fn unset(&mut self, variable: &str) {
        let cached = self.variables.get_in(GLOBAL, variable).cloned().unwrap_or_default();
        self.set(variable, &cached);
    }

    pub(super) fn set_in_parent(&mut self, variable: &str, text: &str) {
        if let Some(own) = self.variables.get(variable).cloned() {
            self.set(variable, &own);
        }
        self.set_in(self.variables.innermost().saturating_sub(1), variable, text);
    }

    fn project(&mut self, name: &str, rest: &[String]) {
        self.site.project = self.site.folder.clone();
        self.builder.add_build(&self.site, name);
        let is_top = self.site.folder == self.site.root;
        self.set("PROJECT_NAME", name);
        self.set("PROJECT_IS_TOP_LEVEL", if is_top { "ON" } else { "OFF" });
        if is_top {
            self.set("CMAKE_PROJECT_NAME", name);
        }
        for folder in ["SOURCE_DIR", "BINARY_DIR"] {
            let path = self.get(&format!("CMAKE_CURRENT_{folder}"));
            self.set(&format!("PROJECT_{folder}"), &path);
            self.set_in(GLOBAL, &format!("{name}_{folder}"), &path);
        }
        let version = values_of(&sections(rest, &["VERSION", "DESCRIPTION", "HOMEPAGE_URL", "LANGUAGES"]), "VERSION");
        if !version.is_empty() {
            self.set("PROJECT_VERSION", &version);
        }
    }

    /// After a keyword that may be missing, a word may belong to the keyword before it too.
    fn parse_arguments(&mut self, prefix: &str, [options, single, multiple]: [&String; 3], words: &[&str]) {
        const UNPARSED: &str = "UNPARSED_ARGUMENTS";
        let [options, single, multiple] =
            [options, single, multiple].map(|list| Vec::from_iter(value::possible_items(list)));
        let keywords = Vec::from_iter(options.iter().chain(&single).chain(&multiple).map(String::as_str));
        let mut results: FxHashMap<&str, String> = keywords.iter().map(|each| (*each, String::new())).collect();
        results.extend(options.iter().map(|option| (option.as_str(), "FALSE".to_owned())));
        results.insert(UNPARSED, String::new());
        self.builder.tree.spend(keywords.len() * (1 + words.len() / 16));

        let is_in = |list: &[String], keyword: &str| list.iter().any(|each| each == keyword);
        let mut receivers = vec![UNPARSED];
        for word in words {
            let mut next_receivers = Vec::new();
            let alternatives = value::alternatives(word);
            let is_certain = alternatives.len() == 1;
            let mut plain = Vec::new();
            for alternative in &alternatives {
                match keywords.iter().find(|keyword| *keyword == alternative) {
                    Some(&keyword) if is_in(&options, keyword) => {
                        results
                            .insert(keyword, if is_certain { "TRUE".into() } else { value::choice(["TRUE", "FALSE"]) });
                        next_receivers.push(UNPARSED);
                    }
                    Some(&keyword) => next_receivers.push(keyword),
                    None => plain.push(alternative.as_str()),
                }
            }
            if !plain.is_empty() {
                let is_sure = receivers.len() == 1 && plain.len() == alternatives.len();
                let item = if is_sure { word.to_string() } else { value::choice(plain.iter().chain(&[""])) };
                for &receiver in &receivers {
                    value::append(results.entry(receiver).or_default(), &item);
                    let is_full = is_in(&single, receiver);
                    next_receivers.push(if is_full { UNPARSED } else { receiver });
                    next_receivers.extend((is_full && plain.contains(&"")).then_some(receiver));
                }
            }
            next_receivers.sort_unstable();
            next_receivers.dedup();
            receivers = next_receivers;
        }
        let is_open = words.contains(&UNKNOWN_TEXT);
        for (keyword, text) in results {
            let text = if is_open && is_in(&options, keyword) { value::choice([&*text, "TRUE"]) } else { text };
            self.set(&format!("{prefix}_{keyword}"), &text);
        }
    }
}

/// Scripts count with `+` and `-`. Anything more names no file.
fn sum(expression: &str) -> Option<i64> {
    let terms = expression.replace(' ', "").replace('-', "+-");
    let mut numbers = terms.split('+').filter(|term| !term.is_empty()).map(|term| term.parse::<i64>().ok());
    numbers.try_fold(0_i64, |total, number| total.checked_add(number?))
}
