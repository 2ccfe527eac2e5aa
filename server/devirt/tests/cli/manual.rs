//! The manual agrees with the program.

use std::fs;

use devirt_analysis::{RULES, Rule};

use crate::sandbox::Sandbox;

const DOCS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs");

const BANNER: &str =
    "<!-- Generated from the rules. To update: DEVIRT_BLESS=1 cargo test -p devirt --test cli manual -->";

const INTRODUCTION: &str = "\
`devirt check` fails on a warning or an error. [Settings](settings.md) choose the rules and their levels, and so do
`--select` and `--ignore`. The comment `// devirt: allow(RULE)` silences a finding on its own line or, where it stands
alone, on the next line of code. `devirt check` warns of one that names no rule.

| Rule | Level | On by default | Reports |
|---|---|---|---|
";

#[test]
fn the_pages_of_rules_are_up_to_date() {
    let mut pages = Vec::from_iter(RULES.iter().map(|rule| (format!("{DOCS}/rules/{}.md", rule.name), page(rule))));
    let rows = String::from_iter(RULES.iter().map(row));
    pages.push((format!("{DOCS}/rules.md"), format!("# Rules\n\n{BANNER}\n\n{INTRODUCTION}{rows}")));
    for (path, page) in pages {
        if std::env::var_os("DEVIRT_BLESS").is_some() {
            fs::write(&path, &page).unwrap();
        }
        assert!(fs::read_to_string(&path).is_ok_and(|text| text == page), "{path} is stale. {BANNER}");
    }
    assert_eq!(fs::read_dir(format!("{DOCS}/rules")).unwrap().count(), RULES.len(), "docs/rules has a stray page");
}

fn row(rule: &&Rule) -> String {
    let default = if rule.is_on_by_default { "yes" } else { "no" };
    format!("| [`{0}`](rules/{0}.md) | {1} | {default} | {2} |\n", rule.name, rule.level.name(), rule.summary)
}

fn page(rule: &Rule) -> String {
    let marked = |line: &str| match line.split_once("//?") {
        Some((code, marker)) if marker.contains(&format!("has {}", rule.name)) => format!("{code}// {}\n", rule.name),
        Some((code, _)) => format!("{}\n", code.trim_end()),
        None => format!("{line}\n"),
    };
    let language = if rule.example.file_name.ends_with(".java") { "java" } else { "cpp" };
    let example = String::from_iter(rule.example.text.lines().map(marked));
    let Rule { name, summary, explanation, .. } = rule;
    let standing =
        format!("Level: {}. It is {} by default.", rule.level.name(), if rule.is_on_by_default { "on" } else { "off" });
    format!(
        "# {name}\n\n{BANNER}\n\n{summary}\n\n{explanation}\n\n## Example\n\n```{language}\n{example}```\n\n\
         {standing} See [all rules](../rules.md) for how to choose or silence it.\n"
    )
}

/// A `console` block has commands after `$ `, each with what it prints. A `cpp` block with a name is added to that file.
/// The first walk needs perf, so `tests/evidence/test_sampling.py` runs it.
#[test]
fn the_tour_shows_what_devirt_prints() {
    let read = |path: &str| fs::read_to_string(format!("{DOCS}/{path}")).unwrap().replace("\r\n", "\n");
    let (tour, mut count) = (read("tour.md"), 0);
    for walk in tour.split("\n## ").filter(|walk| !walk.contains("$ perf ")) {
        let sandbox = Sandbox::new(&[("mixer.cpp", &read("../samples/mixer/mixer.cpp"))]);
        for block in walk.split("```").skip(1).step_by(2) {
            let (kind, text) = block.split_once('\n').unwrap();
            if let Some(name) = kind.strip_prefix("cpp ") {
                sandbox.write(name, fs::read_to_string(sandbox.path(name)).unwrap_or_default() + text);
            }
            for step in text.split("$ devirt ").skip(1) {
                let (arguments, shown) = step.split_once('\n').unwrap();
                let printed = sandbox.run(arguments).stdout;
                assert!(printed.lines().map(str::trim_end).eq(shown.lines()), "devirt {arguments} prints:\n{printed}");
                count += 1;
            }
        }
    }
    assert_eq!(count, 4);
}

#[test]
fn every_command_and_option_is_described() {
    let page = fs::read_to_string(format!("{DOCS}/cli.md")).unwrap();
    for command in ["check", "sites", "hot", "explain", "fix", "report", "lsp", "completions"] {
        assert!(page.contains(&format!("devirt {command}")), "docs/cli.md lacks {command}");
        let help = Sandbox::new(&[]).run(&format!("{command} -h")).exits(0).stdout;
        for option in help.split([' ', '\n', ']']).filter(|word| word.starts_with("--")) {
            assert!(page.contains(option), "docs/cli.md lacks {option}");
        }
    }
}
