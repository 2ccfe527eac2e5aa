//! Finishes the statements that are still being typed, so that the rest of their body is understood as ever.
//!
//! `if (pen.fits(nib,` before a closing brace, or before a line that is indented no deeper, is read as
//! `if (pen.fits(nib, null));`.

use std::ops::Range;

use super::brackets::indent_of;
use super::tokens::{TokenKind, Tokens};

/// In the order of the tokens, none inside another.
pub type Completion = Vec<Replacement>;

pub struct Replacement {
    pub tokens: Range<usize>,
    pub text: String,
    /// It takes out code, and not just a dot or the text of a string.
    pub is_loss: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Remedy {
    Finish,
    /// For what cannot be finished so simply, such as `for (int` or `flag ? 1`.
    LeaveOut,
}

/// The statement that we are in, in one pair of braces.
#[derive(Default)]
struct Statement {
    start: usize,
    /// Its brackets that are open.
    open: Vec<usize>,
    has_block: bool,
    /// The braces are those of an array's elements.
    is_in_array: bool,
    /// What must follow the braces, and the keywords that start it.
    sequel: Option<(&'static str, [&'static str; 2])>,
}

pub fn completion(tokens: &Tokens, remedy: Remedy) -> Completion {
    let (mut completion, mut around, mut current) = (Completion::new(), Vec::new(), Statement::default());
    let mut sequels = Vec::new();
    for index in 0..tokens.len() {
        if current.breaks_off_before(tokens, index) {
            completion.push(match remedy {
                Remedy::LeaveOut if !current.has_block => {
                    Replacement { tokens: current.start..index, text: String::new(), is_loss: true }
                }
                _ => current.ending(tokens, index),
            });
            current.restart_at(index);
        }
        match tokens.kind(index) {
            TokenKind::Mark(b'(' | b'[') => current.open.push(index),
            TokenKind::Mark(b')' | b']') => _ = current.open.pop(),
            TokenKind::Mark(b';') if current.open.is_empty() => current.restart_at(index + 1),
            TokenKind::Mark(b'{') => {
                let inner = current.first_in_braces(tokens, index);
                around.push(std::mem::replace(&mut current, inner));
            }
            TokenKind::Mark(b'}') => {
                let inner = std::mem::replace(&mut current, around.pop().unwrap_or_default());
                sequels.extend(inner.sequel.map(|sequel| (index + 1, sequel)));
                current.has_block = true;
                if current.open.is_empty() && !inner.is_in_array && !current.needs_semicolon(tokens, index) {
                    current.restart_at(index + 1);
                }
            }
            _ => {}
        }
    }
    for (at, (text, keywords)) in sequels {
        let is_left_out = || completion.iter().any(|each| each.is_loss && each.tokens.start == at);
        if !keywords.contains(&tokens.spelling(at)) || is_left_out() {
            completion.push(Replacement { tokens: at..at, text: text.to_owned(), is_loss: false });
        }
    }
    completion.sort_by_key(|each| (each.tokens.start, each.tokens.end));
    completion
}

impl Statement {
    fn restart_at(&mut self, start: usize) {
        (self.start, self.has_block) = (start, false);
        self.open.clear();
    }

    fn first_in_braces(&self, tokens: &Tokens, brace: usize) -> Self {
        let before = brace.wrapping_sub(1);
        let is_in_array = self.is_in_array || matches!(tokens.kind(before), TokenKind::Mark(b'=' | b']' | b'('));
        let sequel = match tokens.spelling(before) {
            "try" => Some(("finally{}", ["catch", "finally"])),
            "do" => Some(("while(null);", ["while"; 2])),
            _ => None,
        };
        let is_in_array = is_in_array && !matches!(tokens.kind(before), TokenKind::Mark(b')') | TokenKind::Arrow);
        Self { start: brace + 1, is_in_array, sequel, ..Self::default() }
    }

    /// Whether the braces that end at `closer` are part of an expression: `return new Task() {}`.
    fn needs_semicolon(&self, tokens: &Tokens, closer: usize) -> bool {
        let outermost = std::iter::successors(Some(self.start), |&index| Some(tokens.skip(index)));
        let mut before = outermost.take_while(|&index| index < closer).take(MAX_LOOKED_AT);
        before.any(|index| matches!(tokens.spelling(index), "=" | "return" | "new"))
    }

    fn breaks_off_before(&self, tokens: &Tokens, next: usize) -> bool {
        if next == self.start || self.is_in_array || self.open.last().is_some_and(|&it| tokens.partner(it) != it) {
            return false;
        }
        let (last, indent) = (next - 1, |index: usize| indent_of(tokens.text, tokens.list[index].span.start as usize));
        match tokens.kind(next) {
            TokenKind::Mark(b'}') => !tokens.is(last, b':') || !self.open.is_empty(),
            TokenKind::Mark(b';') => match self.open.last() {
                Some(&open) => !matches!(tokens.spelling(open.wrapping_sub(1)), "for" | "try"),
                None => lacks_operand(tokens, last) || tokens.is(last, b'.'),
            },
            TokenKind::Word | TokenKind::Keyword | TokenKind::Modifier | TokenKind::New | TokenKind::ClassKeyword => {
                tokens.list[next].starts_line
                    && !tokens.is(self.start, b'@')
                    && (!self.open.is_empty() || !lacks_operand(tokens, last))
                    && indent(next) <= indent(self.start)
            }
            _ => false,
        }
    }

    fn ending(&self, tokens: &Tokens, next: usize) -> Replacement {
        let mut line = (self.start..next).rev().take_while(|&at| at + 1 == next || !tokens.list[at + 1].starts_line);
        let is_qualified = |at: &usize| matches!(tokens.kind(*at), TokenKind::Word | TokenKind::Mark(b'.'));
        let before_name = (self.start..next).rfind(|at| !is_qualified(at));
        let (from, operand) = match line.find(|&at| tokens.kind(at) == TokenKind::Stray) {
            Some(quote) => (quote, " null"),
            None if matches!(tokens.spelling(next - 1), "." | "::") => (next - 1, ""),
            // The first half of `==`.
            None if tokens.is(next - 1, b'=') && tokens.is(next.wrapping_sub(2), b')') => (next, "=null"),
            None if tokens.kind(next - 1) == TokenKind::New => (next - 1, " null"),
            None if before_name.is_some_and(|at| tokens.kind(at) == TokenKind::New) => (next, "()"),
            None => (next, if lacks_operand(tokens, next - 1) { " null" } else { "" }),
        };
        let closers = self.open.iter().rev().filter(|&&open| open < from);
        let closers = closers.map(|&open| if tokens.is(open, b'(') { ')' } else { ']' });
        let semicolon = (!tokens.is(next, b';')).then_some(';');
        Replacement {
            tokens: from..next,
            text: operand.chars().chain(closers).chain(semicolon).collect(),
            is_loss: false,
        }
    }
}

/// How many tokens at the start of a statement tell what it is.
const MAX_LOOKED_AT: usize = 64;

fn lacks_operand(tokens: &Tokens, last: usize) -> bool {
    match tokens.kind(last) {
        TokenKind::Mark(b'(' | b')' | b']' | b'}' | b'.' | b';') => false,
        // `count++`
        TokenKind::Mark(sign @ (b'+' | b'-')) => !tokens.is(last.wrapping_sub(1), sign),
        TokenKind::Mark(_) | TokenKind::Arrow => true,
        _ => false,
    }
}
