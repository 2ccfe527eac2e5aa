//! Finds the bodies that mention a name, without parsing any.

use devirt_model::{BodyId, Db, File, Key, KeyKind, Language, Name, Word};

/// A name that more files or bodies mention than this is not followed, which costs only the claims about it.
const MAX_FILES: usize = 400;
pub(crate) const MAX_BODIES: usize = 1000;

/// Where a name is looked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Scope {
    File(File),
    Project(Language),
}

/// `None` where there are too many.
pub(crate) fn bodies_naming(db: &dyn Db, name: Name, scope: Scope) -> Option<&[BodyId]> {
    search(db, MentionQuery::new(db, name, scope)).as_deref()
}

#[salsa::interned(unsafe(no_lifetime), revisions = usize::MAX, debug)]
struct MentionQuery {
    #[returns(copy)]
    name: Name,
    #[returns(copy)]
    scope: Scope,
}

#[salsa::tracked]
fn search(db: &dyn Db, search: MentionQuery) -> Option<Vec<BodyId>> {
    let word = Word::new(&search.name(db));
    let files: Vec<File> = match search.scope(db) {
        Scope::File(file) => vec![file],
        Scope::Project(language) => {
            let files = db.lookup(Key::of_word(KeyKind::Mentions, word));
            (files.len() <= MAX_FILES)
                .then(|| files.iter().copied().filter(|file| file.language(db) == language))?
                .collect()
        }
    };
    let mut bodies = Vec::new();
    for file in files {
        let table = word_table(db, file);
        let from = &table[table.partition_point(|(each, _)| *each < word)..];
        bodies.extend(from.iter().take_while(|(each, _)| *each == word).map(|&(_, index)| (file, index)));
    }
    (bodies.len() <= MAX_BODIES).then(|| bodies.into_iter().map(|(file, index)| BodyId::new(db, file, index)).collect())
}

/// Each word of a file with the index of each body that has it, sorted.
#[salsa::tracked(returns(deref))]
fn word_table(db: &dyn Db, file: File) -> Box<[(Word, u32)]> {
    let bodies = (0..).zip(&file.content(db).bodies);
    let mut table: Box<[_]> =
        bodies.flat_map(|(index, body)| body.words.iter().map(move |word| (word, index))).collect();
    table.sort_unstable();
    table
}
