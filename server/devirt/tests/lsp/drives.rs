//! The forms in which clients on Windows write a file's URI.

use serde_json::json;

use crate::editor::{Editor, labels};
use crate::samples::{DRAW_CPP, SHAPES_H, shapes};

#[test]
fn a_drive_may_be_in_either_case_and_have_its_colon_escaped() {
    let project = shapes();
    let plain = Editor::on(project.path()).uri("");
    let (drive, rest) = plain.strip_prefix("file:///").unwrap().split_once(':').unwrap();
    let (lower, upper) = (drive.to_lowercase(), drive.to_uppercase());
    let forms =
        [format!("{lower}%3A"), format!("{upper}:"), format!("{lower}:")].map(|it| format!("file:///{it}{rest}"));
    for (root, folder) in forms.iter().zip(forms.iter().cycle().skip(1)) {
        let mut editor = Editor::with(project.path(), json!({"rootUri": root}));
        let header =
            format!("{SHAPES_H}struct Square : Shape {{ double area() const override {{ return 4; }} }} square;");
        for (name, text) in [("shapes.h", &*header), ("draw.cpp", DRAW_CPP)] {
            let document = json!({"uri": format!("{folder}/{name}"), "languageId": "cpp", "version": 1, "text": text});
            editor.notify("textDocument/didOpen", json!({"textDocument": document}));
        }
        editor.sync();
        let range = json!({"start": {"line": 0, "character": 0}, "end": {"line": 9, "character": 0}});
        let document = json!({"uri": format!("{root}/draw.cpp")});
        let hints = editor.request("textDocument/inlayHint", json!({"textDocument": document, "range": range}));
        assert_eq!(labels(&hints)[0], "runs Circle or Square", "{root} and {folder}");
        let published = editor.received_of("textDocument/publishDiagnostics");
        assert!(published.iter().any(|each| each["uri"] == format!("{folder}/shapes.h")), "{published:?}");
    }
}
