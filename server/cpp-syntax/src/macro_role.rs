//! What a macro beside a declaration stands for, going by all of its definitions in the project.

use devirt_model::{Db, Key, KeyKind, Word};

use crate::lexer::Lexer;
use crate::preprocess::Macro;
use crate::scan::Directives;
use crate::token::Kind;

/// Of several definitions, the one that is last in this order counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum MacroRole {
    Nothing,
    /// An attribute or a specifier, which belongs to the declaration after it.
    Specifier,
    /// No file defines it, or a macro that it stands for.
    Unknown,
    Code,
}

const MAX_DEPTH: usize = 4;

pub fn macro_role(db: &dyn Db, name: &str) -> MacroRole {
    role_of_word(db, Word::new(name), 0)
}

fn role_of_word(db: &dyn Db, word: Word, depth: usize) -> MacroRole {
    let files = db.lookup(Key::of_word(KeyKind::Macro, word)).iter().filter(|_| depth < MAX_DEPTH);
    let definitions = files.filter_map(|&file| Directives::of(db, file)).flat_map(|each| each.macros_named(word));
    definitions.map(|definition| role_of(db, definition, depth)).max().unwrap_or(MacroRole::Unknown)
}

fn role_of(db: &dyn Db, definition: &Macro, depth: usize) -> MacroRole {
    let (mut role, mut nesting) = (MacroRole::Nothing, 0);
    for token in Lexer::of_line(definition.text_after_name()) {
        let own = match token.kind {
            _ if nesting > 0 => MacroRole::Nothing,
            Kind::OpenParen => MacroRole::Nothing,
            Kind::Attribute | Kind::OpenBracket | Kind::Inline | Kind::Ignored => MacroRole::Specifier,
            Kind::Identifier => role_of_word(db, token.word, depth + 1),
            _ => MacroRole::Code,
        };
        role = role.max(own);
        nesting += token.kind.nesting();
    }
    role
}
