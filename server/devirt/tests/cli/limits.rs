//! Oversized and cyclic input, under a cap of 1 GB. The rest of the project must still be answered.

use crate::sandbox::{PROGRAMS, Sandbox, labelled};

/// Two threads, since each has a large stack that counts against the cap. The CPU limit ends a hang.
const CAP: &str = "ulimit -v 1048576; ulimit -t 120";

#[track_caller]
fn survives(files: &[(&str, &str)]) -> Survivor {
    let sandbox = Sandbox::new(&[&PROGRAMS, files, &[("devirt.toml", "world = 'closed'")]].concat());
    let run = |command| sandbox.run_limited(CAP, &format!("{command} --threads 2 --format jsonl"));
    let (sites, check) = (run("sites").records(), run("check --select all"));
    let sites = Vec::from_iter(sites.iter().map(|site| labelled(site, "verdict")));
    let findings = Vec::from_iter(check.records().iter().map(|finding| labelled(finding, "rule")));
    for site in ["Main.java:8:55 monomorphic", "shapes.cpp:8:51 monomorphic"] {
        assert!(sites.iter().any(|each| each == site), "no {site}");
    }
    for finding in ["Main.java:4:16 final-class", "shapes.cpp:4:8 final-class"] {
        assert!(findings.iter().any(|each| each == finding), "no {finding}");
    }
    Survivor { sites, findings, messages: check.stderr }
}

struct Survivor {
    sites: Vec<String>,
    findings: Vec<String>,
    messages: String,
}

impl Survivor {
    fn sites_in(&self, path: &str) -> usize {
        self.sites.iter().filter(|site| site.starts_with(path)).count()
    }

    fn findings_in(&self, path: &str) -> usize {
        self.findings.iter().filter(|finding| finding.starts_with(path)).count()
    }
}

fn numbered(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

/// `Leaf` could be final and `get` could go, but for what the large input does with them.
const CPP_LEAF: (&str, &str) = (
    "leaf.h",
    "struct Leaf { virtual int get(); virtual int put(); };\ninline int use(Leaf& leaf) { return leaf.put(); }\n",
);
const JAVA_LEAF: (&str, &str) =
    ("Leaf.java", "class Leaf { int get() { return 1; } int use(Leaf leaf) { return leaf.get(); } }\n");

#[test]
fn a_table_of_20_mb_is_named_and_its_subclass_still_counts() {
    let numbers = "1234567,\n".repeat((20 << 20) / 9);
    let cpp = format!(
        "#include \"leaf.h\"\nint table[] = {{{numbers}}};\nstruct Twig : Leaf {{ int get() override; int put() override; }};"
    );
    let java = format!("class Table extends Leaf {{ int[] table = {{{numbers}}}; int get() {{ return 2; }} }}");
    let survivor = survives(&[CPP_LEAF, JAVA_LEAF, ("table.cpp", &cpp), ("Table.java", &java)]);
    assert!(
        survivor.messages.contains("table.cpp is larger than")
            && survivor.messages.contains("Table.java is larger than")
    );
    assert_eq!(survivor.findings_in("leaf.h") + survivor.findings_in("Leaf.java"), 0);
}

#[test]
fn a_table_just_within_the_limit() {
    let numbers = "12,".repeat(5 << 20);
    let cpp = format!("int table[] = {{{numbers}}};\nint sum() {{ int local[] = {{1}}; return local[0]; }}");
    survives(&[("table.cpp", &cpp), ("Table.java", &format!("class Table {{ int[] table = {{{numbers}}}; }}"))]);
}

#[test]
fn a_macro_that_doubles_sixty_times() {
    let macros = numbered(60, |index| format!("#define M{} M{index} M{index}\n", index + 1));
    let text = format!("#include \"leaf.h\"\n#define M0 leaf.get();\n{macros}void run(Leaf& leaf) {{ M60 }}\n");
    let survivor = survives(&[CPP_LEAF, ("doubling.cpp", &text)]);
    assert!(!survivor.findings.iter().any(|finding| finding == "leaf.h:1:27 unused-virtual"));
}

#[test]
fn a_hundred_thousand_nested_braces_and_parentheses() {
    for (open, close) in [("{", "}"), ("(", ")")] {
        let nest = |inner: &str| format!("{}{inner}{}", open.repeat(100_000), close.repeat(100_000));
        let call = nest(if open == "{" { "leaf.get();" } else { "leaf.get()" });
        let cpp = format!("#include \"leaf.h\"\nvoid run(Leaf& leaf) {{ {call}; }}");
        let java =
            format!("class Deep {{ void run(Leaf leaf) {{ {}{call}; }} }}", if open == "(" { "int x = " } else { "" });
        let survivor = survives(&[CPP_LEAF, JAVA_LEAF, ("deep.cpp", &cpp), ("Deep.java", &java)]);
        assert!(!survivor.findings.iter().any(|finding| finding == "leaf.h:1:27 unused-virtual"));
    }
}

#[test]
fn a_hundred_thousand_nested_scopes() {
    let (cpp, java) =
        ("namespace n { struct S {".repeat(50_000), numbered(100_000, |index| format!("class N{index} {{")));
    survives(&[("deep.cpp", &(cpp + &"}; }".repeat(50_000))), ("N0.java", &(java + &"}".repeat(100_000)))]);
}

#[test]
fn a_chain_of_fifty_thousand_calls() {
    let chain = ".next()".repeat(50_000);
    let cpp = format!("struct Link {{ virtual Link& next() = 0; }};\nvoid run(Link& link) {{ link{chain}; }}");
    let java = format!("interface Link {{ Link next(); static void run(Link link) {{ link{chain}; }} }}");
    let survivor = survives(&[("link.cpp", &cpp), ("Link.java", &java)]);
    assert_eq!(survivor.findings_in("link.cpp") + survivor.findings_in("Link.java"), 0);
}

#[test]
fn three_hundred_thousand_calls_in_one_body_or_on_one_line() {
    let cpp = format!("#include \"leaf.h\"\nvoid run(Leaf& leaf) {{ /* é */ {} }}", "leaf.get(); ".repeat(300_000));
    let java = |calls| format!("class Busy {{ void f() {{}} void run() {{\n{}}} }}", "f();\n".repeat(calls));
    for (name, text, answered) in
        [("busy.cpp", cpp, 300_000), ("Busy.java", java(200_000), 200_000), ("Busy.java", java(300_000), 0)]
    {
        let sandbox = Sandbox::new(&[CPP_LEAF, (name, &text), ("devirt.toml", "world = 'closed'")]);
        let run = |command| sandbox.run_limited(CAP, &format!("{command} {name} --threads 2"));
        let sites = run("sites --format jsonl").exits(0);
        assert_eq!(sites.stdout.lines().count(), answered);
        assert_eq!(sites.stderr.contains("has a body of more than 1 MB"), answered == 0, "{}", sites.stderr);
        run("report").exits(0);
        assert!(matches!(run("check --select all").code, Some(0 | 1)));
    }
}

#[test]
fn three_million_calls_in_one_file_are_past_a_limit_that_is_named() {
    let bodies = numbered(300, |index| format!("void run{index}() {{ {} }}\n", "f();".repeat(10_000)));
    for (name, text) in [
        ("busy.cpp", format!("struct Busy {{ virtual void f(); {bodies} }};")),
        ("Busy.java", format!("class Busy {{ void f() {{}} {bodies} }}")),
    ] {
        let sandbox = Sandbox::new(&[PROGRAMS[0], PROGRAMS[1], (name, &text)]);
        let run = sandbox.run_limited(CAP, "sites --threads 2 --format concise").exits(0);
        run.tells(&format!("{name} was not read in full")).prints("shapes.cpp:8:51").prints("Main.java:8:55");
    }
}

#[test]
fn fifty_thousand_functions_that_pass_an_object_on() {
    let relay = |prefix: &str, parameter: &str| {
        numbered(50_000, |index| format!("{prefix} f{}({parameter} job) {{ f{index}(job); }}\n", index + 1))
    };
    let cpp = format!(
        "struct Job {{ virtual void run() {{}} }};\nstruct Task : Job {{ void run() override {{}} }};\n\
         static void f0(Job* job) {{ job->run(); }}\n{}void start() {{ f50000(new Job); f0(new Task); }}",
        relay("static void", "Job*"),
    );
    let java = format!(
        "class Job {{ void run() {{}}\nstatic class Task extends Job {{ void run() {{}} }}\n\
         static void f0(Job job) {{ job.run(); }}\n{}static void start() {{ f50000(new Job()); f0(new Task()); }} }}",
        relay("static void", "Job"),
    );
    let survivor = survives(&[("relay.cpp", &cpp), ("Job.java", &java)]);
    for site in ["relay.cpp:3:33 polymorphic", "Job.java:3:31 polymorphic"] {
        assert!(survivor.sites.iter().any(|each| each == site), "no {site}");
    }
}

#[test]
fn cyclic_bases() {
    let cpp = "struct B;\nstruct A : B { virtual void go(); };\nstruct B : A { void go() override; };\nstruct C : C {};\n\
               using D = E; using E = D; struct F : D {};\nvoid run(A& a, C& c, F& f) { a.go(); c.go(); f.go(); }\n";
    let java = "class A extends B { void go() {} }\nclass B extends A { void go() {} }\nclass C extends C.D { class D extends C {} }\n\
                interface I extends I {}\nclass U<T extends T> { void run(A a, C c, I i, T t) { a.go(); c.go(); i.go(); t.go(); } }\n";
    let survivor = survives(&[("cycle.cpp", cpp), ("A.java", java)]);
    assert!(survivor.sites_in("cycle.cpp") > 0 && survivor.sites_in("A.java") > 0);
}

#[test]
fn cyclic_includes() {
    let survivor = survives(&[
        ("one.h", "#include \"other.h\"\n#include \"one.h\"\nstruct One { virtual void go(); };\n"),
        ("other.h", "#include \"one.h\"\n#include \"self.inc\"\ninline void run(One& one) { one.go(); }\n"),
        ("self.inc", "#include \"self.inc\"\n#include \"self.inc\"\n"),
        ("use.cpp", "#include \"one.h\"\n"),
    ]);
    assert_eq!(survivor.sites_in("other.h"), 1);
}
