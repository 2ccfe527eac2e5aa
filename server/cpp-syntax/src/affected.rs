//! Which files must be read again when the directives of one have changed.

use devirt_model::paths::file_name;
use devirt_model::{Data, Database, File, Key, KeyKind, Word, Words, spelling};
use rustc_hash::FxHashSet;

use crate::closure::Closure;
use crate::includes::{ResolvedIncludes, possible_includers};
use crate::preprocess::{applies_anywhere, is_chosen_by_includes, preferred_over};
use crate::scan::Directives;

/// Besides its identifiers, a file mentions its own path and the name of each file that it includes.
pub fn affected_words(db: &Database, file: File, old: &Data) -> Vec<Word> {
    let (old, new) = (old.get::<Directives>(), Directives::of(db, file));
    let name = file_name(file.path(db));
    let comes_or_goes = old.is_none() || new.is_none();
    let namesakes = if comes_or_goes { db.peek(Key::new(KeyKind::FileName, name)) } else { &[] };
    let nothing = Directives::default();
    let (old, new) = (old.unwrap_or(&nothing), new.unwrap_or(&nothing));
    let (before, after) = (ResolvedIncludes::new(db, file, old), ResolvedIncludes::new(db, file, new));
    let is_fragment = |file: &File| Directives::of(db, *file).is_some_and(|it| it.fragment.is_some());
    let fragments = Vec::from_iter(before.files.iter().chain(&after.files).copied().filter(is_fragment));

    // Whether these are read on their own depends on how they are included.
    let reached = Closure::of(db, fragments.iter().copied().chain(namesakes.iter().copied().filter(is_fragment)));
    let mut words = Vec::from_iter(reached.files().filter(is_fragment).map(|fragment| Word::new(fragment.path(db))));
    if old.fragment.is_some() || new.fragment.is_some() || namesakes.iter().any(is_fragment) {
        words.push(Word::new(name));
        // An include may have it in another letter case.
        let includers = possible_includers(db, file).iter().filter_map(|&includer| Directives::of(db, includer));
        let written = includers.flat_map(|directives| &directives.includes).map(|include| file_name(&include.path));
        words.extend(written.filter(|each| spelling::folded(each) == spelling::folded(name)).map(Word::new));
    }
    let [was, is] = [old, new].map(|it| it.fragment.as_ref().map(|fragment| &fragment.undefined));
    if was != is {
        words.extend(was.into_iter().chain(is).flat_map(Words::iter));
    }

    let may_undefine_any = before != after && !fragments.is_empty();
    let mut for_includers = FxHashSet::default();
    for definition in old.macros.iter().chain(&new.macros) {
        let (was, is) = (old.macros_named(definition.word), new.macros_named(definition.word));
        let is_replaced = || !was.is_empty() && !is.is_empty() && preferred_over(db, file, definition.word).is_some();
        let has_changed = may_undefine_any || was != is && !is_replaced();
        if has_changed && (old.is_header || new.is_header) && applies_anywhere(definition) {
            words.push(definition.word);
        } else if has_changed {
            for_includers.insert(definition.word);
        }
    }
    if !possible_includers(db, file).is_empty() {
        if before != after || comes_or_goes {
            for_includers.extend(words_that_came_or_went(db, file, &before, &after, namesakes));
        }
        words.extend(includers_that_mention(db, file, for_includers).map(|includer| Word::new(includer.path(db))));
    }
    words
}

/// The macros that an includer may now choose otherwise. A namesake may have been what its `#include` meant.
fn words_that_came_or_went(
    db: &Database,
    file: File,
    before: &ResolvedIncludes,
    after: &ResolvedIncludes,
    namesakes: &[File],
) -> FxHashSet<Word> {
    let [old, new] = [before, after].map(|includes| Closure::of(db, includes.files.iter().copied()));
    // Through a cycle the old closure takes in the new includes, so that all of both is suspect.
    let cycle = (old.contains(file) || new.contains(file)).then(|| before.files.iter().chain([&file]));
    let suspect = Closure::of(db, namesakes.iter().chain(cycle.into_iter().flatten()).copied());
    let files =
        old.files().chain(new.files()).filter(|&file| old.contains(file) != new.contains(file)).chain(suspect.files());
    let macros = files.filter_map(|file| Directives::of(db, file)).flat_map(|directives| &directives.macros);
    let mut frameworks = (old.frameworks | before.frameworks) ^ (new.frameworks | after.frameworks);
    frameworks |= suspect.frameworks | (before.frameworks ^ after.frameworks);
    let macros = macros.filter(|definition| is_chosen_by_includes(db, definition)).map(|definition| definition.word);
    macros.chain(frameworks.macro_words()).collect()
}

fn includers_that_mention(db: &Database, file: File, words: FxHashSet<Word>) -> impl Iterator<Item = File> {
    let mut includers = FxHashSet::default();
    let mut unvisited = Vec::from_iter((!words.is_empty()).then_some(file));
    while let Some(file) = unvisited.pop() {
        unvisited.extend(possible_includers(db, file).iter().filter(|&&includer| includers.insert(includer)));
    }
    let mentioners = words.into_iter().flat_map(|word| db.peek(Key::of_word(KeyKind::Mentions, word)));
    mentioners.copied().filter(move |mentioner| includers.remove(mentioner))
}
