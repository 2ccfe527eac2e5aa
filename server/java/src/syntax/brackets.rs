//! Pairs brackets, and mends the braces where they do not balance.

use devirt_model::{BraceRepair, BraceRepairs, BraceRole, Laid, Span, repair_braces};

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

fn mend_braces(tokens: &mut Tokens) -> Balance {
    let BraceRepairs { repairs, is_guess } = repair_braces(&layout(tokens));
    let (mut repairs, mut mended) = (repairs.into_iter().peekable(), Vec::with_capacity(tokens.len()));
    for (index, mut token) in tokens.list.iter().copied().enumerate() {
        while repairs.next_if_eq(&BraceRepair::CloseBefore(index)).is_some() {
            push_closer(&mut mended);
        }
        if repairs.next_if_eq(&BraceRepair::Drop(index)).is_some() {
            token.kind = TokenKind::Stray;
            tokens.has_stray_closer = true;
        }
        mended.push(Token { partner: mended.len() as u32, ..token });
    }
    repairs.for_each(|_| push_closer(&mut mended));
    tokens.list = mended;
    if is_guess { Balance::Guessed } else { Balance::Mended }
}

fn layout(tokens: &Tokens) -> Vec<Laid> {
    let (mut laid, mut indent) = (Vec::with_capacity(tokens.len()), 0);
    for (index, token) in tokens.list.iter().enumerate() {
        if token.starts_line {
            indent = indent_of(tokens.text, token.span.start as usize);
        }
        let role = match token.kind {
            TokenKind::Mark(b'{') => BraceRole::Opens,
            TokenKind::Mark(b'}') => BraceRole::Closes,
            TokenKind::Mark(b';') | TokenKind::Stray => BraceRole::EndsStatement,
            _ => BraceRole::Other,
        };
        let is_label = matches!(tokens.spelling(index), "case" | "default");
        laid.push(Laid { role, indent: Some(indent), starts_line: token.starts_line && !is_label });
    }
    laid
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
