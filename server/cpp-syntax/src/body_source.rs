//! What is kept of a body so that it can be parsed on demand, alone.

use std::ops::Range;
use std::sync::Arc;

use devirt_model::Word;

use crate::ast::BodySyntax;
use crate::brackets;
use crate::lexer::Lexer;
use crate::parse::Parser;
use crate::preprocess::{Macro, replay};
use crate::stored_tokens::StoredTokens;
use crate::token::{Kind, words_of};

/// All that a body's syntax depends on. An edit elsewhere in the file leaves it equal.
#[derive(Clone)]
pub struct BodySource {
    pub(crate) text: Arc<str>,
    pub(crate) range: Range<usize>,
    pub(crate) recipe: Recipe,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BodyKind {
    Function,
    /// These two start with their `=` or bracket, and take in the token that ends them.
    Initializer,
    Expression,
}

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Recipe {
    pub kind: BodyKind,
    pub tokens: Tokens,
}

#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Tokens {
    /// Those of its text, which starts on a line of this indent, expanded with these macros.
    InText { indent: u16, macros: Option<Arc<[Arc<Macro>]>> },
    /// Where a macro wrote its braces, or it holds a directive or a class.
    Stored(Arc<StoredTokens>),
}

impl BodySource {
    pub fn text(&self) -> &str {
        &self.text[self.range.clone()]
    }
}

impl PartialEq for BodySource {
    fn eq(&self, other: &Self) -> bool {
        self.recipe == other.recipe && self.text() == other.text()
    }
}

impl Eq for BodySource {}

impl std::fmt::Debug for BodySource {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "BodySource({:?})", self.range)
    }
}

pub fn parse_body(source: &BodySource) -> BodySyntax {
    parse(source, None)
}

/// It may leave out any statement that has no wanted word and declares nothing for one that has.
pub fn parse_slice(source: &BodySource, is_wanted: &mut dyn FnMut(Word) -> bool) -> BodySyntax {
    parse(source, Some(is_wanted))
}

fn parse(source: &BodySource, is_wanted: Option<&mut dyn FnMut(Word) -> bool>) -> BodySyntax {
    let (mut tokens, origin, has_directive) = match &source.recipe.tokens {
        Tokens::InText { indent, macros } => {
            let lexer = Lexer::of_part(&source.text, source.range.clone(), *indent);
            (replay(lexer, source.range.len(), macros.as_deref().unwrap_or_default()), source.range.start as u32, false)
        }
        Tokens::Stored(stored) => (stored.tokens(source.text()), 0, stored.has_directive),
    };
    if source.recipe.kind != BodyKind::Function {
        tokens.pop();
    }
    let partners = brackets::pair(&mut tokens);
    let mut parser = Parser::new(&tokens, &partners, Some(origin));
    let wanted = is_wanted
        .map(|is_wanted| Vec::from_iter(words_of(&tokens).filter(|&(_, word)| is_wanted(word)).map(|(at, _)| at)));
    parser.wanted = wanted.as_deref();
    let mut body = BodySyntax::default();
    match source.recipe.kind {
        _ if tokens.is_empty() => {}
        BodyKind::Function => body = parser.function_body(),
        BodyKind::Initializer => body.statements.extend(parser.variable_initializer()),
        BodyKind::Expression => body.statements.push(parser.default_argument()),
    }
    let is_asked_for = |at: &usize| wanted.as_ref().is_none_or(|wanted| wanted.binary_search(at).is_ok());
    body.passed_over = parser.passed_over().filter(is_asked_for).map(|at| tokens[at].name()).collect();
    body.is_unordered =
        has_directive || tokens.iter().any(|token| token.kind == Kind::Goto || token.text.ends_with("setjmp"));
    body
}
