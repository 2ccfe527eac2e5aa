//! Which calls get a hint, and in what words.

use serde_json::json;

use crate::editor::{Editor, labels};
use crate::samples::{CLOSED, folder};

fn opened(project: &tempfile::TempDir, name: &str) -> Editor {
    let mut editor = Editor::on(project.path());
    editor.open(name);
    editor
}

#[test]
fn a_java_call_gets_a_hint_only_where_it_tells_what_the_line_does_not() {
    let text = "\
interface Bowl { int size(); }
class Dish implements Bowl { public int size() { return 1; } final int depth() { return 2; } }
class Cat { int legs() { return 4; } }
class Kitten extends Cat { int legs() { return 3; } }
class Main {
  int own(Dish[] dishes) { return dishes[0].size(); }
  int direct(Dish[] dishes) { return dishes[0].depth(); }
  int elsewhere(Bowl[] bowls) { return bowls[0].size(); }
  int several(Cat[] cats) { return cats[0].legs(); }
  public static void main(String[] arguments) { new Dish(); new Cat(); new Kitten(); }
}
";
    let project = folder(&[CLOSED, ("Main.java", text)]);
    let mut editor = opened(&project, "Main.java");
    assert_eq!(editor.labels("Main.java"), ["runs Dish", "runs Cat or Kitten"]);
    let hover = editor.request("textDocument/hover", editor.at("Main.java", "size(); }\n  int direct"));
    assert!(hover.to_string().contains("`Dish.size` is monomorphic"), "{hover}");
    editor.configure(json!({"hints": ["default", "direct"]}));
    assert_eq!(editor.labels("Main.java"), ["runs Dish (direct)", "runs Dish", "runs Cat or Kitten"]);
    editor.configure(json!({"hints": ["monomorphic"]}));
    assert_eq!(editor.labels("Main.java"), ["runs Dish", "runs Dish"]);
}

#[test]
fn namesakes_constants_and_lambdas_are_told_apart() {
    let text = "\
interface Maker { int make(); }
class Car { static class Builder implements Maker { public int make() { return 1; } } }
class Van { static class Builder implements Maker { public int make() { return 2; } } }
enum Sign { PLUS { int of() { return 1; } }, MINUS { int of() { return -1; } }; abstract int of(); }
interface Trick { int run(); }
class Main {
  int maker(Maker[] makers) { return makers[0].make(); }
  int sign(Sign[] signs) { return signs[0].of(); }
  int trick(Trick[] tricks) { return tricks[0].run(); }
  Trick near = () -> 1;
  public static void main(String[] arguments) { new Car.Builder(); new Van.Builder(); }
}
";
    let project = folder(&[CLOSED, ("Main.java", text), ("Pup.java", "class Pup {\n  Trick far = () -> 2;\n}\n")]);
    let expected = ["runs Car.Builder or Van.Builder", "runs MINUS or PLUS", "runs λ at line 10 or λ at Pup.java:2"];
    assert_eq!(opened(&project, "Main.java").labels("Main.java"), expected);
}

#[test]
fn the_hints_of_a_line_fit_what_vs_code_shows() {
    for name in ["A", "Rectangle", "AnExceedinglyLongNameForWhatIsOnlyAShapeAfterAll"] {
        let classes =
            String::from_iter((0..2).map(|index| format!("struct {name}{index} : S {{ int f(); }} s{index};\n")));
        let lines = String::from_iter((1..9).map(|count| format!("  {}\n", "all[0]->f(); ".repeat(count))));
        let text = format!("struct S {{ virtual int f() = 0; }};\n{classes}void g(S** all) {{\n{lines}}}\n");
        let project = folder(&[CLOSED, ("a.cpp", &text)]);
        let hints = opened(&project, "a.cpp").hints("a.cpp");
        let lines =
            hints.as_array().unwrap().chunk_by(|one, other| one["position"]["line"] == other["position"]["line"]);
        let lines = Vec::from_iter(lines.map(|line| labels(&json!(line))));
        assert_eq!(Vec::from_iter(lines.iter().map(Vec::len)), [1, 2, 3, 4, 4, 4, 4, 4], "{lines:?}");
        assert!(lines.iter().all(|line| line.concat().chars().count() <= 43), "{lines:?}");
        assert_eq!(lines[0][0], if name.len() < 20 { format!("runs {name}0 or {name}1") } else { "2 targets".into() });
    }
}
