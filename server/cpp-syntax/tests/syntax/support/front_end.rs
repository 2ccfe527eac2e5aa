//! A database in which files are scanned and read, and no name is looked up.

use devirt_model::*;

struct SyntaxOnly;

pub fn database(config: Config) -> Database {
    Database::new(config, FrontEnds { cpp: &SyntaxOnly, java: &SyntaxOnly })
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

impl FrontEnd for SyntaxOnly {
    fn scan(&self, config: &Config, path: &str, text: &str) -> Scan {
        devirt_cpp_syntax::scan(config, path, text)
    }

    fn affected_words(&self, db: &dyn Db, file: File, old: &Data) -> Vec<Word> {
        devirt_cpp_syntax::affected_words(db, file, old)
    }

    fn read(&self, db: &dyn Db, file: File, text: &str) -> Reading {
        devirt_cpp_syntax::read(db, file, text)
    }

    fn classes(&self, _: &dyn Db, _: File) -> Vec<ClassId> {
        unreachable!()
    }

    fn class<'db>(&self, _: &'db dyn Db, _: ClassId) -> &'db Class {
        unreachable!()
    }

    fn subclasses(&self, _: &dyn Db, _: ClassId) -> Subclasses {
        unreachable!()
    }

    fn class_declaration(&self, _: &dyn Db, _: ClassId) -> Option<Declaration> {
        unreachable!()
    }

    fn method_declaration(&self, _: &dyn Db, _: MethodId) -> Option<Declaration> {
        unreachable!()
    }

    fn body<'db>(&self, _: &'db dyn Db, _: BodyId) -> &'db Body {
        unreachable!()
    }

    fn definitions(&self, _: &dyn Db, _: MethodId) -> Vec<BodyId> {
        unreachable!()
    }

    fn variables(&self, _: &dyn Db, _: File) -> Vec<VariableId> {
        unreachable!()
    }

    fn variable(&self, _: &dyn Db, _: VariableId) -> Variable {
        unreachable!()
    }

    fn variable_declaration(&self, _: &dyn Db, _: VariableId) -> Option<Declaration> {
        unreachable!()
    }

    fn expects_subclass(&self, _: &dyn Db, _: ClassId) -> Option<Location> {
        unreachable!()
    }

    fn handouts<'db>(&self, _: &'db dyn Db, _: ClassId) -> &'db [RaisedDoubt] {
        unreachable!()
    }

    fn names_that_yield(&self, _: &dyn Db, _: ClassId) -> Vec<Name> {
        unreachable!()
    }

    fn shape(&self, _: &dyn Db, _: BodyId) -> BodyShape {
        unreachable!()
    }

    fn refusal(&self, _: &dyn Db, _: &Rewrite) -> Option<Refusal> {
        unreachable!()
    }

    fn suits(&self, _: &dyn Db, _: &Rewrite) -> bool {
        unreachable!()
    }

    fn rewrite(&self, _: &dyn Db, _: &Rewrite) -> Option<Patch> {
        unreachable!()
    }
}
