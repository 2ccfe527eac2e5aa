//! Blanks out the members of a skeleton that do not parse, so that a half-typed one costs only itself.

use devirt_model::{Cause, Doubt, Effects, Name, Span};

use super::skeleton::Skeleton;
use super::tokens::{NestedComments, TokenKind, Tokens};
use super::tree::Tree;

/// How many lines before a member that parses may be taken for a half-typed one.
const MAX_SKIPPED_LINES: usize = 8;

/// Gives the doubts about what it took out.
pub fn repair(skeleton: &mut Skeleton) -> Vec<Doubt> {
    let mut doubts = Vec::new();
    for member in &skeleton.members {
        let Span { start, end } = member.span;
        let head = &skeleton.text[start as usize..member.head_end as usize];
        let lines = head.match_indices('\n').map(|(at, _)| start + at as u32).take(MAX_SKIPPED_LINES);
        let parses = |&from: &u32| {
            let wrapped = format!("class A{{{}}}", &skeleton.text[from as usize..end as usize]);
            Tree::parse(&wrapped).is_some_and(|tree| !tree.has_error)
        };
        let broken = start as usize..std::iter::once(start).chain(lines).find(parses).unwrap_or(end) as usize;
        if !broken.is_empty() {
            doubts.extend(doubts_about_unread(&skeleton.text[broken.clone()], Cause::BrokenCode));
            skeleton.text.replace_range(broken.clone(), &" ".repeat(broken.len()));
        }
    }
    doubts
}

/// What code that was not read may do, going by where in it each name stands.
pub fn doubts_about_unread(text: &str, cause: Cause) -> Vec<Doubt> {
    let plain = text.replace(['"', '\'', '/'], " ");
    let tokens = Tokens::new(&plain, NestedComments::AsTheCompilerDoes);
    let has_block = text.contains('{');
    let (mut doubts, mut is_base) = (Vec::new(), false);
    for index in 0..tokens.len() {
        match tokens.kind(index) {
            TokenKind::New => is_base = has_block,
            TokenKind::Keyword => is_base |= matches!(tokens.spelling(index), "extends" | "implements"),
            // `class Circle exten Shape`
            TokenKind::ClassKeyword => is_base = !tokens.is(index.wrapping_sub(1), b'.'),
            TokenKind::Mark(b'{' | b'}' | b'(' | b';') => is_base = false,
            TokenKind::Word => {
                let follows_type = matches!(
                    tokens.kind(index.wrapping_sub(1)),
                    TokenKind::Word | TokenKind::Keyword | TokenKind::Mark(b'>' | b']')
                );
                let mut effects = Effects::USE;
                effects.set(Effects::EXTEND, is_base);
                effects.set(Effects::OVERRIDE, follows_type && tokens.is(index + 1, b'('));
                doubts.push(Doubt::new(Name::new(tokens.spelling(index)), effects, cause));
            }
            _ => {}
        }
    }
    doubts
}
