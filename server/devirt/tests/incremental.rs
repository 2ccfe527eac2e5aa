//! Which queries an edit re-runs.

use std::sync::{Arc, Mutex};

use devirt::workspace::FRONT_ENDS;
use devirt_analysis::{Analysis, Context, reported_files};
use devirt_model::{BodyId, Change, Config, Database, FileKind, Language, Origin, SourceFile, Surface};
use salsa::plumbing::AsId;

const HIERARCHY_QUERIES: [&str; 6] =
    ["children(", "cone(", "dispatch_with_tests(", "family_of_root(", "is_abstract(", "pure_methods("];

struct Program {
    language: Language,
    base: (&'static str, &'static str),
    /// `N` stands for a number.
    subclass: (&'static str, &'static str),
    /// `EDIT` stands for a statement.
    user: (&'static str, &'static str),
}

const CPP: Program = Program {
    language: Language::Cpp,
    base: ("shape.h", "struct Shape { virtual int area() = 0; };"),
    subclass: (
        "kindN.cpp",
        "#include \"shape.h\"\nstruct KindN : Shape { int area() override { return 1; } };\n\
         int useN(Shape& shape) { KindN kind; return kind.area() + shape.area(); }",
    ),
    user: (
        "user.cpp",
        "#include \"shape.h\"\nint edited(Shape& shape) { EDIT return shape.area(); }\n\
         int below(Shape& shape) { return shape.area(); }",
    ),
};

const JAVA: Program = Program {
    language: Language::Java,
    base: ("Shape.java", "abstract class Shape { abstract int area(); }"),
    subclass: (
        "KindN.java",
        "class KindN extends Shape { int area() { return 1; }\n\
         static int useN(Shape shape) { return new KindN().area() + shape.area(); } }",
    ),
    user: (
        "User.java",
        "class User { int edited(Shape shape) { EDIT return shape.area(); }\n\
         int below(Shape shape) { return shape.area(); } }",
    ),
};

struct Session {
    program: &'static Program,
    database: Database,
    log: Arc<Mutex<Vec<String>>>,
}

impl Session {
    fn new(program: &'static Program, subclasses: usize) -> Self {
        let log = Arc::new(Mutex::new(Vec::new()));
        let writer = Arc::clone(&log);
        let database =
            Database::observed(Config::default(), FRONT_ENDS, move |query| writer.lock().unwrap().push(query));
        let mut session = Self { program, database, log };
        let mut changes = vec![Change::Saved(session.source(program.base.0, program.base.1))];
        changes.extend((0..subclasses).map(|number| session.subclass(number)));
        session.database.apply(changes);
        session.edit("");
        session
    }

    fn source(&self, path: &str, text: &str) -> SourceFile {
        let kind = FileKind::Source(self.program.language);
        SourceFile {
            path: path.into(),
            kind,
            origin: Origin::Project,
            surface: Surface::Private,
            build: Default::default(),
            text: text.into(),
        }
    }

    fn subclass(&self, number: usize) -> Change {
        let (path, text) = self.program.subclass;
        Change::Saved(self.source(&path.replace('N', &number.to_string()), &text.replace('N', &number.to_string())))
    }

    /// Gives the queries that it takes to have every file's sites again.
    fn edit(&mut self, statement: &str) -> Vec<String> {
        let (path, text) = self.program.user;
        self.database.apply(vec![Change::Edited(self.source(path, &text.replace("EDIT", statement)))]);
        self.target_counts();
        std::mem::take(&mut self.log.lock().unwrap())
    }

    /// Asks for all sites, and gives the target counts of the edited file's.
    fn target_counts(&self) -> Vec<u32> {
        let analysis = Analysis { db: &self.database, context: &Context::default() };
        let sites = reported_files(analysis.db).flat_map(|file| analysis.sites(file));
        let edited = sites.filter(|site| site.location.file.path(analysis.db) == self.program.user.0);
        edited.map(|site| site.answer.target_count).collect()
    }

    /// How the log spells the other files with their bodies and classes, and the edited file's other body.
    fn untouched_keys(&self) -> Vec<String> {
        let db = self.database.as_db();
        let mut ids = Vec::new();
        for file in db.files() {
            let bodies = BodyId::all_in(db, file);
            if file.path(db) == self.program.user.0 {
                let below = file.text(db).find("below").unwrap() as u32;
                ids.extend(bodies.filter(|(_, layout)| layout.span.end > below).map(|(body, _)| body.as_id()));
            } else {
                ids.push(file.as_id());
                ids.extend(bodies.map(|(body, _)| body.as_id()));
                ids.extend(db.front_end(self.program.language).semantics.classes(db, file).iter().map(AsId::as_id));
            }
        }
        ids.iter().map(|id| format!("({id:?})")).collect()
    }
}

#[test]
fn a_body_edit_reruns_no_hierarchy_query_and_none_of_another_file() {
    for program in [&CPP, &JAVA] {
        let mut session = Session::new(program, 3);
        let queries = session.edit("int extra = shape.area();");
        assert_eq!(session.target_counts(), [3, 3, 3]);
        assert!(queries.iter().any(|query| query.starts_with("full_answers(")), "{queries:?}");
        let keys = session.untouched_keys();
        let is_foreign = |query: &&String| {
            // Cutting a body's text out of the edited file is what shows that the body is the same.
            let is_of_untouched = keys.iter().any(|key| query.ends_with(key)) && !query.contains("source(");
            is_of_untouched || HIERARCHY_QUERIES.iter().any(|name| query.starts_with(name))
        };
        assert_eq!(queries.iter().filter(is_foreign).collect::<Vec<_>>(), [""; 0]);
    }
}

#[test]
fn a_body_edit_reruns_as_many_queries_in_a_project_ten_times_the_size() {
    for program in [&CPP, &JAVA] {
        let [small, large] = [3, 30].map(|size| Session::new(program, size).edit("int extra = shape.area();").len());
        assert_eq!(small, large);
    }
}

#[test]
fn a_new_subclass_reruns_the_hierarchy_and_changes_the_other_files_answers() {
    for program in [&CPP, &JAVA] {
        let mut session = Session::new(program, 2);
        assert_eq!(session.target_counts(), [2, 2]);
        session.database.apply(vec![session.subclass(2)]);
        assert_eq!(session.target_counts(), [3, 3]);
        assert!(session.log.lock().unwrap().iter().any(|query| query.starts_with("dispatch_with_tests(")));
    }
}

#[test]
fn the_first_edit_of_a_file_that_casts_away_const_retypes_no_other_file() {
    const CASTING: Program = Program {
        subclass: (
            "kindN.cpp",
            "#include \"shape.h\"\nstruct KindN : Shape { int area() override { return 1; } };\n\
             void show(Shape* const&) {} int useN(Shape* shape) { show(shape); return shape->area(); }",
        ),
        ..CPP
    };
    let mut session = Session::new(&CASTING, 3);
    let text = "struct Tag {}; void clear(Tag* const& tag) { const_cast<Tag*&>(tag) = nullptr; EDIT }";
    session.database.apply(vec![Change::Saved(session.source("cast.cpp", &text.replace("EDIT", "")))]);
    session.edit("");
    session.database.apply(vec![Change::Edited(session.source("cast.cpp", &text.replace("EDIT", ";")))]);
    let queries = session.edit("");
    assert!(queries.iter().filter(|query| query.starts_with("body(")).count() <= 1, "{queries:?}");
}
