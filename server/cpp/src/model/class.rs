//! One class of the model: its bases, its methods and the doubts about it.

use devirt_cpp_syntax::SyntaxKey;
use devirt_cpp_syntax::ast::{self, Flags, Scope};
use devirt_model::{
    Access, Base, Cause, Class, ClassId, ClassKind, Db, Doubt, Effects, Method, MethodId, MethodKind, Name, Word, name,
};

use super::identity::{class_id, class_of, is_mixin, pattern_id, sure_id};
use super::rivals::{Rivalry, rivalry, runs_another_body};
use super::{overriding, unread_members, visibility};
use crate::index::declarations::declarations;
use crate::index::keys;
use crate::index::symbols::{Container, Entity, Linkage, symbols};
use crate::index::temporaries::takers;
use crate::index::units::is_unit;
use crate::index::written::last_name;
use crate::item::{
    ClassRef, FunctionRef, SAYS_VIRTUAL, VariableRef, is_constructor, is_destructor, is_operator, outline,
};
use crate::library;
use crate::resolve::{Found, Likeness, Resolver, Want, is_converting};
use crate::ty::{self, Bindings, Ty};

#[salsa::tracked]
pub fn class(db: &dyn Db, id: ClassId) -> Class {
    let Some(class) = class_of(db, id) else { return Class::default() };
    let (resolver, syntax) = (Resolver::new(db), class.syntax(db));
    let is_instance = class.bindings != Bindings::NONE;
    let fields = symbols(db, class.file).fields(class.index).iter();
    let mut fields = fields.map(|&index| &outline(db, class.file).variables[index as usize]);
    let mut model = Class {
        name: syntax.path.name,
        qualified_name: resolver.qualified_name(class),
        kind: if is_instance { ClassKind::Instance } else { ClassKind::Class },
        visibility: visibility::of_class(db, class),
        has_internal_linkage: visibility::linkage(db, class.file, syntax.scope) == Linkage::Internal,
        is_final: syntax.flags.contains(Flags::FINAL) && (is_instance || !is_mixin(db, class)),
        is_abstract: !is_instance && is_mixin(db, class),
        is_template: !is_instance && resolver.is_templated(class),
        has_fields: fields.any(|field| !field.flags.contains(Flags::STATIC)),
        ..Class::default()
    };
    add_bases(&resolver, class, &mut model);
    add_methods(&resolver, class, &mut model);
    add_doubts(&resolver, class, &mut model);
    model
}

fn add_bases(resolver: &Resolver, class: ClassRef, model: &mut Class) {
    let db = resolver.db;
    let is_instance = class.bindings != Bindings::NONE;
    let inherited = if is_instance { &pattern_id(db, class).get(db).bases[..] } else { &[] };
    model.bases.extend(is_instance.then(|| Base { class: pattern_id(db, class), is_shared: false }));
    // `template <int N> struct Chain : Chain<N - 1>` is one class here, which must not derive from itself.
    let is_same =
        |one: ClassRef, other: ClassRef| one.has_same_pattern(other) && class_id(db, one) == class_id(db, other);
    for (clause, ty) in resolver.bases(class) {
        let Some(base) = ty.class().filter(|&base| resolver.is_proper_base(class, base, is_same)) else {
            model.has_unknown_base = true;
            continue;
        };
        model.has_unknown_base |= sure_id(db, base).is_none() || library::is_abridged(db, base);
        let base = Base { class: class_id(db, base), is_shared: class.syntax(db).bases[clause].is_virtual };
        if !inherited.iter().chain(&model.bases).any(|other| other.class == base.class) {
            model.bases.push(base);
        }
    }
}

fn add_methods(resolver: &Resolver, class: ClassRef, model: &mut Class) {
    let db = resolver.db;
    let functions = symbols(db, class.file).methods(class.index).iter();
    let functions = functions.map(|&index| FunctionRef::new(class.file, index, class.bindings));
    model.methods = functions.map(|function| method(resolver, class, function)).collect();
    if !model.bases.is_empty() && model.methods.iter().all(|method| method.kind != MethodKind::Destructor) {
        let overrides = overriding::of_destructor(resolver, class);
        let name = Name::new(&format!("~{}", model.name));
        let implicit = Method { name, kind: MethodKind::Destructor, is_virtual: true, overrides, ..Method::default() };
        model.methods.extend(Some(implicit).filter(|implicit| !implicit.overrides.is_empty()));
    }
    model.methods.extend(methods_by_typedef(resolver, class));
    if class.bindings != Bindings::NONE {
        let pattern = pattern_id(db, class);
        for ((id, original), method) in pattern.methods(db).zip(&mut model.methods) {
            method.overrides.extend(Some::<MethodId>(id).filter(|_| original.is_virtual));
        }
    }
    let is_final_destructor = |method: &Method| method.kind == MethodKind::Destructor && method.is_final;
    model.is_final |= !model.is_abstract && model.methods.iter().any(is_final_destructor);
    let mut constructors = model.methods.iter().filter(|method| method.kind == MethodKind::Constructor).peekable();
    model.is_sealed = constructors.peek().is_some() && constructors.all(|each| each.access == Access::Private);
}

/// `Handler on_close;` declares a method if `Handler` is a function's type. It may override one.
fn methods_by_typedef(resolver: &Resolver, class: ClassRef) -> impl Iterator<Item = Method> {
    let db = resolver.db;
    let fields = if class.syntax(db).bases.is_empty() { &[] } else { symbols(db, class.file).fields(class.index) };
    fields.iter().filter_map(move |&index| {
        let field = VariableRef::new(class.file, index, class.bindings);
        let name = Some(field.syntax(db).path.name).filter(|&name| keys::is_virtual_name(db, name))?;
        let doubts = vec![Doubt::new(name, Effects::OVERRIDE | Effects::CALL, Cause::Unresolved)];
        matches!(resolver.variable_type(field), Ty { base: ty::Base::Function(_), layers } if layers.outermost().is_none())
            .then(|| Method { name, doubts, ..Method::default() })
    })
}

fn method(resolver: &Resolver, class: ClassRef, function: FunctionRef) -> Method {
    let syntax = function.syntax(resolver.db);
    let name = syntax.path.name;
    let kind = match name {
        _ if is_destructor(name) => MethodKind::Destructor,
        _ if is_operator(name) => MethodKind::Operator,
        _ if is_constructor(syntax) => MethodKind::Constructor,
        _ => MethodKind::Ordinary,
    };
    let overridden = overriding::of_method(resolver, class, function);
    let mut method = Method {
        name,
        kind,
        access: syntax.access,
        is_virtual: syntax.flags.intersects(SAYS_VIRTUAL)
            || !overridden.methods.is_empty()
            || overriding::overrides_primary(resolver, class, function),
        is_abstract: syntax.flags.contains(Flags::PURE) && kind != MethodKind::Destructor,
        is_final: syntax.flags.contains(Flags::FINAL),
        is_cold: syntax.flags.contains(Flags::COLD),
        is_optional: kind != MethodKind::Destructor && syntax.flags.contains(Flags::OPTIONAL),
        claims_override: syntax.flags.contains(Flags::OVERRIDE),
        overrides: overridden.methods,
        doubts: Vec::new(),
    };
    let is_virtual = method.is_virtual;
    let mut doubt = |effects, cause| method.doubts.push(Doubt::new(name, effects, cause));
    if overridden.is_unsure || has_twin(resolver, class, function) {
        doubt(Effects::OVERRIDE | Effects::CALL, Cause::Unresolved);
    }
    let is_default = || syntax.parameters.first().is_some_and(|first| first.has_default);
    // A container need not have `begin`.
    let has_member = |member| resolver.member(class, member, Want::Anything) != Found::Nothing;
    let has_trait = |member| is_virtual && (has_member(member) || has_member(name!("value_type")));
    if library::is_called_by_templates(name)
        || library::trait_that_is_called(name).is_some_and(has_trait)
        || kind == MethodKind::Constructor && (is_converting(syntax) || is_default())
    {
        doubt(Effects::CALL, Cause::Template);
    }
    method
}

/// Another `#if` branch declares the same method, and calls find only one of them.
fn has_twin(resolver: &Resolver, class: ClassRef, function: FunctionRef) -> bool {
    let syntax = function.syntax(resolver.db);
    let is_twin =
        |&other: &FunctionRef| other != function && resolver.compare_functions(function, other) == Likeness::Same;
    syntax.flags.intersects(Flags::CONDITIONAL | SAYS_VIRTUAL)
        && resolver.possibly_alike(function, resolver.methods_named(class, syntax.path.name)).iter().any(is_twin)
}

fn add_doubts(resolver: &Resolver, class: ClassRef, model: &mut Class) {
    let db = resolver.db;
    if class.is_library(db) {
        return;
    }
    let name = model.name;
    let by_rival = Cause::UnresolvedBase(name);
    match rivalry(db, class) {
        Rivalry::Wins(rivals) if !is_repeated(db, class) => {
            for rival in rivals {
                let differs = |method| runs_another_body(resolver, class, rival, method);
                unread_members::doubt_own_methods(by_rival, &differs, model);
                unread_members::add_possible_overriders(resolver, class, by_rival, &differs, model);
            }
        }
        _ => model.doubts.push(Doubt::new(name, Effects::CODE | Effects::REFLECT, by_rival)),
    }
    if let Some(cause) = class.syntax(db).unread_members {
        unread_members::add_possible_overriders(resolver, class, cause, &|_| true, model);
        model.doubts.push(Doubt::new(name, Effects::REFLECT, cause));
    }
    // A body leaves out the words of its local classes, so `struct Local {} local;` does not name one.
    let is_local = matches!(class.syntax(db).scope, Scope::Body(_));
    if name.is_empty() || is_local || is_built_unnamed(resolver, class) {
        model.doubts.push(Doubt::new(name, Effects::CONSTRUCT, Cause::Escapes));
    }
}

/// Two source files that are no programs of their own define it alike, so they may be linked, and it is one class.
fn is_repeated(db: &dyn Db, class: ClassRef) -> bool {
    const MAX_NAMESAKES: usize = 64;
    let syntax = class.syntax(db);
    let is_external =
        |class: ClassRef| visibility::linkage(db, class.file, class.syntax(db).scope) == Linkage::External;
    if !matches!(syntax.scope, Scope::Global | Scope::Namespace(_)) || !is_unit(db, class.file) || !is_external(class) {
        return false;
    }
    let is_program = |file| !symbols(db, file).named(Container::Namespaces, name!("main")).is_empty();
    let methods = |class: ClassRef| {
        let all = symbols(db, class.file).methods(class.index).iter();
        all.map(move |&index| &outline(db, class.file).functions[index as usize])
            .map(|each| (&each.path, &each.parameters, each.flags))
    };
    let home = symbols(db, class.file).namespaces.path(syntax.scope);
    let others = declarations(db, syntax.path.name)
        .private
        .iter()
        .filter(|each| each.file != class.file && each.namespace == home);
    others.take(MAX_NAMESAKES).any(|each| {
        let Entity::Class(index) = each.entity else { return false };
        let other = ClassRef::new(each.file, index, Bindings::NONE);
        is_external(other)
            && other.syntax(db).bases == syntax.bases
            && methods(other).eq(methods(class))
            && !(is_program(class.file) && is_program(other.file))
    })
}

/// Whether an argument can turn into a temporary of the class: by a converting constructor, or from braces.
fn is_built_unnamed(resolver: &Resolver, class: ClassRef) -> bool {
    let (db, name) = (resolver.db, class.name(resolver.db));
    let constructors = resolver.methods_named(class, name);
    let is_copy =
        |each: &ast::Function| each.parameters.first().is_some_and(|first| last_name(&first.declared) == Some(name));
    let own = Vec::from_iter(constructors.iter().map(|each| each.syntax(db)).filter(|each| !is_copy(each)));
    if own.iter().any(|each| is_converting(each)) {
        return true;
    }
    let has_pointers = |each: &&ast::Function| each.parameters.iter().any(|each| last_name(&each.declared).is_some());
    let matters = resolver.may_be_polymorphic(class) || own.iter().any(has_pointers);
    if !matters || !own.is_empty() && own.iter().all(|each| each.flags.contains(Flags::EXPLICIT)) {
        return false;
    }
    let is_given_braces = |function: Name| !db.lookup(SyntaxKey::GivesBraces(Word::new(&function))).is_empty();
    takers(db, name).any(|taker| taker.has_default || is_given_braces(taker.function))
}
