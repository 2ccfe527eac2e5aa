//! What fails the check when calls gain targets, and what is only noted.

use crate::sandbox::Sandbox;

const LIMITS: [(usize, usize, &str); 2] = [(0, 3, "GCC's three"), (1, 2, "HotSpot's two")];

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

fn write_filters(sandbox: &Sandbox, language: usize, count: usize) -> &'static str {
    let (name, text) = &filters(count)[language];
    sandbox.write(name, text);
    name
}

fn pin(sandbox: &Sandbox, name: &str, targets: &str) {
    sandbox.replace(name, "filter.apply(); }", &format!("filter.apply(); }} // devirt: max-targets({targets})"));
}

/// Collapsed stacks of a run of 10,000 samples, some of which are in one class's `apply`.
pub fn profile(caller: &str, class: &str, samples: u32) -> String {
    format!("main;{caller};{class}::apply {samples}\nmain {}\n", 10_000 - samples)
}

#[test]
fn a_new_class_is_one_note_however_many_cold_calls_it_widens() {
    for (language, limit, passed) in LIMITS {
        let sandbox = Sandbox::new(&[]);
        let check_with = |count| {
            let name = write_filters(&sandbox, language, count);
            sandbox.replace(name, "filter.apply();", "filter.apply() + filter.apply();");
            sandbox.run("check")
        };
        check_with(limit - 1).exits(0);
        sandbox.run("check --write-baseline");
        check_with(limit - 1).exits(0).prints("No findings");
        let grown = check_with(limit).exits(0).prints(&format!("`Filter{limit}` is new, and adds a target to 2 calls"));
        assert!(!grown.prints("Found 1 info").stdout.contains(passed));
        check_with(limit + 1).exits(0).prints("Found 2 infos").prints(passed);
        sandbox.write("devirt.toml", "[rules]\nnew-target = 'error'");
        check_with(limit).exits(1);

        // A call that is megamorphic has nothing left to lose.
        check_with(limit + 1);
        sandbox.run("check --write-baseline");
        check_with(limit + 2).exits(0).prints("No findings");
    }
}

#[test]
fn a_renamed_class_is_not_new_and_hides_none_that_is() {
    for (language, limit, _) in LIMITS {
        for (old, new) in [("Filter1", "Softener"), ("Filter ", "Effect ")] {
            let sandbox = Sandbox::new(&[]);
            write_filters(&sandbox, language, limit - 1);
            sandbox.run("check --write-baseline");
            let rename =
                |name| sandbox.write(name, sandbox.read(name).replace("Filter&", "Filter &").replace(old, new));
            rename(write_filters(&sandbox, language, limit - 1));
            sandbox.run("check").prints("No findings");
            rename(write_filters(&sandbox, language, limit));
            sandbox.run("check").prints("Found 1 info");
        }
    }
}

#[test]
fn the_first_subclass_of_a_leaf_is_new() {
    let leaves = [
        (
            "struct Pen { virtual int width() { return 1; } };\nint of(Pen** all) { new Pen; return all[0]->width(); }\n",
            "struct Quill final : Pen { int width() { return 2; } } quill;\n",
        ),
        (
            "class Pen { int width() { return 1; } int of(Pen[] all) { new Pen(); return all[0].width(); } }\n",
            "final class Quill extends Pen { int width() { return 2; } static Pen one = new Quill(); }\n",
        ),
    ];
    for (language, (leaf, subclass)) in leaves.into_iter().enumerate() {
        let (sandbox, (name, text)) = (Sandbox::new(&[]), &filters(1)[language]);
        sandbox.write(name, format!("{text}{leaf}"));
        sandbox.run("check --write-baseline");
        sandbox.write(name, format!("{text}{leaf}{subclass}"));
        sandbox.run("check").prints("`Quill` is new, and adds a target to 1 call");
    }
}

#[test]
fn a_new_lambda_is_noted_at_its_interface() {
    let sandbox = Sandbox::new(&[]);
    write_filters(&sandbox, 1, 1);
    sandbox.run("check --write-baseline");
    sandbox.write("Other.java", "class Other {\n  public static void main(String[] all) { Main.mix(() -> 7); }\n}");
    sandbox.run("check --format concise").prints("Main.java:1:24: info[new-target]: `λ` at Other.java:2 is new");
}

#[test]
fn a_hot_call_fails_when_it_passes_the_limit_even_if_its_caller_is_renamed() {
    let sandbox = Sandbox::new(&[]);
    let check_with = |count, caller: &str, cost| {
        write_filters(&sandbox, 0, count);
        sandbox.replace("mix.cpp", "mix(", &format!("{caller}("));
        sandbox.write("profile", profile(caller, "Filter1", cost));
        sandbox.run("check --profile profile --ignore hot-call")
    };
    check_with(2, "mix", 9000).exits(0);
    sandbox.run("check --write-baseline");
    check_with(3, "mix", 9000).exits(0);
    check_with(4, "mix", 10).exits(0);
    for caller in ["mix", "blend"] {
        check_with(4, caller, 9000)
            .exits(1)
            .prints("the hot call of `Filter::apply` has 4 targets")
            .prints("`Filter3` and `Filter4` are new");
    }
    sandbox.run("check --write-baseline");
    check_with(4, "stir", 9000).exits(0);
}

#[test]
fn a_pin_overrules_the_baseline_either_way() {
    for language in 0..2 {
        let sandbox = Sandbox::new(&[]);
        let check_with = |count, targets: &str| {
            pin(&sandbox, write_filters(&sandbox, language, count), targets);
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
fn a_mock_in_a_test_does_not_disarm_a_pin() {
    let sandbox = Sandbox::new(&[(
        "src/test/java/MainTest.java",
        "import static org.mockito.Mockito.mock;\nclass MainTest { void test() { Main.mix(mock(Main.Filter.class)); } }",
    )]);
    let check_with = |count| {
        sandbox.write("src/main/java/Main.java", &filters(count)[1].1);
        pin(&sandbox, "src/main/java/Main.java", "2");
        sandbox.run("check --world closed")
    };
    check_with(2).exits(0);
    check_with(3).exits(1).prints("has 3 targets, and its pin allows 2");
}

#[test]
fn in_java_a_third_class_counts_though_it_inherits_its_body() {
    let sandbox = Sandbox::new(&[]);
    write_filters(&sandbox, 1, 2);
    sandbox.replace("Main.java", "final class Filter2", "class Filter2");
    sandbox.run("check --write-baseline");
    sandbox.write(
        "Third.java",
        "class Third extends Main.Filter2 { public static void main(String[] all) { Main.mix(new Third()); } }",
    );
    sandbox.run("check").exits(0).prints("`Third` is new").prints("HotSpot's two classes");
    sandbox.write("profile", "Main.main;Main.mix;Main$Filter1.apply 900\nMain.main 100\n");
    sandbox.run("check --profile profile").exits(1).prints("the hot call of `Filter.apply` has 2 targets in 3 classes");
    pin(&sandbox, "Main.java", "2");
    sandbox.run("check").exits(1).prints("has 2 targets in 3 classes, and its pin allows 2; `Third` is new");
}

#[test]
fn a_pin_that_cannot_be_checked_or_guards_nothing_fails() {
    let sandbox = Sandbox::new(&[(
        "A.java",
        "class A {\n  // devirt: max-targets(1)\n  void go(Runnable job) { job.run(); }\n}",
    )]);
    sandbox.run("check").exits(1).prints("error[dispatch-regression]: the pin cannot be checked").prints("`Runnable`");
    sandbox.replace("A.java", "{ job", "{\n job");
    sandbox.run("check").exits(1).prints("warning[dispatch-regression]: the pin guards nothing");
}
