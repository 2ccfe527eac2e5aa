//! Code typed a character at a time, with a pause after each, brings no wrong advice and no flicker.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::editor::{Editor, labels};
use crate::samples::{CLOSED, add_ballast, folder, write};

const SHAPES: &str = "\
struct Shape { virtual int area() const = 0; };
struct Circle : Shape { int area() const override { return 3; } };
struct Pen { virtual int width() const = 0; };
struct Quill : Pen { int width() const override { return 1; } };
struct Brush : Pen { int width() const override { return 9; } };
";
const MAIN: &str = "\
#include \"shapes.h\"
int size(Shape** shapes, Circle** circles) { return shapes[0]->area() + circles[0]->area(); }
int stroke(Pen** pens) { return pens[0]->width(); }
int main() { Pen* pen = new Quill; new Brush; new Circle; return pen->width(); }
";
const RING: &str = "\
struct Ring : public Circle {
  int area() const override { return 2; }
};
";
const ANIMALS: &str = "\
abstract class Animal { abstract int legs(); }
class Cat extends Animal { int legs() { return 4; } }
interface Bowl { int size(); }
class Dish implements Bowl { public int size() { return 1; } }
class Main {
  static int count(Animal[] all, Cat[] cats) { return all[0].legs() + cats[0].legs(); }
  static int fill(Bowl[] bowls) { return bowls[0].size(); }
  public static void main(String[] arguments) { new Cat(); new Dish(); }
}
";
const KITTEN: &str = "\
class Kitten extends Cat {
  @Override int legs() { return 3; }
}
";

#[test]
fn a_half_typed_cpp_subclass_brings_no_advice_and_no_flicker() {
    let project = folder(&[CLOSED, ("shapes.h", SHAPES), ("main.cpp", MAIN)]);
    let mut editor = Editor::on(project.path());
    editor.open("shapes.h");
    editor.open("main.cpp");
    editor.open_as("ring.cpp", "#include \"shapes.h\"\nvoid ring() { new Ring; }\n");
    type_subclass(&mut editor, "ring.cpp", 20, RING, "Circle");
}

#[test]
fn a_half_typed_java_subclass_brings_no_advice_and_no_flicker() {
    let project = folder(&[CLOSED, ("Main.java", ANIMALS)]);
    let mut editor = Editor::with(
        project.path(),
        json!({"initializationOptions": {"hints": ["monomorphic", "polymorphic", "open"]}}),
    );
    editor.open("Main.java");
    editor.open_as("Kitten.java", "\nclass Litter { Animal one = new Kitten(); }\n");
    type_subclass(&mut editor, "Kitten.java", 0, KITTEN, "Cat");
}

/// The first two hints are of calls that the subclass can receive. The rest have nothing to do with it.
fn type_subclass(editor: &mut Editor, name: &str, at: usize, subclass: &str, base: &str) {
    let others = Vec::from_iter(editor.buffers.keys().filter(|other| *other != name).cloned());
    let findings = |editor: &mut Editor| {
        let diagnostics = Vec::from_iter(others.iter().flat_map(|other| editor.diagnostics(other)));
        BTreeSet::from_iter(diagnostics.iter().map(|each| each["message"].to_string()))
    };
    let (mut advice, hints) = (findings(editor), editor.labels(&others[0]));
    assert!(advice.iter().any(|message| message.contains(&format!("`{base}` has no subclass"))), "{advice:?}");
    let mut history = vec![hints[0].clone()];
    for (offset, character) in subclass.char_indices() {
        editor.replace(name, at + offset..at + offset, &character.to_string());
        let (typed, now, shown) = (&subclass[..=offset], findings(editor), editor.labels(&others[0]));
        assert!(now.is_subset(&advice), "after {typed:?}: {now:?}");
        let names_base = typed.contains(&format!("{base} "));
        assert!(!(names_base && now.iter().any(|message| message.contains(base))), "after {typed:?}: {now:?}");
        assert_eq!(shown[2..], hints[2..], "after {typed:?}");
        if history.last() != Some(&shown[0]) {
            assert!(!history.contains(&shown[0]), "after {typed:?}: {history:?} and again {}", shown[0]);
            history.push(shown[0].clone());
        }
        advice = if names_base { now } else { advice };
    }
    assert!(history.last().unwrap().contains(" or "), "{history:?}");
}

/// In a large project, where flow may come too late for the keystroke's own answer.
#[test]
fn a_sharp_hint_never_turns_coarse_while_its_file_is_typed_in() {
    let chain = String::from_iter((0..40).map(|index| format!("Pen* pen{}() {{ return pen{index}(); }}\n", index + 1)));
    let calls = String::from_iter((0..300).map(|index| format!("int use{index}() {{ return pen20()->width(); }}\n")));
    let text = format!(
        "#include \"shapes.h\"\nPen* pen0() {{ new Brush; return new Quill; }}\n{chain}int main() {{  }}\n{calls}"
    );
    let project = folder(&[CLOSED, ("shapes.h", SHAPES), ("main.cpp", &text)]);
    add_ballast(project.path());
    let mut editor = Editor::on(project.path());
    editor.open("main.cpp");
    let hints = editor.labels("main.cpp");
    assert_eq!(hints, ["runs Quill"; 300]);
    let (at, typed) = (text.find("{  }").unwrap() + 2, "int sum = 0;\nsum += use1() + use2();\nreturn sum;");
    for (offset, character) in typed.char_indices() {
        editor.replace("main.cpp", at + offset..at + offset, &character.to_string());
        assert_eq!(labels(&editor.shown_hints("main.cpp")), hints, "after {:?}", &typed[..=offset]);
    }
    let quill = text.find("Quill").unwrap();
    editor.replace("main.cpp", quill..quill + 5, "Brush");
    assert_eq!(editor.labels("main.cpp"), ["runs Brush"; 300]);
}

#[test]
fn a_whole_file_typed_anew_brings_no_advice_that_neither_end_has() {
    let project = folder(&[CLOSED, ("shapes.h", SHAPES), ("main.cpp", MAIN)]);
    let text = "\
// Rings, and a \"pen\" to draw them with.
#include \"shapes.h\"
#define RADIUS(ring) ((ring).radius + 1)
namespace art {
/* A circle with a hole. */
class Ring : public Circle {
 public:
  explicit Ring(int size) : radius{size} {}
  int area() const override;
  int radius;
};
int Ring::area() const {
  for (auto each : {1, 2}) { if (each > RADIUS(*this)) return '}'; }
  return [&] { return radius; }();
}
Ring ring(2);
}  // namespace art
";
    write(project.path(), "ring.cpp", text);
    let mut editor = Editor::on(project.path());
    retype(&mut editor, "ring.cpp", &["shapes.h", "main.cpp"]);
}

#[test]
fn a_whole_java_file_typed_anew_moves_no_hint_that_it_has_no_part_in() {
    let main = "\
abstract class Animal {
  abstract int legs();
  int ears() { return 2; }
}
class Cat extends Animal { int legs() { return 4; } }
class Hen extends Animal { int legs() { return 2; } int ears() { return 0; } }
class Main {
  static Animal pet = new Cat();
  static int count(Animal animal, int times) { return times * animal.legs(); }
  static int hear(Cat[] cats) { return cats[0].ears() + pet.legs(); }
  public static void main(String[] arguments) { count(pet, 1); new Hen(); }
}
";
    let text = "\
/**
 * This class extends {@link Cat}; it is no {@code Hen}.
 */
class Lion extends Cat {
  private final int pet;

  Lion(int size) {
    int count = Math.max(Main.pet.legs(), size);
    if (Main.pet.ears() == count && !\"count the pet\".isEmpty()) {
      count += legs();
    }
    pet = count;
  }
}
";
    let project = folder(&[CLOSED, ("Main.java", main), ("Lion.java", text)]);
    retype(&mut Editor::on(project.path()), "Lion.java", &["Main.java"]);
}

/// `DEVIRT_PROJECT=folder DEVIRT_TYPED=a.cc DEVIRT_WATCHED=a.h,b.h cargo test --test lsp real_file -- --ignored`
#[test]
#[ignore = "the long form, which needs DEVIRT_PROJECT"]
fn a_real_file_typed_anew_brings_no_advice_that_neither_end_has() {
    let [root, typed, watched] =
        ["DEVIRT_PROJECT", "DEVIRT_TYPED", "DEVIRT_WATCHED"].map(|name| std::env::var(name).unwrap());
    let mut editor = Editor::with(root.as_ref(), serde_json::json!({"initializationOptions": {"world": "closed"}}));
    retype(&mut editor, &typed, &Vec::from_iter(watched.split(',')));
}

/// For each hint the bodies behind its count. Two lists of the same length have the same label.
fn counted_targets(editor: &mut Editor, name: &str) -> Vec<Value> {
    let hints = editor.hints(name);
    let of_hint = |hint: &Value| match hint["label"][0]["command"]["arguments"].as_array() {
        Some(call) => editor
            .request("textDocument/implementation", json!({"textDocument": {"uri": call[0]}, "position": call[1]})),
        None => Value::Null,
    };
    hints.as_array().unwrap().iter().map(of_hint).collect()
}

/// A hint elsewhere that has the same targets with the file and without it must hold still.
fn retype(editor: &mut Editor, name: &str, watched: &[&str]) {
    let screen = |editor: &mut Editor| {
        let mut findings = BTreeSet::new();
        for other in watched {
            findings.extend(
                editor
                    .diagnostics(other)
                    .iter()
                    .map(|each| format!("{other} {} {}", each["code"], each["range"]["start"])),
            );
        }
        (findings, Vec::from_iter(watched.iter().flat_map(|other| editor.labels(other))))
    };
    watched.iter().chain([&name]).for_each(|each| editor.open(each));
    let (text, (advice_with, hints_with)) = (editor.buffers[name].text.clone(), screen(editor));
    let targets = |editor: &mut Editor| Vec::from_iter(watched.iter().flat_map(|other| counted_targets(editor, other)));
    let targets_with = targets(editor);
    editor.replace(name, 0..text.len(), "");
    let ((advice_without, hints_without), targets_without) = (screen(editor), targets(editor));
    assert!(!hints_with.is_empty() && hints_with.len() == hints_without.len());
    let mut faults = Vec::new();
    for (offset, character) in text.char_indices() {
        editor.append(name, &character.to_string());
        let ((advice, hints), typed) =
            (screen(editor), &text[text.floor_char_boundary(offset.saturating_sub(40))..offset + character.len_utf8()]);
        let new = advice.iter().filter(|each| !advice_with.contains(*each) && !advice_without.contains(*each));
        faults.extend(new.map(|finding| format!("after {typed:?}: {finding}")));
        let unrelated = (0..hints.len()).filter(|&index| {
            hints_with[index] == hints_without[index] && targets_with[index] == targets_without[index]
        });
        let moved = Vec::from_iter(unrelated.filter(|&index| hints[index] != hints_with[index]));
        if let Some(&first) = moved.first() {
            let (steady, now) = (&hints_with[first], &hints[first]);
            faults.push(format!("after {typed:?}: {steady} became {now}, the first of {}", moved.len()));
        }
    }
    assert!(
        faults.is_empty(),
        "{} faults in {} characters:\n{}",
        faults.len(),
        text.len(),
        faults[..faults.len().min(40)].join("\n")
    );
}
