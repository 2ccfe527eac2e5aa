//! Where a name leads: a call to its targets, a class to its subclasses, a method to its overrides, both to calls.

use devirt_analysis::{Analysis, Depth, PlacedCall, Site};
use devirt_model::{ClassId, File, Location, MethodId, Span};
use serde::{Deserialize, Serialize};
use serde_json::json;
use tower_lsp::lsp_types::{self as lsp, Command, Position, Url};

use crate::lsp::snapshot::Snapshot;

/// Takes a URI, a position and a [`Relation`], and gives locations.
pub const COMMAND: &str = "devirt.listRelated";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Relation {
    Implementations,
    /// Those that stay virtual.
    Calls,
}

/// A declaration that takes part in dispatch.
#[derive(Clone, Copy)]
pub enum Subject {
    Class(ClassId),
    Method(MethodId),
}

pub fn command(title: String, uri: &Url, position: Position, relation: Relation) -> Command {
    Command::new(title, COMMAND.to_owned(), Some(vec![json!(uri), json!(position), json!(relation)]))
}

/// Only on a name, since the editor adds these to what other servers say of the receiver and the arguments.
pub fn implementations(snapshot: &Snapshot, file: File, position: Position) -> Option<Vec<lsp::Location>> {
    let (analysis, offset) = (snapshot.analysis(), snapshot.places().offset(file, position));
    let found = match subject_at(analysis, file, offset) {
        Some(subject) => subject.implementations(analysis),
        None => targets(analysis, &analysis.site_at(file, offset)?),
    };
    Some(in_order(snapshot, found))
}

pub fn at(snapshot: &Snapshot, file: File, position: Position, relation: Relation) -> Option<Vec<lsp::Location>> {
    let (analysis, offset) = (snapshot.analysis(), snapshot.places().offset(file, position));
    let found = match (subject_at(analysis, file, offset), relation) {
        (Some(subject), Relation::Implementations) => subject.implementations(analysis),
        (Some(subject), Relation::Calls) => {
            subject.calls(analysis).iter().map(|call| call.location(analysis.db)).collect()
        }
        (None, Relation::Implementations) => targets(analysis, &site_meant(analysis, file, offset)?),
        (None, Relation::Calls) => return None,
    };
    Some(in_order(snapshot, found))
}

/// The call whose name, receiver or arguments the cursor is in, or else the nearest on its line.
fn site_meant(analysis: Analysis<'_>, file: File, offset: u32) -> Option<Site> {
    if let Some(site) = analysis.site_at(file, offset) {
        return Some(site);
    }
    let (text, lines) = (file.text(analysis.db), file.lines(analysis.db));
    let sites = analysis.sites_within(Location { file, span: lines.span_of(lines.line_of(offset)) }, Depth::Full);
    let start = |site: &Site| site.location.span.start;
    let around = sites.iter().rfind(|site| Span::new(start(site), site.end).touches(offset));
    let is_on_receiver = |next: &&Site| {
        let gap = text.get(offset as usize..start(next) as usize).unwrap_or_default();
        around.is_none_or(|around| next.end <= around.end) && !gap.contains([' ', ',', ';', '('])
    };
    let next = sites.iter().find(|site| offset < start(site)).filter(is_on_receiver);
    let nearest = || sites.iter().min_by_key(|site| start(site).abs_diff(offset).min(site.end.abs_diff(offset)));
    next.or(around).or_else(nearest).cloned()
}

fn targets(analysis: Analysis<'_>, site: &Site) -> Vec<Location> {
    site.answer.targets.iter().flat_map(|&target| analysis.bodies_of(target)).collect()
}

fn in_order(snapshot: &Snapshot, mut found: Vec<Location>) -> Vec<lsp::Location> {
    found.sort_by_key(|location| location.sort_key(&snapshot.database));
    found.dedup();
    found.into_iter().filter_map(|location| snapshot.places().location(location)).collect()
}

fn subject_at(analysis: Analysis<'_>, file: File, offset: u32) -> Option<Subject> {
    subjects(analysis, file).find(|(_, name)| name.span.touches(offset)).map(|(subject, _)| subject)
}

/// With the place of each one's name.
pub fn subjects(analysis: Analysis<'_>, file: File) -> impl Iterator<Item = (Subject, Location)> {
    let classes = analysis.polymorphic_classes(file).into_iter();
    let methods = analysis.virtual_methods_and_definitions(file).into_iter();
    let classes = classes.map(|(class, each)| (Subject::Class(class), each.name));
    classes.chain(methods.map(|(method, each)| (Subject::Method(method), each.name)))
}

impl Subject {
    /// It needs the whole project.
    pub fn calls(self, analysis: Analysis<'_>) -> Vec<PlacedCall> {
        match self {
            Self::Class(class) => analysis.virtual_calls_on(class),
            Self::Method(method) => analysis.virtual_calls_of(method),
        }
    }

    fn implementations(self, analysis: Analysis<'_>) -> Vec<Location> {
        let db = analysis.db;
        match self {
            Self::Class(class) => {
                let subclasses = analysis.class_overview(class).subclasses.iter();
                subclasses.filter_map(|class| Some(class.declaration(db)?.name)).collect()
            }
            Self::Method(method) => {
                analysis.overriders(method).into_iter().flat_map(|each| analysis.bodies_of(each)).collect()
            }
        }
    }
}
