//! The doubts about a class of the project, its methods and its fields.

use devirt_model::*;
use rustc_hash::FxHashMap;

use super::annotations::{Uses, active};
use super::contact::has_active_library;
use super::libraries::{Role, library_bases, library_of};
use super::{is_binding, is_listed};
use crate::hierarchy::class::qualified_name;
use crate::keys::JavaKey;
use crate::lookup::header::{Header, header};
use crate::lookup::lineage::lineage;
use crate::lookup::members::members;
use crate::lookup::packages::{core_types, package, package_prefix, source_class};
use crate::lookup::scope::Scope;
use crate::outline::{ClassOutline, FieldOutline, Flags, MethodOutline, Nesting, class_outline, outline};
use crate::types::Type;

const CONSTRUCTED_AND_REFLECTED: Effects = Effects::CONSTRUCT.union(Effects::REFLECT);

/// The library through which the project binds objects to data or wires them together, if it has one.
#[salsa::tracked(returns(copy))]
fn binder(db: &dyn Db) -> Option<Name> {
    let imports = db.lookup(JavaKey::Binds).iter().flat_map(|&file| &outline(db, file).imports);
    let is_projects = |qualifier: Name| package(db, Name::new(package_prefix(&qualifier))).has_sources();
    imports
        .map(|import| import.qualifier)
        .find(|&qualifier| is_binding(db.config(), &qualifier) && !is_projects(qualifier))
}

pub fn class_doubts(db: &dyn Db, class: ClassId) -> Vec<Doubt> {
    let outline = class_outline(db, class);
    let mut reasons = Vec::new();
    for &ancestor in &lineage(db, class).ancestors {
        reasons.extend(inherited_reasons(db, ancestor));
    }
    let is_named = outline.kind != ClassKind::Anonymous;
    let mut add = |holds: bool, effects, cause| reasons.extend(holds.then_some((effects, cause)));
    add(outline.kind == ClassKind::Annotation, Effects::EXTEND | Effects::REFLECT, Cause::Proxy);
    add(is_named && is_serializable(db, class), Effects::CONSTRUCT, Cause::Serialization);
    add(outline.flags.contains(Flags::FILLED), Effects::CONSTRUCT, Cause::Framework(name!("lombok")));
    add(outline.methods.iter().any(is_launched), Effects::CONSTRUCT, Cause::Framework(name!("main")));
    add(has_alternative(db, class), Effects::all(), Cause::UnresolvedBase(outline.name));
    // The launcher of JavaFX constructs an `Application`, and a container a `Servlet`.
    let is_third_party = |above: &&Header| {
        above.own_type().class().is_some_and(|it| it.is_library(db)) && !above.package.starts_with("java.")
    };
    if let Some(base) = lineage(db, class).ancestors.iter().map(|&each| header(db, each)).find(is_third_party) {
        add(is_named && is_loadable(outline), Effects::CONSTRUCT, Cause::Framework(base.name));
    }
    if let Some(&effects) = given_to_native_code(db).get(&class) {
        add(true, effects, Cause::NativeCode);
    }
    if let Some(binder) = binder(db) {
        add(is_named, Effects::CONSTRUCT, Cause::Framework(binder));
    }
    // A base that is not even known to be a library's may be generated.
    let of_libraries = library_bases(db, class, None);
    for (position, (base, written)) in lineage(db, class).written.iter().zip(outline.bases).enumerate() {
        let is_librarys = of_libraries.iter().any(|&(each, _)| each == position);
        let effects = if outline.is_interface() && !is_librarys { Effects::EXTEND } else { Effects::CONSTRUCT };
        add(base.is_unresolved(), effects, Cause::UnresolvedBase(written.simple_name().unwrap_or_default()));
    }
    let mut doubts =
        Vec::from_iter(reasons.into_iter().map(|(effects, cause)| Doubt::new(outline.name, effects, cause)));
    doubts.sort();
    doubts.dedup();
    doubts
}

/// What a class brings on itself and on all below it.
#[salsa::tracked]
fn inherited_reasons(db: &dyn Db, class: ClassId) -> Vec<(Effects, Cause)> {
    let (outline, config) = (class_outline(db, class), db.config());
    let mut reasons = Vec::new();
    let missing = lineage(db, class)
        .written
        .iter()
        .filter_map(|base| if let Type::Missing(name) = base { Some(*name) } else { None });
    for name in missing.chain([qualified_name(db, class)]) {
        let cause = Cause::Framework(Name::new(name.rsplit('.').next().unwrap_or_default()));
        if is_listed(config, |frameworks| &frameworks.subclassed_bases, &name) {
            reasons.push((Effects::EXTEND | CONSTRUCTED_AND_REFLECTED, cause));
        } else if is_listed(config, |frameworks| &frameworks.reflected_bases, &name) {
            reasons.push((CONSTRUCTED_AND_REFLECTED, cause));
        }
    }
    let is_library = class.is_library(db);
    for (position, role) in if is_library { Default::default() } else { library_bases(db, class, None) } {
        let base = outline.bases.get(position).and_then(|base| base.simple_name()).unwrap_or_default();
        match role {
            Role::Wraps | Role::Unlisted => {
                reasons.push((Effects::EXTEND | CONSTRUCTED_AND_REFLECTED, Cause::DerivedFrom(base)))
            }
            Role::Reflects => reasons.push((CONSTRUCTED_AND_REFLECTED, Cause::Framework(base))),
            _ => {}
        }
    }
    let on_class = active(db, Scope::of_head(class), outline.annotations).map(|each| (each, CONSTRUCTED_AND_REFLECTED));
    let inside = Scope::of_member(class, None);
    let on_methods = outline.methods.iter().flat_map(|method| active(db, inside, method.annotations));
    let on_fields = outline.fields.iter().flat_map(|field| active(db, inside, field.annotations));
    let on_fields =
        on_fields.map(|(name, uses)| (name, if uses.contains(Uses::UNKNOWN) { Uses::REFLECT } else { uses }));
    for ((name, uses), mut effects) in
        on_class.chain(on_methods.chain(on_fields).map(|each| (each, Effects::CONSTRUCT)))
    {
        effects.set(Effects::EXTEND, uses.contains(Uses::SUBCLASS));
        if !(is_library && uses.contains(Uses::UNKNOWN)) && outline.kind != ClassKind::Annotation {
            reasons.push((effects, Cause::Annotated(name)));
        }
    }
    reasons.dedup();
    reasons
}

/// Whether code that knows nothing of a class but its name could construct it.
fn is_loadable(class: &ClassOutline) -> bool {
    let is_plain =
        |each: &MethodOutline| each.parameters.is_empty() || (each.flags & class.flags).contains(Flags::PUBLIC);
    class.constructors().next().is_none() || class.constructors().any(is_plain)
}

/// `void main()` runs on an object that the launcher constructs.
fn is_launched(method: &MethodOutline) -> bool {
    method.name == name!("main") && method.flags.is_virtual()
}

/// Whether another source root of the same module has a class of this name, as in a multi-release jar, so that
/// either may be the one that runs.
fn has_alternative(db: &dyn Db, class: ClassId) -> bool {
    let own = header(db, class);
    let module_of = |class: ClassId| class.file(db).and_then(|file| Some(file.path(db).split_once("src/main/")?.0));
    let namesakes = package(db, own.package).namesakes(header(db, own.nest).name);
    namesakes
        .iter()
        .any(|&other| other != own.nest && module_of(other).is_some() && module_of(other) == module_of(class))
}

pub fn is_serializable(db: &dyn Db, class: ClassId) -> bool {
    let own = header(db, class);
    own.kind != ClassKind::Enum && own.supertypes.contains(&core_types(db).serializable)
}

/// What native code can do to the classes that native methods take and return.
///
/// It may construct them and fill their fields, and call what it is given unless it is the JDK's own.
#[salsa::tracked]
fn given_to_native_code(db: &dyn Db) -> FxHashMap<ClassId, Effects> {
    let mut given = FxHashMap::<ClassId, Effects>::default();
    for &file in db.lookup(JavaKey::HasNativeMethods) {
        for class in (0..outline(db, file).classes.len() as u32).map(|index| source_class(db, file, index)) {
            for method in members(db, class).methods.iter().filter(|method| method.flags.contains(Flags::NATIVE)) {
                let taken = method.parameters.into_iter().map(|parameter| (parameter, Effects::REFLECT));
                for (of, calls) in taken.chain([(method.result, Effects::empty())]) {
                    let Some(other) = of.element().unwrap_or(of).class().filter(|other| !other.is_library(db)) else {
                        continue;
                    };
                    let is_called_back =
                        header(db, other).is_interface() || library_of(db, class).role_of(None).is_active();
                    *given.entry(other).or_insert(Effects::CONSTRUCT) |=
                        if is_called_back { calls } else { Effects::empty() };
                }
            }
        }
    }
    given
}

/// Whether native code has the class of a member at hand, and also an object of it if the member needs one.
fn is_within_native_reach(db: &dyn Db, class: ClassId, member: Flags) -> bool {
    let exposure = exposure(db, class);
    exposure.has_native_instance_methods
        || exposure.has_native_methods && member.intersects(Flags::STATIC | Flags::CONSTRUCTOR)
}

pub fn method_doubts(db: &dyn Db, id: MethodId) -> Vec<Doubt> {
    let class = class_outline(db, id.class);
    let method = &class.methods[id.index as usize];
    let annotations = active(db, Scope::of_member(id.class, None), method.annotations);
    let mut causes = Vec::from_iter(annotations.map(|(name, _)| Cause::Annotated(name)));
    let is_constructor = method.flags.contains(Flags::CONSTRUCTOR);
    let is_property = property_of(&method.name).is_some();
    if is_listed(db.config(), |frameworks| &frameworks.reflected_methods, &method.name) {
        causes.push(if method.name == name!("main") { Cause::Framework(method.name) } else { Cause::Serialization });
    }
    if class.flags.contains(Flags::FILLED) && (is_constructor || is_property) {
        causes.push(Cause::Framework(name!("lombok")));
    }
    // Patterns call an accessor without naming it, and deserialization calls a record's constructor.
    if class.kind == ClassKind::Record && (is_constructor || class.fields.iter().any(|field| field.name == method.name))
    {
        causes.push(Cause::Framework(name!("record")));
    }
    if is_constructor || is_property && method.flags.contains(Flags::PUBLIC) {
        causes.extend(binder(db).map(Cause::Framework));
    }
    // An exception reaches whatever library is on the stack.
    if is_property && method.flags.contains(Flags::PUBLIC) && is_exception(db, id.class) && has_active_library(db) {
        causes.push(Cause::Framework(name!("Throwable")));
    }
    if is_within_native_reach(db, id.class, method.flags) {
        causes.push(Cause::NativeCode);
    }
    if is_constructor && matches!(class.nesting, Nesting::TopLevel | Nesting::Member(_)) {
        causes.extend(exposure(db, id.class).to_construction);
    }
    causes.dedup();
    causes.into_iter().map(|cause| Doubt::new(method.name, Effects::CALL, cause)).collect()
}

fn is_exception(db: &dyn Db, class: ClassId) -> bool {
    lineage(db, class).ancestors.iter().any(|&each| qualified_name(db, each) == name!("java.lang.Throwable"))
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Exposure {
    has_native_methods: bool,
    has_native_instance_methods: bool,
    /// What calls its constructors with arguments of its own.
    to_construction: Option<Cause>,
}

#[salsa::tracked(returns(copy))]
fn exposure(db: &dyn Db, class: ClassId) -> Exposure {
    let mut reasons = lineage(db, class).ancestors.iter().flat_map(|&ancestor| inherited_reasons(db, ancestor));
    let mut natives = class_outline(db, class).methods.iter().filter(|method| method.flags.contains(Flags::NATIVE));
    Exposure {
        has_native_methods: natives.clone().next().is_some(),
        has_native_instance_methods: natives.any(|method| !method.flags.contains(Flags::STATIC)),
        to_construction: reasons.find(|(effects, _)| effects.contains(Effects::CONSTRUCT)).map(|&(_, cause)| cause),
    }
}

/// Whether something other than the project's code may store in a field.
pub fn is_filled_unseen(db: &dyn Db, class: ClassId, field: &FieldOutline) -> bool {
    let own = header(db, class);
    let is_state = !field.flags.intersects(Flags::STATIC | Flags::TRANSIENT);
    let is_fixed = field.flags.contains(Flags::FINAL) && field.flags.intersects(Flags::INITIALIZED | Flags::STATIC);
    field.flags.contains(Flags::FILLED) && !is_fixed
        || is_state && (is_serializable(db, class) || !own.is_complete && !is_fixed || binder(db).is_some())
        || !is_fixed
            && (is_within_native_reach(db, class, field.flags) || given_to_native_code(db).contains_key(&class))
        || active(db, Scope::of_member(class, None), field.annotations).next().is_some()
}
