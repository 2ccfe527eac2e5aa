//! The command `string`.

use super::CMake;
use crate::site::{BUILD_ROOT, SOURCE_ROOT};
use crate::template;
use crate::value::{self, EXTERNAL_TEXT, UNKNOWN};

impl CMake<'_, '_> {
    pub(super) fn string(&mut self, operation: &str, arguments: &[String]) {
        let (output, result) = match (operation, arguments) {
            ("APPEND", [variable, more @ ..]) => {
                (variable, format!("{}{}", self.get_or_empty(variable), more.concat()))
            }
            ("PREPEND", [variable, more @ ..]) => {
                (variable, format!("{}{}", more.concat(), self.get_or_empty(variable)))
            }
            ("CONCAT", [output, parts @ ..]) => (output, parts.concat()),
            ("JOIN", [glue, output, parts @ ..]) => (output, parts.join(glue)),
            ("TOLOWER", [text, output]) => (output, text.to_lowercase()),
            ("TOUPPER", [text, output]) => (output, text.to_uppercase()),
            ("STRIP" | "GENEX_STRIP", [text, output]) => (output, text.trim().to_owned()),
            ("CONFIGURE", [text, output, ..]) => (output, self.configured(text)),
            ("REPLACE", [old, new, output, texts @ ..]) => (output, replace(&texts.concat(), old, new)),
            ("REGEX", [mode, pattern, new, output, texts @ ..]) if mode == "REPLACE" => {
                (output, self.replace_matches(&texts.concat(), pattern, new))
            }
            ("REGEX", [mode, pattern, output, texts @ ..]) => {
                (output, self.find(&texts.concat(), pattern, mode == "MATCHALL"))
            }
            ("LENGTH", [text, output]) => (output, number(text, |each| each.len() as isize)),
            ("FIND", [text, part, output, rest @ ..]) if value::is_exact(part) => {
                let find = |each: &str| if rest.is_empty() { each.find(&**part) } else { each.rfind(&**part) };
                (output, number(text, |each| find(each).map_or(-1, |at| at as isize)))
            }
            ("SUBSTRING", [text, start, length, output]) => {
                let part = |each: &str| {
                    let rest = each.get(start.parse().ok()?..).filter(|_| !value::has_unknown_part(each))?;
                    Some(rest.get(..length.parse::<isize>().ok()? as usize).unwrap_or(rest).to_owned())
                };
                (output, value::map_whole(text, |each| part(each).unwrap_or_else(|| value::blur(each).to_owned())))
            }
            ("MAKE_C_IDENTIFIER", [text, output]) => {
                let is_other = |next: char| !next.is_ascii_alphanumeric() && !next.is_control();
                (output, text.replace(is_other, "_"))
            }
            ("JSON", [output, ..]) => (output, UNKNOWN.into()),
            ("MD5" | "SHA1" | "SHA256" | "SHA512" | "TIMESTAMP" | "UUID", [output, ..])
            | ("FIND", [_, _, output, ..])
            | (_, [.., output]) => (output, EXTERNAL_TEXT.to_owned()),
            _ => return,
        };
        self.set(output, &result);
    }

    /// With `@name@` and `${name}` replaced.
    pub(super) fn configured(&self, text: &str) -> String {
        self.expand_text(&template::fill(text, |name| self.variables.get(name).map(|_| format!("${{{name}}}"))))
    }

    fn find(&mut self, text: &str, pattern: &str, finds_all: bool) -> String {
        self.matches(text, pattern);
        let Some(regex) = self.regex(pattern, text).filter(|_| finds_all) else {
            return self.get("CMAKE_MATCH_0").to_string();
        };
        value::map_whole(text, |each| {
            if value::has_unknown_part(each) {
                return value::blur(each).to_owned();
            }
            value::list(regex.find_iter(each).map(|found| found.as_str()))
        })
    }
}

fn replace(text: &str, old: &str, new: &str) -> String {
    if old.is_empty() {
        text.to_owned()
    } else if text.len().saturating_mul(new.len() / old.len()) > value::MAX_BYTES {
        UNKNOWN.into()
    } else if old == ";" {
        text.replace(old, new)
    } else {
        let with = |old: String| {
            if old.contains(UNKNOWN) {
                UNKNOWN.into()
            } else if [SOURCE_ROOT, BUILD_ROOT].iter().any(|root| root[1..].contains(&old)) {
                // The stand-ins for the roots are not to be taken apart.
                value::map_whole(text, |each| replace_below_root(each, &old, new))
            } else {
                value::map_whole(text, |each| each.replace(&old, new))
            }
        };
        value::any_of(value::alternatives(old).into_iter().filter(|old| !old.is_empty()).map(with))
    }
}

fn replace_below_root(text: &str, old: &str, new: &str) -> String {
    let root = [SOURCE_ROOT, BUILD_ROOT].into_iter().find(|root| text.starts_with(root)).unwrap_or_default();
    format!("{root}{}", text[root.len()..].replace(old, new))
}

fn number(text: &str, measure: impl Fn(&str) -> isize) -> String {
    if value::is_exact(text) { measure(text).to_string() } else { EXTERNAL_TEXT.to_owned() }
}
