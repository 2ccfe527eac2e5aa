//! The calls whose targets a profile may never show.
//!
//! A tiny method is over before a sample can fall in it, and the JDK drops the samples that fall in its stubs. What is
//! left of such a call is the time just after it returns: on its line, or on the head of a tight loop around it.
//! Of one that GCC has inlined on a guess, only the time of GCC's test is left.

use devirt_evidence::Timing;
use devirt_model::{BodyId, CallForm, CallId, Callee, Db, File, Span};

use crate::compilers::Toolchain;
use crate::compilers::hotspot::{GUARD_LIMIT, MAX_PRESUMED_CLASSES, binding_of};
use crate::compilers::native::visible_bodies;
use crate::dispatch::Slot;
use crate::evidence::{Evidence, observed};
use crate::flow::by_all_means;
use crate::shapes::{enclosing_loop, is_short, shape};
use crate::verdict::is_direct;

/// A line with less of the run is not looked at.
const MIN_LINE_SHARE: f64 = 0.002;
const MAX_TIGHT_LOOP_LINES: u32 = 3;

/// Those near costly lines.
pub(super) fn calls(db: &dyn Db, evidence: Evidence, timing: &Timing) -> Vec<CallId> {
    let is_costly = |time: u64| time as f64 >= MIN_LINE_SHARE * timing.total as f64;
    let lines = timing.lines.iter().filter(|(_, time)| is_costly(**time));
    let bodies = rustc_hash::FxHashSet::from_iter(lines.flat_map(|(&(file, line), _)| bodies_on(db, file, line)));
    let calls = bodies
        .into_iter()
        .flat_map(|body| (0..body.get(db).calls.len() as u32).map(move |index| CallId { body, index }));
    let is_unseen = |&call: &CallId| {
        if Toolchain::of(db, call.body.file(db)).guesses_targets {
            timing.tells_inlining && is_guessed(db, call)
        } else {
            stays_virtual(db, evidence, call)
        }
    };
    calls.filter(is_unseen).collect()
}

/// The line of the loop around a call, if the loop does little else.
pub(super) fn tight_loop_head(db: &dyn Db, call: CallId) -> Option<u32> {
    let repeated = call.body.locate(db, enclosing_loop(db, call)?);
    let (text, lines) = (repeated.file.text(db), repeated.file.lines(db));
    // What a for-each repeats starts after its head.
    let before = text[..repeated.span.start as usize].trim_end();
    let head = lines.line_of(if before.ends_with(')') { before.len() as u32 } else { repeated.span.start });
    (lines.line_of(repeated.span.end) - head <= MAX_TIGHT_LOOP_LINES).then_some(head + 1)
}

fn bodies_on(db: &dyn Db, file: File, line: u32) -> impl Iterator<Item = BodyId> {
    let span = file.lines(db).span_of(line.wrapping_sub(1));
    BodyId::all_in(db, file).filter(move |(_, layout)| layout.span.overlaps(span)).map(|(body, _)| body)
}

/// Whether GCC guards for the one target of a call that is all its line does, in a tight loop.
fn is_guessed(db: &dyn Db, id: CallId) -> bool {
    let (call, file) = (id.get(db), id.body.file(db));
    let (Callee::Virtual(callee), CallForm::Written) = (&call.callee, call.form) else { return false };
    let line_of = |offset: u32| id.body.locate(db, Span::empty(offset)).line(db);
    let on_its_line = shape(db, id.body).calls.iter().filter(|(_, at)| line_of(*at) == line_of(call.span.start));
    !is_direct(db, callee)
        && tight_loop_head(db, id).is_some()
        && on_its_line.count() == 1
        && matches!(visible_bodies(db, file, Slot::of_call(db, callee))[..], [only] if is_short(db, only))
}

/// By HotSpot's log, or by the number of the call's classes.
fn stays_virtual(db: &dyn Db, evidence: Evidence, id: CallId) -> bool {
    let call = id.get(db);
    let (Callee::Virtual(callee), CallForm::Written) = (&call.callee, call.form) else { return false };
    let answer = by_all_means(db, id);
    if let Some(observed) = observed::at(db, evidence, id, || answer.clone()) {
        return observed.stays_virtual();
    }
    answer.verdict.is_complete()
        && (GUARD_LIMIT + 1..=MAX_PRESUMED_CLASSES).contains(&answer.class_count())
        && binding_of(db, callee, id.body.file(db)).is_none()
        && answer.targets_outside_tests().iter().all(|&target| is_short(db, target))
}
