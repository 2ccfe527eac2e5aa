//! Explanations. Most differ only in the names of their subject, so with those left blank few of them are distinct.

use devirt_analysis::Line;
use devirt_model::Db;
use serde::Serialize;

use super::numbering::{Note, NoteLine, Numbers};
use crate::output::excerpt::inert;

/// The names that the page fills in again.
pub struct Subject<'a> {
    pub class: &'a str,
    pub method: &'a str,
}

impl Subject<'_> {
    pub fn note(&self, db: &dyn Db, heading: &str, lines: &[Line]) -> Note {
        let line = |line: &Line| NoteLine {
            depth: line.depth,
            text: self.blanked(&line.text),
            place: line.location.map(|location| (location.file, location.line(db))),
        };
        Note { heading: self.blanked(heading), lines: lines.iter().map(line).collect() }
    }

    /// Inert text has no control character of its own.
    fn blanked(&self, text: &str) -> String {
        inert(text).replace(&format!("`{}", self.class), "\u{1}").replace(&format!("{}`", self.method), "\u{2}")
    }
}

/// A line is its depth, its text, and the number of a file with a line in it.
#[derive(Serialize)]
pub struct NoteRecord(String, Vec<LineRecord>);

#[derive(Serialize)]
struct LineRecord(usize, String, Option<(usize, u32)>);

pub fn records(Numbers { notes, files, .. }: &mut Numbers) -> Vec<Vec<NoteRecord>> {
    let mut line = |line: &NoteLine| {
        LineRecord(line.depth, line.text.clone(), line.place.map(|(file, line)| (files.number(file), line)))
    };
    let mut record = |note: &Note| NoteRecord(note.heading.clone(), note.lines.iter().map(&mut line).collect());
    notes.items().iter().map(|notes| notes.iter().map(&mut record).collect()).collect()
}
