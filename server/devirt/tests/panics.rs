//! A panic in a front end costs one file, with a message, and puts its names in doubt.

use devirt::workspace::FRONT_ENDS;
use devirt_analysis::{Analysis, Context};
use devirt_model::*;

/// It panics on reading a file with `PANIC` in it.
struct Faulty(&'static dyn Reader);

impl Reader for Faulty {
    fn read(&self, db: &Database, file: File, text: &str) -> Reading {
        assert!(!text.contains("PANIC"), "a fault");
        self.0.read(db, file, text)
    }

    fn builtins(&self, config: &Config) -> Vec<(&'static str, std::borrow::Cow<'static, str>)> {
        self.0.builtins(config)
    }

    fn scan(&self, config: &Config, path: &str, text: &str) -> Scan {
        self.0.scan(config, path, text)
    }
}

static CPP: Faulty = Faulty(FRONT_ENDS.cpp.reader);
static JAVA: Faulty = Faulty(FRONT_ENDS.java.reader);

const FAULTY: FrontEnds =
    FrontEnds { cpp: FrontEnd { reader: &CPP, ..FRONT_ENDS.cpp }, java: FrontEnd { reader: &JAVA, ..FRONT_ENDS.java } };

#[test]
fn a_panic_costs_its_file_until_the_next_edit() {
    let cpp = "struct Cat { virtual int legs(); };\nstruct Hen { virtual int eggs(); };\n\
               int use(Cat& cat, Hen& hen) { return cat.legs() + hen.eggs(); }";
    let java = "class Cat { int legs() { return 4; } }\nclass Hen { int eggs() { return 1; } }\n\
                class Use { int use(Cat cat, Hen hen) { return cat.legs() + hen.eggs(); } }";
    for (language, [farm, kitten], animals, subclass) in [
        (Language::Cpp, ["farm.h", "kitten.cpp"], cpp, "#include \"farm.h\"\nstruct Kitten : Cat {};"),
        (Language::Java, ["Farm.java", "Kitten.java"], java, "class Kitten extends Cat {}"),
    ] {
        let saved = |path: &str, text: &str| {
            let (kind, origin, surface) = (FileKind::Source(language), Origin::Project, Surface::Private);
            Change::Saved(SourceFile {
                path: path.to_owned(),
                kind,
                origin,
                surface,
                build: Default::default(),
                text: text.into(),
            })
        };
        let mut database = Database::new(Config::default(), FAULTY);
        let mut outcome_with = |text: &str| {
            database.apply(vec![saved(farm, animals), saved(kitten, text)]);
            let analysis = Analysis { db: &database, context: &Context::default() };
            let findings = analysis.findings(analysis.db.file(farm).unwrap());
            let leaves = findings.into_iter().filter(|finding| finding.rule.name == "final-class");
            (Vec::from_iter(leaves.map(|finding| finding.subject)), analysis.notices())
        };
        let notice = format!(
            "{kitten} was not read in full, because devirt failed on it (a fault); the names in it are in doubt"
        );
        assert_eq!(outcome_with(&format!("{subclass} // PANIC")), (vec!["Hen".to_owned()], vec![notice]));
        assert_eq!(outcome_with(""), (vec!["Cat".to_owned(), "Hen".to_owned()], vec![]));
    }
}
