//! What the Markdown cases cannot show: which queries an edit runs, guards, and input past the limits.

mod editing;
mod guards;
mod limits;

use devirt_cpp::Cpp;
use devirt_model::{
    Body, BodyId, Change, Config, Database, Db, FileKind, FrontEnds, Language, Origin, STACK_BYTES, Semantics,
    SourceFile, Surface,
};

const FRONT_ENDS: FrontEnds = FrontEnds { cpp: devirt_cpp::FRONT_END, java: devirt_cpp::FRONT_END };

fn source(path: &str, text: &str) -> SourceFile {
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

fn project(files: &[(&str, &str)]) -> Database {
    let mut db = Database::new(Config::default(), FRONT_ENDS);
    db.apply(files.iter().map(|(path, text)| Change::Saved(source(path, text))).collect());
    db
}

fn bodies<'db>(db: &'db dyn Db, path: &str) -> impl Iterator<Item = (BodyId, &'db Body)> {
    BodyId::all_in(db, db.file(path).unwrap()).map(move |(id, _)| (id, id.get(db)))
}

/// Asks all that the analysis may ask, and describes the answers without ids.
fn describe(db: &dyn Db) -> Vec<String> {
    let mut lines = Vec::new();
    for file in db.files().filter(|file| file.origin(db) == Origin::Project) {
        for id in Cpp.classes(db, file) {
            let (class, subclasses) = (id.get(db), Cpp.subclasses(db, id));
            let below = Vec::from_iter(subclasses.candidates.iter().map(|each| each.get(db).qualified_name));
            let overriding = Vec::from_iter(class.methods.iter().map(|each| (each.name, each.overrides.len())));
            lines.push(format!("{} {below:?} {} {overriding:?}", class.qualified_name, subclasses.doubts.len()));
        }
        for (_, body) in bodies(db, file.path(db)) {
            let callee = |call: &devirt_model::Call| match &call.callee {
                devirt_model::Callee::Virtual(callee) => callee.method.qualified_name(db),
                _ => call.name.to_string(),
            };
            lines.push(format!("{:?} {:?}", Vec::from_iter(body.calls.iter().map(callee)), body.doubts));
        }
    }
    lines
}

fn on_full_stack(work: impl FnOnce() + Send + 'static) {
    rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).num_threads(1).build().unwrap().install(work);
}
