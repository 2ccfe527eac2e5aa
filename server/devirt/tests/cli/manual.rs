//! The manual agrees with the program.

use std::fs;

use devirt_analysis::{RULES, Rule};

use crate::sandbox::Sandbox;

const DOCS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs");

const INTRODUCTION: &str = "\
# Rules

<!-- Generated from the rules. To update: DEVIRT_BLESS=1 cargo test -p devirt --test cli manual -->

`devirt check` fails on a warning or an error. [Settings](settings.md) choose the rules and their levels, and so do
`--select` and `--ignore`. The comment `// devirt: allow(RULE)` silences a finding on its own line or, where it stands
alone, on the next line of code.

| Rule | Level | On by default | Reports |
|---|---|---|---|
";

#[test]
fn the_page_of_rules_is_up_to_date() {
    let page = format!(
        "{INTRODUCTION}{}{}",
        String::from_iter(RULES.iter().map(row)),
        String::from_iter(RULES.iter().map(section))
    );
    let path = format!("{DOCS}/rules.md");
    if std::env::var_os("DEVIRT_BLESS").is_some() {
        fs::write(&path, &page).unwrap();
    }
    let is_current = fs::read_to_string(path).unwrap().replace("\r\n", "\n") == page;
    assert!(is_current, "docs/rules.md is stale: run DEVIRT_BLESS=1 cargo test -p devirt --test cli manual");
}

fn row(rule: &&Rule) -> String {
    let default = if rule.is_on_by_default { "yes" } else { "no" };
    format!("| [`{0}`](#{0}) | {1} | {default} | {2} |\n", rule.name, rule.level.name(), rule.summary)
}

fn section(rule: &&Rule) -> String {
    let marked = |line: &str| match line.split_once("//?") {
        Some((code, marker)) if marker.contains(&format!("has {}", rule.name)) => format!("{code}// {}\n", rule.name),
        Some((code, _)) => format!("{}\n", code.trim_end()),
        None => format!("{line}\n"),
    };
    let language = if rule.example.file_name.ends_with(".java") { "java" } else { "cpp" };
    let example = String::from_iter(rule.example.text.lines().map(marked));
    format!("\n## {}\n\n{}\n\n{}\n\n```{language}\n{example}```\n", rule.name, rule.summary, rule.explanation)
}

#[test]
fn every_command_and_option_is_described() {
    let page = fs::read_to_string(format!("{DOCS}/cli.md")).unwrap();
    for command in ["check", "sites", "explain", "fix", "report", "lsp", "completions"] {
        assert!(page.contains(&format!("devirt {command}")), "docs/cli.md lacks {command}");
        let help = Sandbox::new(&[]).run(&format!("{command} -h")).exits(0).stdout;
        for option in help.split([' ', '\n', ']']).filter(|word| word.starts_with("--")) {
            assert!(page.contains(option), "docs/cli.md lacks {option}");
        }
    }
}
