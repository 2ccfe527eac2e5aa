//! What instantiation and flow last made of a document's calls, carried across keystrokes until they have run again.

use std::collections::BTreeMap;
use std::sync::Arc;

use devirt_analysis::{Answer, Site};
use devirt_model::{Db, Location, Name, Span};

#[derive(Default)]
pub struct Sharpenings {
    text: Arc<str>,
    /// By the offset in `text` and the name of each call whose two answers differ.
    calls: BTreeMap<(u32, Name), Sharpening>,
}

struct Sharpening {
    coarse: Answer,
    sharp: Answer,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Carried {
    All,
    /// The line of a sharpened call was edited, or the hierarchy now says something else of it.
    NotAll,
}

impl Sharpenings {
    /// The two lists are the same sites, at the two depths.
    pub fn remember(&mut self, db: &dyn Db, range: Location, coarse: &[Site], sharp: &[Site]) {
        self.follow_edits(range.file.content(db).text.get());
        self.calls.retain(|&(offset, _), _| !range.span.touches(offset));
        for (coarse, sharp) in coarse.iter().zip(sharp).filter(|(coarse, sharp)| coarse.answer != sharp.answer) {
            self.calls
                .insert(key_of(coarse), Sharpening { coarse: coarse.answer.clone(), sharp: sharp.answer.clone() });
        }
    }

    pub fn carry_over(&mut self, db: &dyn Db, range: Location, sites: &mut [Site]) -> Carried {
        let mut carried = self.follow_edits(range.file.content(db).text.get());
        for site in sites {
            match self.calls.get(&key_of(site)) {
                Some(Sharpening { coarse, sharp }) if *coarse == site.answer => site.answer = sharp.clone(),
                Some(_) => carried = Carried::NotAll,
                None => {}
            }
        }
        carried
    }

    fn follow_edits(&mut self, text: &Arc<str>) -> Carried {
        let (old, count) = (std::mem::replace(&mut self.text, Arc::clone(text)), self.calls.len());
        if count > 0 && old != *text {
            let (edited, growth) = (edited_lines(&old, text), (text.len() as u32).wrapping_sub(old.len() as u32));
            let moved = |((offset, name), sharpening): ((u32, Name), Sharpening)| match offset {
                _ if offset < edited.start => Some(((offset, name), sharpening)),
                _ if offset < edited.end => None,
                _ => Some(((offset.wrapping_add(growth), name), sharpening)),
            };
            self.calls = std::mem::take(&mut self.calls).into_iter().filter_map(moved).collect();
        }
        if self.calls.len() == count { Carried::All } else { Carried::NotAll }
    }
}

fn key_of(site: &Site) -> (u32, Name) {
    (site.location.span.start, site.name)
}

/// The lines of `old` from the first that differs to the last.
fn edited_lines(old: &str, new: &str) -> Span {
    fn common_bytes<'a>(one: impl Iterator<Item = &'a str>, other: impl Iterator<Item = &'a str>) -> usize {
        one.zip(other).take_while(|(one, other)| one == other).map(|(line, _)| line.len()).sum()
    }
    let start = common_bytes(old.split_inclusive('\n'), new.split_inclusive('\n'));
    let after = common_bytes(old[start..].split_inclusive('\n').rev(), new[start..].split_inclusive('\n').rev());
    Span::from(start..old.len() - after)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_covers_whole_lines_and_a_new_line_none() {
        assert_eq!(edited_lines("a\nb.f()\nc\n", "a\nx.f()\nc\n"), Span::new(2, 8));
        assert_eq!(edited_lines("a\nb\n", "a\na\nb\n"), Span::new(2, 2));
        assert_eq!(edited_lines("a\nb", ""), Span::new(0, 3));
    }
}
