//! The classes that reach a mixin without being written as a template's argument: `Doubled twice(pump);`.
//!
//! Finding them means typing every body that names the mixin, so it is done only where it could override something.

use devirt_cpp_syntax::ast::{BodyOwner, Scope};
use devirt_model::{BodyId, Db, File, Name};
use rustc_hash::FxHashMap;

use super::identity::is_mixin;
use crate::body;
use crate::index::declarations::NameKey;
use crate::index::keys;
use crate::index::mentions::bodies_naming;
use crate::index::symbols::{lexical_scopes, symbols};
use crate::item::{ClassRef, FunctionRef, outline};
use crate::resolve::Resolver;
use crate::ty::Bindings;

/// Through how many function templates an argument is followed.
const MAX_TEMPLATES: usize = 16;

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
    let mut arguments = mixins.into_iter().flat_map(|mixin| deduced_arguments(db, NameKey::new(db, mixin)));
    arguments.find(|(argument, _)| argument.has_same_pattern(class)).map(|&(_, file)| file)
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
#[salsa::tracked(returns(deref))]
fn deduced_arguments(db: &dyn Db, template: NameKey) -> Vec<(ClassRef, File)> {
    let (mut templates, mut arguments) = (vec![template.name(db)], Vec::new());
    for next in 0..MAX_TEMPLATES {
        let Some(&name) = templates.get(next) else { break };
        for body in bodies_naming(db, name) {
            let deduced = deduced_in(db, body).iter().filter(|(callee, _)| *callee == name);
            arguments.extend(deduced.map(|&(_, class)| (class, body.file(db))));
            templates.extend(function_template(db, body).filter(|user| !templates.contains(user)));
        }
    }
    arguments
}

#[salsa::tracked(returns(deref))]
fn deduced_in(db: &dyn Db, body: BodyId) -> Vec<(Name, ClassRef)> {
    body::trace(db, body).deduced
}

/// The name of the body's function, if that is a template of its own.
fn function_template(db: &dyn Db, body: BodyId) -> Option<Name> {
    let &BodyOwner::Function(index) = outline(db, body.file(db)).bodies.get(body.index(db) as usize)? else {
        return None;
    };
    let function = FunctionRef::new(body.file(db), index, Bindings::NONE);
    (!Resolver::new(db).template_parameters(function).is_empty()).then(|| function.syntax(db).path.name)
}
