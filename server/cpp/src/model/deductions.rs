//! The classes that reach a mixin without being written as a template's argument: `Doubled twice(pump);`.
//!
//! Finding them means typing every body that names the mixin, so each search is kept narrow.

use std::collections::BTreeSet;

use devirt_cpp_syntax::ast::{BodyOwner, Flags, Parameter, Scope, Type, TypeBase};
use devirt_cpp_syntax::sees;
use devirt_model::{BodyId, Db, File, Name, Word};
use rustc_hash::FxHashMap;

use super::identity::is_mixin;
use crate::body;
use crate::index::keys;
use crate::index::mentions::{bodies_naming, bodies_of_file_naming, files_naming};
use crate::index::symbols::{lexical_scopes, symbols};
use crate::index::written::last_name;
use crate::item::{ClassRef, FunctionRef, SAYS_VIRTUAL, is_destructor, outline};
use crate::library;
use crate::resolve::{Found, Likeness, Resolver, Want};
use crate::ty::Bindings;

/// Through how many function templates an argument is followed.
const MAX_TEMPLATES: usize = 16;
/// A template that more files name is not followed, and may be given any class.
const MAX_FILES: usize = 48;

/// A file in which the class may become the base of a mixin.
pub fn deduced_as_base(resolver: &Resolver, class: ClassRef) -> Option<File> {
    let db = resolver.db;
    let by_method = mixins_by_method(db);
    let mut mixins: Vec<Mixin> = Vec::new();
    let mut add = |each: ClassRef| {
        for &index in symbols(db, each.file).methods(each.index) {
            let method = FunctionRef::new(each.file, index, each.bindings);
            let namesakes = by_method.get(&method.syntax(db).path.name).into_iter().flatten();
            let alike = namesakes.filter(|(_, own)| resolver.compare_functions(*own, method) != Likeness::Different);
            mixins.extend(alike.map(|&(mixin, _)| mixin).filter(|_| method.syntax(db).flags.intersects(SAYS_VIRTUAL)));
        }
        true
    };
    if !by_method.is_empty() {
        add(class);
        resolver.walk_bases(class, add);
    }
    mixins.retain(|mixin| can_derive(resolver, mixin.class, class));
    mixins.into_iter().find_map(|mixin| match deduced_arguments(db, mixin.class.file, mixin.template) {
        Ok(arguments) => arguments.iter().find(|(each, _)| each.has_same_pattern(class)).map(|&(_, file)| file),
        Err(file) => Some(*file),
    })
}

/// A body that makes the class the base of a mixin which overrides nothing. That changes no target, only whether the
/// class can be final, so it is looked for just in the files that name both.
pub fn deducing_body(db: &dyn Db, class: ClassRef) -> Option<BodyId> {
    let names_class = |body: &BodyId| body.layout(db).is_some_and(|it| it.words.contains(Word::new(&class.name(db))));
    let mut throwing = library::DERIVING_FUNCTIONS.into_iter().flat_map(|name| bodies_naming(db, Name::new(name)));
    if let Some(body) = throwing.find(names_class) {
        return Some(body);
    }
    let by_file = deducible_by_file(db);
    let mut candidates = files_naming(db, class.name(db)).iter().filter_map(|&file| Some((file, by_file.get(&file)?)));
    candidates.find_map(|(file, templates)| {
        let is_deduced = |(callee, each): &(Name, ClassRef)| templates.contains(callee) && each.has_same_pattern(class);
        let mut bodies = templates.iter().flat_map(|&template| bodies_of_file_naming(db, file, template));
        bodies.find(|&body| deduced_in(db, body).iter().any(is_deduced))
    })
}

/// For each file, the mixins that it names, and the function templates that may hand them their arguments.
#[salsa::tracked]
fn deducible_by_file(db: &dyn Db) -> FxHashMap<File, Vec<Name>> {
    let mut all: FxHashMap<File, Vec<Name>> = FxHashMap::default();
    for mixin in mixins(db).iter().filter(|mixin| !mixin.class.is_library(db)) {
        let own = vec![(mixin.class.file, mixin.template)];
        for &(home, template) in handing_templates(db, mixin.class.file, mixin.template).as_ref().unwrap_or(&own) {
            users(db, home, template).for_each(|file| all.entry(file).or_default().push(template));
        }
    }
    all
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Mixin {
    class: ClassRef,
    /// Its own name, or that of the function which it is local to.
    template: Name,
}

/// Each method of the mixin that says `override` finds something of its name.
fn can_derive(resolver: &Resolver, mixin: ClassRef, base: ClassRef) -> bool {
    let functions = &outline(resolver.db, mixin.file).functions;
    let methods = symbols(resolver.db, mixin.file).methods(mixin.index).iter().map(|&index| &functions[index as usize]);
    let mut overriding = methods.filter(|each| each.flags.contains(Flags::OVERRIDE) && !is_destructor(each.path.name));
    mixin.syntax(resolver.db).bases.len() > 1
        || overriding.all(|each| resolver.member(base, each.path.name, Want::Anything) != Found::Nothing)
}

/// The methods of mixins that may override something, by name.
#[salsa::tracked]
fn mixins_by_method(db: &dyn Db) -> FxHashMap<Name, Vec<(Mixin, FunctionRef)>> {
    let mut all: FxHashMap<Name, Vec<(Mixin, FunctionRef)>> = FxHashMap::default();
    for &mixin in mixins(db) {
        for &index in symbols(db, mixin.class.file).methods(mixin.class.index) {
            let method = FunctionRef::new(mixin.class.file, index, Bindings::NONE);
            let name = method.syntax(db).path.name;
            if keys::is_virtual_name(db, name) {
                all.entry(name).or_default().push((mixin, method));
            }
        }
    }
    all
}

/// Each once.
#[salsa::tracked(returns(deref))]
pub fn mixin_names(db: &dyn Db) -> Vec<Name> {
    BTreeSet::from_iter(mixins(db).iter().map(|mixin| mixin.template)).into_iter().collect()
}

#[salsa::tracked(returns(deref))]
fn mixins(db: &dyn Db) -> Vec<Mixin> {
    let mut all = Vec::new();
    for &file in db.lookup(keys::parameter_base()) {
        let classes =
            (0..outline(db, file).classes.len() as u32).map(|index| ClassRef::new(file, index, Bindings::NONE));
        for class in classes.filter(|&class| is_mixin(db, class)) {
            let around = lexical_scopes(outline(db, file), class.syntax(db).scope).find_map(|scope| match scope {
                Scope::Body(body) => function_template(db, BodyId::new(db, file, body)),
                _ => None,
            });
            all.push(Mixin { class, template: around.unwrap_or(class.name(db)) });
        }
    }
    all
}

/// The classes of the arguments from which those of a template are deduced, or those of a function that uses it.
/// Where there are too many to follow, it gives a file that has some.
#[salsa::tracked]
fn deduced_arguments(db: &dyn Db, home: File, template: Name) -> Result<Vec<(ClassRef, File)>, File> {
    let mut arguments = Vec::new();
    for &(home, name) in handing_templates(db, home, template).as_ref().map_err(|&file| file)? {
        for body in using_bodies(db, home, name) {
            let deduced = deduced_in(db, body).iter().filter(|(callee, _)| *callee == name);
            arguments.extend(deduced.map(|&(_, class)| (class, body.file(db))));
        }
    }
    Ok(arguments)
}

/// A template, and the function templates that use it however indirectly, each with its file. No body is typed.
#[salsa::tracked]
fn handing_templates(db: &dyn Db, home: File, template: Name) -> Result<Vec<(File, Name)>, File> {
    let mut templates = vec![(home, template)];
    for next in 0.. {
        let Some(&(home, name)) = templates.get(next) else { break };
        if next >= MAX_TEMPLATES || users(db, home, name).nth(MAX_FILES).is_some() {
            return Err(home);
        }
        for body in using_bodies(db, home, name) {
            let user = function_template(db, body).map(|user| (body.file(db), user));
            templates.extend(user.filter(|user| !templates.contains(user)));
        }
    }
    Ok(templates)
}

fn users(db: &dyn Db, home: File, template: Name) -> impl Iterator<Item = File> {
    files_naming(db, template).iter().copied().filter(move |&file| sees(db, file, home))
}

fn using_bodies(db: &dyn Db, home: File, template: Name) -> impl Iterator<Item = BodyId> {
    let bodies = users(db, home, template).flat_map(move |file| bodies_of_file_naming(db, file, template));
    bodies.filter(move |&body| !names_only_own_instance(db, body, template))
}

/// In a member of `Table<T>`, a plain `Table` is that same instance and deduces nothing.
fn names_only_own_instance(db: &dyn Db, body: BodyId, template: Name) -> bool {
    let file = body.file(db);
    let Some(&BodyOwner::Function(index)) = outline(db, file).bodies.get(body.index(db) as usize) else { return false };
    let is_member = FunctionRef::new(file, index, Bindings::NONE).class(db).is_some_and(|own| own.name(db) == template);
    let is_plain = |text: &str| {
        text.contains(&*template) && text.split(&*template).skip(1).all(|rest| !rest.trim_start().starts_with('<'))
    };
    is_member && is_plain(body.text(db))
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
