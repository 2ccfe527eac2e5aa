//! A panic in a front end costs one file, with a message, and puts its names in doubt.

use devirt::workspace::FRONT_ENDS;
use devirt_analysis::{Analysis, Context};
use devirt_model::*;

/// A front end that panics on reading a file with `PANIC` in it.
struct Faulty(&'static dyn FrontEnd);

macro_rules! delegate {
    ($($name:ident($argument:ty) -> $result:ty;)*) => {
        $(fn $name(&self, db: &dyn Db, argument: $argument) -> $result { self.0.$name(db, argument) })*
    };
}

impl FrontEnd for Faulty {
    fn read(&self, db: &dyn Db, file: File, text: &str) -> Reading {
        assert!(!text.contains("PANIC"), "a fault");
        self.0.read(db, file, text)
    }

    fn builtins(&self, config: &Config) -> Vec<(&'static str, std::borrow::Cow<'static, str>)> {
        self.0.builtins(config)
    }

    fn scan(&self, config: &Config, path: &str, text: &str) -> Scan {
        self.0.scan(config, path, text)
    }

    fn class<'db>(&self, db: &'db dyn Db, class: ClassId) -> &'db Class {
        self.0.class(db, class)
    }

    fn body<'db>(&self, db: &'db dyn Db, body: BodyId) -> &'db Body {
        self.0.body(db, body)
    }

    fn handouts<'db>(&self, db: &'db dyn Db, class: ClassId) -> &'db [RaisedDoubt] {
        self.0.handouts(db, class)
    }

    delegate! {
        expects_subclass(ClassId) -> Option<Location>;
        names_that_yield(ClassId) -> Vec<Name>;
        shape(BodyId) -> BodyShape;
        refusal(&Rewrite) -> Option<Refusal>;
        classes(File) -> Vec<ClassId>;
        subclasses(ClassId) -> Subclasses;
        class_declaration(ClassId) -> Option<Declaration>;
        method_declaration(MethodId) -> Option<Declaration>;
        definitions(MethodId) -> Vec<BodyId>;
        variables(File) -> Vec<VariableId>;
        variable(VariableId) -> Variable;
        variable_declaration(VariableId) -> Option<Declaration>;
        suits(&Rewrite) -> bool;
        rewrite(&Rewrite) -> Option<Patch>;
    }
}

static CPP: Faulty = Faulty(FRONT_ENDS.cpp);
static JAVA: Faulty = Faulty(FRONT_ENDS.java);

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
        let mut database = Database::new(Config::default(), FrontEnds { cpp: &CPP, java: &JAVA });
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
