//! What the editor shows and offers.

use serde_json::{Value, json};
use tower_lsp::lsp_types::Url;

use crate::editor::Editor;
use crate::samples::{CLOSED, DRAW_CPP, SHAPES_H, SQUARE_CPP, folder, shapes};

const ZOO: &str = "\
import java.util.List;
abstract class Animal { abstract String sound(); }
class Cat extends Animal { String sound() { return \"meow\"; } }
class Dog extends Animal { String sound() { return \"woof\"; } }
class Zoo {
  static int noise(Animal[] all, List<String> names) { return all[0].sound().length() + names.size(); }
  public static void main(String[] arguments) { noise(new Animal[] {new Cat(), new Dog()}, List.of()); }
}
";

#[test]
fn a_subclass_in_another_buffer_changes_the_hint_and_final_makes_the_call_direct() {
    let project = shapes();
    let mut editor = Editor::on(project.path());
    editor.open("draw.cpp");
    assert_eq!(editor.labels("draw.cpp"), ["runs Circle", "runs Circle"]);

    editor.open_as("square.cpp", "");
    editor.append("square.cpp", SQUARE_CPP);
    assert_eq!(editor.labels("draw.cpp"), ["runs Circle or Square", "runs Circle"]);

    let action = editor.action("draw.cpp", "area(); }\nint", "Mark `Circle` final");
    editor.apply(&action["edit"]);
    assert!(editor.buffers["shapes.h"].text.contains("struct Circle final : Shape"));
    assert_eq!(editor.labels("draw.cpp"), ["runs Circle or Square", "runs Circle (direct)"]);

    editor.close("square.cpp");
    assert_eq!(editor.labels("draw.cpp"), ["runs Circle", "runs Circle (direct)"]);
}

#[test]
fn a_hint_follows_its_call_and_links_to_each_target() {
    let project = folder(&[CLOSED, ("shapes.h", SHAPES_H), ("draw.cpp", DRAW_CPP), ("square.cpp", SQUARE_CPP)]);
    let mut editor = Editor::on(project.path());
    editor.open("draw.cpp");
    let hint = editor.hints("draw.cpp")[0].take();
    assert!(DRAW_CPP[..editor.offset("draw.cpp", &hint["position"])].ends_with("shapes[0]->area()"));
    let links = hint["label"].as_array().unwrap().iter().filter_map(|part| part.get("location"));
    assert_eq!(Vec::from_iter(links.map(|link| editor.place(link))), ["shapes.h:7", "square.cpp:2"]);
}

#[test]
fn many_targets_are_counted_and_a_bet_is_marked() {
    let project = shapes();
    let mut editor = Editor::with(project.path(), json!({"initializationOptions": {"world": "open"}}));
    editor.open("draw.cpp");
    assert_eq!(editor.labels("draw.cpp"), ["runs Circle?", "runs Circle?"]);
    for index in 0..6 {
        editor.append("draw.cpp", &SQUARE_CPP.replace("quare", &format!("quare{index}")));
    }
    assert_eq!(editor.labels("draw.cpp")[0], "7 targets?");
}

#[test]
fn calls_into_a_library_get_no_hint_unless_chosen() {
    let project = folder(&[CLOSED, ("Zoo.java", ZOO)]);
    let mut editor = Editor::on(project.path());
    editor.open("Zoo.java");
    assert_eq!(editor.labels("Zoo.java"), ["runs Cat or Dog"]);
    assert_eq!(editor.request("textDocument/hover", editor.at("Zoo.java", "length")), Value::Null);
    editor.configure(json!({"hints": ["library-final", "library-open"]}));
    // Without a JDK, the lists in the description of the core library are known targets.
    let (labels, direct) = (editor.labels("Zoo.java"), "runs String (direct)");
    assert!(labels == [direct, "open"] || labels == [direct, "2+ targets"], "{labels:?}");
    assert_eq!(editor.received_of("window/workDoneProgress/create").len(), 1, "the project was read only once");
}

#[test]
fn columns_are_right_in_both_encodings() {
    for encoding in ["utf-8", "utf-16"] {
        let project = folder(&[CLOSED]);
        let mut capabilities = crate::editor::full_capabilities();
        capabilities["general"]["positionEncodings"] = json!(["utf-32", encoding, "utf-16"]);
        let mut editor = Editor::with(project.path(), json!({"capabilities": capabilities}));
        assert_eq!(editor.capabilities["positionEncoding"], encoding);
        let text = ZOO.replace('\n', "\r\n").replace("return all", "/* 😀é\u{2028}\u{c} */\treturn none");
        editor.open_as("Zoo.java", &text);
        let start = text.find("none").unwrap();
        editor.replace("Zoo.java", start..start + 4, "all");
        let position = editor.hints("Zoo.java")[0]["position"].take();
        assert!(editor.buffers["Zoo.java"].text[..editor.offset("Zoo.java", &position)].ends_with("all[0].sound()"));
    }
}

#[test]
fn a_finding_has_its_rule_its_related_places_and_fades_dead_code() {
    let project = shapes();
    let mut editor = Editor::on(project.path());
    editor.open("shapes.h");
    assert_eq!(editor.rules("shapes.h"), ["unused-virtual", "final-class", "unused-virtual"]);
    let [unused, leaf, _override] = &editor.diagnostics("shapes.h")[..] else { unreachable!() };
    assert_eq!([&unused["severity"], &unused["tags"], &unused["source"]], [&json!(2), &json!([1]), &json!("devirt")]);
    assert_eq!(editor.place(&unused["relatedInformation"][0]["location"]), "shapes.h:8");
    assert_eq!(editor.place(&leaf["relatedInformation"][0]["location"]), "draw.cpp:3");

    editor.open("draw.cpp");
    editor.append("draw.cpp", "int count(Shape* shape) { return shape->corners(); }");
    assert_eq!(editor.rules("shapes.h"), ["final-class"]);
    editor.close("shapes.h");
    assert!(editor.rules("shapes.h").is_empty());
}

#[test]
fn a_finding_can_be_fixed_or_silenced() {
    let project = shapes();
    let mut editor = Editor::on(project.path());
    editor.open("shapes.h");
    let silence = editor.action("shapes.h", "corners", "Allow unused-virtual");
    editor.apply(&silence["edit"]);
    assert_eq!(editor.rules("shapes.h"), ["final-class"]);
    let fix = editor.action("shapes.h", "Circle", "Mark `Circle` final");
    assert_eq!([&fix["isPreferred"], &fix["diagnostics"][0]["code"]], [&json!(true), &json!("final-class")]);
    editor.apply(&fix["edit"]);
    assert!(editor.rules("shapes.h").is_empty());
}

#[test]
fn fix_all_leaves_no_safe_fix_and_no_trace_in_the_server() {
    let text = "\
struct Shape { virtual int area() = 0; };
struct Circle : Shape { int area() override { return 3; } };
struct Square : Shape { int area() override { return 4; } };
int sum(Circle** circle, Square** square, Shape** shape) { return circle[0]->area() + square[0]->area() + shape[0]->area(); }
int main() { Circle* circle[] = {new Circle}; Square* square[] = {new Square}; return sum(circle, square, nullptr); }
";
    let project = folder(&[CLOSED, ("all.cpp", text)]);
    let mut editor = Editor::on(project.path());
    editor.open("all.cpp");
    let mut params = editor.at("all.cpp", "struct");
    params["context"]["only"] = json!(["source.fixAll"]);
    assert_eq!(editor.request("textDocument/codeAction", params.clone())[0]["kind"], "source.fixAll.devirt");
    assert_eq!(editor.rules("all.cpp"), ["final-class", "final-class"]);

    let command = editor.action("all.cpp", "Circle", "Apply all")["command"].take();
    assert_eq!(editor.request("workspace/executeCommand", command), true);
    assert_eq!(editor.buffers["all.cpp"].text, text.replace(" : Shape", " final : Shape"));
    assert_eq!(editor.request("textDocument/codeAction", params), Value::Null);
}

#[test]
fn the_fast_path_is_a_rewrite() {
    let project = folder(&[
        CLOSED,
        (
            "Zoo.java",
            &ZOO.replace(
                "return all[0].sound().length()",
                "Animal one = all[0];\n    String sound = one.sound();\n    return sound.length()",
            )
            .replace("class Zoo", "class Kitten extends Cat {}\nclass Puppy extends Dog {}\nclass Zoo")
            .replace("new Dog()", "new Dog(), new Kitten(), new Puppy()"),
        ),
    ]);
    let mut editor = Editor::on(project.path());
    editor.open("Zoo.java");
    let action = editor.action("Zoo.java", "sound();\n", "Add a fast path for `Cat` and `Dog`");
    assert_eq!(action["kind"], "refactor.rewrite");
    editor.apply(&action["edit"]);
    editor.configure(json!({"hints": ["monomorphic"]}));
    assert_eq!(editor.labels("Zoo.java")[..2], ["runs Cat", "runs Dog"]);
}

#[test]
fn the_hover_shows_the_hierarchy_and_a_files_name_stays_text() {
    let project = folder(&[CLOSED, ("shapes.h", SHAPES_H), ("draw.cpp", DRAW_CPP), ("[a](b).cpp", SQUARE_CPP)]);
    let mut editor = Editor::on(project.path());
    editor.open("draw.cpp");
    let hover = editor.request("textDocument/hover", editor.at("draw.cpp", "area"));
    let text = hover["contents"]["value"].as_str().unwrap();
    assert!(text.starts_with("`Shape::area` is polymorphic: 2 targets"), "{text}");
    assert!(text.contains("\n  - `Square`") && text.contains(r"[\[a\](b).cpp:2](file://"), "{text}");
    assert!(text.contains("%28b%29.cpp#L2,"), "{text}");
}

#[test]
fn a_call_leads_to_its_targets_and_a_lens_to_its_places() {
    let project = folder(&[CLOSED, ("shapes.h", SHAPES_H), ("draw.cpp", DRAW_CPP), ("square.cpp", SQUARE_CPP)]);
    let mut editor = Editor::on(project.path());
    editor.open("draw.cpp");
    editor.sync();
    let targets = editor.request("textDocument/implementation", editor.at("draw.cpp", "area"));
    assert_eq!(editor.places(&targets), ["shapes.h:7", "square.cpp:2"]);

    let lenses = editor.request("textDocument/codeLens", editor.about("shapes.h"));
    let describe = |lens: &Value| {
        let places = editor.request("workspace/executeCommand", lens["command"].clone());
        format!("{}: {}", lens["command"]["title"].as_str().unwrap(), editor.places(&places).join(" "))
    };
    let expected = [
        "2 subclasses: shapes.h:6 square.cpp:2",
        "1 virtual call: draw.cpp:2",
        "2 overrides: shapes.h:7 square.cpp:2",
        "1 virtual call: draw.cpp:2",
        "1 override: shapes.h:8",
        "1 virtual call: draw.cpp:3",
        "1 virtual call: draw.cpp:3",
    ];
    assert_eq!(Vec::from_iter(lenses.as_array().unwrap().iter().map(describe)), expected);
}

#[test]
fn the_report_holds_unsaved_edits() {
    let project = shapes();
    let mut editor = Editor::on(project.path());
    editor.open_as("square.cpp", SQUARE_CPP);
    let uri = editor.request("workspace/executeCommand", json!({"command": "devirt.writeReport"}));
    let path = Url::parse(uri.as_str().unwrap()).unwrap().to_file_path().unwrap();
    let page = std::fs::read_to_string(&path).unwrap();
    std::fs::remove_file(path).unwrap();
    assert!(crate::page::data_of(&page)["classes"]["name"].as_array().unwrap().contains(&json!("Square")));
    assert_eq!(editor.request("workspace/executeCommand", json!({"command": "devirt.findRoot"})), editor.uri(""));
}
