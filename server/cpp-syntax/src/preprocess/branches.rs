//! Makes one stream of tokens of all the branches of each `#if`.
//!
//! Branches that hold whole declarations or statements simply follow one another. Where they split one, a single
//! branch stays in place, and each other gets a closed copy of the construct just before it:
//!
//! ```text
//! class A :  #if X  B {  #else  C {  #endif  ... };     =>     class A : C {};  class A : B { ... };
//! ```

use devirt_model::{Cause, Doubt, Effects};

use crate::token::{Kind, Marks, Token};

/// No more than this many tokens before and after a group are copied.
const MAX_CONTEXT: usize = 400;

pub(super) fn join(tokens: &mut Vec<Token>, doubts: &mut Vec<(u32, Doubt)>) {
    let Some(first) = tokens.iter().position(|token| token.kind > Kind::Directive) else { return };
    let mut joiner = Joiner { output: Vec::with_capacity(tokens.len()), groups: Vec::new(), doubts };
    joiner.output.extend(&tokens[..first]);
    for (at, token) in tokens.iter().enumerate().skip(first) {
        match token.kind {
            Kind::GroupStart => joiner.groups.push(vec![joiner.output.len()]),
            Kind::GroupElse => joiner.groups.last_mut().into_iter().for_each(|starts| starts.push(joiner.output.len())),
            Kind::GroupEnd => joiner.close_group(&tokens[at + 1..]),
            _ => joiner.output.push(*token),
        }
    }
    *tokens = joiner.output;
}

struct Joiner<'a, 'd> {
    output: Vec<Token<'a>>,
    /// For each open group, where in `output` its branches start.
    groups: Vec<Vec<usize>>,
    doubts: &'d mut Vec<(u32, Doubt)>,
}

impl<'a> Joiner<'a, '_> {
    fn close_group(&mut self, following: &[Token<'a>]) {
        let Some(mut starts) = self.groups.pop() else { return };
        starts.push(self.output.len());
        starts.dedup();
        let start = starts[0];
        for pair in starts.windows(2).filter(|pair| pair[1] - pair[0] <= MAX_CONTEXT) {
            let branch = &mut self.output[pair[0]..pair[1]];
            if !branch.iter().any(|token| matches!(token.kind, Kind::Semicolon | Kind::CloseBrace)) {
                branch.iter_mut().filter(|token| token.text == "final").for_each(|token| token.marks |= Marks::VARIANT);
            }
        }
        let branches = starts.windows(2).map(|pair| &self.output[pair[0]..pair[1]]);
        if starts.len() <= 2 || branches.clone().all(|branch| can_follow_another(&self.output[..start], branch)) {
            return;
        }
        let mut branches = Vec::from_iter(branches.map(<[Token]>::to_vec));
        // A group that opens most is closed by the branch of a later group that closes most.
        let rank = |at: &usize| (imbalance(&branches[*at]).abs(), !branches[*at][0].marks.contains(Marks::UNLIKELY));
        let kept = branches.remove((0..branches.len()).rev().max_by_key(rank).unwrap_or(0));
        self.output.truncate(start);
        let construct = start_of_construct(&self.output);
        let mut variants = Vec::new();
        for branch in &branches {
            let is_ended = branch.last().is_some_and(|last| last.kind.ends_statement());
            let rest = if is_ended { Some(Vec::new()) } else { rest_of_construct(following) };
            match rest.filter(|_| start - construct <= MAX_CONTEXT) {
                Some(rest) => {
                    self.add_variant(&[&self.output[construct..], branch, &rest].concat(), following, &mut variants)
                }
                None => self.doubt_each(branch.iter(), Effects::CODE),
            }
        }
        for start in self.groups.iter_mut().flatten().filter(|start| **start > construct) {
            *start += variants.len();
        }
        self.output.splice(construct..construct, variants);
        self.output.extend(kept);
    }

    fn add_variant(&mut self, tokens: &[Token<'a>], following: &[Token], variants: &mut Vec<Token<'a>>) {
        let mut open: Vec<Token> = Vec::new();
        for token in tokens {
            if token.kind.opens() {
                open.push(*token);
            }
            if !token.kind.closes() || open.pop().is_some() {
                variants.push(Token { marks: token.marks | Marks::CONDITIONAL, ..*token });
            }
        }
        let is_function_head = tokens.iter().any(|token| token.kind == Kind::OpenParen)
            && !matches!(
                tokens[0].kind,
                Kind::If | Kind::Else | Kind::While | Kind::Switch | Kind::CloseBrace | Kind::Class
            );
        if is_function_head && open.iter().any(|token| token.kind == Kind::OpenBrace) {
            // The shared body is read once, though its calls may mean other methods with these parameters.
            let mut depth =
                i32::from(tokens.last().is_some_and(|last| following.iter().take(MAX_CONTEXT).all(|it| it != last)));
            let body = following.windows(2).take(MAX_CONTEXT * 50).take_while(|pair| {
                depth += i32::from(pair[0].kind == Kind::OpenBrace) - i32::from(pair[0].kind == Kind::CloseBrace);
                depth > 0 || pair[0].kind != Kind::CloseBrace
            });
            self.doubt_each(body.filter(|pair| pair[1].kind == Kind::OpenParen).map(|pair| &pair[0]), Effects::CALL);
        }
        let end = tokens.last().map_or(0, |last| last.span.end);
        variants.extend(open.iter().rev().map(|opener| opener.closer(end, Marks::VARIANT)));
        if variants.last().is_some_and(|last| last.kind != Kind::Semicolon) {
            variants.push(Token {
                marks: Marks::VARIANT,
                ..Token::new(Kind::Semicolon, ";", devirt_model::Span::empty(end))
            });
        }
    }

    fn doubt_each<'t>(&mut self, tokens: impl Iterator<Item = &'t Token<'t>>, effects: Effects) {
        let names = tokens.filter(|token| token.is_identifier());
        self.doubts.extend(names.map(|name| (0, Doubt::new(name.name(), effects, Cause::BrokenCode))));
    }
}

fn imbalance(tokens: &[Token]) -> i32 {
    tokens.iter().map(|token| token.kind.nesting()).sum()
}

/// Whether a branch is made of whole declarations, statements, enumerators or elements of an initializer.
fn can_follow_another(before: &[Token], branch: &[Token]) -> bool {
    let mut depth = 0;
    let never_closes_outer = branch.iter().all(|token| {
        depth += token.kind.nesting();
        depth >= 0
    });
    if !never_closes_outer || depth != 0 {
        return false;
    }
    let (previous, first, last) =
        (before.last().map_or(Kind::Semicolon, |it| it.kind), branch[0].kind, branch[branch.len() - 1].kind);
    if first == Kind::Comma || last == Kind::Comma {
        // In parentheses, more elements would make it another overload.
        let enclosing = before.iter().rev().take(MAX_CONTEXT).find(|token| {
            depth += token.kind.nesting();
            depth > 0 || token.kind == Kind::Semicolon
        });
        if enclosing.is_none_or(|token| token.kind != Kind::OpenParen) {
            return true;
        }
    }
    let starts_whole = previous.ends_statement() || previous == Kind::Colon || branch[0].kind == Kind::Namespace;
    starts_whole && matches!(last, Kind::Semicolon | Kind::CloseBrace | Kind::Colon)
}

/// Of the statement or declaration that `before` breaks off in. The search stops once it is too far to be copied.
fn start_of_construct(before: &[Token]) -> usize {
    let mut depth = 0;
    let length = before.iter().rev().take(MAX_CONTEXT + 1).take_while(|token| {
        depth += i32::from(token.kind == Kind::CloseParen) - i32::from(token.kind == Kind::OpenParen && depth > 0);
        depth > 0 || !token.kind.ends_statement()
    });
    before.len() - length.count()
}

/// Up to the end of the statement or head, along the first branch of any group. `None` where that is too far.
fn rest_of_construct<'a>(following: &[Token<'a>]) -> Option<Vec<Token<'a>>> {
    let (mut rest, mut skipped_depth) = (Vec::new(), 0);
    for token in following.iter().take(MAX_CONTEXT * 4) {
        match token.kind {
            Kind::GroupElse if skipped_depth == 0 => skipped_depth = 1,
            Kind::GroupStart if skipped_depth > 0 => skipped_depth += 1,
            Kind::GroupEnd if skipped_depth > 0 => skipped_depth -= 1,
            kind if kind > Kind::Directive || skipped_depth > 0 => {}
            kind => {
                rest.push(*token);
                if kind.ends_statement() {
                    return Some(rest);
                }
            }
        }
    }
    (following.len() <= MAX_CONTEXT * 4).then_some(rest)
}
