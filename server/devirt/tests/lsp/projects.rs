//! Folders, lone files, settings and the disk.

use serde_json::{Value, json};

use crate::connection::eventually;
use crate::editor::{Editor, labels};
use crate::samples::{CLOSED, DRAW_CPP, SHAPES_H, SQUARE_CPP, add_ballast, folder, shapes, write};

#[track_caller]
fn await_first_label(editor: &mut Editor, label: Option<&str>) {
    eventually("the hint changes", || editor.labels("draw.cpp").first().map(String::as_str) == label);
}

#[test]
fn the_disk_is_followed_without_a_word_from_the_editor() {
    let project = shapes();
    let mut editor = Editor::on(project.path());
    editor.open("draw.cpp");
    await_first_label(&mut editor, Some("runs Circle"));
    write(project.path(), "new/deep/square.cpp", SQUARE_CPP);
    await_first_label(&mut editor, Some("runs Circle or Square"));
    std::fs::remove_dir_all(project.path().join("new")).unwrap();
    await_first_label(&mut editor, Some("runs Circle"));
}

#[test]
fn an_open_buffer_outranks_the_disk_until_it_is_closed() {
    let project = folder(&[CLOSED, ("shapes.h", SHAPES_H), ("draw.cpp", DRAW_CPP), ("square.cpp", "")]);
    let mut editor = Editor::on(project.path());
    editor.open("draw.cpp");
    editor.open("square.cpp");
    editor.sync();
    write(project.path(), "square.cpp", SQUARE_CPP);
    editor
        .notify("workspace/didChangeWatchedFiles", json!({"changes": [{"uri": editor.uri("square.cpp"), "type": 2}]}));
    assert_eq!(editor.labels("draw.cpp")[0], "runs Circle");
    editor.close("square.cpp");
    assert_eq!(editor.labels("draw.cpp")[0], "runs Circle or Square");
}

#[test]
fn settings_are_live_in_the_editor_and_in_the_file() {
    let project = shapes();
    let mut editor = Editor::on(project.path());
    editor.open("draw.cpp");
    editor.configure(json!({"world": "open"}));
    assert_eq!(editor.labels("draw.cpp")[0], "runs Circle?");
    editor.configure(json!({}));
    assert_eq!(editor.labels("draw.cpp")[0], "runs Circle");
    write(project.path(), "devirt.toml", "world = \"open\"");
    await_first_label(&mut editor, Some("runs Circle?"));
    editor.configuration = json!({"hints": []});
    editor.notify("workspace/didChangeConfiguration", json!({"settings": null}));
    await_first_label(&mut editor, None);
}

#[test]
fn a_fault_in_the_settings_is_told_once_and_costs_every_claim_until_it_is_mended() {
    let project = folder(&[("devirt.toml", "wrld = \"closed\""), ("shapes.h", SHAPES_H), ("draw.cpp", DRAW_CPP)]);
    let mut editor = Editor::on(project.path());
    editor.open("draw.cpp");
    editor.save("draw.cpp");
    assert_eq!(editor.hints("draw.cpp"), Value::Null);
    let [message] = editor.received_of("window/showMessage")[..] else { panic!("{:?}", editor.received) };
    assert!(message["message"].as_str().unwrap().contains("did you mean `world`?"));
    write(project.path(), CLOSED.0, CLOSED.1);
    await_first_label(&mut editor, Some("runs Circle"));
}

#[test]
fn a_notice_is_shown_once_and_leaves_the_status_when_it_no_longer_holds() {
    let project = folder(&[CLOSED, ("A.java", "import org.absent.Base;\nclass A extends Base {}\n")]);
    let mut editor = Editor::on(project.path());
    editor.open("A.java");
    editor.sync();
    editor.append("A.java", "class B {}");
    editor.save("A.java");
    editor.configure(json!({"world": "open"}));
    editor.sync();
    let [message] = editor.received_of("window/showMessage")[..] else { panic!("{:?}", editor.received) };
    assert!(message["message"].as_str().unwrap().contains("org.absent"));

    let standing = |editor: &Editor| editor.received_of("devirt/status").last().unwrap()["notices"].to_string();
    assert!(standing(&editor).contains("org.absent"));
    editor.replace("A.java", 0.."import org.absent.Base;".len(), "");
    editor.save("A.java");
    editor.sync();
    assert_eq!(standing(&editor), "[]");
}

#[test]
fn each_folder_is_a_project_of_its_own() {
    let parent = folder(&[]);
    for (name, text) in [CLOSED, ("shapes.h", SHAPES_H), ("draw.cpp", DRAW_CPP)] {
        ["one", "two"].iter().for_each(|project| write(&parent.path().join(project), name, text));
    }
    let mut editor = Editor::with(parent.path(), json!({"rootUri": null}));
    let folders = ["one", "two"].map(|name| json!({"name": name, "uri": editor.uri(name)}));
    editor.notify("workspace/didChangeWorkspaceFolders", json!({"event": {"added": folders, "removed": []}}));
    editor.open("one/draw.cpp");
    editor.open("two/draw.cpp");
    editor.open_as("two/square.cpp", SQUARE_CPP);
    assert_eq!(editor.labels("one/draw.cpp")[0], "runs Circle");
    assert_eq!(editor.labels("two/draw.cpp")[0], "runs Circle or Square");

    editor.close("one/draw.cpp");
    editor.notify("workspace/didChangeWorkspaceFolders", json!({"event": {"added": [], "removed": [folders[0]]}}));
    eventually("the project is closed", || {
        editor.sync();
        editor.received_of("devirt/status").iter().any(|status| status["state"] == "closed")
    });
    assert_eq!(editor.labels("two/draw.cpp")[0], "runs Circle or Square");
}

#[test]
fn a_lone_file_is_read_with_its_neighbours() {
    let project = folder(&[("shapes.h", SHAPES_H), ("draw.cpp", DRAW_CPP), ("square.cpp", SQUARE_CPP)]);
    let mut editor = Editor::with(project.path(), json!({"rootUri": null}));
    editor.open("draw.cpp");
    assert!(editor.labels("draw.cpp")[0].starts_with("runs Circle or Square"));
    let untitled = json!({"uri": "untitled:Untitled-1", "languageId": "cpp", "version": 1, "text": DRAW_CPP});
    editor.notify("textDocument/didOpen", json!({"textDocument": untitled}));
    assert_eq!(editor.request("textDocument/codeLens", json!({"textDocument": untitled})), Value::Null);
}

#[test]
fn the_first_answer_is_from_the_whole_project_and_indexing_shows_progress() {
    let project = shapes();
    add_ballast(project.path());
    (0..500).for_each(|index| write(project.path(), &format!("filler/{index}.h"), "struct Filler;"));
    write(project.path(), "zzz/square.cpp", SQUARE_CPP);
    let mut editor = Editor::on(project.path());
    editor.open("draw.cpp");
    assert_eq!(labels(&editor.shown_hints("draw.cpp"))[0], "runs Circle or Square");
    let count = |editor: &Editor, kind| {
        editor.received_of("$/progress").iter().filter(|each| each["value"]["kind"] == kind).count()
    };
    eventually("indexing and checking have ended", || {
        editor.sync();
        count(&editor, "end") == 2
    });
    assert!(count(&editor, "begin") == 2 && count(&editor, "report") > 2);
}

#[test]
fn a_client_that_offers_nothing_is_asked_nothing() {
    let project = shapes();
    add_ballast(project.path());
    let mut editor = Editor::with(project.path(), json!({"capabilities": {}}));
    editor.open("shapes.h");
    let action = editor.action("shapes.h", "Circle", "Mark `Circle` final");
    assert!(action["edit"]["changes"][editor.uri("shapes.h")].is_array());
    let is_basic = |message: &Value| {
        message["method"] == "textDocument/publishDiagnostics" || message["method"] == "window/logMessage"
    };
    assert!(editor.received.iter().all(is_basic), "{:?}", editor.received);
}

#[cfg(unix)]
#[test]
fn a_folder_opened_through_a_link_keeps_that_name() {
    let (project, parent) = (shapes(), folder(&[]));
    std::os::unix::fs::symlink(project.path(), parent.path().join("link")).unwrap();
    let mut editor = Editor::on(&parent.path().join("link"));
    editor.open("draw.cpp");
    assert_eq!(editor.hints("draw.cpp")[0]["label"][1]["location"]["uri"], editor.uri("shapes.h"));
}

#[test]
fn no_edit_is_offered_in_a_file_that_the_editor_would_save_with_other_bytes() {
    let project = shapes();
    std::fs::write(project.path().join("shapes.h"), [SHAPES_H.as_bytes(), b"// caf\xe9\n"].concat()).unwrap();
    for shows_disabled in [false, true] {
        let capabilities = json!({"textDocument": {"codeAction": {"disabledSupport": shows_disabled}}});
        let mut editor = Editor::with(project.path(), json!({"capabilities": capabilities}));
        editor.open("draw.cpp");
        editor.sync();
        let actions = editor.request("textDocument/codeAction", editor.at("draw.cpp", "area(); }\nint")).to_string();
        assert_eq!(actions.contains("Mark `Circle` final"), shows_disabled);
        assert_eq!(actions.contains("shapes.h is not UTF-8"), shows_disabled);
        assert!(!actions.contains("/shapes.h"), "{actions}");
    }
}

/// The files that use the macro are read only in the pause after the edit.
#[test]
fn in_a_large_project_no_action_is_offered_before_an_edited_macro_has_reached_its_users() {
    let header = "#define BASE Shape\nstruct Shape { virtual int area() { return 0; } };\n\
                  struct Circle : Shape { int area() override { return 3; } };\n\
                  int of(Circle** all) { return all[0]->area(); }\n";
    let user = "#include \"shape.h\"\nstruct Ring : BASE { int area() override { return 2; } };\n\
                int main() { new Ring; new Circle; }\n";
    let project = folder(&[CLOSED, ("shape.h", header), ("ring.cpp", user)]);
    add_ballast(project.path());
    let mut editor = Editor::on(project.path());
    editor.open("shape.h");
    editor.action("shape.h", "Circle", "Mark `Circle` final");
    assert_eq!(editor.labels("shape.h"), ["runs Circle"]);

    editor.replace("shape.h", 13..18, "Circle");
    editor.shown_hints("shape.h");
    let actions = editor.request("textDocument/codeAction", editor.at("shape.h", "Circle :"));
    assert!(!actions.to_string().contains("final"), "{actions:#}");
    assert_eq!(editor.labels("shape.h"), ["runs Circle or Ring"]);
}
