//! Which definitions from outside a file a name may have there.
//!
//! A header is read once, whoever includes it, so macros are found by name. The first of these that has any gives
//! the candidates: the files that it includes and the settings; a framework that it includes; any header or framework.

use std::cell::OnceCell;
use std::sync::Arc;

use devirt_model::{Database, Db, File, Key, KeyKind, Word};
use rustc_hash::FxHashMap;

use super::definition::Macro;
use super::frameworks::{FrameworkSet, built_ins_named};
use crate::closure::Closure;
use crate::includes::included_files;
use crate::lexer::Lexer;
use crate::scan::Directives;
use crate::token::{Kind, Marks, looks_like_macro};

/// The definition that is expanded, and those that other builds may have.
pub(crate) struct Choice {
    /// `None` where the name is better left as it is.
    pub chosen: Option<Arc<Macro>>,
    pub rivals: Vec<Arc<Macro>>,
}

impl Choice {
    pub fn only(definition: Arc<Macro>) -> Self {
        Self { chosen: Some(definition), rivals: Vec::new() }
    }

    /// Takes the definition that shows most, so that the others add least.
    pub fn among(mut candidates: Vec<Arc<Macro>>) -> Option<Self> {
        let first = candidates.first()?;
        let is_optional =
            candidates.iter().all(|it| it.is_unlikely()) || candidates.len() == 1 && first.is_conditional();
        // `#define close _close` is for some builds alone, and must not rename a method in the others.
        if is_optional && !looks_like_macro(first.name()) && !first.replacement().shapes_hierarchy() {
            return Some(Self { chosen: None, rivals: candidates });
        }
        if candidates.len() > 1 {
            candidates.sort_by(|one, other| one.text_after_name().cmp(other.text_after_name()));
            candidates.dedup_by(|one, other| one == other);
            candidates.sort_by_cached_key(|definition| {
                let it = definition.replacement();
                (
                    it.shapes_hierarchy(),
                    it.used_parameter_count(),
                    exports(definition),
                    !definition.is_unlikely(),
                    it.pieces.len(),
                )
            });
        }
        Some(Self { chosen: candidates.pop(), rivals: candidates })
    }
}

/// A class that is exported on one system is API, though the macro is empty on the others.
fn exports(definition: &Macro) -> bool {
    ["dllexport", "\"default\"", "Q_DECL_EXPORT"].iter().any(|sign| definition.text_after_name().contains(sign))
}

pub(crate) struct OuterMacros<'db> {
    db: &'db Database,
    file: File,
    configured: &'db FxHashMap<Word, Vec<Arc<Macro>>>,
    closure: OnceCell<Closure<'db>>,
}

impl<'db> OuterMacros<'db> {
    pub fn new(db: &'db Database, file: File) -> Self {
        Self { db, file, configured: configured_macros(db), closure: OnceCell::new() }
    }

    pub fn candidates(&self, word: Word) -> Vec<Arc<Macro>> {
        let db = self.db;
        let definers = db.peek(Key::of_word(KeyKind::Macro, word));
        let built_ins = built_ins_named(word);
        let mut candidates = self.configured.get(&word).cloned().unwrap_or_default();
        if built_ins.is_empty() && definers.iter().all(|&definer| definer == self.file) {
            return candidates;
        }
        let others = || definers.iter().copied().filter(|&definer| definer != self.file);
        let definitions_in = |definer: File| {
            let exporter = Directives::of(db, definer).filter(|_| !is_undefined_by_fragment(db, definer, word));
            let definitions = exporter.map_or(&[][..], |it| it.macros_named(word));
            preferred_over(db, definer, word).map_or(definitions, std::slice::from_ref).iter()
        };
        candidates.extend(others().filter(|&it| self.closure().contains(it)).flat_map(definitions_in).cloned());
        if candidates.is_empty() {
            let is_included = |it: FrameworkSet| it.is_empty() || self.closure().frameworks.intersects(it);
            candidates.extend(built_ins.iter().find(|it| is_included(it.framework)).map(|it| it.definition.clone()));
        }
        if candidates.is_empty() {
            let headers = others().filter(|&definer| Directives::of(db, definer).is_some_and(|it| it.is_header));
            candidates.extend(headers.flat_map(definitions_in).filter(|it| applies_anywhere(it)).cloned());
        }
        if candidates.is_empty() {
            candidates.extend(built_ins.iter().map(|it| &it.definition).find(|it| applies_anywhere(it)).cloned());
        }
        candidates
    }

    fn closure(&self) -> &Closure<'db> {
        self.closure.get_or_init(|| Closure::of(self.db, [self.file]))
    }
}

/// A header defines `HANDLE(x)` for the table that it includes next, and leaves the `#undef` to that.
fn is_undefined_by_fragment(db: &dyn Db, definer: File, word: Word) -> bool {
    let mut fragments = included_files(db, definer).iter().filter_map(|&it| Directives::of(db, it)?.fragment.as_ref());
    fragments.any(|fragment| fragment.undefined.contains(word))
}

/// The built-in macro that stands in for that of a framework's own header.
pub(crate) fn preferred_over(db: &dyn Db, header: File, word: Word) -> Option<&'static Arc<Macro>> {
    let mut preferred = built_ins_named(word).iter().filter(|it| it.is_preferred);
    let found = preferred.find(|it| it.framework == FrameworkSet::of_header(header.path(db)))?;
    Some(&found.definition)
}

/// Whether the files that use a macro can read otherwise when they start or cease to include it.
pub(crate) fn is_chosen_by_includes(db: &Database, definition: &Macro) -> bool {
    let is_only_one = match db.peek(Key::of_word(KeyKind::Macro, definition.word)) {
        &[only] => Directives::of(db, only).is_some_and(|it| it.is_header),
        _ => false,
    };
    let has_others =
        !built_ins_named(definition.word).is_empty() || configured_macros(db).contains_key(&definition.word);
    !is_only_one || has_others || !applies_anywhere(definition)
}

/// A header may count on its includer, or on a generated header, for `LIB_API`. But `OK` or `MAX_SIZE` may well be an
/// enumerator in a file that does not include the macro of that name.
pub(crate) fn applies_anywhere(definition: &Macro) -> bool {
    let name = definition.name();
    let is_constant = || {
        let first = Lexer::of_line(definition.text_after_name()).next_token().kind;
        first.is_literal() || matches!(first, Kind::OpenParen | Kind::Plus | Kind::Tilde | Kind::Cast | Kind::Sizeof)
    };
    name.contains('_')
        && looks_like_macro(name)
        && !name.starts_with("__")
        && (definition.is_function_like() || !is_constant())
}

#[salsa::tracked]
fn configured_macros(db: &dyn Db) -> FxHashMap<Word, Vec<Arc<Macro>>> {
    let mut macros: FxHashMap<Word, Vec<Arc<Macro>>> = FxHashMap::default();
    for text in db.config().compilation.definitions.iter().chain(&db.config().frameworks.macros) {
        let definition = Arc::new(Macro::new(text, Marks::empty()));
        macros.entry(definition.word).or_default().push(definition);
    }
    macros
}
