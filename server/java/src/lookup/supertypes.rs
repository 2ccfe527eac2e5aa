//! What is above a type: its bounds, its erasure, its capture and its supertypes.

use devirt_model::{ClassId, Db};
use smallvec::SmallVec;

use super::header::header;
use super::members::members;
use super::packages::core_types;
use crate::types::{Type, TypeVariable, Types};

/// How many variables may bound one another in a row. Half-typed code has `T extends T`.
const MAX_BOUND_STEPS: usize = 32;

pub fn bound_of(db: &dyn Db, TypeVariable { class, method, index }: TypeVariable) -> Type {
    let bounds = match method {
        TypeVariable::OF_CLASS => Some(header(db, class).bounds),
        _ => members(db, class).methods.get(method as usize).map(|method| method.bounds),
    };
    bounds.and_then(|bounds| bounds.get(index as usize).copied()).unwrap_or_default()
}

/// One step up from a variable, a capture or a wildcard.
pub fn upper_bound(db: &dyn Db, subject: Type) -> Option<Type> {
    match subject {
        Type::Variable(variable) => Some(bound_of(db, variable)),
        Type::Extends(bound) if !bound.is_empty() => Some(bound[0]),
        Type::Extends(_) | Type::Super(_) => Some(core_types(db).object),
        Type::Captured(class, arguments, position) => Some(bound_of_capture(db, class, arguments, position as usize)),
        _ => None,
    }
}

fn bound_of_capture(db: &dyn Db, class: ClassId, arguments: Types, position: usize) -> Type {
    let (parameters, object) = (header(db, class).parameters, core_types(db).object);
    let declared = parameters.get(position).and_then(|&parameter| upper_bound(db, parameter)).unwrap_or(object);
    let declared = match declared.has_variable() {
        true => declared.substitute(&parameters, &capture(Type::Class(class, arguments)).arguments()),
        false => declared,
    };
    let is_below = |one: Type, other: Type| match (one, other) {
        (Type::Class(one, _), Type::Class(other, _)) => header(db, one).supertype(other).is_some(),
        _ => false,
    };
    match arguments[position] {
        Type::Extends(written) if !written.is_empty() => match written[0] {
            written if declared == object || is_below(written, declared) => written,
            written if is_below(declared, written) => declared,
            written => Type::Intersection(Types::new(&[written, declared])),
        },
        _ => declared,
    }
}

/// What `? super T` was captured from.
pub fn lower_bound(subject: Type) -> Option<Type> {
    match subject {
        Type::Super(bound) => bound.first().copied(),
        Type::Captured(_, arguments, position) => lower_bound(arguments[position as usize]),
        _ => None,
    }
}

pub fn capture(subject: Type) -> Type {
    match subject {
        Type::Class(class, arguments) if arguments.iter().any(|argument| argument.is_wildcard()) => {
            let captured = |(position, argument): (u8, Type)| {
                if argument.is_wildcard() { Type::Captured(class, arguments, position) } else { argument }
            };
            Type::Class(class, (0..=u8::MAX).zip(arguments).map(captured).collect())
        }
        _ => subject,
    }
}

/// The classes, arrays and unresolved types that a type is, or is bounded by.
pub fn concrete_bounds(db: &dyn Db, subject: Type) -> SmallVec<[Type; 2]> {
    let (mut found, mut pending) = (SmallVec::new(), SmallVec::<[Type; 2]>::from_slice(&[subject]));
    for _ in 0..MAX_BOUND_STEPS {
        match pending.pop() {
            None => return found,
            Some(Type::Intersection(parts)) => pending.extend(parts.into_iter().rev()),
            Some(next) => match upper_bound(db, next) {
                Some(bound) => pending.push(bound),
                None => found.push(next),
            },
        }
    }
    found.push(Type::Unknown);
    found
}

pub fn erase(db: &dyn Db, subject: Type) -> Type {
    erase_with(db, subject, &|bound| bound)
}

/// Erases a type whose variables' bounds are first changed by `adapt`.
pub fn erase_with(db: &dyn Db, mut subject: Type, adapt: &impl Fn(Type) -> Type) -> Type {
    let mut dimensions = 0;
    for _ in 0..MAX_BOUND_STEPS {
        subject = match subject {
            Type::Array(element) => {
                dimensions += 1;
                element[0]
            }
            Type::Intersection(parts) => parts[0],
            _ => match upper_bound(db, subject) {
                Some(bound) => adapt(bound),
                None => {
                    return (0..dimensions).fold(subject.class().map_or(subject, Type::raw), |each, _| each.array());
                }
            },
        };
    }
    Type::Unknown
}

/// The supertype of `subject` that is of `class`. It does not capture wildcards.
pub fn as_supertype(db: &dyn Db, subject: Type, class: ClassId) -> Option<Type> {
    let of_concrete = |subject| match subject {
        Type::Class(own, _) if own == class => Some(subject),
        Type::Class(own, arguments) => {
            let header = header(db, own);
            Some(header.instantiate_supertype(header.supertype(class)?, arguments))
        }
        Type::Array(_) => {
            let core = core_types(db);
            [core.object, core.cloneable, core.serializable].into_iter().find(|&each| each == Type::raw(class))
        }
        _ => None,
    };
    match subject {
        Type::Class(..) => of_concrete(subject),
        _ => concrete_bounds(db, subject).into_iter().find_map(of_concrete),
    }
}

/// The declared type of a member of `owner`'s class, as that of a member of `owner`.
pub fn member_type(db: &dyn Db, owner: Type, declared: Type) -> Type {
    let Type::Class(class, arguments) = owner else { return declared };
    if arguments.is_empty() {
        let is_generic = declared.has_variable() || !declared.parts().is_empty();
        return if is_generic && header(db, class).is_raw(arguments) { erase(db, declared) } else { declared };
    }
    if declared.has_variable() { declared.substitute(&header(db, class).parameters, &arguments) } else { declared }
}
