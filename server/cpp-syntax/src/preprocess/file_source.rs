//! Feeds the expander a file: follows its directives, reads fragments in place, and notes what is left in doubt.

use std::sync::Arc;

use devirt_model::paths::{extension, file_name};
use devirt_model::{Cause, Database, Doubt, Effects, File, Name, Span, Word};
use rustc_hash::{FxHashMap, FxHashSet};

use super::expander::Source;
use super::macro_table::MacroTable;
use super::rivals::NameGraph;
use super::{Condition, Directive, Macro, Notes, preferred_over};
use crate::closure::Closure;
use crate::includes::{is_read_inside, resolve};
use crate::lexer::{Lexer, Surroundings};
use crate::limits::{MAX_FRAGMENT_BYTES, MAX_FRAGMENT_DEPTH, MAX_NESTING};
use crate::scan::{Directives, Fragment, Include};
use crate::token::{Kind, Marks, Token, identifiers};

pub(super) struct FileSource<'a> {
    db: &'a Database,
    text: &'a str,
    input: Input<'a>,
    /// What goes on when `input` ends: its includers, and other files that the same `#include` may mean.
    suspended: Vec<Input<'a>>,
    /// For the tokens of the present branch.
    marks: Marks,
    expects_guard: bool,
    fragment_bytes: usize,
    unique_count: u32,
    /// It includes a fragment that is not there, most likely because the build generates it.
    lacks_table: bool,
    /// Its own function-like macros.
    definitions: Vec<Arc<Macro>>,
    pub macros: MacroTable<'a>,
    /// The names that were dropped for a limit.
    dropped: FxHashSet<Name>,
    dropped_fragments: FxHashSet<File>,
    notes: Notes,
}

struct Input<'a> {
    lexer: Lexer<'a>,
    file: File,
    /// With the place of the outermost `#include`.
    fragment: Option<(&'a Fragment, Span)>,
    /// Of the `#if` groups around it.
    outer_depth: usize,
}

impl<'a> Source<'a> for FileSource<'a> {
    #[inline]
    fn next_token(&mut self) -> Token<'a> {
        loop {
            let mut token = self.input.lexer.next_token();
            if let Some((_, span)) = self.input.fragment {
                token.span = span;
                token.marks |= Marks::EXPANDED;
            }
            if token.kind < Kind::Directive {
                token.marks |= self.marks;
                return token;
            }
            if let Some(kind) = if token.kind == Kind::End { self.end_input() } else { self.follow_live(&token) } {
                return Token::new(kind, "", token.span);
            }
        }
    }

    #[inline]
    fn definition(&mut self, name: &Token) -> Option<Arc<Macro>> {
        let chosen = self.macros.choice(name.word)?.chosen.clone();
        if chosen.is_none() {
            self.macros.note_use(name);
        }
        chosen
    }

    fn note_use(&mut self, name: &Token, arguments: &[Token]) {
        self.macros.note_use(name);
        let Some(choice) = self.macros.choice(name.word) else { return };
        let is_shown =
            |rival: &Macro| choice.chosen.as_ref().is_some_and(|it| rival.replacement().is_part_of(it.replacement()));
        let differs = |rival: &Arc<Macro>| rival.replacement().shapes_hierarchy() && !is_shown(rival);
        if !arguments.is_empty() && choice.rivals.iter().any(differs) {
            self.doubt_each(arguments, Effects::CODE, Cause::UnknownMacro(name.name()));
        }
    }

    fn is_always_final(&mut self, name: &Token) -> bool {
        let says_final = |rival: &Arc<Macro>| {
            rival.replacement().tokens().any(|it| matches!(it.text, "final" | "sealed" | "__final"))
        };
        self.macros.choice(name.word).is_some_and(|choice| choice.rivals.iter().all(says_final))
    }

    fn note_framework(&mut self, name: &Token, tokens: &[Token], effects: Effects) {
        self.doubt_each(tokens, effects, Cause::Framework(name.name()));
    }

    fn unique_number(&mut self, name: &Token) -> u32 {
        if self.notes.obstacles.last() != Some(&name.span.start) {
            self.notes.obstacles.push(name.span.start);
            self.unique_count += 1;
        }
        self.unique_count
    }

    fn note_limit(&mut self, tokens: &[Token]) {
        self.notes.is_past_limit = true;
        self.notes.obstacles.extend(tokens.first().filter(|first| first.is_identifier()).map(|first| first.span.start));
        self.dropped.extend(identifiers(tokens).map(Token::name));
    }
}

impl<'a> FileSource<'a> {
    pub fn new(db: &'a Database, file: File, text: &'a str, lexer: Lexer<'a>) -> Self {
        Self {
            db,
            text,
            suspended: Vec::new(),
            marks: Marks::empty(),
            expects_guard: Directives::of(db, file).is_some_and(|directives| directives.has_guard),
            fragment_bytes: 0,
            unique_count: 0,
            lacks_table: false,
            definitions: Vec::new(),
            macros: MacroTable::new(db, file, (lexer.remaining() / 64).min(1 << 13)),
            input: Input { lexer, file, fragment: None, outer_depth: 0 },
            dropped: FxHashSet::default(),
            dropped_fragments: FxHashSet::default(),
            notes: Notes::default(),
        }
    }

    /// Gives the marker for the token stream, if any is due.
    fn end_input(&mut self) -> Option<Kind> {
        if self.macros.conditionals.depth() > self.input.outer_depth {
            return self.follow(Directive::EndIf, Span::default());
        }
        let Some(includer) = self.suspended.pop() else { return Some(Kind::End) };
        self.input = includer;
        None
    }

    /// Follows a directive, and passes over the dead text behind it.
    fn follow_live(&mut self, line: &Token) -> Option<Kind> {
        if self.notes.obstacles.last() != Some(&line.span.start) {
            self.notes.obstacles.push(line.span.start);
        }
        let depth = self.macros.conditionals.depth();
        let first_marker = self.follow(Directive::parse(line.text), line.span);
        if !self.macros.conditionals.is_dead() {
            return first_marker;
        }
        while self.macros.conditionals.is_dead() {
            let next = self.input.lexer.next_directive(&mut Surroundings::default());
            self.follow(next.map_or(Directive::EndIf, |next| Directive::parse(next.text)), line.span);
        }
        match (self.macros.conditionals.depth().cmp(&depth), first_marker) {
            (std::cmp::Ordering::Less, Some(_)) => Some(Kind::GroupEnd),
            (std::cmp::Ordering::Equal, Some(Kind::GroupStart)) => None,
            _ => first_marker,
        }
    }

    fn follow(&mut self, directive: Directive, span: Span) -> Option<Kind> {
        let depth = self.macros.conditionals.depth();
        let (marker, group_depth) = match directive {
            Directive::If(condition) => {
                let condition = if std::mem::take(&mut self.expects_guard) { Condition::Always } else { condition };
                let condition = self.settled(condition);
                let is_preempted = condition.guarded_name().is_some_and(|name| self.is_defined_by_default(name));
                self.macros.conditionals.open(condition, &|_| None);
                if is_preempted {
                    self.macros.conditionals.mark_unlikely();
                }
                (Kind::GroupStart, depth + 1)
            }
            Directive::Else(condition) if depth > self.input.outer_depth => {
                let condition = self.settled(condition);
                self.macros.conditionals.switch(condition, &|_| None);
                (Kind::GroupElse, depth)
            }
            Directive::EndIf if depth > self.input.outer_depth => {
                self.macros.conditionals.close();
                (Kind::GroupEnd, depth)
            }
            _ if self.macros.conditionals.is_dead() => return None,
            _ => {
                self.follow_unconditional(directive, span);
                return None;
            }
        };
        self.macros.leave_branch();
        self.marks = self.macros.conditionals.marks();
        let start = self.notes.branches.last().map_or(span.start, |&(last, _)| last.max(span.start));
        self.notes.branches.push((start, self.macros.conditionals.branch()));
        (group_depth <= MAX_NESTING).then_some(marker)
    }

    fn is_defined_by_default(&mut self, name: &str) -> bool {
        let choice = self.macros.choice(Word::new(name));
        choice.is_some_and(|choice| choice.chosen.iter().chain(&choice.rivals).any(|each| each.is_default))
    }

    /// A fragment's conditions ask what its includer wants of it, which is known.
    fn settled<'c>(&self, condition: Condition<'c>) -> Condition<'c> {
        let Some((fragment, _)) = self.input.fragment else { return condition };
        let is_defined = |name: &str| {
            let word = Word::new(name);
            let is_parameter = fragment.called.contains(word) || fragment.undefined.contains(word);
            let is_left_out = || is_parameter && !self.macros.may_be_defined(word);
            self.macros.is_defined(word).or_else(|| is_left_out().then_some(false))
        };
        match condition.evaluate(&is_defined) {
            Some(true) => Condition::Always,
            Some(false) => Condition::Expression("0"),
            None => condition,
        }
    }

    fn follow_unconditional(&mut self, directive: Directive, span: Span) {
        match directive {
            Directive::Define(text) => {
                let definition = Arc::new(Macro::new(text, self.marks));
                self.definitions.extend(definition.is_function_like().then(|| definition.clone()));
                self.macros.define(definition.word, Some(definition));
            }
            Directive::Undefine(word) => self.macros.define(word, None),
            Directive::Include(text) => {
                let named =
                    text.starts_with(char::is_alphabetic).then(|| self.macros.choice(Word::new(text))).flatten();
                let named = named.and_then(|choice| choice.chosen.clone());
                if let Some(include) =
                    Include::parse(named.as_ref().map_or(text, |it| it.text_after_name().trim()), false)
                {
                    self.include(&include, span);
                }
            }
            _ => {}
        }
    }

    fn include(&mut self, include: &Include, span: Span) {
        let (db, includer) = (self.db, self.input.file);
        self.notes.mentions.push(Word::new(file_name(&include.path)));
        let Some(directives) = Directives::of(db, includer) else { return };
        let (files, waiting) = (resolve(db, includer, include), self.suspended.len());
        self.lacks_table |= files.is_empty() && matches!(extension(&include.path), "inc" | "def");
        for file in files {
            let Some(fragment) = Directives::of(db, file).and_then(|it| it.fragment.as_deref()) else { continue };
            let mut alike = directives.includes.iter().filter(|it| it.path == include.path).chain([include]);
            if self.input.fragment.is_none() && !alike.any(|it| is_read_inside(fragment, directives, it)) {
                continue;
            }
            if self.suspended.iter().chain([&self.input]).any(|open| open.file == file) {
                continue;
            }
            self.fragment_bytes += fragment.text.len() + 1024;
            if self.suspended.len() >= MAX_FRAGMENT_DEPTH || self.fragment_bytes > MAX_FRAGMENT_BYTES {
                self.notes.is_past_limit = true;
                self.dropped_fragments.insert(file);
                continue;
            }
            let outer_depth = self.macros.conditionals.depth();
            let input =
                Input { lexer: Lexer::of_file(&fragment.text), file, fragment: Some((fragment, span)), outer_depth };
            self.suspended.push(std::mem::replace(&mut self.input, input));
        }
        self.notes.unread_includes.extend((self.suspended.len() == waiting).then_some(span.start));
    }

    fn doubt_each(&mut self, tokens: &[Token], effects: Effects, cause: Cause) {
        let doubts = identifiers(tokens).map(|token| (token.span.start, Doubt::new(token.name(), effects, cause)));
        self.notes.doubts.extend(doubts);
    }

    pub fn has_open_comment(&self) -> bool {
        self.input.lexer.lacks_comment_end
    }

    pub fn finish(mut self) -> Notes {
        self.doubt_swallowed_code();
        self.doubt_dropped_names();
        self.doubt_replaced_macros();
        self.doubt_restored_macros();
        let mut rivals: FxHashMap<u32, Arc<[Doubt]>> = FxHashMap::default();
        let mut names = NameGraph::default();
        for (offset, index) in self.macros.take_uses() {
            let choice = self.macros.choice_at(index);
            self.notes.uses.extend(choice.chosen.clone().map(|chosen| (offset, chosen)));
            if !choice.rivals.is_empty() {
                let doubts = rivals.entry(index).or_insert_with(|| self.doubts_of_rivals(&mut names, index));
                self.notes.rivals.extend((!doubts.is_empty()).then(|| (offset, doubts.clone())));
            }
        }
        if self.lacks_table {
            self.doubt_unused_macros();
        }
        self.notes.obstacles.sort_unstable();
        self.notes.mentions.extend(self.macros.words());
        self.notes.own_macros.extend(self.macros.own_words());
        self.notes
    }

    fn doubts_of_rivals(&mut self, names: &mut NameGraph, index: u32) -> Arc<[Doubt]> {
        let cause = Cause::UnknownMacro(Name::new(self.macros.choice_at(index).rivals[0].name()));
        let hidden = names.hidden_names(&mut self.macros, index);
        hidden.into_iter().map(|name| Doubt::new(name, Effects::all(), cause)).collect()
    }

    fn doubt_swallowed_code(&mut self) {
        for range in std::mem::take(&mut self.input.lexer.swallowed) {
            let tokens = Vec::from_iter(Lexer::of_part(self.text, range, 0));
            if tokens.iter().any(|token| token.kind.ends_statement()) {
                self.doubt_each(&tokens, Effects::CODE, Cause::BrokenCode);
            }
        }
    }

    /// After `#pragma pop_macro("BASE")` any of the file's definitions of it may hold.
    fn doubt_restored_macros(&mut self) {
        let popped = self.text.split("pop_macro").skip(1);
        let restored = Vec::from_iter(popped.filter_map(|rest| devirt_model::identifiers(rest).next()));
        if restored.is_empty() {
            return;
        }
        for line in Lexer::of_file(self.text).filter(|token| token.kind == Kind::Directive) {
            let Directive::Define(text) = Directive::parse(line.text) else { continue };
            let mut names = devirt_model::identifiers(text);
            if let Some(name) = names.next().filter(|name| restored.contains(name)) {
                let doubts = Doubt::about_each(names, Effects::CODE, Cause::UnknownMacro(Name::new(name)));
                self.notes.doubts.extend(doubts.into_iter().map(|doubt| (0, doubt)));
            }
        }
    }

    fn doubt_dropped_names(&mut self) {
        for file in Closure::of(self.db, self.dropped_fragments.drain()).files() {
            let text = Directives::of(self.db, file).and_then(|it| it.fragment.as_ref()).map_or("", |it| &it.text);
            self.dropped.extend(devirt_model::identifiers(text).map(Name::new));
            self.notes.mentions.push(Word::new(file_name(file.path(self.db))));
        }
        let mut names = Vec::from_iter(std::mem::take(&mut self.dropped));
        let mut definitions = Vec::new();
        for name in &names {
            let choice = self.macros.choice(Word::new(name));
            definitions.extend(choice.into_iter().flat_map(|it| it.chosen.iter().chain(&it.rivals)).cloned());
        }
        let (mut pastes, mut shapes_hierarchy) = (false, false);
        let reachable = self.macros.reachable_names(definitions, |definition| {
            pastes |= definition.replacement().pastes();
            shapes_hierarchy |= definition.replacement().shapes_hierarchy();
        });
        names.extend(reachable.iter().map(Token::name));
        // It may derive from a class whose name it would have pasted together.
        names.extend((pastes && shapes_hierarchy).then(|| Name::new(Doubt::ANY_NAME)));
        self.notes.doubts.extend(names.into_iter().map(|name| (0, Doubt::new(name, Effects::CODE, Cause::Limit))));
    }

    /// The table that is missing would have used them.
    fn doubt_unused_macros(&mut self) {
        let used = FxHashSet::from_iter(self.notes.uses.iter().map(|(_, definition)| Arc::as_ptr(definition)));
        let mut unused = std::mem::take(&mut self.definitions);
        unused.retain(|definition| !used.contains(&Arc::as_ptr(definition)));
        let (declaring, others) = unused.into_iter().partition(|it| it.replacement().shapes_hierarchy());
        for (definitions, effects) in [(declaring, Effects::CODE), (others, Effects::USE)] {
            let names = self.macros.reachable_names(definitions, |_| {});
            self.notes.doubts.extend(names.iter().map(|it| (0, Doubt::new(it.name(), effects, Cause::UnreadableFile))));
        }
    }

    /// In a framework's own header: its macros use these names, and the built-in ones that replace them do not.
    fn doubt_replaced_macros(&mut self) {
        let (db, file) = (self.db, self.input.file);
        let own = Directives::of(db, file).into_iter().flat_map(|directives| &directives.macros);
        let replaced = Vec::from_iter(own.filter(|it| preferred_over(db, file, it.word).is_some()).cloned());
        let Some(first) = replaced.first() else { return };
        let cause = Cause::Framework(Name::new(first.name()));
        let names = self.macros.reachable_names(replaced, |_| {});
        self.notes.doubts.extend(names.iter().map(|name| (0, Doubt::new(name.name(), Effects::USE, cause))));
    }
}
