//! Events after which the server could silently go on with what it knew.

use std::fs;

use serde_json::json;

use crate::connection::eventually;
use crate::editor::Editor;
use crate::samples::{CLOSED, DRAW_CPP, SHAPES_H, folder, shapes, write};

const RING_CPP: &str = "#include \"shapes.h\"\nstruct Ring : Circle {} ring;\n";

#[track_caller]
fn await_advice(editor: &mut Editor, is_given: bool) {
    eventually("the advice follows the disk", || {
        editor.rules("shapes.h").iter().any(|rule| rule == "final-class") == is_given
    });
}

/// Only a new watch can tell of this change, as the listing has been made by now.
#[track_caller]
fn assert_follows_disk(editor: &mut Editor, name: &str) {
    await_advice(editor, false);
    fs::remove_file(editor.root.join(name)).unwrap();
    await_advice(editor, true);
    write(&editor.root, name, RING_CPP);
    await_advice(editor, false);
}

#[test]
fn a_root_that_is_replaced_is_read_and_watched_anew() {
    type Replace = fn(&std::path::Path);
    let ways: [Replace; 3] = [
        |top| fs::remove_dir_all(top.join("above/root")).unwrap(),
        |top| fs::rename(top.join("above/root"), top.join("old")).unwrap(),
        |top| fs::rename(top.join("above"), top.join("old")).unwrap(),
    ];
    for (take_away, stays_away) in ways.into_iter().flat_map(|way| [(way, false), (way, true)]) {
        let top = folder(&[]);
        let root = top.path().join("above/root");
        let fill =
            || [CLOSED, ("shapes.h", SHAPES_H), ("draw.cpp", DRAW_CPP)].map(|(name, text)| write(&root, name, text));
        fill();
        let mut editor = Editor::on(&root);
        editor.open("shapes.h");
        await_advice(&mut editor, true);
        take_away(top.path());
        if stays_away {
            await_advice(&mut editor, false);
            fill();
            await_advice(&mut editor, true);
        }
        fill();
        write(&root, "deep/ring.cpp", RING_CPP);
        assert_follows_disk(&mut editor, "deep/ring.cpp");
    }
}

#[test]
fn a_root_that_goes_while_it_is_read_is_still_watched() {
    let top = folder(&[]);
    let root = top.path().join("root");
    let fill = || [CLOSED, ("shapes.h", SHAPES_H), ("draw.cpp", DRAW_CPP)].map(|(name, text)| write(&root, name, text));
    fill();
    let mut editor = Editor::on(&root);
    editor.open("shapes.h");
    for delay in 0..40 {
        editor.configure(json!({"world": if delay % 2 == 0 { "open" } else { "closed" }}));
        std::thread::sleep(std::time::Duration::from_micros(25 * delay));
        fs::rename(&root, top.path().join(format!("old{delay}"))).unwrap();
        editor.sync();
        fill();
    }
    await_advice(&mut editor, true);
    write(&root, "ring.cpp", RING_CPP);
    assert_follows_disk(&mut editor, "ring.cpp");
}

#[cfg(target_os = "linux")]
#[test]
fn a_folder_made_while_events_were_lost_is_watched() {
    let project = shapes();
    let mut editor = Editor::on(project.path());
    editor.open("shapes.h");
    await_advice(&mut editor, true);
    editor.lose_events_of(|root| write(root, "new/ring.cpp", RING_CPP));
    assert_follows_disk(&mut editor, "new/ring.cpp");
}

#[test]
fn another_version_of_a_file_is_not_taken_for_it() {
    let project = shapes();
    let mut editor = Editor::on(project.path());
    editor.open("shapes.h");
    editor.open_as("ring.cpp", RING_CPP);
    editor.glance_at_old_version("ring.cpp", "");
    assert!(!editor.rules("shapes.h").contains(&"final-class".to_owned()));
    editor.replace("ring.cpp", 0..RING_CPP.len(), "");
    assert!(editor.rules("shapes.h").contains(&"final-class".to_owned()));
}

#[test]
fn a_folder_that_is_opened_as_a_document_is_no_project() {
    let (project, other) = (shapes(), shapes());
    let mut editor = Editor::on(project.path());
    let uri = editor.uri(other.path().to_str().unwrap());
    let document = json!({"uri": uri, "languageId": "cpp", "version": 1, "text": ""});
    editor.notify("textDocument/didOpen", json!({"textDocument": document}));
    assert!(editor.request("textDocument/codeLens", json!({"textDocument": document})).is_null());
    editor.sync();
    assert_eq!(editor.received_of("devirt/status").iter().filter(|each| each["state"] == "indexing").count(), 1);
}
