//! One file on its way through the writer: scanned, read, and put in the form in which it is kept.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::{
    Content, Data, Database, Db, Doubt, File, FileKind, Key, KeyKind, MAX_FILE_BYTES, Reading, Scan, Step, StoredText,
    Word, backslashes, guarded, unparsed,
};

pub(crate) struct Pending {
    pub(crate) file: File,
    /// `None` where it is the text that the file has already.
    pub(crate) text: Option<Arc<str>>,
    pub(crate) is_edited: bool,
}

/// A file that has been read, in the form in which it is kept.
pub(crate) struct Finished {
    pub(crate) file: File,
    pub(crate) outline: Data,
    pub(crate) keys: Box<[Key]>,
    pub(crate) hierarchy_doubts: Vec<Doubt>,
    pub(crate) content: Content,
}

impl Pending {
    /// A file whose text is the same, but means something else.
    pub(crate) fn again(db: &dyn Db, file: File) -> Self {
        Self { file, text: None, is_edited: file.content(db).is_edited }
    }

    fn text(&self, db: &dyn Db) -> Arc<str> {
        self.text.clone().unwrap_or_else(|| self.file.content(db).text.peek())
    }

    pub(crate) fn finish(self, db: &Database) -> Finished {
        let (Self { file, is_edited, .. }, text) = (&self, self.text(db));
        let _step = Step::begin(db, *file, "parsing");
        let (path, is_affected) = (file.path(db), self.text.is_none());
        tracing::debug!(?path, kind = ?file.kind(db), origin = ?file.origin(db), is_test = file.is_test(db), is_affected, "reading");
        let Reading { outline, syntax, mut bodies, keys, doubts, problem, mentions: _ } = read(db, *file, &text);
        let (mut hierarchy_doubts, use_doubts): (Vec<_>, _) = doubts.into_iter().partition(Doubt::concerns_hierarchy);
        hierarchy_doubts.shrink_to_fit();
        bodies.shrink_to_fit();
        let text = match self.text {
            None => file.content(db).text.clone(),
            Some(_) if *is_edited => StoredText::plain(text),
            Some(_) => StoredText::packed(&text),
        };
        let content = Content { text, is_edited: *is_edited, syntax, bodies, problem, use_doubts: use_doubts.into() };
        Finished { file: *file, outline, keys: keys.into(), hierarchy_doubts, content }
    }
}

pub(crate) fn scan(db: &dyn Db, pending: &Pending) -> Scan {
    let (file, text) = (pending.file, &pending.text(db));
    let path = file.path(db);
    if db.file(path).is_none() || !file.is_source(db) {
        return Scan::default();
    }
    let reader = file.reader(db);
    let scanned = (text.len() <= MAX_FILE_BYTES).then(|| guarded(|| reader.scan(db.config(), path, text)).ok());
    let mut scan = scanned.flatten().unwrap_or_else(|| Scan { includes: Some(0), ..Scan::default() });
    scan.keys.push(Key::new(KeyKind::FileName, devirt_paths::file_name(path)));
    scan.keys.push(Key::file_group(Word::new(path).0));
    scan.keys.sort_unstable();
    scan.keys.dedup();
    scan
}

/// Reads a file, and adds the keys that follow from its words and doubts.
fn read(database: &Database, file: File, text: &str) -> Reading {
    let db = database.as_db();
    if db.file(file.path(db)).is_none() {
        return Reading::default();
    }
    let mut reading = match file.kind(db) {
        FileKind::Source(_) if text.len() > MAX_FILE_BYTES => {
            skipped(text, format!("it is larger than {} MB", MAX_FILE_BYTES >> 20))
        }
        FileKind::Source(_) => guarded(|| file.reader(db).read(database, file, text))
            .unwrap_or_else(|panic| skipped(text, format!("devirt failed on it ({panic})"))),
        FileKind::Foreign(_) | FileKind::Resource(_) | FileKind::Other => match db.config().foreign_reader {
            Some(read) => guarded(|| read(file.path(db), text).into_reading())
                .unwrap_or_else(|panic| skipped(text, format!("devirt failed on it ({panic})"))),
            None => doubting(unparsed::of_skipped_source(text)),
        },
        FileKind::Oversized(_) => doubting(unparsed::of_skipped_source(text)),
        FileKind::Unreadable(_) => doubting(unparsed::of_unreadable_source()),
    };
    if let FileKind::Source(language) = file.kind(db) {
        reading.doubts.extend(backslashes::doubts(text, language));
    }
    reading.doubts.sort();
    reading.doubts.dedup();
    let mut words: FxHashSet<Word> = std::mem::take(&mut reading.mentions).into_iter().collect();
    words.extend(reading.bodies.iter().flat_map(|body| body.words.iter()));
    reading.keys.extend(words.into_iter().map(|word| Key::of_word(KeyKind::Mentions, word)));
    reading.keys.extend(reading.doubts.iter().map(Doubt::key));
    reading.keys.sort_unstable();
    reading.keys.dedup();
    reading
}

fn skipped(text: &str, reason: String) -> Reading {
    Reading { problem: Some(reason), ..doubting(unparsed::of_skipped_source(text)) }
}

fn doubting(doubts: Vec<Doubt>) -> Reading {
    Reading { doubts, ..Reading::default() }
}
