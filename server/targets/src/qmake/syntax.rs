//! A qmake script as nested statements. A scope opens with a brace, or with a colon for the rest of its line.

use crate::make::makefile::{find_outside, logical_lines};

const MAX_NESTING: usize = 40;

pub enum Statement {
    Simple(String),
    /// What stands before the brace or the colon, and the body.
    Scope(String, Vec<Statement>),
}

pub fn parse(text: &str) -> Vec<Statement> {
    // A comment does not end a continued line.
    let uncommented = text.lines().filter(|line| !line.trim_start().starts_with('#'));
    let text =
        String::from_iter(uncommented.flat_map(|line| [line.split('#').next().unwrap_or(line).trim_end(), "\n"]));
    let mut nesting = Nesting::default();
    for (_, line) in logical_lines(&text) {
        nesting.read_line(&line);
    }
    nesting.close(nesting.open.len());
    nesting.outermost
}

/// `name(arguments)`.
pub fn call(text: &str) -> Option<(&str, &str)> {
    let (name, rest) = text.trim().split_once('(')?;
    Some((name.trim(), &rest[..find_outside(rest, &[')'])?]))
}

#[derive(Default)]
struct Nesting {
    outermost: Vec<Statement>,
    /// The heads of the scopes that are open, each with its body so far.
    open: Vec<(String, Vec<Statement>)>,
}

impl Nesting {
    fn read_line(&mut self, line: &str) {
        let (mut rest, mut colons) = (line.trim(), 0);
        while !rest.is_empty() {
            let at = find_outside(rest, &['=', ':', '{', '}']).filter(|at| !rest[..*at].ends_with("$$"));
            let sign = at.and_then(|at| rest[at..].chars().next());
            let end = if matches!(sign, Some('=') | None) { find_outside(rest, &['}']) } else { at };
            let (piece, after) = rest.split_at(end.unwrap_or(rest.len()));
            let piece = piece.trim().to_owned();
            if matches!(sign, Some(':' | '{')) && self.open.len() < MAX_NESTING {
                if sign == Some(':') {
                    colons += 1;
                } else {
                    // The conditions before the brace end with it, so only the last is kept.
                    self.close(std::mem::take(&mut colons));
                }
                self.open.push((piece, Vec::new()));
            } else {
                self.add(Statement::Simple(piece));
                if after.starts_with('}') {
                    self.close(std::mem::take(&mut colons) + 1);
                }
            }
            rest = after.get(1..).unwrap_or_default().trim();
        }
        self.close(colons);
    }

    fn close(&mut self, count: usize) {
        for _ in 0..count {
            let Some((head, body)) = self.open.pop() else { return };
            self.add(Statement::Scope(head, body));
        }
    }

    fn add(&mut self, statement: Statement) {
        self.open.last_mut().map_or(&mut self.outermost, |(_, body)| body).push(statement);
    }
}
