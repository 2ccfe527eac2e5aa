//! Java's qualified names in a text: `shop.Cart`, `shop.Cart$Line`, `shop.Cart.total`.

use devirt_model::{Cause, Effects, is_identifier_char};

use crate::notes::Notes;

/// All that can be done to a class without deriving from it.
pub const USED: Effects = Effects::USE.union(Effects::REFLECT);
/// A reader that is not known may also derive from it.
pub const CROSSED: Effects = USED.union(Effects::EXTEND);

/// A name that is a value of its own gets `effects`. One in a sentence, a command or a key is at most used.
pub fn read(notes: &mut Notes, text: &str, effects: Effects, cause: Cause) {
    for run in dotted_runs(text) {
        let start = run.as_ptr().addr() - text.as_ptr().addr();
        let is_value = is_delimited(&text[..start], &text[start + run.len()..]);
        note(notes, run, if is_value { effects } else { effects & USED }, cause);
    }
}

/// Each name gets `effects`, wherever it stands.
pub fn read_all(notes: &mut Notes, text: &str, effects: Effects, cause: Cause) {
    dotted_runs(text).for_each(|run| note(notes, run, effects, cause));
}

pub fn dotted_runs(text: &str) -> impl Iterator<Item = &str> {
    let runs = text.split(|next| !(is_identifier_char(next) || next == '.'));
    runs.filter(|run| run.len() < 1000 && run.trim_end_matches('.').contains('.'))
}

/// By convention a package's name is in lower case. Where no part is in upper case, the last may still be a class.
fn note(notes: &mut Notes, run: &str, effects: Effects, cause: Cause) {
    // Rhino's `Packages.shop.Cart`.
    let run = run.strip_prefix("Packages.").unwrap_or(run);
    let parts = Vec::from_iter(run.split(['.', '$']).filter(|part| !part.is_empty()));
    if parts.iter().take(2).any(|part| part.starts_with(|first: char| first.is_ascii_digit())) {
        return;
    }
    let is_capitalized = |part: &&str| part.starts_with(char::is_uppercase);
    let Some(last) = parts.iter().rposition(is_capitalized).or(parts.len().checked_sub(1)) else { return };
    let first = parts.iter().position(is_capitalized).unwrap_or(last);
    for at in first..=last {
        let is_named = at + 1 == parts.len();
        notes.class(parts[at], &parts[..=at].join("."), if is_named { effects } else { effects & USED }, cause);
    }
    parts[last + 1..].iter().for_each(|member| notes.property(member, cause));
}

fn is_delimited(before: &str, after: &str) -> bool {
    let before = before.trim_end_matches([' ', '\t']).chars().next_back();
    let after = after.trim_start_matches([' ', '\t']).chars().next();
    before.is_none_or(|last| "\n\r=:,;\"'`>[(<-|}".contains(last))
        && after.is_none_or(|next| "\n\r,;\"'`<>])}\\#|".contains(next))
}
