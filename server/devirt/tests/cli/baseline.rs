//! Adopting devirt with a baseline, and the calls that it records.

use std::fs;

use crate::sandbox::{JAVA, PROGRAMS, Sandbox};

const BASELINE: &str = "devirt-baseline.json";

#[test]
fn accepted_findings_stay_hidden_when_lines_and_files_move() {
    for (name, program) in PROGRAMS {
        let sandbox = Sandbox::new(&[(name, program)]);
        sandbox.run("check --write-baseline").exits(0).prints("Accepted 2 findings and recorded 1 call");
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
    sandbox.write(BASELINE, "<<<<<<< HEAD");
    sandbox.run("check").exits(2).tells("is no baseline");
    sandbox.write(BASELINE, r#"{"version": 2}"#);
    sandbox.run("check").exits(2).tells("it is of version 2");
}

fn filters(count: usize) -> [(&'static str, String); 2] {
    let each = |text: &str| String::from_iter((1..=count).map(|index| text.replace('#', &index.to_string())));
    let cpp = format!(
        "struct Filter {{ virtual int apply() const = 0; }};\n\
         int mix(const Filter& filter) {{ return filter.apply(); }}\n{}int main() {{ {} }}\n",
        each("struct Filter# final : Filter { int apply() const override { return #; } };\n"),
        each("mix(Filter#{});"),
    );
    let java = format!(
        "class Main {{ interface Filter {{ int apply(); }}\n\
         static int mix(Filter filter) {{ return filter.apply(); }}\n{}public static void main(String[] all) {{ {} }} }}\n",
        each("static final class Filter# implements Filter { public int apply() { return #; } }\n"),
        each("mix(new Filter#());"),
    );
    [("mix.cpp", cpp), ("Main.java", java)]
}

#[test]
fn a_recorded_call_that_gains_targets_names_them_and_the_limit_that_it_passes() {
    for (language, limit, passed) in [(0, 3, "GCC's three"), (1, 2, "HotSpot's two")] {
        let sandbox = Sandbox::new(&[]);
        let check_with = |count| {
            let (name, text) = &filters(count)[language];
            sandbox.write(name, text);
            sandbox.run("check")
        };
        check_with(limit - 1).exits(0);
        sandbox.run("check --write-baseline");
        check_with(limit - 1).exits(0);
        let grown =
            check_with(limit).exits(1).prints(&format!("the baseline allows {}; `Filter{limit}` is new", limit - 1));
        assert!(!grown.stdout.contains(passed));
        check_with(limit + 1)
            .exits(1)
            .prints(&format!("`Filter{limit}` and `Filter{}` are new", limit + 1))
            .prints(passed);

        // A call that is megamorphic has nothing left to lose.
        sandbox.run("check --write-baseline");
        check_with(limit + 2).exits(0);
    }
}

#[test]
fn a_pin_overrules_the_baseline_either_way() {
    for language in 0..2 {
        let sandbox = Sandbox::new(&[]);
        let check_with = |count, pin: &str| {
            let (name, text) = &filters(count)[language];
            sandbox.write(
                name,
                text.replace("filter.apply(); }", &format!("filter.apply(); }} // devirt: max-targets({pin})")),
            );
            sandbox.run("check")
        };
        check_with(2, "1").exits(1).prints("its pin allows 1: `Filter1` and `Filter2`");
        sandbox.run("check --write-baseline");
        check_with(2, "1").exits(1);
        check_with(3, "3").exits(0);
        check_with(4, "3").exits(1).prints("its pin allows 3; `Filter3` and `Filter4` are new");
        check_with(2, "two").exits(1).prints("the pin needs a number");
    }
}

#[test]
fn a_pin_that_cannot_be_checked_says_so_without_failing() {
    let sandbox = Sandbox::new(&[(
        "A.java",
        "class A {\n  // devirt: max-targets(1)\n  void go(Runnable job) { job.run(); }\n}",
    )]);
    sandbox.run("check").exits(0).prints("info[dispatch-regression]: the pin cannot be checked");
}
