//! The other languages of the JVM. Any word may be a use; only a supertype, a coercion or a function adds a target.

mod carriers;
mod functions;
mod supertypes;

use devirt_model::{Cause, Effects, identifiers};

pub use self::supertypes::read as read_supertypes;
use crate::class_names::USED;
use crate::format::Dialect;
use crate::notes::Notes;
use crate::tokens::Tokens;

/// The code is not typed, so a class that it names may be mocked or cast in it. That blocks advice and nothing else.
const NAMED: Effects = USED.union(Effects::PENDING);

pub fn read(notes: &mut Notes, text: &str, dialect: Dialect) {
    let tokens = Tokens::of(text);
    for (at, token) in tokens.iter() {
        use_words(notes, token.text, dialect);
        if is_class_literal(&tokens, at) {
            notes.doubt(token.text, Effects::EXTEND, Cause::Reflection);
        }
    }
    operators(dialect).iter().for_each(|name| notes.implied_call(name, Cause::ForeignCode));
    supertypes::read(notes, &tokens, dialect);
    functions::read(notes, &tokens, dialect);
    carriers::read(notes, &tokens, dialect);
}

pub fn read_weaving(notes: &mut Notes, text: &str) {
    for (_, token) in Tokens::of(text).iter() {
        notes.words(token.text, Effects::CODE | Effects::REFLECT, Cause::ForeignCode);
        notes.properties(token.text, Cause::ForeignCode);
    }
}

pub fn read_clojure(notes: &mut Notes, text: &str) {
    let code = || text.lines().filter(|line| !line.trim_start().starts_with(';')).flat_map(identifiers);
    let derives =
        code().any(|word| matches!(word, "reify" | "proxy" | "deftype" | "defrecord" | "implements" | "extends"));
    for word in code() {
        use_words(notes, word, Dialect::Groovy);
        notes.function_for(word, Cause::Escapes);
        if derives {
            notes.doubt(word, Effects::EXTEND, Cause::ForeignSubclass);
        }
    }
}

/// A string's words count too, since it may hold expressions.
fn use_words(notes: &mut Notes, text: &str, dialect: Dialect) {
    for word in identifiers(text).flat_map(|word| word.split('$')) {
        notes.doubt(word, NAMED, Cause::ForeignCode);
        if matches!(dialect, Dialect::Kotlin | Dialect::Groovy) && word.starts_with(char::is_lowercase) {
            notes.property(word, Cause::ForeignCode);
        }
    }
}

/// `Till::class`, `Till.class` or `classOf[Till]`, which can be given to whatever makes a proxy.
fn is_class_literal(tokens: &Tokens, at: usize) -> bool {
    tokens.word(at).is_some()
        && (matches!(tokens.text(at + 1), "::" | ".") && tokens.text(at + 2) == "class"
            || tokens.before(at, 2) == "classOf" && tokens.before(at, 1) == "[")
}

/// The methods that the language's own syntax calls.
#[rustfmt::skip]
fn operators(dialect: Dialect) -> &'static [&'static str] {
    match dialect {
        Dialect::Kotlin => &[
            "get", "set", "invoke", "contains", "iterator", "hasNext", "next", "compareTo", "plus", "minus", "times",
            "div", "rem", "inc", "dec", "not", "rangeTo", "unaryMinus", "plusAssign", "minusAssign", "getValue",
            "setValue", "component1", "component2", "component3",
        ],
        Dialect::Scala => &["apply", "update", "unapply", "foreach", "map", "flatMap", "filter", "withFilter"],
        Dialect::Groovy => &[
            "getAt", "putAt", "get", "call", "iterator", "isCase", "compareTo", "plus", "minus", "multiply", "div",
            "mod", "next", "previous", "negative", "leftShift", "rightShift", "and", "or", "asBoolean",
        ],
        Dialect::Java => &["iterator", "close"],
    }
}
