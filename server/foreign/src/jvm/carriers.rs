//! The functions and variables that a text declares, with the types that they mention. After `fun on(rule: Rule)`, a
//! lambda that any file gives to `on` is a `Rule`.

use crate::format::Dialect;
use crate::notes::Notes;
use crate::tokens::Tokens;

/// The types in a declaration's head are among this many tokens.
const MAX_HEAD: usize = 200;

pub fn read(notes: &mut Notes, tokens: &Tokens, dialect: Dialect) {
    for (at, token) in tokens.iter().filter(|(_, token)| token.is_word()) {
        let types = match dialect {
            Dialect::Kotlin | Dialect::Scala => types_after(tokens, at),
            Dialect::Groovy | Dialect::Java => types_around(tokens, at),
        };
        types.into_iter().filter(|each| *each != token.text).for_each(|each| notes.carrier(each, token.text));
    }
}

/// `rules: List<Rule>`, `val rules = Buffer[Rule]()`, and the parameters of a function or a class.
fn types_after<'a>(tokens: &Tokens<'a>, name: usize) -> Vec<&'a str> {
    let keyword = tokens.before(name, 1);
    let has_parameters = matches!(keyword, "fun" | "def" | "class")
        || matches!(keyword, "." | ">")
            && tokens.text(name + 1) == "("
            && (2..12).any(|back| tokens.before(name, back) == "fun");
    if has_parameters {
        let open = tokens.outermost(name + 1).take(3).find(|(_, token)| token.text == "(");
        return open.map(|(open, _)| words_in(tokens, open, tokens.past_group(open))).unwrap_or_default();
    }
    let is_inferred = matches!(keyword, "val" | "var") && tokens.text(name + 1) == "=";
    if tokens.text(name + 1) != ":" && !is_inferred {
        return Vec::new();
    }
    let mut written = tokens.outermost(name + 2).take(8);
    let end = written.find(|(at, token)| tokens.starts_line(*at) || matches!(token.text, "," | "(" | ")" | "=" | "{"));
    words_in(tokens, name + 2, end.map_or(name + 3, |(at, _)| at))
}

/// `Rule rule`, `List<Rule> rules` and `void on(Rule rule)`.
fn types_around<'a>(tokens: &Tokens<'a>, name: usize) -> Vec<&'a str> {
    if name == 0 || tokens.starts_line(name) {
        return Vec::new();
    }
    let start = match tokens.before(name, 1) {
        ">" => (name.saturating_sub(16)..name).find(|&at| tokens.text(at) == "<"),
        _ => tokens.word(name - 1).filter(|word| !matches!(*word, "return" | "new")).map(|_| name - 1),
    };
    let Some(start) = start else { return Vec::new() };
    let end = if tokens.text(name + 1) == "(" { tokens.past_group(name + 1) } else { name };
    words_in(tokens, start, end)
}

fn words_in<'a>(tokens: &Tokens<'a>, start: usize, end: usize) -> Vec<&'a str> {
    (start..end.min(start + MAX_HEAD))
        .filter(|&at| tokens.text(at + 1) != ":")
        .filter_map(|at| tokens.word(at))
        .collect()
}
