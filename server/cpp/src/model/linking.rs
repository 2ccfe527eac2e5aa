//! What the linker will find: the bodies of methods, and the functions that have none.

use devirt_cpp_syntax::ast::{BodyOwner, Flags, Scope};
use devirt_model::{BodyId, Db, Effects, File, Language, MethodId, Name, Origin, doubts_about};

use super::identity::function_of;
use crate::body;
use crate::index::declarations::declarations;
use crate::index::keys::{self, CppKey};
use crate::index::symbols::Entity;
use crate::index::units::is_unit;
use crate::item::{FunctionRef, outline};
use crate::resolve::{Resolver, declaration_of, method_definitions};
use crate::ty::Bindings;

pub fn definitions(db: &dyn Db, method: MethodId) -> Vec<BodyId> {
    let Some(function) = function_of(db, method) else { return Vec::new() };
    let definitions = method_definitions(&Resolver::new(db), function.pattern());
    definitions.iter().filter_map(|each| Some(BodyId::new(db, each.file, each.syntax(db).body?))).collect()
}

pub fn is_inline(db: &dyn Db, body: BodyId) -> bool {
    let (file, resolver) = (body.file(db), Resolver::new(db));
    let Some(&BodyOwner::Function(index)) = outline(db, file).bodies.get(body.index(db) as usize) else { return false };
    let function = FunctionRef::new(file, index, Bindings::NONE);
    let says_inline = |function: FunctionRef| function.syntax(db).flags.contains(Flags::INLINE);
    matches!(function.syntax(db).scope, Scope::Class(_))
        || function.syntax(db).template.as_deref().is_some_and(|parameters| !parameters.is_empty())
        || says_inline(function)
        || declaration_of(&resolver, function).is_some_and(says_inline)
}

pub fn undefined_callees(db: &dyn Db, body: BodyId) -> Vec<Name> {
    const MAX_BODIES: usize = 64;
    let (mut bodies, mut names, mut visited) = (vec![body], Vec::new(), 0);
    while let Some(&each) = bodies.get(visited).filter(|_| visited < MAX_BODIES) {
        for callee in body::trace(db, each).callees {
            names.extend(is_undefined(db, callee).then(|| callee.syntax(db).path.name));
            // An inline function is emitted along with its caller. A virtual one is called through its vtable.
            let definition = callee.syntax(db).body.map(|index| BodyId::new(db, callee.file, index));
            let is_plain = !callee.syntax(db).flags.intersects(Flags::VIRTUAL | Flags::OVERRIDE);
            bodies.extend(definition.filter(|body| is_plain && !bodies.contains(body) && is_inline(db, *body)));
        }
        visited += 1;
    }
    names.sort_unstable();
    names.dedup();
    names
}

/// It goes by the name alone, so that no misread signature can make a claim.
pub fn is_undefined(db: &dyn Db, function: FunctionRef) -> bool {
    let syntax = function.syntax(db);
    let may_be_provided = Flags::DEFAULTED | Flags::DELETED | Flags::C_LINKAGE | Flags::EXPORTED | Flags::AMBIGUOUS;
    let is_exported = function.class(db).is_some_and(|class| class.syntax(db).flags.contains(Flags::EXPORTED));
    if syntax.body.is_some()
        || syntax.flags.intersects(may_be_provided)
        || is_exported
        || function.file.origin(db) != Origin::Project
    {
        return false;
    }
    !has_definition(db, function, |file| may_be_compiled(db, file))
}

/// By its name alone, and whether or not the definition is compiled.
pub fn is_defined(db: &dyn Db, function: FunctionRef) -> bool {
    has_definition(db, function, |_| true)
}

fn has_definition(db: &dyn Db, function: FunctionRef, counts: impl Fn(File) -> bool) -> bool {
    let name = function.syntax(db).path.name;
    let has_body = |file, entity| match entity {
        Entity::Function(index) => outline(db, file).functions[index as usize].body.is_some(),
        _ => false,
    };
    let is_found = match function.class(db) {
        Some(class) => db.lookup(CppKey::OutOfLine(&class.name(db), &name)).iter().any(|&file| counts(file)),
        None => {
            declarations(db, name).functions().any(|each| has_body(each.file, each.entity) && counts(each.file))
                || db.lookup(keys::defines(&name)).iter().any(|&file| counts(file))
        }
    };
    is_found || doubts_about(db, Language::Cpp, name, Effects::OVERRIDE).next().is_some()
}

fn may_be_compiled(db: &dyn Db, file: File) -> bool {
    let compiled = db.config().compilation.compiled_files.as_ref();
    compiled.is_none_or(|compiled| !is_unit(db, file) || compiled.contains(file.path(db)))
}
