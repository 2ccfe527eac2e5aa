//! Finds the call that each fact is about. A fact that could be about two calls, or about none, is dropped.

use devirt_evidence::{Content, Fact, Function, Position};
use devirt_model::call_text::{balanced, call_around, loop_update, may_hide_calls, written_calls};
use devirt_model::{BodyId, Call, CallForm, CallId, Callee, Db, File, Name, Owner, Span, Word};
use rustc_hash::FxHashMap;

use super::Evidence;
use super::names::{family_name, is_class_of_target, is_spelled_out};
use crate::dispatch::{Slot, dispatch};

/// Methods that compilers call where the source does not name them: in a for-each, a `switch`, a concatenation.
const IMPLICIT_NAMES: &[&str] = &[
    "iterator",
    "hasNext",
    "next",
    "close",
    "addSuppressed",
    "append",
    "toString",
    "ordinal",
    "hashCode",
    "equals",
    "getClass",
    "clone",
    "desiredAssertionStatus",
    "begin",
    "end",
];

#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Placed {
    by_call: FxHashMap<CallId, Vec<Placement>>,
    /// The file is not, or may not be, the one that was compiled.
    pub has_changed: bool,
    pub stale_count: usize,
    /// The lines with several calls that the evidence does not tell apart.
    pub ambiguous_lines: Vec<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Placement {
    fact: usize,
    /// Nothing else on the line has the call's name, or the fact has its very column.
    is_certain: bool,
}

impl Placed {
    pub fn calls(&self) -> impl Iterator<Item = CallId> {
        self.by_call.keys().copied()
    }
}

/// Each with whether the place is certain.
pub(super) fn facts_at(db: &dyn Db, evidence: Evidence, call: CallId) -> impl Iterator<Item = (&Fact, bool)> {
    let file = call.body.file(db);
    evidence.facts(db).by_file.get(&file).into_iter().flat_map(move |of_file| {
        let placements = placed(db, evidence, file).by_call.get(&call).into_iter().flatten();
        placements.map(|placement| (&of_file.facts[placement.fact], placement.is_certain))
    })
}

#[salsa::tracked]
pub(super) fn placed(db: &dyn Db, evidence: Evidence, file: File) -> Placed {
    let Some(of_file) = evidence.facts(db).by_file.get(&file) else { return Placed::default() };
    let calls = Calls::named_by(db, file, &of_file.facts);
    let searches = Vec::from_iter(of_file.facts.iter().map(|fact| calls.search(fact)));
    let count = |test: fn(&CallMatch) -> bool| searches.iter().filter(|search| test(search)).count();
    let (found, missing) =
        (count(|each| matches!(each, CallMatch::Found(..))), count(|each| matches!(each, CallMatch::Missing)));
    // An optimiser puts a few calls on lines that do not name them.
    let has_moved = 10 * missing > found;
    let is_edited = *of_file.saved_text != *file.text(db);

    let mut placed = Placed::default();
    for (index, (fact, search)) in of_file.facts.iter().zip(searches).enumerate() {
        let has_changed = has_moved || is_edited || fact.predates_source;
        placed.has_changed |= has_changed;
        match search {
            CallMatch::Found(call, is_certain)
                if !has_changed || is_certain && missing == 0 && calls.is_unmistakable(call, fact) =>
            {
                placed.by_call.entry(call.id).or_default().push(Placement { fact: index, is_certain });
            }
            CallMatch::Found(..) | CallMatch::Missing | CallMatch::Ambiguous if has_changed => placed.stale_count += 1,
            CallMatch::Ambiguous => placed.ambiguous_lines.push(fact.line),
            _ => {}
        }
    }
    placed.ambiguous_lines.dedup();
    placed
}

enum CallMatch<'a> {
    Found(&'a Candidate<'a>, bool),
    Ambiguous,
    /// The line should name the target, and does not.
    Missing,
    /// The call is no site.
    Unrelated,
}

struct Candidate<'db> {
    id: CallId,
    call: &'db Call,
    /// In the file, from the name to the end of the call.
    span: Span,
}

struct Calls<'db> {
    db: &'db dyn Db,
    file: File,
    /// In the order of the text.
    by_name: FxHashMap<Name, Vec<Candidate<'db>>>,
    by_start: FxHashMap<u32, Name>,
}

impl<'db> Calls<'db> {
    fn named_by(db: &'db dyn Db, file: File, facts: &[Fact]) -> Self {
        let mut calls = Self { db, file, by_name: FxHashMap::default(), by_start: FxHashMap::default() };
        let lines = file.lines(db);
        let words =
            rustc_hash::FxHashSet::from_iter(facts.iter().flat_map(Fact::targets).map(|each| Word::new(&each.name)));
        for (body, layout) in BodyId::all_in(db, file) {
            let (first, last) = (lines.line_of(layout.span.start) + 1, lines.line_of(layout.span.end) + 1);
            let has_fact =
                facts.get(facts.partition_point(|fact| fact.line < first)).is_some_and(|fact| fact.line <= last);
            if !has_fact && !layout.words.iter().any(|word| words.contains(&word)) {
                continue;
            }
            for (index, call) in (0..).zip(&body.get(db).calls).filter(|(_, call)| call.form != CallForm::Implicit) {
                let span = Span::new(call.span.start, call.end.max(call.span.end)).shifted(layout.span.start);
                let candidate = Candidate { id: CallId { body, index }, call, span };
                calls.by_name.entry(family_name(call.name)).or_default().push(candidate);
                calls.by_start.insert(span.start, call.name);
            }
        }
        calls.by_name.values_mut().for_each(|named| named.sort_by_key(|candidate| candidate.span));
        calls
    }

    fn search(&self, fact: &Fact) -> CallMatch<'_> {
        // The linker folds identical bodies, so one instruction's targets can have several names.
        let mut searches = fact.targets().map(|target| self.search_named(fact, target.name, Some(target)));
        let first = searches.next().unwrap_or_else(|| {
            let name = self.offset_of(fact).and_then(|offset| self.by_start.get(&offset));
            name.map_or(CallMatch::Unrelated, |&name| self.search_named(fact, name, None))
        });
        let is_found = |search: &CallMatch| matches!(search, CallMatch::Found(..));
        match if is_found(&first) { first } else { searches.find(is_found).unwrap_or(first) } {
            CallMatch::Found(found, _) if !matches!(found.call.callee, Callee::Virtual(_) | Callee::Unknown) => {
                CallMatch::Unrelated
            }
            search => search,
        }
    }

    fn search_named(&self, fact: &Fact, name: Name, target: Option<&Function>) -> CallMatch<'_> {
        let (text, line) = (self.file.text(self.db), self.file.lines(self.db).span_of(fact.line.wrapping_sub(1)));
        let is_at =
            |offset: &u32, start: &str| text.get(*offset as usize..).is_some_and(|rest| rest.starts_with(start));
        let offset = self.offset_of(fact);
        if let Some(start) = offset.filter(|offset| is_at(offset, &name)) {
            return self
                .within(name, Span::new(start, start + 1))
                .first()
                .map_or(CallMatch::Unrelated, |call| CallMatch::Found(call, true));
        }
        // GCC gives a call that is an argument the place of the call that takes it.
        if let Some(open) = offset.filter(|offset| is_at(offset, "(")) {
            let whole = call_around(text, open);
            if written_calls(&text[whole.range()], name) > 0 {
                return self.choose(name, whole, target, true);
            }
        }
        let (on_line, written) = (self.within(name, line), written_calls(&text[line.range()], name));
        let search = match (fact.position, on_line) {
            (Position::Nth { .. }, []) => CallMatch::Unrelated,
            (Position::Nth { index, count }, _) if count as usize == on_line.len() => {
                let mut in_order = Vec::from_iter(on_line);
                in_order.sort_by_key(|each| each.span.end);
                let is_reordered =
                    loop_update(&text[line.range()]).is_some_and(|update| written_calls(update, name) > 0);
                if is_reordered && count > 1 {
                    CallMatch::Ambiguous
                } else {
                    CallMatch::Found(in_order[index as usize], true)
                }
            }
            // A `finally` block is compiled once for each way out.
            (Position::Nth { .. }, [only]) if written == 1 && !is_implicit(name) => CallMatch::Found(only, true),
            (Position::Nth { .. }, _) => CallMatch::Ambiguous,
            // The destructors of members and bases are on the same line as a `delete`, but not at its place.
            _ if !is_spelled_out(name) => {
                let mut around = on_line.iter().filter(|each| offset.is_none_or(|offset| each.span.touches(offset)));
                self.only_able(&mut around, target)
            }
            _ => self.choose(name, balanced(text, line), target, offset.is_none() && written > 0),
        };
        let near = &text[balanced(text, line).range()];
        let is_missing =
            !near.contains(&*name) && !is_implicit(name) && !may_hide_calls(self.file.language(self.db), near);
        if is_missing && matches!(search, CallMatch::Unrelated) { CallMatch::Missing } else { search }
    }

    /// The calls whose names start in a span.
    fn within(&self, name: Name, span: Span) -> &[Candidate<'db>] {
        let named = self.by_name.get(&family_name(name)).map_or(&[][..], Vec::as_slice);
        let before = |offset: u32| named.partition_point(|each| each.span.start < offset);
        &named[before(span.start)..before(span.end)]
    }

    fn choose(&self, name: Name, span: Span, target: Option<&Function>, is_precise: bool) -> CallMatch<'_> {
        let text = &self.file.text(self.db)[span.range()];
        match self.within(name, span) {
            [only] => {
                let is_alone = written_calls(text, name) == 1 && only.call.form == CallForm::Written;
                CallMatch::Found(only, is_precise && is_alone && !may_hide_calls(self.file.language(self.db), text))
            }
            several => self.only_able(&mut several.iter(), target),
        }
    }

    fn only_able<'a>(
        &self,
        calls: &mut dyn Iterator<Item = &'a Candidate<'db>>,
        target: Option<&Function>,
    ) -> CallMatch<'a> {
        let mut able = calls.filter(|each| target.is_none_or(|target| self.can_reach(each.call, target)));
        match (able.next(), able.next()) {
            (None, _) => CallMatch::Unrelated,
            (Some(only), None) => CallMatch::Found(only, false),
            _ => CallMatch::Ambiguous,
        }
    }

    /// Whether, even if its function was edited, the fact can be about no other call.
    fn is_unmistakable(&self, found: &Candidate, fact: &Fact) -> bool {
        let named = &self.by_name[&family_name(found.call.name)];
        let owner = |candidate: &Candidate| match candidate.id.body.get(self.db).owner {
            Owner::Method(method) => Some(method.get(self.db).name),
            Owner::Function(name, _) => Some(name),
            Owner::None => None,
        };
        // A remark names the function that the call was inlined into.
        let tells_caller = matches!(fact.content, Content::Profile(_)) && owner(found) == Some(fact.caller);
        named.len() == 1 || tells_caller && named.iter().filter(|each| owner(each) == Some(fact.caller)).count() == 1
    }

    fn can_reach(&self, call: &Call, target: &Function) -> bool {
        let db = self.db;
        match &call.callee {
            Callee::Virtual(call) => dispatch(db, Slot::of_call(db, call))
                .receivers
                .iter()
                .any(|each| is_class_of_target(db, each.body.class, target)),
            Callee::Method(method) => is_class_of_target(db, method.class, target),
            Callee::Function(_) => false,
            Callee::Unknown => true,
        }
    }

    fn offset_of(&self, fact: &Fact) -> Option<u32> {
        let Position::Column(column) = fact.position else { return None };
        let line = self.file.lines(self.db).span_of(fact.line.checked_sub(1)?);
        line.start.checked_add(column - 1).filter(|offset| *offset < line.end)
    }
}

fn is_implicit(name: Name) -> bool {
    !is_spelled_out(name) || IMPLICIT_NAMES.contains(&&*name) || name.ends_with("Value")
}
