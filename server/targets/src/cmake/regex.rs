//! CMake's regular expressions, over text that may have alternatives.

use std::rc::Rc;

use regex_lite::{Captures, Regex, RegexBuilder};
use rustc_hash::FxHashMap;

use super::CMake;
use crate::value::{self, UNKNOWN, UNKNOWN_TEXT};

#[derive(Default)]
pub struct Regexes(FxHashMap<String, Option<Rc<Regex>>>);

impl CMake<'_, '_> {
    /// `None` for one that is not known exactly. Charges for a search in a text.
    pub(super) fn regex(&mut self, pattern: &str, searched: &str) -> Option<Rc<Regex>> {
        let tree = self.builder.tree;
        if !value::is_exact(pattern) || !tree.spend(searched.len() * pattern.len() / 256) {
            return None;
        }
        let compile = || {
            tree.spend(10 + pattern.len());
            RegexBuilder::new(&translate(pattern))
                .dot_matches_new_line(true)
                .size_limit(1 << 18)
                .build()
                .ok()
                .map(Rc::new)
        };
        self.shared.regexes.0.entry(pattern.to_owned()).or_insert_with(compile).clone()
    }

    /// Sets `CMAKE_MATCH_1` and the like.
    pub(super) fn matches(&mut self, text: &str, pattern: &str) -> Option<bool> {
        let regex = self.regex(pattern, text);
        let group_count = regex.as_ref().map_or(10, |regex| regex.captures_len());
        for group in 0..group_count {
            let captured = value::map_whole(text, |each| match &regex {
                Some(regex) if !value::has_unknown_part(each) => {
                    regex.captures(each).and_then(|found| found.get(group)).map_or("", |part| part.as_str()).to_owned()
                }
                _ => value::blur(each).to_owned(),
            });
            self.set(&format!("CMAKE_MATCH_{group}"), &captured);
        }
        let regex = regex?;
        value::decide(text, |each| Some(regex.is_match(each)))
    }

    pub(super) fn replace_matches(&mut self, text: &str, pattern: &str, replacement: &str) -> String {
        let Some(regex) = self.regex(pattern, text) else { return value::blur(&format!("{text}{pattern}")).to_owned() };
        if text.len().saturating_mul(replacement.len() + 1) > 64 * value::MAX_BYTES {
            return UNKNOWN.into();
        }
        value::map_whole(text, |each| {
            if each.contains(UNKNOWN) {
                return UNKNOWN_TEXT.to_owned();
            }
            regex.replace_all(each, |found: &Captures| substitute(replacement, found)).into_owned()
        })
    }
}

fn substitute(replacement: &str, found: &Captures) -> String {
    let (mut result, mut characters) = (String::new(), replacement.chars());
    while let Some(next) = characters.next().filter(|_| result.len() <= value::MAX_BYTES) {
        let escaped = if next == '\\' { characters.next() } else { None };
        match escaped.map(|each| (each, each.to_digit(10))) {
            Some((_, Some(group))) => result += found.get(group as usize).map_or("", |part| part.as_str()),
            Some(('n', _)) => result.push('\n'),
            Some((other, _)) => result.push(other),
            None => result.push(next),
        }
    }
    result
}

/// In CMake a brace is itself, a backslash makes any character itself, and in a class it is itself.
fn translate(pattern: &str) -> String {
    let literal = |character: char| regex_lite::escape(character.encode_utf8(&mut [0; 4]));
    let (mut result, mut characters) = (String::new(), pattern.chars().peekable());
    while let Some(next) = characters.next() {
        match next {
            '\\' => result += &literal(characters.next().unwrap_or('\\')),
            '{' | '}' => result += &literal(next),
            '[' => {
                result.push('[');
                result.extend(characters.next_if_eq(&'^'));
                result.extend(characters.next_if_eq(&']').map(literal));
                for member in characters.by_ref().take_while(|member| *member != ']') {
                    if member == '-' { result.push('-') } else { result += &literal(member) }
                }
                result.push(']');
            }
            _ => result.push(next),
        }
    }
    result
}
