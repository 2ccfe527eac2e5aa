//! Finds the call that each fact is about. A fact that could be about two calls, or about none, is dropped.

use devirt_evidence::{Content, Fact, Function, Position};
use devirt_model::{
    BodyId, Call, CallForm, CallId, Callee, Db, File, Language, Name, Owner, Span, Word, identifiers,
    is_identifier_char,
};
use rustc_hash::FxHashMap;

use super::Evidence;
use super::observed::is_class_of_target;
use crate::hierarchy::{Slot, dispatch};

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
    let count = |test: fn(&Search) -> bool| searches.iter().filter(|search| test(search)).count();
    let (found, missing) =
        (count(|each| matches!(each, Search::Found(..))), count(|each| matches!(each, Search::Missing)));
    // An optimiser puts a few calls on lines that do not name them.
    let has_moved = 10 * missing > found;
    let is_edited = *of_file.saved_text != *file.text(db);

    let mut placed = Placed::default();
    for (index, (fact, search)) in of_file.facts.iter().zip(searches).enumerate() {
        let has_changed = has_moved || is_edited || fact.predates_source;
        placed.has_changed |= has_changed;
        match search {
            Search::Found(call, is_certain) if !has_changed || is_certain && calls.is_unmistakable(call, fact) => {
                placed.by_call.entry(call.id).or_default().push(Placement { fact: index, is_certain });
            }
            Search::Found(..) | Search::Missing | Search::Ambiguous if has_changed => placed.stale_count += 1,
            Search::Ambiguous => placed.ambiguous_lines.push(fact.line),
            _ => {}
        }
    }
    placed.ambiguous_lines.dedup();
    placed
}

enum Search<'a> {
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
    line: u32,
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
                let candidate =
                    Candidate { id: CallId { body, index }, call, span, line: lines.line_of(span.start) + 1 };
                calls.by_name.entry(family_name(call.name)).or_default().push(candidate);
                calls.by_start.insert(span.start, call.name);
            }
        }
        calls.by_name.values_mut().for_each(|named| named.sort_by_key(|candidate| candidate.span));
        calls
    }

    fn search(&self, fact: &Fact) -> Search<'_> {
        // The linker folds identical bodies, so one instruction's targets can have several names.
        let mut searches = fact.targets().map(|target| self.search_named(fact, target.name, Some(target)));
        let first = searches.next().unwrap_or_else(|| {
            let name = self.offset_of(fact).and_then(|offset| self.by_start.get(&offset));
            name.map_or(Search::Unrelated, |&name| self.search_named(fact, name, None))
        });
        let is_found = |search: &Search| matches!(search, Search::Found(..));
        match if is_found(&first) { first } else { searches.find(is_found).unwrap_or(first) } {
            Search::Found(found, _) if !matches!(found.call.callee, Callee::Virtual(_) | Callee::Unknown) => {
                Search::Unrelated
            }
            search => search,
        }
    }

    fn search_named(&self, fact: &Fact, name: Name, target: Option<&Function>) -> Search<'_> {
        let line = self.line_text(fact.line);
        let is_called = |word: &&str| {
            let after = &line[word.as_ptr().addr() - line.as_ptr().addr() + word.len()..];
            after.trim_start().starts_with(['(', '<'])
        };
        let mentions = identifiers(line).filter(|word| *word == &*name).filter(is_called).count();
        let named = self.by_name.get(&family_name(name)).map_or(&[][..], Vec::as_slice);
        let after = named.partition_point(|each| each.line <= fact.line);
        let on_line = &named[named.partition_point(|each| each.line < fact.line)..after];
        if let Some(start) = self.offset_of(fact).and_then(|offset| name_start(self.file.text(self.db), offset, name)) {
            let exact = named.binary_search_by_key(&start, |each| each.span.start);
            return exact.map_or(Search::Unrelated, |index| Search::Found(&named[index], true));
        }
        match (on_line, fact.position) {
            ([], _) => {
                // GCC puts a call that is the argument of a macro on the macro's line, and others on their last.
                let start = self.file.lines(self.db).span_of(fact.line.saturating_sub(1)).start;
                let around = named[..after]
                    .last()
                    .filter(|each| each.span.end > start && self.file.language(self.db) == Language::Cpp);
                match around {
                    Some(call) if mentions == 0 => Search::Found(call, false),
                    _ if line.contains(&*name) || is_implicit(name) || self.may_hide_calls(line) => Search::Unrelated,
                    _ => Search::Missing,
                }
            }
            (_, Position::Nth { index, count }) if count as usize == on_line.len() => {
                let mut in_order = Vec::from_iter(on_line);
                in_order.sort_by_key(|each| each.span.end);
                let is_out_of_order =
                    count > 1 && loop_update(line).is_some_and(|update| identifiers(update).any(|word| word == &*name));
                if is_out_of_order { Search::Ambiguous } else { Search::Found(in_order[index as usize], true) }
            }
            // A `finally` block is compiled once for each way out.
            ([only], Position::Nth { .. }) if mentions == 1 && !is_implicit(name) => Search::Found(only, true),
            (_, Position::Nth { .. }) => Search::Ambiguous,
            ([only], position) => {
                let is_alone = mentions == 1 && only.call.form == CallForm::Written && !self.may_hide_calls(line);
                Search::Found(only, is_alone && position == Position::Unknown)
            }
            _ => {
                let mut able =
                    on_line.iter().filter(|each| target.is_none_or(|target| self.can_reach(each.call, target)));
                match (able.next(), able.next()) {
                    (None, _) => Search::Unrelated,
                    (Some(only), None) => Search::Found(only, false),
                    _ => Search::Ambiguous,
                }
            }
        }
    }

    /// Whether, however the lines have moved, the fact can be about no other call.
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

    fn line_text(&self, line: u32) -> &'db str {
        &self.file.text(self.db)[self.file.lines(self.db).span_of(line.wrapping_sub(1)).range()]
    }

    /// Whether a macro or an annotation processor may have written calls on the line.
    fn may_hide_calls(&self, line: &str) -> bool {
        let is_macro = |word: &str| word.len() > 2 && !word.contains(char::is_lowercase);
        match self.file.language(self.db) {
            Language::Cpp => identifiers(line).any(is_macro),
            Language::Java => line.trim_start().starts_with('@'),
        }
    }
}

/// All destructors override each other, and operators are spelled with any spacing.
pub(super) fn family_name(name: Name) -> Name {
    match &*name {
        text if text.starts_with('~') => Name::new("~"),
        text if text.contains(' ') => Name::new(&text.replace(' ', "")),
        _ => name,
    }
}

pub(super) fn is_spelled_out(name: Name) -> bool {
    name.chars().all(is_identifier_char)
}

fn is_implicit(name: Name) -> bool {
    !is_spelled_out(name) || IMPLICIT_NAMES.contains(&&*name) || name.ends_with("Value")
}

/// Where `name` starts, if the offset is at it or at the parenthesis after it.
fn name_start(text: &str, offset: u32, name: Name) -> Option<u32> {
    let (before, after) = text.split_at_checked(offset as usize)?;
    let before = match after.strip_prefix(&*name) {
        Some(rest) if !rest.starts_with(is_identifier_char) => before,
        _ => before.trim_end().strip_suffix(&*name).filter(|_| after.starts_with('('))?,
    };
    (!before.ends_with(is_identifier_char)).then_some(before.len() as u32)
}

/// The third part of the head of a `for`, which is compiled after the loop's body.
fn loop_update(line: &str) -> Option<&str> {
    let head =
        line.match_indices("for").map(|(at, _)| line[at + 3..].trim_start()).find(|rest| rest.starts_with('('))?;
    let mut depth = 0;
    let end = head.find(|next| {
        depth += i32::from(next == '(') - i32::from(next == ')');
        depth == 0
    });
    head[..end.unwrap_or(head.len())].splitn(3, ';').nth(2)
}
