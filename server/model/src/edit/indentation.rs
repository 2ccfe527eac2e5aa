//! How the lines around a statement are broken and indented, for the code that a rewrite puts in its place.

use crate::{Span, line_end, line_start};

pub struct Indentation {
    /// With the indentation of the next line.
    pub line_break: String,
    step: String,
}

impl Indentation {
    pub fn at(text: &str, offset: usize) -> Self {
        let start = line_start(text, offset);
        let (line, own) = (&text[start..line_end(text, offset)], indent_of(&text[start..]));
        let is_code = |line: &&str| !line.trim().is_empty() && !line.trim_start().starts_with(['*', '#', '/']);
        let outer = text[..start].lines().rev().filter(is_code).map(indent_of).find(|other| other.len() < own.len());
        let step = outer.and_then(|outer| own.strip_prefix(outer)).unwrap_or("    ");
        Self { line_break: format!("{}{own}", if line.ends_with("\r\n") { "\r\n" } else { "\n" }), step: step.into() }
    }

    /// A break before a line that is indented one step further.
    pub fn inner_break(&self) -> String {
        format!("{}{}", self.line_break, self.step)
    }

    pub fn braced(&self, statements: &str) -> String {
        let (outer, inner) = (&self.line_break, self.inner_break());
        let indented =
            if may_have_long_literal(statements) { statements.into() } else { statements.replace(outer, &inner) };
        format!("{{{inner}{indented}{outer}}}")
    }

    /// Puts statements in braces where one stood alone, at `span` of `text`. The first brace joins the head above it.
    pub fn braced_in_place(&self, text: &str, span: Span, statements: &str) -> (Span, String) {
        let head = text[..span.start as usize].trim_end();
        let last_line = &head[line_start(head, head.len())..];
        let is_below = text[head.len()..span.start as usize].contains('\n');
        if !is_below || !(head.ends_with(')') || head.ends_with("else")) || last_line.contains(['/', '#']) {
            return (span, self.braced(statements));
        }
        let outer_break = self.line_break.strip_suffix(&self.step).unwrap_or(&self.line_break);
        (Span::new(head.len() as u32, span.end), format!(" {{{}{statements}{outer_break}}}", self.line_break))
    }

    /// `if`, `else if` and `else`, from tests with their statements.
    pub fn chain(&self, branches: &[(String, String)], fallback: &str) -> String {
        let tests = branches.iter().map(|(test, statement)| format!("if ({test}) {} else ", self.braced(statement)));
        tests.collect::<String>() + &self.braced(fallback)
    }

    /// `?:`, from tests with their values. A long one has a line for each.
    pub fn conditional(&self, branches: &[(String, String)], fallback: &str) -> String {
        const MAX_ONE_LINE_BYTES: usize = 80;
        let parts = branches.iter().map(|(test, value)| format!("{test} ? {value}")).chain([fallback.to_owned()]);
        let parts = Vec::from_iter(parts);
        let is_short = parts.iter().map(String::len).sum::<usize>() <= MAX_ONE_LINE_BYTES;
        parts.join(&if is_short { " : ".to_owned() } else { format!("{}: ", self.inner_break()) })
    }
}

/// A raw string, a text block or a continued line, whose indentation is part of its value.
fn may_have_long_literal(code: &str) -> bool {
    ["R\"", "\"\"\"", "\\\n", "\\\r"].iter().any(|sign| code.contains(sign))
}

fn indent_of(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}
