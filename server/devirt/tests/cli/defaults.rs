//! What is said, and fixed, without being asked for.

use serde_json::Value;

use crate::sandbox::{CPP, JAVA, Sandbox, with_final_circle};

#[test]
fn final_in_java_is_a_hint_that_is_fixed_only_on_request() {
    for (settings, command) in [("", "fix --select final-class"), ("[rules]\nfinal-class = 'info'", "fix")] {
        let sandbox = Sandbox::new(&[("Main.java", JAVA)]);
        sandbox
            .run("check")
            .prints("hint[final-class]")
            .prints("`devirt fix --select final-class` fixes 1, for no gain in speed.");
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
        assert!(!sandbox.run(command).stdout.contains("--world closed would"));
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

#[cfg(unix)]
#[test]
fn nor_is_a_target_or_a_file_of_the_api() {
    let build =
        "project(geo CXX)\nadd_library(::error::geo geo.cpp)\ninstall(FILES ::error::/geo.h DESTINATION include)\n";
    let sandbox = Sandbox::new(&[("CMakeLists.txt", build), ("::error::/geo.h", "struct Shape {};"), ("geo.cpp", "")]);
    let run = sandbox.run("explain").prints("  `::error::geo`: ").prints("    ./::error::/geo.h");
    assert!(!run.stdout.lines().any(|line| line.trim_start().starts_with("::")), "{}", run.stdout);
}

#[cfg(unix)]
#[test]
fn the_fix_that_a_summary_names_does_what_it_says() {
    use crate::sandbox::{DEVIRT, Run};

    let library = CPP.replace("int main() { return twice(Circle{}); }", "");
    for (arguments, expected) in [
        (&["--world", "closed", "--ignore", "unused-virtual"][..], "--ignore unused-virtual --world closed"),
        (
            &["--world=closed", "--select=final-class", "it's/a b.h"],
            r"--select final-class --world closed 'it'\''s/a b.h'",
        ),
        (
            &["--select=unused-virtual", "--exclude=-*", "--no-baseline", "--world=closed"],
            "--select unused-virtual --unsafe-fixes --world closed '--exclude=-*' --no-baseline",
        ),
    ] {
        let sandbox = Sandbox::new(&[("it's/a b.h", &library)]);
        Run::of(sandbox.command(DEVIRT).arg("check").args(arguments))
            .prints(&format!("`devirt fix {expected}` fixes 1."));
        Run::of(sandbox.command("sh").args(["-c", &format!("\"$0\" fix {expected}"), DEVIRT]))
            .prints("Fixed 1 finding");
    }
    let sandbox = Sandbox::new(&[("a\x1b.cpp", CPP)]);
    sandbox.run("check a\x1b.cpp").prints("`devirt fix`, with the same options and paths, fixes 1");
}

#[test]
fn a_summary_counts_no_fix_that_needs_a_path_which_was_not_named() {
    let header = "struct Pin { virtual ~Pin() {} virtual int dead(); };\n";
    let source = "#include \"pin.h\"\nint Pin::dead() { return 1; }\nint main() {}\n";
    let sandbox = Sandbox::new(&[("pin.h", header), ("pin.cpp", source)]);
    sandbox.run("check pin.h pin.cpp").prints("`devirt fix --unsafe-fixes pin.h pin.cpp` fixes 1.");
    assert!(!sandbox.run("check pin.h").exits(1).stdout.contains("devirt fix"));
}

#[test]
fn a_path_that_gets_no_findings_says_how_to_get_them() {
    let dead = |name: &str| format!("struct {name} {{ virtual ~{name}() {{}} virtual void dead() {{}} }};\n");
    let sandbox =
        Sandbox::new(&[("main.cpp", "int main() {}"), ("devirt.toml", "world = 'closed'\nexclude = ['old']")]);
    for folder in ["tests", "third_party", "old"] {
        sandbox.write(&format!("{folder}/a.cpp"), dead(folder));
    }
    for folder in ["tests", "third_party"] {
        let note = format!(
            "nothing in {folder} is checked: tests, bundled libraries and generated files get findings only under --select all"
        );
        sandbox.run(&format!("check {folder}")).exits(0).prints("No findings in 0 files").tells(&note);
        sandbox.run(&format!("fix {folder}")).exits(0).tells(&note);
        assert_eq!(sandbox.run(&format!("check {folder} --select all")).prints("1 warning in 1 file").stderr, "");
    }
    sandbox.run("check old main.cpp").tells("nothing in old is checked: it is excluded");
    assert_eq!(sandbox.run("check").prints("No findings in 1 file").stderr, "");
}

#[test]
fn a_comment_that_devirt_does_not_understand_is_told_of() {
    let program = CPP.replace("// Shapes.", "// devirt: allow(unused)");
    let sandbox = Sandbox::new(&[(
        "a.cpp",
        &format!("{program}// devirt: max-target(1)\nint a;  // devirt: never sees run()\n"),
    )]);
    let run = sandbox.run("check").exits(1).prints("`allow(unused)` names no rule; this one is `unused-virtual`");
    let run =
        run.tells("a.cpp:1:4: there is no rule `unused` to allow").tells("a.cpp:10:4: the comment says `max-target`");
    assert_eq!(run.stderr.lines().count(), 2);
}
