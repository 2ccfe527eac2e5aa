//! Which methods override which.

use devirt_model::{Access, ClassId, ClassKind, Db, InheritedOverride, MethodId, Name, name};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use crate::lookup::header::{Header, header};
use crate::lookup::members::{Members, Signature, members_of_ancestors, signature};
use crate::lookup::overloads::possibly_alike;
use crate::lookup::supertypes::{erase_with, member_type};
use crate::outline::{Flags, class_outline};
use crate::types::{Type, TypeVariable};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    Different,
    Unsure,
    Same,
}

/// Compares the parameters of two methods, each as a member of a supertype of one class.
pub fn compare(db: &dyn Db, one: (&Signature, Type), other: (&Signature, Type)) -> Likeness {
    if one.0.parameters.len() != other.0.parameters.len() {
        return Likeness::Different;
    }
    let erased = |owner: Type, parameter: Type| {
        let as_member = |declared| member_type(db, owner, declared);
        // Only the method's own variables have bounds that are still in terms of its class.
        let mut element = parameter;
        while let Some(inner) = element.element() {
            element = inner;
        }
        match element {
            Type::Variable(variable) if variable.method != TypeVariable::OF_CLASS => {
                erase_with(db, as_member(parameter), &as_member)
            }
            _ => erase_with(db, as_member(parameter), &|bound| bound),
        }
    };
    let pairs = one.0.parameters.into_iter().zip(other.0.parameters);
    let likeness =
        |(first, second): (Type, Type)| match first == second && !first.has_variable() && !first.has_unresolved() {
            true => Likeness::Same,
            false => compare_erased(db, erased(one.1, first), erased(other.1, second)),
        };
    pairs.map(likeness).min().unwrap_or(Likeness::Same)
}

fn compare_erased(db: &dyn Db, one: Type, other: Type) -> Likeness {
    let last = |name: Name| name.as_str().rsplit('.').next().unwrap_or_default();
    match (one, other) {
        (Type::Unknown, Type::Primitive(_)) | (Type::Primitive(_), Type::Unknown) => Likeness::Different,
        (Type::Unknown, _) | (_, Type::Unknown) => Likeness::Unsure,
        _ if one == other => Likeness::Same,
        (Type::Array(one), Type::Array(other)) => compare_erased(db, one[0], other[0]),
        (Type::Missing(one), Type::Missing(other)) if last(one) == last(other) => Likeness::Unsure,
        (Type::Missing(missing), Type::Class(class, _)) | (Type::Class(class, _), Type::Missing(missing))
            if last(missing) == header(db, class).name.as_str() =>
        {
            Likeness::Unsure
        }
        _ => Likeness::Different,
    }
}

#[derive(Default, PartialEq, Eq)]
pub struct Overriding {
    /// The index of a method with one that it overrides, in the order of the former.
    overrides: Box<[(u32, MethodId)]>,
    pub inherited_overrides: Vec<InheritedOverride>,
    /// The names of the methods that may or may not override one above.
    pub unsure: Vec<Name>,
}

impl Overriding {
    pub fn overridden_by(&self, method: u32) -> impl Iterator<Item = MethodId> {
        let from = &self.overrides[self.overrides.partition_point(|&(each, _)| each < method)..];
        from.iter().take_while(move |&&(each, _)| each == method).map(|&(_, overridden)| overridden)
    }

    /// By any method that the class declares.
    pub fn overridden(&self) -> impl Iterator<Item = MethodId> {
        self.overrides.iter().map(|&(_, overridden)| overridden)
    }
}

#[salsa::tracked]
pub fn overriding(db: &dyn Db, class: ClassId) -> Overriding {
    let (own, ancestors) = (header(db, class), members_of_ancestors(db, class));
    let above = || ancestors.iter().zip(own.supertypes.iter().copied()).skip(1);
    let (mut overriding, mut overrides) = (Overriding::default(), Vec::new());
    for (id, method) in ancestors[0].all() {
        let mut overridden = SmallVec::<[MethodId; 1]>::new();
        for (members, supertype) in above().filter(|_| !method.flags.contains(Flags::CONSTRUCTOR)) {
            for (other_id, other) in possibly_alike(db, members, method)
                .into_iter()
                .filter(|(id, other)| is_overridable(db, own, *id, other))
            {
                // A nearer method that is overridden already overrides this one, unless generics or packages say otherwise.
                let is_plain = other.flags.access() > Access::Package && other.parameters == method.parameters;
                let is_below = |nearer: &MethodId| header(db, nearer.class).supertype(members.class).is_some();
                if is_plain && overridden.iter().any(|nearer| is_below(nearer) && has_parameters_of(db, *nearer, other))
                {
                    continue;
                }
                match compare(db, (method, own.own_type()), (other, supertype)) {
                    Likeness::Different => {}
                    // That does not compile: its modifier starts a member that is being typed above it.
                    _ if !method.flags.is_virtual() => {
                        overriding.unsure.extend((!class.is_library(db)).then_some(method.name))
                    }
                    Likeness::Same => overridden.push(other_id),
                    Likeness::Unsure if is_evidently_overriding(db, id, other_id) => overridden.push(other_id),
                    Likeness::Unsure => overriding.unsure.push(method.name),
                }
            }
        }
        overrides.extend(overridden.into_iter().map(|other| (id.index, other)));
    }
    overriding.overrides = overrides.into();
    if !own.is_interface() {
        adopt(db, class, &mut overriding);
        adopt_by_substitution(db, class, &mut overriding);
    }
    overriding
}

fn has_parameters_of(db: &dyn Db, method: MethodId, other: &Signature) -> bool {
    signature(db, method).is_some_and(|method| method.parameters == other.parameters)
}

/// An interface's `clone()` has nothing to do with the protected one of `Object`.
fn is_overridable(db: &dyn Db, own: &Header, id: MethodId, method: &Signature) -> bool {
    method.flags.is_virtual()
        && match method.flags.access() {
            Access::Package => header(db, id.class).package == own.package,
            Access::Protected => !own.is_interface(),
            _ => true,
        }
}

/// Whether a method whose parameters may be those of `other` would not compile unless it overrode that.
fn is_evidently_overriding(db: &dyn Db, method: MethodId, other: MethodId) -> bool {
    let own = header(db, method.class);
    let ancestors = members_of_ancestors(db, method.class);
    let declared = &ancestors[0].methods[method.index as usize];
    let alike = |members: &std::sync::Arc<Members>| {
        members.named(declared.name).filter(|(_, each)| each.parameters.len() == declared.parameters.len()).count()
    };
    let is_abstract = signature(db, other).is_some_and(|it| it.flags.contains(Flags::ABSTRACT));
    let is_required = is_abstract && own.kind == ClassKind::Anonymous && own.supertypes.len() <= 3;
    own.is_complete
        && ancestors.iter().all(|members| alike(members) <= 1)
        && (is_required || claims_override(db, method))
}

pub fn claims_override(db: &dyn Db, method: MethodId) -> bool {
    let outline = class_outline(db, method.class).methods.get(method.index as usize);
    outline
        .is_some_and(|method| method.annotations.iter().any(|each| each.name.simple_name() == Some(name!("Override"))))
}

/// Finds the inherited methods that implement those of an interface which the superclass does not have.
fn adopt(db: &dyn Db, class: ClassId, overriding: &mut Overriding) {
    let (own, ancestors) = (header(db, class), members_of_ancestors(db, class));
    let Some(superclass) = ancestors.get(1).map(|members| header(db, members.class)) else { return };
    let (inherited, added) = (1..1 + superclass.supertypes.len(), 1 + superclass.supertypes.len()..ancestors.len());
    let superclasses = Vec::from_iter(
        inherited.take_while(|&at| ancestors.get(at).is_some_and(|members| !header(db, members.class).is_interface())),
    );
    for at in added {
        for (overridden, wanted) in ancestors[at].all().filter(|(_, method)| method.flags.is_virtual()) {
            let likeness =
                |from: usize, method| compare(db, (method, own.supertypes[from]), (wanted, own.supertypes[at]));
            if possibly_alike(db, &ancestors[0], wanted)
                .into_iter()
                .any(|(_, method)| likeness(0, method) == Likeness::Same)
            {
                continue;
            }
            let candidates = superclasses.iter().flat_map(|&from| {
                possibly_alike(db, &ancestors[from], wanted).into_iter().map(move |each| (from, each))
            });
            for (from, (overrider, method)) in
                candidates.filter(|(_, (_, method))| method.flags.contains(Flags::PUBLIC))
            {
                match likeness(from, method) {
                    Likeness::Same if method.flags.is_virtual() => {
                        overriding.inherited_overrides.push(InheritedOverride { overrider, overridden });
                        break;
                    }
                    Likeness::Unsure => overriding.unsure.push(wanted.name),
                    _ => {}
                }
            }
        }
    }
}

/// With `class Log<T> implements Sink<T> { void put(String) {} }`, that method implements `put(T)` in a `Log<String>`.
fn adopt_by_substitution(db: &dyn Db, class: ClassId, overriding: &mut Overriding) {
    let own = header(db, class);
    let Some(Type::Class(superclass, arguments)) = own.supertypes.get(1).copied() else { return };
    if arguments.is_empty() {
        return;
    }
    let as_member = |method: MethodId| Some((signature(db, method)?, own.supertype(method.class)?));
    for &pair in generic_overloads(db, superclass) {
        let is_settled = overriding.overridden().any(|each| each == pair.overridden)
            || overriding.inherited_overrides.iter().any(|each| each.overridden == pair.overridden);
        let pair_of_members = as_member(pair.overrider).zip(as_member(pair.overridden));
        if !is_settled && pair_of_members.is_some_and(|(one, other)| compare(db, one, other) == Likeness::Same) {
            overriding.inherited_overrides.push(pair);
        }
    }
}

/// The overloads in a class that type arguments could make one method, the nearest body first.
#[salsa::tracked]
fn generic_overloads(db: &dyn Db, class: ClassId) -> Box<[InheritedOverride]> {
    let (own, mut pairs) = (header(db, class), Vec::new());
    let owners = members_of_ancestors(db, class).iter().zip(own.supertypes.iter().copied());
    let classes = Vec::from_iter(owners.clone().take_while(|(members, _)| !header(db, members.class).is_interface()));
    let is_generic = |method: &Signature| method.parameters.iter().any(|each| each.has_variable());
    for (position, (members, owner)) in owners.enumerate() {
        let is_wanted = |method: &Signature| {
            method.flags.is_virtual() && (method.flags.contains(Flags::ABSTRACT) || position >= classes.len())
        };
        for (overridden, wanted) in members.all().filter(|(_, method)| is_wanted(method)) {
            for &(nearer, nearer_owner) in &classes {
                let may_implement = |(_, method): &(MethodId, &Signature)| {
                    method.parameters.len() == wanted.parameters.len()
                        && method.flags.is_virtual()
                        && !method.flags.contains(Flags::ABSTRACT)
                        && (is_generic(method) || is_generic(wanted))
                        && compare(db, (method, nearer_owner), (wanted, owner)) == Likeness::Different
                };
                let found = nearer.named(wanted.name).filter(may_implement);
                pairs.extend(found.map(|(overrider, _)| InheritedOverride { overrider, overridden }));
            }
        }
    }
    pairs.into()
}

/// The abstract methods that a lambda of this interface implements. Empty if it is not functional.
#[salsa::tracked]
pub fn functional_methods(db: &dyn Db, interface: ClassId) -> SmallVec<[MethodId; 1]> {
    let (own, ancestors) = (header(db, interface), members_of_ancestors(db, interface));
    if own.kind != ClassKind::Interface || own.flags.contains(Flags::SEALED) {
        return SmallVec::new();
    }
    let is_of_object = |method: &Signature| {
        let mut namesakes = ancestors.last().into_iter().flat_map(|object| object.named(method.name));
        namesakes.any(|(_, other)| other.flags.contains(Flags::PUBLIC) && other.parameters == method.parameters)
    };
    let mut overridden = FxHashSet::default();
    if ancestors.len() > 2 {
        overridden.extend(ancestors.iter().flat_map(|members| overriding(db, members.class).overridden()));
    }
    let all = ancestors.iter().flat_map(|members| members.all());
    let is_open = |(id, method): &(MethodId, &Signature)| {
        method.flags.contains(Flags::ABSTRACT) && !overridden.contains(id) && !is_of_object(method)
    };
    let open = Vec::from_iter(all.filter(is_open));
    let owner = |method: MethodId| own.supertype(method.class).unwrap_or_default();
    let is_like_first = |each: &(MethodId, &Signature)| {
        each.1.name == open[0].1.name
            && compare(db, (open[0].1, owner(open[0].0)), (each.1, owner(each.0))) != Likeness::Different
    };
    if open.iter().all(is_like_first) { open.iter().map(|&(id, _)| id).collect() } else { SmallVec::new() }
}
