//! Reads small projects, and prints what came of them.

pub mod front_end;
pub mod show;

use devirt_cpp_syntax::ast::Outline;
use devirt_cpp_syntax::{body_source, parse_body, positions};
use devirt_model::*;
use proptest::test_runner::{Config as ProptestConfig, RngSeed};

use self::show::Printer;

pub struct Project {
    pub db: Database,
}

impl Project {
    pub fn new(files: &[(&str, &str)]) -> Self {
        Self::configured(Config::default(), files)
    }

    pub fn of(text: &str) -> Self {
        Self::new(&[("main.cpp", text)])
    }

    pub fn configured(config: Config, files: &[(&str, &str)]) -> Self {
        let mut db = front_end::database(config);
        db.apply(files.iter().map(|(path, text)| Change::Saved(front_end::source(path, text))).collect());
        Self { db }
    }

    pub fn edit(&mut self, path: &str, text: &str) {
        self.db.apply(vec![Change::Edited(front_end::source(path, text))]);
    }

    pub fn file(&self, path: &str) -> File {
        self.db.as_db().file(path).unwrap()
    }

    pub fn outline(&self, path: &str) -> Vec<String> {
        let file = self.file(path);
        let problem = &file.content(&self.db).problem;
        Printer::default().outline(file.outline(&self.db).get::<Outline>().unwrap_or_else(|| panic!("{problem:?}")))
    }

    pub fn classes(&self, path: &str) -> Vec<String> {
        self.outline(path).into_iter().filter(|line| line.contains("class ")).collect()
    }

    pub fn bodies(&self, path: &str) -> Vec<String> {
        let file = self.file(path);
        let show = |index| {
            Printer::default()
                .body(&parse_body(&body_source(&self.db, file, file.content(&self.db).text.get(), index).unwrap()))
        };
        (0..file.content(&self.db).bodies.len() as u32).map(show).collect()
    }

    pub fn doubts(&self, name: &str, effects: Effects) -> Vec<Cause> {
        doubts_about(&self.db, Language::Cpp, Name::new(name), effects).map(|raised| raised.doubt.cause).collect()
    }

    pub fn is_doubted(&self, name: &str, effects: Effects) -> bool {
        !self.doubts(name, effects).is_empty()
    }

    /// All that was read of a file, for comparing one way of getting there with another.
    pub fn everything(&self, path: &str) -> String {
        let (db, file) = (self.db.as_db(), self.file(path));
        let syntax = Vec::from_iter(
            BodyId::all_in(db, file)
                .map(|(id, _)| parse_body(&body_source(db, file, file.content(db).text.get(), id.index(db)).unwrap())),
        );
        let names = std::collections::BTreeSet::from_iter(identifiers(file.text(db)));
        let doubts = Vec::from_iter(names.iter().map(|name| self.doubts(name, Effects::all())));
        let arguments = (devirt_cpp_syntax::template_arguments(db, file), devirt_cpp_syntax::conversions(db, file));
        let (outline, layouts) = (file.outline(db).get::<Outline>().unwrap(), &file.content(db).bodies);
        format!("{outline:?}\n{:?}\n{layouts:?}\n{syntax:?}\n{doubts:?}\n{arguments:?}", positions(db, file))
    }
}

#[track_caller]
pub fn check_outline(text: &str, expected: &[&str]) {
    let project = Project::of(text);
    assert_eq!(project.outline("main.cpp"), expected, "in: {text}");
    assert_eq!(devirt_cpp_syntax::broken_declarations(&project.db, project.file("main.cpp")).len(), 0, "in: {text}");
}

/// Each line of `table` is some statements, ` ==> `, and how they print.
#[track_caller]
pub fn check_statements(prelude: &str, table: &str) {
    let rows =
        table.lines().filter(|line| !line.trim().is_empty()).map(|line| line.trim().split_once(" ==> ").unwrap());
    let wrong = Vec::from_iter(rows.filter_map(|(code, expected)| {
        let found = Project::of(&format!("{prelude}\nvoid f() {{ {code} }}")).bodies("main.cpp").remove(0);
        (found != expected).then(|| format!("{code}\n  expected {expected}\n  found    {found}"))
    }));
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

/// Each line of `table` is some declarations, ` ==> `, and their outline's lines with ` | ` between them.
#[track_caller]
pub fn check_declarations(prelude: &str, table: &str) {
    let rows =
        table.lines().filter(|line| !line.trim().is_empty()).map(|line| line.trim().split_once(" ==> ").unwrap());
    let wrong = Vec::from_iter(rows.filter_map(|(code, expected)| {
        let project = Project::of(&format!("{prelude}\n{code}"));
        let broken = devirt_cpp_syntax::broken_declarations(&project.db, project.file("main.cpp")).len();
        let found = project.outline("main.cpp").join(" | ") + &" (broken)".repeat(broken);
        (found != expected).then(|| format!("{code}\n  expected {expected}\n  found    {found}"))
    }));
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

pub fn seeded(cases: u32) -> ProptestConfig {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |many| many.parse().unwrap());
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}
