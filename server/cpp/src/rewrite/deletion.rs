//! Deleting a family of methods, with their definitions and comments.

use devirt_cpp_syntax::positions;
use devirt_model::{BodyId, ClassId, Db, Deleted, Edit, File, Key, KeyKind, Location, MethodId, Name, Patch, Safety};

use super::leading_macros::with_leading_macros;
use super::leftovers::{leaves_something_unused, may_break_template, polymorphism_after};
use super::written_position;
use crate::index::mentions::files_naming;
use crate::item::{FunctionRef, outline, qualifier_name};
use crate::model::identity::function_of;
use crate::model::linking::definitions;
use crate::resolve::{Resolver, declaration_of, method_definitions};
use crate::ty::Bindings;

pub fn delete_family(db: &dyn Db, family: &[MethodId]) -> Option<Patch> {
    if !can_delete(db, family, &Deleted::default()) {
        return None;
    }
    Some(Patch { edits: deletions(db, family)?, safety: Safety::Unsafe })
}

/// Whether what is left compiles without a new warning.
pub fn can_delete(db: &dyn Db, family: &[MethodId], deleted: &Deleted) -> bool {
    let Some(name) = family.first().map(|method| method.get(db).name) else { return false };
    let resolver = Resolver::new(db);
    let mut classes: Vec<ClassId> = family.iter().map(|method| method.class).collect();
    classes.dedup();
    let bodies: Vec<BodyId> = family.iter().flat_map(|&method| definitions(db, method)).collect();
    let is_brought_in = |file: File| outline(db, file).usings.iter().any(|using| using.path.name == name);
    let has_stray = |file| defined_out_of_line(db, file, name).any(|each| declaration_of(&resolver, each).is_none());
    !(files_naming(db, name).any(is_brought_in)
        || db.lookup(Key::new(KeyKind::Defines, &name)).iter().any(|&file| has_stray(file))
        || classes.iter().any(|&class| polymorphism_after(db, class, family).is_none())
        || classes.iter().any(|&class| may_break_template(db, class, family))
        || leaves_something_unused(db, &bodies, &classes, deleted))
}

/// `None` where a declaration or a definition cannot be cut out of its text.
pub fn deletions(db: &dyn Db, methods: &[MethodId]) -> Option<Vec<Edit>> {
    let (resolver, mut places) = (Resolver::new(db), Vec::new());
    for &method in methods {
        let declaration = function_of(db, method)?.pattern();
        let apart = method_definitions(&resolver, declaration).into_iter().filter(|each| *each != declaration);
        for function in apart.chain([declaration]) {
            places.push(place_of(db, function)?);
        }
    }
    places.sort_by_key(|place| place.sort_key(db));
    let in_file = |places: &[Location]| {
        let file = places[0].file;
        Edit::member_deletions(file, file.text(db), places.iter().map(|place| place.span).collect())
    };
    Some(places.chunk_by(|one, other| one.file == other.file).flat_map(in_file).collect())
}

/// The definitions of this name with a qualifier.
fn defined_out_of_line(db: &dyn Db, file: File, name: Name) -> impl Iterator<Item = FunctionRef> {
    let named = (0..).zip(&outline(db, file).functions).filter(move |(_, each)| each.path.name == name);
    named
        .filter(|(_, each)| qualifier_name(&each.path).is_some())
        .map(move |(index, _)| FunctionRef::new(file, index, Bindings::NONE))
}

fn place_of(db: &dyn Db, function: FunctionRef) -> Option<Location> {
    let (text, whole) = (function.file.text(db), written_position(db, function)?.position.whole);
    let all = &positions(db, function.file)?.functions;
    // `virtual int width(), height();`
    let is_shared = all.iter().filter(|other| other.position.whole.start == whole.start).count() > 1;
    if is_shared || !has_whole_directives(text.get(whole.range())?) {
        return None;
    }
    Some(Location { file: function.file, span: with_leading_macros(db, text, whole)? })
}

/// Each `#if` in it ends in it, and it defines no macro.
fn has_whole_directives(code: &str) -> bool {
    let mut directives = code.lines().filter_map(|line| Some(line.trim_start().strip_prefix('#')?.trim_start()));
    let step = |depth: u32, directive: &str| match directive {
        _ if directive.starts_with("if") => Some(depth + 1),
        _ if directive.starts_with("endif") => depth.checked_sub(1),
        _ if directive.starts_with("el") => Some(depth).filter(|&depth| depth > 0),
        _ => None,
    };
    directives.try_fold(0, step) == Some(0)
}
