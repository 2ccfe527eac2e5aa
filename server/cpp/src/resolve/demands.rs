//! The instances of templates that a piece of code needs, and the uses that could not be resolved to one.

use devirt_cpp_syntax::asks_about_hierarchy;
use devirt_cpp_syntax::ast::{Path, Type};
use devirt_model::{Cause, Db, Effects, Name, Span, name};
use rustc_hash::FxHashSet;

use super::{Candidate, Context, Found, Instance, Resolver, Want};
use crate::index::written::{Named, last_name, walk_type, with_qualifiers};
use crate::item::{ClassRef, parameters_of};
use crate::library;
use crate::ty::{Base, Bindings, Ty};

/// Through how many alias templates a written type is followed.
const MAX_ALIASES: u8 = 6;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Demands {
    pub instances: Vec<Instance>,
    pub unresolved: Vec<Unresolved>,
    pub passages: Vec<Passage>,
}

/// A class of the project meets code that is not seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Passage {
    /// Its pattern.
    pub class: ClassRef,
    pub way: Way,
    pub cause: Cause,
    /// Relative to the body, and empty at its start where the place is not known.
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Way {
    /// The class or an object is given to unseen code, which may do this.
    Out(Effects),
    /// An object is given to a function that is found at run time.
    Loaded,
    /// An object is what unseen code returns.
    In,
    /// An object is cast from an unrelated type.
    Reinterpreted,
    /// An object becomes a `void*` or a number.
    Erased,
    /// An object is cast back from one.
    Restored,
}

/// A use of whatever template has this name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Unresolved {
    pub name: Name,
    /// The types that it is given, or from which its arguments would be deduced.
    pub arguments: Bindings,
}

impl Demands {
    pub fn add_instance(&mut self, instance: Instance) {
        if self.instances.last() != Some(&instance) {
            self.instances.push(instance);
        }
    }

    pub fn add_unresolved(&mut self, resolver: &Resolver, name: Name, arguments: impl IntoIterator<Item = Ty>) {
        let arguments = Bindings::unnamed(resolver.db, arguments);
        self.unresolved.push(Unresolved { name, arguments });
    }

    /// The class that a type is or points to, and those among its arguments.
    pub fn add_type(&mut self, resolver: &Resolver, ty: Ty) {
        if let Base::Class(class) = ty.base
            && (class.bindings != Bindings::NONE || resolver.is_templated(class))
            && !is_inert(resolver, class)
        {
            self.add_instance(Instance::Class(class));
        }
        for inner in ty.inner().types(resolver.db) {
            self.add_type(resolver, inner);
        }
    }

    pub fn add_call(&mut self, resolver: &Resolver, candidate: &Candidate) {
        if candidate.bindings == Bindings::NONE {
            return;
        }
        self.add_type(resolver, candidate.signature.result);
        if !library::is_builtin(resolver.db, candidate.function.file) {
            candidate.signature.parameters.iter().for_each(|&each| self.add_type(resolver, each));
            // No code at the call names the `R` of `template <class T, class R = Runner<T>>`.
            let parameters = resolver.template_parameters(candidate.function).iter();
            let defaulted = parameters.filter(|each| each.default.is_some());
            defaulted
                .filter_map(|each| candidate.bindings.get(resolver.db, each.name))
                .for_each(|ty| self.add_type(resolver, ty));
            self.instances.extend(resolver.bodies_of_instance(candidate.function, candidate.bindings));
        }
    }

    pub fn add_written(&mut self, resolver: &Resolver, written: &Type, context: &Context) {
        self.add_written_within(resolver, written, context, MAX_ALIASES);
    }

    /// A name with arguments. A function is left to its call.
    pub fn add_path(&mut self, resolver: &Resolver, path: &Path, context: &Context) {
        self.add_path_within(resolver, path, context, MAX_ALIASES);
    }

    fn add_written_within(&mut self, resolver: &Resolver, written: &Type, context: &Context, aliases: u8) {
        walk_type(written, &mut |named| match named {
            Named::Instance(path) => self.add_path_within(resolver, path, context, aliases),
            Named::InExpression(_) | Named::Argument(_) => {}
        });
    }

    fn add_path_within(&mut self, resolver: &Resolver, path: &Path, context: &Context, aliases: u8) {
        let db = resolver.db;
        let arguments = || resolver.expand(path.arguments().unwrap_or_default(), context);
        if path.name == name!("__TypedTests") {
            return self.add_typed_tests(resolver, &arguments());
        }
        let is_foreign = match resolver.path_without_arguments(path, Want::Anything, context) {
            Found::Functions(_) => return,
            Found::AliasTemplate(alias) if aliases > 0 => {
                let inside = resolver.context_of_alias_instance(alias, &arguments());
                return self.add_written_within(resolver, &alias.syntax(db).target, &inside, aliases - 1);
            }
            Found::Type(Ty { base: Base::Template(_) | Base::Class(_), .. }) => {
                if let Found::Type(ty @ Ty { base: Base::Class(_), .. }) = resolver.path(path, Want::Type, context) {
                    return self.add_type(resolver, ty);
                }
                false
            }
            Found::Nothing | Found::Type(Ty { base: Base::Opaque(..), .. }) => {
                let is_standard = with_qualifiers(path).last().is_some_and(|first| first.name == name!("std"));
                if is_standard && !asks_about_hierarchy(&path.name) {
                    return;
                }
                true
            }
            _ => false,
        };
        if is_foreign {
            self.add_foreign_template(resolver, path.name, &arguments());
        }
        self.add_unresolved(resolver, path.name, arguments());
    }

    /// What GoogleTest's `TYPED_TEST` makes of its template and its suite.
    fn add_typed_tests(&mut self, resolver: &Resolver, arguments: &[Ty]) {
        let &[Ty { base: Base::Template(test), .. }, suite] = arguments else { return };
        let Some(types) = types_of_suite(resolver.db, suite) else {
            return self.add_unresolved(resolver, test.name(resolver.db), [Ty::default()]);
        };
        for ty in types {
            self.add_type(resolver, resolver.unspecialized(test, &[ty]).into());
        }
    }

    /// A library's template may derive from a class, call what a pointer leads to, or find a function of a given type.
    pub fn add_foreign_template(&mut self, resolver: &Resolver, name: Name, arguments: &[Ty]) {
        let (cause, span) = (Cause::TemplateArgument(name), Span::default());
        for argument in arguments {
            match argument.base {
                Base::Class(class) if !class.is_library(resolver.db) => {
                    let effects = if argument.held_class().is_some() { Effects::EXTEND } else { Effects::REFLECT };
                    self.passages.push(Passage { class: class.pattern(), way: Way::Out(effects), cause, span });
                }
                Base::Function(signature) => self.add_loaded_function(resolver, signature, cause, span),
                Base::Pack(all) => self.add_foreign_template(resolver, name, &Vec::from_iter(all.types(resolver.db))),
                _ => {}
            }
        }
    }

    /// A function whose code is not seen: what it returns comes in, and what it takes goes out.
    pub fn add_loaded_function(&mut self, resolver: &Resolver, signature: Bindings, cause: Cause, span: Span) {
        for (position, ty) in signature.types(resolver.db).enumerate() {
            let pointee = ty.pointee().or_else(|| library::smart_pointee(resolver, ty)).unwrap_or(ty);
            let is_output = pointee.pointee().is_some();
            let Some(class) = pointee.pointee().unwrap_or(pointee).class() else { continue };
            if !class.is_library(resolver.db) && resolver.may_be_polymorphic(class) {
                let way = match cause {
                    _ if position == 0 || is_output => Way::In,
                    // As a library's signal does, it mostly hands them to the project's own functions.
                    Cause::TemplateArgument(_) => Way::Out(Effects::REFLECT),
                    _ => Way::Loaded,
                };
                self.passages.push(Passage { class: class.pattern(), way, cause, span });
            }
        }
    }

    /// Leaves each once.
    pub fn finish(mut self) -> Self {
        let (mut instances, mut unresolved) = (FxHashSet::default(), FxHashSet::default());
        let mut passages = FxHashSet::default();
        self.passages.retain(|each| passages.insert((each.class, each.way, each.cause)));
        self.instances.retain(|each| instances.insert(*each));
        self.unresolved.retain(|each| unresolved.insert(*each));
        self.instances.shrink_to_fit();
        self.unresolved.shrink_to_fit();
        self
    }
}

/// `suite` is `Types<Types<A, B>, Names>`, or `Types<A, Names>` for a single type.
fn types_of_suite(db: &dyn Db, suite: Ty) -> Option<Vec<Ty>> {
    let template_of = |ty: Ty| match ty.bare()? {
        Base::Class(class) => Some(class.name(db)),
        Base::Opaque(name, _) => Some(name),
        _ => None,
    };
    let elements = |list: Ty| {
        let unpacked = |ty: Ty| if let Base::Pack(all) = ty.base { all.types(db).collect() } else { vec![ty] };
        Vec::from_iter(list.inner().types(db).flat_map(unpacked))
    };
    let (list, first) = (template_of(suite)?, *elements(suite).first()?);
    if template_of(first) == Some(list) {
        let all = elements(first);
        return (!all.is_empty()).then_some(all);
    }
    // A name that is not known may be an alias for a list.
    (!first.base.may_be_any_type()).then(|| vec![first])
}

/// A built-in class has no code, so it matters only where it derives from an argument.
fn is_inert(resolver: &Resolver, class: ClassRef) -> bool {
    let syntax = class.syntax(resolver.db);
    let is_parameter = |name| parameters_of(&syntax.template).iter().any(|each| Some(each.name) == name);
    library::is_builtin(resolver.db, class.file)
        && !syntax.bases.iter().any(|base| is_parameter(last_name(&base.class)))
}
