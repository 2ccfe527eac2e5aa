//! Pairs brackets, and mends half-typed code so that one missing bracket costs only the construct that it is in.

use devirt_model::Span;

use crate::token::{Kind, Marks, Token};

/// For each bracket the index of its partner. Afterwards the brackets in `tokens` are balanced.
pub(crate) fn pair(tokens: &mut Vec<Token>) -> Vec<u32> {
    partners(tokens).unwrap_or_else(|| {
        *tokens = with_balanced_parentheses(&with_balanced_braces(tokens));
        partners(tokens).expect("the brackets have been balanced")
    })
}

pub(crate) fn are_braces_balanced(tokens: &[Token]) -> bool {
    let step = |depth: usize, token: &Token| match token.kind {
        Kind::OpenBrace => Some(depth + 1),
        Kind::CloseBrace => depth.checked_sub(1),
        _ => Some(depth),
    };
    tokens.iter().try_fold(0, step) == Some(0)
}

fn partners(tokens: &[Token]) -> Option<Vec<u32>> {
    let mut partners = vec![0; tokens.len()];
    let mut open = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        if token.kind.opens() {
            open.push(at);
        } else if token.kind.closes() {
            let opener = open.pop().filter(|&opener| are_partners(&tokens[opener], token))?;
            (partners[opener], partners[at]) = (at as u32, opener as u32);
        }
    }
    open.is_empty().then_some(partners)
}

fn are_partners(opener: &Token, closer: &Token) -> bool {
    matches!(
        (opener.kind, closer.kind),
        (Kind::OpenParen, Kind::CloseParen)
            | (Kind::OpenBracket, Kind::CloseBracket)
            | (Kind::OpenBrace, Kind::CloseBrace)
    )
}

fn close<'a>(opener: &Token, output: &mut Vec<Token<'a>>) {
    output.push(opener.closer(output.last().map_or(0, |last| last.span.end), Marks::REPAIRED));
}

struct Block<'a> {
    opener: Token<'a>,
    /// Of the statement or declaration that it belongs to.
    indent: u16,
    /// What a namespace holds need not be indented.
    is_namespace: bool,
}

/// Adds or drops just as many braces as are amiss, at the first places where the indentation disagrees with them.
fn with_balanced_braces<'a>(tokens: &[Token<'a>]) -> Vec<Token<'a>> {
    let count = |kind| tokens.iter().filter(|token| token.kind == kind).count() as isize;
    let mut missing = count(Kind::OpenBrace) - count(Kind::CloseBrace);
    let mut output = Vec::with_capacity(tokens.len() + 8);
    let mut blocks: Vec<Block> = Vec::new();
    let (mut indent, mut is_namespace) = (u16::MAX, false);
    for (at, token) in tokens.iter().enumerate() {
        let shows_layout = token.starts_line() && token.is_plain();
        let next = tokens.get(at + 1).map_or(Kind::End, |next| next.kind);
        let is_label = matches!(token.kind, Kind::Access | Kind::Case | Kind::Default) || next == Kind::Colon;
        if shows_layout && !is_label {
            let is_outside = |block: &mut Block| {
                let least = block.indent.saturating_add(u16::from(token.kind != Kind::CloseBrace));
                !block.is_namespace && token.indent < least
            };
            while let Some(block) = blocks.pop_if(|block| missing > 0 && is_outside(block)) {
                close(&block.opener, &mut output);
                output.push(Token {
                    marks: Marks::REPAIRED,
                    ..Token::new(Kind::Semicolon, ";", Span::empty(token.span.start))
                });
                missing -= 1;
            }
        }
        if token.is_written() && !is_label && token.kind != Kind::Colon {
            indent = indent.min(token.indent);
        }
        is_namespace |= matches!(token.kind, Kind::Namespace | Kind::Extern | Kind::Export);
        is_namespace &= token.kind != Kind::OpenParen;
        match token.kind {
            Kind::OpenBrace => {
                blocks.push(Block { opener: *token, indent, is_namespace: is_namespace || !token.is_plain() })
            }
            Kind::CloseBrace => {
                let is_surplus = |block: &Block| missing < 0 && shows_layout && token.indent > block.indent;
                if blocks.last().is_none_or(is_surplus) {
                    missing += 1;
                    continue;
                }
                blocks.pop();
            }
            _ => {}
        }
        if token.kind.ends_statement() || (token.kind == Kind::Colon && at > 0 && tokens[at - 1].kind == Kind::Access) {
            (indent, is_namespace) = (u16::MAX, false);
        }
        output.push(*token);
    }
    blocks.iter().rev().for_each(|block| close(&block.opener, &mut output));
    output
}

/// The braces are balanced already, and no other bracket reaches across one.
fn with_balanced_parentheses<'a>(tokens: &[Token<'a>]) -> Vec<Token<'a>> {
    let mut is_paired = vec![false; tokens.len()];
    let mut open: Vec<usize> = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        if token.kind.opens() {
            open.push(at);
        } else if token.kind.closes() {
            let reach = if token.kind == Kind::CloseBrace { usize::MAX } else { 2 };
            let mut within_reach = open.iter().rev().take(reach).map(|&opener| &tokens[opener]);
            let nearest = within_reach.position(|opener| are_partners(opener, token) || opener.kind == Kind::OpenBrace);
            if let Some(depth) =
                nearest.map(|nearest| open.len() - 1 - nearest).filter(|&it| are_partners(&tokens[open[it]], token))
            {
                (is_paired[open[depth]], is_paired[at]) = (true, true);
                open.truncate(depth);
            }
        }
    }
    let mut output = Vec::with_capacity(tokens.len() + 8);
    open.clear();
    for (at, token) in tokens.iter().enumerate() {
        if token.kind.closes() && !is_paired[at] {
            continue;
        }
        let ends = |opener: &mut usize| {
            let is_new_line = token.starts_line() && token.indent <= tokens[*opener].indent;
            !is_paired[*opener] && (token.kind.ends_statement() || token.kind.closes() || is_new_line)
        };
        while let Some(opener) = open.pop_if(ends) {
            close(&tokens[opener], &mut output);
        }
        if token.kind.opens() {
            open.push(at);
        } else if token.kind.closes() {
            open.pop();
        }
        output.push(*token);
    }
    open.iter().rev().for_each(|&opener| close(&tokens[opener], &mut output));
    output
}
