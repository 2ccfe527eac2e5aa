//! Finds the project's file for a path or a class in the evidence, which may have been recorded in another folder.

use std::path::Path;
use std::time::SystemTime;

use devirt_model::paths::{self, ends_with, file_name};
use devirt_model::{Db, File, Key, KeyKind, Language, Origin};
use rustc_hash::FxHashMap;

use crate::{FileFacts, Function};

pub struct Sources<'a> {
    db: &'a dyn Db,
    pub root: &'a Path,
    by_path: FxHashMap<String, Option<File>>,
    by_method: FxHashMap<Function, Option<File>>,
}

impl<'a> Sources<'a> {
    pub fn new(db: &'a dyn Db, root: &'a Path) -> Self {
        Self { db, root, by_path: FxHashMap::default(), by_method: FxHashMap::default() }
    }

    /// The one file whose path ends like this one, or that this one ends with.
    pub fn at_path(&mut self, spelled: &str) -> Option<File> {
        if !self.by_path.contains_key(spelled) {
            self.by_path.insert(spelled.to_owned(), self.find(spelled));
        }
        self.by_path[spelled]
    }

    fn find(&self, spelled: &str) -> Option<File> {
        let joined = paths::join("", spelled);
        let path = joined.trim_start_matches("../");
        let named = Vec::from_iter(self.named(file_name(path)));
        let whole = named.iter().filter(|file| ends_with(path, file.path(self.db)));
        let longest = whole.max_by_key(|file| file.path(self.db).len());
        longest.copied().or_else(|| only(named.iter().copied().filter(|file| ends_with(file.path(self.db), path))))
    }

    /// The files called `name` that declare a package such as `java/util`.
    pub fn in_package(&self, package: &str, name: &str) -> Vec<File> {
        let package = package.replace('/', ".");
        let is_in_package = |file: &File| {
            let first = file.semantics(self.db).classes(self.db, *file).first().copied();
            let qualified = first.map(|class| class.get(self.db).qualified_name.as_str());
            qualified.is_some_and(|name| name.rsplit_once('.').map_or("", |(own, _)| own) == package)
        };
        self.named(name).filter(is_in_package).collect()
    }

    /// The one file that declares the class of a Java method, by a binary name such as `shop.Cart$1`.
    pub fn of_java_method(&mut self, method: Function) -> Option<File> {
        let db = self.db;
        *self.by_method.entry(method).or_insert_with(|| {
            let outermost = method.class.split('$').next().unwrap_or_default();
            let simple = outermost.rsplit('.').next().unwrap_or_default();
            // A class that is not public can be in a file of any name.
            let keys = [
                Key::new(KeyKind::FileName, &format!("{simple}.java")),
                Key::new(KeyKind::Mentions, simple),
                Key::new(KeyKind::Virtual, &method.name),
            ];
            let declares_it = |file: &File| {
                let is_of_java = file.is_source(db) && file.language(db) == Language::Java;
                is_of_java && file.origin(db) != Origin::Library && {
                    let classes = db.front_end(Language::Java).semantics.classes(db, *file);
                    classes.iter().any(|each| &*each.get(db).qualified_name == outermost)
                }
            };
            keys.into_iter().find_map(|key| only(db.lookup(key).iter().copied().filter(declares_it)))
        })
    }

    /// Whether the project has the function's name.
    pub fn may_have(&self, function: &Function) -> bool {
        let files = [KeyKind::Mentions, KeyKind::Virtual, KeyKind::Defines]
            .map(|kind| self.db.lookup(Key::new(kind, &function.name)));
        !function.name.is_empty() && files.into_iter().flatten().any(|file| file.origin(self.db) != Origin::Library)
    }

    /// Whether a call of a function of this name can be a site.
    pub fn may_be_virtual(&self, name: &str) -> bool {
        name.starts_with('~') || !self.db.lookup(Key::new(KeyKind::Virtual, name)).is_empty()
    }

    pub fn saved_state(&self, file: File) -> FileFacts {
        let (path, text) = (self.root.join(file.path(self.db)), file.content(self.db).text.get());
        let bytes = std::fs::read(&path).unwrap_or_default();
        let on_disk = encoding_rs::UTF_8.decode(&bytes).0;
        let saved_text = if *on_disk == **text { text.clone() } else { on_disk.into() };
        FileFacts { facts: Vec::new(), saved_text, modified: modified(&path) }
    }

    fn named(&self, name: &str) -> impl Iterator<Item = File> {
        let is_named = move |file: &File| file_name(file.path(self.db)) == name;
        let files = self.db.lookup(Key::new(KeyKind::FileName, name)).iter().copied();
        files.filter(is_named).filter(|file| file.origin(self.db) != Origin::Library)
    }
}

pub fn modified(path: &Path) -> Option<SystemTime> {
    std::fs::metadata(path).ok()?.modified().ok()
}

pub fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}
