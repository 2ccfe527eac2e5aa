//! The files and bodies in which a name occurs. These depend on what is being typed.

use devirt_model::{BodyId, Db, File, Key, KeyKind, Language, Name, Word};

/// The index also has the files of other languages.
pub fn files_naming(db: &dyn Db, name: Name) -> impl Iterator<Item = File> {
    let all = db.lookup(Key::new(KeyKind::Mentions, &name)).iter().copied();
    all.filter(|file| file.language(db) == Language::Cpp)
}

pub fn is_named_in(db: &dyn Db, name: Name, file: File) -> bool {
    db.lookup(Key::new(KeyKind::Mentions, &name)).contains(&file)
}

pub fn bodies_naming(db: &dyn Db, name: Name) -> impl Iterator<Item = BodyId> {
    files_naming(db, name).flat_map(move |file| bodies_of_file_naming(db, file, name))
}

pub fn bodies_of_file_naming(db: &dyn Db, file: File, name: Name) -> impl Iterator<Item = BodyId> {
    let word = Word::new(&name);
    let naming = (0..).zip(&file.content(db).bodies).filter(move |(_, layout)| layout.words.contains(word));
    naming.map(move |(index, _)| BodyId::new(db, file, index))
}
