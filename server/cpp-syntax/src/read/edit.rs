//! A keystroke inside a function's body: only that body is expanded again, and all else is moved along.
//!
//! The result must be what reading the whole file would give. Wherever that is not plain, the whole file is read.

use std::sync::Arc;

use devirt_model::{Data, Database, Doubt, File, Key, Reading, Span, Word, Words};
use rustc_hash::FxHashSet;

use super::conversions::mutable_casts;
use super::uses::{self, Uses};
use super::{Syntax, layout};
use crate::ast::{BodyOwner, Outline, Position, Positions};
use crate::body_source::{BodyKind, Tokens};
use crate::brackets;
use crate::limits::MAX_NESTING;
use crate::outline::FoundBody;
use crate::parse::Parser;
use crate::preprocess::{Macro, Notes, preprocess_part};
use crate::token::{Kind, Token};

/// What else of a reading it takes to make the next one.
#[derive(Clone, PartialEq)]
pub(super) struct Reusable {
    lasting: Arc<Lasting>,
    keys: Vec<(u32, Key)>,
    /// The words that were looked up and are in no body's own.
    mentions: Words,
}

#[derive(PartialEq)]
struct Lasting {
    directive_changes: usize,
    outline: Data,
    doubts: Vec<Doubt>,
    own_macros: Words,
    deepest_nesting: usize,
}

impl Reusable {
    pub fn new(
        db: &Database,
        tokens: &[Token],
        bodies: &[FoundBody],
        notes: &Notes,
        outline: &Data,
        doubts: &[Doubt],
        uses: &Uses,
    ) -> Self {
        let mut is_in_body = vec![false; tokens.len()];
        for body in bodies.iter().filter(|body| body.classes.is_empty()) {
            is_in_body[body.tokens.clone()].fill(true);
        }
        let (mut inside, mut outside) = (FxHashSet::default(), FxHashSet::default());
        for (token, is_in_body) in tokens.iter().zip(is_in_body).filter(|(token, _)| token.is_identifier()) {
            if is_in_body { &mut inside } else { &mut outside }.insert(token.word);
        }
        let lasting = Lasting {
            directive_changes: db.directive_changes(),
            outline: outline.clone(),
            doubts: doubts.to_vec(),
            own_macros: notes.own_macros.iter().copied().collect(),
            deepest_nesting: uses.deepest_nesting,
        };
        let mentions = notes.mentions.iter().copied().filter(|word| outside.contains(word) || !inside.contains(word));
        Self { lasting: Arc::new(lasting), keys: uses.keys.clone(), mentions: mentions.collect() }
    }
}

pub(super) fn read_edited_body(db: &Database, file: File, text: &str) -> Option<Reading> {
    let content = file.content(db);
    let syntax = content.syntax.get::<Syntax>()?;
    let reusable = syntax.reusable.as_deref().filter(|it| it.lasting.directive_changes == db.directive_changes())?;
    let (lasting, outline) = (&reusable.lasting, reusable.lasting.outline.get::<Outline>()?);
    let edit = Edit::between(file.text(db), text);
    let mut touched = content.bodies.iter().enumerate().filter(|(_, body)| body.span.overlaps(edit.replaced));
    let (index, old_span) =
        touched.next().filter(|_| touched.next().is_none()).map(|(index, body)| (index, body.span))?;
    let (Tokens::InText { indent, macros }, owner @ BodyOwner::Function(_)) =
        (&syntax.recipes[index].tokens, outline.bodies[index])
    else {
        return None;
    };
    (old_span.start < edit.replaced.start && edit.replaced.end < old_span.end).then_some(())?;
    let span = edit.moved_span(old_span);
    let own = Vec::from_iter(
        macros.iter().flat_map(|all| all.iter()).filter(|it| lasting.own_macros.contains(it.word)).cloned(),
    );
    let old = Part::expand(db, file, file.text(db), old_span, *indent, &own)?;
    let new = Part::expand(db, file, text, span, *indent, &own)?;
    let uses = Uses::find(&Parser::new(&new.tokens, &new.partners, None));
    let is_known = |word: &Word| !lasting.own_macros.contains(*word) || own.iter().any(|it| it.word == *word);
    let is_confined = old.open < edit.replaced.start
        && new.open == old.open
        && new.notes.mentions.iter().all(is_known)
        && new.effects_on_file(lasting) == old.effects_on_file(lasting)
        && lasting.deepest_nesting + uses.deepest_nesting <= MAX_NESTING;
    is_confined.then_some(())?;

    let found = FoundBody { kind: BodyKind::Function, tokens: 0..new.tokens.len(), classes: Vec::new() };
    let (mut bodies, mut recipes) = (content.bodies.clone(), syntax.recipes.clone());
    bodies.iter_mut().for_each(|body| body.span = edit.moved_span(body.span));
    (bodies[index], recipes[index]) = layout::lay_out(text, &new.tokens, &found, outline, owner, &new.notes);
    let template_arguments =
        edit.spliced(&syntax.template_arguments, old_span, uses.template_arguments, |it| &mut it.offset);
    let conversions = edit.spliced(&syntax.conversions, old_span, uses.conversions, |it| &mut it.offset);
    (mutable_casts(&conversions) == outline.mutable_casts).then_some(())?;
    let keys = edit.spliced(&reusable.keys, old_span, uses.keys, |it| &mut it.0);
    let expanded_away = new.notes.mentions.iter().copied().filter(|&word| !bodies[index].words.contains(word));
    let mentions = Words::from_iter(reusable.mentions.iter().chain(expanded_away));
    Some(Reading {
        outline: lasting.outline.clone(),
        bodies,
        keys: keys.iter().map(|&(_, key)| key).collect(),
        mentions: mentions.iter().collect(),
        doubts: lasting.doubts.clone(),
        problem: None,
        syntax: Data::new(Syntax {
            positions: edit.moved_positions(&syntax.positions),
            recipes,
            template_arguments: template_arguments.into(),
            conversions: conversions.into(),
            broken: syntax.broken.iter().map(|&offset| edit.moved(offset)).collect(),
            reusable: Some(Box::new(Reusable { lasting: lasting.clone(), keys, mentions })),
        }),
    })
}

/// A body that was expanded alone.
struct Part<'a> {
    tokens: Vec<Token<'a>>,
    partners: Vec<u32>,
    notes: Notes,
    /// The offset of its `{`.
    open: u32,
}

impl<'a> Part<'a> {
    /// `None` unless it is a plain body that nothing in it reaches out of.
    fn expand(
        db: &'a Database,
        file: File,
        text: &'a str,
        span: Span,
        indent: u16,
        own: &[Arc<Macro>],
    ) -> Option<Self> {
        let (mut tokens, notes) = preprocess_part(db, file, text, span, indent, own)?;
        let last = *tokens.last()?;
        // An open parenthesis may be a macro's, whose arguments end only at a brace that starts its line.
        let is_closed = last.starts_line() || tokens.iter().map(|token| token.kind.nesting()).sum::<i32>() == 0;
        (is_closed && last.kind == Kind::CloseBrace && last.is_plain() && last.span.end == span.end).then_some(())?;
        (brackets::are_braces_balanced(&tokens) && tokens[0].kind != Kind::Try).then_some(())?;
        let partners = brackets::pair(&mut tokens);
        let parser = Parser::new(&tokens, &partners, None);
        let is_plain = (0..tokens.len()).all(|at| tokens[at].kind != Kind::Stray && !parser.defines_class(at));
        let open = tokens[parser.partner(tokens.len() - 1)].span.start;
        is_plain.then_some(Self { tokens, partners, notes, open })
    }

    /// Its doubts, and the file's own macros that it uses, which may have raised others.
    fn effects_on_file(&self, lasting: &Lasting) -> (FxHashSet<Doubt>, FxHashSet<Word>) {
        let rivals = self.notes.rivals.iter().flat_map(|(_, doubts)| doubts.iter());
        let used = self.notes.uses.iter().map(|(_, definition)| definition.word);
        let mut doubts = Vec::from_iter(self.notes.doubts.iter().map(|(_, doubt)| doubt).chain(rivals).copied());
        uses::doubts_of_unknown_macros(
            &Parser::new(&self.tokens, &self.partners, None),
            0..self.tokens.len(),
            &mut doubts,
        );
        (doubts.into_iter().collect(), used.filter(|&word| lasting.own_macros.contains(word)).collect())
    }
}

struct Edit {
    /// In the old text.
    replaced: Span,
    /// Wraps where the text has shrunk.
    growth: u32,
}

impl Edit {
    fn between(old: &str, new: &str) -> Self {
        const CHUNK: usize = 256;
        let (old, new) = (old.as_bytes(), new.as_bytes());
        let mut start =
            CHUNK * old.chunks_exact(CHUNK).zip(new.chunks_exact(CHUNK)).take_while(|(a, b)| a == b).count();
        start += old[start..].iter().zip(&new[start..]).take_while(|(a, b)| a == b).count();
        let (old_rest, new_rest) = (&old[start..], &new[start..]);
        let mut kept = CHUNK
            * old_rest.rchunks_exact(CHUNK).zip(new_rest.rchunks_exact(CHUNK)).take_while(|(a, b)| a == b).count();
        kept +=
            old_rest.iter().rev().skip(kept).zip(new_rest.iter().rev().skip(kept)).take_while(|(a, b)| a == b).count();
        Self {
            replaced: Span::from(start..old.len() - kept),
            growth: (new.len() as u32).wrapping_sub(old.len() as u32),
        }
    }

    /// For an offset outside the edited body's braces.
    fn moved(&self, offset: u32) -> u32 {
        if offset < self.replaced.start { offset } else { offset.wrapping_add(self.growth) }
    }

    fn moved_span(&self, span: Span) -> Span {
        Span::new(self.moved(span.start), self.moved(span.end))
    }

    /// A list in the order of the text, with `fresh` in place of what was in the body.
    fn spliced<T: Copy>(&self, old: &[T], body: Span, fresh: Vec<T>, offset: fn(&mut T) -> &mut u32) -> Vec<T> {
        let offset_of = |mut item: T| *offset(&mut item);
        let before = old.iter().copied().filter(|&item| offset_of(item) < body.start);
        let after = old.iter().copied().filter(|&item| offset_of(item) >= body.end).map(|mut item| {
            *offset(&mut item) = self.moved(offset_of(item));
            item
        });
        before.chain(fresh).chain(after).collect()
    }

    fn moved_positions(&self, old: &Positions) -> Positions {
        let move_position =
            |it: &mut Position| (it.name, it.whole) = (self.moved_span(it.name), self.moved_span(it.whole));
        let move_span = |it: &mut Option<Span>| *it = it.map(|span| self.moved_span(span));
        let move_offset = |it: &mut Option<u32>| *it = it.map(|offset| self.moved(offset));
        let mut positions = old.clone();
        for class in &mut positions.classes {
            move_position(&mut class.position);
            move_offset(&mut class.final_offset);
        }
        for function in &mut positions.functions {
            move_position(&mut function.position);
            move_span(&mut function.virtual_keyword);
            move_span(&mut function.override_keyword);
            move_offset(&mut function.final_offset);
        }
        for variable in &mut positions.variables {
            move_position(&mut variable.position);
            move_span(&mut variable.type_span);
        }
        positions
    }
}
