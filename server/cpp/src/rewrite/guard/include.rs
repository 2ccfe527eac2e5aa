//! `typeid` needs its header.

use devirt_cpp_syntax::WrittenCode;
use devirt_model::{Db, Edit, File, Span, identifiers, line_end};

use crate::rewrite::edit;

struct Directive<'a> {
    /// Without its `#`.
    text: &'a str,
    /// Past its last line.
    end: usize,
    is_in_braces: bool,
}

/// `None` where the code before an offset surely includes it.
pub fn include_typeinfo(db: &dyn Db, file: File, before: u32) -> Option<Edit> {
    let text = &file.text(db)[..before as usize];
    let offset = place_for_include(text)?;
    let terminator = if text.contains("\r\n") { "\r\n" } else { "\n" };
    Some(edit(file, Span::empty(offset as u32), format!("#include <typeinfo>{terminator}")))
}

/// After the first `#include` that is in no braces and under no `#if` but a header's guard, or else at the top.
fn place_for_include(text: &str) -> Option<usize> {
    let directives = directives(text);
    let (guard, rest) = directives.split_at(guard_length(&directives));
    let mut depth = 0;
    let includes = Vec::from_iter(rest.iter().filter(|directive| {
        depth += nesting_step(directive);
        depth == 0 && !directive.is_in_braces && directive.text.starts_with("include")
    }));
    if includes.iter().any(|include| include.text["include".len()..].trim_start().starts_with("<typeinfo>")) {
        return None;
    }
    let top = text.len() - text.trim_start_matches('\u{feff}').len();
    // A precompiled header must stay first.
    Some(includes.first().copied().or(guard.last()).map_or(top, |directive| directive.end))
}

fn directives(text: &str) -> Vec<Directive<'_>> {
    let (code, mut directives, mut braces) = (WrittenCode::new(text), Vec::new(), 0);
    for index in 0..code.token_count() {
        let (token, start) = (code.token(index), code.span(&(index..index + 1)).start as usize);
        if text[..start].ends_with('#') {
            let end = line_end(text, start + token.trim_end().len());
            directives.push(Directive { text: token.trim(), end, is_in_braces: braces > 0 });
        } else {
            braces += i32::from(token == "{") - i32::from(token == "}");
        }
    }
    directives
}

/// How many of the first directives are a header's guard.
fn guard_length(directives: &[Directive]) -> usize {
    match directives {
        [first, ..] if first.text.starts_with("pragma once") => 1,
        [first, second, ..]
            if first.text.starts_with("ifndef")
                && second.text.starts_with("define")
                && identifiers(first.text).nth(1) == identifiers(second.text).nth(1)
                && !closes_first(directives) =>
        {
            2
        }
        _ => 0,
    }
}

/// Whether the conditional that the directives start with ends among them.
fn closes_first(directives: &[Directive]) -> bool {
    let mut depth = 0;
    directives.iter().any(|directive| {
        depth += nesting_step(directive);
        depth == 0
    })
}

fn nesting_step(directive: &Directive) -> i32 {
    i32::from(directive.text.starts_with("if")) - i32::from(directive.text.starts_with("endif"))
}
