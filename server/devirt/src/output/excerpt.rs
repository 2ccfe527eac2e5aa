//! The user's text, made fit to be shown.

use std::borrow::Cow;

use devirt_model::{Db, Location, spelling};

/// How many bytes of a long line are kept on each side of the name.
const REACH: usize = 80;

/// The line of a location, cut where it is long, in three parts that are fit to be shown.
pub struct Excerpt {
    pub before: String,
    pub name: String,
    pub after: String,
}

impl Excerpt {
    pub fn of(db: &dyn Db, location: Location) -> Self {
        let (text, span) = (location.file.text(db), location.span.range());
        let line = location.file.lines(db).span_of(location.line(db) - 1).range();
        let end = (line.start + text[line.clone()].trim_end_matches(['\r', '\n']).len()).max(span.start);
        let name = span.start..text.floor_char_boundary(span.end.min(end).min(span.start + REACH));
        let first = text.ceil_char_boundary(name.start.saturating_sub(REACH)).max(line.start);
        let last = text.floor_char_boundary(name.end + REACH).min(end);
        let shown = |part: &str| inert(part).replace('\t', "    ");
        let ellipsis = |is_cut: bool| if is_cut { "…" } else { "" };
        Self {
            before: format!("{}{}", ellipsis(first > line.start), shown(&text[first..name.start])),
            after: format!("{}{}", shown(text[name.end..last].trim_end()), ellipsis(last < end)),
            name: shown(&text[name]),
        }
    }
}

/// Replaces each character that a terminal would obey rather than show, or that stands for a byte of a name.
pub fn inert(text: &str) -> Cow<'_, str> {
    let is_active = |character: char| {
        character.is_control() && character != '\t'
            || spelling::is_escape(character)
            || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    let shown = |character: char| match character {
        _ if !is_active(character) => character,
        '\0'..='\x1f' => char::from_u32(0x2400 + character as u32).unwrap_or_default(),
        _ => char::REPLACEMENT_CHARACTER,
    };
    if text.contains(is_active) { text.chars().map(shown).collect() } else { text.into() }
}

/// The same for a text that may begin a line.
pub fn inert_start(text: &str) -> Cow<'_, str> {
    if is_like_command(text) { format!("`{}`", inert(text)).into() } else { inert(text) }
}

/// The same for a relative path, which stays one that a terminal can open.
pub fn inert_path(path: &str) -> Cow<'_, str> {
    if is_like_command(path) { format!("./{}", inert(path)).into() } else { inert(path) }
}

/// GitHub's runners obey a line that starts with `::`, after any white space.
fn is_like_command(text: &str) -> bool {
    text.trim_start().starts_with("::")
}
