//! The one way in which text enters the database.
//!
//! The writer scans and reads changed files outside salsa, on every core, and sets only the inputs that differ.
//! Outlines and saved files are durable inputs, so a keystroke in a body leaves every query about them valid unvisited.
//! What a keystroke changes only now and then, a doubt about the hierarchy or a name's mentions, lies between.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rustc_hash::FxHashSet;
use salsa::{Durability, Setter};

use crate::database::{Entry, Shared};
use crate::index::WriterKey;
use crate::pending::{Finished, Pending, scan};
use crate::{BuildFacts, Content, Data, Database, Db, File, FileKind, Key, KeyKind, Origin, Surface, Word};

/// A larger source is not parsed. The names in it are in doubt.
pub const MAX_FILE_BYTES: usize = 16 << 20;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceFile {
    pub path: String,
    pub kind: FileKind,
    pub origin: Origin,
    pub surface: Surface,
    pub build: BuildFacts,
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

impl Database {
    /// Of several changes to one path the last one counts.
    pub fn apply(&mut self, changes: Vec<Change>) {
        self.apply_with_progress(changes, &|_, _| {});
    }

    /// Tells `progress` how many files have been read, and of how many.
    pub fn apply_with_progress(&mut self, changes: Vec<Change>, progress: &(dyn Fn(usize, usize) + Sync)) {
        let mut pending = self.take_in(changes);
        pending.extend(self.take_outdated(|_, _| true));
        self.read_all(pending, progress);
    }

    /// Of the files that a changed macro affects it reads only those at the `urgent` paths. The others keep their last
    /// reading until [`Self::read_outdated`] gets to them, so answers are provisional until then.
    pub fn apply_deferring(&mut self, changes: Vec<Change>, urgent: &[String]) {
        let mut pending = self.take_in(changes);
        let urgent = FxHashSet::from_iter(urgent.iter().filter_map(|path| self.as_db().file(path)));
        pending.extend(self.take_outdated(|file, _| urgent.contains(&file)));
        self.read_all(pending, &|_, _| {});
    }

    pub fn has_outdated(&self) -> bool {
        !self.shared().outdated.is_empty()
    }

    /// Reads some of the files that were deferred: about this many bytes, and at least one file.
    pub fn read_outdated(&mut self, bytes: usize) {
        let mut taken = 0usize;
        let pending = self.take_outdated(|_, length| {
            let has_room = taken <= bytes;
            taken = taken.saturating_add(length);
            has_room
        });
        self.read_all(pending, &|_, _| {});
    }

    /// Gives the changed files to read, and notes the others that they affect.
    fn take_in(&mut self, changes: Vec<Change>) -> Vec<Pending> {
        let pending = self.register_all(changes);
        let affected = FxHashSet::from_iter(self.scan_all(&pending));
        let Shared { index, outdated, .. } = self.shared_mut();
        outdated.extend(affected.into_iter().flat_map(|word| index.peek(Key::of_word(KeyKind::Mentions, word))));
        for each in &pending {
            outdated.remove(&each.file);
        }
        pending
    }

    /// `is_taken` is given each file with its length.
    fn take_outdated(&mut self, mut is_taken: impl FnMut(File, usize) -> bool) -> Vec<Pending> {
        let mut outdated = std::mem::take(&mut self.shared_mut().outdated);
        let taken = outdated.extract_if(|&file| is_taken(file, file.content(self).text.length()));
        let pending = taken.map(|file| Pending::again(self, file)).collect();
        self.shared_mut().outdated = outdated;
        pending
    }

    fn read_all(&mut self, pending: Vec<Pending>, progress: &(dyn Fn(usize, usize) + Sync)) {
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
            for (path, text) in db.front_end(language).reader.builtins(db.config()) {
                if db.file(path).is_none() {
                    let (origin, surface, build) = (Origin::Library, Surface::Public, BuildFacts::default());
                    let source = SourceFile { path: path.to_owned(), kind, origin, surface, build, text: text.into() };
                    builtins.push(Change::Saved(source));
                }
            }
        }
        builtins
    }

    /// Gives `None` where the file need not be read again.
    fn register(&mut self, source: SourceFile) -> Option<Pending> {
        let SourceFile { path, kind, origin, surface, build, text } = source;
        let Some(&Entry { file, is_present, .. }) = self.shared().files.get(&path) else {
            let (nothing, content) = (Data::default(), Content::default());
            let file =
                File::builder(path.clone(), kind, origin, surface, build, nothing.clone(), nothing, vec![], content);
            let file = file.durability(Durability::HIGH).path_durability(Durability::NEVER_CHANGE);
            let file = file.hierarchy_doubts_durability(Durability::MEDIUM).new(self);
            let entry = Entry { file, is_present: true, scan_keys: [].into(), reading_keys: [].into(), includes: None };
            self.shared_mut().files.insert(path, entry);
            self.shared_mut().index.mark_stale(WriterKey::AnyFile);
            return Some(Pending { file, text: Some(text), is_edited: false });
        };
        let is_same = is_present
            && file.kind(self) == kind
            && file.origin(self) == origin
            && file.content(self).text.equals(&text);
        if !is_present {
            self.set_presence(file, true);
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
        if file.build(self) != build {
            file.set_build(self).with_durability(Durability::HIGH).to(build);
        }
        (!is_same).then_some(Pending { file, text: Some(text), is_edited: false })
    }

    fn unregister(&mut self, path: &str) -> Option<Pending> {
        let file = self.as_db().file(path)?;
        self.set_presence(file, false);
        Some(Pending { file, text: Some(Arc::default()), is_edited: false })
    }

    fn set_presence(&mut self, file: File, is_present: bool) {
        self.entry_mut(file).is_present = is_present;
        self.shared_mut().index.mark_stale(WriterKey::AnyFile);
    }

    /// Publishes the directives, and gives the words whose meaning they may have changed.
    fn scan_all(&mut self, pending: &[Pending]) -> Vec<Word> {
        let is_first_load = pending.len() == self.shared().files.len();
        let (mut changed, mut has_new_includes) = (Vec::new(), false);
        for (each, scan) in pending.iter().zip(self.map_in_parallel(pending, scan)) {
            let file = each.file;
            self.replace_keys(file, scan.keys.into(), each.is_edited, |entry| &mut entry.scan_keys);
            has_new_includes |= std::mem::replace(&mut self.entry_mut(file).includes, scan.includes) != scan.includes;
            if *file.directives(self) != scan.directives {
                changed.push((file, file.set_directives(self).with_durability(Durability::HIGH).to(scan.directives)));
            }
        }
        self.shared_mut().directive_changes += usize::from(!changed.is_empty());
        if has_new_includes {
            self.shared_mut().index.mark_stale(WriterKey::AnyIncludes);
        }
        // A front end may ask queries about the directives while it reads.
        self.touch_stale_keys();
        if is_first_load {
            return Vec::new();
        }
        let db = &*self;
        changed.iter().flat_map(|(file, old)| file.reader(db).affected_words(db, *file, old)).collect()
    }

    fn publish(&mut self, Finished { file, outline, keys, hierarchy_doubts, content }: Finished) {
        self.replace_keys(file, keys, content.is_edited, |entry| &mut entry.reading_keys);
        if *file.outline(self) != outline {
            file.set_outline(self).with_durability(Durability::HIGH).to(outline);
        }
        if file.hierarchy_doubts(self) != hierarchy_doubts {
            file.set_hierarchy_doubts(self).with_durability(Durability::MEDIUM).to(hierarchy_doubts);
        }
        let durability = if content.is_edited { Durability::LOW } else { Durability::HIGH };
        file.set_content(self).with_durability(durability).to(content);
    }

    fn replace_keys(&mut self, file: File, keys: Box<[Key]>, is_typed: bool, field: fn(&mut Entry) -> &mut Box<[Key]>) {
        let old = std::mem::take(field(self.entry_mut(file)));
        if *old != *keys {
            let path = file.path(self).to_owned();
            self.shared_mut().index.replace(file, &path, &old, &keys, is_typed);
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
