//! Clients that are hasty, broken or gone.

use std::io::Write;

use proptest::prelude::RngExt;
use serde_json::{Value, json};

use crate::connection::{Connection, exit_code, frame, spawn};
use crate::editor::{Editor, labels};
use crate::random::{pick, seeded};
use crate::samples::{DRAW_CPP, SQUARE_CPP, add_ballast, shapes};

const REQUESTS: [&str; 5] = ["inlayHint", "hover", "codeLens", "codeAction", "implementation"];

#[test]
fn exit_ends_the_server_while_its_input_is_open() {
    let project = shapes();
    for (shutdown, code) in [(Some(Value::Null), 0), (Some(json!({})), 0), (None, 1)] {
        let mut editor = Editor::on(project.path());
        shutdown.into_iter().for_each(|params| assert_eq!(editor.request("shutdown", params), Value::Null));
        editor.notify("exit", Value::Null);
        assert_eq!(exit_code(&mut editor.connection.process), Some(code));
    }
}

#[test]
fn the_end_of_the_input_ends_the_server_while_it_awaits_replies() {
    let project = shapes();
    let mut editor = Editor::on(project.path());
    editor.replies_to_requests = false;
    editor.open("draw.cpp");
    assert_eq!(editor.labels("draw.cpp").len(), 2);
    editor.connection.input = None;
    assert_eq!(exit_code(&mut editor.connection.process), Some(1));
}

#[cfg(unix)]
#[test]
fn the_end_of_the_editors_process_ends_the_server_while_its_input_is_open() {
    let project = shapes();
    let mut process = std::process::Command::new("cat").stdin(std::process::Stdio::piped()).spawn().unwrap();
    let mut editor = Editor::with(project.path(), json!({"processId": process.id()}));
    editor.sync();
    process.wait().unwrap();
    assert_eq!(exit_code(&mut editor.connection.process), Some(1));

    // To a server in a container the editor's process is not there from the start.
    let mut editor = Editor::with(project.path(), json!({"processId": process.id()}));
    editor.open("draw.cpp");
    assert_eq!(editor.labels("draw.cpp").len(), 2);
}

#[test]
fn a_client_that_stops_reading_does_not_strand_the_server() {
    for has_closed_the_pipe in [true, false] {
        let mut process = spawn();
        process.stdout.take_if(|_| has_closed_the_pipe);
        let request = frame(br#"{"jsonrpc":"2.0","id":1,"method":"unknown"}"#);
        let mut input = process.stdin.take();
        let _ = input.as_mut().unwrap().write_all(&request.repeat(20_000));
        input.take_if(|_| !has_closed_the_pipe);
        assert_eq!(exit_code(&mut process), Some(1));
    }
}

#[test]
fn every_bad_request_gets_the_error_that_the_specification_names() {
    let mut connection = Connection::new();
    let mut error_for = |content: &str| {
        connection.write(&frame(content.replace('@', r#""jsonrpc":"2.0","id":1,"method""#).as_bytes()));
        connection.receive()["error"]["code"].as_i64()
    };
    assert_eq!(error_for(r#"{@:"textDocument/codeLens","params":{}}"#), Some(-32002));
    assert_eq!(error_for(r#"{@:"initialize","params":{"capabilities":{}}}"#), None);
    assert_eq!(error_for("{"), Some(-32700));
    assert_eq!(error_for("[1]"), Some(-32600));
    assert_eq!(error_for(r#"{@:"unknown"}"#), Some(-32601));
    assert_eq!(error_for(r#"{@:"$/unknown"}"#), Some(-32601));
    assert_eq!(error_for(r#"{@:"textDocument/codeLens","params":{}}"#), Some(-32602));
    assert_eq!(error_for(r#"{@:"workspace/executeCommand","params":{"command":"devirt.listRelated"}}"#), Some(-32602));
    assert_eq!(error_for(r#"{@:"shutdown"}"#), None);
    assert_eq!(error_for(r#"{@:"devirt/sync"}"#), Some(-32600));
}

#[test]
fn an_edit_with_a_latin_1_byte_still_counts() {
    let project = shapes();
    let mut editor = Editor::on(project.path());
    editor.open("draw.cpp");
    let change = json!({"text": format!("// caf~\n{DRAW_CPP}{SQUARE_CPP}")});
    let params = json!({"textDocument": {"uri": editor.uri("draw.cpp"), "version": 2}, "contentChanges": [change]});
    let mut content =
        json!({"jsonrpc": "2.0", "method": "textDocument/didChange", "params": params}).to_string().into_bytes();
    *content.iter_mut().find(|byte| **byte == b'~').unwrap() = 0xe9;
    editor.connection.write(&frame(&content));
    assert_eq!(editor.labels("draw.cpp")[0], "runs Circle or Square");
}

#[test]
fn a_uri_is_given_back_as_the_client_spelled_it() {
    let project = shapes();
    let mut editor = Editor::on(project.path());
    let uri = editor.uri("shapes.h").replace('+', "%2B");
    let document = json!({"uri": uri, "languageId": "cpp", "version": 7, "text": crate::samples::SHAPES_H});
    editor.notify("textDocument/didOpen", json!({"textDocument": document}));
    editor.open("draw.cpp");
    assert_eq!(editor.hints("draw.cpp")[0]["label"][1]["location"]["uri"], uri);
    assert!(
        editor
            .received_of("textDocument/publishDiagnostics")
            .iter()
            .any(|each| each["uri"] == uri && each["version"] == 7)
    );
}

#[test]
fn each_request_sees_exactly_the_edits_before_it() {
    let project = shapes();
    let mut editor = Editor::on(project.path());
    editor.open("draw.cpp");
    let mut ids = Vec::new();
    for _ in 0..1000 {
        editor.replace("draw.cpp", 0..0, "\n");
        ids.push(editor.ask("textDocument/inlayHint", editor.all_of("draw.cpp")));
    }
    for (edits, id) in (1..).zip(ids) {
        assert_eq!(editor.response(id)["result"][0]["position"]["line"], 1 + edits);
    }
}

#[test]
fn a_flood_of_cancellations_leaves_every_request_answered() {
    let project = shapes();
    add_ballast(project.path());
    let mut editor = Editor::on(project.path());
    editor.open("draw.cpp");
    let mut ids = Vec::new();
    for round in 0..2000 {
        ids.push(editor.ask(&format!("textDocument/{}", REQUESTS[round % 5]), editor.at("draw.cpp", "area")));
        editor.notify("$/cancelRequest", json!({"id": ids[round - round % 3]}));
        if round % 7 == 0 {
            editor.append("draw.cpp", " ");
        }
    }
    for id in ids {
        let code = editor.response(id)["error"]["code"].as_i64();
        assert!(matches!(code, None | Some(-32800 | -32801)), "{code:?}");
    }
    assert_eq!(editor.labels("draw.cpp"), ["runs Circle", "runs Circle"]);
}

#[test]
fn a_request_outlasts_edits_to_another_file() {
    let project = shapes();
    add_ballast(project.path());
    let mut editor = Editor::on(project.path());
    editor.open("draw.cpp");
    editor.open("shapes.h");
    let mut ids = Vec::new();
    for _ in 0..200 {
        ids.push(editor.ask("textDocument/hover", editor.at("draw.cpp", "area")));
        editor.append("shapes.h", " ");
        editor.ask("textDocument/inlayHint", editor.all_of("shapes.h"));
    }
    ids.into_iter().for_each(|id| assert!(editor.response(id)["result"].is_object()));
}

#[test]
fn cancelling_passes_requests_that_wait_and_a_late_reply_does_no_harm() {
    let project = shapes();
    let mut editor = Editor::on(project.path());
    editor.replies_to_requests = false;
    editor.open("shapes.h");
    let command = json!({"command": "devirt.applySafeFixes", "arguments": [editor.uri("shapes.h")]});
    // Each of these awaits the reply to its `workspace/applyEdit`.
    let ids = Vec::from_iter((0..80).map(|_| editor.ask("workspace/executeCommand", command.clone())));
    let mut awaited = Vec::new();
    while awaited.len() < ids.len() {
        awaited.extend(Some(editor.connection.receive()).filter(|message| message["method"] == "workspace/applyEdit"));
    }
    for id in ids {
        editor.notify("$/cancelRequest", json!({"id": id}));
        assert_eq!(editor.response(id)["error"]["code"], -32800);
    }
    awaited
        .iter()
        .for_each(|request| editor.connection.send(json!({"id": request["id"], "result": {"applied": false}})));
    assert_eq!(editor.rules("shapes.h"), ["unused-virtual", "final-class", "unused-virtual"]);
}

#[test]
fn mutated_messages_never_end_the_server() {
    let project = shapes();
    let mut editor = Editor::on(project.path());
    editor.open("draw.cpp");
    let mut params = editor.at("draw.cpp", "area");
    params["textDocument"]["version"] = json!(2);
    params["contentChanges"] = json!([{"range": params["range"], "text": "é😀\r"}]);
    let (mut random, uri) = (seeded(1), editor.uri("draw.cpp"));
    let tokens = ["4294967295", "-1", "1e9", "null", "[]", "{}", "\"\"", "\\ud800", "9", "\r\n\r\n"];
    for round in 0..3000 {
        let method = *pick(&mut random, &[&REQUESTS[..], &["didChange"; 3], &["didSave"]].concat());
        let mut message = json!({"jsonrpc": "2.0", "method": format!("textDocument/{method}"), "params": params});
        if REQUESTS.contains(&method) {
            message["id"] = json!(format!("fuzz {round}"));
        }
        // The URI stays whole, so that no other folder of this machine is ever named.
        let mut content = message.to_string().replace(&uri, "@").into_bytes();
        for _ in 0..random.random_range(0..3) {
            let digits = Vec::from_iter((0..content.len()).filter(|&at| content[at].is_ascii_digit()));
            let at = if random.random() { *pick(&mut random, &digits) } else { random.random_range(0..content.len()) };
            let new =
                if random.random() { pick(&mut random, &tokens).as_bytes().to_vec() } else { vec![random.random()] };
            content.splice(at..=at, new);
        }
        let pieces = Vec::from_iter(content.split(|byte| *byte == b'@'));
        let mut bytes = frame(&pieces.join(uri.as_bytes()));
        if round % 10 == 0 {
            bytes[random.random_range(0..16)] = random.random();
        }
        editor.connection.write(&bytes);
    }
    editor.close("draw.cpp");
    editor.open("draw.cpp");
    assert_eq!(labels(&editor.hints("draw.cpp")), ["runs Circle", "runs Circle"]);
    assert!(editor.received.iter().all(|message| message["error"]["code"] != -32603), "nothing panicked");
}
