//! Adopting devirt with a baseline.

use std::fs;

use crate::sandbox::{JAVA, PROGRAMS, Sandbox};

const BASELINE: &str = "devirt-baseline.json";

#[test]
fn accepted_findings_stay_hidden_when_lines_and_files_move() {
    for (name, program) in PROGRAMS {
        let sandbox = Sandbox::new(&[(name, program)]);
        sandbox.run("check --write-baseline").exits(0).prints("Accepted 2 findings and recorded 1 subclass");
        let written = sandbox.read(BASELINE);
        sandbox.replace(name, "// Shapes.", "\n\n\n");
        sandbox.run("check").exits(0).prints("No findings in 1 file, beyond the baseline.");
        sandbox.run("check --write-baseline");
        assert_eq!(sandbox.read(BASELINE), written);

        sandbox.write(&format!("moved/{name}"), program.replace("dump()", "dump( /* Edited. */ )"));
        fs::remove_file(sandbox.path(name)).unwrap();
        sandbox.run("check").exits(0).prints("No findings");
        assert_eq!(sandbox.findings("check --no-baseline").len(), 2);
    }
}

#[test]
fn a_new_overload_above_an_accepted_one_is_what_is_reported() {
    let sandbox = Sandbox::new(&[("Job.java", "interface Job {\n  void stop();\n}\n")]);
    sandbox.run("check --write-baseline");
    sandbox.replace("Job.java", "{\n", "{\n  void stop(int delay);\n");
    assert_eq!(sandbox.findings("check"), ["Job.java:2:8 unused-virtual"]);
}

#[test]
fn writing_for_some_paths_or_rules_keeps_the_other_entries() {
    let sandbox = Sandbox::new(&PROGRAMS);
    sandbox.write("devirt.toml", "");
    sandbox.run("check --write-baseline");
    let whole = sandbox.read(BASELINE);
    sandbox.run("check --write-baseline Main.java --select final-class").exits(0);
    assert_eq!(sandbox.read(BASELINE), whole);
    fs::remove_file(sandbox.path("Main.java")).unwrap();
    sandbox.run("check --write-baseline");
    assert!(!sandbox.read(BASELINE).contains("Main.java"));
}

#[test]
fn a_missing_broken_or_newer_baseline_is_refused() {
    let sandbox = Sandbox::new(&[("Main.java", JAVA)]);
    sandbox.run("check --baseline ci.json").exits(2).tells("there is no baseline");
    sandbox.run("check --baseline ci.json --write-baseline").exits(0);
    sandbox.run("check --baseline ci.json").exits(0);
    sandbox.write(BASELINE, "[]");
    sandbox.run("check").exits(2).tells("is no baseline");
    sandbox.write(BASELINE, r#"{"version": 3}"#);
    sandbox.run("check").exits(2).tells("is of version 3");
}

#[test]
fn accepted_findings_stay_hidden_when_their_class_is_renamed() {
    for (name, program) in PROGRAMS {
        let sandbox = Sandbox::new(&[(name, program)]);
        sandbox.run("check --write-baseline");
        sandbox.replace(name, "Circle", "Disc");
        sandbox.run("check").exits(0).prints("No findings");
        sandbox.replace(name, "Shape", "Figure");
        sandbox.run("check").exits(0).prints("No findings");
        sandbox.replace(name, "dump", "print");
        sandbox.run("check").exits(1).prints("print` is never called");
    }
}

#[test]
fn a_merge_conflict_is_named_and_stops_only_what_needs_the_baseline() {
    let sandbox = Sandbox::new(&[("Main.java", JAVA)]);
    sandbox.run("check --write-baseline");
    sandbox.replace(BASELINE, "  \"findings\": [\n", "  \"findings\": [\n<<<<<<< HEAD\n=======\n>>>>>>> topic\n");
    let conflicted = sandbox.read(BASELINE);
    for command in ["check", "fix", "check --write-baseline"] {
        let run = sandbox.run(command).exits(2).tells("has a merge conflict at line 4").tells("git checkout --ours");
        assert!(!run.stderr.contains("--write-baseline") && sandbox.read(BASELINE) == conflicted);
    }
    sandbox.run("sites").exits(0).prints("Found 1 virtual call");
    sandbox.run("explain Main.java:8").exits(0).prints("monomorphic");
    sandbox.run("check --no-baseline").exits(1);
}

#[test]
fn a_renamed_class_takes_one_entry_and_a_class_that_is_still_there_gives_none() {
    let program =
        |names: &[&str]| String::from_iter(names.iter().map(|name| format!("interface {name} {{ void stop(); }}\n")));
    let sandbox = Sandbox::new(&[("Jobs.java", &program(&["A", "B", "C"]))]);
    sandbox.run("check --write-baseline");
    sandbox.write("Jobs.java", program(&["X", "Y", "Z"]) + "interface C {}\n");
    assert_eq!(sandbox.findings("check"), ["Jobs.java:3:20 unused-virtual"]);
}
