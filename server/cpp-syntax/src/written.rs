//! A body as it is written, with its macros unexpanded: its tokens, and where each statement starts and ends.
//!
//! Rewrites move and repeat whole statements, which the syntax tree does not locate.

use std::ops::Range;

use devirt_model::Span;

use crate::lexer::Lexer;
use crate::token::Kind;

/// What is nested deeper is one statement.
const MAX_DEPTH: usize = 200;

pub struct WrittenCode<'a> {
    text: &'a str,
    tokens: Vec<WrittenToken>,
    /// One comes before those inside it.
    pub statements: Vec<WrittenStatement>,
}

struct WrittenToken {
    span: Span,
    kind: Kind,
    /// The index of the token that closes it, which for most is itself.
    closer: usize,
}

pub struct WrittenStatement {
    pub form: StatementForm,
    pub tokens: Range<usize>,
    /// Into [`WrittenCode::statements`].
    pub parent: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StatementForm {
    /// Also a lambda's body.
    Block,
    If,
    Switch,
    Loop,
    /// An expression, a declaration or a jump, with its semicolon.
    Simple,
    /// A `try`, a `catch`, or a macro with a block.
    Other,
    Label,
    Directive,
}

impl<'a> WrittenCode<'a> {
    pub fn new(text: &'a str) -> Self {
        let (mut lexer, mut tokens, mut open) = (Lexer::of_file(text), Vec::<WrittenToken>::new(), Vec::new());
        loop {
            let (token, index) = (lexer.next_token(), tokens.len());
            match token.text {
                _ if token.kind == Kind::End => break,
                "(" | "[" | "{" => open.push(index),
                ")" | "]" | "}" => open.pop().into_iter().for_each(|opener: usize| tokens[opener].closer = index),
                _ => {}
            }
            tokens.push(WrittenToken { span: token.span, kind: token.kind, closer: index });
        }
        let mut code = Self { text, tokens, statements: Vec::new() };
        // A constructor's initializers come before the block.
        let mut groups = std::iter::successors(Some(0), |&at| (at + 1 < code.token_count()).then(|| code.after(at)));
        let is_last_block = |&at: &usize| code.token(at) == "{" && code.after(at) == code.token_count();
        let block = groups.find(is_last_block).unwrap_or(0);
        code.read_all(block..code.token_count(), None, 0);
        code
    }

    pub fn token_count(&self) -> usize {
        self.tokens.len()
    }

    /// Empty past the end.
    pub fn token(&self, index: usize) -> &'a str {
        self.tokens.get(index).map_or("", |token| &self.text[token.span.range()])
    }

    pub fn is_identifier(&self, index: usize) -> bool {
        self.tokens.get(index).is_some_and(|token| token.kind == Kind::Identifier)
    }

    /// The range must not be empty.
    pub fn span(&self, tokens: &Range<usize>) -> Span {
        Span::new(self.tokens[tokens.start].span.start, self.tokens[tokens.end - 1].span.end)
    }

    /// Those that start within a span.
    pub fn tokens_in(&self, span: Span) -> Range<usize> {
        let before = |offset: u32| self.tokens.partition_point(|token| token.span.start < offset);
        before(span.start)..before(span.end)
    }

    /// The statements around a token, the innermost first.
    pub fn around(&self, token: usize) -> impl Iterator<Item = &WrittenStatement> {
        let innermost = self.statements.iter().rfind(|statement| statement.tokens.contains(&token));
        std::iter::successors(innermost, |statement| statement.parent.map(|parent| &self.statements[parent]))
    }

    /// The tokens that are names with a parenthesis after them.
    pub fn called(&self, tokens: Range<usize>) -> impl Iterator<Item = usize> {
        tokens.filter(|&index| self.is_identifier(index) && self.token(index + 1) == "(")
    }

    /// Past a token, or past the brackets that it opens.
    pub fn after(&self, index: usize) -> usize {
        self.tokens.get(index).map_or(index, |token| token.closer) + 1
    }

    fn read_all(&mut self, tokens: Range<usize>, parent: Option<usize>, depth: usize) {
        let mut at = tokens.start;
        while at < tokens.end {
            at = self.read(at..tokens.end, parent, depth);
        }
    }

    /// Reads the first statement of some tokens, and gives its end.
    fn read(&mut self, tokens: Range<usize>, parent: Option<usize>, depth: usize) -> usize {
        if tokens.is_empty() || depth > MAX_DEPTH {
            return tokens.end;
        }
        let (at, limit, own) = (tokens.start, tokens.end, self.statements.len());
        self.statements.push(WrittenStatement { form: StatementForm::Simple, tokens, parent });
        let inner = |code: &mut Self, start: usize| code.read(start..limit, Some(own), depth + 1);
        let head = if self.token(at + 1) == "constexpr" { at + 2 } else { at + 1 };
        let past_head = self.after(head);
        let (form, end) = match self.token(at) {
            _ if self.tokens[at].kind == Kind::Directive => (StatementForm::Directive, at + 1),
            "{" => {
                self.read_all(at + 1..(self.after(at) - 1).min(limit), Some(own), depth + 1);
                (StatementForm::Block, self.after(at))
            }
            "if" => {
                let end = inner(self, past_head);
                (StatementForm::If, if self.token(end) == "else" { inner(self, end + 1) } else { end })
            }
            "for" | "while" => (StatementForm::Loop, inner(self, past_head)),
            "do" => {
                let condition = inner(self, at + 1) + 1;
                (StatementForm::Loop, self.after(condition) + 1)
            }
            "switch" => (StatementForm::Switch, inner(self, past_head)),
            "try" => (StatementForm::Other, inner(self, at + 1)),
            "catch" => (StatementForm::Other, inner(self, past_head)),
            "case" | "default" => (StatementForm::Label, self.past(":", at..limit)),
            _ if self.is_identifier(at) && self.token(head) == ":" => (StatementForm::Label, past_head),
            _ if self.is_identifier(at) && self.token(head) == "(" && self.token(past_head) == "{" => {
                (StatementForm::Other, inner(self, past_head))
            }
            _ => {
                let end = self.past(";", at..limit);
                self.read_lambdas(at..end.min(limit), own, depth);
                (StatementForm::Simple, end)
            }
        };
        let end = end.clamp(at + 1, limit);
        self.statements[own] = WrittenStatement { form, tokens: at..end, parent };
        end
    }

    /// Braces with a semicolon in them are no initializer.
    fn read_lambdas(&mut self, tokens: Range<usize>, parent: usize, depth: usize) {
        let mut at = tokens.start;
        while at < tokens.end {
            let is_block = self.token(at) == "{" && matches!(self.token(self.after(at).saturating_sub(2)), ";" | "}");
            at = if is_block { self.read(at..tokens.end, Some(parent), depth + 1) } else { at + 1 };
        }
    }

    fn past(&self, wanted: &str, tokens: Range<usize>) -> usize {
        let mut outermost = std::iter::successors(Some(tokens.start), |&at| Some(self.after(at)));
        outermost.find(|&at| at + 1 >= tokens.end || self.token(at) == wanted).map_or(tokens.end, |at| at + 1)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn a_token_is_within_the_statements_around_it() {
        let text = ": a{1} { do if (b) c(); else for (;;) d([] { here(); }); while (e); f(); }";
        let code = WrittenCode::new(text);
        let token = (0..code.token_count()).find(|&index| code.token(index) == "here").unwrap();
        let around = Vec::from_iter(code.around(token).map(|each| &text[code.span(&each.tokens).range()]));
        assert_eq!(around[..4], ["here();", "{ here(); }", "d([] { here(); });", "for (;;) d([] { here(); });"]);
        assert_eq!(around[5], "do if (b) c(); else for (;;) d([] { here(); }); while (e);");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn any_text_gives_statements_within_their_parents(text in "(if |do |else |case |for |a|[(){};:]|\n#x\n){0,30}") {
            let code = WrittenCode::new(&text);
            for statement in &code.statements {
                let span = code.span(&statement.tokens);
                prop_assert!(span.start <= span.end);
                prop_assert!(statement.parent.is_none_or(|at| code.statements[at].tokens.start <= statement.tokens.start));
            }
        }
    }
}
