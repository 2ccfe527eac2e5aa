//! The one way in which text enters the database.
//!
//! The writer scans and reads changed files outside salsa, on every core, and sets only the inputs that differ.
//! An outline is a durable input, so a keystroke in a body leaves every query about declarations valid unvisited.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rustc_hash::FxHashSet;
use salsa::{Durability, Setter};

use crate::database::Entry;
use crate::{
    Content, Data, Database, Db, Doubt, File, FileKind, Key, KeyKind, Origin, Reading, Scan, StoredText, Surface, Word,
    guarded, unparsed,
};

/// A larger source is not parsed. The names in it are in doubt.
pub const MAX_FILE_BYTES: usize = 16 << 20;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceFile {
    pub path: String,
    pub kind: FileKind,
    pub origin: Origin,
    pub surface: Surface,
    pub text: Arc<str>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Change {
    /// The file as it is on disk.
    Saved(SourceFile),
    /// The file as an editor has it. More edits are expected, and made cheap.
    Edited(SourceFile),
    Removed(String),
}

struct Pending {
    file: File,
    /// `None` where it is the text that the file has already.
    text: Option<Arc<str>>,
    is_edited: bool,
}

/// A file that has been read, in the form in which it is kept.
struct Finished {
    file: File,
    outline: Data,
    keys: Box<[Key]>,
    hierarchy_doubts: Vec<Doubt>,
    content: Content,
}

impl Database {
    /// Of several changes to one path the last one counts.
    pub fn apply(&mut self, changes: Vec<Change>) {
        self.apply_with_progress(changes, &|_, _| {});
    }

    /// Tells `progress` how many files have been read, and of how many.
    pub fn apply_with_progress(&mut self, changes: Vec<Change>, progress: &(dyn Fn(usize, usize) + Sync)) {
        let mut pending = self.register_all(changes);
        let affected = self.scan_all(&pending);
        self.add_mentioners(&affected, &mut pending);
        let (done, total) = (AtomicUsize::new(0), pending.len());
        let finished = self.consume_in_parallel(pending, |db, each| {
            let finished = each.finish(db);
            progress(done.fetch_add(1, Ordering::Relaxed) + 1, total);
            finished
        });
        finished.into_iter().for_each(|each| self.publish(each));
        self.touch_stale_keys();
    }

    fn register_all(&mut self, mut changes: Vec<Change>) -> Vec<Pending> {
        changes.extend(self.builtins_for(&changes));
        changes.reverse();
        changes.sort_by(|one, other| one.path().cmp(other.path()));
        changes.dedup_by(|one, other| one.path() == other.path());
        let register = |change| match change {
            Change::Saved(source) => self.register(source),
            Change::Edited(source) => self.register(source).map(|pending| Pending { is_edited: true, ..pending }),
            Change::Removed(path) => self.unregister(&path),
        };
        changes.into_iter().filter_map(register).collect()
    }

    fn builtins_for(&self, changes: &[Change]) -> Vec<Change> {
        let db = self.as_db();
        let kinds: FxHashSet<FileKind> = changes.iter().filter_map(|change| Some(change.source()?.kind)).collect();
        let mut builtins = Vec::new();
        for kind in kinds {
            let FileKind::Source(language) = kind else { continue };
            for (path, text) in db.front_end(language).builtins(db.config()) {
                if db.file(path).is_none() {
                    let (origin, surface) = (Origin::Library, Surface::Public);
                    let source = SourceFile { path: path.to_owned(), kind, origin, surface, text: text.into() };
                    builtins.push(Change::Saved(source));
                }
            }
        }
        builtins
    }

    /// Gives `None` where the file need not be read again.
    fn register(&mut self, source: SourceFile) -> Option<Pending> {
        let SourceFile { path, kind, origin, surface, text } = source;
        let Some(&Entry { file, is_present, .. }) = self.shared().files.get(&path) else {
            let (nothing, content) = (Data::default(), Content::default());
            let file = File::builder(path.clone(), kind, origin, surface, nothing.clone(), nothing, vec![], content);
            let file = file.durability(Durability::HIGH).path_durability(Durability::NEVER_CHANGE).new(self);
            let entry = Entry { file, is_present: true, scan_keys: [].into(), reading_keys: [].into() };
            self.shared_mut().files.insert(path, entry);
            return Some(Pending { file, text: Some(text), is_edited: false });
        };
        let is_same = is_present
            && file.kind(self) == kind
            && file.origin(self) == origin
            && file.content(self).text.equals(&text);
        if !is_present {
            self.entry_mut(file).is_present = true;
        }
        if file.kind(self) != kind {
            file.set_kind(self).with_durability(Durability::HIGH).to(kind);
        }
        if file.origin(self) != origin {
            file.set_origin(self).with_durability(Durability::HIGH).to(origin);
        }
        if file.surface(self) != surface {
            file.set_surface(self).with_durability(Durability::HIGH).to(surface);
        }
        (!is_same).then_some(Pending { file, text: Some(text), is_edited: false })
    }

    fn unregister(&mut self, path: &str) -> Option<Pending> {
        let file = self.as_db().file(path)?;
        self.entry_mut(file).is_present = false;
        Some(Pending { file, text: Some(Arc::default()), is_edited: false })
    }

    /// Publishes the directives, and gives the words whose meaning they may have changed.
    fn scan_all(&mut self, pending: &[Pending]) -> Vec<Word> {
        let is_first_load = pending.len() == self.shared().files.len();
        let mut changed = Vec::new();
        for (each, scan) in pending.iter().zip(self.map_in_parallel(pending, scan)) {
            let file = each.file;
            self.replace_keys(file, scan.keys.into(), |entry| &mut entry.scan_keys);
            if *file.directives(self) != scan.directives {
                changed.push((file, file.set_directives(self).with_durability(Durability::HIGH).to(scan.directives)));
            }
        }
        if !changed.is_empty() {
            self.shared_mut().directive_changes += 1;
            self.shared_mut().index.mark_stale(Key::any_directives());
        }
        // A front end may ask queries about the directives while it reads.
        self.touch_stale_keys();
        if is_first_load {
            return Vec::new();
        }
        let db = self.as_db();
        changed.iter().flat_map(|(file, old)| db.front_end(file.language(db)).affected_words(db, *file, old)).collect()
    }

    fn add_mentioners(&self, words: &[Word], pending: &mut Vec<Pending>) {
        let mut seen: FxHashSet<File> = pending.iter().map(|each| each.file).collect();
        for &word in FxHashSet::from_iter(words) {
            for &file in self.as_db().peek(Key::of_word(KeyKind::Mentions, word)) {
                if seen.insert(file) {
                    pending.push(Pending { file, text: None, is_edited: file.content(self).is_edited });
                }
            }
        }
    }

    fn publish(&mut self, Finished { file, outline, keys, hierarchy_doubts, content }: Finished) {
        self.replace_keys(file, keys, |entry| &mut entry.reading_keys);
        if *file.outline(self) != outline {
            file.set_outline(self).with_durability(Durability::HIGH).to(outline);
        }
        if file.hierarchy_doubts(self) != hierarchy_doubts {
            file.set_hierarchy_doubts(self).with_durability(Durability::HIGH).to(hierarchy_doubts);
        }
        let durability = if content.is_edited { Durability::LOW } else { Durability::HIGH };
        file.set_content(self).with_durability(durability).to(content);
    }

    fn replace_keys(&mut self, file: File, keys: Box<[Key]>, field: fn(&mut Entry) -> &mut Box<[Key]>) {
        let old = std::mem::take(field(self.entry_mut(file)));
        if *old != *keys {
            let path = file.path(self).to_owned();
            self.shared_mut().index.replace(file, &path, &old, &keys);
        }
        *field(self.entry_mut(file)) = keys;
    }

    fn entry_mut(&mut self, file: File) -> &mut Entry {
        let path = file.path(self).to_owned();
        self.shared_mut().files.get_mut(&path).expect("every file has an entry")
    }
}

impl Change {
    pub fn path(&self) -> &str {
        match self {
            Self::Saved(source) | Self::Edited(source) => &source.path,
            Self::Removed(path) => path,
        }
    }

    fn source(&self) -> Option<&SourceFile> {
        match self {
            Self::Saved(source) | Self::Edited(source) => Some(source),
            Self::Removed(_) => None,
        }
    }
}

impl Pending {
    fn text(&self, db: &dyn Db) -> Arc<str> {
        self.text.clone().unwrap_or_else(|| self.file.content(db).text.peek())
    }

    fn finish(self, db: &dyn Db) -> Finished {
        let (Self { file, is_edited, .. }, text) = (&self, self.text(db));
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

fn scan(db: &dyn Db, pending: &Pending) -> Scan {
    let (file, text) = (pending.file, &pending.text(db));
    let path = file.path(db);
    if db.file(path).is_none() || !file.is_source(db) {
        return Scan::default();
    }
    let front_end = db.front_end(file.language(db));
    let scanned = (text.len() <= MAX_FILE_BYTES).then(|| guarded(|| front_end.scan(db.config(), path, text)).ok());
    let mut scan = scanned.flatten().unwrap_or_default();
    scan.keys.push(Key::new(KeyKind::FileName, path.rsplit('/').next().unwrap_or(path)));
    scan.keys.push(Key::file_group(Word::new(path).0));
    scan.keys.sort_unstable();
    scan.keys.dedup();
    scan
}

/// Reads a file, and adds the keys that follow from its words and doubts.
fn read(db: &dyn Db, file: File, text: &str) -> Reading {
    if db.file(file.path(db)).is_none() {
        return Reading::default();
    }
    let mut reading = match file.kind(db) {
        FileKind::Source(_) if text.len() > MAX_FILE_BYTES => {
            skipped(text, format!("it is larger than {} MB", MAX_FILE_BYTES >> 20))
        }
        FileKind::Source(language) => guarded(|| db.front_end(language).read(db, file, text))
            .unwrap_or_else(|panic| skipped(text, format!("devirt failed on it ({panic})"))),
        FileKind::Foreign(language) => doubting(unparsed::of_foreign_code(text, language)),
        FileKind::Resource(_) => doubting(unparsed::of_resource(text)),
        FileKind::Oversized(_) => doubting(unparsed::of_skipped_source(text)),
        FileKind::Unreadable(_) => doubting(unparsed::of_unreadable_source()),
    };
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
