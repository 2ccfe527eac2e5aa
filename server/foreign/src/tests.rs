use devirt_model::{Effects, ForeignReading};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{Format, read};

fn doubted(reading: &ForeignReading, effects: Effects) -> Vec<&'static str> {
    let mut names =
        Vec::from_iter(reading.doubts.iter().filter(|it| it.effects.contains(effects)).map(|it| it.name.as_str()));
    names.dedup();
    names
}

/// Of the classes `Aa`, `Bb` and `Cc`, those that the text may extend.
fn extended(path: &str, text: &str) -> String {
    let all = doubted(&read(path, text), Effects::EXTEND);
    Vec::from_iter(["Aa", "Bb", "Cc"].into_iter().filter(|name| all.contains(name))).join(" ")
}

fn gives_function_to(path: &str, text: &str, name: &str) -> bool {
    read(path, text).outline.functions.iter().any(|doubt| &*doubt.name == name)
}

#[test]
fn only_a_supertype_or_a_coercion_extends() {
    for (path, text, expected) in [
        ("a.kt", "class X<T : Cc>(val c: Cc) : p.Aa(c),\n  Bb<Cc> by c { val d: Cc }", "Aa Bb"),
        ("a.kt", "class X\nval c: Cc = f(object : Aa {})\n// class Y : Bb", "Aa"),
        ("a.kt", "import p.Aa as Base\nimport p.Bb as Other\nclass X : Base()", "Aa"),
        ("a.kt", "typealias T = p.Aa\nval c = Bb::class.java\nval s = \"class X : Cc\"", "Aa Bb"),
        ("a.scala", "class X(c: Cc) extends Aa[Cc](c)\n  with Bb\nval y = new Cc(1)", "Aa Bb"),
        ("a.scala", "import p.{Aa => Base}\nval x = new Base { }\nval y = new Bb:\n  def f = 1", "Aa Bb"),
        ("a.groovy", "class X<T extends Cc> extends Aa implements Serializable, Bb {}\nnew Cc()", "Aa Bb"),
        ("a.groovy", "def a = [f: {}] as Aa\ndef b = (Bb) { 1 }\nif (Cc) { }", "Aa Bb"),
        ("a.g4", "options { superClass = Aa; }\nrule: X { new Cc().run(); new Bb() { }; };", "Aa Bb"),
        ("a.mm", "class X final : public ns::Aa, Bb { Cc* c; };\nclass Cc;\nstruct Y { public: Cc c; };", "Aa Bb"),
        ("a.mm", "Doubled<Aa> a; std::vector<Cc> c; QList<Cc*> d;\nDECLARE(X, Bb)\nvoid f() {\ng(Cc);\n}", "Aa Bb"),
        ("a.l", "%%\n\"/*\" { Cc c; }\n%%\nstruct X : Aa {};\n/* */", "Aa"),
        ("gen.py", "class Cc(Bb):\n  out('class %s : public Aa {' % name)", "Aa"),
        ("Map.template", "public final class @K@Map implements Aa {\n  Cc c;\n}", "Aa"),
        ("a.c (JNI)", "p/Aa\nrun", ""),
        ("a.ui", "<ui><widget class=\"Aa\"><string>Bb Line</string></widget></ui>", ""),
        ("beans.xml", "<beans><!-- p.Cc --><bean class=\"p.Aa\"/><x type='Bb'>see p.Cc for more</x></beans>", "Aa Bb"),
        ("web.xml", "<web-app><servlet-class>p.Aa</servlet-class></web-app>", ""),
        ("a.properties", "# p.Cc\na=p.Aa, p.Bb\nhelp=Ask p.Cc first\np.Cc.level=FINE", "Aa Bb"),
        ("META-INF/services/p.Aa", "p.Bb", ""),
        ("a.jsp", "<p>Cc extends Bb</p><%! class X extends Aa {} %>", "Aa"),
        ("a.jsp", "<%@ page import=\"p.Cc\"\n  extends = \"p.Aa\" %>", "Aa"),
        (
            "a.jspx",
            "<jsp:directive.page extends='p.Aa'/><jsp:declaration>class X extends Bb {}</jsp:declaration>",
            "Aa Bb",
        ),
        ("a.py", "from p import (\n  Aa,  # (see Cc)\n  Bb\n)\nCc = 1", "Aa Bb"),
        ("a.py", "from p \\\n  import Aa, \\\n  Bb\nCc = 1", "Aa Bb"),
        ("a.py", "try: from p import Aa\nexcept: pass\nfrom q import *\nclass X(Bb): c = Cc()", "Aa Bb"),
    ] {
        assert_eq!(extended(path, text), expected, "{path}: {text}");
    }
}

#[test]
fn a_package_may_have_the_name_of_a_keyword() {
    assert_eq!(extended("a.kt", "class X : p.type.Aa(), Bb"), "Aa Bb");
    assert_eq!(extended("a.groovy", "class X extends p.type.Aa {}"), "Aa");
}

#[test]
fn a_yaml_tag_is_no_comment() {
    assert_eq!(doubted(&read("a.yml", "!!p.Aa\n! p.Bb"), Effects::CONSTRUCT), ["Aa"]);
}

#[test]
fn a_keep_rule_ends_before_the_next_however_that_is_indented() {
    let patterns = read("a.pro", "  -keep class p.Aa\n  -keep class * extends p.Bb").outline.patterns;
    let patterns = patterns.iter().map(|each| (each.doubt.name.as_str(), each.ancestor.map(|name| name.as_str())));
    assert_eq!(Vec::from_iter(patterns), [("p.Aa", None), ("*", Some("Bb"))]);
}

#[test]
fn a_comment_in_a_keep_rule_hides_nothing() {
    for rule in [
        "-keep class p.Aa # by name\n{ void run(); }",
        "-keep class p.Aa {\n # from native code (see @JNI)\n void run();\n}",
        "-keep class p.Aa {\n # for ${name}\n void run ();\n}",
    ] {
        assert!(doubted(&read("a.pro", rule), Effects::CALL).contains(&"run"), "{rule}");
    }
}

#[test]
fn a_function_is_for_the_call_or_the_declaration_around_it() {
    for (path, text, yes, no) in [
        ("a.kt", "fun f(rule: Rule): Rule {\n  game.add { 7 }\n  return rule\n}", "add", "Rule"),
        ("a.kt", "val r = Rule { 7 }\nfun g(r: Rule) = score(r)", "Rule", "score"),
        ("a.kt", "fun f() { add(handlers.first); put(Flat(), 1) }", "add", "put"),
        ("a.kt", "fun f() = rules.map { it.score() }", "map", "rules"),
        ("a.scala", "object A {\n  def f(e: Entry): Rule =\n    () => 7\n}", "Rule", "Entry"),
        ("a.scala", "def f(e: Entry) = { add(e, _ + 1); size(e) }", "add", "size"),
        ("a.scala", "def f: Rule = x match {\n  case 1 => flat\n}\nval g: Hook = { case 1 => 2 }", "Hook", "Rule"),
        ("a.groovy", "Entry f(Entry e) {\n  e.size()\n}\ngame.rule = { 7 }", "setRule", "Entry"),
        ("a.groovy", "class A implements Entry {\n  Rule f() { return { 7 } }\n}", "Rule", "Entry"),
    ] {
        assert!(gives_function_to(path, text, yes), "{yes} in {text}");
        assert!(!gives_function_to(path, text, no), "{no} in {text}");
    }
}

#[test]
fn a_doubt_has_the_place_that_raised_it() {
    let text = "// Entry\nimport log.Entry\nclass Packed : Entry";
    let reading = read("a.kt", text);
    let (_, span) =
        reading.places.iter().find(|(it, _)| &*it.name == "Entry" && it.effects.contains(Effects::EXTEND)).unwrap();
    assert_eq!(span.start as usize, text.rfind("Entry").unwrap());
}

#[test]
fn documents_and_the_settings_of_linters_are_not_read() {
    for path in ["README.md", "docs/classes.xml", "checkstyle-suppressions.xml", "notes.txt", "logo.png", ".ci/a.yml"] {
        assert_eq!(Format::of(path), None, "{path}");
    }
    assert_eq!(Format::of("src/main/resources/plugins.txt"), Some(Format::Settings));
    assert_eq!(Format::of("rules.dsl"), Some(Format::Unknown));
}

#[test]
fn a_program_may_be_about_notices_licences_or_reports() {
    for (path, format) in [
        ("src/main/resources/mapper/NoticeMapper.xml", Some(Format::Xml)),
        ("src/main/resources/templates/license.html", Some(Format::Page)),
        ("src/main/resources/META-INF/services/shop.LicenseCheck", Some(Format::Providers)),
        ("src/main/java/shop/reports/Sales.hbm.xml", Some(Format::Xml)),
        ("src/main/resources/META-INF/NOTICE", None),
        ("src/main/resources/META-INF/LICENSE-2.0", None),
        ("src/main/resources/third-party-licenses.txt", None),
    ] {
        assert_eq!(Format::of(path), format, "{path}");
    }
}

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "class", "new", "extends", "import", "case", "match", "fun", "as", "-keep", "A", "a.B", "é", "1", " ", "\n", "\n  ",
    "(", ")", "{", "}", "[", "]", "<", ">", ":", "::", "=", "=>", "->", ",", ".", ";", "\"", "'", "\\", "/*", "*/", "//",
    "<%", "${", "*", "_", "<a b=\"", "execution(", "\u{feff}",
];
#[rustfmt::skip]
const PATHS: &[&str] = &[
    "a.kt", "a.scala", "a.groovy", "a.g4", "a.clj", "a.mm", "a.i", "a.ui", "a.qml", "a.xml", "a.pro", "a.jsp", "a.py",
    "resources/a.js", "a.unknown",
];

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_text_is_read_and_every_place_is_in_it(pieces in prop::collection::vec(prop::sample::select(PIECES), 0..60)) {
        let text = pieces.concat();
        for path in PATHS {
            prop_assert!(read(path, &text).places.iter().all(|(_, span)| text.get(span.range()).is_some()));
        }
    }
}
