//! GCC and Clang. GCC guesses at a call from the bodies that a translation unit sees.

mod forecast;

use devirt_model::{BodyId, CompilerFamily, Db, File, Key, KeyKind, Language, MethodId, paths};
use rustc_hash::FxHashSet;

use super::Toolchain;
use crate::dispatch::{Slot, dispatch};
use crate::hierarchy::children;
use crate::instantiation::may_be_constructed_by_project;
use crate::shapes::owner_name;
use crate::verdict::by_hierarchy;
use crate::wording::{class_text, method_text};

pub(super) static TOOLCHAIN: Toolchain = Toolchain {
    guards_on_classes: false,
    limit_text: "GCC's three bodies: where it sees more, it inlines none",
    guesses_targets: true,
    counts_whole_run: true,
    folds_bodies: true,
    has_binary_names: false,
    adds_bridges: false,
    has_reliable_stacks: false,
    charges_loop_head: false,
    forecast_heading: "What the compiler will do",
    forecast: forecast::of,
};

const GUARD_LIMIT: usize = Language::Cpp.rules().guard_limit as usize;
const CLANG_LTO: &str = "`-flto -fwhole-program-vtables -fvisibility=hidden`";
/// The first version that guards for more than one body.
const GCC_WITH_SEVERAL_GUARDS: u32 = 16;
const MAX_COMPILING_FILES: usize = 24;

/// The source files that compile a body: its own, or for a header those that include it and name its function.
pub(crate) fn compiling_files(db: &dyn Db, body: BodyId) -> Vec<File> {
    let file = body.file(db);
    let semantics = file.semantics(db);
    if semantics.is_unit(db, file) {
        return vec![file];
    }
    let is_source = |other: &File| other.is_source(db) && other.language(db) == file.language(db);
    let includes_it = |other: &File| semantics.is_unit(db, *other) && semantics.sees(db, *other, file);
    let file_name = paths::file_name(file.path(db));
    for key in [Key::new(KeyKind::Mentions, &owner_name(db, body)), Key::new(KeyKind::Includes, file_name)] {
        let mut files = Vec::from_iter(db.lookup(key).iter().copied().filter(is_source));
        files.sort_by_key(|other| (other.is_test(db), other.path(db)));
        files.truncate(MAX_COMPILING_FILES);
        files.retain(includes_it);
        if !files.is_empty() {
            return files;
        }
    }
    vec![file]
}

/// The bodies that GCC counts for a call in `file`. Abstract classes and those that nothing constructs have theirs
/// counted too, but in an anonymous namespace, where GCC knows better.
pub(crate) fn visible_bodies(db: &dyn Db, file: File, slot: Slot) -> Vec<MethodId> {
    let semantics = file.semantics(db);
    let sees = |other: File| other == file || semantics.sees(db, file, other);
    let receivers = dispatch(db, slot).receivers.iter().filter(|receiver| {
        let is_known_dead = || !receiver.is_concrete || !may_be_constructed_by_project(db, receiver.class);
        receiver.class.file(db).is_some_and(sees) && !(receiver.class.get(db).has_internal_linkage && is_known_dead())
    });
    let mut seen = FxHashSet::default();
    let bodies = receivers.map(|receiver| receiver.body).filter(|body| seen.insert(*body));
    let is_likely = |body: &MethodId| !body.get(db).is_abstract && !body.get(db).is_cold;
    let is_in_sight = |body: &MethodId| semantics.definitions(db, *body).iter().any(|each| sees(each.file(db)));
    bodies.filter(is_likely).filter(is_in_sight).collect()
}

/// Whether GCC guards and inlines that many.
pub(crate) fn is_guarded(bodies: &[MethodId]) -> bool {
    (1..=GUARD_LIMIT).contains(&bodies.len())
}

/// By the major version, or for the newest.
fn gcc_guard_limit(version: Option<u32>) -> usize {
    if version.is_some_and(|major| major < GCC_WITH_SEVERAL_GUARDS) { 1 } else { GUARD_LIMIT }
}

/// What makes a C++ call direct, given that the hierarchy leaves it one body.
pub(crate) fn remedy(db: &dyn Db, slot: Slot) -> String {
    final_remedy(db, slot)
        .unwrap_or_else(|| format!("it needs LTO to become direct (Clang: {CLANG_LTO}); `final` does not help"))
}

fn final_remedy(db: &dyn Db, slot: Slot) -> Option<String> {
    let (root, target) = (slot.root(db), *by_hierarchy(db, slot).targets.first()?);
    if children(db, root).classes.is_empty() {
        Some(format!("`final` on {} makes it direct", class_text(db, root)))
    } else {
        let is_alone = target == slot.method(db) && dispatch(db, slot).methods().count() == 1;
        is_alone.then(|| format!("`final` on {} makes it direct", method_text(db, target)))
    }
}

pub(crate) fn lto_flags(db: &dyn Db) -> &'static str {
    match family(db) {
        Some(CompilerFamily::Gcc) => "`-flto`",
        Some(CompilerFamily::Clang) => CLANG_LTO,
        Some(CompilerFamily::Msvc) => "`/GL /LTCG`",
        None => "`-flto`, and for Clang `-fwhole-program-vtables -fvisibility=hidden`",
    }
}

pub(crate) fn pgo_flags(db: &dyn Db) -> &'static str {
    match family(db) {
        Some(CompilerFamily::Msvc) => "`/GL /GENPROFILE`, a run, then `/USEPROFILE`",
        Some(CompilerFamily::Clang) => "`-fprofile-generate`, a run, `llvm-profdata merge`, then `-fprofile-use`",
        _ => "`-fprofile-generate`, a run, then `-fprofile-use`",
    }
}

fn family(db: &dyn Db) -> Option<CompilerFamily> {
    db.config().compilation.compiler.map(|compiler| compiler.family)
}
