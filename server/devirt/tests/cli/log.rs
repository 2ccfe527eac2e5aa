//! The log says what became of each file.

use crate::sandbox::{CPP, DEVIRT, Run, Sandbox};

#[test]
fn it_tells_why_a_file_is_skipped_or_unreported_and_leaves_the_answers_alone() {
    // Both start a terminal's command. Windows allows only the second in a name.
    let escape = if cfg!(windows) { "\u{9b}" } else { "\x1b[" };
    let sandbox = Sandbox::new(&[
        ("src/shapes.cpp", CPP),
        ("build/src/shapes.cpp", CPP),
        ("build/CMakeCache.txt", ""),
        (&format!("vendor/{escape}2J.h"), "struct Other;"),
        ("node_modules/a.cpp", ""),
    ]);
    let with_log = |level| Run::of(sandbox.command(DEVIRT).arg("check").env("DEVIRT_LOG", level));
    let (quiet, run) = (with_log(""), with_log("debug"));
    assert_eq!((&quiet.stdout, quiet.stderr.as_str()), (&run.stdout, ""));
    assert!(!run.stderr.contains(['\x1b', '\u{9b}']));
    run.tells("a copy of another source path=\"build/src/shapes.cpp\"")
        .tells("a tool's folder path=\"node_modules\"")
        .tells("origin=Unreported")
        .tells("path=\"src/shapes.cpp\" time=");
    with_log("loud").exits(2).tells("DEVIRT_LOG takes");
}
