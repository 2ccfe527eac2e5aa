//! Holds each hand-made shortcut against the slow path, for tests and for a report of stale answers.
//!
//! The slow path is a new database, read from the disk and the open documents in one go.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use devirt_analysis::Analysis;
use devirt_model::{Body, BodyId, CallForm, Callee, Change, ClassId, Db, File, Word};

use super::Session;
use crate::output::records::SiteRecord;
use crate::workspace::{FRONT_ENDS, Workspace};

type Describe = fn(Analysis<'_>, File) -> Vec<String>;

/// What is compared, each with the shortcuts that it depends on beyond those before it.
const LAYERS: [(&str, Describe); 5] = [
    ("the amended list of files", standing),
    ("the reading of only the edited and the affected files", layout),
    ("the index's stamps, in the classes", classes),
    ("the index's stamps and the resolver's memory, in the bodies", calls),
    ("the index's stamps, in the answers", answers),
];

impl Session {
    /// A line for each difference. The disk must be at rest, or the new database is ahead of the watcher.
    pub fn verify(&mut self) -> Vec<String> {
        self.work_off_backlog(usize::MAX);
        let fresh = self.read_afresh();
        match (self.index.as_ref().map(|index| &index.workspace), &fresh) {
            (Some(live), Ok(fresh)) => differences(live, fresh),
            (Some(_), Err(error)) => vec![format!("the project is open, though a fresh start fails: {error:#}")],
            (None, Ok(_)) => vec!["the project is not open, though a fresh start succeeds".to_owned()],
            (None, Err(_)) => Vec::new(),
        }
    }

    fn read_afresh(&self) -> Result<Workspace> {
        let mut workspace = Workspace::open(&self.anchor, self.options.for_analysis()?)?;
        let mut changes = workspace.project.load(FRONT_ENDS.cpp.reader);
        let buffers = self.documents.texts().filter_map(|(path, text)| workspace.project.source_file(path, &text));
        changes.extend(buffers.map(Change::Saved));
        workspace.database.apply(changes);
        workspace.load_evidence();
        Ok(workspace)
    }
}

fn differences(live: &Workspace, fresh: &Workspace) -> Vec<String> {
    for (shortcut, describe) in LAYERS {
        let [live, fresh] = [live, fresh].map(|workspace| lines(workspace, describe));
        let only = |side: &str, one: &BTreeSet<String>, other| {
            Vec::from_iter(one.difference(other).map(|line| format!("{shortcut}: only {side} has {line}")))
        };
        if live != fresh {
            return [only("the server", &live, &fresh), only("a fresh start", &fresh, &live)].concat();
        }
    }
    Vec::from_iter(lines(fresh, passed_over))
}

/// The built-in headers stay once they are loaded, so they are left out.
fn lines(workspace: &Workspace, describe: Describe) -> BTreeSet<String> {
    let analysis = workspace.analysis();
    let files = analysis.db.files().filter(|file| !file.path(analysis.db).starts_with('<'));
    let with_path = |file: File| {
        describe(analysis, file).into_iter().map(move |line| format!("{}: {line}", file.path(analysis.db)))
    };
    files.flat_map(with_path).collect()
}

fn standing(Analysis { db, .. }: Analysis<'_>, file: File) -> Vec<String> {
    let text = Word::new(&file.content(db).text.peek());
    vec![format!("{:?}, {:?}, with the text {text:?}", file.kind(db), file.origin(db))]
}

fn layout(Analysis { db, .. }: Analysis<'_>, file: File) -> Vec<String> {
    let content = file.content(db);
    let bodies = content.bodies.iter().map(|body| format!("a body at {:?}", body.span));
    bodies.chain(content.problem.clone()).collect()
}

fn classes(analysis: Analysis<'_>, file: File) -> Vec<String> {
    let db = analysis.db;
    let name = |class: ClassId| class.get(db).qualified_name;
    let describe = |class: ClassId| {
        let bases = Vec::from_iter(class.get(db).bases.iter().map(|base| name(base.class)));
        let methods =
            Vec::from_iter(class.methods(db).map(|(_, each)| (each.name, each.is_virtual, each.overrides.len())));
        let overview = analysis.class_overview(class);
        let children = Vec::from_iter(overview.children.iter().map(|&child| name(child)));
        let (place, is_open) = (class.declaration(db).map(|each| each.name.span), overview.is_open);
        format!("{} at {place:?}, open: {is_open}, below {bases:?}, above {children:?}, with {methods:?}", name(class))
    };
    if !file.is_source(db) {
        return Vec::new();
    }
    file.semantics(db).classes(db, file).into_iter().map(describe).collect()
}

fn calls(Analysis { db, .. }: Analysis<'_>, file: File) -> Vec<String> {
    let mut lines = Vec::new();
    for (body, _) in BodyId::all_in(db, file) {
        for call in &body.get(db).calls {
            let callee = match &call.callee {
                Callee::Virtual(callee) => format!("virtual {}", callee.method.qualified_name(db)),
                Callee::Method(method) => method.qualified_name(db),
                Callee::Function(bodies) => format!("{} with {} bodies", call.name, bodies.len()),
                Callee::Unknown => format!("unknown {}", call.name),
            };
            lines.push(format!("a call at {:?} of {callee}", body.locate(db, call.span).span));
        }
    }
    lines
}

fn answers(analysis: Analysis<'_>, file: File) -> Vec<String> {
    if !file.is_source(analysis.db) {
        return Vec::new();
    }
    let sites =
        analysis.sites(file).into_iter().map(|site| serde_json::json!(SiteRecord::of(analysis.db, &site)).to_string());
    let findings = analysis.findings(file).into_iter().map(|each| format!("{:?} {}", each.location.span, each.message));
    sites.chain(findings).collect()
}

/// The shortcuts that a fresh start takes too: bodies that are skipped by their words, or only skimmed.
fn passed_over(Analysis { db, .. }: Analysis<'_>, file: File) -> Vec<String> {
    if !file.is_source(db) {
        return Vec::new();
    }
    let (semantics, mut skimmed) = (file.semantics(db), BTreeMap::new());
    semantics.skim(db, file, &semantics.dispatching_bodies(db, file), &mut |index, body| {
        skimmed.insert(index, virtual_calls(db, body));
    });
    let is_missed =
        |body: BodyId| skimmed.get(&body.index(db)).map_or(&[][..], Vec::as_slice) != virtual_calls(db, body.get(db));
    let missed = BodyId::all_in(db, file).filter(|(body, _)| is_missed(*body));
    missed
        .map(|(_, layout)| format!("skipping or skimming the body at {:?} loses virtual calls", layout.span))
        .collect()
}

fn virtual_calls(db: &dyn Db, body: &Body) -> Vec<String> {
    let written = body.calls.iter().filter(|call| call.form != CallForm::Implicit);
    let callees =
        written.filter_map(|call| if let Callee::Virtual(callee) = &call.callee { Some(callee) } else { None });
    callees.map(|callee| callee.method.qualified_name(db)).collect()
}
