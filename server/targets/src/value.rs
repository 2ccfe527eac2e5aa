//! Text that stands for every value which a script's variable may have.
//!
//! It is plain text with marks in it, so that joining texts needs no care. A list has `;` between its items. An item
//! may hold choices, which are never nested and hold no `;`. An item that may be missing has an empty alternative.

use rustc_hash::FxHashSet;

/// Any text at all.
pub const UNKNOWN: char = '\u{1}';
/// What the user, the machine or another package supplies. It may be empty, and alone names no file of the project.
pub const EXTERNAL: char = '\u{2}';
const OPEN: char = '\u{3}';
const OR: char = '\u{4}';
const CLOSE: char = '\u{5}';

pub const UNKNOWN_TEXT: &str = "\u{1}";
pub const EXTERNAL_TEXT: &str = "\u{2}";
pub const EXTERNAL_INCLUDE_FOLDER: &str = "\u{2}include";

const MAX_ALTERNATIVES: usize = 48;
pub const MAX_BYTES: usize = 1 << 20;

pub fn is_exact(text: &str) -> bool {
    !text.bytes().any(|byte| (1..=5).contains(&byte))
}

/// Whether an alternative has a part that is not known.
pub fn has_unknown_part(text: &str) -> bool {
    text.contains([UNKNOWN, EXTERNAL])
}

pub fn items(list: &str) -> impl Iterator<Item = &str> {
    list.split(';').filter(|item| !item.is_empty())
}

pub fn list<T: AsRef<str>>(items: impl IntoIterator<Item = T>) -> String {
    let mut list = String::new();
    for item in items {
        append(&mut list, item.as_ref());
    }
    list
}

pub fn append(list: &mut String, more: &str) {
    if !list.is_empty() && !more.is_empty() {
        list.push(';');
    }
    list.push_str(more);
}

/// All that a text may be, without choices. Past a limit, the later choices become unknown.
pub fn alternatives(text: &str) -> Vec<String> {
    let mut pieces = text.split(OPEN);
    let mut found = vec![pieces.next().unwrap_or_default().to_owned()];
    for piece in pieces {
        let (choice, after) = piece.split_once(CLOSE).unwrap_or((piece, ""));
        let is_small = found.len() * choice.split(OR).count() <= MAX_ALTERNATIVES;
        let options = if is_small { choice } else { blur(choice) };
        found =
            found.iter().flat_map(|start| options.split(OR).map(move |each| [start, each, after].concat())).collect();
    }
    found
}

/// Every alternative of every item that is not empty.
pub fn possible_items(list: &str) -> impl Iterator<Item = String> {
    items(list).flat_map(alternatives).filter(|each| !each.is_empty())
}

pub fn may_be(text: &str, wanted: &str) -> bool {
    text == wanted || text.starts_with(OPEN) && alternatives(text).iter().any(|each| each == wanted)
}

/// What stands for the result of something that was done to a text which is not known exactly.
pub fn blur(text: &str) -> &'static str {
    let is_external = text.contains(EXTERNAL) && !text.contains([UNKNOWN, '/']);
    if is_external { EXTERNAL_TEXT } else { UNKNOWN_TEXT }
}

/// One item that may be any of these.
pub fn choice<T: AsRef<str>>(items: impl IntoIterator<Item = T>) -> String {
    let mut options: Vec<String> = Vec::new();
    for option in items.into_iter().flat_map(|item| alternatives(item.as_ref())) {
        if !options.contains(&option) {
            options.push(option);
        }
        if options.len() > MAX_ALTERNATIVES {
            return UNKNOWN.into();
        }
    }
    match options.len() {
        0 | 1 => options.pop().unwrap_or_default(),
        _ => format!("{OPEN}{}{CLOSE}", options.join("\u{4}")),
    }
}

pub fn optional(item: &str) -> String {
    if item.contains([OPEN, OR, CLOSE]) { choice([item, ""]) } else { format!("{OPEN}{item}{OR}{CLOSE}") }
}

/// What a variable holds that may have either value.
pub fn either(one: &str, other: &str) -> String {
    if one == other {
        return one.to_owned();
    }
    if !one.contains(';') && !other.contains(';') {
        return choice([one, other]);
    }
    let (shorter, longer) = if one.len() < other.len() { (one, other) } else { (other, one) };
    if let Some(appended) = longer.strip_prefix(shorter).filter(|rest| rest.starts_with(';')) {
        return list(std::iter::once(shorter.to_owned()).chain(items(appended).map(optional)));
    }
    let [in_one, in_other] = [one, other].map(|list| FxHashSet::from_iter(items(list)));
    let kept = items(one).map(|item| if in_other.contains(item) { item.to_owned() } else { optional(item) });
    let mut seen = FxHashSet::default();
    let all = kept.chain(items(other).filter(|item| !in_one.contains(item)).map(optional));
    list(all.filter(|item| seen.insert(item.clone())))
}

pub fn any_of(values: impl IntoIterator<Item = String>) -> String {
    values.into_iter().reduce(|one, other| either(&one, &other)).unwrap_or_default()
}

/// Applies a function to each alternative of each item.
pub fn map(text: &str, mut change: impl FnMut(&str) -> String) -> String {
    let mut of_item = |item: &str| {
        any_of(alternatives(item).into_iter().map(|each| if each.is_empty() { each } else { change(&each) }))
    };
    list(items(text).map(&mut of_item))
}

/// Applies a function to a text as a whole, or to each of its alternatives if it is one item.
pub fn map_whole(text: &str, mut change: impl FnMut(&str) -> String) -> String {
    if !text.contains(OPEN) {
        change(text)
    } else if text.contains(';') {
        map(text, change)
    } else {
        any_of(alternatives(text).iter().map(|each| change(each)))
    }
}

/// The answer, if it is the same for every alternative.
pub fn decide(text: &str, mut test: impl FnMut(&str) -> Option<bool>) -> Option<bool> {
    let mut answers =
        alternatives(text).into_iter().map(|each| if has_unknown_part(&each) { None } else { test(&each) });
    let first = answers.next()??;
    answers.all(|answer| answer == Some(first)).then_some(first)
}

pub fn and(one: Option<bool>, other: Option<bool>) -> Option<bool> {
    if one == Some(false) || other == Some(false) { Some(false) } else { one.and(other) }
}

pub fn or(one: Option<bool>, other: Option<bool>) -> Option<bool> {
    if one == Some(true) || other == Some(true) { Some(true) } else { one.and(other) }
}

/// For people: the first alternative, with `*` for what is not known.
pub fn shown(text: &str) -> String {
    let first = possible_items(text).min_by_key(|each| has_unknown_part(each)).unwrap_or_default();
    first.replace([UNKNOWN, EXTERNAL], "*").replace(char::is_control, "")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn any_of_several_lists_has_the_items_of_all(lists in prop::collection::vec("([a-d]{1,2};){0,3}[a-d]?", 1..5)) {
            let lists = Vec::from_iter(lists.iter().map(|each| list(items(each))));
            let joined = any_of(lists.iter().cloned());
            let expected = FxHashSet::from_iter(lists.iter().flat_map(|each| items(each)).map(str::to_owned));
            prop_assert_eq!(FxHashSet::from_iter(possible_items(&joined)), expected);
        }
    }
}
