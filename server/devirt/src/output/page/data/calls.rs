//! The calls, and their answers. Most calls share their answer with others, and most answers their targets.

use std::sync::{Arc, Mutex, PoisonError};

use devirt_analysis::{Analysis, Proof, Reason, Site, Verdict, short_name};
use devirt_model::{CallId, ClassId, Db, File, Location, MethodId};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::code;
use super::notes::Subject;
use super::numbering::{Callee, Note, Numbering, Numbers};
use crate::output::Selection;
use crate::output::records::evidence_text;

#[derive(Default, Serialize)]
pub struct Tables {
    calls: Calls,
    answers: Answers,
    /// Lists of methods, each given as its distance from the one before it.
    targets: Vec<Vec<isize>>,
    reasons: Vec<ReasonRecord>,
}

/// In the order of their places.
#[derive(Default, Serialize)]
struct Calls {
    /// How many each file has.
    counts: Vec<usize>,
    /// The lines since the file's last call.
    steps: Vec<u32>,
    /// How far the answer stands before the first that no call has had yet.
    answers: Vec<usize>,
    /// A line for each call, empty where it is that of the call before.
    code: String,
    /// Where the name is in that line, in UTF-16.
    starts: Vec<usize>,
    lengths: Vec<usize>,
}

#[derive(Default, Serialize)]
struct Answers {
    method: Vec<usize>,
    /// `None` also where it is the method's class.
    receiver: Vec<Option<usize>>,
    verdict: Vec<usize>,
    proof: Vec<usize>,
    closed: Vec<u8>,
    /// The call itself is in a test.
    in_test: Vec<u8>,
    /// Of the targets that ship, and of those in tests.
    count: Vec<u32>,
    tests: Vec<u32>,
    targets: Vec<usize>,
    reason: Vec<Option<usize>>,
    notes: Vec<usize>,
    evidence: Vec<String>,
}

#[derive(Serialize)]
struct ReasonRecord {
    code: &'static str,
    text: String,
    place: Option<(usize, u32)>,
}

/// Finds a call's row.
#[derive(Default)]
pub struct CallNumbers {
    pub by_id: FxHashMap<CallId, usize>,
    pub by_location: FxHashMap<Location, usize>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Answer {
    method: Callee,
    receiver: Option<ClassId>,
    verdict: Verdict,
    proof: Proof,
    is_closed: bool,
    is_in_test: bool,
    count: u32,
    tests: u32,
    targets: Arc<[MethodId]>,
    reason: Option<Reason>,
    notes: Arc<[Note]>,
    evidence: String,
}

struct Call {
    id: CallId,
    location: Location,
    line: u32,
    code: String,
    start: usize,
    length: usize,
    answer: Arc<Answer>,
}

impl Tables {
    pub fn of(selection: &Selection, numbers: &mut Numbers) -> (Self, CallNumbers) {
        let shared = Mutex::default();
        let by_file = selection.map("Resolving", |analysis, file| calls_in(analysis, file, &shared));
        let (mut tables, mut call_numbers, mut answers) =
            (Self::default(), CallNumbers::default(), Numbering::default());
        for calls in by_file {
            for (number, call) in (tables.calls.steps.len()..).zip(&calls) {
                call_numbers.by_id.insert(call.id, number);
                call_numbers.by_location.entry(call.location).or_insert(number);
            }
            tables.calls.add_file(&calls, &mut answers);
        }
        tables.add_answers(selection.db(), answers.items(), numbers);
        (tables, call_numbers)
    }

    fn add_answers(&mut self, db: &dyn Db, answers: &[Arc<Answer>], numbers: &mut Numbers) {
        let (columns, mut lists, mut reasons) = (&mut self.answers, Numbering::default(), Numbering::default());
        for answer in answers {
            let is_other = |&class: &ClassId| !matches!(answer.method, Callee::Method(method) if method.class == class);
            columns.method.push(numbers.methods.number(answer.method));
            columns.receiver.push(answer.receiver.filter(is_other).map(|class| numbers.classes.number(class)));
            columns.verdict.push(answer.verdict as usize);
            columns.proof.push(answer.proof as usize);
            columns.closed.push(answer.is_closed.into());
            columns.in_test.push(answer.is_in_test.into());
            columns.count.push(answer.count);
            columns.tests.push(answer.tests);
            columns.targets.push(lists.number(&answer.targets));
            columns.reason.push(answer.reason.map(|reason| reasons.number(reason)));
            columns.notes.push(numbers.notes.number(answer.notes.clone()));
            columns.evidence.push(answer.evidence.clone());
        }
        let mut last = 0;
        let mut distance = |&target: &MethodId| {
            let number = numbers.methods.number(Callee::Method(target)).cast_signed();
            number - std::mem::replace(&mut last, number)
        };
        self.targets = lists.items().iter().map(|list| list.iter().map(&mut distance).collect()).collect();
        for reason in reasons.items() {
            let place = numbers.place(db, reason.location(db));
            self.reasons.push(ReasonRecord { code: reason.code(), text: reason.text(db), place });
        }
    }
}

impl Calls {
    fn add_file(&mut self, calls: &[Call], answers: &mut Numbering<Arc<Answer>>) {
        self.counts.push(calls.len());
        let (mut line, mut code) = (0, "");
        for call in calls {
            self.steps.push(call.line - line);
            self.answers.push(answers.items().len() - answers.number(call.answer.clone()));
            if call.code != code {
                self.code.push_str(&call.code);
            }
            self.code.push('\n');
            self.starts.push(call.start);
            self.lengths.push(call.length);
            (line, code) = (call.line, &call.code);
        }
    }
}

/// `shared` has the answers of the other files, so that each is in memory once.
fn calls_in(analysis: Analysis<'_>, file: File, shared: &Mutex<FxHashSet<Arc<Answer>>>) -> Vec<Call> {
    let (db, sites, mut known) = (analysis.db, analysis.sites(file), FxHashMap::default());
    let share = |answer: Answer| {
        let mut shared = shared.lock().unwrap_or_else(PoisonError::into_inner);
        shared.get(&answer).cloned().unwrap_or_else(|| {
            let answer = Arc::new(answer);
            shared.insert(answer.clone());
            answer
        })
    };
    let call = |site: &Site| {
        let answer = known.entry(likeness(site)).or_insert_with(|| share(Answer::of(analysis, site))).clone();
        let parts = code(db, site.location);
        let [start, length, _] = parts.each_ref().map(|part| part.encode_utf16().count());
        let line = site.location.line(db);
        Call { id: site.call, location: site.location, line, code: parts.concat(), start, length, answer }
    };
    sites.iter().map(call).collect()
}

/// Calls of one file that agree in this are explained alike.
fn likeness(site: &Site) -> impl Eq + std::hash::Hash + use<> {
    let answer = &site.answer;
    let has_evidence = site.observed.is_some() || site.compiled.is_some();
    let own_story = (has_evidence || answer.proof == Proof::Flow).then_some(site.call);
    let lists = (Arc::as_ptr(&answer.targets).addr(), Arc::as_ptr(&answer.receivers).addr());
    (site.name, site.method, site.receiver, answer.verdict, answer.proof, answer.reason, lists, own_story)
}

impl Answer {
    fn of(analysis: Analysis<'_>, site: &Site) -> Self {
        let (db, answer) = (analysis.db, &site.answer);
        let class = site.receiver.map(|class| short_name(db, class)).unwrap_or_default();
        let subject = Subject { class: &class, method: site.method.map_or(site.name, |it| it.get(db).name).as_str() };
        Self {
            method: site.method.map_or(Callee::Unresolved(site.name), Callee::Method),
            receiver: site.receiver,
            verdict: answer.verdict,
            proof: answer.proof,
            is_closed: answer.is_closed,
            is_in_test: site.location.file.is_test(db),
            count: answer.count_outside_tests(),
            tests: answer.test_count,
            targets: answer.targets.clone(),
            reason: answer.reason,
            notes: analysis.reasoning(site).iter().map(|each| subject.note(db, each.heading, &each.lines)).collect(),
            evidence: evidence_text(site),
        }
    }
}
