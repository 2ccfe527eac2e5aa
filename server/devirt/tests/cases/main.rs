//! Runs the Markdown cases under `tests/cases`, and each rule's example, against the real binary.
//!
//! `docs/contributing.md` gives the notation.

mod case;
mod expectation;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use devirt_analysis::RULES;
use libtest_mimic::{Arguments, Failed, Trial};
use serde_json::Value;
use similar::TextDiff;

use case::{Case, CaseFile, Fixed};
use expectation::Expectation;

fn main() -> ExitCode {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/cases");
    let mut trials = Vec::new();
    for path in markdown_files(&folder) {
        let name = path.strip_prefix(&folder).unwrap().to_string_lossy().replace('\\', "/");
        for (heading, case) in case::parse(&fs::read_to_string(&path).unwrap().replace("\r\n", "\n")) {
            trials.push(Trial::test(format!("{name}: {heading}"), move || run(case?)));
        }
    }
    assert!(!trials.is_empty(), "no cases in {}", folder.display());
    for rule in RULES {
        trials.push(Trial::test(format!("rule example: {}", rule.name), || run(Case::of_example(rule)?)));
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn markdown_files(folder: &Path) -> Vec<PathBuf> {
    let mut paths = Vec::from_iter(fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()));
    paths.sort();
    let expand = |path: PathBuf| if path.is_dir() { markdown_files(&path) } else { vec![path] };
    paths.into_iter().flat_map(expand).filter(|path| path.extension().is_some_and(|each| each == "md")).collect()
}

fn run(case: Case) -> Result<(), Failed> {
    let root = tempfile::tempdir()?;
    case.write_to(root.path())?;
    let sites = records(root.path(), &["sites"])?;
    let findings = records(root.path(), &["check", "--select", "all"])?;
    let mut failures = Vec::from_iter(case.files.iter().flat_map(|file| unmet(file, &sites, &findings)));
    for fixed in &case.fixed {
        case.write_to(root.path())?;
        failures.extend(misfixed(root.path(), &case, fixed)?);
    }
    if failures.is_empty() { Ok(()) } else { Err(failures.join("\n").into()) }
}

fn unmet(file: &CaseFile, sites: &[Value], findings: &[Value]) -> Vec<String> {
    let mut failures = Vec::new();
    for (line, expectations) in (1..).zip(&file.expectations) {
        let here = |records| on_line(records, &file.name, line);
        let (sites, findings) = (here(sites), here(findings));
        for (text, expectation) in expectations.iter().filter(|(_, each)| !each.holds(&sites, &findings)) {
            failures.push(format!(
                "{}:{line}: expected `{text}`, got {}",
                file.name,
                expectation.actual(&sites, &findings)
            ));
        }
        for finding in findings.iter().filter(|each| each["level"] == "warning" || each["level"] == "error") {
            let names_rule = |each: &Expectation| each.rule().is_some_and(|rule| finding["rule"] == rule);
            if !expectations.iter().any(|(_, each)| names_rule(each)) {
                failures.push(format!("{}:{line}: unexpected {}: {}", file.name, finding["rule"], finding["message"]));
            }
        }
    }
    failures
}

fn on_line<'a>(records: &'a [Value], path: &str, line: u32) -> Vec<&'a Value> {
    records.iter().filter(|record| record["path"] == path && record["line"] == line).collect()
}

/// The second run must change nothing.
fn misfixed(root: &Path, case: &Case, fixed: &Fixed) -> Result<Vec<String>, Failed> {
    let mut failures = Vec::new();
    for run in ["first", "second"] {
        devirt(root, &[&["fix", "--select", "all"], fixed.options].concat())?;
        for file in case.own_files() {
            let expected = fixed.texts.get(&file.name).unwrap_or(&file.text);
            let actual = fs::read_to_string(root.join(&file.name))?;
            if actual != *expected {
                let diff =
                    TextDiff::from_lines(expected, &actual).unified_diff().header("expected", "actual").to_string();
                failures.push(format!("{} after the {run} `fix {}`:\n{diff}", file.name, fixed.options.join(" ")));
            }
        }
        if !failures.is_empty() {
            break;
        }
    }
    Ok(failures)
}

fn records(root: &Path, arguments: &[&str]) -> Result<Vec<Value>, Failed> {
    let output = devirt(root, &[arguments, &["--format", "jsonl"]].concat())?;
    Ok(output.lines().map(serde_json::from_str).collect::<Result<_, _>>()?)
}

fn devirt(root: &Path, arguments: &[&str]) -> Result<String, Failed> {
    let output = Command::new(env!("CARGO_BIN_EXE_devirt")).args(arguments).arg(root).output()?;
    let messages = String::from_utf8_lossy(&output.stderr);
    // devirt outlives a panic in one file, but a case does not.
    if !matches!(output.status.code(), Some(0 | 1)) || messages.contains("panicked") {
        return Err(format!("devirt {} ended with {}:\n{messages}", arguments[0], output.status).into());
    }
    Ok(String::from_utf8(output.stdout)?)
}
