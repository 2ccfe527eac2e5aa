//! The signatures of functions, and which declarations and definitions are the same function.

use devirt_cpp_syntax::ast::{self, Flags, TemplateParameter};
use devirt_cpp_syntax::sees;
use devirt_model::{BodyId, Db, File, Name};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::templates::own_parameters;
use super::types::{Types, as_parameter};
use super::{Context, Enclosing, Found, Functions, Likeness, LocalMeaning, LocalName, Resolver, Stratum};
use crate::index::declarations::declarations;
use crate::index::keys::CppKey;
use crate::index::symbols::{Container, Entity, Linkage, symbols};
use crate::index::units::{has_source_extension, is_unit};
use crate::item::{ClassRef, FunctionRef, is_qualified, parameters_of};
use crate::ty::{Bindings, Ty};

/// The parameters of a function template are slots in it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Signature {
    pub result: Ty,
    pub parameters: Types,
}

/// What tells overloads apart besides their parameters.
const QUALIFIERS: Flags =
    Flags::CONST.union(Flags::VOLATILE).union(Flags::LVALUE).union(Flags::RVALUE).union(Flags::VARIADIC);

#[salsa::interned(unsafe(no_lifetime), revisions = usize::MAX, debug)]
struct FunctionKey {
    #[returns(copy)]
    file: File,
    #[returns(copy)]
    index: u32,
}

impl FunctionKey {
    fn function(self, db: &dyn Db) -> FunctionRef {
        FunctionRef::new(self.file(db), self.index(db), Bindings::NONE)
    }
}

/// The result, then the parameters.
#[salsa::tracked(returns(deref))]
fn signature(db: &dyn Db, key: FunctionKey) -> Box<[Ty]> {
    let Signature { result, parameters } = Resolver::in_stratum(db, Stratum::Signatures).signature(key.function(db));
    [result].into_iter().chain(parameters).collect()
}

impl<'db> Resolver<'db> {
    pub fn signature(&self, function: FunctionRef) -> Signature {
        self.remembered(&self.memory.signatures, function, || {
            // Only a header's functions are asked for from many files.
            let is_shared = self.stratum > Stratum::Signatures && function.bindings == Bindings::NONE;
            if !is_shared || has_source_extension(function.file.path(self.db)) {
                return self.resolve_signature(function);
            }
            let types = signature(self.db, FunctionKey::new(self.db, function.file, function.index));
            Signature { result: types[0], parameters: types[1..].into() }
        })
    }

    fn resolve_signature(&self, function: FunctionRef) -> Signature {
        let bindings = self.with_slots(function.bindings, self.template_parameters(function));
        let context = Context { bindings, ..self.context_of_function(function) };
        let syntax = function.syntax(self.db);
        let parameters = self.expand(syntax.parameters.iter().map(|parameter| &parameter.declared), &context);
        // Only a call can tell that of `template <class T> auto get(T x) -> decltype(x.get())`.
        let is_left_to_call = bindings != function.bindings
            && syntax.result.as_ref().is_some_and(|written| matches!(written.base, ast::TypeBase::Decltype(_)));
        Signature {
            result: if is_left_to_call { Ty::default() } else { self.result(syntax, &context) },
            parameters: parameters.into_iter().map(as_parameter).collect(),
        }
    }

    pub fn template_parameters(&self, function: FunctionRef) -> &'db [TemplateParameter] {
        let syntax = function.syntax(self.db);
        own_parameters(parameters_of(&syntax.template), &syntax.path)
    }

    pub fn result(&self, function: &ast::Function, context: &Context) -> Ty {
        let Some(written) = &function.result else { return Ty::default() };
        if !matches!(written.base, ast::TypeBase::Decltype(_)) {
            return self.resolve(written, context);
        }
        let as_local = |parameter: &ast::Parameter| LocalName {
            name: parameter.name,
            meaning: LocalMeaning::Found(Found::Constant(self.resolve(&parameter.declared, context))),
        };
        let locals = Vec::from_iter(function.parameters.iter().map(as_local));
        self.resolve(written, &Context { locals: &locals, ..*context })
    }

    /// Whether two functions of one name have the same parameters and qualifiers.
    pub fn compare_functions(&self, one: FunctionRef, other: FunctionRef) -> Likeness {
        let (ones, others) = (one.syntax(self.db), other.syntax(self.db));
        let template_count = |function| self.template_parameters(function).len();
        if ones.flags & QUALIFIERS != others.flags & QUALIFIERS || template_count(one) != template_count(other) {
            return Likeness::Different;
        }
        if ones.parameters.is_empty() && others.parameters.is_empty() {
            return Likeness::Same;
        }
        self.unify_all(&self.signature(one).parameters, &self.signature(other).parameters, &mut [])
    }

    /// The member functions of this name in the class itself.
    pub fn methods_named(&self, class: ClassRef, name: Name) -> Functions {
        let indexes = symbols(self.db, class.file).functions_named(Container::Class(class.index), name);
        indexes.map(|index| FunctionRef::new(class.file, index, class.bindings)).collect()
    }

    /// Those of `candidates` that are most like `function`, unless they surely differ.
    fn most_alike(&self, function: FunctionRef, candidates: impl Iterator<Item = FunctionRef>) -> Functions {
        let rated: SmallVec<[_; 4]> = candidates.map(|each| (self.compare_functions(function, each), each)).collect();
        let best = rated.iter().map(|&(likeness, _)| likeness).max().filter(|&best| best != Likeness::Different);
        rated.into_iter().filter(|&(likeness, _)| Some(likeness) == best).map(|(_, each)| each).collect()
    }
}

/// The declaration in its class of a method, from its definition or itself.
pub fn declaration_of(resolver: &Resolver, function: FunctionRef) -> Option<FunctionRef> {
    let (db, syntax) = (resolver.db, function.syntax(resolver.db));
    if !is_qualified(&syntax.path) {
        return function.class(db).map(|_| function);
    }
    let Enclosing::Class(class) = resolver.context_of_function(function).enclosing else { return None };
    let named = resolver.methods_named(class, syntax.path.name);
    if let [only] = *named {
        return Some(only);
    }
    let named = resolver.possibly_alike(function, named);
    let is_spelled_alike = |each: &&FunctionRef| {
        let types = |function: FunctionRef| function.syntax(db).parameters.iter().map(|each| &each.declared);
        types(**each).eq(types(function))
    };
    // That is the usual case, and it resolves no other overload.
    let is_same = |each: &&FunctionRef| resolver.compare_functions(function, **each) == Likeness::Same;
    if let Some(&same) = named.iter().filter(is_spelled_alike).find(is_same) {
        return Some(same);
    }
    let alike = resolver.most_alike(function, named.into_iter());
    alike.iter().find(is_spelled_alike).or(alike.first().filter(|_| alike.len() == 1)).copied()
}

/// The definitions of a method: itself, or those that are out of line.
pub fn method_definitions(resolver: &Resolver, method: FunctionRef) -> Functions {
    let (db, syntax) = (resolver.db, method.syntax(resolver.db));
    let Some(class) = method.class(db).filter(|_| syntax.body.is_none()) else {
        return Functions::from_iter([method.pattern()]);
    };
    if out_of_line(db, class.name(db), syntax.path.name).nth(1).is_some() {
        let definitions = definitions_of_namesakes(db, class.name(db), syntax.path.name);
        return definitions.get(&method.pattern()).cloned().unwrap_or_default();
    }
    let is_of_method =
        |each: &FunctionRef| declaration_of(resolver, *each).map(FunctionRef::pattern) == Some(method.pattern());
    out_of_line(db, class.name(db), syntax.path.name).filter(is_of_method).collect()
}

/// By their declarations. It matches each once, for all overloads and all classes of that name.
#[salsa::tracked]
fn definitions_of_namesakes(db: &dyn Db, class: Name, name: Name) -> FxHashMap<FunctionRef, Functions> {
    let (resolver, mut all) = (Resolver::new(db), FxHashMap::<FunctionRef, Functions>::default());
    for definition in out_of_line(db, class, name) {
        if let Some(declaration) = declaration_of(&resolver, definition) {
            all.entry(declaration.pattern()).or_default().push(definition);
        }
    }
    all
}

fn out_of_line(db: &dyn Db, qualifier: Name, name: Name) -> impl Iterator<Item = FunctionRef> {
    db.lookup(CppKey::OutOfLine(&qualifier, &name)).iter().flat_map(move |&file| {
        let indexes = symbols(db, file).functions_named(Container::Qualifier(qualifier), name);
        indexes.map(move |index| FunctionRef::new(file, index, Bindings::NONE))
    })
}

/// The bodies that a function outside any class may have.
pub fn function_definitions(db: &dyn Db, function: FunctionRef) -> &[BodyId] {
    bodies_of_function(db, FunctionKey::new(db, function.file, function.index))
}

#[salsa::tracked(returns(deref))]
fn bodies_of_function(db: &dyn Db, key: FunctionKey) -> Vec<BodyId> {
    let (resolver, function) = (Resolver::new(db), key.function(db));
    let name = function.syntax(db).path.name;
    let home = resolver.namespace_around(resolver.context_of_function(function).enclosing);
    let is_internal = |function: FunctionRef| {
        let syntax = function.syntax(db);
        syntax.flags.contains(Flags::STATIC)
            || symbols(db, function.file).namespaces.linkage(syntax.scope) == Linkage::Internal
    };
    let has_c_linkage = |function: FunctionRef| function.syntax(db).flags.contains(Flags::C_LINKAGE);
    let unqualified = declarations(db, name).functions().filter_map(|each| {
        let Entity::Function(index) = each.entity else { return None };
        let other = FunctionRef::new(each.file, index, Bindings::NONE);
        (each.namespace == home || has_c_linkage(function) && has_c_linkage(other)).then_some(other)
    });
    let qualifier = Name::new(home.rsplit("::").next().unwrap_or_default());
    let qualified = out_of_line(db, qualifier, name)
        .filter(|&each| resolver.context_of_function(each).enclosing == Enclosing::Namespace(home));
    let is_linked = |other: &FunctionRef| {
        let is_in_one_unit = || sees(db, other.file, function.file) || sees(db, function.file, other.file);
        other.syntax(db).body.is_some() && (!is_internal(function) && !is_internal(*other) || is_in_one_unit())
    };
    let mut namesakes: Functions = unqualified.chain(qualified).collect();
    if function.syntax(db).template.is_none() {
        namesakes = resolver.possibly_alike(function, namesakes);
    }
    // An explicit specialization may be what a call of the template runs.
    let is_specialization = |other: &FunctionRef| {
        function.syntax(db).template.is_some() && other.syntax(db).template.as_deref() == Some(&[])
    };
    let is_alike = |other: &FunctionRef| {
        is_linked(other)
            && (is_specialization(other) || resolver.compare_functions(function, *other) != Likeness::Different)
    };
    // Programs that share a repository each have their own `helper`.
    let own = namesakes.iter().copied().filter(|other| other.file == function.file && is_unit(db, function.file));
    let mut alike: Functions = own.filter(is_alike).collect();
    if alike.is_empty() {
        alike.extend(namesakes.into_iter().filter(is_alike));
    }
    alike.iter().filter_map(|other| Some(BodyId::new(db, other.file, other.syntax(db).body?))).collect()
}
