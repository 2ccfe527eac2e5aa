//! Where a name leads: a call to its targets, a class to its subclasses, a method to its overrides, both to calls.

use devirt_analysis::{Analysis, PlacedCall};
use devirt_model::{ClassId, Declaration, File, Location, MethodId};
use serde::{Deserialize, Serialize};
use tower_lsp::lsp_types::{self as lsp, Position};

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

pub fn implementations(snapshot: &Snapshot, file: File, position: Position) -> Option<Vec<lsp::Location>> {
    at(snapshot, file, position, Relation::Implementations)
}

pub fn at(snapshot: &Snapshot, file: File, position: Position, relation: Relation) -> Option<Vec<lsp::Location>> {
    let (analysis, places, db) = (snapshot.analysis(), snapshot.places(), &snapshot.database);
    let offset = places.offset(file, position);
    let subject = subjects(analysis, file).find(|(_, name)| name.span.touches(offset)).map(|(subject, _)| subject);
    let mut found: Vec<Location> = match (subject, relation) {
        (Some(subject), Relation::Calls) => subject.calls(analysis).iter().map(|call| call.location(db)).collect(),
        (Some(Subject::Class(class)), Relation::Implementations) => {
            names(analysis.class_overview(class).subclasses.iter().map(|class| class.declaration(db)))
        }
        (Some(Subject::Method(method)), Relation::Implementations) => {
            names(analysis.method_overview(method).overrides.iter().map(|method| method.declaration(db)))
        }
        (None, Relation::Implementations) => {
            names(analysis.site_at(file, offset)?.answer.targets.iter().map(|target| target.declaration(db)))
        }
        (None, Relation::Calls) => return None,
    };
    found.sort_by_key(|location| location.sort_key(db));
    found.dedup();
    Some(found.into_iter().filter_map(|location| places.location(location)).collect())
}

/// With the place of each one's name.
pub fn subjects(analysis: Analysis<'_>, file: File) -> impl Iterator<Item = (Subject, Location)> {
    let classes =
        analysis.polymorphic_classes(file).into_iter().map(|(class, each)| (Subject::Class(class), each.name));
    classes.chain(analysis.virtual_methods(file).into_iter().map(|(method, each)| (Subject::Method(method), each.name)))
}

impl Subject {
    /// It needs the whole project.
    pub fn calls(self, analysis: Analysis<'_>) -> Vec<PlacedCall> {
        match self {
            Self::Class(class) => analysis.virtual_calls_on(class),
            Self::Method(method) => analysis.virtual_calls_of(method),
        }
    }
}

fn names(declarations: impl Iterator<Item = Option<Declaration>>) -> Vec<Location> {
    declarations.flatten().map(|declaration| declaration.name).collect()
}
