//! The classes that a file mocks, found among its tokens: a mock is a subclass that no source declares.

use std::ops::Range;

use devirt_model::{Cause, Config, Doubt, Effects, Name, name};
use rustc_hash::FxHashSet;

use super::BUILT_IN;
use crate::syntax::tokens::{TokenKind, Tokens};

/// How far to look for the ends of a statement, in tokens.
const MAX_REACH: usize = 200;

pub struct Mocks<'a> {
    tokens: &'a Tokens<'a>,
    methods: Vec<&'a str>,
    /// By their simple names.
    annotations: Vec<&'a str>,
    /// Those that were given to `spy` or assigned a mock.
    variables: FxHashSet<&'a str>,
    doubts: Vec<Doubt>,
}

impl<'a> Mocks<'a> {
    pub fn new(config: &'a Config, tokens: &'a Tokens<'a>) -> Self {
        let all = [&*BUILT_IN, &config.frameworks].into_iter();
        let methods = all.clone().flat_map(|each| &each.mocking_methods).map(String::as_str).collect();
        let annotations =
            all.flat_map(|each| &each.mocking_annotations).filter_map(|name| name.rsplit('.').next()).collect();
        Self { tokens, methods, annotations, variables: FxHashSet::default(), doubts: Vec::new() }
    }

    /// `@Mock private Mailer mailer;`, or a method whose result is proxied: `@Bean Mailer mailer() {...}`.
    pub fn annotation(&mut self, mark: usize) {
        let name = self.tokens.skip_qualified_name(mark + 1) - 1;
        if self.annotations.contains(&self.tokens.spelling(name)) {
            let mut start = mark;
            while self.tokens.is(start, b'@') {
                start = self.tokens.skip_annotation(start);
            }
            let (by, after_name) = (Name::new(self.tokens.spelling(name)), self.next_of(start, b";=()"));
            self.mock_classes(name + 1..after_name, by);
            if self.tokens.is(after_name, b'(') || self.tokens.is(after_name, b'=') {
                let code = self.next_of(self.tokens.skip(after_name), b";{");
                self.mock_classes(
                    if self.tokens.is(after_name, b'=') { after_name..code } else { code..self.tokens.skip(code) },
                    by,
                );
            }
        }
    }

    /// `mock(Mailer.class)` names its class. `Mailer mailer = mock();` and `spy(mailer)` have it nearby.
    pub fn call(&mut self, name: usize) {
        let tokens = self.tokens;
        if !self.methods.contains(&tokens.spelling(name)) {
            return;
        }
        let close = tokens.partner(name + 1).min(name + MAX_REACH);
        let start = match (name + 2..close).find(|&index| tokens.kind(index) == TokenKind::ClassKeyword) {
            Some(literal) => literal - 2,
            None => {
                let statement = self.previous_of(name, b";{}");
                self.variables.extend(tokens.words(statement..close).filter(|&word| word != tokens.spelling(name)));
                statement
            }
        };
        self.mock_classes(start..close, Name::new(tokens.spelling(name)));
    }

    pub fn finish(mut self) -> Vec<Doubt> {
        let tokens = self.tokens;
        for index in 0..if self.variables.is_empty() { 0 } else { tokens.len() } {
            let is_declared = matches!(tokens.kind(index.wrapping_sub(1)), TokenKind::Word | TokenKind::Mark(b'>'));
            if (is_declared || tokens.is(index + 1, b'=')) && self.variables.contains(tokens.spelling(index)) {
                let end = if tokens.is(index + 1, b'=') { self.next_of(index, b";{}()") } else { index };
                self.mock_classes(self.previous_of(index, b";{}()")..end, name!("mock"));
            }
        }
        self.doubts
    }

    fn mock_classes(&mut self, range: Range<usize>, by: Name) {
        let classes = self.tokens.words(range).filter(|word| word.starts_with(char::is_uppercase));
        self.doubts.extend(Doubt::about_each(classes, Effects::EXTEND | Effects::CONSTRUCT, Cause::Framework(by)));
    }

    fn is_any_of(&self, index: usize, marks: &[u8]) -> bool {
        matches!(self.tokens.kind(index), TokenKind::Mark(mark) if marks.contains(&mark))
    }

    fn next_of(&self, from: usize, marks: &[u8]) -> usize {
        (from..from + MAX_REACH).find(|&index| self.is_any_of(index, marks)).unwrap_or(from + MAX_REACH)
    }

    fn previous_of(&self, from: usize, marks: &[u8]) -> usize {
        let limit = from.saturating_sub(MAX_REACH);
        (limit..from).rfind(|&index| self.is_any_of(index, marks)).unwrap_or(limit)
    }
}
