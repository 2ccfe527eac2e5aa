//! Pairs brackets, and mends half-typed code so that one missing bracket costs only the construct that it is in.

use devirt_model::{BraceRepair, BraceRole, Laid, Span, repair_braces};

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

fn with_balanced_braces<'a>(tokens: &[Token<'a>]) -> Vec<Token<'a>> {
    let mut repairs = repair_braces(&layout(tokens)).repairs.into_iter().peekable();
    let (mut output, mut openers) = (Vec::with_capacity(tokens.len() + 8), Vec::new());
    for (at, token) in tokens.iter().enumerate() {
        while repairs.next_if_eq(&BraceRepair::CloseBefore(at)).is_some() {
            close(openers.pop().expect("only an open block is closed"), &mut output);
            let semicolon = Token::new(Kind::Semicolon, ";", Span::empty(token.span.start));
            output.push(Token { marks: Marks::REPAIRED, ..semicolon });
        }
        if repairs.next_if_eq(&BraceRepair::Drop(at)).is_some() {
            continue;
        }
        match token.kind {
            Kind::OpenBrace => openers.push(token),
            Kind::CloseBrace => _ = openers.pop(),
            _ => {}
        }
        output.push(*token);
    }
    openers.iter().rev().for_each(|opener| close(opener, &mut output));
    output
}

fn layout(tokens: &[Token]) -> Vec<Laid> {
    let (mut laid, mut is_namespace) = (Vec::with_capacity(tokens.len()), false);
    for (at, token) in tokens.iter().enumerate() {
        is_namespace |= matches!(token.kind, Kind::Namespace | Kind::Extern | Kind::Export);
        is_namespace &= token.kind != Kind::OpenParen;
        let role = match token.kind {
            Kind::OpenBrace if is_namespace || !token.is_plain() => BraceRole::OpensFlat,
            Kind::OpenBrace => BraceRole::Opens,
            Kind::CloseBrace => BraceRole::Closes,
            Kind::Colon if at > 0 && tokens[at - 1].kind == Kind::Access => BraceRole::EndsStatement,
            kind if kind.ends_statement() => BraceRole::EndsStatement,
            _ => BraceRole::Other,
        };
        is_namespace &= role == BraceRole::Other;
        let is_label = matches!(token.kind, Kind::Access | Kind::Case | Kind::Default | Kind::Colon)
            || tokens.get(at + 1).is_some_and(|next| next.kind == Kind::Colon);
        let indent = (token.is_written() && !is_label).then_some(usize::from(token.indent));
        laid.push(Laid { role, indent, starts_line: token.starts_line() && token.is_plain() });
    }
    laid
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
