//! A file's text to the tokens that are parsed: macros expanded, fragments included, and all `#if` branches joined.

mod branches;
mod choice;
mod conditionals;
mod definition;
mod directive;
mod expander;
mod file_source;
mod frameworks;
mod macro_table;
mod rivals;

use std::sync::Arc;

use devirt_model::{Database, Doubt, File, Span, Word};

pub(crate) use self::choice::{applies_anywhere, is_chosen_by_includes, preferred_over};
pub(crate) use self::conditionals::{BranchId, Conditionals};
pub(crate) use self::definition::Macro;
pub(crate) use self::directive::{Condition, Directive};
use self::expander::{Source, expand};
use self::file_source::FileSource;
pub(crate) use self::frameworks::FrameworkSet;
use crate::lexer::Lexer;
use crate::token::Token;

/// Real code has about one token in this many bytes.
const BYTES_PER_TOKEN: usize = 5;

/// All that the preprocessor has learnt of a text, but for its tokens.
#[derive(Default)]
pub(crate) struct Notes {
    /// Each expanded macro with the offset of its use, in order.
    pub uses: Vec<(u32, Arc<Macro>)>,
    /// Where each directive is, and each use of a macro that was past a limit. Such text cannot be expanded alone.
    pub obstacles: Vec<u32>,
    /// From each offset on, the innermost branch that some build may skip.
    pub branches: Vec<(u32, BranchId)>,
    /// With the offset of what raised each.
    pub doubts: Vec<(u32, Doubt)>,
    /// What other definitions of the macro at an offset name. Outside a body it may be a base class.
    pub rivals: Vec<(u32, Arc<[Doubt]>)>,
    /// The words whose meaning was asked for.
    pub mentions: Vec<Word>,
    /// Where an `#include` is whose text was not read in place.
    pub unread_includes: Vec<u32>,
    /// Those that the file, or a fragment in it, defines or undefines.
    pub own_macros: Vec<Word>,
    pub is_past_limit: bool,
}

impl Notes {
    /// One that begins later is the greater.
    pub fn branch_at(&self, offset: u32) -> BranchId {
        let before = &self.branches[..self.branches.partition_point(|&(start, _)| start <= offset)];
        before.last().map(|&(_, branch)| branch).unwrap_or_default()
    }
}

pub(crate) fn preprocess<'a>(db: &'a Database, file: File, text: &'a str) -> (Vec<Token<'a>>, Notes) {
    let mut source = FileSource::new(db, file, text, Lexer::of_file(text));
    let mut tokens = expand(&mut source, (text.len() / BYTES_PER_TOKEN).min(1 << 18));
    let mut notes = source.finish();
    if !notes.obstacles.is_empty() {
        branches::join(&mut tokens, &mut notes.doubts);
    }
    (tokens, notes)
}

/// The same for a part of a file, in which `own` are the macros in force of those that the file defines.
/// `None` if the part holds a directive, or a comment that it does not close.
pub(crate) fn preprocess_part<'a>(
    db: &'a Database,
    file: File,
    text: &'a str,
    part: Span,
    indent: u16,
    own: &[Arc<Macro>],
) -> Option<(Vec<Token<'a>>, Notes)> {
    let mut source = FileSource::new(db, file, &text[..part.end as usize], Lexer::of_part(text, part.range(), indent));
    own.iter().for_each(|definition| source.macros.define(definition.word, Some(definition.clone())));
    let tokens = expand(&mut source, 0);
    let has_open_comment = source.has_open_comment();
    let notes = source.finish();
    (notes.obstacles.is_empty() && !notes.is_past_limit && !has_open_comment).then_some((tokens, notes))
}

/// Expands again a part of a file that holds no directive, with the macros that it was found to use.
pub(crate) fn replay<'a>(lexer: Lexer<'a>, length: usize, macros: &[Arc<Macro>]) -> Vec<Token<'a>> {
    expand(&mut Replay { lexer, macros }, (length / 3).min(1 << 18))
}

struct Replay<'a, 'm> {
    lexer: Lexer<'a>,
    /// In the order of their words.
    macros: &'m [Arc<Macro>],
}

impl<'a> Source<'a> for Replay<'a, '_> {
    fn next_token(&mut self) -> Token<'a> {
        self.lexer.next_token()
    }

    fn definition(&mut self, name: &Token) -> Option<Arc<Macro>> {
        let at = self.macros.binary_search_by_key(&name.word, |definition| definition.word).ok()?;
        Some(self.macros[at].clone())
    }
}
