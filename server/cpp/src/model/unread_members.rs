//! A class may have members that were not read: behind a macro that nothing defines, in an `#include` that is not
//! there, or in another `#if` branch that defines the class anew. Any of them may override.

use devirt_model::{Cause, Class, Doubt, Effects, Method, MethodKind, Name};

use crate::index::symbols::symbols;
use crate::item::{ClassRef, SAYS_VIRTUAL, is_destructor, outline};
use crate::resolve::Resolver;

/// Gives it a method in doubt for each virtual that it inherits and does not declare.
pub fn add_possible_overriders(
    resolver: &Resolver,
    class: ClassRef,
    cause: Cause,
    may_have: &dyn Fn(Name) -> bool,
    model: &mut Class,
) {
    let db = resolver.db;
    let mut names: Vec<Name> = Vec::new();
    resolver.walk_bases(class, |base| {
        let functions = &outline(db, base.file).functions;
        let methods = symbols(db, base.file).methods(base.index).iter().map(|&index| &functions[index as usize]);
        names.extend(methods.filter(|each| each.flags.intersects(SAYS_VIRTUAL)).map(|each| each.path.name));
        true
    });
    names.sort_unstable();
    names.dedup();
    names.retain(|&name| !is_destructor(name) && may_have(name) && model.methods.iter().all(|own| own.name != name));
    for name in names {
        let doubts = vec![Doubt::new(name, Effects::OVERRIDE | Effects::CALL, cause)];
        model.methods.push(Method { name, doubts, ..Method::default() });
    }
}

/// In another build the class has other bodies for its own methods too.
pub fn doubt_own_methods(cause: Cause, differs: &dyn Fn(Name) -> bool, model: &mut Class) {
    for method in model
        .methods
        .iter_mut()
        .filter(|each| each.is_virtual && each.kind != MethodKind::Destructor && differs(each.name))
    {
        method.doubts.push(Doubt::new(method.name, Effects::OVERRIDE, cause));
    }
}
