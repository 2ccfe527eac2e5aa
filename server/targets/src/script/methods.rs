//! The operators, and the methods of texts, lists and dictionaries.

use super::{Arguments, Object};
use crate::paths;
use crate::value::{self, EXTERNAL, UNKNOWN};

pub fn operate(operator: &str, operands: &[Object]) -> Object {
    use Object::{Dictionary, List, Number, Text, Truth};
    match (operator, operands) {
        ("not", [operand]) => Truth(operand.truth().map(|truth| !truth)),
        ("==", [one, other]) => Truth(one.equals(other)),
        ("!=", [one, other]) => Truth(one.equals(other).map(|truth| !truth)),
        ("in", [item, whole]) => Truth(contains(whole, item)),
        ("not in", [item, whole]) => Truth(contains(whole, item).map(|truth| !truth)),
        ("<" | ">" | "<=" | ">=", _) => Truth(None),
        ("-", [Number(number)]) => Number(number.wrapping_neg()),
        ("+", [Number(one), Number(other)]) => Number(one.wrapping_add(*other)),
        ("-", [Number(one), Number(other)]) => Number(one.wrapping_sub(*other)),
        ("+" | "|", [one @ Dictionary(_), other]) => {
            Object::dictionary(one.entries().into_iter().chain(other.entries()), one.is_exact() && other.is_exact())
        }
        ("+", [one @ List(_), other] | [one, other @ List(_)]) => {
            Object::list([one.as_items(), other.as_items()].concat(), one.is_exact() && other.is_exact())
        }
        ("+", [Text(one), Text(other)]) => Object::text(&format!("{one}{other}")),
        ("/", [Text(_), Text(_)]) => join_paths(operands),
        ("%", [Text(format), values]) => {
            let filled = values
                .as_items()
                .iter()
                .fold(format.replace("%d", "%s"), |text, next| text.replacen("%s", &next.flat(), 1));
            Object::text(&filled)
        }
        ("[", [whole, key]) => item(whole, key).unwrap_or_else(|| whole.blurred()),
        ("[:", [Text(text), start, end]) => {
            let part = |each: &str| {
                Some(each.get(range(start, end, each.len())?)?.to_owned()).filter(|_| !value::has_unknown_part(each))
            };
            Object::text(&value::map(text, |each| part(each).unwrap_or_else(|| value::blur(each).to_owned())))
        }
        ("[:", [whole, ..]) => Object::list(whole.as_items().to_vec(), false),
        ("-" | "*" | "/" | "//" | "%", [Number(_), ..] | [_, Number(_)]) => Object::external(),
        _ => Object::list(operands.to_vec(), false).blurred(),
    }
}

pub fn join_paths(parts: &[Object]) -> Object {
    let join = |folder: String, next: String| {
        value::map_whole(&folder, |folder| {
            value::map_whole(&next, |next| {
                if next.starts_with('/') || folder.is_empty() { next.to_owned() } else { format!("{folder}/{next}") }
            })
        })
    };
    Object::text(&parts.iter().flat_map(Object::as_items).map(Object::flat).reduce(join).unwrap_or_default())
}

fn range(start: &Object, end: &Object, length: usize) -> Option<std::ops::Range<usize>> {
    let bound = |bound: &Object, default| match bound {
        Object::Number(at) if *at < 0 => Some(length.saturating_sub(at.unsigned_abs() as usize)),
        Object::Number(at) => Some(length.min(*at as usize)),
        Object::None => Some(default),
        _ => None,
    };
    Some(bound(start, 0)?..bound(end, length)?)
}

fn contains(whole: &Object, wanted: &Object) -> Option<bool> {
    let items = match whole {
        Object::Dictionary(_) => Vec::from_iter(whole.entries().iter().map(|(key, _)| Object::text(key))),
        Object::Text(text) => {
            return value::decide(text, |text| value::decide(&wanted.flat(), |part| Some(text.contains(part))));
        }
        _ => whole.as_items().to_vec(),
    };
    items.iter().map(|item| item.equals(wanted)).fold(Some(false), value::or).filter(|is_in| !is_in || whole.is_exact())
}

/// `None` if there is none.
pub fn item(whole: &Object, key: &Object) -> Option<Object> {
    match (whole, key) {
        (Object::Dictionary(_), _) => {
            let may_match = |(each, _): &(String, Object)| Object::text(each).equals(key) != Some(false);
            Object::any_of(whole.entries().into_iter().filter(may_match).map(|(_, value)| value))
        }
        (Object::List(items), Object::Number(_)) if items.is_exact => {
            items.all.get(range(key, &Object::None, items.all.len())?.start).cloned()
        }
        (Object::List(items), _) => Object::any_of(items.all.iter().cloned()),
        _ => Some(whole.blurred()),
    }
}

/// What a method that changes its list or dictionary leaves in the variable.
pub fn changed(subject: &Object, method: &str, arguments: &Arguments) -> Option<Object> {
    let given = || arguments.positional.last().cloned().unwrap_or(Object::None);
    Some(match (subject, method) {
        (_, "append" | "insert") => operate("+", &[subject.clone(), Object::list(vec![given()], true)]),
        (_, "extend") => operate("+", &[subject.clone(), given()]),
        (Object::Dictionary(_), "update") => {
            let entries = [subject.entries(), given().entries(), arguments.keywords.clone()].concat();
            Object::dictionary(entries, subject.is_exact() && given().is_exact())
        }
        (Object::Dictionary(_), "pop") => {
            let key = arguments.first();
            Object::dictionary(subject.entries().into_iter().filter(|(each, _)| *each != key), subject.is_exact())
        }
        (Object::Dictionary(_), "setdefault") => {
            Object::dictionary(subject.entries().into_iter().chain([(arguments.first(), given())]), false)
        }
        (Object::List(_), "remove" | "pop") => Object::list(subject.as_items().to_vec(), false),
        _ => return None,
    })
}

pub fn call(subject: &Object, method: &str, arguments: &Arguments) -> Object {
    let given = &arguments.positional[..];
    match (subject, method, given) {
        (_, "found" | "enabled" | "disabled" | "version_compare" | "returncode", _) => Object::Truth(None),
        (_, "contains" | "has_key", [wanted]) => Object::Truth(contains(subject, wanted)),
        (Object::List(_), "pop", _) => item(subject, &Object::unknown()).unwrap_or(Object::None),
        (Object::List(_) | Object::Dictionary(_), "get" | "pop" | "setdefault", [key, rest @ ..]) => {
            let is_certain = subject.is_exact() && key.is_exact();
            let default = rest.first().cloned().unwrap_or(Object::None);
            item(subject, key).map_or(default.clone(), |found| if is_certain { found } else { found.either(&default) })
        }
        (Object::Dictionary(items), "items", _) => Object::list(items.all.clone(), items.is_exact),
        (Object::Dictionary(items), "keys" | "values", _) => {
            let part = |(key, value): (String, Object)| if method == "keys" { Object::text(&key) } else { value };
            Object::list(subject.entries().into_iter().map(part).collect(), items.is_exact)
        }
        (_, "length" | "to_int" | "index" | "find" | "rfind" | "count", _) => Object::external(),
        (Object::Text(text), ..) => of_text(text, method, arguments),
        (Object::Number(_), "to_string", _) => Object::text(&subject.flat()),
        (Object::List(_), ..) => subject.clone(),
        _ => Object::external(),
    }
}

fn of_text(text: &str, method: &str, arguments: &Arguments) -> Object {
    let given = Vec::from_iter(arguments.positional.iter().map(Object::flat));
    let first = given.first().map_or("", String::as_str);
    let each = |change: &dyn Fn(&str) -> String| Object::text(&value::map_whole(text, change));
    let test = |holds: fn(&str, &str) -> bool| {
        Object::Truth(
            value::decide(text, |text| value::decide(first, |part| Some(holds(text, part))))
                .filter(|_| !first.contains(';')),
        )
    };
    let is_trimmed = |next: char| if given.is_empty() { next.is_whitespace() } else { first.contains(next) };
    match method {
        "format" => Object::text(&format(text, arguments)),
        "join" => Object::text(&Vec::from_iter(value::items(&value::list(&given))).join(text)),
        "startswith" => test(|text, part| text.starts_with(part)),
        "endswith" => test(|text, part| text.ends_with(part)),
        "lower" | "to_lower" => each(&str::to_lowercase),
        "upper" | "to_upper" => each(&str::to_uppercase),
        "underscorify" => each(&|text| text.replace(|next: char| next.is_ascii_punctuation(), "_")),
        "replace" if given.len() >= 2 && value::is_exact(first) && given[1].len() < 256 => {
            each(&|text| text.replace(first, &given[1]))
        }
        "strip" => each(&|text| text.trim_matches(is_trimmed).to_owned()),
        "lstrip" => each(&|text| text.trim_start_matches(is_trimmed).to_owned()),
        "rstrip" => each(&|text| text.trim_end_matches(is_trimmed).to_owned()),
        "removeprefix" => each(&|text| text.strip_prefix(first).unwrap_or(text).to_owned()),
        "removesuffix" => each(&|text| text.strip_suffix(first).unwrap_or(text).to_owned()),
        "split" | "splitlines" if given.len() < 2 => {
            let split = |text: &str| {
                if first.is_empty() { value::list(text.split_whitespace()) } else { value::list(text.split(first)) }
            };
            Object::texts(&value::map_whole(text, split))
        }
        // Of a target, a file or the result of a command, which is text here.
        "name" if text.starts_with('/') => each(&|text| paths::file_name(text).to_owned()),
        "name"
        | "full_path"
        | "path"
        | "stdout"
        | "as_system"
        | "partial_dependency"
        | "as_link_whole"
        | "to_list"
        | "extract_objects"
        | "extract_all_objects"
        | "get_static_lib"
        | "get_shared_lib"
        | "to_string" => Object::text(text),
        _ => Object::text(if text.contains(EXTERNAL) && !text.contains(UNKNOWN) {
            value::EXTERNAL_TEXT
        } else {
            value::UNKNOWN_TEXT
        }),
    }
}

/// Meson's `@0@`, and Starlark's `{}`, `{0}` and `{name}`.
fn format(text: &str, arguments: &Arguments) -> String {
    let numbered = arguments.positional.iter().enumerate().map(|(index, each)| (index.to_string(), each.clone()));
    let mut result = text.to_owned();
    for (name, object) in numbered.chain(arguments.keywords.iter().cloned()) {
        let filling = object.flat();
        if result.len().saturating_mul(filling.len()) > 64 * value::MAX_BYTES {
            return UNKNOWN.into();
        }
        result = result
            .replace(&format!("@{name}@"), &filling)
            .replace(&format!("{{{name}}}"), &filling)
            .replacen("{}", &filling, 1);
    }
    result
}
