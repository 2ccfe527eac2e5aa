//! What each kind of unseen code may do, and the crossings that declarations make.

use devirt_model::{Cause, ClassId, Crossed, Crossing, Db, Effects, File, MethodId, Powers, Span, Value, World};

use super::annotations::{Uses, active, is_mocking};
use super::libraries::{Role, library_bases};
use crate::lookup::header::header;
use crate::lookup::members::{members, signature};
use crate::lookup::packages::{core_types, source_class};
use crate::lookup::scope::{Resolver, Scope};
use crate::lookup::supertypes::concrete_bounds;
use crate::outline::{Annotation, class_outline, outline};
use crate::positions::syntax;
use crate::types::Type;
use crate::types::list::List;

const SUBCLASS: Effects = Effects::EXTEND.union(Effects::CONSTRUCT);
const USE: Effects = Effects::CONSTRUCT.union(Effects::REFLECT);
const ANYTHING: Effects = SUBCLASS.union(USE).union(Effects::PROXY);
/// What a library can do to an object that it knows nothing of: it goes by conventions and by the names it is told.
const BIND: Effects = Effects::ACCESS.union(Effects::BY_NAME).union(Effects::CONSTRUCT).union(Effects::WRITE);

pub const CONSTRUCTING: Powers = Powers::only(Effects::CONSTRUCT);
pub const CALLING: Powers = Powers { untraced: Effects::BY_NAME, ..Powers::only(Effects::REFLECT) };
/// Of a library that gets a class's `getName()`, most often as a label. A subclass would have to come in.
pub const NAMING: Powers = Powers { untraced: Effects::BY_NAME, ..Powers::only(USE.union(Effects::PENDING)) };
pub const MOCKING: Powers = Powers::only(SUBCLASS);
/// Of a mock whose methods return mocks.
pub const DEEP_MOCKING: Powers = Powers { onward: SUBCLASS, ..MOCKING };
/// Of code that supplies a subclass, which can use what its methods are given.
pub const SUPPLYING: Powers = Powers { direct: Effects::EXTEND, onward: Effects::REFLECT, untraced: Effects::PROXY };

/// Of a library that takes objects.
pub fn powers_over_object(role: Role) -> Powers {
    match role {
        Role::Reflects => Powers { direct: USE, onward: USE, untraced: BIND },
        Role::Wraps => Powers { direct: ANYTHING, onward: USE, untraced: BIND },
        _ => Powers { direct: ANYTHING, onward: USE | Effects::PROXY, untraced: BIND },
    }
}

/// A subclass of a class that is not known holds advice back, and reaches a call only where an object comes in.
pub fn powers_over_class(role: Role) -> Powers {
    let untraced = BIND | Effects::PENDING;
    match role {
        Role::Reflects => powers_over_object(role),
        Role::Wraps => Powers { untraced, ..powers_over_object(role) },
        _ => Powers { direct: ANYTHING, onward: SUBCLASS | USE, untraced },
    }
}

/// Of a class that is loaded by a computed name. In a closed world it is one of the project's, which are all seen.
pub fn loading(db: &dyn Db) -> Powers {
    match db.config().world {
        World::Closed => CONSTRUCTING,
        World::Auto | World::Open => Powers { onward: Effects::REFLECT | Effects::PROXY, ..SUPPLYING },
    }
}

/// Of a service's providers. In a closed world a library may still implement an interface, but extends no class.
pub fn serving(db: &dyn Db) -> Powers {
    if db.config().world == World::Closed { Powers::only(Effects::PROXY) } else { SUPPLYING }
}

pub fn declared_crossings(db: &dyn Db, file: File) -> Vec<Crossing> {
    let mut found = Declared { db, crossings: Vec::new(), span: Span::default() };
    for (index, (declared, places)) in (0..).zip(outline(db, file).classes.iter().zip(&syntax(db, file).places)) {
        let class = source_class(db, file, index);
        found.span = places.class.name;
        found.add_arguments_of_bases(class);
        found.add_annotated(Scope::of_head(class), declared.annotations, &[]);
        let inside = Scope::of_member(class, None);
        for (field, place) in declared.fields.iter().zip(&places.fields).filter(|(it, _)| !it.annotations.is_empty()) {
            found.span = place.name;
            let of = members(db, class).field(field.name).map(|field| field.declared);
            found.add_annotated(inside, field.annotations, of.as_slice());
        }
        for (index, (method, place)) in (0..).zip(declared.methods.iter().zip(&places.methods)) {
            let mut annotations = method.annotations.iter();
            if annotations.any(|each| each.name.simple_name().as_deref() != Some("Override")) {
                found.span = place.name;
                found.add_method(MethodId { class, index }, method.annotations);
            }
        }
    }
    found.crossings
}

struct Declared<'db> {
    db: &'db dyn Db,
    crossings: Vec<Crossing>,
    span: Span,
}

impl Declared<'_> {
    /// `class Orders extends Dao<Order>`
    fn add_arguments_of_bases(&mut self, class: ClassId) {
        let (db, bases) = (self.db, class_outline(self.db, class).bases);
        if bases.iter().all(|base| base.parts().is_empty()) {
            return;
        }
        for (position, role) in library_bases(db, class, None).into_iter().filter(|(_, role)| role.is_active()) {
            let Some(&base) = bases.get(position) else { continue };
            let powers = powers_over_class(role);
            let cause = Cause::HandedTo(base.simple_name().unwrap_or_default());
            for argument in base.parts() {
                let resolved = Resolver::new(db, Scope::of_head(class)).resolve(argument);
                self.add(resolved, powers, cause);
            }
        }
    }

    fn add_method(&mut self, method: MethodId, annotations: List<Annotation>) {
        let Some(signature) = signature(self.db, method) else { return };
        // Those of its parameters are among them, and `@Bean` concerns only what it returns.
        let is_factory = signature.result != Type::Void && annotations.iter().any(|each| is_mocking(self.db, each));
        let mut types = vec![signature.result];
        if !is_factory {
            types.extend(signature.parameters);
        }
        self.add_annotated(Scope::of_member(method.class, None), annotations, &types);
    }

    /// The classes whose literals the annotations have, and the `types` of what they are on.
    fn add_annotated(&mut self, scope: Scope, annotations: List<Annotation>, types: &[Type]) {
        let db = self.db;
        for annotation in annotations {
            let cause = Cause::Annotated(annotation.name.simple_name().unwrap_or_default());
            let uses = active(db, scope, List::new(&[annotation])).next().map_or(Uses::empty(), |(_, uses)| uses);
            let of_types = match uses {
                _ if is_mocking(db, &annotation) && annotation.words.is_empty() => Some(MOCKING),
                _ if is_mocking(db, &annotation) => Some(DEEP_MOCKING),
                _ if uses.contains(Uses::UNKNOWN) => Some(powers_over_object(Role::Wraps)),
                _ => None,
            };
            if let Some(powers) = of_types {
                types.iter().for_each(|&of| self.add(of, powers, cause));
            }
            for literal in annotation.literals.into_iter().filter(|_| !uses.is_empty()) {
                let powers =
                    if uses.contains(Uses::SUBCLASS) { powers_over_class(Role::Wraps) } else { Powers::only(USE) };
                self.add(Resolver::new(db, scope).raw_type(literal), powers, cause);
            }
        }
    }

    fn add(&mut self, of: Type, powers: Powers, cause: Cause) {
        for class in named_classes(self.db, of) {
            self.crossings.push(Crossing { what: Crossed::Type(class), powers, cause, span: self.span });
            let (what, powers) = (Crossed::Object(Value::Within(class)), CONSTRUCTING);
            self.crossings.push(Crossing { what, powers, cause, span: self.span });
        }
    }
}

/// The classes of the project in a type: itself, its arguments and elements, and their bounds.
pub fn named_classes(db: &dyn Db, of: Type) -> Vec<ClassId> {
    let (mut classes, mut pending, mut variables) = (Vec::new(), vec![of], Vec::new());
    while let Some(each) = pending.pop() {
        match each {
            Type::Variable(_) if variables.contains(&each) => {}
            Type::Variable(_) => {
                variables.push(each);
                pending.extend(concrete_bounds(db, each));
            }
            Type::Captured(_, arguments, position) => pending.extend(arguments.get(position as usize)),
            _ => {
                let own = each.class().filter(|class| !class.is_library(db) && each != core_types(db).object);
                classes.extend(own.filter(|&class| !can_carry(db, class)));
                pending.extend(each.parts());
            }
        }
    }
    classes
}

pub fn classes_in_signature(db: &dyn Db, method: MethodId) -> Vec<ClassId> {
    let Some(signature) = signature(db, method) else { return Vec::new() };
    signature.parameters.into_iter().chain([signature.result]).flat_map(|of| named_classes(db, of)).collect()
}

/// A generic class of the JDK or of a library does, and what stands for a type.
#[salsa::tracked(returns(copy))]
pub fn can_carry(db: &dyn Db, class: ClassId) -> bool {
    let own = header(db, class);
    match (own.package.as_str(), own.name.as_str()) {
        ("java.lang.invoke", "MethodType") => true,
        ("java.lang", "Class") | ("java.lang.reflect", "Constructor" | "Type") | ("java.util", "Properties") => true,
        _ => class.is_library(db) && !own.parameters.is_empty(),
    }
}
