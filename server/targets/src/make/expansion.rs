//! Make's references to variables, and its functions.

use super::makefile::{Makefile, find_outside};
use crate::paths;
use crate::site::source_path;
use crate::value::{self, EXTERNAL, UNKNOWN};

const MAX_DEPTH: usize = 40;

/// The variables of `foreach` and `call`, and those that are being expanded, which are empty within themselves.
type Bound = Vec<(String, String)>;

impl Makefile<'_> {
    pub fn words(&self, text: &str) -> Vec<String> {
        self.expand(text).split_whitespace().map(str::to_owned).collect()
    }

    pub fn expand(&self, text: &str) -> String {
        self.expand_with(text, &mut Bound::new(), 0)
    }

    /// With the automatic variables of a rule.
    pub fn expand_recipe(&self, text: &str, target: &str, prerequisites: &str) -> String {
        let first = prerequisites.split_whitespace().next().unwrap_or_default();
        let automatic = [("@", target), ("<", first), ("^", prerequisites), ("+", prerequisites), ("?", prerequisites)];
        self.expand_with(text, &mut Vec::from_iter(automatic.map(|(name, text)| (name.to_owned(), text.to_owned()))), 0)
    }

    fn expand_with(&self, mut text: &str, bound: &mut Bound, depth: usize) -> String {
        let mut result = String::new();
        while let Some((before, after)) = text.split_once('$') {
            result += before;
            let Some(first) = after.chars().next() else { return result };
            let rest = &after[first.len_utf8()..];
            let (reference, length) = match first {
                '(' | '{' => find_outside(rest, &[')', '}']).map_or((rest, rest.len()), |end| (&rest[..end], end + 1)),
                _ => (&after[..first.len_utf8()], 0),
            };
            if depth > MAX_DEPTH || result.len() > value::MAX_BYTES || !self.tree.spend(1 + reference.len() / 256) {
                return UNKNOWN.into();
            }
            result += &if first == '$' { "$".to_owned() } else { self.reference(reference, bound, depth + 1) };
            text = &rest[length..];
        }
        self.tree.spend((result.len() + text.len()) / 128);
        result + text
    }

    fn reference(&self, text: &str, bound: &mut Bound, depth: usize) -> String {
        if let Some(at) = find_outside(text, &[' ', '\t', ':']).filter(|at| !text[*at..].starts_with(':')) {
            return self.function(&text[..at], text[at..].trim_start(), bound, depth);
        }
        let text = self.expand_with(text, bound, depth);
        let Some((name, (from, to))) =
            text.split_once(':').and_then(|(name, rest)| Some((name, rest.split_once('=')?)))
        else {
            return self.variable(&text, bound, depth);
        };
        let percent = if from.contains('%') { "" } else { "%" };
        substitute(&format!("{percent}{from}"), &format!("{percent}{to}"), &self.variable(name, bound, depth))
    }

    fn variable(&self, name: &str, bound: &mut Bound, depth: usize) -> String {
        let of_one = |name: String| {
            if let Some((_, text)) = bound.iter().rev().find(|(each, _)| *each == name) {
                return text.clone();
            }
            let Some(variable) = self.variables.get(&name) else {
                // The name of a standard folder tells where files go.
                let is_folder = name.ends_with("dir") && !name.contains("src");
                return if name.contains(UNKNOWN) {
                    UNKNOWN.into()
                } else {
                    format!("{EXTERNAL}{}", if is_folder { &name } else { "" })
                };
            };
            bound.push((name, String::new()));
            let text = self.expand_with(&variable.text, bound, depth);
            bound.pop();
            text
        };
        Vec::from_iter(value::alternatives(name).into_iter().map(of_one)).join(" ")
    }

    fn function(&self, name: &str, mut text: &str, bound: &mut Bound, depth: usize) -> String {
        let mut written = Vec::new();
        while let Some(at) = find_outside(text, &[',']).filter(|_| !matches!(name, "shell" | "eval")) {
            written.push(&text[..at]);
            text = &text[at + 1..];
        }
        written.push(text);
        if let ("foreach", [variable, list, body]) = (name, &written[..]) {
            let mut result = String::new();
            for word in self.expand_with(list, bound, depth).split_whitespace().take_while(|_| self.tree.spend(1)) {
                bound.push((variable.trim().to_owned(), word.to_owned()));
                result.extend([&*self.expand_with(body, bound, depth), " "]);
                bound.pop();
            }
            return result;
        }
        let arguments = Vec::from_iter(written.iter().map(|each| self.expand_with(each, bound, depth)));
        match (name, &arguments[..]) {
            ("call", [function, given @ ..]) => {
                let outer = bound.len();
                bound.extend((1..).zip(given).map(|(index, text): (usize, _)| (index.to_string(), text.clone())));
                let result = self.variable(function.trim(), bound, depth);
                bound.truncate(outer);
                result
            }
            ("eval", [text]) => {
                self.evaluated.borrow_mut().push(text.clone());
                String::new()
            }
            ("shell", [command]) => self.shell(command),
            ("wildcard", [patterns]) => each_word(patterns, |pattern| self.wildcard(pattern)),
            ("abspath" | "realpath", [list]) => each_word(list, |path| self.site.absolute(path)),
            _ if may_grow_too_large(&arguments) => UNKNOWN.into(),
            _ => text_function(name, &arguments),
        }
    }

    /// Gives the paths as the pattern spells them.
    fn wildcard(&self, written: &str) -> String {
        let Some(pattern) = self.site.pattern(written) else { return String::new() };
        let spelled = |path: &str| match paths::below(&self.site.folder, path).filter(|_| !written.starts_with('/')) {
            Some(below) => below.to_owned(),
            None => source_path(path),
        };
        Vec::from_iter(self.tree.entries_matching(&pattern).into_iter().map(spelled)).join(" ")
    }

    /// Only a command that lists files can name the project's.
    fn shell(&self, command: &str) -> String {
        let words =
            Vec::from_iter(command.split_whitespace().map(|word| word.trim_matches(['"', '\'']).replace('\\', "")));
        match words.first().map_or("", String::as_str) {
            "find" if !command.contains('|') => {
                let names =
                    Vec::from_iter(words.windows(2).filter(|pair| pair[0].ends_with("name")).map(|pair| &*pair[1]));
                let is_narrow =
                    !names.is_empty() && !words.iter().any(|word| matches!(&**word, "!" | "-not" | "-prune"));
                let names = if is_narrow { names } else { vec!["*"] };
                let folders = words[1..].iter().take_while(|word| !word.starts_with(['-', '(', '!']));
                let globs = folders.flat_map(|folder| names.iter().map(move |name| format!("{folder}/**/{name}")));
                Vec::from_iter(globs.map(|glob| self.wildcard(&glob))).join(" ")
            }
            "cat" if words.len() == 2 => match self.site.pattern(&words[1]).and_then(|path| self.tree.read(&path)) {
                Some(text) => text.replace(['\n', '\r'], " "),
                None => UNKNOWN.into(),
            },
            "pwd" => source_path(&self.site.folder),
            "find" | "ls" | "cd" | "cat" => UNKNOWN.into(),
            _ if command.contains("ls-files") || command.contains("*.") => UNKNOWN.into(),
            _ => EXTERNAL.into(),
        }
    }
}

/// A function such as `addprefix` or `subst` can give the product of its arguments' lengths.
fn may_grow_too_large(arguments: &[String]) -> bool {
    arguments.iter().fold(1_usize, |size, each| size.saturating_mul(1 + each.len() / 16)) > value::MAX_BYTES * 16
}

fn text_function(name: &str, arguments: &[String]) -> String {
    let is_among =
        |patterns: &str, word: &str| patterns.split_whitespace().any(|pattern| stem(pattern, word).is_some());
    match (name, arguments) {
        ("subst", [from, to, text]) if !from.is_empty() => text.replace(from, to),
        ("patsubst", [from, to, list]) => substitute(from.trim(), to.trim(), list),
        ("addprefix", [prefix, list]) => each_word(list, |word| format!("{}{word}", prefix.trim())),
        ("addsuffix", [suffix, list]) => each_word(list, |word| format!("{word}{}", suffix.trim())),
        ("filter", [patterns, list]) => {
            each_word(list, |word| if is_among(patterns, word) || word.contains(UNKNOWN) { word } else { "" }.into())
        }
        ("filter-out", [patterns, list]) => each_word(list, |word| {
            if is_among(patterns, word) && !value::has_unknown_part(word) { "" } else { word }.into()
        }),
        ("notdir", [list]) => each_word(list, |word| paths::file_name(word).into()),
        ("dir", [list]) => {
            each_word(list, |word| if word.contains('/') { format!("{}/", paths::parent(word)) } else { "./".into() })
        }
        ("basename", [list]) => each_word(list, |word| paths::without_extension(word).into()),
        ("if", [_, branches @ ..]) | ("or" | "and", branches) => branches.join(" ").trim().to_owned(),
        ("strip" | "sort" | "firstword" | "lastword" | "word" | "wordlist", [.., list]) => list.trim().to_owned(),
        ("info" | "warning" | "error", _) => String::new(),
        ("findstring" | "words" | "origin" | "flavor" | "suffix", _) => EXTERNAL.into(),
        _ => UNKNOWN.into(),
    }
}

fn each_word(list: &str, mut change: impl FnMut(&str) -> String) -> String {
    let words = list.split_whitespace().flat_map(value::alternatives).filter(|word| !word.is_empty());
    Vec::from_iter(words.map(|word| change(&word)).filter(|word| !word.is_empty())).join(" ")
}

fn substitute(from: &str, to: &str, list: &str) -> String {
    each_word(list, |word| stem(from, word).map_or(word.to_owned(), |stem| to.replacen('%', stem, 1)))
}

/// What `%` stands for.
fn stem<'a>(pattern: &str, word: &'a str) -> Option<&'a str> {
    match pattern.split_once('%') {
        Some((start, end)) => word.strip_prefix(start)?.strip_suffix(end),
        None => (pattern == word).then_some(""),
    }
}
