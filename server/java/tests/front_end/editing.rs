//! Code as it is while it is typed.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, Once};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const SHAPES: &str = "package geo;
public abstract class Shape {
  interface Scale { double of(double length); }
  abstract double area();
  double scaled(Scale scale) { return scale.of(area()); }
}
";

const SAMPLE: &str = r#"package geo;

import java.util.*;
import static java.util.stream.Collectors.toList;

/** Shapes, é. */
class Sample<T extends Comparable<T>> {
  private final Map<String, List<T>> named = new HashMap<>(), spare = null;

  enum Kind {
    ROUND("o") { @Override int sides() { return 0; } }, SQUARE("[]");
    Kind(String sign) {}
    int sides() { return 4; }
  }

  record Pair(Shape left, Shape... rest) { Pair { Objects.requireNonNull(left); } }

  @interface Tagged { String[] value() default {"a"}; }

  double total(List<? extends Shape> shapes, Object other) {
    class Unit extends Shape { double area() { return 1; } }
    var sum = shapes.stream().map(shape -> shape.scaled(length -> length * 2)).collect(toList());
    for (Shape each : shapes) {
      if (!(other instanceof Pair(var left, var rest))) continue;
      sum.add(switch (rest.length) { case 0 -> left.area(); default -> { yield each.scaled(Math::abs); } });
    }
    try { return new Unit() { double area() { return '"'; } }.area(); } catch (Error | RuntimeException e) { return 0; }
  }

  /* The last of them. */
  static class Circle extends Shape {
    double area() { return 3; }
  }
}
"#;

#[test]
fn an_edit_in_a_body_types_only_that_body_again() {
    let queries = Arc::new(Mutex::new(Vec::new()));
    let observed = queries.clone();
    let mut database =
        Database::observed(Config::default(), FRONT_ENDS, move |query| observed.lock().unwrap().push(query));
    database.apply(vec![source("Shape.java", SHAPES), source("Sample.java", SAMPLE)]);
    let ask = |database: &Database| ["Shape.java", "Sample.java"].map(|path| describe(database, path));
    ask(&database);
    database.apply(vec![source("Sample.java", &SAMPLE.replace("return 4;", "return sides() + 1;"))]);
    queries.lock().unwrap().clear();
    assert!(ask(&database)[1].contains("sides geo.Sample.Kind.sides"));
    let queries = queries.lock().unwrap();
    let count = |name: &str| queries.iter().filter(|query| query.starts_with(&format!("{name}("))).count();
    assert_eq!(count("typed"), 1, "{queries:?}");
    for name in ["class", "overriding", "declared_subclasses", "file_scope", "carriers", "lambda_implementors"] {
        assert_eq!(count(name), 0, "{queries:?}");
    }
}

/// Types `typed` at `place`, and checks `holds` after each character.
fn type_into_sample(place: &str, typed: &str, holds: impl Fn(&dyn Db, &str) -> bool) {
    let mut database = project(&[("Shape.java", SHAPES)]);
    let (before, after) = SAMPLE.split_at(SAMPLE.find(place).unwrap());
    for (length, _) in typed.char_indices().chain([(typed.len(), ' ')]) {
        database.apply(vec![source("Sample.java", &format!("{before}{}\n{after}", &typed[..length]))]);
        assert!(holds(&database, &typed[..length]), "after typing {:?}", &typed[..length]);
    }
}

fn overriders_of_area(db: &dyn Db) -> Vec<Name> {
    let subclasses = Java.subclasses(db, class_named(db, "Shape.java", "Shape")).candidates;
    let overriding = subclasses
        .into_iter()
        .map(|class| class.get(db))
        .filter(|class| class.methods.iter().any(|it| !it.overrides.is_empty()));
    overriding.map(|class| class.name).collect()
}

fn is_undisturbed(db: &dyn Db, _typed: &str) -> bool {
    let shape = class_named(db, "Shape.java", "Shape");
    overriders_of_area(db) == [name!("Unit"), name!("Circle")]
        && !is_in_doubt(db, shape, "Shape", Effects::EXTEND | Effects::PENDING)
        && !is_in_doubt(db, shape, "area", Effects::OVERRIDE)
}

#[test]
fn typing_a_statement_or_a_member_disturbs_no_subclass() {
    let statement = "    if (named.get(\"a(b\").isEmpty()) { /* none { */\n      spare.forEach((key, all) -> all.add(null));\n    }";
    type_into_sample("    for (Shape each", statement, is_undisturbed);
    let members = "  /** Has no area yet. */\n  @Deprecated(since = \"2\") private int[] sizes = {1, 2};\n  <U> void clear(List<U> all, char mark) throws Error {\n    all.clear();\n  }";
    type_into_sample("  /* The last", members, is_undisturbed);
}

#[test]
fn a_half_typed_subclass_is_found_or_doubted() {
    let is_accounted_for = |db: &dyn Db, typed: &str| {
        let shape = class_named(db, "Shape.java", "Shape");
        let is_doubted = is_in_doubt(db, shape, "Shape", Effects::EXTEND);
        let subclasses = Java.subclasses(db, shape).candidates.len();
        let is_named = typed.contains("extends Shape") || typed.contains("Shape() {");
        let overriders = 2 + usize::from(typed.contains("area() {"));
        let is_pending = is_in_doubt(db, shape, "Shape", Effects::PENDING);
        is_doubted
            || subclasses >= 2 + usize::from(is_named && !is_pending)
                && (overriders_of_area(db).len() >= overriders || is_in_doubt(db, shape, "area", Effects::OVERRIDE))
    };
    let class =
        "  class Ring<R> extends Shape implements Cloneable {\n    double area() {\n      return 2;\n    }\n  }";
    type_into_sample("  /* The last", class, is_accounted_for);
    type_into_sample(
        "    for (Shape each",
        &class.replace("  class", "    class").replace('\n', "\n  "),
        is_accounted_for,
    );
    type_into_sample(
        "    for (Shape each",
        "    spare.equals(new Shape() {\n      double area() { return 2; }\n    });",
        is_accounted_for,
    );
}

const FRAGMENTS: [&str; 24] = [
    "",
    "{",
    "}",
    "(",
    ")",
    "\"",
    "\"\"\"",
    "'",
    "/*",
    "*/",
    ";",
    "<",
    ">",
    "->",
    "::",
    "@",
    "=",
    ",",
    "?",
    "é",
    "\n",
    " class ",
    " new ",
    " extends ",
];

/// The front end confines its panics, so they are counted here.
fn panics_in_front_end() -> usize {
    static COUNT: AtomicUsize = AtomicUsize::new(0);
    static INSTALL: Once = Once::new();
    INSTALL.call_once(|| {
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            COUNT.fetch_add(
                usize::from(panic.location().is_some_and(|at| !at.file().contains("tests"))),
                Ordering::Relaxed,
            );
            report(panic);
        }));
    });
    COUNT.load(Ordering::Relaxed)
}

fn mutated(text: &str, (at, length, fragment): (usize, usize, usize)) -> String {
    let start = text.floor_char_boundary(at % (text.len() + 1));
    [&text[..start], FRAGMENTS[fragment], &text[text.floor_char_boundary(start + length)..]].concat()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 24, ..ProptestConfig::default() })]

    #[test]
    fn after_any_edits_the_answers_are_those_of_a_fresh_reading(
        edits in prop::collection::vec((0..SAMPLE.len(), 0..6usize, 0..FRAGMENTS.len()), 1..12),
    ) {
        let panics = panics_in_front_end();
        let (mut database, mut text) = (project(&[("Shape.java", SHAPES)]), SAMPLE.to_owned());
        for edit in edits {
            text = mutated(&text, edit);
            database.apply(vec![source("Sample.java", &text)]);
            describe(&database, "Sample.java");
            describe(&database, "Shape.java");
        }
        let fresh = project(&[("Shape.java", SHAPES), ("Sample.java", &text)]);
        for path in ["Shape.java", "Sample.java"] {
            prop_assert_eq!(describe(&database, path), describe(&fresh, path));
        }
        prop_assert_eq!(panics_in_front_end(), panics);
    }
}

#[test]
fn no_stray_mark_makes_the_last_subclass_vanish_without_doubt() {
    let panics = panics_in_front_end();
    let mut database = project(&[("Shape.java", SHAPES)]);
    let places = (SAMPLE.find("class Sample").unwrap()..SAMPLE.find("  /* The last").unwrap()).step_by(7);
    for (at, fragment) in places.flat_map(|at| (1..10).map(move |fragment| (at, fragment))) {
        let text = mutated(SAMPLE, (at, 0, fragment));
        database.apply(vec![source("Sample.java", &text)]);
        describe(&database, "Sample.java");
        let shape = class_named(&database, "Shape.java", "Shape");
        let is_doubted = is_in_doubt(&database, shape, "Shape", Effects::EXTEND);
        assert!(is_doubted || overriders_of_area(&database).contains(&name!("Circle")), "{text}");
    }
    assert_eq!(panics_in_front_end(), panics);
}
