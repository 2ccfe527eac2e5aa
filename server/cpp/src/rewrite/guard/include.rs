//! `typeid` needs its header.

use devirt_model::{Db, Edit, File, Span, identifiers};

use crate::rewrite::edit;

/// It goes after the first `#include` that is under no `#if` but a header's guard, or else at the top.
pub fn include_typeinfo(db: &dyn Db, file: File, before: u32) -> Option<Edit> {
    let text = &file.text(db)[..before as usize];
    if text.contains("<typeinfo>") {
        return None;
    }
    let directives = text.split_inclusive('\n').filter_map(|line| {
        let directive = line.trim_start_matches('\u{feff}').trim_start().strip_prefix('#')?.trim_start();
        Some((directive, line.as_ptr().addr() - text.as_ptr().addr() + line.len()))
    });
    let directives = Vec::from_iter(directives);
    let guard_length = match directives[..] {
        [(first, _), ..] if first.starts_with("pragma once") => 1,
        [(first, _), (second, _), ..]
            if first.starts_with("ifndef")
                && second.starts_with("define")
                && identifiers(first).nth(1) == identifiers(second).nth(1)
                && !closes_first(&directives) =>
        {
            2
        }
        _ => 0,
    };
    let mut depth = 0;
    // A precompiled header must stay first.
    let include = directives[guard_length..].iter().find(|(directive, _)| {
        depth += nesting_step(directive);
        depth == 0 && directive.starts_with("include")
    });
    let top = text.len() - text.trim_start_matches('\u{feff}').len();
    let offset = include.or(directives[..guard_length].last()).map_or(top, |(_, end)| *end);
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    Some(edit(file, Span::empty(offset as u32), format!("#include <typeinfo>{line_end}")))
}

/// Whether the conditional that the directives start with ends among them.
fn closes_first(directives: &[(&str, usize)]) -> bool {
    let mut depth = 0;
    directives.iter().any(|(directive, _)| {
        depth += nesting_step(directive);
        depth == 0
    })
}

fn nesting_step(directive: &str) -> i32 {
    i32::from(directive.starts_with("if")) - i32::from(directive.starts_with("endif"))
}
