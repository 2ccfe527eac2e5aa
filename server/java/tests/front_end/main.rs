//! Tests of the Java front end alone, without a JDK. What it makes of valid code is in `tests/cases/java`.

mod editing;
mod guards;
mod limits;

use std::fmt::Write;

use devirt_java::Java;
use devirt_model::*;

const FRONT_ENDS: FrontEnds = FrontEnds { cpp: devirt_java::FRONT_END, java: devirt_java::FRONT_END };

fn source(path: &str, text: &str) -> Change {
    let (kind, origin, surface) = (FileKind::Source(Language::Java), Origin::Project, Surface::Private);
    Change::Edited(SourceFile {
        path: path.to_owned(),
        kind,
        origin,
        surface,
        build: Default::default(),
        text: text.into(),
    })
}

fn project(files: &[(&str, &str)]) -> Database {
    let mut database = Database::new(Config::default(), FRONT_ENDS);
    // One at a time, so that all is read on this thread and its stack.
    database.apply(vec![source("Empty.java", "")]);
    files.iter().for_each(|(path, text)| database.apply(vec![source(path, text)]));
    database
}

fn on_full_stack(test: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(STACK_BYTES).spawn(test).unwrap().join().unwrap();
}

fn class_named(db: &dyn Db, path: &str, name: &str) -> ClassId {
    Java.classes(db, db.file(path).unwrap()).into_iter().find(|class| &*class.get(db).name == name).unwrap()
}

fn is_in_doubt(db: &dyn Db, class: ClassId, name: &str, effects: Effects) -> bool {
    let listed = Java.subclasses(db, class).doubts.into_iter().filter(|raised| &*raised.doubt.name == name);
    let mut all = listed.chain(doubts_about(db, Language::Java, Name::new(name), effects));
    all.any(|raised| raised.doubt.effects.intersects(effects))
}

/// All that the front end says of a file, without ids. It panics on a span that is not in the text.
fn describe(db: &dyn Db, path: &str) -> String {
    let (file, mut text) = (db.file(path).unwrap(), String::new());
    let spelled = |location: Location| &location.file.text(db)[location.span.range()];
    let problem = &file.content(db).problem;
    assert!(!problem.iter().any(|problem| problem.contains("failed")), "{problem:?}");
    for id in Java.classes(db, file) {
        let (class, declaration) = (id.get(db), id.declaration(db).unwrap());
        let below = Java.subclasses(db, id).candidates.into_iter().map(|each| each.get(db).qualified_name);
        let above = class.bases.iter().map(|base| base.class.get(db).qualified_name);
        let (whole, name) = (spelled(declaration.whole).len(), spelled(declaration.name));
        writeln!(text, "{name} {whole} {:?} {:?} {:?}", Vec::from_iter(above), Vec::from_iter(below), class.doubts)
            .unwrap();
        for (id, method) in id.methods(db) {
            let overrides = Vec::from_iter(method.overrides.iter().map(|each| each.qualified_name(db)));
            let declaration = id.declaration(db).unwrap();
            writeln!(text, "  {} {} {overrides:?}", spelled(declaration.name), spelled(declaration.whole).len())
                .unwrap();
        }
    }
    for (id, layout) in BodyId::all_in(db, file) {
        let body = id.get(db);
        let is_broken = body.doubts.iter().any(|doubt| doubt.cause == Cause::BrokenCode);
        for call in &body.calls {
            assert!(layout.words.contains(Word::new(&call.name)) || is_broken, "{} is not among the words", call.name);
            let callee = match &call.callee {
                Callee::Virtual(VirtualCall { method, .. }) | Callee::Method(method) => method.qualified_name(db),
                _ => String::new(),
            };
            writeln!(text, "{} {callee}", spelled(id.locate(db, call.span))).unwrap();
        }
        writeln!(text, "{:?}", body.doubts).unwrap();
    }
    text
}
