//! What compilers guess at a virtual call: GCC from the bodies that a translation unit sees, HotSpot from the classes
//! that are loaded.

use devirt_model::{
    BodyId, Callee, ClassId, ClassKind, Db, File, Key, KeyKind, Language, MethodId, VirtualCall, paths,
};
use rustc_hash::FxHashSet;

use crate::answer::guard_limit;
use crate::dispatch::{Slot, dispatch};
use crate::hierarchy::{children, cone, derives};
use crate::instantiation::may_be_constructed_by_project;
use crate::shapes::owner_name;
use crate::verdict::by_hierarchy;
use crate::wording::{class_text, method_text};
use crate::{Site, Verdict};

pub(crate) const CLANG_LTO: &str = "`-flto -fwhole-program-vtables -fvisibility=hidden`";
/// The first version that guards for more than one body.
const GCC_WITH_SEVERAL_GUARDS: u32 = 16;
const MAX_COMPILING_FILES: usize = 24;
/// In a hierarchy this small, all the classes that can arrive at a call are taken to do so.
pub(crate) const MAX_PRESUMED_CLASSES: usize = 6;

/// How HotSpot binds a call without a profile.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Binding {
    Hierarchy,
    /// An interface call, where a single class and its subclasses implement the interface.
    Implementor,
}

/// The source files that compile a body: its own, or for a header those that include it and name its function.
pub(crate) fn compiling_files(db: &dyn Db, body: BodyId) -> Vec<File> {
    let (file, semantics) = (body.file(db), db.front_end(Language::Cpp).semantics);
    let file_name = paths::file_name(file.path(db));
    let includes_it =
        |other: &File| *other != file && semantics.is_unit(db, *other) && semantics.sees(db, *other, file);
    let keys = [Key::new(KeyKind::Mentions, &owner_name(db, body)), Key::new(KeyKind::Includes, file_name)];
    let users = keys.into_iter().filter(|_| !semantics.is_unit(db, file)).map(|key| {
        let mut files = Vec::from_iter(db.lookup(key).iter().copied().filter(|it| it.is_source(db)));
        files.retain(|other| other.language(db) == Language::Cpp);
        files.sort_by_key(|other| (other.is_test(db), other.path(db)));
        Vec::from_iter(files.into_iter().take(MAX_COMPILING_FILES).filter(includes_it))
    });
    users.into_iter().find(|files| !files.is_empty()).unwrap_or_else(|| vec![file])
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
    (1..=gcc_guard_limit(None)).contains(&bodies.len())
}

/// By the major version, or for the newest.
pub(crate) fn gcc_guard_limit(version: Option<u32>) -> usize {
    if version.is_some_and(|major| major < GCC_WITH_SEVERAL_GUARDS) { 1 } else { guard_limit(Language::Cpp) as usize }
}

/// Whether the hierarchy alone, which is all that a compiler looks at, leaves one body.
pub(crate) fn is_single(db: &dyn Db, slot: Slot) -> bool {
    by_hierarchy(db, slot).verdict == Verdict::Monomorphic
}

pub(crate) fn binding(db: &dyn Db, site: &Site) -> Option<Binding> {
    let Callee::Virtual(call) = &site.call.get(db).callee else { return None };
    binding_of(db, call, site.location.file)
}

pub(crate) fn binding_of(db: &dyn Db, call: &VirtualCall, file: File) -> Option<Binding> {
    let slot = Slot::of_call(db, call).seen_from(db, file);
    let is_class = |class: ClassId| class.get(db).kind != ClassKind::Interface;
    if !is_single(db, slot) {
        return None;
    } else if is_class(slot.root(db)) {
        return Some(Binding::Hierarchy);
    }
    let (root, view) = (slot.root(db), slot.view(db));
    let inherits_it =
        |class: ClassId| class.get(db).bases.iter().any(|it| is_class(it.class) && derives(db, it.class, root));
    let implementors = cone(db, root).iter().filter(|&&it| is_class(it) && view.has_class(db, it) && !inherits_it(it));
    (implementors.count() == 1).then_some(Binding::Implementor)
}

/// Whether it does so whatever the run, given that the targets are short.
pub(crate) fn is_inlined_by_hotspot(db: &dyn Db, site: &Site) -> bool {
    let has_few_classes = site.answer.class_count() <= guard_limit(Language::Java) as usize;
    site.answer.verdict.is_complete() && has_few_classes || binding(db, site).is_some()
}

/// What makes a C++ call direct, given that the hierarchy leaves it one body.
pub(crate) fn remedy(db: &dyn Db, slot: Slot) -> String {
    final_remedy(db, slot)
        .unwrap_or_else(|| format!("it needs LTO to become direct (Clang: {CLANG_LTO}); `final` does not help"))
}

pub(crate) fn final_remedy(db: &dyn Db, slot: Slot) -> Option<String> {
    let (root, target) = (slot.root(db), *by_hierarchy(db, slot).targets.first()?);
    if children(db, root).classes.is_empty() {
        Some(format!("`final` on {} makes it direct", class_text(db, root)))
    } else {
        let is_alone = target == slot.method(db) && dispatch(db, slot).methods().count() == 1;
        is_alone.then(|| format!("`final` on {} makes it direct", method_text(db, target)))
    }
}
