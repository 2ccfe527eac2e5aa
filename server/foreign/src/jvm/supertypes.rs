//! The classes that a text derives from, or coerces a value to.

use devirt_model::{Cause, Effects};
use rustc_hash::FxHashSet;

use crate::format::Dialect;
use crate::notes::Notes;
use crate::tokens::Tokens;

/// After a class without a body, one of these starts the next declaration.
#[rustfmt::skip]
const ENDS_A_HEAD: &[&str] = &[
    "{", "}", ")", ";", "=", "%", "val", "var", "fun", "def", "class", "object", "interface", "trait", "case", "import",
    "typealias", "type", "where", "permits",
];

pub fn read(notes: &mut Notes, tokens: &Tokens, dialect: Dialect) {
    let mut supertypes = Vec::new();
    for (at, token) in tokens.iter() {
        match (dialect, token.text) {
            _ if matches!(tokens.before(at, 1), "." | "::") => {}
            (Dialect::Kotlin, "class" | "object" | "interface") => supertypes.extend(after_colon(tokens, at)),
            (Dialect::Kotlin, "typealias") | (Dialect::Scala, "type") => alias(notes, tokens, at),
            (Dialect::Kotlin, _) => {}
            (_, "extends" | "implements") if !is_bound(tokens, at) => supertypes.extend(listed(tokens, at + 1)),
            (_, "new") => supertypes.extend(anonymous(tokens, at + 1, dialect)),
            (Dialect::Scala, "given") => supertypes.extend(listed(tokens, at + 1)),
            (Dialect::Groovy, "as") if !is_in_import(tokens, at) => supertypes.extend(path(tokens, at + 1).0),
            (Dialect::Groovy, "Delegate") => supertypes.extend(listed(tokens, at + 1).take(4)),
            (Dialect::Groovy, "asType") => supertypes.extend(path(tokens, at + 2).0),
            (Dialect::Groovy, "(") => supertypes.extend(cast_of_closure(tokens, at)),
            // The options of ANTLR and JavaCC.
            (Dialect::Java, "superClass" | "contextSuperClass" | "NODE_EXTENDS" | "TOKEN_EXTENDS") => {
                let words = devirt_model::identifiers(tokens.text(at + 2));
                supertypes.extend(path(tokens, at + 2).0.or(words.last()));
            }
            _ => {}
        }
    }
    let names = FxHashSet::from_iter(supertypes.iter().copied());
    let is_renamed = |at: usize| matches!(tokens.text(at + 1), "as" | "=>") && names.contains(tokens.text(at + 2));
    let renamed = tokens.iter().filter(|(at, _)| is_renamed(*at) && is_in_import(tokens, *at));
    for supertype in supertypes.iter().copied().chain(renamed.map(|(_, token)| token.text)) {
        notes.doubt(supertype, Effects::EXTEND | Effects::CONSTRUCT, Cause::ForeignSubclass);
    }
}

/// Kotlin's `class Packed(size: Int) : Base(size), Entry`.
fn after_colon<'a>(tokens: &Tokens<'a>, keyword: usize) -> Vec<&'a str> {
    let mut head = tokens.outermost(keyword + 1).take_while(|(at, _)| !ends_head(tokens, *at));
    head.find(|(_, token)| token.text == ":").map(|(colon, _)| listed(tokens, colon + 1).collect()).unwrap_or_default()
}

/// The last part of each name up to the end of the head, without arguments of any kind.
fn listed<'a>(tokens: &Tokens<'a>, start: usize) -> impl Iterator<Item = &'a str> {
    let goes_on = move |at: usize| {
        let joins = |text| matches!(text, "," | ":" | "." | "with" | "extends" | "implements" | "by");
        at == start || !tokens.starts_line(at) || joins(tokens.text(at)) || joins(tokens.before(at, 1))
    };
    let head = tokens.outermost(start).take_while(move |(at, _)| goes_on(*at) && !ends_head(tokens, *at));
    head.filter(|(at, token)| token.is_word() && tokens.text(at + 1) != ".").map(|(_, token)| token.text)
}

/// In `shop.type.Entry` a keyword is the name of a package.
fn ends_head(tokens: &Tokens, at: usize) -> bool {
    let is_package = tokens.word(at).is_some() && tokens.text(at + 1) == ".";
    ENDS_A_HEAD.contains(&tokens.text(at)) && !is_package
}

/// `new Entry() {`, and Scala's `new Entry {`, `new Base with Entry` and `new Entry:`.
fn anonymous<'a>(tokens: &Tokens<'a>, start: usize, dialect: Dialect) -> Vec<&'a str> {
    let (_, end) = path(tokens, start);
    let next = tokens.outermost(end).find(|(_, token)| !matches!(token.text, "(" | "[" | "<"));
    let is_subclass = next.is_some_and(|(at, token)| match token.text {
        "{" => dialect == Dialect::Scala || tokens.before(at, 1) == ")",
        "with" => true,
        ":" => dialect == Dialect::Scala && tokens.starts_line(at + 1),
        _ => false,
    });
    if is_subclass { listed(tokens, start).collect() } else { Vec::new() }
}

/// Groovy's `(Entry) { 2 }` and `(Entry) [size: { 2 }]`.
fn cast_of_closure<'a>(tokens: &Tokens<'a>, open: usize) -> Option<&'a str> {
    let (name, end) = path(tokens, open + 1);
    let is_call = open.checked_sub(1).and_then(|at| tokens.word(at)).is_some_and(|word| word != "return");
    name.filter(|_| !is_call && tokens.text(end) == ")" && matches!(tokens.text(end + 1), "{" | "["))
}

/// Any other file may derive from the alias.
fn alias(notes: &mut Notes, tokens: &Tokens, keyword: usize) {
    let mut head = tokens.outermost(keyword + 1).take(3);
    let Some((equals, _)) = head.find(|(_, token)| token.text == "=").filter(|_| tokens.word(keyword + 1).is_some())
    else {
        return;
    };
    if let (Some(name), _) = path(tokens, equals + 1) {
        notes.doubt(name, Effects::EXTEND, Cause::Escapes);
    }
}

/// The last part of a dotted name, and the place after it.
fn path<'a>(tokens: &Tokens<'a>, start: usize) -> (Option<&'a str>, usize) {
    let mut at = start;
    while tokens.word(at).is_some() && tokens.text(at + 1) == "." && tokens.word(at + 2).is_some() {
        at += 2;
    }
    (tokens.word(at), at + 1)
}

/// `? extends Entry` or `<T extends Entry>`.
fn is_bound(tokens: &Tokens, keyword: usize) -> bool {
    let is_parameter = matches!(tokens.before(keyword, 2), "<" | ",") && tokens.word(keyword.wrapping_sub(1)).is_some();
    tokens.text(keyword) == "extends" && (tokens.before(keyword, 1) == "?" || is_parameter)
}

pub(super) fn is_in_import(tokens: &Tokens, at: usize) -> bool {
    let mut line = (at.saturating_sub(100)..=at).rev();
    let is_first = |&each: &usize| tokens.starts_line(each) && !matches!(tokens.before(each, 1), "," | "{");
    line.find(is_first).is_some_and(|first| tokens.text(first) == "import")
}
