//! Narrows a large set of overloads by the classes of their parameters, so that a visitor costs no more for each
//! call or override than a small class does. It drops only what the full comparison would.

use devirt_cpp_syntax::ast::Layer;
use devirt_model::{Db, FEW_OVERLOADS, Name, OverloadIndex, ParameterClasses};

use super::overloads::has_explicit_object;
use super::{Argument, Functions, Resolver, Stratum};
use crate::item::{ClassRef, FunctionRef};
use crate::ty::{Base, Ty};

#[salsa::interned(unsafe(no_lifetime), revisions = usize::MAX, debug)]
struct OverloadSet {
    #[returns(deref)]
    functions: Box<[FunctionRef]>,
}

impl<'db> Resolver<'db> {
    /// Those of `functions` that [`Self::compare_functions`] may not find different from `function`.
    pub fn possibly_alike(&self, function: FunctionRef, functions: Functions) -> Functions {
        let Some(set) = self.large_set(&functions) else { return functions };
        let index = by_written_class(self.db, set);
        match self.written_classes(function).get(index.position()) {
            Some(&Some(class)) => numbered(&functions, index.taking([class])),
            _ => functions,
        }
    }

    /// Those of `functions` that may take the values. `None` where it cannot tell that quickly.
    pub fn possibly_viable(&self, functions: &[FunctionRef], values: &[Argument]) -> Option<Functions> {
        let index = by_required_class(self.db, self.large_set(functions)?);
        let class = referent(values.get(index.position())?.ty)?;
        let mut names = vec![class.name(self.db)];
        let is_known = self.walk_bases(class, |base| {
            names.push(base.name(self.db));
            true
        });
        (is_known && self.conversion_functions(class).is_empty()).then(|| numbered(functions, index.taking(names)))
    }

    fn large_set(&self, functions: &[FunctionRef]) -> Option<OverloadSet> {
        let is_indexed = functions.len() > FEW_OVERLOADS && self.stratum == Stratum::Top;
        is_indexed.then(|| OverloadSet::new(self.db, Box::from(functions)))
    }

    /// By name, since two classes of one name may be the same.
    fn written_classes(&self, function: FunctionRef) -> ParameterClasses<Name> {
        let parameters = self.signature(function).parameters;
        let name = |ty: &Ty| if let Base::Class(class) = ty.base { Some(class.name(self.db)) } else { None };
        parameters.iter().take_while(|ty| !ty.is(Layer::Pack)).map(name).collect()
    }

    /// Those to which nothing converts but a subclass, or a class with a conversion function.
    fn required_classes(&self, function: FunctionRef) -> ParameterClasses<Name> {
        let syntax = function.syntax(self.db);
        if syntax.template.is_some() || has_explicit_object(syntax) {
            return ParameterClasses::new();
        }
        let required = |&ty: &Ty| {
            let class = referent(ty).filter(|class| !class.is_library(self.db))?;
            let takes_temporary = ty.class().is_some() && !ty.is_mutable_reference();
            (!takes_temporary || !self.may_convert_from_others(class)).then(|| class.name(self.db))
        };
        self.signature(function).parameters.iter().take_while(|ty| !ty.is(Layer::Pack)).map(required).collect()
    }
}

#[salsa::tracked]
fn by_written_class(db: &dyn Db, set: OverloadSet) -> OverloadIndex<Name> {
    index(db, set, |resolver, function| resolver.written_classes(function))
}

#[salsa::tracked]
fn by_required_class(db: &dyn Db, set: OverloadSet) -> OverloadIndex<Name> {
    index(db, set, |resolver, function| resolver.required_classes(function))
}

fn index(
    db: &dyn Db,
    set: OverloadSet,
    classes: impl Fn(&Resolver, FunctionRef) -> ParameterClasses<Name>,
) -> OverloadIndex<Name> {
    let resolver = Resolver::in_stratum(db, Stratum::Signatures);
    let all = set.functions(db).iter().map(|&function| classes(&resolver, function));
    OverloadIndex::new(&Vec::from_iter((0..).zip(all)))
}

/// The class that a type is, refers to or points to.
fn referent(ty: Ty) -> Option<ClassRef> {
    ty.pointee().unwrap_or(ty).class()
}

fn numbered(functions: &[FunctionRef], numbers: Vec<u32>) -> Functions {
    numbers.into_iter().map(|number| functions[number as usize]).collect()
}
