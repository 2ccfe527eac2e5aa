//! SARIF 2.1.0.

use std::collections::BTreeMap;
use std::io::{self, Write};

use devirt_analysis::{Level, RULES, Related, Rule};
use devirt_model::{Db, Edit, File, Location, Origin, Patch, Safety, spelling};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::cli::places::PathStyle;
use crate::cli::session::Session;
use crate::cli::terminal;
use crate::output::Reported;
use crate::output::records::{LocationRecord, write_line};

const SCHEMA: &str = "https://json.schemastore.org/sarif-2.1.0.json";
const NOT_IN_URI_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');
/// GitHub refuses a run with more.
const MAX_RESULTS: usize = 25_000;

pub fn write(out: &mut dyn Write, session: &Session, reported: &[Reported]) -> io::Result<()> {
    let run = Run { db: session.db(), paths: PathStyle::for_code_host(session.workspace.project.root()) };
    let rules = Vec::from_iter(RULES.iter().map(|rule| descriptor(rule)));
    let tool = json!({ "driver": { "name": "devirt", "semanticVersion": env!("CARGO_PKG_VERSION"), "rules": rules } });
    let (newline_sequences, column_kind) = (["\r\n", "\n", "\r"], "unicodeCodePoints");
    let mut results = Reported::ranked(run.db, reported);
    let left_out = omission(&results.split_off(results.len().min(MAX_RESULTS)));
    left_out.iter().for_each(|text| terminal::note(text));
    let notifications = Vec::from_iter(left_out.map(|text| json!({ "level": "warning", "message": message(&text) })));
    let invocations = json!([{ "executionSuccessful": true, "toolExecutionNotifications": notifications }]);
    let runs = [RunRecord { tool, invocations, newline_sequences, column_kind, results: Results(run, &results) }];
    write_line(out, &Log { schema: SCHEMA, version: "2.1.0", runs })
}

fn omission(left_out: &[&Reported]) -> Option<String> {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    left_out.iter().for_each(|each| *counts.entry(each.finding.rule.name).or_default() += 1);
    let by_rule = Vec::from_iter(counts.iter().map(|(rule, count)| format!("{count} {rule}"))).join(", ");
    (!left_out.is_empty()).then(|| {
        format!(
            "GitHub takes {MAX_RESULTS} results, so the least useful are left out: {by_rule}. --format jsonl has all"
        )
    })
}

#[derive(Serialize)]
struct Log<'a> {
    #[serde(rename = "$schema")]
    schema: &'a str,
    version: &'a str,
    runs: [RunRecord<'a>; 1],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct RunRecord<'a> {
    tool: Value,
    invocations: Value,
    newline_sequences: [&'a str; 3],
    column_kind: &'a str,
    results: Results<'a>,
}

/// Each is written as it is made: as values, all of a large project's would outweigh the analysis.
struct Results<'a>(Run<'a>, &'a [&'a Reported]);

impl Serialize for Results<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.1.iter().map(|each| self.0.result(each)))
    }
}

fn descriptor(rule: &Rule) -> Value {
    let help = literal(&without_links(rule.explanation));
    json!({
        "id": rule.name,
        "shortDescription": message(rule.summary),
        "fullDescription": message(rule.summary),
        "help": { "text": help, "markdown": help },
        "defaultConfiguration": { "level": level(rule.level), "enabled": rule.is_on_by_default },
    })
}

/// A rule's links are relative to its page in the manual, so on a code host they would lead nowhere.
fn without_links(markdown: &str) -> String {
    let (mut text, mut rest) = (String::new(), markdown);
    while let Some((before, after)) = rest.split_once("](")
        && let Some((prose, label)) = before.rsplit_once('[')
        && let Some((target, after)) = after.split_once(')')
    {
        text.extend([prose, label]);
        if let Some(page) = target.strip_prefix("../") {
            text.extend([" (", page, " in devirt's manual)"]);
        }
        rest = after;
    }
    text + rest
}

struct Run<'db> {
    db: &'db dyn Db,
    paths: PathStyle,
}

impl Run<'_> {
    fn result(&self, reported: &Reported) -> Value {
        let finding = &reported.finding;
        let related = |(id, Related { location, message: text }): (usize, &Related)| {
            let location = self.location(*location);
            json!({ "id": id, "physicalLocation": location, "message": message(text) })
        };
        // A library's place would not start at the root of the sources.
        let is_ours = |each: &&Related| each.location.file.origin(self.db) != Origin::Library;
        let fingerprint = reported.fingerprint(&self.paths.path(self.db, finding.location.file));
        json!({
            "ruleId": finding.rule.name,
            "ruleIndex": RULES.iter().position(|rule| *rule == finding.rule),
            "level": level(finding.level),
            "message": message(&reported.full_text()),
            "locations": [{ "physicalLocation": self.location(finding.location) }],
            "relatedLocations": Vec::from_iter(finding.related.iter().filter(is_ours).enumerate().map(related)),
            "partialFingerprints": { "devirtSubject/v1": fingerprint },
            "fixes": Vec::from_iter(reported.fix().map(|(title, patch)| self.fix(title, patch))),
        })
    }

    fn fix(&self, title: &str, patch: &Patch) -> Value {
        let mut by_file: BTreeMap<&str, Vec<&Edit>> = BTreeMap::new();
        for edit in &patch.edits {
            by_file.entry(edit.location.file.path(self.db)).or_default().push(edit);
        }
        let replacement = |edit: &&Edit| {
            let region = self.region(edit.location);
            json!({ "deletedRegion": region, "insertedContent": { "text": edit.text } })
        };
        let change = |edits: Vec<&Edit>| {
            let replacements = Vec::from_iter(edits.iter().map(replacement));
            json!({ "artifactLocation": self.artifact(edits[0].location.file), "replacements": replacements })
        };
        json!({
            "description": message(title),
            "artifactChanges": Vec::from_iter(by_file.into_values().map(change)),
            "properties": { "safe": patch.safety == Safety::Safe },
        })
    }

    fn location(&self, location: Location) -> Value {
        json!({ "artifactLocation": self.artifact(location.file), "region": self.region(location) })
    }

    fn artifact(&self, file: File) -> Value {
        let uri = percent_encode(&spelling::bytes(&self.paths.path(self.db, file)), NOT_IN_URI_PATH).to_string();
        json!({ "uri": uri, "uriBaseId": "%SRCROOT%" })
    }

    fn region(&self, location: Location) -> Value {
        let (start, end) = (LocationRecord::of(self.db, location), LocationRecord::after(self.db, location));
        json!({ "startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column })
    }
}

fn level(level: Level) -> &'static str {
    match level {
        Level::Hint | Level::Info => "note",
        Level::Warning => "warning",
        Level::Error => "error",
    }
}

fn message(text: &str) -> Value {
    json!({ "text": literal(text) })
}

/// In a message `{0}` is a placeholder and `[text](target)` a link.
fn literal(text: &str) -> String {
    let text = text.replace('{', "{{").replace('}', "}}");
    if text.contains("](") { text.replace('\\', r"\\").replace('[', r"\[").replace(']', r"\]") } else { text }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn code_is_neither_a_placeholder_nor_a_link() {
        assert_eq!(literal("`Shape{0}::operator[]`"), "`Shape{{0}}::operator[]`");
        assert_eq!(literal("`jobs[2](0)`"), r"`jobs\[2\](0)`");
    }

    #[test]
    fn help_has_the_words_of_a_link() {
        let text = "`a[0]` and [`new-target`](new-target.md), not in [C++98](../cpp.md#fixes).";
        assert_eq!(without_links(text), "`a[0]` and `new-target`, not in C++98 (cpp.md#fixes in devirt's manual).");
        assert!(RULES.iter().all(|rule| !descriptor(rule)["help"]["text"].as_str().unwrap().contains(r"\[")));
    }

    #[test]
    fn no_rule_is_explained_with_html() {
        let prose = RULES.iter().flat_map(|rule| rule.explanation.split('`').step_by(2));
        assert_eq!(Vec::from_iter(prose.filter(|text| text.contains('<'))), [""; 0]);
    }
}
