//! The findings of the whole project, and dead code where it stands.

use serde_json::json;

use crate::editor::Editor;
use crate::samples::{CLOSED, add_ballast, folder, shapes};

#[test]
fn the_findings_of_closed_files_are_shown_on_request_and_follow_edits() {
    for is_large in [false, true] {
        let project = shapes();
        if is_large {
            add_ballast(project.path());
        }
        let mut editor = Editor::on(project.path());
        editor.open("draw.cpp");
        assert!(editor.rules("shapes.h").is_empty());
        let command = json!({"command": "devirt.listFindings", "arguments": [editor.uri("draw.cpp")]});
        let listed = editor.request("workspace/executeCommand", command);
        assert_eq!(
            (&listed[0]["uri"], &listed[0]["diagnostics"][1]["code"]),
            (&json!(editor.uri("shapes.h")), &json!("final-class"))
        );

        editor.configure(json!({"diagnostics": "project"}));
        assert_eq!(editor.rules("shapes.h"), ["unused-virtual", "final-class"]);
        editor.append("draw.cpp", "int count(Shape* shape) { return shape->corners(); }");
        assert_eq!(editor.rules("shapes.h"), ["final-class"]);
        editor.open("shapes.h");
        assert_eq!(editor.rules("shapes.h"), ["final-class"]);
        editor.close("shapes.h");
        assert_eq!(editor.rules("shapes.h"), ["final-class"]);
        editor.configure(json!({}));
        assert!(editor.rules("shapes.h").is_empty());
    }
}

#[test]
fn a_dead_override_is_faded_and_fixable_where_it_stands() {
    let project = folder(&[
        CLOSED,
        ("shape.h", "struct Shape {\n  virtual ~Shape() {}\n  virtual int dump() const { return 0; }\n};\n"),
        ("circle.h", "#include \"shape.h\"\nstruct Circle : Shape {\n  int dump() const override;\n};\n"),
        ("circle.cpp", "#include \"circle.h\"\nint Circle::dump() const { return 1; }\nint main() { new Circle; }\n"),
    ]);
    let mut editor = Editor::on(project.path());
    for name in ["circle.h", "circle.cpp"] {
        editor.open(name);
        let [faded] = &editor.diagnostics(name)[..] else { panic!("{name} has not one diagnostic") };
        assert_eq!(
            [&faded["code"], &faded["severity"], &faded["tags"]],
            [&json!("unused-virtual"), &json!(4), &json!([1])]
        );
        assert_eq!(editor.place(&faded["relatedInformation"][0]["location"]), "shape.h:3");
    }
    let allow = editor.action("circle.cpp", "dump", "Allow unused-virtual");
    assert_eq!(allow["title"], "Allow unused-virtual in shape.h");
    let delete = editor.action("circle.cpp", "dump", "Delete");
    assert_eq!(delete["title"], "Delete `Shape::dump` and its overrides (also edits circle.h and shape.h)");

    editor.apply(&allow["edit"]);
    assert!(editor.rules("circle.h").is_empty() && editor.rules("circle.cpp").is_empty());
    editor.close("shape.h");
    editor.apply(&delete["edit"]);
    assert!(editor.buffers.values().all(|buffer| !buffer.text.contains("dump")));
}

#[test]
fn an_action_names_the_other_file_that_it_edits() {
    let project = shapes();
    let mut editor = Editor::on(project.path());
    editor.open("draw.cpp");
    editor.open("shapes.h");
    assert_eq!(editor.action("draw.cpp", "area(); }\nint", "Mark")["title"], "Mark `Circle` final in shapes.h");
    assert_eq!(editor.action("shapes.h", "Circle", "Mark")["title"], "Mark `Circle` final");
}

#[test]
fn final_is_not_offered_for_what_a_plugin_calls_in_its_host() {
    let project = folder(&[
        (
            "CMakeLists.txt",
            "project(editor CXX)\nadd_executable(editor main.cpp)\nadd_library(spell MODULE spell.cpp)\n",
        ),
        ("host.h", "struct Host { virtual void log(); };\nstruct Spare { virtual void tell() {} };\nHost& host();\n"),
        (
            "main.cpp",
            "#include \"host.h\"\nvoid Host::log() {}\nHost& host() { static Host one; return one; }\nint main() {}\n",
        ),
        ("spell.cpp", "#include \"host.h\"\nvoid start() { host().log(); }\n"),
    ]);
    let mut editor = Editor::on(project.path());
    editor.open("host.h");
    let range = json!({"start": {"line": 0, "character": 0}, "end": {"line": 2, "character": 0}});
    let question =
        json!({"textDocument": {"uri": editor.uri("host.h")}, "range": range, "context": {"diagnostics": []}});
    let actions = editor.request("textDocument/codeAction", question).to_string();
    assert!(actions.contains("Mark `Spare` final") && !actions.contains("Mark `Host"), "{actions}");
}
