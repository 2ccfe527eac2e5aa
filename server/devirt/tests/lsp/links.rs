//! Every way to a C++ target ends at its body.

use serde_json::{Value, json};

use crate::editor::Editor;
use crate::samples::{CLOSED, folder};

const HEADER: &str = "\
struct Shape { virtual int area(int scale) const = 0; };
struct Circle : Shape { int area(int scale) const override; int area() const; };
struct Pen { virtual int width() const; };
";
const SOURCE: &str = "\
#include \"shapes.h\"
int Circle::area() const { return 0; }
int Circle::area(int scale) const { return 3 * scale; }
int Pen::width() const { return 1; }
";
const USER: &str = "\
#include \"shapes.h\"
int draw(Shape** shapes, Pen** pens) {
  return shapes[0]->area(100 + pens[0]->width());
}
int main() { new Circle; new Pen; }
";

fn with_editor(test: impl FnOnce(&mut Editor)) {
    let project = folder(&[CLOSED, ("shapes.h", HEADER), ("shapes.cpp", SOURCE), ("draw.cpp", USER)]);
    let mut editor = Editor::on(project.path());
    ["shapes.h", "shapes.cpp", "draw.cpp"].into_iter().for_each(|name| editor.open(name));
    editor.sync();
    test(&mut editor);
}

#[test]
fn the_hint_the_hover_and_go_to_implementation_lead_to_the_body() {
    with_editor(|editor| {
        let link = editor.hints("draw.cpp")[1]["label"][1]["location"].take();
        assert_eq!(editor.place(&link), "shapes.cpp:3");
        assert!(SOURCE[editor.offset("shapes.cpp", &link["range"]["start"])..].starts_with("area(int scale)"));
        let hover = editor.request("textDocument/hover", editor.at("draw.cpp", "area")).to_string();
        assert!(hover.contains("`Circle::area` · [shapes.cpp:3]"), "{hover}");
        for name in ["draw.cpp", "shapes.h"] {
            let found = editor.request("textDocument/implementation", editor.at(name, "area"));
            assert_eq!(editor.places(&found), ["shapes.cpp:3"]);
        }
    });
}

#[test]
fn a_definition_outside_its_class_has_the_hover_and_the_lenses() {
    with_editor(|editor| {
        let hover = editor.request("textDocument/hover", editor.at("shapes.cpp", "area(int"));
        assert!(hover.to_string().contains("it overrides `Shape::area`"), "{hover}");
        assert_eq!(editor.request("textDocument/hover", editor.at("shapes.cpp", "area()")), Value::Null);
        let lens = editor.request("textDocument/codeLens", editor.about("shapes.cpp"))[0].take();
        assert_eq!((&lens["range"]["start"]["line"], &lens["command"]["title"]), (&json!(3), &json!("1 virtual call")));
        let calls = editor.request("workspace/executeCommand", lens["command"].clone());
        assert_eq!(editor.places(&calls), ["draw.cpp:3"]);
    });
}

#[test]
fn the_targets_are_found_from_anywhere_in_the_call() {
    with_editor(|editor| {
        let of_area =
            ["return shapes", "shapes[0]", "->area", "(100", "00 +", ";\n}"].map(|text| (text, "shapes.cpp:3"));
        let of_width = ["pens[0]", "idth", "));", ");\n}"].map(|text| (text, "shapes.cpp:4"));
        for (text, target) in of_area.into_iter().chain(of_width) {
            let arguments = json!([editor.uri("draw.cpp"), editor.at("draw.cpp", text)["position"], "implementations"]);
            let command = json!({"command": "devirt.listRelated", "arguments": arguments});
            let found = editor.request("workspace/executeCommand", command);
            assert_eq!(editor.places(&found), [target], "at {text:?}");
        }
    });
}

#[test]
fn a_count_lists_its_targets() {
    with_editor(|editor| {
        for index in 0..3 {
            editor.append(
                "draw.cpp",
                &format!("struct S{index} : Shape {{ int area(int) const {{ return 0; }} }} s{index};\n"),
            );
        }
        let count = editor.hints("draw.cpp")[1]["label"][0].take();
        assert_eq!(count["value"], "4 targets");
        let found = editor.request("workspace/executeCommand", count["command"].clone());
        assert_eq!(editor.places(&found), ["draw.cpp:6", "draw.cpp:7", "draw.cpp:8", "shapes.cpp:3"]);
    });
}
