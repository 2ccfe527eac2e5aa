//! A declared class in the model's terms.

use devirt_model::*;

use super::overriding::{claims_override, overriding};
use crate::frameworks::doubts::{class_doubts, method_doubts};
use crate::keys::JavaKey;
use crate::lookup::header::header;
use crate::lookup::lineage::lineage;
use crate::lookup::members::members_of_ancestors;
use crate::lookup::packages::{enclosing_class, package_of, qualified};
use crate::lookup::stubs::is_stub;
use crate::outline::{ClassOutline, Flags, Nesting, class_outline, outline};

#[salsa::tracked]
pub fn class(db: &dyn Db, id: ClassId) -> Class {
    let (outline, lineage, overriding) = (class_outline(db, id), lineage(db, id), overriding(db, id));
    let is_source = !id.is_library(db);
    let mut doubts = if is_source { class_doubts(db, id) } else { Vec::new() };
    let methods = (0..).zip(&outline.methods).map(|(index, method)| {
        let id = MethodId { class: id, index };
        let mut doubts = if is_source { method_doubts(db, id) } else { Vec::new() };
        if overriding.unsure.contains(&method.name) {
            doubts.push(Doubt::new(method.name, Effects::OVERRIDE | Effects::CALL, Cause::Unresolved));
        }
        Method {
            name: method.name,
            kind: if method.flags.contains(Flags::CONSTRUCTOR) {
                MethodKind::Constructor
            } else {
                MethodKind::Ordinary
            },
            access: method.flags.access(),
            is_virtual: method.flags.is_virtual(),
            is_abstract: method.flags.contains(Flags::ABSTRACT),
            is_final: method.flags.contains(Flags::FINAL),
            is_cold: false,
            is_optional: false,
            claims_override: claims_override(db, id),
            overrides: overriding.overridden_by(index).collect(),
            doubts,
        }
    });
    if id.file(db).is_some_and(|file| is_stub(db, file)) {
        doubts.push(Doubt::new(outline.name, Effects::all(), Cause::SkippedFile));
    }
    if outline.flags.contains(Flags::INCOMPLETE) && is_source {
        doubts.push(Doubt::new(outline.name, Effects::REFLECT, Cause::Framework(name!("lombok"))));
    }
    Class {
        name: outline.name,
        qualified_name: qualified_name(db, id),
        kind: outline.kind,
        visibility: visibility(db, id),
        bases: lineage.bases.iter().map(|&class| Base { class, is_shared: true }).collect(),
        has_unknown_base: outline.flags.contains(Flags::INCOMPLETE)
            || lineage.written.iter().any(|base| base.is_unresolved()),
        is_final: outline.flags.contains(Flags::FINAL),
        is_sealed: is_sealed(outline),
        is_abstract: outline.flags.contains(Flags::ABSTRACT) || is_enum_of_bodies(db, id),
        is_template: false,
        has_internal_linkage: false,
        has_fields: outline.fields.iter().any(|field| !field.flags.contains(Flags::STATIC)),
        methods: methods.chain(inherited_from_missing_base(db, id)).collect(),
        inherited_overrides: overriding.inherited_overrides.clone(),
        doubts,
    }
}

fn is_sealed(outline: &ClassOutline) -> bool {
    let is_out_of_reach =
        outline.constructors().map(|each| each.flags.access()).max().is_some_and(|it| it <= Access::Package);
    outline.flags.contains(Flags::SEALED) || outline.kind == ClassKind::Enum || is_out_of_reach
}

/// An enum that leaves a method to its constants is abstract without saying so.
fn is_enum_of_bodies(db: &dyn Db, id: ClassId) -> bool {
    let own = header(db, id);
    if own.kind != ClassKind::Enum || own.flags.contains(Flags::FINAL) {
        return false;
    }
    unimplemented(db, id).next().is_some()
}

/// `class Node extends antlr.BaseAST implements Tree {}` compiles only if the missing base has a body for each method
/// of `Tree`. That body cannot be named, so a method of the class stands for it.
fn inherited_from_missing_base(db: &dyn Db, id: ClassId) -> Vec<Method> {
    let outline = class_outline(db, id);
    let is_concrete = outline.kind == ClassKind::Class && !outline.flags.contains(Flags::ABSTRACT);
    if !is_concrete || id.is_library(db) || !lineage(db, id).written.iter().any(|base| base.is_unresolved()) {
        return Vec::new();
    }
    let of_interfaces = unimplemented(db, id).filter(|(method, _)| header(db, method.class).is_interface());
    let certain = of_interfaces.filter(|(_, name)| !overriding(db, id).unsure.contains(name));
    let stand_in = |(method, name)| Method { name, is_virtual: true, overrides: [method].into(), ..Method::default() };
    certain.map(stand_in).collect()
}

/// The abstract methods, with their names, that nothing overrides in the class or in its known ancestors.
fn unimplemented(db: &dyn Db, id: ClassId) -> impl Iterator<Item = (MethodId, Name)> {
    let ancestors = members_of_ancestors(db, id);
    let is_implemented = move |method: MethodId| {
        let mut all = ancestors.iter().map(|members| overriding(db, members.class));
        all.any(|each| {
            each.overridden().any(|other| other == method)
                || each.inherited_overrides.iter().any(|inherited| inherited.overridden == method)
        })
    };
    let methods = ancestors.iter().flat_map(|members| members.all());
    let abstracts = methods.filter(move |(id, method)| method.flags.contains(Flags::ABSTRACT) && !is_implemented(*id));
    abstracts.map(|(id, method)| (id, method.name))
}

/// An anonymous class is shown as `geo.Shapes.new Shape`, the body of an enum constant as `geo.Kind.ROUND`.
pub fn qualified_name(db: &dyn Db, id: ClassId) -> Name {
    let outline = class_outline(db, id);
    if let Tag::Name(binary) = id.tag(db) {
        return Name::new(&binary.replace(['/', '$'], "."));
    }
    let outer = enclosing_class(db, id).map_or_else(|| package_of(db, id), |outer| qualified_name(db, outer));
    match (outline.constant, outline.bases.first().and_then(|base| base.simple_name())) {
        (Some(constant), _) => qualified(&outer, &constant),
        (None, Some(base)) if outline.kind == ClassKind::Anonymous => qualified(&outer, &format!("new {base}")),
        _ => qualified(&outer, &outline.name),
    }
}

pub fn visibility(db: &dyn Db, id: ClassId) -> Visibility {
    let outline = class_outline(db, id);
    let own = match outline.nesting {
        Nesting::Local { .. } => return Visibility::File,
        _ => visibility_of(outline.flags),
    };
    // A public member of a package's own class is inherited by that one's public subclasses, under their names.
    let is_inheritable = |outer: ClassId| {
        let outer = class_outline(db, outer);
        own == Visibility::Visible && outer.flags.access() == Access::Package && has_public_subclass(db, outer.name)
    };
    let outer = enclosing_class(db, id).filter(|&outer| !id.is_library(db) && !is_inheritable(outer));
    outer.map_or(own, |outer| own.min(visibility(db, outer)))
}

fn has_public_subclass(db: &dyn Db, name: Name) -> bool {
    db.lookup(JavaKey::Extends(&name)).iter().any(|&file| {
        let mut classes = outline(db, file).classes.iter();
        classes.any(|class| {
            class.flags.access() > Access::Package && class.bases.iter().any(|base| base.simple_name() == Some(name))
        })
    })
}

pub fn visibility_of(flags: Flags) -> Visibility {
    match flags.access() {
        Access::Private => Visibility::File,
        Access::Package => Visibility::Project,
        Access::Protected | Access::Public => Visibility::Visible,
    }
}
