//! The conditions of `if` and `while`. `None` is one that depends on the configuration, or on what is not known.

use std::cmp::Ordering;

use super::CMake;
use super::expansion::is_keyword;
use super::syntax::{Argument, Quoting};
use crate::site::SOURCE_ROOT;
use crate::value::{self, EXTERNAL_TEXT};

const MAX_WORDS: usize = 200;

struct Word {
    text: String,
    is_quoted: bool,
    /// It is written as one `${name}`.
    is_value: bool,
}

impl Word {
    fn is(&self, keyword: &str) -> bool {
        !self.is_quoted && self.text == keyword
    }
}

impl CMake<'_, '_> {
    pub(super) fn holds(&mut self, arguments: &[Argument]) -> Option<bool> {
        let mut words = Vec::new();
        for argument in arguments {
            let (text, is_quoted) = (self.expand(argument), argument.quoting != Quoting::None);
            let is_value = argument.text.starts_with("${") && argument.text.ends_with('}');
            if is_quoted || !text.is_empty() {
                words.push(Word { text, is_quoted, is_value });
            }
        }
        if words.is_empty() {
            return Some(false);
        }
        let mut rest = Some(&words[..]).filter(|words| words.len() <= MAX_WORDS)?;
        let result = self.connected(&mut rest);
        result.filter(|_| rest.is_empty())
    }

    /// `AND` and `OR` bind alike.
    fn connected(&mut self, rest: &mut &[Word]) -> Option<bool> {
        let mut result = self.negated(rest);
        while let [connective, after @ ..] = *rest
            && (connective.is("AND") || connective.is("OR"))
        {
            *rest = after;
            let next = self.negated(rest);
            result = if connective.is("AND") { value::and(result, next) } else { value::or(result, next) };
        }
        result
    }

    fn negated(&mut self, rest: &mut &[Word]) -> Option<bool> {
        match *rest {
            [not, after @ ..] if not.is("NOT") => {
                *rest = after;
                self.negated(rest).map(|holds| !holds)
            }
            [open, after @ ..] if open.is("(") => {
                *rest = after;
                let result = self.connected(rest);
                rest.split_off_first().filter(|close| close.is(")")).and(result)
            }
            [test, operand, after @ ..] if is_unary(test) => {
                *rest = after;
                self.unary(&test.text, &operand.text)
            }
            [left, test, right, after @ ..] if is_binary(test) => {
                *rest = after;
                self.binary(left, &test.text, right)
            }
            [word, after @ ..] => {
                *rest = after;
                self.truth(word)
            }
            [] => None,
        }
    }

    fn truth(&self, word: &Word) -> Option<bool> {
        value::decide(&word.text, |text| {
            if let Some(constant) = constant(text) {
                return Some(constant);
            }
            // Old policies look up a quoted name too.
            let held = self.variables.get(text).filter(|_| !word.is_quoted)?;
            if held.contains(';') && value::items(held).any(value::is_exact) {
                return Some(true);
            }
            value::decide(held, |text| Some(constant(text) != Some(false))).filter(|_| !held.contains(';'))
        })
    }

    fn unary(&self, test: &str, operand: &str) -> Option<bool> {
        let tree = self.builder.tree;
        value::decide(operand, |text| {
            let inside = || self.site.pattern(text).filter(|_| text.starts_with(SOURCE_ROOT));
            match test {
                "DEFINED" => {
                    self.variables.get(text).filter(|held| value::is_exact(held) && !held.is_empty()).map(|_| true)
                }
                "IS_ABSOLUTE" => Some(text.starts_with('/')),
                // What is missing may be a submodule, or be generated.
                "EXISTS" => inside().filter(|path| tree.has_file(path) || tree.has_folder(path)).map(|_| true),
                "IS_DIRECTORY" => inside().and_then(|path| {
                    if tree.has_file(&path) { Some(false) } else { tree.has_folder(&path).then_some(true) }
                }),
                _ => None,
            }
        })
    }

    fn binary(&mut self, left: &Word, test: &str, right: &Word) -> Option<bool> {
        let left = self.operand(left, true);
        if test == "MATCHES" {
            return self.matches(&left, &right.text);
        }
        if test == "IN_LIST" {
            let list = self.value_of_any(&right.text);
            let is_in = |text: &str| {
                let is_equal = |item| value::decide(item, |each| Some(each == text));
                value::items(&list).map(is_equal).fold(Some(false), value::or)
            };
            return value::decide(&left, is_in);
        }
        let right = self.operand(right, false);
        value::decide(&left, |left| value::decide(&right, |right| compare(left, test, right)))
    }

    /// A word that names no variable here is either itself, or a variable that is set elsewhere.
    fn operand(&self, word: &Word, is_left: bool) -> String {
        if word.is_quoted {
            return word.text.clone();
        }
        value::map_whole(&word.text, |text| match self.variables.get(text) {
            Some(held) => held.to_string(),
            None if text.parse::<f64>().is_ok() || text.contains(['/', '.']) => text.to_owned(),
            None if is_left && !word.is_value || is_keyword(text) && text.contains('_') => EXTERNAL_TEXT.to_owned(),
            None => text.to_owned(),
        })
    }
}

fn is_unary(word: &Word) -> bool {
    !word.is_quoted
        && (matches!(&*word.text, "DEFINED" | "EXISTS" | "COMMAND" | "POLICY" | "TARGET" | "TEST")
            || ["IS_DIRECTORY", "IS_ABSOLUTE", "IS_SYMLINK", "IS_READABLE"].contains(&&*word.text))
}

fn is_binary(word: &Word) -> bool {
    let relation = word.text.trim_start_matches("VERSION_").trim_start_matches("STR");
    !word.is_quoted
        && (matches!(relation, "EQUAL" | "LESS" | "GREATER" | "LESS_EQUAL" | "GREATER_EQUAL")
            || matches!(&*word.text, "MATCHES" | "IN_LIST" | "IS_NEWER_THAN" | "PATH_EQUAL"))
}

pub fn constant(text: &str) -> Option<bool> {
    let is_among = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(text));
    if is_among(&["", "OFF", "NO", "FALSE", "N", "IGNORE", "NOTFOUND"]) || text.ends_with("-NOTFOUND") {
        Some(false)
    } else if is_among(&["ON", "YES", "TRUE", "Y"]) {
        Some(true)
    } else {
        text.parse::<i64>().ok().map(|number| number != 0)
    }
}

fn compare(left: &str, test: &str, right: &str) -> Option<bool> {
    let (order, relation) = match test.strip_prefix("STR") {
        Some(relation) => (left.cmp(right), relation),
        None => (left.parse::<i64>().ok()?.cmp(&right.parse().ok()?), test),
    };
    match relation {
        "EQUAL" => Some(order == Ordering::Equal),
        "LESS" => Some(order.is_lt()),
        "GREATER" => Some(order.is_gt()),
        "LESS_EQUAL" => Some(order.is_le()),
        "GREATER_EQUAL" => Some(order.is_ge()),
        _ => None,
    }
}
