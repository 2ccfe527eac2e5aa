//! The files of version 0.1.0 still open whole. That version wrote the baseline in `released/`.

use crate::sandbox::Sandbox;

const BASELINE: &str = include_str!("released/devirt-baseline.json");

fn project() -> Sandbox {
    Sandbox::new(&[
        ("devirt.toml", ""),
        ("devirt-baseline.json", BASELINE),
        ("src/mix.cpp", include_str!("released/src/mix.cpp")),
        ("src/Main.java", include_str!("released/src/Main.java")),
    ])
}

fn add_filter(sandbox: &Sandbox) {
    sandbox.replace(
        "src/mix.cpp",
        "int main() { return",
        "struct Hiss final : Filter { int apply() const { return 4; } };\nint main() { return mix(Hiss{}) +",
    );
}

#[test]
fn a_baseline_of_version_1_accepts_its_findings_and_knows_its_calls() {
    let sandbox = project();
    sandbox.run("check").exits(0).prints("No findings");
    assert_eq!(sandbox.findings("check --no-baseline").len(), 4);
    add_filter(&sandbox);
    sandbox.run("check").exits(0).prints("`Hiss` is new, and adds a target to 1 call");
    sandbox.replace("src/mix.cpp", "int mix(", "int blend(");
    sandbox.write("src/mix.cpp", sandbox.read("src/mix.cpp").replace("mix(", "blend("));
    sandbox.write("profile", crate::gate::profile("blend", "Gain", 9000));
    sandbox.run("check --profile profile").exits(1).prints("the hot call of `Filter::apply` has 4 targets");
}

#[test]
fn writing_a_part_of_it_anew_accepts_nothing_elsewhere() {
    let sandbox = project();
    add_filter(&sandbox);
    sandbox.run("check --write-baseline --select final-class").exits(0);
    assert!(sandbox.read("devirt-baseline.json").contains("\"caller\":\"mix\""));
    sandbox.run("check --write-baseline src/Main.java").exits(0);
    assert!(sandbox.read("devirt-baseline.json").contains("\"version\": 2"));
    assert_eq!(sandbox.findings("check"), ["src/mix.cpp:7:8 new-target"]);
}

#[test]
fn every_key_of_its_settings_is_taken() {
    let sandbox = project();
    sandbox.write("devirt.toml", include_str!("released/every-key.toml"));
    sandbox.write("compile_flags.txt", "-DNDEBUG\n");
    sandbox.write("libs/README", "");
    sandbox.write(
        "callgrind.out",
        "events: Ir\nfl=src/mix.cpp\nfn=mix(Filter const&)\ncfn=Gain::apply() const\ncalls=9 1\n5 1\ntotals: 1000\n",
    );
    sandbox.write("build.log", "src/mix.cpp:6:42: single-impl: devirtualized a call to _ZNK4Gain5applyEv\n");
    sandbox.write("pen.o", include_bytes!("compiled/pen.o"));
    // The JDK is opened only for Java sources, and none is at hand.
    sandbox.run("check").exits(2).tells("jdk");
    std::fs::remove_file(sandbox.path("src/Main.java")).unwrap();
    sandbox.run("check").exits(0).prints("beyond the baseline");
    sandbox.run("check --no-baseline").exits(1).prints("error[unused-virtual]").prints("warning[final-class]");
}
