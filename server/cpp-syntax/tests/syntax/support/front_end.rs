//! A database in which files are scanned and read, and no name is looked up.

use devirt_model::*;

struct SyntaxOnly;

pub fn database(config: Config) -> Database {
    let front_end = FrontEnd { reader: &SyntaxOnly, ..devirt_cpp::FRONT_END };
    Database::new(config, FrontEnds { cpp: front_end, java: front_end })
}

pub fn source(path: &str, text: &str) -> SourceFile {
    let kind = FileKind::Source(Language::Cpp);
    SourceFile {
        path: path.to_owned(),
        kind,
        origin: Origin::Project,
        surface: Surface::Private,
        build: Default::default(),
        text: text.into(),
    }
}

impl Reader for SyntaxOnly {
    fn scan(&self, config: &Config, path: &str, text: &str) -> Scan {
        devirt_cpp_syntax::scan(config, path, text)
    }

    fn affected_words(&self, db: &Database, file: File, old: &Data) -> Vec<Word> {
        devirt_cpp_syntax::affected_words(db, file, old)
    }

    fn read(&self, db: &Database, file: File, text: &str) -> Reading {
        devirt_cpp_syntax::read(db, file, text)
    }
}
