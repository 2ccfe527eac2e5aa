//! Which bodies and unresolved calls may use a virtual method, as far as their words tell.

use devirt_cpp_syntax::ast::{Flags, Function, Layer};
use devirt_cpp_syntax::{IncludeClosure, meets, sees};
use devirt_model::{CallId, Db, File, Key, KeyKind, Word};
use rustc_hash::FxHashMap;

use super::keys::{self, CppKey};
use super::units::is_unit;
use crate::builtins;
use crate::item::{SAYS_VIRTUAL, outline};

/// A name that this many files declare is taken to be in sight of all.
const WIDESPREAD: usize = 256;

/// Those that name a method which is virtual in some class.
pub fn possible(db: &dyn Db, file: File) -> Vec<u32> {
    naming(db, file, |declaring| !declaring.is_empty())
}

/// A header may count on its includer, but a unit calls only what it includes, unless an `#include` was not found.
pub fn likely(db: &dyn Db, file: File) -> Vec<u32> {
    if !is_unit(db, file) {
        return possible(db, file);
    }
    let sight = IncludeClosure::of(db, file);
    let is_in_sight = |&other: &File| sight.contains(other) || builtins::is_builtin(db, other);
    naming(db, file, |declaring| declaring.len() >= WIDESPREAD || declaring.iter().any(is_in_sight))
}

/// Whether some virtual method has the call's name, takes its arguments, and is compiled together with it.
pub fn has_virtual_callee(db: &dyn Db, call: CallId) -> bool {
    let (file, name) = (call.body.file(db), call.get(db).name);
    let count = call.unresolved(db).and_then(|unresolved| unresolved.argument_count);
    let fits = |each: &Function| {
        each.path.name == name && each.flags.intersects(SAYS_VIRTUAL) && count.is_none_or(|count| takes(each, count))
    };
    let declares = |other: File| outline(db, other).functions.iter().any(fits);
    let declaring = db.lookup(Key::new(KeyKind::Virtual, &name));
    declaring.iter().any(|&other| (sees(db, file, other) || builtins::is_builtin(db, other)) && declares(other))
        || declaring.iter().any(|&other| declares(other) && meets(db, file, other))
}

fn takes(function: &Function, count: usize) -> bool {
    let has_pack = function.parameters.iter().any(|each| each.declared.layers.outermost() == Some(Layer::Pack));
    let required = function.parameters.iter().filter(|each| !each.has_default).count();
    has_pack || count >= required && (count <= function.parameters.len() || function.flags.contains(Flags::VARIADIC))
}

/// `counts` is given the files that declare a virtual method of some name.
fn naming(db: &dyn Db, file: File, counts: impl Fn(&[File]) -> bool) -> Vec<u32> {
    let bodies = &file.content(db).bodies;
    if bodies.is_empty() || sees_virtual_operator(db, file) {
        return (0..bodies.len() as u32).collect();
    }
    let mut is_virtual = judging_words(db, counts);
    (0..).zip(bodies).filter(|(_, body)| body.words.iter().any(&mut is_virtual)).map(|(index, _)| index).collect()
}

/// Tells the words by which a statement of the file can use a virtual method. `None` if it can without any.
pub fn virtual_words(db: &dyn Db, file: File) -> Option<impl FnMut(Word) -> bool> {
    (!sees_virtual_operator(db, file)).then(|| judging_words(db, |declaring| !declaring.is_empty()))
}

fn judging_words(db: &dyn Db, counts: impl Fn(&[File]) -> bool) -> impl FnMut(Word) -> bool {
    let mut known = FxHashMap::default();
    move |word| *known.entry(word).or_insert_with(|| counts(db.lookup(Key::of_word(KeyKind::Virtual, word))))
}

/// Any expression may call one. Outside `std` the built-in library stands in for a project's own copy of it.
fn sees_virtual_operator(db: &dyn Db, file: File) -> bool {
    let sees_any = |key: Key| db.lookup(key).iter().any(|&other| IncludeClosure::of(db, file).contains(other));
    sees_any(keys::virtual_operator())
        || sees_any(CppKey::StandardVirtualOperator.into()) && db.lookup(CppKey::Namespace("", "std")).contains(&file)
}
