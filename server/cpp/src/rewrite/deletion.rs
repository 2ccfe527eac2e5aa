//! Deleting a family of methods, with their definitions and comments.

use devirt_cpp_syntax::positions;
use devirt_model::{BodyId, ClassId, Db, Edit, File, Key, KeyKind, MethodId, Name, Patch, Safety, with_surroundings};

use super::leading_macros::with_leading_macros;
use super::leftovers::{leaves_something_unused, may_break_template, polymorphism_after};
use super::written_position;
use crate::index::mentions::files_naming;
use crate::item::{FunctionRef, outline, qualifier_name};
use crate::model::identity::function_of;
use crate::resolve::{Resolver, declaration_of, method_definitions};
use crate::ty::Bindings;

pub fn delete_methods(db: &dyn Db, methods: &[MethodId]) -> Option<Patch> {
    let resolver = Resolver::new(db);
    let mut functions: Vec<FunctionRef> = Vec::new();
    for &method in methods {
        let declaration = function_of(db, method)?.pattern();
        for function in [declaration].into_iter().chain(method_definitions(&resolver, declaration)) {
            functions.extend(Some(function).filter(|function| !functions.contains(function)));
        }
    }
    let mut classes: Vec<ClassId> = methods.iter().map(|method| method.class).collect();
    classes.dedup();
    let bodies = functions.iter().filter_map(|each| Some(BodyId::new(db, each.file, each.syntax(db).body?)));
    let name = methods.first()?.get(db).name;
    let is_brought_in = |file: File| outline(db, file).usings.iter().any(|using| using.path.name == name);
    let has_stray = |file| defined_out_of_line(db, file, name).any(|each| declaration_of(&resolver, each).is_none());
    if files_naming(db, name).any(is_brought_in)
        || db.lookup(Key::new(KeyKind::Defines, &name)).iter().any(|&file| has_stray(file))
        || classes.iter().any(|&class| polymorphism_after(db, class, methods).is_none())
        || classes.iter().any(|&class| may_break_template(db, class, methods))
        || leaves_something_unused(db, &Vec::from_iter(bodies), &classes)
    {
        return None;
    }
    let mut edits: Vec<Edit> = functions.iter().map(|&function| removal(db, function)).collect::<Option<_>>()?;
    edits.sort_by_key(|each| each.location.sort_key(db));
    Some(Patch { edits: Edit::joined(edits), safety: Safety::Unsafe })
}

/// The definitions of this name with a qualifier.
fn defined_out_of_line(db: &dyn Db, file: File, name: Name) -> impl Iterator<Item = FunctionRef> {
    let named = (0..).zip(&outline(db, file).functions).filter(move |(_, each)| each.path.name == name);
    named
        .filter(|(_, each)| qualifier_name(&each.path).is_some())
        .map(move |(index, _)| FunctionRef::new(file, index, Bindings::NONE))
}

fn removal(db: &dyn Db, function: FunctionRef) -> Option<Edit> {
    let (text, whole) = (function.file.text(db), written_position(db, function)?.position.whole);
    let all = &positions(db, function.file)?.functions;
    // `virtual int width(), height();`
    let is_shared = all.iter().filter(|other| other.position.whole.start == whole.start).count() > 1;
    if is_shared || !has_whole_directives(text.get(whole.range())?) {
        return None;
    }
    Some(Edit::deletion(function.file, with_surroundings(text, with_leading_macros(db, text, whole)?)))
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
