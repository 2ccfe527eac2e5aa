//! What a file's strings and qualified names tell before anything is typed.

use devirt_model::{Cause, Config, Doubt, Effects, Key, Name, identifiers, is_identifier_char};
use rustc_hash::FxHashSet;

use super::is_listed;
use crate::keys::JavaKey;
use crate::syntax::imports::Preamble;
use crate::syntax::tokens::{TokenKind, Tokens};

/// The designators by which a pointcut picks classes.
const POINTCUTS: [&str; 6] = ["execution(", "within(", "target(", "this(", "@annotation(", "bean("];

#[derive(Default)]
pub struct Mentions {
    pub keys: Vec<Key>,
    pub doubts: Vec<Doubt>,
    /// The types that it seems to name with their packages, outside its imports.
    pub qualified_types: Vec<Name>,
}

pub fn mentions(config: &Config, tokens: &Tokens, preamble: &Preamble) -> Mentions {
    let mut found = Mentions::default();
    let (mut spelled, mut active_until) = (FxHashSet::default(), 0);
    for index in preamble.end..tokens.len() {
        match tokens.kind(index) {
            TokenKind::Text => {
                let text = tokens.spelling(index).trim_matches('"');
                if is_path(text) {
                    spelled.extend(text.split(['.', '$', '#']));
                    if let Some(doubt) = class_named_by(text) {
                        found.keys.push(JavaKey::HasLiteral(&doubt.name).into());
                        found.doubts.push(doubt);
                    }
                }
                if index < active_until {
                    found.doubts.extend(doubts_of_argument(text));
                }
            }
            TokenKind::Mark(b'@') if index >= active_until && may_read_arguments(config, tokens, preamble, index) => {
                active_until = tokens.skip_annotation(index);
            }
            TokenKind::ClassKeyword if tokens.is(index.wrapping_sub(1), b'.') => {
                found.keys.push(JavaKey::HasLiteral(tokens.spelling(index.wrapping_sub(2))).into());
            }
            TokenKind::Word if tokens.is(index + 1, b'.') && !tokens.is(index.wrapping_sub(1), b'.') => {
                found.qualified_types.extend(qualified_type(tokens, index));
            }
            _ => {}
        }
    }
    found.doubts.extend(Doubt::about_each(spelled.into_iter(), Effects::SPELLED, Cause::Reflection));
    found.qualified_types.sort_unstable();
    found.qualified_types.dedup();
    found
}

/// Whether a string is a name, or several as in `shop.Cart$Line` and `line.total`.
pub fn is_path(text: &str) -> bool {
    let is_name =
        |word: &str| word.starts_with(|first: char| !first.is_ascii_digit()) && word.chars().all(is_identifier_char);
    text.trim_start_matches(['.', '$']).split(['.', '$', '#']).all(is_name)
}

/// Even inert libraries construct the classes that their settings name.
fn class_named_by(path: &str) -> Option<Doubt> {
    let (_, last) = path.rsplit_once(['.', '$']).filter(|(_, last)| last.starts_with(char::is_uppercase))?;
    Some(Doubt::new(Name::new(last), Effects::CONSTRUCT, Cause::Reflection))
}

/// A method's name, a pointcut or an expression: `@Around("execution(* shop.Cart.*(..))")`.
fn doubts_of_argument(text: &str) -> Vec<Doubt> {
    let effects = match text {
        _ if POINTCUTS.iter().any(|designator| text.contains(designator)) => Effects::EXTEND | Effects::CALL,
        _ if is_path(text) || text.contains(['(', '#']) => Effects::CALL | Effects::WRITE,
        _ => return Vec::new(),
    };
    Doubt::about_each(identifiers(text), effects, Cause::Reflection)
}

/// Whether the annotation at `mark` has arguments and is not known to be inert.
fn may_read_arguments(config: &Config, tokens: &Tokens, preamble: &Preamble, mark: usize) -> bool {
    let open = tokens.skip_qualified_name(mark + 1);
    if !tokens.is(open, b'(') {
        return false;
    }
    let written: String = (mark + 1..open).map(|index| tokens.spelling(index)).collect();
    let import = preamble.imports.iter().find(|import| import.name.as_deref() == Some(&written));
    let name = import.map_or_else(|| written.clone(), |import| format!("{}.{written}", import.qualifier));
    !matches!(&*name, "SuppressWarnings" | "Deprecated") && !is_listed(config, |all| &all.inert_annotations, &name)
}

/// `org.mockito.Mockito` where `org.mockito.Mockito.mock` starts. Whether the first name is a variable is not known yet.
fn qualified_type(tokens: &Tokens, start: usize) -> Option<Name> {
    let mut segments = tokens.words(start..tokens.skip_qualified_name(start));
    let packages = segments.position(|segment| segment.starts_with(char::is_uppercase)).filter(|&count| count > 0)?;
    Some(Name::new(&Vec::from_iter(tokens.words(start..tokens.len()).take(packages + 1)).join(".")))
}
