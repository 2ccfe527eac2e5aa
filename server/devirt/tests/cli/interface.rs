//! Commands, options, exit codes, and the messages for what cannot be run.

use std::process::Stdio;

use serde_json::json;

use crate::sandbox::{CPP, DEVIRT, JAVA, PROGRAMS, Run, Sandbox, labelled};

#[test]
fn a_site_has_the_documented_fields() {
    let sites = Sandbox::new(&PROGRAMS).records("sites");
    let java = json!({ "name": "Main.Circle.area", "path": "Main.java", "line": 5 });
    let cpp = json!({ "name": "Circle::area", "path": "shapes.cpp", "line": 5 });
    let expected = [
        json!({
            "path": "Main.java", "line": 8, "column": 55, "name": "area", "method": java, "verdict": "monomorphic",
            "proof": "hierarchy", "closed": true, "target_count": 1, "class_count": 1, "targets": [java],
            "instruction": "invokevirtual",
        }),
        json!({
            "path": "shapes.cpp", "line": 8, "column": 51, "name": "area", "method": cpp, "verdict": "monomorphic",
            "proof": "hierarchy", "closed": true, "target_count": 1, "class_count": 1, "targets": [cpp],
        }),
    ];
    assert_eq!(sites.len(), expected.len());
    for (site, expected) in sites.iter().zip(expected) {
        assert_has(site, &expected);
    }
}

/// More fields do no harm.
fn assert_has(actual: &serde_json::Value, expected: &serde_json::Value) {
    match expected {
        serde_json::Value::Object(fields) => fields.iter().for_each(|(name, value)| assert_has(&actual[name], value)),
        serde_json::Value::Array(items) => {
            assert_eq!(actual.as_array().unwrap().len(), items.len());
            items.iter().enumerate().for_each(|(index, item)| assert_has(&actual[index], item));
        }
        _ => assert_eq!(actual, expected),
    }
}

#[test]
fn what_belongs_to_a_library_has_no_path() {
    let sandbox = Sandbox::new(&[("A.java", "class A { int size(String text) { return text.length(); } }")]);
    assert_has(&sandbox.records("sites")[0]["method"], &json!({ "name": "java.lang.String.length", "path": null }));
}

#[test]
fn a_finding_has_the_documented_fields() {
    let findings = Sandbox::new(&[("Main.java", JAVA)]).records("check");
    assert_has(
        &findings[0],
        &json!({ "rule": "unused-virtual", "level": "warning", "lines": 2, "fix": { "safe": false } }),
    );
    let related = json!([{ "path": "Main.java", "line": 8, "column": 55 }]);
    let expected =
        json!({ "rule": "final-class", "level": "hint", "line": 4, "column": 16, "calls": 1, "related": related });
    assert_has(&findings[1], &expected);
}

#[test]
fn the_exit_code_follows_the_levels() {
    let sandbox = Sandbox::new(&PROGRAMS);
    sandbox.run("check").exits(1);
    sandbox.run("sites").exits(0);
    sandbox.run("check --ignore unused-virtual").exits(0).prints("final-class");
    sandbox.run("check --select final-class,final-method").exits(0);
    sandbox.write("devirt.toml", "[rules]\nunused-virtual = 'off'\n");
    sandbox.run("check").exits(0);
    sandbox.run("check --select unused-virtual").exits(1);
    sandbox.write("devirt.toml", "[rules]\nunused-virtual = 'hint'\nfinal-class = 'error'\n");
    sandbox.run("check").exits(1).prints("error[final-class]").prints("hint[unused-virtual]");
}

#[test]
fn what_cannot_run_exits_with_2_and_says_why() {
    let sandbox = Sandbox::new(&[("devirt.toml", ""), ("Main.java", JAVA), ("docs/notes.txt", "")]);
    for command in ["check", "sites", "fix", "report"] {
        sandbox.run(&format!("{command} missing")).exits(2).tells("cannot open missing");
        sandbox.run(&format!("{command} docs")).exits(2).tells("no C++ or Java source in docs");
        Sandbox::new(&[]).run(command).exits(2).tells("no C++ or Java source in");
    }
    sandbox.run("check Main.java docs/notes.txt").exits(1);
    sandbox.run("check --select final-clas").exits(2).tells("did you mean `final-class`?");
    sandbox.run("check --format xml").exits(2).tells("jsonl");
    sandbox.run("report --output missing/report.html").exits(2).tells("cannot write missing/report.html");
    sandbox.write("devirt.toml", "\nwrld = 'closed'\n");
    sandbox.run("check").exits(2).tells("devirt.toml:2:1").tells("did you mean `world`?");
}

#[test]
fn a_path_narrows_the_report_and_not_the_analysis() {
    let subclass = "class Ring extends Main.Circle {}";
    let sandbox =
        Sandbox::new(&[("devirt.toml", ""), ("a/Main.java", JAVA), ("ab/shapes.cpp", CPP), ("b/Ring.java", subclass)]);
    assert_eq!(sandbox.findings("check a --select final-class,unused-virtual"), ["a/Main.java:3:46 unused-virtual"]);
    let from_inside =
        Run::of(sandbox.command(DEVIRT).current_dir(sandbox.path("a")).args(["sites", "--format", "jsonl"]));
    assert_eq!(
        Vec::from_iter(from_inside.records().iter().map(|site| labelled(site, "name"))),
        ["a/Main.java:8:55 area"]
    );
}

#[test]
fn several_paths_make_one_project_unless_each_is_its_own() {
    let sandbox = Sandbox::new(&[("a/Main.java", JAVA), ("b/Ring.java", "class Ring extends Main.Circle {}")]);
    assert!(sandbox.findings("check a --select final-class").is_empty());
    assert!(sandbox.findings("check a b --select final-class").is_empty());
    sandbox.write("a/devirt.toml", "");
    assert_eq!(sandbox.findings("check a --select final-class"), ["Main.java:4:16 final-class"]);
    sandbox.run("check a b").exits(2).tells("different projects");
}

#[test]
fn the_world_decides_whether_a_public_class_gets_advice() {
    let library = "public class Clock { public int now() { return 1; } int next(Clock clock) { return clock.now(); } }";
    let sandbox = Sandbox::new(&[("Clock.java", library)]);
    sandbox.run("check").exits(0).prints("No findings in 1 file.").tells("--world closed");
    assert_eq!(sandbox.findings("check --world closed"), ["Clock.java:1:14 final-class"]);
}

#[test]
fn explain_takes_a_line_or_a_column() {
    let sandbox = Sandbox::new(&PROGRAMS);
    sandbox.run("explain shapes.cpp:8").exits(0).prints("monomorphic").prints("`Circle::area`  shapes.cpp:5:7");
    assert_eq!(sandbox.records("explain Main.java:3").len(), 3);
    assert_eq!(sandbox.records("explain Main.java:3:46:").len(), 1);
    sandbox.run("explain Main.java:3:13").prints("`Circle`");
    sandbox.run("explain Main.java:1").exits(2).tells("Main.java:1 names no virtual call");
    sandbox.run("explain Main.java:11").exits(2).tells("has only 10 lines");
    sandbox.run("explain Main.java").exits(2).tells("expected a file and a line");
    sandbox.run("explain Gone.java:1").exits(2).tells("cannot open Gone.java");
}

#[test]
fn sites_can_be_picked_by_verdict() {
    let sandbox = Sandbox::new(&[("Main.java", JAVA)]);
    assert_eq!(sandbox.records("sites --verdict direct,monomorphic").len(), 1);
    sandbox.run("sites --verdict open").exits(0).prints("Found 0 virtual calls.");
}

#[test]
fn there_are_a_version_and_completions() {
    let sandbox = Sandbox::new(&[]);
    assert_eq!(sandbox.run("--version").exits(0).stdout, format!("devirt {}\n", env!("CARGO_PKG_VERSION")));
    for shell in ["bash", "zsh", "fish", "powershell"] {
        sandbox.run(&format!("completions {shell}")).exits(0).prints("unsafe-fixes");
    }
}

fn many_files() -> Sandbox {
    let sandbox = Sandbox::new(&[("devirt.toml", "world = 'closed'")]);
    for index in 0..300 {
        sandbox.write(&format!("p{index}/Main.java"), format!("package p{index};\n{JAVA}"));
        sandbox.write(&format!("p{index}/shapes.cpp"), format!("namespace p{index} {{\n{CPP}}}\n"));
    }
    sandbox
}

#[test]
fn the_output_is_the_same_at_any_thread_count() {
    let sandbox = many_files();
    for command in
        ["sites --format jsonl", "check --all", "check --format sarif", "fix --diff --unsafe-fixes", "report"]
    {
        let [one, many] = [1, 5].map(|threads| sandbox.run(&format!("{command} --threads {threads}")).stdout);
        assert!(one == many, "{command}");
        let text = if command == "report" { crate::page::data_of(&one).to_string() } else { one };
        assert!(text.contains("p299"), "{command}");
    }
}

#[test]
fn a_closed_pipe_is_no_error_and_keeps_the_exit_code() {
    let sandbox = many_files();
    for (command, code) in [("sites", 0), ("check", 1), ("report", 0)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let run = Run::of(sandbox.command(DEVIRT).arg(command).stdout(Stdio::from(writer))).exits(code);
        assert_eq!(run.stderr, "");
    }
}

#[test]
fn advice_does_not_drown_the_warnings() {
    let sandbox = many_files();
    let best =
        sandbox.run("check").prints("… and 590 more of final-class").prints("Found 600 warnings, 300 infos, 300 hints");
    assert_eq!(best.stdout.matches("warning[unused-virtual]").count(), 600);
    assert_eq!(best.stdout.matches("[final-class]").count(), 10);
    assert_eq!(sandbox.run("check --all").stdout.matches("[final-class]").count(), 600);
}

#[test]
fn the_sample_shows_both_languages() {
    let sample = concat!(env!("CARGO_MANIFEST_DIR"), "/../../samples/shapes");
    let run = Run::of(Sandbox::new(&[]).command(DEVIRT).args(["check", sample])).exits(0);
    run.prints("`Circle` has no subclass").prints("`Shape::label` is never called").prints("`Pencil` has no subclass");
}
