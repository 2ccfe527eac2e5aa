//! The macros in force while one file is read, and a record of their uses.

use std::sync::Arc;

use devirt_model::{Database, File, Word};
use rustc_hash::{FxHashMap, FxHashSet};

use super::choice::{Choice, OuterMacros};
use super::conditionals::{BranchId, Conditionals};
use super::definition::Macro;
use crate::token::Token;

pub(crate) struct MacroTable<'db> {
    pub conditionals: Conditionals,
    outer: OuterMacros<'db>,
    /// The file's own `#define`s and `#undef`s so far.
    own: FxHashMap<Word, History>,
    /// Every word that was looked up.
    meanings: FxHashMap<Word, Meaning>,
    /// The words among `own` whose meaning holds only until the branch ends.
    branch_bound: Vec<Word>,
    choices: Vec<Choice>,
    /// The offset of each use, and its index in `choices`.
    uses: Vec<(u32, u32)>,
}

/// `None` is an `#undef`.
type History = Vec<(BranchId, Option<Arc<Macro>>)>;

#[derive(Clone, Copy)]
enum Meaning {
    Stale,
    Plain,
    Macro { choice: u32, last_use: u32 },
}

impl<'db> MacroTable<'db> {
    /// Of more definitions than this in the branches of a file, the earlier ones are not considered.
    const MAX_ALTERNATIVES: usize = 256;

    pub fn new(db: &'db Database, file: File, expected_words: usize) -> Self {
        Self {
            conditionals: Conditionals::default(),
            outer: OuterMacros::new(db, file),
            own: FxHashMap::default(),
            meanings: FxHashMap::with_capacity_and_hasher(expected_words, Default::default()),
            branch_bound: Vec::new(),
            choices: Vec::new(),
            uses: Vec::new(),
        }
    }

    /// `None` undefines it.
    pub fn define(&mut self, word: Word, definition: Option<Arc<Macro>>) {
        let branch = self.conditionals.branch();
        let history = self.own.entry(word).or_default();
        while history.pop_if(|(earlier, _)| *earlier >= branch).is_some() {}
        history.push((branch, definition));
        self.meanings.entry(word).and_modify(|meaning| *meaning = Meaning::Stale);
    }

    pub fn leave_branch(&mut self) {
        self.meanings.extend(self.branch_bound.drain(..).map(|word| (word, Meaning::Stale)));
    }

    /// Where the file's own directives settle it.
    pub fn is_defined(&self, word: Word) -> Option<bool> {
        let (branch, definition) = self.own.get(&word)?.last()?;
        self.conditionals.is_inside(*branch).then_some(definition.is_some())
    }

    pub fn may_be_defined(&self, word: Word) -> bool {
        !self.candidates(word).is_empty()
    }

    #[inline]
    pub fn choice(&mut self, word: Word) -> Option<&Choice> {
        let meaning = match self.meanings.get(&word) {
            None | Some(Meaning::Stale) => self.resolve(word),
            Some(&meaning) => meaning,
        };
        if let Meaning::Macro { choice, .. } = meaning { Some(&self.choices[choice as usize]) } else { None }
    }

    fn resolve(&mut self, word: Word) -> Meaning {
        if self.own.get(&word).is_some_and(|history| history.iter().any(|(at, _)| *at != BranchId::default())) {
            self.branch_bound.push(word);
        }
        let certain = self.own.get(&word).and_then(|it| it.last()).filter(|(at, _)| self.conditionals.is_inside(*at));
        let choice = match certain {
            Some((_, definition)) => definition.clone().map(Choice::only),
            None => Choice::among(self.candidates(word)),
        };
        let meaning = choice.map_or(Meaning::Plain, |choice| {
            self.choices.push(choice);
            Meaning::Macro { choice: self.choices.len() as u32 - 1, last_use: u32::MAX }
        });
        self.meanings.insert(word, meaning);
        meaning
    }

    fn candidates(&self, word: Word) -> Vec<Arc<Macro>> {
        let mut candidates = Vec::new();
        for (branch, definition) in self.own.get(&word).into_iter().flatten().rev().take(Self::MAX_ALTERNATIVES) {
            let is_certain = self.conditionals.is_inside(*branch);
            if is_certain || !self.conditionals.excludes(*branch) {
                candidates.extend(definition.clone());
            }
            if is_certain {
                return candidates;
            }
        }
        candidates.extend(self.outer.candidates(word));
        candidates
    }

    pub fn note_use(&mut self, name: &Token) {
        if let Some(Meaning::Macro { choice, last_use }) = self.meanings.get_mut(&name.word)
            && std::mem::replace(last_use, name.span.start) != name.span.start
        {
            self.uses.push((name.span.start, *choice));
        }
    }

    /// The identifiers that some definitions may come to, through all others. `visit` sees each definition on the way.
    pub fn reachable_names(
        &mut self,
        mut unvisited: Vec<Arc<Macro>>,
        mut visit: impl FnMut(&Macro),
    ) -> Vec<Token<'static>> {
        let (mut seen, mut names) = (FxHashSet::default(), Vec::new());
        while let Some(definition) = unvisited.pop() {
            visit(&definition);
            for name in definition.replacement().names().filter(|name| seen.insert(name.word)) {
                names.push(*name);
                unvisited.extend(
                    self.choice(name.word).into_iter().flat_map(|it| it.chosen.iter().chain(&it.rivals)).cloned(),
                );
            }
        }
        names
    }

    /// In the order of their offsets.
    pub fn take_uses(&mut self) -> Vec<(u32, u32)> {
        self.uses.sort_unstable();
        std::mem::take(&mut self.uses)
    }

    pub fn choice_at(&self, index: u32) -> &Choice {
        &self.choices[index as usize]
    }

    pub fn own_words(&self) -> impl Iterator<Item = Word> {
        self.own.keys().copied()
    }

    pub fn words(&self) -> impl Iterator<Item = Word> {
        self.meanings.keys().copied()
    }
}
