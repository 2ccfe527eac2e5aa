//! The fast path that is written around a call.

use super::*;

const TYPES: &str = "interface Shape<T> { int area(T unit); void draw(); }
class Dot<T> implements Shape<T> { public int area(T unit) { return 0; } public void draw() {} }
class Ring implements Shape<String> { public int area(String unit) { return 1; } public void draw() {} }
";

/// A statement after its last call of `area` or `draw` is guarded for `classes`.
fn guarded(statement: &str, classes: &[&str]) -> Option<String> {
    let head = "class Main {\n  Shape<String> field;\n  int use(Shape<String> shape) {\n    ";
    let database = project(&[("Types.java", TYPES), ("Main.java", &format!("{head}{statement}\n  }}\n}}"))]);
    let (db, file) = (database.as_db(), database.as_db().file("Main.java").unwrap());
    let body = BodyId::all_in(db, file).last().unwrap().0;
    let index = body.get(db).calls.iter().rposition(|call| matches!(&*call.name, "area" | "draw")).unwrap() as u32;
    let cases = classes
        .iter()
        .map(|name| class_named(db, "Types.java", name))
        .map(|class| (class, MethodId { class, index: 0 }));
    let [Edit { location, text }] =
        &Java.rewrite(db, &Rewrite::Guard(CallId { body, index }, cases.collect()))?.edits[..]
    else {
        panic!("more than one edit");
    };
    let mut edited = file.text(db).to_owned();
    edited.replace_range(location.span.range(), text);
    Some(edited[head.len()..edited.len() - "\n  }\n}".len()].replace("\n    ", "\n"))
}

#[test]
fn a_value_becomes_a_conditional() {
    assert_eq!(
        guarded("return 2 * shape.area(\"m\");", &["Dot"]).unwrap(),
        "return 2 * (shape instanceof Dot<?> ? ((Dot<String>) shape).area(\"m\") : shape.area(\"m\"));"
    );
}

#[test]
fn the_receiver_of_an_initializer_is_evaluated_before_it() {
    assert_eq!(
        guarded("final int n = field.area(null);", &["Ring"]).unwrap(),
        "Shape<String> receiver = field;\nfinal int n = receiver instanceof Ring ? ((Ring) receiver).area(null) : receiver.area(null);"
    );
}

#[test]
fn a_statement_becomes_a_chain_and_its_receiver_is_evaluated_once() {
    let expected = "if (shape != null) {
  Shape<String> receiver = field;
  if (receiver instanceof Dot<?>) {
    ((Dot<String>) receiver).draw();
  } else if (receiver instanceof Ring) {
    ((Ring) receiver).draw();
  } else {
    receiver.draw();
  }
} else return 0;";
    assert_eq!(guarded("if (shape != null) field.draw(); else return 0;", &["Dot", "Ring"]).unwrap(), expected);
}

#[test]
fn a_receiver_that_is_not_evaluated_first_gets_its_value_in_place() {
    let test = "((receiver = field) instanceof Ring ? ((Ring) receiver).area(null)\n  : receiver.area(null))";
    for (before, after) in [("return hashCode() + ", ";"), ("while (shape != null && ", " > 0) {}")] {
        let guarded = guarded(&format!("{before}field.area(null){after}"), &["Ring"]).unwrap();
        assert_eq!(guarded, format!("Shape<String> receiver;\n{before}{test}{after}"));
    }
}

#[test]
fn a_guard_is_not_guarded_again() {
    let once = guarded("return shape.area(null);", &["Ring"]).unwrap();
    assert_eq!(guarded(&once, &["Dot"]), None);
}

#[test]
fn no_guard_is_written_where_it_would_repeat_or_move_an_evaluation() {
    assert_eq!(guarded("Supplier<Integer> later = () -> 1 + field.area(null); return 0;", &["Dot"]), None);
    assert_eq!(guarded("Runnable later = () -> shape.draw();", &["Dot"]), None);
    assert_eq!(guarded("return shape.area((shape = null) + \"\");", &["Dot"]), None);
}
