//! Macro expansion, by the standard's rules. A use that does not fit its macro is left as it is written.

use std::ops::Range;
use std::sync::Arc;

use devirt_model::{Effects, Name, Span, Word};
use smallvec::SmallVec;

use super::definition::{Macro, Piece, Replacement};
use crate::lexer::Lexer;
use crate::limits::{MAX_EXPANSION_DEPTH, MAX_FILE_TOKENS, MAX_FILE_WORK, MAX_LATE_USE_WORK, MAX_USE_WORK};
use crate::token::{Kind, Marks, Token};

/// Where the tokens and the macros come from.
pub(crate) trait Source<'a> {
    fn next_token(&mut self) -> Token<'a>;

    fn definition(&mut self, name: &Token) -> Option<Arc<Macro>>;

    /// The macro that [`Self::definition`] gave for `name` is being expanded.
    fn note_use(&mut self, _name: &Token, _arguments: &[Token]) {}

    /// Whether every definition of the macro says `final`.
    fn is_always_final(&mut self, _name: &Token) -> bool {
        true
    }

    /// A built-in macro says that its framework does this with the names among `tokens`.
    fn note_framework(&mut self, _name: &Token, _tokens: &[Token], _effects: Effects) {}

    /// Tells apart the uses of macros, by their order so that it does not change with an edit between them.
    fn unique_number(&mut self, _name: &Token) -> u32 {
        0
    }

    /// These tokens were dropped unexpanded, because of a limit.
    fn note_limit(&mut self, _tokens: &[Token]) {}
}

pub(crate) fn expand<'a>(source: &mut impl Source<'a>, expected_length: usize) -> Vec<Token<'a>> {
    let mut expander = Expander {
        source,
        waiting: Vec::new(),
        active: Vec::new(),
        depth: 0,
        work: 0,
        work_limit: 0,
        is_late: false,
        outermost_use: Vec::new(),
    };
    let mut output = Output { tokens: Vec::with_capacity(expected_length), last_word: 0 };
    expander.run(&mut output);
    output.tokens
}

struct Expander<'s, 'a, S> {
    source: &'s mut S,
    /// What is read before the source goes on, the next token last.
    waiting: Vec<Token<'a>>,
    /// The macros whose expansions are among `waiting`.
    active: Vec<Word>,
    /// Of arguments that are being expanded.
    depth: usize,
    /// The tokens copied so far.
    work: usize,
    work_limit: usize,
    is_late: bool,
    /// The name and arguments from which all that is waiting came.
    outermost_use: Vec<Token<'a>>,
}

struct LimitReached;

#[derive(Default)]
struct Arguments<'a> {
    /// With the parentheses and commas.
    tokens: Vec<Token<'a>>,
    ranges: SmallVec<[Range<usize>; 4]>,
}

impl<'a, S: Source<'a>> Expander<'_, 'a, S> {
    fn run(&mut self, output: &mut Output<'a>) {
        let mut use_start = 0;
        loop {
            let mut token = self.next_unexpanded();
            if token.kind == Kind::End {
                return;
            }
            if output.tokens.len() >= MAX_FILE_TOKENS {
                self.source.note_limit(&[token]);
                continue;
            }
            if token.is_identifier() {
                if self.active.is_empty() {
                    use_start = output.tokens.len();
                    self.is_late = use_start > MAX_FILE_TOKENS - MAX_USE_WORK * 5 / 4 || self.work > MAX_FILE_WORK / 2;
                }
                match self.begin_expansion(&token, output.tokens.last()) {
                    Ok(true) => continue,
                    Ok(false) => {}
                    Err(LimitReached) => {
                        self.abandon_use();
                        output.tokens.truncate(use_start);
                        token = Token { marks: Marks::EXPANDED, ..Token::new(Kind::Stray, "", token.span) };
                    }
                }
            }
            output.push(token);
        }
    }

    fn abandon_use(&mut self) {
        self.source.note_limit(&self.outermost_use);
        self.waiting.clear();
        self.active.clear();
        self.depth = 0;
    }

    #[inline]
    fn next_unexpanded(&mut self) -> Token<'a> {
        loop {
            match self.waiting.pop() {
                None => return self.source.next_token(),
                Some(token) if token.kind == Kind::ExpansionEnd => _ = self.active.pop(),
                Some(mut token) => {
                    if token.is_identifier() && self.active.contains(&token.word) {
                        token.marks |= Marks::PAINTED;
                    }
                    return token;
                }
            }
        }
    }

    /// Makes the expansion of `name` the next to be read, if it is a macro's use.
    #[inline]
    fn begin_expansion(&mut self, name: &Token<'a>, previous: Option<&Token>) -> Result<bool, LimitReached> {
        if name.marks.contains(Marks::PAINTED) {
            return Ok(false);
        }
        match self.source.definition(name) {
            Some(definition) if definition.name() == name.text && definition.replacement().may_follow(previous) => {
                self.invoke(name, definition.replacement())
            }
            _ => Ok(false),
        }
    }

    fn invoke(&mut self, name: &Token<'a>, replacement: &Replacement) -> Result<bool, LimitReached> {
        let is_outermost = self.active.is_empty() && self.depth == 0;
        if is_outermost {
            self.work_limit =
                MAX_FILE_WORK.min(self.work + if self.is_late { MAX_LATE_USE_WORK } else { MAX_USE_WORK });
            self.outermost_use.clear();
        }
        let mut arguments = Arguments::default();
        let fits = replacement.parameter_count.is_none() || self.collect(replacement, &mut arguments);
        self.work += arguments.tokens.len();
        if is_outermost || self.waiting.is_empty() {
            self.outermost_use.push(*name);
            self.outermost_use.extend(&arguments.tokens);
        }
        if !fits {
            self.waiting.extend(arguments.tokens.iter().rev());
            return Ok(false);
        }
        if self.work > self.work_limit || self.active.len() + self.depth > MAX_EXPANSION_DEPTH {
            return Err(LimitReached);
        }
        self.source.note_use(name, &arguments.tokens);
        let mut expansion = self.substitute(name, replacement, &arguments)?;
        if let Some(first) = expansion.first_mut().filter(|_| name.starts_line()) {
            first.marks |= Marks::LINE_START;
            first.indent = name.indent;
        }
        self.active.push(name.word);
        self.waiting.push(Token::new(Kind::ExpansionEnd, "", name.span));
        self.waiting.extend(expansion.iter().rev());
        Ok(true)
    }

    /// False if the tokens taken are no list of arguments for this macro.
    fn collect(&mut self, replacement: &Replacement, arguments: &mut Arguments<'a>) -> bool {
        let expected = replacement.parameter_count.unwrap_or(0);
        let (mut parentheses, mut braces, mut start) = (0, 0, 1);
        while parentheses > 0 || arguments.tokens.is_empty() {
            let token = self.next_unexpanded();
            let at = arguments.tokens.len();
            arguments.tokens.push(token);
            match token.kind {
                Kind::OpenParen => parentheses += 1,
                _ if at == 0 || self.work > MAX_FILE_WORK => return false,
                Kind::CloseParen => parentheses -= 1,
                Kind::OpenBrace => braces += 1,
                // `CHECK(x` is half typed, and must not take the rest of the file.
                Kind::CloseBrace if braces == 0 && token.starts_line() && token.is_plain() => return false,
                Kind::CloseBrace => braces -= 1,
                Kind::End => return false,
                _ => {}
            }
            let is_in_rest = replacement.is_variadic && arguments.ranges.len() + 1 >= expected;
            if parentheses == 0 || (token.kind == Kind::Comma && parentheses == 1 && !is_in_rest) {
                arguments.ranges.push(start..at);
                start = at + 1;
            }
        }
        if replacement.is_variadic && arguments.ranges.len() + 1 == expected {
            arguments.ranges.push(0..0);
        }
        arguments.ranges.len() == expected || (expected == 0 && arguments.tokens.len() == 2)
    }

    fn substitute(
        &mut self,
        name: &Token<'a>,
        replacement: &Replacement,
        arguments: &Arguments<'a>,
    ) -> Result<Vec<Token<'a>>, LimitReached> {
        let end = arguments.tokens.last().map_or(name.span.end, |close| close.span.end.max(name.span.end));
        let whole = Span::new(name.span.start, end);
        let marks = name.marks & (Marks::CONDITIONAL | Marks::UNLIKELY) | Marks::EXPANDED;
        let at_use =
            |token: Token<'a>| Token { span: if token.is_identifier() { name.span } else { whole }, marks, ..token };
        let written = |index: usize| &arguments.tokens[arguments.ranges[index].clone()];
        let mut expanded: SmallVec<[Option<Vec<Token>>; 4]> = smallvec::smallvec![None; arguments.ranges.len()];
        let mut output: Vec<Token<'a>> = Vec::with_capacity(replacement.pieces.len() + arguments.tokens.len());
        let (mut is_pasting, mut operand_start, mut at) = (false, 0, 0);
        while let Some(&piece) = replacement.pieces.get(at) {
            at += 1;
            let start = output.len();
            match piece {
                Piece::Token(token) if token.text == "final" && !self.source.is_always_final(name) => {
                    output.push(Token { marks: marks | Marks::VARIANT, ..at_use(token) });
                }
                Piece::Token(token) => output.push(at_use(token)),
                Piece::Stringized => output.push(at_use(Token::new(Kind::String, "\"\"", whole))),
                Piece::Paste => {
                    is_pasting = true;
                    continue;
                }
                Piece::Doubt(effects, index) => self.source.note_framework(name, written(index), effects),
                Piece::Bare(index) => output.extend(without_parentheses(written(index)).map(as_argument)),
                Piece::Named(function_type, name) => {
                    let (result, parameters) = split_function_type(written(function_type));
                    output.extend(result.iter().chain(written(name)).chain(parameters).map(as_argument));
                }
                Piece::Unique(stem) => {
                    let text = Name::new(&format!("{stem}_{}", self.source.unique_number(name))).as_str();
                    output.push(at_use(Token::new(Kind::Identifier, text, whole)));
                }
                Piece::Optional(length) => match arguments.ranges.len().checked_sub(1) {
                    Some(rest) if !self.expanded(written(rest), &mut expanded[rest])?.is_empty() => continue,
                    _ => at += length,
                },
                Piece::Parameter(index) => {
                    let follows_comma = is_pasting && output.last().is_some_and(|last| last.kind == Kind::Comma);
                    // GNU's `, ## __VA_ARGS__` pastes nothing, and drops the comma before an empty list.
                    if follows_comma && replacement.is_variadic && index + 1 == arguments.ranges.len() {
                        output.truncate(start - usize::from(written(index).is_empty()));
                        is_pasting = false;
                    }
                    let is_pasted = is_pasting || matches!(replacement.pieces.get(at), Some(Piece::Paste));
                    let tokens =
                        if is_pasted { written(index) } else { self.expanded(written(index), &mut expanded[index])? };
                    output.extend(tokens.iter().map(as_argument));
                }
            }
            if !std::mem::take(&mut is_pasting) {
                operand_start = start;
            } else if operand_start < start && start < output.len() {
                let (left, right) = (output[start - 1].text, output[start].text);
                self.work += left.len() + right.len();
                if let Some(pasted) = paste(left, right) {
                    output.splice(start - 1..=start, [at_use(pasted)]);
                }
            }
            self.work += 1 + output.len().saturating_sub(start);
            if self.work > self.work_limit {
                return Err(LimitReached);
            }
        }
        Ok(output)
    }

    fn expanded<'c>(
        &mut self,
        argument: &[Token<'a>],
        cache: &'c mut Option<Vec<Token<'a>>>,
    ) -> Result<&'c [Token<'a>], LimitReached> {
        if let Some(tokens) = cache {
            return Ok(tokens);
        }
        self.depth += 1;
        self.waiting.push(Token::new(Kind::End, "", Span::default()));
        self.waiting.extend(argument.iter().rev());
        let mut output = Vec::with_capacity(argument.len());
        loop {
            let token = self.next_unexpanded();
            if token.kind == Kind::End {
                break;
            }
            if !token.is_identifier() || !self.begin_expansion(&token, output.last())? {
                output.push(token);
            }
        }
        self.depth -= 1;
        Ok(cache.insert(output))
    }
}

fn as_argument<'a>(token: &Token<'a>) -> Token<'a> {
    Token { marks: token.marks | Marks::ARGUMENT, ..*token }
}

/// `(map<int, int>), bool` is `map<int, int>, bool`.
fn without_parentheses<'t, 'a>(tokens: &'t [Token<'a>]) -> impl Iterator<Item = &'t Token<'a>> {
    let (mut depth, mut previous, mut is_wrapped) = (0, Kind::Comma, false);
    tokens.iter().filter(move |token| {
        let is_outermost = depth == 0 && token.kind.opens() || depth == 1 && token.kind.closes();
        if is_outermost && token.kind.opens() {
            is_wrapped = previous == Kind::Comma;
        }
        (depth, previous) = (depth + token.kind.nesting(), token.kind);
        !(is_outermost && is_wrapped)
    })
}

/// Before the parameters of `int*(char)`.
fn split_function_type<'t, 'a>(tokens: &'t [Token<'a>]) -> (&'t [Token<'a>], &'t [Token<'a>]) {
    let mut depth = 0;
    let open = tokens.iter().rposition(|token| {
        depth += token.kind.nesting();
        depth == 0
    });
    tokens.split_at(open.unwrap_or(0))
}

/// `None` where the two do not make one token.
fn paste(left: &str, right: &str) -> Option<Token<'static>> {
    let text = Name::new(&[left, right].concat()).as_str();
    Lexer::of_line(text).next().filter(|token| token.text.len() == text.len())
}

/// The expanded tokens, less the far end of each long table of literals, which says nothing of dispatch.
struct Output<'a> {
    tokens: Vec<Token<'a>>,
    last_word: usize,
}

impl<'a> Output<'a> {
    const KEPT_LITERALS: usize = 256;

    #[inline]
    fn push(&mut self, token: Token<'a>) {
        if (token.kind.is_word() && !token.kind.is_literal()) || token.kind >= Kind::Directive {
            self.last_word = self.tokens.len();
        } else if token.kind == Kind::Comma && self.tokens.len() > self.last_word + Self::KEPT_LITERALS {
            self.drop_last_element();
        } else if token.kind == Kind::String && self.tokens.last().is_some_and(|last| last.kind == Kind::String) {
            self.tokens.pop_if(|last| last.is_plain() && token.is_plain());
        }
        self.tokens.push(token);
    }

    fn drop_last_element(&mut self) {
        let mut depth = 0;
        for at in (self.last_word + Self::KEPT_LITERALS..self.tokens.len()).rev() {
            depth += self.tokens[at].kind.nesting();
            match self.tokens[at].kind {
                Kind::Comma if depth == 0 => return self.tokens.truncate(at),
                Kind::Semicolon => return,
                _ if depth > 0 => return,
                _ => {}
            }
        }
    }
}
