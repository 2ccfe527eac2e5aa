//! Sites: the calls that the language dispatches, each with its answer.

use devirt_model::{
    BodyId, Call, CallForm, CallId, Callee, ClassId, ClassKind, Db, File, Key, KeyKind, Location, MethodId, Name, Span,
    VirtualCall,
};

use crate::answer::Answer;
use crate::flow::by_all_means;
use crate::hierarchy::is_top;
use crate::instances::{self, InstanceCall};
use crate::verdict::by_declarations;
use crate::view::View;
use crate::{Analysis, CallCost, Compiled, Observed};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Site {
    pub call: CallId,
    pub name: Name,
    /// Of the name.
    pub location: Location,
    /// Just past the call, where its hint goes.
    pub end: u32,
    /// A macro's body wrote the call, so its location is the macro's use.
    pub is_expanded: bool,
    /// The declaration that the compiler picks, and the receiver's static class. In a template, those of its first
    /// instance. `None` if the verdict is `Unknown`, or the library that declares the method is not there.
    pub method: Option<MethodId>,
    pub receiver: Option<ClassId>,
    /// Java only.
    pub instruction: Option<Instruction>,
    pub answer: Answer,
    /// What a profile saw here, and what the compiler's remarks say.
    pub observed: Option<Box<Observed>>,
    pub compiled: Option<Box<Compiled>>,
    /// What the call cost in the profiled run.
    pub cost: Option<Box<CallCost>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Instruction {
    InvokeVirtual,
    InvokeInterface,
}

/// How far the analysis goes. Both give true answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    /// The language and the hierarchy, which hardly need a body from another file.
    Declarations,
    /// Instantiation and flow too.
    Full,
}

impl Site {
    /// What each instance of the template around it makes of the call. Empty unless it depends on their arguments.
    pub fn instances(&self, db: &dyn Db) -> Vec<InstanceCall> {
        instances::by_instance(db, self.call)
    }

    /// What follows a count or a list of the other targets: `, and 2 in tests`.
    pub fn tests_text(&self) -> Option<String> {
        Some(self.answer.test_count).filter(|&count| count > 0).map(|count| format!(", and {count} in tests"))
    }
}

impl Analysis<'_> {
    /// In the order of the text.
    pub fn sites(&self, file: File) -> Vec<Site> {
        self.sites_within(Location { file, span: Span::new(0, u32::MAX) }, Depth::Full)
    }

    /// Those whose text, from the name to the end, overlaps the range. No other body of the file is parsed.
    pub fn sites_within(&self, range: Location, depth: Depth) -> Vec<Site> {
        let db = self.db;
        let mut sites = Vec::new();
        let layouts = &range.file.content(db).bodies;
        for &index in dispatching_indexes(db, range.file) {
            let Some(layout) = layouts.get(index as usize).filter(|it| it.span.overlaps(range.span)) else { continue };
            let body = BodyId::new(db, range.file, index);
            let answers = match depth {
                Depth::Declarations => declared_answers(db, body),
                Depth::Full => full_answers(db, body),
            };
            let calls = &body.get(db).calls;
            let all = answers.iter().map(|(index, answer)| {
                site(db, CallId { body, index: *index }, &calls[*index as usize], layout.span.start, answer)
            });
            sites.extend(all.filter(|site| Span::new(site.location.span.start, site.end).overlaps(range.span)));
        }
        sites.iter_mut().for_each(|site| self.add_evidence(site));
        sites.sort_by_key(|site| (site.location.span, site.name));
        sites
    }

    /// The site whose name the offset touches.
    pub fn site_at(&self, file: File, offset: u32) -> Option<Site> {
        let sites = self.sites_within(Location { file, span: Span::empty(offset) }, Depth::Full);
        sites.into_iter().filter(|site| site.location.span.touches(offset)).min_by_key(|site| site.is_expanded)
    }
}

/// The bodies of a file that may use a virtual method.
pub(crate) fn dispatching_bodies(db: &dyn Db, file: File) -> impl Iterator<Item = BodyId> {
    dispatching_indexes(db, file).iter().map(move |&index| BodyId::new(db, file, index))
}

#[salsa::tracked(returns(deref))]
fn dispatching_indexes(db: &dyn Db, file: File) -> Vec<u32> {
    file.semantics(db).dispatching_bodies(db, file)
}

fn site(db: &dyn Db, id: CallId, call: &Call, origin: u32, answer: &Answer) -> Site {
    let file = id.body.file(db);
    let callee = match &call.callee {
        Callee::Virtual(callee) => Some(callee),
        _ => instances::virtual_calls(db, id).next(),
    };
    let (method, receiver) = (callee.map(|callee| callee.method), callee.map(|callee| callee.receivers[0]));
    let span = call.span.shifted(origin);
    Site {
        call: id,
        name: call.name,
        location: Location { file, span },
        end: call.end.wrapping_add(origin).max(span.end),
        is_expanded: call.form == CallForm::Expanded,
        method,
        receiver,
        instruction: method.zip(receiver).and_then(|(method, receiver)| instruction(db, method, receiver)),
        answer: answer.clone(),
        observed: None,
        compiled: None,
        cost: None,
    }
}

fn instruction(db: &dyn Db, method: MethodId, receiver: ClassId) -> Option<Instruction> {
    let is_interface = |class: ClassId| matches!(class.get(db).kind, ClassKind::Interface | ClassKind::Annotation);
    let is_through_interface = is_interface(receiver) && !is_top(db, method.class);
    let instruction = if is_through_interface { Instruction::InvokeInterface } else { Instruction::InvokeVirtual };
    receiver.language(db).rules().has_jit.then_some(instruction)
}

#[salsa::tracked(returns(deref))]
fn declared_answers(db: &dyn Db, body: BodyId) -> Vec<(u32, Answer)> {
    let view = View::of_calls_in(db, body.file(db));
    answers(db, body, |_, call| by_declarations(db, call, view).clone())
}

#[salsa::tracked(returns(deref))]
fn full_answers(db: &dyn Db, body: BodyId) -> Vec<(u32, Answer)> {
    answers(db, body, |id, _| by_all_means(db, id))
}

fn answers(db: &dyn Db, body: BodyId, of_virtual: impl Fn(CallId, &VirtualCall) -> Answer) -> Vec<(u32, Answer)> {
    let mut answers = Vec::new();
    for (index, call) in site_calls(db, body) {
        let answer = match &call.callee {
            Callee::Virtual(callee) => Some(of_virtual(CallId { body, index }, callee)),
            _ => instances::answer(db, CallId { body, index }),
        };
        answers.extend(answer.map(|answer| (index, answer)));
    }
    answers
}

fn site_calls(db: &dyn Db, body: BodyId) -> impl Iterator<Item = (u32, &Call)> {
    (0..).zip(&body.get(db).calls).filter(move |(_, call)| match call.callee {
        _ if call.form == CallForm::Implicit => false,
        Callee::Virtual(_) => true,
        Callee::Unknown => !db.lookup(Key::new(KeyKind::Virtual, &call.name)).is_empty(),
        Callee::Method(_) | Callee::Function(_) => false,
    })
}
