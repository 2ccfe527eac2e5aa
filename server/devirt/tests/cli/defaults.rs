//! What is said, and fixed, without being asked for.

use serde_json::Value;

use crate::sandbox::{CPP, JAVA, Sandbox, with_final_circle};

#[test]
fn final_in_java_is_a_hint_that_is_fixed_only_on_request() {
    for (settings, command) in [("", "fix --select final-class"), ("[rules]\nfinal-class = 'info'", "fix")] {
        let sandbox = Sandbox::new(&[("Main.java", JAVA)]);
        sandbox.run("check").prints("hint[final-class]").prints("`devirt fix --select final-class` fixes 1");
        sandbox.run("fix").exits(0);
        assert_eq!(sandbox.read("Main.java"), JAVA);
        sandbox.write("devirt.toml", settings);
        sandbox.run(command).exits(0);
        assert_eq!(sandbox.read("Main.java"), with_final_circle(JAVA));
    }
}

#[test]
fn a_class_that_can_be_final_is_one_finding() {
    let program =
        "struct Clock { virtual ~Clock() {} virtual int hour() { return 0; } virtual int minute() { return 1; } };
int read(Clock& clock) { return clock.hour() + clock.minute(); }
int main() { Clock clock; return read(clock); }
";
    let sandbox = Sandbox::new(&[("clock.cpp", program)]);
    assert_eq!(sandbox.findings("check"), ["clock.cpp:1:8 final-class"]);
    assert_eq!(sandbox.findings("check --ignore final-class").len(), 2);
    sandbox.run("check --write-baseline");
    sandbox.run("check").prints("No findings");
}

#[test]
fn the_cost_of_pure_virtuals_is_told_once_and_only_on_a_freestanding_target() {
    let program = "struct Pin { virtual void set() = 0; virtual void clear() = 0; };\nint main() {}\n";
    let sandbox = Sandbox::new(&[("pin.cpp", program)]);
    let count = || sandbox.run("check --format jsonl").exits(1).stdout.matches("__cxa_pure_virtual").count();
    assert_eq!(count(), 0);
    sandbox.write("compile_flags.txt", "-ffreestanding\n");
    assert_eq!(count(), 1);
}

#[test]
fn summaries_set_unknown_calls_apart_and_say_what_a_closed_world_would_give() {
    let program = CPP
        .replace("int main() { return twice(Circle{}); }", "template <class T> int other(T* t) { return t->area(); }");
    let sandbox = Sandbox::new(&[("include/shapes.h", &program)]);
    sandbox
        .run("sites")
        .prints("Found 1 virtual call: 1 monomorphic.\n1 more call is unknown")
        .prints("would settle 1 bet");
    sandbox
        .run("check")
        .prints("--world closed would suggest `final` for 1 more class and report up to 1 more unused method.");
    assert_eq!(sandbox.findings("check --world closed").len(), 2);
    for command in ["sites --world closed", "check --world closed", "check --world open"] {
        assert!(!sandbox.run(command).stdout.contains("--world"));
    }
}

#[test]
fn sarif_keeps_the_most_useful_results_that_github_takes() {
    let sandbox = Sandbox::new(&[("a.cpp", CPP), ("devirt.toml", "world = 'closed'")]);
    for file in 0..250 {
        let methods = String::from_iter((0..100).map(|index| format!("virtual void f{file}_{index}();\n")));
        sandbox.write(&format!("h{file}.h"), format!("struct S{file} {{\n{methods}}};\n"));
    }
    let run = sandbox.run("check --format sarif").exits(1).tells("left out: 1 final-class, 1 unused-virtual");
    let log: Value = serde_json::from_str(&run.stdout).unwrap();
    assert_eq!(log["runs"][0]["results"].as_array().unwrap().len(), 25_000);
    assert!(log["runs"][0]["invocations"][0]["toolExecutionNotifications"].to_string().contains("1 final-class"));
}

#[cfg(unix)]
#[test]
fn a_path_is_no_workflow_command() {
    for folder in ["::error::", " ::add-mask::"] {
        let sandbox = Sandbox::new(&[(&format!("{folder}/shapes.cpp"), CPP)]);
        let checks =
            ["text", "concise", "jsonl", "sarif", "gitlab", "github"].map(|format| format!("check --format {format}"));
        for command in checks.iter().map(String::as_str).chain(["sites", "sites --format concise", "fix --diff"]) {
            let run = sandbox.run(command).prints("shapes.cpp");
            let mut lines = run.stdout.lines().chain(run.stderr.lines());
            assert!(!lines.any(|line| line.trim_start().starts_with(folder.trim_start())), "{command}");
        }
    }
}
