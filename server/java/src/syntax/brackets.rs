//! Pairs brackets. Where braces do not balance, indentation tells which one is missing or too many.

use devirt_model::Span;

use super::tokens::{NestedComments, Token, TokenKind, Tokens};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Balance {
    Balanced,
    /// Braces were added or dropped, and the result agrees with the indentation.
    Mended,
    /// Braces were added or dropped, perhaps in the wrong place.
    Guessed,
}

/// Every brace of the result has a partner, and no pair of brackets crosses another.
pub fn paired_tokens(text: &str) -> (Tokens<'_>, Balance) {
    let mut tokens = Tokens::new(text, NestedComments::AsTheCompilerDoes);
    if pair(&mut tokens) {
        return (tokens, Balance::Balanced);
    }
    tokens = Tokens::new(text, NestedComments::EndWithTheirLine);
    let balance = mend_braces(&mut tokens);
    pair(&mut tokens);
    (tokens, balance)
}

/// Whether the braces balance. A parenthesis that is still open at the end of its statement gets no partner.
fn pair(tokens: &mut Tokens) -> bool {
    let mut open: Vec<usize> = Vec::new();
    for index in 0..tokens.len() {
        let TokenKind::Mark(mark) = tokens.list[index].kind else { continue };
        let is_unclosed = |&mut opener: &mut usize| {
            let spans_statements = || matches!(tokens.spelling(opener.wrapping_sub(1)), "for" | "try");
            tokens.is(opener, b'(') && (mark == b'}' || !spans_statements())
        };
        let opener = match mark {
            b'{' | b'(' => {
                open.push(index);
                continue;
            }
            b')' => open.pop_if(|&mut opener| tokens.is(opener, b'(')),
            b';' | b'}' => {
                while open.pop_if(is_unclosed).is_some() {}
                if mark == b'}' && open.is_empty() {
                    return false;
                }
                open.pop_if(|_| mark == b'}')
            }
            _ => continue,
        };
        if let Some(opener) = opener {
            tokens.list[opener].partner = index as u32;
            tokens.list[index].partner = opener as u32;
        }
    }
    open.iter().all(|&opener| tokens.is(opener, b'('))
}

/// A closer is indented as its statement is, or as the line of its opener, or in between.
struct OpenBrace {
    statement_indent: usize,
    line_indent: usize,
}

fn mend_braces(tokens: &mut Tokens) -> Balance {
    let count = |mark| tokens.list.iter().filter(|token| token.kind == TokenKind::Mark(mark)).count() as isize;
    let mut missing = count(b'{') - count(b'}');
    let (mut balance, mut has_stray_closer) = (Balance::Mended, false);
    let (mut mended, mut open) = (Vec::with_capacity(tokens.len()), Vec::<OpenBrace>::new());
    let (mut line_indent, mut statement_indent) = (0, None);
    for (index, mut token) in tokens.list.iter().copied().enumerate() {
        let is_closer = token.kind == TokenKind::Mark(b'}');
        if token.starts_line {
            line_indent = indent_of(tokens.text, token.span.start as usize);
            let may_align = is_closer || matches!(tokens.spelling(index), "{" | "case" | "default");
            let has_ended = |brace: &OpenBrace| brace.statement_indent >= line_indent + usize::from(may_align);
            while missing > 0 && open.pop_if(|brace| has_ended(brace)).is_some() {
                push_closer(&mut mended);
                (missing, statement_indent) = (missing - 1, None);
            }
            if open.last().is_some_and(has_ended) {
                balance = Balance::Guessed;
            }
        }
        let started = *statement_indent.get_or_insert(line_indent);
        if is_closer {
            let is_too_deep = token.starts_line && open.last().is_some_and(|brace| brace.line_indent < line_indent);
            if open.is_empty() || is_too_deep && missing < 0 {
                (token.kind, missing, has_stray_closer) = (TokenKind::Stray, missing + 1, true);
            } else {
                open.pop();
                balance = if is_too_deep { Balance::Guessed } else { balance };
            }
        } else if token.kind == TokenKind::Mark(b'{') {
            open.push(OpenBrace { statement_indent: started.min(line_indent), line_indent });
        }
        if matches!(token.kind, TokenKind::Mark(b'{' | b'}' | b';') | TokenKind::Stray) {
            statement_indent = None;
        }
        mended.push(Token { partner: mended.len() as u32, ..token });
    }
    open.iter().for_each(|_| push_closer(&mut mended));
    tokens.list = mended;
    tokens.has_stray_closer = has_stray_closer;
    balance
}

/// Adds a brace that takes no room in the text.
fn push_closer(tokens: &mut Vec<Token>) {
    let span = Span::empty(tokens.last().map_or(0, |token| token.span.end));
    tokens.push(Token { kind: TokenKind::Mark(b'}'), starts_line: false, span, partner: tokens.len() as u32 });
}

pub fn indent_of(text: &str, offset: usize) -> usize {
    let line = &text.as_bytes()[memchr::memrchr2(b'\n', b'\r', &text.as_bytes()[..offset]).map_or(0, |at| at + 1)..];
    let blanks = line.iter().take_while(|byte| matches!(byte, b' ' | b'\t'));
    blanks.map(|&byte| if byte == b'\t' { 4 } else { 1 }).sum()
}
