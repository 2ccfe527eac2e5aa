//! The files and bodies in which a name occurs. These depend on what is being typed.

use devirt_model::{BodyId, Db, File, Key, KeyKind, Name, Word};

pub fn files_naming(db: &dyn Db, name: Name) -> &[File] {
    db.lookup(Key::new(KeyKind::Mentions, &name))
}

pub fn bodies_naming(db: &dyn Db, name: Name) -> impl Iterator<Item = BodyId> {
    files_naming(db, name).iter().flat_map(move |&file| bodies_of_file_naming(db, file, name))
}

pub fn bodies_of_file_naming(db: &dyn Db, file: File, name: Name) -> impl Iterator<Item = BodyId> {
    let word = Word::new(&name);
    let naming = (0..).zip(&file.content(db).bodies).filter(move |(_, layout)| layout.words.contains(word));
    naming.map(move |(index, _)| BodyId::new(db, file, index))
}
