//! The classes with their whole hierarchies, and the methods that calls name or reach.

use std::sync::Arc;

use devirt_analysis::{Analysis, is_in_test, short_name};
use devirt_model::{ClassId, ClassKind, Db, File, Name, guarded};
use serde::Serialize;

use super::notes::Subject;
use super::numbering::{Callee, Note, Numbering, Numbers};
use super::{Code, code};
use crate::output::Selection;

#[derive(Default, Serialize)]
pub struct Methods {
    names: Vec<&'static str>,
    name: Vec<usize>,
    /// `None` where the call was not resolved.
    owner: Vec<Option<usize>>,
    /// Of its body, if it has one. `None` also where it is the owner's.
    file: Vec<Option<usize>>,
    /// 0 for one that has no place.
    line: Vec<u32>,
    test: Vec<u8>,
}

impl Methods {
    pub fn of(selection: &Selection, Numbers { methods, classes, files, .. }: &mut Numbers) -> Self {
        let (db, context) = (selection.db(), &selection.workspace.context);
        let body = |db: &dyn Db, callee: &Callee| match *callee {
            Callee::Method(method) => guarded(|| Analysis { db, context }.bodies_of(method).first().copied()).ok()?,
            Callee::Unresolved(_) => None,
        };
        let bodies = selection.workspace.database.map_in_parallel(methods.items(), body);
        let (mut columns, mut names) = (Self::default(), Numbering::<Name>::default());
        for (&callee, location) in methods.items().iter().zip(bodies) {
            let (name, method) = match callee {
                Callee::Method(method) => (method.get(db).name, Some(method)),
                Callee::Unresolved(name) => (name, None),
            };

            let home = method.and_then(|method| method.class.declaration(db)).map(|declaration| declaration.name.file);
            let elsewhere = location.map(|location| location.file).filter(|&file| Some(file) != home);
            columns.name.push(names.number(name));
            columns.owner.push(method.map(|method| classes.number(method.class)));
            columns.file.push(elsewhere.map(|file| files.number(file)));
            columns.line.push(location.map_or(0, |location| location.line(db)));
            columns.test.push(method.is_some_and(|method| is_in_test(db, method)).into());
        }
        columns.names = names.items().iter().map(|name| name.as_str()).collect();
        columns
    }
}

#[derive(Default, Serialize)]
pub struct Classes {
    name: Vec<String>,
    qualified: Vec<&'static str>,
    separator: Vec<&'static str>,
    kind: Vec<&'static str>,
    /// `None` for a library's.
    place: Vec<Option<(usize, u32)>>,
    code: Vec<Option<Code>>,
    bases: Vec<Vec<usize>>,
    traits: Vec<Vec<&'static str>>,
    /// Whether it can be final.
    notes: Vec<Option<usize>>,
}

/// What takes long to find out about a class.
#[derive(Default)]
struct Study {
    code: Option<Code>,
    traits: Vec<&'static str>,
    note: Option<Note>,
}

impl Classes {
    pub fn of(selection: &Selection, numbers: &mut Numbers) -> Self {
        let (db, analysis, context) = (selection.db(), selection.workspace.analysis(), &selection.workspace.context);
        let mut columns = Self::default();
        while let Some(&id) = numbers.classes.items().get(columns.bases.len()) {
            columns.bases.push(analysis.bases(id).into_iter().map(|base| numbers.classes.number(base)).collect());
            if !id.is_library(db) {
                for &child in analysis.class_overview(id).children {
                    numbers.classes.number(child);
                }
            }
        }
        let all = numbers.classes.items().to_vec();
        let attempt = |db: &dyn Db, &id: &ClassId| guarded(|| study(Analysis { db, context }, id)).unwrap_or_default();
        for (&id, study) in all.iter().zip(selection.workspace.database.map_in_parallel(&all, attempt)) {
            let class = id.get(db);
            columns.name.push(short_name(db, id));
            columns.qualified.push(class.qualified_name.as_str());
            columns.separator.push(id.language(db).rules().scope_separator);
            columns.kind.push(kind_name(class.kind));
            columns.place.push(numbers.place(db, id.declaration(db).map(|declaration| declaration.name)));
            columns.code.push(study.code);
            columns.traits.push(study.traits);
            columns.notes.push(study.note.map(|note| numbers.notes.number(Arc::new([note]))));
        }
        columns
    }
}

/// Those of the selection that have a virtual method, or a base that was not found and may have one.
pub fn declared(selection: &Selection) -> Vec<ClassId> {
    let in_file = |analysis: Analysis<'_>, file: File| {
        let db = analysis.db;
        let all = file.semantics(db).classes(db, file).into_iter();
        let polymorphic = analysis.polymorphic_classes(file).into_iter().map(|(class, _)| class);
        Vec::from_iter(polymorphic.chain(all.filter(|class| class.get(db).has_unknown_base)))
    };
    selection.map_some(&selection.files, in_file).concat()
}

fn study(analysis: Analysis<'_>, id: ClassId) -> Study {
    let (db, class) = (analysis.db, id.get(analysis.db));
    let Some(explanation) = analysis.explain_class(id) else {
        return Study { traits: vec!["library"], ..Study::default() };
    };
    let traits = [
        ("abstract", analysis.is_abstract(id)),
        ("final", class.is_final),
        ("API", analysis.class_overview(id).is_open),
        ("unread base", class.has_unknown_base),
    ];
    let reasons = explanation.sections.first().map_or(&[][..], |section| &section.lines);
    Study {
        code: Some(code(db, explanation.location)),
        traits: traits.into_iter().filter(|(_, holds)| *holds).map(|(name, _)| name).collect(),
        note: Some(Subject { class: &short_name(db, id), method: "" }.note(db, &explanation.title, reasons)),
    }
}

fn kind_name(kind: ClassKind) -> &'static str {
    match kind {
        ClassKind::Class => "class",
        ClassKind::Interface => "interface",
        ClassKind::Enum => "enum",
        ClassKind::Record => "record",
        ClassKind::Annotation => "annotation",
        ClassKind::Anonymous => "anonymous class",
        ClassKind::Lambda => "lambda",
        ClassKind::Instance => "template instance",
    }
}
