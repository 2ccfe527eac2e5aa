//! The crossings that make a list of targets a bet: objects that come in from code which is not seen.

use devirt_cpp_syntax::ast::{self, Conversion, ConversionKind, Flags, Scope};
use devirt_cpp_syntax::{conversions, positions, template_arguments};
use devirt_model::{
    Access, BodyId, Cause, ClassId, Crossed, Crossing, Db, Effects, File, MethodId, Name, Origin, Powers, Span,
};

use rustc_hash::FxHashSet;

use super::derivation::Derivation;
use super::handovers::may_cast_to_argument;
use super::identity::{class_id, function_of};
use super::leads::leads_to_object;
use super::linking::is_defined;
use crate::index::declarations::{Declared, declarations};
use crate::index::keys::{self, CppKey};
use crate::index::mentions::bodies_naming;
use crate::index::symbols::Entity;
use crate::index::written::any_name;
use crate::instances::arguments::classes_within;
use crate::instances::demands::DemandsOfFile;
use crate::item::{ClassRef, FunctionRef, VariableRef, is_qualified, outline};
use crate::library;
use crate::resolve::{Demands, Instance, Passage, Resolver, Way};
use crate::ty::{Bindings, Ty};

/// Unseen code calls through the vtable, so no advice may change one. That leaves every list of targets as it is.
const CALLED_BY_SLOT: Effects = Effects::REFLECT.union(Effects::PENDING);
const COMING_IN: Powers = Powers { onward: CALLED_BY_SLOT, ..Powers::only(Effects::EXTEND.union(Effects::REFLECT)) };

pub fn crossings(db: &dyn Db, file: File) -> Vec<Crossing> {
    let mut crossings = Vec::new();
    if file.origin(db) == Origin::Library {
        return crossings;
    }
    for &(body, offset, Passage { class, way, cause, span }) in passages_in(db, file) {
        let powers = match way {
            Way::Restored if erases(db, file, class) => continue,
            Way::Reinterpreted | Way::Restored => Powers::only(Effects::EXTEND),
            Way::In => COMING_IN,
            // A plugin gives its host objects of its own.
            Way::Loaded => Powers { onward: CALLED_BY_SLOT | Effects::EXTEND, ..Powers::only(CALLED_BY_SLOT) },
            Way::Out(_) | Way::Erased => continue,
        };
        let span = if span == Span::default() { Span::empty(offset) } else { body.locate(db, span).span };
        crossings.push(Crossing { what: Crossed::Type(class_id(db, class)), powers, cause, span });
    }
    for &(function, class) in undefined_results(db, file).iter().filter(|&&(function, _)| is_used(db, file, function)) {
        let cause = Cause::ReturnedBy(outline(db, file).functions[function as usize].path.name);
        let span = positions(db, file).and_then(|all| all.functions.get(function as usize)).map(|at| at.position.name);
        crossings.push(Crossing {
            what: Crossed::Type(class),
            powers: COMING_IN,
            cause,
            span: span.unwrap_or_default(),
        });
    }
    for &(variable, class) in undefined_variables(db, file) {
        let name = outline(db, file).variables[variable as usize].path.name;
        if bodies_naming(db, name).next().is_some() {
            let at = positions(db, file).and_then(|all| all.variables.get(variable as usize));
            let (cause, span) = (Cause::ReturnedBy(name), at.map(|at| at.position.name).unwrap_or_default());
            crossings.push(Crossing { what: Crossed::Type(class), powers: COMING_IN, cause, span });
        }
    }
    crossings
}

/// Each with its body, and the offset that stands for it where it has no place.
#[salsa::tracked(returns(deref))]
fn passages_in(db: &dyn Db, file: File) -> Vec<(BodyId, u32, Passage)> {
    let mut all = Vec::new();
    let mut demands_of = DemandsOfFile::new(db, file);
    for &(index, offset) in casting_bodies(db, file) {
        let found = passages(db, &demands_of.body(index));
        all.extend(found.into_iter().map(|passage| (BodyId::new(db, file, index), offset, passage)));
    }
    all
}

/// A body's own, and those in the instances that it demands.
fn passages(db: &dyn Db, demands: &Demands) -> Vec<Passage> {
    let may_cast = |instance: &&Instance| may_cast_to_argument(db, instance.name(db));
    let casting =
        Demands { instances: demands.instances.iter().filter(may_cast).copied().collect(), ..Demands::default() };
    let given = casting.instances.iter().flat_map(|each| classes_within(db, each.bindings()));
    let (mut passages, mut seen) = (demands.passages.clone(), FxHashSet::default());
    for &class in given.filter(|&&class| seen.insert(class)) {
        passages.extend(Derivation::of(db, &casting, class).passages);
    }
    passages.retain(|passage| !matches!(passage.way, Way::Out(_) | Way::Erased));
    passages
}

/// Whether the file itself turns such objects into untyped pointers, as it does to register a callback. Then those
/// that it casts back are taken to be its own.
pub fn erases(db: &dyn Db, file: File, class: ClassRef) -> bool {
    let resolver = Resolver::new(db);
    let is_related = |&other: &ClassRef| resolver.distance(other, class).or(resolver.distance(class, other)).is_some();
    erased_in(db, file).iter().any(is_related)
}

#[salsa::tracked(returns(deref))]
fn erased_in(db: &dyn Db, file: File) -> Vec<ClassRef> {
    let (mut classes, mut demands_of) = (Vec::new(), DemandsOfFile::new(db, file));
    for index in 0..file.content(db).bodies.len() as u32 {
        for passage in &demands_of.body(index).passages {
            if matches!(passage.way, Way::Erased | Way::Out(_)) && !classes.contains(&passage.class) {
                classes.push(passage.class);
            }
        }
    }
    classes
}

/// The indexes of those whose tokens say that an object may come in, each with the first offset that does.
#[salsa::tracked(returns(deref))]
fn casting_bodies(db: &dyn Db, file: File) -> Vec<(u32, u32)> {
    let may_lead_in = |name: Name| leads_to_object(db, name);
    let has_object = |offset| {
        let mut words = BodyId::around(db, file, offset).flat_map(|(_, layout)| layout.words.iter());
        words.any(|word| !db.lookup(CppKey::LeadsToObject(word)).is_empty())
    };
    let matters = |each: &&Conversion| match each.kind {
        ConversionKind::Cast | ConversionKind::PlainCast => may_lead_in(each.name),
        ConversionKind::ResultOf(callee) => may_lead_in(each.name) && !is_declared(db, callee),
        ConversionKind::FunctionalCast => !db.lookup(CppKey::FunctionAlias(&each.name)).is_empty(),
        ConversionKind::CastOfAddress => has_object(each.offset),
        ConversionKind::QualifiedUse => !is_known_scope(db, each.name) && has_object(each.offset),
        ConversionKind::MutableCast | ConversionKind::Placement => false,
    };
    let casts = conversions(db, file).iter().filter(matters).map(|each| each.offset);
    let arguments = template_arguments(db, file).iter().filter(|each| may_lead_in(each.argument));
    let arguments = arguments.filter(|each| {
        may_cast_to_argument(db, each.template) || !db.lookup(CppKey::FunctionAlias(&each.argument)).is_empty()
    });
    let mut offsets = Vec::from_iter(casts.chain(arguments.map(|each| each.offset)));
    offsets.sort_unstable();
    let mut bodies = Vec::new();
    for (index, layout) in (0..).zip(&file.content(db).bodies) {
        let first = offsets.get(offsets.partition_point(|&offset| offset < layout.span.start));
        if let Some(&offset) = first.filter(|&&offset| layout.span.touches(offset)) {
            bodies.push((index, offset));
        }
    }
    bodies
}

pub fn is_known_scope(db: &dyn Db, name: Name) -> bool {
    !db.lookup(CppKey::Scope(&name)).is_empty() || !db.lookup(CppKey::Alias(&name)).is_empty()
}

fn is_declared(db: &dyn Db, function: Name) -> bool {
    declarations(db, function).functions().next().is_some() || !db.lookup(keys::defines(&function)).is_empty()
}

fn is_used(db: &dyn Db, file: File, function: u32) -> bool {
    bodies_naming(db, outline(db, file).functions[function as usize].path.name).next().is_some()
}

/// The functions of a file that no C++ source defines for certain, each with the class that it returns a pointer to.
#[salsa::tracked(returns(deref))]
fn undefined_results(db: &dyn Db, file: File) -> Vec<(u32, ClassId)> {
    let (resolver, mut results) = (Resolver::new(db), Vec::new());
    for (index, syntax) in (0..).zip(&outline(db, file).functions) {
        let function = FunctionRef::new(file, index, Bindings::NONE);
        let is_weak = syntax.flags.contains(Flags::WEAK);
        if (is_weak || is_bodiless_function(syntax))
            && syntax.result.as_ref().is_some_and(|written| names_object(db, written))
            && (is_weak || !is_defined(db, function))
            && let Some(class) = object_behind(&resolver, resolver.signature(function).result)
        {
            results.push((index, class));
        }
    }
    results
}

/// The same for its `extern` variables.
#[salsa::tracked(returns(deref))]
fn undefined_variables(db: &dyn Db, file: File) -> Vec<(u32, ClassId)> {
    let is_declaration =
        |variable: &ast::Variable| variable.flags.contains(Flags::EXTERN) && variable.initializer.is_none();
    let is_definition = |each: &Declared| match each.entity {
        Entity::Variable(index) => !is_declaration(&outline(db, each.file).variables[index as usize]),
        _ => false,
    };
    let is_defined = |name: Name| {
        let all = declarations(db, name);
        all.shared.iter().chain(&all.private).any(is_definition) || !db.lookup(keys::defines(&name)).is_empty()
    };
    let (resolver, mut found) = (Resolver::new(db), Vec::new());
    for (index, syntax) in (0..).zip(&outline(db, file).variables) {
        if is_declaration(syntax) && names_object(db, &syntax.declared) && !is_defined(syntax.path.name) {
            let ty = resolver.variable_type(VariableRef::new(file, index, Bindings::NONE));
            found.extend(object_behind(&resolver, ty).map(|class| (index, class)));
        }
    }
    found
}

fn names_object(db: &dyn Db, written: &ast::Type) -> bool {
    any_name(written, &mut |name| leads_to_object(db, name))
}

/// The project's polymorphic class that a pointer or a reference leads to.
fn object_behind(resolver: &Resolver, ty: Ty) -> Option<ClassId> {
    let pointee = ty.pointee().or_else(|| library::smart_pointee(resolver, ty));
    let class = pointee.or(ty.is_reference().then_some(ty))?.class()?;
    (!class.is_library(resolver.db) && resolver.may_be_polymorphic(class)).then(|| class_id(resolver.db, class))
}

/// Outside a class, or public and static in one. A template that is only declared is for `decltype`.
fn is_bodiless_function(function: &ast::Function) -> bool {
    let is_free = !matches!(function.scope, Scope::Class(_))
        || function.flags.contains(Flags::STATIC) && function.access == Access::Public;
    is_free
        && function.body.is_none()
        && function.template.is_none()
        && !is_qualified(&function.path)
        && !function.flags.intersects(Flags::DELETED | Flags::AMBIGUOUS)
}

pub fn classes_in_signature(db: &dyn Db, method: MethodId) -> Vec<ClassId> {
    let Some(function) = function_of(db, method) else { return Vec::new() };
    let signature = Resolver::new(db).signature(function);
    let types = Bindings::unnamed(db, [signature.result].into_iter().chain(signature.parameters));
    classes_within(db, types).iter().map(|&class| class_id(db, class)).collect()
}
