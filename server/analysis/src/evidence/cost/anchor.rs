//! Finds a measured call again after its file was edited, as by the fix of another call.

use devirt_model::{BodyId, CallId, Callee, Db, File, Name, Word, Words, is_identifier_char, line_end, line_start};

use crate::shapes::owner_name;

#[derive(Debug)]
pub(super) struct Anchor {
    owner: Name,
    name: Name,
    /// Either is enough: the call's line, or what is written of its receiver.
    marks: [Mark; 2],
}

/// The call is the `ordinal`th of `count` calls of its name, in functions of its owner's name, with this text.
#[derive(Debug)]
struct Mark {
    text: String,
    ordinal: usize,
    count: usize,
}

impl Anchor {
    pub fn of(db: &dyn Db, call: CallId) -> Self {
        let (owner, name) = (owner_name(db, call.body), call.get(db).name);
        let namesakes = namesakes(db, call.body.file(db), owner, name);
        let marks = [0, 1].map(|kind| {
            let text = texts(db, call)[kind].to_owned();
            let alike = Vec::from_iter(namesakes.iter().filter(|&&other| texts(db, other)[kind] == text));
            Mark {
                ordinal: alike.iter().position(|other| **other == call).unwrap_or(usize::MAX),
                count: alike.len(),
                text,
            }
        });
        Self { owner, name, marks }
    }

    pub fn find(&self, db: &dyn Db, file: File) -> Option<CallId> {
        let namesakes = namesakes(db, file, self.owner, self.name);
        self.marks.iter().enumerate().find_map(|(kind, mark)| {
            let alike = Vec::from_iter(namesakes.iter().filter(|&&other| texts(db, other)[kind] == mark.text));
            alike.get(mark.ordinal).filter(|_| alike.len() == mark.count).map(|call| **call)
        })
    }
}

fn namesakes(db: &dyn Db, file: File, owner: Name, name: Name) -> Vec<CallId> {
    let may_call = |words: &Words| !name.chars().all(is_identifier_char) || words.contains(Word::new(&name));
    let bodies = BodyId::all_in(db, file).filter(|(_, layout)| may_call(&layout.words)).map(|(body, _)| body);
    let calls = bodies.filter(|&body| owner_name(db, body) == owner).flat_map(|body| {
        let named = (0..).zip(&body.get(db).calls).filter(move |(_, call)| call.name == name);
        named
            .filter(|(_, call)| matches!(call.callee, Callee::Virtual(_)))
            .map(move |(index, _)| CallId { body, index })
    });
    calls.collect()
}

fn texts(db: &dyn Db, call: CallId) -> [&str; 2] {
    const MAX_BYTES: usize = 400;
    let (text, at) = (call.body.file(db).text(db), call.location(db).span.start as usize);
    let near = text.floor_char_boundary(at.saturating_sub(MAX_BYTES))..text.floor_char_boundary(at + MAX_BYTES);
    let (text, at) = (&text[near.clone()], at - near.start);
    let (start, end) = (line_start(text, at), line_end(text, at));
    [text[start..end].trim(), text[start..at].rsplit([' ', '\t', '(']).next().unwrap_or_default()]
}
