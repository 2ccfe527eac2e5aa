//! What the page shows. The types at the top of `page.js` mirror these.

use std::collections::BTreeMap;
use std::hash::Hash;

use devirt_analysis::{Analysis, Proof, Site, Verdict, short_name};
use devirt_model::{ClassId, ClassKind, Db, File, Location, MethodId};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use crate::output::excerpt::Excerpt;
use crate::output::records::{FindingRecord, called_name, evidence_text};
use crate::output::{Reported, Selection};

const MAX_TARGETS: usize = 5;

#[derive(Serialize)]
pub struct Report<'a> {
    project: String,
    version: &'static str,
    notices: Vec<String>,
    verdicts: [Verdict; Verdict::ALL.len()],
    proofs: [Proof; Proof::ALL.len()],
    /// The summary of each rule that ran.
    rules: BTreeMap<&'static str, &'static str>,
    /// The most useful first.
    findings: Vec<Advice<'a>>,
    files: Vec<FileCalls<'a>>,
    /// Most calls share their answer with others.
    answers: Vec<AnswerRecord>,
    classes: Vec<ClassRecord<'a>>,
}

#[derive(Serialize)]
struct Advice<'a> {
    #[serde(flatten)]
    record: FindingRecord<'a>,
    code: Code,
}

/// The text before a name, the name, and the text after it.
type Code = [String; 3];

#[derive(Serialize)]
struct FileCalls<'a> {
    path: &'a str,
    /// A line, an index into the answers, and the code.
    calls: Vec<(u32, usize, Code)>,
}

#[derive(Serialize)]
struct AnswerRecord {
    method: String,
    verdict: Verdict,
    proof: Proof,
    closed: bool,
    count: u32,
    targets: Vec<String>,
    tests: String,
    evidence: String,
}

#[derive(Serialize)]
struct ClassRecord<'a> {
    name: String,
    qualified: &'static str,
    path: &'a str,
    line: u32,
    /// Indexes into the classes.
    bases: Vec<usize>,
    is_abstract: bool,
    is_final: bool,
    is_open: bool,
    /// The calls on a receiver of this class that are not direct.
    calls: usize,
}

impl<'a> Report<'a> {
    pub fn of(selection: &Selection<'a>, reported: &'a [Reported]) -> Self {
        let (db, workspace) = (selection.db(), selection.workspace);
        let advice =
            |each: &'a Reported| Advice { record: FindingRecord::of(db, each), code: code(db, each.finding.location) };
        let (files, answers) = calls(selection);
        Self {
            project: workspace.project.root().file_name().unwrap_or_default().to_string_lossy().into_owned(),
            version: env!("CARGO_PKG_VERSION"),
            notices: workspace.analysis().notices(),
            verdicts: Verdict::ALL,
            proofs: Proof::ALL,
            rules: workspace.context.rules.iter().map(|rule| (rule.name, rule.summary)).collect(),
            findings: Reported::ranked(db, reported).into_iter().map(advice).collect(),
            files,
            answers,
            classes: classes(selection),
        }
    }
}

fn code(db: &dyn Db, location: Location) -> Code {
    let Excerpt { before, name, after } = Excerpt::of(db, location);
    [before.trim_start().to_owned(), name, after]
}

fn calls<'a>(selection: &Selection<'a>) -> (Vec<FileCalls<'a>>, Vec<AnswerRecord>) {
    let db = selection.db();
    let by_file = selection.map("Resolving", |analysis, file| {
        let (db, mut distinct, mut indexes) = (analysis.db, Vec::new(), FxHashMap::default());
        let sites = analysis.sites(file);
        let call = |site: &Site| {
            let index = *indexes.entry(answer_key(db, site)).or_insert_with(|| {
                distinct.push(site.clone());
                distinct.len() - 1
            });
            (site.location.line(db), index, code(db, site.location))
        };
        (Vec::from_iter(sites.iter().map(call)), distinct)
    });
    let (mut files, mut answers, mut indexes) = (Vec::new(), Vec::new(), FxHashMap::default());
    for (file, (mut calls, distinct)) in selection.files.iter().zip(by_file) {
        let index_of = |site: &Site| {
            *indexes.entry(answer_key(db, site)).or_insert_with(|| {
                answers.push(AnswerRecord::of(db, site));
                answers.len() - 1
            })
        };
        let in_project = Vec::from_iter(distinct.iter().map(index_of));
        calls.iter_mut().for_each(|(_, index, _)| *index = in_project[*index]);
        files.push(FileCalls { path: file.path(db), calls });
    }
    (files, answers)
}

fn answer_key(db: &dyn Db, site: &Site) -> impl Eq + Hash + use<> {
    let answer = &site.answer;
    let shown: Vec<MethodId> = answer.targets.iter().copied().take(MAX_TARGETS).collect();
    (
        site.name,
        site.method,
        answer.verdict,
        answer.proof,
        answer.is_closed,
        (answer.target_count, site.test_count(db)),
        shown,
        evidence_text(site),
    )
}

impl AnswerRecord {
    fn of(db: &dyn Db, site: &Site) -> Self {
        let answer = &site.answer;
        Self {
            method: called_name(db, site),
            verdict: answer.verdict,
            proof: answer.proof,
            closed: answer.is_closed,
            count: site.count_outside_tests(db),
            tests: site.tests_text(db).unwrap_or_default(),
            targets: site
                .targets_outside_tests(db)
                .iter()
                .take(MAX_TARGETS)
                .map(|target| short_name(db, target.class))
                .collect(),
            evidence: evidence_text(site),
        }
    }
}

/// The whole hierarchies that the files take part in, less the classes of libraries.
fn classes<'a>(selection: &Selection<'a>) -> Vec<ClassRecord<'a>> {
    let (db, analysis) = (selection.db(), selection.workspace.analysis());
    let written = |analysis: Analysis<'_>, file: File| {
        Vec::from_iter(analysis.polymorphic_classes(file).into_iter().map(|each| each.0))
    };
    let mut pending = selection.map_some(&selection.files, written).concat();
    let (mut seen, mut placed) = (FxHashSet::default(), Vec::new());
    while let Some(class) = pending.pop() {
        if let Some(declaration) = seen.insert(class).then(|| class.declaration(db)).flatten() {
            placed.push((class, declaration.name));
            pending.extend(class.get(db).bases.iter().map(|base| base.class));
            pending.extend(analysis.class_overview(class).children);
        }
    }
    placed.sort_by_key(|(class, location)| (class.get(db).qualified_name, location.sort_key(db)));
    let indexes: FxHashMap<ClassId, usize> = placed.iter().map(|each| each.0).zip(0..).collect();
    let record = |&(id, location): &(ClassId, Location)| {
        let class = id.get(db);
        ClassRecord {
            name: short_name(db, id),
            qualified: class.qualified_name.as_str(),
            path: location.file.path(db),
            line: location.line(db),
            bases: class.bases.iter().filter_map(|base| indexes.get(&base.class).copied()).collect(),
            is_abstract: class.is_abstract
                || class.kind == ClassKind::Interface
                || class.methods.iter().any(|each| each.is_abstract),
            is_final: class.is_final,
            is_open: analysis.class_overview(id).is_open,
            calls: analysis.virtual_calls_on(id).len(),
        }
    };
    placed.iter().map(record).collect()
}
