//! Tokens to syntax.
//!
//! A pass over the tokens cuts the code into declarators and expressions, and folds each name, literal and bracketed
//! list into one symbol. tree-sitter then parses what is left: see [`grammar`]. A fault therefore costs one statement.

mod declarator;
mod expression;
mod grammar;
mod local;
mod names;
mod operand;
mod slice;
mod specifiers;
mod statement;

use std::ops::Range;

use devirt_model::{Name, Span};

pub(crate) use self::declarator::{Declarator, Signature};
pub(crate) use self::names::Angles;
pub(crate) use self::specifiers::{DeclarationContext, Specifiers};
use crate::ast::Type;
use crate::limits::MAX_NESTING;
use crate::token::{Kind, Token, identifiers};

/// A cursor over tokens whose brackets are balanced. A method that gives `None` may leave it anywhere.
pub(crate) struct Parser<'t, 'a> {
    pub tokens: &'t [Token<'a>],
    partners: &'t [u32],
    pub at: usize,
    /// Where the innermost bracket closes.
    pub end: usize,
    /// What spans are relative to. `None` for an outline, which has none.
    origin: Option<u32>,
    depth: usize,
    /// Bounds the work that is thrown away by trying one reading and then another.
    fuel: usize,
    /// Of the tallest expression since this was last reset.
    height: usize,
    atoms: Vec<expression::Atom>,
    /// The identifiers that have been read as names. All others were passed over.
    understood: Vec<u32>,
    /// If only the statements are to be read that these tokens need. They are in order.
    pub wanted: Option<&'t [usize]>,
    /// The type in the `operator T` that was read last.
    pub conversion: Option<Type>,
    /// From each `=` to the token that ends the argument, for the caller to take.
    pub default_arguments: Vec<Range<usize>>,
}

impl<'t, 'a> Parser<'t, 'a> {
    pub fn new(tokens: &'t [Token<'a>], partners: &'t [u32], origin: Option<u32>) -> Self {
        Self {
            tokens,
            partners,
            at: 0,
            end: tokens.len(),
            origin,
            depth: 0,
            fuel: 16 * tokens.len() + 1024,
            height: 0,
            atoms: Vec::new(),
            understood: Vec::new(),
            wanted: None,
            conversion: None,
            default_arguments: Vec::new(),
        }
    }

    #[inline]
    pub fn kind(&self) -> Kind {
        self.kind_at(self.at)
    }

    #[inline]
    pub fn kind_at(&self, at: usize) -> Kind {
        if at < self.end { self.tokens[at].kind } else { Kind::End }
    }

    #[inline]
    pub fn next_kind(&self) -> Kind {
        self.kind_at(self.at + 1)
    }

    pub fn text_at(&self, at: usize) -> &'a str {
        if at < self.end { self.tokens[at].text } else { "" }
    }

    pub fn text(&self) -> &'a str {
        self.text_at(self.at)
    }

    pub fn is_done(&self) -> bool {
        self.at >= self.end
    }

    pub fn starts_line_at(&self, at: usize) -> bool {
        at < self.end && self.tokens[at].starts_line()
    }

    #[inline]
    pub fn eat(&mut self, kind: Kind) -> bool {
        let is_there = self.kind() == kind;
        self.at += usize::from(is_there);
        is_there
    }

    pub fn expect(&mut self, kind: Kind) -> Option<()> {
        self.eat(kind).then_some(())
    }

    pub fn eat_identifier(&mut self) -> Option<Name> {
        self.eat(Kind::Identifier).then(|| self.understand(self.at - 1))
    }

    /// Gives the name at a token, for which the caller now answers.
    pub fn understand(&mut self, at: usize) -> Name {
        self.understood.push(at as u32);
        self.tokens[at].name()
    }

    /// Past the token at `at`, or past the whole group if that opens one.
    #[inline]
    pub fn after(&self, at: usize) -> usize {
        if self.kind_at(at).opens() { self.partners[at] as usize + 1 } else { at + 1 }
    }

    pub fn partner(&self, bracket: usize) -> usize {
        self.partners[bracket] as usize
    }

    pub fn skip(&mut self) {
        self.at = self.after(self.at).min(self.end);
    }

    pub fn skip_parentheses(&mut self) {
        if self.kind() == Kind::OpenParen {
            self.skip();
        }
    }

    /// The first token from `at` on, outside brackets, that is of a wanted kind. Else the end.
    pub fn find(&self, mut at: usize, is_wanted: impl Fn(Kind) -> bool) -> usize {
        while at < self.end && !is_wanted(self.tokens[at].kind) {
            at = self.after(at);
        }
        at.min(self.end)
    }

    /// Reads the inside of the group that opens here, and goes on behind it.
    pub fn inside<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let after = self.after(self.at);
        let result = self.within(self.at + 1..after - 1, read);
        self.at = after;
        result
    }

    pub fn within<T>(&mut self, range: Range<usize>, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer_end = std::mem::replace(&mut self.end, range.end);
        self.at = range.start;
        let result = read(self);
        self.end = outer_end;
        result
    }

    /// Puts the cursor back where the reading fails.
    pub fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let (start, default_count, understood_count) = (self.at, self.default_arguments.len(), self.understood.len());
        let result = read(self);
        if result.is_none() {
            self.at = start;
            self.default_arguments.truncate(default_count);
            self.understood.truncate(understood_count);
        }
        result
    }

    /// Every recursion goes through here.
    #[inline]
    fn deeper<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.fuel = self.fuel.checked_sub(1).filter(|_| self.depth < MAX_NESTING)?;
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    /// From the token at `first` to the last one that was read.
    fn span_from(&self, first: usize) -> Span {
        let (first, last) = (self.span_at(first), self.span_at(self.at.max(first + 1) - 1));
        Span::new(first.start.min(last.start), last.end.max(first.end))
    }

    fn span_at(&self, at: usize) -> Span {
        let (Some(origin), Some(token)) = (self.origin, self.tokens.get(at)) else { return Span::default() };
        Span::new(token.span.start.saturating_sub(origin), token.span.end.saturating_sub(origin))
    }

    /// The identifiers that nothing has read, as those in `int sizes[shape->corners()];`, by their tokens.
    pub fn passed_over(&self) -> impl Iterator<Item = usize> {
        let mut is_understood = vec![false; self.tokens.len()];
        self.understood.iter().for_each(|&at| is_understood[at as usize] = true);
        (0..self.tokens.len()).filter(move |&at| self.tokens[at].is_identifier() && !is_understood[at])
    }

    fn names_in(&self, range: Range<usize>) -> Box<[Name]> {
        let mut seen = rustc_hash::FxHashSet::default();
        identifiers(&self.tokens[range]).filter(|token| seen.insert(token.text)).map(Token::name).collect()
    }
}
