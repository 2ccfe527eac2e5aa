//! What unseen code may do to each class, given all that crosses to it.
//!
//! Only the bodies that a front end names are typed for this. Each one's crossings are traced on their own and summed
//! per group of files, free of positions, so a keystroke that changes no crossing stops at its body.

mod edges;
mod spelling;
mod steps;
mod summary;
mod trace;

use devirt_model::{
    BodyId, Cause, ClassId, Crossed, Crossing, Db, Effects, FILE_GROUPS, File, Key, Language, Location, MethodId, Name,
    Powers, is_dismissed,
};
pub(crate) use summary::Summary;

use self::spelling::{Spelling, spelling};
use self::steps::Question;
use self::trace::{Reached, trace};

/// What one crossing lets unseen code do to a class.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Exposure {
    pub(crate) effects: Effects,
    pub(crate) cause: Cause,
    pub(crate) route: Route,
    /// A test's, if the class crosses only when that test runs. Otherwise the file of the crossing.
    pub(crate) file: File,
    place: CrossingId,
}

/// How a class comes to a crossing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Route {
    Traced,
    /// By the methods of this class, which does cross.
    Through(ClassId),
    /// What crosses is not known.
    Untraced,
}

/// A crossing, by its index among those of a body or of a file's declarations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum CrossingId {
    InBody(BodyId, usize),
    Declared(File, usize),
}

impl Exposure {
    pub(crate) fn location(self, db: &dyn Db) -> Option<Location> {
        match self.place {
            CrossingId::InBody(body, index) => Some(body.locate(db, body.get(db).crossings.get(index)?.span)),
            CrossingId::Declared(file, index) => Some(Location { file, span: declared(db, file).get(index)?.span }),
        }
    }
}

/// A crossing with one of the things that can arrive there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Arrival {
    subject: Subject,
    powers: Powers,
    exposure: Exposure,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Subject {
    Class(ClassId),
    /// The class and all below it.
    Cone(ClassId),
    AnyClass(Language),
    Member(Name, Option<ClassId>),
}

/// For each effect the first crossing in shipped code that has it, and the first in a test.
#[salsa::tracked(returns(deref))]
pub(crate) fn of_class(db: &dyn Db, class: ClassId) -> Box<[Exposure]> {
    project_summary(db).of_class(db, class).into()
}

/// Those by which unseen code may call it, other than with all the methods of its class.
pub(crate) fn of_method(db: &dyn Db, method: MethodId) -> Option<Exposure> {
    of_methods(db, method.class).iter().find(|(index, _)| *index == method.index).map(|&(_, exposure)| exposure)
}

#[salsa::tracked(returns(deref))]
fn of_methods(db: &dyn Db, class: ClassId) -> Box<[(u32, Exposure)]> {
    let called = project_summary(db).called_methods(db, class);
    called.into_iter().map(|(method, exposure)| (method.index, exposure)).collect()
}

/// Whether unseen code may store in a field, other than with all the fields of its class.
pub(crate) fn may_write(db: &dyn Db, class: ClassId, field: Name) -> bool {
    project_summary(db).may_write(db, class, field)
}

#[salsa::tracked]
fn project_summary(db: &dyn Db) -> Summary {
    let groups = (0..FILE_GROUPS).map(|group| arrivals_in_group(db, Group::new(db, group)));
    Summary::new(db, groups.flatten())
}

#[salsa::interned(unsafe(no_lifetime), revisions = usize::MAX, debug)]
struct Group {
    #[returns(copy)]
    number: u32,
}

#[salsa::tracked(returns(deref))]
fn arrivals_in_group(db: &dyn Db, group: Group) -> Vec<Arrival> {
    let files = db.lookup(Key::crossing_group(group.number(db))).iter();
    files.flat_map(|&file| arrivals_in_file(db, file)).copied().collect()
}

#[salsa::tracked(returns(deref))]
pub(crate) fn arrivals_in_file(db: &dyn Db, file: File) -> Vec<Arrival> {
    let mut arrivals = Vec::new();
    for (index, crossing) in declared(db, file).iter().enumerate() {
        add_arrivals(db, crossing, CrossingId::Declared(file, index), &mut arrivals);
    }
    for &index in crossing_bodies(db, file) {
        arrivals.extend(arrivals_in_body(db, BodyId::new(db, file, index)));
    }
    arrivals
}

/// The indexes of the bodies whose crossings count for every claim, in order.
#[salsa::tracked(returns(deref))]
pub(crate) fn crossing_bodies(db: &dyn Db, file: File) -> Box<[u32]> {
    if !may_cross(db, file) {
        return Box::default();
    }
    file.semantics(db).crossing_bodies(db, file).into()
}

fn declared(db: &dyn Db, file: File) -> Vec<Crossing> {
    if may_cross(db, file) { file.semantics(db).declared_crossings(db, file) } else { Vec::new() }
}

fn may_cross(db: &dyn Db, file: File) -> bool {
    let path = file.path(db);
    db.lookup(Key::crossings(path)).binary_search_by(|other| other.path(db).cmp(path)).is_ok()
}

#[salsa::tracked(returns(deref))]
pub(crate) fn arrivals_in_body(db: &dyn Db, body: BodyId) -> Box<[Arrival]> {
    let mut arrivals = Vec::new();
    for (index, crossing) in body.get(db).crossings.iter().enumerate() {
        add_arrivals(db, crossing, CrossingId::InBody(body, index), &mut arrivals);
    }
    arrivals.into()
}

fn add_arrivals(db: &dyn Db, crossing: &Crossing, place: CrossingId, arrivals: &mut Vec<Arrival>) {
    let &Crossing { what, mut powers, cause, .. } = crossing;
    let (file, body) = match place {
        CrossingId::InBody(body, _) => (body.file(db), Some(body)),
        CrossingId::Declared(file, _) => (file, None),
    };
    if is_dismissed(db, file, cause) {
        return;
    }
    let reached = match what {
        Crossed::Type(class) => vec![Reached { subject: Subject::Class(class), test: None }],
        Crossed::Member(name, class) => vec![Reached { subject: Subject::Member(name, class), test: None }],
        Crossed::Object(value) => trace(db, file, body, value, Question::Origins),
        Crossed::Searched { object, name } => match body.map_or(Spelling::Computed, |body| spelling(db, body, name)) {
            Spelling::Absent => Vec::new(),
            Spelling::Literal => {
                powers = Powers::only(Effects::BY_NAME);
                vec![Reached { subject: Subject::AnyClass(file.language(db)), test: None }]
            }
            Spelling::Computed => trace(db, file, body, object, Question::Origins),
        },
        Crossed::Incoming(value) => trace(db, file, body, value, Question::Uses),
    };
    for Reached { subject, test } in reached {
        let (effects, route) = match subject {
            Subject::AnyClass(_) => (powers.untraced, Route::Untraced),
            _ => (powers.direct, Route::Traced),
        };
        let exposure = Exposure { effects, cause, route, file: test.unwrap_or(file), place };
        arrivals.push(Arrival { subject, powers, exposure });
    }
}
