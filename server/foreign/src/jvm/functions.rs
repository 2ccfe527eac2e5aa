//! Where a function may become an object of a Java type: the words around each lambda, and the calls whose arguments
//! may be functions. The Java front end knows which of those words can give a lambda a type.

use devirt_model::Cause;
use rustc_hash::FxHashSet;

use super::supertypes::is_in_import;
use crate::format::Dialect;
use crate::notes::Notes;
use crate::tokens::{Token, Tokens};

/// Of the languages' own libraries. What they are given is a function, unless the project has a method of that name.
#[rustfmt::skip]
const TAKE_FUNCTIONS: &[&str] = &[
    "map", "flatMap", "filter", "filterNot", "foreach", "forEach", "each", "eachWithIndex", "collect", "find", "findAll",
    "exists", "forall", "any", "all", "every", "none", "count", "fold", "foldLeft", "reduce", "groupBy", "sortBy",
    "sortedBy", "partition", "mapNotNull", "mapValues", "associate", "sumOf", "first", "firstOrNull", "takeWhile",
    "let", "also", "apply", "run", "with", "use", "lazy", "repeat", "takeIf", "tap", "times",
];
/// A brace after one of these, or after its parentheses, opens a block.
#[rustfmt::skip]
const OPEN_BLOCKS: &[&str] = &[
    "if", "else", "for", "while", "do", "try", "catch", "finally", "when", "switch", "synchronized", "init", "static",
    "get", "set", "match",
];
const DECLARE_CLASSES: &[&str] = &["class", "object", "interface", "trait", "enum"];
/// Only this many of the words before a lambda are looked at, in this many brackets around it.
const MAX_WORDS: usize = 64;
const MAX_LEVELS: usize = 32;

/// The inside of a pair of brackets, or the lines that are indented alike.
#[derive(Default)]
struct Level<'a> {
    /// `None` for an indented block.
    opener: Option<usize>,
    indent: u32,
    /// The words of its present statement, without those in closed parentheses and braces.
    words: Vec<&'a str>,
    /// A lambda has begun in it, so a further one is that one's result.
    has_lambda: bool,
}

pub fn read(notes: &mut Notes, tokens: &Tokens, dialect: Dialect) {
    let objects = objects(tokens, dialect);
    let mut levels = vec![Level::default()];
    for (at, token) in tokens.iter() {
        if let Some(indent) = token.indent.filter(|_| !matches!(token.text, "." | "{" | "}" | ")" | "]")) {
            start_line(&mut levels, indent);
        }
        let is_lambda = starts_lambda(tokens, at, &levels, dialect);
        if is_lambda {
            let (first, others) = context(tokens, at, &levels, dialect);
            for word in first.into_iter().chain(others) {
                notes.function_for(word, Cause::ForeignLambda);
            }
        } else if token.text == "(" && may_pass_function(tokens, at, dialect, &objects) {
            notes.function_for(tokens.before(at, 1), Cause::Escapes);
        }
        if !names_declared_method(tokens, at, dialect) {
            advance(&mut levels, at, token, dialect);
        }
        if let Some(level) = levels.last_mut() {
            level.has_lambda |= is_lambda;
        }
    }
}

/// The name in `def add(rule: Rule)` stands for its parameters, which give no type to a lambda in its body. That of an
/// override may stand for an inherited result.
fn names_declared_method(tokens: &Tokens, at: usize, dialect: Dialect) -> bool {
    let has_parameters = tokens.word(at).is_some() && tokens.text(at + 1) == "(";
    match dialect {
        _ if !has_parameters => false,
        Dialect::Scala => tokens.before(at, 1) == "def" && tokens.before(at, 2) != "override",
        Dialect::Groovy => {
            let close = tokens.past_group(at + 1) - 1;
            tokens.text(close + 1) == "{"
                && tokens.before(at, 1) != "new"
                && is_declared(tokens, close)
                && !OPEN_BLOCKS.contains(&tokens.text(at))
        }
        Dialect::Kotlin | Dialect::Java => false,
    }
}

fn start_line(levels: &mut Vec<Level>, indent: u32) {
    while levels.len() > 1 && levels.last().is_some_and(|level| level.opener.is_none() && level.indent > indent) {
        levels.pop();
    }
    match levels.last_mut() {
        Some(level) if level.opener.is_none() && level.indent >= indent => level.words.clear(),
        _ => levels.push(Level { indent, ..Level::default() }),
    }
}

fn advance<'a>(levels: &mut Vec<Level<'a>>, at: usize, token: Token<'a>, dialect: Dialect) {
    let mut words = Vec::new();
    match token.text {
        "(" | "[" | "{" => return levels.push(Level { opener: Some(at), ..Level::default() }),
        ")" | "]" | "}" => {
            let Some(bracket) = levels.iter().rev().take(MAX_LEVELS).position(|level| level.opener.is_some()) else {
                return;
            };
            let closed = levels.split_off(levels.len() - 1 - bracket);
            // Scala's type arguments.
            if token.text == "]" {
                words.extend(closed.into_iter().flat_map(|level| level.words));
            }
        }
        "=" | ";" => words.push(token.text),
        "," if dialect == Dialect::Scala => words.push(token.text),
        _ if token.is_word() => words.push(token.text),
        _ => {}
    }
    let Some(level) = levels.last_mut() else { return };
    if words == [";"] {
        level.words.clear();
    } else {
        level.words.extend(words);
    }
}

fn starts_lambda(tokens: &Tokens, at: usize, levels: &[Level], dialect: Dialect) -> bool {
    let words = levels.last().map_or(&[][..], last_words);
    match (dialect, tokens.text(at)) {
        (Dialect::Scala, "=>") => !is_in_import(tokens, at) && !is_in_match(tokens, levels),
        (Dialect::Scala, "_") => !is_in_import(tokens, at) && !words.contains(&"case") && tokens.before(at, 1) != "[",
        (Dialect::Kotlin, "fun") => tokens.text(at + 1) == "(",
        (Dialect::Kotlin | Dialect::Groovy, "{") => !opens_block(tokens, at, words, dialect),
        (Dialect::Groovy | Dialect::Java, "->") => !levels.last().is_some_and(|level| level.has_lambda),
        (Dialect::Groovy, "&") => tokens.before(at, 1) == ".",
        (Dialect::Kotlin | Dialect::Groovy | Dialect::Java, "::") => tokens.text(at + 1) != "class",
        _ => false,
    }
}

/// The arrow of `x match { case 1 => 2 }`, and not that of `xs.map { case 1 => 2 }`.
fn is_in_match(tokens: &Tokens, levels: &[Level]) -> bool {
    let is_case = levels.last().is_some_and(|level| last_words(level).contains(&"case") && !level.has_lambda);
    let is_after_match = |level: &Level| match level.opener {
        Some(open) => matches!(tokens.before(open, 1), "match" | "catch"),
        None => matches!(level.words.last(), Some(&"match" | &"catch")),
    };
    is_case && levels.iter().rev().take(2).any(is_after_match)
}

fn opens_block(tokens: &Tokens, brace: usize, words: &[&str], dialect: Dialect) -> bool {
    let after_equals = words.rsplit(|word| *word == "=").next().unwrap_or(words);
    let is_declaration = |word: &&str| DECLARE_CLASSES.contains(word) || matches!(*word, "fun" | "constructor");
    let is_after_call = tokens.before(brace, 1) == ")" || tokens.word(brace.wrapping_sub(1)).is_some();
    // `Entry make(int size) {` has a word before the name, where a call has a dot or nothing.
    let is_method = dialect == Dialect::Groovy && tokens.before(brace, 1) == ")" && is_declared(tokens, brace - 1);
    is_method
        || is_after_call
            && after_equals.last().is_some_and(|last| OPEN_BLOCKS.contains(last) && !is_member(tokens, brace))
        || after_equals.iter().any(is_declaration)
        || dialect == Dialect::Kotlin && tokens.before(brace, 1) == "->"
}

/// Whether the word before this brace, or before its parentheses, follows a dot.
fn is_member(tokens: &Tokens, brace: usize) -> bool {
    let after_word = if tokens.before(brace, 1) == ")" { opener_of(tokens, brace - 1) } else { brace };
    tokens.before(after_word, 2) == "."
}

fn is_declared(tokens: &Tokens, close: usize) -> bool {
    let open = opener_of(tokens, close);
    let is_type =
        |at: usize| tokens.word(at).is_some_and(|word| word != "return") || matches!(tokens.text(at), ">" | "]");
    open >= 2 && !tokens.starts_line(open - 1) && is_type(open - 2)
}

fn opener_of(tokens: &Tokens, close: usize) -> usize {
    let mut depth = 0;
    let is_opener = |&at: &usize| {
        depth += i32::from(tokens.text(at) == ")") - i32::from(tokens.text(at) == "(");
        depth == 0
    };
    (close.saturating_sub(500)..=close).rev().find(is_opener).unwrap_or(close)
}

/// The call that is given the lambda, and the other words that can give it its type: its receiver, the variable that
/// it initializes, the result of the method that it is in.
fn context<'a>(
    tokens: &Tokens<'a>,
    at: usize,
    levels: &[Level<'a>],
    dialect: Dialect,
) -> (Option<&'a str>, Vec<&'a str>) {
    let is_trailing =
        tokens.text(at) == "{" && (tokens.before(at, 1) == ")" || tokens.word(at.wrapping_sub(1)).is_some());
    let inside = levels.iter().rev().take(MAX_LEVELS).position(|level| level.opener.is_some());
    // How many levels lie between the lambda and the statement that holds its call.
    let distance = if is_trailing { 0 } else { inside.map_or(0, |bracket| bracket + 1) };
    let mut outward = levels.iter().rev().take(MAX_LEVELS);
    let callee = outward.clone().nth(distance).and_then(|level| level.words.last().copied());
    let is_argument = !outward.clone().take(distance).any(|level| level.has_lambda || level.words.contains(&"="));
    if is_argument && callee.is_some_and(|callee| TAKE_FUNCTIONS.contains(&callee)) {
        return (callee, Vec::new());
    }
    let mut words = Vec::new();
    if dialect == Dialect::Kotlin {
        // Kotlin converts a function only where it is an argument, so only the call counts.
        let statement = outward.nth(distance).map_or(&[][..], last_words);
        words.extend(statement.rsplit(|word| *word == "=").next().unwrap_or_default());
    } else {
        let statements =
            outward.map(last_words).take_while(|words| !words.iter().any(|it| DECLARE_CLASSES.contains(it)));
        words.extend(statements.flat_map(|words| words.rsplit(|word| *word == ",").next().unwrap_or_default()));
    }
    words.retain(|word| *word != "=");
    (callee.filter(|word| !matches!(*word, "=" | ",")), words)
}

fn last_words<'l, 'a>(level: &'l Level<'a>) -> &'l [&'a str] {
    &level.words[level.words.len().saturating_sub(MAX_WORDS)..]
}

/// A function in a variable, or one that a call returns, is converted just as a lambda is.
fn may_pass_function(tokens: &Tokens, open: usize, dialect: Dialect, objects: &FxHashSet<&str>) -> bool {
    let Some(callee) = open.checked_sub(1).and_then(|at| tokens.word(at)) else { return false };
    if matches!(callee, "if" | "for" | "while" | "catch" | "when" | "switch")
        || matches!(tokens.before(open, 2), "fun" | "def" | "class")
    {
        return false;
    }
    if dialect == Dialect::Java || names_declared_method(tokens, open - 1, dialect) {
        return false;
    }
    let end = tokens.past_group(open) - 1;
    let commas = tokens.outermost(open + 1).take_while(|(at, _)| *at < end).filter(|(_, token)| token.text == ",");
    let is_object = |start: usize| match (tokens.text(start), tokens.text(start + 1)) {
        (")" | "new" | "object" | "null" | "this" | "true" | "false", _) => true,
        (_, ":") => true,
        (name, "," | ")") if objects.contains(name) => true,
        (name, "(") => name.starts_with(char::is_uppercase),
        _ => tokens.is_literal(start),
    };
    !commas.map(|(at, _)| at + 1).chain([open + 1]).all(is_object)
}

/// The variables that are declared with a class as their type, as in `entry: Entry`, or that hold a new object.
fn objects<'a>(tokens: &Tokens<'a>, dialect: Dialect) -> FxHashSet<&'a str> {
    let (mut objects, mut functions) = (FxHashSet::default(), FxHashSet::default());
    for (at, token) in tokens.iter().filter(|(_, token)| token.is_word()) {
        let declared = match (dialect, tokens.text(at + 1)) {
            (Dialect::Groovy, "," | ")" | "=") => at.checked_sub(1).and_then(|before| tokens.word(before)),
            (Dialect::Kotlin | Dialect::Scala, ":") => Some(tokens.text(at + 2)),
            _ => None,
        };
        let is_class = declared.is_some_and(|name| name.starts_with(char::is_uppercase))
            && declared.is_some_and(|name| !name.starts_with("Function") && name != "Closure")
            && !matches!((tokens.text(at + 3), tokens.text(at + 4)), ("=>", _) | (".", "("));
        if is_class || tokens.text(at + 1) == "=" && (tokens.text(at + 2) == "new" || tokens.is_literal(at + 2)) {
            objects.insert(token.text);
        } else if declared.is_some() {
            functions.insert(token.text);
        }
    }
    &objects - &functions
}
