//! The renderers, and that names, paths and source stay text in each.

use serde_json::{Value, json};

use crate::sandbox::{CPP, JAVA, Sandbox, with_final_circle};

#[test]
fn text_has_snippets_in_order_of_rank_and_a_summary() {
    let expected = "\
warning[unused-virtual]: `Shape::dump` is never called; 1 line would go
 --> shapes.cpp:2:60
2 | struct Shape { virtual int area() const = 0; virtual void  dump() const {} };
  |                                                            ^^^^
  = unsafe fix: Delete `Shape::dump`

info[final-class]: `Circle` has no subclass; marking it `final` makes 1 call direct
 --> shapes.cpp:4:8
4 | struct Circle : Shape {
  |        ^^^^^^
  = see: shapes.cpp:8:51: this call becomes direct
  = fix: Mark `Circle` final

Found 1 warning, 1 info in 1 file. 1 dead line would go.
`devirt fix` fixes 1, and 1 more with --unsafe-fixes.
";
    let sandbox = Sandbox::new(&[("shapes.cpp", CPP)]);
    assert_eq!(sandbox.run("check").stdout, expected);
    sandbox.run("check --color always").prints("\x1b[");
    sandbox.run("check --format concise").prints("\nshapes.cpp:4:8: info[final-class]: `Circle` has no subclass");
}

fn document(sandbox: &Sandbox, arguments: &str) -> Value {
    serde_json::from_str(&sandbox.run(arguments).stdout).unwrap()
}

#[test]
fn a_fix_in_sarif_does_what_fix_does() {
    let program = JAVA.replace("  static class Circle", "  /* 🦀 */ static class Circle");
    let sandbox = Sandbox::new(&[("my src/Main.java", &program)]);
    let run = &document(&sandbox, "check --format sarif --select final-class")["runs"][0];
    let result = &run["results"][0];
    assert_eq!(run["tool"]["driver"]["rules"][result["ruleIndex"].as_u64().unwrap() as usize]["id"], "final-class");
    assert_eq!(run["columnKind"], "unicodeCodePoints");
    assert_eq!(run["newlineSequences"], json!(["\r\n", "\n", "\r"]));
    let change = &result["fixes"][0]["artifactChanges"][0];
    assert_eq!(change["artifactLocation"]["uri"], "my%20src/Main.java");

    let replacement = &change["replacements"][0];
    let number = |field: &str| replacement["deletedRegion"][field].as_u64().unwrap() as usize - 1;
    let mut lines = Vec::from_iter(program.split_inclusive('\n').map(|line| Vec::from_iter(line.chars())));
    let inserted = replacement["insertedContent"]["text"].as_str().unwrap().chars();
    lines[number("startLine")].splice(number("startColumn")..number("endColumn"), inserted);
    assert_eq!(String::from_iter(lines.concat()), with_final_circle(&program));
}

#[test]
fn fingerprints_are_distinct_and_survive_moved_lines() {
    let sandbox = Sandbox::new(&[("Main.java", &JAVA.replace("int area();", "int area(); void dump(int depth);"))]);
    let fingerprints = || {
        let all = |list: &Value, field: &str| {
            Vec::from_iter(list.as_array().unwrap().iter().map(|each| each[field].to_string()))
        };
        let sarif = all(&document(&sandbox, "check --format sarif")["runs"][0]["results"], "partialFingerprints");
        [sarif, all(&document(&sandbox, "check --format gitlab"), "fingerprint")].concat()
    };
    sandbox.replace("Main.java", "public void dump() {}", "public void dump() {} public void dump(int depth) {}");
    let before = fingerprints();
    assert_eq!(std::collections::BTreeSet::from_iter(&before).len(), 6);
    sandbox.replace("Main.java", "// Shapes.", "\n\n\n");
    assert_eq!(fingerprints(), before);
}

#[test]
fn code_hosts_get_paths_from_the_top_of_the_repository() {
    let sandbox = Sandbox::new(&[(".git/HEAD", ""), ("app/devirt.toml", ""), ("app/Main.java", JAVA)]);
    let issues = document(&sandbox, "check app --format gitlab");
    assert_eq!(issues[0]["location"], json!({ "path": "app/Main.java", "lines": { "begin": 3 } }));
    assert_eq!((&issues[0]["check_name"], &issues[0]["severity"]), (&json!("unused-virtual"), &json!("major")));
    let properties = "title=devirt (unused-virtual),file=app/Main.java,line=3,endLine=3,col=46,endColumn=50";
    sandbox.run("check app --format github").exits(1).prints(&format!("::warning {properties}::app/Main.java:3:46: "));
    assert_eq!(sandbox.records("check app")[0]["path"], "Main.java");
}

#[test]
fn a_clean_project_gives_empty_documents() {
    let sandbox = Sandbox::new(&[("A.java", "class A {}")]);
    assert_eq!(document(&sandbox, "check --format gitlab"), json!([]));
    assert_eq!(document(&sandbox, "check --format sarif")["runs"][0]["results"], json!([]));
    assert_eq!(sandbox.run("check --format github").exits(0).stdout, "");
}

#[cfg(unix)]
#[test]
fn paths_and_source_stay_text() {
    let folder = "a\x1b]0;title\x07\n::error::50%,<b>";
    let program = JAVA.replace("Shape {", "Shape { /* \x1b]0;title\x07 \u{9b}2J \u{202e} </script><!-- */");
    let sandbox =
        Sandbox::new(&[(&format!("{folder}/Main.java"), &program), ("\x1b]0;title\x07.cpp", &"\0".repeat(99))]);
    let explain = format!("explain {folder}/Main.java:4");
    for command in
        ["check", "check --format concise", "check --format github", "sites", "fix --diff --select all", &explain]
    {
        let run = sandbox.run(&format!("{command} --color always")).prints("Main.java").tells("cannot be read");
        let shown = run.stdout + &run.stderr;
        for active in ["\x1b]", "\x07", "\u{9b}", "\u{202e}", "\n::error"] {
            assert!(!shown.contains(active), "{command} printed {active:?}");
        }
    }
    sandbox.run("check --format github").prints("%0A%3A%3Aerror%3A%3A50%25%2C<b>/Main.java,line=3");
    let page = sandbox.run("report").stdout;
    assert_eq!((page.matches("</script>").count(), page.matches("<b>").count()), (2, 0));
}

#[test]
fn the_report_is_one_file_that_names_no_other() {
    let sandbox = Sandbox::new(&[("Main.java", JAVA)]);
    sandbox.run("report --output page.html").exits(0).prints("Wrote page.html");
    let page = sandbox.read("page.html");
    assert_eq!(page, sandbox.run("report").stdout);
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("page.html", sandbox.path("link")).unwrap();
        sandbox.run("report --output link").exits(0);
        assert!(sandbox.path("link").is_symlink());
    }
    assert!(!page.contains(" src=") && !page.contains(" href="));
    assert!(crate::page::data_of(&page)["classes"]["qualified"].as_array().unwrap().contains(&"Main.Circle".into()));
}
