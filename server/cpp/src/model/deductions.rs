//! The classes that reach a mixin without being written as a template's argument: `Doubled twice(pump);`.
//!
//! Finding them means typing every body that names the mixin, so it is done only where it could override something.

use devirt_cpp_syntax::ast::{BodyOwner, Parameter, Scope, Type, TypeBase};
use devirt_model::{BodyId, Db, File, Name};
use rustc_hash::FxHashMap;

use super::identity::is_mixin;
use crate::body;
use crate::index::declarations::NameKey;
use crate::index::keys;
use crate::index::mentions::{bodies_naming, files_naming};
use crate::index::symbols::{lexical_scopes, symbols};
use crate::index::written::last_name;
use crate::item::{ClassRef, FunctionRef, outline};
use crate::resolve::Resolver;
use crate::ty::Bindings;

/// Through how many function templates an argument is followed.
const MAX_TEMPLATES: usize = 16;
/// A template that more files name is not followed, and may be given any class.
const MAX_FILES: usize = 48;

/// A file in which the class may become the base of a mixin.
pub fn deduced_as_base(resolver: &Resolver, class: ClassRef) -> Option<File> {
    let db = resolver.db;
    let by_method = mixins_by_method(db);
    let mut mixins: Vec<Name> = Vec::new();
    let mut add = |each: ClassRef| {
        let methods = symbols(db, each.file).methods(each.index).iter();
        let names = methods.map(|&index| outline(db, each.file).functions[index as usize].path.name);
        mixins.extend(names.filter_map(|name| by_method.get(&name)).flatten());
        true
    };
    if !by_method.is_empty() {
        add(class);
        resolver.walk_bases(class, add);
    }
    mixins.sort_unstable();
    mixins.dedup();
    mixins.into_iter().find_map(|mixin| match deduced_arguments(db, NameKey::new(db, mixin)) {
        Ok(arguments) => arguments.iter().find(|(each, _)| each.has_same_pattern(class)).map(|&(_, file)| file),
        Err(file) => Some(*file),
    })
}

/// For each name of a method that may override, the mixins that have one, or the function that a local mixin is in.
#[salsa::tracked]
fn mixins_by_method(db: &dyn Db) -> FxHashMap<Name, Vec<Name>> {
    let mut all: FxHashMap<Name, Vec<Name>> = FxHashMap::default();
    for &file in db.lookup(keys::parameter_base()) {
        let classes =
            (0..outline(db, file).classes.len() as u32).map(|index| ClassRef::new(file, index, Bindings::NONE));
        for class in classes.filter(|&class| is_mixin(db, class)) {
            let around = lexical_scopes(outline(db, file), class.syntax(db).scope).find_map(|scope| match scope {
                Scope::Body(body) => function_template(db, BodyId::new(db, file, body)),
                _ => None,
            });
            for &index in symbols(db, file).methods(class.index) {
                let name = FunctionRef::new(file, index, Bindings::NONE).syntax(db).path.name;
                if keys::is_virtual_name(db, name) {
                    all.entry(name).or_default().push(around.unwrap_or(class.name(db)));
                }
            }
        }
    }
    all
}

/// The classes of the arguments from which those of a template are deduced, or those of a function that uses it.
/// Where there are too many to follow, it gives a file that has some.
#[salsa::tracked]
fn deduced_arguments(db: &dyn Db, template: NameKey) -> Result<Vec<(ClassRef, File)>, File> {
    let (mut templates, mut arguments) = (vec![template.name(db)], Vec::new());
    for next in 0.. {
        let Some(&name) = templates.get(next) else { break };
        match files_naming(db, name) {
            files @ [first, ..] if files.len() > MAX_FILES || next >= MAX_TEMPLATES => return Err(*first),
            _ => {}
        }
        for body in bodies_naming(db, name) {
            let deduced = deduced_in(db, body).iter().filter(|(callee, _)| *callee == name);
            arguments.extend(deduced.map(|&(_, class)| (class, body.file(db))));
            templates.extend(function_template(db, body).filter(|user| !templates.contains(user)));
        }
    }
    Ok(arguments)
}

#[salsa::tracked(returns(deref))]
fn deduced_in(db: &dyn Db, body: BodyId) -> Vec<(Name, ClassRef)> {
    body::trace(db, body).deduced
}

/// The name of the body's function, if that is a template that can deduce a class from an argument.
fn function_template(db: &dyn Db, body: BodyId) -> Option<Name> {
    let &BodyOwner::Function(index) = outline(db, body.file(db)).bodies.get(body.index(db) as usize)? else {
        return None;
    };
    let function = FunctionRef::new(body.file(db), index, Bindings::NONE);
    let (template, syntax) = (Resolver::new(db).template_parameters(function), function.syntax(db));
    let deduces = |parameter: &Parameter| {
        let is_own = |written: &Type| template.iter().any(|each| last_name(written) == Some(each.name));
        let inside = if let TypeBase::Named(path) = &parameter.declared.base { path.arguments() } else { None };

        is_own(&parameter.declared) || inside.into_iter().flatten().any(is_own)
    };
    syntax.parameters.iter().any(deduces).then_some(syntax.path.name)
}
