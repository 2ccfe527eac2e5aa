//! Blanks out the members of a skeleton that do not parse, so that a half-typed one costs only itself.

use devirt_model::Span;

use super::damage::Damage;
use super::skeleton::Skeleton;
use super::tree::Tree;

/// How many lines before a member that parses may be taken for a half-typed one.
const MAX_SKIPPED_LINES: usize = 8;

pub fn repair(skeleton: &mut Skeleton, damage: &mut Damage) {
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
            damage.add_broken(&skeleton.text[broken.clone()]);
            skeleton.text.replace_range(broken.clone(), &" ".repeat(broken.len()));
        }
    }
}
