//! The classes that a script imports: Jython's `from shop import Cart`, and JRuby's `java_import shop.Cart`.

use devirt_model::{Cause, identifiers, is_identifier_char};

use crate::class_names::{self, CROSSED};
use crate::notes::Notes;

pub fn read(notes: &mut Notes, text: &str) {
    let mut lines = text.lines();
    let mut imports_all = false;
    while let Some(line) = lines.next() {
        if !starts_import(line) {
            continue;
        }
        let words = statement(line, &mut lines);
        let mut package = None;
        for (at, &word) in words.iter().enumerate() {
            match (word, package) {
                ("from", _) => package = words.get(at + 1),
                ("*", _) => imports_all = true,
                ("import" | "as", _) => {}
                (_, Some(package)) if word == *package => {}
                (_, Some(package)) if !word.contains('.') => {
                    notes.class(word, &format!("{package}.{word}"), CROSSED, Cause::Script);
                }
                _ => class_names::read_all(notes, word, CROSSED, Cause::Script),
            }
        }
    }
    if imports_all {
        bases(text).for_each(|base| notes.doubt(base, CROSSED, Cause::Script));
    }
}

/// Also after `try:` or another statement.
fn starts_import(line: &str) -> bool {
    code_of(line).split([':', ';']).map(str::trim).any(|part| match part.split([' ', '\t', '(']).next() {
        Some("import" | "java_import") => true,
        Some("from") => part.contains("import") || part.ends_with('\\'),
        _ => false,
    })
}

/// The dotted names and the stars of a statement, which goes on inside parentheses and after a backslash or a comma.
fn statement<'a>(first: &'a str, rest: &mut impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let (mut words, mut is_open) = (Vec::new(), false);
    for code in std::iter::once(first).chain(rest).map(code_of) {
        words.extend(code.split(|next| !is_identifier_char(next) && next != '.').filter(|word| !word.is_empty()));
        words.extend(code.matches('*'));
        is_open = (is_open || code.contains('(')) && !code.contains(')');
        if !is_open && !code.trim_end().ends_with(['\\', ',']) {
            break;
        }
    }
    words
}

fn code_of(line: &str) -> &str {
    line.split('#').next().unwrap_or(line)
}

/// The words in the parentheses of each `class Basket(Cart):`.
fn bases(text: &str) -> impl Iterator<Item = &str> {
    let after_names = text.split("class ").skip(1).map(|rest| rest.trim_start().trim_start_matches(is_identifier_char));
    let lists = after_names.filter_map(|rest| rest.trim_start().strip_prefix('(')?.split(')').next());
    lists.flat_map(identifiers)
}
