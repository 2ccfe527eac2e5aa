//! The command `list`.

use rustc_hash::FxHashSet;

use super::CMake;
use super::expansion::{sections, values_of};
use crate::value::{self, EXTERNAL_TEXT};

impl CMake<'_, '_> {
    pub(super) fn list(&mut self, operation: &str, variable: &str, arguments: &[String]) {
        let is_growing = matches!(operation, "APPEND" | "PREPEND" | "INSERT");
        let list = match self.variables.get(variable) {
            Some(list) => list.to_string(),
            None if is_growing && value::is_exact(variable) => String::new(),
            None => self.value_of_any(variable),
        };
        if operation == "APPEND" {
            return self.set(variable, &value::list(std::iter::once(&list).chain(arguments)));
        }
        self.builder.tree.spend(list.len() / 64);
        let mut items = Vec::from_iter(value::items(&list));
        let is_exact = value::is_exact(&list);
        let (output, result) = match (operation, arguments) {
            ("PREPEND", _) => (variable, value::list(arguments.iter().chain([&list]))),
            ("INSERT", [index, more @ ..]) => {
                let at = position(index, items.len()).unwrap_or(items.len());
                items.splice(at..at, more.iter().map(String::as_str));
                (variable, value::list(items))
            }
            ("LENGTH", [output]) => (&**output, if is_exact { items.len().to_string() } else { EXTERNAL_TEXT.into() }),
            ("FIND", [wanted, output]) if is_exact && value::is_exact(wanted) => {
                (&**output, items.iter().position(|item| item == wanted).map_or("-1".into(), |at| at.to_string()))
            }
            ("FIND", [_, output]) => (&**output, EXTERNAL_TEXT.into()),
            ("GET", [indexes @ .., output]) => {
                (&**output, value::list(indexes.iter().map(|index| item_at(&items, index))))
            }
            ("JOIN", [glue, output]) => (&**output, items.join(glue)),
            ("SUBLIST", [start, length, output]) => match position(start, items.len()).filter(|_| is_exact) {
                Some(start) => {
                    (&**output, value::list(items.iter().skip(start).take(length.parse().unwrap_or(usize::MAX))))
                }
                None => (&**output, all_optional(&items)),
            },
            ("REMOVE_ITEM", _) => {
                let removed = FxHashSet::from_iter(arguments.iter().flat_map(|each| value::items(each)));
                let kept = |each: &str| {
                    if removed.contains(each) && value::is_exact(each) { "".into() } else { each.to_owned() }
                };
                (variable, value::map(&list, kept))
            }
            ("REMOVE_AT", _) => {
                let is_known = |at: &usize| items.iter().take(at + 1).all(|item| value::is_exact(item));
                let removed: Option<Vec<usize>> =
                    arguments.iter().map(|each| position(each, items.len()).filter(is_known)).collect();
                let kept = |removed: Vec<usize>| {
                    value::list(items.iter().enumerate().filter(|(at, _)| !removed.contains(at)).map(|each| each.1))
                };
                (variable, removed.map_or_else(|| all_optional(&items), kept))
            }
            ("POP_FRONT" | "POP_BACK", _) => (variable, self.pop(items, operation == "POP_FRONT", arguments)),
            ("REMOVE_DUPLICATES", _) => {
                let mut seen = FxHashSet::default();
                (variable, value::list(items.into_iter().filter(|item| seen.insert(*item))))
            }
            ("REVERSE", _) => (variable, value::list(items.into_iter().rev())),
            ("SORT", _) => {
                items.sort_unstable();
                (variable, value::list(items))
            }
            ("FILTER", [mode, _, pattern]) => (variable, self.filter(&list, pattern, mode == "INCLUDE")),
            ("TRANSFORM", [action, rest @ ..]) => return self.transform(variable, &list, action, rest),
            _ => return,
        };
        self.set(output, &result);
    }

    fn pop(&mut self, mut items: Vec<&str>, is_front: bool, outputs: &[String]) -> String {
        for round in 0..outputs.len().max(1) {
            let Some(last) = items.len().checked_sub(1) else { break };
            let at = if is_front { 0 } else { last };
            let item = item_at(&items, &at.to_string());
            if let Some(output) = outputs.get(round) {
                self.set(output, &item);
            }
            if !value::is_exact(items[at]) {
                return all_optional(&items);
            }
            items.remove(at);
        }
        value::list(items)
    }

    fn filter(&mut self, list: &str, pattern: &str, keeps_matches: bool) -> String {
        let regex = self.regex(pattern, list);
        value::map(list, |each| match &regex {
            Some(regex) if !value::has_unknown_part(each) => {
                if regex.is_match(each) == keeps_matches { each } else { "" }.to_owned()
            }
            _ => value::optional(each),
        })
    }

    fn transform(&mut self, variable: &str, list: &str, action: &str, arguments: &[String]) {
        let sections = sections(arguments, &["OUTPUT_VARIABLE", "AT", "FOR", "REGEX"]);
        let is_selective = sections.iter().any(|section| matches!(section.0, "AT" | "FOR" | "REGEX"));
        let result = value::map(list, |each| {
            let changed = match (action, sections[0].1) {
                _ if each == EXTERNAL_TEXT => each.to_owned(),
                ("APPEND", [text]) => format!("{each}{text}"),
                ("PREPEND", [text]) => format!("{text}{each}"),
                ("TOLOWER", _) => each.to_lowercase(),
                ("TOUPPER", _) => each.to_uppercase(),
                ("REPLACE", [pattern, replacement]) => self.replace_matches(each, pattern, replacement),
                _ => each.trim().to_owned(),
            };
            if is_selective { value::either(each, &changed) } else { changed }
        });
        let output = values_of(&sections, "OUTPUT_VARIABLE");
        self.set(if output.is_empty() { variable } else { &output }, &result);
    }
}

fn position(index: &str, length: usize) -> Option<usize> {
    let index: isize = index.parse().ok()?;
    let at = if index < 0 { length.checked_add_signed(index)? } else { index.unsigned_abs() };
    (at <= length).then_some(at)
}

/// Any of them, where one before it may be missing.
fn item_at(items: &[&str], index: &str) -> String {
    let is_fixed = |at: &usize| items.iter().take(*at).all(|item| value::is_exact(item));
    match position(index, items.len()).filter(is_fixed).and_then(|at| items.get(at)) {
        Some(item) if !value::may_be(item, "") => item.to_string(),
        _ => value::choice(items),
    }
}

fn all_optional(items: &[&str]) -> String {
    value::list(items.iter().map(|item| value::optional(item)))
}
